/**
 * The engine under every stream. A planner in the core decides what to load, mesh and drop, and a subclass carries that out.
 * The engine has the rest: the store that answers queries, the tiles that are drawn, their events, and waiting for rest.
 */
import type { TileStore } from "../../glue/grid/store.js";
import { refuse } from "../../glue/runtime/checks.js";
import { Events, shielded } from "../../glue/runtime/events.js";
import type { BuiltMesh, Heightfield } from "../../glue/runtime/types.js";
import type { Supply } from "../open/supply.js";
import type { Task } from "../workers/pool.js";
import type { StreamStats } from "./grid/types.js";
import type { Meshes, TileMesh } from "./meshes.js";

/** What the listeners of each event are given. */
export type Payloads = Record<"load" | "evict" | "mesh", { readonly mesh: BuiltMesh }> & { error: unknown };

/** What answers a stream's queries. */
export type Store = Pick<TileStore, "heightAt" | "normalAt" | "raycast" | "free">;

/** The world x and z that a tile's vertices are relative to. */
export function centreOf({
  origin: [west, north] = [0, 0],
  size,
  sizeZ = size,
}: Heightfield): [x: number, z: number] {
  return [west + size / 2, north + sizeZ / 2];
}

/** Made apart from the engine, so that a tile which the user keeps does not keep that too. */
const takerOf = (cell: { mesh: TileMesh }) => (): BuiltMesh => cell.mesh.take();

export abstract class Engine<Sent extends Payloads, Own extends Store = TileStore> {
  readonly events: Events<Sent>;
  readonly store: Own;
  /** Called once, when it is freed. */
  onFree: (() => void) | undefined;
  protected readonly meshes: Meshes;
  readonly #supply: Supply;
  /** The latest mesh of each tile that is or was drawn. */
  readonly #latest = new WeakMap<object, { mesh: TileMesh }>();
  readonly #drawn = new Set<Sent["load"]>();
  readonly #awaitingIdle: (() => void)[] = [];

  /** It frees the supply and the store, and plans again whenever the supply has room for a request. */
  constructor(supply: Supply, store: Own, meshes: Meshes, types: readonly (keyof Sent & string)[]) {
    this.events = new Events(types);
    this.store = store;
    this.meshes = meshes;
    this.#supply = supply;
    const { onNote } = supply;
    supply.onNote = (note) => {
      shielded(() => onNote?.(note));
    };
    supply.fetcher.onRoom = () => {
      this.plan();
    };
    // The pool asks in a turn of its own, so every listener has heard of the meshes that were retired.
    supply.pool.supply = () => {
      meshes.reclaim();
      return this.nextTask();
    };
    supply.pool.onRest = () => {
      this.checkIdle();
    };
  }

  /** Asks the planner what to do, starts that, and sends the events that have been queued. */
  abstract plan(): void;
  abstract retry(): void;
  abstract get failed(): Sent["error"][];
  /** Orders `resident`. */
  protected abstract compare(a: Sent["load"], b: Sent["load"]): number;
  protected abstract get usage(): Pick<StreamStats, "loading" | "bytes">;
  /** Whether the planner has nothing more to ask for, and nothing is loading. */
  protected abstract get isSettled(): boolean;
  /** The most urgent job for the pool, which starts it at once. */
  protected abstract nextTask(): Task | undefined;
  /** Frees the planner and all else that it holds, and returns the requests to abort. */
  protected abstract release(): (AbortController | undefined)[];

  get resident(): Sent["load"][] {
    return [...this.#drawn].sort((a, b) => this.compare(a, b));
  }

  get stats(): StreamStats {
    const { loading, bytes } = this.usage;
    let triangles = 0;
    for (const tile of this.#drawn) triangles += this.meshOf(tile).triangles;
    return { resident: this.#drawn.size, loading, triangles, bytes, workers: this.#supply.pool.workers };
  }

  #cellOf(tile: object): { mesh: TileMesh } {
    return this.#latest.get(tile) ?? refuse(tile, "tile", "one of this stream's");
  }

  meshOf(tile: object): TileMesh {
    return this.#cellOf(tile).mesh;
  }

  /** Announces a tile's first mesh. Listeners hold on to a tile by its identity, so later ones go into the same object. */
  protected draw<Tile extends Sent["load"] & Sent["mesh"]>(
    drawn: Tile | undefined,
    fields: Omit<Tile, "mesh">,
    mesh: TileMesh,
  ): Tile {
    if (drawn) {
      const cell = this.#cellOf(drawn);
      if (cell.mesh !== mesh) {
        cell.mesh.dropSource();
        this.meshes.retire(cell.mesh);
      }
      cell.mesh = mesh;
      this.events.queue("mesh", Object.assign(drawn, fields));
      return drawn;
    }
    const cell = { mesh };
    const tile = Object.defineProperty(fields, "mesh", { enumerable: true, get: takerOf(cell) }) as Tile;
    this.#latest.set(tile, cell);
    this.#drawn.add(tile);
    this.events.queue("load", tile);
    return tile;
  }

  protected evict(tile: Sent["load"] & Sent["evict"]): void {
    this.#drawn.delete(tile);
    this.meshes.retire(this.meshOf(tile));
    this.events.queue("evict", tile);
  }

  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#awaitingIdle.push(resolve);
      this.checkIdle();
    });
  }

  protected checkIdle(): void {
    if (this.#awaitingIdle.length > 0 && this.isSettled && this.#supply.pool.resting) this.#endWaiting();
  }

  #endWaiting(): void {
    for (const resolve of this.#awaitingIdle.splice(0)) resolve();
  }

  protected endSupply(supply: Supply): void {
    supply.dispose();
  }

  free(): void {
    const abandoned = this.release();
    this.store.free();
    this.meshes.free();
    this.endSupply(this.#supply);
    this.onFree?.();
    for (const request of abandoned) request?.abort();
    this.#endWaiting();
    this.events.flush();
  }
}
