/** A window of a world as an asset. */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import { checkResolution } from "../../../glue/image/decoded.js";
import { integer, numbers, object, refusal, refuse } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import {
  contains,
  hasCells,
  hasSamples,
  overlapOf,
  rowsOf,
  unionOf,
  widthOf,
} from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { decodeTileJob } from "../../../glue/world/files.js";
import { coarsened, homeRect, samplesUnder } from "../../../glue/world/grid.js";
import { blankMap, copyGround } from "../../../glue/world/maps.js";
import type { TileInstances, WorldManifest } from "../../../glue/world/types.js";
import type { Pool } from "../../workers/pool.js";
import { allHoles, assetOf } from "./asset.js";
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
  if (hasCells(rect) && contains(whole, rect)) return { x0, z0, x1, z1 };
  throw refusal(
    "out_of_range",
    "rect",
    `must have at least 2 x 2 of the world's samples, ${labelOf(whole)}, and no others, but runs from ${labelOf(rect)}.`,
  );
}

export async function readWindow(
  snapshot: Snapshot,
  pool: Pool,
  { rect: given, level = 0, signal }: ReadWorldOptions,
): Promise<TerrainAsset> {
  const { grid, top, maps: declared } = snapshot.manifest;
  if (integer(level, "level") < 0 || level > top) refuse(level, "level", `from 0 to ${top}`);
  const window = coarsened(checkedRect(snapshot.manifest, given), level);
  const [resolution, resolutionZ] = [widthOf(window), rowsOf(window)];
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
  const maps = allHoles(window);
  for (const name of declared) Object.assign(maps, { [name]: maps[name] ?? blankMap(name, window) });
  const instances: TileInstances[] = [];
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
      instances.push(...tile.layers);
    },
  );
  if (!declared.includes("holes") && !maps.holes?.some(Boolean)) maps.holes = null;

  const asset = assetOf(grid, shared, { rect: window, level, maps, instances });
  if (resolution === resolutionZ && asset.size === asset.sizeZ) {
    delete asset.resolutionZ;
    delete asset.sizeZ;
  }
  const isHomeGrid = level === 0 && labelOf(rect) === labelOf(homeRect(grid));
  const extraSections = shared.extraSections?.filter(({ gridBound }) => isHomeGrid || !gridBound);
  if (shared.soil && isHomeGrid) asset.soil = shared.soil;
  if (shared.instanceMoves && isHomeGrid) asset.instanceMoves = shared.instanceMoves;
  if (extraSections?.length) asset.extraSections = extraSections;
  return asset;
}
