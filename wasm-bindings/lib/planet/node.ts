/** `terrane/planet` as Node sees it: terrane.wasm is read from disk on first use. */
import "../node.js";

export * from "./index.js";
