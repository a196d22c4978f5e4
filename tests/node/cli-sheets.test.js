/** `info`, `preview` and `convert` on sources that are made of sheets, or are larger than memory. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { closeSync, mkdirSync, openSync, rmSync, truncateSync, writeFileSync, writeSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { readTerrain } from "terrane";
import { commandFolder, MAIN } from "../support/command.js";
import { gdal, gdalTranslate, needsGdal } from "../support/gdal.js";
import { hdrOf, hill } from "../support/grids.js";
import { gridOf, metresOf } from "../support/imports.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { assertHeights, geoTiffOf } from "../support/sheets.js";

const part = (column, width = 20) =>
  geoTiffOf(
    gridOf(Int16Array, width, 30, (x, z) => hill(x + column, z)),
    width,
    { column },
  );

function withSheets(context) {
  const folder = commandFolder(context, { "whole.tif": part(0, 40) });
  mkdirSync(folder.path("in"));
  for (const column of [0, 20]) writeFileSync(folder.path(`in/dem_x${column}_y0.tif`), part(column));
  return folder;
}

test("a folder, a glob and a list of sheets are described as their whole is", (context) => {
  const { run } = withSheets(context);
  const factsOf = (...inputs) => JSON.parse(run("info", "--json", ...inputs).stdout);
  const { resolution, size, geo, min, max } = factsOf("whole.tif");
  for (const inputs of [["in"], ["in/*.tif"], ["in/dem_x20_y0.tif", "in/dem_x0_y0.tif"]]) {
    const facts = factsOf(...inputs);
    assert.deepEqual([facts.sheets, facts.resolution, facts.geo], [2, resolution, geo]);
    assertHeights([facts.min, facts.max, ...facts.size], [min, max, ...size]);
  }
});

test("sheets are cropped across their seam, and drawn as their whole is", async (context) => {
  const { run, path, read } = withSheets(context);
  assert.equal(run("convert", "in", "crop.tif", "--crop", "10x4+15+2").status, 0);
  const crop = await readTerrain(path("crop.tif"));
  assertHeights(
    metresOf(crop),
    gridOf(Array, 10, 4, (x, z) => hill(x + 15, z + 2)),
  );
  assert.deepEqual(crop.geo.bounds, [500155, 5199945, 500245, 5199975]);
  for (const input of ["in", "whole.tif"]) assert.equal(run("preview", input, `${input}.png`).status, 0);
  assert.deepEqual(read("in.png"), read("whole.tif.png"));
  assert.match(run("convert", "in", "a.tif", "--crop", "99x4").stderr, /--crop must .* 40 x 30 samples/);
});

test("no sheet is written over, and a damaged one is named", (context) => {
  const { run, path } = withSheets(context);
  assert.match(run("convert", "in", "in/dem_x0_y0.tif").stderr, /part of the input in/);
  writeFileSync(path("in/other.tif"), part(40).subarray(0, -9));
  const { status, stderr } = run("info", "in");
  assert.equal(status, 1);
  assert.match(stderr, /other\.tif: .*cut short/);
});

test("a crop of a 10 GB file reads only its window, and all of it is refused with advice", async (context) => {
  const header = hdrOf({
    ncols: 5e4,
    nrows: 5e4,
    xllcorner: 4e5,
    yllcorner: 5e6,
    cellsize: 1,
    byteorder: "LSBFIRST",
  });
  const { run, path } = commandFolder(context, { "a.flt": "", "a.hdr": header });
  truncateSync(path("a.flt"), 1e10);
  const handle = openSync(path("a.flt"), "r+");
  writeSync(handle, Float32Array.of(12.5), 0, 4, 4 * (40000 * 5e4 + 30001));
  closeSync(handle);
  assert.equal(run("convert", "a.flt", "b.tif", "--crop", "2x2+30000+40000").status, 0);
  assertHeights(metresOf(await readTerrain(path("b.tif"))), [0, 12.5, 0, 0]);
  assert.match(run("convert", "a.flt", "c.tif").stderr, /50000 x 50000 samples\. Take a part with --crop/);
});

test("a preview of a cloud-optimised GeoTIFF at a URL comes from an overview", needsGdal, async (context) => {
  const words = ["-of", "COG", "-outsize", 1200, 1200, "-co", "BLOCKSIZE=128", "-co", "COMPRESS=NONE"];
  const file = gdalTranslate(part(0), words);
  let sent = 0;
  const server = await serveAnswers(context, ({ pathname }, request) => {
    const answer = pathname === "/a.tif" ? rangeOf(file, request) : [404, ""];
    sent += answer[1].length;
    return answer;
  });
  const { path, read } = commandFolder(context);
  await promisify(execFile)(process.execPath, [
    MAIN,
    "preview",
    `${server.url}/a.tif`,
    path("a.png"),
    "--max-size",
    "100",
  ]);
  assert.equal(Buffer.from(read("a.png")).readUInt32BE(20), 100);
  assert.ok(sent < file.length / 10, `${sent} of ${file.length} bytes`);
});

test("a missing sheet is named, and not the list or the VRT that it is in", needsGdal, (context) => {
  const { run, path } = withSheets(context);
  gdal("gdalbuildvrt", [path("all.vrt"), path("in/dem_x0_y0.tif"), path("in/dem_x20_y0.tif")]);
  rmSync(path("in/dem_x20_y0.tif"));
  for (const inputs of [["all.vrt"], ["in/dem_x0_y0.tif", "in/dem_x20_y0.tif"]])
    assert.match(
      run("tile", ...inputs, "a.pmtiles").stderr,
      /Could not read in.dem_x20_y0\.tif: no such file/,
    );
});

test("--min and --max give sheets their range, and must hold their heights", async (context) => {
  const { run, path } = withSheets(context);
  assert.equal(run("convert", "in", "a.terrane", "--min", "-100", "--max", "4000").status, 0);
  const terrain = await readTerrain(path("a.terrane"));
  assert.deepEqual([terrain.base, terrain.height], [-100, 4100]);
  // The file keeps 16 bits of the range.
  assertHeights(Array.from(metresOf(terrain), Math.round), gridOf(Int16Array, 40, 30, hill));
  assert.match(
    run("convert", "in", "b.terrane", "--min", "-100", "--max", "-99").stderr,
    /value_out_of_range/,
  );
});

test("a pyramid in a list is one sheet among the others", (context) => {
  const { run } = withSheets(context);
  assert.equal(run("tile", "whole.tif", "all.pmtiles", "--tile-size", "64", "--min-zoom", "13").status, 0);
  const { sheets, size } = JSON.parse(run("info", "--json", "in/dem_x0_y0.tif", "all.pmtiles").stdout);
  assert.equal(sheets, 2);
  assert.ok(size[0] > 350, `${size[0]} m of the pyramid's 390`);
});

test(
  "a GeoTIFF at a URL is not downloaded whole, with a range or at a URL of any form",
  needsGdal,
  async (context) => {
    const words = ["-of", "COG", "-outsize", 1200, 1200, "-co", "BLOCKSIZE=128", "-co", "COMPRESS=NONE"];
    const file = gdalTranslate(part(0), words);
    let sent = 0;
    const server = await serveAnswers(context, ({ pathname }, request) => {
      const answer = ["/a.tif", "/download", "/get.php"].includes(pathname)
        ? rangeOf(file, request)
        : [404, ""];
      sent += answer[1].length;
      return answer;
    });
    const { path } = commandFolder(context);
    for (const [name, ...flags] of [
      ["a.tif", "--min", "-100", "--max", "4000"],
      ["download"],
      ["get.php?id=1"],
    ]) {
      const command = ["convert", `${server.url}/${name}`, path("a.terrane"), "--crop", "9x9", ...flags];
      await promisify(execFile)(process.execPath, [MAIN, ...command]);
      assert.equal((await readTerrain(path("a.terrane"))).resolution, 9);
    }
    const tiling = [
      "tile",
      `${server.url}/get.php?id=1`,
      path("a.pmtiles"),
      "--tile-size",
      "64",
      "--max-zoom",
      "14",
    ];
    await promisify(execFile)(process.execPath, [MAIN, ...tiling]);
    assert.ok(sent < file.length / 5, `${sent} of ${file.length} bytes`);
  },
);

test("a folder of sheets with a plain OUT is told how to ask for a pyramid", (context) => {
  const { run, path } = commandFolder(context);
  mkdirSync(path("in"));
  writeFileSync(path("in/west.tif"), part(0));
  writeFileSync(path("in/east.tif"), part(20));
  assert.match(run("tile", "in", "out").stderr, /Sheets make a pyramid\. Give an OUT that ends in \.pmtiles/);
});

test(
  "a crop of a TIFF with no place is fetched by ranges, and is that of the file on disk",
  needsGdal,
  async (context) => {
    const words = ["-outsize", 2000, 2000, "-co", "PROFILE=BASELINE", "-co", "TILED=YES"];
    const kinds = {
      codes: ["-ot", "UInt16"],
      shares: ["-ot", "Float32", "-scale", -5000, 5000, 0, 1, "-of", "GTiff"],
    };
    for (const [kind, more] of Object.entries(kinds)) {
      const file = gdalTranslate(part(0), [...words, ...more]);
      let sent = 0;
      const server = await serveAnswers(context, ({ pathname }, request) => {
        const answer = pathname === "/get.php" ? rangeOf(file, request) : [404, ""];
        sent += answer[1].length;
        return answer;
      });
      const { run, path } = commandFolder(context, { "a.tif": file });
      const crop = ["--crop", "90x90+700+800"];
      await promisify(execFile)(process.execPath, [
        MAIN,
        "convert",
        `${server.url}/get.php?id=1`,
        path("far.terrane"),
        ...crop,
      ]);
      assert.equal(run("convert", "a.tif", "near.terrane", ...crop).status, 0);
      const [far, near] = [await readTerrain(path("far.terrane")), await readTerrain(path("near.terrane"))];
      assert.deepEqual([far.base, far.height], [near.base, near.height], kind);
      assert.deepEqual(far.heights, near.heights, kind);
      assert.ok(sent < file.length / 2, `${kind}: ${sent} of ${file.length} bytes`);
    }
  },
);

test(
  "a sheet that a VRT lists is not written over, and another file of its name is",
  needsGdal,
  (context) => {
    const { run, path } = withSheets(context);
    gdal("gdalbuildvrt", [path("all.xml"), path("in/dem_x0_y0.tif"), path("in/dem_x20_y0.tif")]);
    assert.match(run("convert", "all.xml", "in/dem_x0_y0.tif").stderr, /part of the input all\.xml/);
    writeFileSync(path("dem_x0_y0.tif"), "");
    assert.equal(run("convert", "all.xml", "dem_x0_y0.tif").status, 0);
  },
);
