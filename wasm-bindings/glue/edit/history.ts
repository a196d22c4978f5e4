/** The finished steps, within a budget. */
import type { Entry } from "./entries.js";
import type { EditChange } from "./types.js";

export interface Step {
  label: string;
  entries: Entry[];
  change: EditChange;
}

export const bytesOf = (entries: readonly Entry[]): number =>
  entries.reduce((total, entry) => total + entry.bytes, 0);

export class History {
  /** In `undo` and in `redo`, the last step is the next to be applied. */
  readonly undo: Step[] = [];
  readonly redo: Step[] = [];
  bytes = 0;
  readonly #budget: number;
  readonly #weights = new WeakMap<Step, number>();
  readonly #onForget: (step: Step) => void;

  /** @param onForget Hears of each step that is dropped while it is done, the oldest first. */
  constructor(budget: number, onForget: (step: Step) => void) {
    this.#budget = budget;
    this.#onForget = onForget;
  }

  /** For a step that is new, or that has got other entries. */
  weigh(step: Step): void {
    const bytes = bytesOf(step.entries);
    this.bytes += bytes - (this.#weights.get(step) ?? 0);
    this.#weights.set(step, bytes);
  }

  #drop(step: Step): Step {
    this.bytes -= this.#weights.get(step) ?? 0;
    return step;
  }

  /** Drops the oldest steps, and then those that are farthest undone, until the rest fit. */
  trim(): void {
    while (this.bytes > this.#budget && this.undo.length > 0)
      this.#onForget(this.#drop(this.undo.shift() as Step));
    while (this.bytes > this.#budget) this.#drop(this.redo.shift() as Step);
  }

  /** Returns whether the step fits. If not, the earlier ones are lost too, as only undoing it leads back to them. */
  push(step: Step): boolean {
    for (const undone of this.redo.splice(0)) this.#drop(undone);
    this.undo.push(step);
    this.weigh(step);
    this.trim();
    return this.undo.length > 0;
  }

  /** Has `replay` undo or redo the next step, if there is one, and returns that. */
  travel(way: "undo" | "redo", replay: (step: Step) => void): Step | undefined {
    const step = this[way].at(-1);
    if (!step) return undefined;
    const { entries } = step;
    replay(step);
    this[way].pop();
    this[way === "undo" ? "redo" : "undo"].push(step);
    if (step.entries !== entries) this.weigh(step);
    this.trim();
    return step;
  }

  clear(): void {
    for (const step of this.undo) this.#onForget(step);
    this.undo.length = this.redo.length = this.bytes = 0;
  }
}
