/** Real elevation files, against what GDAL read from them. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { fromArrayBuffer } from "geotiff";
import { detectFormat, readHeightmap } from "terrane";
import { readGeoTiff } from "terrane/geotiff";
import { near } from "../support/assert.js";
import { needsData, readData, truth } from "../support/data.js";
import { degreeLengths, ENCODERS, metresOf, read } from "../support/imports.js";

const sha256 = (values) => createHash("sha256").update(values).digest("hex");
const TYPES = { uint16: Uint16Array, int16: Int16Array, int32: Int32Array, float32: Float32Array };

function rowsUnder(folder, count) {
  const rows = truth().filter(({ file }) => file.startsWith(`${folder}/`));
  assert.equal(rows.length, count);
  return rows;
}

/** `expected` has NaN for a hole. */
function assertMetres(field, expected, { file, width, height }) {
  assert.deepEqual([field.resolution, field.resolutionZ ?? field.resolution], [+width, +height], file);
  const [metres, tolerance] = [metresOf(field), field.height * 2 ** -23];
  for (let i = 0; i < metres.length; i++) {
    if (Math.abs(metres[i] - expected[i]) <= tolerance || Object.is(metres[i], expected[i])) continue;
    assert.fail(`${file}[${i}] is ${metres[i]}, not ${expected[i]}`);
  }
}

/** The table has ten figures. */
function assertRange({ base, height }, { file, min, max }) {
  near([base, min === max ? base : base + height], [+min, +max], 1e-6, file);
}

for (const [folder, count, encoding = folder] of [
  ["terrain-rgb", 41],
  ["terrarium", 15],
  ["webp", 2, "terrarium"],
]) {
  test(`real ${folder} tiles are told by their content, and give back their pixels`, needsData, () => {
    for (const row of rowsUnder(folder, count)) {
      const bytes = readData(row.file);
      assert.equal(detectFormat(bytes), encoding, row.file);
      const field = readHeightmap(bytes);
      const metres = metresOf(field);
      const pixels = new Uint8Array(3 * metres.length);
      for (let i = 0; i < metres.length; i++) {
        const number = ENCODERS[encoding](metres[i]);
        metres[i] = encoding === "terrarium" ? number / 256 - 32768 : number / 10 - 10000;
        for (let channel = 0; channel < 3; channel++) pixels[3 * i + channel] = number >> (16 - 8 * channel);
      }
      assert.equal(sha256(pixels), row.samples_sha256, row.file);
      assertMetres(field, metres, row);
      assertRange(field, row);
    }
  });
}

test("real HGT, ASC and GeoTIFF files have GDAL's samples, voids and range", needsData, async () => {
  for (const row of [...rowsUnder("hgt", 2), ...rowsUnder("asc", 3), ...rowsUnder("geotiff", 3)]) {
    const [bytes, isTiff] = [readData(row.file), row.file.endsWith(".tif")];
    assert.equal(detectFormat(bytes), isTiff ? "tiff" : row.file.slice(-3), row.file);
    const field = await (isTiff ? readGeoTiff : readHeightmap)(bytes, {
      nodata: row.nodata ? undefined : null,
    });
    // Whole numbers can be had back from the heights. Floats cannot, so theirs come from a second reading.
    let stored;
    if (row.sample_type !== "float32") {
      stored = metresOf(field).map((metres) => (Number.isNaN(metres) ? +row.nodata : Math.round(metres)));
    } else if (isTiff) {
      [stored] = await (await (await fromArrayBuffer(new Uint8Array(bytes).buffer)).getImage()).readRasters();
    } else {
      stored = bytes.toString().trim().split(/\s+/).slice(12);
    }
    stored = new TYPES[row.sample_type](stored);
    assert.equal(sha256(stored), row.samples_sha256, row.file);
    const nodata = row.nodata ? Number(row.nodata) : NaN;
    assertMetres(
      field,
      new Float64Array(stored).map((value) => (value === nodata ? NaN : value)),
      row,
    );
    assert.equal(field.holes?.reduce((sum, hole) => sum + hole, 0) ?? 0, +row.nodata_count, row.file);
    assertRange(field, row);
  }
});

test("real RAW is read in either byte order, with a note, and an option overrides it", needsData, () => {
  for (const row of rowsUnder("raw", 2)) {
    const little = readData(row.file);
    const big = Buffer.from(little).swap16();
    const hashOf = (field) => sha256(new Uint16Array(metresOf(field).map(Math.round)));
    const known = { min: 0, max: 65535 };
    for (const [order, bytes] of Object.entries({ little, big })) {
      const { result, messages } = read(bytes, known);
      assert.equal(hashOf(result), row.samples_sha256);
      assertMetres(result, new Uint16Array(new Uint8Array(little).buffer), row);
      assert.match(messages.byte_order_guessed, new RegExp(`as ${order}-endian.*byteOrder`));
    }
    const { result, codes } = read(big, { ...known, byteOrder: "little", sampleType: "uint16" });
    assert.equal(hashOf(result), sha256(big));
    assert.ok(!codes.includes("byte_order_guessed"));
  }
});

test("real files lie where their names and headers say", needsData, async () => {
  const named = (name) => readHeightmap(readData(name), { name });
  const srtm = named("hgt/N44W072.hgt");
  assert.deepEqual(srtm.geo, { crs: "EPSG:4326", bounds: [-72, 44, -71, 45] });
  near([srtm.size, srtm.sizeZ], degreeLengths(44.5), 0.1);
  const colorado = named("asc/colorado_srtmgl3_240x144.asc");
  near(colorado.geo.bounds, [-105.55, 40.0908333, -105.3508333, 40.21], 1e-7);
  near(colorado.size, (degreeLengths(40.1504)[0] * 239) / 1200, 0.1);
  assert.deepEqual(named("asc/west_bijou_gully_43x89.asc").origin, [559706.5, -4380485.5]);
  const gabon = await readGeoTiff(readData("geotiff/srtm_gabon_utm_int16_nodata.tif"));
  near(gabon.size, gabon.geo.bounds[2] - gabon.geo.bounds[0], 1e-6);
});

test("a real file's undeclared voids become holes", needsData, async () => {
  const notes = [];
  const field = await readGeoTiff(readData("geotiff/tristan_float32_undeclared_voids.tif"), {
    onNote: (note) => notes.push(note),
  });
  assert.ok(field.base > -100 && field.holes.includes(1));
  assert.match(notes.find(({ code }) => code === "voids_guessed").message, /hold -32768,/);
});
