import assert from "node:assert/strict";
import { test } from "node:test";
import { createMapTiler, loadPyramid, measureHeightfield, openPyramidSource } from "terrane";
import { TileRuns } from "../../dist/lib/open/pyramid/tile-runs.js";
import { near } from "../support/assert.js";
import { dataPath, needsData } from "../support/data.js";
import { makeField } from "../support/fields.js";
import { boundsOf, TEMPLATE, tileFetch, tilePng } from "../support/pyramids.js";
import { seeded } from "../support/random.js";
import { folderOf } from "../support/view.js";

async function boundsIn(location, options) {
  const source = await openPyramidSource(location, options);
  source.dispose();
  return source.info.bounds;
}

const lineage = ([z, x, y], from) =>
  Array.from({ length: z - from + 1 }, (_, up) => [z - up, x >> up, y >> up]);
const filesOf = (addresses, heightOf = () => 500) =>
  Object.fromEntries(
    addresses.map((each) => [`${each.join("/")}.png`, tilePng(each, { heightOf, side: 16 })]),
  );
const TOWN = [14, 8710, 5740];

/** The files that the tiler makes of a plateau, but for its TileJSON. */
async function tiled(bounds, minZoom, maxZoom) {
  const plateau = makeField(9, 9, () => 0.5, { base: 800, height: 400 });
  const tiler = await createMapTiler(plateau, { bounds, minZoom, maxZoom, tileSize: 64, workers: 0 });
  const files = {};
  for (const tile of tiler.tiles()) files[`${tile.z}/${tile.x}/${tile.y}.png`] = await tiler.png(tile);
  tiler.dispose();
  return files;
}

/** Degrees of longitude in some pixels of a 64-pixel tile. */
const pixels = (count, zoom) => (count * 360) / 64 / 2 ** zoom;

test("one detailed town does not hide the rest of a folder, or of a listing that is given", async (t) => {
  const addresses = [...lineage(TOWN, 0), [10, 545, 358], [10, 544, 359], [10, 545, 359]];
  near(await boundsIn(folderOf(t, filesOf(addresses))), boundsOf([9, 272, 179]), 1e-9);
  const tiles = addresses.map(([z, x, y]) => ({ z, x, y }));
  const fetch = tileFetch({ heightOf: () => 500, side: 16 });
  near(await boundsIn(TEMPLATE, { tiles, fetch }), boundsOf([9, 272, 179]), 1e-9);
});

test("a download of one place from a map of the world has that place's bounds", async (t) => {
  for (const from of [0, 8])
    near(await boundsIn(folderOf(t, filesOf(lineage(TOWN, from)))), boundsOf(TOWN), 1e-9);
});

test("tiles of nothing but fill at low zooms do not widen a folder", async (t) => {
  const files = {
    ...filesOf(lineage(TOWN, 0)),
    ...filesOf(
      [
        [1, 0, 0],
        [1, 0, 1],
        [5, 3, 3],
      ],
      () => 0,
    ),
  };
  near(await boundsIn(folderOf(t, files), { encoding: "terrarium" }), boundsOf(TOWN), 1e-9);
});

test("a tiling that has lost its TileJSON is stitched without the fill round it, even across the date line", async (t) => {
  for (const bounds of [
    [11.3, 47.1, 11.8, 47.4],
    [179.7, -17.2, -179.8, -16.8],
  ]) {
    const folder = folderOf(t, await tiled(bounds, 0, 10));
    near(await boundsIn(folder), bounds, pixels(2, 10));
    const { min, max } = measureHeightfield(await loadPyramid(folder));
    near([min, max], [1000, 1000], 0.06);
  }
});

test("ground that shares its one tile with a detailed town is found from its pixels", async (t) => {
  const region = [11.3, 47.1, 11.8, 47.4];
  const files = { ...(await tiled(region, 0, 9)), ...(await tiled([11.38, 47.25, 11.41, 47.27], 10, 13)) };
  near(await boundsIn(folderOf(t, files)), region, pixels(4, 9));
});

test("a real sparse folder's bounds are the degree square that it was made from", needsData, async () => {
  near(await boundsIn(dataPath("terrain-rgb/innsbruck")), [11, 47, 12, 48], 0.015);
});

test("the tiles of a zoom are held as runs, whatever their order", () => {
  const random = seeded(7);
  const [tiles, plain] = [new TileRuns(5), new Set()];
  for (let i = 0; i < 150; i++) {
    const [x, y] = [Math.floor(random() * 4), Math.floor(random() * 32)];
    tiles.add({ z: 5, x, y });
    plain.add(32 * x + y);
  }
  const sorted = [...plain].sort((a, b) => a - b);
  assert.deepEqual([tiles.count, Array.from(tiles, ({ x, y }) => 32 * x + y)], [plain.size, sorted]);
  for (let i = 0; i < 160; i++) assert.equal(tiles.has({ z: 5, x: i >> 5, y: i & 31 }), plain.has(i));
});
