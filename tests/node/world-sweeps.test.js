import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, packTerrain, unpackTerrain } from "terrane";
import { rejectsCode } from "../support/assert.js";
import { storeOf } from "../support/island.js";
import { worldFor } from "../support/open-worlds.js";
import { seeded } from "../support/random.js";

/** Just over one window of samples. */
const [COLUMNS, ROWS] = [1031, 1026];

/** Rough ground. Its holes have no heights, and lie across borders, on the edge, and one inside the box of another. */
function rough() {
  const random = seeded(1);
  const heights = Float32Array.from({ length: COLUMNS * ROWS }, () => 0.4 + 0.05 * random());
  const holes = new Uint8Array(heights.length);
  for (const [x0, z0, x1, z1] of [
    [500, 505, 530, 520],
    [0, 250, 9, 260],
    [700, 100, 790, 103],
    [700, 100, 703, 190],
    [780, 180, 800, 200],
  ]) {
    for (let z = z0; z <= z1; z++) {
      holes.fill(1, z * COLUMNS + x0, z * COLUMNS + x1 + 1);
      heights.fill(0, z * COLUMNS + x0, z * COLUMNS + x1 + 1);
    }
  }
  const grid = { resolution: COLUMNS, resolutionZ: ROWS, size: COLUMNS - 1, sizeZ: ROWS - 1, origin: [0, 0] };
  return unpackTerrain(packTerrain({ ...grid, height: 100, heights, holes }));
}

const before = rough();
const store = await storeOf(before, {});

async function editorFor(context, options) {
  const editor = createEditor(await worldFor(context, store, { maxResidentBytes: 8e6 }), options);
  context.after(() => editor.dispose());
  return editor;
}

/** In codes of the lattice. */
async function farthestApart({ world }, { heights }) {
  const read = (await world.read()).heights;
  return heights.reduce(
    (most, height, i) => Math.max(most, Math.abs(Math.round(height * 65535) - Math.round(read[i] * 65535))),
    0,
  );
}

test("a tool with several passes changes a large world block by block, and gives the asset's result", async (context) => {
  const editor = await editorFor(context);
  for (const [tool, options] of [
    [{ tool: "thermal", where: { slopeMin: 0.3 } }, { passes: 2 }],
    [
      { tool: "smooth", reach: 5 },
      { passes: 2, rect: { x0: 2, z0: 1, x1: COLUMNS - 2, z1: ROWS - 2 } },
    ],
  ]) {
    const own = createEditor(structuredClone(before));
    await own.applyAll(tool, options);
    let isShownEarly = false;
    const onProgress = (done, total) => (isShownEarly ||= done < 0.7 * total && editor.world.hasChanges);
    await editor.applyAll(tool, { ...options, onProgress });
    assert.ok(isShownEarly);
    assert.equal(await farthestApart(editor, own.asset), 0, tool.tool);
    editor.undo();
    own.dispose();
  }
  assert.equal(await farthestApart(editor, before), 0);
});

test("fill spans each group of a large world's holes by itself, as the asset spans them all", async (context) => {
  const [editor, own] = [await editorFor(context), createEditor(structuredClone(before))];
  const stop = new AbortController();
  const onProgress = (done, total) => done > 0.7 * total && stop.abort();
  await rejectsCode(editor.applyAll({ tool: "fill" }, { signal: stop.signal, onProgress }), "aborted");
  assert.deepEqual((await editor.world.read()).holes, before.holes);
  for (const each of [editor, own]) await each.applyAll({ tool: "fill" });
  assert.ok(!(await editor.world.read()).holes?.includes(1));
  assert.ok((await farthestApart(editor, own.asset)) <= 1);
  own.dispose();
});

test("a shared world keeps all its work for the next patch, whatever the history holds", async (context) => {
  const [editor, other] = [await editorFor(context, { maxHistoryBytes: 0 }), await editorFor(context)];
  assert.equal(editor.takePatch(), null);
  await editor.world.load([0, 0, 500, 500]);
  await other.world.load([0, 0, 50, 50]);
  await editor.applyAll({ tool: "flatten", strength: 0.3 });
  for (let i = 0; i < 12; i++) editor.apply({ tool: "flatten", x: 250, z: 250, radius: 240, strength: 0.1 });
  other.apply({ tool: "raise", x: 20, z: 20, radius: 9 });
  for (const patch of [editor.takePatch(), other.takePatch()])
    for (const each of [editor, other]) each.applyPatch(patch);
  assert.equal(await farthestApart(editor, await other.world.read()), 0);
  assert.ok((await farthestApart(other, before)) > 500);
});
