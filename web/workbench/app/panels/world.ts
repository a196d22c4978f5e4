/** A map of the open world, with the tiles that have changed and the camera's place. */
import { surfaceMap } from "terrane";
import { Vector3 } from "three";
import { WorldTerrain } from "../../scene/terrain/world-terrain.js";
import { CHANGED_COLOR, markTiles } from "../../scene/tile-marks.js";
import { button, checkbox, panel } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { Signal } from "../../ui/signal.js";
import { showMap } from "../project/preview.js";
import type { Workbench } from "../workbench.js";

/** Pixels along the map's longer side, and the least along a changed tile's. */
const [MAP_SIZE, LEAST_MARK] = [512, 5];
/** The camera's greatest distance from a place that it is sent to, in tiles. */
const NEARNESS = 5;

function drawMap(canvas: HTMLCanvasElement, { overview, ground }: WorldTerrain): void {
  const [{ asset, changed }, [west, north, east, south]] = [overview.value, ground.info.bounds];
  const scale = MAP_SIZE / Math.max(east - west, south - north);
  const picture = element("canvas");
  showMap(picture, surfaceMap(asset, { maxSize: MAP_SIZE }));
  [canvas.width, canvas.height] = [Math.ceil((east - west) * scale), Math.ceil((south - north) * scale)];
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const boxOf = ([x0, z0, x1, z1]: readonly [number, number, number, number]): [
    number,
    number,
    number,
    number,
  ] => [
    (x0 - west) * scale,
    (z0 - north) * scale,
    Math.max((x1 - x0) * scale, LEAST_MARK),
    Math.max((z1 - z0) * scale, LEAST_MARK),
  ];
  const { origin: [x, z] = [west, north], size, sizeZ = size } = asset;
  pen.drawImage(picture, ...boxOf([x, z, x + size, z + sizeZ]));
  Object.assign(pen, { fillStyle: `${CHANGED_COLOR}60`, strokeStyle: CHANGED_COLOR, lineWidth: 1.5 });
  for (const { bounds } of changed) pen.rect(...boxOf(bounds));
  pen.fill();
  pen.stroke();
}

export function worldPanel(workbench: Workbench): HTMLElement {
  const { opener, navigation, frames, redraw } = workbench;
  const [{ rig }, isMarked] = [navigation, new Signal(false)];
  const canvas = element("canvas", {
    role: "img",
    ariaLabel: "Map of the world",
    title: "Click to go there",
  });
  const [eye, summary] = [
    element("i", { ariaHidden: "true" }),
    element("p", { id: "changed", role: "status" }),
  ];
  let [terrain, visited]: [WorldTerrain | undefined, number] = [undefined, -1];

  const goTo = (x: number, z: number): void => {
    if (!terrain) return;
    const { ground, bounds, seaLevel } = terrain;
    const y = Math.max(ground.heightAt(x, z) ?? bounds.min.y, seaLevel ?? -Infinity);
    const distance = Math.min(
      rig.distance,
      NEARNESS * ground.info.tileCells * Math.max(...ground.info.spacing),
    );
    navigation.glideTo({ target: new Vector3(x, y, z), distance, pitch: Math.min(rig.pitch, -0.5) });
  };
  canvas.onclick = ({ offsetX, offsetY }) => {
    const [x0 = 0, z0 = 0, x1 = 0, z1 = 0] = terrain?.ground.info.bounds ?? [];
    goTo(x0 + ((x1 - x0) * offsetX) / canvas.clientWidth, z0 + ((z1 - z0) * offsetY) / canvas.clientHeight);
  };
  const next = button("Go to the next change", () => {
    const changed = terrain?.overview.value.changed ?? [];
    const [x0 = 0, z0 = 0, x1 = 0, z1 = 0] = changed[++visited % changed.length]?.bounds ?? [];
    goTo((x0 + x1) / 2, (z0 + z1) / 2);
  });
  const map = element("div", { className: "map" }, canvas, eye);
  const made = panel("world", "World", map, summary, checkbox("Mark them", isMarked), next);

  const mark = (): void => {
    markTiles(terrain?.ground.info, isMarked.value ? terrain?.overview.value.changed : []);
    redraw();
  };
  isMarked.watch(mark);
  opener.opened.watch((opened) => {
    const own = (terrain = opened?.terrain instanceof WorldTerrain ? opened.terrain : undefined);
    made.hidden = !own;
    mark();
    own?.overview.watch(({ changed: { length } }) => {
      if (own !== terrain) return;
      drawMap(canvas, own);
      summary.textContent =
        length === 1 ? "1 tile has changed." : `${length > 0 ? count(length) : "No"} tiles have changed.`;
      next.disabled = length === 0;
      mark();
    });
  });
  frames.watch(() => {
    if (!terrain) return;
    const [{ min, max }, { x, z }] = [terrain.bounds, terrain.bounds.clampPoint(rig.position, new Vector3())];
    eye.style.left = `${(100 * (x - min.x)) / (max.x - min.x)}%`;
    eye.style.top = `${(100 * (z - min.z)) / (max.z - min.z)}%`;
    eye.style.rotate = `${rig.bearing}rad`;
  });
  return made;
}
