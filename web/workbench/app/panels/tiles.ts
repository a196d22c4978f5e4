/** The tiles of a streamed terrain that could not be loaded. */
import { button, panel, shortList } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";
import { wording } from "../../files/wording.js";

const LISTED_TILES = 50;

export function tilesPanel(workbench: Workbench): HTMLElement {
  const place = element("div");
  const made = panel(
    "failed",
    "Failed tiles",
    place,
    button("Try again", () => workbench.terrain?.retry?.()),
  );
  let shown = "";
  workbench.frames.watch(() => {
    const failed = workbench.terrain?.residency().failed ?? [];
    const wanted = JSON.stringify([
      failed.length,
      failed.slice(0, LISTED_TILES).map(({ name, error }) => [name, error.message]),
    ]);
    if (wanted === shown) return;
    shown = wanted;
    made.hidden = failed.length === 0;
    fill(
      place,
      shortList(failed, LISTED_TILES, ({ name, error }) => [element("b", {}, `${name}: `), wording(error)]),
    );
  });
  return made;
}
