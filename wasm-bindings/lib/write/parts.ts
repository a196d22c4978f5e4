/** The parts of a terrain that a format may leave out. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import { measureHeightfield } from "../../glue/field.js";
import type { Heightfield } from "../../glue/runtime/types.js";
import type { TerrainPart } from "./types.js";

export type Terrain = Heightfield & Partial<TerrainAsset>;

export const hasHoles = (terrain: Heightfield): boolean =>
  terrain.holes != null && measureHeightfield(terrain).holes > 0;

const PARTS: Record<TerrainPart, (terrain: Terrain) => unknown> = {
  holes: hasHoles,
  "surface layers": ({ surface }) => surface,
  "ground textures": ({ surface }) => surface?.layers.some(({ textures }) => textures),
  "painted colours": ({ colors }) => colors,
  biomes: ({ biome }) => biome,
  water: ({ water, seaLevel = -1 }) => water ?? seaLevel >= 0,
  "scattered objects": ({ layers }) => layers?.some(({ count }) => count > 0),
  "ground cover": ({ layers }) => layers?.some(({ cover }) => cover),
  colliders: ({ layers }) => layers?.some(({ count, collider }) => count > 0 && collider),
  "soil and tunnels": ({ soil }) => soil,
  "place on Earth": ({ geo }) => geo,
  "extra sections": ({ extraSections }) => extraSections?.length,
};

export function partsBesides(terrain: Terrain, kept: readonly TerrainPart[]): TerrainPart[] {
  return (Object.keys(PARTS) as TerrainPart[]).filter((part) => !kept.includes(part) && PARTS[part](terrain));
}
