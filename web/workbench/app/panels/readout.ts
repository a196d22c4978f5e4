/** The ground under the pointer, or else at the centre of the view, and where the eye is. */
import type { RayHit } from "terrane";
import { MathUtils, Vector2 } from "three";
import { watchAll } from "../../ui/signal.js";
import { PyramidTerrain } from "../../scene/terrain/pyramid-terrain.js";
import type { Terrain } from "../../scene/terrain/terrain.js";
import { WorldTerrain } from "../../scene/terrain/world-terrain.js";
import { terms } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import { fixed, metres } from "../../ui/format.js";
import type { Workbench } from "../workbench.js";

/** Milliseconds for which the pointer must rest before a pyramid's deepest tiles are asked for. */
const REST = 120;

type Terms = [term: string, value: string][];

/** In degrees where the terrain has a place on Earth, and then on its own map too; otherwise in the world's metres. */
function coordinatesOf(terrain: Terrain, x: number, z: number): [main: string, map?: string] {
  const { lonLat, map } = terrain.placeOf?.(x, z) ?? {};
  const onMap = map && `E ${fixed(map.east, map.decimals)}  N ${fixed(map.north, map.decimals)}`;
  if (lonLat) return [`lon ${fixed(lonLat[0], 5)}°  lat ${fixed(lonLat[1], 5)}°`, onMap];
  return [onMap ?? `x ${metres(x)}  z ${metres(z)}`];
}

const measures = ({ height, slope }: { height: number; slope: number }): Terms => [
  ["Height", metres(height, 2)],
  ["Slope", Number.isNaN(slope) ? "unknown" : `${fixed(slope * MathUtils.RAD2DEG, 1)}°`],
];

function describe(
  list: HTMLElement,
  label: string,
  terrain: Terrain,
  hit: RayHit,
  signal: AbortSignal,
): void {
  const [x, y, z] = hit.point;
  const [place, map] = coordinatesOf(terrain, x, z);
  const show = (measured: Terms): void => {
    fill(list, ...terms([[label, place], ...measured, ...(map ? [["Map", map] as const] : [])]));
  };
  if (terrain instanceof WorldTerrain && terrain.ground.levelAt(x, z) !== 0) {
    show([["Height", `about ${metres(y, 0)}`]]);
    return;
  }
  if (!(terrain instanceof PyramidTerrain)) {
    show(measures({ height: y, slope: Math.acos(Math.min(Math.abs(hit.normal[1]), 1)) }));
    return;
  }
  // The ray has met a mesh that may be far coarser than the tiles.
  show([["Height", `about ${metres(Number(y.toPrecision(2)), 0)}`]]);
  list.ariaBusy = "true";
  const measure = async (): Promise<void> => {
    const measured = await terrain.measure(x, z, signal).catch(() => undefined);
    if (signal.aborted) return;
    if (measured && !Number.isNaN(measured.height)) show(measures(measured));
    list.ariaBusy = "false";
  };
  setTimeout(() => signal.aborted || measure(), REST);
}

export function readout(workbench: Workbench): HTMLElement {
  const [{ rig }, { pointer }] = [workbench.navigation, workbench.navigation.input];
  const [ground, eye] = [element("dl", { id: "readout" }), element("dl", { id: "eye" })];
  let [attempt, shown] = [new AbortController(), ""];
  watchAll([workbench.opened, workbench.editing.revision], () => (shown = ""));
  watchAll([pointer, workbench.frames], () => {
    const { terrain } = workbench;
    if (!terrain) return;
    const { x, y, z } = rig.position;
    fill(eye, ...terms([["Eye", `${coordinatesOf(terrain, x, z)[0]}  y ${metres(y)}`]]));
    const [label, hit] = [
      pointer.value ? "Cursor" : "Centre",
      rig.groundThrough(pointer.value ?? new Vector2()),
    ];
    const wanted = JSON.stringify([label, hit]);
    if (wanted === shown) return;
    shown = wanted;
    attempt.abort();
    attempt = new AbortController();
    ground.ariaBusy = "false";
    if (hit) describe(ground, label, terrain, hit, attempt.signal);
    else fill(ground, ...terms([[label, "no ground"]]));
  });
  return element("div", {}, ground, eye);
}
