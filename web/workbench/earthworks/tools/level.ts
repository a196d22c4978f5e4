import { Signal } from "../../ui/signal.js";
import type { Contact } from "../../tools/tool.js";
import { checkbox } from "../../ui/controls.js";
import { LENGTH, numberField, optionalNumber } from "../../ui/fields.js";
import type { Order } from "../worker/orders.js";
import { earthwork } from "./earthwork.js";
import { soilChoice } from "./soil-choice.js";

export const level = earthwork((works) => {
  const [radius, fixed] = [works.measure(16), new Signal(false)];
  const height = new Signal<number | undefined>(undefined);
  const soil = new Signal<string | undefined>("clay");
  let latest: number | undefined;
  // The field has a number exactly while that is what the next press uses.
  height.watch((value) => (fixed.value = value !== undefined));
  fixed.watch((isFixed) => (height.value = isFixed ? (height.value ?? latest) : undefined));
  return {
    name: "Level",
    icon: "M2 8c3-4 6-4 8 1M14 15c2 5 5 5 8 1M2 12h20",
    hint: "Cuts and fills to the height at which you press, or to one that you keep. What is cut becomes spoil.",
    fields: [
      numberField("Radius, m", radius, LENGTH),
      optionalNumber("Height, m", height, "where it begins"),
      checkbox("Keep height", fixed),
      soilChoice("Fill with", soil),
    ],
    dials: { radius },
    ring: () => ({ radius: works.reach(radius), falloff: 0 }),
    orders(start) {
      const level = (latest = height.value ?? Number(start.y.toFixed(2)));
      if (fixed.value) height.value = level;
      const order = ({ x, z }: Contact): Order => ({
        ...{ kind: "level", at: [x, z], radius: works.reach(radius) },
        ...{ height: level, soil: soil.value as string },
      });
      return { first: order(start), along: { spacing: radius.value / 4, order } };
    },
  };
});
