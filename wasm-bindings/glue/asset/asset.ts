/** Making assets, and the packed forms of their colours and instances. */
import { call } from "../runtime/call.js";
import { array, integer, object } from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import type { Grid } from "../runtime/types.js";
import { gridArgs } from "../runtime/values.js";
import type { InstanceRecords, PackedInstances, TerrainAsset, TerrainInput } from "./types.js";
import { assetArgs, floatsArg, instancesArgs, readAsset, readInstances } from "./values.js";

/**
 * Numbers in an instance's record: local x, y and z in metres; scale; yaw in radians, counter-clockwise from above;
 * red, green and blue tint; and the x and z of the unit vector that its up is tilted onto.
 */
export const INSTANCE_STRIDE = 10;
/**
 * Bytes in an instance's packed attributes: scale in 32nds; yaw in 256ths of a turn; red, green and blue at
 * `TERRAIN_COLOR_SCALE`; tilt x and z as 128 + 127 n; and flags, which are saved but have no meaning to Terrane.
 */
export const ATTR_STRIDE = 8;
/** What one step of a colour byte is worth: colours are linear multipliers from 0 to 2. */
export const TERRAIN_COLOR_SCALE = 2 / 255;
/** The most vertices that one layer may bake to across the terrain: its instances times its prototype's vertices. An `instanced` layer is free of it. */
export const MAX_LAYER_VERTICES = 12_000_000;

/** Checks an input and packs it into an asset, which shares no array with it. */
export function makeTerrainAsset(input: TerrainInput): TerrainAsset {
  if ("colours" in object(input, "input"))
    throw new TerraneError("invalid_argument", "An asset's colours go in colors, not in colours.");
  const args = assetArgs(input, [Float32Array, Uint8Array], (layer, name) => [
    0,
    floatsArg(layer.instances, `${name}.instances`),
    null,
  ]);
  return readAsset(call("asset_make", args));
}

/** The bytes in all of an asset's typed arrays. */
export function terrainAssetBytes(asset: TerrainAsset): number {
  const arrays = assetArgs(asset, [Uint8Array], instancesArgs).filter((value) => ArrayBuffer.isView(value));
  return arrays.reduce((sum, values) => sum + values.byteLength, 0);
}

/** Multipliers from 0 to 2 as bytes. A value outside that range is an error. */
export function packColors(colors: Float32Array | Float64Array | readonly number[]): Uint8Array {
  return call("colors_pack", [floatsArg(colors, "colors")]).array();
}

/** Colour bytes as multipliers. */
export function unpackColors(colors: Uint8Array): Float32Array {
  return call("colors_unpack", [array(colors, "colors", Uint8Array)]).array();
}

/** Packs records for a terrain, in their order. A value that has no code, such as a position off it, is an error. */
export function packInstances(hf: Grid, instances: InstanceRecords): PackedInstances {
  return readInstances(call("instances_pack", [...gridArgs(hf), floatsArg(instances, "instances")]));
}

/** One instance as a record. Packing that gives the same codes again, but for the flags, which a record lacks. */
export function unpackInstance(hf: Grid, layer: PackedInstances, index: number): Float64Array {
  const results = call("instance_unpack", [
    ...gridArgs(hf),
    ...instancesArgs(layer, "layer"),
    integer(index, "index"),
  ]);
  return Float64Array.from({ length: INSTANCE_STRIDE }, () => results.number());
}
