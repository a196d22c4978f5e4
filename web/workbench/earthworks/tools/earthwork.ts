/** Makes a tool of what is particular to one kind of earthwork. */
import type { Ring } from "../../scene/marks.js";
import type { Signal } from "../../ui/signal.js";
import type { Contact, Dial, ToolHost, ToolMaker } from "../../tools/tool.js";
import { element } from "../../ui/dom.js";
import { Earthworks, GROUP, type StrokeOrders } from "../earthworks.js";
import { sitePanel } from "../site-panel.js";

interface Earthwork {
  name: string;
  icon: string;
  hint: string;
  fields: HTMLElement[];
  /** What the keyboard turns up and down. */
  dials: Partial<Record<Dial, Signal<number>>>;
  ring(): Ring;
  orders(start: Contact): StrokeOrders;
}

const DIAL_STEP = 1.2;
const LABELS = {
  radius: "Radius, m",
  footprint: "Radius, m",
  depth: "Depth, m",
  height: "Height, m",
  moisture: "Moisture",
  strata: "To rock, m",
  spoil: "Load, m³",
};

let shared: { works: Earthworks; panel: HTMLElement } | undefined;

export function earthwork(make: (works: Earthworks, host: ToolHost) => Earthwork): ToolMaker {
  return (host) => {
    const works = shared?.works ?? new Earthworks(host);
    const { panel } = (shared ??= { works, panel: sitePanel(host, works) });
    const own = make(works, host);
    const options = element("div", {}, ...own.fields);
    return {
      ...own,
      group: GROUP,
      key: "G",
      suits: () => host.editing.asset !== undefined,
      options,
      labels: LABELS,
      enter: () => {
        options.append(panel);
      },
      adjust(dial, steps) {
        const signal = own.dials[dial];
        if (signal && signal.value > 0)
          signal.value = Number((signal.value * DIAL_STEP ** steps).toPrecision(2));
        host.redraw();
      },
      press: (at) => works.stroke(own.name, at, own.orders(at)),
    };
  };
}
