import { Signal } from "../../ui/signal.js";
import type { Contact } from "../../tools/tool.js";
import { slider } from "../../ui/controls.js";
import { LENGTH, numberField } from "../../ui/fields.js";
import { percent } from "../../ui/format.js";
import type { Order } from "../worker/orders.js";
import { earthwork } from "./earthwork.js";

export const wet = earthwork((works) => {
  const [radius, moisture] = [works.measure(14), new Signal(1)];
  const order = ({ x, z, inverted }: Contact): Order => ({
    ...{ kind: "wet", at: [x, z], radius: works.reach(radius) },
    moisture: inverted ? 0 : moisture.value,
  });
  return {
    name: "Wet",
    icon: "M12 3c3 4 6 7.5 6 11.5a6 6 0 0 1-12 0C6 10.5 9 7 12 3zM9 15a3 3 0 0 0 3 3",
    hint: "Soaks the soil, so that clay and loam lose strength and their walls may slide. With Ctrl it dries.",
    fields: [numberField("Radius, m", radius, LENGTH), slider("Moisture", moisture, [0, 1, 0.05], percent)],
    dials: { radius },
    ring: () => ({ radius: works.reach(radius), falloff: 0 }),
    orders: (start) => ({ first: order(start), along: { spacing: radius.value / 4, order } }),
  };
});
