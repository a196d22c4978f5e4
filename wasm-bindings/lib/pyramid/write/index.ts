export { writePmtiles } from "./archive.js";
export { createMapTiler, type MapTiler } from "./tiler.js";
export type * from "./types.js";
