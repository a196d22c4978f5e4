/** Sheets whose voids reach their edge, that have no place or a vertical system, or that cannot be reached. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { readTerrain, tileTerrain, writeTerrain } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { commandFolder, MAIN } from "../support/command.js";
import { makeField } from "../support/fields.js";
import { gdal, needsGdal } from "../support/gdal.js";
import { EQUATOR } from "../support/pyramids.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { heightsOf, opened, pointsOf, sheetWriter, tilerOf } from "../support/sheet-worlds.js";
import { geoTiffOf } from "../support/sheets.js";

test("holes at the edge of sheets are a void, unless they have a shore or hold a corner", async (context) => {
  // Each sample lies on a pixel's centre. The three sheets make an L, and the ground rises eastwards from a shore.
  const cell = EQUATOR / 64 / 2 ** 14;
  const holes = {
    void: [40, 0, 49, 5],
    inner: [44, 27, 49, 31],
    seam: [0, 29, 0, 34],
    sea: [5, 0, 9, 3],
    corner: [60, 0, 63, 3],
    trench: [20, 0, 20, 63],
  };
  const ground = (x, z) => (x === 4 && z < 9 ? 2 : 100 + 10 * Math.max(x, 1));
  const metresAt = (east, north) => {
    const [x, z] = [Math.floor(east / cell), Math.floor(-north / cell)];
    return Object.values(holes).some(([x0, z0, x1, z1]) => x >= x0 && x <= x1 && z >= z0 && z <= z1)
      ? NaN
      : ground(x, z);
  };
  const sheet = sheetWriter(context);
  const sheets = [
    [0, 0],
    [32, 0],
    [0, 32],
  ].map(([x, z]) =>
    sheet({ epsg: 3857, corner: [(x + 0.5) * cell, -(z + 0.5) * cell], cell, columns: 32 }, metresAt),
  );
  const metres = await heightsOf(await tilerOf(context, sheets), { z: 14, x: 8192, y: 8192 });
  for (const [name, [x0, z0, x1, z1]] of Object.entries(holes))
    for (let z = z0; z <= z1; z++)
      for (let x = x0; x <= x1; x++)
        near(
          metres[z * 64 + x],
          ["sea", "corner"].includes(name) ? 0 : ground(x, z),
          0.05,
          `${name} at ${x}, ${z}`,
        );
});

test("a descriptor is joined to sheets where center puts it, and is refused with that advice", async (context) => {
  const { path, run } = commandFolder(context);
  const plateau = makeField(33, 33, () => 0.5, { size: 320, base: 0, height: 1400 });
  for (const file of tileTerrain(plateau, { tileResolution: 33 })) {
    mkdirSync(join(path(file.path), ".."), { recursive: true });
    writeFileSync(path(file.path), file.bytes());
  }
  const land = sheetWriter(context)(
    { epsg: 4326, corner: [10.98, 47.02], cell: 1e-3, columns: 41 },
    () => 500,
  );
  const inputs = [path("terrain.json"), land];
  await rejectsCode(opened(context, inputs), "invalid_argument", /terrain\.json .* Set center or bounds/);
  assert.match(run("tile", ...inputs, "a.pmtiles").stderr, /Set --center or --bounds to place it/);
  assert.match(run("info", ...inputs).stderr, /terrane tile, whose --center/);
  const points = pointsOf(await (await opened(context, inputs, { center: [11, 47] })).read());
  const high = points.filter(({ metres }) => Math.abs(metres - 700) < 0.05);
  const middle = (key) => high.reduce((sum, point) => sum + point[key], 0) / high.length;
  near([middle("east"), middle("north")], [1224514.4, 5942074.1], 15);
  assert.ok(high.length >= 33 * 33 && high.length < points.length / 50);
  near(points.at(points.length / 20).metres, 500, 0.01);
});

test("a compound GeoTIFF keeps its vertical system's code and its values", needsGdal, async (context) => {
  const keys = { model: 1, projected: 2260, vertical: 6360 };
  const { path } = commandFolder(context, {
    "a.tif": geoTiffOf(Float32Array.of(100, 200, 300, 400), 2, { keys }),
  });
  const terrain = await readTerrain(path("a.tif"));
  assert.equal(terrain.geo.crs, "EPSG:2260+6360");
  writeFileSync(path("b.tif"), (await writeTerrain(terrain, "b.tif")).files[0].bytes);
  const { coordinateSystem, bands } = JSON.parse(gdal("gdalinfo", ["-json", "-mm", path("b.tif")]));
  assert.match(coordinateSystem.wkt, /VERTCRS.*"EPSG",6360\]/s);
  near([bands[0].computedMin, bands[0].computedMax], [100, 400], 1e-3);
});

test("a sheet that cannot be reached stops a run with its name, and leaves the published set", async (context) => {
  const sheetAt = (column, rise) =>
    geoTiffOf(
      Float32Array.from({ length: 100 * 100 }, (_, i) => rise + (i % 100)),
      100,
      { column },
    );
  const { path } = commandFolder(context, { "west.tif": sheetAt(0, 500) });
  const fates = {
    gone: () => [404, ""],
    failing: () => [500, ""],
    stopped: (request) => (request.socket.destroy(), [200, ""]),
  };
  const published = (out) =>
    (statSync(out).isFile()
      ? [out]
      : readdirSync(out, { recursive: true })
          .filter((name) => !name.startsWith("."))
          .sort()
          .map((name) => join(out, name))
    )
      .filter((file) => statSync(file).isFile())
      .map((file) => [file, readFileSync(file)]);
  const runs = Object.entries(fates).map(async ([name, fate], i) => {
    let [file, isUp] = [sheetAt(100, 600), true];
    // Its header still comes, so the run has begun when it fails.
    const { url } = await serveAnswers(context, ({ pathname }, request) => {
      if (pathname !== "/east.tif") return [404, ""];
      return isUp || request.headers.range?.startsWith("bytes=0-") ? rangeOf(file, request) : fate(request);
    });
    const out = path(i === 0 ? `${name}.pmtiles` : name);
    const flags = ["--tile-size", "64", "--min-zoom", "13", "--max-zoom", "15", "--jobs", "1"];
    const tile = () =>
      promisify(execFile)(process.execPath, [
        MAIN,
        "tile",
        path("west.tif"),
        `${url}/east.tif`,
        out,
        ...flags,
      ]);
    await tile();
    const before = published(out);
    [file, isUp] = [sheetAt(100, 900), false];
    await assert.rejects(tile(), ({ code, stderr }) => code === 1 && stderr.includes(`${url}/east.tif`));
    assert.deepEqual(published(out), before, name);
  });
  await Promise.all(runs);
});
