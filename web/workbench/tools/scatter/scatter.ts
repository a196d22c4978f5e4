/** Sets instances down, by brush or wherever the rules allow. */
import type { Tool as EditorTool } from "terrane";
import type { Outline } from "../../scene/terrain/terrain.js";
import { Signal } from "../../ui/signal.js";
import { logSlider, slider, type Span } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { count, length, percent } from "../../ui/format.js";
import { brushTool } from "../brush.js";
import { Rules } from "../rules.js";
import type { Tool, ToolHost, ToolMaker } from "../tool.js";
import { Prototypes, scaleFor, SCALES, type Prototype } from "./prototypes.js";

/** The layers that things keep off at first. */
const PAVED = ["road", "cobbles", "asphalt"];
const SPREAD = 0.3;

/** One prototype's settings, which are kept while another is chosen. */
class Settings {
  readonly element: HTMLElement;
  readonly #host: ToolHost;
  readonly #rules: Rules;
  readonly #gap: Signal<number>;
  readonly #scale = new Signal(1);
  readonly #align: Signal<number>;

  constructor(host: ToolHost, { gap, align, slopeMax }: Prototype) {
    this.#host = host;
    this.#rules = new Rules(host);
    this.#rules.where = { slopeMax, notOn: PAVED };
    this.#gap = new Signal(gap);
    this.#align = new Signal(align);
    const gaps = new Signal<Span>([gap / 4, gap * 100]);
    // At their own spacing, things would be too many to hold on a coarse grid.
    const suit = (outline: Outline): void => {
      this.#scale.value = scaleFor(outline);
      this.#gap.value = Number(Math.max(gap * this.#scale.value, 0.75 * outline.spacing[0]).toPrecision(2));
      gaps.value = [gap / 4, 30 * this.#gap.value];
    };
    const { editing } = host;
    if (editing.outline) suit(editing.outline);
    editing.settled.watch((settled) => {
      if (settled?.isNew) suit(settled.outline);
    });
    this.element = element(
      "div",
      { className: "stack" },
      logSlider("Spacing", this.#gap, gaps, length),
      logSlider("Size", this.#scale, new Signal<Span>(SCALES), percent),
      slider("Lean", this.#align, [0, 1, 0.05], percent),
      this.#rules.element,
    );
  }

  tool(layer: string, strength: number): EditorTool {
    const [scale, { where }] = [this.#scale.value, this.#rules];
    return {
      tool: "scatter",
      layer,
      where,
      strength,
      gap: this.#gap.value,
      scale: [scale * (1 - SPREAD), scale * (1 + SPREAD)],
      align: this.#align.value,
      variation: 0.25,
      seed: this.#host.editing.revision.value,
    };
  }
}

export const scatter: ToolMaker = (host): Tool => {
  const prototypes = new Prototypes(host, "Prototype");
  const [place, tally] = [element("div"), element("p", { className: "hint", id: "tally" })];
  const settings = new Map<string, Settings>();
  prototypes.gallery.chosen.watch((choice) => {
    if (!choice) return;
    const own = settings.get(choice.name) ?? new Settings(host, choice);
    settings.set(choice.name, own);
    if (own.element.parentNode !== place) place.replaceChildren(own.element);
    // A world does not count them by layer.
    tally.hidden = !host.editing.asset;
    tally.textContent = `${choice.name}: ${count(prototypes.layerOf(choice)?.count ?? 0)} on the terrain.`;
  });

  return brushTool(host, {
    name: "Scatter",
    group: "Objects",
    key: "X",
    icon: "M9 21v-4M3 17 9 3l6 14zM18 21v-3M16.5 18H22l-4-9-2 4.5",
    hint: "Plants trees, rocks or your own model, never closer than their spacing. Ctrl takes them away.",
    strength: 0.6,
    falloff: 0.4,
    flows: true,
    above: [prototypes.element],
    below: [place, tally],
    whole: { labels: ["Scatter over the whole terrain"] },
    mask: { label: "Scatter by a mask…" },
    labels: { gap: "Spacing", scale: "Size", align: "Lean" },
    enter() {
      prototypes.list();
      host.display.goOutdoors();
    },
    use({ strength, inverted }) {
      const prototype = prototypes.gallery.chosen.value as Prototype;
      const { name } = prototype;
      return {
        tool: inverted
          ? { tool: "erase", layer: name, strength }
          : (settings.get(name) as Settings).tool(name, strength),
        prepare: (editor) => {
          prototypes.bring(editor, prototype);
        },
        obstacle: inverted
          ? undefined
          : 'No dry ground there fits "Only where" and has room at this "Spacing".',
      };
    },
  });
};
