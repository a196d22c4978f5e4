/** Writes a world: the folder NAME.world, or the archive NAME.world.pmtiles. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  describeWorld,
  fillHoles,
  TerraneError,
  writeWorld,
  type TerrainAsset,
  type WorldDescription,
  type WriteWorldOptions,
} from "terrane";
import { UsageError, type Arguments, type Flag } from "./command.js";
import { ioError } from "./files.js";
import type { Guard } from "./guard.js";
import { formatBytes, printLines, printNote } from "./output.js";
import { startProgress } from "./progress.js";
import { abortingOnSignals } from "./signals.js";
import { worded } from "./wording.js";
import { samplesOf } from "./world-input.js";

export const WORLD_FLAGS: Record<string, Flag> = {
  precision: {
    value: "M",
    help: ".world: the most metres between two heights (default: the input's own step)",
  },
  "tile-cells": { value: "64|128|256", help: ".world: cells along a tile's side (default: 256)" },
  sea: { value: "M|none", help: ".world: the sea's height (default: the input's)" },
  jobs: { value: "N", help: ".world: threads that make its tiles (default: one for each core)" },
};

export const isWorldName = (path: string): boolean => /\.world([/\\]*|\.pmtiles)$/i.test(path);

/** A run with fewer tiles than this is over in a moment. */
const MANY_TILES = 300;
const MOST_WORKERS = 8;
/** What a first run that was killed may have left, and what a desktop puts in any folder. */
const LITTER = /^(\..*|tiles|saving\.(bin|lock)|shared_[\da-f]{16}\.bin.*|manifest\.bin\.part)$/;

const worldAt = (path: string): Promise<WorldDescription | undefined> =>
  describeWorld(pathToFileURL(path)).catch((error: unknown) => {
    if (!(error instanceof TerraneError)) throw error;
    return undefined;
  });

function bytesAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
}

export class WorldOutput {
  readonly path: string;
  /** From the flags. */
  readonly options: Pick<WriteWorldOptions, "precision" | "tileCells" | "sea">;
  readonly #args: Arguments;
  readonly #isArchive: boolean;

  /** Checks the call at once, so that a wrong one fails before any work is done. */
  constructor(path: string, args: Arguments, guard: Guard, otherFlags: readonly string[]) {
    const stray = otherFlags.find(
      (flag) => args.has(flag) && !["fill", "fill-holes", "force"].includes(flag),
    );
    if (stray) throw new UsageError(`--${stray} does nothing for a world.`);
    const [precision, tileCells] = [
      args.number("precision"),
      args.choice("tile-cells", ["64", "128", "256"]),
    ];
    if (precision !== undefined && precision <= 0)
      throw new UsageError(`--precision must be above 0, but is ${precision}.`);
    const sea = args.text("sea") === "none" ? null : args.number("sea");
    args.workers();
    const all = { precision, tileCells: tileCells && Number(tileCells), sea };
    this.options = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
    [this.path, this.#args, this.#isArchive] = [path, args, /\.pmtiles$/i.test(path)];
    this.guardWith(guard);
  }

  guardWith(guard: Guard): void {
    guard.check([this.path, join(this.path, "manifest.bin")]);
  }

  get fillsHoles(): boolean {
    return this.#args.has("fill") || this.#args.has("fill-holes");
  }

  /**
   * Refuses to replace what cannot be made again, unless that is forced.
   * @param copied The world that is the input, if one is.
   */
  async checkWayIsClear(copied?: WorldDescription): Promise<void> {
    const { path } = this;
    if (!existsSync(path)) return;
    if (statSync(path).isDirectory() === this.#isArchive)
      throw ioError(
        "write",
        path,
        new Error(this.#isArchive ? "it is a folder" : "it is a file, and not a folder"),
      );
    if (this.#args.has("force")) return;
    const old = await worldAt(path);
    const refuse = (why: string): never => {
      throw new UsageError(`${path} ${why}. Name a new OUT, or write there with --force.`);
    };
    if (!old && (this.#isArchive || !readdirSync(path).every((name) => LITTER.test(name))))
      refuse("exists, and is no world that can be read");
    // An archive is never saved to, so one of the same world is only an earlier copy.
    if (old?.isEdited && !(this.#isArchive && old.id === copied?.id))
      refuse("has edits, which would be lost");
    // A shell's `*.world` makes the second of two OUT.
    if (old && copied && old.id !== copied.id)
      refuse("holds another world, and may have been meant as an input");
  }

  writeAsset(asset: TerrainAsset): Promise<void> {
    const filled = this.fillsHoles
      ? fillHoles(asset, { fill: this.#args.number("fill"), onNote: printNote })
      : asset;
    return this.write(filled, {}, asset.heights.length);
  }

  /** @param samples About how many it has, where that is known. Few are not worth starting threads for. */
  async write(
    terrain: Parameters<typeof writeWorld>[0],
    options: WriteWorldOptions,
    samples = Infinity,
  ): Promise<void> {
    const [{ path }, args] = [this, this.#args];
    const cores = Math.min(availableParallelism(), MOST_WORKERS);
    const workers = args.has("jobs") ? args.workers() : cores > 1 && samples > 2 ** 22 ? cores : 0;
    const progress = startProgress("Writing", 0, "tiles");
    const onProgress = (done: number, total: number): void => {
      if (total >= MANY_TILES) progress.update(done, total);
    };
    await abortingOnSignals((signal) =>
      writeWorld(terrain, pathToFileURL(path), {
        ...options,
        ...this.options,
        workers,
        signal,
        onProgress,
        onNote: printNote,
      }),
    )
      .catch((error: unknown) => {
        const { option = "" } = error as Partial<TerraneError>;
        throw option in this.options || option === "precision"
          ? new UsageError(worded(error as TerraneError))
          : error;
      })
      .finally(progress.end);
    const world = await describeWorld(pathToFileURL(path));
    const levels = `${world.levels} ${world.levels === 1 ? "level" : "levels"}`;
    printLines([
      `Wrote ${path}: ${samplesOf(world).join(" x ")} samples in ${levels}, ${formatBytes(bytesAt(path))}`,
    ]);
  }
}
