/** Checks a world. It goes through the tiles depth first, so only a few of each level are in memory at a time. */
import { checkFile } from "../../../glue/check/terrain.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { hasCells } from "../../../glue/runtime/rects.js";
import { decodeTileJob, type DecodedTile } from "../../../glue/world/files.js";
import { childOf, rootOf } from "../../../glue/world/grid.js";
import type { Quarters, TileAddress, TileEntry } from "../../../glue/world/types.js";
import type { Found } from "../../open/found.js";
import { BASE_KEY, tileKey } from "../../open/world/keys.js";
import { peeking } from "../../open/world/signature.js";
import type { ListedTile } from "../../open/world/snapshot.js";
import { StoredWorld } from "../../open/world/stored.js";
import { originOf } from "../diff/align.js";
import type { Log } from "../log.js";
import { checkLooks } from "../looks.js";
import type { Run } from "../run.js";
import { word } from "../wording.js";
import { Borders } from "./borders.js";
import { checkSummary, Family } from "./family.js";
import { Leaves } from "./leaves.js";
import { checkStrays } from "./strays.js";
import { labelOf, middleOf, placeOf, squareOf, type Subject } from "./subject.js";

/** Samples along the longer side of the overview, at most. */
const OVERVIEW_SIDE = 1025;
/** A pointer of Git LFS is shorter. */
const POINTER_BYTES = 1024;
const DAMAGE = ["world_corrupt", "world_unsupported", "unknown_format"];

/** Errors that are about a file, and not about the run. */
function asFinding(error: unknown): TerraneError {
  if (error instanceof TerraneError && !["aborted", "out_of_memory", "world_changed"].includes(error.code))
    return error;
  throw error;
}

const pointerIn = (bytes: Uint8Array | undefined): string | undefined => {
  const verdict = bytes && checkFile(bytes).find(({ code }) => code === "lfs_pointer");
  return verdict && word(verdict);
};

class Walk {
  readonly #subject: Subject;
  readonly #leaves: Leaves;
  readonly #borders: Borders;

  constructor(subject: Subject, leaves: Leaves) {
    this.#subject = subject;
    this.#leaves = leaves;
    this.#borders = new Borders(subject);
  }

  async #load(listed: ListedTile): Promise<DecodedTile | TerraneError> {
    const { run, world } = this.#subject;
    try {
      const file = await world.snapshot.tileFile(listed, run.signal);
      return await world.supply.pool.perform(decodeTileJob(world.grid, listed, file), run.signal);
    } catch (error) {
      return asFinding(error);
    }
  }

  async #logFailure(listed: ListedTile, error: TerraneError): Promise<void> {
    const { run, log, world } = this.#subject;
    const place = placeOf(this.#subject, listed);
    const tile = `Tile ${labelOf(listed)}`;
    const below = listed.level > 0 ? ", and those beneath it were not checked" : "";
    const bytes = await world.shelf.read(tileKey(listed, listed.hash), run.signal).catch(asFinding);
    if (!DAMAGE.includes(error.code)) log.refusal(error, "file_unreadable", place);
    else if (!bytes)
      log.add(
        "tile_missing",
        `${tile} is missing${below}. Copy the world again, with all of its files.`,
        place,
      );
    else if (bytes instanceof Uint8Array && pointerIn(bytes))
      log.add("lfs_pointer", pointerIn(bytes) as string, place);
    else log.add("tile_corrupt", `${tile} cannot be used${below}. ${error.reason ?? error.message}`, place);
  }

  #logGap(address: TileAddress): void {
    const { run, log, world } = this.#subject;
    const rect = squareOf(world, address);
    if (!run.options.requireCoverage || !hasCells(rect)) return;
    const { level, x, z } = address;
    const message = `There is no tile ${labelOf(address)}, so the samples (${rect.x0}, ${rect.z0}) to (${rect.x1}, ${rect.z1}) have no ground.`;
    log.add("coverage_gap", message, { tile: [x, z], level, position: middleOf(world, rect) });
  }

  /** Checks four tiles and all beneath them, and says whether each of the four could be read. */
  async siblings(
    entries: Quarters<TileEntry>,
    addressOf: (quarter: number) => TileAddress,
    family?: Family,
  ): Promise<boolean> {
    const { run, log } = this.#subject;
    const tiles = entries.map((entry, quarter) => entry && { ...entry, ...addressOf(quarter) });
    const loaded = await Promise.all(tiles.map(async (listed) => listed && this.#load(listed)));
    for (const [quarter, decoded] of loaded.entries()) {
      run.stopIfAborted();
      const listed = tiles[quarter];
      if (!listed || !decoded) {
        this.#logGap(addressOf(quarter));
      } else if (decoded instanceof TerraneError) {
        await this.#logFailure(listed, decoded);
      } else {
        log.terrain.tiles++;
        await this.#check(listed, decoded);
        family?.add(listed, decoded.tile);
      }
      this.#borders.close(addressOf(quarter));
    }
    return !loaded.some((each) => each instanceof TerraneError);
  }

  async #check(listed: ListedTile, decoded: DecodedTile): Promise<void> {
    checkSummary(this.#subject, listed, decoded);
    if (listed.level === 0) {
      this.#borders.add(listed, decoded.tile);
      await this.#leaves.check(listed, decoded.tile);
      return;
    }
    const family = new Family(this.#subject, listed);
    if (await this.siblings(decoded.children, (quarter) => childOf(listed, quarter), family))
      family.compare(decoded);
  }
}

async function checkOpen(subject: Subject): Promise<void> {
  const { run, log, world } = subject;
  if (world.shelf.isWritable && (await world.shelf.read(BASE_KEY, run.signal))) {
    log.add(
      "world_invalid",
      "It holds only the edits of another world. Open that one with this as its store, and save a copy to check.",
    );
    return;
  }
  const leaves = await Leaves.of(subject);
  await new Walk(subject, leaves).siblings(world.snapshot.manifest.roots, (quarter) =>
    rootOf(world.top, quarter),
  );
  leaves.finish();
  await checkLooks(run, log, world.shared);
  await checkStrays(subject);
  if (!run.options.overview) return;
  const coarse = await world.read({ maxResolution: OVERVIEW_SIDE, signal: run.signal }).catch(asFinding);
  if (!(coarse instanceof TerraneError)) log.terrain.overview = { ...coarse, origin: originOf(coarse) };
}

export async function checkWorld(run: Run, log: Log, found: Found): Promise<void> {
  const { signal, options } = run;
  const { workers, createWorker, onNote } = options;
  let world: StoredWorld | undefined;
  try {
    world = await StoredWorld.open(found, { signal, workers, createWorker, onNote });
    await checkOpen({ run, log, found, world });
  } catch (error) {
    if (!(error instanceof TerraneError) || error.code === "aborted") throw error;
    // An error in reading what it is compared with is not the world's.
    if (world && run.source && error.code !== "world_changed") throw error;
    const start =
      found.url && (await peeking(found.url, run.fetcher, signal)({ offset: 0, length: POINTER_BYTES }));
    const pointer = pointerIn(start);
    if (pointer) log.add("lfs_pointer", pointer);
    else if (DAMAGE.includes(error.code)) log.add("world_invalid", error.message);
    else log.refusal(error, "file_unreadable");
  } finally {
    world?.dispose();
  }
}
