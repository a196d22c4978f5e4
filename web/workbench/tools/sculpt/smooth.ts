import { reshapeButton } from "../whole.js";
import { brushTool, SCULPT } from "../brush.js";
import type { ToolMaker } from "../tool.js";

export const smooth: ToolMaker = (host) =>
  brushTool(host, {
    name: "Smooth",
    group: SCULPT,
    key: "M",
    icon: "m3 9 3-4 3 4 3-5 3 5 3-3 3 3M3 18c3-4 6-4 9-1.5s6 2.5 9-1.5",
    hint: "Evens out bumps and steps. A larger brush evens out larger ones.",
    strength: 0.5,
    falloff: 0.7,
    flows: true,
    below: [reshapeButton(host, "Smooth the whole terrain", () => ({ tool: "smooth" }))],
    use: ({ strength }) => ({ tool: { tool: "smooth", strength } }),
  });
