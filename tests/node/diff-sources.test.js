/** Comparing with sources, which are read a window at a time. */
import assert from "node:assert/strict";
import { mkdirSync, renameSync } from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { diffTerrains } from "terrane/validate";
import { near } from "../support/assert.js";
import { commandFolder } from "../support/command.js";
import { sheetWriter } from "../support/sheet-worlds.js";

const [WEST, NORTH] = [600_000, 5_200_000];
const ground = (east, north) => 900 + 200 * Math.sin((east - WEST) / 700) + (NORTH - north) / 4;
const grid = (column, columns, rows = 12, cell = 2) => ({
  corner: [WEST + cell * column, NORTH],
  cell,
  columns,
  rows,
});

test("sheets that are wider than a heightfield are compared, and a change across windows is one region", async (context) => {
  const sheet = sheetWriter(context);
  const changed = (east, north) => {
    const [x, z] = [(east - WEST) / 2, (NORTH - north) / 2];
    return x === 17000 && z === 3
      ? NaN
      : ground(east, north) + 4 * (x >= 1000 && x < 5000 && z >= 5 && z < 8);
  };
  const before = [sheet(grid(0, 9000), ground), sheet(grid(9000, 9000), ground)];
  const after = sheet(grid(0, 18010), changed);
  const { same, samples, heights, changes, picture } = await diffTerrains(before, after, { picture: 256 });
  assert.deepEqual([same, samples], [false, { compared: 18000 * 12 - 1, onlyA: 0, onlyB: 120 }]);
  const { count, regionCount, rect } = changes.heights;
  assert.deepEqual([count, regionCount, rect], [12000, 1, { x0: 1000, z0: 5, x1: 4999, z1: 7 }]);
  assert.deepEqual([changes.holes.added, changes.holes.coordinates], [1, [WEST + 34000, NORTH - 6]]);
  near(
    [heights.fill / (12000 * 4 * 4), heights.cut, heights.mean],
    [1, 0, (12000 * 4) / samples.compared],
    2e-3,
  );
  assert.equal(PNG.sync.read(Buffer.from(picture)).width, 256);
  assert.equal((await diffTerrains(before, sheet(grid(0, 18000), ground))).same, true);
});

test("sheets differ from a grid in another system as their whole does", async (context) => {
  const sheet = sheetWriter(context);
  const parts = [sheet(grid(0, 1500, 40), ground), sheet(grid(1500, 1500, 40), ground)];
  const other = sheet(
    { epsg: 4326, corner: [10.32, 46.95], cell: 2e-4, columns: 250, rows: 30 },
    (lon) => 900 + lon,
  );
  const [byWindows, whole] = [
    await diffTerrains(parts, other),
    await diffTerrains(sheet(grid(0, 3000, 40), ground), other),
  ];
  assert.ok(whole.samples.compared > 1e4);
  near(Object.values(byWindows.samples), Object.values(whole.samples), 5);
  near([byWindows.heights.mean, byWindows.heights.rms], [whole.heights.mean, whole.heights.rms], 0.05);
});

test("the command checks a pyramid, a descriptor and a file against a folder of sheets", (context) => {
  const [sheet, { run, path }] = [sheetWriter(context), commandFolder(context)];
  for (const [folder, rise] of [
    ["old", 0],
    ["new", 30],
  ]) {
    mkdirSync(path(folder));
    renameSync(sheet(grid(0, 40, 41, 30), ground), path(`${folder}/west.tif`));
    renameSync(
      sheet(grid(40, 41, 41, 30), (...at) => ground(...at) + rise),
      path(`${folder}/east.tif`),
    );
  }
  run("tile", "old", "a.pmtiles", "--tile-size", "64", "--min-zoom", "12");
  run("convert", "old", "a.tif");
  run("tile", "a.tif", "world", "--tile-resolution", "41");
  const checked = (folder) =>
    JSON.parse(
      run("validate", "a.pmtiles", "a.tif", "world", "--against", folder, "--format", "json").stdout,
    );
  const faulty = (folder) =>
    checked(folder)
      .issues.filter(({ code }) => code === "source_mismatch")
      .map(({ file }) => /a\.pmtiles|a\.tif|world/.exec(file)[0]);
  assert.deepEqual(faulty("old"), []);
  assert.deepEqual([...new Set(faulty("new"))].sort(), ["a.pmtiles", "a.tif", "world"]);
  assert.equal(JSON.parse(run("diff", "old", "new", "--json").stdout).changes.heights.count, 41 * 41);
});
