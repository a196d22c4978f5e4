/** Waits for the textures and impostors that a terrain's object lacks, and asks for one frame when all have come. */
import type { WebGLRenderer } from "three";
import { Signal } from "../ui/signal.js";
import type { Terrain } from "./terrain/terrain.js";

export class Arrivals {
  readonly busy = new Signal(false);
  readonly #renderer: WebGLRenderer;
  readonly #redraw: () => void;
  readonly #report: (error: unknown) => void;
  #object: Terrain["object"] | undefined;
  #hasChanged = false;

  constructor(renderer: WebGLRenderer, redraw: () => void, report: (error: unknown) => void) {
    this.#renderer = renderer;
    this.#redraw = redraw;
    this.#report = report;
  }

  /** Call it after each frame, as an edit may have brought a new layer. */
  await(object: Terrain["object"]): void {
    if (object === this.#object && this.busy.value) return;
    if (object !== this.#object) {
      this.#object?.removeEventListener("change", this.#onChange);
      object.addEventListener("change", this.#onChange);
    }
    [this.#object, this.#hasChanged, this.busy.value] = [object, false, true];
    void this.#prepare(object);
  }

  readonly #onChange = (): void => {
    this.#hasChanged = true;
    if (!this.busy.value) this.#redraw();
  };

  async #prepare(object: Terrain["object"]): Promise<void> {
    try {
      await object.prepare(this.#renderer);
    } catch (error) {
      if (object === this.#object) this.#report(error);
    }
    if (object !== this.#object) return;
    if (this.#hasChanged) this.#redraw();
    this.busy.value = false;
  }
}
