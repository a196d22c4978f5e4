/** Finds the tile that has the heights of a square, loading what that takes. */
import { ancestorOf } from "../../../glue/pyramid/address.js";
import type { TileBlock, TileShape } from "../../../glue/pyramid/map-tile.js";
import type { LonLat, MapTile } from "../../../glue/pyramid/types.js";
import { loadQuadtree } from "../../../glue/pyramid/module.js";
import { aborted, whenAborted } from "../../../glue/runtime/abort.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { Replaced } from "../../io/ranged-file.js";
import { checkSignal } from "../supply.js";
import { isLoaded, TileCache, type LoadedTile, type CachedTile } from "./cache.js";
import { addressAt, likelyTiles, MOST_PROBES } from "./likely.js";
import { findPyramid, type Pyramid } from "./pyramid.js";
import type { PyramidLocation, PyramidOptions } from "./types.js";

/** Lookups that run at once. Each listens to the signal, and Node warns of more than ten listeners. */
const AHEAD = 8;

/** Holds tiles in the cache until it is released. */
export class Lookup {
  readonly #cache: TileCache;
  /** The version that it reads. */
  readonly #pyramid: Pyramid;
  readonly #signal: AbortSignal;
  readonly #pinned: CachedTile[] = [];
  /** Resolves when the signal is aborted. */
  readonly #abort: Promise<void>;
  #stopListening: (() => void) | undefined;

  private constructor(cache: TileCache, signal: AbortSignal) {
    this.#abort = new Promise((resolve) => (this.#stopListening = whenAborted(signal, resolve)));
    this.#cache = cache;
    this.#pyramid = cache.pyramid;
    this.#signal = signal;
  }

  static async run<T>(
    cache: TileCache,
    signal: AbortSignal,
    work: (lookup: Lookup) => Promise<T>,
  ): Promise<T> {
    const lookup = new Lookup(cache, signal);
    try {
      return await work(lookup);
    } finally {
      lookup.#stopListening?.();
      for (const tile of lookup.#pinned) tile.pins--;
      cache.trim();
    }
  }

  #check(): void {
    for (const signal of [this.#signal, this.#cache.pyramid.supply.life])
      if (signal.aborted) throw aborted(signal);
    if (this.#cache.pyramid !== this.#pyramid) throw new Replaced(this.#pyramid.name);
  }

  /** Undefined if there is none. Any other failure is thrown. */
  async tile(address: MapTile): Promise<LoadedTile | undefined> {
    this.#check();
    if (!this.#cache.covers(address)) return undefined;
    const tile = this.#cache.request(address);
    tile.pins++;
    this.#pinned.push(tile);
    await Promise.race([tile.settled, this.#abort]);
    this.#check();
    const [{ failure }, { damaged }] = [tile, this.#cache];
    if (failure?.status === "invalid" && damaged) damaged.set(failure.url, failure.error);
    else if (failure && failure.status !== "missing") throw failure.error;
    return isLoaded(tile) ? tile : undefined;
  }

  /** That tile, or its nearest ancestor. Where the deepest zoom is not known, the first that is missing ends the search. */
  async nearest(address: MapTile): Promise<LoadedTile | undefined> {
    const { minZoom, maxZoom } = this.#cache.pyramid.info;
    let found: LoadedTile | undefined;
    if (!this.#cache.covers(address)) return undefined;
    for (let step = 0; step <= address.z - minZoom; step++) {
      const tile = await this.tile(
        ancestorOf(address, maxZoom === undefined ? minZoom + step : address.z - step),
      );
      found = tile ?? found;
      if (maxZoom === undefined ? !tile : tile) break;
    }
    return found;
  }

  /** Reads from a tile, and again each time that there are more of the neighbours that it lacked. */
  async read<T extends { lacked: number }>(tile: LoadedTile, take: (block: TileBlock) => T): Promise<T> {
    for (;;) {
      this.#check();
      const result = take(this.#cache.block(tile));
      const found = await Promise.all(
        this.#cache.neighbors(tile, result.lacked).map((each) => this.tile(each)),
      );
      if (!found.some(Boolean)) return result;
    }
  }
}

/** Runs `work` on each item, a few at a time. The first failure ends it. */
export async function forEachAhead<T>(items: Iterable<T>, work: (item: T) => Promise<void>): Promise<void> {
  const queue = items[Symbol.iterator]();
  let hasFailed = false;
  async function serve(): Promise<void> {
    try {
      for (let next; !hasFailed && !(next = queue.next()).done;) await work(next.value);
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  }
  await Promise.all(Array.from({ length: AHEAD }, serve));
}

/** The deepest zoom that is stated, or else that has a tile at a point. */
export async function deepestZoom(cache: TileCache, point: LonLat, signal: AbortSignal): Promise<number> {
  const { minZoom, maxZoom } = cache.pyramid.info;
  if (maxZoom !== undefined) return maxZoom;
  const tile = await Lookup.run(cache, signal, (lookup) => lookup.nearest(addressAt(point, cache.maxZoom)));
  return tile?.address.z ?? minZoom;
}

/** The tiles most likely to be there, from the lowest zoom on. */
async function* candidates(cache: TileCache, signal: AbortSignal): AsyncGenerator<MapTile> {
  const { info, store } = cache.pyramid;
  if (!store.list) {
    yield* likelyTiles(info);
    return;
  }
  for (let zoom = info.minZoom; zoom <= cache.maxZoom; zoom++) {
    yield addressAt(info.center, zoom);
    yield* store.list(signal, zoom);
  }
}

export interface Opened {
  cache: TileCache;
  /** Of the first tile, which the others are expected to be like. */
  first: TileShape;
}

async function findFirst(cache: TileCache, signal: AbortSignal): Promise<TileShape> {
  const { info, store } = cache.pyramid;
  const faults: TerraneError[] = [];
  let lowest: number | undefined;
  for await (const address of candidates(cache, signal)) {
    try {
      const first = await Lookup.run(
        cache,
        signal,
        async (lookup) => (await lookup.tile(address))?.samples.shape,
      );
      if (!first) continue;
      Object.assign(info, { minZoom: lowest ?? address.z, tileSize: first.side });
      return first;
    } catch (error) {
      if (signal.aborted || error instanceof Replaced) throw error;
      lowest ??= address.z;
      faults.push(error as TerraneError);
      if (faults.length === MOST_PROBES || (error as TerraneError).code === "network_error") break;
    }
  }
  const tried = store.nameOf(addressAt(info.center, info.minZoom));
  const message = `Found no tile from zoom ${info.minZoom} to ${cache.maxZoom}, such as ${tried}.`;
  throw (
    faults[0] ??
    new TerraneError("not_found", message, {
      advice: "Set {bounds} to where the tiles are, or check {scheme}.",
    })
  );
}

/**
 * Opens a pyramid and reads one tile, which settles `encoding`, `tileSize` and `minZoom`. The caller disposes of the cache.
 * @param isRepeat As `ofOneVersion` gives it.
 */
export async function openCache(
  location: PyramidLocation,
  options: PyramidOptions,
  isRepeat = false,
): Promise<Opened> {
  const signal = checkSignal(options.signal);
  await loadQuadtree();
  const cache = new TileCache(await findPyramid(location, options, { isRepeat }), options.nodata);
  try {
    await cache.pyramid.supply.startWorkers(options, signal);
    return { cache, first: await findFirst(cache, signal) };
  } catch (error) {
    cache.dispose();
    throw error;
  }
}
