import { generateHeightfield, makeTerrainAsset, TerraneError, type TerrainAsset } from "terrane";
import { LANDSCAPE_NAMES, makeLandscape, type LandscapeName, type LandscapeOptions } from "terrane/presets";
import { UsageError, type Arguments, type Command, type Flag } from "../command.js";
import { asUsage, optionsFrom } from "../generator.js";
import { Guard } from "../guard.js";
import { PLANET_FLAGS, savePlanet } from "../planet.js";
import { recipeOf } from "../recipe.js";
import { EXPORT_FLAGS, EXPORT_FORMATS, prepareSave } from "../save.js";
import { isWorldName, WORLD_FLAGS, WorldOutput } from "../world-output.js";

const SEED_FLAG: Record<string, Flag> = {
  seed: { value: "S", help: "any number or word; a planet's name (default: 1)" },
};

/** Each is the option of `generateHeightfield` that has the same name in camelCase. */
const LANDSCAPE_FLAGS: Record<string, Flag> = {
  resolution: { value: "N|XxZ", help: "samples a side; a world may have any number (default: 513)" },
  size: { value: "M|XxZ", help: "metres a side (default: 4096)" },
  height: { value: "M", help: "metres from the lowest code to the highest (default: to suit the features)" },
  base: { value: "M", help: "metres at the lowest code (default: so that the shore is at 0)" },
  origin: { value: "XxZ", help: "the world position of the first sample (default: centred)" },
  "feature-size": {
    value: "M",
    help: "metres across the largest features (default: half the island's radius)",
  },
  octaves: { value: "N", help: "scales of detail, 1 to 12 (default: 5)" },
  roughness: { value: "F", help: "how strong the finer scales are, 0 to 1 (default: 0.5)" },
  ridges: { value: "F", help: "from rolling hills to sharp crests, 0 to 1 (default: 0.8)" },
  erosion: { value: "F", help: "the depth of gullies, 0 to 1 (default: 0.6)" },
  warp: { value: "F", help: "how much coasts and ridges wind, 0 to 1 (default: 0.5)" },
  "sea-level": { value: "F", help: "the shore's place in the height range (default: 0.125)" },
  island: { value: "F", help: "from endless land to an island, 0 to 1 (default: 1)" },
  "island-center": { value: "XxZ", help: "in world metres (default: the centre of the grid)" },
  "island-radius": { value: "M|XxZ", help: "in metres (default: half the size)" },
};

function settingsOf(args: Arguments): [LandscapeName | undefined, LandscapeOptions] {
  for (const name of ["origin", "island-center"]) {
    if (typeof args.pair(name) === "number")
      throw new UsageError(`--${name} needs both coordinates, as in 100x-50.`);
  }
  if (args.has("plants") && !args.has("landscape")) throw new UsageError("--plants needs --landscape.");
  const options = optionsFrom(args, { ...SEED_FLAG, ...LANDSCAPE_FLAGS });
  return [
    args.choice("landscape", LANDSCAPE_NAMES),
    { ...options, ...(args.has("plants") && { plants: true }) },
  ];
}

/** A tile at a time, so it may have any resolution. */
async function generateWorld(output: WorldOutput, args: Arguments): Promise<void> {
  const [name, options] = settingsOf(args);
  await output.checkWayIsClear();
  const [columns = 0, rows = columns] = [options.resolution ?? 0].flat();
  await output.write(recipeOf(name, options), {}, columns * rows).catch((error: unknown) => {
    const isOfCall =
      error instanceof TerraneError &&
      ["invalid_argument", "out_of_range", "limit_exceeded"].includes(error.code);
    throw isOfCall ? new UsageError(error.message) : error;
  });
}

function landscape(args: Arguments): TerrainAsset {
  const [name, options] = settingsOf(args);
  return asUsage(() =>
    name ? makeLandscape(name, options) : makeTerrainAsset(generateHeightfield(options)),
  );
}

const TERRAIN_FLAGS: Record<string, Flag> = {
  landscape: { value: "NAME", help: `other defaults, and surface layers: ${LANDSCAPE_NAMES.join(", ")}` },
  plants: { help: "add the landscape's woods, boulders and ground cover" },
  ...LANDSCAPE_FLAGS,
  ...EXPORT_FLAGS,
  ...WORLD_FLAGS,
};

export const generate: Command = {
  summary: `Generate an island, endless land or a planet, as ${EXPORT_FORMATS}`,
  operands: ["OUT"],
  flags: { ...SEED_FLAG, ...TERRAIN_FLAGS, ...PLANET_FLAGS },
  async run(args) {
    const isPlanet = args.has("planet");
    const stray = Object.keys(isPlanet ? TERRAIN_FLAGS : PLANET_FLAGS).find((name) => args.has(name));
    if (stray)
      throw new UsageError(`--${stray} ${isPlanet ? "does nothing for a planet" : "needs --planet"}.`);
    const [output, guard] = [args.operand(0), new Guard([])];
    if (isPlanet) return savePlanet(output, args, guard);
    if (isWorldName(output))
      return generateWorld(new WorldOutput(output, args, guard, Object.keys(EXPORT_FLAGS)), args);
    const save = await prepareSave(output, args, guard);
    await save(landscape(args));
  },
};
