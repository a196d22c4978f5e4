import assert from "node:assert/strict";
import { test } from "node:test";
import { openPyramid } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { absent, TEMPLATE, tileFetch, toLonLat, toMap } from "../support/pyramids.js";

const RADIUS = 6371008.8;
const DEGREE_OF_EQUATOR = 111319.4908;

async function open(context, tiles, settings = { maxZoom: 8 }) {
  const fetch = tileFetch({ side: 16, ...tiles });
  const stream = await openPyramid(TEMPLATE, { fetch, ...settings });
  context.after(() => stream.dispose());
  return Object.assign(stream, { asked: fetch.asked });
}

test("a pixel's centre has its value, and between tiles the triangles join their pixels", async (t) => {
  const pixel = (column, row) => (column * 37 + row * row * 11) % 100;
  const stream = await open(
    t,
    { heightOf: (x, y) => pixel(Math.floor(x * 64), Math.floor(y * 64)) },
    { maxZoom: 2 },
  );
  const at = (column, row) => toLonLat((column + 0.5) / 64, (row + 0.5) / 64);
  const points = [at(15, 20), at(15.25, 20), at(15.5, 31.5), at(63.5, 20), [0, 89]];
  const expected = [
    pixel(15, 20),
    0.75 * pixel(15, 20) + 0.25 * pixel(16, 20),
    (pixel(16, 31) + pixel(15, 32)) / 2,
    (pixel(63, 20) + pixel(0, 20)) / 2,
  ];
  const found = await stream.elevations(points);
  near(found.subarray(0, 4), expected, 1e-4);
  assert.equal(found[4], NaN);
  assert.deepEqual(
    points.map((point) => stream.elevationAt(...point) ?? NaN),
    [...found],
  );
});

test("the deepest tile answers, whether or not the zooms are stated", async (t) => {
  const answer = (name, [z, x]) => (z < 2 || z > (x < 2 ** (z - 1) ? 3 : 5)) && absent();
  for (const settings of [{}, { maxZoom: 7 }]) {
    const stream = await open(t, { heightOf: (x, y, z) => z, answer }, settings);
    assert.equal(stream.info.minZoom, 2);
    assert.deepEqual(
      [
        ...(await stream.elevations([
          [-50, 10],
          [50, 10],
        ])),
      ],
      [3, 5],
    );
    assert.deepEqual([...(await stream.elevations([[50, 10]], { zoom: 4 }))], [4]);
    assert.deepEqual(
      new Set(
        (
          await stream.profile([
            [50, 10],
            [55, 12],
          ])
        ).elevations,
      ),
      new Set([5]),
    );
  }
});

test("a profile's distances are those of the ellipsoid, not of the map", async (t) => {
  const heightOf = (x, y) => 3000 * x + 1000 * y;
  const stream = await open(t, { heightOf }, { maxZoom: 2 });
  const lengthOf = async (...line) => (await stream.profile(line, { step: 5000 })).distances.at(-1);
  near(await lengthOf([179.5, 0], [-179.5, 0]), DEGREE_OF_EQUATOR, 0.01);
  near(await lengthOf([20, 0], [20, 90]), 10001965.729, 0.01);
  // The usual worked example of Vincenty's formulae: Flinders Peak to Buninyong.
  near(await lengthOf([144.424867889, -37.951033417], [143.926495528, -37.652821139]), 54972.271, 0.01);
  assert.equal(await lengthOf([5, 5], [5, 5]), 0);

  const line = [
    [10, 60],
    [12, 61],
    [11, 63],
  ];
  const { coordinates, distances, elevations } = await stream.profile(line, { step: 1000 });
  const points = Array.from(distances, (_, i) => [...coordinates.subarray(2 * i, 2 * i + 2)]);
  assert.deepEqual(
    points.filter(([lon]) => Number.isInteger(lon)),
    line,
  );
  for (let i = 1; i < distances.length; i++) near(distances[i] - distances[i - 1], 990, 10);
  near(
    elevations,
    points.map((point) => heightOf(...toMap(...point))),
    0.01,
  );
});

test("over flat ground, sight ends at the horizon, which refraction moves out", async (t) => {
  const stream = await open(t, { heightOf: () => 50 });
  const across = (metres, settings) =>
    stream.lineOfSight([0, 0], [metres / DEGREE_OF_EQUATOR, 0], {
      observerHeight: 100,
      targetHeight: 100,
      step: 50,
      ...settings,
    });
  const reach = 2 * Math.sqrt(2 * RADIUS * 100);
  assert.equal((await across(0.99 * reach)).visible, true);
  assert.equal((await across(1.01 * reach)).visible, false);
  assert.equal((await across(1.01 * reach, { refraction: 0.13 })).visible, true);
  const { clearance, distance, obstacle } = await across(reach / 2);
  near([clearance, distance], [75, reach / 2], 0.01);
  assert.equal(obstacle, null);
});

test("a ridge one pixel wide hides what is behind it, and a hole at an end gives no answer", async (t) => {
  const ridge = 2048 + 3;
  const heightOf = (x) => (Math.floor(x * 4096) === ridge ? 900 : x < 0.49 ? -1 : 0);
  const stream = await open(t, { heightOf }, { maxZoom: 8, nodata: -1 });
  const { visible, obstacle } = await stream.lineOfSight([0, 0], [0.6, 0], {
    observerHeight: 600,
    targetHeight: 600,
  });
  assert.equal(visible, false);
  near(obstacle.lon, toLonLat((ridge + 0.5) / 4096, 0)[0], 180 / 4096);
  assert.ok(obstacle.elevation > 500);
  assert.equal((await stream.lineOfSight([0, 0], [0.6, 0], { observerHeight: 2000 })).visible, true);
  assert.equal(await stream.lineOfSight([-5, 0], [0, 0]), null);
});

test("a question fails on a broken tile, can be aborted, and refuses bad lines", async (t) => {
  const answer = (name) =>
    name === "8/128/127" ? new Response("<html>") : name === "8/200/127" && new Promise(() => undefined);
  const stream = await open(t, { heightOf: () => 0, answer });
  await rejectsCode(stream.elevations([[0.7, 0.7]]), "unknown_format", /8\/128\/127/);
  await rejectsCode(stream.elevations([[102, 0.7]], { signal: AbortSignal.timeout(10) }), "aborted");
  assert.equal(stream.stats.loading, 0);
  await rejectsCode(stream.profile([[0, 0]]), "invalid_argument", /two points/);
  await rejectsCode(
    stream.profile([
      [0, 0],
      [47, 111],
    ]),
    "out_of_range",
    /line\[1\].*Longitude comes first/,
  );
  await rejectsCode(
    stream.profile([
      [0, 0],
      [180, 0],
    ]),
    "invalid_argument",
    /antipodes/,
  );
  await rejectsCode(
    stream.profile(
      [
        [0, 0],
        [1, 0],
      ],
      { step: 1e-300 },
    ),
    "limit_exceeded",
    /longer step/,
  );
  await rejectsCode(stream.lineOfSight([0, 0], [1, 0], { observerHeight: -1 }), "out_of_range");
});
