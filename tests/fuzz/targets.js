/** For each NAME.fuzz.c: the files to start from, words to splice in, and how the package reads such a file. */
import { constants, deflateRawSync, deflateSync } from "node:zlib";
import * as terrane from "terrane";
import { Terrain, SoilLibrary } from "terrane/soil";
import { validate } from "terrane/validate";
import { encodeExr } from "../../dist/glue/codecs/exr.js";
import { decodePicture } from "../../dist/lib/open/decode-picture.js";
import { decodeManifest, decodeTileJob, encodeManifest, runNow } from "../../dist/glue/world/files.js";
import { fullAsset } from "../support/assets.js";
import { fieldOfCodes, RELIEFS } from "../support/codes.js";
import { complete, minimal, mutate } from "../support/descriptors.js";
import { EVERY_TOOL, flat, wooded } from "../support/editing.js";
import { roughField } from "../support/fields.js";
import { dtedOf, hdrOf, held, pointsOf, terragenOf, xyzOf } from "../support/grids.js";
import { bytesOf, colorOf, ENCODERS, gridOf, land } from "../support/imports.js";
import { randomWideSurface } from "../support/paint.js";
import { seeded } from "../support/random.js";
import { glbModel } from "../support/glb-model.js";
import { Gltf } from "../support/gltf-writer.js";
import { card, detailedAsset, treeGlb } from "../support/models.js";
import { deltasIn } from "../support/patch-reader.js";
import { writeExr, writeTga } from "../support/pictures.js";
import * as png from "../support/png-writer.js";
import { dig, strataOf } from "../support/soil.js";
import { makeWebp } from "../support/webp.js";
import { storedAsset, worldInMemory } from "../support/world-files.js";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const reliefs = (random) => Object.values(RELIEFS).map((relief) => relief(random));

function* pngs(random) {
  const { GREY, RGB, INDEXED, GREY_ALPHA, RGBA, CHANNELS } = png;
  const depths = { [GREY]: [1, 2, 4, 8, 16], [INDEXED]: [1, 2, 4, 8] };
  for (const type of [GREY, RGB, INDEXED, GREY_ALPHA, RGBA]) {
    for (const depth of depths[type] ?? [8, 16]) {
      const grey = () => Array(CHANNELS[type]).fill(random.integer(0, 2 ** depth - 1));
      const palette = Array.from({ length: 3 << Math.min(depth, 8) }, (_, i) => Math.floor(i / 3));
      const chunks = [...(type === INDEXED ? [["PLTE", palette]] : []), ["tRNS", [0, 1]]];
      yield png.writePng({ width: 9, height: 9, type, depth, pixelOf: grey, chunks, interlaced: true });
      yield png.writePng({ width: random.integer(2, 9), height: 35, type, depth, pixelOf: grey, chunks });
    }
  }
  for (const encode of Object.values(ENCODERS)) {
    const pixelOf = (x, y) => colorOf(encode(900 * land(x, y)));
    yield png.writePng({ width: 12, height: 12, type: RGB, depth: 8, pixelOf });
  }
  yield png.writePng({ width: 5, height: 5, pixelOf: (x, y) => x * y, idatBytes: 20 });
  yield terrane.writeHeightmap(fullAsset(random, 6, 5), { format: "png" });
}

function* pictures() {
  yield* ["P2 3 2 # white\n1000 0 1 2 500 999 1000", "P5 2 2 255 abcd", "P5 2 1 65535 abcd"];
  for (const pixel of [[1], [1, 2], [1, 2, 3, 4]])
    yield writeTga(5, 3, () => pixel, { hasRuns: pixel.length > 1 });
  yield writeExr(3, 2, { "a.R": land, "a.G": land, "a.B": land, Z: land });
  yield encodeExr(gridOf(Float32Array, 9, 20, Math.max), [9, 20], { notes: "a" });
}

function* containers(random) {
  for (const exact of [false, true]) yield terrane.packTerrain(fullAsset(random, 9, 5), { exact });
  const { colors, biome, biomeNames, water, layers, surface, soil, holes, ...rest } = fullAsset(random, 3, 3);
  const bare = { ...rest, biomeNames: [], layers: [], extraSections: [] };
  for (const part of [{ colors }, { biome, biomeNames }, { water }, { layers }, { surface }, { soil, holes }])
    yield terrane.packTerrain({ ...bare, ...part });
  yield terrane.packTerrain({ ...bare, surface: randomWideSurface(random, bare, 6) });
  yield terrane.packTerrain(detailedAsset());
  const editor = terrane.createEditor({ ...bare, layers });
  for (const { id } of terrane.findInstances(editor.asset, [-1e9, -1e9, 1e9, 1e9]).slice(0, 2))
    editor.moveInstance(id, { yaw: 1 });
  editor.dispose();
  yield terrane.packTerrain({ ...editor.asset, layers: [] });
  for (const relief of reliefs(random))
    yield terrane.packTerrain(terrane.makeTerrainAsset(fieldOfCodes(33, 9, relief)));
}

/** As text too, whose lengths a mutation cannot spoil. */
function* models() {
  yield* [glbModel(), treeGlb({ leaves: 48, rings: 2 })];
  const gltf = new Gltf();
  const KHR_texture_transform = { offset: [0, 1], rotation: 1, scale: [2, 2] };
  const normalTexture = {
    ...gltf.texture(png.writePng({ width: 1, height: 1, pixelOf: () => 0 })),
    extensions: { KHR_texture_transform },
  };
  const primitive = gltf.primitive(
    { ...card(), colors: card().normals },
    { name: "a\n", normalTexture, alphaMode: "MASK" },
  );
  gltf.json.accessors[0].sparse = {
    count: 1,
    indices: { bufferView: gltf.view(Uint8Array.of(2)), componentType: 5121 },
    values: { bufferView: 1 },
  };
  const attributes = { TRANSLATION: gltf.accessor(Int8Array.of(1, 2, 3, 4, 5, 6), 3) };
  const children = [
    gltf.node([primitive], { name: "a_LOD0", extensions: { EXT_mesh_gpu_instancing: { attributes } } }),
  ];
  gltf.node([{ ...primitive, mode: 5 }], { name: "a_LOD1", children, scale: [-1, 1, 1] });
  yield* [gltf.glb(), gltf.text()];
}

function* blocks(random) {
  // Once took no bytes from a cursor that had overrun, which added to a null pointer.
  yield Buffer.from("AgcBABAAAADK/w9IAJwMON0DSho=", "base64");
  for (const relief of reliefs(random)) {
    for (const width of [3, 41, 130])
      yield Buffer.concat([Buffer.of(width - 1, 7), bytesOf(gridOf(Uint16Array, width, 8, relief))]);
  }
}

function* streams(random) {
  const strategies = [
    constants.Z_DEFAULT_STRATEGY,
    constants.Z_HUFFMAN_ONLY,
    constants.Z_RLE,
    constants.Z_FIXED,
  ];
  for (const relief of reliefs(random)) {
    const bytes = bytesOf(gridOf(Uint16Array, 40, 20, relief));
    for (const options of [{ level: 0 }, ...strategies.map((strategy) => ({ strategy, memLevel: 1 }))])
      yield Buffer.concat([Buffer.of(40), deflateRawSync(bytes, options)]);
  }
}

/** Each is a compression, a kind of sample, a predictor, flags, a width, rows and channels, and then a block. */
function* cells(random) {
  for (const relief of reliefs(random)) {
    const bytes = bytesOf(gridOf(Uint16Array, 8, 6, relief));
    // A clear code, then each byte as a code of 9 bits.
    const bits = [256, ...bytes].map((code) => code.toString(2).padStart(9, "0")).join("");
    const lzw = Buffer.from(bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2)));
    const packBits = Buffer.concat([Buffer.of(47), bytes.subarray(0, 48), Buffer.of(257 - 48, 9)]);
    // A frame of one block that is stored as it is.
    const zstandard = Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 96, 1, 3, 0), bytes]);
    for (const [i, block] of [bytes, lzw, deflateSync(bytes), packBits, zstandard].entries())
      yield Buffer.concat([Buffer.of(i, random.integer(0, 11), i, random.integer(0, 255), 1, 5, 0), block]);
  }
}

/** Each is a width, a kind, two spans, a turn, a shift, an apron and a bend, and then a byte for each sample. */
function* windows(random) {
  for (let kind = 0; kind < 24; kind++) {
    const settings = Array.from({ length: 6 }, () => random.integer(0, 255 >> (kind % 3)));
    const samples = gridOf(Uint8Array, 24, 20, (x, z) =>
      kind & 1 && x > 9 && z % 9 > 5 ? 0 : 128 + 99 * land(x, z),
    );
    yield Buffer.concat([Buffer.of(22, kind, ...settings), samples]);
  }
}

function* descriptors(random) {
  yield JSON.stringify(minimal());
  yield JSON.stringify({ ...minimal(), format: "molen/terrain@1" });
  yield utf16(JSON.stringify(complete(), null, 1));
  for (let i = 0; i < 12; i++) {
    const document = complete();
    if (i > 0) mutate(document, random);
    yield JSON.stringify(document);
  }
}

function* grids(random) {
  const written = terrane.writeHeightmap(roughField(random, 4, 3, 0.2), { format: "asc" });
  const text = Buffer.from(written).toString();
  yield* [text, utf16(text), text.replaceAll(".", ","), text.replaceAll(/ +/g, ",").replaceAll("\n", "\r\n")];
  yield "NCOLS 2\nNROWS 2\nxllcorner 11.5\nyllcorner 47\ncellsize 1e-3\nNODATA_value nan\n1 -nan 1.2D+03 -3.4e38\n";
}

function* pointLists() {
  const points = pointsOf(4, 3, (x, z) => x - z / 4);
  const text = xyzOf(points);
  yield* [text, utf16(text), `Title 1\r\nx;y;z\r\n${xyzOf(points, ";").replaceAll(".", ",")}`];
  yield `id,lat,lon,z\n${xyzOf(
    points.map(([x, y, z], i) => [i, y / 1e5, x / 1e5, i === 3 ? "" : `"${z}"`]),
    ",",
  )}`;
}

/** Each is a header, two zeros, and the samples. */
function* headedSamples() {
  const samples = bytesOf(gridOf(Int16Array, 8, 6, hill));
  const envi =
    "ENVI\nsamples = 4\nlines = 3\nbands = 2\ndata type = 4\ninterleave = bip\nmap info = {UTM, 1, 1, 5e5, 5e6, 10, 10, 32, North, WGS-84}\n";
  for (const header of [
    hdrOf({ ncols: 8, nrows: 6, xllcorner: 1000, yllcorner: "2,5", cellsize: 3, nodata_value: -9999 }),
    hdrOf({
      NCOLS: 3,
      NROWS: 4,
      NBANDS: 2,
      NBITS: 16,
      LAYOUT: "BSQ",
      BYTEORDER: "M",
      SKIPBYTES: 2,
      ULXMAP: 7,
      ULYMAP: 9,
    }),
    envi,
  ])
    for (const end of ["", " ", "  "]) yield Buffer.concat([Buffer.from(`${header}${end}\0\0`), samples]);
}

function readHeaded(bytes) {
  const end = bytes.indexOf("\0\0");
  return terrane.readTerrain(held({ "a.hdr": bytes.subarray(0, end), "a.bil": bytes.subarray(end + 2) }));
}

function* rasters() {
  for (const Type of [Uint8Array, Uint16Array, Int16Array, Float32Array]) {
    const samples = gridOf(Type, 16, 16, (x, z) => 130 + 120 * land(x, z));
    yield* [bytesOf(samples), bytesOf(samples, "big")];
  }
}

/** With the flags of patch.fuzz.c. */
function* deltas() {
  const editor = terrane.createEditor({
    ...wooded(),
    colors: new Uint8Array(3 * 65 * 49),
    biomeNames: ["a", "moor"],
    biome: new Uint8Array(65 * 49),
  });
  // The weights brush meets a later layer in the middle.
  const weightLayers = new Uint8Array(4 * 65 * 49).fill(5);
  editor.set({
    surface: { layers: [...editor.asset.surface.layers, ...["a", "b", "c"].map((name) => ({ name }))] },
  });
  editor.write({ weights: new Uint8Array(4 * 65 * 49).fill(1, 4 * 65 * 20, 4 * 65 * 22), weightLayers });
  editor.takePatch();
  for (const tool of EVERY_TOOL) {
    if (!editor.apply({ ...tool, x: -5, z: -2, radius: 5 })) continue;
    const patches = [editor.takePatch(), (editor.undo(), editor.takePatch())];
    for (const { guarded, pieces } of patches.flatMap(deltasIn)) {
      const packed = deflateRawSync(pieces[0]);
      yield Buffer.concat([Buffer.of(guarded + 2), pieces[0]]);
      yield Buffer.concat([Buffer.of(guarded + 8), bytesOf(Uint32Array.of(packed.length)), packed]);
    }
  }
  editor.dispose();
  yield Buffer.concat([Buffer.of(16), bytesOf(Uint32Array.of(3000, 2050)), Buffer.of(0, 1, 2, 7, 7)]);
}

function* soilTerrains() {
  for (const waterTable of [1.5, (x, z) => Math.sin(x + z)]) {
    const strata = strataOf({ rock: 2, clay: 1, sand: 0.5 });
    const ground = new Terrain({
      nx: 6,
      nz: 5,
      cell: 1,
      tile: 4,
      soils: new SoilLibrary(),
      strata,
      waterTable,
    });
    yield ground.toBytes();
    ground.dump([4, 3], dig(ground, { box: [0, 0, 1, 1] }, 1.2).spoil);
    ground.wet({ centre: [3, 1], radius: 1 }, 0.3);
    ground.tunnel({ from: [0, 1, 2], to: [5, 1, 3], radius: 0.5, lined: true });
    ground.addLayer(2, 3, "gravel", 9, true);
    yield ground.toBytes();
    ground.dispose();
  }
}

/** Ground with each fault that the validator looks for, as functions from a sample's place to its code. */
const hill = (x, z) => Math.round(30000 + 9000 * land(x, z));
const FAULTY = [
  hill,
  (x, z) => (x === 7 && z === 9 ? 65000 : hill(x, z)),
  (x, z) => (x > 4 && x < 9 && z > 4 && z < 9 ? 0 : hill(x, z)),
  (x, z) => Math.max(0, Math.min(65535, 9 * (hill(x, z) - 28000))),
  (x, z) => 257 * (hill(x, z) >> 8),
  (x, z) => ((hill(x, z) >> 5) & 255) * 256 + (hill(x, z) >> 13),
  (x, z) => hill(x, z) >> 9,
  (x, z) => (x > 6 && x < 10 && z > 6 && z < 10 ? 65000 - x : hill(x, z)),
  (x, z) => (x === 9 || z === 40 ? 0 : hill(x, z)),
  (x, z) => (hill(x, z) + 35536) % 65536,
];

/** Each is also in both RGB encodings, and once as if its colour channels had been resampled. */
const MAP_COLORS = Object.values(ENCODERS).flatMap((encode) => [
  ...FAULTY.slice(0, 3).map((codeOf) => (x, z) => colorOf(codeOf(x, z) && encode(codeOf(x, z) / 30))),
  (x, z) => {
    const [own, next] = [x, x + 1].map((at) => colorOf(encode(hill(at, z) / 30)));
    return own.map((channel, i) => (channel + next[i]) >> 1);
  },
]);

// The first has lossy coefficients that overflow libwebp's inverse transform.
const WEBPS = [
  Buffer.from(
    "UklGRvIAAABXRUJQVlA4IOYAAADwBACdASoRABMAPjEUh0JJQ0NQAwAUAYJQBOl8D8gk8f6AaQAA5WsREsQhfXkB7IAA/v+U" +
      "r2pmt9rSt2BjbisnAO//////////////////////////////////////////////////////////////////////////////" +
      "/////////////////////////////////////////////////////////////////yWIcnwNzFH9kF3Lf/T2U/5JQ0NQlOiR" +
      "Xkx1eyk2M4rhjUxHkTYAOkpqnapv01ky2sOjTTY00TAAAA==",
    "base64",
  ),
];
for (const colors of [
  ...MAP_COLORS,
  (x, z) => Array(3).fill(hill(x, z) >> 8),
  (x, z) => [1, 134, x % 3, 99 * z],
])
  WEBPS.push(await makeWebp(17, 17, colors));
for (const alpha of [255, 99])
  WEBPS.push(await makeWebp(17, 19, (x, z) => [x, 9 * z, 70, x ? alpha : 255], { lossy: true }));

function* tiles() {
  const square = { width: 17, height: 17 };
  for (const pixelOf of FAULTY) yield png.writePng({ ...square, pixelOf });
  for (const pixelOf of MAP_COLORS) yield png.writePng({ ...square, type: png.RGB, depth: 8, pixelOf });
  const chunks = [["gAMA", [0, 0, 177, 143]]];
  yield png.writePng({ ...square, type: png.RGBA, depth: 8, pixelOf: (x, z) => [x, z, 0, 0], chunks });
  yield "version https://git-lfs.github.com/spec/v1\n";
}

function* sheets() {
  for (const [i, codeOf] of FAULTY.entries()) {
    for (const side of [17, 41])
      yield Buffer.concat([Buffer.of(side - 2, i), bytesOf(gridOf(Uint16Array, side, side, codeOf))]);
  }
}

function* borders(random) {
  for (let change = 0; change < 12; change++) {
    const changes = Array.from({ length: 9 }, (_, tile) => (change > 7 || tile === 4 ? change % 8 : 0));
    const codes = gridOf(Uint16Array, 13, 13, () => random.integer(0, 65535));
    yield Buffer.concat([Buffer.from(changes), bytesOf(codes)]);
  }
}

const WORLDS = [];
const { layers, biomeNames, biome, water } = storedAsset(130, 2, 9);
for (const terrain of [
  storedAsset(4, 3, 5),
  { ...flat(5), surface: randomWideSurface(seeded(1), { ...flat(5), base: 0 }, 6) },
  { ...fieldOfCodes(130, 2, (x) => 9000 * x), layers, biomeNames, biome, water },
  fieldOfCodes(9, 9, (x, z) => 257 * x * z),
])
  WORLDS.push(await worldInMemory(terrain));

function* worldFiles() {
  for (const { files } of WORLDS) for (const [key, file] of files) if (!key.startsWith("shared")) yield file;
  const manifest = decodeManifest(WORLDS[0].files.get("manifest.bin"));
  yield encodeManifest({ ...manifest, instanceMoves: new Uint8Array(56) });
}

function readWorldFile(bytes) {
  if (bytes.length < 40 || bytes.toString("latin1", 1, 4) === "TRW") return decodeManifest(bytes);
  const [level, x, z] = [28, 32, 36].map((at) => bytes.readInt32LE(at));
  return runNow(
    decodeTileJob(decodeManifest(WORLDS[0].files.get("manifest.bin")).grid, { level, x, z }, bytes),
  );
}

/** The validator reports a bad file, and never throws. */
const validateBytes = (bytes) =>
  validate(bytes, { workers: 0 }).catch((cause) => Promise.reject(new Error(cause.stack, { cause })));

const HEADER_WORDS = "xllcenter yllcentre dx dy byteorder nodata_value -1.#IND inf \u2212 \u00a0 e308 e-320";

export const TARGETS = {
  png: { seeds: pngs, words: "IDAT PLTE tRNS teRN IEND", read: terrane.readHeightmap },
  webp: { seeds: () => WEBPS, words: "VP8L VP8X ALPH ANIM ANMF ICCP", read: terrane.readHeightmap },
  picture: { seeds: pictures, words: "BM tiles tiledesc", read: decodePicture },
  check_tile: { seeds: tiles, words: "cICP iCCP sRGB gAMA cHRM tRNS", read: validateBytes },
  check_field: { seeds: sheets },
  check_borders: { seeds: borders },
  model: {
    seeds: models,
    words: '"byteStride":4, "byteOffset":2, "normalized":true, "mode":6, 4294967295 -1 1e39 VEC4 MAT3 5122',
    read: terrane.readModel,
  },
  container: { seeds: containers, read: terrane.unpackTerrain },
  world: { seeds: worldFiles, words: "KIDS HOLE COLR BIOM WATR WGHT WLYR INST MOVE", read: readWorldFile },
  codec: { seeds: blocks },
  inflate: { seeds: streams },
  cell: { seeds: cells },
  warp: { seeds: windows },
  descriptor: {
    seeds: descriptors,
    words: "true false null 1e999 1e-320 \\ud800 \\u0000 {x} {z} // [[[[[[[[ \u201c",
    read: terrane.parseDescriptor,
  },
  asc: { seeds: grids, words: HEADER_WORDS, read: terrane.readHeightmap },
  xyz: {
    seeds: pointLists,
    words: 'nan # " | \u2212 \u00a0 e308 east height',
    read: (bytes) => terrane.readTerrain(bytes, { name: "a.xyz" }),
  },
  bil: {
    seeds: headedSamples,
    words: "pixeltype float signed totalrowbytes bandrowbytes bandgapbytes xdim rotation= data_gain_values",
    read: readHeaded,
  },
  dted: {
    seeds: () => [dtedOf(3, 4, hill), dtedOf(2, 2, () => 0xffff)],
    words: "VOL HDR UHL WGS72",
    read: terrane.readTerrain,
  },
  terragen: {
    seeds: () => [terragenOf(3, 4, hill)],
    words: "SIZE CRVM ALTW SCAL",
    read: terrane.readTerrain,
  },
  raw: {
    seeds: rasters,
    words: ".hgt .r32 S01W179 /1/2",
    read: (bytes) => terrane.readHeightmap(bytes, { format: "raw" }),
  },
  patch: { seeds: deltas },
  soil: { seeds: soilTerrains, read: (bytes) => Terrain.fromBytes(bytes).dispose() },
};
