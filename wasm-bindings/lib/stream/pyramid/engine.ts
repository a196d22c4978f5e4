/** What the quadtree's engine needs to stream a pyramid: its tiles, and a store of the patches that are drawn. */
import { TileStore } from "../../../glue/grid/store.js";
import { wrapColumn } from "../../../glue/pyramid/geography.js";
import type { LocalMercator } from "../../../glue/pyramid/local-mercator.js";
import type { LocalJob } from "../../../glue/pyramid/module.js";
import {
  PyramidPlanner,
  squareOf,
  type PlannedPatch,
  type QuadtreePlan,
} from "../../../glue/pyramid/planner.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import type { TerraneError } from "../../../glue/runtime/error.js";
import { bytesOf, isLoaded, keyOf } from "../../open/pyramid/cache.js";
import type { Opened } from "../../open/pyramid/lookup.js";
import { statusOf } from "../../open/supply.js";
import type { Pool } from "../../workers/pool.js";
import { centreOf } from "../engine.js";
import type { StreamStats } from "../grid/types.js";
import { Meshes } from "../meshes.js";
import { QuadtreeEngine, type PatchRecipe } from "../quadtree.js";
import type { PyramidEvents, PyramidFailure, PyramidPatch } from "./types.js";

const EXPECTED_PATCHES = 1024;

export class PyramidEngine extends QuadtreeEngine<PyramidEvents, TileStore> {
  readonly opened: Opened;
  protected readonly planner: PyramidPlanner;
  protected readonly pool: Pool;
  readonly #maxBytes: number;
  /** Tiles that may be under way, with those that wait for a retry or a worker. */
  readonly #mostLoading: number;

  constructor(
    opened: Opened,
    world: LocalMercator,
    budget: { tiles: number; bytes: number },
    concurrentLoads: number,
  ) {
    const { cache, first: shape } = opened;
    const { rect, maxZoom, pyramid } = cache;
    const store = new TileStore(world.fromMap(0, 0), world.metres, EXPECTED_PATCHES);
    super(pyramid.supply, store, new Meshes(budget.bytes, false), ["load", "evict", "mesh", "error"]);
    try {
      this.planner = new PyramidPlanner({
        rect,
        world,
        minZoom: pyramid.info.minZoom,
        maxZoom,
        shape,
        budget,
      });
    } catch (error) {
      store.free();
      throw error;
    }
    this.opened = opened;
    this.pool = pyramid.supply.pool;
    this.#maxBytes = budget.bytes;
    this.#mostLoading = 3 * concurrentLoads;
    cache.budget = { ...budget };
    cache.onSettle = ({ address, failure }) => {
      if (failure && cache.wanted.has(keyOf(address))) this.events.queue("error", failure);
      this.replan();
    };
    cache.onNewVersion = () => {
      this.planner.reset();
      this.startAgain();
    };
  }

  protected compare({ square: a }: PyramidPatch, { square: b }: PyramidPatch): number {
    return a.z - b.z || a.y - b.y || a.x - b.x;
  }

  get failed(): PyramidFailure[] {
    const tiles = this.latestPlan?.wanted.flatMap((address) => this.opened.cache.get(address)?.failure ?? []);
    return [...(tiles ?? []), ...this.patchFailures];
  }

  protected get usage(): Pick<StreamStats, "loading" | "bytes"> {
    const { all } = this.opened.cache;
    return {
      loading: all.filter(({ loading }) => loading).length,
      bytes: all.reduce((sum, tile) => sum + bytesOf(tile), this.latestPlan?.patchBytes ?? 0),
    };
  }

  protected planJob(): LocalJob<QuadtreePlan> {
    const settled = this.opened.cache.all.filter(({ loading }) => !loading);
    return this.planner.planJob(settled.map((tile) => ({ address: tile.address, isLoaded: isLoaded(tile) })));
  }

  protected follow(plan: QuadtreePlan): number {
    const { cache } = this.opened;
    cache.wanted = new Set(plan.wanted.map(keyOf));
    cache.budget.bytes = this.#maxBytes - plan.patchBytes;
    const awaited = this.request(plan);
    cache.trim();
    return awaited;
  }

  protected request({ wanted }: QuadtreePlan): number {
    const { cache } = this.opened;
    const loading = wanted.filter((address) => cache.get(address)?.loading).length;
    const absent = wanted.filter((address) => !cache.get(address));
    const room = Math.min(cache.pyramid.supply.fetcher.room, this.#mostLoading - loading);
    for (const address of absent.slice(0, Math.max(room, 0))) cache.request(address);
    return loading + absent.length;
  }

  protected sampleJob(patch: PlannedPatch): LocalJob<boolean> | undefined {
    const { cache } = this.opened;
    const tile = cache.get(patch.tile);
    return isLoaded(tile) ? this.planner.sampleJob(patch.square, cache.block(tile)) : undefined;
  }

  protected recipeOf(planned: PlannedPatch): PatchRecipe<PyramidPatch> {
    const { window, heightfield } = this.planner.windowOf(planned.square, this.meshes.spareWindow());
    const tile = { ...planned.tile, x: wrapColumn(planned.tile.x, planned.tile.z) };
    return {
      window,
      fields: { square: { ...planned.square }, tile, origin: centreOf(heightfield), heightfield },
    };
  }

  protected place(square: MapTile, { heightfield }: Omit<PyramidPatch, "mesh">): void {
    this.store.place(squareOf(square), heightfield);
  }

  protected displace(square: MapTile): void {
    this.store.remove(squareOf(square));
  }

  protected failureOf({ z, x, y }: MapTile, error: TerraneError): PyramidFailure {
    const tile = { z, x: wrapColumn(x, z), y };
    return { tile, status: statusOf(error), url: this.opened.cache.pyramid.store.nameOf(tile), error };
  }

  override retry(): void {
    const { cache } = this.opened;
    for (const tile of cache.all) if (tile.failure) cache.drop(tile);
    super.retry();
  }

  protected release(): (AbortController | undefined)[] {
    this.releasePatches();
    return this.opened.cache.clear();
  }
}
