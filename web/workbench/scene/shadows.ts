/** The shadows of instances, in two maps: a sharp one of what is nearest, and a wide one. The ground's own are in relief-maps.ts. */
import {
  DepthTexture,
  DirectionalLight,
  LessEqualCompare,
  LinearFilter,
  MathUtils,
  Matrix4,
  Object3D,
  RedFormat,
  Vector2,
  Vector3,
  WebGLRenderTarget,
  type PerspectiveCamera,
  type Texture,
  type WebGLRenderer,
} from "three";

/** Metres that the nearer map reaches from its middle at the least, and that either does at the most. */
const [LEAST_REACH, MOST_REACH] = [32, 4096];
/** How many times as far the wider map reaches. */
const WIDENING = 8;
/** Metres towards a low sun from which a tree may still shade a map's edge. */
const LONGEST_SHADOW = 300;

export const shadowUniforms = {
  shadowMaps: { value: [] as Texture[] },
  /** From metres off the eye to a map's coordinates and depth. */
  shadowFrames: { value: [new Matrix4(), new Matrix4()] },
  /** The metres that a texel of each spans; 0 for a map that is not in use. */
  shadowTexels: { value: new Vector2() },
};

/** GLSL that gives the share of the sun that instances let through. */
export const SHADOWS = /* glsl */ `
uniform highp sampler2DShadow shadowMaps[2];
uniform mat4 shadowFrames[2];
uniform vec2 shadowTexels;

// The light, and how much of the answer this map gives: less towards its edge.
vec2 pastCasters(highp sampler2DShadow map, mat4 frame, float texel, vec3 offset) {
  vec3 at = (frame * vec4(offset + sunDirection * (0.05 + 2.0 * texel), 1.0)).xyz, edge = abs(2.0 * at - 1.0);
  float share = 1.0 - smoothstep(0.8, 0.98, max(edge.x, max(edge.y, edge.z)));
  if (texel == 0.0 || share == 0.0) return vec2(1.0, 0.0);
  vec3 by = vec3(1.1, 0.4, 0.0) / float(textureSize(map, 0).x), across = vec3(-by.y, by.x, 0.0);
  float light = textureLod(map, at + by, 0.0) + textureLod(map, at - by, 0.0);
  return vec2(0.25 * (light + textureLod(map, at + across, 0.0) + textureLod(map, at - across, 0.0)), share);
}

float pastInstances(vec3 offset) {
  vec2 near = pastCasters(shadowMaps[0], shadowFrames[0], shadowTexels.x, offset), far = vec2(1.0, 0.0);
  if (near.y < 1.0) far = pastCasters(shadowMaps[1], shadowFrames[1], shadowTexels.y, offset);
  return mix(mix(1.0, far.x, far.y), near.x, near.y);
}
`;

/** In its place, where there are none. */
export const NO_SHADOWS = "float pastInstances(vec3 offset) { return 1.0; }";

/** It lights nothing. three.js draws its map, which shaders read relative to the eye, so that it is exact far from the origin. */
function casting(): DirectionalLight {
  const light = Object.assign(new DirectionalLight(), { castShadow: true });
  const depthTexture = Object.assign(new DepthTexture(1, 1), {
    compareFunction: LessEqualCompare,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
  });
  light.shadow.map = new WebGLRenderTarget(1, 1, { format: RedFormat, depthTexture });
  light.shadow.autoUpdate = false;
  shadowUniforms.shadowMaps.value.push(depthTexture);
  return light;
}

/** Its middle moves by whole texels, so that shadows hold still as the camera moves. */
function aim(light: DirectionalLight, sun: Vector3, middle: Vector3, reach: number, texels: number): void {
  const { shadow, target, position } = light;
  const [depth, texel] = [3 * reach + LONGEST_SHADOW, (2 * reach) / texels];
  const turn = new Matrix4().lookAt(sun, new Vector3(), Object3D.DEFAULT_UP);
  target.position.copy(middle).applyMatrix4(turn.clone().transpose()).divideScalar(texel).round();
  target.position.multiplyScalar(texel).applyMatrix4(turn);
  position.copy(target.position).addScaledVector(sun, depth);
  Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 2 * depth });
  shadow.camera.updateProjectionMatrix();
  shadow.mapSize.setScalar(texels);
  for (const each of [light, target]) each.updateMatrixWorld();
  shadow.updateMatrices(light);
}

export class Shadows extends Object3D {
  readonly #lights = [casting(), casting()];

  constructor() {
    super();
    this.add(...this.#lights);
  }

  /** The memory that the maps take. */
  get bytes(): number {
    return this.#lights.reduce((sum, { shadow }) => sum + 5 * (shadow.map?.width ?? 0) ** 2, 0);
  }

  /**
   * Has the next frame draw the maps for what a camera sees.
   * @param altitude Metres from the eye down to the ground.
   * @param texels Along a map's side; 0 for no shadows.
   */
  follow(
    renderer: WebGLRenderer,
    camera: PerspectiveCamera,
    altitude: number,
    sun: Vector3,
    texels: number,
  ): void {
    const forward = camera.getWorldDirection(new Vector3());
    const lowestRay = (camera.fov / 2) * MathUtils.DEG2RAD - Math.asin(MathUtils.clamp(forward.y, -1, 1));
    const nearest = altitude / Math.sin(MathUtils.clamp(lowestRay, 0.4, Math.PI / 2));
    // In steps, as each change of a map's reach moves its texels.
    const first = 2 ** (Math.ceil(2 * Math.log2(Math.max(0.7 * nearest, LEAST_REACH))) / 2);
    renderer.shadowMap.enabled = true;
    for (const [index, light] of this.#lights.entries()) {
      const reach = Math.min(first * WIDENING ** index, MOST_REACH);
      const isUsed = texels > 0 && (index === 0 ? nearest < 4 * MOST_REACH : first < MOST_REACH);
      renderer.initRenderTarget(light.shadow.map as WebGLRenderTarget);
      light.shadow.needsUpdate = isUsed;
      shadowUniforms.shadowTexels.value.setComponent(index, isUsed ? (2 * reach) / texels : 0);
      if (!isUsed) continue;
      const ahead = 0.7 * (nearest + reach);
      aim(light, sun, forward.clone().multiplyScalar(ahead).add(camera.position), reach, texels);
      shadowUniforms.shadowFrames.value[index]
        ?.makeTranslation(camera.position)
        .premultiply(light.shadow.matrix);
    }
  }
}
