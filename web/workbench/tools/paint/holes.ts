import type { EditableTerrain } from "../../scene/terrain/terrain.js";
import { coverButton } from "../whole.js";
import { brushTool } from "../brush.js";
import type { Tool, ToolMaker } from "../tool.js";

export const holes: ToolMaker = (host): Tool => {
  const { editing } = host;
  const fillAll = coverButton(host, "Fill every hole", () => ({ tool: { tool: "fill" } }));
  /** The ground as if it had no holes, or the pointer could not be put on one. */
  let unbroken: ReturnType<EditableTerrain["unbrokenGround"]>;
  const forget = (): void => {
    unbroken?.dispose();
    unbroken = undefined;
  };
  editing.settled.watch(() => {
    fillAll.disabled = !editing.world && !editing.asset?.holes;
    forget();
  });
  const tool = brushTool(host, {
    name: "Holes",
    group: "Paint",
    key: "H",
    icon: "M2 19 6 5h12l4 14zM8 12a4 2.5 0 1 0 8 0 4 2.5 0 1 0-8 0",
    hint: "Cuts the ground away with all that stands on it, as for a cave's mouth. Filling brings the ground back, and spans gaps in a survey.",
    ways: ["Cut", "Fill"],
    below: [fillAll],
    mask: { label: "Cut holes by a mask…" },
    leave: forget,
    use: ({ inverted }) => ({ tool: { tool: inverted ? "fill" : "hole" } }),
  });
  return {
    ...tool,
    ground: () => (unbroken ??= editing.terrain?.unbrokenGround()),
  };
};
