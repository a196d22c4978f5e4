/** The tile under the pointer, or else a hint; and the place in view. */
import { terms } from "../ui/controls.js";
import { element, fill } from "../ui/dom.js";
import { count, length } from "../ui/format.js";
import type { PlanetView } from "./view.js";

type Terms = [term: string, value: string][];

function pointed({ world, tile, look }: PlanetView): Terms {
  const [body, at] = [world.body.value, tile.value];
  if (at === null) {
    const dig = look.value.tileAlong ? ", click to dig" : "";
    return [[`Drag to turn, scroll to zoom, Shift and drag to tilt${dig}`, ""]];
  }
  const [x = 0, y = 0, z = 0] = body.centers.subarray(3 * at, 3 * at + 3);
  return [
    ["Tile", count(at)],
    ["Band", `${String(body.bands[at])}${body.submerged[at] ? ", under the sea" : ""}`],
    ["Noise", body.noiseAt(x, y, z).toFixed(3)],
  ];
}

function viewed({ orbit, look, looks }: PlanetView): Terms {
  const { lon, lat, edge } = orbit.place;
  // To about a thousandth of the view.
  const decimals = Math.max(Math.ceil(7.5 - Math.log10(edge)), 0);
  const angle = (degrees: number, sides: string): string =>
    `${Math.abs(degrees).toFixed(decimals)}° ${sides.charAt(Number(degrees < 0))}`;
  const closer = edge <= look.value.leastEdge && looks.find(({ leastEdge }) => leastEdge < edge);
  return [
    ["Centre", `${angle(lat, "NS")}  ${angle(lon, "EW")}`],
    ["View", `${length(edge)}${closer ? `; the ${closer.name} look goes closer` : ""}`],
  ];
}

export function readouts(view: PlanetView): HTMLElement[] {
  return Object.entries({ tile: pointed, place: viewed }).map(([id, describe]) => {
    const list = element("dl", { id });
    view.frames.watch(() => {
      fill(list, ...terms(describe(view)));
    });
    return element("div", {}, list);
  });
}
