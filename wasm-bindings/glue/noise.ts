/** Generated landscapes. */
import { LANDSCAPE_PAIRS, LANDSCAPE_SETTINGS } from "./generated/lists.js";
import { call, type Job } from "./runtime/call.js";
import { finite, integer, numbers, knownOptions, seedText } from "./runtime/checks.js";
import type { Heightfield, Rect, Resolution } from "./runtime/types.js";
import { optionsOf, pairArgs, readField, rectArgs, settingArgs } from "./runtime/values.js";

/** Options of `generateHeightfield`. Lengths are metres. */
export interface GenerateOptions {
  /** Any finite number or any text. `7` and `"7"` are the same seed. Default: 1. */
  seed?: number | string;
  /** Default: 513. It decides only how finely the landscape is sampled. */
  resolution?: Resolution;
  /** From the first sample to the last, along both axes or along `[x, z]`. Default: 4096. */
  size?: number | readonly [x: number, z: number];
  /** The span of the normalised heights, from the deepest sea to above the highest peak. Default: 0.625 × `featureSize`. */
  height?: number;
  /** Lifts or lowers it all: the shore lies at `base + seaLevel * height`. Default: what puts the shore at y = 0. */
  base?: number;
  /** The world position of sample (0, 0). Without it the grid is centred on (0, 0). */
  origin?: readonly [x: number, z: number];
  /** About the width of a mountain or a bay. Default: half the lesser `islandRadius`. */
  featureSize?: number;
  /** Layers of detail, each half the size of the last: 1 to 12. Default: 5. */
  octaves?: number;
  /** The strength of the finer layers: 0 to 1. Default: 0.5. */
  roughness?: number;
  /** From 0, round hills, to 1, chains with crests. Default: 0.8. */
  ridges?: number;
  /** The depth of the gullies that branch down the slopes: 0 to 1. Default: 0.6. */
  erosion?: number;
  /** How far coasts and ranges are bent: 0 to 1. Default: 0.5. */
  warp?: number;
  /** The normalised height of the shore: 0.01 to 0.99. It does not move the coast. Default: 0.125. */
  seaLevel?: number;
  /** From 0, endless land and lakes, to 1, one island in open sea. Default: 1. */
  island?: number;
  /** A world position. Default: the centre of the grid. */
  islandCenter?: readonly [x: number, z: number];
  /** With `island` at 1, there is only sea beyond this circle or ellipse. Default: half of `size`. */
  islandRadius?: number | readonly [x: number, z: number];
}

type Generated = Heightfield & { seaLevel: number };

/** With a window, only those samples of a grid of any size. The result still has the whole grid's size and origin. */
export function generateJob(options: GenerateOptions, window?: Rect): Job<Generated> {
  const { seed = 1, origin } = knownOptions(options, [
    "seed",
    ...optionsOf(LANDSCAPE_PAIRS),
    ...optionsOf(LANDSCAPE_SETTINGS),
  ]);
  // The shim takes NaN for an option that is not given.
  const pairs = optionsOf(LANDSCAPE_PAIRS).flatMap((name) => {
    const value = options[name];
    if (value === undefined) return [NaN, NaN];
    if (name === "origin" || name === "islandCenter") return numbers(value, name, 2);
    return pairArgs(value, name, LANDSCAPE_PAIRS[name] === "whole" ? integer : finite);
  });
  return {
    name: "generate",
    args: [
      seedText(seed),
      origin !== undefined,
      ...pairs,
      ...settingArgs(LANDSCAPE_SETTINGS, options),
      window !== undefined,
      ...(window ? rectArgs(window) : []),
    ],
    read: (results) => Object.assign(readField(results), { seaLevel: results.number() }),
  };
}

/**
 * An island, or endless land. A height depends only on the options and on the sample's world position, so tiles that
 * differ only in `origin` are equal on their shared edges, provided that they state `islandCenter` or have `island: 0`.
 * The result has its `seaLevel`, so that queries and assets made from it have the sea.
 */
export function generateHeightfield(options: GenerateOptions = {}): Heightfield & { seaLevel: number } {
  const { name, args, read } = generateJob(options);
  return read(call(name, args));
}
