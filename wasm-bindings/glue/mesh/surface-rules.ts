/** The rules `on` and `notOn` as they cross. See `trn_layer_role` in terrane/surface.h. */
import { indexAmong, list } from "../runtime/checks.js";
import type { Surface, SurfaceRules } from "./surface-types.js";

export const SURFACE_RULES = ["on", "notOn"] as const;

const [ON, NOT_ON, MOST_LAYERS] = [1, 2, 256];

/**
 * A role for each layer, or null if the rules name none. A name stands for every layer that has it.
 * @param prefix What stands before `on` in a message.
 */
export function rolesArg(
  surface: Pick<Surface, "layers"> | null | undefined,
  { on, notOn }: SurfaceRules,
  prefix = "where.",
): Uint8Array | null {
  if (on === undefined && notOn === undefined) return null;
  const names = (surface?.layers ?? []).map(({ name }) => name);
  const roles = new Uint8Array(MOST_LAYERS).fill(on === undefined ? ON : 0);
  for (const [key, layers, role] of [
    ["on", on, ON],
    ["notOn", notOn, NOT_ON],
  ] as const) {
    for (const layer of layers === undefined ? [] : list(layers, prefix + key)) {
      roles[indexAmong(layer, prefix + key, names)] = role;
      for (const [i, name] of names.entries()) if (name === layer) roles[i] = role;
    }
  }
  // Ground that has no layers is on none of them, and so suits an empty `notOn`.
  return on === undefined && notOn?.length === 0 ? null : roles;
}
