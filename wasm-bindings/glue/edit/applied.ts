/** An entry that is made of operations, so that it can be taken back and made again on top of other editors' work. */
import { hasSamples, overlapOf } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { packed, type Delta } from "./delta.js";
import { OVERHEAD, type Entry } from "./entries.js";
import type { Ground, Run } from "./ground.js";
import { operationBytes, type Done, type Operation } from "./operations.js";

const guarded = (operation: Operation): Operation =>
  operation.kind === "delta" ? { ...operation, guarded: true } : operation;

export class Applied implements Entry {
  operations: Operation[];
  /** The entries that it undoes, until it is sent. Each time that it is made, it asks them anew what they replaced. */
  undoes: readonly Applied[] | undefined;
  readonly #ground: Ground;
  readonly #role: Run["role"];
  /** What it did when it was last made. */
  #done: Done[];
  #isDone: boolean;

  /** It is not yet done, unless it is given `done`. */
  constructor(ground: Ground, operations: Operation[], { role = "step", done }: Partial<Run> = {}) {
    this.operations = operations;
    this.#ground = ground;
    this.#role = role;
    this.#done = done ?? [];
    this.#isDone = done !== undefined;
  }

  /** Deltas that are in effect, and that changed all that they hold. */
  static of(ground: Ground, effects: Delta[]): Applied {
    return new Applied(ground, effects, { done: effects.map((effect) => ground.doneOf(effect)) });
  }

  /** Stands for the undoing of entries that were taken back before any patch had them. */
  static undone(ground: Ground, entries: readonly Applied[]): Applied {
    const again = entries.flatMap(({ operations }) => operations).map(guarded);
    const bytes = again.reduce((total, operation) => total + operationBytes(operation), 0);
    return new Applied(ground, [], { done: [{ bytes, inverse: () => again, takeBack: () => undefined }] });
  }

  get bytes(): number {
    const effects = new Set<Operation>(this.effects());
    const own = this.operations.filter((operation) => !effects.has(operation));
    return [...own.map(operationBytes), ...this.#done.map(({ bytes }) => bytes)].reduce(
      (a, b) => a + b,
      OVERHEAD,
    );
  }

  /** What it changed, if that is known and all in deltas. */
  effects(): Delta[] | undefined {
    const each = this.#done.map((done) => done.effects?.());
    return each.every((effects) => effects !== undefined) ? each.flat() : undefined;
  }

  inverse(): Operation[] {
    const each = this.#done.map((done) => done.inverse()).reverse();
    return each.every((operations) => operations !== null) ? each.flat() : [];
  }

  /** Keeps its deltas as bytes from now on, if they are just what it changed. */
  pack(): void {
    const [ground, effects] = [this.#ground, this.effects()];
    if (!effects?.length || effects.some((effect, i) => effect.packed ?? effect !== this.operations[i]))
      return;
    const deltas = effects.map((effect) => packed(effect, ground.frame));
    [this.operations, this.#done] = [deltas, deltas.map((delta) => ground.doneOf(delta))];
  }

  #make(): void {
    if (this.undoes) this.operations = [...this.undoes].reverse().flatMap((entry) => entry.inverse());
    const run = { done: [] as Done[], role: this.#role };
    try {
      for (const operation of this.operations) this.#ground.apply(operation, run);
    } catch (error) {
      for (const done of run.done.reverse()) done.takeBack();
      throw error;
    }
    this.#done = run.done;
  }

  #takeBack(): void {
    const left = [...this.#done];
    try {
      for (; left.length > 0; left.pop()) left.at(-1)?.takeBack();
    } catch (error) {
      // The way back to where it was leads through its beginning.
      for (const done of left.reverse()) done.takeBack();
      this.#make();
      throw error;
    }
  }

  flip(): void {
    if (this.#isDone) this.#takeBack();
    else this.#make();
    this.#isDone = !this.#isDone;
  }

  /** Undefined if it bears on everything. */
  #reach(): Rect[] | undefined {
    const { operations } = this;
    const isLocal =
      operations.every((operation) => operation.kind === "delta") &&
      this.#done.every((done) => done.effects !== undefined);
    return isLocal ? operations.map((delta) => this.#ground.reachOf(delta)) : undefined;
  }

  /** The index of the first of `others` that must keep its order with this, or else their number. */
  firstConflict(others: readonly Applied[]): number {
    const own = others.length > 0 ? this.#reach() : [];
    const overlaps = (rect: Rect): boolean => own?.some((each) => hasSamples(overlapOf(each, rect))) ?? true;
    const index = others.findIndex((other) => !own || (other.#reach()?.some(overlaps) ?? true));
    return index < 0 ? others.length : index;
  }
}

/** Those of some entries that are made of operations. From an editor's first patch on, and on a world, all are. */
export const appliedAmong = (entries: readonly Entry[]): Applied[] =>
  entries.filter((entry) => entry instanceof Applied);
