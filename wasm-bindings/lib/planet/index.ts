/** `terrane/planet`: whole worlds. What is exported here is kept for good. */
export { sampleNoise, type BodyNoiseProfile, type SampleNoiseOptions } from "./profile.js";
export { createBody, type Body } from "./body.js";
export type * from "./body-types.js";
export { BODY_PALETTES, type BodyColor, type BodyPalette } from "./palettes.js";
export { createZoomMap, type ZoomMap } from "./zoom.js";
export type { ZoomFieldOptions, ZoomFrame, ZoomLayer, ZoomOptions, ZoomView } from "./zoom-types.js";
