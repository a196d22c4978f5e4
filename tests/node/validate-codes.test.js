/** Each code, with an input that raises it and the nearest one that must not. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeTerrainAsset, packTerrain, terrainToJson } from "terrane";
import { SoilLibrary, Terrain } from "terrane/soil";
import { CHECKS, validate } from "terrane/validate";
import { checkCodes } from "../../wasm-bindings/toolchain/generate.js";
import { filesUnder } from "../../wasm-bindings/toolchain/stamps.js";
import { fieldOfCodes } from "../support/codes.js";
import { forged, worldOnDisk } from "../support/forged-worlds.js";
import { degreesAt } from "../support/map-tiles.js";
import { blended, downs, mapTile, mapWorld, NE, painter, rgbPng, ROOT } from "../support/map-worlds.js";
import { RGB, RGBA, writePng } from "../support/png-writer.js";
import { makeWebp } from "../support/webp.js";
import { worldInMemory } from "../support/world-files.js";
import {
  bare,
  codesIn,
  hills,
  LFS_POINTER,
  onDisk,
  only,
  png16,
  SIDE,
  tileOf,
  validateServed,
  world,
} from "../support/worlds.js";

const local = (files, options) => (context) => validate(onDisk(context, files), options);
const file =
  (content, name = "terrain.json") =>
  (context) =>
    validate(join(onDisk(context, { [name]: content }), name));
const described = (fields) => () => validate(Buffer.from(bare(fields)["terrain.json"]));
const banded = (auto) => described({ layers: [{ name: "grass" }, { name: "snow", auto }] });
const tiled = (settings, options) => local(world(settings), options);
const firstTile = (content) => tiled({ gridSize: [1, 1], files: { "h_0_0.png": content } });
const written = (rest) => writePng({ width: SIDE, height: SIDE, pixelOf: hills, ...rest });
const splat = (content) =>
  tiled({
    gridSize: [1, 1],
    tiles: { heightUrl: "h_{x}_{z}.png", splatUrl: "s_{x}_{z}.png" },
    files: { "s_0_0.png": content },
  });
const weights = written({ width: 5, height: 2, depth: 8, type: RGBA, pixelOf: () => [9, 0, 0, 0] });
const heightUrl = (url, options) => tiled({ tiles: { heightUrl: url } }, options);
const heights = (codeAt, fields, options) => tiled({ codeAt, ...fields }, options);
const changing = (change) => tiled({ tileAt: (x, z) => png16(SIDE, SIDE, (i, j) => change(x, z, i, j)) });
const inTile = (x, z, i, j) => hills(32 * x + i, 32 * z + j);
const grey = (rest) => file(written({ depth: 8, pixelOf: (x, z) => hills(x, z) >> 8, ...rest }), "map.png");
const sound = tiled();

const field = fieldOfCodes(SIDE, SIDE, hills, { size: 64, sizeZ: 64, base: 0, height: 655.35 });
const packed = packTerrain(field);
const proto = {
  positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 6, 0),
  normals: new Float32Array(9).fill(0.5),
  indices: Uint16Array.of(0, 1, 2),
};
function planted(lift) {
  const instances = [0, hills(16, 16) / 100 + lift, 0, 1, 0, 1, 1, 1, 0, 0];
  return file(
    packTerrain(makeTerrainAsset({ ...field, layers: [{ name: "pines", proto, instances }] })),
    "a.terrane",
  );
}

function normalized(x, z) {
  const codes = Array.from({ length: SIDE * SIDE }, (_, i) => inTile(x, z, i % SIDE, Math.floor(i / SIDE)));
  const [low, high] = [Math.min(...codes), Math.max(...codes)];
  return png16(SIDE, SIDE, (i, j) => Math.round(((inTile(x, z, i, j) - low) / (high - low)) * 65535));
}

const twoLeaves = await worldInMemory(
  fieldOfCodes(129, 65, hills, { size: 256, sizeZ: 128, base: 0, height: 655.35 }),
);
const ofWorld = (files) => (context) => validate(worldOnDisk(context, files));
const ofLeaf = (faults) => ofWorld(forged(twoLeaves, [0, 0, 0], faults));
const raiseEven = ({ heights }) => (heights[2 * 65 + 2] += 1 / 65535);

const lake = (x, z) => Math.max(hills(x, z) - 20000, 0);
const served = (gridSize) => () => validateServed(bare({ gridSize }), { allowMissing: true });

const mapped = (settings) => (context) => validate(onDisk(context, mapWorld(settings)));
const northEast = (content) => mapped({ files: { [NE]: content } });
const reshaped = (change) => northEast(mapTile(NE, { metresAt: (u, v) => downs(u, v) + change(u, v) }));
const webp = (lossy) => async (context) => northEast(await makeWebp(64, 64, painter(NE), { lossy }))(context);
const blackened = (color) => northEast(rgbPng(64, (x, y) => (x > 8 && y > 60 ? color : painter(NE)(x, y))));
const deeper = (files) => mapped({ depth: 2, files });

const asset = (parts, options) => () =>
  validate(packTerrain(makeTerrainAsset({ ...field, ...parts })), options);
const mapOf = (Type, valueAt) =>
  Type.from(field.heights, (height, i) => valueAt(i % SIDE, Math.floor(i / SIDE), height));
const pines = [{ name: "pines", proto, instances: [0, hills(16, 16) / 100, 0, 1, 0, 1, 1, 1, 0, 0] }];
const textured = (color) => asset({ surface: { layers: [{ name: "turf", textures: { color } }] } });
const covering = (on) =>
  asset({
    surface: { layers: [{ name: "turf" }] },
    layers: [{ name: "grass", proto, instances: [], cover: { density: 1, where: { on } } }],
  });
const holeAt = (column) => mapOf(Uint8Array, (x, z) => x === column && z === 16);
const flooded = (isWet) =>
  asset({ water: mapOf(Float32Array, (x, z, height) => (isWet(x) && height < 0.5 ? 0.5 : -1)) });
function soilOf(ground) {
  const land = Terrain.fromHeightfield(ground, {
    soils: new SoilLibrary(),
    strata: [{ soil: "rock", thickness: 5 }],
  });
  const bytes = land.toBytes();
  land.dispose();
  return bytes;
}
const soil = soilOf(field);
const lifted = {
  ...field,
  heights: mapOf(Float32Array, (x, z, height) => height + (x === 3 && z === 4 ? 0.001 : 0)),
};
const BOUNDS = [...degreesAt(ROOT, 1, 0, 1), ...degreesAt(ROOT, 1, 1, 0)];
const covered = (files) => local(mapWorld({ stated: { bounds: BOUNDS }, files }), { requireCoverage: true });

/** Raises it; must not; what the message must say. */
// prettier-ignore
const CASES = {
  json_syntax: [file('{ "format": "molen/terrain@2", }'), described({})],
  wrong_format: [described({ format: "molen/terrain@3" }), described({ format: "molen/terrain@1" })],
  missing_key: [described({ name: undefined }), described({ lod: undefined })],
  unknown_key: [described({ chunksize: 1 }), described({ chunkSize: 1 })],
  wrong_type: [described({ chunkSize: "1" }), described({ chunkSize: 1 })],
  number_range: [described({ tileResolution: 1026 }), described({ tileResolution: 1025 })],
  array_length: [described({ origin: [0] }), described({ origin: [0, 0] })],
  empty_text: [described({ name: "" }), described({ name: " " })],
  color_format: [described({ layers: [{ name: "a", color: "red" }] }), described({ layers: [{ name: "a", color: "#ff0000" }] })],
  height_range: [described({ height: { min: 1, max: 1 } }), described({ height: { min: 1, max: 2 } })],
  streaming_radius_order: [described({ streaming: { loadRadius: 5 } }), described({ streaming: { loadRadius: 4 } })],
  lod_band_order: [described({ lod: { distanceBands: [2, 2] } }), described({ lod: { distanceBands: [2, 3] } })],
  lod_resolution: [described({ tileResolution: 8, lod: {} }), described({ tileResolution: 9, lod: {} })],
  height_band_order: [banded({ heightMin: 2, heightMax: 1 }), banded({ heightMin: 1, heightMax: 1 })],
  slope_range: [banded({ slopeMin: 30 }), banded({ slopeMin: 1 })],
  slope_band_order: [banded({ slopeMin: 0.5, slopeMax: 0.4 }), banded({ slopeMin: 0.5, slopeMax: 0.5 })],
  nothing_found: [local({ "a.png": tileOf(0, 0) }), local({ "a.png": tileOf(0, 0) }, { include: ["*.png"] }), /set include /],
  file_unreadable: [file(null), sound, /no file at/],
  unknown_format: [file("Dear reader, hello.", "a.txt"), file(tileOf(0, 0), "a.txt")],
  limit_exceeded: [described({ chunkSize: 1e13 }), described({ chunkSize: 1e12 }), /1e12/],
  lfs_pointer: [firstTile(LFS_POINTER), firstTile("version 2"), /git lfs pull/],
  name_case: [heightUrl("H_{x}_{z}.png"), sound, /asked for as .*H_0_0\.png/],
  tile_url: [heightUrl("a%2Fh_{x}_{z}.png"), heightUrl("%68_{x}_{z}.png")],
  outside_folder: [heightUrl("../h_{x}_{z}.png"), heightUrl("a/../h_{x}_{z}.png"), /set allowOutside/],
  network_forbidden: [heightUrl("http://127.0.0.1/{x}.png", { fetch: assert.fail }), sound, /set allowNetwork/],
  tile_missing: [firstTile(null), tiled({ files: { "h_1_1.png": null } }, { allowMissing: true }), /set allowMissing/],
  tile_corrupt: [firstTile(tileOf(0, 0).subarray(0, 200)), firstTile(written({ idatBytes: 7 })), /ends after 200 bytes/],
  tile_size: [firstTile(tileOf(0, 0, hills, 32)), tiled({ gridSize: [2, 1], tiles: { heightUrl: "h_0_0.png" }, tileResolution: 17 }), /32 x 32 .* is 33/],
  tile_type: [firstTile(written({ interlaced: true })), firstTile(written()), /interlaced 16-bit grey/],
  splat_missing: [splat(null), splat(weights)],
  splat_corrupt: [splat("<html><body>Not here</body></html>"), splat(weights), /HTML/],
  splat_type: [splat(written({ depth: 8, type: RGB, pixelOf: () => [1, 2, 3] })), splat(weights), /8-bit RGB\./],
  border_mismatch: [changing((x, z, i, j) => inTile(x, z, i, j) + (x === 1 && i === 0 && j === 5)), changing((x, z, i, j) => inTile(x, z, i, j) + (i === 1)), /0\.01 m/],
  asset_damaged: [file(packed.subarray(0, -9), "a.terrane"), file(packed, "a.terrane")],
  asset_invalid: [file('{ "format": "terrane/asset@1", "data": 1 }'), file(terrainToJson(field))],
  world_invalid: [ofWorld(new Map(twoLeaves.files).set("manifest.bin", Buffer.alloc(99))), ofWorld(twoLeaves.files)],
  level_mismatch: [ofLeaf({ change: raiseEven, mends: false }), ofLeaf({ change: raiseEven }), /heights/],
  summary_mismatch: [ofLeaf({ entry: (entry) => entry.max-- }), ofLeaf({}), /heights of tile \(0, 0\)/],
  heightmap_invalid: [file(Buffer.alloc(14, 1), "a.r16"), file(Buffer.alloc(18, 1), "a.r16"), /width/],
  pyramid_invalid: [mapped({ stated: { maxzoom: -1 } }), mapped({ stated: { maxzoom: "15" } }), /"maxzoom" must be/],
  soil_invalid: [asset({ soil: soil.subarray(0, -1) }), asset({ soil }), /damaged or cut short/],
  texture_unreadable: [textured(written().subarray(0, 50)), textured(written()), /layer "turf".*PNG/],
  cover_rule_unmatched: [covering(["turf", "lawn", 1]), covering(["turf", 0]), /"grass" has "lawn", 1 in where\.on/],
  zoom_missing: [mapped({ stated: { maxzoom: 16 } }), mapped({ stated: { maxzoom: 15 } }), /end at 16, but its tiles at 15/],
  wrong_scheme: [mapped({ stated: { bounds: BOUNDS, scheme: "tms" } }), mapped({ stated: { bounds: BOUNDS } }), /State the scheme as "xyz"/],
  unexpected_heights: [heights((x) => 100 * x, { gridSize: [1, 1] }, { expectRange: [0, 31.9] }), heights((x) => 100 * x, { gridSize: [1, 1] }, { expectRange: [0, 32] }), /33 samples outside the expected 0 to 31\.9 m, as far as 32 m/],
  coverage_gap: [covered({ [NE]: null }), covered(), /no tile 15\/17421\/11488/],
  source_mismatch: [asset({}, { against: lifted }), asset({}, { against: lifted, tolerance: 0.7 }), /1 sample, by up to 0\.655 m at sample \(3, 4\)/],
  wrapped_heights: [heights((x, z) => (hills(x, z) + 30000) % 65536), heights((x, z) => (hills(x, z) >> 4) + (x > 40 ? 60000 : 0)), /overflowed/],
  implausible_heights: [mapped({ metresAt: (u, v) => 3 * downs(u, v) }), mapped({ metresAt: (u, v) => 5500 + downs(u, v) }), /above the Earth's highest peak/],
  instances_over_hole: [asset({ layers: pines, holes: holeAt(16) }), asset({ layers: pines, holes: holeAt(17) }), /"pines" has 1 instance over .*\(16, 16\)/],
  water_in_air: [flooded((x) => x < 20), flooded(() => true), /sample \(19, \d+\) it stands at 327\.68 m/],
  soil_mismatch: [asset({ soil: soilOf(lifted) }), asset({ soil }), /1,089 columns of soil, 1 do.* \(3, 4\) is 0\.655 m above/],
  tile_size_misstated: [mapped({ stated: { tileSize: 128 } }), mapped({ size: 66, stated: { tileSize: 64 } }), /tileSize of 128, but its tiles are 64/],
  all_flat: [mapped({ metresAt: () => 0 }), mapped({ metresAt: () => 0, files: { [NE]: mapTile(NE) } }), /none is above 0 m/],
  wrong_encoding: [mapped({ stated: { encoding: "terrarium" } }), mapped({ encoding: "terrarium" }), /^5 tiles.* are Terrain-RGB.*32 km too low.*"mapbox"/],
  mixed_tile_sizes: [northEast(mapTile(NE, { size: 128 })), mapped({ stated: { tileSize: 32 } }), /is 128 pixels wide, against 64 in 4 others/],
  tile_not_square: [northEast(written({ width: 5 })), mapped(), /5 x 33/],
  not_heights: [northEast(rgbPng(64, (x, y) => [4 * x, 4 * x, y])), mapped({ metresAt: (u, v) => 18000 + downs(u, v) }), /0 to 252/],
  lossy_tile: [webp(true), webp(false)],
  channel_spikes: [northEast(blended(NE)), reshaped((u) => (u > 0.7 ? 3000 : 0)), /every 6553\.6 m/],
  void_pixels: [blackened([0, 0, 0]), blackened([1, 134, 160]), /165 pixels .*\(9, 61\).* -10,000 m/],
  tile_step: [reshaped((u) => (u < 0.53 ? 9 : 0)), reshaped((u, v) => (u < 0.53 && v < 0.1 ? 9 : 0)), /western border/],
  parent_mismatch: [reshaped((u, v) => 40 * Math.sin(2 * Math.PI * u) ** 2 * Math.sin(2 * Math.PI * v)), reshaped((u) => Math.sin(200 * u)), /its parent, 14\/8710\/5744/],
  parent_missing: [deeper({ [NE]: null }), northEast(null), /none at 15\/17421\/11488/],
  eight_bit_data: [heights((x, z) => 257 * (hills(x, z) >> 8)), heights((x, z) => 257 * (x + z)), /257 codes apart.*2\.57 m/],
  clipping: [heights((x, z) => Math.min(hills(x, z) + 25000, 65535)), heights((x, z) => (x > 40 ? 65535 : hills(x, z))), /655\.35 m/],
  range_wasted: [heights((x, z) => hills(x, z) >> 6, { height: { min: 0, max: 9000 } }), heights((x, z) => hills(x, z) >> 6, { height: { min: 0, max: 90 } }), /step of 0\.137 m/],
  spike: [heights((x, z) => (x === 40 && z === 9 ? 64000 : hills(x, z))), heights((x, z) => (x === 40 ? 64000 : hills(x, z))), /\(8, 9\), 640 m/],
  undeclared_voids: [heights((x, z) => (x >> 2 === 3 && z >> 1 === 3 ? 0 : hills(x, z))), heights((x, z) => (x < 20 ? 0 : hills(x, z))), /^8 samples in a patch, as at sample \(12, 6\)/],
  swapped_bytes: [heights((x, z) => (hills(x, z) >> 8) | (hills(x, z) << 8)), heights((x, z) => hills(x, z) & 0xff00), /byte order/],
  tiles_flipped: [changing((x, z, i, j) => inTile(x, z, i, 32 - j)), changing((x, z, i, j) => inTile(x, z, i, j) + x), /^6 borders .* north to south/],
  tiles_transposed: [changing((x, z, i, j) => inTile(x, z, j, i)), changing((x, z, i, j) => inTile(x, z, 32 - i, j)), /^12 borders .* exchange \{x\} and \{z\}/],
  tiles_renamed: [tiled({ files: { "h_0_0.png": tileOf(2, 1), "h_2_1.png": tileOf(0, 0) } }), tiled({ files: { "h_0_0.png": tileOf(2, 1) } }), /\(2, 1\) and \(0, 0\)/],
  tiles_normalized: [tiled({ tileAt: normalized }), changing((x, z, i, j) => inTile(x, z, i, j) + 99 * x), /^12 of the 12/],
  color_chunk: [firstTile(written({ chunks: [["gAMA", [0, 1, 134, 160]]] })), firstTile(written({ chunks: [["sRGB", [0]], ["gAMA", [0, 0, 177, 143]]] })), /gAMA/],
  layer_never_paints: [banded({ heightMin: 730 }), banded({ heightMin: 729 }), /"snow".*above 655\.35 m/],
  resident_cap: [described({ gridSize: [9, 9], streaming: { maxResidentTiles: 31 } }), described({ gridSize: [9, 9], streaming: { maxResidentTiles: 32 } }), /up to 32 tiles/],
  stray_tile: [tiled({ files: { "h_3_0.png": tileOf(3, 0) } }), tiled({ files: { "h_old.png": tileOf(3, 0) } }), /\(3, 0\) is outside the grid of 3 x 3/],
  instances_off_ground: [planted(40), planted(-5), /"pines" has 1 instance floating/],
  duplicate_key: [file(bare()["terrain.json"].replace("{", '{ "name": "other",')), described({}), /name/],
  tiles_unchecked: [served([300, 300]), served([40, 30]), /1024 tiles in a row/],
  lod_unreached: [described({ lod: { levels: 2, distanceBands: [192] } }), described({ lod: { levels: 2, distanceBands: [191] } }), /192 m/],
  tiles_absent: [tiled({ files: { "h_1_1.png": null } }, { allowMissing: true }), tiled({}, { allowMissing: true }), /lacks 1 height tile\./],
  flat_floor: [heights(lake, { height: { min: 400, max: 900 } }), heights(lake), /400 m/],
  low_precision: [grey(), file(written(), "map.png"), /8 bits/],
  read_as_grey: [grey({ type: RGB, pixelOf: (x) => [x, x, x] }), grey()],
  import_guess: [file(Buffer.alloc(18, 1), "a.r16"), grey()],
  deprecated_format: [described({ format: "molen/terrain@1" }), described({})],
  descriptor_only: [described({}), sound],
};

for (const { code, severity } of CHECKS) {
  const [raises, spares, evidence = /\w/] = CASES[code];
  test(`${code} is raised`, async (context) => {
    const result = await raises(context);
    const [finding] = only(result, code);
    assert.equal(finding?.severity, severity, JSON.stringify(result));
    assert.match(finding.message, evidence);
    assert.doesNotMatch(finding.message, /undefined|NaN/);
    assert.equal(result.valid, !result.issues.some((issue) => issue.severity === "error"));
    // One fault is not told as another of the same weight.
    if (severity === "warning")
      assert.deepEqual(codesIn({ issues: result.issues.filter((issue) => issue.severity === severity) }), [
        code,
      ]);
  });
  test(`${code} is not raised by what is near it`, async (context) => {
    assert.deepEqual(only(await spares(context), code), []);
  });
}

function rowsOf(page, pattern) {
  return [...readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8").matchAll(pattern)];
}

test("docs/guides/validate.md gives every code as the core's list does", () => {
  const rows = rowsOf("guides/validate.md", /^\| `(\w+)` +\| (error|warning|info) +\| (.*?) +\|$/gm);
  assert.deepEqual(
    rows.map(([, code, severity, meaning]) => ({ code, severity, meaning })),
    checkCodes(),
  );
});

test("each issue of a descriptor is a finding's code", () => {
  const source = filesUnder("src/descriptor").map((file) => readFileSync(file, "utf8"));
  const codes = Array.from(source.join().matchAll(/trn_issue_add\([^"]*"([a-z]+_\w+)"/g), ([, code]) => code);
  const listed = CHECKS.map(({ code }) => code);
  assert.deepEqual(new Set(codes), new Set(listed.slice(0, listed.indexOf("slope_band_order") + 1)));
});
