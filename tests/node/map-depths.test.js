/** Pyramids whose coarser sheets end at a lower zoom than the finest. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { buildPyramid, buildShard, createMapTiler, mergeShards, writePmtiles } from "terrane";
import { validate } from "terrane/validate";
import { near, rejectsCode } from "../support/assert.js";
import { commandFolder } from "../support/command.js";
import { coarseAt, FAR, FINE, fineSheet, layeredSheets, LIFT } from "../support/depths.js";
import { decodeTile, pixelsOf, tileAt } from "../support/map-tiles.js";
import { archiveIn } from "../support/survey.js";
import { writeTiff } from "../support/tiff-writer.js";

/** With tiles of 64 pixels, the fine sheet needs zoom 16, and the coarse one 11. */
const SETTINGS = { tileSize: 64, encoding: "terrarium" };
const SHALLOW = { coarseSheets: "shallow" };
const labelOf = ({ z, x, y }) => `${z}/${x}/${y}`;

function memoryStore() {
  const files = new Map();
  return {
    read: (name, offset = 0, length = Infinity) => files.get(name)?.subarray(offset, offset + length),
    append: (name, bytes) => files.set(name, Buffer.concat([files.get(name) ?? Buffer.of(), bytes])),
    remove: (name) => files.delete(name),
  };
}

async function withTiler(folder, settings, body) {
  const tiler = await createMapTiler(folder.path(""), { ...SETTINGS, ...settings });
  return Promise.resolve(body(tiler)).finally(() => tiler.dispose());
}

async function bytesOf(pyramid) {
  const pieces = [];
  const bytes = new Uint8Array(await writePmtiles(pyramid, (piece, offset) => pieces.push([piece, offset])));
  for (const [piece, offset] of pieces) bytes.set(piece, offset);
  return bytes;
}

test("a wide coarse sheet can end at its own zoom, and every tile has all of its ground", async (context) => {
  const folder = commandFolder(context, layeredSheets());
  const pyramid = await withTiler(folder, SHALLOW, buildPyramid);
  const bytes = await bytesOf(pyramid);
  const archive = archiveIn(bytes);
  const zoomsAt = async (place) => {
    const tiles = Array.from({ length: 17 }, (_, z) => tileAt(z, ...place));
    return (await Promise.all(tiles.map(({ z, x, y }) => archive.getZxy(z, x, y)))).filter(Boolean).length;
  };
  assert.deepEqual([await zoomsAt(FAR), await zoomsAt(FINE)], [12, 17]);
  assert.ok(pyramid.count < 400, `${pyramid.count} tiles`);
  for await (const { tile, read } of pyramid.tiles()) {
    if (tile.z < 9) continue;
    for (const { height, degrees } of pixelsOf(tile, decodeTile(await read(), "terrarium"))) {
      const [fromFine, fromMiddle] = [FINE, [11.25, 47.25]].map(([lon, lat]) =>
        Math.max(Math.abs(degrees[0] - lon), Math.abs(degrees[1] - lat)),
      );
      const pixel = 360 / 64 / 2 ** tile.z;
      if (fromFine < 0.008 - pixel) near(height, coarseAt(...degrees) + LIFT, 0.02, labelOf(tile));
      if (fromFine > 0.03 + pixel && fromMiddle < 0.24 - pixel)
        near(height, coarseAt(...degrees), 0.02, labelOf(tile));
    }
  }
  writeFileSync(folder.path("a.pmtiles"), bytes);
  assert.deepEqual((await validate(folder.path("a.pmtiles"), { workers: 0 })).issues, []);
});

test("coarser sheets go to the deepest zoom unless they are asked not to", async (context) => {
  const folder = commandFolder(context, layeredSheets());
  const depthAtFar = (settings) =>
    withTiler(folder, settings, (tiler) => {
      const tiles = tiler.tiles();
      assert.equal(tiles.length, tiler.count);
      return tiles.findLast((tile) => labelOf(tile) === labelOf(tileAt(tile.z, ...FAR))).z;
    });
  assert.equal(await depthAtFar({}), 16);
  assert.equal(await depthAtFar(SHALLOW), 11);
  assert.equal(await depthAtFar({ ...SHALLOW, maxZoom: 13 }), 11);
  assert.equal(await depthAtFar({ ...SHALLOW, maxZoom: 17 }), 12);
  assert.equal(await depthAtFar({ ...SHALLOW, minZoom: 12 }), 12);
});

test("a run says first how many tiles shallow coarse sheets would save, and so does its refusal", async (context) => {
  const folder = commandFolder(context, layeredSheets());
  const countOf = (settings) => withTiler(folder, settings, (tiler) => tiler.tiles().length);
  const saved = (await countOf({})) - (await countOf(SHALLOW));
  async function notesOf(settings) {
    const [notes, run] = [[], new AbortController()];
    const start = (tiler) => buildPyramid(tiler, { signal: run.signal, onProgress: () => run.abort() });
    await rejectsCode(
      withTiler(folder, { ...settings, onNote: (note) => notes.push(note) }, start),
      "aborted",
    );
    return notes.map(({ code, message }) => `${code} ${message}`).join();
  }
  assert.match(await notesOf({}), new RegExp(`^coarse_sheets_deep .*coarseSheets.* saves ${saved} tiles`));
  assert.equal(await notesOf({ coarseSheets: "deep" }), "");
  await assert.rejects(withTiler(folder, { maxZoom: 24 }, buildPyramid), {
    code: "limit_exceeded",
    message: /coarseSheets.*"shallow"/,
  });
});

test("by default no pixel is larger than a cell, at either end of a long country or on a second grid", async (context) => {
  const EQUATOR = 40_075_017;
  const sheetOf = (projected, north, rows, cell) =>
    writeTiff(new Int16Array(8 * rows), {
      width: 8,
      pixelScale: [cell, cell, 0],
      tiepoint: [0, 0, 0, 500_000, north, 0],
      keys: { model: 1, projected },
    });
  const zoomOf = (files, settings) =>
    withTiler(commandFolder(context, files), settings, (tiler) => tiler.tileJson.maxzoom);
  // Pixels of zoom 8 are 1,296 m wide at 58 degrees north, and 1,053 m at 64.5.
  const needed = Math.ceil(Math.log2((EQUATOR * Math.cos((58 * Math.PI) / 180)) / 64 / 1100));
  assert.equal(await zoomOf({ "long.tif": sheetOf(32633, 7_880_000, 1320, 1100) }), needed);
  const apart = { "a.tif": sheetOf(32635, 7_880_000, 8, 1100), "b.tif": sheetOf(32632, 6_440_000, 8, 1100) };
  assert.equal(await zoomOf(apart), needed);
  // On a globe, Web Mercator's cells are lowest in the north.
  const globe = { tileFormat: "quantized-mesh", encoding: undefined, tileSize: 64 };
  const deepest = await zoomOf({ "map.tif": sheetOf(3857, 11_400_000, 490, 7000) }, globe);
  const cell = (7000 / EQUATOR) * 360 * Math.cos((71 * Math.PI) / 180);
  assert.equal(deepest, Math.ceil(Math.log2(180 / 64 / cell)));
});

test("shards, and reruns after a fine sheet comes and moves, give the bytes of a fresh run", async (context) => {
  const [folder, store] = [commandFolder(context, layeredSheets()), memoryStore()];
  const run = (options) =>
    withTiler(folder, SHALLOW, async (tiler) => {
      const pyramid = await buildPyramid(tiler, options);
      return { made: pyramid.made, count: pyramid.count, bytes: await bytesOf(pyramid) };
    });
  const first = await run({ store });
  assert.deepEqual(await run({ store }), { ...first, made: 0 });
  let fresh;
  for (const middle of [FAR, [11.1, 47.4]]) {
    writeFileSync(folder.path("more.tif"), fineSheet(middle, -5));
    const again = await run({ store });
    fresh = await run();
    assert.deepEqual(again.bytes, fresh.bytes);
  }
  const shards = [memoryStore(), memoryStore(), memoryStore()];
  await withTiler(folder, SHALLOW, async (tiler) => {
    for (const [i, each] of shards.entries()) {
      const { count } = await buildShard(tiler, { shard: [i + 1, 3], store: each });
      near(count / fresh.count, 1 / 3, 0.17);
    }
  });
  assert.deepEqual(await bytesOf(await mergeShards(shards)), fresh.bytes);
});
