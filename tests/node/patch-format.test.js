import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor } from "terrane";
import { wooded } from "../support/editing.js";
import { island, storeOf } from "../support/island.js";
import { worldFor } from "../support/open-worlds.js";
import { contentsOf, deltasIn } from "../support/patch-reader.js";

const fnv = (text) =>
  Buffer.from(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
const bitsOf = ({ heights }) => new Int32Array(heights.slice().buffer);
const readBack = (editor) => contentsOf(...deltasIn(editor.takePatch()));

test("a reader that follows the format's page gets an asset's samples and instances from its patches", () => {
  const editor = createEditor({ ...wooded(), colors: new Uint8Array(3 * 65 * 49) });
  const [{ asset }, place] = [editor, { x: 3, z: 5, radius: 12 }];
  const before = bitsOf(asset);
  editor.apply({ tool: "noise", ...place });
  const [after, written] = [bitsOf(asset), before.slice()];
  for (const { x, z, to } of readBack(editor).samples) written[65 * z + x] = to;
  assert.deepEqual(written, after);
  editor.undo();
  const undone = readBack(editor).samples;
  assert.ok(undone.length > 300);
  for (const { x, z, to, from } of undone)
    assert.deepEqual([from, to], [after[65 * z + x], before[65 * z + x]]);

  editor.apply({ tool: "color", color: [2, 1, 0.5], ...place });
  const colors = new Uint8Array(asset.colors.length);
  for (const { x, z, to } of readBack(editor).samples) colors.set(to, 3 * (65 * z + x));
  assert.deepEqual(colors, asset.colors);

  const instancesOf = ({ count, pos, attr }) =>
    Array.from({ length: count }, (_, i) =>
      [fnv("0 trees"), pos[3 * i], pos[3 * i + 2], attr.slice(8 * i, 8 * i + 8)].join(),
    );
  const old = instancesOf(asset.layers[0]);
  editor.apply({ tool: "scatter", layer: 0, gap: 1, ...place });
  const added = readBack(editor).items.map(({ layer, x, z, attr }) => [layer, x, z, attr].join());
  assert.ok(added.length > 50);
  assert.deepEqual([...old, ...added].sort(), instancesOf(asset.layers[0]).sort());
});

test("a world's patch has the codes of its lattice, at the world's samples", async (context) => {
  const world = await worldFor(
    context,
    await storeOf(island({ columns: 65, rows: 65, step: [1, 1], origin: [0, 0], trees: 0 })),
  );
  const editor = createEditor(world);
  await editor.addTiles([-9, 1, -8, 2], { level: 0 });
  await world.load([-40, 10, -20, 30]);
  editor.takePatch();
  editor.apply({ tool: "flatten", level: 156, x: -33, z: 20, radius: 1, falloff: 0 });
  const cross = [
    [-34, 20],
    [-33, 19],
    [-33, 20],
    [-33, 21],
    [-32, 20],
  ];
  // The range is 80 m from -4 m.
  assert.deepEqual(
    readBack(editor)
      .samples.map(({ x, z, to }) => [x, z, to].join())
      .sort(),
    cross.map((at) => [...at, 2 * 65535].join()).sort(),
  );
  editor.dispose();
});
