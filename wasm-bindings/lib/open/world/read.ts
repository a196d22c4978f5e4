/** A window of a world as an asset. */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import { checkResolution } from "../../../glue/image/decoded.js";
import { integer, numbers, object, refusal, refuse } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Heightfield, Rect } from "../../../glue/runtime/types.js";
import { finishWindow } from "../../../glue/world/assets.js";
import { decodeTileJob } from "../../../glue/world/files.js";
import {
  coarsened,
  hasSamples,
  homeRect,
  overlapOf,
  samplesUnder,
  spacing,
  unionOf,
} from "../../../glue/world/grid.js";
import { blankMap, blankMaps, copyGround, joinInstances } from "../../../glue/world/maps.js";
import type { TileInstances, WorldGrid, WorldManifest } from "../../../glue/world/types.js";
import type { Pool } from "../../workers/pool.js";
import { forEachFile, type Snapshot } from "./snapshot.js";

/** Options of a world's `read`. */
export interface ReadWorldOptions {
  /** Samples, or `[x0, z0, x1, z1]` in world metres, which is cut to the world. Default: all of it. */
  rect?: Rect | readonly [x0: number, z0: number, x1: number, z1: number];
  /** Takes the samples whose numbers are multiples of `2 ** level`, and only the instances that are seen from afar. Default: 0. */
  level?: number;
  /** Aborts this read, with the code `aborted`. */
  signal?: AbortSignal;
}

const labelOf = ({ x0, z0, x1, z1 }: Rect): string => `(${x0}, ${z0}) to (${x1}, ${z1})`;

/** The box round its ground and the terrain that it was made from, in samples. */
export const extentOf = ({ grid, roots }: WorldManifest): Rect =>
  roots.reduce((all, root) => (root ? unionOf(all, root.rect) : all), homeRect(grid));

function checkedRect(manifest: WorldManifest, given: ReadWorldOptions["rect"]): Rect {
  const [{ grid }, whole] = [manifest, extentOf(manifest)];
  if (given === undefined) return whole;
  let rect = given as Rect;
  if (Array.isArray(given))
    rect = overlapOf(
      samplesUnder(grid, numbers(given, "rect", 4) as [number, number, number, number]),
      whole,
    );
  const { x0, z0, x1, z1 } = object(rect, "rect");
  for (const [key, edge] of Object.entries({ x0, z0, x1, z1 })) integer(edge, `rect.${key}`);
  if (x0 >= whole.x0 && z0 >= whole.z0 && x0 < x1 && z0 < z1 && x1 <= whole.x1 && z1 <= whole.z1)
    return { x0, z0, x1, z1 };
  throw refusal(
    "out_of_range",
    "rect",
    `must have at least 2 x 2 of the world's samples, ${labelOf(whole)}, and no others, but runs from ${labelOf(rect)}.`,
  );
}

/** The terrain that the world was made from gets its own numbers back, with no rounding. */
export function placeOf(
  grid: WorldGrid,
  { x0, z0, x1, z1 }: Rect,
): Pick<Heightfield, "size" | "sizeZ" | "origin" | "geo"> {
  const { cells, size, origin, geo } = grid;
  const steps = spacing(grid);
  const metres = (count: number, axis: 0 | 1): number =>
    count === cells[axis] ? size[axis] : count * steps[axis];
  const place: ReturnType<typeof placeOf> = { size: metres(x1 - x0, 0), sizeZ: metres(z1 - z0, 1) };
  const isHome = x0 === 0 && z0 === 0 && x1 === cells[0] && z1 === cells[1];
  if (grid.hasOrigin || !isHome) place.origin = [origin[0] + metres(x0, 0), origin[1] + metres(z0, 1)];
  if (!geo) return place;
  const [west, south, east, north] = geo.bounds;
  const mix = (from: number, to: number, share: number): number =>
    share === 1 ? to : from + (to - from) * share;
  const [across, down] = [
    (x: number) => mix(west, east, x / cells[0]),
    (z: number) => mix(north, south, z / cells[1]),
  ];
  return { ...place, geo: { bounds: [across(x0), down(z1), across(x1), down(z0)], crs: geo.crs } };
}

export async function readWindow(
  snapshot: Snapshot,
  pool: Pool,
  { rect: given, level = 0, signal }: ReadWorldOptions,
): Promise<TerrainAsset> {
  const { grid, top, maps: declared } = snapshot.manifest;
  if (integer(level, "level") < 0 || level > top) refuse(level, "level", `from 0 to ${top}`);
  const window = coarsened(checkedRect(snapshot.manifest, given), level);
  const [resolution, resolutionZ] = [window.x1 - window.x0 + 1, window.z1 - window.z0 + 1];
  if (Math.min(resolution, resolutionZ) < 2)
    refuse(level, "level", "low enough that two samples a side remain");
  try {
    checkResolution(resolution, resolutionZ);
  } catch (error) {
    const { reason, message } = error as TerraneError;
    throw new TerraneError("limit_exceeded", reason ?? message, {
      advice: "Set {rect} to read a part, or a higher {level}.",
    });
  }
  const rect = coarsened(window, -level);
  const shared = await snapshot.shared(signal);
  const maps = { ...blankMaps(window), holes: blankMap("holes", window).fill(1) } as ReturnType<
    typeof blankMaps
  >;
  for (const name of declared) Object.assign(maps, { [name]: maps[name] ?? blankMap(name, window) });
  const instances = new Map(shared.layerIds.map((id) => [id, [] as TileInstances[]]));
  const tiles = await snapshot.tiles(signal, (tile) => hasSamples(overlapOf(tile.rect, rect)), level);
  await forEachFile(
    tiles.filter((each) => each.level === level),
    signal,
    async (listed, own) => {
      const { tile } = await pool.perform(
        decodeTileJob(grid, listed, await snapshot.tileFile(listed, own)),
        own,
      );
      copyGround(grid, tile, { rect: window, maps });
      for (const layer of tile.layers) instances.get(layer.layer)?.push(layer);
    },
  );
  if (!declared.includes("holes") && !maps.holes?.some(Boolean)) maps.holes = null;

  const joined = Array.from(instances, ([id, parts]) => joinInstances(id, parts));
  const {
    range: [low, high],
    biomeCount,
    layers,
  } = finishWindow(grid, rect, [resolution, resolutionZ], maps, joined, shared.seaLevel);
  const isHomeRange = low === 0 && high === grid.steps;
  const { size, sizeZ, ...place } = placeOf(grid, rect);
  const { biomeNames, seaLevel, surface, soil, extraSections } = shared;
  // Two editors' patches can leave a biome painted whose name was removed.
  while (biomeNames.length < biomeCount) biomeNames.push(`biome ${biomeNames.length}`);
  const { heights, holes, colors, biome, water, weights } = maps;
  const isHomeGrid = level === 0 && labelOf(rect) === labelOf(homeRect(grid));
  const extras = extraSections?.filter(({ gridBound }) => isHomeGrid || !gridBound);
  return {
    ...(resolution === resolutionZ && size === sizeZ
      ? { resolution, size }
      : { resolution, resolutionZ, size, sizeZ }),
    base: isHomeRange ? grid.base : grid.base + (low / grid.steps) * grid.height,
    height: isHomeRange ? grid.height : ((high - low) / grid.steps) * grid.height,
    heights,
    ...(holes && { holes }),
    chunkRes: grid.chunkRes,
    ...place,
    colors,
    biome,
    water,
    seaLevel: isHomeRange || seaLevel === -1 ? seaLevel : (seaLevel * grid.steps - low) / (high - low),
    biomeNames,
    layers: shared.layers.map((layer, i) => ({ ...layer, ...layers[i] })),
    ...(surface && { surface: weights ? { ...surface, weights } : surface }),
    ...(soil && isHomeGrid && { soil }),
    ...(extras?.length && { extraSections: extras }),
  };
}
