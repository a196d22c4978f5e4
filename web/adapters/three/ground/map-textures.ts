/** The ground maps of one chunk, tile or patch, as textures. */
import type { GroundMaps } from "terrane";
import { DataTexture, REVISION, RGBAIntegerFormat, UnsignedIntType } from "three";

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

/** They are made as they are drawn, so ground that no camera shows has none. */
export class MapTextures {
  readonly #make: (level: number) => GroundMaps;
  /** By level, the latest last. */
  readonly #held = new Map<number, MapTexture & { stale: boolean }>();

  constructor(make: (level: number) => GroundMaps) {
    this.#make = make;
  }

  at(level: number): MapTexture {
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
    held = { maps, texture: wordTexture(maps.data, maps.columns, maps.rows), stale: false };
    this.#held.set(level, held);
    return held;
  }

  invalidate(): void {
    for (const held of this.#held.values()) held.stale = true;
  }

  #free(level: number): void {
    this.#held.get(level)?.texture.dispose();
    this.#held.delete(level);
  }

  release(): void {
    for (const level of this.#held.keys()) this.#free(level);
  }
}
