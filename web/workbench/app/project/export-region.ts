/** The part of a world that is exported in a format that holds one grid. */
import type { TerrainAsset, WorldRect } from "terrane";
import { levelFor } from "../../files/world/held-world.js";
import type { WorldTerrain } from "../../scene/terrain/world-terrain.js";
import { button, row, select } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields, HEIGHT, numberField } from "../../ui/fields.js";
import { Signal, watchAll } from "../../ui/signal.js";
import type { Workbench } from "../workbench.js";

/** Cells along a side: of the first region, and the most that a button chooses. */
const [FIRST_CELLS, MOST_CELLS] = [1024, 4096];
const EDGES = ["West, m", "North, m", "East, m", "South, m"];

export const REGION_LABELS = { rect: { phrase: "the region" }, level: "Samples" };

export class Region {
  readonly element: HTMLElement;
  readonly #edges = EDGES.map(() => new Signal(0));
  readonly #level = new Signal(0);
  readonly #levels = element("div");
  readonly #changes: HTMLButtonElement;
  readonly #navigation: Workbench["navigation"];
  #terrain: WorldTerrain | undefined;

  constructor({ navigation }: Workbench, onChange: () => void) {
    this.#navigation = navigation;
    const choice = (label: string, rectOf: (terrain: WorldTerrain) => WorldRect): HTMLButtonElement =>
      button(label, () => {
        if (this.#terrain) this.#set(this.#terrain, rectOf(this.#terrain));
      });
    this.#changes = choice("The changes", ({ overview }) => {
      const edge = (i: number, pick: typeof Math.min): number =>
        overview.value.changed
          .map(({ bounds }) => bounds[i] as number)
          .reduce((all, each) => pick(all, each));
      return [edge(0, Math.min), edge(1, Math.min), edge(2, Math.max), edge(3, Math.max)];
    });
    const fields = this.#edges.map((edge, i) =>
      numberField(EDGES[i] as string, edge, () => ({ ...HEIGHT, above: this.#edges[i - 2]?.value })),
    );
    this.element = element(
      "fieldset",
      { id: "region", ariaLabel: "Region" },
      element("h3", {}, "Region"),
      row(
        choice("Round the view", (terrain) => this.#roundView(terrain)),
        this.#changes,
        choice("All of it", ({ ground }) => ground.info.bounds),
      ),
      element("div", { className: "edges" }, ...fields),
      this.#levels,
    );
    watchAll([...this.#edges, this.#level], () => {
      if (this.#terrain) onChange();
    });
  }

  #roundView(terrain: WorldTerrain): WorldRect {
    const [{ rig, mode }, { spacing, tileCells }] = [this.#navigation, terrain.ground.info];
    return terrain.rectRound(mode.value.focus(rig), ((FIRST_CELLS - tileCells) / 2) * Math.max(...spacing));
  }

  #set({ ground }: WorldTerrain, rect: WorldRect): void {
    for (const [i, edge] of this.#edges.entries()) edge.value = rect[i] as number;
    this.#level.value = levelFor(ground, rect, MOST_CELLS);
  }

  /** A region that was chosen stays while its world is open. */
  suit(terrain: WorldTerrain): void {
    if (terrain !== this.#terrain) this.#set(terrain, this.#roundView(terrain));
    this.#terrain = terrain;
    this.#changes.disabled = terrain.overview.value.changed.length === 0;
    const levels = Array.from(
      { length: terrain.levels },
      (_, level) => [level, level === 0 ? "Every one" : `One in ${2 ** level} each way`] as const,
    );
    this.#levels.replaceChildren(select(REGION_LABELS.level, this.#level, levels));
  }

  async read(signal: AbortSignal): Promise<TerrainAsset | undefined> {
    signal.throwIfAborted();
    checkFields(this.element);
    const rect = this.#edges.map(({ value }) => value) as unknown as WorldRect;
    return this.#terrain?.ground.read({ rect, level: this.#level.value, signal });
  }
}
