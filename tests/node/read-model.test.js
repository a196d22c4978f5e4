/** `readModel`. What it should give is what three.js's loader reads, or follows from the glTF specification. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { MeshoptEncoder } from "meshoptimizer";
import { createEditor, makeTerrainAsset, memoryUsage, readModel } from "terrane";
import { Matrix3, Matrix4, Triangle, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { near, rejectsCode } from "../support/assert.js";
import { fieldOfCodes } from "../support/codes.js";
import { Gltf } from "../support/gltf-writer.js";
import { card, noisePng, sheet, treeGlb } from "../support/models.js";
import { makeWebp } from "../support/webp.js";

const AS_IT_IS = { levels: false, keepOrigin: true };

function gltfOf(build) {
  const gltf = new Gltf();
  build(gltf);
  return gltf;
}

const oneCard = (material, mesh = card()) =>
  gltfOf((gltf) => gltf.node([gltf.primitive(mesh, material?.(gltf))]));

/** An attribute's values for each corner of each triangle. */
const corners = (proto, key, width = 3) =>
  Array.from(proto.indices).flatMap((at) => [...proto[key].subarray(width * at, width * at + width)]);

function trianglesOf({ proto, parts }, name) {
  const index = parts.findIndex(({ material }) => material.name === name);
  const first = parts.slice(0, index).reduce((sum, { triangles }) => sum + triangles, 0);
  const values = corners(proto, "positions");
  return Array.from(
    { length: parts[index].triangles },
    (_, i) => new Triangle(...[0, 3, 6].map((k) => new Vector3().fromArray(values, 9 * (first + i) + k))),
  );
}

const areaOf = (triangles) => triangles.reduce((sum, each) => sum + each.getArea(), 0);

/** The square metres that they hide, seen along z. */
function outlineOf(triangles) {
  const [cells, step, point] = [new Set(), 0.04, new Vector3()];
  for (const { a, b, c } of triangles) {
    const flat = new Triangle(...[a, b, c].map((each) => each.clone().setZ(0).divideScalar(step)));
    const [low, high] = ["min", "max"].map((end) => flat.a.clone()[end](flat.b)[end](flat.c));
    for (let y = Math.ceil(low.y); y <= high.y; y++)
      for (let x = Math.ceil(low.x); x <= high.x; x++)
        if (flat.containsPoint(point.set(x, y, 0))) cells.add(1000 * y + x);
  }
  return cells.size * step ** 2;
}

async function withNotes(file, options) {
  const notes = [];
  return [await readModel(file, { ...options, onNote: (note) => notes.push(note) }), notes];
}

test("nested, mirrored and instanced nodes put triangles and normals where three.js draws them", async () => {
  const gltf = gltfOf((to) => {
    const primitive = to.primitive({ ...card(), normals: Array(4).fill([0.6, 0, 0.8]).flat() });
    const attributes = {
      TRANSLATION: to.accessor(Float32Array.of(1, 2, 3, -4, 0, 1), 3),
      ROTATION: to.accessor(Float32Array.of(0, 0.6, 0, 0.8, 0.8, 0, 0, 0.6), 4),
    };
    const children = [
      to.node([primitive], { scale: [-1, 2, 3], translation: [5, 0, 0] }),
      to.node([primitive], { extensions: { EXT_mesh_gpu_instancing: { attributes } } }),
    ];
    const root = to.add("nodes", { children, rotation: [0, 0, 0.28, 0.96], scale: [2, 1, 1] });
    to.node([primitive], { name: "in no scene" });
    to.add("scenes", { nodes: [root] });
  });
  const { scene } = await new GLTFLoader().parseAsync(Uint8Array.from(gltf.glb()).buffer, "");
  const expected = { positions: [], normals: [] };
  scene.updateMatrixWorld();
  scene.traverse((mesh) => {
    for (let copy = 0; mesh.isMesh && copy < (mesh.isInstancedMesh ? mesh.count : 1); copy++) {
      const matrix = new Matrix4();
      mesh.getMatrixAt?.(copy, matrix);
      matrix.premultiply(mesh.matrixWorld);
      const { position, normal } = mesh.geometry.attributes;
      for (const at of matrix.determinant() < 0 ? [0, 2, 1, 2, 3, 1] : card().indices) {
        expected.positions.push(...new Vector3().fromBufferAttribute(position, at).applyMatrix4(matrix));
        const turn = new Matrix3().getNormalMatrix(matrix);
        expected.normals.push(...new Vector3().fromBufferAttribute(normal, at).applyNormalMatrix(turn));
      }
    }
  });
  for (const file of [gltf.glb(), gltf.text()]) {
    const { proto, parts } = await readModel(file, AS_IT_IS);
    for (const key of ["positions", "normals"]) near(corners(proto, key), expected[key], 1e-5, key);
    assert.deepEqual([proto.positions.length / 3, parts], [12, [{ triangles: 6, material: {} }]]);
  }
});

test("strips and fans face as the specification says, and get flat normals if they have none", async () => {
  const square = { 5: [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0], 6: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0] };
  for (const [mode, positions] of Object.entries(square)) {
    const gltf = gltfOf((to) => to.node([{ ...to.primitive({ positions }), mode: Number(mode) }]));
    const model = await readModel(gltf.glb(), AS_IT_IS);
    assert.deepEqual(corners(model.proto, "normals"), Array(6).fill([0, 0, 1]).flat());
    assert.equal(areaOf(trianglesOf(model)), 1);
  }
});

test("quantised, interleaved and sparse attributes are read", async () => {
  const gltf = gltfOf((to) => {
    const shared = Int16Array.of(
      0,
      0,
      0,
      0,
      32767,
      0,
      0,
      0,
      9,
      0,
      0,
      0,
      0,
      32767,
      0,
      0,
      0,
      7,
      0,
      0,
      0,
      0,
      32767,
      0,
    );
    const bufferView = to.view(shared, { byteStride: 16 });
    const sparse = {
      count: 2,
      indices: { bufferView: to.view(Uint8Array.of(1, 2)), componentType: 5121 },
      values: { bufferView: to.view(Int16Array.of(4, 0, 0, 0, 5, 0)) },
    };
    const attributes = {
      POSITION: to.accessor(shared, 3, { bufferView, count: 3, sparse }),
      COLOR_0: to.accessor(shared, 4, { bufferView, count: 3, byteOffset: 8, normalized: true }),
    };
    to.node([{ attributes }]);
  });
  const { proto } = await readModel(gltf.glb(), AS_IT_IS);
  assert.deepEqual(corners(proto, "positions"), [0, 0, 0, 4, 0, 0, 0, 5, 0]);
  assert.deepEqual(corners(proto, "colors"), [1, 0, 0, 0, 1, 0, 0, 0, 1]);
});

test("a model that meshoptimizer compressed is the same model", async () => {
  await MeshoptEncoder.ready;
  const mesh = sheet(9, 9, (u, v) => [u, v, u * v]);
  const gltf = gltfOf((to) => {
    const packed = (values, width, mode, filter, encoded = new Uint8Array(values.buffer)) => {
      const [count, byteStride] = [values.length / width, 4 * width];
      const bytes = MeshoptEncoder.encodeGltfBuffer(encoded, count, byteStride, mode);
      const extensions = { EXT_meshopt_compression: { ...to.store(bytes), byteStride, count, mode, filter } };
      const bufferView = to.add("bufferViews", { buffer: 1, byteLength: values.byteLength, extensions });
      return to.accessor(values, width, { bufferView });
    };
    const positions = Float32Array.from(mesh.positions);
    const filtered = MeshoptEncoder.encodeFilterExp(positions, positions.length / 3, 12, 22);
    const attributes = { POSITION: packed(positions, 3, "ATTRIBUTES", "EXPONENTIAL", filtered) };
    to.node([{ attributes, indices: packed(Uint32Array.from(mesh.indices), 1, "INDICES") }]);
    Object.assign(to.json, {
      buffers: [{}, { byteLength: 1e4 }],
      extensionsRequired: ["EXT_meshopt_compression"],
    });
  });
  const plain = { positions: Float32Array.from(mesh.positions), indices: mesh.indices };
  near(
    corners((await readModel(gltf.glb(), AS_IT_IS)).proto, "positions"),
    corners(plain, "positions"),
    1e-5,
  );
});

test("each material is a part, with its images as they came, and the result is a layer", async () => {
  const [color, normal, webp] = [noisePng(1), noisePng(2), await makeWebp(2, 2, () => [1, 2, 3])];
  const gltf = gltfOf((to) => {
    const image = to.add("images", { uri: `data:image/webp;base64,${Buffer.from(webp).toString("base64")}` });
    const leaf = {
      name: 'feuille "é"',
      pbrMetallicRoughness: {
        baseColorFactor: [0.1, 0.2, 0.3, 0.5],
        baseColorTexture: to.texture(color),
        metallicRoughnessTexture: {
          index: to.add("textures", { extensions: { EXT_texture_webp: { source: image } } }),
        },
        roughnessFactor: 0.8,
      },
      normalTexture: to.texture(normal),
      ...{ alphaMode: "MASK", alphaCutoff: 0.2, doubleSided: true },
    };
    const first = to.primitive(card(), leaf);
    const glossy = {
      KHR_materials_pbrSpecularGlossiness: { diffuseFactor: [1, 0, 0, 1], glossinessFactor: 0.25 },
    };
    to.node([
      first,
      to.primitive(card(2), { extensions: glossy }),
      { ...to.primitive(card(3)), material: first.material },
    ]);
  });
  const [model, notes] = await withNotes(new File([gltf.glb()], "Old oak.GLB"));
  const leaf = {
    name: 'feuille "é"',
    color: [0.1, 0.2, 0.3],
    roughness: 0.8,
    metalness: 1,
    alphaCutoff: 0.4,
  };
  assert.deepEqual(model.parts, [
    { triangles: 4, material: { ...leaf, doubleSided: true, textures: { color, normal, roughness: webp } } },
    { triangles: 2, material: { color: [1, 0, 0], roughness: 0.75 } },
  ]);
  assert.deepEqual([model.name, notes, areaOf(trianglesOf(model, leaf.name))], ["Old oak", [], 2 + 6]);
  const editor = createEditor(makeTerrainAsset(fieldOfCodes(3, 3, () => 0)));
  editor.addLayer(model);
  assert.deepEqual(editor.asset.layers[0].parts, model.parts);
  editor.dispose();
});

test("a texture's transform goes into the coordinates", async () => {
  const KHR_texture_transform = { offset: [0, 1], rotation: Math.PI / 2, scale: [0.5, 0.25] };
  const gltf = oneCard((to) => ({
    normalTexture: { ...to.texture(noisePng(1)), extensions: { KHR_texture_transform } },
  }));
  const { proto } = await readModel(gltf.glb());
  near(proto.uvs, [0.25, 1, 0.25, 0.5, 0, 1, 0, 0.5], 1e-6);
});

test("whatever a layer cannot have is noted", async () => {
  const color = (to, more) => ({ pbrMetallicRoughness: { baseColorTexture: to.texture(noisePng(1), more) } });
  const clamped = (to) => color(to, { sampler: to.add("samplers", { wrapS: 33071 }) });
  const lined = oneCard();
  lined.node([{ ...lined.primitive(card()), mode: 1 }]);
  for (const [gltf, message] of [
    [oneCard((to) => ({ ...color(to), alphaMode: "BLEND" })), /not blended/],
    [oneCard(clamped, { ...card(), uvs: [0, 0, 2, 0, 0, 1, 2, 1] }), /now repeats/],
    [
      oneCard((to) => ({ ...color(to), normalTexture: { ...to.texture(noisePng(2)), texCoord: 1 } })),
      /placed otherwise/,
    ],
    [oneCard(() => ({ emissiveFactor: [1, 0, 0] })), /emission/],
    [lined, /lines/],
  ]) {
    const [, notes] = await withNotes(gltf.glb());
    assert.deepEqual(
      notes.map(({ code }) => code),
      ["model_changed"],
    );
    assert.match(notes[0].message, message);
  }
  assert.deepEqual((await withNotes(oneCard(clamped).glb()))[1], []);
});

test("a model stands on its foot, and can be given a height", async () => {
  const boundsOf = async (translation, options) => {
    const gltf = gltfOf((to) => to.node([to.primitive(card(2, 4))], { translation }));
    return Object.values((await readModel(gltf.glb(), options)).proto.bounds).flat();
  };
  assert.deepEqual(
    await boundsOf([0.5, -0.5, 0]),
    [-0.5, -0.5, 0, 1.5, 3.5, 0],
    "roots stay under the ground",
  );
  assert.deepEqual(await boundsOf([0, -2, 0]), [-1, 0, 0, 1, 4, 0]);
  assert.deepEqual(await boundsOf([30, 8, -5], { height: 10 }), [-2.5, 0, 0, 2.5, 10, 0]);
  assert.deepEqual(await boundsOf([30, 8, -5], { keepOrigin: true }), [29, 8, -5, 31, 12, -5]);
  const lying = gltfOf((to) =>
    to.node([to.primitive(card(2, 4))], { rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] }),
  );
  await rejectsCode(readModel(lying.glb(), { height: 5 }), "invalid_argument", /height cannot be 5 m/);
});

test("nodes that are named as levels become them, and are not drawn over each other", async () => {
  const gltf = gltfOf((to) => {
    const wall = (columns) => [to.primitive(sheet(columns, 1, (u, v) => [u, 10 * v, 0]))];
    to.node(wall(2), { name: "oak_lod2" });
    to.add("nodes", { name: "Oak_LOD0", children: [to.node(wall(8), { name: "Melody1" })] });
    to.node(wall(4), { name: "OakLOD1.001" });
    to.node(wall(1), { name: "Stump" });
  });
  const model = await readModel(gltf.glb());
  assert.deepEqual(
    [model, ...model.levels].map(({ proto }) => proto.indices.length / 6),
    [9, 5, 3],
  );
  assert.ok(model.levels[0].distance > 10 && model.levels[1].distance > model.levels[0].distance);
  const alone = await readModel(gltf.glb(), { levels: false });
  assert.deepEqual([alone.proto, alone.levels], [model.proto, undefined]);
});

for (const [kind, options] of Object.entries({
  "cut-out cards": {},
  "small opaque leaves": { isCutOut: false, leaves: 3000, leafSize: 0.15 },
})) {
  test(`the levels of a tree with ${kind} keep its crown and its thin trunk`, async () => {
    const model = await readModel(treeGlb({ ...options, radius: 0.05 }));
    const [leaves, bark] = ["leaves", "bark"].map((name) => trianglesOf(model, name));
    const [outline, { min, max }] = [outlineOf(leaves), model.proto.bounds];
    assert.ok(model.levels.length >= 2);
    assert.ok(model.levels.at(-1).proto.indices.length < model.proto.indices.length / 6);
    for (const level of model.levels) {
      near(areaOf(trianglesOf(level, "leaves")) / areaOf(leaves), 1, 0.01, "the leaves' area");
      near(outlineOf(trianglesOf(level, "leaves")) / outline, 1, 0.12, "the crown's outline");
      near(areaOf(trianglesOf(level, "bark")) / areaOf(bark), 0.8, 0.21, "the trunk's area");
      const { bounds, uvs } = level.proto;
      assert.ok(min.every((low, k) => bounds.min[k] > low - 1e-4 && bounds.max[k] < max[k] + 1e-4));
      assert.ok(uvs.every((value) => value >= 0 && value <= 1));
      assert.equal(level.parts[0].material.textures.color, model.parts[0].material.textures.color);
    }
  });
}

test("a few crossed cards are left whole", async () => {
  let tuft;
  for (let i = 0; i < 40; i++)
    tuft = sheet(1, 1, (u, v) => [(u - 0.5) * Math.cos(i), v + i / 99, (u - 0.5) * Math.sin(i)], tuft);
  const cutOut = (to) => ({
    alphaMode: "MASK",
    pbrMetallicRoughness: { baseColorTexture: to.texture(noisePng(1)) },
  });
  const model = await readModel(oneCard(cutOut, tuft).glb());
  assert.deepEqual([model.parts[0].triangles, model.levels], [80, undefined]);
});

test("a dense model without normals is simplified to maxTriangles, and keeps its shape", async () => {
  const ball = sheet(80, 40, (u, v) => {
    const [turn, ring] = [2 * Math.PI * (u % 1), v % 1 && Math.sin(Math.PI * v)];
    return [ring * Math.sin(turn), -Math.cos(Math.PI * v), ring * Math.cos(turn)];
  });
  const file = oneCard(undefined, ball).glb();
  const [model, notes] = await withNotes(file, { maxTriangles: 1000, keepOrigin: true });
  near(model.parts[0].triangles, 800, 200);
  assert.deepEqual(
    notes.map(({ code }) => code),
    ["model_simplified"],
  );
  near(areaOf(trianglesOf(model)), 4 * Math.PI, 0.2);
  for (const { proto } of [model, ...model.levels]) near(proto.normals, proto.positions, 0.1, "a normal");
  await rejectsCode(
    readModel(file, { maxTriangles: 5 }),
    "limit_exceeded",
    /^maxTriangles is 5, but the model loses/,
  );
});

test("a model that cannot be read gets a message that names the cause, and leaks nothing", async () => {
  const changed = (change, gltf = oneCard()) => (change(gltf.json, gltf), gltf.glb());
  const needing = (name) => changed((json) => (json.extensionsRequired = [name]));
  const ktx = Buffer.from("\xabKTX 20\xbb\r\n\x1a\n0000", "latin1");
  await readModel(oneCard().glb());
  const { liveBytes } = memoryUsage();
  for (const [file, code, message] of [
    [
      needing("KHR_draco_mesh_compression"),
      "model_unsupported",
      /KHR_draco_mesh_compression.*without compression/,
    ],
    [needing("KHR_texture_basisu"), "model_unsupported", /KHR_texture_basisu.*PNG, JPEG or WebP/],
    [
      oneCard((to) => ({ normalTexture: to.texture(ktx) })).glb(),
      "model_unsupported",
      /images\[0\].*a KTX texture\.$/,
    ],
    [oneCard().text("tree.bin?key=secret"), "model_unsupported", /another file, "tree\.bin"/],
    [changed((json) => (json.nodes = [])), "model_unsupported", /has none/],
    [noisePng(1), "unknown_format", /but found a PNG image\. Export/],
    [oneCard().glb().subarray(0, -9), "model_corrupt", /fewer bytes/],
    [
      oneCard(undefined, { ...card(), indices: [0, 1, 4] }).glb(),
      "model_corrupt",
      /vertex that its mesh lacks/,
    ],
    [oneCard(undefined, { positions: Array(9).fill(NaN) }).glb(), "model_corrupt", /not a number/],
    // The end of its last element wraps round in 32 bits.
    [changed((json) => (json.bufferViews[0].byteStride = 1431655766)), "model_corrupt", /outside its view/],
    [
      changed((json) => (json.accessors[3] = { componentType: 5125, type: "SCALAR", count: 3_000_003 })),
      "limit_exceeded",
      /1000000 triangles, but this one has at least 1000001/,
    ],
  ])
    await rejectsCode(readModel(file), code, message);
  await rejectsCode(readModel(new File(["a"], "oak.fbx")), "unknown_format", /^oak\.fbx: /);
  assert.equal(memoryUsage().liveBytes, liveBytes);
});
