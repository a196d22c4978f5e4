import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { bodyFor, EARTHLIKE } from "../support/bodies.js";

const OPTIONS = { ...EARTHLIKE, subdivisions: 8, noisePower: 2 };

/** The direction of (s, t) on each face, as OpenGL selects cube map images. */
const FACES = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

test("the cube maps hold the noise at each texel, and whether that is at or under the shore", (context) => {
  const [body, size] = [bodyFor(context, OPTIONS), 13];
  const [noise, mask] = [body.noiseCube(size), body.oceanMask(size)];
  assert.deepEqual([noise.size, noise.faces.length, mask.size, mask.faces.length], [size, 6, size, 6]);
  const centre = (index) => (2 * index + 1) / size - 1;
  FACES.forEach((direction, face) => {
    const expected = Array.from({ length: size * size }, (_, i) =>
      body.noiseAt(...direction(centre(i % size), centre(Math.floor(i / size)))),
    );
    near(noise.faces[face], expected, 1e-5);
    assert.deepEqual(
      [...mask.faces[face]].map((value) => value >= 128),
      [...noise.faces[face]].map((value) => value <= body.seaThreshold),
    );
    const byDepth = [...expected.keys()]
      .sort((a, b) => noise.faces[face][b] - noise.faces[face][a])
      .map((i) => mask.faces[face][i]);
    assert.deepEqual(
      byDepth,
      byDepth.toSorted((a, b) => a - b),
    );
    assert.ok(new Set(byDepth).size > 10);
  });
});

test("a dry body's mask has no sea, and a drowned one's no land", (context) => {
  for (const liquidCoverage of [0, 1]) {
    const { faces } = bodyFor(context, { ...OPTIONS, liquidCoverage }).oceanMask(32);
    assert.ok(faces.every((face) => face.every((value) => value >> 7 === liquidCoverage)));
  }
});

test("the equirectangular map starts at 180° west and the north, and uses every code's range", (context) => {
  const body = bodyFor(context, OPTIONS);
  for (const width of [50, 37]) {
    const { height, samples, min, max } = body.noiseMap(width);
    assert.deepEqual([height, Math.min(...samples), Math.max(...samples)], [width >> 1, 0, 65535]);
    const expected = Array.from({ length: width * height }, (_, i) => {
      const lon = Math.PI * ((2 * (i % width) + 1) / width - 1);
      const lat = Math.PI * (0.5 - (Math.floor(i / width) + 0.5) / height);
      return body.noiseAt(Math.cos(lat) * Math.sin(lon), Math.sin(lat), Math.cos(lat) * Math.cos(lon));
    });
    near(
      Array.from(samples, (code) => min + (code / 65535) * (max - min)),
      expected,
      (max - min) / 65535,
    );
  }
  assert.deepEqual([...bodyFor(context, { noiseScale: 1e-30 }).noiseMap(2).samples], [0, 0]);
});
