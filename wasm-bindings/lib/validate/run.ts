/** One call of `validate`: its checked options, and what its terrains share. */
import { CHECKS } from "../../glue/generated/checks.js";
import { abortable, aborted, whenAborted } from "../../glue/runtime/abort.js";
import {
  callback,
  describe,
  flag,
  list,
  numbers,
  knownOptions,
  refusal,
  refuse,
} from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { Fetcher } from "../io/fetcher.js";
import type { Download } from "../io/files.js";
import type { FetchLike } from "../io/request.js";
import { SparseSet } from "../io/sparse.js";
import { SOURCE_OPTIONS } from "../open/supply.js";
import type { Listings } from "../open/neighbours.js";
import { checkPoolOptions, Pool } from "../workers/pool.js";
import { checkReadingOptions, checkTolerance, closeInput, type AnyInput } from "./diff/input.js";
import { globMatcher, type PathTest } from "./glob.js";
import type { ValidateOptions } from "./types.js";

const FLAGS = ["allowMissing", "allowOutside", "allowNetwork", "requireCoverage", "overview"] as const;
const REQUESTS_AT_ONCE = 8;
const MOST_FILE_BYTES = 2 ** 31 - 1;

function limit(value: number, name: string): number {
  return value === Infinity || (Number.isInteger(value) && value >= 0)
    ? value
    : refuse(value, name, "a whole number from 0");
}

function shardOf(shard: unknown): [index: number, count: number] {
  const [index = 0, count = 0] = numbers(shard, "shard", 2);
  if (Number.isInteger(index) && Number.isSafeInteger(count) && index >= 1 && index <= count)
    return [index - 1, count];
  throw new TerraneError(
    "invalid_argument",
    `must be a whole number from 1 to the number of shards, but is ${index} of ${count}.`,
    { option: "shard" },
  );
}

function checkDemands({
  expectRange,
  requireCoverage,
  allowMissing,
  against,
  tolerance,
}: ValidateOptions): void {
  const [min = 0, max = 1] = expectRange === undefined ? [] : numbers(expectRange, "expectRange", 2);
  if (min >= max)
    throw refusal(
      "invalid_argument",
      "expectRange",
      `must have its minimum below its maximum, but is ${min}, ${max}.`,
    );
  if (requireCoverage && allowMissing)
    throw new TerraneError("invalid_argument", "allows no missing tile.", {
      option: "requireCoverage",
      advice: "Leave out {allowMissing}.",
    });
  checkTolerance(tolerance);
  if (tolerance !== undefined && against === undefined)
    throw new TerraneError("invalid_argument", "is only for a comparison with a source.", {
      option: "tolerance",
      advice: "Set {against}.",
    });
}

function ignoredCodes(codes: readonly string[]): Set<string> {
  const unknown = codes.findIndex((code) => !CHECKS.some((check) => check.code === code));
  if (unknown < 0) return new Set(codes);
  throw new TerraneError(
    "invalid_argument",
    `must hold codes from docs/guides/validate.md, but has ${describe(codes[unknown])}.`,
    { option: "ignore" },
  );
}

export class Run {
  /** So that a folder of many inputs is listed once. */
  readonly listings: Listings = new Map();
  readonly options: ValidateOptions;
  readonly ignored: Set<string>;
  readonly maxIssues: number;
  readonly maxRepeats: number;
  /** The index is from 0. */
  readonly shard: [index: number, count: number];
  readonly includes: PathTest;
  readonly excludes: PathTest;
  /** The local files that have been dealt with, as inputs or as tiles. */
  readonly seen = new Set<string>();
  readonly #life = new AbortController();
  readonly #stopListening: () => void;
  /** Both reach the files of the terrain that is being checked, which may be in a zip. */
  fetch: FetchLike | undefined;
  fetcher: Fetcher;
  /** What the option `against` names, once it has been read. */
  source: AnyInput | undefined;
  #pool: Promise<Pool> | undefined;

  constructor(given: ValidateOptions) {
    const others = [
      "ignore",
      "maxIssues",
      "maxRepeats",
      "include",
      "exclude",
      "shard",
      "heightmap",
      "pyramid",
      "expectRange",
      "against",
      "tolerance",
    ] as const;
    this.options = knownOptions(given, [...others, ...FLAGS, "onTerrain", ...SOURCE_OPTIONS]);
    const { ignore = [], maxIssues = 1000, maxRepeats = 20, include = [], exclude = [], signal } = given;
    for (const name of FLAGS) flag(given[name] ?? false, name);
    for (const name of ["fetch", "onNote", "onTerrain"] as const)
      if (given[name] !== undefined) callback(given[name], name);
    if (signal !== undefined && typeof (signal as Partial<AbortSignal> | null)?.aborted !== "boolean")
      refuse(signal, "signal", "an AbortSignal");
    checkPoolOptions(given);
    checkReadingOptions({ heightmap: given.heightmap ?? {}, pyramid: given.pyramid });
    checkDemands(given);
    this.ignored = ignoredCodes(list(ignore, "ignore"));
    this.maxIssues = limit(maxIssues, "maxIssues");
    this.maxRepeats = limit(maxRepeats, "maxRepeats");
    this.shard = shardOf(given.shard ?? [1, 1]);
    this.includes = globMatcher(list(include, "include"), "include");
    this.excludes = globMatcher(list(exclude, "exclude"), "exclude");
    this.fetcher = new Fetcher(given.fetch, REQUESTS_AT_ONCE);
    this.#stopListening = whenAborted(signal, () => {
      this.#life.abort(signal?.reason);
    });
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  turnTo({ fetch }: Pick<Run, "fetch">): void {
    this.fetch = fetch;
    this.fetcher = new Fetcher(fetch, REQUESTS_AT_ONCE);
  }

  stopIfAborted(): void {
    if (this.signal.aborted) throw aborted(this.signal);
  }

  /** For the tiles of one template on a server. */
  sparseSet(scouts: Iterable<URL>): SparseSet {
    return Object.assign(new SparseSet(this.fetcher, this.signal, MOST_FILE_BYTES), { scouts });
  }

  /** A file that cannot be had is a finding, so its error is a value. */
  async read(url: URL, until?: AbortSignal, set?: SparseSet): Promise<Download | TerraneError> {
    // Node warns of more than ten listeners on one signal.
    const signal = AbortSignal.any(until ? [this.signal, until] : [this.signal]);
    try {
      const download = set?.fetch(url, signal) ?? this.fetcher.fetch(url, signal, MOST_FILE_BYTES);
      return await abortable(download, signal);
    } catch (error) {
      if (error instanceof TerraneError && error.code !== "aborted") return error;
      throw error;
    }
  }

  /** The workers start only once there is enough for them to do. */
  pool(isLong: boolean): Promise<Pool> {
    if (isLong) this.#pool ??= this.#startPool();
    return this.#pool ?? Promise.resolve(new Pool());
  }

  /** A run may end while its workers are still starting. */
  async #startPool(): Promise<Pool> {
    const { signal } = this.#life;
    try {
      return await Pool.start(this.options, signal);
    } catch (error) {
      if (signal.aborted) return new Pool();
      throw error;
    }
  }

  async end(): Promise<void> {
    this.#stopListening();
    this.#life.abort();
    closeInput(this.source);
    (await this.#pool)?.dispose();
  }
}
