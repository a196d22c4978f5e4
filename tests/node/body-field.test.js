import assert from "node:assert/strict";
import { test } from "node:test";
import { sampleNoise } from "terrane/planet";
import { near } from "../support/assert.js";
import { bodyFor, EARTHLIKE, randomDirection, tilesOf, triple } from "../support/bodies.js";
import { seeded } from "../support/random.js";
import { times } from "../support/vectors.js";

const random = seeded(1);
const POINTS = Float32Array.from(Array.from({ length: 9001 }, () => randomDirection(random)).flat());
const sample = (options) => sampleNoise(POINTS, { name: "Terra", ...options });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const size = (values) => Math.sqrt(mean(values.map((value) => value * value)));
const correlation = (a, b) => mean(a.map((value, i) => value * b[i])) / (size(a) * size(b));

test("simplex noise fills ±1 evenly about 0, and another name's is unrelated", () => {
  const [one, other] = [sample({ noiseScale: 50 }), sample({ noiseScale: 50, name: "Terrb" })];
  const [low, high] = [Math.min(...one), Math.max(...one)];
  assert.ok(low >= -1 && low < -0.8 && high > 0.8 && high <= 1, `${low} to ${high}`);
  near([mean(one), correlation(one, other)], [0, 0], 0.04);
});

test("the field has no step: its second differences shrink with the square of the spacing", () => {
  const line = Float32Array.from(
    { length: 3 * 20000 },
    (_, i) => 1e-3 * Math.floor(i / 3) * [0.6, 0.64, -0.48][i % 3],
  );
  const values = sampleNoise(line, { continentAmount: 1, noiseOctaves: 2 });
  const bend = (by) =>
    Math.max(...values.subarray(2 * by).map((last, i) => Math.abs(values[i] - 2 * values[i + by] + last)));
  assert.ok(bend(1) < bend(4) / 10, `${bend(1)} and ${bend(4)}`);
});

test("fBm is its octaves, each at its frequency, weighted by the persistence and divided by the weights' sum", () => {
  // With a persistence of 1, the running sums give each octave alone.
  const sums = [1, 2, 3, 4].map((count) =>
    sample({ noiseOctaves: count, noisePersistence: 1 }).map((value) => value * count),
  );
  const octaves = sums.map((sum, k) => sum.map((value, i) => value - (sums[k - 1]?.[i] ?? 0)));
  const weights = [1, 0.4, 0.16, 0.064];
  const expected = octaves[0].map(
    (_, i) => octaves.reduce((sum, each, k) => sum + weights[k] * each[i], 0) / 1.624,
  );
  near(sample({ noiseOctaves: 4, noisePersistence: 0.4 }), expected, 2e-6);

  const second = (noiseScale, noiseLacunarity) => {
    const first = sample({ noiseScale });
    return sample({ noiseScale, noiseLacunarity, noiseOctaves: 2, noisePersistence: 1 }).map(
      (value, i) => 2 * value - first[i],
    );
  };
  near(second(2, 3), second(1.5, 4), 2e-6);
  near(
    sample({ noiseScale: 3 }),
    sampleNoise(
      POINTS.map((value) => 2 * value),
      { name: "Terra", noiseScale: 1.5 },
    ),
    0,
  );
});

test("the ridge mix comes first, then the continents, which depend on the name alone, and the power last", () => {
  const plain = sample({ noiseOctaves: 3 });
  const ridged = plain.map((value) => 0.7 * value + 0.3 * (1 - 2 * Math.abs(value)));
  near(sample({ noiseOctaves: 3, noiseRidge: 0.3 }), ridged, 1e-6);

  const other = sample({ noiseScale: 5 });
  const mask = sample({ noiseScale: 5, continentAmount: 1 }).map((value, i) => value - other[i]);
  assert.ok(size(mask) > 0.3 && mask.every((value) => Math.abs(value) <= 1));
  const expected = ridged.map((value, i) => (value + 0.6 * mask[i]) ** 3);
  near(sample({ noiseOctaves: 3, noiseRidge: 0.3, continentAmount: 0.6, noisePower: 3 }), expected, 1e-5);
});

test("a value depends on its own point alone, and is the body's noise in that direction", (context) => {
  const { liquidCoverage, ...profile } = { ...EARTHLIKE, noisePower: 1.5 };
  const [values, body] = [sample(profile), bodyFor(context, { ...profile, liquidCoverage, subdivisions: 1 })];
  for (const i of [0, 1, 3, 255, 256, 4097, 9000]) {
    assert.equal(body.noiseAt(...triple(POINTS, i)), values[i]);
    near(body.noiseAt(...times(triple(POINTS, i), 6e6)), values[i], 1e-4);
  }
  const into = new Float32Array(10);
  const few = sampleNoise(Float32Array.of(NaN, 0, 0, ...triple(POINTS, 0), 0, Infinity, 0), {
    ...profile,
    into,
  });
  assert.deepEqual([few.buffer, ...few], [into.buffer, NaN, values[0], NaN]);
  assert.equal(sampleNoise(new Float32Array(0)).length, 0);
});

/** The sizes of the joined sets of tiles, from the largest. */
function masses(links, belongs) {
  const [seen, sizes] = [new Set(), []];
  for (const start of links.keys()) {
    if (seen.has(start) || !belongs(start)) continue;
    const mass = new Set([start]);
    for (const tile of mass) for (const other of links[tile]) if (belongs(other)) mass.add(other);
    for (const tile of mass) seen.add(tile);
    sizes.push(mass.size);
  }
  return sizes.sort((a, b) => b - a);
}

const NAMES = Array.from({ length: 12 }, (_, i) => `world ${i}`);
const GRID = { subdivisions: 20 };

function linksOf(context) {
  const body = bodyFor(context, GRID);
  return tilesOf(body).map((tile) => body.neighbors(tile));
}

test("continents gather the land into far fewer and larger masses, and their scale makes more of them", (context) => {
  const links = linksOf(context);
  const survey = (options) => {
    const worlds = NAMES.map((name) => {
      const { submerged } = bodyFor(context, {
        ...GRID,
        name,
        noiseOctaves: 4,
        liquidCoverage: 0.7,
        ...options,
      });
      return masses(links, (tile) => !submerged[tile]);
    });
    return {
      count: mean(worlds.map((sizes) => sizes.length)),
      largest: mean(worlds.map(([first]) => first)),
    };
  };
  const none = survey({});
  const [few, some, many] = [1, 2, 3].map((continentScale) =>
    survey({ continentAmount: 0.8, continentScale }),
  );
  const figures = JSON.stringify({ none, few, some, many });
  context.diagnostic(figures);
  assert.ok(few.count < none.count / 2 && few.largest > 1.5 * none.largest, figures);
  assert.ok(few.count < some.count && some.count < many.count && many.largest < few.largest / 1.5, figures);
});

test("no trench parts two land cells: a sea of the mask is never a line", (context) => {
  const links = linksOf(context);
  for (const name of NAMES) {
    const { centers } = bodyFor(context, GRID);
    const relief = sampleNoise(centers, { name });
    const mask = sampleNoise(centers, { name, continentAmount: 1 }).map((value, i) => value - relief[i]);
    // A mask that fell at every border would have tiles of sea between two that are well inland.
    const isTrench = (tile) =>
      mask[tile] < 0 &&
      links[tile].some((one, i, ring) => mask[one] > 0.4 && mask[ring[(i + 3) % ring.length]] > 0.4);
    assert.deepEqual([...links.keys()].filter(isTrench), []);
    assert.ok(mask.some((value) => value > 0.4) && mask.some((value) => value < 0));
  }
});
