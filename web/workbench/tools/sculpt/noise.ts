import type { Tool } from "terrane";
import { reshapeButton } from "../whole.js";
import { brushTool, SCULPT } from "../brush.js";
import { lengthSlider } from "../lengths.js";
import type { ToolMaker } from "../tool.js";

/** The height of bumps over their width: in one dab at full strength, and on the whole terrain. */
const [DAB_RELIEF, WHOLE_RELIEF] = [0.05, 0.07];

export const noise: ToolMaker = (host) => {
  const bumps = lengthSlider(host, "Bump size", ({ spacing: [step] }) => [2 * step, 40 * step, 256 * step]);
  const tool = (relief: number): Tool => {
    const size = bumps.metres.value;
    const strength = relief * Math.min(size, host.editing.outline?.height ?? size);
    return { tool: "noise", size, strength, octaves: 5 };
  };
  return brushTool(host, {
    name: "Roughen",
    group: SCULPT,
    key: "N",
    icon: "m2 16 3-5 2 4 3-9 3 11 2-7 3 6 2-4 2 2",
    hint: "Adds natural bumps to ground that is too even.",
    strength: 0.4,
    falloff: 1,
    flows: true,
    below: [bumps.control, reshapeButton(host, "Roughen the whole terrain", () => tool(WHOLE_RELIEF))],
    use: ({ strength }) => ({ tool: tool(strength * DAB_RELIEF) }),
  });
};
