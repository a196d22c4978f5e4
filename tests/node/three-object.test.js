import assert from "node:assert/strict";
import { test } from "node:test";
import { chunkMesh, createEditor, makeTerrainAsset, memoryUsage } from "terrane";
import * as adapter from "terrane/three";
import { BoxGeometry, Group, Mesh, PlaneGeometry, Raycaster, Vector3 } from "three";
import { near, throwsCode } from "../support/assert.js";
import { makeField, pointOf, roughField } from "../support/fields.js";
import { queryFor } from "../support/queries.js";
import { seeded } from "../support/random.js";
import {
  builtMeshes,
  editEverything,
  fullAsset,
  hills,
  perspective,
  levelOf,
  overhead,
  record,
  shownMeshes,
  tile,
} from "../support/three-scenes.js";

const { TerrainObject, toBufferGeometry } = adapter;

function terrainFor(context, ...parameters) {
  const terrain = new TerrainObject(...parameters);
  context.after(() => terrain.dispose());
  return terrain;
}

const downAt = (x, z, near, far) => new Raycaster(new Vector3(x, 100, z), new Vector3(0, -1, 0), near, far);

/** All that reaches the screen, by each mesh's name and place. */
function contentsOf(terrain, camera, height) {
  terrain.update(camera, height);
  const entries = shownMeshes(terrain).map((mesh) => {
    const { attributes, index, morphAttributes, boundingBox } = mesh.geometry;
    const morph = mesh.morphTargetInfluences?.[0];
    const arrays = [
      index,
      ...Object.values(attributes),
      ...(morph ? Object.values(morphAttributes).flat() : []),
    ];
    const instances = [mesh.instanceMatrix, mesh.instanceColor].map((each) =>
      each?.array.slice(0, mesh.count * each.itemSize),
    );
    const content = [
      morph,
      mesh.boundingBox ?? boundingBox,
      ...instances,
      ...arrays.map(({ array }) => array.slice()),
    ];
    return [`${mesh.name} ${mesh.position.toArray()}`, content];
  });
  return Object.fromEntries(entries);
}

test("the entry exports what is documented", () => {
  assert.deepEqual(Object.keys(adapter), ["StreamObject", "TerrainObject", "toBufferGeometry"]);
});

test("a ray hits what three.js's own plane of the same samples gives, once", (context) => {
  const random = seeded(3);
  const field = { ...roughField(random, 20, 14), chunkRes: 7, origin: [30, -50], seaLevel: 0.5 };
  const terrain = terrainFor(context, field);
  const plane = new Mesh(new PlaneGeometry(1, 1, 19, 13));
  for (let i = 0; i < field.heights.length; i++) {
    const [x, y, z] = pointOf(field, i % 20, Math.floor(i / 20));
    plane.geometry.attributes.position.setXYZ(i, x + 30 + field.size / 2, y, z - 50 + field.sizeZ / 2);
  }
  const parent = new Group().add(terrain, plane);
  parent.position.set(5, -7, 9);
  parent.rotation.set(0.2, 1, -0.1);
  parent.scale.set(2, 0.5, 3);
  parent.updateMatrixWorld();
  terrain.frustumCulled = false;
  terrain.update(overhead(100));
  for (let i = 0; i < 200; i++) {
    const target = parent.localToWorld(
      new Vector3(
        30 + random.between(0.1, 0.9) * field.size,
        field.base,
        -50 + random.between(0.1, 0.9) * field.sizeZ,
      ),
    );
    const origin = parent.localToWorld(
      new Vector3(30 + field.size / 2, field.base + 40, -50 + field.sizeZ / 2),
    );
    const raycaster = new Raycaster(origin, target.sub(origin).normalize());
    const [[hit, ...more], [expected]] = [terrain, plane].map((object) => raycaster.intersectObject(object));
    assert.deepEqual([hit.object === terrain, more], [true, []]);
    near([hit.distance, ...hit.point], [expected.distance, ...expected.point], 1e-3);
    near(
      [...hit.face.normal, ...hit.normal, ...hit.uv],
      [...expected.face.normal, ...expected.face.normal, expected.uv.x, 1 - expected.uv.y],
      1e-4,
    );
    const corners = ({ a, b, c }) => new Set([a, b, c]);
    assert.deepEqual(corners(hit.face), corners(expected.face));
  }
});

test("rays keep to near and far, pass through holes, and still reach the user's children", (context) => {
  const terrain = terrainFor(
    context,
    makeField(9, 9, (x, z) => (x === 1 ? NaN : z % 4 === 2 ? 1 : 0), { height: 4 }),
  );
  terrain.scale.setScalar(2);
  terrain.updateMatrixWorld();
  const distances = (raycaster) => raycaster.intersectObject(terrain).map((hit) => Math.round(hit.distance));
  const along = (near, far) =>
    distances(new Raycaster(new Vector3(0, 4, -20), new Vector3(0, 0, 1), near, far));
  assert.deepEqual(
    [along(), along(0, 14.9), along(0, 15.1), along(18), along(26)],
    [[15], [], [15], [23], []],
  );
  assert.deepEqual(distances(downAt(-6, 0)), []);
  terrain.add(new Mesh(new BoxGeometry())).updateMatrixWorld();
  assert.deepEqual(distances(downAt(0.2, 0.1)), [99, 100]);
});

test("after a dirty rect, every level equals a fresh object's, and rays and queries see the edit", (context) => {
  const asset = fullAsset();
  const [terrain, query] = [terrainFor(context, asset), queryFor(context, asset)];
  const heights = [2000, 500, 380, 260, 180, 130, 90, 60, 20];
  const before = heights.map((height) => contentsOf(terrain, overhead(130), height));
  assert.equal(downAt(-6, -5).intersectObject(terrain).length, 1);
  terrain.invalidate(editEverything(asset));
  let morphing = 0;
  for (const [i, height] of heights.entries()) {
    const after = contentsOf(terrain, overhead(130), height);
    assert.deepEqual(after, contentsOf(new TerrainObject(asset), overhead(130), height));
    assert.notDeepEqual(after, before[i]);
    morphing += shownMeshes(terrain, "ground").filter(
      (mesh) => mesh.position.length() < 30 && levelOf(mesh) % 1,
    ).length;
  }
  assert.ok(morphing > 0);
  assert.deepEqual(downAt(-6, -5).intersectObject(terrain), []);
  const y = 20 * asset.heights[64 * 129 + 64];
  near([query.heightAt(0, 0), downAt(0, 0).intersectObject(terrain)[0].point.y], [y, y], 1e-5);
});

test("a dirty rect rewrites the arrays of its own chunks in place, and no others", () => {
  const asset = fullAsset();
  const terrain = new TerrainObject(asset);
  terrain.update(overhead(130), 2000);
  const meshes = builtMeshes(terrain).filter((mesh) => mesh.name !== "water");
  const attributeOf = (mesh) => mesh.instanceMatrix ?? mesh.geometry.attributes.position;
  const before = meshes.map((mesh) => [attributeOf(mesh), attributeOf(mesh).version]);
  asset.heights[10 * 129 + 33] = 1;
  terrain.invalidate({ x0: 33, z0: 10, x1: 33, z1: 10 });
  terrain.update(overhead(130));
  assert.ok(meshes.every((mesh, i) => mesh.parent && attributeOf(mesh) === before[i][0]));
  const rewritten = meshes.filter((mesh, i) => attributeOf(mesh).version > before[i][1]);
  assert.deepEqual(rewritten.map(({ name, position }) => `${name} ${position.x} ${position.z}`).sort(), [
    "ground -16 -48",
    "ground -48 -48",
    "tiles -16 -48",
    "tiles -48 -48",
  ]);
});

test("instances and water can appear in a chunk, grow, shrink and go", () => {
  const field = makeField(33, 33, () => 0, { water: new Float32Array(33 * 33).fill(-1) });
  const assetWith = (count) => {
    const instances = Array.from({ length: count }, (_, i) => record(i, 0, 0)).flat();
    return makeTerrainAsset({ ...field, layers: [{ name: "tiles", proto: tile(), instances }] });
  };
  const asset = assetWith(0);
  const terrain = new TerrainObject(asset);
  for (const count of [0, 3, 9, 2, 7, 0, 1]) {
    const { pos, attr } = assetWith(count).layers[0];
    Object.assign(asset.layers[0], { count, pos, attr });
    asset.water.fill(-1).fill(0.5, 0, 10 * count);
    terrain.invalidate({ x0: 0, z0: 0, x1: 32, z1: 32 });
    assert.deepEqual(contentsOf(terrain, overhead(40)), contentsOf(new TerrainObject(asset), overhead(40)));
    assert.deepEqual(
      [shownMeshes(terrain, "tiles")[0]?.count ?? 0, builtMeshes(terrain).length],
      [count, count ? 3 : 1],
    );
  }
});

test("changed scalars and replaced arrays are noticed, and refresh reads all else", (context) => {
  const field = hills(65);
  const [terrain, query] = [terrainFor(context, field), queryFor(context, field)];
  for (const change of [
    () => (field.height = 5),
    () => (field.seaLevel = 0.5),
    () => (field.colors = new Uint8Array(3 * 65 * 65).fill(9)),
    () => (field.heights.fill(0.25), terrain.refresh()),
  ]) {
    const before = contentsOf(terrain, overhead(70));
    change();
    assert.notDeepEqual(contentsOf(terrain, overhead(70)), before);
    assert.deepEqual(contentsOf(terrain, overhead(70)), contentsOf(new TerrainObject(field), overhead(70)));
    assert.equal(terrain.material.vertexColors, Boolean(field.colors));
  }
  assert.equal(query.heightAt(3, 3), 1.25);
});

test("dispose frees the WebAssembly memory and the meshes, twice over, and the object goes on working", () => {
  const terrain = new TerrainObject(fullAsset());
  const [idle, drawn] = [memoryUsage().liveBytes, contentsOf(terrain, overhead(130))];
  for (let round = 0; round < 2; round++) {
    assert.equal(downAt(0, 0).intersectObject(terrain).length, 1);
    assert.ok(memoryUsage().liveBytes >= idle + 4 * 129 * 129);
    terrain.dispose();
    terrain.dispose();
    assert.deepEqual([memoryUsage().liveBytes, builtMeshes(terrain).length], [idle, 0]);
    assert.deepEqual(contentsOf(terrain, overhead(130)), drawn);
  }
});

test("a clone draws the same with meshes of its own, and has the user's children", () => {
  const terrain = new TerrainObject(fullAsset(), { pixelError: 5 }).add(
    Object.assign(new Group(), { name: "house" }),
  );
  const drawn = contentsOf(terrain, overhead(130), 200);
  const [clone] = new Group().add(terrain).clone().children;
  terrain.dispose();
  assert.deepEqual(contentsOf(clone, overhead(130), 200), drawn);
  assert.equal(clone.getObjectsByProperty("name", "house").length, 1);
});

test("bad input gets a coded error that names it, and a mended height draws again", () => {
  const field = hills(65);
  const make = (asset, settings) => () => new TerrainObject(asset, settings).update(overhead(70));
  throwsCode(make(null), "invalid_argument", /asset/);
  throwsCode(make({ ...field, layers: 3 }), "invalid_argument", /layers/);
  throwsCode(make({ ...field, layers: [{}] }), "invalid_argument", /layer/);
  throwsCode(make({ ...field, chunkRes: 1 }), "invalid_argument", /chunkRes/);
  throwsCode(
    () => new TerrainObject({ ...field, heights: new Float32Array(3) }),
    "length_mismatch",
    /heights/,
  );
  throwsCode(() => new TerrainObject({ ...field, water: new Float32Array(3) }), "length_mismatch", /water/);
  throwsCode(make(field, { pixelError: 0 }), "invalid_argument", /pixelError/);
  throwsCode(make(field, { pixelErrors: 1 }), "invalid_argument", /pixelErrors/);
  throwsCode(make(field, { material: {} }), "invalid_argument", /material/);
  throwsCode(make(fullAsset(), { layerMaterial: () => 1 }), "invalid_argument", /layerMaterial/);
  const terrain = new TerrainObject(field);
  throwsCode(() => terrain.update(), "invalid_argument", /camera/);
  throwsCode(() => terrain.update(overhead(70), NaN), "invalid_argument", /viewportHeight/);
  throwsCode(() => terrain.invalidate({}), "invalid_argument", /rect/);
  field.heights[40 * 65 + 50] = NaN;
  throwsCode(() => terrain.update(overhead(70)), "invalid_height", /\(50, 40\)/);
  field.heights[40 * 65 + 50] = 0;
  assert.equal(Object.keys(contentsOf(terrain, overhead(70))).length, 4);
});

test("toBufferGeometry shares a mesh's arrays and has the bounds that three.js computes", () => {
  const mesh = chunkMesh(hills(33), 0, 0, 33, 1, 2, new Uint8Array(3 * 33 * 33), { uvs: true, morph: true });
  const geometry = toBufferGeometry(mesh);
  const keys = { position: "positions", normal: "normals", uv: "uvs", color: "colors", morph: "morph" };
  assert.deepEqual(Object.keys(geometry.attributes), Object.keys(keys));
  for (const [name, { array, count }] of Object.entries(geometry.attributes))
    assert.ok(array === mesh[keys[name]] && count === 17 * 21);
  assert.equal(geometry.index.array, mesh.indices);
  assert.deepEqual(geometry.boundingBox, geometry.boundingBox.clone().setFromArray(mesh.positions));
  assert.deepEqual(Object.keys(toBufferGeometry(tile()).attributes), ["position", "normal"]);
  throwsCode(() => toBufferGeometry({ ...mesh, uvs: new Float32Array(2) }), "length_mismatch", /mesh\.uvs/);
  throwsCode(() => toBufferGeometry({ ...mesh, indices: [0, 1, 2] }), "invalid_argument", /mesh\.indices/);
});

test("the asset matrix puts a query where the object draws, origin included", (context) => {
  const terrain = new TerrainObject(hills(65, { origin: [300, -40] }));
  context.after(() => terrain.dispose());
  terrain.position.set(5, 7, -2);
  terrain.rotation.y = 0.4;
  terrain.updateMatrixWorld();
  const query = queryFor(context, [{ asset: terrain.asset, matrix: terrain.getAssetMatrix().elements }]);
  const sample = terrain.localToWorld(new Vector3(310, 20 * terrain.asset.heights[3 * 65 + 10], -37));
  near(query.heightAt(sample.x, sample.z), sample.y, 1e-6);
});

test("the bounds are known before anything is drawn", () => {
  const terrain = new TerrainObject(hills(65, { origin: [300, -40] }));
  terrain.position.y = 7;
  const metres = [...terrain.asset.heights].map((height) => 7 + 20 * height);
  const { min, max } = terrain.getBounds();
  near([...min, ...max], [300, Math.min(...metres), -40, 364, Math.max(...metres), 24], 1e-6);
});

test("a copy's default material follows its own asset, and keeps the settings that the source's had", () => {
  const source = new TerrainObject(fullAsset());
  source.material.roughness = 0.25;
  const copy = new TerrainObject(hills(33)).copy(source);
  assert.deepEqual(
    [copy.material.vertexColors, source.material.vertexColors, copy.material.roughness],
    [false, true, 0.25],
  );
});

test("a sea above the height range is drawn, even after clear()", () => {
  const terrain = new TerrainObject(hills(33, { seaLevel: 1.5 })).clear();
  terrain.update(perspective([0, 28, 0], [0, 100, 1]));
  assert.equal(shownMeshes(terrain, "water").length, 1);
});

test("colours that a prototype gains reach its geometry, and a bad prototype is refused at once by its index", () => {
  const asset = fullAsset();
  const { proto } = asset.layers[0];
  const { colors } = proto;
  delete proto.colors;
  const [terrain, camera] = [new TerrainObject(asset), perspective([0, 200, 1])];
  terrain.update(camera);
  proto.colors = colors;
  terrain.update(camera);
  assert.equal(shownMeshes(terrain, "tiles")[0].geometry.attributes.color.array, colors);
  colors[4] = -1;
  throwsCode(() => new TerrainObject(asset), "value_out_of_range", /^layers\[0\]\.proto\.colors/);
});

test("a surface's weights reach the geometry, and edits to them are drawn", (context) => {
  const surface = { layers: [{ name: "grass" }, { name: "dirt" }], weights: new Uint8Array(4 * 33 * 33) };
  const terrain = terrainFor(context, hills(33, { surface }));
  const firstWeights = () => {
    terrain.update(overhead(32));
    return [...shownMeshes(terrain, "ground")[0].geometry.getAttribute("weights").array.subarray(0, 4)];
  };
  assert.deepEqual(firstWeights(), [0.5, 0.5, 0, 0]);
  surface.weights[1] = 1;
  terrain.invalidate({ x0: 0, z0: 0, x1: 0, z1: 0 });
  assert.deepEqual(firstWeights(), [0, 1, 0, 0]);
  const mesh = chunkMesh(terrain.asset, 0, 0, 33, 0, 0, null, { surface });
  const { array, itemSize } = toBufferGeometry(mesh).getAttribute("weights");
  assert.ok(array === mesh.weights && itemSize === 4);
});

test("a bad surface or layerTexture is refused at once", () => {
  const painted = hills(33, { surface: { layers: [{ name: "grass" }] } });
  const { material } = new Mesh();
  for (const [asset, settings, message] of [
    [hills(33, { surface: { layers: [null] } }), {}, /surface\.layers\[0\] must be an object/],
    [painted, { layerTexture: [] }, /layerTexture must be a function/],
    [painted, { layerTexture: () => "grass.png" }, /must be a three\.js Texture/],
    [painted, { layerTexture: () => undefined, material }, /material must be left out/],
  ])
    throwsCode(() => new TerrainObject(asset, settings), "invalid_argument", message);
});

test("it follows an editor by itself, mid-stroke too, and builds only the chunks that were touched", (context) => {
  const asset = fullAsset();
  const [terrain, editor, camera] = [terrainFor(context, asset), createEditor(asset), overhead(140)];
  const check = () => {
    const fresh = terrainFor(context, structuredClone(asset));
    const contents = contentsOf(terrain, camera, 800);
    assert.deepEqual(contents, contentsOf(fresh, camera, 800));
    return contents;
  };
  const versions = () =>
    shownMeshes(terrain, "ground").map(({ geometry }) => geometry.attributes.position.version);
  const [first, built] = [check(), versions()];
  const at = { x: 0, z: 0, radius: 9 };
  editor.begin();
  editor.apply({ ...at, tool: "raise", strength: 3 });
  assert.notDeepEqual(check(), first);
  assert.equal(versions().filter((version, i) => version !== built[i]).length, 4);
  editor.apply({ ...at, tool: "scatter", layer: 0, gap: 2 });
  editor.apply({ ...at, tool: "water", level: 19 });
  editor.apply({ ...at, tool: "erase", x: 48, z: 48, radius: 30 });
  check();
  // More edits between two frames than are remembered one by one.
  for (let i = 0; i < 300; i++) editor.apply({ tool: "lower", x: i / 3 - 50, z: -50, radius: 2, jump: true });
  check();
  editor.undo();
  assert.deepEqual(check(), first);
  editor.dispose();
});
