/** The quadtree planner: which tiles of a pyramid or a world to load, and which patches to draw. See terrane/quadtree.h. */
import type { Square } from "../grid/store.js";
import { readWindow, type TileWindow } from "../grid/tiles.js";
import type { Viewer } from "../mesh/viewer.js";
import type { Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { Heightfield } from "../runtime/types.js";
import { readField } from "../runtime/values.js";
import type { MapRect } from "./geography.js";
import type { LocalMercator } from "./local-mercator.js";
import { MapTileSamples, type TileBlock, type TileShape } from "./map-tile.js";
import { call, module, type LocalJob } from "./module.js";
import type { MapTile } from "./types.js";

export interface QuadtreeSettings {
  /** Where there may be tiles. */
  rect: MapRect;
  world: LocalMercator;
  minZoom: number;
  maxZoom: number;
  /** That of one tile, which the others are expected to be like. */
  shape: TileShape;
  budget: { tiles: number; bytes: number };
}

export interface PlannedPatch {
  square: MapTile;
  /** The one that it is sampled from. */
  tile: MapTile;
  /** Of one that is drawn: no other patch, and no other mesh of this one, has the same. */
  revision: number;
}

export interface QuadtreePlan {
  /** The tiles to load or to keep, most urgent first. */
  wanted: MapTile[];
  /** The patches to sample, most urgent first. */
  due: PatchList;
  /** The part of the budget that the patches take. */
  patchBytes: number;
}

export const squareOf = ({ z, x, y }: MapTile): Square => [z, x, y];

const readTile = (results: Results): MapTile => ({
  z: results.number(),
  x: results.number(),
  y: results.number(),
});

const NUMBERS_A_PATCH = 7;

/** There may be thousands, so each becomes an object only if it is needed. It lasts until the next list of its kind. */
export class PatchList {
  readonly length: number;
  readonly #numbers: Float64Array;

  constructor(numbers: Float64Array = new Float64Array()) {
    this.length = numbers.length / NUMBERS_A_PATCH;
    this.#numbers = numbers;
  }

  revisionAt(index: number): number {
    return this.#numbers[NUMBERS_A_PATCH * index] as number;
  }

  at(index: number): PlannedPatch {
    const part = (offset: number): number => this.#numbers[NUMBERS_A_PATCH * index + offset] as number;
    return {
      revision: part(0),
      square: { z: part(1), x: part(2), y: part(3) },
      tile: { z: part(4), x: part(5), y: part(6) },
    };
  }
}

/** A tile whose request has ended, or which is held. */
export interface KnownTile {
  address: MapTile;
  /** If it is neither this nor awaited, it has failed. */
  isLoaded: boolean;
  /** Kept for another reason, and so free to the planner. */
  isHeld?: boolean;
  isAwaited?: boolean;
}

/** Its owner frees it. */
export abstract class QuadtreePlanner {
  protected readonly pointer: number;
  /** The storage of the latest list of each kind. */
  #due: Float64Array | null = null;
  #drawn: Float64Array | null = null;

  constructor(pointer: number) {
    this.pointer = pointer;
  }

  /** Returns whether the views have changed enough to need a new plan. */
  look(viewers: readonly Viewer[]): boolean {
    if (viewers.length === 1) {
      const { x, y, z, fov, span, errorShare } = viewers[0] as Viewer;
      return module().exports.quadtree_look_one(this.pointer, x, y, z, fov, span, errorShare) !== 0;
    }
    const args = viewers.flatMap(({ x, y, z, fov, span, errorShare }) => [x, y, z, fov, span, errorShare]);
    return call("quadtree_look", [this.pointer, viewers.length, ...args]).flag();
  }

  planJob(known: readonly KnownTile[]): LocalJob<QuadtreePlan> {
    const args: Argument[] = [this.pointer, known.length];
    for (const { address, isLoaded, isHeld, isAwaited } of known)
      args.push(address.z, address.x, address.y, (isLoaded ? 1 : 0) | (isHeld ? 2 : 0) | (isAwaited ? 4 : 0));
    args.push(this.#due);
    const read = (results: Results): QuadtreePlan => ({
      wanted: results.list(readTile),
      patchBytes: results.number(),
      due: new PatchList((this.#due = results.array<Float64Array>())),
    });
    return { module, name: "quadtree_refine", args, here: true, read };
  }

  /** The patches to draw now. They never overlap, and their skirts close every gap between them. */
  drawnJob(): LocalJob<PatchList> {
    const read = (results: Results): PatchList =>
      new PatchList((this.#drawn = results.array<Float64Array>()));
    return { module, name: "quadtree_drawn", args: [this.pointer, this.#drawn], here: true, read };
  }

  /** Gives up a square, so that its parent is drawn in its place until `retry`. */
  fail(square: MapTile): void {
    call("quadtree_fail", [this.pointer, ...squareOf(square)]);
  }

  retry(): void {
    module().exports.quadtree_retry(this.pointer);
  }

  /** Forgets every patch. */
  reset(): void {
    call("quadtree_reset", [this.pointer]);
  }

  free(): void {
    call("quadtree_destroy", [this.pointer]);
  }
}

export class PyramidPlanner extends QuadtreePlanner {
  constructor({ rect, world, minZoom, maxZoom, shape, budget }: QuadtreeSettings) {
    const place = [...rect, ...world.origin, world.metres];
    const tiles = [minZoom, maxZoom, shape.side, shape.low, shape.high];
    super(call("quadtree_create", [...place, ...tiles, budget.tiles, budget.bytes]).number());
  }

  /**
   * For a patch that is drawn, with no plan or sample since: what its mesh is made from, and its samples.
   * @param into Storage to reuse for the window's heights.
   */
  windowOf(square: MapTile, into: Float32Array | null): { window: TileWindow; heightfield: Heightfield } {
    const results = call("quadtree_window", [this.pointer, ...squareOf(square), into]);
    return { window: readWindow(results), heightfield: readField(results) };
  }

  /** For a patch that is due. */
  sampleJob(square: MapTile, block: TileBlock): LocalJob<true> {
    const args = [this.pointer, ...squareOf(square), ...MapTileSamples.blockArgs(block)];
    return { module, name: "quadtree_sample", args, here: true, read: () => true };
  }
}
