/** Plants for WebGLRenderer. nodes.ts has the same steps for WebGPURenderer, and docs/guides/vegetation.md explains them. */
import type { IUniform, Material } from "three";
import { ROW } from "./batch.js";

/** Foliage and impostors have a light of their own. */
export type PlantKind = "solid" | "foliage" | "impostor";

const VARYINGS = /* glsl */ `
  varying vec3 vPlantTint;
  varying vec4 vPlantFade;
  #ifdef PLANT_IMPOSTOR
    varying vec4 vPlantViews[3];
    varying vec3 vPlantWeights;
    varying vec3 vPlantAxes[2];
  #endif
  uniform vec4 plantPart;
`;

const VERTEX = /* glsl */ `
  uniform highp sampler2D plantPlaces, plantPages;
  uniform sampler2D plantAttributes;
  uniform vec4 plantEye, plantCamera, plantThinning, plantWind, plantRange, plantLayer, plantShape;
  uniform float plantCount, plantPageSize;

  vec3 plantTurn(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
  }

  vec4 plantRotation(float yaw, vec2 tilt) {
    float lean = dot(tilt, tilt);
    vec3 q = normalize(vec3(tilt.y, -tilt.x, lean < 1.0 ? 1.0 + sqrt(1.0 - lean) : sqrt(lean)));
    float s = sin(yaw / 2.0), c = cos(yaw / 2.0);
    return vec4(q.x * c - q.y * s, q.z * s, q.x * s + q.y * c, q.z * c);
  }

  float plantFadeIn(float away, float end) {
    return clamp(1.0 + (away - end) / (0.15 * end + 1e-6), 0.0, 1.0);
  }

  vec3 plantBend(vec3 point, vec3 local, vec4 place, float scale) {
    float time = plantWind.z, seed = PI2 * fract(977.0 * place.w), up = clamp(local.y / plantLayer.x, 0.0, 1.0);
    vec2 wave = place.xz * (PI2 / 256.0), wind = plantWind.xy;
    float gust = 0.5 + 0.3 * sin(0.9 * time - dot(wave, vec2(5, 2))) + 0.2 * sin(1.7 * time - dot(wave, vec2(13, -9)) + 0.3 * seed);
    vec2 sway = (wind * gust + vec2(-wind.y, wind.x) * 0.15 * sin(2.3 * time + seed)) * plantLayer.y * scale * up * up;
    vec3 bent = point + vec3(sway.x, 0, sway.y);
    bent *= length(point) / (length(bent) + 1e-9);
    float flutter = plantPart.z * length(wind) * min(0.04 * plantLayer.x, 0.06) * min(4.0 * up, 1.0) * scale;
    return bent + vec3(0.6, 0.7, 0.4) * flutter * sin(7.0 * time + dot(local, vec3(3.1, 4.3, 3.7)) + seed);
  }

  #ifdef PLANT_IMPOSTOR
    vec4 plantView(vec2 size, float turns, float rise, vec2 view) {
      float roll = (view.x - turns) * (PI2 / 8.0) * rise, s = sin(roll), c = cos(roll);
      vec2 corner = position.xy * size;
      return vec4(vec2(corner.x * c + corner.y * s, corner.x * s - corner.y * c) / size, mod(view.x, 8.0), view.y);
    }

    vec3 plantBillboard(vec3 toCamera, float widening) {
      float rise = clamp(toCamera.y, 0.0, 1.0), level = sqrt(1.0 - rise * rise);
      float azimuth = atan(toCamera.x, toCamera.z + 1e-7), s = sin(azimuth), c = cos(azimuth);
      vec2 size = 1.0625 * vec2(plantShape.x, min(plantShape.z * level + plantShape.x * rise, plantShape.w));
      vec2 at = vec2(azimuth * (8.0 / PI2), min(asin(rise) * (6.0 / PI), 2.999)), first = floor(at), part = at - first;
      vPlantViews[0] = plantView(size, at.x, rise, first);
      vPlantViews[1] = plantView(size, at.x, rise, first + 1.0);
      vPlantViews[2] = plantView(size, at.x, rise, first + (part.x > part.y ? vec2(1, 0) : vec2(0, 1)));
      vPlantWeights = vec3(1.0 - max(part.x, part.y), min(part.x, part.y), abs(part.x - part.y));
      vec3 upwards = vec3(0, plantShape.y, 0) + vec3(-rise * s, level, -rise * c) * size.y * position.y;
      return vec3(c, 0, -s) * size.x * position.x * widening + upwards * mix(1.0, widening, rise);
    }
  #endif

  void plantPose(out vec3 point, out vec3 way) {
    int index = gl_InstanceID * int(plantPart.y) + gl_VertexID / int(plantPart.x);
    bool isSpare = float(index) >= plantCount;
    vec2 origin = plantRange.zw;
    #ifdef PLANT_IMPOSTOR
      int number = index / int(plantPageSize);
      vec4 page = texelFetch(plantPages, ivec2(number % ${ROW}, number / ${ROW}), 0);
      float line = float(index % int(plantPageSize));
      isSpare = isSpare || line >= page.y;
      index = isSpare ? 0 : int(page.x + line);
      origin += page.zw;
    #endif
    ivec2 texel = ivec2(index % ${ROW}, index / ${ROW});
    vec4 place = texelFetch(plantPlaces, texel, 0) + vec4(origin.x, 0, origin.y, 0);
    vec4 first = 255.0 * texelFetch(plantAttributes, ivec2(2 * texel.x, texel.y), 0);
    vec4 second = 255.0 * texelFetch(plantAttributes, ivec2(2 * texel.x + 1, texel.y), 0);
    float scale = first.x / 32.0, away = plantEye.w > 0.0 ? plantEye.w : distance(place.xyz, plantEye.xyz);
    vec4 rotation = plantRotation(first.y * (PI2 / 256.0), (second.yz - 128.0) / 127.0);
    vPlantTint = vec3(first.zw, second.x) / 127.5;

    float left = clamp((1.0 - away / plantThinning.w) / mix(0.15, 0.3, plantLayer.z), 0.0, 1.0);
    float relative = away / max(scale, 1e-3);
    float leaving = plantFadeIn(relative, plantRange.y), ending = max(left, plantLayer.z);
    float kept = min(2.0 * min(plantFadeIn(relative, plantRange.x), 1.0 - leaving), ending);
    float grain = 0.003 * (ending < 1.0 ? plantThinning.w : leaving > 0.0 ? plantRange.y : plantRange.x) + 1e-6;
    float beyond = clamp(away / plantThinning.x, 1.0, 8.0);
    float size = scale * clamp((1.25 - place.w * beyond * beyond) / 0.25, 0.0, 1.0) * mix(1.0, left, plantLayer.z);
    if (isSpare || kept <= 0.0) size = 0.0;
    float widening = pow(min(max(away / plantThinning.y, exp2(second.w / 32.0)), 8.0), plantThinning.z);

    #ifdef PLANT_IMPOSTOR
      vec3 middle = place.xyz + plantTurn(rotation, vec3(0, plantShape.y * scale, 0));
      vec3 toCamera = normalize(plantCamera.xyz - middle * plantCamera.w);
      vec3 local = plantBillboard(plantTurn(vec4(-rotation.xyz, rotation.w), toCamera), widening);
      point = place.xyz + plantBend(plantTurn(rotation, local) * size, local, place, size);
      point += normalize(plantCamera.xyz - point * plantCamera.w) * plantWind.w * plantShape.x * widening * size;
      way = toCamera;
      vPlantAxes[0] = normalMatrix * plantTurn(rotation, vec3(1, 0, 0));
      vPlantAxes[1] = normalMatrix * plantTurn(rotation, vec3(0, 1, 0));
    #else
      vec3 local = position * vec3(widening, 1, widening);
      point = place.xyz + plantBend(plantTurn(rotation, local) * size, position, place, size);
      way = plantTurn(rotation, normal);
    #endif
    vPlantFade = vec4(local / grain, kept);
  }
`;

const FRAGMENT = /* glsl */ `
  #ifdef PLANT_IMPOSTOR
    uniform sampler2D plantColors, plantNormals;

    vec4 plantViewOf(sampler2D atlas, vec4 view) {
      return texture2D(atlas, (view.zw + 0.5 + 0.5 * clamp(view.xy, -0.99, 0.99)) / vec2(8, 4));
    }

    vec4 plantViews(sampler2D atlas) {
      return plantViewOf(atlas, vPlantViews[0]) * vPlantWeights.x + plantViewOf(atlas, vPlantViews[1]) * vPlantWeights.y +
        plantViewOf(atlas, vPlantViews[2]) * vPlantWeights.z;
    }
  #endif
`;

/** A level dissolves in grains of its own space. They stay put as the camera moves, and look like gaps between leaves. */
const CUT = /* glsl */ `
  #ifdef PLANT_IMPOSTOR
    diffuseColor *= plantViews(plantColors);
  #endif
  vec3 plantGrain = fract(floor(vPlantFade.xyz + 0.37) * vec3(0.1031, 0.1373, 0.1709));
  if (0.999 * fract(dot(plantGrain, plantGrain.yzx + 3.3) * 97.0) >= vPlantFade.w) discard;
  diffuseColor.rgb *= vPlantTint;
`;

const LIGHT = /* glsl */ `
  void RE_Direct_Plant(const in IncidentLight light, const in vec3 point, const in vec3 normal, const in vec3 toEye,
      const in vec3 clearcoatNormal, const in PhysicalMaterial material, inout ReflectedLight reflected) {
    float facing = dot(normal, light.direction), against = max(-dot(toEye, light.direction), 0.0);
    float leaf = max(0.7 * facing + 0.3, 0.0) + 0.1 + 0.35 * against * against * against;
    reflected.directDiffuse += light.color * mix(max(facing, 0.0), leaf, plantPart.w) * BRDF_Lambert(material.diffuseColor);
  }
  #undef RE_Direct
  #define RE_Direct RE_Direct_Plant
`;

const NORMAL = /* glsl */ `
  #ifdef PLANT_IMPOSTOR
    vec3 plantX = normalize(vPlantAxes[0]), plantY = normalize(vPlantAxes[1]);
    normal = normalize(mat3(plantX, plantY, cross(plantX, plantY)) * (plantViews(plantNormals).xyz - 0.499));
  #elif defined(DOUBLE_SIDED)
    normal *= faceDirection;
  #endif
`;

/** Each chunk's `#include` stays, so that the user's own `onBeforeCompile` finds it. */
const after = (shader: string, chunk: string, code: string): string =>
  shader.replace(`#include <${chunk}>`, `$&\n${code}`);

/** Undoes the turn that three.js gives the normals of a back face. */
export function keepFrontNormals(material: Material): void {
  material.customProgramCacheKey = () => "front normals";
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = after(shader.fragmentShader, "normal_fragment_maps", NORMAL);
  };
}

/** For a standard material, and for those of depth and distance. */
export function shadePlant(material: Material, kind: PlantKind, ...uniforms: object[]): void {
  const head = `${kind === "impostor" ? "#define PLANT_IMPOSTOR" : ""}\n${VARYINGS}`;
  material.customProgramCacheKey = () => `plant ${kind}`;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, ...(uniforms as Record<string, IUniform>[]));
    let [vertex, fragment] = [shader.vertexShader, shader.fragmentShader];
    vertex = after(vertex, "common", head + VERTEX);
    vertex = after(vertex, "uv_vertex", "vec3 plantPoint, plantWay;\nplantPose(plantPoint, plantWay);");
    vertex = after(vertex, "beginnormal_vertex", "objectNormal = plantWay;");
    shader.vertexShader = after(vertex, "begin_vertex", "transformed = plantPoint;");
    fragment = after(after(fragment, "common", head + FRAGMENT), "map_fragment", CUT);
    if (kind !== "solid") {
      fragment = after(
        after(fragment, "lights_physical_pars_fragment", LIGHT),
        "normal_fragment_maps",
        NORMAL,
      );
      fragment = after(fragment, "aomap_fragment", "reflectedLight.indirectSpecular = vec3(0);");
    }
    shader.fragmentShader = fragment;
  };
}
