/** The settings, and the body that is made from them. */
import { BODY_PALETTES, createBody, type Body, type BodyPalette } from "terrane/planet";
import { Signal, watchAll } from "../ui/signal.js";
import { KINDS, SLIDER_NAMES, type Kind, type SliderName } from "./settings.js";

export class World {
  readonly name = new Signal("Terra");
  /** Choosing one sets the numbers in which kinds differ. The others, such as the number of tiles, stay. */
  readonly kind = new Signal<Kind>(KINDS[0]);
  readonly numbers = Object.fromEntries(
    SLIDER_NAMES.map((name) => [name, new Signal(KINDS[0].numbers[name])]),
  ) as Record<SliderName, Signal<number>>;
  readonly palette = new Signal<BodyPalette>(BODY_PALETTES.earth);
  /** Each is disposed of when the next has taken its place. */
  readonly body: Signal<Body>;
  /** The tiles that have been dug in this body, once for each band. */
  readonly digs = new Signal<readonly number[]>([]);
  #stale = false;

  /** @param onChange Must lead to `refresh`. */
  constructor(onChange: () => void) {
    this.kind.watch(({ numbers }) => {
      for (const name of SLIDER_NAMES)
        if (KINDS.some((kind) => kind.numbers[name] !== numbers[name]))
          this.numbers[name].value = numbers[name];
    });
    this.body = new Signal(this.#make());
    watchAll(this.settings, () => {
      this.#stale = true;
      onChange();
    });
    this.#stale = false;
    this.digs.watch(onChange);
  }

  get settings(): Pick<Signal<unknown>, "watch">[] {
    return [this.name, this.kind, ...Object.values(this.numbers)];
  }

  #make(): Body {
    const numbers = Object.fromEntries(SLIDER_NAMES.map((name) => [name, this.numbers[name].value]));
    return createBody({ name: this.name.value, flatSurface: this.kind.value.star ?? false, ...numbers });
  }

  #replace(digs: readonly number[]): void {
    const [old, body] = [this.body.value, this.#make()];
    for (const tile of digs) body.dig(tile);
    this.palette.value = BODY_PALETTES[this.kind.value.palette];
    this.body.value = body;
    this.digs.value = digs;
    this.#stale = false;
    old.dispose();
  }

  /** Makes the body anew if a setting has changed. A slider moves many times between two frames. */
  refresh(): void {
    if (this.#stale) this.#replace([]);
  }

  dig(tile: number): void {
    if (this.body.value.bands[tile] === 0) return;
    this.body.value.dig(tile);
    this.digs.value = [...this.digs.value, tile];
  }

  undoDig(): void {
    if (this.digs.value.length > 0 && !this.#stale) this.#replace(this.digs.value.slice(0, -1));
  }
}
