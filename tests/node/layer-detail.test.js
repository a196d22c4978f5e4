/** Parts, levels, textures and cover, through all that keeps a layer. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import * as terrane from "terrane";
import { diffTerrains, validate } from "terrane/validate";
import { DoubleSide, FrontSide, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { fieldOfCodes } from "../support/codes.js";
import { commandFolder } from "../support/command.js";
import { card, coverLayer, detailedAsset, detailedLayer, instancesAt, noisePng } from "../support/models.js";
import { worldFor } from "../support/open-worlds.js";
import { seeded } from "../support/random.js";
import { splitSections, withSection } from "../support/terrane-container.js";
import { makeWebp } from "../support/webp.js";

const { createEditor, makeTerrainAsset, packTerrain, unpackTerrain, toGlb } = terrane;
/** Images of this many pixels a side have over 16,000 bytes. */
const LARGE = 64;

const ground = () => fieldOfCodes(9, 9, () => 0, { size: 64, sizeZ: 64, height: 10, base: 0 });
const assetWith = (layer) => makeTerrainAsset({ ...ground(), layers: [{ instances: [], ...layer }] });
const withoutBounds = ({ proto: { bounds, ...proto }, levels, ...rest }) => {
  assert.ok(bounds.max[1] > 0);
  return { ...rest, proto, ...(levels && { levels: levels.map(withoutBounds) }) };
};

async function storeOf(terrain, options) {
  const store = terrane.memoryStore();
  await terrane.writeWorld(terrain, store, { workers: 0, ...options });
  return store;
}

test("an asset has what it was given, in arrays of its own, and equal images are one", () => {
  const given = detailedLayer();
  const [made] = assetWith(given).layers;
  const usual = { castShadow: true, doubleSided: false, collider: null, fade: 0 };
  const empty = { count: 0, pos: new Uint16Array(), attr: new Uint8Array() };
  assert.deepEqual(withoutBounds(made), { ...given, ...usual, ...empty });
  assert.notEqual(
    made.parts[0].material.textures.color.buffer,
    given.parts[0].material.textures.color.buffer,
  );
  assert.notEqual(made.levels[0].proto.positions.buffer, given.levels[0].proto.positions.buffer);
  assert.equal(made.levels[0].parts[0].material.textures.color, made.parts[1].material.textures.color);
  assert.deepEqual(withoutBounds(assetWith(coverLayer()).layers[0]), {
    ...coverLayer(),
    ...usual,
    ...empty,
    instanced: true,
  });
});

test("files, JSON, regridding and worlds keep all of it", async (context) => {
  const asset = detailedAsset();
  const copies = [
    unpackTerrain(packTerrain(asset)),
    terrane.terrainFromJson(terrane.terrainToJson(asset)),
    terrane.regridTerrain(asset, {}),
    await (await worldFor(context, await storeOf(asset))).read(),
  ];
  for (const { layers, surface } of copies)
    assert.deepEqual([layers, surface], [asset.layers, asset.surface]);
});

test("a descriptor's tiles, which cannot hold textures, are written without them and with a note", () => {
  const notes = [];
  const files = [
    ...terrane.tileTerrain(detailedAsset(), {
      tileResolution: 9,
      onNote: (note) => notes.push(note.message),
    }),
  ];
  const descriptor = terrane.parseDescriptor(files.find(({ path }) => path.endsWith(".json")).bytes());
  assert.deepEqual(
    descriptor.layers.map(({ name }) => name),
    ["turf", "soil"],
  );
  assert.match(notes.join(), /textures/);
});

test("a file has each image once, in sections that an earlier release must refuse", () => {
  const [asset, imageBytes] = [detailedAsset(LARGE), noisePng(1, LARGE).length];
  const file = packTerrain(asset);
  near(file.length / imageBytes, 4.1, 0.1);
  near(terrane.terrainAssetBytes(asset) / imageBytes, 4.1, 0.1);
  const last = (bytes) =>
    splitSections(bytes)
      .slice(-3)
      .map(({ tag, flags }) => `${tag} ${flags & 1}`);
  assert.deepEqual(last(file), ["IMAG 1", "STEX 1", "MODL 1"]);
  const unused = { name: "a", proto: card(), instanced: false, parts: [], levels: [], wind: null };
  assert.deepEqual(packTerrain(assetWith(unused)), packTerrain(assetWith({ name: "a", proto: card() })));
});

test("a file whose detail is inconsistent is refused", () => {
  const file = packTerrain(detailedAsset());
  const spoiled = (tag, spoil) => () =>
    unpackTerrain(withSection(file, tag, ({ payload }) => void spoil(payload)));
  throwsCode(
    spoiled("STEX", (bytes) => (bytes[0] = 5)),
    "terrane_corrupt",
    /textures\.color names image 5 of 4/,
  );
  throwsCode(
    spoiled("IMAG", (bytes) => (bytes[8] = 0)),
    "terrane_corrupt",
    /must be a PNG/,
  );
  throwsCode(
    spoiled("MODL", (bytes) => (bytes[0] = 3)),
    "terrane_corrupt",
    /cover without rules/,
  );
  throwsCode(
    spoiled("MODL", (bytes) => bytes.write("-2", bytes.indexOf("20,"))),
    "terrane_corrupt",
    /cover\.density/,
  );
});

test("a fault names its field", () => {
  const part = (material, triangles = 2) => ({ parts: [{ triangles, material }] });
  const level = (distance) => ({ proto: card(), distance });
  const gif = Buffer.from("GIF89a0123456789");
  for (const [fields, code, option, message] of [
    [part({}, 3), "length_mismatch", "parts", /2 triangles between them, but have 3/],
    [part({ color: [1, 2, 1] }), "value_out_of_range", "parts[0].material.color", /is 2/],
    [
      part({ textures: { normal: gif } }),
      "unknown_format",
      "parts[0].material.textures.normal",
      /is a GIF image\.$/,
    ],
    [part({ alphaTest: 0.5 }), "invalid_argument", undefined, /no key "alphaTest"/],
    [
      { ...part({ textures: { color: noisePng(1) } }), proto: { ...card(), uvs: undefined } },
      "invalid_argument",
      "parts[0].material",
      /uvs/,
    ],
    [{ levels: [level(9), level(9)] }, "invalid_argument", "levels[1].distance", /above 9 m/],
    [
      { levels: [{ ...level(9), ...part({ flutter: -1 }) }] },
      "value_out_of_range",
      "levels[0].parts[0].material.flutter",
      /-1/,
    ],
    [{ levels: Array.from({ length: 9 }, (_, i) => level(i + 1)) }, "limit_exceeded", "levels", /8/],
    [{ cullDistance: 0 }, "invalid_argument", "cullDistance", /above 0/],
    [{ wind: Infinity }, "invalid_argument", "wind", /finite/],
    [{ cover: {} }, "invalid_argument", "cover.density", /above 0/],
    [
      { cover: { density: 1, where: { slopeMax: 30 } } },
      "invalid_argument",
      "cover.where.slopeMax",
      /0 to 1/,
    ],
    [{ cover: { density: 1 }, instanced: false }, "invalid_argument", "instanced", /ground cover/],
    [
      { cover: { density: 1 }, instances: instancesAt([0, 0]) },
      "invalid_argument",
      "",
      /stores no instances/,
    ],
  ]) {
    const make = () => assetWith({ name: "a", proto: card(), ...fields });
    throwsCode(make, code, message);
    assert.throws(
      make,
      (error) => error.option === (option ? `layers[0].${option}` : option?.concat("layers[0]")),
    );
  }
});

test("an instanced layer is free of MAX_LAYER_VERTICES wherever it goes, and is never baked", async (context) => {
  const proto = { positions: new Float32Array(3e5), normals: new Float32Array(3e5), indices: card().indices };
  const collider = { kind: "box", radius: 1, height: 1 };
  const layer = {
    name: "oak",
    proto,
    collider,
    fade: 9,
    instances: instancesAt(...Array.from({ length: 121 }, (_, i) => [i / 4, 0])),
  };
  throwsCode(() => assetWith(layer), "limit_exceeded", /Make it instanced/);
  const editor = createEditor(assetWith({ ...layer, instanced: true }));
  const other = createEditor(unpackTerrain(packTerrain(editor.asset)));
  editor.apply({ tool: "scatter", layer: 0, x: 0, z: 0, radius: 20, gap: 2 });
  other.applyPatch(editor.takePatch());
  const [{ asset }, [{ count, pos }]] = [editor, editor.asset.layers];
  assert.ok(count > 200);
  assert.deepEqual(other.asset.layers[0].pos, pos);
  throwsCode(() => editor.updateLayer(0, { instanced: false }), "limit_exceeded");
  const world = await worldFor(context, await storeOf(asset));
  assert.equal(unpackTerrain(packTerrain(await world.read())).layers[0].count, count);
  const ids = ["t_c0_0_l0", "t_c0_0_l1", "t_c0_0_l2"];
  assert.deepEqual(
    [terrane.terrainMeshIds(asset, "t"), Array.from(terrane.buildTerrainMeshes(asset, "t"), ({ id }) => id)],
    [ids, ids],
  );
  const [{ layers, colliderId }] = terrane.terrainChunkLayout(asset, "t");
  assert.deepEqual(
    [layers[0].count, layers[0].meshIds, layers[0].distances, colliderId],
    [count, [], [], "t_col_c0_0"],
  );
  for (const each of [editor, other]) each.dispose();
});

test("updateLayer keeps what it is not given, removes with null, and drops an old prototype's parts and levels", () => {
  const editor = createEditor(detailedAsset());
  const [before, oak] = [editor.asset.layers[1], () => editor.asset.layers[1]];
  editor.updateLayer("oak", { wind: null, cullDistance: 500 });
  assert.deepEqual([Object.hasOwn(oak(), "wind"), oak().cullDistance], [false, 500]);
  for (const key of ["proto", "parts", "levels"]) assert.equal(oak()[key], before[key]);
  assert.equal(editor.updateLayer("oak", { wind: null }), null);
  editor.updateLayer("oak", { parts: [{ triangles: 2, material: { textures: { color: noisePng(3) } } }] });
  assert.equal(oak().parts[0].material.textures.color, before.parts[1].material.textures.color);
  editor.updateLayer("oak", { proto: card(3) });
  assert.deepEqual([oak().parts, oak().levels, oak().count], [undefined, undefined, 3]);
  throwsCode(
    () => editor.updateLayer("oak", { cover: { density: 1 } }),
    "invalid_argument",
    /stores no instances/,
  );
  throwsCode(
    () => editor.apply({ tool: "scatter", layer: "grass", x: 0, z: 0, radius: 9, gap: 1 }),
    "invalid_argument",
    /ground cover/,
  );
  const layers = [{ ...editor.asset.layers[2], instanced: undefined }];
  throwsCode(() => editor.set({ layers }), "invalid_argument", /instanced must be true/);
  while (editor.undo());
  assert.deepEqual(editor.asset, detailedAsset());
  editor.dispose();
});

const KINDS = {
  "an asset": async () => {
    const editor = createEditor(detailedAsset(LARGE));
    return { editor, fields: () => editor.asset };
  },
  "a world": async (context) => {
    const world = await worldFor(context, await storeOf(detailedAsset(LARGE)));
    return { editor: createEditor(world), fields: () => world.info };
  },
};
const looksOf = ({ fields }) => [fields().surface.layers, fields().layers];
const turfWith = ({ editor, fields }, changes) => {
  const [turf, ...rest] = fields().surface.layers;
  editor.set({ surface: { layers: [{ ...turf, ...changes }, ...rest] } });
};
const oakWith = ({ editor }, seed) =>
  editor.updateLayer("oak", {
    parts: [{ triangles: 2, material: { textures: { color: noisePng(seed, LARGE) } } }],
  });

for (const [kind, start] of Object.entries(KINDS)) {
  test(`a patch for ${kind} brings only the images that are new`, async (context) => {
    const [own, other] = [await start(context), await start(context)];
    const { color } = other.fields().surface.layers[0].textures;
    const imagesSent = (work) => {
      work();
      const patch = own.editor.takePatch();
      for (const { editor } of [own, other]) editor.applyPatch(patch);
      assert.deepEqual(looksOf(other), looksOf(own));
      return Math.floor(patch.length / 16_000);
    };
    const fresh = (seed) => turfWith(own, { textures: { color: noisePng(seed, LARGE) } });
    assert.equal(
      imagesSent(() => turfWith(own, { color: "#102030" })),
      0,
    );
    assert.equal(other.fields().surface.layers[0].textures.color, color);
    assert.equal(
      imagesSent(() => own.editor.updateLayer("oak", { wind: null })),
      0,
    );
    assert.equal(
      imagesSent(() => own.editor.undo()),
      0,
    );
    assert.equal(
      imagesSent(() => own.editor.updateLayer("grass", { cover: { density: 3 } })),
      0,
    );
    assert.equal(
      imagesSent(() => oakWith(own, 7)),
      1,
    );
    assert.equal(
      imagesSent(() => own.editor.undo()),
      2,
    );
    assert.equal(
      imagesSent(() => (fresh(8), fresh(9), turfWith(own, { color: "#ffffff" }))),
      1,
    );
    assert.equal(
      imagesSent(() => own.editor.removeLayer("oak")),
      0,
    );
    assert.equal(
      imagesSent(() => own.editor.undo()),
      3,
    );
    for (const { editor } of [own, other]) editor.dispose();
  });

  test(`editors of ${kind} agree when one replaces an image that another's patch names`, async (context) => {
    const all = [await start(context), await start(context), await start(context)];
    const send = (senders) => {
      for (const patch of senders.map(({ editor }) => editor.takePatch()).filter(Boolean))
        for (const { editor } of all) editor.applyPatch(patch);
      for (const each of all) assert.deepEqual(looksOf(each), looksOf(all[2]));
    };
    turfWith(all[0], { textures: { color: noisePng(8, LARGE) } });
    oakWith(all[0], 7);
    turfWith(all[1], { color: "#102030" });
    all[1].editor.updateLayer("oak", { wind: 2 });
    send(all);
    const [[turf], [, oak]] = looksOf(all[2]);
    assert.deepEqual([turf.color, turf.textures.color], ["#102030", noisePng(8, LARGE)]);
    assert.deepEqual([oak.wind, oak.parts[0].material.textures.color], [2, noisePng(7, LARGE)]);

    const random = seeded(1);
    const moves = [
      (by) => turfWith(by, { textures: { normal: noisePng(random.integer(1, 9)) } }),
      (by) => turfWith(by, { tiling: random.integer(1, 9) }),
      (by) => oakWith(by, random.integer(1, 9)),
      (by) => by.editor.updateLayer("oak", { wind: random() }),
      (by) => by.editor.undo(),
      (by) => by.editor.redo(),
    ];
    for (let round = 0; round < 12; round++) {
      for (let i = 0; i < 4; i++) moves[random.integer(0, 5)](all[random.integer(0, 1)]);
      send(round % 2 ? all : [...all].reverse());
    }
    for (const { editor } of all) editor.dispose();
  });
}

test("a regrid keeps the arrays of images, so that neither the history nor another editor holds one twice", () => {
  const editors = [0, 1].map(() => createEditor(detailedAsset(LARGE)));
  const imagesOf = ({ asset: { surface, layers } }) => [
    surface.layers[0].textures.color,
    layers[1].parts[1].material.textures.color,
  ];
  const before = editors.flatMap(imagesOf);
  editors[0].regrid({ flipX: true });
  assert.ok(editors[0].historyBytes < 16_000, String(editors[0].historyBytes));
  editors[1].applyPatch(editors[0].takePatch());
  for (const [i, image] of editors.flatMap(imagesOf).entries()) assert.equal(image, before[i]);
  for (const editor of editors) editor.dispose();
});

test("a format that cannot hold the ground's textures or its cover says so", async () => {
  for (const name of ["a.glb", "a.zip", "a.png"]) {
    const notes = [];
    await terrane.writeTerrain(detailedAsset(), name, { onNote: (note) => notes.push(note) });
    const { message } = notes.find(({ code }) => code === "parts_left_out");
    assert.match(message, /ground textures.*ground cover/, name);
  }
});

test("a world is written with models and cover, and saves a new texture", async (context) => {
  const store = await storeOf(ground(), { scatter: [{ ...detailedLayer(), spacing: 16 }, coverLayer()] });
  const world = await worldFor(context, store);
  const [oak, grass] = (await world.read()).layers;
  assert.deepEqual(
    [oak.count, oak.parts, grass.count, grass.cover],
    [16, detailedLayer().parts, 0, coverLayer().cover],
  );
  const editor = createEditor(world);
  oakWith({ editor }, 7);
  assert.equal(world.hasChanges, true);
  editor.undo();
  assert.equal(world.hasChanges, false);
  editor.redo();
  throwsCode(
    () => editor.updateLayer("oak", { cover: { density: 1 } }),
    "invalid_argument",
    /stores instances/,
  );
  await world.save();
  assert.equal(world.hasChanges, false);
  const [saved] = unpackTerrain(packTerrain(await (await worldFor(context, store)).read())).layers;
  assert.deepEqual([saved.count, saved.parts[0].material.textures.color], [16, noisePng(7, LARGE)]);
  await rejectsCode(
    storeOf(ground(), { scatter: [{ ...coverLayer(), spacing: 2 }] }),
    "invalid_argument",
    /spacing must be left out/,
  );
  editor.dispose();
});

/** What three.js reads, with each texture's file as its image. The Khronos validator must find nothing wrong. */
async function openGlb(bytes) {
  const { issues } = await validateBytes(bytes, { maxIssues: 0 });
  // It warns that a viewer must work out the tangents of a normal map, as the specification has them do.
  assert.deepEqual(
    issues.messages.filter(({ severity, code }) => severity <= 1 && !code.includes("TANGENT")),
    [],
  );
  const loader = new GLTFLoader().register((parser) => {
    parser.loadTextureImage = async (_, source) =>
      new Texture(
        new Uint8Array(await parser.getDependency("bufferView", parser.json.images[source].bufferView)),
      );
    return { name: "files" };
  });
  const { scene, parser } = await loader.parseAsync(bytes.buffer, "");
  return { meshes: scene.children[0].children.at(-1).children, json: parser.json };
}

test("a GLB has each part with its material and textures, baked or instanced", async () => {
  const layer = { ...detailedLayer(), instances: instancesAt([-9, 3], [4, 20]) };
  const [wood, leaves] = layer.parts.map(({ material }) => material);
  leaves.textures.color = await makeWebp(2, 2, () => [9, 99, 9, 128]);
  for (const instanced of [true, false]) {
    const { meshes, json } = await openGlb(toGlb(assetWith({ ...layer, instanced })));
    const [bark, leaf] = meshes.map(({ material }) => material);
    assert.deepEqual(
      meshes.map(({ geometry }) => [...geometry.index.array]),
      instanced
        ? [
            [0, 1, 2],
            [2, 1, 3],
          ]
        : [
            [0, 1, 2, 4, 5, 6],
            [2, 1, 3, 6, 5, 7],
          ],
    );
    assert.deepEqual(
      meshes.map((mesh) => mesh.isInstancedMesh && mesh.count),
      Array(2).fill(instanced ? 2 : undefined),
    );
    assert.deepEqual(
      [bark.name, bark.color.toArray(), bark.roughness, bark.metalness, bark.side, bark.alphaTest],
      [wood.name, wood.color, wood.roughness, wood.metalness, FrontSide, 0],
    );
    assert.deepEqual(
      { color: bark.map.image, normal: bark.normalMap.image, roughness: bark.roughnessMap.image },
      wood.textures,
    );
    assert.deepEqual(
      [leaf.map.image, leaf.alphaTest, leaf.side, leaf.metalness],
      [leaves.textures.color, 0.4, DoubleSide, 0],
    );
    assert.equal(json.images.length, 3);
  }
});

test("a diff names what differs in a layer's detail, and never prints an image", async () => {
  const editor = createEditor(detailedAsset());
  const differences = async () => (await diffTerrains(detailedAsset(), editor.asset)).properties;
  assert.deepEqual(await differences(), []);
  turfWith({ editor, fields: () => editor.asset }, { textures: { color: noisePng(9), height: noisePng(1) } });
  const [{ parts, levels }] = assetWith(detailedLayer()).layers;
  parts[1].material = { ...parts[1].material, textures: { color: noisePng(8) } };
  levels[1].proto.positions[0] = -7;
  editor.updateLayer("oak", { parts, levels, cullDistance: null });
  editor.updateLayer("grass", { cover: { density: 2 } });
  const found = await differences();
  assert.deepEqual(
    found.map(({ name }) => name),
    [
      "surface.layers.turf",
      "layers.oak.cullDistance",
      "layers.oak.parts",
      "layers.oak.levels.1.proto",
      "layers.grass.cover",
    ],
  );
  assert.match(found[0].b.textures.color, /^\d+ bytes with the CRC [\da-f]{8}$/);
  editor.dispose();
});

test("the diff command shows the part of a long value that differs", (context) => {
  const [one, other] = [detailedAsset(), detailedAsset()];
  other.layers[1].parts[1].material.flutter = 0.75;
  const folder = commandFolder(context, { "a.terrane": packTerrain(one), "b.terrane": packTerrain(other) });
  assert.match(folder.run("diff", "a.terrane", "b.terrane").stdout, /"flutter":0\.5.* -> .*"flutter":0\.75/);
});

test("the validator decodes a world's textures", async (context) => {
  const [asset, folder] = [detailedAsset(), commandFolder(context)];
  asset.layers[1].parts[1].material.textures.color = noisePng(3).subarray(0, 50);
  await terrane.writeWorld(asset, folder.path("a.world"), { workers: 0 });
  const errors = (await validate(folder.path("a.world"), { workers: 0 })).issues.filter(
    ({ severity }) => severity === "error",
  );
  assert.deepEqual(
    errors.map(({ code }) => code),
    ["texture_unreadable"],
  );
  assert.match(errors[0].message, /layer "oak"/);
});

test("info tells of detail, and prints no image", (context) => {
  const folder = commandFolder(context, { "a.terrane": packTerrain(detailedAsset()) });
  const { stdout } = folder.run("info", "a.terrane");
  assert.match(stdout, /turf \(textured\), soil/);
  assert.match(stdout, /oak: 3 instances, instanced, 2 \/ 2 \/ 1 triangles, 2 parts, \d+ \w+ of textures/);
  assert.match(stdout, /grass: ground cover, 20 a square metre/);
  const { surface } = JSON.parse(folder.run("info", "a.terrane", "--json").stdout);
  assert.deepEqual(surface.layers[0].textures, { color: noisePng(4).length, height: noisePng(1).length });
});
