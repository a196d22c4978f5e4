import { SphereGeometry } from "three";
import { seeded } from "../../support/random.js";
import {
  createEditor,
  findInstances,
  getInstance,
  makeTerrainAsset,
  TerrainQuery,
} from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { duration } from "../harness/report.js";
import { flatField, protoOf } from "../harness/scatter.js";

export const title = "One instance among a million of 2,000 vertices on 8 km, over a scatter dab there";

const SIDE = 8192;

export async function* rows() {
  const random = seeded(1);
  const across = () => random.between(-SIDE / 2, SIDE / 2);
  const instances = new Float32Array(10 * 1e6);
  for (let i = 0; i < 1e6; i++) instances.set([across(), 0, across(), 1, 6 * random(), 1, 1, 1], 10 * i);
  const proto = protoOf(new SphereGeometry(1, 49, 39).scale(2, 8, 2).translate(0, 8, 0));
  const layers = [{ name: "trees", proto, instanced: true, instances }];
  const editor = createEditor(makeTerrainAsset({ ...flatField(2049), size: SIDE, chunkRes: 33, layers }));
  const [{ asset }, query] = [editor, new TerrainQuery(editor.asset)];
  const [{ id, x, z }] = findInstances(asset, { x: 0, z: 0, radius: 50 });
  const cast = (from, direction) => query.raycast(from, direction, Infinity, { instances: true });
  agree("the instance that is hit", [Number(cast([x, 99, z], [0, -1, 0]).instance.id === id)], [1]);
  const edit = (run) => ({ prepare: () => (editor.undo(), getInstance(asset, id)), run });
  const edits = await race(
    {
      scatter: edit(() => editor.apply({ tool: "scatter", layer: 0, x: 0, z: 0, radius: 30, gap: 3 })),
      placeInstance: edit(() => editor.placeInstance(0, { x: 9, z: 9 })),
      moveInstance: edit(() => editor.moveInstance(id, { x: 900, z: -700 })),
      removeInstance: edit(() => editor.removeInstance(id)),
    },
    { rounds: 7 },
  );
  editor.undo();
  const reads = await race({
    getInstance: () => getInstance(asset, id),
    "findInstances within 50 m": () => findInstances(asset, { x: across(), z: across(), radius: 50 }),
    "a level ray at 2 m": () => cast([across(), 2, across()], [across(), 0, across()]),
  });
  for (const [label, time] of Object.entries({ ...edits, ...reads }))
    yield { label, cells: { time: duration(time) }, ratio: time / edits.scatter };
  query.dispose();
  editor.dispose();
}
