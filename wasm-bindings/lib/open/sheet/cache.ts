/** Keeps what was last used of a source, within a budget of bytes. */
import { abortable } from "../../../glue/runtime/abort.js";
import type { TerraneError } from "../../../glue/runtime/error.js";

export class Cache {
  readonly #budget: number;
  /** From the least recently used. */
  readonly #kept = new Map<string, { value: unknown; bytes: number }>();
  #loading = new Map<string, Promise<unknown>>();
  /** One that is larger than the budget stays until the next such, or each window of it would load it again. */
  #largest: { key: string; value: unknown } | undefined;
  #bytes = 0;
  #owners = 0;

  constructor(budget: number) {
    this.#budget = budget;
  }

  /** A beginning for keys, which no other has. */
  prefix(): string {
    return `${this.#owners++}/`;
  }

  find(key: string): unknown {
    if (this.#largest?.key === key) return this.#largest.value;
    const entry = this.#kept.get(key);
    if (!entry) return undefined;
    this.#kept.delete(key);
    this.#kept.set(key, entry);
    return entry.value;
  }

  keep(key: string, value: unknown, size: number): void {
    // About what an entry costs besides its contents.
    const bytes = size + 256;
    if (bytes > this.#budget) {
      this.#largest = { key, value };
      return;
    }
    this.#bytes += bytes - (this.#kept.get(key)?.bytes ?? 0);
    this.#kept.delete(key);
    for (const [old, entry] of this.#kept) {
      if (this.#bytes <= this.#budget) break;
      this.#kept.delete(old);
      this.#bytes -= entry.bytes;
    }
    this.#kept.set(key, { value, bytes });
  }

  /** Those who ask for one key at the same time share one `load`, which has the signal of the first. */
  async get<T extends { byteLength: number }>(
    key: string,
    signal: AbortSignal | undefined,
    load: () => Promise<T>,
  ): Promise<T> {
    const found = this.find(key) as T | undefined;
    if (found) return found;
    const shared = this.#loading.get(key) as Promise<T> | undefined;
    if (shared) {
      return (signal ? abortable(shared, signal) : shared).catch((error: unknown) => {
        if ((error as TerraneError).code !== "aborted" || signal?.aborted) throw error;
        return this.get(key, signal, load);
      });
    }
    const pending = this.#loading;
    const loading = load()
      .then((value) => {
        if (pending === this.#loading) this.keep(key, value, value.byteLength);
        return value;
      })
      .finally(() => pending.delete(key));
    pending.set(key, loading);
    return loading;
  }

  /** What is being loaded will not be kept either. */
  clear(): void {
    this.#kept.clear();
    [this.#loading, this.#largest, this.#bytes] = [new Map<string, Promise<unknown>>(), undefined, 0];
  }
}
