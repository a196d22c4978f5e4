/** Woods and clearings. terrane/woods.h says what the numbers mean. */
import { TRN_DWELLER_SETTINGS } from "../generated/lists.js";
import type { Surface } from "../mesh/surface-types.js";
import { surfaceArgs, surfaceOf } from "../mesh/surface-values.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs, settingArgs } from "../runtime/values.js";
import { call } from "./module.js";

export type Dweller = Partial<Record<keyof typeof TRN_DWELLER_SETTINGS, number>>;

export interface Woods {
  seed: string;
  spacing: number;
  standSize: number;
  share: number;
  fade: number;
  sea: number;
  dwellers: Dweller[];
}

/** The surface with the woods' floors painted on it, and each dweller's instances. */
export function growWoods(
  field: Heightfield,
  layers: Surface["layers"],
  { seed, spacing, standSize, share, fade, sea, dwellers }: Woods,
): { surface: Surface; instances: Float64Array[] } {
  const results = call("woods_grow", [
    ...fieldArgs(field),
    ...surfaceArgs({ layers }),
    seed,
    ...[spacing, standSize, share, fade, sea, dwellers.length],
    ...dwellers.flatMap((dweller) => settingArgs(TRN_DWELLER_SETTINGS, dweller)),
  ]);
  return {
    surface: surfaceOf(layers, { weights: results.array(), weightLayers: results.array() }),
    instances: dwellers.map(() => results.array()),
  };
}
