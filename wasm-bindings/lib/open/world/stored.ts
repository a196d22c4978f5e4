/**
 * A world as it was saved, only to be read: by `readTerrain`, sources, the diff and the validator. They import this file on first
 * use. What it keeps in memory does not follow the size of the world.
 */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import { isArchive } from "../../../glue/image/read.js";
import { abortable } from "../../../glue/runtime/abort.js";
import { integer, numbers, refuse } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { contains, hasCells, hasSamples, overlapOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { decodeTileJob, encodeManifest, hashOf, NO_HASH } from "../../../glue/world/files.js";
import {
  addressKey,
  ancestorOf,
  coarsened,
  leavesOver,
  samplesUnder,
  tileRect,
} from "../../../glue/world/grid.js";
import { copyGround, groundOf, tileBytes } from "../../../glue/world/maps.js";
import type { TileAddress, WorldGrid, WorldShared, WorldTile } from "../../../glue/world/types.js";
import type { Found } from "../found.js";
import { Cache } from "../sheet/cache.js";
import { checkSignal, Supply, type TileSourceOptions } from "../supply.js";
import { allHoles, assetOf, shapeOf, type Shape } from "./asset.js";
import { tileKey } from "./keys.js";
import { shelfAt } from "./locations.js";
import { extentOf, readWindow, type ReadWorldOptions } from "./read.js";
import type { Shelf } from "./shelf.js";
import { about, FILES_AT_ONCE, forEachFile, Snapshot, type ListedTile } from "./snapshot.js";

const [TILE_CACHE_BYTES, LIST_CACHE_BYTES] = [48 << 20, 8 << 20];
/** About what a parent's four entries take. */
const LIST_BYTES = 2048;

type Reading = Omit<TileSourceOptions, "fetch">;

/** A decoded tile, and those of its level's samples that lie in the box round its leaves. */
export interface Ground {
  tile: WorldTile;
  rect: Rect;
}

export class StoredWorld {
  readonly name: string;
  readonly shelf: Shelf;
  readonly snapshot: Snapshot;
  readonly supply: Supply;
  readonly grid: WorldGrid;
  readonly shared: WorldShared;
  /** The samples that reading all of it gives. */
  readonly extent: Rect;
  readonly #tiles = new Cache(TILE_CACHE_BYTES);
  readonly #lists = new Cache(LIST_CACHE_BYTES);

  private constructor(name: string, shelf: Shelf, snapshot: Snapshot, shared: WorldShared, supply: Supply) {
    this.name = name;
    this.shelf = shelf;
    this.snapshot = snapshot;
    this.shared = shared;
    this.supply = supply;
    this.grid = snapshot.manifest.grid;
    this.extent = extentOf(snapshot.manifest);
  }

  /** It reads only the manifest, and what the tiles share. */
  static async open({ url, file, fetch, name }: Found, options: Reading): Promise<StoredWorld> {
    if (!url && !isArchive(file.start))
      throw new TerraneError(
        "invalid_argument",
        "A world's tiles lie beside its manifest, so give its URL or path.",
      );
    const [signal, supply] = [checkSignal(options.signal), new Supply({ ...options, fetch }, FILES_AT_ONCE)];
    try {
      const shelf = await abortable(shelfAt(url ?? file.start, supply), signal);
      const snapshot = await Snapshot.open(shelf, signal);
      const shared = await snapshot.shared(signal);
      await supply.startWorkers(options, signal);
      return new StoredWorld(name, shelf, snapshot, shared, supply);
    } catch (error) {
      supply.dispose();
      throw error;
    }
  }

  get top(): number {
    return this.snapshot.manifest.top;
  }

  /** It changes whenever anything in the world does. */
  get version(): string {
    return hashOf(this.snapshot.bytes);
  }

  /** Whether a save has changed it since it was written, which is when its id was the hash of its manifest. */
  get isEdited(): boolean {
    const { manifest } = this.snapshot;
    return hashOf(encodeManifest({ ...manifest, id: NO_HASH })) !== manifest.id;
  }

  /** The metres of the lowest and the highest ground; undefined if there are only holes. */
  get relief(): [min: number, max: number] | undefined {
    const roots = this.snapshot.roots;
    const [min, max] = [
      Math.min(...roots.map((root) => root.min)),
      Math.max(...roots.map((root) => root.max)),
    ];
    return min > max ? undefined : [this.metresOf(min), this.metresOf(max)];
  }

  metresOf(code: number): number {
    return this.grid.base + (code / this.grid.steps) * this.grid.height;
  }

  /** The size and the place of a rect of the world's samples, as a grid of every `2 ** level`th one. */
  gridOf(rect: Rect, level = 0): Shape {
    return shapeOf(this.grid, coarsened(rect, level), level);
  }

  /** The lowest level that has no more than so many samples along a side of a rect, or else the highest that has 2 x 2. */
  levelFor(rect: Rect, mostSide: number): number {
    let level = 0;
    for (; level < this.top && hasCells(coarsened(rect, level + 1)); level++) {
      const { x0, z0, x1, z1 } = coarsened(rect, level);
      if (Math.max(x1 - x0, z1 - z0) < mostSide) break;
    }
    return level;
  }

  /** What the manifest or its parent says of a tile. Null if there is none. */
  async find(address: TileAddress, signal?: AbortSignal): Promise<ListedTile | null> {
    const among = (tiles: ListedTile[]): ListedTile | null =>
      tiles.find(({ level, x, z }) => level === address.level && x === address.x && z === address.z) ?? null;
    if (address.level >= this.top) return among(this.snapshot.roots);
    const above = ancestorOf(address, address.level + 1);
    const { children } = await this.#lists.get(addressKey(above), signal, async () => {
      const parent = await this.find(above, signal);
      return {
        children: parent ? await this.snapshot.childrenOf(parent, signal) : [],
        byteLength: LIST_BYTES,
      };
    });
    return among(children);
  }

  /** Do not write to it. */
  async tile(listed: ListedTile, signal: AbortSignal): Promise<WorldTile> {
    const kept = await this.#tiles.get(addressKey(listed), signal, async () => {
      const job = decodeTileJob(this.grid, listed, await this.snapshot.tileFile(listed, signal));
      const { tile } = await this.supply.pool.perform(job, signal).catch((error: unknown) => {
        throw about(error, this.shelf, tileKey(listed, listed.hash));
      });
      return { tile, byteLength: tileBytes(tile) };
    });
    return kept.tile;
  }

  /** The tiles that have a rect of a level's samples. One that has only a border of it is read only if that may be needed. */
  async groundsIn(rect: Rect, level: number, signal: AbortSignal): Promise<Ground[]> {
    const { grid } = this;
    const read = async (addresses: TileAddress[]): Promise<(Ground | undefined)[]> => {
      const grounds = new Array<Ground | undefined>(addresses.length).fill(undefined);
      await forEachFile(addresses.entries(), signal, async ([i, address], own) => {
        const listed = await this.find(address, own);
        if (!listed) return;
        const tile = await this.tile(listed, own);
        grounds[i] = { tile, rect: overlapOf(groundOf(grid, tile), coarsened(listed.rect, level)) };
      });
      return grounds;
    };
    const all = leavesOver(grid, rect).map((address) => ({ ...address, level }));
    const shareOf = (address: TileAddress): Rect => overlapOf(tileRect(grid, address), rect);
    const inner = await read(all.filter((address) => hasCells(shareOf(address))));
    const isWhole = (ground: Ground | undefined): boolean =>
      ground !== undefined &&
      contains(ground.rect, shareOf(ground.tile)) &&
      (level === 0 || !ground.tile.holes);
    const outer =
      hasCells(rect) && inner.every(isWhole) ? [] : all.filter((each) => !hasCells(shareOf(each)));
    return [...(await read(outer)), ...inner].flatMap((ground) =>
      ground && hasSamples(overlapOf(ground.rect, rect)) ? ground : [],
    );
  }

  /**
   * A rect of a level's samples as an asset, which may reach beyond the world. Unlike `read`, it has only the instances of the
   * tiles that have cells in it, so that no two windows share one. It has no soil and no extra sections.
   */
  assetOf(grounds: readonly Ground[], rect: Rect, level = 0): TerrainAsset {
    const { grid, shared } = this;
    const maps = allHoles(rect);
    for (const { tile } of grounds) copyGround(grid, tile, { rect, maps });
    const instances = grounds.flatMap(({ tile }) =>
      hasCells(overlapOf(tileRect(grid, tile), rect)) ? tile.layers : [],
    );
    return assetOf(grid, shared, { rect, level, maps, instances });
  }

  async window(rect: Rect, level: number, signal: AbortSignal): Promise<TerrainAsset> {
    return this.assetOf(await this.groundsIn(rect, level, signal), rect, level);
  }

  /** As an open world's `read`. Without a `level`, it takes the lowest that keeps within `maxResolution`. */
  read({
    rect,
    level,
    signal,
    maxResolution,
  }: ReadWorldOptions & { maxResolution?: number }): Promise<TerrainAsset> {
    if (maxResolution !== undefined && integer(maxResolution, "maxResolution") < 2)
      refuse(maxResolution, "maxResolution", "2 or more");
    if (level === undefined && maxResolution !== undefined) {
      const samples = Array.isArray(rect)
        ? samplesUnder(this.grid, numbers(rect, "rect", 4) as [number, number, number, number])
        : (rect as Rect | undefined);
      level = this.levelFor(overlapOf(samples ?? this.extent, this.extent), maxResolution);
    }
    return readWindow(this.snapshot, this.supply.pool, { rect, level, signal });
  }

  dispose(): void {
    this.supply.dispose();
    this.#tiles.clear();
    this.#lists.clear();
  }
}

export async function readWorld(
  found: Found,
  options: Reading & ReadWorldOptions & { maxResolution?: number },
): Promise<TerrainAsset> {
  const world = await StoredWorld.open(found, options);
  try {
    return await world.read({ ...options, signal: checkSignal(options.signal) });
  } finally {
    world.dispose();
  }
}
