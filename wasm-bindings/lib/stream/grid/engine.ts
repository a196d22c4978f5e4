/** Carries out the ring planner's plans: loads, meshes and drops a grid's tiles. */
import { RingPlanner } from "../../../glue/grid/planner.js";
import { TileStore } from "../../../glue/grid/store.js";
import type { TileWindow } from "../../../glue/grid/tiles.js";
import { groundMaps, type GroundMaps, type GroundPiece } from "../../../glue/mesh/ground-maps.js";
import { refuse } from "../../../glue/runtime/checks.js";
import { sharesOnTile, type PaintedTile, type SurfaceShare } from "../../../glue/query/shares.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Heightfield } from "../../../glue/runtime/types.js";
import type { TileKind, TileSource } from "../../open/grid/source.js";
import { statusOf } from "../../open/supply.js";
import type { Task } from "../../workers/pool.js";
import { centreOf, Engine } from "../engine.js";
import { Meshes, type TileMesh } from "../meshes.js";
import type { ResidentTile, StreamEvents, StreamStats, TileFailure } from "./types.js";

/** What is known of the tile in one of the planner's slots. */
interface Entry {
  readonly slot: number;
  readonly x: number;
  readonly z: number;
  /** Set from its request until it has a mesh, has failed or is dropped. */
  loading?: AbortController;
  heightfield?: Heightfield;
  splat?: Uint8Array;
  tile?: ResidentTile;
  failure?: TileFailure;
}

const inGridOrder = (a: { x: number; z: number }, b: { x: number; z: number }): number =>
  a.z - b.z || a.x - b.x;

export class GridEngine extends Engine<StreamEvents> {
  readonly #planner: RingPlanner;
  readonly #source: TileSource;
  readonly #entries = new Map<number, Entry>();
  /** The samples that are in the store, by column and row. */
  readonly #placed = new Map<string, PaintedTile>();
  #loading = 0;

  constructor(source: TileSource, maxBytes: number, reuseMeshes: boolean) {
    const { descriptor, grid, hasSplats } = source;
    const store = new TileStore(descriptor.origin, grid.size, descriptor.streaming.maxResidentTiles);
    super(source, store, new Meshes(maxBytes, reuseMeshes), ["load", "evict", "mesh", "lod", "error"]);
    try {
      this.#planner = new RingPlanner(descriptor, grid, hasSplats, maxBytes);
    } catch (error) {
      store.free();
      throw error;
    }
    this.#source = source;
  }

  protected compare(a: ResidentTile, b: ResidentTile): number {
    return inGridOrder(a, b);
  }

  get failed(): TileFailure[] {
    return [...this.#entries.values()].flatMap(({ failure }) => failure ?? []).sort(inGridOrder);
  }

  protected get usage(): Pick<StreamStats, "loading" | "bytes"> {
    return { loading: this.#loading, bytes: this.#planner.bytes };
  }

  /** With room for a request and none loading, the last plan found nothing to ask for. */
  protected get isSettled(): boolean {
    return this.#loading === 0 && this.#source.fetcher.room > 0;
  }

  surfaceAt(x: number, z: number): SurfaceShare[] {
    if (this.store.heightAt(x, z) === null) return [];
    const { descriptor, grid } = this.#source;
    const cells = grid.resolution - 1;
    const tiling = {
      ...grid,
      cells,
      steps: [grid.size / cells, grid.size / cells] as const,
      layers: descriptor.layers,
    };
    const [across, down] = [(x - descriptor.origin[0]) / grid.size, (z - descriptor.origin[1]) / grid.size];
    // A point on a border may be on the tile to either side of it.
    const sides = (at: number): number[] => [at, at - 1e-6, at + 1e-6].map(Math.floor);
    for (const row of sides(down)) {
      for (const column of sides(across)) {
        const tileAt = (east: number, south: number): PaintedTile | undefined =>
          this.#placed.get(`${column + east} ${row + south}`);
        if (tileAt(0, 0))
          return sharesOnTile(tiling, tileAt, (across - column) * cells, (down - row) * cells);
      }
    }
    return [];
  }

  look(x: number, z: number): void {
    this.#planner.look(x, z);
    this.plan();
  }

  plan(): void {
    const { fetcher, pool } = this.#source;
    const { areMeshesDue, steps } = this.#planner.plan(fetcher.room);
    if (areMeshesDue) pool.wake();
    const started: [Entry, AbortSignal][] = [];
    const abandoned: (AbortController | undefined)[] = [];
    for (const { isLoad, slot, x, z } of steps) {
      if (isLoad) started.push(this.#add(slot, x, z));
      else abandoned.push(this.#drop(this.#entries.get(slot) as Entry));
    }
    // Both run the user's code, so they wait until the entries agree with the planner.
    for (const request of abandoned) request?.abort();
    for (const [entry, signal] of started) void this.#load(entry, signal);
    this.events.flush();
    this.checkIdle();
  }

  #add(slot: number, x: number, z: number): [Entry, AbortSignal] {
    const entry = { slot, x, z, loading: new AbortController() };
    this.#entries.set(slot, entry);
    this.#loading++;
    return [entry, entry.loading.signal];
  }

  #endLoading(entry: Entry): AbortController | undefined {
    const { loading } = entry;
    if (loading) this.#loading--;
    entry.loading = undefined;
    return loading;
  }

  /** Returns its request, if it has one, for the caller to abort. */
  #unload(entry: Entry): AbortController | undefined {
    if (entry.heightfield) {
      this.store.remove([0, entry.x, entry.z]);
      this.#placed.delete(`${entry.x} ${entry.z}`);
    }
    if (entry.tile) this.evict(entry.tile);
    entry.tile = entry.heightfield = entry.splat = undefined;
    return this.#endLoading(entry);
  }

  #drop(entry: Entry): AbortController | undefined {
    this.#entries.delete(entry.slot);
    return this.#unload(entry);
  }

  #isCurrent(entry: Entry): boolean {
    return this.#entries.get(entry.slot) === entry;
  }

  #report(entry: Entry, kind: TileKind, error: TerraneError): void {
    const { x, z } = entry;
    const url = this.#source.nameOf(kind, x, z);
    entry.failure = { x, z, kind, status: statusOf(error), url, error };
    this.events.queue("error", entry.failure);
  }

  #fail(entry: Entry, error: TerraneError): void {
    this.#planner.fail(entry.slot);
    this.#report(entry, "height", error);
    this.#unload(entry)?.abort();
  }

  async #load(entry: Entry, signal: AbortSignal): Promise<void> {
    const { slot, x, z } = entry;
    const { descriptor, grid } = this.#source;
    try {
      const { heights, splat } = await this.#source.load(x, z, signal);
      if (!this.#isCurrent(entry)) return;
      const [west, north] = descriptor.origin;
      const origin: [number, number] = [west + x * grid.size, north + z * grid.size];
      const heightfield = { ...grid, heights, chunkRes: grid.resolution, origin };
      this.store.place([0, x, z], heightfield);
      this.#planner.placed(slot);
      entry.heightfield = heightfield;
      if (splat instanceof TerraneError) this.#report(entry, "splat", splat);
      else if (splat) entry.splat = splat;
      this.#placed.set(`${x} ${z}`, { heights, weights: entry.splat });
    } catch (error) {
      if (!this.#isCurrent(entry)) return;
      this.#fail(entry, error as TerraneError);
    }
    if (this.#isCurrent(entry)) this.plan();
  }

  protected nextTask(): Task | undefined {
    const entry = this.#entries.get(this.#planner.nextMesh());
    if (!entry) return undefined;
    const { descriptor, pool } = this.#source;
    let window: TileWindow;
    try {
      window = this.#planner.windowOf(entry.slot, this.store, this.meshes.spareWindow());
    } catch (error) {
      this.#meshed(entry, 0, error as TerraneError);
      // The pool would take "no task" to mean that no other tile needs a mesh.
      return pool.supply?.();
    }
    const settle = (mesh: TileMesh | TerraneError): void => {
      this.#meshed(entry, window.level, mesh);
    };
    return (
      (entry.tile && this.meshOf(entry.tile).reshadeTask(window, settle)) ??
      this.meshes.task(window, { layers: descriptor.layers, weights: entry.splat }, settle)
    );
  }

  #meshed(entry: Entry, level: number, mesh: TileMesh | TerraneError): void {
    const { x, z, tile, heightfield } = entry;
    if (!heightfield) return;
    if (mesh instanceof TerraneError) {
      this.#fail(entry, mesh);
    } else {
      this.#planner.meshed(entry.slot);
      const isNewLevel = tile !== undefined && tile.level !== level;
      const origin = tile?.origin ?? centreOf(heightfield);
      entry.tile = this.draw(tile, { x, z, level, origin, heightfield }, mesh);
      if (isNewLevel) this.events.queue("lod", entry.tile);
      this.#endLoading(entry);
    }
    if (this.#isCurrent(entry)) this.plan();
  }

  mapsOf(tile: ResidentTile, level: number): GroundMaps {
    this.meshOf(tile);
    if (this.#placed.get(`${tile.x} ${tile.z}`)?.heights !== tile.heightfield.heights)
      refuse(tile, "tile", "one that is resident");
    const { descriptor, grid } = this.#source;
    const cells = grid.resolution - 1;
    // The tile's own border goes over its neighbours'.
    const pieces = [0, 1, 2, 3, 5, 6, 7, 8, 4].flatMap((i): GroundPiece[] => {
      const [east, south] = [(i % 3) - 1, Math.floor(i / 3) - 1];
      const samples = this.#placed.get(`${tile.x + east} ${tile.z + south}`);
      return samples ? [{ ...samples, resolution: grid.resolution, at: [east * cells, south * cells] }] : [];
    });
    const start = [tile.x * cells, tile.z * cells] as const;
    const source = { grid, layers: descriptor.layers, pieces, level: 0, start };
    return groundMaps(source, { x0: 0, z0: 0, x1: cells, z1: cells }, level);
  }

  retry(): void {
    this.#source.forgetFailures();
    for (const entry of this.#entries.values()) {
      if (!entry.failure) continue;
      this.#planner.forget(entry.slot);
      this.#drop(entry);
    }
    this.plan();
  }

  protected release(): (AbortController | undefined)[] {
    const abandoned = [...this.#entries.values()].map((entry) => this.#drop(entry));
    this.#planner.free();
    return abandoned;
  }
}
