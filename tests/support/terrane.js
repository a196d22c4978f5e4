/** The built package, for tests/bench: a folder with its own package.json cannot import the root's by name. */
export * from "terrane";
export * as planet from "terrane/planet";
export * as soil from "terrane/soil";
export { validate } from "terrane/validate";

export const wasmUrl = new URL(import.meta.resolve("terrane/terrane.wasm"));
