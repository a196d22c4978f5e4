/** Assets as binary glTF. */
import { TRN_GLB_LAYER_FORMS } from "./generated/lists.js";
import type { TerrainAsset } from "./asset/types.js";
import { assetArgs, instancesArgs } from "./asset/values.js";
import { simplifyArgs, type AdaptiveMethod } from "./mesh/adaptive.js";
import { call } from "./mesh/adaptive-module.js";
import { choice, flag, knownOptions, refuse } from "./runtime/checks.js";
import type { Heightfield, NoteOptions } from "./runtime/types.js";

/** Options of `toGlb`. */
export interface GlbOptions extends NoteOptions {
  /** Makes the surface an `adaptiveMesh` with this error in metres. Default: every sample is a vertex. */
  maxError?: number;
  /** As for `adaptiveMesh`; it needs `maxError`. */
  method?: AdaptiveMethod;
  /** As for `adaptiveMesh`. */
  fullBorders?: boolean;
  /** Gives the surface texture coordinates, from 0 to 1 across it. */
  uvs?: boolean;
  /**
   * `"baked"`, the default, merges each layer into a plain mesh that every viewer draws. `"instanced"` is far smaller,
   * but needs a reader that has `EXT_mesh_gpu_instancing`. A layer that is itself `instanced` is never baked.
   */
  layers?: "baked" | "instanced" | "none";
}

/**
 * An asset's surface and layers, or a bare heightfield, as a .glb file. A mesh with colours above 1, which glTF does not
 * have, is dimmed evenly, with the note `colors_dimmed`.
 */
export function toGlb(asset: TerrainAsset | Heightfield, options: GlbOptions = {}): Uint8Array<ArrayBuffer> {
  const known = ["maxError", "method", "fullBorders", "uvs", "layers", "onNote"] as const;
  const { maxError, method, fullBorders, uvs = false, layers = "baked" } = knownOptions(options, known);
  const adaptive = maxError !== undefined;
  if (!adaptive && method !== undefined) refuse(maxError, "maxError", "given with method");
  const args = [
    ...assetArgs(asset as TerrainAsset, [Uint8Array], instancesArgs),
    adaptive,
    ...simplifyArgs({ maxError: adaptive ? maxError : 0, method, fullBorders }),
    flag(uvs, "uvs"),
    choice(layers, "layers", TRN_GLB_LAYER_FORMS),
  ];
  return call("to_glb", args, options).array();
}
