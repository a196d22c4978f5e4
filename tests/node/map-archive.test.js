/** The `pmtiles` package reads what `writePmtiles` writes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Compression, PMTiles, TileType } from "pmtiles";
import { createMapTiler, writePmtiles } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { fieldOfShares, ramp } from "../support/map-tiles.js";
import { seeded } from "../support/random.js";

const BOUNDS = [-70.5, -33.25, -70, -33];

async function archiveOf(tiler) {
  const pieces = [];
  const bytes = new Uint8Array(await writePmtiles(tiler, (piece, offset) => pieces.push([piece, offset])));
  for (const [piece, offset] of pieces) bytes.set(piece, offset);
  const getBytes = async (offset, length) => ({ data: bytes.slice(offset, offset + length).buffer });
  return new PMTiles({ getKey: () => "archive", getBytes });
}

test("an archive has the tiler's tiles, zooms, bounds and credit", async (context) => {
  const settings = { bounds: BOUNDS, tileSize: 64, minZoom: 3, name: "Andes", attribution: '© "Ñ" <a>' };
  const tiler = await createMapTiler(fieldOfShares(65, ramp), settings);
  context.after(() => tiler.dispose());
  const archive = await archiveOf(tiler);
  const header = await archive.getHeader();
  near([header.minLon, header.minLat, header.maxLon, header.maxLat], BOUNDS, 1e-7);
  assert.deepEqual(
    [header.minZoom, header.maxZoom, header.tileType, header.tileCompression, header.numAddressedTiles],
    [3, tiler.tileJson.maxzoom, TileType.Png, Compression.None, tiler.count],
  );
  const { name, attribution, encoding } = await archive.getMetadata();
  assert.deepEqual([name, attribution, encoding], ["Andes", settings.attribution, "mapbox"]);
  for await (const [{ z, x, y }, png] of tiler.pngs())
    assert.deepEqual(new Uint8Array((await archive.getZxy(z, x, y)).data), png);
  assert.equal(await archive.getZxy(5, 0, 0), undefined);
});

test("equal tiles are stored once", async (context) => {
  const settings = { bounds: BOUNDS, tileSize: 64, maxZoom: 12, fill: 7 };
  const tiler = await createMapTiler(
    fieldOfShares(2, () => 7),
    settings,
  );
  context.after(() => tiler.dispose());
  const header = await (await archiveOf(tiler)).getHeader();
  assert.equal(header.numTileContents, 1);
  assert.ok(header.numTileEntries < header.numAddressedTiles);
});

test("more entries than the root directory holds go into leaves", async () => {
  const random = seeded(4);
  const tiles = Array.from({ length: 9000 }, (_, i) => ({
    z: 20,
    x: 100 * i,
    y: Math.floor(random() * 2 ** 20),
  }));
  const bytesOf = ({ x, y }) => new TextEncoder().encode(`${x} ${y}`);
  const archive = await archiveOf({
    tileJson: { minzoom: 20, maxzoom: 20, bounds: BOUNDS, center: [0, 0, 20] },
    tiles: () => tiles,
    pngs: (wanted) => wanted.map((tile) => [tile, bytesOf(tile)]),
  });
  assert.ok((await archive.getHeader()).leafDirectoryLength > 16384);
  for (const tile of tiles.filter((_, i) => i % 40 === 0))
    assert.deepEqual(new Uint8Array((await archive.getZxy(20, tile.x, tile.y)).data), bytesOf(tile));
});

test("a wrong argument is refused", async () => {
  await rejectsCode(
    writePmtiles({}, () => 0),
    "invalid_argument",
    /MapTiler/,
  );
  await rejectsCode(writePmtiles({ pngs() {} }, "a.pmtiles"), "invalid_argument", /write/);
});
