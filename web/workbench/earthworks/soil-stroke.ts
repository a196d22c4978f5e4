/** One stroke's orders, on their way through the worker into one step of the editor's history. */
import type { Editor } from "terrane";
import type { Backlog } from "../tools/backlog.js";
import { booksOf, sectionsWith } from "./books.js";
import { writeMetres } from "./heights.js";
import { holds, type Place } from "./site.js";
import type { LoadedSite, SoilLink } from "./soil-link.js";
import { updateSite } from "./soil-map.js";
import type { Order, Tally } from "./worker/orders.js";
import type { Report } from "./worker/soil-worker.js";

export interface SoilStroke {
  editor: Editor;
  link: SoilLink;
  backlog: Backlog<Order>;
  onTally: (tally: Tally) => void;
}

/**
 * Orders that come while the worker is busy go to it together, and a slide is carried on to its end. Gives the worker's last
 * report, if anything has changed.
 */
async function work({ editor, backlog, onTally }: SoilStroke, site: LoadedSite): Promise<Report | undefined> {
  const { x0, z0 } = site.rect;
  let report: Report | undefined;
  let hasChanged = false;
  while (report?.settled === false || (await backlog.hasMore())) {
    const { cover, heights, tally } = (report = await site.worker.ask("work", backlog.take()));
    const rect = {
      x0: x0 + cover.rect.x0,
      z0: z0 + cover.rect.z0,
      x1: x0 + cover.rect.x1,
      z1: z0 + cover.rect.z1,
    };
    if (heights) writeMetres(editor, rect, heights);
    hasChanged ||= heights !== undefined || tally.tunnel !== undefined;
    updateSite(site.lattice, cover);
    onTally(tally);
  }
  return hasChanged ? report : undefined;
}

/** Within a step that is open. Says whether there is anything to keep. */
export async function carryOut(stroke: SoilStroke, start: Place): Promise<boolean> {
  const { editor, link, backlog } = stroke;
  const books = booksOf(editor.asset);
  const site = await link.site(editor.asset, start);
  if (!holds(editor.asset, site.rect, start))
    throw new Error(
      'That is outside the site. Work on the coloured ground, or press "Close the site" to begin another.',
    );
  await site.worker.ask("begin", books.spoil);
  const last = await work(stroke, site);
  if (!last || backlog.isCancelled) return false;
  editor.write({ soil: await site.worker.ask("save", undefined) });
  const { tally, spoil } = last;
  const sums = {
    cut: books.cut + tally.cut,
    fill: books.fill + tally.fill,
    swell: books.swell + tally.swell,
    spoil,
  };
  editor.set({ extraSections: sectionsWith(editor.asset, sums) });
  return true;
}
