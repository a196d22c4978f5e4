import assert from "node:assert/strict";
import { test } from "node:test";
import { createBody } from "terrane/planet";
import { near } from "../support/assert.js";
import { bodyFor, EARTHLIKE, tilesOf, triple } from "../support/bodies.js";
import { seeded } from "../support/random.js";

const SMALL = { ...EARTHLIKE, subdivisions: 8 };
const noiseOf = (body) => tilesOf(body).map((tile) => body.noiseAt(...triple(body.centers, tile)));

function randomOptions(random) {
  return {
    name: `world ${random.integer(0, 1e6)}`,
    subdivisions: random.integer(1, 9),
    bandCount: random.pick([1, 2, 7, 16, 100, 1000]),
    liquidCoverage: random.pick([0, 1, random(), random(), random()]),
    noiseScale: random.between(0.3, 9),
    noiseOctaves: random.integer(1, 7),
    noiseRidge: random.pick([0, 1, random()]),
    continentAmount: random.pick([0, random()]),
    continentScale: random.between(1, 3),
  };
}

test("tiles are ranked by their noise and dealt out evenly, and the lowest are submerged", (context) => {
  const random = seeded(1);
  for (let i = 0; i < 40; i++) {
    const options = randomOptions(random);
    const body = bodyFor(context, options);
    const noise = noiseOf(body);
    const order = tilesOf(body).sort((a, b) => noise[a] - noise[b] || a - b);
    const bands = order.map((tile) => body.bands[tile]);
    assert.deepEqual(
      bands,
      bands.toSorted((a, b) => a - b),
    );
    const counts = new Uint32Array(options.bandCount);
    for (const band of bands) counts[band]++;
    assert.equal(
      counts.reduce((sum, count) => sum + count),
      body.tileCount,
    );
    assert.ok(Math.max(...counts) - Math.min(...counts) <= 1);
    for (const band of new Set(bands))
      assert.equal(body.bandToNoiseThreshold(band), noise[order[bands.lastIndexOf(band)]]);

    const wet = Math.round(options.liquidCoverage * body.tileCount);
    assert.deepEqual(
      order.map((tile) => body.submerged[tile]),
      order.map((_, rank) => Number(rank < wet)),
    );
    assert.equal(body.seaThreshold, noise[order[wet - 1]] ?? -Infinity);
    assert.equal(body.seaRadius, body.bandRadius(bands[wet - 1] ?? 0));
    assert.deepEqual(body.noiseRange, [Math.min(...noise), Math.max(...noise)]);
  }
});

test("tiles with equal noise are ranked by index", (context) => {
  const body = bodyFor(context, { subdivisions: 2, bandCount: 42, noiseScale: 1e-30, liquidCoverage: 0.5 });
  assert.equal(new Set(noiseOf(body)).size, 1);
  assert.deepEqual([...body.bands], tilesOf(body));
  assert.deepEqual(
    [...body.submerged],
    tilesOf(body).map((tile) => Number(tile < 21)),
  );
});

test("the power reshapes every noise value, and moves no band or coast", (context) => {
  const random = seeded(2);
  // 64 rounds many small values to 0, which would tie if tiles were ranked after it.
  for (const noisePower of [0.2, 0.5, 2, 3, 64]) {
    for (const liquidCoverage of [0, 0.4]) {
      const options = { ...randomOptions(random), bandCount: 12, liquidCoverage };
      const [plain, reshaped] = [bodyFor(context, options), bodyFor(context, { ...options, noisePower })];
      assert.deepEqual([reshaped.bands, reshaped.submerged], [plain.bands, plain.submerged]);
      const readings = (body) => [
        ...noiseOf(body),
        ...Array.from({ length: 12 }, (_, band) => body.bandToNoiseThreshold(band)),
        body.seaThreshold,
      ];
      const actual = readings(reshaped);
      readings(plain).forEach((value, i) => {
        const expected = Math.sign(value) * Math.abs(value) ** noisePower;
        if (actual[i] !== expected)
          near(actual[i], expected, Math.min(1e-7 * Math.abs(expected), 1e30) + 1e-44);
      });
    }
  }
});

test("flatness draws each band to the top by its formula, and leaves the sea alone", (context) => {
  for (const bandCount of [2, 11, 16]) {
    const plain = bodyFor(context, { ...SMALL, bandCount });
    for (const reliefFlatness of [0, 0.1, 0.25, 0.5, 0.85, 1]) {
      const flat = bodyFor(context, { ...SMALL, bandCount, reliefFlatness });
      const top = bandCount - 1;
      assert.deepEqual(
        flat.bands,
        plain.bands.map((band) => Math.round(top - (1 - reliefFlatness) * (top - band))),
      );
      assert.deepEqual([flat.submerged, flat.seaThreshold], [plain.submerged, plain.seaThreshold]);
    }
  }
});

test("digging lowers one tile, as far as band 0, even on a body that is all plateau", (context) => {
  const body = bodyFor(context, { ...SMALL, reliefFlatness: 1 });
  const submerged = body.submerged.slice();
  assert.deepEqual(
    [body.dig(5), body.dig(5, 0), body.dig(5, 9), body.dig(5, 2 ** 31 - 1), body.dig(5)],
    [14, 14, 5, 0, 0],
  );
  assert.deepEqual(
    [...body.bands],
    tilesOf(body).map((tile) => (tile === 5 ? 0 : 15)),
  );
  assert.deepEqual(body.submerged, submerged);
});

test("bands are evenly spaced from the core to the radius, but a star's all lie at the radius", (context) => {
  const options = { ...SMALL, radius: 60, coreRadius: 20, bandCount: 5 };
  const [planet, star] = [bodyFor(context, options), bodyFor(context, { ...options, flatSurface: true })];
  const radii = (body) => [0, 1, 2, 3, 4].map((band) => body.bandRadius(band));
  assert.deepEqual([radii(planet), radii(star)], [[20, 30, 40, 50, 60], Array(5).fill(60)]);
  assert.deepEqual(star.bands, planet.bands);
});

test("what is left out has its documented default", (context) => {
  const profile = {
    noiseScale: 1.4,
    noiseOctaves: 1,
    noisePersistence: 0.5,
    noiseLacunarity: 2,
    noisePower: 1,
    noiseRidge: 0,
    continentAmount: 0,
    continentScale: 1,
    reliefFlatness: 0,
  };
  const rest = { name: "", radius: 1, coreRadius: 0.9, subdivisions: 32, bandCount: 16, liquidCoverage: 0 };
  const facts = (body) => [body.bands, body.submerged, body.noiseRange, body.bandRadius(0), body.radius];
  // The last three of the profile's defaults show only with octaves and continents.
  for (const given of [undefined, { noiseOctaves: 3, continentAmount: 0.5 }])
    assert.deepEqual(
      facts(bodyFor(context, given)),
      facts(bodyFor(context, { ...profile, ...rest, ...given })),
    );
});

test("a body's arrays outlive it, and writing to them changes nothing", () => {
  const body = createBody(SMALL);
  const [mesh, centers] = [body.mesh({ sea: true }), body.centers.slice()];
  for (const values of [body.bands, body.submerged]) values.fill(0);
  assert.deepEqual(body.mesh({ sea: true }), mesh);
  body.dispose();
  assert.deepEqual(body.centers, centers);
});
