/** A recipe: a JSON file of the options of `generateHeightfield`, with any of `writeWorld`'s beside them. */
import { statSync } from "node:fs";
import { decodeText, TerraneError, type WorldRecipe, type WriteWorldOptions } from "terrane";
import { LANDSCAPE_NAMES, landscapeOf, type LandscapeName, type LandscapeOptions } from "terrane/presets";
import { isFile, readFile } from "./files.js";

/** One of these is in every recipe. */
const OWN_KEYS = ["landscape", "resolution", "size", "seed"];
/** One of these is in every other JSON file that holds a terrain, or leads to one. */
const OTHER_KEYS = ["format", "heights", "tiles", "data", "tilejson", "gridSize"];
/** Prototypes may make one long, but an asset is longer. */
const MOST_BYTES = 16 << 20;

export interface Recipe {
  terrain: WorldRecipe;
  options: WriteWorldOptions;
}

export function recipeOf(name: LandscapeName | undefined, changes: LandscapeOptions): WorldRecipe {
  if (name !== undefined) return landscapeOf(name, changes);
  if (changes.plants === undefined) return changes;
  throw new TerraneError("invalid_argument", "plants needs a landscape.");
}

/** JSON has no typed arrays. Anything else is left for the library to refuse. */
function revive(key: string, value: unknown): unknown {
  if (key !== "proto" || typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, part]: [string, unknown]) => {
      const type = name === "indices" ? Uint32Array : Float32Array;
      const fits = (each: unknown): boolean =>
        typeof each === "number" && (name !== "indices" || each === each >>> 0);
      return [name, Array.isArray(part) && part.every(fits) ? new type(part as number[]) : part];
    }),
  );
}

/** Undefined for any other file, including JSON that is broken, whose own reader says where. */
function contentOf(path: string): object | undefined {
  if (!/\.json$/i.test(path) || !isFile(path) || statSync(path).size > MOST_BYTES) return undefined;
  let content: unknown;
  try {
    content = JSON.parse(decodeText(readFile(path)), revive);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TerraneError) return undefined;
    throw error;
  }
  const keys = Object.keys(content ?? {});
  const isOne = OWN_KEYS.some((key) => keys.includes(key)) && !OTHER_KEYS.some((key) => keys.includes(key));
  return isOne ? (content as object) : undefined;
}

export const isRecipe = (path: string): boolean => contentOf(path) !== undefined;

export function readRecipe(path: string): Recipe {
  const content = contentOf(path);
  const { landscape, precision, tileCells, surface, sea, scatter, ...shape } = content as LandscapeOptions &
    WriteWorldOptions & { landscape?: LandscapeName };
  if (landscape !== undefined && !LANDSCAPE_NAMES.includes(landscape)) {
    const reason = `landscape must be one of ${LANDSCAPE_NAMES.join(", ")}, but is ${JSON.stringify(landscape)}.`;
    throw new TerraneError("invalid_argument", reason);
  }
  return { terrain: recipeOf(landscape, shape), options: { precision, tileCells, surface, sea, scatter } };
}
