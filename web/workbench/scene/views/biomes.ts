import { thinSamples, type Rect, type TerrainAsset } from "terrane";
import { Color, DataTexture, RedFormat, SRGBColorSpace, Vector4, type Texture, type Vector3 } from "three";
import type { Terrain } from "../terrain/terrain.js";
import type { View } from "./view.js";

/** Texels a side. A larger map is thinned. */
const MOST_TEXELS = 2049;
const UNPAINTED = "#9a9da1";
const KNOWN = new Map([
  ["forest", "#3f8f4f"],
  ["meadow", "#c9cf5a"],
  ["marsh", "#4f9fb0"],
]);

const biomeColors = { value: new DataTexture(new Uint8Array(4 * 256), 256, 1) };
biomeColors.value.colorSpace = SRGBColorSpace;

/** A biome's colour follows from its name, so that it is the same in every terrain. */
export function biomeColor(name: string): string {
  const hue = Array.from(name).reduce((sum, each) => (31 * sum + (each.codePointAt(0) ?? 0)) % 359, 7) / 359;
  return KNOWN.get(name) ?? `#${new Color().setHSL(hue, 0.55, 0.58, SRGBColorSpace).getHexString()}`;
}

const colorsOf = (names: readonly string[]): string[] =>
  names.map((name, i) => (i > 0 ? biomeColor(name) : UNPAINTED));

/** The biomes of an asset, or of a window of a world, on the GPU. */
class BiomeMap {
  readonly texture = { value: null as Texture | null };
  /** The eye's place as a share of the map, and the share that a metre is. */
  readonly frame = { value: new Vector4() };
  /** What it was made of, and the rows of that which have been painted since. */
  shown: { biome: TerrainAsset["biome"]; first: number; last: number } | undefined;

  /** Without an asset, it lies nowhere. */
  show(asset: Partial<TerrainAsset> | undefined, eye: Vector3): void {
    const { size = Infinity, sizeZ = size, origin: [west, north] = [0, 0] } = asset ?? {};
    this.frame.value.set(asset ? (eye.x - west) / size : -1, (eye.z - north) / sizeZ, 1 / size, 1 / sizeZ);
    this.#update(asset ?? {});
  }

  #update({ biome = null, resolution = 1, resolutionZ = resolution }: Partial<TerrainAsset>): void {
    const { texture } = this;
    const stride = Math.ceil(Math.max(resolution, resolutionZ) / MOST_TEXELS);
    const [columns, rows] = [Math.ceil(resolution / stride), Math.ceil(resolutionZ / stride)];
    if (!texture.value || this.shown?.biome !== biome) {
      texture.value?.dispose();
      texture.value = new DataTexture(new Uint8Array(columns * rows), columns, rows, RedFormat);
      texture.value.needsUpdate = true;
      this.shown = { biome, first: 0, last: resolutionZ - 1 };
    }
    const { first, last } = this.shown;
    if (!biome || last < first) return;
    const { data } = texture.value.image as { data: Uint8Array };
    const row = Math.ceil(first / stride);
    const band = { x0: 0, z0: row * stride, x1: resolution - 1, z1: last };
    data.set(thinSamples(biome, [resolution, resolutionZ], band, stride), row * columns);
    texture.value.needsUpdate = true;
    this.shown = { biome, first: Infinity, last: -1 };
  }
}

const [whole, nearby] = [new BiomeMap(), new BiomeMap()];

/** For an asset, whose map is painted in place. */
export function outdateBiomes({ z0, z1 }: Rect): void {
  const { shown } = whole;
  if (shown) [shown.first, shown.last] = [Math.min(shown.first, z0), Math.max(shown.last, z1)];
}

const namesOf = (terrain: Terrain): string[] =>
  terrain.biomeMaps?.().findLast(({ biome }) => biome)?.biomeNames ?? [];

export const biomes: View = {
  name: "Biomes",
  outdoors: false,
  parameters: {
    uniforms: {
      wholeMap: whole.texture,
      wholeFrame: whole.frame,
      nearMap: nearby.texture,
      nearFrame: nearby.frame,
      biomeColors,
    },
  },
  shader: /* glsl */ `
    uniform sampler2D wholeMap, nearMap, biomeColors;
    uniform vec4 wholeFrame, nearFrame;
    float biomeIn(sampler2D map, vec2 share) {
      return texelFetch(map, ivec2(clamp(share, 0.0, 1.0) * vec2(textureSize(map, 0) - 1) + 0.5), 0).r;
    }
    vec3 paint(inout GroundPoint ground) {
      vec2 near = nearFrame.xy + vOffset.xz * nearFrame.zw, far = wholeFrame.xy + vOffset.xz * wholeFrame.zw;
      float index = near == clamp(near, 0.0, 1.0) ? biomeIn(nearMap, near) : biomeIn(wholeMap, far);
      vec3 color = texelFetch(biomeColors, ivec2(255.0 * index + 0.5, 0), 0).rgb;
      return color * hillshade(ground) * (ground.y < datum ? vec3(0.3, 0.38, 0.5) : vec3(1.0));
    }`,
  beforeFrame(_, terrain, eye) {
    const [all, near] = terrain.biomeMaps?.() ?? [];
    whole.show(all, eye);
    nearby.show(near, eye);
    const colors = colorsOf(["", ...namesOf(terrain).slice(1)]);
    const { data } = biomeColors.value.image as { data: Uint8Array };
    for (const [index, color] of colors.entries())
      data.set(
        [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)),
        4 * index,
      );
    biomeColors.value.needsUpdate = true;
  },
  legend(_, terrain) {
    const names = namesOf(terrain);
    if (names.length === 0) return { caption: "No biomes are painted." };
    return { swatches: colorsOf(names).map((color, index) => ({ color, label: names[index] ?? "" })) };
  },
};
