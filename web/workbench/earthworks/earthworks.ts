/** What the six tools share: the site, its volumes, and the view that shows it. */
import { gridStep, type TerrainAsset } from "terrane";
import { wording } from "../files/wording.js";
import { Signal, watchAll } from "../ui/signal.js";
import { Backlog } from "../tools/backlog.js";
import type { Contact, Stroke, ToolHost } from "../tools/tool.js";
import { soils } from "./soil-view.js";
import type { View } from "../scene/views/view.js";
import { carryOut } from "./soil-stroke.js";
import { SoilLink } from "./soil-link.js";
import { hideSite, soilColor, soilUniforms } from "./soil-map.js";
import { SOIL_PROFILES } from "./soils.js";
import type { Order, Tally } from "./worker/orders.js";

export const GROUP = "Earthworks";

/** How a stroke becomes orders. */
export interface StrokeOrders {
  /** Throws if the stroke cannot be made, as the terrain is when its turn comes. */
  check?(asset: TerrainAsset): void;
  /** The order that the press gives. */
  first?: Order;
  /** The orders along a drag, which are `spacing` metres apart. */
  along?: { spacing: number; order(at: Contact): Order };
  /** The order that is given over and over while the pointer rests. */
  resting?(at: Contact): Order;
  /** The order that the release gives. It throws if there is none to give. */
  last?(at: Contact): Order;
}

export class Earthworks {
  readonly link = new SoilLink();
  /** Metres between the asset's samples. The tools' sizes start from it. */
  readonly cell = new Signal(1);
  /** Of the stroke under way, or else of the last one until something else is changed. */
  readonly tally = new Signal<Tally | undefined>(undefined);
  /** Why the asset's soil cannot be shown. */
  readonly fault = new Signal<string | undefined>(undefined);
  readonly #host: ToolHost;
  /** The orders of the stroke that has its turn. */
  #work: Backlog<Order> | undefined;
  #viewBefore: View | undefined;

  constructor(host: ToolHost) {
    const { editing, opened, display, toolbox } = (this.#host = host);
    opened.watch(() => {
      this.#work?.cancel();
      this.link.stop();
      this.tally.value = undefined;
      hideSite();
    });
    editing.edit.watch(() => {
      if (!this.#work) this.#forget();
    });
    watchAll([toolbox.chosen, opened], this.#chooseView);
    watchAll([editing.revision, opened, display.view], this.#show);
    this.link.profile.watch((profile) => {
      soilUniforms.firstSoil.value.set(soilColor(Object.keys(SOIL_PROFILES[profile])[0] as string));
      host.redraw();
    });
  }

  readonly #chooseView = (): void => {
    const { display, toolbox } = this.#host;
    const [isWanted, isShown] = [toolbox.chosen.value?.group === GROUP, display.view.value === soils];
    if (isWanted && !isShown) [this.#viewBefore, display.view.value] = [display.view.value, soils];
    if (isWanted) return;
    if (isShown && this.#viewBefore) display.view.value = this.#viewBefore;
    this.#viewBefore = undefined;
  };

  readonly #show = (): void => {
    const { editing, display, redraw } = this.#host;
    const { asset } = editing;
    if (!asset || this.#work) return;
    this.cell.value = gridStep(asset);
    this.fault.value = undefined;
    if (!asset.soil) hideSite();
    if (!asset.soil || display.view.value !== soils) return;
    const { soil } = asset;
    this.link.site(asset).then(redraw, (error: unknown) => {
      if (editing.asset?.soil === soil && !this.#work) this.fault.value = wording(error);
      redraw();
    });
  };

  /** A length that starts at a number of cells, whenever those change. */
  measure(cells: number, dimensions = 1): Signal<number> {
    const signal = new Signal(0);
    this.cell.watch((cell) => (signal.value = Number(((cells * cell) ** dimensions).toPrecision(2))));
    return signal;
  }

  /** A footprint of this radius holds at least one column. */
  reach({ value }: Signal<number>): number {
    return Math.max(value, 0.75 * this.cell.value);
  }

  async #run(label: string, start: Contact, orders: StrokeOrders, backlog: Backlog<Order>): Promise<void> {
    const { editing, redraw } = this.#host;
    const { editor } = editing;
    if (!editor || !("asset" in editor) || !(await backlog.hasMore())) return;
    orders.check?.(editor.asset);
    const onTally = (tally: Tally): void => {
      this.tally.value = tally;
      redraw();
    };
    let isKept = false;
    this.#work = backlog;
    editor.begin(label);
    try {
      isKept = await carryOut({ editor, link: this.link, backlog, onTally }, [start.x, start.z]);
      if (!isKept && !backlog.isCancelled) this.#host.sayUnchanged(label);
    } catch (error) {
      if (!backlog.isCancelled) throw error;
    } finally {
      // Another terrain may have been opened meanwhile.
      if (editor === editing.history) editor[isKept ? "end" : "cancel"]();
      this.#work = undefined;
      if (!isKept) this.#forget();
      this.#show();
      redraw();
    }
  }

  /** The asset is no longer what the worker has. */
  #forget(): void {
    this.link.outdate();
    this.tally.value = undefined;
  }

  stroke(label: string, start: Contact, orders: StrokeOrders): Stroke {
    const work = new Backlog<Order>();
    if (orders.first) work.add(orders.first);
    let [dabbed, latest] = [start, start];
    return {
      move: (to) => {
        latest = to;
        if (!orders.along) return;
        const spacing = Math.max(orders.along.spacing, this.cell.value / 2);
        for (let gap; (gap = Math.hypot(to.x - dabbed.x, to.z - dabbed.z)) >= spacing;) {
          const step = (from: number, end: number): number => from + ((end - from) * spacing) / gap;
          work.add(
            orders.along.order((dabbed = { ...to, x: step(dabbed.x, to.x), z: step(dabbed.z, to.z) })),
          );
        }
      },
      rest: (at) => {
        if (orders.resting && work.isIdle) work.add(orders.resting(at));
      },
      end: () => {
        try {
          if (orders.last) work.add(orders.last(latest));
        } finally {
          work.end();
        }
      },
      cancel: () => {
        work.cancel();
        if (this.#work === work) this.link.stop();
      },
      run: () => this.#run(label, start, orders, work),
    };
  }
}
