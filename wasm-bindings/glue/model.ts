/** A user's model as a layer. See terrane/model.h. It has a module of its own, so lib/ reaches this only through `import()`. */
import { readImages } from "./asset/detail-values.js";
import type { TerrainLayer } from "./asset/types.js";
import { readLayer } from "./asset/values.js";
import { WASM, type CallName, type Exports } from "./generated/model.js";
import { callerOf } from "./runtime/call.js";
import { embedded } from "./runtime/core.js";
import type { NoteOptions } from "./runtime/types.js";

export const module = /* @__PURE__ */ embedded<Exports>("model", WASM);
const call = /* @__PURE__ */ callerOf<CallName>(module);

/** As `trn_model_options`, with NaN for a number that is not given. */
export type ModelSettings = [height: number, maxTriangles: number, levels: boolean, keepOrigin: boolean];

export function decodeModel(bytes: Uint8Array, settings: ModelSettings, options: NoteOptions): TerrainLayer {
  const results = call("model_read", [bytes, ...settings], options);
  return readLayer(results, readImages(results));
}
