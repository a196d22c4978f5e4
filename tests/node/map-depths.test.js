/** Pyramids whose coarser sheets end at a lower zoom than the finest. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { buildPyramid, buildShard, createMapTiler, mergeShards, writePmtiles } from "terrane";
import { validate } from "terrane/validate";
import { near } from "../support/assert.js";
import { commandFolder } from "../support/command.js";
import { coarseAt, FAR, FINE, fineSheet, layeredSheets, LIFT } from "../support/depths.js";
import { decodeTile, pixelsOf, tileAt } from "../support/map-tiles.js";
import { archiveIn } from "../support/survey.js";

/** With tiles of 64 pixels, the fine sheet needs zoom 16, and the coarse one 11. */
const SETTINGS = { tileSize: 64, encoding: "terrarium" };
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

test("a wide coarse sheet ends at its own zoom, and every tile has all of its ground", async (context) => {
  const [folder, notes] = [commandFolder(context, layeredSheets()), []];
  const pyramid = await withTiler(folder, { onNote: ({ code }) => notes.push(code) }, buildPyramid);
  assert.deepEqual(notes, ["zooms_uneven"]);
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

test("coarser sheets go to the deepest zoom where that is cheap, or asked for", async (context) => {
  const folder = commandFolder(context, layeredSheets());
  const depthAtFar = (settings) =>
    withTiler(folder, settings, (tiler) => {
      const tiles = tiler.tiles();
      assert.equal(tiles.length, tiler.count);
      return tiles.findLast((tile) => labelOf(tile) === labelOf(tileAt(tile.z, ...FAR))).z;
    });
  assert.equal(await depthAtFar({}), 11);
  assert.equal(await depthAtFar({ coarseSheets: "deep" }), 16);
  assert.equal(await depthAtFar({ maxZoom: 13 }), 13);
  assert.equal(await depthAtFar({ maxZoom: 13, coarseSheets: "shallow" }), 11);
  assert.equal(await depthAtFar({ maxZoom: 17 }), 12);
  assert.equal(await depthAtFar({ minZoom: 12 }), 12);
});

test("shards, and reruns after a fine sheet comes and moves, give the bytes of a fresh run", async (context) => {
  const [folder, store] = [commandFolder(context, layeredSheets()), memoryStore()];
  const run = (options) =>
    withTiler(folder, {}, async (tiler) => {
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
  await withTiler(folder, {}, async (tiler) => {
    for (const [i, each] of shards.entries()) {
      const { count } = await buildShard(tiler, { shard: [i + 1, 3], store: each });
      near(count / fresh.count, 1 / 3, 0.17);
    }
  });
  assert.deepEqual(await bytesOf(await mergeShards(shards)), fresh.bytes);
});
