/** A world's heights as one sheet, whose overviews are its upper levels. */
import type { SheetPart } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { overlapOf, rowsOf, shifted, widthOf } from "../../glue/runtime/rects.js";
import { coarsened, tileRect } from "../../glue/world/grid.js";
import type { Found } from "../open/found.js";
import type { TileSourceOptions } from "../open/supply.js";
import type { StoredWorld } from "../open/world/stored.js";
import type { SourceSheet } from "./lattice.js";
import { blank, kernels } from "./windows.js";

const UNMOVED = { start: [0, 0] as Pair, step: [1, 1] as Pair, end: [Infinity, Infinity] as Pair };

export async function openStored(
  found: Found,
  options: Omit<TileSourceOptions, "fetch">,
): Promise<StoredWorld> {
  return (await import("../open/world/stored.js")).StoredWorld.open(found, options);
}

export function worldSheet(world: StoredWorld): SourceSheet {
  const { grid, extent, name, version, relief: [min, max] = [grid.base, grid.base] } = world;
  const { base, height, tileCells } = grid;
  const levels = Array.from({ length: world.levelFor(extent, 2) + 1 }, (_, level) => {
    const [rect, pitch] = [coarsened(extent, level), 2 ** level];
    const first: Pair = [rect.x0 * pitch - extent.x0, rect.z0 * pitch - extent.z0];
    return { resolution: widthOf(rect), resolutionZ: rowsOf(rect), first, pitch: [pitch, pitch] as Pair };
  });
  const read: SourceSheet["read"] = async (level, wanted, { pool, signal }) => {
    const { fieldSamplesJob, joinJob } = await kernels();
    const { x0, z0 } = coarsened(extent, level);
    const rect = shifted(wanted, x0, z0);
    const parts: SheetPart[] = [];
    for (const { tile, rect: ground } of await world.groundsIn(rect, level, signal)) {
      const [own, corner] = [overlapOf(ground, rect), tileRect(grid, tile)];
      const field = {
        resolution: tileCells + 1,
        size: 1,
        base,
        height,
        heights: tile.heights,
        holes: tile.holes ?? undefined,
      };
      const { metres } = await pool.perform(
        fieldSamplesJob(field, shifted(own, -corner.x0, -corner.z0), NaN),
        signal,
      );
      const share = shifted(own, -x0, -z0);
      parts.push({ from: { rect: share, metres }, share, ...UNMOVED });
    }
    return (parts.length > 0 ? await pool.perform(joinJob(parts, wanted), signal) : blank(wanted)).metres;
  };
  const range: Pair = [Math.min(base, min), Math.max(base + height, max)];
  return { name, version, bytes: 0, ...world.gridOf(extent), range, levels, read };
}
