import { Signal } from "../../ui/signal.js";
import type { Contact } from "../../tools/tool.js";
import { numberField } from "../../ui/fields.js";
import { booksOf } from "../books.js";
import type { Order } from "../worker/orders.js";
import { earthwork } from "./earthwork.js";
import { soilChoice } from "./soil-choice.js";

/** The slope of a typical heap, from which the ring gets its radius. */
const SLOPE = 0.55;
/** The share of a load that is poured each time that the pointer is found at rest. */
const TRICKLE = 0.08;

export const dump = earthwork((works) => {
  const [load, soil] = [works.measure(8, 3), new Signal<string | undefined>(undefined)];
  const radius = (): number => Math.cbrt((3 * Math.max(load.value, 0)) / (Math.PI * SLOPE));
  const pour =
    (share: number) =>
    ({ x, z }: Contact): Order => ({
      kind: "dump",
      at: [x, z],
      volume: share * load.value,
      soil: soil.value,
    });
  return {
    name: "Dump",
    icon: "M2 20h20M4 20l8-9 8 9M12 3v1M10.5 6.5v.5M13.5 7v.5",
    hint: "Click to tip one load, hold to go on pouring, or drag for a bank. The heap runs down to its angle of repose.",
    fields: [soilChoice("Tip", soil, "the spoil"), numberField("Load, m³", load, { above: 0, most: 1e12 })],
    dials: { radius: load },
    ring: () => ({ radius: radius(), falloff: 1 }),
    orders(start) {
      const needsSpoil = soil.value === undefined;
      return {
        check(asset) {
          if (needsSpoil && booksOf(asset).spoil.length === 0)
            throw new Error('There is no spoil. Dig some, or choose a soil under "Tip".');
        },
        first: pour(1)(start),
        along: { spacing: radius() / 4, order: pour(0.25) },
        resting: pour(TRICKLE),
      };
    },
  };
});
