/** Lakes by brush. */
import { makeRoom } from "../../jobs/room.js";
import { optionalNumber } from "../../ui/fields.js";
import { Signal } from "../../ui/signal.js";
import { brushTool } from "../brush.js";
import type { ToolMaker } from "../tool.js";

export const water: ToolMaker = (host) => {
  const lake = new Signal<number | undefined>(undefined);
  host.opened.watch(() => (lake.value = undefined));
  return brushTool(host, {
    name: "Water",
    group: "Paint",
    key: "U",
    icon: "M3 7c3-3 6 3 9 0s6 3 9 0M3 12.500c3-3 6 3 9 0s6 3 9 0M3 18c3-3 6 3 9 0s6 3 9 0",
    hint: "Begin on the shore, and brush over the hollow: it fills to that height. The sea is set under Light and water.",
    ways: ["Flood", "Dry"],
    labels: { level: "Lake, m" },
    below: [optionalNumber("Lake, m", lake, "where it begins")],
    enter: () => {
      host.display.goOutdoors();
    },
    use({ inverted }) {
      const level = lake.value;
      if (inverted) return { tool: { tool: "dry" }, obstacle: "There is no lake there." };
      return {
        tool: { tool: "water", level },
        prepare: (editor) => level !== undefined && makeRoom(editor, level),
        obstacle: "No dry ground there lies below the lake's height.",
      };
    },
  });
};
