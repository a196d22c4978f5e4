/** Remembers where each chunk's instances lie in a layer, so that a chunk's bake need not read the others. */
import { call } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { Heightfield, Rect } from "../runtime/types.js";
import { fieldArgs, rectArgs } from "../runtime/values.js";
import type { PackedInstances } from "./types.js";
import { instancesArgs } from "./values.js";

/** By `pos` array, and then by chunk grid: assets that are chunked differently may share a layer. */
const known = new WeakMap<Uint16Array, Map<string, Uint32Array>>();

function chunkGrid({ resolution, resolutionZ, chunkRes }: Heightfield): string {
  return [resolution, resolutionZ, chunkRes].join();
}

/** A layer's instances and its runs. The first call for a layer reads all of its positions. */
export function runsArgs(hf: Heightfield, layer: PackedInstances, name: string): Argument[] {
  const args = instancesArgs(layer, name);
  const byGrid = known.get(layer.pos) ?? new Map<string, Uint32Array>();
  const grid = chunkGrid(hf);
  const runs = byGrid.get(grid) ?? call("layer_runs", [...args, ...fieldArgs(hf)]).array<Uint32Array>();
  known.set(layer.pos, byGrid.set(grid, runs));
  return [...args, runs];
}

/** For a layer whose runs the core has given with it. */
export function keepRuns(hf: Heightfield, layer: PackedInstances, runs: Uint32Array): void {
  known.set(layer.pos, new Map([[chunkGrid(hf), runs]]));
}

/** Drops a layer's cached runs, for when any instance may have been moved in place. */
export function forgetRuns(layer: PackedInstances): void {
  known.delete(layer.pos);
}

/** For when instances may have been moved in place out of a rect. It costs those of the rect's chunks. */
export function mendRuns(hf: Heightfield, layer: PackedInstances, name: string, rect: Rect): void {
  const args = instancesArgs(layer, name);
  const runs = known.get(layer.pos)?.get(chunkGrid(hf));
  if (runs) call("layer_runs_mend", [...args, runs, ...fieldArgs(hf), ...rectArgs(rect)]);
}
