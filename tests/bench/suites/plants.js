import { Frustum, Matrix4, PerspectiveCamera, Vector3 } from "three";
import * as presets from "../../../dist/presets/node.js";
import { unpaged } from "../../support/pages.js";
import * as terrane from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { forestOf, LENS, SIDE } from "../harness/forest.js";
import { race } from "../harness/measure.js";
import { atLeast, atMost, duration } from "../harness/report.js";
import { PlantLoops } from "../peers/plant-loops.js";

export const title =
  "a tuned JavaScript loop's time over ours, to choose and cull a million trees afresh for each frame at 60 Hz";

const FRAMES = 120;
/** Metres and degrees a second. Each starts 1 km south of the middle. */
const PATHS = {
  "running and looking round": { speed: 6, turn: 30 },
  driving: { speed: 40, turn: 10 },
  spinning: { speed: 6, turn: 360 },
};

function viewsOf(query, { speed, turn }) {
  const camera = new PerspectiveCamera(LENS.fov, LENS.width / LENS.height, 0.3, 12_000);
  return Array.from({ length: FRAMES }, (_, frame) => {
    const [x, z] = [13, 1000 - (speed * frame) / 60];
    const y = query.heightAt(x, z) + 2;
    camera.position.set(x, y, z);
    camera.rotation.y = (((turn * frame) / 60) * Math.PI) / 180;
    camera.updateMatrixWorld();
    const { elements } = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    return { x, y, z, fov: LENS.fov, viewHeight: LENS.height, viewProjection: elements };
  });
}

/** The asset's chunks, with the ranks that the library gives their instances. */
function chunksOf(asset) {
  const whole = terrane.createVegetation(
    { ...asset, layers: [{ ...asset.layers[0], impostorDistance: 0 }] },
    0,
  );
  const { count, places, attr } = unpaged(whole.select({ x: 0, y: 0, z: 0, viewHeight: 1e6 }).batches.at(-1));
  whole.dispose();
  const across = terrane.chunkCount(asset.resolution, asset.chunkRes);
  const lists = Array.from({ length: across ** 2 }, () => []);
  const chunkAt = (at) => Math.min(Math.floor((at / SIDE + 0.5) * across), across - 1);
  for (let i = 0; i < count; i++) lists[chunkAt(places[4 * i + 2]) * across + chunkAt(places[4 * i])].push(i);
  const gather = (from, width, list) =>
    from.constructor.from(
      { length: width * list.length },
      (_, k) => from[width * list[Math.floor(k / width)] + (k % width)],
    );
  return lists.map((list) => ({
    places: Float32Array.from(gather(places, 4, list)),
    attr: gather(attr, 8, list),
  }));
}

/** Both may keep more than shows. This counts those of each batch whose feet are in view and which a shader would draw. */
function drawnOf(batches, starts, view, thinFrom) {
  const frustum = new Frustum().setFromProjectionMatrix(new Matrix4().fromArray(view.viewProjection));
  return batches.map((batch, level) => {
    const {
      count,
      origin = [0, 0],
      places,
      attr: bytes,
    } = unpaged({ ...batch, attr: new Uint8Array(batch.attr.buffer) });
    const at = new Vector3();
    let drawn = 0;
    for (let i = 0; i < count; i++) {
      const distance = at
        .set(origin[0] + places[4 * i], places[4 * i + 1], origin[1] + places[4 * i + 2])
        .distanceTo(view);
      const relative = distance / (bytes[8 * i] / 32);
      const isWanted = relative > 0.85 * starts[level] && relative < (starts[level + 1] ?? Infinity);
      drawn += Number(
        isWanted && places[4 * i + 3] < (thinFrom / distance) ** 2 && frustum.containsPoint(at),
      );
    }
    return drawn;
  });
}

export async function* rows() {
  const { asset, query } = forestOf(terrane, presets);
  const vegetation = terrane.createVegetation(asset, 0);
  const into = vegetation.select(viewsOf(query, PATHS.driving)[0]);
  const [{ thinFrom }, starts] = [into, into.batches.map(({ from }) => from)];
  const { middle, sphere } = await terrane.bakeImpostor(asset.layers[0], { resolution: 16 });
  const [chunks, plant] = [
    chunksOf(asset),
    { starts, cull: vegetation.cullDistance, middle, radius: sphere },
  ];
  const [copying, paging] = [false, true].map((isPaged) => new PlantLoops(chunks, { ...plant, isPaged }));
  const contenders = {
    ours: (view) => vegetation.select(view, { into }).batches,
    "copies its impostors": (view) => copying.select(view, thinFrom),
    "pages them too": (view) => paging.select(view, thinFrom),
  };
  let slowest = 0;
  for (const [path, motion] of Object.entries(PATHS)) {
    const views = viewsOf(query, motion);
    const runs = Object.entries(contenders).map(([name, select]) => [name, () => views.forEach(select)]);
    const { ours, ...peers } = await race(Object.fromEntries(runs), { rounds: 9 });
    slowest = Math.max(slowest, ours / FRAMES);
    for (const [name, theirs] of Object.entries(peers)) {
      const [label, both] = [`${path}; the peer ${name}`, [contenders.ours, contenders[name]]];
      for (const view of [views[0], views[50]])
        agree(label, ...both.map((select) => drawnOf(select(view), starts, view, thinFrom)), 2);
      const cells = {
        Terrane: duration(ours / FRAMES),
        JavaScript: duration(theirs / FRAMES),
        "impostors for the GPU": both.map((select) => select(views[0]).at(-1).count).join(" and "),
      };
      yield { label, cells, ratio: theirs / ours, must: atLeast(3), aim: atLeast(6) };
    }
  }
  yield { label: "milliseconds of a frame on the slowest path", ratio: slowest, must: atMost(2) };
  for (const handle of [vegetation, query]) handle.dispose();
}
