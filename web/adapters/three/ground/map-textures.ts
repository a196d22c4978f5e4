/** The ground maps of one chunk, group of chunks, tile or patch, as textures. */
import type { ChunkIndex, GroundMaps } from "terrane";
import { DataTexture, REVISION, RGBAIntegerFormat, UnsignedIntType } from "three";
import type { TerrainRenderer } from "../preparation.js";
import { uploadParts, type TexturePart } from "../uploads.js";

/** Two cameras, or one that wavers, need two levels. */
const LEVELS_KEPT = 2;

export interface MapTexture {
  maps: GroundMaps;
  texture: DataTexture;
}

export function wordTexture(data: Uint32Array, columns: number, rows: number): DataTexture {
  const texture = new DataTexture(data, columns, rows, RGBAIntegerFormat, UnsignedIntType);
  // Early releases do not work this out, and WebGPURenderer, which they lack, has another name for it.
  if (parseInt(REVISION) < 167) texture.internalFormat = "RGBA32UI";
  texture.needsUpdate = true;
  return texture;
}

/** Maps of one level are parts of one image, so a chunk's fit into its group's. */
function paste({ sample, columns, rows, data }: GroundMaps, whole: GroundMaps): TexturePart {
  const [x, y] = [(sample[0] - whole.sample[0]) >> whole.level, (sample[1] - whole.sample[1]) >> whole.level];
  for (let row = 0; row < rows; row++)
    whole.data.set(
      data.subarray(4 * columns * row, 4 * columns * (row + 1)),
      4 * ((y + row) * whole.columns + x),
    );
  return { x, y, width: columns, height: rows, data };
}

interface Held extends MapTexture {
  stale: boolean;
  staleChunks: Set<ChunkIndex>;
}

/** They are made as they are drawn, so ground that no camera shows has none. */
export class MapTextures {
  readonly #make: (level: number, chunk?: ChunkIndex) => GroundMaps;
  /** By level, the latest last. */
  readonly #held = new Map<number, Held>();

  /** @param make Gives all the maps, or those of a chunk that was passed to `invalidate`. */
  constructor(make: (level: number, chunk?: ChunkIndex) => GroundMaps) {
    this.#make = make;
  }

  at(level: number, renderer: TerrainRenderer): MapTexture {
    const held = this.#whole(level);
    const parts = Array.from(held.staleChunks, (chunk) => paste(this.#make(level, chunk), held.maps));
    held.staleChunks.clear();
    uploadParts(renderer, held.texture, parts);
    return held;
  }

  #whole(level: number): Held {
    let held = this.#held.get(level);
    if (held && !held.stale) return held;
    const maps = this.#make(level);
    if (held?.maps.columns === maps.columns && held.maps.rows === maps.rows) {
      held.texture.image.data = maps.data;
      held.texture.needsUpdate = true;
      return Object.assign(held, { maps, stale: false });
    }
    this.#free(level);
    if (this.#held.size >= LEVELS_KEPT) this.#free(this.#held.keys().next().value as number);
    held = {
      maps,
      texture: wordTexture(maps.data, maps.columns, maps.rows),
      stale: false,
      staleChunks: new Set(),
    };
    this.#held.set(level, held);
    return held;
  }

  /** @param chunk Of a group, the only one that has changed. */
  invalidate(chunk?: ChunkIndex): void {
    for (const held of this.#held.values()) {
      if (chunk) held.staleChunks.add(chunk);
      else held.stale = true;
    }
  }

  #free(level: number): void {
    this.#held.get(level)?.texture.dispose();
    this.#held.delete(level);
  }

  release(): void {
    for (const level of this.#held.keys()) this.#free(level);
  }
}
