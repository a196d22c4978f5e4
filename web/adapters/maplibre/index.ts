/** `terrane/maplibre`: a terrain as a `raster-dem` source of MapLibre GL JS. */
export { createDemSource } from "./source.js";
export type * from "./types.js";
