/** What tools draw on the ground. It is part of the ground's shader, so it lies on whatever triangles are drawn. */
import { Vector2, Vector3, Vector4, type Texture, type Vector3Like } from "three";

/** What is drawn on the ground under the pointer. */
export interface Ring {
  /** Metres. */
  radius: number;
  /** The share of the radius over which the brush fades. */
  falloff: number;
  /** Stretches the ring back to this place. */
  from?: Vector3Like;
  /** Shown in the square round the ring, turned counter-clockwise by `rotation` radians. */
  picture?: { texture: Texture; rotation: number };
}

export const markUniforms = {
  /** Metres from the eye. */
  ringCenter: { value: new Vector3() },
  ringStart: { value: new Vector2() },
  /** The radius, or 0 for no ring; the radius within which it does not fade; and the picture's cosine and sine, or zeros. */
  ringShape: { value: new Vector4() },
  ringPicture: { value: null as Texture | null },
};

/** GLSL that draws the marks. Its functions take and give sRGB. */
export const MARKS = /* glsl */ `
uniform vec3 ringCenter;
uniform vec2 ringStart;
uniform vec4 ringShape;
uniform sampler2D ringPicture;
const vec3 RING_COLOR = vec3(0.55, 1.0, 0.9);

vec4 withRing(vec4 pixel, vec3 offset) {
  if (ringShape.x == 0.0) return pixel;
  vec2 along = ringCenter.xz - ringStart, place = offset.xz - ringStart;
  place -= along * clamp(dot(place, along) / max(dot(along, along), 1e-20), 0.0, 1.0);
  float away = length(place), radius = ringShape.x;
  float weight = 1.0 - smoothstep(min(ringShape.y, 0.999 * radius), radius, away);
  if (ringShape.zw != vec2(0.0)) {
    vec2 turned = mat2(ringShape.z, ringShape.w, -ringShape.w, ringShape.z) * place;
    float shade = textureLod(ringPicture, 0.5 + 0.5 * turned / radius, 0.0).r;
    weight *= 3.0 * sqrt(shade) * (0.7 + 0.3 * cos(50.0 * shade));
  }
  float perPixel = max(length(vec2(dFdx(away), dFdy(away))), 1e-20);
  // Across a silhouette the distance leaps, and a line would be drawn there.
  float steady = 1.0 - smoothstep(0.3, 0.6, perPixel / radius);
  float rim = abs(away - radius) / perPixel, core = abs(away - ringShape.y) / perPixel;
  vec3 color = mix(pixel.rgb, RING_COLOR, 0.2 * weight);
  color *= 1.0 - 0.45 * steady * (1.0 - smoothstep(1.2, 3.0, rim));
  float ink = max(1.0 - smoothstep(0.5, 1.5, rim), 0.5 * (1.0 - smoothstep(0.2, 1.1, core)));
  ink = max(ink, 1.0 - smoothstep(1.0, 2.2, away / perPixel));
  return vec4(mix(color, RING_COLOR, ink * steady), 1.0);
}
`;

export function placeRing(eye: Vector3, at: Vector3Like | undefined, ring: Ring | undefined): void {
  const { ringCenter, ringStart, ringShape, ringPicture } = markUniforms;
  ringShape.value.set(0, 0, 0, 0);
  if (!at || !ring || !(ring.radius > 0)) return;
  const { radius, falloff, from = at, picture } = ring;
  const turn = picture ? [Math.cos(picture.rotation), Math.sin(picture.rotation)] : [0, 0];
  ringCenter.value.subVectors(at, eye);
  ringStart.value.set(from.x - eye.x, from.z - eye.z);
  ringShape.value.fromArray([radius, radius * (1 - falloff), ...turn]);
  ringPicture.value = picture?.texture ?? null;
}
