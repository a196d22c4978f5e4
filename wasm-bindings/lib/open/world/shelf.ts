/** A store whose failures are coded errors, and whose saves take turns. */
import { aborted } from "../../../glue/runtime/abort.js";
import { callback, object, toBytes } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { WorldStore } from "./types.js";

export type ReadOnlyStore = Pick<WorldStore, "read" | "name">;

export const isStore = (value: unknown): value is WorldStore =>
  typeof (value as Partial<WorldStore> | null | undefined)?.read === "function" &&
  "write" in (value as object);

export function checkStore(store: WorldStore, name: string): WorldStore {
  for (const method of ["read", "write", "remove"] as const)
    callback((object(store, name) as unknown as Record<string, unknown>)[method], `${name}.${method}`);
  return store;
}

/** Runs asynchronous work one piece at a time. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => undefined);
    return result;
  }
}

const TURNS = new WeakMap<object, Turns>();

export async function asIoError<T>(doing: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof TerraneError) throw cause;
    const reason = cause instanceof Error ? cause.message || cause.name : String(cause);
    throw new TerraneError("io_error", `Could not ${doing}: ${reason.replace(/\.$/, "")}.`, { cause });
  }
}

export class Shelf {
  readonly name: string;
  readonly #store: ReadOnlyStore & Partial<WorldStore>;

  constructor(store: ReadOnlyStore & Partial<WorldStore>) {
    this.#store = store;
    this.name = store.name ?? "the store";
  }

  get isWritable(): boolean {
    return this.#store.write !== undefined;
  }

  get isListable(): boolean {
    return this.#store.list !== undefined;
  }

  isAt(other: Shelf): boolean {
    return (
      this.#store === other.#store ||
      (this.#store.name !== undefined && this.#store.name === other.#store.name)
    );
  }

  async read(key: string, signal?: AbortSignal): Promise<Uint8Array | undefined> {
    try {
      const bytes = await asIoError(`read ${key} from ${this.name}`, () => this.#store.read(key, signal));
      return bytes == null ? undefined : toBytes(bytes, "What a store reads");
    } catch (error) {
      throw signal?.aborted ? aborted(signal) : error;
    }
  }

  async write(key: string, bytes: Uint8Array): Promise<void> {
    await asIoError(`write ${key} to ${this.name}`, () => this.#store.write?.(key, bytes));
  }

  async remove(key: string): Promise<void> {
    await asIoError(`remove ${key} from ${this.name}`, () => this.#store.remove?.(key));
  }

  async flush(): Promise<void> {
    await asIoError(`write to ${this.name}`, () => this.#store.flush?.());
  }

  async list(): Promise<Iterable<string>> {
    return (await asIoError(`list ${this.name}`, () => this.#store.list?.())) ?? [];
  }

  /** What `save` throws is passed on as it is, since it may come from the user's callbacks. */
  async exclusive<T>(save: () => Promise<T>): Promise<T> {
    const store = this.#store;
    const turns = TURNS.get(store) ?? new Turns();
    TURNS.set(store, turns);
    let saving: Promise<T> | undefined;
    const begin = (): Promise<T> => (saving = save());
    try {
      return await turns.take(() =>
        asIoError(`write to ${this.name}`, () => (store.exclusive ? store.exclusive(begin) : begin())),
      );
    } catch (error) {
      if (saving) return saving;
      throw error;
    }
  }
}
