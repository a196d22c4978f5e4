/** The materials of the ground, of lakes and of scattered instances. */
import { presetTextures } from "terrane/presets";
import type { TerrainObjectOptions } from "terrane/three";
import { DoubleSide, type ShaderMaterial, type ShaderMaterialParameters } from "three";
import type { View } from "./views/view.js";
import { ABOVE_PLINTH, bringOutdoors } from "./library-materials.js";
import { OUTDOORS } from "./outdoors.js";
import { quality } from "./quality.js";
import { NO_SHADOWS, SHADOWS } from "./shadows.js";
import { sharedMaterial } from "./uniforms.js";

const VARYINGS = /* glsl */ `
varying vec3 vOffset, vNormal, vTint;
varying float vHeight;
`;

const VERTEX = /* glsl */ `${VARYINGS}
uniform vec2 heightRange;
uniform float plinthDepth;
#include <common>
#include <color_pars_vertex>
#include <morphtarget_pars_vertex>
void main() {
  #include <color_vertex>
  #include <morphcolor_vertex>
  #include <beginnormal_vertex>
  #include <morphnormal_vertex>
  #include <begin_vertex>
  #include <morphtarget_vertex>
  #ifndef USE_INSTANCING
    ${ABOVE_PLINTH}
  #endif
  #include <project_vertex>
  #ifdef USE_INSTANCING
    objectNormal = mat3(instanceMatrix) * objectNormal;
  #endif
  #if defined(USE_COLOR) || defined(USE_INSTANCING_COLOR)
    vTint = vColor.rgb;
  #else
    vTint = vec3(1.0);
  #endif
  vNormal = objectNormal;
  vOffset = mvPosition.xyz * mat3(viewMatrix);
  #ifdef USE_INSTANCING
    vHeight = cameraPosition.y + vOffset.y;
  #else
    vHeight = modelMatrix[3].y + transformed.y;
  #endif
}`;

/** Makes a material that suits any of a terrain's meshes. */
export function meshMaterial(shader: string, parameters: ShaderMaterialParameters = {}): ShaderMaterial {
  return sharedMaterial({
    ...parameters,
    vertexShader: VERTEX,
    fragmentShader: OUTDOORS + VARYINGS + shader,
  });
}

const IN_DAYLIGHT = /* glsl */ `
  float passed = pastInstances(vOffset);
  vec3 light = daylight(ground.normal, sunlight.x * passed, ground.openness) + throughLeaves(ground.normal, sunlight.x * (1.0 - passed));
  gl_FragColor = finish(color * light, vOffset, vHeight);`;

const groundShader = (
  { shader, outdoors }: View,
  shaded: boolean,
): string => /* glsl */ `${shaded ? SHADOWS : NO_SHADOWS}
struct GroundPoint {
  float y;
  vec3 normal;
  // The share of the sky that is open, and the mean rise of the ground nearby.
  float openness, hollow;
  vec2 pattern;
  vec3 tint;
};
// From the upper left of the screen, as maps are lit. Level ground keeps about its legend's colour.
float hillshade(GroundPoint ground) {
  vec3 light = normalize(vec3(-viewMatrix[0].x + viewMatrix[2].x, 1.5, -viewMatrix[2].x - viewMatrix[0].x));
  return (0.2 + 1.1 * max(dot(ground.normal, light), 0.0)) * (0.4 + 0.6 * ground.openness);
}
float heightShare(float y) {
  return (y - heightRange.x) / (heightRange.y - heightRange.x);
}
${shader}
void main() {
  vec2 sunlight = sunlightAt(vOffset);
  vec4 relief = texture(reliefMap, surveyUv(vOffset));
  float known = smoothstep(0.9, 1.0, sunlight.y);
  vec3 normal = mix(normalize(vNormal), normalize(vec3(-relief.x, 1.0, -relief.y)), known * surveyExact);
  GroundPoint ground = GroundPoint(vHeight, normal, mix(1.0, relief.z, known), relief.w * known, inPattern(vOffset), vTint);
  vec3 color = paint(ground);
  ${outdoors ? IN_DAYLIGHT : "gl_FragColor = encode(color);"}
  gl_FragColor = withRing(withTiles(gl_FragColor, vOffset), vOffset);
}`;

const grounds = new Map<string, ShaderMaterial>();

/**
 * @param colored Whether the meshes have colours.
 * @param shaded Whether instances cast shadows on it.
 */
export function groundMaterial(view: View, colored: boolean, shaded: boolean): ShaderMaterial {
  const vertexColors = colored && view.tinted === true;
  const key = [view.name, vertexColors, shaded].join();
  const material =
    grounds.get(key) ?? meshMaterial(groundShader(view, shaded), { ...view.parameters, vertexColors });
  if (view.beforeMesh) {
    material.onBeforeRender = (_renderer, _scene, _camera, _geometry, mesh) => {
      view.beforeMesh?.(mesh);
      material.uniformsNeedUpdate = true;
    };
  }
  grounds.set(key, material);
  return material;
}

const lake = meshMaterial(/* glsl */ `
void main() {
  // A world's patches have the sea in their meshes, to within the rounding of float32.
  if (hasSea && vHeight <= datum + 1e-5 * (abs(datum) + heightRange.y - heightRange.x)) discard;
  float range = length(vOffset);
  float metres = vHeight - surveyed(inSurvey(vOffset), heightRange.x);
  float depth = clamp(metres / (0.06 * (heightRange.y - heightRange.x)) + 0.045, 0.045, 1.0);
  vec3 bed = vec3(0.2, 0.18, 0.11) * daylight(vec3(0.0, 1.0, 0.0), sunlightAt(vOffset).x, 1.0);
  gl_FragColor = finish(waterColor(bed, depth, max(metres, 0.0) + 0.8, vOffset / range, range), vOffset, vHeight);
  gl_FragColor = withRing(withTiles(gl_FragColor, vOffset), vOffset);
}`);

const INSTANCE = /* glsl */ `
void main() {
  vec3 normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
  gl_FragColor = finish(0.7 * vTint * daylight(normal, sunlightAt(vOffset).x, 0.9), vOffset, vHeight);
}`;
const [plain, colored] = [false, true].map((vertexColors) =>
  meshMaterial(INSTANCE, { side: DoubleSide, vertexColors }),
);

/** The options of a `TerrainObject` or a `StreamObject`. */
export const terrainMaterials = {
  waterMaterial: lake,
  layerMaterial: ({ proto, parts }) => (parts ? undefined : proto.colors ? colored : plain),
  // Materials that will not be seen are not drawn.
  layerTexture: (layer) => (quality.value.textures ? presetTextures(layer) : undefined),
  onMaterial: bringOutdoors,
} satisfies TerrainObjectOptions;
