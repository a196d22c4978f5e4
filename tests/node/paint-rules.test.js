/** The rules `on` and `notOn`, for tools and for a world's scatter. */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createEditor,
  makeTerrainAsset,
  packTerrain,
  TerrainQuery,
  unpackInstance,
  unpackTerrain,
} from "terrane";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { EVERY_TOOL, flat, hills, TREE } from "../support/editing.js";
import { worldFor } from "../support/open-worlds.js";
import { manyLayers, paintArrays, sharesOf, weightsAt } from "../support/paint.js";
import { worldInMemory } from "../support/world-files.js";

const layers = manyLayers(9).with(7, { name: "road", paintOnly: true });
const ROAD = 7;

function editorFor(context, terrain) {
  const editor = createEditor(terrain);
  context.after(() => editor.dispose());
  return editor;
}

/** Hills with a road from north to south, which has soft edges. */
function withRoad(columns, rows) {
  const asset = makeTerrainAsset({
    ...hills(columns, rows),
    surface: { layers },
    layers: [{ name: "trees", proto: TREE, instances: [] }],
  });
  const editor = createEditor(asset);
  editor.begin();
  for (const z of [-rows, rows]) editor.apply({ tool: "weights", layer: "road", x: z / 9, z, radius: 6 });
  editor.dispose();
  return unpackTerrain(packTerrain(asset));
}

/** The shares under each of a layer's instances, by name. */
function groundsOf(asset, layer) {
  const query = new TerrainQuery(asset);
  const grounds = Array.from({ length: layer.count }, (_, i) => {
    const [x, , z] = unpackInstance(asset, layer, i);
    return {
      road: 0,
      snow: 0,
      ...Object.fromEntries(query.surfaceAt(x, z).map(({ name, weight }) => [name, weight])),
    };
  });
  query.dispose();
  return grounds;
}

test("a share of the named layers is a share of the effect, which ends where the guide says", async (context) => {
  // From pure grass in the first column to pure road in the last.
  const paint = paintArrays(256 * 2, (i) => [
    [0, 255 - (i % 256)],
    [ROAD, i % 256],
  ]);
  const field = {
    resolution: 256,
    resolutionZ: 2,
    size: 255,
    sizeZ: 1,
    height: 100,
    heights: new Float32Array(512),
  };
  for (const [where, effectOf] of [
    [{ on: ["grass"] }, (road) => Math.min(1 - road, 2 - 3 * road)],
    [{ on: [ROAD] }, (road) => Math.min(road, 3 * road - 1)],
    [{ notOn: ["road"] }, (road) => 1 - 2 * road],
    [{ on: ["grass", "road"] }, () => 1],
    [{ on: ["grass", "road"], notOn: ["road", "snow"] }, (road) => 1 - 2 * road],
    [{ on: [] }, () => 0],
    [{ notOn: [] }, () => 1],
  ]) {
    const editor = editorFor(context, makeTerrainAsset({ ...field, surface: { layers, ...paint } }));
    await editor.applyAll({ tool: "raise", strength: 100, where });
    const expected = Array.from({ length: 256 }, (_, x) => Math.max(effectOf(x / 255), 0));
    near(editor.asset.heights.subarray(0, 256), expected, 0.02, JSON.stringify(where));
    assert.ok(expected.every((effect, x) => effect > 0 || editor.asset.heights[x] === 0));
  }
});

test("no tree grows on the road or the snow, and all of them can be kept to the snow", async (context) => {
  const editor = editorFor(context, withRoad(65, 49));
  const { asset } = editor;
  await editor.applyAll({ tool: "scatter", layer: "trees", gap: 1.5, where: { notOn: ["road", "snow"] } });
  const grounds = groundsOf(asset, asset.layers[0]);
  assert.ok(grounds.length > 400 && grounds.every(({ road, snow }) => road + snow < 0.5));
  editor.undo();
  editor.apply({
    tool: "scatter",
    layer: "trees",
    gap: 1.5,
    x: 0,
    z: 0,
    radius: 50,
    where: { on: ["snow"] },
  });
  const snowy = groundsOf(asset, asset.layers[0]);
  assert.ok(snowy.length > 30 && snowy.every(({ snow }) => snow > 0.2));
});

test("paint that is to go on a layer does not stop itself, and stays off the others", (context) => {
  const paint = paintArrays(81, (i) => [[i % 9 < 5 ? 0 : ROAD, 255]]);
  const editor = editorFor(context, makeTerrainAsset({ ...flat(9), surface: { layers, ...paint } }));
  for (let seed = 0; seed < 30; seed++)
    editor.apply({
      tool: "weights",
      layer: 5,
      x: 0,
      z: 0,
      radius: 99,
      strength: 0.2,
      seed,
      where: { on: ["grass"] },
    });
  assert.ok(sharesOf(editor.asset, editor.asset.surface, 4, 4)[5] > 0.97);
  assert.equal(weightsAt(editor.asset.surface, 41)[ROAD], 255);
});

test("every tool heeds the rules, on a world as on its asset", async (context) => {
  const asset = withRoad(81, 49);
  const world = await worldFor(context, await worldInMemory(asset));
  await world.load([-40, -24, 40, 24]);
  const editors = [asset, world].map((terrain) => editorFor(context, terrain));
  const partsOf = ({ heights, holes, colors, biome, water, surface, layers: [{ count }] }) => ({
    ...{ count, surface, codes: Array.from(heights, (height) => Math.round(65535 * height)) },
    ...{ holes: holes?.indexOf(1) ?? -1, colors, biome, water: water?.map(Math.sign) },
  });
  for (const tool of EVERY_TOOL.map((each) => (each.tool === "weights" ? { ...each, layer: 6 } : each))) {
    const brush = { ...tool, x: 12, z: 3, radius: 16, ...(tool.tool === "ramp" && { from: [0, 0] }) };
    for (const editor of editors)
      assert.equal(editor.apply({ ...brush, where: { on: ["paint 8"] } }), null, tool.tool);
    const changes = editors.map((editor) => editor.apply({ ...brush, where: { notOn: ["road", "snow"] } }));
    if (!changes[0]) continue;
    const [found, expected] = [partsOf(await world.read()), partsOf(asset)];
    near(found.codes, expected.codes, 1, tool.tool);
    for (const key of changes[0].changed.filter((name) => name in expected))
      assert.deepEqual(found[key], expected[key], tool.tool);
    assert.deepEqual([found.count, found.surface], [expected.count, expected.surface], tool.tool);
    for (const editor of editors) editor.undo();
  }
});

test("a world's scatter keeps off the road, and is elsewhere as it would be without the rule", async (context) => {
  const asset = withRoad(141, 49);
  const plant = async (rules) => {
    const scatter = [{ name: "pines", proto: TREE, spacing: 1.5, ...rules }];
    const { layers: planted } = await (
      await worldFor(context, await worldInMemory(asset, { scatter }))
    ).read();
    return groundsOf(asset, planted[1]);
  };
  const [all, ruled] = [await plant({}), await plant({ notOn: ["road"] })];
  assert.ok(all.some(({ road }) => road > 0.9) && ruled.every(({ road }) => road < 0.5));
  assert.deepEqual(...[all, ruled].map((grounds) => grounds.filter(({ road }) => road === 0)));
  await rejectsCode(
    plant({ on: ["lava"] }),
    "out_of_range",
    /scatter\[0\].*on must be one of the terrain's 9/,
  );
});

test("a rule that names no layer of the terrain is refused", (context) => {
  const brush = { tool: "raise", x: 0, z: 0, radius: 3 };
  const [editor, bare] = [withRoad(9, 9), flat(9)].map((terrain) => editorFor(context, terrain));
  throwsCode(
    () => editor.apply({ ...brush, where: { notOn: ["raod"] } }),
    "out_of_range",
    /where\.notOn must be one of/,
  );
  throwsCode(
    () => editor.apply({ ...brush, where: { on: "road" } }),
    "invalid_argument",
    /where\.on must be an array/,
  );
  throwsCode(() => bare.apply({ ...brush, where: { on: [0] } }), "out_of_range", /has none yet/);
  assert.equal(bare.apply({ ...brush, where: { on: [] } }), null);
});
