/**
 * The ground's shader for WebGLRenderer. It changes only where a built-in material gets its colour, its roughness and its normal, so
 * light, shadows and fog stay three.js's own. nodes.ts is the same for WebGPURenderer.
 */
import type { WebGLProgramParametersWithUniforms } from "three";
import * as tuning from "./tuning.js";

const { NOISE, TEXTURED, HAS_RELIEF, SOLID, SHUFFLED } = tuning;
const float = (value: number): string => value.toPrecision(9);
const constant = (name: Exclude<keyof typeof tuning, "NOISE">): string => float(tuning[name]);

const TEXTURES = /* glsl */ `
uniform highp sampler2DArray groundColors, groundReliefs;

// Four numbers from 0 to 1 for a point of a lattice. They repeat as the textures' coordinates do.
vec4 groundHash(vec2 point, int mask) {
  uvec2 cell = uvec2(ivec2(point) & mask);
  uint bits = ((cell.x + 1u) * 1597334677u) ^ ((cell.y + 1u) * 3812015801u);
  bits = (bits ^ (bits >> 15u)) * 2246822519u;
  return vec4((uvec4(bits ^ (bits >> 13u)) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
}

// The pixel's place in repeats of so many a metre. Whole samples are multiplied exactly, however far out they lie.
vec3 groundRepeats(vec2 rate) {
  vec2 steps = floor(rate * groundGrid.zw * ${constant("STEPS_A_REPEAT")} + 0.5);
  uvec2 start = uvec2(groundStart.xy) + (uvec2(groundStart.zw) << 16u);
  vec2 samples = (vGroundPosition.xz - groundPlace.xy) / groundGrid.zw;
  vec2 flatly = (vec2(uvec2(mod(steps, 4294967296.0)) * start) + steps * samples) / ${constant("STEPS_A_REPEAT")};
  return vec3(flatly.x, vGroundPosition.y * rate.x, flatly.y);
}

// Four smooth noises from -1 to 1. They lean, so that a wall shows no streaks, and fade before they would shimmer.
vec4 groundNoise(float metres, float pixel) {
  vec3 place = groundRepeats(vec2(1.0 / metres));
  vec2 at = place.xz + place.y * vec2(0.7, -0.6), cell = floor(at), part = smoothstep(0.0, 1.0, at - cell);
  vec4 north = mix(groundHash(cell, 255), groundHash(cell + vec2(1, 0), 255), part.x);
  vec4 south = mix(groundHash(cell + vec2(0, 1), 255), groundHash(cell + 1.0, 255), part.x);
  return (2.0 * mix(north, south, part.y) - 1.0) * (1.0 - smoothstep(0.15, 0.5, pixel / metres));
}

// How much to project along x, y and z. The triangle rules out a projection that it would stretch.
vec3 groundPlanes(vec3 normal, vec3 face) {
  vec3 planes = (normal * normal + 0.02) * smoothstep(0.15, 0.5, abs(face));
  planes = max(planes / max(planes.x, max(planes.y, planes.z)) - ${constant("LEAST_PLANE")}, 0.0);
  return planes * planes;
}

// One octave of a layer. The colour has the height as its fourth value, and the tilt the roughness.
void groundOctave(vec2 rate, float slice, int style, vec3 planes, vec3 dx, vec3 dy, out vec4 color, out vec4 tilt) {
  vec3 place = groundRepeats(rate);
  float total = 0.0;
  color = tilt = vec4(0.0);
  for (int axis = 0; axis < 3; axis++) {
    if (planes[axis] <= 0.0) continue;
    vec3 right = axis == 0 ? vec3(0, 0, 1) : vec3(1, 0, 0), down = axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0);
    mat3x2 onto = transpose(mat2x3(right, down));
    vec2 uv = onto * place, uvDx = onto * (dx * rate.xxy), uvDy = onto * (dy * rate.xxy);
    // Each corner of a lattice of triangles shifts the image by an amount of its own.
    vec2 skewed = vec2(uv.x - 0.5 * uv.y, uv.y), cell = floor(skewed), part = skewed - cell;
    float beyond = part.x + part.y - 1.0;
    vec3 corners = vec3(abs(beyond), beyond > 0.0 ? 1.0 - part.yx : part);
    corners = max(corners / max(corners.x, max(corners.y, corners.z)) - ${constant("LEAST_CORNER")}, 0.0);
    corners = (style & ${SHUFFLED}) != 0 ? corners * corners / dot(corners, corners) : vec3(1, 0, 0);
    for (int i = 0; i < 3; i++) {
      if (corners[i] <= 0.0) continue;
      vec2 corner = cell + (i == 0 ? vec2(step(0.0, beyond)) : vec2(2 - i, i - 1));
      vec3 at = vec3(uv + ((style & ${SHUFFLED}) != 0 ? groundHash(corner, 127).xy : vec2(0.0)), slice);
      vec4 texel = textureGrad(groundColors, at, uvDx, uvDy), relief = vec4(0.5, 0.5, 1.0, 1.0);
      if ((style & ${HAS_RELIEF}) != 0) relief = textureGrad(groundReliefs, at, uvDx, uvDy);
      vec3 bump = 2.0 * relief.xyz - 1.0;
      float weight = planes[axis] * corners[i] * exp2(${constant("HEIGHT_BIAS")} * texel.a);
      color += weight * texel;
      tilt += weight * vec4((bump.x * right - bump.y * down) / max(bump.z, 0.3), relief.a);
      total += weight;
    }
  }
  color /= total;
  tilt /= total;
}
`;

/** The material's `defines` leave out the layers, or their textures, where there are none. */
const GROUND = /* glsl */ `
#ifndef USE_NORMALMAP_OBJECTSPACE
uniform mat3 normalMatrix;
#endif
uniform highp usampler2D groundMaps;
uniform highp sampler2D groundLayers;
uniform vec4 groundPlace, groundGrid, groundStart;
varying vec3 vGroundPosition;

// In linear light, and in the mesh's own space.
struct Ground { vec3 color; float roughness; vec3 normal; };

#ifdef GROUND_TEXTURES
${TEXTURES}
#endif

Ground groundAt() {
  vec3 dx = dFdx(vGroundPosition), dy = dFdy(vGroundPosition);
  vec2 at = (vGroundPosition.xz - groundPlace.xy) / groundPlace.zw;
  vec2 cell = clamp(floor(at), vec2(0.0), groundGrid.xy - 2.0), part = clamp(at - cell, 0.0, 1.0);
  vec4 layers[4], weights[4];
  vec3 tint = vec3(0.0);
  vec2 lean = vec2(0.0);
  float total = 0.0;
  ${[0, 1, 2, 3]
    .map(
      (i) => /* glsl */ `{
    uvec4 texel = texelFetch(groundMaps, ivec2(cell) + ivec2(${i % 2}, ${i >> 1}), 0);
    float share = (${i % 2 ? "" : "1.0 - "}part.x) * (${i >> 1 ? "" : "1.0 - "}part.y) * (texel.w >> 30u == 0u ? 1.0 : 0.001);
    vec3 root = vec3((texel.www >> uvec3(0u, 10u, 20u)) & 1023u) / 512.0;
    layers[${i}] = vec4((texel.xxxx >> uvec4(0u, 8u, 16u, 24u)) & 255u);
    weights[${i}] = vec4((texel.yyyy >> uvec4(0u, 8u, 16u, 24u)) & 255u) * share;
    lean += share * vec2(ivec2(texel.zz << uvec2(16u, 0u)) >> 16);
    tint += share * root * root;
    total += share;
  }`,
    )
    .join("\n")}
  lean /= 32767.0 * total;
  Ground ground = Ground(tint / total, 1.0, vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y));

#ifdef GROUND_LAYERS
  #ifdef GROUND_TEXTURES
  // The metres that a pixel spans where it is narrowest, which does not depend on the triangle's slope.
  vec3 face = cross(dx, dy) + ${constant("TINY")} * ground.normal;
  float squares = dot(dx, dx) + dot(dy, dy), area = dot(face, face);
  float pixel = sqrt(2.0 * area / (squares + sqrt(max(squares * squares - 4.0 * area, 0.0)) + ${constant("TINY")}));
  vec3 planes = groundPlanes(ground.normal, normalize(face));
  float sharpness = mix(${constant("NEAR_SHARPNESS")}, ${constant("FAR_SHARPNESS")},
    smoothstep(${constant("NEAR_TEXELS")}, ${constant("FAR_TEXELS")}, pixel / groundGrid.z));
  float steepness = dot(lean, lean);
  vec4 borders = vec4(0.0), shades = vec4(0.0), noise;
  ${NOISE.map(
    ({ metres, border, shade }) => /* glsl */ `
  noise = groundNoise(${float(metres)}, pixel);
  borders += ${float(border)} * noise;
  shades += ${float(shade)} * noise.yzwx;`,
  ).join("")}
  #endif
  vec4 colors = vec4(0.0), tilts = vec4(0.0);
  float whole = dot(weights[0] + weights[1] + weights[2] + weights[3], vec4(1.0));
  for (int turn = 0; turn < 4; turn++) {
    // The layer with the greatest weight that is left, and all of its weights.
    vec4 keys = vec4(0.0);
    ${[0, 1, 2, 3].map((i) => `keys = max(keys, floor(weights[${i}] * 64.0) * 256.0 + layers[${i}]);`).join("\n")}
    float key = max(max(keys.x, keys.y), max(keys.z, keys.w)), layer = mod(key, 256.0), share = 0.0;
    if (key < 256.0 && turn > 0) break;
    vec4 own;
    ${[0, 1, 2, 3]
      .map(
        (i) => /* glsl */ `
    own = weights[${i}] * vec4(equal(layers[${i}], vec4(layer)));
    weights[${i}] -= own;
    share += dot(own, vec4(1.0));`,
      )
      .join("")}
    share = max(share / whole, 1e-6);
    vec4 mean = texelFetch(groundLayers, ivec2(layer, 0), 0);
    vec4 color = vec4(mean.rgb, 0.5), tilt = vec4(0.0, 0.0, 0.0, mean.a);
    float weight = share;

    #ifdef GROUND_TEXTURES
    vec4 row = texelFetch(groundLayers, ivec2(layer, 1), 0);
    int style = int(row.w);
    bool isSolid = (style & ${SOLID}) != 0, isShuffled = (style & ${SHUFFLED}) != 0;
    if (isSolid && share <= ${constant("LEAST_SHARE")} && turn > 0) continue;
    if ((style & ${TEXTURED}) != 0) {
      float rock = steepness * smoothstep(${constant("SOIL_BLUE")}, ${constant("ROCK_BLUE")}, mean.b / (mean.g + 1e-6));
      float later = mix(${constant("SOIL_OCTAVES")}, ${constant("ROCK_OCTAVES")}, rock);
      float reach = pixel * mix(${constant("SOIL_PIXELS")}, ${constant("ROCK_PIXELS")}, rock);
      float scale = isShuffled ? max(log2(reach * row.x) / ${constant("OCTAVE_BITS")}, 0.0) : 0.0;
      float first = floor(scale);
      vec2 fades = vec2(1.0 - smoothstep(0.6, 1.0, scale - first), smoothstep(0.0, 0.6, scale - first));
      vec4 meanColor = color, meanTilt = tilt;
      for (int i = 0; i < 2; i++) {
        float octave = first + float(i), fade = fades[i] * (octave > 0.0 ? later : 1.0);
        if (fade <= 0.0) continue;
        vec4 ownColor, ownTilt;
        groundOctave(row.xy * exp2(-${constant("OCTAVE_BITS")} * octave), row.z, style, isSolid ? planes : vec3(0, 1, 0), dx, dy, ownColor, ownTilt);
        color += fade * (ownColor - meanColor);
        tilt += fade * (ownTilt - meanTilt);
      }
    }
    if (isSolid) {
      // Each layer has noise of its own.
      vec4 blend = groundHash(vec2(layer, 0.0), 255) - 0.5;
      blend *= inversesqrt(dot(blend, blend));
      weight = 0.5 * pow(2.0 * max(share - ${constant("LEAST_SHARE")}, 1e-3), sharpness) *
        exp2(${constant("HEIGHT_BIAS")} * (color.a - 0.5 + dot(blend, borders)));
      // Pale ground, such as snow, would look dirty if it were shaded as much.
      if (isShuffled) color.rgb *= 1.0 + (dot(blend, shades) + shades.x * vec3(0.9, 0.3, -0.2)) * 2.0 * (1.0 - sqrt(mean.g));
    }
    #endif
    colors += weight * vec4(max(color.rgb, 0.0), 1.0);
    tilts += weight * tilt;
  }
  tilts /= colors.a;
  ground.color *= colors.rgb / colors.a;
  ground.roughness = clamp(tilts.a, 0.0, 1.0);
  ground.normal = normalize(ground.normal + tilts.xyz - ground.normal * dot(ground.normal, tilts.xyz));
#endif
  return ground;
}
`;

/** A mesh that has no maps, such as one of the user's own, is drawn by its vertices. */
const COLOR = /* glsl */ `
bool hasGround = groundGrid.x > 0.0;
Ground ground = Ground(vec3(1.0), 1.0, vec3(0, 1, 0));
if (hasGround) {
  ground = groundAt();
  diffuseColor.rgb *= ground.color;
} else {
  #if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
  diffuseColor.rgb *= vColor.rgb;
  #endif
}
#undef USE_COLOR
#undef USE_COLOR_ALPHA
`;

const NORMAL = /* glsl */ `
#ifndef FLAT_SHADED
if (hasGround) {
  normal = normalize(normalMatrix * ground.normal);
  #if defined(DOUBLE_SIDED)
  normal *= faceDirection;
  #elif defined(FLIP_SIDED)
  normal = -normal;
  #endif
}
#endif
`;

/** Each `#include` stays, so that the user's own `onBeforeCompile` can follow it. */
export function patchShader(shader: WebGLProgramParametersWithUniforms): void {
  shader.vertexShader = shader.vertexShader
    .replace("void main() {", "varying vec3 vGroundPosition;\n$&")
    .replace("#include <project_vertex>", "vGroundPosition = transformed;\n$&");
  shader.fragmentShader = shader.fragmentShader
    .replace("#include <color_fragment>", `${COLOR}$&`)
    .replace("#include <metalnessmap_fragment>", "roughnessFactor *= ground.roughness;\n$&")
    .replace("#include <normal_fragment_maps>", `${NORMAL}$&`)
    .replace("void main() {", `${GROUND}$&`);
}
