/** Tile pyramids. What is exported here is kept for good. */
export { isPyramid, openPyramidSource, type PyramidSource } from "./source.js";
export { loadPyramid, type PyramidStitchOptions } from "./stitch.js";
export type * from "./stream-types.js";
export { openPyramid, type PyramidStream } from "./stream.js";
export type * from "./types.js";
