/** What a new terrain is generated from. It fits in the page's address. */
import { LANDSCAPE_NAMES, landscapeOf, type LandscapeName } from "terrane/presets";

/** The generator's options that the workbench offers. */
export const SHAPE_OPTIONS = [
  "resolution",
  "size",
  "height",
  "featureSize",
  "roughness",
  "ridges",
  "erosion",
] as const;
export type ShapeOption = (typeof SHAPE_OPTIONS)[number];

/** The labels of those options in the dialog for a new terrain. */
export const SHAPE_LABELS: Record<ShapeOption, string> = {
  resolution: "Samples",
  size: "Across, m",
  height: "Range, m",
  featureSize: "Features",
  roughness: "Roughness",
  ridges: "Ridges",
  erosion: "Gullies",
};

export interface Recipe {
  landscape: LandscapeName;
  seed: string;
  /** Options that take the place of the landscape's own. */
  changes: Partial<Record<ShapeOption, number>>;
  /** Makes a world, and not one grid. */
  world: boolean;
  /** Whether it has woods and ground cover. */
  plants: boolean;
}

const FIRST_SEED = "8";

/** Ground that is there to be built on begins bare. */
export const isPlanted = (landscape: LandscapeName): boolean => landscape !== "site" && landscape !== "flat";

export function nameOf({ landscape, seed }: Recipe): string {
  const { title, flat } = landscapeOf(landscape);
  return flat ? title : `${title} ${seed}`;
}

/** The recipe as the query of an address. Defaults are left out. */
export function recipeQuery({ landscape, seed, changes, world, plants }: Recipe): string {
  const query = new URLSearchParams(landscape === "island" ? { seed } : { landscape, seed });
  for (const option of SHAPE_OPTIONS) {
    const value = changes[option];
    if (value !== undefined && value !== landscapeOf(landscape).shape[option])
      query.set(option, String(value));
  }
  if (world) query.set("world", "yes");
  if (plants !== isPlanted(landscape)) query.set("plants", plants ? "yes" : "no");
  return query.toString();
}

/** The generator refuses values that are no numbers. */
export function readRecipe(query: URLSearchParams): Recipe {
  const given = SHAPE_OPTIONS.filter((option) => query.get(option));
  const landscape = LANDSCAPE_NAMES.find((name) => name === query.get("landscape")) ?? "island";
  return {
    landscape,
    seed: query.get("seed") || FIRST_SEED,
    changes: Object.fromEntries(given.map((option) => [option, Number(query.get(option))])),
    world: query.get("world") === "yes",
    plants: query.has("plants") ? query.get("plants") === "yes" : isPlanted(landscape),
  };
}
