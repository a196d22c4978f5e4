/** Which instances `createVegetation` chooses, against the rules of docs/guides/vegetation.md applied to every one. */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  coverInstances,
  createEditor,
  createVegetation,
  instancePlacer,
  memoryStore,
  memoryUsage,
  openWorld,
  unpackInstance,
  writeWorld,
} from "terrane";
import { Frustum, Matrix4, OrthographicCamera, PerspectiveCamera, Vector3 } from "three";
import { near, throwsCode } from "../support/assert.js";
import { unpaged } from "../support/pages.js";
import { box, plain, post, strewn, upright } from "../support/plants.js";
import { seeded } from "../support/random.js";

/** So tall a picture that nothing is thinned for being narrow. */
const SHARP = 1e6;

function viewOf(camera, from, towards, fields) {
  camera.position.set(...from);
  camera.lookAt(...towards);
  camera.updateMatrixWorld();
  const matrix = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const [x, y, z] = from;
  const lens = camera.isOrthographicCamera ? { span: camera.top - camera.bottom } : { fov: camera.fov };
  const view = { x, y, z, ...lens, viewHeight: SHARP, viewProjection: matrix.elements, ...fields };
  return { view, frustum: new Frustum().setFromProjectionMatrix(matrix) };
}

const lens = () => new PerspectiveCamera(50, 1.5, 0.5, 5000);

function listOf(batch) {
  const { count, origin, places, attr } = unpaged(batch);
  return Array.from({ length: count }, (_, i) => ({
    at: new Vector3(origin[0] + places[4 * i], places[4 * i + 1], origin[1] + places[4 * i + 2]),
    rank: places[4 * i + 3],
    attr: [...attr.subarray(8 * i, 8 * i + 7)].join(),
    weight: 2 ** (attr[8 * i + 7] / 16),
  }));
}

/** The tests' positions lie on a lattice of 1/64 m. */
const keyOf = ({ at, attr }) => `${Math.round(64 * at.x)} ${Math.round(64 * at.z)} ${attr}`;
const keysOf = (batch) => new Set(listOf(batch).map(keyOf));
const everything = (selection) =>
  new Map(selection.batches.flatMap(listOf).map((each) => [keyOf(each), each]));
const SIZE = 65535 / 64;

function instancesOf(asset) {
  const [layer] = asset.layers;
  const middle = asset.origin?.map((edge) => edge + asset.size / 2) ?? [0, 0];
  return Array.from({ length: layer.count }, (_, i) => {
    const record = unpackInstance(asset, layer, i);
    const placed = (...point) =>
      new Vector3(...instancePlacer(record)(...point)).add({ x: middle[0], y: 0, z: middle[1] });
    const each = {
      at: placed(0, 0, 0),
      scale: record[3],
      attr: [...layer.attr.subarray(8 * i, 8 * i + 7)].join(),
    };
    return { ...each, key: keyOf(each), corners: [placed(1, 0, 1), placed(-1, 10, -1), placed(1, 10, 1)] };
  });
}

const forest = plain(SIZE, [{ ...post({ cullDistance: 700 }), instances: strewn(6000, SIZE) }], {
  origin: [100_000, -300],
});
const trees = instancesOf(forest);
const inForest = (x, y, z) => [100_000 + x, y, z - 300];

/** All that shows must be there. A mesh's batch has nothing else, but for what is near the view. */
function checkSelection({ batches, fixedDistance }, { view, frustum }, starts) {
  assert.deepEqual(
    batches.map(({ from }) => from),
    starts,
  );
  let shown = 0;
  for (const [level, batch] of batches.entries()) {
    const keys = keysOf(batch);
    assert.equal(keys.size, unpaged(batch).count);
    assert.ok(batch.count <= 1.25 * keys.size, "few of the pages' places are spare");
    const [from, to] = [0.85 * starts[level], starts[level + 1] ?? Infinity];
    for (const { at, scale, key, corners } of trees) {
      const distance = fixedDistance || at.distanceTo(view);
      const isWithin = (slack) =>
        distance >= from * scale - slack && distance < Math.min(to * scale, 700) + slack;
      const shows = isWithin(-0.01) && corners.some((corner) => frustum.containsPoint(corner));
      shown += Number(shows);
      if (shows) assert.ok(keys.has(key), `level ${level} lacks ${key}`);
      if (level < 3 && keys.has(key))
        assert.ok(
          isWithin(0.01) && frustum.intersectsSphere({ center: at, radius: 16 * scale }),
          `level ${level} has ${key}`,
        );
    }
  }
  return shown;
}

test("each instance in view takes its level by its own distance and scale, and is in both levels while they fade", () => {
  const [random, vegetation] = [seeded(1), createVegetation(forest, 0)];
  const anywhere = (y) => inForest(random.between(0, SIZE), y, random.between(0, SIZE));
  let shown = 0;
  for (let turn = 0; turn < 12; turn++) {
    const detail = random.pick([1, 2]);
    const seen = viewOf(lens(), anywhere(random.pick([2, 60])), anywhere(random.between(-200, 50)), {
      detail,
    });
    shown += checkSelection(
      vegetation.select(seen.view),
      seen,
      [0, 30, 60, 120].map((start) => start * detail),
    );
  }
  assert.ok(shown > 5000, `${shown} were in view`);
  vegetation.dispose();
});

test("an orthographic view takes everything to be as far as a view of 60 degrees would be", () => {
  const vegetation = createVegetation(forest, 0);
  const seen = viewOf(
    new OrthographicCamera(-90, 90, 30, -30, 1, 9000),
    inForest(0, 3000, 0),
    inForest(500, 0, 500),
  );
  const selection = vegetation.select(seen.view);
  near(selection.fixedDistance, 30 / Math.tan(Math.PI / 6), 0.01);
  assert.ok(checkSelection(selection, seen, [0, 30, 60, 120]) > 40);
  vegetation.dispose();
});

test("two eyes get what either sees", () => {
  const vegetation = createVegetation(forest, 0);
  const eyes = [0, 1000].map((x) => viewOf(lens(), inForest(500, 2, 500), inForest(x, 0, 500)));
  const both = vegetation.select({
    ...eyes[0].view,
    viewProjection: eyes.flatMap(({ view }) => view.viewProjection),
  });
  const apart = eyes.flatMap(({ view }) => [...everything(vegetation.select(view)).keys()]);
  assert.deepEqual(new Set(everything(both).keys()), new Set(apart));
  vegetation.dispose();
});

test("impostors are stored once for all results, and a full store leaves earlier results whole", () => {
  const vegetation = createVegetation(forest, 0);
  const turned = (angle) =>
    viewOf(lens(), inForest(500, 2, 500), inForest(500 + Math.sin(angle), 2, 500 + Math.cos(angle)));
  const first = vegetation.select(turned(0).view);
  let into;
  const lap = () =>
    Array.from({ length: 6 }, (_, angle) => {
      into = vegetation.select(turned(angle).view, { into });
      checkSelection(into, turned(angle), [0, 30, 60, 120]);
      return into.batches[3].pages.stored;
    });
  assert.ok(new Set(lap()).size > 3);
  lap();
  assert.equal(new Set(lap()).size, 1, "nothing is stored again");
  const { places, attr } = into.batches[3];
  assert.equal(vegetation.select(turned(1).view).batches[3].places, places);
  assert.equal(places.length % 4096, 0);
  checkSelection(first, turned(0), [0, 30, 60, 120]);

  const kept = vegetation.select(turned(2).view);
  for (let turn = 0; turn < 2; turn++) {
    vegetation.invalidate();
    lap();
  }
  assert.notEqual(into.batches[3].attr, attr);
  checkSelection(kept, turned(2), [0, 30, 60, 120]);
  structuredClone(into.batches[3].attr, { transfer: [into.batches[3].attr.buffer] });
  lap();
  vegetation.dispose();
});

test("far plants are thinned by rank to keep a width of 4 pixels, and by a layer's fade", () => {
  const instances = strewn(20_000, SIZE);
  for (const [fields, viewHeight, thinFrom] of [
    [{}, 200, (2 * Math.SQRT2 * 200) / (4 * 2 * Math.tan(Math.PI / 6))],
    [{ fade: 300, impostorDistance: Infinity }, SHARP, 150],
  ]) {
    const vegetation = createVegetation(plain(SIZE, [{ ...post(fields), instances }]), 0);
    const eye = { x: 0, y: 2, z: 0 };
    const all = everything(vegetation.select({ ...eye, viewHeight: SHARP, detail: 100 }));
    const selection = vegetation.select({ ...eye, viewHeight });
    const chosen = everything(selection);
    near(selection.thinFrom, thinFrom, 0.01);
    assert.equal(all.size, 20_000);
    const needed = [...all].filter(
      ([, { at, rank }]) => rank < 1.249 * Math.max((thinFrom / at.distanceTo(eye)) ** 2, 1 / 64),
    );
    assert.ok(needed.every(([key]) => chosen.has(key)));
    assert.ok(
      chosen.size < 1.8 * needed.length && chosen.size < 14_000,
      `${chosen.size} for ${needed.length}`,
    );
    near([...all.values()].filter(({ rank }) => rank <= 0.25).length / 20_000, 0.25, 0.01, "ranks are even");
    vegetation.dispose();
  }
});

test("the distances that are not stated follow from the prototype's size", () => {
  const layers = [
    { name: "tree", proto: box([-1, 0, -1], [1, 20, 1]), instanced: true },
    { name: "grass", proto: box([-0.1, 0, -0.1], [0.1, 0.5, 0.1]), cover: { density: 1 } },
    post({ impostorDistance: undefined }),
  ];
  const asset = plain(
    64,
    layers.map((layer) => ({ ...layer, instances: [] })),
  );
  const distances = layers.map((_, index) => {
    const vegetation = createVegetation(asset, index);
    const { batches } = vegetation.select({ x: 0, y: 2, z: 0 });
    vegetation.dispose();
    return [vegetation.impostorDistance, vegetation.cullDistance, batches.length];
  });
  assert.deepEqual(distances, [
    [160, 12_000, 2],
    [Infinity, 60, 1],
    [90, 6000, 4],
  ]);
});

test("it follows an editor, and reads only the chunks that a dab touches", () => {
  const asset = plain(SIZE, [{ ...post(), instances: [...upright(-400, -400), ...upright(400, 400)] }]);
  const [vegetation, editor, eye] = [
    createVegetation(asset, 0),
    createEditor(asset),
    { x: 0, y: 2, z: 0, viewHeight: SHARP },
  ];
  const into = vegetation.select(eye);
  const current = () => [...everything(vegetation.select(eye, { into })).values()];
  const scaleAt = (x) =>
    current()
      .find(({ at }) => Math.abs(at.x - x) < 1)
      .attr.split(",")[0];
  vegetation.invalidate({ x0: 0, z0: 0, x1: 64, z1: 64 });
  assert.equal(vegetation.select(eye, { into }).batches[3].pages.stored, 2, "nothing has changed");
  asset.layers[0].attr[8] = 64;
  editor.apply({ tool: "raise", x: -400, z: -400, radius: 60, strength: 5 });
  assert.ok(current().find(({ at }) => at.x < 0).at.y > 4);
  assert.equal(into.batches[3].pages.stored, 3, "only what was raised is stored again");
  assert.equal(scaleAt(400), "32");
  vegetation.invalidate({ x0: 56, z0: 56, x1: 58, z1: 58 });
  assert.equal(scaleAt(400), "64");

  editor.apply({ tool: "scatter", layer: 0, x: 0, z: 0, radius: 100, gap: 20 });
  assert.ok(asset.layers[0].count > 10);
  assert.equal(current().length, asset.layers[0].count);
  editor.undo();
  assert.equal(current().length, 2);
  for (const handle of [vegetation, editor]) handle.dispose();
});

const grass = {
  name: "grass",
  proto: box([-0.1, 0, -0.1], [0.1, 0.4, 0.1]),
  cover: { density: 3 },
  instances: [],
};
const millimetres = ({ at, attr }) => `${at.toArray().map((each) => Math.round(100 * each + 0.123))} ${attr}`;

function checkCover(terrain, vegetation, eye) {
  const { batches, thinFrom } = vegetation.select({ ...eye, viewHeight: SHARP });
  const all = listOf(coverInstances(terrain, 0, [eye.x - 50, eye.z - 50, eye.x + 50, eye.z + 50]));
  const wanted = all.filter(
    ({ at, rank }) => at.distanceTo(eye) < 48 && rank < 1.25 * (thinFrom / at.distanceTo(eye)) ** 2,
  );
  const chosen = new Set(listOf(batches[0]).map(millimetres));
  near(thinFrom, 48 / 5, 1e-5);
  near(chosen.size, wanted.length, 2);
  assert.ok(
    wanted.length > 1000 &&
      wanted.filter((each) => !chosen.has(millimetres(each))).length < 0.01 * wanted.length,
  );
  return chosen;
}

test("cover is made round a camera that moves, follows edits, and is let go of behind it", () => {
  const asset = plain(4096, [grass], { resolution: 513 });
  const [vegetation, editor] = [createVegetation(asset, 0), createEditor(asset)];
  const used = [];
  for (let x = -2000; x < 2000; x += 100) {
    vegetation.select({ x, y: 2, z: 7 });
    used.push(memoryUsage().liveBytes);
  }
  assert.ok(used.at(-1) < 1.2 * used[10], `${used[10]} bytes became ${used.at(-1)}`);
  for (const x of [1900, 1880]) checkCover(asset, vegetation, { x, y: 2, z: 7 });
  const before = checkCover(asset, vegetation, { x: 0, y: 2, z: 0 });
  editor.apply({ tool: "raise", x: 5, z: 0, radius: 20, strength: 1 });
  assert.notDeepEqual(checkCover(asset, vegetation, { x: 0, y: 2, z: 0 }), before);
  editor.set({ seaLevel: 0.5 });
  assert.equal(vegetation.select({ x: 0, y: 2, z: 0 }).batches[0].count, 0);
  for (const handle of [vegetation, editor]) handle.dispose();
});

async function worldOf(context, asset, viewer) {
  const store = memoryStore();
  await writeWorld(asset, store, { tileCells: 64, workers: 0 });
  const world = await openWorld(store, { workers: 0 });
  context.after(() => world.dispose());
  const vegetation = createVegetation(world, 0);
  context.after(() => vegetation.dispose());
  world.update(viewer);
  await world.idle();
  return { world, vegetation };
}

test("a world has its asset's own trees near by, and as many afar, where it holds only a sample", async (context) => {
  const isWooded = (x, z) => Math.hypot(x - 250, z - 250) > 130;
  const asset = plain(SIZE, [{ ...post(), instances: strewn(40_000, SIZE, isWooded) }], { resolution: 513 });
  const eye = { x: -400, y: 2, z: -400, viewHeight: SHARP };
  const { world, vegetation } = await worldOf(context, asset, { ...eye, viewHeight: 100, radius: 60 });
  const own = createVegetation(asset, 0);
  const [real, shown] = [own, vegetation].map((each) => everything(each.select(eye)));
  own.dispose();
  const within = (map, test) => [...map].filter(([, { at }]) => test(at));
  const isNear = (at) => at.distanceTo(eye) < 60;
  assert.deepEqual(
    new Set(within(shown, isNear).map(([key]) => key)),
    new Set(within(real, isNear).map(([key]) => key)),
  );

  const isFar = ({ x, z }) => x > 0 || z > 0;
  const far = within(shown, isFar);
  assert.ok(far.filter(([key]) => real.has(key)).length < far.length / 4, "most are stand-ins");
  near(
    far.reduce((sum, [, { weight }]) => sum + weight, 0) / within(real, isFar).length,
    1,
    0.1,
    "their number",
  );
  assert.equal(within(shown, ({ x, z }) => Math.hypot(x - 250, z - 250) < 60).length, 0, "in the clearing");

  await world.load([-512, -512, 512, 512]);
  assert.deepEqual(new Set(everything(vegetation.select(eye)).keys()), new Set(real.keys()));
  const editor = createEditor(world);
  editor.placeInstance(0, { x: 250, z: 250 });
  assert.equal(everything(vegetation.select(eye)).size, 40_001);
  editor.dispose();
});

test("a world's cover waits for its leaves, and follows edits", async (context) => {
  const { world, vegetation } = await worldOf(context, plain(512, [grass], { resolution: 257 }), {
    x: -200,
    z: 0,
    radius: 10,
    draws: false,
  });
  const eye = { x: 190, y: 2, z: 0 };
  assert.equal(vegetation.select(eye).batches[0].count, 0);
  await world.load([100, -90, 256, 90]);
  const before = checkCover(world, vegetation, eye);
  const editor = createEditor(world);
  editor.apply({ tool: "raise", x: 190, z: 0, radius: 20, strength: 1 });
  const raised = checkCover(world, vegetation, eye);
  assert.notDeepEqual(raised, before);
  editor.addLayer(post());
  editor.set({ seaLevel: -1 });
  assert.equal(world.info.layers[0], vegetation.layer);
  assert.deepEqual(checkCover(world, vegetation, eye), raised);
  editor.dispose();
});

test("it refuses a layer that is not instanced and another's result, and frees all that it held", () => {
  const asset = plain(
    64,
    [post(), post({ name: "baked", instanced: false })].map((layer) => ({
      ...layer,
      instances: upright(0, 0),
    })),
  );
  const before = memoryUsage().liveBytes;
  throwsCode(() => createVegetation(asset, "baked"), "invalid_argument", /layers\[1\].instanced/);
  throwsCode(() => createVegetation(asset, 2), "out_of_range", /"baked"/);
  const [one, other, eye] = [createVegetation(asset, 0), createVegetation(asset, 0), { x: 0, y: 2, z: 9 }];
  throwsCode(() => one.select(eye, { into: other.select(eye) }), "invalid_argument", /into/);
  throwsCode(() => one.select({ ...eye, detail: 0 }), "out_of_range", /camera.detail/);
  for (const handle of [one, other]) handle.dispose();
  throwsCode(() => one.select(eye), "disposed");
  assert.equal(memoryUsage().liveBytes, before);
});
