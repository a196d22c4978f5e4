/** The copies of heightfields that queries and meshers read. All of those over the same arrays share one. */
import type { CoreArray } from "../runtime/arrays.js";
import { call } from "../runtime/call.js";
import type { Heightfield, Rect } from "../runtime/types.js";
import { fieldArgs, rectArgs } from "../runtime/values.js";

/** By `heights` array, and by `holes` array too. */
const grounds = new WeakMap<CoreArray, Set<Ground>>();

/** Past this many changes between two answers, one rect round them all is kept instead. */
const MOST_PENDING = 256;

export class Ground {
  readonly address: number;
  /** What has changed since it was copied. */
  pending: Rect[] = [];
  /** Each is told of every rect that has been copied again. */
  readonly watchers = new Set<(rect: Rect) => void>();
  readonly #whole: Rect;
  readonly #heights: Float32Array;
  readonly #holes: Uint8Array | undefined;
  #users = 1;

  /**
   * The ground of a field, which the caller releases.
   * @param recopy Whether a copy that exists already must be brought up to date with direct writes.
   */
  static acquire(field: Heightfield, recopy: boolean): Ground {
    const known = grounds.get(field.heights) ?? [];
    const ground = [...known].find((each) => each.mirrors(field));
    if (!ground) return new Ground(field);
    ground.#users++;
    if (recopy) ground.pending = [ground.#whole];
    return ground;
  }

  private constructor(field: Heightfield) {
    this.address = call("ground_create", fieldArgs(field)).number();
    this.#whole = { x0: 0, z0: 0, x1: field.resolution - 1, z1: (field.resolutionZ ?? field.resolution) - 1 };
    this.#heights = field.heights;
    this.#holes = field.holes ?? undefined;
    for (const array of this.#arrays()) grounds.set(array, (grounds.get(array) ?? new Set()).add(this));
  }

  #arrays(): CoreArray[] {
    return this.#holes ? [this.#heights, this.#holes] : [this.#heights];
  }

  mirrors(field: Heightfield): boolean {
    return (
      field.heights === this.#heights &&
      (field.holes ?? undefined) === this.#holes &&
      field.resolution === this.#whole.x1 + 1 &&
      (field.resolutionZ ?? field.resolution) === this.#whole.z1 + 1
    );
  }

  mark(width: number, { x0, z0, x1, z1 }: Rect): void {
    if (x1 < x0 || z1 < z0) return;
    // A rect of the same array seen as another grid says nothing about this one.
    this.pending.push(width === this.#whole.x1 + 1 ? { x0, z0, x1, z1 } : this.#whole);
    if (this.pending.length <= MOST_PENDING) return;
    const edge = (key: keyof Rect): number[] => this.pending.map((rect) => rect[key]);
    this.pending = [
      {
        x0: Math.min(...edge("x0")),
        z0: Math.min(...edge("z0")),
        x1: Math.max(...edge("x1")),
        z1: Math.max(...edge("z1")),
      },
    ];
  }

  /** If a height is bad this throws, and goes on throwing until the height is mended. */
  catchUp(field: Heightfield): void {
    for (let rect; (rect = this.pending.at(-1)); this.pending.pop()) {
      call("ground_update", [this.address, ...fieldArgs(field), ...rectArgs(rect)]);
      for (const watcher of this.watchers) watcher(rect);
    }
  }

  release(): void {
    if (--this.#users > 0) return;
    for (const array of this.#arrays()) grounds.get(array)?.delete(this);
    call("ground_destroy", [this.address]);
  }
}

/** Tells the queries over an array, which is `width` samples wide, that a rect of it has changed. */
export function markChanged(array: CoreArray, width: number, rect: Rect): void {
  for (const ground of grounds.get(array) ?? []) ground.mark(width, rect);
}
