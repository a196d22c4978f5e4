/** Keeps a set of a world's tiles in memory: pins them, and loads those that are missing, a few at a time and in order. */
import type { TerraneError } from "../../../glue/runtime/error.js";
import type { TileAddress } from "../../../glue/world/types.js";
import { statusOf } from "../../open/supply.js";
import type { WorldTiles } from "../../world/tiles.js";
import type { Addresses } from "./detail.js";
import type { WorldFailure } from "./types.js";

export const CONCURRENT_LOADS = 8;

export const failureOf = (address: TileAddress, error: TerraneError): WorldFailure => {
  const { level, x, z } = address;
  return { level, x, z, status: statusOf(error) === "unreachable" ? "unreachable" : "invalid", error };
};

export class Requests {
  /** Of the tiles that are needed, by their keys. */
  readonly failures = new Map<string, WorldFailure>();
  readonly #tiles: WorldTiles;
  readonly #isResident: (key: string) => boolean;
  readonly #onEnd: (key: string, failure?: WorldFailure) => void;
  readonly #pins = new Map<string, () => void>();
  readonly #loading = new Map<string, AbortController>();
  #needed: Addresses = new Map();
  /** Those that have not been asked for, most urgent first. */
  #waiting: Addresses = new Map();

  constructor(
    tiles: WorldTiles,
    isResident: (key: string) => boolean,
    onEnd: (key: string, failure?: WorldFailure) => void,
  ) {
    this.#tiles = tiles;
    this.#isResident = isResident;
    this.#onEnd = onEnd;
  }

  /** How many are under way. If none is after `start`, none can be. */
  get loading(): number {
    return this.#loading.size;
  }

  /** @param needed Most urgent first. */
  need(needed: Addresses): void {
    this.#needed = needed;
    this.#waiting = new Map();
    for (const [key, address] of needed) {
      if (!this.#pins.has(key)) this.#pins.set(key, this.#tiles.pin(address));
      if (!this.#isResident(key) && !this.#loading.has(key) && !this.failures.has(key))
        this.#waiting.set(key, address);
    }
    for (const [key, unpin] of this.#pins) {
      if (needed.has(key)) continue;
      const request = this.#loading.get(key);
      for (const each of [this.#pins, this.#loading, this.failures]) each.delete(key);
      request?.abort();
      unpin();
    }
  }

  /** A tile waits for the one above it, which names its file. */
  start(): void {
    for (const [key, address] of this.#waiting) {
      if (this.#loading.size >= CONCURRENT_LOADS) return;
      const exists = this.#tiles.has(address);
      if (exists === undefined) continue;
      this.#waiting.delete(key);
      if (exists && !this.#isResident(key)) void this.#load(key, address);
    }
  }

  async #load(key: string, address: TileAddress): Promise<void> {
    const request = new AbortController();
    this.#loading.set(key, request);
    let failure: WorldFailure | undefined;
    try {
      await this.#tiles.load(address, request.signal);
    } catch (error) {
      failure = failureOf(address, error as TerraneError);
    }
    if (this.#loading.get(key) !== request) return;
    this.#loading.delete(key);
    if (failure) this.failures.set(key, failure);
    this.#onEnd(key, failure);
  }

  /** Asks again for these tiles, if they have failed. */
  retry(keys: Iterable<string> = [...this.failures.keys()]): void {
    for (const key of keys)
      if (this.failures.delete(key)) this.#waiting.set(key, this.#needed.get(key) as TileAddress);
  }

  /** Returns the requests to abort. */
  clear(): AbortController[] {
    const requests = [...this.#loading.values()];
    for (const each of [this.#pins, this.#loading, this.#waiting, this.failures]) each.clear();
    return requests;
  }
}
