/** Globes as the real CesiumJS reads and draws them. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { needsBrowser, pictureOf } from "../support/browser.js";
import { commandFolder } from "../support/command.js";
import { coarseAt, FAR, FINE, layeredSheets, LIFT } from "../support/depths.js";
import { CELLS, degreesOf, GLOBE, heightIn, sheetOf, ZOOM } from "../support/globes.js";
import { seeded } from "../support/random.js";
import { writeTiff } from "../support/tiff-writer.js";
import { showGlobe } from "./cesium-page.js";
import * as checks from "./cesium-tiles.js";

const { Cesium, errorOf, openGlobe, sagOf } = checks;
const { Cartesian3, Cartographic, Ellipsoid, EllipsoidalOccluder } = Cesium;
const OFFSET = 47.3;

const hills = (lon, lat) =>
  600 + 900 * Math.sin(lon * 7) * Math.cos(lat * 9) + 30 * Math.sin(lon * 91 + lat * 57);

async function globeOf(context, sheets, ...flags) {
  const folder = commandFolder(context, Object.fromEntries(sheets.map(({ file }, i) => [`${i}.tif`, file])));
  const names = sheets.map((_, i) => `${i}.tif`);
  const { status, stderr } = folder.run("tile", ...names, "globe", ...GLOBE, ...flags);
  assert.equal(status, 0, stderr);
  return { path: folder.path("globe"), ...(await openGlobe(context, folder.path("globe"))) };
}

test("a globe of two islands, one of them across the date line", async (suite) => {
  // The first ends a sample short of a tile's southern edge, and crosses the edge between the two roots.
  const sheets = [sheetOf([-40, 3990, 90, 4095], hills), sheetOf([16_350, 9700, 16_410, 9750], hills)];
  const { provider, tiles, layer } = await globeOf(
    suite,
    sheets,
    "--height-offset",
    `${OFFSET}`,
    "--max-error",
    "12",
  );
  const leaves = tiles.filter(({ z }) => z === ZOOM);

  await suite.test("lists exactly the tiles that it has, which are both roots and few besides", () => {
    const listed = layer.available.flatMap((ranges, z) =>
      ranges.flatMap(({ startX, startY, endX, endY }) =>
        Array.from({ length: (endX - startX + 1) * (endY - startY + 1) }, (_, i) => {
          const width = endX - startX + 1;
          return `${z}/${startX + (i % width)}/${2 ** z - 1 - startY - Math.floor(i / width)}`;
        }),
      ),
    );
    assert.deepEqual(listed.sort(), tiles.map(({ name }) => name).sort());
    assert.deepEqual(layer.available[0], [{ startX: 0, startY: 0, endX: 1, endY: 0 }]);
    assert.equal(leaves.length, 3 * 3 + 2 * 2);
    for (const { z, x, y } of tiles) assert.equal(provider.getTileDataAvailable(x, y, z), true);
    assert.equal(provider.getTileDataAvailable(100, 60, ZOOM), false);
  });

  await suite.test("has triangles that cover each tile once, inside true bounds", () => {
    tiles.forEach(checks.assertCoversItsSquare);
    tiles.forEach(checks.assertBounded);
  });

  await suite.test("has the same vertices, heights and normals on both sides of every edge", () => {
    assert.ok(checks.assertEdgesMatch(tiles, OFFSET) > 25);
  });

  await suite.test("keeps every sample within its zoom's bound, and uses most of it", () => {
    assert.equal(layer.maxError[ZOOM], 12);
    const truth = (lon, lat) => heightIn(sheets, lon, lat) + OFFSET;
    const shares = tiles.map((tile) => errorOf(tile, CELLS, truth) / layer.maxError[tile.z]);
    assert.ok(Math.max(...shares) <= 1 && Math.max(...shares) > 0.8, `${Math.max(...shares)}`);
    for (const { vertices } of leaves) assert.ok(vertices.length < 0.7 * CELLS ** 2);
  });

  await suite.test(
    "gives sampleTerrain heights within the bound, and the sea exactly, at any zoom",
    async () => {
      const places = [-31, -1, 0, 17, 64, 80].flatMap((x) => [4001, 4032, 4077].map((y) => degreesOf(x, y)));
      places.push(degreesOf(16_370, 9720), degreesOf(-16_375, 9733));
      const positions = () => places.map((place) => Cartographic.fromDegrees(...place));
      const expected = places.map(
        (place) => hills(place[0] < -90 ? place[0] + 360 : place[0], place[1]) + OFFSET,
      );
      const heights = (sampled) => sampled.map(({ height }) => height);
      near(heights(await Cesium.sampleTerrain(provider, ZOOM, positions())), expected, 12);
      near(heights(await Cesium.sampleTerrainMostDetailed(provider, positions())), expected, 12);
      // These lie in no tile of the deepest zoom, so a parent answers whose error is up to kilometres.
      const sea = [-3, -1.5, -0.8, 1.5, 2.9].flatMap((lon) =>
        [43.5, 44.2, 45.4, 47].map((lat) => [lon, lat]),
      );
      const sampled = await Cesium.sampleTerrainMostDetailed(
        provider,
        sea.map((place) => Cartographic.fromDegrees(...place)),
      );
      near(
        heights(sampled),
        sea.map(() => OFFSET),
        0.001,
      );
    },
  );

  await suite.test("follows the curve of the Earth to within each zoom's bound", () => {
    for (const tile of tiles) assert.ok(sagOf(tile) <= layer.maxError[tile.z], tile.name);
  });

  await suite.test("hides a root only from where none of it can be seen", () => {
    const [east] = tiles.filter(({ z, x }) => z === 0 && x === 1);
    const isSeen = (lon, height) =>
      new EllipsoidalOccluder(
        Ellipsoid.WGS84,
        Cartesian3.fromDegrees(lon, 0, height),
      ).isScaledSpacePointVisible(east.data._horizonOcclusionPoint);
    // From 100 km up, the horizon is 10.1° away.
    assert.deepEqual(
      [90, 1, -10, -10.3, -90].map((lon) => isSeen(lon, 100_000)),
      [true, true, true, false, false],
    );
  });
});

test("rough ground on a grid of its own is within the bound of that grid's triangles", async (context) => {
  const [side, pitch, west, north, random] = [90, 1 / 77, 7.6, 45.2, seeded(5)];
  const metres = Float32Array.from({ length: side ** 2 }, () => 500 + 200 * random());
  const tiepoint = [0, 0, 0, west - pitch / 2, north + pitch / 2, 0];
  const keys = { model: 2, geographic: 4326 };
  const file = writeTiff(metres, { width: side, pixelScale: [pitch, pitch, 0], tiepoint, keys });
  const { tiles } = await globeOf(context, [{ file }], "--max-error", "5");
  function onTriangles(lon, lat) {
    const [x, y] = [(lon - west) / pitch, (north - lat) / pitch];
    const [u, v] = [x % 1, y % 1];
    const [a, b, c, d] = [0, 1, side, side + 1].map((i) => metres[Math.floor(y) * side + Math.floor(x) + i]);
    return u + v <= 1 ? a + u * (b - a) + v * (c - a) : d + (1 - v) * (b - d) + (1 - u) * (c - d);
  }
  const inside = tiles.find(({ name }) => name === `${ZOOM}/267/64`);
  const error = errorOf(inside, CELLS, onTriangles);
  assert.ok(error <= 5, `${error} m`);
});

test("where a coarser sheet ends early, its last zoom answers, and edges meet within their bound", async (context) => {
  const { run, path } = commandFolder(context, layeredSheets());
  const flags = "--tile-format quantized-mesh --tile-size 64 --jobs 1".split(" ");
  assert.equal(run("tile", "fine.tif", "coarse.tif", "globe", ...flags).stderr, "");
  const { provider, tiles, layer } = await openGlobe(context, path("globe"));
  const places = [FAR, FINE].map((place) => Cartographic.fromDegrees(...place));
  const zooms = places.map((place) => provider.availability.computeMaximumLevelAtPosition(place));
  assert.deepEqual(zooms, [10, 15]);
  const [far, fine] = await Cesium.sampleTerrainMostDetailed(provider, places);
  near(far.height, coarseAt(...FAR), layer.maxError[10]);
  near(fine.height, coarseAt(...FINE) + LIFT, layer.maxError[15]);
  tiles.forEach(checks.assertCoversItsSquare);
  const named = new Map(tiles.map((tile) => [tile.name, tile]));
  for (const { z, x, y, name, edge } of tiles) {
    const theirs = named
      .get(`${z}/${x + 1}/${y}`)
      ?.edge("west")
      .toSorted((a, b) => a.v - b.v);
    for (const { v, height } of theirs ? edge("east") : []) {
      const next = Math.max(
        theirs.findIndex((each) => each.v >= v),
        1,
      );
      const [a, b] = theirs.slice(next - 1);
      near(height, a.height + ((b.height - a.height) * (v - a.v)) / (b.v - a.v), layer.maxError[z], name);
    }
  }
});

test("normals are those of the ground, inside tiles and on their edges, in leaves and in parents", async (context) => {
  const swell = (lon, lat) => 5000 + 2500 * Math.sin(lon * 4) + 2500 * Math.sin(lat * 5);
  const sheet = sheetOf([630, 3960, 780, 4110], swell);
  const { tiles } = await globeOf(context, [sheet], "--max-error", "2");
  const [[west, north], [east, south]] = [degreesOf(638, 3966), degreesOf(770, 4100)];
  const at = (lon, lat) => Cartesian3.fromDegrees(lon, lat, swell(lon, lat));
  const tangent = (to, from) => Cartesian3.subtract(to, from, new Cartesian3());
  const angles = tiles
    .filter(({ z }) => z >= ZOOM - 1)
    .flatMap(({ vertices }) => vertices)
    .filter(({ lon, lat }) => lon > west && lon < east && lat > south && lat < north)
    .map(({ lon, lat, normal }) => {
      const sides = [
        tangent(at(lon + 1e-4, lat), at(lon - 1e-4, lat)),
        tangent(at(lon, lat + 1e-4), at(lon, lat - 1e-4)),
      ];
      return (Cartesian3.angleBetween(normal, Cartesian3.cross(...sides, new Cartesian3())) * 180) / Math.PI;
    });
  // The ground tilts by up to 10°, and a byte's step is about 1°.
  assert.ok(angles.length > 1000 && Math.max(...angles) < 2, `${Math.max(...angles)}°`);
});

test("CesiumJS draws a mountain from near, and a round Earth from far", needsBrowser, async (context) => {
  const [lon, lat] = degreesOf(704, 4032);
  const cone = (x, y) =>
    Math.max(9000 - 30_000 * Math.hypot((x - lon) * Math.cos((lat * Math.PI) / 180), y - lat), 0);
  const { path } = await globeOf(context, [sheetOf([654, 3992, 754, 4072], cone)]);
  const { look, complaints } = await showGlobe(context, path, 128, 128);

  // The view is 60° wide, and the Earth fills 2 asin(R / (R + h)) of it.
  const far = pictureOf((await look([lon, 0, 20e6])).png);
  const radius = Math.tan(Math.asin(6.37 / 26.38)) / Math.tan(Math.PI / 6) / 2;
  near(
    far.share(([red, , blue]) => blue - red < 100),
    Math.PI * radius ** 2,
    0.005,
  );

  const { png, ground } = await look([lon, lat, 60_000]);
  near(ground[2], 9000, 300);
  const [westFace, plain, eastFace] = [
    [40, 64],
    [2, 2],
    [88, 64],
  ].map(([x, y]) => pictureOf(png).at(x, y)[0]);
  assert.ok(westFace > plain + 20 && plain > eastFace + 20, `${westFace} ${plain} ${eastFace}`);
  assert.deepEqual(complaints, []);
});
