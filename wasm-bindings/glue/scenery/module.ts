/** The WebAssembly module of vegetation and ground cover, which is compiled on first use. exports/scenery/ holds its shims. */
import { WASM, type CallName, type Exports } from "../generated/scenery.js";
import { callerOf } from "../runtime/call.js";
import { embedded } from "../runtime/core.js";

export const core = /* @__PURE__ */ embedded<Exports>("scenery", WASM);
export const call = /* @__PURE__ */ callerOf<CallName>(core);
