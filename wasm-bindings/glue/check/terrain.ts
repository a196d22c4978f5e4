/** Checks of a whole file, field, asset or descriptor. */
import type { TerrainAsset } from "../asset/types.js";
import { assetArgs, instancesArgs } from "../asset/values.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";
import { call } from "./module.js";
import { gaugeArgs, judge, type Gauge, type Verdict } from "./verdicts.js";

/** What is wrong with a file whatever its format, as with a pointer of Git LFS. */
export const checkFile = (bytes: Uint8Array): Verdict[] => judge("check_file", [bytes]);

export const checkField = (field: Heightfield, gauge: Gauge): Verdict[] =>
  judge("check_field", [...gaugeArgs(gauge), ...fieldArgs(field)]);

export const checkCoverage = (field: Heightfield): Verdict[] => judge("check_coverage", fieldArgs(field));

/** @param source Metres at each of the field's samples. */
export const checkSource = (field: Heightfield, source: Float32Array, tolerance: number): Verdict[] =>
  judge("check_source", [...fieldArgs(field), source, tolerance]);

/** Its instances, its water and its soil. */
export const checkContents = (asset: TerrainAsset): Verdict[] =>
  judge("check_asset", assetArgs(asset, [Uint8Array], instancesArgs));

/** The `trn_splats` of a terrain that has `weightLayers`. */
export const OF_ANY_LAYER = 3;

/** @param splats As `trn_splats`. */
export const checkLayers = (
  surface: Parameters<typeof surfaceArgs>[0],
  gauge: Gauge,
  splats: number,
): Verdict[] => judge("check_layers", [...gaugeArgs(gauge), splats, ...surfaceArgs(surface)]);

export const checkBudgets = (descriptor: Uint8Array): Verdict[] => judge("check_budgets", [descriptor]);

/** The line and the column of a JSON pointer's value. */
export const locatePointer = (descriptor: Uint8Array, pointer: string): [number, number] =>
  call("descriptor_locate", [descriptor, pointer]).pair();
