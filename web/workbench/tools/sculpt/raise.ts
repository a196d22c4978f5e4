import { brushTool, dabHeight, SCULPT } from "../brush.js";
import type { ToolMaker } from "../tool.js";

function lifter(name: string, icon: string, hint: string, raises: boolean): ToolMaker {
  return (host) =>
    brushTool(host, {
      name,
      icon,
      hint,
      group: SCULPT,
      key: "B",
      strength: 0.4,
      falloff: 1,
      flows: true,
      use: (use) => ({
        tool: { tool: raises === use.inverted ? "lower" : "raise", strength: dabHeight(use) },
      }),
    });
}

export const raise = lifter(
  "Raise",
  "M2 20c5 0 6-7 10-7s5 7 10 7M12 9V3M9 6l3-3 3 3",
  "Drag or hold to build the ground up. Ctrl lowers it, and Shift smooths it.",
  true,
);

export const lower = lifter(
  "Lower",
  "M2 13c5 0 6 7 10 7s5-7 10-7M12 4v8M9 9l3 3 3-3",
  "Drag or hold to press the ground down. Ctrl raises it, and Shift smooths it.",
  false,
);
