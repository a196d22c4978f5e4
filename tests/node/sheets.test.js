/** Sheets: rasters that are opened from their headers, and read a window at a time. */
import assert from "node:assert/strict";
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { readTerrain } from "terrane";
import { near } from "../support/assert.js";
import { damage } from "../support/damage.js";
import { gdal, gdalTranslate, needsGdal } from "../support/gdal.js";
import { hdrOf, hill, pointsOf, xyzOf } from "../support/grids.js";
import { bytesOf, colorOf, ENCODERS, gridOf, metresOf } from "../support/imports.js";
import { seeded } from "../support/random.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { assertHeights, geoTiffOf, sheetsAt, windowOf } from "../support/sheets.js";
import { writeTiff } from "../support/tiff-writer.js";
import { onDisk } from "../support/worlds.js";

const hills = (Type, width, rows) => gridOf(Type, width, rows, hill);
const small = (tags) => geoTiffOf(hills(Int16Array, 6, 5), 6, tags);
const ascOf = (west = 1000) =>
  `ncols 6\nnrows 5\nxllcorner ${west}\nyllcorner 2000\ncellsize 10\nNODATA_value ${hill(1, 1)}\n${hills(Array, 6, 5).join(" ")}\n`;
const rgbaOf = (x, z) => [...colorOf(ENCODERS.terrarium(hill(x, z))), x === 2 && z > 280 ? 0 : 255];
const namesOf = (sheets) => sheets.map(({ name }) => basename(name));

async function assertAsReadTerrain(path, options) {
  const [[sheet], field] = [await sheetsAt(path, options), await readTerrain(path, options)];
  const { resolution, resolutionZ = resolution, size, sizeZ = size, geo, origin } = field;
  const place = { resolution, resolutionZ, size, sizeZ, geo, origin };
  assert.deepEqual(Object.fromEntries(Object.keys(place).map((key) => [key, sheet[key]])), place, path);
  const rect = { x0: 1, z0: 1, x1: resolution - 2, z1: resolutionZ - 1 };
  assertHeights(await sheet.window(rect), windowOf(metresOf(field), resolution, rect), path);
}

test("a sheet of any format has the heights and the place that readTerrain gives", async (context) => {
  const [wide, bil] = [
    hills(Int16Array, 9000, 3),
    { ncols: 7, nrows: 300, nbits: 16, ulxmap: 5e5, ulymap: 5e6, xdim: 2, ydim: 2 },
  ];
  const turned = [-10, 0, 0, 5e5, 0, 10, 0, 4e6, 0, 0, 0, 0, 0, 0, 0, 1];
  const metadata = '<Item name="SCALE" sample="0">0.5</Item><Item name="UNITTYPE" sample="0">ft</Item>';
  const files = {
    "wide.tif": geoTiffOf(wide, 9000),
    "turned.tif": writeTiff(hills(Int16Array, 7, 300), {
      width: 7,
      transform: turned,
      keys: { model: 1, projected: 32632 },
    }),
    "scaled.tif": small({ metadata, nodata: String(hill(2, 2)) }),
    "voids.tif": geoTiffOf(
      gridOf(Int16Array, 7, 600, (x, z) => (z > 200 ? 32767 : hill(x, z))),
      7,
    ),
    "rgb.tif": geoTiffOf(Uint8Array.from(gridOf(Array, 6, 300, rgbaOf).flat()), 6, {
      bands: 4,
      photometric: 2,
      extraSamples: 2,
    }),
    "codes.tif": writeTiff(hills(Uint16Array, 6, 5), { width: 6 }),
    "shares.tif": writeTiff(
      hills(Float32Array, 6, 5).map((each) => each / 1400),
      { width: 6 },
    ),
    "N47E011.hgt": bytesOf(hills(Int16Array, 301, 301).with(999, -32768), "big"),
    "S01W002.hgt": bytesOf(hills(Int16Array, 121, 121)),
    "a.bil": bytesOf(hills(Int16Array, 7, 300), "big"),
    "a.hdr": hdrOf({ ...bil, byteorder: "M", pixeltype: "SIGNEDINT" }),
    "b.bip": bytesOf(hills(Int16Array, 14, 300)),
    "b.hdr": hdrOf({ ...bil, byteorder: "I", nodata: -1, nbands: 2, layout: "BIP" }),
    "c.flt": bytesOf(hills(Float32Array, 6, 5)),
    "c.hdr": hdrOf({
      ncols: 6,
      nrows: 5,
      xllcorner: 1000,
      yllcorner: 2000,
      cellsize: 3,
      byteorder: "LSBFIRST",
    }),
    "unstated.bil": bytesOf(hills(Int16Array, 7, 300), "big"),
    "unstated.hdr": hdrOf(bil),
    "d.raw": bytesOf(hills(Uint16Array, 40, 30)),
    "e.asc": ascOf(),
    "f.asc.gz": gzipSync(ascOf()),
    "g.xyz": xyzOf(pointsOf(6, 5)),
    "h.zip": zipSync({ "h.asc": Buffer.from(ascOf()), "readme.txt": Buffer.from("Hello") }),
  };
  const options = {
    "rgb.tif": { format: "terrarium" },
    "b.bip": { band: 2 },
    "d.raw": { width: 40, sampleType: "uint16", byteOrder: "little", min: -5, max: 6000, flipZ: true },
    "e.asc": { crs: "EPSG:27700", flipX: true },
  };
  const folder = onDisk(context, files);
  for (const name of Object.keys(files).filter((each) => !each.endsWith(".hdr")))
    await assertAsReadTerrain(join(folder, name), options[name]);
});

const data = process.env.TERRANE_TEST_DATA ?? "";
test("so has each real GeoTIFF", { skip: !existsSync(join(data, "geotiff")) }, async () => {
  for (const name of readdirSync(join(data, "geotiff")).filter((each) => each.endsWith(".tif")))
    await assertAsReadTerrain(join(data, "geotiff", name));
});

test("a file of 10 GB is read by offset, as BIL and as RAW", async (context) => {
  const [side, x0, z0] = [50000, 49990, 49998];
  const header = hdrOf({
    ncols: side,
    nrows: side,
    nbits: 32,
    pixeltype: "FLOAT",
    byteorder: "I",
    ulxmap: 4e5,
    ulymap: 5e6,
    xdim: 1,
    ydim: 1,
  });
  const path = join(onDisk(context, { "a.bil": "", "a.hdr": header }), "a.bil");
  // The rest of the file is a hole, which takes no room on the disk.
  truncateSync(path, 4 * side * side);
  const handle = openSync(path, "r+");
  writeSync(handle, Float32Array.of(12.5, 99), 0, 8, 4 * (z0 * side + x0));
  closeSync(handle);
  const raw = { format: "raw", width: side, sampleType: "float32", byteOrder: "little", heightUnit: "m" };
  for (const options of [{}, raw]) {
    const [sheet] = await sheetsAt(path, options);
    assert.deepEqual([sheet.resolution, sheet.size, sheet.bytes], [side, side - 1, 1e10]);
    assert.deepEqual([...(await sheet.window({ x0, z0, x1: x0 + 1, z1: z0 + 1 }))], [12.5, 99, 0, 0]);
  }
});

const rough = (x, z) => (x < 90 && z < 70 ? -9999 : hill(x, z) + ((x * 7919 + z * z * 31) % 97) / 97);
const cog = () =>
  gdalTranslate(geoTiffOf(gridOf(Float32Array, 1000, 700, rough), 1000, { nodata: "-9999" }), [
    "-of",
    "COG",
    "-co",
    "BLOCKSIZE=128",
    "-co",
    "COMPRESS=DEFLATE",
  ]);

test(
  "a cloud-optimised GeoTIFF is read by ranges, which neighbouring blocks share",
  needsGdal,
  async (context) => {
    const file = cog();
    let sent = 0;
    const server = await serveAnswers(context, ({ pathname }, request) => {
      const answer = pathname === "/a.tif" ? rangeOf(file, request, { etag: '"1"' }) : [404, ""];
      sent += answer[1].length;
      return answer;
    });
    const [sheet] = await sheetsAt(`${server.url}/a.tif`);
    assert.deepEqual(
      sheet.levels.map(({ resolution }) => resolution),
      [1000, 500, 250, 125],
    );
    assert.ok(sent <= 16384);
    const [rect, before] = [{ x0: 130, z0: 130, x1: 500, z1: 300 }, server.asked.length];
    const expected = windowOf(gridOf(Float32Array, 1000, 700, rough), 1000, rect);
    for (let i = 0; i < 2; i++) assertHeights(await sheet.window(rect), expected);
    assert.equal(
      server.asked.length - before,
      2,
      "one request for each row of three blocks, and none the second time",
    );
    assert.ok(sent < file.length / 6);
    const overview = new Uint8Array(gdalTranslate(file, ["-of", "ENVI", "-oo", "OVERVIEW_LEVEL=1"]));
    assertHeights(
      await sheet.window(undefined, 2),
      new Float32Array(overview.buffer).map((each) => (each === -9999 ? NaN : each)),
    );
  },
);

test("a colour TIFF on a server is used or refused by a few of its blocks", needsGdal, async (context) => {
  const side = 512;
  const tiffOf = (Type, colorAt) =>
    gdalTranslate(
      geoTiffOf(
        gridOf(Type, 3 * side, side, (i, z) => colorAt(Math.floor(i / 3), z)[i % 3]),
        side,
        { bands: 3, photometric: 2 },
      ),
      ["-co", "TILED=YES", "-co", "BLOCKXSIZE=64", "-co", "BLOCKYSIZE=64", "-co", "PHOTOMETRIC=RGB"],
    );
  const shade = (x, z) => (x + 2 * z) % 200;
  const isMiddle = (x, z) => x >> 6 === 4 && z >= 256;
  const grey = (x, z) => Array(3).fill(shade(x, z));
  const files = {
    "/picture.tif": [
      tiffOf(Uint8Array, (x, z) => [shade(x, z), shade(x, z) + 40, 9]),
      /looks like a picture/,
    ],
    "/deep.tif": [tiffOf(Uint16Array, (x, z) => [x, z, 900]), /3 bands differ/],
    "/blank.tif": [tiffOf(Uint8Array, (x) => (x < 9 ? [1, 140, x] : [0, 0, 0])), /blank.*format/],
    "/grey.tif": [tiffOf(Uint8Array, grey), shade],
    "/grey16.tif": [tiffOf(Uint16Array, grey), shade],
    "/lake.tif": [
      tiffOf(Uint8Array, (x, z) => (isMiddle(x, z) ? [0, 0, 0] : colorOf(ENCODERS.terrarium(shade(x, z))))),
      shade,
    ],
  };
  let sent;
  const server = await serveAnswers(context, ({ pathname }, request) => {
    const answer = files[pathname] ? rangeOf(files[pathname][0], request) : [404, ""];
    sent += answer[1].length;
    return answer;
  });
  for (const [path, [file, expected]] of Object.entries(files)) {
    sent = 0;
    const opening = sheetsAt(server.url + path);
    if (expected instanceof RegExp)
      await assert.rejects(opening, { code: "ambiguous_input", message: expected });
    else
      assertHeights(
        await (await opening)[0].window({ x0: 0, z0: 0, x1: 9, z1: 9 }),
        gridOf(Array, 10, 10, expected),
        path,
      );
    assert.ok(sent < file.length / 2, `${path}: ${sent} of ${file.length} bytes`);
  }
});

test("an .ovr file holds overviews too", needsGdal, async (context) => {
  const path = join(
    onDisk(context, {
      "a.tif": geoTiffOf(
        gridOf(Int16Array, 40, 20, (x, z) => 2 * x + 200 * z),
        40,
      ),
    }),
    "a.tif",
  );
  gdal("gdaladdo", ["-ro", "-r", "average", path, 2, 4]);
  const [sheet] = await sheetsAt(path);
  assert.equal(sheet.levels.length, 3);
  assertHeights(
    await sheet.window(undefined, 2),
    gridOf(Array, 10, 5, (x, z) => 8 * x + 800 * z + 303),
  );
});

test("a mask counts in the image and in its overviews", needsGdal, async () => {
  const source = geoTiffOf(gridOf(Float32Array, 300, 200, rough), 300, { nodata: "-9999" });
  const words = [
    "-of",
    "COG",
    "-co",
    "BLOCKSIZE=128",
    "-co",
    "RESAMPLING=NEAREST",
    "-mask",
    "mask",
    "-a_nodata",
    "none",
  ];
  const [sheet] = await sheetsAt(gdalTranslate(source, words), { nodata: null });
  assertHeights(
    await sheet.window(),
    gridOf(Float32Array, 300, 200, rough).map((each) => (each === -9999 ? NaN : each)),
  );
  assert.equal((await sheet.window(undefined, 1)).filter(Number.isNaN).length, 45 * 35);
});

test("a server that ignores ranges sends a file once", async (context) => {
  const file = geoTiffOf(hills(Float32Array, 100, 600), 100);
  const server = await serveAnswers(context, ({ pathname }) => (pathname === "/a.tif" ? [200, file] : [404]));
  assertHeights(await (await sheetsAt(`${server.url}/a.tif`))[0].window(), hills(Array, 100, 600));
  assert.equal(server.asked.filter(({ url }) => url === "/a.tif").length, 1);
});

test("a folder gives its sheets by name, without masks, previews or sidecars", async (context) => {
  const inner = zipSync({ "y.asc": Buffer.from(ascOf(1060)), "x.asc": Buffer.from(ascOf()) });
  const folder = onDisk(context, {
    "b/N1_DEM.tif": small(),
    "b/AUX/N1_WBM.tif": small(),
    "a.tif": small({ column: 6 }),
    "a.tif.ovr": "?",
    "a.png": "?",
    "a_hillshade.tif": "?",
    "c.zip": zipSync({ "data/inner.zip": inner }),
  });
  const notes = [];
  const sheets = await sheetsAt(folder, { cacheBytes: 0, onNote: ({ code }) => notes.push(code) });
  assert.deepEqual(namesOf(sheets), ["a.tif", "N1_DEM.tif", "x.asc", "y.asc"]);
  assert.deepEqual(notes, ["files_skipped", "unit_guessed"]);
  assert.equal(sheets[3].name, join(folder, "c.zip/data/inner.zip/y.asc"));
  assert.equal((await sheets[3].window())[2], hill(2, 0));
  assert.deepEqual(namesOf(await sheetsAt([join(folder, "b"), join(folder, "a.tif*")])), [
    "N1_DEM.tif",
    "a.tif",
  ]);
  writeFileSync(join(folder, "b/N1_DSM.tif"), small());
  await assert.rejects(sheetsAt(folder), { code: "ambiguous_input", message: /N1_DSM.tif.*glob/ });
});

test("a sheet that is damaged, replaced or gone is a coded error with its name", async (context) => {
  const big = geoTiffOf(hills(Float32Array, 100, 100), 100, { deflate: true });
  const files = {
    "a.tif": big,
    "b.asc": ascOf(),
    "c.xyz": xyzOf(pointsOf(6, 5)),
    "d.zip": zipSync({ "d.tif": big }),
  };
  const folder = onDisk(context, { ...files, "last.asc": ascOf() });
  // The cache then holds only what it was given last.
  const sheets = await sheetsAt(folder, { cacheBytes: 0 });
  await sheets[4].window();
  for (const [i, name] of Object.keys(files).entries()) {
    const [path, message] = [join(folder, name), new RegExp(name)];
    writeFileSync(path, Buffer.concat([Buffer.from(files[name]), Buffer.from("\n")]));
    assert.notEqual((await sheetsAt(path))[0].version, sheets[i].version);
    await assert.rejects(sheets[i].window(), { code: "io_error", message }, name);
    rmSync(path);
    await assert.rejects(sheets[i].window(), { name: "TerraneError", message }, name);
  }
  writeFileSync(join(folder, "a.tif"), big.subarray(0, -9));
  await assert.rejects(sheetsAt(folder), { code: "tiff_corrupt", message: /a\.tif: .*cut short/ });
  writeFileSync(join(folder, "a.tif"), Buffer.from(big).fill(7, big.length - 99));
  await assert.rejects((await sheetsAt(folder))[0].window(), {
    code: "tiff_corrupt",
    file: join(folder, "a.tif"),
  });
});

test("a sheet's version changes with its sidecars", async (context) => {
  const folder = onDisk(context, { "a.tif": small() });
  const versionNow = async () => (await sheetsAt(folder))[0].version;
  const first = await versionNow();
  assert.equal(await versionNow(), first);
  writeFileSync(join(folder, "a.tif.aux.xml"), '<PAMRasterBand band="1"><Offset>3</Offset></PAMRasterBand>');
  assert.notEqual(await versionNow(), first);
});

test(
  "a VRT lists its sheets from the last, and one that does more is refused",
  needsGdal,
  async (context) => {
    const folder = onDisk(context, { "in/a & b.tif": small(), "in/c.tif": small({ column: 4, row: 2 }) });
    const [vrt, sources] = [
      join(folder, "all.vrt"),
      ["in/a & b.tif", "in/c.tif"].map((name) => join(folder, name)),
    ];
    gdal("gdalbuildvrt", ["-srcnodata", hill(1, 0), vrt, ...sources]);
    const sheets = await sheetsAt(vrt);
    assert.deepEqual(namesOf(sheets), ["c.tif", "a & b.tif"]);
    assert.equal(sheets[0].geo.crs, "EPSG:32632");
    near(sheets[0].geo.bounds, [500045, 5199935, 500095, 5199975], 1e-9);
    assert.deepEqual([...(await sheets[0].window({ x0: 0, z0: 0, x1: 1, z1: 0 }))], [hill(0, 0), NaN]);

    const text = readFileSync(vrt, "utf8");
    for (const [from, to, code, message] of [
      ["<NODATA>", "<ScaleRatio>2</ScaleRatio><NODATA>", "unknown_format", /has a ScaleRatio/],
      ["<VRTDataset", '<VRTDataset subClass="VRTWarpedDataset"', "unknown_format", /VRTWarpedDataset/],
      ['<SrcRect xOff="0"', '<SrcRect xOff="2"', "unknown_format", /crops .*b\.tif/],
      ['<DstRect xOff="0"', '<DstRect xOff="1"', "unknown_format", /moves .*b\.tif/],
      ["in/c.tif", "all.vrt", "unknown_format", /listed by another/],
      ["in/c.tif", "in/gone.tif", "not_found", /gone\.tif/],
      ["</VRTDataset>", "", "grid_corrupt", /cut short/],
    ]) {
      writeFileSync(vrt, text.replace(from, to));
      await assert.rejects(sheetsAt(vrt), { code, message }, to);
    }

    const random = seeded(19);
    for (let i = 0; i < 100; i++) {
      writeFileSync(vrt, damage(random, Buffer.from(text)));
      await sheetsAt(vrt).catch((error) => assert.equal(error.name, "TerraneError", error));
    }

    let served = text;
    const server = await serveAnswers(context, ({ pathname }, request) => {
      const path = join(folder, decodeURIComponent(pathname));
      return path === vrt ? [200, served] : existsSync(path) ? rangeOf(readFileSync(path), request) : [404];
    });
    assert.deepEqual(namesOf(await sheetsAt(`${server.url}/all.vrt`))[0], "c.tif");
    for (const local of [sources[1], `file://${sources[1]}`]) {
      served = text.replace("in/c.tif", local);
      await assert.rejects(sheetsAt(`${server.url}/all.vrt`), { message: /no local file|only GDAL/ });
    }
  },
);
