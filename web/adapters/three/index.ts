/** `terrane/three`. What is exported here is kept for good. */
export { toBufferGeometry } from "./geometry.js";
export type { LayerTextureFactory, LayerTextures } from "./ground/layer-images.js";
export type { LayerMaterialFactory } from "./materials.js";
export type { TerrainEventMap, TerrainRenderer } from "./preparation.js";
export type { TerrainIntersection } from "./raycast.js";
export { StreamObject, type StreamObjectOptions } from "./stream-object.js";
export { TerrainObject, type TerrainObjectOptions } from "./terrain-object.js";
