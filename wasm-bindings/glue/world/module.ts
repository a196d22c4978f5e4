/** The WebAssembly module of worlds. exports/world/ holds its shims. An entry reaches this file only through `import()`. */
import { WASM, type CallName, type Exports } from "../generated/world.js";
import { callerOf } from "../runtime/call.js";
import { embedded } from "../runtime/core.js";

export const module = /* @__PURE__ */ embedded<Exports>("world", WASM);
export const call = /* @__PURE__ */ callerOf<CallName>(module);
