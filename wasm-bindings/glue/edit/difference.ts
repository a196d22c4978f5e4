/** The operations that turn one terrain's fields into another's. */
import type { TerrainLayer } from "../asset/types.js";
import { LAYER_KEYS } from "../asset/values.js";
import { labelAfter, labelsOf } from "../instances/ids.js";
import { packTerrain } from "../pack/container.js";
import { areEqual } from "../runtime/arrays.js";
import { call } from "../runtime/call.js";
import { hashOf } from "../runtime/hashes.js";
import { blocksBetween, deltaOf, isVoid, itemsBetween, mapsOf, type Contents } from "./delta.js";
import type { Replacement } from "./entries.js";
import { rangeFields } from "./fields.js";
import { marksOf } from "./labels.js";
import { MAP_NAMES, wholeRect } from "./maps.js";
import {
  basisOf,
  FIELD_KEYS,
  fieldOperation,
  headerOf,
  packField,
  packHeader,
  type FieldKey,
  type Operation,
} from "./operations.js";
import { surveyOf } from "./target.js";
import type { EditableTerrain } from "./types.js";

export interface Comparison {
  /** Whether the operations are to leave what has changed since `before`. */
  guarded: boolean;
  replaces?: Replacement;
  /** A world's labels last, whereas an asset's follow its layers' names. */
  labelOf?: (layer: TerrainLayer) => number;
}

/** A copy that later changes of fields, and of their layers' and surface's, do not reach. */
export function held(terrain: EditableTerrain): EditableTerrain {
  const layers = terrain.layers?.map((layer) => ({ ...layer }));
  return { ...terrain, layers, surface: terrain.surface && { ...terrain.surface } };
}

export const snapshotOf = (terrain: EditableTerrain): Uint8Array => packTerrain(terrain, { exact: true });

export const rangeHash = ({ base = 0, height }: EditableTerrain): number =>
  hashOf(new Uint8Array(Float64Array.of(base, height).buffer));

/** That of no soil differs from that of no bytes. */
export const soilHash = (soil: Uint8Array | undefined): number => (soil ? hashOf(soil) : 0);

export function soilOperation(before: Uint8Array | undefined, after: Uint8Array | undefined): Operation {
  const delta = after ? call("bytes_between", [before ?? null, after]).array<Uint8Array>() : null;
  return { kind: "soil", delta, expected: soilHash(before) };
}

function fieldOperations(
  before: EditableTerrain,
  after: EditableTerrain,
  keys: FieldKey[],
  guarded: boolean,
): Operation[] {
  return keys.flatMap((key): Operation[] => {
    if (before[key] === after[key] && (key !== "size" || before.sizeZ === after.sizeZ)) return [];
    const [old, operation] = [packField(before, key), fieldOperation(before, after, key)];
    if (areEqual(old, operation.value)) return [];
    const names = after.biomeNames ?? [];
    const grows =
      (before.biomeNames ?? []).every((name, i) => name === names[i]) && new Set(names).size === names.length;
    if (key === "biomeNames" && grows) return [{ kind: "names", names }];
    return [{ ...operation, expected: guarded ? hashOf(old) : undefined }];
  });
}

/** For each new layer, the old one that it is, if any. They are in the same order. */
function pairsOf(
  old: TerrainLayer[],
  fresh: TerrainLayer[],
  { replaces, labelOf }: Comparison,
): (TerrainLayer | undefined)[] {
  if (replaces) return old;
  let next = 0;
  return fresh.map(({ name, pos, attr }) => {
    const isIt = (layer: TerrainLayer, i: number): boolean =>
      i >= next &&
      (layer.pos === pos || (!labelOf && layer.name === name)) &&
      areEqual(layer.pos, pos) &&
      areEqual(layer.attr, attr);
    const index = old.findIndex(isIt);
    next = Math.max(next, index + 1);
    return old[index];
  });
}

/** Adds the operations on the layers themselves, and returns the instances that the layers which stay had. */
function layerOperations(
  before: EditableTerrain,
  after: EditableTerrain,
  { guarded, replaces, labelOf }: Comparison,
  operations: Operation[],
): Contents["items"] {
  const [list, fresh] = [[...(before.layers ?? [])], after.layers ?? []];
  const pairs = pairsOf([...list], fresh, { guarded, replaces, labelOf });
  const labelAt = (i: number, layer: TerrainLayer): number =>
    labelOf?.(layer) ?? labelAfter(list.slice(0, i), layer.name);
  for (const [i, layer] of [...list.entries()].reverse()) {
    if (pairs.includes(layer)) continue;
    const label = labelAt(i, layer);
    // A guarded removal spares a layer that has instances, so its own go first.
    const own =
      guarded && layer.count > 0
        ? surveyOf({ ...before, layers: [layer] }, [label], wholeRect(before))
        : null;
    if (own)
      operations.push({
        ...deltaOf({ blocks: [], items: itemsBetween(own, null) }, basisOf(before)),
        guarded,
      });
    operations.push({
      kind: "layer",
      label,
      header: null,
      expected: guarded ? hashOf(packHeader(layer)) : undefined,
    });
    list.splice(i, 1);
  }
  for (const [i, layer] of fresh.entries()) {
    const old = pairs[i];
    if (!old) {
      const label = labelOf?.(layer) ?? labelAfter(list, layer.name);
      operations.push({ kind: "layer", label, ...headerOf(undefined, layer), index: i });
      list.splice(i, 0, layer);
    } else if (LAYER_KEYS.some((key) => layer[key] !== old[key])) {
      const [was, change] = [packHeader(old), headerOf(old, layer)];
      const expected = guarded ? hashOf(was) : undefined;
      if (!areEqual(was, change.header ?? undefined))
        operations.push({ kind: "layer", label: labelAt(i, old), ...change, expected });
      list[i] = layer;
    }
  }
  if (labelOf) return null;
  // Those that stay as they are on the same ground need no survey.
  const isStill = !replaces && before.heights === after.heights && before.holes === after.holes;
  const survey = (terrain: EditableTerrain, layers: (TerrainLayer | undefined)[]): Uint8Array | null => {
    const labels = labelsOf(fresh).filter((_, i) => layers[i]);
    return surveyOf(
      { ...terrain, layers: layers.filter((layer) => layer !== undefined) },
      labels,
      wholeRect(terrain),
    );
  };
  if (isStill)
    return itemsBetween(
      null,
      survey(
        after,
        fresh.map((layer, i) => (pairs[i] ? undefined : layer)),
      ),
    );
  return itemsBetween(survey(before, pairs), survey(after, fresh));
}

/** For terrains with the same samples and chunks. */
function partwise(before: EditableTerrain, after: EditableTerrain, how: Comparison): Operation[] {
  const { guarded } = how;
  const [from, to] = [mapsOf(before), mapsOf(after)];
  // What the maps refer to is there before they are written, and goes after.
  const isLate = (key: FieldKey): boolean =>
    key === "surface"
      ? !after.surface
      : key === "biomeNames" && (after.biomeNames?.length ?? 0) < (before.biomeNames?.length ?? 0);
  const presence = (present: boolean): Operation[] =>
    MAP_NAMES.filter((name) => !to[name] !== present && !from[name] === present).map((name) => ({
      kind: "map",
      name,
      present,
      guarded,
    }));
  const operations = [
    ...fieldOperations(
      before,
      after,
      FIELD_KEYS.filter((key) => !isLate(key)),
      guarded,
    ),
    ...presence(true),
  ];
  const items = layerOperations(before, after, how, operations);
  const contents = { blocks: blocksBetween(from, to, wholeRect(after)), items };
  const { biomeNames = [] } = isLate("biomeNames") ? before : after;
  if (!isVoid(contents))
    operations.push({
      ...deltaOf(contents, { ...basisOf(after), biomeNames, layers: items ? marksOf(after) : undefined }),
      guarded,
    });
  operations.push(...presence(false), ...fieldOperations(before, after, FIELD_KEYS.filter(isLate), guarded));
  if (before.soil !== after.soil) operations.push(soilOperation(before.soil, after.soil));
  return operations;
}

/** Every copy converts what it has, so others' work keeps its metres. What the rounding would miss follows. */
function rangewise(before: EditableTerrain, after: EditableTerrain, guarded: boolean): Operation[] {
  const range = { base: after.base ?? 0, height: after.height };
  const conversion: Operation = {
    kind: "range",
    ...range,
    expected: guarded ? rangeHash(before) : undefined,
  };
  if (!guarded) return [conversion];
  const converted = { ...before, ...rangeFields(before, range) };
  return [conversion, ...partwise(converted, after, { guarded, replaces: "range" })];
}

export function operationsBetween(
  before: EditableTerrain,
  after: EditableTerrain,
  how: Comparison,
): Operation[] {
  const [old, fresh] = [basisOf(before), basisOf(after)];
  if (
    how.replaces === "grid" ||
    old.columns !== fresh.columns ||
    old.rows !== fresh.rows ||
    before.chunkRes !== after.chunkRes
  )
    return [
      {
        kind: "whole",
        snapshot: snapshotOf(after),
        expected: how.guarded ? hashOf(snapshotOf(before)) : undefined,
      },
    ];
  if (how.replaces !== "range") return partwise(before, after, how);
  try {
    return rangewise(before, after, how.guarded);
  } catch (error) {
    // Ground that was outside 0..1 does not fit its own range again.
    if ((error as { code?: string }).code !== "value_out_of_range") throw error;
    return operationsBetween(before, after, { ...how, replaces: "grid" });
  }
}
