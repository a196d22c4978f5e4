/** Which pieces of an asset's arrays differ from what is stored. */
import type { TerrainAsset } from "terrane";
import type { Edit } from "../../tools/editing.js";
import { PIECE_BYTES, pieceCount, takeApart, type Arrays } from "./record.js";

/** The arrays that have the same number of values for each sample. */
const SAMPLE_MAPS = /^(heights|holes|colors|biome|water|surface\.weights|surface\.weightLayers)$/;
const INSTANCES = /^layers\.\d+\.(pos|attr)$/;

export interface Piece {
  path: string;
  index: number;
  array: ArrayBufferView;
}

export class UnsavedPieces {
  readonly #asset: TerrainAsset;
  #arrays: Arrays;
  readonly #pieces = new Map<string, Omit<Piece, "array">>();

  /** @param stored Whether the asset is stored as it now is. */
  constructor(asset: TerrainAsset, stored: boolean) {
    this.#asset = asset;
    this.#arrays = stored ? takeApart(asset).arrays : new Map<string, ArrayBufferView>();
  }

  add({ path, index }: Omit<Piece, "array">): void {
    this.#pieces.set(`${path}/${index}`, { path, index });
  }

  #addBytes(path: string, start: number, end: number): void {
    for (let index = Math.floor(start / PIECE_BYTES); index * PIECE_BYTES < end; index++)
      this.add({ path, index });
  }

  /** Takes note of an edit in place. Arrays that are replaced need no such call. */
  touch({ rect: { z0, z1 }, changed }: Edit): void {
    const { resolution, resolutionZ = resolution } = this.#asset;
    for (const [path, { byteLength }] of this.#arrays) {
      const rowBytes = byteLength / resolutionZ;
      // A sample's weights and their layers change together.
      const parts = path.replace("weightLayers", "weights").split(".");
      if (!parts.some((part) => changed.includes(part))) continue;
      if (SAMPLE_MAPS.test(path) && z1 >= z0) this.#addBytes(path, z0 * rowBytes, (z1 + 1) * rowBytes);
      if (INSTANCES.test(path)) this.#addBytes(path, 0, byteLength);
    }
  }

  /** Pieces of about `room` bytes in all, which count as stored from now on. None means that all of the asset is. */
  take(room: number): Piece[] {
    const { arrays } = takeApart(this.#asset);
    for (const [path, array] of arrays)
      if (array !== this.#arrays.get(path)) this.#addBytes(path, 0, array.byteLength);
    this.#arrays = arrays;
    const taken: Piece[] = [];
    for (const [key, { path, index }] of this.#pieces) {
      if (room <= 0) break;
      this.#pieces.delete(key);
      const array = arrays.get(path);
      if (!array || index >= pieceCount(array)) continue;
      taken.push({ path, index, array });
      room -= Math.min(array.byteLength - index * PIECE_BYTES, PIECE_BYTES);
    }
    return taken;
  }
}
