/** A map of a terrain in its own colours. */
import type { TerrainAsset } from "../asset/types.js";
import { assetArgs, instancesArgs } from "../asset/values.js";
import { call, type Results } from "../runtime/call.js";
import { integer, knownOptions } from "../runtime/checks.js";
import type { ReliefImage, ReliefOptions } from "./preview.js";

function draw(asPng: boolean, asset: TerrainAsset, options: Pick<ReliefOptions, "maxSize">): Results {
  const { maxSize = 1024 } = knownOptions(options, ["maxSize"]);
  return call("surface_map", [
    asPng,
    ...assetArgs(asset, [Uint8Array], instancesArgs),
    integer(maxSize, "maxSize"),
  ]);
}

/** The pixels of `surfaceMap` as a PNG file. */
export function surfaceMapPng(
  asset: TerrainAsset,
  options: Pick<ReliefOptions, "maxSize"> = {},
): Uint8Array<ArrayBuffer> {
  const results = draw(true, asset, options);
  results.pair();
  return results.array();
}

/** A map like `shadedRelief`'s, whose dry land is in the asset's own colours if it has a surface or painted colours. */
export function surfaceMap(asset: TerrainAsset, options: Pick<ReliefOptions, "maxSize"> = {}): ReliefImage {
  const results = draw(false, asset, options);
  const [width, height] = results.pair();
  return { width, height, pixels: new Uint8ClampedArray(results.array<Uint8Array<ArrayBuffer>>().buffer) };
}
