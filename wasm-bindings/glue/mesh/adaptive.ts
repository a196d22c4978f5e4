/** Meshes whose triangles are as large as a vertical error allows. */
import { TRN_ADAPTIVE_METHODS } from "../generated/lists.js";
import { choice, finite, flag, optionalArray, knownOptions } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import type { BuiltMesh, Heightfield, MeshData, Rect } from "../runtime/types.js";
import { fieldArgs, meshArgs, readMesh, rectArgs } from "../runtime/values.js";
import { call } from "./adaptive-module.js";
import type { Surface } from "./surface-types.js";
import { surfaceArgs } from "./surface-values.js";

/** `"fast"` halves right triangles. `"fewest"` places vertices freely: about half the triangles, in many times as long. */
export type AdaptiveMethod = "fast" | "fewest";

/** Options of `adaptiveMesh`. */
export interface AdaptiveMeshOptions {
  /** Metres that any sample may lie above or below the mesh. With 0, only what is flat is merged. */
  maxError: number;
  /** Default: `"fast"`. */
  method?: AdaptiveMethod;
  /** Keeps every sample on the mesh's four edges, so that neighbouring tiles join without cracks. */
  fullBorders?: boolean;
  /** The samples to mesh, at least 2 x 2. Default: all. */
  rect?: Rect;
  /** Adds `colors`, from three for each sample of the heightfield: an asset's bytes, or floats. */
  colors?: Uint8Array | Float32Array | null;
  /** Paints the vertices, as for `chunkMesh`. */
  surface?: Surface | null;
  /** Adds `uvs`, which run from 0 to 1 across the whole heightfield. */
  uvs?: boolean;
  /** An earlier result. Its buffers are reused where they have room, which overwrites it. */
  into?: Partial<MeshData>;
}

export function simplifyArgs({
  maxError,
  method = "fast",
  fullBorders = false,
}: Partial<AdaptiveMeshOptions>): Argument[] {
  return [
    finite(maxError, "maxError"),
    choice(method, "method", TRN_ADAPTIVE_METHODS),
    flag(fullBorders, "fullBorders"),
  ];
}

/**
 * A mesh in local metres that is within `maxError` of every sample. It has no T-junctions, covers the same ground as
 * `chunkMesh` at level 0, and has the whole heightfield's normals. Where holes leave no ground, its arrays are empty.
 */
export function adaptiveMesh(hf: Heightfield, options: AdaptiveMeshOptions): BuiltMesh {
  const known = ["maxError", "method", "fullBorders", "rect", "colors", "surface", "uvs", "into"] as const;
  const { rect, colors, surface, uvs = false, into } = knownOptions(options, known);
  const args = [
    ...fieldArgs(hf),
    ...(rect === undefined ? [false] : [true, ...rectArgs(rect)]),
    ...simplifyArgs(options),
    optionalArray(colors, "colors", Uint8Array, Float32Array),
    flag(uvs, "uvs"),
    ...meshArgs(into ?? {}, "into"),
    ...surfaceArgs(surface),
  ];
  return readMesh(call("adaptive_mesh", args));
}
