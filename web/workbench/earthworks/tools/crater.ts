import { LENGTH, numberField } from "../../ui/fields.js";
import { earthwork } from "./earthwork.js";

export const crater = earthwork((works) => {
  const [radius, depth] = [works.measure(18), works.measure(10)];
  return {
    name: "Crater",
    icon: "M2 15l3.5-2c2 8 11 8 13 0l3.5 2M12 4v5M7 5.5l2 4M17 5.5l-2 4",
    hint: "Click to blast a bowl. Most of the soil is thrown out round the rim, and the rest falls back in.",
    fields: [numberField("Radius, m", radius, LENGTH), numberField("Depth, m", depth, LENGTH)],
    dials: { radius, strength: depth },
    ring: () => ({ radius: works.reach(radius), falloff: 1 }),
    orders: ({ x, z }) => ({
      first: { kind: "crater", at: [x, z], radius: works.reach(radius), depth: depth.value },
    }),
  };
});
