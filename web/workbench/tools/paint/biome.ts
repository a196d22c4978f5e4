import { form, row } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { Gallery, swatch, type Exhibit } from "../../ui/gallery.js";
import { biomeColor, biomes } from "../../scene/views/biomes.js";
import { brushTool } from "../brush.js";
import { Rules } from "../rules.js";
import type { ToolMaker } from "../tool.js";

export const biome: ToolMaker = (host) => {
  const { editing, display } = host;
  const [gallery, rules] = [new Gallery<Exhibit>("Biome"), new Rules(host)];
  /** Biomes that every terrain is offered. Each enters the terrain when it is first painted. */
  const offered = new Set(["forest", "meadow", "marsh"]);
  const list = (chosen?: string): void => {
    const own = editing.outline?.biomeNames ?? [];
    // The first is the unpainted ground's.
    const names = [...new Set([...own.slice(1), ...offered])].filter((name) => name !== own[0]);
    gallery.show(
      names.map((name) => ({ name, picture: swatch(biomeColor(name)) })),
      chosen,
    );
  };
  editing.settled.watch(() => {
    list();
  });
  const newName = element("input", {
    type: "text",
    placeholder: "New biome",
    ariaLabel: "New biome",
  });
  const add = (): void => {
    const name = newName.value.trim();
    newName.value = "";
    if (!name) return;
    offered.add(name);
    list(name);
  };
  // A name that is typed is the one that is painted next, with or without the button.
  newName.onchange = add;
  let viewBefore = display.view.value;
  return brushTool(host, {
    name: "Biome",
    group: "Paint",
    key: "C",
    icon: "M3 4h18v16H3zM3 13c4-3 6 1 9-1s1-5 3-8M12 12c2 2 3 5 2 8",
    hint: "Marks named regions, for your game to ask about and for scattering to keep to.",
    ways: ["Paint", "Unpaint"],
    above: [gallery.element, form(add, row(newName, element("button", {}, "Add")))],
    below: [rules.element],
    whole: { labels: ["Paint the whole terrain", "Unpaint the whole terrain"] },
    enter() {
      [viewBefore, display.view.value] = [display.view.value, biomes];
    },
    leave() {
      if (display.view.value === biomes) display.view.value = viewBefore;
    },
    use: ({ inverted }) => ({
      tool: { tool: "biome", biome: inverted ? 0 : (gallery.chosen.value?.name ?? 0), where: rules.where },
      obstacle: rules.obstacle,
    }),
  });
};
