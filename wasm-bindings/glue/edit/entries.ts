/** The parts of a step of the history. */
import type { PackedInstances, TerrainAsset } from "../asset/types.js";
import { instancesArgs, readInstances } from "../asset/values.js";
import { call } from "../runtime/call.js";
import type { Rect } from "../runtime/types.js";
import { blankMapOf, holderOf, PAINT_MAPS, terrainArgs, type MapName } from "./maps.js";
import type { Done, Operation } from "./operations.js";
import type { EditableTerrain } from "./types.js";

export interface Entry {
  /** The most that it holds, whether done or undone. */
  readonly bytes: number;
  /** Undoes it if it is done, and redoes it if not. A failure changes nothing. */
  flip(asset: EditableTerrain): void;
  /** Of work in place: where it lies, and the record of its samples. Any other entry but a `portrait` replaces fields. */
  readonly inPlace?: { rect: Rect; record: Uint8Array | null };
  readonly replaces?: Replacement;
  /** Of work that was done by operations, whose form outlasts other editors' work already. */
  readonly portrait?: { operations: Operation[]; done: Done[] };
}

/**
 * How new fields stand to the old. `"range"`: they keep their metres. `"grid"`: no sample is where it was. `"holes"`: the
 * layers are the same but for instances that they lost.
 */
export type Replacement = "range" | "grid" | "holes";

/** A rough price of the objects round the bytes. */
export const OVERHEAD = 128;

/** Flips the entries in the order given, or else none of them. */
export function flipAll(entries: readonly Entry[], asset: EditableTerrain): void {
  let done = 0;
  try {
    for (const entry of entries) {
      entry.flip(asset);
      done++;
    }
  } catch (error) {
    for (const entry of entries.slice(0, done).reverse()) entry.flip(asset);
    throw error;
  }
}

/** For entries that were flipped only to look at the terrain. A failure here would leave it so, and gets a second try. */
export function flipBack(entries: readonly Entry[], asset: EditableTerrain): void {
  try {
    flipAll(entries, asset);
  } catch {
    flipAll(entries, asset);
  }
}

function recordEntry(record: Uint8Array): Entry {
  return {
    bytes: OVERHEAD + record.length,
    flip: (asset) => void call("record_swap", [...terrainArgs(asset), record]),
  };
}

/** Entries that were done in this order, as one. */
export function joinedEntry(entries: readonly Entry[]): Entry {
  const parts = [...entries].reverse();
  return {
    bytes: parts.reduce((total, part) => total + part.bytes, 0),
    flip(asset) {
      flipAll(parts, asset);
      parts.reverse();
    },
  };
}

/** Samples and instances that were changed in place, and then the splices of layers. Already done. */
export function inPlaceEntry(rect: Rect, record: Uint8Array | null, splices: Entry[]): Entry {
  return {
    ...joinedEntry([...(record ? [recordEntry(record)] : []), ...splices]),
    inPlace: { rect, record },
  };
}

/** Instances that were added to a layer, and so are `present`; or else taken from it. */
export function spliceEntry(index: number, splice: Uint8Array, present: boolean): Entry {
  return {
    bytes: OVERHEAD + splice.length,
    flip(asset) {
      const layer = asset.layers?.[index] as PackedInstances;
      const args = [...instancesArgs(layer, `layers[${index}]`), splice, !present];
      Object.assign(layer, readInstances(call("instances_splice", args)));
      present = !present;
    },
  };
}

/** Replaces the asset's soil, and holds only the blocks that differ. Not yet done. */
export function soilEntry(old: Uint8Array, fresh: Uint8Array): Entry {
  return deltaEntry([
    call("bytes_between", [old, fresh]).array(),
    call("bytes_between", [fresh, old]).array(),
  ]);
}

function deltaEntry(deltas: [next: Uint8Array, other: Uint8Array]): Entry {
  return {
    bytes: OVERHEAD + deltas[0].length + deltas[1].length,
    flip(asset) {
      asset.soil = call("bytes_apply", [asset.soil ?? null, deltas[0]]).array<Uint8Array>();
      deltas.reverse();
    },
  };
}

/** Exchanges an object's properties with `values`. One that is undefined there is deleted. */
function exchange(holder: object, values: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(values)) {
    values[key] = Reflect.get(holder, key);
    if (value === undefined) Reflect.deleteProperty(holder, key);
    else Reflect.set(holder, key, value);
  }
}

/** Gives the asset a map that it lacks. While it is undone, it holds none. Not yet done. */
export function blankEntry(name: MapName): Entry {
  let absent: Record<string, unknown> | undefined;
  return {
    bytes: OVERHEAD,
    flip(asset) {
      const values = absent ?? { [name]: blankMapOf(asset, name) };
      exchange(holderOf(asset, name) as object, values);
      absent = absent ? undefined : values;
    },
  };
}

function arraysIn(value: unknown, found = new Set<ArrayBufferView>()): Set<ArrayBufferView> {
  if (ArrayBuffer.isView(value)) return found.add(value);
  if (typeof value === "object" && value !== null)
    for (const part of Object.values(value)) arraysIn(part, found);
  return found;
}

function bytesOnlyIn(own: Set<ArrayBufferView>, other: Set<ArrayBufferView>): number {
  return [...own].reduce((total, values) => total + (other.has(values) ? 0 : values.byteLength), 0);
}

type Fields = Partial<TerrainAsset>;
type Twins = [live: object, held: object, key: string];

/**
 * Old and new layers or surfaces may share arrays that other entries replace, such as `pos`. Whichever comes back into
 * the asset must take those over from its twin.
 */
function twinsOf(old: Fields, fresh: Fields): Twins[] {
  const twins: Twins[] = [];
  for (const name of PAINT_MAPS)
    if (old.surface?.[name] && old.surface[name] === fresh.surface?.[name])
      twins.push([old.surface, fresh.surface, name]);
  for (const layer of fresh.layers ?? []) {
    const twin = old.layers?.find(({ pos }) => pos === layer.pos);
    if (twin) twins.push([twin, layer, "pos"], [twin, layer, "attr"]);
  }
  return twins;
}

/** Replaces fields of the asset, and deletes those that are undefined. Not yet done. */
export function fieldsEntry(asset: EditableTerrain, fields: Fields, replaces?: Replacement): Entry {
  const held = { ...fields };
  const old = Object.fromEntries(Object.keys(held).map((key) => [key, Reflect.get(asset, key)]));
  const [before, after] = [arraysIn(old), arraysIn(held)];
  return exchanging(
    held,
    twinsOf(old, held),
    Math.max(bytesOnlyIn(before, after), bytesOnlyIn(after, before)),
    replaces,
  );
}

function exchanging(held: Fields, twins: Twins[], bytes: number, replaces?: Replacement): Entry {
  return {
    replaces,
    bytes: OVERHEAD + bytes,
    flip(asset) {
      for (const pair of twins) {
        const [live, other, key] = pair;
        Reflect.set(other, key, Reflect.get(live, key));
        [pair[0], pair[1]] = [other, live];
      }
      exchange(asset, held);
    },
  };
}
