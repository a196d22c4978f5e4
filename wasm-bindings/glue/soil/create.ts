/** The four ways to make a soil terrain in the core. */
import {
  callback,
  finite,
  flag,
  integer,
  knownOptions,
  list,
  numbers,
  object,
  positive,
  refuse,
  text,
  toBytes,
} from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import type { Bytes, Heightfield, Note } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";
import { checkTable, Land } from "./land.js";
import { catalogueOf, soilIndex, SoilLibrary } from "./library.js";
import { call } from "./module.js";
import { readSoil, soilArgs } from "./soil.js";
import type {
  HeightfieldSoilOptions,
  GroundOptions,
  LandscapeGrid,
  LandscapeOptions,
  Stratum,
  TerrainOptions,
} from "./types.js";

const SHARED = ["soils", "tile", "waterTable", "reach"] as const;

export function strataArgs(soils: SoilLibrary, strata: readonly Stratum[]): Argument[] {
  const layers = list(strata, "strata").map((stratum, i) => {
    const { soil, thickness, loose = false } = object(stratum, `strata[${i}]`);
    return [soilIndex(soils, soil), finite(thickness, "thickness"), flag(loose, "loose")];
  });
  return [layers.length, ...layers.flat()];
}

function setupArgs(options: TerrainOptions): Argument[] {
  const { nx, nz, cell, origin = [0, 0], base = 0, soils, strata, tile = 32, reach = 8 } = options;
  const catalogue = catalogueOf(soils);
  checkTable(options.waterTable);
  return [
    ...[integer(nx, "nx"), integer(nz, "nz"), finite(cell, "cell"), ...numbers(origin, "origin", 2)],
    ...[finite(base, "base"), integer(tile, "tile"), integer(reach, "reach")],
    catalogue.size,
    ...[...catalogue.values()].flatMap(soilArgs),
    ...strataArgs(soils, strata),
  ];
}

export function createLand(options: TerrainOptions): Land {
  knownOptions(options, ["nx", "nz", "cell", "origin", "base", "strata", ...SHARED]);
  return new Land(call("soil_create", setupArgs(options)), options.soils);
}

/** An importer's first arguments, and its last. */
function importArgs(options: GroundOptions, cover: readonly Stratum[], cell: number): [Argument[], number] {
  const strata = [{ soil: options.bedrock ?? "rock", thickness: 0 }, ...list(cover, "strata")];
  const setup = setupArgs({ ...options, nx: 0, nz: 0, cell, strata });
  const thickness = strata.reduce((sum, stratum) => sum + stratum.thickness, 0);
  return [setup, finite(options.depth ?? Math.max(10, thickness), "depth")];
}

export function landFromHeightfield(field: Heightfield, options: HeightfieldSoilOptions): Land {
  const { strata, cell, onNote } = knownOptions(options, [
    "strata",
    "cell",
    "bedrock",
    "depth",
    "onNote",
    ...SHARED,
  ]);
  const [setup, depth] = importArgs(options, strata, cell === undefined ? 0 : positive(cell, "cell"));
  if (onNote !== undefined) callback(onNote, "onNote");
  // The notes wait until the terrain has an owner, so that a listener that throws leaks nothing.
  const notes: Note[] = [];
  const results = call("soil_from_field", [...setup, ...fieldArgs(field), depth], {
    onNote: (note) => void notes.push(note),
  });
  const land = new Land(results, options.soils);
  try {
    for (const note of notes) onNote?.(note);
  } catch (error) {
    land.free();
    throw error;
  }
  return land;
}

/** JSON has null for what is not a number, and a typed array would make 0 of that. */
function samplesOf(values: ArrayLike<number>, name: string): Float64Array {
  if (ArrayBuffer.isView(values)) return Float64Array.from(values as ArrayLike<number>);
  const samples = list(values as number[], name);
  const bad = samples.findIndex((value) => typeof value !== "number");
  return bad < 0 ? Float64Array.from(samples) : refuse(samples[bad], `${name}[${bad}]`, "a number");
}

export function landFromLandscape(grid: LandscapeGrid, options: LandscapeOptions): Land {
  const known = ["map", "fallback", "bedrock", "top", "depth", ...SHARED] as const;
  const { soils, map, fallback, top = 2 } = knownOptions(options, known);
  const { origin, step, nx, ny, heights, layers = [], layerAt } = object(grid, "grid");
  const [setup, depth] = importArgs(options, [{ soil: fallback, thickness: finite(top, "top") }], 0);
  const mapped = new Map(
    Object.entries(object(map, "map")).map(([layer, soil]) => [layer, soilIndex(soils, soil)]),
  );
  const layerSoils = list(layers, "grid.layers").map(
    (layer, i) => mapped.get(text(layer, `grid.layers[${i}]`)) ?? soilIndex(soils, fallback),
  );
  const corner = numbers(origin, "grid.origin", (origin as ArrayLike<number> | null)?.length === 3 ? 3 : 2);
  const results = call("soil_from_landscape", [
    ...setup,
    ...[integer(nx, "grid.nx"), integer(ny, "grid.ny"), ...corner.slice(0, 2), finite(step, "grid.step")],
    samplesOf(heights, "grid.heights"),
    layerAt == null ? null : samplesOf(layerAt, "grid.layerAt"),
    Uint8Array.from(layerSoils),
    depth,
  ]);
  return new Land(results, soils);
}

/** Also gives whether its water table is one level everywhere. */
export function landFromBytes(bytes: Bytes): [Land, boolean] {
  const results = call("soil_load", [toBytes(bytes, "bytes")]);
  const entries = results.list((from) => [from.text(), readSoil(from)] as const);
  const soils = entries.reduce((library, entry) => library.add(...entry), new SoilLibrary({}));
  const land = new Land(results, soils);
  if (land.names.length === entries.length) return [land, results.flag()];
  land.free();
  throw new TerraneError("terrane_corrupt", "The saved soil terrain has two soils of one name.");
}
