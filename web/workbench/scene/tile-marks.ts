/** Outlines a world's changed tiles on the ground. It is part of the shaders of the ground and the water. */
import type { World } from "terrane";
import { DataTexture, RedFormat, Vector2, Vector4, type Texture, type Vector3 } from "three";

/** As sRGB. The map in the World panel has it too. */
export const CHANGED_COLOR = "#ffb02e";
/** Along a side of the texture. Changes that lie farther apart are marked in squares of several tiles. */
const MOST_TEXELS = 2048;

export const tileUniforms = {
  /** A texel for each tile, with a clear one all round. */
  markedTiles: { value: null as Texture | null },
  /** The eye's place in those texels, and the texels in a metre, which are 0 if nothing is marked. */
  tileFrame: { value: new Vector4() },
};
const corner = new Vector2();

export const TILE_MARKS = /* glsl */ `
uniform sampler2D markedTiles;
uniform vec4 tileFrame;

float isMarked(vec2 at) {
  return texelFetch(markedTiles, clamp(ivec2(floor(at)), ivec2(0), textureSize(markedTiles, 0) - 1), 0).r;
}

vec4 withTiles(vec4 pixel, vec3 offset) {
  if (tileFrame.z == 0.0) return pixel;
  vec2 at = tileFrame.xy + offset.xz * tileFrame.zw, inward = fract(at) - 0.5;
  vec2 pixels = (0.5 - abs(inward)) / max(fwidth(at), 1e-9);
  vec2 beyond = vec2(isMarked(at + vec2(sign(inward.x), 0.0)), isMarked(at + vec2(0.0, sign(inward.y))));
  vec2 lines = (1.0 - smoothstep(1.0, 2.2, pixels * (1.0 + 2.0 * beyond))) * (1.0 - 0.4 * beyond);
  vec3 ink = vec3(${[1, 3, 5].map((at) => (parseInt(CHANGED_COLOR.slice(at, at + 2), 16) / 255).toFixed(3)).join(", ")});
  return vec4(mix(pixel.rgb, ink, isMarked(at) * max(0.1, max(lines.x, lines.y))), 1.0);
}
`;

export function markTiles(info?: World["info"], tiles: World["changed"] = []): void {
  const { markedTiles, tileFrame } = tileUniforms;
  markedTiles.value?.dispose();
  markedTiles.value = null;
  tileFrame.value.set(0, 0, 0, 0);
  if (!info || tiles.length === 0) return;
  const places = tiles.map(({ x, z }) => new Vector2(x, z));
  const least = places.reduce((all, each) => all.min(each), new Vector2(Infinity, Infinity));
  const span = places.reduce((all, each) => all.max(each), least.clone()).sub(least);
  const stride = Math.ceil((Math.max(span.x, span.y) + 1) / (MOST_TEXELS - 2));
  const { x: columns, y: rows } = span.divideScalar(stride).floor().addScalar(3);
  const texels = new Uint8Array(columns * rows);
  for (const place of places) {
    const { x, y } = place.sub(least).divideScalar(stride).floor().addScalar(1);
    texels[y * columns + x] = 255;
  }
  const side = new Vector2(...info.spacing).multiplyScalar(info.tileCells);
  corner
    .copy(least)
    .subScalar(stride)
    .multiply(side)
    .add(new Vector2(...info.origin));
  tileFrame.value.set(0, 0, 1 / (stride * side.x), 1 / (stride * side.y));
  markedTiles.value = new DataTexture(texels, columns, rows, RedFormat);
  markedTiles.value.needsUpdate = true;
}

export function placeTiles(eye: Vector3): void {
  const frame = tileUniforms.tileFrame.value;
  frame.setX((eye.x - corner.x) * frame.z).setY((eye.z - corner.y) * frame.w);
}
