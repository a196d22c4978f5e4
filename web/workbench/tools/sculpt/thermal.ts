import { reshapeButton } from "../whole.js";
import { Signal } from "../../ui/signal.js";
import { slider } from "../../ui/controls.js";
import { degrees } from "../../ui/format.js";
import { brushTool, SCULPT } from "../brush.js";
import type { ToolMaker } from "../tool.js";

export const thermal: ToolMaker = (host) => {
  const talus = new Signal(35);
  const tool = () => ({ tool: "thermal", talusDegrees: talus.value }) as const;
  return brushTool(host, {
    name: "Crumble",
    group: SCULPT,
    key: "Y",
    icon: "M2 5h6v7l12 8h2M12 7h.1M15 11h.1M17 7.500h.1M19 14h.1",
    hint: "Thermal erosion: ground that is too steep slides down, and lies as scree.",
    strength: 0.7,
    falloff: 0.5,
    flows: true,
    below: [
      slider("Steepest", talus, [1, 80, 1], degrees),
      reshapeButton(host, "Crumble the whole terrain", tool),
    ],
    use: ({ strength }) => ({
      tool: { ...tool(), strength },
      obstacle: 'The ground there is gentler than "Steepest".',
    }),
  });
};
