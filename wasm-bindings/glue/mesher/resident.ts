/** A mesher's counterpart in the core, kept in step with its terrain. See terrane/mesher.h. */
import { terrainEditsSince } from "../edit/log.js";
import { Ground } from "../query/grounds.js";
import { call, type Results } from "../runtime/call.js";
import type { Rect } from "../runtime/types.js";
import { fieldArgs, rectArgs } from "../runtime/values.js";
import type { LentChunk, MeshedTerrain } from "./types.js";

type Indices = LentChunk["indices"];

/** As `trn_chunk_group`. */
export type Group = readonly [cx: number, cz: number, side: number];

/** As `trn_chunk_shape`. */
export interface Shape {
  columns: number;
  rows: number;
  holes: number;
  revision: number;
}

export function readShape(results: Results): Shape {
  return {
    columns: results.number(),
    rows: results.number(),
    holes: results.number(),
    revision: results.number(),
  };
}

/** Above the samples along any side, so that two counts make one key. */
const KEY_BASE = 1 << 15;

/** What every chunk depends on, besides the samples. */
function settingsOf(terrain: MeshedTerrain): unknown[] {
  const { size, sizeZ, base, height, chunkRes, origin, colors, surface } = terrain;
  return [
    size,
    sizeZ,
    base,
    height,
    chunkRes,
    origin?.[0],
    origin?.[1],
    colors,
    surface,
    surface?.layers,
    surface?.weights,
    surface?.weightLayers,
  ];
}

/** It lasts as long as the terrain's settings and arrays do. Its owner frees it. */
export class ResidentChunks {
  readonly pointer: number;
  readonly levels: number;
  /** The latest that any chunk has. */
  revision: number;
  readonly #ground: Ground;
  readonly #settings: unknown[];
  /** That of `terrainEditsSince`, which also knows of paint. */
  #edits: number;
  readonly #sharedIndices = new Map<number, Indices>();
  /** By group, for those with holes. */
  readonly #ownIndices = new Map<number, { holes: number; byLevel: Map<number, Indices> }>();

  /**
   * @param recopy As for `Ground.acquire`.
   * @param revision Every chunk starts with a later one.
   */
  constructor(terrain: MeshedTerrain, recopy: boolean, revision: number) {
    this.#ground = Ground.acquire(terrain, recopy);
    try {
      this.#ground.catchUp(terrain);
      this.#settings = settingsOf(terrain);
      this.#edits = terrainEditsSince(terrain).revision;
      [this.pointer, this.levels] = call("mesher_create", [
        this.#ground.address,
        ...fieldArgs(terrain),
      ]).pair();
    } catch (error) {
      this.#ground.release();
      throw error;
    }
    this.revision = revision;
    this.#invalidate({ x0: 0, z0: 0, x1: KEY_BASE, z1: KEY_BASE });
    this.#ground.watchers.add(this.#invalidate);
  }

  readonly #invalidate = (rect: Rect): void => {
    call("mesher_invalidate", [this.pointer, ...rectArgs(rect), ++this.revision]);
  };

  isOf(terrain: MeshedTerrain): boolean {
    const settings = settingsOf(terrain);
    for (let i = 0; i < settings.length; i++) if (settings[i] !== this.#settings[i]) return false;
    return this.#ground.mirrors(terrain);
  }

  catchUp(terrain: MeshedTerrain): void {
    this.#ground.catchUp(terrain);
    const { revision, rects } = terrainEditsSince(terrain, this.#edits);
    rects.forEach(this.#invalidate);
    this.#edits = revision;
  }

  #byLevel(group: number, holes: number): Map<number, Indices> {
    const known = this.#ownIndices.get(group);
    if (known?.holes === holes) return known.byLevel;
    const byLevel = new Map<number, Indices>();
    this.#ownIndices.set(group, { holes, byLevel });
    return byLevel;
  }

  indices([cx, cz, side]: Group, level: number, skirts: boolean, { columns, rows, holes }: Shape): Indices {
    const known = holes ? this.#byLevel((side * KEY_BASE + cz) * KEY_BASE + cx, holes) : this.#sharedIndices;
    const key = 2 * (holes ? level : rows * KEY_BASE + columns) + Number(skirts);
    let indices = known.get(key);
    // The user may have transferred it.
    if (!indices || (indices.length === 0 && isDetached(indices))) {
      indices = call("mesher_indices", [this.pointer, cx, cz, side, level, skirts]).array<Indices>();
      known.set(key, indices);
    }
    return indices;
  }

  free(): void {
    this.#ground.watchers.delete(this.#invalidate);
    call("mesher_destroy", [this.pointer]);
    this.#ground.release();
  }
}

/** Tells an array whose buffer was transferred from one that is merely empty. */
function isDetached(array: Indices): boolean {
  try {
    array.fill(0);
    return false;
  } catch {
    return true;
  }
}
