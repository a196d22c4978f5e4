/** Saving and loading assets. */
import type { TerrainAsset } from "../asset/types.js";
import { assetArgs, instancesArgs, readAsset } from "../asset/values.js";
import { call } from "../runtime/call.js";
import { flag, knownOptions, toBytes } from "../runtime/checks.js";
import type { Bytes, Heightfield } from "../runtime/types.js";

/** Options of `packTerrain`. */
export interface PackOptions {
  /** Keeps heights and water levels to the bit, as a snapshot for another editor must. Default: false. */
  exact?: boolean;
}

/**
 * An asset, or a bare heightfield, as a .terrane file. Heights and water levels become 16-bit codes; one outside 0..1 is
 * an error. Everything else is kept exactly, and packing what was unpacked gives the same bytes.
 */
export function packTerrain(
  asset: TerrainAsset | Heightfield,
  options: PackOptions = {},
): Uint8Array<ArrayBuffer> {
  // `assets.map(packTerrain)` passes an index.
  const { exact = false } = Number.isInteger(options) ? {} : knownOptions(options, ["exact"]);
  const args = assetArgs(asset as TerrainAsset, [Uint8Array], instancesArgs);
  return call("pack", [...args, flag(exact, "exact")]).array();
}

/** The asset in a .terrane file. Every checksum is verified. */
export function unpackTerrain(bytes: Bytes): TerrainAsset {
  return readAsset(call("unpack", [toBytes(bytes, "bytes")]));
}
