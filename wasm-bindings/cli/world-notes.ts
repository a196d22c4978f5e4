/** Names worlds where an output must leave out what one would keep. */
import { OUTPUT_FORMATS, type TerrainAsset, type TerrainPart, type WorldDescription } from "terrane";
import { printNote } from "./output.js";

const KEPT: readonly TerrainPart[] = ["scattered objects", "water", "biomes", "holes"];

const listed = (parts: readonly string[]): string => new Intl.ListFormat("en-GB").format(parts);

/** @param lost What the output cannot hold. A sea alone is only a number, and is not worth a world. */
export function nameWorlds(asset: TerrainAsset, lost: readonly TerrainPart[]): void {
  const parts = KEPT.filter((part) => lost.includes(part) && (part !== "water" || asset.water));
  if (parts.length === 0) return;
  const message = `A world would keep the ${listed(parts)}, and streams at any size. To make one, convert to NAME.world.`;
  printNote({ code: "parts_left_out", message });
}

/** A descriptor's tiles and a pyramid's keep none of those, and nor does a PNG. */
export function nameWorldsForTiles(asset: TerrainAsset): void {
  nameWorlds(
    asset,
    OUTPUT_FORMATS.find(({ extensions }) => extensions.includes(".png"))?.leavesOut(asset) ?? [],
  );
}

/** For a world of which only the heights are read. */
export function noteOnlyHeights({ maps, instances, surface }: WorldDescription): void {
  const parts = Object.entries({
    "scattered objects": instances > 0,
    water: maps.includes("water"),
    biomes: maps.includes("biome"),
    paint: maps.includes("colors") || surface !== undefined,
  }).flatMap(([part, isThere]) => (isThere ? part : []));
  if (parts.length === 0) return;
  const message = `Only the world's heights are used, and not its ${listed(parts)}. The world itself streams with all of that, through openWorld.`;
  printNote({ code: "parts_left_out", message });
}
