/** Assets and layers as they cross. exports/terrane/asset_values.c is the other half. */
import { TRN_COLLIDER_KINDS } from "../generated/lists.js";
import { readSurface, surfaceArgs } from "../mesh/surface-values.js";
import type { Results } from "../runtime/call.js";
import {
  array,
  choice,
  finite,
  flag,
  integer,
  list,
  object,
  optionalArray,
  refusal,
  refuse,
  text,
} from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { fieldArgs, protoArgs, readField, readMesh } from "../runtime/values.js";
import {
  DETAIL_KEYS,
  detailArgs,
  listArgs,
  readDetail,
  readImages,
  readSurfaceTextures,
  texturesArgs,
} from "./detail-values.js";
import type {
  ExtraSection,
  InstanceRecords,
  LayerCollider,
  PackedInstances,
  TerrainAsset,
  TerrainInput,
  TerrainLayer,
  TerrainLayerInput,
} from "./types.js";

/** All of a layer's but those of its instances. */
export const LAYER_KEYS = [
  "name",
  "proto",
  "castShadow",
  "doubleSided",
  "collider",
  "fade",
  ...DETAIL_KEYS,
] as const;

export function floatsArg(values: InstanceRecords, name: string): Float32Array | Float64Array {
  if (!Array.isArray(values)) return array(values, name, Float32Array, Float64Array);
  return Float64Array.from(list(values, name), (value, i) =>
    typeof value === "number" ? value : refuse(value, `${name}[${i}]`, "a number"),
  );
}

function expectLength(values: ArrayLike<number>, name: string, count: number, each: number): void {
  if (values.length === count * each) return;
  throw refusal(
    "length_mismatch",
    name,
    `must have ${count * each} values (${each} for each of ${count} instances), but has ${values.length}.`,
  );
}

export function instancesArgs(layer: PackedInstances, name: string): Argument[] {
  const { count, pos, attr } = object(layer, name);
  if (integer(count, `${name}.count`) < 0) refuse(count, `${name}.count`, "0 or more");
  // The core checks these too, but most calls do not tell it which of an asset's layers this is.
  expectLength(array(pos, `${name}.pos`, Uint16Array), `${name}.pos`, count, 3);
  expectLength(array(attr, `${name}.attr`, Uint8Array), `${name}.attr`, count, 8);
  return [count, pos, attr];
}

/** An asset's layers, each with instances that fit its count and a usable `fade`. */
export function layersOf(asset: TerrainAsset): TerrainLayer[] {
  const layers = list(object(asset, "asset").layers, "layers");
  for (const [i, layer] of layers.entries()) {
    instancesArgs(layer, `layers[${i}]`);
    if (finite(layer.fade, `layers[${i}].fade`) < 0)
      refuse(layer.fade, `layers[${i}].fade`, "0 or more metres");
  }
  return layers;
}

export function colliderArgs(collider: LayerCollider | null | undefined, name: string): Argument[] {
  if (collider == null) return [0, 0, 0];
  const { kind, radius, height } = object(collider, name);
  return [
    choice(kind, `${name}.kind`, TRN_COLLIDER_KINDS),
    finite(radius, `${name}.radius`),
    finite(height, `${name}.height`),
  ];
}

function layerArgs(layer: TerrainLayer | TerrainLayerInput, name: string): Argument[] {
  return [
    ...protoArgs(layer.proto, `${name}.proto`),
    flag(layer.castShadow ?? true, `${name}.castShadow`),
    flag(layer.doubleSided ?? false, `${name}.doubleSided`),
    ...colliderArgs(layer.collider, `${name}.collider`),
    finite(layer.fade ?? 0, `${name}.fade`),
    text(layer.name, `${name}.name`),
  ];
}

function extraArgs(extra: ExtraSection, name: string): Argument[] {
  const { tag, codec, gridBound, bytes } = object(extra, name);
  return [
    text(tag, `${name}.tag`),
    text(codec, `${name}.codec`),
    flag(gridBound, `${name}.gridBound`),
    array(bytes, `${name}.bytes`, Uint8Array),
  ];
}

/**
 * An asset and an input differ only in their colours and their instances.
 * @param isBare Leaves out textures, parts, levels and settings, for a call that neither checks nor keeps them.
 */
export function assetArgs<Layer extends TerrainLayer | TerrainLayerInput>(
  asset: Omit<TerrainInput, "layers"> & { layers?: readonly Layer[] },
  colorTypes: (typeof Uint8Array | typeof Float32Array)[],
  instances: (layer: Layer, name: string) => Argument[],
  isBare = false,
): Argument[] {
  const images = isBare ? null : [];
  return [
    ...fieldArgs(asset),
    optionalArray(asset.colors, "colors", ...colorTypes),
    optionalArray(asset.biome, "biome", Uint8Array),
    optionalArray(asset.water, "water", Float32Array),
    finite(asset.seaLevel ?? -1, "seaLevel"),
    ...surfaceArgs(asset.surface),
    optionalArray(asset.soil, "soil", Uint8Array),
    optionalArray(asset.instanceMoves, "instanceMoves", Uint8Array),
    ...listArgs(asset.biomeNames, "biomeNames", (item, name) => [text(item, name)]),
    ...listArgs(asset.layers, "layers", (layer, name) => [
      ...instances(object(layer, name), name),
      ...layerArgs(layer, name),
      ...detailArgs(layer, name, images),
    ]),
    ...listArgs(asset.extraSections, "extraSections", extraArgs),
    ...texturesArgs(asset.surface, images),
  ];
}

export function readInstances(results: Results): PackedInstances {
  return { count: results.number(), pos: results.array(), attr: results.array() };
}

export function readLayer(results: Results, images: Uint8Array[]): TerrainLayer {
  const layer = {
    name: results.text(),
    proto: readMesh(results),
    ...readInstances(results),
    castShadow: results.flag(),
    doubleSided: results.flag(),
  };
  const kind = TRN_COLLIDER_KINDS[results.number()];
  const [radius, height] = results.pair();
  return {
    ...layer,
    collider: kind ? { kind, radius, height } : null,
    fade: results.number(),
    ...readDetail(results, images),
  };
}

export function readAsset(results: Results): TerrainAsset {
  const images = readImages(results);
  const asset = Object.assign(readField(results), {
    colors: results.array(),
    biome: results.array(),
    water: results.array(),
    seaLevel: results.number(),
    biomeNames: results.list(() => results.text()),
    layers: results.list(() => readLayer(results, images)),
  }) as TerrainAsset;
  const surface = readSurface(results);
  readSurfaceTextures(results, surface, images);
  if (surface) asset.surface = surface;
  const soil = results.array<Uint8Array | null>();
  if (soil) asset.soil = soil;
  const moves = results.array<Uint8Array | null>();
  if (moves) asset.instanceMoves = moves;
  const extras = results.list(() => ({
    tag: results.text(),
    codec: results.text(),
    gridBound: results.flag(),
    bytes: results.array<Uint8Array>(),
  }));
  if (extras.length > 0) asset.extraSections = extras;
  return asset;
}
