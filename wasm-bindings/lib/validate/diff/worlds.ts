/** Compares two worlds whose tiles lie on each other. Where two tiles have one hash, nothing beneath them is read. */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import {
  addWindow,
  finishWindows,
  type Comparison,
  type Difference,
  type Terrain,
  type Whole,
} from "../../../glue/check/diff.js";
import { measureHeightfield } from "../../../glue/field.js";
import { hasCells, hasSamples, overlapOf, rowsOf, unionOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { childOf, coarsened, rootOf, tileRect } from "../../../glue/world/grid.js";
import { blankMap, copyMaps } from "../../../glue/world/maps.js";
import type { TileAddress } from "../../../glue/world/types.js";
import type { ListedTile } from "../../open/world/snapshot.js";
import type { StoredWorld } from "../../open/world/stored.js";
import { overlayOf, resolutionOf, type Grid } from "./align.js";
import { biomesOf, pairedBy, type Properties } from "./properties.js";
import type { DiffOptions } from "./types.js";

const QUARTERS = [0, 1, 2, 3];
/** Tiles that all differ are compared up to so many levels at once, since each window has a fixed cost. */
const WINDOW_LEVELS = 2;

const agreeOn = <T>(a: T, b: T, factsOf: (each: T) => unknown[]): boolean =>
  JSON.stringify(factsOf(a)) === JSON.stringify(factsOf(b));

/** A window with holes everywhere but in a part of it. */
function cutTo(window: TerrainAsset, rect: Rect, part: Rect): TerrainAsset {
  const holes = blankMap("holes", rect).fill(1);
  copyMaps({ rect, maps: window }, { rect, maps: { holes } }, part, ["holes"]);
  return { ...window, holes };
}

/** What the tiles share, with a stand-in for each map that the world was written with. */
function sharedOf({
  grid: { base, height, chunkRes },
  shared,
  snapshot: { manifest },
}: StoredWorld): Terrain {
  const mark = (name: "colors" | "biome"): Uint8Array | null =>
    manifest.maps.includes(name) ? new Uint8Array() : null;
  const field = { resolution: 2, size: 1, base, height, chunkRes, heights: new Float32Array(4) };
  // A world's sea may lie below its base, which an asset's cannot.
  const sea = shared.seaLevel !== -1 && { base: base + shared.seaLevel * height, seaLevel: 0 };
  return { ...field, ...shared, ...sea, colors: mark("colors"), biome: mark("biome") };
}

export class WorldComparison {
  /** Of the samples that either has. */
  readonly grid: Grid;
  readonly #worlds: [StoredWorld, StoredWorld];
  readonly #tolerance: number;
  readonly #signal: AbortSignal;
  readonly #extent: Rect;
  /** Whether equal files stand for equal ground. */
  readonly #maySkip: boolean;
  /** Each one's name, and its index in either world. */
  readonly #layers: [name: string, a: number | undefined, b: number | undefined][];
  readonly #counts: Difference["layers"];
  #tally: Uint8Array | null = null;
  #skipped = 0;
  /** Each one's samples of ground beyond the other's edge. */
  readonly #beyond: [a: number, b: number] = [0, 0];

  static suits(a: StoredWorld, b: StoredWorld, align: DiffOptions["align"]): boolean {
    return agreeOn(a, b, ({ grid: { tileCells, cells, size, origin, geo }, extent }) => [
      ...[tileCells, cells, size],
      ...(align === "samples" ? [extent] : [origin, geo]),
    ]);
  }

  constructor(a: StoredWorld, b: StoredWorld, tolerance: number, signal: AbortSignal) {
    [this.#worlds, this.#tolerance, this.#signal] = [[a, b], tolerance, signal];
    this.#extent = unionOf(a.extent, b.extent);
    this.grid = a.gridOf(this.#extent);
    const listOf = ({ shared }: StoredWorld): { name: string; index: number; id: number | undefined }[] =>
      shared.layers.map(({ name }, index) => ({ name, index, id: shared.layerIds[index] }));
    const pairs = pairedBy(({ name }) => name, listOf(a), listOf(b));
    this.#layers = pairs.map(([name, ours, theirs]) => [name, ours?.index, theirs?.index]);
    this.#counts = pairs.map(() => [0, 0, 0]);
    const [ours, theirs] = [a.shared.biomeNames, b.shared.biomeNames];
    this.#maySkip =
      agreeOn(a.grid, b.grid, ({ base, height, steps, bias, fineness }) => [
        base,
        height,
        steps,
        bias,
        fineness,
      ]) &&
      pairs.every(([, one, other]) => one?.id === other?.id) &&
      ours.every((name, i) => name === (theirs[i] ?? name));
  }

  addShared(properties: Properties): void {
    const [a, b] = this.#worlds.map(sharedOf) as [Terrain, Terrain];
    properties.addSurfaces(a, b);
    properties.addAssets(a, b, this.#tolerance);
  }

  /** The first world over all the samples, with no more than about so many along a side. */
  outline(mostSide: number): Promise<TerrainAsset> {
    const [a, b] = this.#worlds;
    const world = a.top >= b.top ? a : b;
    const level = world.levelFor(this.#extent, mostSide);
    return world.window(coarsened(this.#extent, level), level, this.#signal);
  }

  /** The difference, and the names of its layers. */
  async run(picture: Comparison["picture"]): Promise<[Difference, string[]]> {
    const whole = { resolution: resolutionOf(this.grid), picture };
    const top = Math.max(...this.#worlds.map((world) => world.top));
    for (const quarter of QUARTERS) await this.#visit(rootOf(top, quarter), whole);
    const { samples, heights, ...found } = finishWindows(whole, this.#tally);
    // The samples that were skipped count as differences of 0.
    const compared = samples[0] + this.#skipped;
    const share = samples[0] / Math.max(compared, 1);
    const { least, most, mean, rms } = heights;
    const bounds = this.#skipped > 0 && { least: Math.min(least, 0), most: Math.max(most, 0) };
    return [
      {
        ...found,
        samples: [compared, ...this.#beyond],
        heights: { ...heights, ...bounds, mean: mean * share, rms: rms * Math.sqrt(share) },
        layers: this.#counts,
      },
      this.#layers.map(([name]) => name),
    ];
  }

  #squareOf(address: TileAddress): Rect {
    return coarsened(tileRect(this.#worlds[0].grid, address), -address.level);
  }

  /** Those of a window's samples that no later window has too. */
  #ownedOf(rect: Rect): Rect {
    const { x1, z1 } = this.#extent;
    return { ...rect, x1: rect.x1 - Number(rect.x1 < x1), z1: rect.z1 - Number(rect.z1 < z1) };
  }

  #entriesOf(address: TileAddress): Promise<(ListedTile | null)[]> {
    return Promise.all(this.#worlds.map((world) => world.find(address, this.#signal)));
  }

  /** A square with no tile may still have the borders of those to its west and its north. */
  async #mayHaveGround({ level, x, z }: TileAddress): Promise<boolean> {
    const square = this.#squareOf({ level, x, z });
    if (this.#worlds.some(({ top, extent }) => level > top && hasSamples(overlapOf(extent, square))))
      return true;
    for (const quarter of QUARTERS)
      if ((await this.#entriesOf({ level, x: x - (quarter & 1), z: z - (quarter >> 1) })).some(Boolean))
        return true;
    return false;
  }

  async #twinAt(address: TileAddress): Promise<ListedTile | undefined> {
    const [a, b] = await this.#entriesOf(address);
    return this.#maySkip && a && a.hash === b?.hash ? a : undefined;
  }

  /** Only then is the number of its samples known. While a leaf is two cells or more, one that is absent shows as a hole. */
  async #isAllGround(listed: ListedTile): Promise<boolean> {
    const [world] = this.#worlds;
    if (listed.hasHoles || 2 ** listed.level >= world.grid.tileCells) return false;
    return listed.level === 0 || !(await world.tile(listed, this.#signal)).holes?.some(Boolean);
  }

  async #hasTwinBelow(address: TileAddress): Promise<boolean> {
    for (const child of address.level > 0 ? QUARTERS.map((quarter) => childOf(address, quarter)) : [])
      if ((await this.#twinAt(child)) ?? (await this.#hasTwinBelow(child))) return true;
    return false;
  }

  async #visit(address: TileAddress, whole: Whole): Promise<void> {
    const rect = overlapOf(this.#squareOf(address), this.#extent);
    if (!hasCells(rect) || !(await this.#mayHaveGround(address))) return;
    const twin = await this.#twinAt(address);
    if (twin && (await this.#isAllGround(twin))) {
      this.#skipped += widthOf(this.#ownedOf(rect)) * rowsOf(this.#ownedOf(rect));
    } else if (address.level > WINDOW_LEVELS || (await this.#hasTwinBelow(address))) {
      for (const quarter of QUARTERS) await this.#visit(childOf(address, quarter), whole);
    } else {
      await this.#compare(rect, whole);
    }
  }

  async #compare(rect: Rect, whole: Whole): Promise<void> {
    const windows = await Promise.all(this.#worlds.map((world) => world.window(rect, 0, this.#signal)));
    const [base, other] = windows as [TerrainAsset, TerrainAsset];
    const [hasColors, hasBiomes] = [base.colors ?? other.colors, base.biome ?? other.biome];
    const owned = this.#ownedOf(rect);
    const common = this.#worlds.reduce((part, { extent }) => overlapOf(part, extent), owned);
    for (const [i, window] of windows.entries()) {
      // A sample that is a hole in both is not compared.
      const [own, shared] = [cutTo(window, rect, owned), cutTo(window, rect, common)];
      if (widthOf(common) < widthOf(owned) || rowsOf(common) < rowsOf(owned))
        this.#beyond[i === 0 ? 0 : 1] += measureHeightfield(shared).holes - measureHeightfield(own).holes;
      window.holes = shared.holes;
      // A tile stores no map that is blank.
      if (hasColors) window.colors ??= blankMap("colors", rect);
      if (hasBiomes && window.biomeNames.length > 0) window.biome ??= blankMap("biome", rect);
    }
    const { tally, layers } = addWindow(whole, this.#tally, {
      ...{ base, other, isBaseSecond: false, tolerance: this.#tolerance, rounding: 0 },
      toOther: overlayOf((share) => share, other),
      corner: [rect.x0 - this.#extent.x0, rect.z0 - this.#extent.z0],
      biomes: biomesOf(base, other),
      layers: this.#layers.map(([, ours = -1, theirs = -1]) => [base.layers[ours], other.layers[theirs]]),
    });
    this.#tally = tally;
    for (const [i, [added, removed, changed]] of layers.entries()) {
      const [gained = 0, lost = 0, altered = 0] = this.#counts[i] ?? [];
      this.#counts[i] = [gained + added, lost + removed, altered + changed];
    }
  }
}
