/** `terrane/presets`: named landscapes, ground materials and plants, and heightmaps fitted to game engines. */
export {
  ENGINES,
  fitEngine,
  type EngineFit,
  type EngineName,
  type FitEngineOptions,
} from "../presets/engines.js";
export * from "../presets/landscapes.js";
export * from "../presets/materials.js";
export * from "../presets/plants.js";
export type { GroundMaterialImages, GroundMaterialName, PlantName } from "../../glue/nature/nature.js";
