import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { PNG } from "pngjs";
import { loadPyramid, memoryUsage, openPyramid, TerrainQuery } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { dataPath, needsData, readData, truth } from "../support/data.js";
import { RGB, writePng } from "../support/png-writer.js";
import {
  absent,
  boundsOf,
  EQUATOR,
  PNG16_RANGE,
  SMALL,
  TEMPLATE,
  tileFetch,
  toLonLat,
} from "../support/pyramids.js";

const metresAt = (field, x, z) => field.base + field.heights[z * field.resolution + x] * field.height;
const CORNER = [10, 544, 358];
/** Every encoding holds it exactly. */
const ramp = SMALL.heightOf;
const area = { minZoom: 9, maxZoom: 10, bounds: boundsOf(CORNER, 2) };

test("one ramp is the same surface from tiles of 256, 257, 258 and 512, in each encoding", async () => {
  const shares = [0.001, 0.4, 0.9995, 1, 1.0005, 1.7, 1.999];
  const places = shares.flatMap((u) => shares.map((v) => [(544 + u) / 1024, (358 + v) / 1024]));
  const points = places.map((place) => toLonLat(...place));
  const cases = [
    [256, "terrarium"],
    [257, "terrain-rgb"],
    [258, "png16"],
    [512, "terrarium"],
  ];
  for (const [side, encoding] of cases) {
    const fetch = tileFetch({ heightOf: ramp, side, encoding });
    const settings = { ...area, minZoom: 10, fetch, ...(encoding === "png16" && PNG16_RANGE) };
    const stream = await openPyramid(TEMPLATE, settings);
    assert.deepEqual([stream.info.encoding, stream.info.tileSize], [encoding, side]);
    const expected = places.map((place) => ramp(...place));
    near(await stream.elevations(points), expected, 1e-3, `elevations of ${side}`);

    const query = new TerrainQuery(await loadPyramid(TEMPLATE, settings));
    stream.update({ x: 0, y: 30000, z: 0, viewHeight: 100 });
    await stream.idle();
    for (const [i, point] of points.entries()) {
      const world = stream.fromLonLat(...point);
      near(stream.heightAt(...world), expected[i], 1e-3, `the drawn height of ${side}`);
      if (Math.hypot(...world) < 15000) near(query.heightAt(...world), expected[i], 1e-3, `stitched ${side}`);
    }
    query.dispose();
    stream.dispose();
  }
});

test("a stitched field has the tiles' own samples, and says where they lie", async () => {
  for (const [side, samples, inset] of [
    [16, 32, 0.5],
    [17, 33, 0],
    [18, 32, 0.5],
  ]) {
    const field = await loadPyramid(TEMPLATE, { ...area, fetch: tileFetch({ heightOf: ramp, side }) });
    assert.deepEqual([field.resolution, field.resolutionZ, field.holes], [samples, undefined, undefined]);
    const [first, last] = [inset / 16, 2 - inset / 16];
    const edges = [544 + first - 512, 512 - 358 - last, 544 + last - 512, 512 - 358 - first];
    assert.equal(field.geo.crs, "EPSG:3857");
    near(
      field.geo.bounds,
      edges.map((tiles) => (tiles * EQUATOR) / 1024),
      1e-6,
    );
    const latitude = (toLonLat(0, 359 / 1024)[1] * Math.PI) / 180;
    near(field.size, (((last - first) * EQUATOR) / 1024) * Math.cos(latitude), 1e-6);
    near(field.origin, [-field.size / 2, -field.size / 2], 1e-6);
    near(metresAt(field, 0, 0), ramp((544 + first) / 1024, (358 + first) / 1024), 1e-4);
  }
});

test("bounds crop it, maxResolution chooses the zoom, and it crosses the date line", async () => {
  const fetch = tileFetch({ heightOf: ramp, side: 16 });
  const bounds = [...toLonLat(544.5 / 1024, 358.5 / 1024), ...toLonLat(545.25 / 1024, 358.25 / 1024)];
  const part = await loadPyramid(TEMPLATE, { ...area, bounds, fetch });
  assert.deepEqual([part.resolution, part.resolutionZ], [14, 6]);
  near(metresAt(part, 0, 0), ramp((544 + 7.5 / 16) / 1024, (358 + 3.5 / 16) / 1024), 1e-4);
  assert.equal((await loadPyramid(TEMPLATE, { ...area, fetch, maxResolution: 31 })).resolution, 16);

  const across = tileFetch({ heightOf: (x) => ((x + 0.5) % 1) * 1024, side: 16 });
  const field = await loadPyramid(TEMPLATE, { bounds: [135, 0, -135, 40], maxZoom: 3, fetch: across });
  assert.equal(field.resolution, 32);
  for (let x = 0; x < 32; x++) near(metresAt(field, x, 0), 384 + 8 * (x + 0.5), 1e-4);
});

test("a missing tile comes from its ancestor, or else is a hole; a broken one is an error", async () => {
  const load = (answer, more) =>
    loadPyramid(TEMPLATE, { ...area, fetch: tileFetch({ heightOf: ramp, side: 16, answer }), ...more });
  const lacksOne = (name) => name === "10/545/358" && absent();
  const [before, notes] = [memoryUsage().liveBytes, []];
  const [whole, filled] = [await load(), await load(lacksOne, { onNote: (note) => notes.push(note) })];
  near(filled.heights, whole.heights, 1e-6);
  assert.deepEqual(
    notes.map(({ code }) => code),
    ["format_guessed", "tile_missing"],
  );
  const { holes } = await load(lacksOne, { minZoom: 10 });
  assert.deepEqual(
    [...holes],
    Array.from(holes, (_, i) => Number(i % 32 >= 16 && i < 16 * 32)),
  );

  const oblong = writePng({ width: 4, height: 2, depth: 8, type: RGB, pixelOf: () => [128, 0, 0] });
  for (const [body, code] of [
    ["<html>", "unknown_format"],
    ["", "unknown_format"],
    [oblong, "pyramid_invalid"],
  ])
    await rejectsCode(
      load((name) => name === "10/545/359" && new Response(body)),
      code,
      /10\/545\/359\.png/,
    );
  const breaksOne = (name) => name === "10/545/358" && new Response("<html>");
  assert.deepEqual(await load(breaksOne, { skipDamaged: true, onNote: (note) => notes.push(note) }), filled);
  assert.match(notes.find(({ code }) => code === "tile_damaged").file, /10\/545\/358\.png$/);
  await rejectsCode(load(absent), "not_found", /Found no tile from zoom 9 to 10/);
  await rejectsCode(load(undefined, { zoom: 11 }), "out_of_range", /zoom must be from 9 to 10/);
  await rejectsCode(load(undefined, { maxZoom: 21, zoom: 21 }), "limit_exceeded", /65536 x 65536/);
  await rejectsCode(load(undefined, { encoding: "png16" }), "ambiguous_input", /min and max/);
  await rejectsCode(load(undefined, { signal: AbortSignal.abort() }), "aborted");
  const grey = tileFetch({ heightOf: ramp, side: 16, encoding: "png16" });
  await rejectsCode(load(undefined, { fetch: grey }), "ambiguous_input", /Set encoding/);
  assert.equal(memoryUsage().liveBytes, before);
});

/** The digest of the colours that are nearest to a field's heights, and the most metres between the two. */
function asColors({ base, height, heights }, encoding) {
  const [zero, steps] = encoding === "terrarium" ? [32768, 256] : [10000, 10];
  const colors = new Uint8Array(3 * heights.length);
  let worst = 0;
  for (let i = 0; i < heights.length; i++) {
    const exact = (base + heights[i] * height + zero) * steps;
    const code = Math.round(exact);
    worst = Math.max(worst, Math.abs(exact - code) / steps);
    for (let channel = 0; channel < 3; channel++) colors[3 * i + channel] = code >> (16 - 8 * channel);
  }
  return { worst, digest: createHash("sha256").update(colors).digest("hex") };
}

test(
  "every pixel of every real tile has the height that GDAL read, to 2^-23 of its range",
  needsData,
  async () => {
    const tiles = truth().flatMap((row) => {
      const [, folder, ...address] = /^(.*)\/(\d+)\/(\d+)\/(\d+)\.\w+$/.exec(row.file) ?? [];
      return folder ? [{ row, folder, address: address.map(Number) }] : [];
    });
    assert.ok(tiles.length > 50);
    for (const { row, folder, address } of tiles) {
      const archive = readData("pmtiles/bad_schandau_z10-11.pmtiles");
      for (const location of folder.startsWith("webp") ? [dataPath(folder), archive] : [dataPath(folder)]) {
        const [zoom, side] = [address[0], Number(row.width)];
        const field = await loadPyramid(location, { minZoom: zoom, zoom, bounds: boundsOf(address) });
        const { worst, digest } = asColors(field, row.encoding);
        assert.deepEqual([field.resolution, digest], [side, row.samples_sha256], row.file);
        near(worst, 0, field.height * 2 ** -23, row.file);
        near([field.base, field.base + field.height], [Number(row.min), Number(row.max)], 1e-6, row.file);
      }
    }
  },
);

test("four real tiles stitch to the pixels that pngjs reads", needsData, async () => {
  const field = await loadPyramid(dataPath("terrain-rgb/innsbruck"), {
    bounds: boundsOf([12, 2178, 1434], 2),
  });
  for (const [x, y] of [
    [0, 0],
    [1, 0],
    [0, 1],
    [1, 1],
  ]) {
    const { data } = PNG.sync.read(readData(`terrain-rgb/innsbruck/12/${2178 + x}/${1434 + y}.png`));
    for (let i = 0; i < 512 * 512; i += 7) {
      const metres = data.readUIntBE(4 * i, 3) / 10 - 10000;
      near(metresAt(field, 512 * x + (i % 512), 512 * y + (i >> 9)), metres, field.height * 2 ** -23);
    }
  }
});
