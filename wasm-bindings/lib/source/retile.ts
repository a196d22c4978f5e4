/** A pyramid's heights. Each map tile is made from the zoom whose pixels match its own, and reads only the tiles under it. */
import { labelOf } from "../../glue/pyramid/address.js";
import { EQUATOR, middleOf, toMapRect, type MapRect, type Pair } from "../../glue/pyramid/geography.js";
import { LocalMercator } from "../../glue/pyramid/local-mercator.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import { spanVoids, widestVoid } from "../../glue/pyramid/voids.js";
import { noteOf } from "../../glue/runtime/error.js";
import { overlapOf, shifted } from "../../glue/runtime/rects.js";
import type { Geo, Note, Rect } from "../../glue/runtime/types.js";
import type { TileCache } from "../open/pyramid/cache.js";
import { deepestZoom, type Opened } from "../open/pyramid/lookup.js";
import type { Pool } from "../workers/pool.js";
import { widestTileOf } from "./chunks.js";
import type { HeightOptions, Inherited } from "./heights.js";
import { grown } from "./rects.js";
import { StitchedHeights, type Part, type Stitched } from "./stitched.js";
import { CanvasMap, type Canvas } from "./warps.js";
import { WindowReader } from "./window.js";

/** The most tiles that are listed to find the sparse zooms. An archive on a server takes a request for some 4,000. */
const MOST_LISTED = { local: 2 ** 21, remote: 2 ** 16 };
/** Enough for the window round a void, and for the rows of tiles that follow each other. */
export const KEPT_TILES = 256;

/** Samples by which a control point may be off. */
const ROUNDING = 1e-5;

/** The tiles of each zoom, from the lowest to the last that could be listed in full. */
async function listZooms(
  cache: TileCache,
  deepest: number,
  signal: AbortSignal,
): Promise<Map<number, MapTile[]>> {
  const { store, info } = cache.pyramid;
  const zooms = new Map<number, MapTile[]>();
  let left = MOST_LISTED[store.url.startsWith("file:") ? "local" : "remote"];
  for (let zoom = info.minZoom; store.list && zoom <= deepest; zoom++) {
    const tiles = [];
    for await (const tile of store.list(signal, zoom)) {
      if (--left < 0) return zooms;
      if (cache.covers(tile)) tiles.push(tile);
    }
    zooms.set(zoom, tiles);
  }
  return zooms;
}

/** The deepest zoom that has tiles within the bounds, and the tiles of the zooms that could be listed. */
export async function surveyZooms({ cache }: Opened, signal: AbortSignal): Promise<Survey> {
  const { minZoom, center } = cache.pyramid.info;
  let deepest = await deepestZoom(cache, center, signal);
  const listed = await listZooms(cache, deepest, signal);
  while (deepest > minZoom && listed.get(deepest)?.length === 0) deepest--;
  return { deepest, listed };
}

export interface Survey {
  deepest: number;
  listed: Map<number, MapTile[]>;
}

/** @param zoomFor Gives the zoom that the map tiles of a zoom are drawn from. */
export function inheritedFrom(
  { cache, first }: Opened,
  zoomFor: (z: number, size: number) => number,
): Inherited {
  const { name, attribution, precision } = cache.pyramid.info;
  const stepUnder = precision && ((z: number, size: number) => precision[zoomFor(z, size)]);
  return { name, attribution, tileSize: first.cells, stepUnder };
}

/** A window from its own first sample, with one more on each side where it stops short of the limits. */
const beyond = (window: Rect, limits: Rect): Rect =>
  shifted(overlapOf(grown(window, [1, 1]), limits), -window.x0, -window.z0);

/** Undefined if under 2 x 2 samples of it lie within the limits. */
function clipped({ x0, z0, x1, z1 }: Rect, margin: number, limits: Rect): Rect | undefined {
  const rect = {
    x0: Math.max(x0 - margin, limits.x0),
    z0: Math.max(z0 - margin, limits.z0),
    x1: Math.min(x1 + margin, limits.x1),
    z1: Math.min(z1 + margin, limits.z1),
  };
  return rect.x0 < rect.x1 && rect.z0 < rect.z1 ? rect : undefined;
}

export class PyramidHeights extends StitchedHeights {
  readonly cells: Pair;
  readonly size: Pair;
  readonly origin: Pair;
  override readonly geo: Geo;
  readonly range = [];
  override readonly pool: Pool;
  readonly widestTile: number;
  override readonly inherited: Inherited;
  readonly #cache: TileCache;
  readonly #reader: WindowReader;
  readonly #survey: Survey;
  readonly #rect: MapRect;
  readonly #spansVoids: boolean;
  readonly #noted = new Set<string>();

  constructor(opened: Opened, survey: Survey, options: HeightOptions) {
    const { cache, first } = opened;
    super(cache.pyramid.name, options);
    const { info, supply } = cache.pyramid;
    cache.budget.tiles = KEPT_TILES;
    this.#cache = cache;
    this.#reader = new WindowReader(opened);
    this.#reader.onStandIn = (address) => {
      // Where the tiles could be listed, those that are missing stay so.
      if (survey.listed.has(address.z)) return;
      this.#noteOnce(
        "tile_missing",
        `The pyramid lacks tiles such as ${labelOf(address)}, so lower zooms stand in for them.`,
      );
    };
    this.#survey = survey;
    this.#spansVoids = options.fill === undefined;
    const [west, north, east, south] = (this.#rect = toMapRect(info.bounds));
    const across = (whole: number): Pair => [(east - west) * whole, (south - north) * whole];
    const frame = new LocalMercator(this.#rect, middleOf(info.bounds));
    this.cells = across(first.cells * 2 ** survey.deepest);
    this.size = across(frame.metres);
    this.origin = frame.fromMap(west, north);
    const bounds = [west - 0.5, 0.5 - south, east - 0.5, 0.5 - north].map((share) => share * EQUATOR);
    this.geo = { crs: "EPSG:3857", bounds: bounds as Geo["bounds"] };
    this.pool = supply.pool;
    // Only the zooms below its lowest take more than a few of its tiles.
    const widest = widestTileOf(across(first.cells * 2 ** info.minZoom), first.cells, options);
    this.widestTile = widest * 2 ** (survey.deepest - info.minZoom);
    this.inherited = inheritedFrom(opened, (z, size) => this.#zoomFor(z, size));
  }

  /** The first zoom whose pixels are no larger than those of a map tile, as far as there are zooms. */
  #zoomFor(z: number, size: number): number {
    const matching = z + Math.ceil(Math.log2(size / this.#reader.cells) - 0.02);
    return Math.min(Math.max(matching, this.#cache.pyramid.info.minZoom), this.#survey.deepest);
  }

  tilesUnder(z: number, size: number): MapTile[] | undefined {
    return this.#survey.listed.get(this.#zoomFor(z, size));
  }

  /** Pixels that are averaged keep to the bounds, or the fill round the terrain would sink its edge. */
  #limits(zoom: number, isAveraged: boolean): Rect {
    const reader = this.#reader;
    const [west, north, east, south] = this.#cache.extent(zoom);
    const tiles = {
      x0: west * reader.cells,
      z0: north * reader.cells,
      x1: reader.lastOf(east),
      z1: reader.lastOf(south),
    };
    const at = (edge: 0 | 1 | 2 | 3): number => this.#rect[edge] * reader.cells * 2 ** zoom - reader.phase;
    const bounds = {
      x0: Math.floor(at(0)),
      z0: Math.floor(at(1)),
      x1: Math.ceil(at(2)),
      z1: Math.ceil(at(3)),
    };
    return (isAveraged ? clipped(bounds, 0, tiles) : undefined) ?? tiles;
  }

  /** A hole that reaches the window's edge may be a void all the same, which only a wider window shows. */
  async #read(zoom: number, wanted: Rect, limits: Rect, signal: AbortSignal): Promise<Stitched | undefined> {
    for (const margin of [0, widestVoid()]) {
      const window = clipped(wanted, margin, limits);
      if (!window) break;
      const field = await this.#reader.read(zoom, window, signal);
      if (field && !(field.holes && this.#spansVoids)) return { field, corner: [window.x0, window.z0] };
      if (!field && !this.#spansVoids) break;
      const spanned = field && spanVoids(field, beyond(window, limits));
      if (!spanned || (spanned.outside > 0 && margin === 0)) continue;
      if (spanned.voids > 0)
        this.#noteOnce(
          "holes_filled",
          "The pyramid has voids, which were filled from their neighbours.",
          "Set {fill} to give them one height.",
        );
      return { field: spanned.field, corner: [window.x0, window.z0] };
    }
    return undefined;
  }

  #noteOnce(code: Note["code"], reason: string, advice?: string): void {
    if (this.#noted.has(code)) return;
    this.#noted.add(code);
    this.#cache.pyramid.supply.onNote?.(noteOf(code, reason, { advice }));
  }

  async *parts(canvas: Canvas, signal: AbortSignal): AsyncGenerator<Part> {
    const map = new CanvasMap(canvas);
    const zoom = this.#zoomFor(0, map.scale);
    const { cells, phase } = this.#reader;
    const side = cells * 2 ** zoom;
    const pixel = side / map.scale;
    const limits = this.#limits(zoom, pixel > 1);
    const box = [limits.x0, limits.z0, limits.x1, limits.z1].map((i) => (i + phase) / side) as MapRect;
    // Pixels that are not averaged read only the samples round their centres, and so no tile beside their own.
    const reach = pixel > 1 ? 2 * pixel + 2 : canvas.plane === "mercator" ? -pixel / 2 : 2;
    for (const warp of map.warps(box, (u, v) => [u * side - phase, v * side - phase])) {
      const [left = 0, top = 0] = warp.places;
      const [right = 0, bottom = 0] = warp.places.subarray(-2);
      const wanted = {
        x0: Math.floor(left - reach + ROUNDING),
        z0: Math.floor(top - reach + ROUNDING),
        x1: Math.ceil(right + reach - ROUNDING),
        z1: Math.ceil(bottom + reach - ROUNDING),
      };
      const found = await this.#read(zoom, wanted, limits, signal);
      if (found) yield { warp, ...found };
    }
  }

  refresh(): boolean {
    for (const tile of this.#cache.all) if (tile.pins === 0) this.#cache.drop(tile)?.abort();
    return true;
  }

  dispose(): void {
    this.#cache.dispose();
  }
}
