import { Signal } from "../../ui/signal.js";
import { select } from "../../ui/controls.js";
import { optionalNumber } from "../../ui/fields.js";
import { brushTool, SCULPT } from "../brush.js";
import type { Tool, ToolMaker } from "../tool.js";

export type Earthwork = "both" | "raise" | "lower";

export function earthworkField(mode: Signal<Earthwork>): HTMLElement {
  return select<Earthwork>("Ground is", mode, [
    ["both", "cut and filled"],
    ["lower", "only cut"],
    ["raise", "only filled"],
  ]);
}

export const flatten: ToolMaker = (host): Tool => {
  const [level, mode] = [new Signal<number | undefined>(undefined), new Signal<Earthwork>("both")];
  host.opened.watch(() => (level.value = undefined));
  const tool = brushTool(host, {
    name: "Flatten",
    group: SCULPT,
    key: "L",
    icon: "M2 20c3 0 3-8 6-8h8c3 0 3 8 6 8M6 7h12",
    hint: "Levels the ground to where the stroke begins, or to a height. Ctrl and a click picks that height.",
    strength: 0.6,
    falloff: 0.5,
    flows: true,
    labels: { level: "Height, m" },
    below: [optionalNumber("Height, m", level, "where it begins"), earthworkField(mode)],
    use: ({ strength }) => ({ tool: { tool: "flatten", strength, level: level.value, mode: mode.value } }),
  });
  return {
    ...tool,
    press(at) {
      if (!at.inverted) return tool.press?.(at);
      level.value = at.y;
      return undefined;
    },
  };
};
