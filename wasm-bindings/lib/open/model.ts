/** A user's model as a scattered layer. */
import type { PrototypeLevel, PrototypePart } from "../../glue/asset/types.js";
import type { ModelSettings } from "../../glue/model.js";
import { abortable } from "../../glue/runtime/abort.js";
import { finite, flag, integer, knownOptions, text } from "../../glue/runtime/checks.js";
import { locating } from "../../glue/runtime/error.js";
import type { BuiltMesh } from "../../glue/runtime/types.js";
import { unescaped } from "../io/files.js";
import { fileAt, type FileLocation } from "./file-at.js";
import { reachOf } from "./find.js";
import type { TileSourceOptions } from "./supply.js";

/** Options of `readModel`. */
export interface ReadModelOptions extends Pick<TileSourceOptions, "fetch" | "signal" | "onNote"> {
  /** The layer's name. Default: the file's without its extension, or else `"model"`. */
  name?: string;
  /** Scales it to this many metres from its foot to its top. Default: the file's own size. */
  height?: number;
  /** A model with more is simplified until it fits. Default: it keeps them all. */
  maxTriangles?: number;
  /** Whether it gets coarser levels. Default: true. */
  levels?: boolean;
  /** Leaves its origin as it is, even if that is not at its foot. Default: false. */
  keepOrigin?: boolean;
}

/** What `readModel` gives: a layer for `addLayer`, for `writeWorld`'s `scatter` or, with `instances`, for an asset. */
export interface Model {
  name: string;
  proto: BuiltMesh;
  parts: PrototypePart[];
  /** Absent if it is too simple to gain from any. */
  levels?: PrototypeLevel[];
  instanced: true;
}

const stemOf = (file: string): string =>
  unescaped(file.replace(/^.*[/\\]/, "")).replace(/\.(glb|gltf)(\?.*)?$/i, "");

/** Reads a GLB file as an instanced layer, with its materials, its textures and levels of detail. */
export async function readModel(location: FileLocation, options: ReadModelOptions = {}): Promise<Model> {
  const known = [
    "name",
    "height",
    "maxTriangles",
    "levels",
    "keepOrigin",
    "fetch",
    "signal",
    "onNote",
  ] as const;
  const { name, height, maxTriangles, levels = true, keepOrigin = false } = knownOptions(options, known);
  const reach = reachOf(options);
  if (name !== undefined) text(name, "name");
  const settings: ModelSettings = [
    height === undefined ? NaN : finite(height, "height"),
    maxTriangles === undefined ? NaN : integer(maxTriangles, "maxTriangles"),
    flag(levels, "levels"),
    flag(keepOrigin, "keepOrigin"),
  ];
  const loading = Promise.all([fileAt(location, reach), import("../../glue/model.js")]);
  const [[file, bytes], { decodeModel }] = await abortable(loading, reach.signal);
  const layer = locating(
    () => decodeModel(bytes, settings, options),
    () => ({ file }),
  );
  return {
    name: name ?? (stemOf(file) || "model"),
    proto: layer.proto as BuiltMesh,
    parts: layer.parts as PrototypePart[],
    ...(layer.levels && { levels: layer.levels }),
    instanced: true,
  };
}
