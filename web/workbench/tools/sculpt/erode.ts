import type { Tool } from "terrane";
import { reshapeButton } from "../whole.js";
import { Signal } from "../../ui/signal.js";
import { slider } from "../../ui/controls.js";
import { percent } from "../../ui/format.js";
import { brushTool, SCULPT } from "../brush.js";
import type { ToolMaker } from "../tool.js";

export const erode: ToolMaker = (host) => {
  const rain = new Signal(0.25);
  // Other drops each time, or they would all deepen the same few channels.
  const tool = (strength: number): Tool => ({
    tool: "erode",
    strength,
    seed: host.editing.revision.value,
  });
  return brushTool(host, {
    name: "Erode",
    group: SCULPT,
    key: "Y",
    icon: "M2 21l7-11 3 5 2-3 8 9M17 2.500c1.5 2 2.5 3.2 2.5 4.500a2.5 2.5 0 0 1-5 0c0-1.3 1-2.5 2.5-4.5",
    hint: "Rain carves gullies, and leaves what it carries in valleys and bays.",
    strength: 0.5,
    falloff: 0.6,
    flows: true,
    below: [
      slider("Rain on all", rain, [0.05, 1, 0.05], percent),
      reshapeButton(host, "Erode the whole terrain", () => tool(rain.value)),
    ],
    use: ({ strength }) => ({ tool: tool(strength) }),
  });
};
