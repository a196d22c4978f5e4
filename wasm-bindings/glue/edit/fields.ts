/** The edits that replace fields of an asset. Each works out the new fields, and changes nothing. */
import { makeTerrainAsset } from "../asset/asset.js";
import { sharingImages } from "../asset/images.js";
import { regridTerrain, type RegridOptions } from "../asset/regrid.js";
import type { TerrainAsset, TerrainLayer } from "../asset/types.js";
import { assetArgs, instancesArgs, LAYER_KEYS, readInstances } from "../asset/values.js";
import { measureHeightfield } from "../field.js";
import { call } from "../runtime/call.js";
import { finite, indexAmong, object, knownOptions, refuse } from "../runtime/checks.js";
import { fieldArgs } from "../runtime/values.js";
import { namesOf } from "./brush.js";
import { terrainArgs } from "./maps.js";
import type { AssetFields, EditableTerrain, Editor } from "./types.js";

type Fields = Partial<TerrainAsset>;

export const KEYS = [
  ...[
    "resolution",
    "resolutionZ",
    "size",
    "sizeZ",
    "base",
    "height",
    "heights",
    "holes",
    "chunkRes",
    "origin",
  ],
  ...[
    "geo",
    "colors",
    "biome",
    "biomeNames",
    "water",
    "seaLevel",
    "layers",
    "surface",
    "soil",
    "instanceMoves",
    "extraSections",
  ],
] as (keyof TerrainAsset)[];

export function checkTerrain(terrain: EditableTerrain): void {
  call("asset_check", assetArgs(terrain, [Uint8Array], instancesArgs));
}

/** An asset has some fields even when they are empty. */
export function emptied(key: string): unknown {
  if (key === "layers" || key === "biomeNames") return [];
  if (key === "seaLevel") return -1;
  return ["colors", "biome", "water"].includes(key) ? null : undefined;
}

function defined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}

export function checkedFields(asset: EditableTerrain, given: AssetFields): Fields {
  const entries = Object.entries(defined(knownOptions(given, KEYS)));
  const fields: Fields = Object.fromEntries(entries.map(([key, value]) => [key, value ?? emptied(key)]));
  const { surface } = fields;
  const { weights, weightLayers } = asset.surface ?? {};
  // Weights that stay keep their layers.
  if (weightLayers && surface && surface.weights === weights && !surface.weightLayers)
    fields.surface = { ...surface, weightLayers };
  const next = { ...asset, ...fields };
  const touches = (...keys: string[]): boolean => keys.some((key) => key in fields);
  // A slider that sets the sea level must not have every sample read again.
  if (touches("heights", "holes")) measureHeightfield(next);
  else if (!touches("biome", "biomeNames", "water")) next.biome = next.water = null;
  checkTerrain(next);
  // Nothing is filled in here, as it is when a layer is made.
  for (const [i, { cover, instanced }] of (fields.layers ?? []).entries())
    if (cover && !instanced) refuse(instanced, `layers[${i}].instanced`, "true for ground cover");
  return fields.holes && !touches("layers") ? { ...fields, ...standingLayers(asset, next) } : fields;
}

/** The layers without the instances whose ground has become a hole, if there are any such. */
function standingLayers(before: EditableTerrain, after: EditableTerrain): Fields {
  const old = after.layers ?? [];
  if (old.length === 0) return {};
  const results = call("asset_follow_holes", [...fieldArgs(before), ...terrainArgs(after)]);
  const layers = old.map((layer) => {
    const instances = readInstances(results);
    return instances.count === layer.count ? layer : { ...layer, ...instances };
  });
  return layers.some((layer, i) => layer !== old[i]) ? { layers } : {};
}

export function rangeFields(asset: EditableTerrain, range: { base?: number; height?: number }): Fields {
  const { base = asset.base ?? 0, height = asset.height } = knownOptions(range, ["base", "height"]);
  if (base === (asset.base ?? 0) && height === asset.height) return {};
  const results = call("asset_set_range", [
    ...terrainArgs(asset),
    finite(base, "base"),
    finite(height, "height"),
  ]);
  const fields: Fields = { base, height, heights: results.array() };
  const [water, seaLevel] = [results.array<Float32Array | null>(), results.number()];
  if (water) fields.water = water;
  if (seaLevel >= 0) fields.seaLevel = seaLevel;
  if (asset.layers?.length) fields.layers = asset.layers.map((layer) => ({ ...layer, pos: results.array() }));
  return fields;
}

export const isEmpty = (value: unknown): boolean =>
  value == null || value === -1 || (Array.isArray(value) && !value.length);

/** The fields that make an asset into another. */
export function fieldsOf(asset: EditableTerrain, next: TerrainAsset): Fields {
  const keys = KEYS.filter((key) => !isEmpty(asset[key]) || !isEmpty(next[key]));
  const own = sharingImages(next, asset);
  return Object.fromEntries(keys.map((key) => [key, own[key]]));
}

export function regridFields(asset: EditableTerrain, options: RegridOptions): Fields {
  return fieldsOf(asset, regridTerrain(asset, options));
}

/** A layer with its defaults, and its own copy of the prototype and of each image that the asset lacks. */
export function makeLayer(asset: EditableTerrain, layer: Parameters<Editor["addLayer"]>[0]): TerrainLayer {
  const { size, sizeZ, base, height } = asset;
  const layers = [{ ...layer, instances: layer.instances ?? [] }];
  const small = { resolution: 2, size, sizeZ, base, height, heights: new Float32Array(4), layers };
  return sharingImages(makeTerrainAsset(small), asset).layers[0] as TerrainLayer;
}

export function layerAdded(asset: EditableTerrain, layer: Parameters<Editor["addLayer"]>[0]): Fields {
  const made = makeLayer(asset, knownOptions(object(layer, "layer"), [...LAYER_KEYS, "instances"]));
  const sorted = readInstances(call("layer_sort", [...instancesArgs(made, "layer"), ...fieldArgs(asset)]));
  return checkedFields(asset, { layers: [...(asset.layers ?? []), { ...made, ...sorted }] });
}

/** What is not given keeps its objects, so that renderers see no change in it. */
function updated(asset: EditableTerrain, old: TerrainLayer, given: Partial<TerrainLayer>): TerrainLayer {
  const isReshaped = given.proto !== undefined && given.proto !== old.proto;
  const next = { ...old, ...(isReshaped && { parts: undefined, levels: undefined }), ...given };
  const made = makeLayer(asset, next);
  const kept = (["proto", "parts", "levels", "cover"] as const).filter((key) => made[key] && !(key in given));
  const { count, pos, attr } = old;
  return { ...made, ...Object.fromEntries(kept.map((key) => [key, old[key]])), count, pos, attr };
}

/** With no `fields` the layer is removed. */
export function layerChanged(
  asset: EditableTerrain,
  which: number | string,
  fields?: Parameters<Editor["updateLayer"]>[1],
): Fields {
  const layers = [...(asset.layers ?? [])];
  const index = indexAmong(which, "layer", namesOf(layers));
  const old = layers[index] as TerrainLayer;
  if (fields) {
    const given = defined(knownOptions(fields, LAYER_KEYS));
    if (Object.entries(given).every(([key, value]) => (value ?? null) === (Reflect.get(old, key) ?? null)))
      return {};
    layers[index] = updated(asset, old, given as Partial<TerrainLayer>);
  } else {
    layers.splice(index, 1);
  }
  return checkedFields(asset, { layers });
}
