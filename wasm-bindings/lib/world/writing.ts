/** What `writeWorld` does, once its module has been fetched. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import { abortable } from "../../glue/runtime/abort.js";
import { isBytes, knownOptions, object, refusal, refuse } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { init } from "../io/loader.js";
import { checkSourceOptions, SOURCE_OPTIONS, Supply } from "../open/supply.js";
import { shelfAt, type WorldLocation } from "../open/world/locations.js";
import { isStore, Shelf } from "../open/world/shelf.js";
import { FILES_AT_ONCE, Snapshot } from "../open/world/snapshot.js";
import { TerrainSource } from "../source/source.js";
import { checkPoolOptions } from "../workers/pool.js";
import { buildWorld, tileCount } from "./build.js";
import { replaceWorld } from "./commit.js";
import { checkSaveOptions, copyTo } from "./copy.js";
import { targetOf, type Target } from "./destinations.js";
import { assetPlan, recipePlan, sourcePlan, type Plan } from "./plans.js";
import type { SaveWorldOptions, WorldDestination, WriteWorldOptions } from "./types.js";
import { writeWorldArchive } from "./write-archive.js";

const CONTENT_OPTIONS = ["precision", "tileCells", "surface", "sea", "scatter"] as const;

interface OpenWorld {
  save(destination: WorldDestination, options: SaveWorldOptions): Promise<void>;
}

const isOpenWorld = (value: unknown): value is OpenWorld =>
  typeof (value as Partial<OpenWorld> | undefined)?.save === "function";

const isLocation = (value: unknown): value is WorldLocation =>
  typeof value === "string" ||
  [URL, Blob, Map, Array].some((kind) => value instanceof kind) ||
  isBytes(value) ||
  isStore(value);

async function build(plan: Plan, target: Target, { pool }: Supply, options: SaveWorldOptions): Promise<void> {
  const { signal, onProgress } = options;
  const into = (shelf: Shelf, own: SaveWorldOptions): Promise<void> =>
    replaceWorld(shelf, signal, (put) => buildWorld(plan, pool, put, own));
  if (target instanceof Shelf) return into(target, options);
  // An archive has parents before their children, which is not the order in which they can be made.
  await target(async (write, spare) => {
    const [shelf, total] = [new Shelf(spare), tileCount(plan.grid) + 1];
    await into(shelf, { signal, onProgress: (done) => onProgress?.(done, total) });
    await writeWorldArchive(await Snapshot.open(shelf, signal), write, { signal });
    onProgress?.(total, total);
  });
}

async function snapshotAt(location: WorldLocation, supply: Supply, signal: AbortSignal): Promise<Snapshot> {
  try {
    return await Snapshot.open(await abortable(shelfAt(location, supply), signal), signal);
  } catch (cause) {
    const { code, reason, message, file } = cause as TerraneError;
    if (code !== "unknown_format" && code !== "not_found") throw cause;
    throw new TerraneError(code, reason ?? message, {
      cause,
      file,
      advice: "For any other terrain, pass what openSource or readTerrain gives.",
    });
  }
}

export async function write(
  terrain: unknown,
  destination: WorldDestination,
  options: WriteWorldOptions,
): Promise<void> {
  const { onProgress } = knownOptions(options, [...SOURCE_OPTIONS, "onProgress", ...CONTENT_OPTIONS]);
  const signal = checkSourceOptions(options);
  checkSaveOptions({ onProgress });
  checkPoolOptions(options);
  const stray = CONTENT_OPTIONS.find((name) => options[name] !== undefined);
  if (stray && (isOpenWorld(terrain) || isLocation(terrain)))
    throw refusal("invalid_argument", stray, "cannot be set for a copy of a world.");
  await abortable(init(), signal);
  const target = await targetOf(destination);
  if (isOpenWorld(terrain)) return terrain.save(destination, { signal, onProgress });
  const supply = new Supply(options, FILES_AT_ONCE);
  try {
    if (isLocation(terrain)) {
      await copyTo(await snapshotAt(terrain, supply, signal), target, { signal, onProgress });
      return;
    }
    const given = object(terrain, "terrain");
    if (given instanceof Promise) refuse(given, "terrain", "awaited");
    await supply.startWorkers(options, signal);
    let plan: Plan;
    if (given instanceof TerrainSource) plan = sourcePlan(given, options);
    else if ("heights" in given) plan = assetPlan(given as TerrainAsset, options);
    else plan = await recipePlan(given, options, supply.pool, signal);
    await build(plan, target, supply, { signal, onProgress });
  } finally {
    supply.dispose();
  }
}
