/** A choice among pictures, whose list may change. */
import type { RgbaImage } from "terrane";
import { Signal } from "./signal.js";
import { element, fill } from "./dom.js";

export interface Exhibit {
  name: string;
  picture: HTMLElement;
}

/** @param color Any CSS colour. */
export function swatch(color: string): HTMLElement {
  const made = element("span", { className: "swatch" });
  made.style.background = color;
  return made;
}

/** Pixels along a side of a picture. */
const SIDE = 96;
let lastTurn = Promise.resolve();

/** Pictures are drawn one at a time, between the page's other work. One that cannot be drawn stays blank. */
export function picture(
  draw: (context: CanvasRenderingContext2D, side: number) => Promise<void>,
): HTMLCanvasElement {
  const canvas = element("canvas", { width: SIDE, height: SIDE, ariaHidden: "true" });
  const turn = async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(resolve));
    await draw(canvas.getContext("2d") as CanvasRenderingContext2D, SIDE);
  };
  // Only once it is in sight.
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    lastTurn = lastTurn.then(turn).catch(() => undefined);
  });
  observer.observe(canvas);
  return canvas;
}

export function bitmapOf({ width, height, data }: RgbaImage): Promise<ImageBitmap> {
  return createImageBitmap(new ImageData(new Uint8ClampedArray(data), width, height));
}

export class Gallery<T extends Exhibit> {
  readonly chosen = new Signal<T | undefined>(undefined);
  readonly element: HTMLElement;
  #items: readonly T[] = [];

  constructor(label: string) {
    this.element = element("div", { className: "choices gallery", role: "radiogroup", ariaLabel: label });
  }

  /** The choice stays with its name, or else with its place. */
  show(items: readonly T[], name = this.chosen.value?.name): void {
    const place = this.#items.findIndex((item) => item === this.chosen.value);
    const kept = items[place]?.name === name ? items[place] : items.find((item) => item.name === name);
    const chosen = kept ?? items[place] ?? items[0];
    const hadFocus = this.element.contains(document.activeElement);
    const labels = items.map((item) => {
      const input = element("input", {
        type: "radio",
        name: this.element.ariaLabel ?? "",
        checked: item === chosen,
      });
      input.onchange = () => (this.chosen.value = item);
      return element("label", { title: item.name }, input, item.picture, element("span", {}, item.name));
    });
    fill(this.element, ...labels);
    if (hadFocus) this.element.querySelector<HTMLElement>(":checked")?.focus();
    this.#items = items;
    this.chosen.value = chosen;
  }

  /** Adds an item and chooses it. It takes the place of any of the same name. */
  add(item: T): void {
    this.show([...this.#items.filter(({ name }) => name !== item.name), item], item.name);
  }
}
