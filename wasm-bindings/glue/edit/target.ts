/** What is edited, as it crosses. exports/terrane/edit_values.c is the other half. */
import { keepRuns, runsArgs } from "../asset/runs.js";
import type { PackedInstances } from "../asset/types.js";
import { readInstances } from "../asset/values.js";
import { call, type Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { Rect } from "../runtime/types.js";
import { rectArgs } from "../runtime/values.js";
import { terrainArgs, wholeRect } from "./maps.js";
import type { EditableTerrain } from "./types.js";

/** What an asset has for a frame. */
export const NO_FRAME: Argument[] = [0];

export function targetArgs(
  asset: EditableTerrain,
  labels: readonly number[] | null,
  spliceOf: (layer: number) => Uint8Array | undefined = () => undefined,
): Argument[] {
  const args = terrainArgs(asset);
  for (const [i, layer] of (asset.layers ?? []).entries())
    args.push(runsArgs(asset, layer, `layers[${i}]`).pop() as Argument, spliceOf(i) ?? null);
  args.push(labels && Uint32Array.from(labels), ...NO_FRAME);
  return args;
}

export const siteArgs = (asset: EditableTerrain, labels: readonly number[]): Argument[] => [
  ...targetArgs(asset, labels),
  ...rectArgs(wholeRect(asset)),
];

/** Gives the asset's layers the instances that a call has left them, and tells of each that has new arrays. */
export function takeLayers(
  asset: EditableTerrain,
  results: Results,
  onReplaced?: (layer: number, before: PackedInstances, splice: Uint8Array, after: PackedInstances) => void,
): void {
  // Only a window has items and their next order.
  results.pair();
  for (const [i, layer] of (asset.layers ?? []).entries()) {
    const { count, pos, attr } = layer;
    const [instances, runs, splice] = [
      readInstances(results),
      results.array<Uint32Array>(),
      results.array<Uint8Array>(),
    ];
    if (instances.pos === pos) continue;
    onReplaced?.(i, { count, pos, attr }, splice, instances);
    keepRuns(asset, Object.assign(layer, instances), runs);
  }
}

/** The instances within a rect, as items. */
export function surveyOf(asset: EditableTerrain, labels: readonly number[], rect: Rect): Uint8Array | null {
  if (labels.length === 0) return null;
  return call("items_survey", [...siteArgs(asset, labels), ...rectArgs(rect)]).array();
}
