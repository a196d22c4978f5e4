/** Tile pyramids. What is exported here is kept for good. */
export { isPyramid, openPyramidSource, type PyramidSource } from "./source.js";
export type * from "./types.js";
