import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryUsage } from "terrane";
import { BODY_PALETTES, createBody, sampleNoise } from "terrane/planet";
import { throwsCode } from "../support/assert.js";
import { bodyFor } from "../support/bodies.js";

/** For each option: the ends of its range, and then values just outside. */
const RANGES = {
  noiseScale: [1e-300, 1e4, 0, 10001],
  noiseOctaves: [1, 24, 0, 25, 1.5],
  noisePersistence: [1e-300, 1, 0, 1.01],
  noiseLacunarity: [1e-300, 16, 0, 16.1],
  noisePower: [1e-300, 64, 0, 65],
  noiseRidge: [0, 1, -0.01, 1.01],
  continentAmount: [0, 1, -0.01, 1.01],
  continentScale: [1, 3, 0.99, 3.01],
  reliefFlatness: [0, 1, -0.01, 1.01],
  liquidCoverage: [0, 1, -0.01, 1.01],
  radius: [1e-6, 1e12, 0, 2e12],
  coreRadius: [1e-300, 1, 0, 1.01],
  subdivisions: [1, 3, 0, 2.5],
  bandCount: [1, 65536, 0, 2.5],
};

test("an option outside its range is refused by name, and nothing leaks", () => {
  const before = memoryUsage().liveBytes;
  for (const [name, [, , ...outside]] of Object.entries(RANGES)) {
    for (const value of [...outside, -1, NaN, Infinity, "1", null, 1n])
      throwsCode(() => createBody({ [name]: value }), "invalid_argument", new RegExp(`^${name} must be`));
  }
  throwsCode(() => createBody({ subdivisions: 1025 }), "limit_exceeded", /1024/);
  throwsCode(() => createBody({ bandCount: 65537 }), "limit_exceeded", /65536/);
  for (const options of [{ name: 7 }, { flatSurface: 1 }, { noiseOctave: 3 }, "Terra", null])
    throwsCode(() => createBody(options), "invalid_argument");
  assert.equal(memoryUsage().liveBytes, before);
});

test("at the ends of the ranges, alone or all at once, every result is finite", (context) => {
  const busy = { subdivisions: 2, noiseOctaves: 3, continentAmount: 0.5, liquidCoverage: 0.5 };
  const ends = [0, 1].map((end) => Object.entries(RANGES).map(([name, values]) => [name, values[end]]));
  const cases = [...ends.flat().map((entry) => [entry]), ...ends].map((entries) =>
    Object.fromEntries(entries),
  );
  for (const options of cases) {
    const body = bodyFor(context, { ...busy, ...options });
    body.dig(3, 1e5);
    const meshes = ["prisms", "smooth"].flatMap((style) =>
      [false, true].map((sea) => body.mesh({ style, sea })),
    );
    const { min, max } = body.noiseMap(8);
    const results = [
      ...meshes.flatMap(({ positions, normals, colors }) => [positions, normals, colors]),
      body.noiseRange,
      [min, max],
      ...body.noiseCube(2).faces,
    ];
    assert.ok(
      results.every((values) => values.every(Number.isFinite)),
      JSON.stringify(options),
    );
  }
});

test("each method refuses what it cannot use, and leaves the body as it was", (context) => {
  const body = bodyFor(context, { subdivisions: 2 });
  const [mesh, before] = [body.mesh(), memoryUsage().liveBytes];
  const palette = (changes) => () => body.mesh({ palette: { ...BODY_PALETTES.ice, ...changes } });
  const refusals = {
    out_of_range: [
      ...["neighbors", "corners", "dig"].flatMap((method) => [
        () => body[method](-1),
        () => body[method](42),
      ]),
      () => body.bandRadius(16),
      () => body.bandToNoiseThreshold(-1),
      ...[
        [-1, 3],
        [3, 3],
        [0, 43],
      ].map((tiles) => () => body.mesh({ tiles })),
    ],
    invalid_argument: [
      ...["noiseAt", "tileAt"].flatMap((method) =>
        [[0, 0, 0], [NaN, 1, 0], [1, 2], [[1, 0, 0]]].map((words) => () => body[method](...words)),
      ),
      () => body.neighbors(0.5),
      () => body.dig(1, -1),
      () => body.dig(1, NaN),
      () => body.pick([0, 0, 2], [0, 0, 0]),
      () => body.pick([0, 0, Infinity], [0, 0, 1]),
      () => body.mesh({ style: "hex" }),
      () => body.mesh({ style: "smooth", tiles: [0, 1] }),
      () => body.toGlb({ into: mesh }),
      palette({ sea: [] }),
      palette({ land: [[0, 0, 255]] }),
      palette({ rock: undefined }),
      () => body.oceanMask(0),
      () => body.noiseMap(1),
      () => sampleNoise([0, 0, 1]),
      () => sampleNoise(new Float32Array(3), { noiseRidge: 2 }),
    ],
    limit_exceeded: [() => body.oceanMask(4097), () => body.noiseCube(1e9), () => body.noiseMap(16385)],
    length_mismatch: [() => sampleNoise(new Float32Array(4))],
  };
  for (const [code, calls] of Object.entries(refusals)) for (const call of calls) throwsCode(call, code);
  assert.equal(body.pick([1e300, 1e300, 0], [1, -1, 0]), null);
  assert.deepEqual([body.mesh(), memoryUsage().liveBytes], [mesh, before]);
});

test("dispose frees everything, may be repeated, and ends the body's use", () => {
  const before = memoryUsage().liveBytes;
  const body = createBody({ subdivisions: 10 });
  assert.ok(memoryUsage().liveBytes > before);
  body.dispose();
  body.dispose();
  assert.equal(memoryUsage().liveBytes, before);
  for (const call of [
    () => body.noiseAt(1, 0, 0),
    () => body.tileAt(1, 0, 0),
    () => body.dig(0),
    () => body.mesh(),
    () => body.oceanMask(),
  ])
    throwsCode(call, "disposed");
});
