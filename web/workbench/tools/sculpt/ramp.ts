import { Signal } from "../../ui/signal.js";
import { brushTool, SCULPT } from "../brush.js";
import type { Contact, Tool, ToolMaker } from "../tool.js";
import { earthworkField, type Earthwork } from "./flatten.js";

export const ramp: ToolMaker = (host): Tool => {
  const mode = new Signal<Earthwork>("both");
  let from: Contact | undefined;
  host.strokes.active.watch((active) => {
    if (!active) from = undefined;
  });
  const tool = brushTool(host, {
    name: "Ramp",
    group: SCULPT,
    key: "L",
    icon: "M2 19h4L18 7h4M6 19h16V7",
    hint: "Drag from one end to the other, for an even slope such as a road's.",
    falloff: 0.6,
    below: [earthworkField(mode)],
    use: () => ({ tool: { tool: "ramp", mode: mode.value } }),
  });
  return { ...tool, ring: () => ({ ...tool.ring(), from }), press: (at) => tool.press?.((from = at)) };
};
