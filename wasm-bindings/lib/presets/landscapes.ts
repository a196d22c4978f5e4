/** Landscapes to start from: options of the generator, with surface layers and plants to suit. */
import { makeTerrainAsset } from "../../glue/asset/asset.js";
import type { TerrainAsset } from "../../glue/asset/types.js";
import type { AutoBand, Surface } from "../../glue/mesh/surface-types.js";
import { generateHeightfield, type GenerateOptions } from "../../glue/noise.js";
import type { GroundMaterialName } from "../../glue/nature/nature.js";
import { callback, choice, flag, object } from "../../glue/runtime/checks.js";
import type { WorldVegetation } from "../world/vegetation.js";
import { ARID, heightsAbove, LOWLAND, temperate, TROPICAL, vegetationOf, type Flora } from "./floras.js";
import { groundLayer } from "./materials.js";

type Layers = Surface["layers"];
type Stated = "resolution" | "size" | "height" | "featureSize" | "roughness" | "ridges" | "erosion";

/** Options of the generator, with surface layers to suit them. */
export interface Landscape {
  title: string;
  shape: GenerateOptions & Record<Stated, number>;
  /** Without one, the range begins at 0 m. */
  hasSea: boolean;
  /** Whether it is level ground, a quarter of the way up its range, on which only the grid's options have an effect. */
  flat?: boolean;
  /** `above` turns a share of the height range into metres, counted from the shore. */
  layers(above: (share: number) => number): Layers;
  /** Its woods and ground cover, if `plants` was asked for. */
  vegetation?: WorldVegetation;
}

/** Options of the generator, which take the place of a landscape's own. */
export interface LandscapeOptions extends GenerateOptions {
  /** Adds woods, bushes, boulders and ground cover. Default: false. */
  plants?: boolean;
}

const banded = (
  name: GroundMaterialName,
  auto: AutoBand,
  changes?: Partial<Layers[number]>,
): Layers[number] => ({
  ...groundLayer(name),
  auto,
  ...changes,
});
const forPainting = (...names: GroundMaterialName[]): Layers =>
  names.map((name) => ({ ...groundLayer(name), paintOnly: true }));

/** The sand lies under the ground, by a share of the range that must leave room for it. */
const lowland = (above: (share: number) => number, sandDepth = 0.15): Layers => [
  groundLayer("grass"),
  banded("dirt", { slopeMin: 0.2 }),
  banded("rock", { slopeMin: 0.35 }),
  banded("sand", { heightMax: above(-sandDepth) }),
  ...forPainting("forest-floor", "needles", "road"),
];

const LANDSCAPES: Record<LandscapeName, Landscape & { flora: Flora }> = {
  island: {
    title: "Island",
    shape: {
      resolution: 1025,
      size: 8192,
      height: 1650,
      featureSize: 2300,
      octaves: 8,
      roughness: 0.56,
      ridges: 0.8,
      erosion: 0.7,
    },
    hasSea: true,
    layers: (above) => [
      groundLayer("grass"),
      banded("sand", { heightMax: above(0.003) }),
      banded("rock", { slopeMin: 0.33 }),
      banded("snow", { heightMin: above(0.41), slopeMax: 0.4 }),
      banded(
        "dry-grass",
        { heightMin: above(0.32), heightMax: above(0.35), slopeMax: 0.16 },
        { color: "#787446" },
      ),
      banded("scree", { heightMin: above(0.3), heightMax: above(0.36), slopeMin: 0.25, slopeMax: 0.26 }),
      banded("cliff", { slopeMin: 0.5 }),
      ...forPainting("forest-floor", "needles", "dirt", "road"),
    ],
    flora: temperate(0.075, 0.26),
  },
  tropical: {
    title: "Tropical isle",
    shape: {
      resolution: 1025,
      size: 6144,
      height: 420,
      featureSize: 900,
      octaves: 7,
      roughness: 0.52,
      ridges: 0.6,
      erosion: 0.6,
      seaLevel: 0.25,
    },
    hasSea: true,
    layers: (above) => [
      { ...groundLayer("grass"), color: "#56742c" },
      banded("sand", { heightMax: above(0.008) }, { color: "#e0d2ae" }),
      banded("rock", { slopeMin: 0.3 }),
      banded("dirt", { heightMin: above(0.6) }),
      banded("cliff", { slopeMin: 0.48 }),
      ...forPainting("forest-floor", "road"),
    ],
    flora: TROPICAL,
  },
  mountains: {
    title: "Mountains",
    shape: {
      resolution: 1025,
      size: 8192,
      height: 2400,
      featureSize: 3400,
      octaves: 8,
      roughness: 0.54,
      ridges: 1,
      erosion: 0.8,
      island: 0,
    },
    hasSea: false,
    layers: (above) => [
      groundLayer("grass"),
      banded("dry-grass", { heightMin: above(0.22) }, { color: "#787446" }),
      banded("rock", { slopeMin: 0.3 }),
      banded("snow", { heightMin: above(0.36), slopeMax: 0.38 }),
      banded("scree", { heightMin: above(0.18), heightMax: above(0.3), slopeMin: 0.23, slopeMax: 0.24 }),
      banded("cliff", { slopeMin: 0.48 }),
      ...forPainting("forest-floor", "needles", "dirt", "road"),
    ],
    flora: temperate(0.02, 0.16),
  },
  hills: {
    title: "Hills",
    shape: {
      resolution: 513,
      size: 2048,
      height: 260,
      featureSize: 900,
      octaves: 6,
      roughness: 0.42,
      ridges: 0.1,
      erosion: 0.35,
      island: 0,
    },
    hasSea: false,
    layers: (above) => lowland(above, 0.1),
    flora: LOWLAND,
  },
  desert: {
    title: "Desert",
    shape: {
      resolution: 1025,
      size: 4096,
      height: 620,
      featureSize: 1500,
      octaves: 7,
      roughness: 0.5,
      ridges: 0.5,
      erosion: 1,
      warp: 0.8,
      island: 0,
      seaLevel: 0.05,
    },
    hasSea: false,
    layers: (above) => [
      { ...groundLayer("dirt"), color: "#b89064" },
      banded("sand", { heightMax: above(0.1) }, { color: "#dcbe8c" }),
      banded("cliff", { slopeMin: 0.2 }, { name: "rock", color: "#966c52" }),
      banded("dry-grass", { heightMin: above(0.5), slopeMax: 0.05 }, { name: "scrub" }),
      ...forPainting("cracked-earth", "road"),
    ],
    flora: ARID,
  },
  site: {
    title: "Building site",
    shape: {
      resolution: 257,
      size: 128,
      height: 64,
      featureSize: 130,
      octaves: 4,
      roughness: 0.35,
      ridges: 0.1,
      erosion: 0.1,
      island: 0,
      seaLevel: 0.25,
    },
    hasSea: false,
    layers: lowland,
    flora: LOWLAND,
  },
  flat: {
    title: "Flat",
    shape: {
      resolution: 513,
      size: 1024,
      height: 400,
      featureSize: 512,
      roughness: 0,
      ridges: 0,
      erosion: 0,
      octaves: 1,
      seaLevel: 0.25,
    },
    hasSea: false,
    flat: true,
    layers: lowland,
    flora: LOWLAND,
  },
};

/** The name of a built-in landscape. */
export type LandscapeName = "island" | "tropical" | "mountains" | "hills" | "desert" | "site" | "flat";
/** The name of every landscape. */
export const LANDSCAPE_NAMES = Object.keys(LANDSCAPES) as LandscapeName[];

/** The definition of a landscape, which `writeWorld` takes as a recipe. */
export function landscapeOf(name: LandscapeName, options: LandscapeOptions = {}): Landscape {
  choice(name, "name", LANDSCAPE_NAMES);
  const { flora, ...own } = LANDSCAPES[name];
  const { plants = false, ...changes } = object(options, "options");
  const shape = { ...own.shape, ...changes } as Landscape["shape"];
  const layers: Landscape["layers"] = (above) => own.layers(callback(above, "above"));
  return {
    ...own,
    shape,
    layers,
    ...(flag(plants, "plants") && { vegetation: vegetationOf(flora, shape, own.hasSea, layers) }),
  };
}

/** Generates a landscape as an asset, whose surface layers name built-in materials. */
export function makeLandscape(name: LandscapeName, options: LandscapeOptions = {}): TerrainAsset {
  const landscape = landscapeOf(name, options);
  const { shape, hasSea, flat, vegetation } = landscape;
  const field = generateHeightfield({ base: hasSea ? undefined : 0, ...shape });
  if (flat) field.heights.fill(field.seaLevel);
  const { instances = [], ...paint } = vegetation?.grow(field) ?? {};
  return makeTerrainAsset({
    ...field,
    seaLevel: hasSea ? field.seaLevel : -1,
    surface: { layers: landscape.layers(heightsAbove(field)), ...paint },
    layers: vegetation?.layers.map((layer, i) => ({ ...layer, instances: instances[i] ?? [] })),
  });
}
