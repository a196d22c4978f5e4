/** The WebAssembly module of `terrane/presets`, which is compiled on first use. exports/nature/ holds its shims. */
import { WASM, type CallName, type Exports } from "../generated/nature.js";
import { callerOf } from "../runtime/call.js";
import { embedded } from "../runtime/core.js";

export const core = /* @__PURE__ */ embedded<Exports>("terrane/presets", WASM);
export const call = /* @__PURE__ */ callerOf<CallName>(core);
