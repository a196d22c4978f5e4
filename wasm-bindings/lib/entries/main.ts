/** The main entry. What is exported here is kept for good. */
export * from "../../glue/asset/asset.js";
export * from "../../glue/asset/bake.js";
export * from "../../glue/asset/build.js";
export * from "../../glue/asset/colliders.js";
export * from "../../glue/asset/component.js";
export type { CoverRules } from "../../glue/asset/cover-rules.js";
export * from "../../glue/asset/ids.js";
export * from "../../glue/asset/overview.js";
export type { PlacedInstances } from "../../glue/asset/placed.js";
export type * from "../../glue/asset/types.js";
export * from "../../glue/asset/water.js";
export * from "../../glue/mesh/columns.js";
export { crsToWkt } from "../open/crs/load.js";
export { createEditor } from "../../glue/edit/create.js";
export { terrainEditsSince, type TerrainEdits } from "../../glue/edit/log.js";
export type * from "../../glue/edit/types.js";
export { explain } from "../../glue/runtime/explain.js";
export { TerraneError } from "../../glue/runtime/error.js";
export { adaptiveMesh, type AdaptiveMeshOptions, type AdaptiveMethod } from "../../glue/mesh/adaptive.js";
export { toGlb, type GlbOptions } from "../../glue/gltf.js";
export * from "../../glue/field.js";
export type { ErrorCode } from "../../glue/generated/codes.js";
export * from "../../glue/image/png16.js";
export { encodeImage } from "../../glue/image/rgba.js";
export { readModel, type Model, type ReadModelOptions } from "../open/model.js";
export type { FileLocation } from "../open/file-at.js";
export { decodeImage } from "../open/decode-image.js";
export { detectFormat, readHeightmap, type FileFormat } from "../../glue/image/read.js";
export type {
  BuildOptions,
  ImportOptions,
  ReadHeightmapOptions,
  RgbOptions,
} from "../../glue/image/options.js";
export { redactUrl } from "../io/redact.js";
export type { FetchLike } from "../io/request.js";
export * from "../../glue/image/write.js";
export * from "../../glue/pack/json.js";
export * from "../../glue/mesh/chunks.js";
export type { GroundMaps } from "../../glue/mesh/ground-maps.js";
export * from "../../glue/mesh/ground-textures.js";
export * from "../../glue/mesh/metres.js";
export * from "../../glue/mesh/morph.js";
export { createMesher, type Mesher } from "../../glue/mesher/mesher.js";
export type * from "../../glue/mesher/types.js";
export { cutoutMipmaps, plantParts } from "../../glue/scenery/prototype.js";
export type * from "../../glue/scenery/vegetation-types.js";
export { bakeImpostor } from "../scenery/impostor.js";
export { createVegetation, type Vegetation, type VegetationSelectOptions } from "../scenery/vegetation.js";
export { generateHeightfield, type GenerateOptions } from "../../glue/noise.js";
export { findTerrain, isPyramid, type FindTerrainOptions, type TerrainLocation } from "../open/find.js";
export type { FoundTerrain } from "../open/found.js";
export type { FileMap } from "../io/held.js";
export { matchTemplate } from "../io/template.js";
export { decodeText } from "../../glue/runtime/text.js";
export { readTerrain, type ReadTerrainOptions } from "../open/read.js";
export { readMask, readSplatMaps, type ReadMaskOptions, type ReadSplatMapsOptions } from "../masks/read.js";
export { OUTPUT_FORMATS } from "../write/formats.js";
export type {
  OutputFormat,
  TerrainPart,
  WriteTerrainOptions,
  WrittenFile,
  WrittenTerrain,
} from "../write/types.js";
export { writeTerrain } from "../write/write.js";
export * from "../../glue/pack/container.js";
export * from "../../glue/image/preview.js";
export * from "../../glue/image/surface-map.js";
export type * from "../../glue/pyramid/types.js";
export { openPyramidSource, type PyramidSource } from "../open/pyramid/source.js";
export { loadPyramid, type PyramidStitchOptions } from "../open/pyramid/stitch.js";
export type * from "../stream/pyramid/types.js";
export { openPyramid, type PyramidStream } from "../stream/pyramid/stream.js";
export type * from "../open/pyramid/types.js";
export type * from "../stream/world/types.js";
export { openWorld, type World } from "../stream/world/world.js";
export { findSource, type FoundSource } from "../source/find.js";
export { openSource, type TerrainSource } from "../source/source.js";
export type * from "../source/types.js";
export { writePmtiles } from "../tiler/archive.js";
export { buildPyramid, buildShard } from "../tiler/run/build.js";
export type { BuiltPyramid } from "../tiler/run/built.js";
export { mergeShards } from "../tiler/run/merge.js";
export type * from "../tiler/run/types.js";
export { createMapTiler, type MapTiler } from "../tiler/tiler.js";
export type * from "../tiler/types.js";
export * from "../../glue/terrain-query.js";
export * from "../../glue/instances/find.js";
export type * from "../../glue/instances/types.js";
export type { QueriedTerrain, TerrainEntry } from "../../glue/query/scene.js";
export * from "../../glue/scenery/cover.js";
export * from "../../glue/asset/regrid.js";
export { init, type WasmSource } from "../io/loader.js";
export { memoryUsage } from "../../glue/runtime/core.js";
export type * from "../../glue/mesh/surface-types.js";
export * from "../../glue/descriptor/parse.js";
export * from "../open/grid/stitch.js";
export type * from "../stream/grid/types.js";
export { openTerrain, type TerrainStream } from "../stream/grid/stream.js";
export type { TileSourceOptions } from "../open/supply.js";
export * from "../../glue/grid/tiler.js";
export type * from "../../glue/descriptor/types.js";
export type * from "../../glue/runtime/types.js";
export type { PoolOptions } from "../workers/pool.js";
export { describeWorld, type WorldDescription } from "../open/world/describe.js";
export { indexedDbStore } from "../world/indexed-db-store.js";
export { memoryStore } from "../world/memory-store.js";
export type { WorldLocation } from "../open/world/locations.js";
export type { ReadWorldOptions } from "../open/world/read.js";
export type { WorldStore } from "../open/world/types.js";
export type * from "../world/types.js";
export { writeWorld } from "../world/write.js";
export type { WorldVegetation } from "../world/vegetation.js";
