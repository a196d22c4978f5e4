/** Opens the heights that map tiles are made from. */
import { measureHeightfield } from "../../glue/field.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import { spanVoids } from "../../glue/pyramid/voids.js";
import type { WarpedField } from "../../glue/pyramid/warp.js";
import { isBytes, knownOptions } from "../../glue/runtime/checks.js";
import { noteOf } from "../../glue/runtime/error.js";
import type { Bytes, Geo, Heightfield } from "../../glue/runtime/types.js";
import { reachOf, search } from "../open/find.js";
import { HEIGHTMAP_OPTIONS } from "../open/formats.js";
import { TileSource } from "../open/grid/source.js";
import { openCache } from "../open/pyramid/lookup.js";
import { loadPyramid } from "../open/pyramid/stitch.js";
import { readTerrain, tilesAt, type ReadTerrainOptions } from "../open/read.js";
import { ChunkHeights } from "./chunks.js";
import type { HeightSource, Inherited } from "./heights.js";
import type { Placement } from "./placement.js";
import { inheritedFrom, PyramidHeights, surveyZooms } from "./retile.js";
import type { MapTilerOptions } from "./types.js";
import { partsOf } from "./warps.js";

/** A terrain in memory, which is read as it is at the time. */
class FieldHeights implements HeightSource {
  readonly geo: Geo | undefined;
  readonly range: number[];
  readonly widestTile = Infinity;
  readonly inherited: Inherited | undefined;
  readonly #field: Heightfield;
  readonly #spansHoles: boolean;
  /** A copy with its voids spanned; the field itself if it has none; nothing until that is next asked. */
  #spanned: Heightfield | undefined;
  #hadHoles = false;

  constructor(field: Heightfield, { fill, onNote }: MapTilerOptions, inherited?: Inherited) {
    const { min, max, holes } = measureHeightfield(field);
    this.geo = field.geo;
    this.range = [min ?? 0, max ?? 0];
    this.inherited = inherited;
    this.#field = field;
    this.#spansHoles = fill === undefined;
    this.#hadHoles = this.#spansHoles && holes > 0;
    if (holes === 0) return;
    const spanned = this.#spansHoles ? spanVoids(field) : { field, voids: 0, outside: holes };
    this.#spanned = spanned.field;
    const fates = [
      spanned.voids > 0 && `${spanned.voids} of them were filled from their neighbours`,
      spanned.outside > 0 && `${spanned.outside} of them were set to ${fill ?? 0} m`,
    ];
    const advice = this.#spansHoles ? "Set {fill} to give them all one height." : undefined;
    const reason = `The terrain has holes, and ${fates.filter(Boolean).join(", and ")}.`;
    onNote?.(noteOf("holes_filled", reason, { advice }));
  }

  get cells(): Pair {
    const { resolution, resolutionZ } = this.#field;
    return [resolution - 1, (resolutionZ ?? resolution) - 1];
  }

  get size(): Pair {
    return [this.#field.size, this.#field.sizeZ ?? this.#field.size];
  }

  get origin(): Pair {
    return this.#field.origin ?? [-this.size[0] / 2, -this.size[1] / 2];
  }

  parts(tile: MapTile, size: number, placement: Placement): AsyncGenerator<WarpedField> {
    return partsOf(placement, tile, size, () => {
      this.#spanned ??= this.#hadHoles ? spanVoids(this.#field).field : this.#field;
      return Promise.resolve([this.#spanned, [0, 0]]);
    });
  }

  refresh(): boolean {
    const had = this.#hadHoles;
    this.#spanned = undefined;
    this.#hadHoles =
      this.#spansHoles && this.#field.holes != null && measureHeightfield(this.#field).holes > 0;
    return !had && !this.#hadHoles;
  }

  dispose(): void {
    this.#spanned = undefined;
  }
}

async function openPyramidHeights(
  url: URL,
  options: MapTilerOptions,
  signal: AbortSignal,
): Promise<HeightSource> {
  const { fetch, onNote, workers, createWorker, bounds, center, crs } = options;
  const reading = { ...options.pyramid, fetch, onNote, signal };
  const isMoved = (bounds ?? center ?? crs) !== undefined;
  const opened = await openCache(
    url,
    isMoved ? { ...reading, onNote: undefined } : { ...reading, workers, createWorker },
  );
  let ground: HeightSource | undefined;
  try {
    const survey = await surveyZooms(opened, signal);
    if (!isMoved) return (ground = new PyramidHeights(opened, survey, options));
    // In another place its tiles no longer line up with the map's, so it is a terrain like any other.
    const field = await loadPyramid(url, { ...reading, zoom: survey.deepest });
    return new FieldHeights(field, options, inheritedFrom(opened));
  } finally {
    if (!ground) opened.cache.dispose();
  }
}

export async function openHeights(
  source: Heightfield | Bytes | string | URL,
  options: MapTilerOptions,
  signal: AbortSignal,
): Promise<HeightSource> {
  if (!isBytes(source) && typeof source !== "string" && !(source instanceof URL))
    return new FieldHeights(source, options);
  const { heightmap = {}, onNote } = options;
  const found = await search(source, reachOf({ ...options, signal }), heightmap);
  const reaching = { ...options, fetch: found.fetch, signal };
  if (found.kind === "pyramid") return openPyramidHeights(tilesAt(found), reaching, signal);
  if (found.kind === "descriptor")
    return new ChunkHeights(await TileSource.open(tilesAt(found), reaching), options);
  const given =
    found.kind === "heightmap" ? knownOptions<ReadTerrainOptions>(heightmap, HEIGHTMAP_OPTIONS) : {};
  return new FieldHeights(await readTerrain(found, { ...given, onNote, signal }), options);
}
