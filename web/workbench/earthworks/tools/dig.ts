import type { Contact } from "../../tools/tool.js";
import { LENGTH, numberField } from "../../ui/fields.js";
import type { Order } from "../worker/orders.js";
import { earthwork } from "./earthwork.js";

export const dig = earthwork((works) => {
  const [radius, depth] = [works.measure(10), works.measure(4)];
  const order = ({ x, z }: Contact): Order => ({
    kind: "dig",
    at: [x, z],
    radius: works.reach(radius),
    depth: depth.value,
  });
  return {
    name: "Dig",
    icon: "M17 3l4 4M19 5l-8 8M8 10l6 6-3.5 3.5C8.5 21.5 5 21 3 21c0-2-.5-5.5 1.5-7.5z",
    hint: "Click for a pit, or drag for a trench of one depth. Walls that are too tall slump. The spoil is kept for Dump.",
    fields: [numberField("Radius, m", radius, LENGTH), numberField("Depth, m", depth, LENGTH)],
    dials: { radius, strength: depth },
    ring: () => ({ radius: works.reach(radius), falloff: 0 }),
    orders: (start) => ({ first: order(start), along: { spacing: radius.value / 4, order } }),
  };
});
