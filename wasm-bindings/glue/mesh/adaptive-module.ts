/**
 * The WebAssembly module of adaptive meshes and of GLB files, which is compiled on first use. A bundle that makes neither
 * leaves it out. exports/adaptive/ holds its shims.
 */
import { WASM, type CallName, type Exports } from "../generated/adaptive.js";
import { callerOf } from "../runtime/call.js";
import { embedded } from "../runtime/core.js";

export const core = /* @__PURE__ */ embedded<Exports>("adaptive meshes", WASM);
export const call = /* @__PURE__ */ callerOf<CallName>(core);
