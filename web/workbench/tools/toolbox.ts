/** The tools, and which of them the pointer holds. */
import { Signal } from "../ui/signal.js";
import type { Dial, Tool, ToolHost, ToolMaker } from "./tool.js";
import type { Shortcuts } from "../ui/shortcuts.js";

const DIAL_KEYS = { radius: ["[", "]"], strength: ["{", "}"], rotation: [",", "."] };

type ToolboxHost = ToolHost & { readonly shortcuts: Shortcuts; readonly strokes: { end(): void } };

export class Toolbox {
  readonly chosen = new Signal<Tool | undefined>(undefined);
  readonly #host: ToolboxHost;
  #all: readonly Tool[] = [];

  constructor(host: ToolboxHost) {
    this.#host = host;
  }

  get all(): readonly Tool[] {
    return this.#all;
  }

  /** Call this once the host is complete, as tools may use any part of it. */
  fill(makers: readonly ToolMaker[]): void {
    const { opened, shortcuts } = this.#host;
    this.#all = makers.map((make) => make(this.#host));
    for (const key of new Set(this.#all.flatMap((tool) => tool.key ?? []))) {
      const sharing = this.#all.filter((tool) => tool.key === key);
      const next = (): void => {
        const current = sharing.findIndex((tool) => tool === this.chosen.value);
        this.choose(sharing[(current + 1) % sharing.length]);
      };
      shortcuts.add(key, sharing.map(({ name }) => name).join(", "), next, "Tools");
    }
    for (const [dial, keys] of Object.entries(DIAL_KEYS) as [Dial, string[]][])
      shortcuts.addPair(
        keys,
        `Brush ${dial}`,
        (steps) => this.chosen.value?.adjust?.(dial, steps),
        "Editing",
      );
    shortcuts.add(
      ["DELETE", "BACKSPACE"],
      "Remove what is selected",
      () => this.chosen.value?.remove?.(),
      "Editing",
    );
    opened.watch(() => {
      const { value } = this.chosen;
      this.choose(value && this.offers(value) ? value : this.#all[0]);
    });
  }

  offers(tool: Tool): boolean {
    const { terrain, editing } = this.#host;
    if (tool === this.#all[0]) return true;
    return terrain !== undefined && (tool.suits?.(terrain) ?? editing.terrain !== undefined);
  }

  choose(tool: Tool | undefined): void {
    if (!tool || tool === this.chosen.value || !this.offers(tool)) return;
    this.#host.strokes.end();
    this.chosen.value?.leave?.();
    this.chosen.value = tool;
    tool.enter?.();
  }
}
