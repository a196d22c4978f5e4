/** Paint of any layer: the brush, undo, patches, files, regridding, worlds, exports and diffs. */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createEditor,
  makeTerrainAsset,
  memoryStore,
  openTerrain,
  packTerrain,
  readSplatMaps,
  regridTerrain,
  TerrainQuery,
  tileTerrain,
  unpackTerrain,
  writeTerrain,
} from "terrane";
import { diffTerrains, validate } from "terrane/validate";
import { near, throwsCode } from "../support/assert.js";
import { flat, hills } from "../support/editing.js";
import { bilinear, makeField } from "../support/fields.js";
import { settle, worldFor } from "../support/open-worlds.js";
import {
  manyLayers,
  paintArrays,
  paintOf,
  randomWideSurface,
  sharesOf,
  sum,
  weightsAt,
} from "../support/paint.js";
import { contentsOf, deltasIn } from "../support/patch-reader.js";
import { seeded } from "../support/random.js";
import { attempt, Host, work } from "../support/sessions.js";
import { splitSections, withSection } from "../support/terrane-container.js";
import { readTerrane } from "../support/terrane-reader.js";
import { MEMORY_URL } from "../support/tile-sets.js";
import { worldInMemory } from "../support/world-files.js";
import { readWorld } from "../support/world-reader.js";
import { fetchOf, onDisk } from "../support/worlds.js";

const SEEDS = Number(process.env.TERRANE_SEEDS ?? 2);
const HARD = { tool: "weights", x: 0, z: 0, radius: 5, falloff: 0 };
const dressed = (field, layers = manyLayers()) =>
  unpackTerrain(packTerrain(makeTerrainAsset({ ...field, surface: { layers } })));
const exact = (asset) => packTerrain(asset, { exact: true });
const pairsAt = (surface, i) => [...weightsAt(surface, i).entries()].filter(([, weight]) => weight > 0);
const paintIn = ({ weights, weightLayers }) => ({ weights, weightLayers });
const codecOf = (file) => splitSections(file).find(({ tag }) => tag === "SURF").codec;

function editorFor(context, terrain, options) {
  const editor = createEditor(terrain, options);
  context.after(() => editor.dispose());
  return editor;
}

/** Soft dabs of many layers, within the local metres of a terrain that is `across` by `down`. */
const dabsOf = (random, count, [across, down], layer = () => random.integer(0, 31)) =>
  Array.from({ length: count }, () => ({
    tool: "weights",
    layer: layer(),
    x: random.between(-across / 2, across / 2),
    z: random.between(-down / 2, down / 2),
    radius: random.between(3, 14),
    strength: random.pick([0.2, 0.6, 1]),
  }));

function painted(columns, rows, count, layer) {
  const editor = createEditor(dressed(hills(columns, rows)));
  for (const dab of dabsOf(seeded(columns), count, [columns, rows], layer)) editor.apply(dab);
  editor.dispose();
  return editor.asset;
}

test("each of 256 layers can be painted, over snow too, and surfaceAt finds it", (context) => {
  const editor = editorFor(context, dressed({ ...flat(9), base: 40 }, manyLayers(256)));
  const query = new TerrainQuery(editor.asset);
  assert.deepEqual(query.surfaceAt(0.3, 0.2), [{ name: "snow", weight: 1 }]);
  for (const [layer, { name }] of editor.asset.surface.layers.entries()) {
    editor.apply({ ...HARD, radius: 2, layer: layer % 2 ? layer : name });
    assert.deepEqual(query.surfaceAt(0.3, 0.2), [{ name, weight: 1 }]);
  }
  query.dispose();
  throwsCode(() => editor.apply({ ...HARD, layer: 256 }), "out_of_range", /one of the terrain's 256/);
});

test("a soft dab blends from all that the bands show, and null goes back to them", (context) => {
  const asset = dressed(hills(33));
  const [editor, bare] = [editorFor(context, asset), { layers: asset.surface.layers }];
  editor.apply({ ...HARD, radius: 99, layer: 9, strength: 0.25 });
  for (let i = 0; i < 33 * 33; i++) {
    const [x, z] = [i % 33, Math.floor(i / 33)];
    const expected = sharesOf(asset, bare, x, z).map(
      (share, layer) => 0.75 * share + (layer === 9 ? 0.25 : 0),
    );
    near(sharesOf(asset, asset.surface, x, z), expected, 0.015, `the shares of ${x}, ${z}`);
  }
  for (let i = 0; i < 12; i++) editor.apply({ ...HARD, radius: 99, layer: null, strength: 0.5 });
  assert.deepEqual(
    paintIn(asset.surface),
    paintArrays(33 * 33, () => []),
  );
});

test("a fifth layer takes the lightest one's place, and light touches get there too", (context) => {
  const four = [
    [5, 100],
    [6, 80],
    [7, 55],
    [9, 20],
  ];
  const editor = editorFor(context, dressed(flat(3)));
  editor.write(paintArrays(9, () => four));
  editor.apply({ ...HARD, layer: 13, strength: 0.2 });
  // The 16 that the lightest would have had is shared out.
  const kept = [
    [5, 80],
    [6, 64],
    [7, 44],
    [13, 51],
  ];
  near(
    pairsAt(editor.asset.surface, 4).flat(),
    kept.flatMap(([layer, weight]) => [layer, (weight * 255) / 239]),
    0.99,
  );
  editor.undo();
  for (let seed = 0; seed < 50; seed++) editor.apply({ ...HARD, layer: 13, strength: 0.02, seed });
  // 1 - 0.98 ** 50 is 0.64, less what it took to wear the lightest down.
  near(sharesOf(editor.asset, editor.asset.surface, 1, 1)[13], 0.62, 0.08);
});

test("equal paint has equal bytes, and paint of the first four layers has no weightLayers", (context) => {
  const { surface, heights } = painted(49, 33, 40);
  assert.deepEqual(
    paintIn(surface),
    paintArrays(heights.length, (i) => pairsAt(surface, i)),
  );
  assert.deepEqual(new Set(Array.from(heights, (_, i) => sum(weightsAt(surface, i)))), new Set([0, 255]));
  const reversed = (bytes) => bytes.map((_, i) => bytes[i ^ 3]);
  const shuffled = { weights: reversed(surface.weights), weightLayers: reversed(surface.weightLayers) };
  assert.deepEqual(
    makeTerrainAsset({ ...hills(49, 33), surface: { ...surface, ...shuffled } }).surface,
    surface,
  );
  const editor = editorFor(context, dressed(hills(49, 33)));
  editor.write(shuffled);
  assert.deepEqual(editor.asset.surface, surface);
  // Weights that come alone are for the first four layers.
  editor.write({ rect: { x0: 0, z0: 0, x1: 48, z1: 32 }, weights: surface.weights });
  assert.deepEqual(makeTerrainAsset(editor.asset).surface, {
    layers: surface.layers,
    weights: surface.weights,
  });
  throwsCode(() => editor.write({ weightLayers: surface.weightLayers }), "invalid_argument", /weights/);
  throwsCode(
    () => editor.write({ ...shuffled, weightLayers: new Uint8Array(4) }),
    "length_mismatch",
    /weightLayers/,
  );

  const narrow = editorFor(context, dressed(flat(9), manyLayers().toSpliced(4, 1)));
  assert.deepEqual(narrow.apply({ ...HARD, layer: 2, falloff: 1 }).changed, ["weights"]);
  assert.equal(narrow.asset.surface.weightLayers, undefined);
  assert.deepEqual(narrow.apply({ ...HARD, layer: 6 }).changed, ["weights", "weightLayers"]);
  const layers = narrow.asset.surface.layers.map((layer) => ({ ...layer, size: 2 }));
  narrow.set({ surface: { layers, weights: narrow.asset.surface.weights } });
  assert.deepEqual(pairsAt(narrow.asset.surface, 40), [[6, 255]]);
});

test("undo and redo restore every bit, when a stroke is the first to need weightLayers too", (context) => {
  for (const isShared of [false, true]) {
    const [random, editor] = [
      seeded(5),
      editorFor(context, dressed(hills(70, 40), manyLayers().toSpliced(4, 1))),
    ];
    const states = [exact(editor.asset)];
    for (let step = 0; step < 5; step++) {
      editor.begin();
      editor.apply({ ...HARD, layer: 1, radius: 30 });
      for (const dab of dabsOf(random, 3, [70, 40], () => random.integer(0, step ? 30 : 3)))
        editor.apply({ ...dab, radius: 40, jump: true });
      editor.end();
      if (isShared && step === 2) editor.takePatch();
      states.push(exact(editor.asset));
    }
    editor.begin();
    editor.apply({ ...HARD, layer: 20, radius: 99 });
    editor.cancel();
    for (const state of states.toReversed()) (assert.deepEqual(exact(editor.asset), state), editor.undo());
    for (const state of states) (assert.deepEqual(exact(editor.asset), state), editor.redo());
  }
});

test("two editors' paint on one sample is never one's weights with the other's layers", async (context) => {
  const asset = dressed(flat(17), manyLayers().toSpliced(4, 1));
  const store = await worldInMemory(asset);
  const onWorld = async () => {
    const world = await worldFor(context, store, { store: memoryStore() });
    await world.load([-8, -8, 8, 8]);
    return world;
  };
  for (const terrainOf of [() => structuredClone(asset), onWorld]) {
    // Layers 1 and 5 have the same slot, so each editor writes the same weights.
    for (const layers of [
      [1, 5],
      [5, 1],
      [9, 5],
    ]) {
      const editors = [editorFor(context, await terrainOf()), editorFor(context, await terrainOf())];
      const found = () =>
        Promise.all(
          editors.map(async ({ asset: own, world }) => pairsAt((own ?? (await world.read())).surface, 144)),
        );
      const deliver = (patches) =>
        editors.forEach((editor) => patches.forEach((patch) => patch && editor.applyPatch(patch)));
      deliver(editors.map((editor, i) => (editor.apply({ ...HARD, layer: layers[i] }), editor.takePatch())));
      assert.deepEqual(await found(), Array(2).fill([[layers[1], 255]]));
      deliver([(editors[0].undo(), editors[0].takePatch())]);
      assert.deepEqual(
        await found(),
        Array(2).fill([[layers[1], 255]]),
        `${layers}: an undo leaves later paint`,
      );
    }
  }
});

test("editors that paint many layers, change the surface and undo end with the same bytes", async (context) => {
  const editsOf = (random) => (editor) => [
    ...Array(5).fill(() =>
      editor.apply(dabsOf(random, 1, [40, 30], () => random.pick([null, 1, 2, 5, 6, 9, 13]))[0]),
    ),
    ...["undo", "undo", "redo", "begin", "end", "cancel"].map((method) => () => editor[method]()),
    () =>
      random.pick([
        () => editor.set({ surface: random() < 0.3 ? null : { layers: manyLayers(random.pick([7, 16])) } }),
        () => editor.set({ surface: { ...editor.asset.surface, layers: manyLayers(17).toSpliced(4, 1) } }),
        () => editor.set({ surface: randomWideSurface(random, editor.asset, 14) }),
        () => editor.write({ rect: { x0: 18, z0: 14, x1: 19, z1: 14 }, weights: new Uint8Array(8).fill(9) }),
      ])(),
  ];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [random, host] = [seeded(seed), new Host()];
    const [listener, ...editors] = [0, 1, 2, 3].map(() =>
      editorFor(context, dressed(hills(41, 31), manyLayers(17).toSpliced(4, 1))),
    );
    for (const editor of editors) host.join(editor);
    await work(host, random, 300, editsOf(random));
    await attempt(() => editors[0].apply({ ...HARD, layer: 6 }));
    host.settle();
    for (const patch of host.ordered) listener.applyPatch(patch);
    for (const { asset } of editors) assert.deepEqual(asset.surface, listener.asset.surface, `seed ${seed}`);
  }
});

test("a plain reader finds a patch's weights with their layers", (context) => {
  const editor = editorFor(context, dressed(hills(41, 31)));
  editor.apply({ ...HARD, layer: 9 });
  editor.takePatch();
  editor.apply({ ...HARD, layer: 6, radius: 9, falloff: 1 });
  const samples = deltasIn(editor.takePatch()).flatMap((delta) => contentsOf(delta).samples);
  const { weights, weightLayers } = editor.asset.surface;
  assert.ok(samples.length > 200);
  for (const { map, x, z, to } of samples) {
    const at = 4 * (41 * z + x);
    assert.deepEqual(
      [map, to],
      ["weightLayers", [...weights.subarray(at, at + 4), ...weightLayers.subarray(at, at + 4)]],
    );
  }
});

test("a file keeps any surface exactly, and has the new codec only if it needs it", (context) => {
  const random = seeded(8);
  // The last has two pieces of paint.
  for (const [columns, rows] of [
    [2, 2],
    [19, 7],
    [16385, 9],
  ]) {
    const asset = dressed(makeField(columns, rows, () => 0));
    if (columns > 99)
      Object.assign(asset.surface, {
        weights: new Uint8Array(4 * columns * rows).fill(7, -70_000),
        weightLayers: new Uint8Array(4 * columns * rows).fill(9),
      });
    else asset.surface = randomWideSurface(random, asset);
    const file = packTerrain(asset);
    assert.deepEqual([unpackTerrain(file).surface, codecOf(file)], [asset.surface, "many"]);
    if (columns < 99) assert.deepEqual(readTerrane(file).surface, asset.surface);
    const asOld = withSection(file, "SURF", (section) => (section.codec = "pred"));
    throwsCode(() => unpackTerrain(asOld), "terrane_corrupt");
  }
  // The brush's weights sum to 255, and those that were written need not.
  const brushed = painted(49, 33, 60);
  for (const weights of [
    brushed.surface.weights,
    brushed.surface.weights.map((weight) => Math.ceil(weight / 2)),
  ]) {
    const file = packTerrain({ ...brushed, surface: { ...brushed.surface, weights } });
    for (const { surface } of [readTerrane(file), unpackTerrain(file)])
      assert.deepEqual(surface, { ...brushed.surface, weights });
  }
  const layers = [..."abcd"].map((name) => ({ name })).concat({ name: "snow", auto: { heightMin: 90 } });
  const editor = editorFor(context, dressed(flat(9), layers));
  editor.apply({ ...HARD, layer: "b", falloff: 1 });
  const { weights } = editor.asset.surface;
  assert.deepEqual(packTerrain(editor.asset), packTerrain({ ...editor.asset, surface: { layers, weights } }));
  assert.equal(codecOf(packTerrain(editor.asset)), "pred");
  for (const layer of [{ size: 3 }, { paintOnly: true }])
    assert.equal(codecOf(packTerrain(dressed(flat(3), [{ name: "a", ...layer }]))), "many");
});

test("regridding moves each layer's weight by itself", () => {
  const asset = painted(33, 25, 30);
  const { surface } = asset;
  assert.deepEqual(regridTerrain(regridTerrain(asset, { flipX: true }), { flipX: true }).surface, surface);
  const all = Array.from(asset.heights, (_, i) => weightsAt(surface, i));
  const finer = regridTerrain(asset, { resolution: [49, 37] }).surface;
  for (let i = 0; i < 49 * 37; i += 3) {
    const at = [(i % 49) / 1.5, Math.floor(i / 49) / 1.5];
    const blended = surface.layers.map((_, layer) =>
      bilinear((x, z) => all[33 * Math.min(z, 24) + Math.min(x, 32)][layer], ...at),
    );
    const found = weightsAt(finer, i);
    const least = pairsAt(finer, i).length < 4 ? 0.5 : Math.min(...found.filter(Boolean)) + 0.5;
    found.forEach((weight, layer) =>
      assert.ok(weight ? Math.abs(weight - blended[layer]) < 0.501 : blended[layer] <= least + 1e-3),
    );
  }
  // Stripes of two layers that share a slot become an even mix, and no layer between them.
  const stripes = paintArrays(33 * 25, (i) => [[(i % 33) % 2 ? 5 : 13, 254]]);
  const coarser = regridTerrain({ ...asset, surface: { ...surface, ...stripes } }, { resolution: [9, 7] });
  assert.deepEqual(pairsAt(coarser.surface, 31), [
    [5, 127],
    [13, 127],
  ]);
});

test("a world has an asset's paint on every level, draws it, and is painted as the asset is", async (context) => {
  const asset = painted(141, 71, 40);
  const store = await worldInMemory(asset);
  const world = await worldFor(context, store);
  await world.load([-70, -35, 70, 35]);
  const editors = [asset, world].map((terrain) => editorFor(context, terrain));
  for (const dab of dabsOf(seeded(2), 8, [141, 71])) for (const editor of editors) editor.apply(dab);
  for (const editor of editors) {
    editor.apply({ ...HARD, layer: 1, radius: 20, x: -6 });
    editor.apply({ ...HARD, layer: 21, radius: 30 });
    editor.undo();
  }
  await world.save();
  assert.deepEqual((await (await worldFor(context, store)).read()).surface, asset.surface);
  assert.deepEqual(
    (await validate(onDisk(context, Object.fromEntries(store.files)), { workers: 0 })).issues.filter(
      ({ severity }) => severity === "error",
    ),
    [],
  );
  for (const tile of readWorld(store.files).tiles) {
    const own = { layers: asset.surface.layers, ...paintIn(tile) };
    for (let i = 0; i < 65 ** 2; i += 7) {
      const [x, z] = [
        (64 * tile.x + (i % 65)) << tile.level,
        (64 * tile.z + Math.floor(i / 65)) << tile.level,
      ];
      if (x < 141 && z < 71) assert.deepEqual(pairsAt(own, i), pairsAt(asset.surface, 141 * z + x));
    }
  }
  const [query, random] = [new TerrainQuery(asset), seeded(3)];
  for (let i = 0; i < 50; i++) {
    const at = [random.between(-70, 70), random.between(-35, 35)];
    const [found, expected] = [world, query].map((each) =>
      each.surfaceAt(...at).filter(({ weight }) => weight > 1e-4),
    );
    assert.deepEqual(
      found.map(({ name }) => name),
      expected.map(({ name }) => name),
    );
  }
  query.dispose();
  await settle(world, { x: 0, z: 0, radius: 200 });
  let later = 0;
  for (const { mesh, origin } of world.resident) {
    for (let i = 0; i < mesh.positions.length / 3; i += 11) {
      const [x, z] = [mesh.positions[3 * i] + origin[0] + 70, mesh.positions[3 * i + 2] + origin[1] + 35];
      if (x > 140 || z > 70 || !pairsAt(asset.surface, 141 * z + x).some(([layer]) => layer > 4)) continue;
      near(mesh.colors.subarray(3 * i, 3 * i + 3), paintOf(asset, asset.surface, x, z).color, 1e-5);
      later++;
    }
  }
  assert.ok(later > 10);
});

test("splat maps of 32 layers go out and come back", async () => {
  const asset = painted(33, 25, 30);
  const { files } = await writeTerrain(asset, "a.png", { maps: "rgba" });
  const images = files.filter(({ name }) => name.includes("splat")).map(({ bytes }) => bytes);
  const surface = await readSplatMaps(images, dressed(hills(33, 25)));
  assert.equal(images.length, 8);
  for (let i = 0; i < 33 * 25; i++) {
    const at = [i % 33, Math.floor(i / 33)];
    near(sharesOf(asset, surface, ...at), sharesOf(asset, asset.surface, ...at), 1.01 / 255);
  }
});

test("a tile set shows any four painted layers as they are, and says what it leaves out of more", async (context) => {
  const random = seeded(6);
  const banded = painted(33, 33, 9, () => random.pick([9, 20]));
  // Rock's band stays beneath the snow's, and with no plain layer the base stays the first that has a band.
  const { layers } = banded.surface;
  const paint = paintArrays(33 * 33, (i) =>
    i % 33 < 9
      ? [
          [[1, 4, 9, 20][i % 4], 200],
          [i % 8 === 3 ? 9 : 2, i % 8 === 3 ? 55 : 0],
        ]
      : [],
  );
  for (const first of [layers[0], { name: "grass", auto: { heightMax: 9 } }]) {
    const asset = {
      ...banded,
      surface: { layers: layers.with(0, first).with(20, { ...layers[20], size: 4 }), ...paint },
    };
    const notes = [];
    const set = tileTerrain(asset, { tileResolution: 17, onNote: (note) => notes.push(note) });
    assert.deepEqual(
      [notes, set.descriptor.layers[3]],
      [[], { name: "paint 20", tiling: 4, auto: { heightMin: 210 } }],
    );
    const fetch = fetchOf(Object.fromEntries([...set].map((file) => [file.path, file.bytes()])));
    assert.deepEqual(
      (await validate(MEMORY_URL, { fetch, workers: 0 })).issues.filter(
        ({ code }) => code === "layer_never_paints",
      ),
      [],
    );
    const stream = await openTerrain(MEMORY_URL, { fetch, workers: 0 });
    context.after(() => stream.dispose());
    assert.deepEqual(stream.surfaceAt(0, 0), []);
    stream.update({ x: 0, z: 0 });
    await stream.idle();
    for (let i = 0; i < 33 * 33; i += 2) {
      const [x, z] = [i % 33, Math.floor(i / 33)];
      const found = stream.surfaceAt(x - 16, z - 16);
      const byLayer = layers.map(({ name }) =>
        sum(found.filter((share) => share.name === name).map(({ weight }) => weight)),
      );
      near(byLayer, sharesOf(asset, asset.surface, x, z), 1e-3, `the shares of ${x}, ${z}`);
    }
  }
  const notes = [];
  const five = paintArrays(33 * 33, (i) => [[i < 109 ? 5 : 6 + (i % 4), 255]]);
  const { descriptor } = tileTerrain(
    { ...banded, surface: { layers, ...five } },
    { onNote: (note) => notes.push(note) },
  );
  assert.deepEqual(
    descriptor.layers.map(({ name }) => name),
    ["paint 6", "paint 7", "paint 8", "paint 9", "grass", "rock", "snow"],
  );
  assert.deepEqual(
    notes.map(({ code, message }) => [code, /10% of/.test(message)]),
    [["weights_left_out", true]],
  );
});

test("a diff counts a sample whose layer alone has changed, and not one whose slots have", async () => {
  const asset = dressed(flat(5));
  const withPaint = (paint) => ({ ...asset, surface: { ...asset.surface, ...paint } });
  const [base, other] = [5, 9].map((layer) => paintArrays(25, (i) => [[i < 3 ? layer : 5, 255]]));
  assert.equal((await diffTerrains(withPaint(base), withPaint(other))).changes.weights.count, 3);
  const swapped = Object.fromEntries(
    Object.entries(base).map(([key, bytes]) => [key, bytes.map((_, i) => bytes[i ^ 1])]),
  );
  assert.deepEqual((await diffTerrains(withPaint(base), withPaint(swapped))).changes, {});
});

test("the validator finds no fault in a layer that only paint shows", async () => {
  const unseen = async (asset) =>
    (await validate(packTerrain(asset), { workers: 0 })).issues.filter(
      ({ code }) => code === "layer_never_paints",
    ).length;
  const layers = [...manyLayers(6), { name: "ice", auto: { heightMin: 900 } }];
  const asset = dressed(hills(17), layers);
  assert.equal(await unseen(asset), 1);
  assert.equal(await unseen({ ...asset, surface: { layers, ...paintArrays(17 * 17, () => [[6, 9]]) } }), 0);
});
