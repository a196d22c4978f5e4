import type { TerrainLayer } from "terrane";
import { field } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { brushTool } from "../brush.js";
import { Rules } from "../rules.js";
import type { ToolMaker } from "../tool.js";

export const erase: ToolMaker = (host) => {
  const [which, rules] = [element("select"), new Rules(host)];
  /** Ground cover has no instances to erase. */
  const stored = (): TerrainLayer[] => host.editing.outline?.layers.filter(({ cover }) => !cover) ?? [];
  host.editing.settled.watch((settled) => {
    const chosen = settled?.isNew ? 0 : which.selectedIndex;
    const layers = stored();
    const names = layers.map((layer) =>
      host.editing.asset ? `${layer.name} (${count(layer.count)})` : layer.name,
    );
    fill(which, ...["everything", ...names].map((name) => element("option", {}, name)));
    which.selectedIndex = chosen > 0 && chosen <= names.length ? chosen : 0;
  });
  return brushTool(host, {
    name: "Erase",
    group: "Objects",
    key: "X",
    icon: "M9 20h12M9 20l-5.5-5.500L14 4l7 7-9 9M8 10l7 7",
    hint: "Takes scattered objects away. A weaker brush thins them out.",
    strength: 1,
    falloff: 0.2,
    flows: true,
    above: [field("Erase", which)],
    below: [rules.element],
    whole: { labels: ["Erase from the whole terrain"] },
    enter: () => {
      host.display.goOutdoors();
    },
    use: ({ strength }) => ({
      tool: {
        tool: "erase",
        layer:
          which.selectedIndex > 0
            ? host.editing.outline?.layers.indexOf(stored()[which.selectedIndex - 1] as TerrainLayer)
            : undefined,
        where: rules.where,
        strength,
        seed: host.editing.revision.value,
      },
      obstacle: rules.obstacle,
    }),
  });
};
