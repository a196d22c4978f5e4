/**
 * The WebAssembly module of the quadtree planner, and of what it samples: a pyramid's tiles and a world's. exports/quadtree/
 * holds its shims. Whatever opens a pyramid or a world waits for `loadQuadtree`, so other pages never download it.
 */
import type { CallName, Exports } from "../generated/quadtree.js";
import { callerOf, type Job } from "../runtime/call.js";
import { embedded, type Core } from "../runtime/core.js";

let instance: (() => Core<Exports>) | undefined;

export async function loadQuadtree(): Promise<void> {
  const { WASM } = await import("../generated/quadtree.js");
  (instance ??= embedded<Exports>("pyramids and worlds", WASM))();
}

export const module = (): Core<Exports> => (instance as () => Core<Exports>)();
export const call = /* @__PURE__ */ callerOf<CallName>(module);

/** A job that reads this thread's memory, and so must run here and at once. */
export type LocalJob<T> = Job<T, CallName> & { here: true };
