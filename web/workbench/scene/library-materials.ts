/**
 * Puts the library's ground and plants under the workbench's sun and sky. Their materials still say what colour a pixel is and which
 * way it faces; all of three.js's lighting from there on is replaced.
 */
import type { Material, MeshStandardMaterial, WebGLProgramParametersWithUniforms } from "three";
import { CustomBlending, OneFactor, ZeroFactor } from "three";
import { OUTDOORS } from "./outdoors.js";
import { SHADOWS } from "./shadows.js";
import type { Terrain } from "./terrain/terrain.js";
import { SHARED_GLSL, sharedUniforms } from "./uniforms.js";

/** A deep skirt would hang out beneath the plinth. It needs `heightRange` and `plinthDepth`. */
export const ABOVE_PLINTH = /* glsl */ `
if (plinthDepth > 0.0) transformed.y = max(transformed.y, heightRange.x - plinthDepth - modelMatrix[3].y);
`;

/** Foliage defines another `RE_Direct` after this, in which light wraps round leaves and shines through them. */
const SOLID = /* glsl */ `
void RE_Direct_Solid(const in IncidentLight light, const in vec3 point, const in vec3 normal, const in vec3 toEye,
    const in vec3 clearcoatNormal, const in PhysicalMaterial material, inout ReflectedLight reflected) {
  vec3 arriving = light.color * max(dot(normal, light.direction), 0.0);
  float gloss = D_GGX(pow2(material.roughness), max(dot(normal, normalize(light.direction + toEye)), 0.0));
  reflected.directDiffuse += arriving * (BRDF_Lambert(material.diffuseColor) + 0.25 * gloss * material.specularColor);
}
#undef RE_Direct
#define RE_Direct RE_Direct_Solid
`;

const LIGHT = /* glsl */ `
  vec3 offset = -vViewPosition * mat3(viewMatrix);
  float y = cameraPosition.y + offset.y, range = length(offset);
  vec2 sunlight = sunlightAt(offset);
  vec4 relief = mix(vec4(0.0, 0.0, 1.0, 0.0), textureLod(reliefMap, surveyUv(offset), 0.0), smoothstep(0.9, 1.0, sunlight.y));
  // The film's curve adds saturation.
  vec3 albedo = mix(vec3(luminance(diffuseColor.rgb)), diffuseColor.rgb, 0.86);
  #ifdef IS_GROUND
    albedo *= 1.0 - 0.42 * wetness(offset, y);
  #endif

  PhysicalMaterial material;
  material.diffuseColor = albedo * (1.0 - 0.7 * metalnessFactor);
  material.specularColor = mix(vec3(0.04), albedo, metalnessFactor);
  material.roughness = max(roughnessFactor, 0.2);
  float passed = pastInstances(offset);
  #ifdef USE_ALPHATEST
    // Far crowns shade themselves and each other more finely than a map can tell.
    passed *= mix(1.0, 0.6, smoothstep(60.0, 900.0, range));
  #endif
  IncidentLight sun = IncidentLight(PI * sunColor * sunlight.x * passed, mat3(viewMatrix) * sunDirection, true);
  RE_Direct(sun, -vViewPosition, normal, normalize(vViewPosition), normal, material, reflectedLight);
  vec3 facing = normal * mat3(viewMatrix);
  vec3 around = daylight(facing, 0.0, relief.z) + throughLeaves(facing, sunlight.x * (1.0 - passed));
  vec3 color = FILM_SPEED * (reflectedLight.directDiffuse + albedo * around * adaptation(range, 0.6 * sunlight.x * passed));

  #ifdef IS_GROUND
    gl_FragColor = withRing(withTiles(finish(color, offset, y), offset), offset);
  #else
    // The bed shows in its place, which spares leaves the cost of the water's shader.
    if (hasSea && y < datum) discard;
    gl_FragColor = vec4(develop(throughHaze(color, offset / range, range)).rgb, diffuseColor.a);
  #endif
}`;

/** With multisampling, the edge of a leaf covers a part of its pixel. Unlike three.js's own, this keeps the leaf's size. */
const CUT_OUT = /* glsl */ `
#ifdef USE_ALPHATEST
  diffuseColor.a = 0.5 + (diffuseColor.a - alphaTest) / clamp(fwidth(diffuseColor.a), 1e-4, 0.4);
  if (diffuseColor.a < 0.125) discard;
#endif
`;

/** What the scene's lights would add. They are there only to draw shadow maps. */
const UNUSED = /#include <shadowmap_\w+>/g;

function relight(shader: WebGLProgramParametersWithUniforms): void {
  Object.assign(shader.uniforms, sharedUniforms);
  shader.vertexShader = shader.vertexShader
    .replace(UNUSED, "")
    .replace("void main() {", "uniform vec2 heightRange;\nuniform float plinthDepth;\n$&")
    .replace("#include <morphtarget_vertex>", `$&\n#ifdef IS_GROUND${ABOVE_PLINTH}#endif`);
  shader.fragmentShader = shader.fragmentShader
    .replace(UNUSED, "")
    .replace("#include <lights_physical_pars_fragment>", `$&${SOLID}`)
    .replace("void main() {", `${SHARED_GLSL}${OUTDOORS}${SHADOWS}const float FILM_SPEED = 0.64;\n$&`)
    .replace("#include <alphatest_fragment>", CUT_OUT)
    .replace(/#include <lights_physical_fragment>[^]*/, LIGHT);
}

/** The `onMaterial` of the library's objects. */
export function bringOutdoors(material: MeshStandardMaterial): void {
  const own = material.onBeforeCompile.bind(material);
  material.onBeforeCompile = (shader, renderer) => {
    own(shader, renderer);
    relight(shader);
  };
  if (material.alphaTest === 0) return;
  // The canvas must stay opaque.
  const blending = {
    blendSrc: OneFactor,
    blendDst: ZeroFactor,
    blendSrcAlpha: ZeroFactor,
    blendDstAlpha: OneFactor,
  };
  material.setValues({ alphaToCoverage: true, blending: CustomBlending, ...blending });
}

const grounds = new WeakMap<Terrain["object"], Material>();

/** The material of the ground that an object was made with. The first call must come before it is given another. */
export function texturedGround(object: Terrain["object"]): Material {
  const material = grounds.get(object) ?? object.material;
  if (!grounds.has(object)) material.defines = { ...material.defines, IS_GROUND: "" };
  grounds.set(object, material);
  return material;
}
