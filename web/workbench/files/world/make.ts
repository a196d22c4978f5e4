/** Writes a new world into a database. It runs in a worker. */
import {
  createEditor,
  measureHeightfield,
  openSource,
  openWorld,
  TerraneError,
  writeWorld,
  type Note,
  type ReadHeightmapOptions,
  type TerrainAsset,
  type WorldStore,
  type WriteWorldOptions,
} from "terrane";
import { landscapeOf } from "terrane/presets";
import { inSteps, type Progress } from "../../jobs/tasks.js";
import { tileWorkers } from "../../jobs/tile-workers.js";
import { count } from "../../ui/format.js";
import { heightmapOptions, pyramidOptions } from "../pyramid.js";
import type { Recipe } from "../recipe.js";
import { guessSea } from "../sea.js";
import { storeOf, type Stored } from "./databases.js";
import { levelFor } from "./held-world.js";

/** As many as 32,769 a side, which is about a gigabyte of the browser's storage. */
const MOST_SAMPLES = 32769 ** 2;

export type WorldMaterial =
  | { recipe: Recipe }
  | { asset: TerrainAsset }
  | { source: string | Map<string, Blob>; options: ReadHeightmapOptions };

function checkSize(columns: number, rows: number, advice?: string): void {
  if (columns * rows <= MOST_SAMPLES) return;
  const reason = `A world that is made in the browser may have ${count(MOST_SAMPLES)} samples, but this has ${count(columns)} × ${count(rows)}. The command "terrane convert" makes larger ones.`;
  throw new TerraneError("limit_exceeded", reason, { advice });
}

/** A source cannot state a sea, so it gets a heightmap's. */
async function addGuessedSea(store: WorldStore): Promise<void> {
  const world = await openWorld(store, { workers: 0 });
  const { base, height } = world.info;
  const { min, max } = measureHeightfield(
    await world.read({ level: levelFor(world, world.info.bounds, 1024) }),
  );
  const sea = guessSea(min, max);
  if (sea !== undefined) createEditor(world).set({ seaLevel: (sea - base) / height });
  await world.save();
  world.dispose();
}

export async function makeWorld(
  { from, into }: { from: WorldMaterial; into: Stored },
  progress: Progress,
): Promise<{ stored: Stored; notes: Note[] }> {
  const [store, notes] = [storeOf(into), [] as Note[]];
  const shared = { onNote: (note: Note) => void notes.push(note), ...tileWorkers() };
  const options: WriteWorldOptions = { ...shared, onProgress: inSteps(progress) };
  if ("asset" in from) await writeWorld(from.asset, store, options);
  else if ("recipe" in from) {
    const { landscape: name, seed, changes, plants } = from.recipe;
    const landscape = landscapeOf(name, { ...changes, seed, plants });
    checkSize(landscape.shape.resolution, landscape.shape.resolution);
    await writeWorld(landscape, store, options);
  } else {
    const heightmap = heightmapOptions(from.options);
    const source = await openSource(from.source, {
      ...shared,
      heightmap,
      pyramid: pyramidOptions(from.options),
    });
    checkSize(
      source.info.resolution,
      source.info.resolutionZ,
      "Of map tiles, take fewer with {bounds} or {maxZoom}.",
    );
    await writeWorld(source, store, options);
    source.dispose();
    await addGuessedSea(store);
  }
  return { stored: into, notes };
}
