/** A world's files: the manifest, what its tiles share, and the tiles. */
import { LAYER_KEYS } from "../asset/values.js";
import type { CallName } from "../generated/world.js";
import { packTerrain, unpackTerrain } from "../pack/container.js";
import type { Job } from "../runtime/call.js";
import { TerraneError } from "../runtime/error.js";
import { EMPTY_RECT } from "../runtime/rects.js";
import { call, module } from "./module.js";
import type {
  LayerIdentities,
  Quarters,
  TileAddress,
  TileChange,
  TileEntry,
  WorldGrid,
  WorldManifest,
  WorldShared,
  WorldTile,
} from "./types.js";
import {
  bitsOf,
  changeArgs,
  entriesArgs,
  hashArgs,
  latticeArgs,
  mapsOf,
  readEntries,
  readHash,
  readTile,
  readWorldGrid,
  tileArgs,
  worldGridArgs,
} from "./values.js";

export type WorldJob<T> = Job<T, CallName>;

export interface HashedFile {
  bytes: Uint8Array;
  hash: string;
}

export const NO_HASH = "0".repeat(16);
export const NO_CHANGE: Readonly<TileChange> = { rect: EMPTY_RECT, maps: [], instances: false };

/** Runs a job at once, on this thread. */
export const runNow = <T>({ name, args, read }: WorldJob<T>): T => read(call(name, args));

export const hashOf = (bytes: Uint8Array): string => readHash(call("world_hash", [bytes]));

export function encodeManifest({
  grid,
  id,
  shared,
  maps,
  top,
  roots,
  layerIds,
  removedLayers,
  instanceMoves,
}: WorldManifest): Uint8Array {
  const args = [...worldGridArgs(grid), ...hashArgs(id), ...hashArgs(shared), bitsOf(maps), top];
  return call("manifest_encode", [
    ...args,
    ...entriesArgs(roots),
    Uint32Array.of(removedLayers, ...layerIds),
    instanceMoves ?? null,
  ]).array();
}

export function decodeManifest(bytes: Uint8Array): WorldManifest {
  const results = call("manifest_decode", [bytes]);
  const manifest = {
    grid: readWorldGrid(results),
    id: readHash(results),
    shared: readHash(results),
    maps: mapsOf(results.number()),
    top: results.number(),
    roots: readEntries(results),
  };
  const [removedLayers = 0, ...layerIds] = results.array<Uint32Array>();
  const instanceMoves = results.array<Uint8Array | null>();
  return { ...manifest, layerIds, removedLayers, ...(instanceMoves && { instanceMoves }) };
}

/** An asset's shared fields, without its maps and its instances. */
export function sharedOf(
  asset: Omit<WorldShared, keyof LayerIdentities>,
  { layerIds, removedLayers }: LayerIdentities,
): WorldShared {
  const { biomeNames, seaLevel, surface, soil, instanceMoves, extraSections } = asset;
  const layers = asset.layers.map((layer) => ({
    ...layer,
    count: 0,
    pos: new Uint16Array(),
    attr: new Uint8Array(),
  }));
  const shared: WorldShared = { biomeNames, seaLevel, layers, layerIds, removedLayers };
  if (surface) shared.surface = { layers: surface.layers };
  if (soil) shared.soil = soil;
  if (instanceMoves) shared.instanceMoves = instanceMoves;
  if (extraSections) shared.extraSections = extraSections;
  return shared;
}

/** A layer that has not changed stays the same object, as what draws it knows it by that. */
export function keepingLayers(shared: WorldShared, before: WorldShared): WorldShared {
  const layers = shared.layers.map((layer, i) => {
    const old = before.layers[before.layerIds.indexOf(shared.layerIds[i] ?? -1)];
    return old && LAYER_KEYS.every((key) => old[key] === layer[key]) ? old : layer;
  });
  return { ...shared, layers };
}

const fitLayers = ({ layers, layerIds }: WorldShared): boolean =>
  layerIds.length === layers.length && new Set(layerIds).size === layers.length;

/** They are a .terrane file of 2 x 2 samples, so a world keeps all that an asset does. The manifest has the moves. */
export function encodeShared(shared: WorldShared): HashedFile {
  if (!fitLayers(shared))
    throw new TerraneError("invalid_argument", "Each layer of a world must have an id of its own.");
  const bytes = packTerrain({
    resolution: 2,
    size: 1,
    height: 1,
    heights: new Float32Array(4),
    ...sharedOf({ ...shared, instanceMoves: undefined }, shared),
  });
  return { bytes, hash: hashOf(bytes) };
}

export function decodeShared(bytes: Uint8Array, manifest: WorldManifest): WorldShared {
  let shared;
  try {
    shared = sharedOf({ ...unpackTerrain(bytes), instanceMoves: manifest.instanceMoves }, manifest);
  } catch (cause) {
    const { code, message } = cause as TerraneError;
    if (!(cause instanceof TerraneError) || code === "out_of_memory") throw cause;
    throw new TerraneError(code === "terrane_unsupported" ? "world_unsupported" : "world_corrupt", message, {
      cause,
    });
  }
  if (fitLayers(shared)) return shared;
  throw new TerraneError(
    "world_corrupt",
    "The world is damaged. Its manifest lists other layers than it has.",
  );
}

/** @param earlier The tile's file before `change`, from which all else is copied. */
export function encodeTileJob(
  grid: WorldGrid,
  tile: WorldTile,
  children: Quarters<TileEntry>,
  earlier?: Uint8Array,
  change: TileChange = NO_CHANGE,
): WorldJob<HashedFile> {
  return {
    module,
    name: "world_tile_encode",
    args: [
      ...latticeArgs(grid),
      ...tileArgs(tile),
      ...entriesArgs(children),
      earlier ?? null,
      ...changeArgs(change),
    ],
    read: (results) => ({ bytes: results.array(), hash: readHash(results) }),
  };
}

export interface DecodedTile {
  children: Quarters<TileEntry>;
  tile: WorldTile;
}

export function decodeTileJob(
  grid: WorldGrid,
  { level, x, z }: TileAddress,
  bytes: Uint8Array,
): WorldJob<DecodedTile> {
  return {
    module,
    name: "world_tile_decode",
    args: [...latticeArgs(grid), level, x, z, true, bytes],
    read: (results) => ({ children: readEntries(results), tile: readTile(results) }),
  };
}

/** Decodes none of its samples. */
export function childrenIn(
  grid: WorldGrid,
  { level, x, z }: TileAddress,
  bytes: Uint8Array,
): Quarters<TileEntry> {
  return readEntries(call("world_tile_decode", [...latticeArgs(grid), level, x, z, false, bytes]));
}
