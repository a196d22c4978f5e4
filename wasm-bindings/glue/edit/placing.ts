/** Placing, moving and removing one instance. See terrane/placing.h. */
import { TRN_INSTANCE_SETTINGS } from "../generated/lists.js";
import { parseId, readId, type InstanceId } from "../instances/ids.js";
import type { Stands } from "../instances/stands.js";
import type { InstanceFields, TerrainInstance } from "../instances/types.js";
import { call } from "../runtime/call.js";
import { finite, indexAmong, knownOptions, numbers, object, refusal } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { optionsOf, settingArgs } from "../runtime/values.js";
import { namesOf } from "./brush.js";
import { deltaOf } from "./delta.js";
import type { Ground } from "./ground.js";
import type { OperationOf } from "./operations.js";

export type Placing = OperationOf<"instance">;

/** What placings are made on. */
export interface Setting {
  readonly ground: Ground;
  readonly stands: Stands;
  /** A `trn_edit_target` that has the ground at a point of a brush's metres. */
  targetAt(x: number, z: number): Argument[];
  /** Refuses a cell that cannot hold an instance. */
  expectCell?(x: number, z: number): void;
}

function placingOf({ ground }: Setting, id: InstanceId, items: Uint8Array, forgets: boolean): Placing {
  return {
    kind: "instance",
    id,
    forgets,
    delta: deltaOf({ blocks: [], items }, ground.itemsBasis, ground.frame),
  };
}

/** @param old The instance and the items that remove it, unless it is new. */
function put(
  setting: Setting,
  layer: number,
  id: InstanceId,
  fields: InstanceFields,
  old?: [instance: TerrainInstance, items: Uint8Array],
): Placing | null {
  const { color, tilt } = knownOptions(object(fields, "fields"), [
    ...optionsOf(TRN_INSTANCE_SETTINGS),
    "color",
    "tilt",
  ]);
  const [x, z] = (["x", "z"] as const).map((key) =>
    finite(fields[key] === undefined ? old?.[0][key] : fields[key], key),
  ) as [number, number];
  const [centerX, centerZ] = setting.ground.center;
  const args = [
    ...settingArgs(TRN_INSTANCE_SETTINGS, { ...fields, x: x - centerX, z: z - centerZ }),
    ...(color === undefined ? [NaN, NaN, NaN] : numbers(color, "color", 3)),
    ...(tilt === undefined ? [NaN, NaN] : numbers(tilt, "tilt", 2)),
  ];
  const results = call("placing_put", [...setting.targetAt(x, z), layer, ...id, old?.[1] ?? null, ...args]);
  const [own, items, forgets] = [readId(results), results.array<Uint8Array | null>(), results.flag()];
  setting.expectCell?.(...results.pair());
  return items && placingOf(setting, own, items, forgets);
}

function take(setting: Setting, id: InstanceId): [instance: TerrainInstance, items: Uint8Array] | undefined {
  const instance = setting.stands.get(id);
  if (!instance) return undefined;
  const { x, z, layerIndex } = instance;
  return [instance, call("placing_take", [...setting.targetAt(x, z), layerIndex, ...id]).array()];
}

export function placement(setting: Setting, layer: number | string, fields: InstanceFields): Placing {
  const { stands } = setting;
  const index = indexAmong(layer, "layer", namesOf(stands.layers));
  return put(setting, index, [stands.labelOf(index), 0, 0, 0, 0, 0], fields) as Placing;
}

/** Null if nothing would change. */
export function movement(setting: Setting, given: string, fields: InstanceFields): Placing | null {
  const id = parseId(given);
  const old = take(setting, id);
  if (!old)
    throw refusal("out_of_range", "id", "names no instance of the terrain. It may have been removed.");
  return put(setting, old[0].layerIndex, id, fields, old);
}

/** Null if there is no such instance. */
export function removal(setting: Setting, given: string): Placing | null {
  const id = parseId(given);
  const old = take(setting, id);
  return old ? placingOf(setting, id, old[1], false) : null;
}
