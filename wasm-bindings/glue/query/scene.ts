/** The terrains that a query has resolved, and their counterpart in the core. */
import type { Surface } from "../mesh/surface-types.js";
import { call } from "../runtime/call.js";
import { list, numbers, object } from "../runtime/checks.js";
import { locating } from "../runtime/error.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";
import { Ground } from "./grounds.js";

/** A heightfield, with those parts of an asset that a query reads if they are there. */
export interface QueriedTerrain extends Heightfield {
  biome?: Uint8Array | null;
  biomeNames?: readonly string[];
  water?: Float32Array | null;
  seaLevel?: number;
  surface?: Surface | null;
}

/** A terrain and where it is. */
export interface TerrainEntry {
  asset: QueriedTerrain;
  /** From local to world space: an invertible, affine, column-major 4x4. Without one, `asset.origin` places it. */
  matrix?: ArrayLike<number> | null;
}

/** The scalars that a terrain had when the core was last told of them. */
type Scalars = Record<"size" | "sizeZ" | "base" | "height" | "originX" | "originZ", number | undefined>;

interface Placed {
  asset: QueriedTerrain;
  matrix: number[] | null;
  ground: Ground;
  told: Scalars | undefined;
}

export class Scene {
  address = 0;
  terrains: Placed[] = [];

  /** Takes on new entries. If that fails, the old ones stay. */
  resolve(entries: readonly TerrainEntry[], bilinear: boolean, recopy: boolean): void {
    const next = new Scene();
    try {
      for (const [i, entry] of list(entries, "The query's source").entries()) {
        const { asset, matrix } = object(entry, `entries[${i}]`);
        next.terrains.push({
          asset: object(asset, `entries[${i}].asset`),
          matrix: matrix == null ? null : numbers(matrix, `entries[${i}].matrix`, 16),
          ground: Ground.acquire(asset, recopy),
          told: undefined,
        });
      }
      next.address = call("query_create", [next.terrains.length, bilinear]).number();
      next.catchUp();
      [this.address, next.address] = [next.address, this.address];
      [this.terrains, next.terrains] = [next.terrains, this.terrains];
    } finally {
      next.free();
    }
  }

  /** Tells the core of whatever has changed in the assets. This runs before every answer. */
  catchUp(): void {
    for (let i = 0; i < this.terrains.length; i++) {
      const terrain = this.terrains[i] as Placed;
      const { asset, told, ground } = terrain;
      const unchanged =
        told !== undefined &&
        asset.size === told.size &&
        asset.sizeZ === told.sizeZ &&
        asset.base === told.base &&
        asset.height === told.height &&
        asset.origin?.[0] === told.originX &&
        asset.origin?.[1] === told.originZ &&
        ground.mirrors(asset);
      if (!unchanged) this.#place(i, terrain);
      if (terrain.ground.pending.length > 0) terrain.ground.catchUp(asset);
    }
  }

  #place(index: number, terrain: Placed): void {
    const { asset, matrix, ground } = terrain;
    terrain.told = undefined;
    if (!ground.mirrors(asset)) {
      terrain.ground = Ground.acquire(asset, false);
      ground.release();
    }
    locating(
      () =>
        call("query_place", [
          this.address,
          index,
          terrain.ground.address,
          ...fieldArgs(asset),
          matrix !== null,
          ...(matrix ?? []),
        ]),
      ({ option }) => (option === "matrix" ? { option: `entries[${index}].matrix` } : {}),
    );
    const { size, sizeZ, base, height, origin } = asset;
    terrain.told = { size, sizeZ, base, height, originX: origin?.[0], originZ: origin?.[1] };
  }

  free(): void {
    for (const { ground } of this.terrains) ground.release();
    if (this.address) call("query_destroy", [this.address]);
    this.terrains = [];
    this.address = 0;
  }
}
