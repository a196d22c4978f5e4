/** How fine an asset's, a world's or a pyramid's meshes are. A descriptor sets its own levels. */
import { StreamTerrain } from "../../scene/terrain/stream-terrain.js";
import { panel, slider } from "../../ui/controls.js";
import type { Workbench } from "../workbench.js";

export function detailPanel({ display, opener }: Workbench): HTMLElement {
  const error = slider("Mesh error", display.pixelError, [0.5, 16, 0.5], (pixels) => `${pixels} px`);
  const made = panel("detail", "Detail", error);
  opener.opened.watch((opened) => (made.hidden = !opened || opened.terrain instanceof StreamTerrain));
  return made;
}
