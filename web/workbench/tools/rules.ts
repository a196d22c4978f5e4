/** Controls that limit a tool to some heights, slopes, layers or biome. */
import type { EditRules } from "terrane";
import { MathUtils } from "three";
import { Signal, watchAll } from "../ui/signal.js";
import { field, fold, slider } from "../ui/controls.js";
import { element, fill } from "../ui/dom.js";
import { optionalNumber } from "../ui/fields.js";
import { degrees } from "../ui/format.js";
import type { ToolHost } from "./tool.js";

const UPRIGHT = 90;

export const RULE_LABELS = {
  heightMin: "Above, m",
  heightMax: "Below, m",
  slopeMin: "Slope from",
  slopeMax: "Slope up to",
  on: "On",
  notOn: "Not on",
};

type Limits = Pick<EditRules, "heightMin" | "heightMax" | "slopeMin" | "slopeMax">;

/** Heights and slopes as people state them, in metres and degrees. */
export class Band {
  readonly lowest = new Signal<number | undefined>(undefined);
  readonly highest = new Signal<number | undefined>(undefined);
  readonly gentlest = new Signal(0);
  readonly steepest = new Signal(UPRIGHT);
  readonly controls = [
    optionalNumber(RULE_LABELS.heightMin, this.lowest, "any height"),
    optionalNumber(RULE_LABELS.heightMax, this.highest, "any height", () => ({ least: this.lowest.value })),
    slider(RULE_LABELS.slopeMin, this.gentlest, [0, UPRIGHT, 1], degrees),
    slider(RULE_LABELS.slopeMax, this.steepest, [0, UPRIGHT, 1], degrees),
  ];

  constructor() {
    // Each slider pushes the other along, so that there are always slopes between them.
    this.gentlest.watch((angle) => (this.steepest.value = Math.max(this.steepest.value, angle)));
    this.steepest.watch((angle) => (this.gentlest.value = Math.min(this.gentlest.value, angle)));
  }

  /** The rules that limit anything. The others are left out. */
  get limits(): Limits {
    const slope = (angle: number): number => 1 - Math.cos(angle * MathUtils.DEG2RAD);
    const [{ lowest, highest }, gentlest, steepest] = [this, this.gentlest.value, this.steepest.value];
    return {
      ...(lowest.value !== undefined && { heightMin: lowest.value }),
      ...(highest.value !== undefined && { heightMax: highest.value }),
      ...(gentlest > 0 && { slopeMin: slope(gentlest) }),
      ...(steepest < UPRIGHT && { slopeMax: slope(steepest) }),
    };
  }

  set limits({ heightMin, heightMax, slopeMin = 0, slopeMax = 1 }: Limits) {
    const angle = (slope: number): number => Math.acos(MathUtils.clamp(1 - slope, 0, 1)) * MathUtils.RAD2DEG;
    [this.lowest.value, this.highest.value] = [heightMin, heightMax];
    [this.gentlest.value, this.steepest.value] = [angle(slopeMin), angle(slopeMax)];
  }
}

/** A choice of any of the surface's layers. A name that is chosen stays so while the terrain lacks it. */
class LayerSet {
  readonly element: HTMLElement;
  readonly #label: string;
  #chosen = new Set<string>();
  #names: string[] = [];

  constructor(label: string) {
    this.#label = label;
    this.element = element("div", { className: "choices layer-set", role: "group", ariaLabel: label });
  }

  get value(): string[] {
    return this.#names.filter((name) => this.#chosen.has(name));
  }

  choose(layers: EditRules["on"] = []): void {
    this.#chosen = new Set(
      layers.map((each) => (typeof each === "string" ? each : (this.#names[each] ?? ""))),
    );
    for (const input of this.element.querySelectorAll("input")) input.checked = this.#chosen.has(input.value);
  }

  offer(names: string[]): void {
    this.element.hidden = names.length === 0;
    if (JSON.stringify(names) === JSON.stringify(this.#names)) return;
    this.#names = names;
    const boxes = [...new Set(names)].map((name) => {
      const input = element("input", { type: "checkbox", value: name, checked: this.#chosen.has(name) });
      input.onchange = () => this.#chosen[input.checked ? "add" : "delete"](name);
      return element("label", {}, input, name);
    });
    fill(this.element, element("span", { className: "hint" }, this.#label), ...boxes);
  }
}

export class Rules {
  readonly band = new Band();
  readonly element: HTMLElement;
  readonly #biome = element("select");
  readonly #on = new LayerSet(RULE_LABELS.on);
  readonly #notOn = new LayerSet(RULE_LABELS.notOn);
  /** Rules that it was given, and has no control for. */
  #others: EditRules = {};

  constructor({ editing }: ToolHost) {
    const { band } = this;
    const biomeField = field("Biome", this.#biome);
    this.element = fold("Only where", ...band.controls, biomeField, this.#on.element, this.#notOn.element);
    this.element.onchange = this.#count;
    watchAll([band.lowest, band.highest, band.gentlest, band.steepest], this.#count);
    editing.settled.watch((settled) => {
      const [names, chosen] = [settled?.outline.biomeNames ?? [], this.#biome.value];
      const options = names.map((name) =>
        element("option", { value: name, selected: name === chosen }, name),
      );
      fill(this.#biome, element("option", { value: "" }, "any"), ...options);
      biomeField.hidden = names.length === 0;
      if (settled?.isNew) band.lowest.value = band.highest.value = undefined;
      for (const set of [this.#on, this.#notOn])
        set.offer(settled?.outline.surface?.layers.map(({ name }) => name) ?? []);
      this.#count();
    });
  }

  /** They hold while they are folded away, and that must be seen. */
  readonly #count = (): void => {
    const stated = Object.keys(this.where).length;
    fill(
      this.element.firstElementChild as Element,
      "Only where",
      stated > 0 && element("b", {}, `${stated} set`),
    );
  };

  /** Why a tool with these rules may change nothing. */
  get obstacle(): string | undefined {
    return Object.keys(this.where).length > 0
      ? 'No ground that it would change fits "Only where".'
      : undefined;
  }

  get where(): EditRules {
    const [on, notOn] = [this.#on.value, this.#notOn.value];
    return {
      ...this.#others,
      ...this.band.limits,
      ...(this.#biome.value !== "" && { biomes: [this.#biome.value] }),
      ...(on.length > 0 && { on }),
      ...(notOn.length > 0 && { notOn }),
    };
  }

  set where({ on, notOn, biomes = [], ground, ...limits }: EditRules) {
    const [biome] = biomes;
    this.#biome.value = biomes.length === 1 && typeof biome === "string" ? biome : "";
    this.#others = { ...(ground && { ground }), ...(biomes.length > 0 && !this.#biome.value && { biomes }) };
    this.#on.choose(on);
    this.#notOn.choose(notOn);
    this.band.limits = limits;
    this.#count();
  }
}
