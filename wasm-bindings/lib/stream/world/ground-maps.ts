/** The ground maps of a world's drawn patches, kept in step with its tiles and with the planner's choice of their levels. */
import {
  groundMaps,
  groundMapsJob,
  type GroundMaps,
  type GroundPiece,
} from "../../../glue/mesh/ground-maps.js";
import { labelOf } from "../../../glue/pyramid/address.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { refuse } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { hasSamples, overlapOf, shifted, widened } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { leavesOver, spacing, wholeTile } from "../../../glue/world/grid.js";
import { patchCellsOf, type WorldPlanner } from "../../../glue/world/planner.js";
import type { TileAddress } from "../../../glue/world/types.js";
import { taskOf, type Task } from "../../workers/pool.js";
import type { WorldTiles } from "../../world/tiles.js";
import type { WorldPatch } from "./types.js";

type Place = Pick<WorldPatch, "level" | "x" | "z">;

interface Entry {
  readonly square: MapTile;
  readonly patch: Place;
  maps?: GroundMaps;
  /** The tiles' level that they were made from, and the samples of that level that they read. */
  read?: { level: number; rect: Rect };
}

export class PatchMaps {
  readonly #tiles: WorldTiles;
  readonly #planner: WorldPlanner;
  readonly #onNew: (patch: WorldPatch) => void;
  readonly #bySquare = new Map<string, Entry>();
  readonly #byPatch = new WeakMap<Place, Entry>();
  readonly #stale = new Set<Entry>();
  #isKeeping = false;

  constructor(tiles: WorldTiles, planner: WorldPlanner, onNew: (patch: WorldPatch) => void) {
    this.#tiles = tiles;
    this.#planner = planner;
    this.#onNew = onNew;
  }

  get isKeeping(): boolean {
    return this.#isKeeping;
  }

  set isKeeping(keeps: boolean) {
    this.#isKeeping = keeps;
    this.#stale.clear();
    for (const entry of this.#bySquare.values()) entry.maps = entry.read = undefined;
    this.touchAll();
  }

  get isSettled(): boolean {
    return this.#stale.size === 0;
  }

  /** A patch that gets a new mesh stays the object that it was, and keeps its maps. */
  add(square: MapTile, patch: Place): void {
    if (this.#bySquare.has(labelOf(square))) return;
    const entry = { square, patch };
    this.#bySquare.set(labelOf(square), entry);
    this.#byPatch.set(patch, entry);
    if (this.#isKeeping) this.#stale.add(entry);
  }

  remove(square: MapTile): void {
    const entry = this.#bySquare.get(labelOf(square));
    if (!entry) return;
    this.#bySquare.delete(labelOf(square));
    this.#byPatch.delete(entry.patch);
    this.#stale.delete(entry);
  }

  /** For a tile that has come, or a rect of one that has changed. */
  touch({ level, x, z }: TileAddress, rect = wholeTile(this.#tiles.grid)): void {
    if (!this.#isKeeping) return;
    const changed = shifted(rect, x * this.#tiles.grid.tileCells, z * this.#tiles.grid.tileCells);
    for (const entry of this.#bySquare.values())
      if (entry.read?.level === level && hasSamples(overlapOf(entry.read.rect, changed)))
        this.#stale.add(entry);
  }

  touchAll(): void {
    if (this.#isKeeping) for (const entry of this.#bySquare.values()) this.#stale.add(entry);
  }

  /** For after a plan. A patch that is about to be replaced keeps what it has. */
  follow(): void {
    if (!this.#isKeeping) return;
    for (const entry of this.#bySquare.values()) {
      const detail = this.#planner.mapDetailOf(entry.square);
      const level = entry.maps?.level;
      if (detail === undefined || level === undefined || level === entry.patch.level - detail) continue;
      if (level !== this.#finestOf(entry)) this.#stale.add(entry);
    }
  }

  /** The samples of a level that reach round a patch. */
  #rectOf({ level: own, x, z }: Place, level: number): Rect {
    const side = patchCellsOf(this.#tiles.grid) * 2 ** (own - level);
    const [x0, z0] = [Math.floor(x * side), Math.floor(z * side)];
    return { x0, z0, x1: Math.ceil((x + 1) * side), z1: Math.ceil((z + 1) * side) };
  }

  #tilesOver(rect: Rect, level: number): TileAddress[] {
    return leavesOver(this.#tiles.grid, rect).map((address) => ({ ...address, level }));
  }

  /** The level that the planner wants for a patch's maps, or else the finest above it whose tiles are in memory. */
  #finestOf({ square, patch }: Entry): number {
    const tiles = this.#tiles;
    const isReady = (address: TileAddress): boolean => tiles.has(address) === false || !!tiles.get(address);
    let level = Math.max(patch.level - (this.#planner.mapDetailOf(square) ?? 0), 0);
    for (; level < tiles.top; level++) {
      // A little way in, it meets no tile that only shares its border.
      if (this.#tilesOver(widened(this.#rectOf(patch, level), -0.25), level).every(isReady)) break;
    }
    return level;
  }

  /** Patches that are coarser than the top level's tiles are filtered from those. */
  #recipeOf(entry: Entry): [Parameters<typeof groundMapsJob>, Entry["read"]] {
    const { grid, shared, top } = this.#tiles;
    const wanted = this.#finestOf(entry);
    const level = Math.min(wanted, top);
    const rect = this.#rectOf(entry.patch, level);
    const read = widened(rect, 1 + Math.floor(2 ** (wanted - level - 1)));
    const pieces = this.#tilesOver(read, level).flatMap((address): GroundPiece[] => {
      const tile = this.#tiles.get(address);
      const at = [address.x * grid.tileCells - rect.x0, address.z * grid.tileCells - rect.z0] as const;
      return tile ? [{ ...tile, resolution: grid.tileCells + 1, at }] : [];
    });
    const [size, sizeZ] = spacing(grid).map((step) => step * 2 ** level) as [number, number];
    const source = {
      grid: { resolution: 2, size, sizeZ, base: grid.base, height: grid.height },
      layers: shared.surface?.layers,
      pieces,
      level,
      start: [rect.x0 * 2 ** level, rect.z0 * 2 ** level] as const,
    };
    return [[source, shifted(rect, -rect.x0, -rect.z0), wanted - level], { level, rect: read }];
  }

  of(patch: WorldPatch): GroundMaps {
    const entry = this.#byPatch.get(patch) ?? refuse(patch, "patch", "one that this world draws");
    if (entry.maps) return entry.maps;
    const [recipe, read] = this.#recipeOf(entry);
    const maps = groundMaps(...recipe);
    if (this.#stale.delete(entry)) Object.assign(entry, { maps, read });
    return maps;
  }

  /** Makes one patch's maps again. Without the memory for that, it keeps those that it has. */
  nextTask(): Task | undefined {
    const [entry] = this.#stale;
    if (!entry) return undefined;
    const [recipe, read] = this.#recipeOf(entry);
    return taskOf({ ...groundMapsJob(...recipe), here: true }, (maps) => {
      if (!this.#stale.delete(entry) || maps instanceof TerraneError) return;
      const isFirst = !entry.maps;
      Object.assign(entry, { maps, read });
      if (!isFirst) this.#onNew(entry.patch as WorldPatch);
    });
  }
}
