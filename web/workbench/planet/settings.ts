/** What a world is made from: the numbers that have sliders, and ready-made sets of them. */
import type { BODY_PALETTES, BodyOptions } from "terrane/planet";

export type Range = readonly [min: number, max: number, step: number];

/** Each is an option of `createBody`. */
export const SLIDERS = {
  subdivisions: { label: "Tiles", range: [2, 160, 1] },
  bandCount: { label: "Bands", range: [2, 64, 1] },
  coreRadius: { label: "Core radius", range: [0.7, 0.99, 0.01] },
  liquidCoverage: { label: "Sea", range: [0, 1, 0.01] },
  reliefFlatness: { label: "Flatness", range: [0, 1, 0.01] },
  noiseScale: { label: "Scale", range: [0.2, 8, 0.1] },
  noiseOctaves: { label: "Octaves", range: [1, 10, 1] },
  noisePersistence: { label: "Persistence", range: [0.05, 1, 0.01] },
  noiseLacunarity: { label: "Lacunarity", range: [1.2, 4, 0.1] },
  noiseRidge: { label: "Ridges", range: [0, 1, 0.01] },
  noisePower: { label: "Power", range: [0.3, 4, 0.1] },
  continentAmount: { label: "Amount", range: [0, 1, 0.01] },
  continentScale: { label: "Number", range: [1, 3, 0.1] },
} as const satisfies { [Key in keyof BodyOptions]: { label: string; range: Range } };

export type SliderName = keyof typeof SLIDERS;
export const SLIDER_NAMES = Object.keys(SLIDERS) as SliderName[];

export interface Kind {
  name: string;
  palette: keyof typeof BODY_PALETTES;
  /** The colour of its air, in linear light. */
  air: readonly [red: number, green: number, blue: number];
  /** It shines by itself, and has a flat surface. */
  star?: boolean;
  numbers: Record<SliderName, number>;
}

const EARTH: Kind = {
  name: "Earth",
  palette: "earth",
  air: [0.16, 0.38, 1],
  numbers: {
    subdivisions: 48,
    bandCount: 32,
    coreRadius: 0.88,
    liquidCoverage: 0.62,
    reliefFlatness: 0,
    noiseScale: 1.4,
    noiseOctaves: 6,
    noisePersistence: 0.55,
    noiseLacunarity: 2,
    noiseRidge: 0,
    noisePower: 1,
    continentAmount: 0.6,
    continentScale: 1.4,
  },
};

function kind(name: string, numbers: Partial<Kind["numbers"]>, rest: Partial<Kind> = {}): Kind {
  return { ...EARTH, name, ...rest, numbers: { ...EARTH.numbers, ...numbers } };
}

export const KINDS: readonly [Kind, ...Kind[]] = [
  EARTH,
  kind("Islands", { liquidCoverage: 0.78, noiseScale: 2.6, continentAmount: 0.4, continentScale: 3 }),
  kind(
    "Desert",
    { liquidCoverage: 0, reliefFlatness: 0.5, noiseRidge: 0.6, continentAmount: 0.4 },
    { palette: "desert", air: [0.6, 0.27, 0.12] },
  ),
  kind(
    "Ice",
    { liquidCoverage: 0.35, reliefFlatness: 0.55, noiseRidge: 0.8, continentAmount: 0.2 },
    { palette: "ice", air: [0.3, 0.55, 0.8] },
  ),
  kind(
    "Star",
    { liquidCoverage: 0.04, noiseScale: 4, noisePersistence: 0.75, continentAmount: 0 },
    { palette: "star", air: [2.4, 0.6, 0.06], star: true },
  ),
];
