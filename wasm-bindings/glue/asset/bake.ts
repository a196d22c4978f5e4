/** What is drawn of a scattered layer. Per-chunk results are relative to `chunkOrigin`. */
import { call } from "../runtime/call.js";
import {
  callback,
  finite,
  integer,
  numbers,
  object,
  optionalArray,
  knownOptions,
  refusal,
  refuse,
} from "../runtime/checks.js";
import { locating } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import type { Bounds, BuiltMesh, MeshData, Vec3 } from "../runtime/types.js";
import { fieldArgs, protoArgs, readMesh } from "../runtime/values.js";
import { INSTANCE_STRIDE } from "./asset.js";
import { forgetRuns, runsArgs } from "./runs.js";
import type { InstanceRecords, TerrainAsset, TerrainLayer } from "./types.js";
import { floatsArg, instancesArgs, layersOf } from "./values.js";

/** A fading layer keeps every instance, then every 4th, then every 16th. */
export const LAYER_LOD_STRIDES: readonly [1, 4, 16] = /* @__PURE__ */ Object.freeze([1, 4, 16] as const);

function resolveLayer(asset: TerrainAsset, layer: TerrainLayer | number): TerrainLayer {
  if (typeof layer !== "number") return layer;
  const layers = layersOf(asset);
  const found = layers[integer(layer, "layer")];
  if (found !== undefined) return found;
  throw refusal(
    "out_of_range",
    "layer",
    `must name one of the asset's ${layers.length} layers, but is ${layer}.`,
  );
}

/** The core knows a layer only as "layer". */
function naming<T>(asset: TerrainAsset, which: TerrainLayer | number, work: () => T): T {
  return locating(work, ({ option }) => {
    if (!option?.startsWith("layer.")) return {};
    const index =
      typeof which === "number" ? which : Array.isArray(asset.layers) ? asset.layers.indexOf(which) : -1;
    return index < 0 ? {} : { option: `layers[${index}]${option.slice("layer".length)}` };
  });
}

function selectionArgs(
  asset: TerrainAsset,
  which: TerrainLayer | number,
  cx: number,
  cz: number,
  stride: number,
): Argument[] {
  const layer = resolveLayer(asset, which);
  const chunk = [integer(cx, "cx"), integer(cz, "cz"), integer(stride, "stride")];
  return [
    ...fieldArgs(asset),
    ...chunk,
    ...runsArgs(asset, layer, "layer"),
    ...protoArgs(layer.proto, "layer.proto"),
  ];
}

/**
 * A layer's instances in one chunk, merged into one mesh; null if it has none there. Its colours are the prototype's
 * times each tint.
 * @param layer The layer, or its index in the asset.
 * @param stride Keeps the chunk's first instance and every `stride`th after it.
 */
export function bakeLayerChunk(
  asset: TerrainAsset,
  layer: TerrainLayer | number,
  cx: number,
  cz: number,
  stride = 1,
): BuiltMesh | null {
  const results = naming(asset, layer, () => call("bake_chunk", selectionArgs(asset, layer, cx, cz, stride)));
  return results.flag() ? readMesh(results) : null;
}

/**
 * Merges records into one mesh, where they are.
 * @param keep Is asked about each instance by its index. Default: all are kept.
 */
export function bakeInstances(
  proto: MeshData,
  instances: InstanceRecords,
  keep?: ((index: number) => unknown) | null,
): BuiltMesh {
  const records = floatsArg(instances, "instances");
  const ask = keep == null ? null : callback(keep, "keep");
  const kept =
    ask && Uint8Array.from({ length: records.length / INSTANCE_STRIDE }, (_, index) => (ask(index) ? 1 : 0));
  return readMesh(call("bake_records", [...protoArgs(proto, "proto"), records, kept]));
}

/** The number of a layer's instances in each chunk, row by row. It reads the whole layer. */
export function layerChunkCounts(asset: TerrainAsset, layer: TerrainLayer | number): Uint32Array {
  const own = resolveLayer(asset, layer);
  const counts = call("layer_chunk_counts", [...instancesArgs(own, "layer"), ...fieldArgs(asset)]);
  // Callers go on to bake by these counts, so the bakes must not rest on an older reading.
  forgetRuns(own);
  return counts.array();
}

/** A layer's instances in one chunk, for GPU instancing. */
export interface ChunkInstances {
  count: number;
  /** A column-major 4x4 an instance. */
  matrices: Float32Array;
  /** Three an instance: linear multipliers. */
  colors: Float32Array;
  /** Holds every placed prototype. */
  bounds: Bounds;
}

/** Options of `layerChunkInstances`. */
export interface ChunkInstancesOptions {
  /** An earlier result. Its buffers are reused where they have room, which overwrites it. */
  into?: Partial<ChunkInstances>;
}

/**
 * Matrices and tints of a layer's instances in one chunk; null if it has none there. They are ordered for fading: for
 * each of `LAYER_LOD_STRIDES`, the first `Math.ceil(count / stride)` are those that a bake at that stride keeps.
 */
export function layerChunkInstances(
  asset: TerrainAsset,
  layer: TerrainLayer | number,
  cx: number,
  cz: number,
  options: ChunkInstancesOptions = {},
): ChunkInstances | null {
  const into = object(knownOptions(options, ["into"]).into ?? {}, "into");
  const reused = [
    optionalArray(into.matrices, "into.matrices", Float32Array),
    optionalArray(into.colors, "into.colors", Float32Array),
  ];
  const results = naming(asset, layer, () =>
    call("chunk_instancing", [...selectionArgs(asset, layer, cx, cz, 1), ...reused]),
  );
  const count = results.number();
  if (count === 0) return null;
  return {
    count,
    matrices: results.array(),
    colors: results.array(),
    bounds: { min: results.vector(), max: results.vector() },
  };
}

/** Transforms a vector of the prototype, and returns it. With `out`, it is written there from `offset` on. */
export interface InstanceWriter {
  (x: number, y: number, z: number): Vec3;
  <T extends Float32Array | Float64Array | number[]>(
    x: number,
    y: number,
    z: number,
    out: T,
    offset?: number,
  ): T;
}

function instanceWriter(instance: ArrayLike<number>, isPoint: boolean): InstanceWriter {
  const record = numbers(instance, "instance", INSTANCE_STRIDE);
  return ((x: number, y: number, z: number, out?: Float32Array | Float64Array | number[], offset = 0) => {
    const vector = call("instance_apply", [
      ...record,
      finite(x, "x"),
      finite(y, "y"),
      finite(z, "z"),
      isPoint,
    ]).vector();
    if (out === undefined) return vector;
    const room = Array.isArray(out) ? out.length : floatsArg(out, "out").length - 3;
    if (integer(offset, "offset") < 0 || offset > room) refuse(offset, "offset", `from 0 to ${room}`);
    [out[offset], out[offset + 1], out[offset + 2]] = vector;
    return out;
  }) as InstanceWriter;
}

/** Turns directions, such as normals, by one instance's record: by its yaw, and then its tilt. */
export function instanceRotator(instance: ArrayLike<number>): InstanceWriter {
  return instanceWriter(instance, false);
}

/** Scales, turns and moves points by one instance's record. */
export function instancePlacer(instance: ArrayLike<number>): InstanceWriter {
  return instanceWriter(instance, true);
}
