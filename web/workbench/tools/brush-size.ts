/** The radius that all brushes share, and what suits the open terrain. */
import { MathUtils } from "three";
import { Signal } from "../ui/signal.js";
import type { Span } from "../ui/controls.js";
import type { Editing } from "./editing.js";

/** The first radius, as a share of the terrain's longer side. */
const FIRST_SHARE = 1 / 25;
/** A side of more samples counts as this many. */
const WIDEST = 4096;
/** The greatest radius, in samples. A larger brush would not keep up with the pointer. */
const LARGEST = 512;
const KEY_STEP = 1.15;

export class BrushSize {
  /** Metres. */
  readonly radius = new Signal(1);
  readonly span = new Signal<Span>([1, 2]);

  constructor(editing: Editing) {
    editing.settled.watch((settled) => {
      if (!settled) return;
      const [{ isNew }, { spacing, resolution }] = [settled, settled.outline];
      const step = Math.max(...spacing);
      const side = Math.max((resolution[0] - 1) * spacing[0], (resolution[1] - 1) * spacing[1]);
      this.span.value = [step, MathUtils.clamp(side / 2, 2 * step, LARGEST * step)];
      this.#set(isNew ? FIRST_SHARE * Math.min(side, WIDEST * step) : this.radius.value);
    });
  }

  adjust(steps: number): void {
    this.#set(this.radius.value * KEY_STEP ** steps);
  }

  #set(radius: number): void {
    this.radius.value = MathUtils.clamp(Number(radius.toPrecision(3)), ...this.span.value);
  }
}
