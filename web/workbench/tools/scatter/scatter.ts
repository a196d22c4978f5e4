/** Sets instances down, by brush or wherever the rules allow. */
import type { MeshData, TerrainLayer, Tool as EditorTool } from "terrane";
import { MathUtils } from "three";
import { Signal } from "../../ui/signal.js";
import { fileButton, logSlider, slider, type Span } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { count, length, percent } from "../../ui/format.js";
import { Gallery, type Exhibit } from "../../ui/gallery.js";
import { brushTool } from "../brush.js";
import { Rules } from "../rules.js";
import type { Tool, ToolHost, ToolMaker } from "../tool.js";
import { portrait } from "./portrait.js";
import { builtInPrototypes, prototypeOf, type Prototype } from "./prototypes.js";

type PrototypeChoice = Exhibit & Prototype;

/** An instance's scale is stored in steps of 1/32, up to 7.97. */
const SCALES: Span = [0.125, 5];
const SPREAD = 0.3;

/** One prototype's settings, which are kept while another is chosen. */
class Settings {
  readonly element: HTMLElement;
  readonly #host: ToolHost;
  readonly #rules: Rules;
  readonly #gap: Signal<number>;
  readonly #scale = new Signal(1);
  readonly #align: Signal<number>;

  constructor(host: ToolHost, { gap, align, steepest }: Prototype) {
    this.#host = host;
    this.#rules = new Rules(host);
    this.#rules.band.steepest.value = steepest;
    this.#gap = new Signal(gap);
    this.#align = new Signal(align);
    const gaps = new Signal<Span>([gap / 4, gap * 100]);
    // At their own size and spacing, things would be too small to see on a coarse grid, and too many to hold.
    const suit = (step: number): void => {
      this.#scale.value = MathUtils.clamp(Math.round(step / 3) / 2, 1, SCALES[1]);
      this.#gap.value = Number(Math.max(gap * this.#scale.value, 0.75 * step).toPrecision(2));
      gaps.value = [gap / 4, 30 * this.#gap.value];
    };
    const { editing } = host;
    if (editing.outline) suit(editing.outline.spacing[0]);
    editing.settled.watch((settled) => {
      if (settled?.isNew) suit(settled.outline.spacing[0]);
    });
    this.element = element(
      "div",
      { className: "stack" },
      logSlider("Spacing", this.#gap, gaps, length),
      logSlider("Size", this.#scale, new Signal(SCALES), percent),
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
  const { editing, tasks, toolbox } = host;
  const gallery = new Gallery<PrototypeChoice>("Prototype");
  const [place, tally] = [element("div"), element("p", { className: "hint", id: "tally" })];
  const offered = new Map<string, Prototype>();
  const portraits = new WeakMap<MeshData, HTMLElement>();
  const settings = new Map<string, Settings>();
  const layerOf = (name?: string): TerrainLayer | undefined =>
    editing.outline?.layers.find((layer) => layer.name === name);

  /** A layer of the terrain's own takes the place of a prototype of its name. */
  const list = (chosen?: string): void => {
    const all = new Map(offered);
    for (const layer of editing.outline?.layers ?? [])
      all.set(layer.name, { ...(offered.get(layer.name) ?? prototypeOf(layer)), layer });
    const choices = [...all].map(([name, prototype]) => {
      const { proto } = prototype.layer;
      const picture = portraits.get(proto) ?? portrait(proto);
      portraits.set(proto, picture);
      return { ...prototype, name, picture };
    });
    gallery.show(choices, chosen);
  };
  gallery.chosen.watch((choice) => {
    if (!choice) return;
    const own = settings.get(choice.name) ?? new Settings(host, choice);
    settings.set(choice.name, own);
    if (own.element.parentNode !== place) place.replaceChildren(own.element);
    // A world does not count them by layer.
    tally.hidden = !editing.asset;
    tally.textContent = `${choice.name}: ${count(layerOf(choice.name)?.count ?? 0)} on the terrain.`;
  });

  const load = (file: File): void => {
    tasks.run(`Reading ${file.name}`, async () => {
      const model = await (await import("./model.js")).readModel(file);
      const stem = model.layer.name;
      for (let n = 2; offered.has(model.layer.name) || layerOf(model.layer.name); n++)
        model.layer.name = `${stem} ${n}`;
      offered.set(model.layer.name, model);
      list(model.layer.name);
    });
  };

  const tool = brushTool(host, {
    name: "Scatter",
    group: "Objects",
    key: "X",
    icon: "M9 21v-4M3 17 9 3l6 14zM18 21v-3M16.5 18H22l-4-9-2 4.5",
    hint: "Plants trees, rocks or your own model, never closer than their spacing. Ctrl takes them away.",
    strength: 0.6,
    falloff: 0.4,
    flows: true,
    above: [gallery.element, fileButton("Add a GLB model…", ".glb", load)],
    below: [place, tally],
    whole: { labels: ["Scatter over the whole terrain"] },
    mask: { label: "Scatter by a mask…" },
    labels: { gap: "Spacing", scale: "Size", align: "Lean" },
    enter() {
      if (offered.size === 0) for (const each of builtInPrototypes()) offered.set(each.layer.name, each);
      list();
      host.display.goOutdoors();
    },
    use({ strength, inverted }) {
      const { name, layer } = gallery.chosen.value as PrototypeChoice;
      return {
        tool: inverted
          ? { tool: "erase", layer: name, strength }
          : (settings.get(name) as Settings).tool(name, strength),
        prepare: (editor) => layerOf(name) ?? editor.addLayer(layer),
        obstacle: inverted
          ? undefined
          : 'No dry ground there fits "Only where" and has room at this "Spacing".',
      };
    },
  });
  editing.settled.watch(() => {
    if (toolbox.chosen.value === tool) list();
  });
  return tool;
};
