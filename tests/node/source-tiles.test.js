/** Map tiles that are made from sheets. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createMapTiler } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { commandFolder } from "../support/command.js";
import { gdal, needsGdal } from "../support/gdal.js";
import { pixelsOf, tileAt } from "../support/map-tiles.js";
import { EQUATOR } from "../support/pyramids.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { heightsOf, sheetWriter, tilerOf } from "../support/sheet-worlds.js";
import { writeTiff } from "../support/tiff-writer.js";

const [WEST, NORTH] = [600_000, 5_200_000];
const slope = (east, north) => 500 + 0.2 * (east - WEST) + 0.1 * (NORTH - north);
const rough = (east, north) => slope(east, north) + 9 * Math.sin(east / 17) * Math.cos(north / 13);
const grid = (x, z, cell, columns, rows) => ({ corner: [WEST + x, NORTH - z], cell, columns, rows });

/**
 * What gdalwarp makes of the sheets on the 2 x 2 tiles from one on, with no approximation and no wider filter. The later sheet
 * wins. Gives the tiles, and a function that gives a pixel's metres, or NaN where any within `clearance` pixels has none.
 */
function warped(paths, { z, x, y }) {
  const edges = [x, y + 2, x + 2, y].map((edge, i) => (i % 2 ? -1 : 1) * (edge / 2 ** z - 0.5) * EQUATOR);
  const output = `${paths[0]}.${z}.${x}.${y}.bil`;
  const exact = ["-r", "bilinear", "-et", 0, "-wo", "XSCALE=1", "-wo", "YSCALE=1", "-wo", "SOURCE_EXTRA=20"];
  gdal("gdalwarp", [
    "-t_srs",
    "EPSG:3857",
    "-te",
    ...edges,
    "-ts",
    128,
    128,
    ...exact,
    "-dstnodata",
    "nan",
    "-of",
    "ENVI",
    ...paths,
    output,
  ]);
  const metres = new Float32Array(new Uint8Array(readFileSync(output)).buffer);
  const tiles = [0, 1, 2, 3].map((i) => ({ z, x: x + (i % 2), y: y + (i >> 1) }));
  const at = (tile, i, clearance) => {
    const [column, row] = [(tile.x - x) * 64 + (i % 64), (tile.y - y) * 64 + (i >> 6)];
    const round = [-1, 0, 1].flatMap((down) =>
      [-1, 0, 1].map((across) => [column + across * clearance, row + down * clearance]),
    );
    const isClear = round.every(([u, v]) => u >= 0 && u < 128 && metres[v * 128 + u] > -Infinity);
    return isClear ? metres[row * 128 + column] : NaN;
  };
  return [tiles, at];
}

/** Returns how many pixels were compared. */
async function compare(tiler, [tiles, at], clearance, tolerance) {
  let count = 0;
  for (const tile of tiles) {
    for (const [i, height] of (await heightsOf(tiler, tile)).entries()) {
      const expected = at(tile, i, clearance);
      if (Number.isNaN(expected)) continue;
      near(height, expected, tolerance, `pixel ${i} of ${Object.values(tile).join("/")}`);
      count++;
    }
  }
  return count;
}

function tilesRound(z, lon, lat) {
  const { x, y } = tileAt(z + 1, lon, lat);
  return { z, x: (x - 1) >> 1, y: (y - 1) >> 1 };
}

test(
  "across sheets and beside a coast, every zoom is within 0.005 pixel of gdalwarp",
  needsGdal,
  async (context) => {
    const write = sheetWriter(context);
    const ground = (east, north) => (east - WEST + NORTH - north > 9000 ? NaN : slope(east, north));
    const whole = write(grid(0, 0, 10, 600), ground);
    const sheets = [grid(0, 0, 10, 301, 250), grid(3000, 0, 10, 300, 250), grid(0, 2500, 10, 600, 350)].map(
      (each) => write(each, ground),
    );
    const tiler = await tilerOf(context, sheets, { maxZoom: 18 });
    const middle = tiler.toLonLat(0, -500);
    for (const z of [10, 12, 14, 15, 16, 18]) {
      const pixel = (EQUATOR * Math.cos((middle[1] * Math.PI) / 180)) / 2 ** z / 64;
      const count = await compare(
        tiler,
        warped([whole], tilesRound(z, ...middle)),
        3,
        0.005 * pixel * Math.hypot(0.2, 0.1) + 1 / 400,
      );
      assert.ok(count > 20, `${count} pixels at zoom ${z}`);
    }
  },
);

test("sheets in two UTM zones over one in degrees give gdalwarp's heights", needsGdal, async (context) => {
  const write = sheetWriter(context);
  const hills = (lon, lat) => 900 + 200 * Math.sin(60 * lon) * Math.cos(70 * lat);
  const base = write({ epsg: 4326, corner: [11.9, 47.08], cell: 5e-4, columns: 400, rows: 320 }, hills);
  const zones = [
    [32632, 11.96, 12.004, 12],
    [32633, 11.996, 12.04, 15],
  ].map(([epsg, west, east, cell]) => {
    const path = `${base}.${epsg}.tif`;
    gdal("gdalwarp", [
      "-t_srs",
      `EPSG:${epsg}`,
      "-te_srs",
      "EPSG:4326",
      "-te",
      west,
      46.98,
      east,
      47.02,
      "-tr",
      cell,
      cell,
      "-r",
      "cubic",
      "-et",
      0,
      base,
      path,
    ]);
    return path;
  });
  const tiler = await tilerOf(context, [base, ...zones]);
  near(tiler.tileJson.bounds, [11.9, 46.9205, 12.0995, 47.08], 1e-6);
  assert.ok((await compare(tiler, warped([base], tilesRound(15, 12, 47.02)), 1, 0.15)) > 15_000);
  const alone = await tilerOf(context, zones);
  assert.ok((await compare(alone, warped([base], tilesRound(15, 12, 47)), 1, 0.15)) > 15_000);
});

test(
  "sheets on both sides of the date line meet there, in degrees and in UTM",
  needsGdal,
  async (context) => {
    const write = sheetWriter(context);
    const ground = (lon, lat) => 1000 + 4000 * (((lon + 360) % 360) - 180) + 2000 * (lat + 17);
    const halves = [-179.999, 179.901].map((west) =>
      write({ epsg: 4326, corner: [west, -16.9], cell: 0.002, columns: 50, rows: 100 }, ground),
    );
    const tiler = await tilerOf(context, halves, { minZoom: 12, maxZoom: 12 });
    assert.ok(tiler.count <= 16, `${tiler.count} tiles`);
    const { y } = tileAt(12, 0, -17);
    for (const tile of [
      { z: 12, x: 0, y },
      { z: 12, x: 4095, y },
    ])
      for (const { height, degrees } of pixelsOf(tile, await heightsOf(tiler, tile)))
        near(height, ground(...degrees), 0.02);

    const utm = write(
      { epsg: 32760, corner: [816_000, 8_121_000], cell: 30, columns: 240 },
      (east, north) => (east - 816_000) / 9 + (8_121_000 - north) / 7,
    );
    const layered = await tilerOf(context, [...halves, utm]);
    for (const x of [0, 2 ** 14 - 2])
      assert.ok((await compare(layered, warped([utm], { ...tileAt(14, 0, -16.99), x }), 3, 0.04)) > 4000);
  },
);

test("sheets on one grid give the very tiles of their whole, with voids and a sea across their borders", async (context) => {
  const write = sheetWriter(context);
  const isHole = (x, z) =>
    Math.hypot(x - 1000, z - 700) < 330 || Math.abs(x - 995) + Math.abs(z - 200) < 20 || x + z > 3000;
  const ground = (east, north) => (isHole(east - WEST, NORTH - north) ? NaN : rough(east, north));
  const parts = [
    grid(1000, 700, 10, 100, 90),
    grid(0, 0, 10, 100, 70),
    grid(0, 690, 10, 105, 91),
    grid(1000, 0, 10, 100, 70),
  ];
  const notes = [];
  const whole = await tilerOf(context, write(grid(0, 0, 10, 200, 160), ground), { minZoom: 9 });
  const sheets = await tilerOf(
    context,
    parts.map((part) => write(part, ground)),
    { minZoom: 9, workers: 1, onNote: ({ code }) => notes.push(code) },
  );
  assert.deepEqual(sheets.tileJson, whole.tileJson);
  for (const tile of whole.tiles()) assert.deepEqual(await sheets.pixels(tile), await whole.pixels(tile));
  assert.equal(notes.filter((code) => code === "holes_filled").length, 1);
});

/** The pixels of a zoom, each with its metres east and south of the map's middle. */
async function groundOf(tiler, zoom = tiler.tileJson.maxzoom) {
  const pixels = [];
  const metres = (index, pixel) => ((index + (pixel + 0.5) / 64) / 2 ** zoom - 0.5) * EQUATOR;
  for (const tile of tiler.tiles().filter(({ z }) => z === zoom)) {
    for (const [i, height] of (await heightsOf(tiler, tile)).entries())
      pixels.push({ height, x: metres(tile.x, i % 64), z: metres(tile.y, i >> 6) });
  }
  return pixels;
}

const equatorial = (x, z, cell, columns, rows) => ({ epsg: 3857, corner: [x, -z], cell, columns, rows });
const plane = (east, north) => 300 + 0.2 * east - 0.1 * north;

test("a void that is wider than a tile is spanned up to 1,024 samples across, and holds the fill if one is given", async (context) => {
  const write = sheetWriter(context);
  for (const [width, fill, isSpanned] of [
    [1024, undefined, true],
    [1025, undefined, false],
    [300, -7, false],
  ]) {
    const ground = (east, north) =>
      east >= 10 && east < 10 + width && -north >= 5 && -north < 15 ? NaN : plane(east, north);
    const sheets = [0, 550].map((x) => write(equatorial(x, 0, 1, 550, 20), ground));
    const tiler = await tilerOf(context, sheets, { fill, minZoom: 19, maxZoom: 19 });
    const inside = (await groundOf(tiler)).filter(({ x, z }) => x > 14 && x < width + 5 && z > 8 && z < 11);
    assert.ok(inside.length > 200);
    for (const { height, x, z } of inside) near(height, isSpanned ? plane(x, -z) : (fill ?? 0), 0.15);
  }
});

test("each of some sheets that lie apart keeps its heights up to its edges, and the fill lies between them", async (context) => {
  const write = sheetWriter(context);
  const tiler = await tilerOf(
    context,
    [write(equatorial(0, 0, 4, 65), plane), write(equatorial(512, 256, 4, 65), plane)],
    { minZoom: 15, maxZoom: 18 },
  );
  for (const zoom of [15, 16, 18]) {
    const pixel = EQUATOR / 2 ** zoom / 64;
    for (const { height, x, z } of await groundOf(tiler, zoom)) {
      const [left, top] = x < 384 ? [0, 0] : [512, 256];
      const [nearX, nearZ] = [Math.min(Math.max(x, left), left + 256), Math.min(Math.max(z, top), top + 256)];
      const away = Math.max(Math.abs(x - nearX), Math.abs(z - nearZ)) / pixel;
      if (away < 1.4) near(height, plane(nearX, -nearZ), 0.02, `at ${x}, ${z} of zoom ${zoom}`);
      else if (away > 1.6) assert.equal(height, 0);
    }
  }
});

test("a coarse sheet ends the pedestal round a fine one at every zoom, but its sea gives an island no skirt", async (context) => {
  const write = sheetWriter(context);
  const coarse = write(equatorial(-403, -405, 20, 70, 50), (east, north) =>
    east > 500 ? NaN : plane(east, north) - 6,
  );
  const fine = [0, 800].map((x) => write(equatorial(x, 0, 2, 65), plane));
  const tiler = await tilerOf(context, [coarse, ...fine], { minZoom: 14, maxZoom: 17 });
  for (const zoom of [14, 15, 17]) {
    const margin = (2.5 * EQUATOR) / 2 ** zoom / 64;
    for (const { height, x, z } of await groundOf(tiler, zoom)) {
      const [offset, away] = [height - plane(x, -z), Math.max(Math.abs(x - 64), Math.abs(z - 64)) - 64];
      if (away < -margin) near(offset, 0, 0.05, "the fine sheet");
      else if (away > 130 + margin && away < 280) near(offset, -6, 0.05, "the coarse sheet");
      else if (away < 280) near(offset, -3, 3.05, "the blend");
      else if (x > 530 + margin && x < 800 - margin) assert.equal(height, 0);
    }
  }
});

test("a sheet that widens its grid changes no bit of the deepest tiles that are far from it", async (context) => {
  const write = sheetWriter(context);
  const holed = (east, north) =>
    Math.sin(east / 23) * Math.cos(north / 31) > 0.9 ? NaN : rough(east, north);
  const base = write(
    { epsg: 4326, corner: [10.25, 46.99], cell: 1 / 3600, columns: 300, rows: 220 },
    (lon, lat) => 500 + 9 * Math.sin(lon * 4e3 + lat * 3e3),
  );
  const sheets = [
    write(grid(0.37, 0.11, 1.5, 120), holed),
    write(grid(150.37, 30.11, 1.5, 90), (east, north) => holed(east, north) + 1),
  ];
  const added = write(grid(0.37 - 1.5 * 2603, 0.11 - 1.5 * 1801, 1.5, 30), rough);
  for (const beneath of [[], [base]]) {
    const options = { minZoom: 18, maxZoom: 18 };
    const [before, after] = [
      await tilerOf(context, [...sheets, ...beneath], options),
      await tilerOf(context, [added, ...sheets, ...beneath], options),
    ];
    for (const tile of (await tilerOf(context, sheets, options)).tiles())
      assert.deepEqual(await after.pixels(tile), await before.pixels(tile));
  }
});

test(
  "of a cloud-optimised GeoTIFF at a URL, a low tile reads an overview and a deep one a few blocks",
  needsGdal,
  async (context) => {
    const path = sheetWriter(context)(grid(0, 0, 2, 1024), slope);
    gdal("gdal_translate", [
      "-of",
      "COG",
      "-co",
      "BLOCKSIZE=128",
      "-co",
      "COMPRESS=NONE",
      "-co",
      "RESAMPLING=AVERAGE",
      path,
      `${path}.cog`,
    ]);
    const file = readFileSync(`${path}.cog`);
    let sent = 0;
    const { url } = await serveAnswers(context, ({ pathname }, request) => {
      const answer = pathname === "/dem.tif" ? rangeOf(file, request) : [404, ""];
      sent += answer[1].length;
      return answer;
    });
    const [remote, local] = [await tilerOf(context, `${url}/dem.tif`), await tilerOf(context, path)];
    for (const z of [12, 18]) {
      const tile = tileAt(z, ...local.toLonLat(0, 0));
      near(await heightsOf(remote, tile), await heightsOf(local, tile), 0.01);
    }
    assert.ok(sent < file.length / 5, `${sent} of ${file.length} bytes`);
  },
);

test("sheets on several grids cannot be moved as one", async (context) => {
  const write = sheetWriter(context);
  const sheets = [2, 5].map((cell) => write(grid(0, 0, cell, 9), slope));
  await rejectsCode(
    createMapTiler(sheets, { center: [0, 0] }),
    "invalid_argument",
    /center can move one grid/,
  );
});

test("a grid of cells that goes right round the Earth has no trench where its ends meet", async (context) => {
  const write = sheetWriter(context);
  const wave = (lon) => 2000 + 1000 * Math.sin((lon * Math.PI) / 18);
  for (const [west, columns] of [
    [-179.5, [255, 0]],
    [0.5, [127, 128]],
  ]) {
    const world = write({ epsg: 4326, corner: [west, 4.5], cell: 1, columns: 360, rows: 10 }, wave);
    const tiler = await tilerOf(context, world, { maxZoom: 8 });
    for (const x of columns) {
      for (const [i, height] of (await heightsOf(tiler, { z: 8, x, y: 128 })).entries())
        near(height, wave(((x + ((i % 64) + 0.5) / 64) / 256) * 360 - 180), 2);
    }
  }
});

test("the tiles in the cell between two sheets that abut are made", async (context) => {
  const write = sheetWriter(context);
  const countOf = async (...grids) =>
    (
      await tilerOf(
        context,
        grids.map((each) => write({ epsg: 4326, cell: 1, rows: 2, ...each }, () => 100)),
        { maxZoom: 11 },
      )
    ).count;
  assert.equal(
    await countOf({ corner: [10, 1], columns: 2 }, { corner: [12, 1], columns: 2 }),
    await countOf({ corner: [10, 1], columns: 4 }),
  );
});

test("center places a terrain that has no place among sheets that have one", async (context) => {
  const land = sheetWriter(context)(
    { epsg: 4326, corner: [10.98, 47.02], cell: 1e-3, columns: 41 },
    () => 500,
  );
  const { path } = commandFolder(context, {
    "hill.tif": writeTiff(new Float32Array(33 * 33).fill(700), { width: 33, pixelScale: [10, 10, 0] }),
  });
  const tiler = await tilerOf(context, [path("hill.tif"), land], { center: [11, 47], maxZoom: 19 });
  near(tiler.tileJson.bounds, [10.98, 46.98, 11.02, 47.02], 1e-4);
  near((await heightsOf(tiler, tileAt(19, 11, 47)))[0], 700, 0.01);
  near((await heightsOf(tiler, tileAt(16, 11.015, 47.01)))[0], 500, 0.01);
});
