/** What a world's manifest says of it. */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import { knownOptions } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Geo, Rect } from "../../../glue/runtime/types.js";
import { reachOf, search, type TerrainLocation } from "../find.js";
import { FORMATS } from "../formats.js";
import { Found, reached, type FoundTerrain } from "../found.js";
import type { TileSourceOptions } from "../supply.js";

/** What `describeWorld` gives. Its layers have no instances, and its surface has no weights. */
export interface WorldDescription extends Pick<TerrainAsset, "biomeNames" | "layers" | "surface"> {
  /** It is the same for every copy of a world, and saves keep it. */
  id: string;
  /** Whether a save has changed it since it was written. */
  isEdited: boolean;
  /** The samples that reading all of it gives. They start below 0 if it has grown to the west or the north. */
  rect: Rect;
  /** Metres from the first of those to the last along x. */
  size: number;
  /** The same along z. */
  sizeZ: number;
  /** The world position of the first. Without it the world is centred on 0. */
  origin?: [x: number, z: number];
  geo?: Geo;
  /** The range that it was written with, in metres. Edits may go beyond it. */
  base: number;
  height: number;
  /** Metres between two heights that it can hold. */
  precision: number;
  /** The metres of its lowest and its highest ground. Null if it has only holes. */
  min: number | null;
  max: number | null;
  /** The y of the sea in metres; null if it has none. */
  sea: number | null;
  /** Cells along a tile's side. */
  tileCells: number;
  /** How many levels of tiles it has. */
  levels: number;
  /** The maps that it was written with, besides the heights. Edits may have added others. */
  maps: ("holes" | "colors" | "biome" | "water" | "weights" | "weightLayers")[];
  /** In all of its tiles, with any of layers that have been removed. */
  instances: number;
}

/** Describes a world of any size without reading a tile. It calls `init()` if that has not been done. */
export async function describeWorld(
  location: TerrainLocation | FoundTerrain,
  options: Pick<TileSourceOptions, "fetch" | "signal"> = {},
): Promise<WorldDescription> {
  const reach = reachOf(knownOptions(options, ["fetch", "signal"]));
  const found =
    location instanceof Found
      ? reached(location, reach)
      : await search(location as TerrainLocation, reach, {});
  if (found.kind !== "world")
    throw new TerraneError("unknown_format", `Expected a world, but found ${FORMATS[found.readAs].noun}.`, {
      file: found.name || undefined,
    });
  const world = await (
    await import("./stored.js")
  ).StoredWorld.open(found, { signal: reach.signal, workers: 0 });
  world.dispose();
  const { grid, extent: rect, isEdited, top, relief: [min, max] = [null, null] } = world;
  const [{ id, maps, roots }, { biomeNames, layers, surface, seaLevel }] = [
    world.snapshot.manifest,
    world.shared,
  ];
  const { size, sizeZ, origin, geo } = world.gridOf(rect);
  const { base, height, tileCells } = grid;
  return {
    ...{ id, isEdited, rect, size, sizeZ, ...(origin && { origin }), ...(geo && { geo }) },
    ...{ base, height, precision: height / grid.steps, min, max },
    sea: seaLevel === -1 ? null : base + seaLevel * height,
    tileCells,
    levels: top + 1,
    maps: maps.filter((name) => name !== "heights"),
    instances: roots.reduce((sum, root) => sum + (root?.instances ?? 0), 0),
    ...{ biomeNames, layers, ...(surface && { surface }) },
  };
}
