/** An asset's maps, and the asset as it crosses to the core. */
import { assetArgs, instancesArgs } from "../asset/values.js";
import { TRN_EDITED_MAPS } from "../generated/lists.js";
import type { CoreArray } from "../runtime/arrays.js";
import type { Argument } from "../runtime/host.js";
import type { Grid, Rect } from "../runtime/types.js";
import { blankMap } from "../world/maps.js";
import type { EditableTerrain } from "./types.js";

export type MapName = (typeof TRN_EDITED_MAPS)[number];
export const MAP_NAMES: readonly MapName[] = TRN_EDITED_MAPS;

/** A sample's paint is one value, in these two maps. */
export const PAINT_MAPS = ["weights", "weightLayers"] as const;
export const isPaint = (name: MapName): name is (typeof PAINT_MAPS)[number] =>
  name === "weights" || name === "weightLayers";

/** The maps that a block of this one holds. */
export const mapsIn = (name: MapName): readonly MapName[] => (name === "weightLayers" ? PAINT_MAPS : [name]);

/** The object that has the map as a property. */
export function holderOf(
  asset: EditableTerrain,
  name: MapName,
): Partial<Record<MapName, CoreArray | null>> | undefined {
  return isPaint(name) ? asset.surface : asset;
}

export function wholeRect({ resolution, resolutionZ }: Grid): Rect {
  return { x0: 0, z0: 0, x1: resolution - 1, z1: (resolutionZ ?? resolution) - 1 };
}

export const blankMapOf = (asset: EditableTerrain, name: MapName): CoreArray =>
  blankMap(name, wholeRect(asset));

/** Without the textures, parts and levels, which no tool reads. */
export function terrainArgs(asset: EditableTerrain): Argument[] {
  return assetArgs(asset, [Uint8Array], instancesArgs, true);
}

/** What the history relies on. While this stays the same, every record fits the asset. */
export function shapeOf(asset: EditableTerrain): string {
  const lengths = MAP_NAMES.map((name) => holderOf(asset, name)?.[name]?.length);
  return [asset.resolution, lengths, asset.soil?.length, asset.layers?.map((layer) => layer.count)].join(";");
}
