/** Splat maps and masks: images that become layer weights, holes or the density of a tool. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import type { BrushImage } from "../../glue/edit/types.js";
import type { Surface } from "../../glue/mesh/surface-types.js";
import { surfaceArgs } from "../../glue/mesh/surface-values.js";
import { abortable } from "../../glue/runtime/abort.js";
import { flag, integer, knownOptions, list, object, refuse } from "../../glue/runtime/checks.js";
import { amended, TerraneError } from "../../glue/runtime/error.js";
import type { Grid, Heightfield } from "../../glue/runtime/types.js";
import { init } from "../io/loader.js";
import { fileAt, type FileLocation } from "../open/file-at.js";
import { reachOf } from "../open/find.js";
import type { Reach } from "../open/found.js";
import type { TileSourceOptions } from "../open/supply.js";
import type * as Images from "./images.js";

/** Options of `readSplatMaps`. */
export type ReadSplatMapsOptions = Pick<TileSourceOptions, "fetch" | "signal" | "onNote">;

/** Options of `readMask`. */
export interface ReadMaskOptions extends Pick<TileSourceOptions, "fetch" | "signal"> {
  /** The channel that holds the mask. Default: the image must be grey, or one colour on a transparent ground. */
  channel?: "red" | "green" | "blue" | "alpha";
  /** Makes black 1, and white 0. */
  invert?: boolean;
}

/** Decodes an image and hands it on. An error of either step names the file. */
async function withImage<T>(
  location: FileLocation,
  reach: Reach,
  use: (images: typeof Images, image: Images.Bitmap, name: string) => T,
): Promise<T> {
  await init();
  const [[name, bytes], images] = await Promise.all([fileAt(location, reach), import("./images.js")]);
  try {
    return use(images, await images.decodeBitmap(bytes, name), name);
  } catch (error) {
    throw amended(error, { file: name });
  }
}

function resolutionOf(grid: Pick<Grid, "resolution" | "resolutionZ">): [number, number] {
  const { resolution, resolutionZ } = object(grid, "The grid");
  return [integer(resolution, "resolution"), integer(resolutionZ ?? resolution, "resolutionZ")];
}

/**
 * Reads an image of any size as one value from 0 to 1 for each sample of a grid. Give the result to any tool of an editor as
 * its `image`. It calls `init()` if that has not been done.
 */
export async function readMask(
  location: FileLocation,
  grid: Pick<Grid, "resolution" | "resolutionZ">,
  options: ReadMaskOptions = {},
): Promise<BrushImage> {
  const { channel, invert = false } = knownOptions(options, ["channel", "invert", "fetch", "signal"]);
  const [reach, [resolution, resolutionZ]] = [reachOf(options), resolutionOf(grid)];
  flag(invert, "invert");
  const read = withImage(location, reach, ({ maskOf }, image) =>
    maskOf(image, [resolution, resolutionZ], channel, invert),
  );
  return { resolution, resolutionZ, heights: await abortable(read, reach.signal) };
}

/** For layers that only an image has: green, grey, sand and white, and then other colours of the ground. */
const COLORS = ["#4a7a3a", "#6a6a66", "#c8b88a", "#e8ecf2", "#6b4f33", "#2a4a6a", "#8a9a4a", "#a5643c"];

/** What `writeTerrain` calls the image of one layer. */
const LAYER_FILE = /_layer\d+_([^/\\]+)\.png$/i;

/**
 * Reads splat maps of any size as a terrain's surface, with their weights. Each image weighs the next layers: one if it is
 * grey, and otherwise one for each channel. Layers that the terrain lacks are added. It changes nothing: give the result to
 * `editor.set({ surface })`. It calls `init()` if that has not been done.
 */
export async function readSplatMaps(
  locations: FileLocation | readonly FileLocation[],
  terrain: Heightfield | TerrainAsset,
  options: ReadSplatMapsOptions = {},
): Promise<Surface & { weights: Uint8Array }> {
  const reach = reachOf(knownOptions(options, ["fetch", "signal", "onNote"]));
  const all = list(
    Array.isArray(locations) ? (locations as FileLocation[]) : [locations as FileLocation],
    "locations",
  );
  if (all.length === 0) refuse(locations, "locations", "one image or more");
  const [resolution, { surface }] = [resolutionOf(terrain), terrain as Partial<TerrainAsset>];
  surfaceArgs(surface);
  const layers = [...(surface?.layers ?? [])];

  const [planes, names]: [Uint8Array[], (string | undefined)[]] = [[], []];
  let count = 0;
  const isOneEach = all.length > 1 && all.length === layers.length;
  for (const location of all) {
    const read = withImage(location, reach, ({ splitSplat }, image, name) => {
      const split = splitSplat(image, resolution, isOneEach);
      if (split.planes.length === 1 && all.length === 1 && layers.length !== 1) {
        throw new TerraneError("ambiguous_input", "One grey image cannot weigh layers against each other.", {
          advice: "Give an image for each layer, or use it as the mask of one.",
        });
      }
      if (split.planes.length === 1) names[planes.length] = LAYER_FILE.exec(name)?.[1];
      if (split.used > 0) count = planes.length + split.used;
      planes.push(...split.planes);
    });
    await abortable(read, reach.signal);
  }

  const had = layers.length;
  for (let i = had; i < Math.max(count, 1); i++)
    // They must not join the base of a terrain that has one.
    layers.push({
      name: names[i] ?? `layer ${i + 1}`,
      color: COLORS[i % COLORS.length],
      ...(had > 0 && { paintOnly: true }),
    });
  const { joinSplat } = await import("./images.js");
  const painted = joinSplat(terrain, { layers }, planes.slice(0, count), options);
  if (layers.length > had) {
    const added = layers.slice(had).map(({ name }) => JSON.stringify(name));
    options.onNote?.({
      code: "layers_added",
      message: `The images weigh more layers than the terrain had, so these were added: ${added.join(", ")}.`,
    });
  }
  return painted as Surface & { weights: Uint8Array };
}
