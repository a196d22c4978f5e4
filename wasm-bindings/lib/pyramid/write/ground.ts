/** The heights that map tiles are made from. */
import { TerraneError } from "../../error.js";
import { measureHeightfield } from "../../field.js";
import { detectFormat, readHeightmap } from "../../import/heightmap.js";
import { Fetcher } from "../../io/fetcher.js";
import { locate, show } from "../../io/request.js";
import { terrainFromJson } from "../../json.js";
import { unpackTerrain } from "../../pack.js";
import { fillHoles } from "../../regrid.js";
import { isBytes, toBytes } from "../../runtime/checks.js";
import { system } from "../../runtime/system.js";
import { TileSource } from "../../tiles/source.js";
import type { Bytes, Geo, Heightfield, Rect } from "../../types.js";
import type { Pool } from "../../workers/pool.js";
import { isPyramid } from "../source.js";
import { loadPyramid } from "../stitch.js";
import { ChunkGround } from "./chunks.js";
import type { MapTilerOptions } from "./types.js";
import type { Pair } from "../geography.js";

export interface Ground {
  /** Along x and z, like the next two. */
  readonly cells: Pair;
  readonly size: Pair;
  readonly origin: Pair;
  readonly geo?: Geo;
  /** The lowest and the highest metres, where they are known. */
  readonly range: number[];
  /** Workers that it has started, and will stop. */
  readonly pool?: Pool;
  /** The most cells that a map tile may span. */
  readonly widestTile: number;
  /** A field that holds what the terrain has of a window, and the place of its sample (0, 0). */
  read(window: Rect, signal: AbortSignal): Promise<[field: Heightfield, corner: Pair] | undefined>;
  /** Forgets what it has made of the heights. Returns whether a change stays within its own rect. */
  refresh(): boolean;
  dispose(): void;
}

/** A terrain in memory, which is read as it is at the time. */
class FieldGround implements Ground {
  readonly geo: Geo | undefined;
  readonly range: number[];
  readonly widestTile = Infinity;
  readonly #field: Heightfield;
  readonly #spansHoles: boolean;
  /** A copy with its holes filled; the field itself if it needs none; nothing until that is next asked. */
  #filled: Heightfield | undefined;
  #hadHoles = false;

  constructor(field: Heightfield, { fill, onNote }: MapTilerOptions) {
    const { min, max, holes } = measureHeightfield(field);
    this.geo = field.geo;
    this.range = [min ?? 0, max ?? 0];
    this.#field = field;
    this.#spansHoles = fill === undefined;
    this.#hadHoles = this.#spansHoles && holes > 0;
    if (holes === 0) return;
    const how = this.#spansHoles
      ? "filled from their neighbours. Set fill to give them one height"
      : `set to ${String(fill)} m`;
    onNote?.({ code: "holes_filled", message: `The terrain has holes, and ${holes} of them were ${how}.` });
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

  read(): Promise<[Heightfield, Pair]> {
    this.#filled ??= this.#hadHoles ? fillHoles(this.#field) : this.#field;
    return Promise.resolve([this.#filled, [0, 0]]);
  }

  refresh(): boolean {
    const had = this.#hadHoles;
    this.#filled = undefined;
    this.#hadHoles =
      this.#spansHoles && this.#field.holes != null && measureHeightfield(this.#field).holes > 0;
    return !had && !this.#hadHoles;
  }

  dispose(): void {
    this.#filled = undefined;
  }
}

async function decode(
  bytes: Uint8Array,
  name: string,
  options: MapTilerOptions,
): Promise<Heightfield | null> {
  const format = detectFormat(bytes, { name });
  const given = { name, ...options.heightmap, onNote: options.onNote };
  if (format === "descriptor") return null;
  if (format === "terrane") return unpackTerrain(bytes);
  if (format === "json" && given.width === undefined) return terrainFromJson(bytes);
  if (format !== "tiff") return readHeightmap(bytes, given);
  const { readGeoTiff } = await import("../../geotiff/index.js");
  return readGeoTiff(bytes, given as Parameters<typeof readGeoTiff>[1]);
}

export async function openGround(
  source: Heightfield | Bytes | string | URL,
  options: MapTilerOptions,
  signal: AbortSignal,
): Promise<Ground> {
  if (isBytes(source)) {
    const field = await decode(toBytes(source, "The terrain"), "", options);
    if (field) return new FieldGround(field, options);
    throw new TerraneError(
      "invalid_argument",
      "A descriptor's tiles lie beside it, so give its URL or path.",
    );
  }
  if (typeof source !== "string" && !(source instanceof URL)) return new FieldGround(source, options);
  const url = locate(source);
  const { fetch, onNote } = options;
  if (await isPyramid(url, { fetch, signal }))
    return new FieldGround(await loadPyramid(url, { fetch, signal, onNote }), options);
  if (!system?.isFolder(url)) {
    const { bytes } = await new Fetcher(options.fetch, 1).fetch(url, signal);
    const field = await decode(bytes, show(url), options);
    if (field) return new FieldGround(field, options);
  }
  return new ChunkGround(await TileSource.open(url, { ...options, signal }), options);
}
