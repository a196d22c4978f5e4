/** How much is drawn. */
import { QUALITIES, quality } from "../../scene/quality.js";
import { StreamTerrain } from "../../scene/terrain/stream-terrain.js";
import { choices, panel, slider } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";

export function detailPanel({ display, opener }: Workbench): HTMLElement {
  const error = slider("Mesh error", display.pixelError, [0.5, 16, 0.5], (pixels) => `${pixels} px`);
  const hint = element(
    "p",
    { className: "hint" },
    "Without textures or trees' shadows, for a computer that has no GPU.",
  );
  quality.watch(({ textures }) => (hint.hidden = textures));
  // A descriptor sets its own levels.
  opener.opened.watch((opened) => (error.hidden = opened?.terrain instanceof StreamTerrain));
  return panel("detail", "Detail", choices("Quality", quality, QUALITIES), hint, error);
}
