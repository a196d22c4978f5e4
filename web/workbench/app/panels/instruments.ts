/** What tells the way and the size of things in the view: a compass and a scale bar. */
import { MathUtils, Vector2 } from "three";
import { viewSpan } from "../../scene/cameras/mode.js";
import { element } from "../../ui/dom.js";
import { length, roundDown } from "../../ui/format.js";
import { icon } from "../../ui/icon.js";
import type { Workbench } from "../workbench.js";

/** Pixels. */
const LONGEST_BAR = 110;
const NEEDLE = "M12 10.5 15.5 23 12 20l-3.5 3zM9.5 7.5V1l5 6.5V1";

function compass({ navigation, frames }: Workbench): HTMLElement {
  const faceNorth = (): void => {
    navigation.faceNorth();
  };
  const needle = icon(NEEDLE);
  const made = element(
    "button",
    { id: "compass", type: "button", title: "Face north", onclick: faceNorth },
    needle,
  );
  frames.watch(() => {
    const bearing = MathUtils.euclideanModulo(Math.round(navigation.rig.bearing * MathUtils.RAD2DEG), 360);
    needle.style.rotate = `${-bearing}deg`;
    made.ariaLabel = `Face north. The view faces ${bearing}°`;
  });
  return made;
}

/** In perspective, it holds across the middle of the view. */
function scaleBar(workbench: Workbench): HTMLElement {
  const { navigation, frames, canvas } = workbench;
  const { rig, mode } = navigation;
  const bar = element("div", { id: "scale", role: "img" });
  frames.watch(() => {
    // Over a hole, an orbit still has its target.
    const range = rig.rangeThrough(new Vector2()) ?? mode.value.focus(rig).distanceTo(rig.position);
    bar.hidden = range === 0;
    if (range === 0) return;
    const { x, z } = rig.forward.multiplyScalar(range).add(rig.position);
    const perPixel =
      (range * viewSpan(rig) * (workbench.terrain?.scaleAt?.(x, z) ?? 1)) / canvas.clientHeight;
    const metres = roundDown(LONGEST_BAR * perPixel);
    bar.style.width = `${metres / perPixel}px`;
    bar.textContent = length(metres);
    bar.ariaLabel = `Scale: ${length(metres)} in the middle of the view`;
  });
  return bar;
}

export function instruments(workbench: Workbench): HTMLElement {
  const made = element("div", { className: "card" }, scaleBar(workbench), compass(workbench));
  workbench.opened.watch((opened) => (made.hidden = !opened));
  return made;
}

export function caveat({ opened }: Workbench): HTMLElement {
  const made = element("p", { id: "caveat", className: "card", role: "note" });
  opened.watch((now) => {
    made.textContent = now?.terrain.caveat ?? "";
    made.hidden = !made.textContent;
  });
  return made;
}
