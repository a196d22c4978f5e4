/** What a user holds of a stream, whether of a grid, a pyramid or a world. */
import type { RayHit } from "../../glue/query/hits.js";
import { whenAborted } from "../../glue/runtime/abort.js";
import { refuse } from "../../glue/runtime/checks.js";
import { Disposable, type Lifetime } from "../../glue/runtime/handle.js";
import type { BuiltMesh, Vec3 } from "../../glue/runtime/types.js";
import type { Engine, Payloads, Store } from "./engine.js";
import type { StreamStats } from "./grid/types.js";

export function checkBudget(maxResidentBytes: unknown = 2 ** 30): number {
  const isBudget = typeof maxResidentBytes === "number" && maxResidentBytes > 0;
  return isBudget ? maxResidentBytes : refuse(maxResidentBytes, "maxResidentBytes", "a number above 0");
}

export abstract class Stream<Sent extends Payloads> extends Disposable {
  readonly #lifetime: Lifetime<Engine<Sent, Store>>;

  /** @internal */
  constructor(lifetime: Lifetime<Engine<Sent, Store>>, signal: AbortSignal | undefined) {
    super();
    this.#lifetime = lifetime;
    if (!signal) return;
    lifetime.resource.onFree = whenAborted(signal, () => {
      this.dispose();
    });
  }

  /** Resolves when each wanted tile has its final mesh or has failed, or when the stream is disposed of. */
  async idle(): Promise<void> {
    await this.#lifetime.resource.idle();
  }

  /** What there is to draw. A grid's tiles come by z and then x. */
  get resident(): Sent["load"][] {
    return this.#lifetime.resource.resident;
  }

  /** The failures of tiles that are still wanted. In a grid, those within `unloadRadius`, by z and then x. */
  get failed(): Sent["error"][] {
    return this.#lifetime.resource.failed;
  }

  get stats(): StreamStats {
    return this.#lifetime.resource.stats;
  }

  /** Whether `dispose` has been called, or the signal aborted. */
  get disposed(): boolean {
    return this.#lifetime.ended;
  }

  /** The world y of the triangles of the finest tiles in memory, whatever level is drawn. Null where there are none. */
  heightAt(x: number, z: number): number | null {
    return this.#lifetime.resource.store.heightAt(x, z);
  }

  /** The unit normal of the triangle there. */
  normalAt(x: number, z: number): Vec3 | null {
    return this.#lifetime.resource.store.normalAt(x, z);
  }

  /** The nearest point at which a ray meets those triangles, from above or below. */
  raycast(origin: ArrayLike<number>, direction: ArrayLike<number>, maxDistance = Infinity): RayHit | null {
    return this.#lifetime.resource.store.raycast(origin, direction, maxDistance);
  }

  /**
   * A tile's mesh for a renderer, which costs less than its `mesh` does. Do not change it: its `indices` and `uvs` are
   * shared with other tiles. Its other arrays are reused once the tile's next `mesh` or `evict` listeners have run.
   */
  borrowMesh(tile: Sent["load"]): BuiltMesh {
    return this.#lifetime.resource.meshOf(tile).borrow();
  }

  /** Adds a listener, and returns the function that removes it. */
  on<Type extends keyof Sent & string>(type: Type, listener: (event: Sent[Type]) => void): () => void {
    return this.#lifetime.resource.events.on(type, listener);
  }

  /** Asks again for the tiles in `failed`, as when the network is back. */
  retry(): void {
    this.#lifetime.resource.retry();
  }

  /** Aborts its requests, evicts every tile and stops its workers. Safe to repeat. */
  dispose(): void {
    this.#lifetime.dispose();
  }
}
