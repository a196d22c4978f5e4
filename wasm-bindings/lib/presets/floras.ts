/** What grows in each kind of landscape. */
import type { CoverRules } from "../../glue/asset/cover-rules.js";
import type { Surface } from "../../glue/mesh/surface-types.js";
import type { PlantName } from "../../glue/nature/nature.js";
import { growWoods, type Dweller } from "../../glue/nature/woods.js";
import type { GenerateOptions } from "../../glue/noise.js";
import { finite, numbers, object, seedText } from "../../glue/runtime/checks.js";
import type { WorldVegetation } from "../world/vegetation.js";
import { makePlant, PLANTS } from "./plants.js";

/** As a `Dweller`, but surface layers go by their names, and heights are shares of the range above the shore. */
interface Kind extends Omit<Dweller, "ground" | "floor"> {
  plant: PlantName;
  on: string[];
  floor?: string;
}

export interface Flora {
  /** About how much of the ground that suits trees is wooded. */
  share: number;
  kinds: Kind[];
  cover: [plant: PlantName, on: string[], changes?: Partial<CoverRules>][];
}

const TREE = { on: ["grass"], within: 0.75, edge: 0.12, scaleMin: 0.7, scaleMax: 1.3 };
const OAK = {
  ...TREE,
  plant: "oak",
  floor: "forest floor",
  within: 0.52,
  open: 0.006,
  niche: -0.25,
} satisfies Kind;
const BIRCH = {
  ...TREE,
  plant: "birch",
  floor: "forest floor",
  edge: 0.25,
  open: 0.008,
  niche: 0.55,
} satisfies Kind;
const PINE = {
  ...TREE,
  plant: "pine",
  floor: "needles",
  within: 0.66,
  open: 0.002,
  niche: -0.45,
} satisfies Kind;
const SPRUCE = {
  ...TREE,
  plant: "spruce",
  floor: "needles",
  within: 0.82,
  open: 0.004,
  niche: 0.2,
  scaleMin: 0.6,
  scaleMax: 1.45,
} satisfies Kind;
const BUSH = {
  plant: "bush",
  on: ["grass"],
  within: 0.1,
  edge: 0.3,
  open: 0.012,
  scaleMin: 0.55,
  scaleMax: 1.5,
} satisfies Kind;
const BOULDER = {
  plant: "boulder",
  on: ["grass", "dry grass", "scree", "dirt"],
  within: 0.02,
  open: 0.008,
  scaleMin: 0.35,
  scaleMax: 2,
} satisfies Kind;

const MEADOWS: Flora["cover"] = [
  ["grass", ["grass"]],
  ["flowers", ["grass"]],
  ["fern", ["forest floor", "needles"]],
  ["stones", ["dirt", "scree", "needles"]],
];

/** Broad leaves below, and conifers from `conifers` up to the tree line. */
export const temperate = (conifers: number, treeLine: number): Flora => ({
  share: 0.52,
  kinds: [
    { ...OAK, heightMax: conifers },
    { ...BIRCH, heightMax: 1.4 * conifers },
    { ...PINE, heightMin: 0.8 * conifers, heightMax: 0.85 * treeLine },
    { ...SPRUCE, heightMin: conifers, heightMax: treeLine },
    { ...BUSH, heightMax: treeLine },
    BOULDER,
  ],
  cover: [...MEADOWS, ["dry-grass", ["dry grass"]]],
});

export const LOWLAND: Flora = {
  share: 0.42,
  kinds: [OAK, BIRCH, { ...PINE, niche: -0.9 }, BUSH, { ...BOULDER, open: 0.002 }],
  cover: MEADOWS,
};

export const TROPICAL: Flora = {
  share: 0.66,
  kinds: [
    { ...TREE, plant: "palm", floor: "forest floor", heightMax: 0.09, edge: 0.35, open: 0.09, niche: 0.1 },
    { ...OAK, heightMin: 0.07, niche: 0, within: 0.6 },
    { ...BUSH, within: 0.25, open: 0.03, scaleMax: 1.9 },
    { ...BOULDER, on: ["grass", "sand", "dirt"], open: 0.003 },
  ],
  cover: [
    ["grass", ["grass"], { color: [0.85, 1.1, 0.9] }],
    ["fern", ["forest floor"], { scale: [0.9, 1.9] }],
    ["stones", ["dirt"]],
  ],
};

export const ARID: Flora = {
  share: 0,
  kinds: [
    { plant: "sagebrush", on: ["dirt"], open: 0.12, scaleMin: 0.6, scaleMax: 1.6 },
    { ...BUSH, on: ["scrub"], open: 0.1, scaleMax: 1.2 },
    { ...BOULDER, on: ["dirt", "scrub"], open: 0.012 },
  ],
  cover: [
    ["dry-grass", ["dirt", "scrub"], { density: 0.5, color: [1.35, 1.1, 0.9], clumping: 1 }],
    ["stones", ["dirt", "cracked earth"], { color: [1.75, 1.25, 0.9] }],
  ],
};

/** Metres between the sites of plants, and across a wood. */
const SPACING = 7;
const STAND_SIZE = 620;
/** A wider terrain has its plants farther apart, up to two cells, so that they stay a small part of its size. */
const MOST_SITES_ACROSS = 1200;

/** Of an option that has one number for both axes, or one for each. */
function meanOf(value: unknown, name: string): number {
  const [x = 0, z = x] = typeof value === "object" ? numbers(value, name, 2) : [finite(value, name)];
  return Math.sqrt(x * z);
}

/** @param layersOf A landscape's surface layers. */
export function vegetationOf(
  { share, kinds, cover }: Flora,
  { seed = 1, size = 4096, resolution = 513 }: GenerateOptions,
  hasSea: boolean,
  layersOf: (above: (share: number) => number) => Surface["layers"],
): WorldVegetation {
  const [across, samples] = [meanOf(size, "size"), meanOf(resolution, "resolution")];
  const woods = {
    seed: seedText(seed),
    spacing: Math.max(SPACING, Math.min((2 * across) / (samples - 1), across / MOST_SITES_ACROSS)),
    standSize: Math.min(STAND_SIZE, across / 2),
    share,
  };
  return {
    layers: [
      ...kinds.map(({ plant }) => makePlant(plant)),
      ...cover.map(([plant, on, changes]) => {
        const layer = makePlant(plant);
        const rules = layer.cover as CoverRules;
        return {
          ...layer,
          cover: { ...rules, ...changes, seed: woods.seed, where: { ...rules.where, on: [...on] } },
        };
      }),
    ],
    grow(field) {
      const above = heightsAbove(object(field, "field"));
      const layers = layersOf(above);
      const indexOf = (name?: string): number => layers.findIndex((layer) => layer.name === name);
      const dwellers = kinds.map(({ plant, on, floor, heightMin, heightMax, ...chances }) => ({
        ...PLANTS[plant],
        ...chances,
        heightMin: heightMin && above(heightMin),
        heightMax: heightMax && above(heightMax),
        ground: on.reduce((bits, name) => bits | (indexOf(name) < 0 ? 0 : 1 << indexOf(name)), 0),
        floor: indexOf(floor),
      }));
      const sea = hasSea ? above(0) : -Infinity;
      const { surface, instances } = growWoods(field, layers, {
        ...woods,
        fade: 0.03 * field.height,
        sea,
        dwellers,
      });
      return { weights: surface.weights, weightLayers: surface.weightLayers, instances };
    },
  };
}

/** Turns a share of a generated field's range, counted from its shore, into metres. */
export const heightsAbove =
  ({ base = 0, height, seaLevel }: Parameters<WorldVegetation["grow"]>[0]) =>
  (share: number): number =>
    Number(
      (finite(base, "base") + (finite(seaLevel, "seaLevel") + share) * finite(height, "height")).toFixed(2),
    );
