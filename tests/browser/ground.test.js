import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";

const differences = (a, b) => a.flatMap((pixel, i) => pixel.map((byte, k) => Math.abs(byte - b[i][k])));
const shareAbove = (values, bound) => values.filter((value) => value > bound).length / values.length;

describe("the ground's material on pixels", needsBrowser, () => {
  let browser, probe;
  const cleanups = [];
  before(async () => {
    browser = await launchBrowser();
    probe = await openProbes({ after: (cleanup) => cleanups.push(cleanup) }, browser, "ground-probes.js");
  });
  after(async () => {
    for (const cleanup of cleanups) await cleanup();
    await browser.close();
  });

  test("both renderers draw the same road, cliff and distant view, and the same again after dispose", async () => {
    const expected = await probe("landscape", "webgl");
    for (const pixels of expected.pictures) assert.ok(new Set(pixels.map(String)).size > 1500);
    for (const kind of ["webgpu", "fallback"]) {
      const { pictures, redrawn } = await probe("landscape", kind);
      for (const [view, pixels] of pictures.entries()) {
        const unlike = shareAbove(differences(pixels, expected.pictures[view]), 4);
        assert.ok(unlike < 0.01, `${unlike} of view ${view} differs on ${kind}`);
      }
      assert.deepEqual(redrawn, pictures[0]);
    }
    assert.deepEqual(expected.redrawn, expected.pictures[0]);
  });

  test("WebGPURenderer morphs as WebGLRenderer does, with one shader for all meshes", async () => {
    const [expected, { pictures, first }] = [
      await probe("morphing", "webgl"),
      await probe("morphing", "webgpu"),
    ];
    const unlike = (pixels, view) => shareAbove(differences(pixels, expected.pictures[view]), 4);
    assert.ok(
      unlike(expected.unmorphed, 1) > 0.02,
      `${unlike(expected.unmorphed, 1)} differs without morphing`,
    );
    assert.ok(
      pictures.every((pixels, view) => unlike(pixels, view) < 0.002),
      `${pictures.map(unlike)}`,
    );
    assert.deepEqual(first, { builds: 1, meshes: 4 });
  });

  test("WebGPURenderer shows colours until its nodes have come, and an event tells of that", async () => {
    const pixels = await probe("unprepared");
    assert.deepEqual(
      pixels.map((pixel) => pixel.findIndex((byte) => byte > 200)),
      [0, 1],
    );
  });

  test("a lone texture keeps its top to the north and its mirroring, with shadows, under both renderers", async () => {
    for (const kind of ["webgl", "webgpu"])
      assert.deepEqual(await probe("mirrored", kind), [0, 2, 2, 0, 1], kind);
  });

  test("squares stay square on a wall", async () => {
    assert.deepEqual(await probe("wall"), { down: 8, along: 8 });
  });

  test("repeats do not show, near or far, where they do on a regular layer", async () => {
    for (const pixelsARepeat of [16, 4]) {
      const [regular, hidden] = [
        await probe("repetition", true, pixelsARepeat),
        await probe("repetition", false, pixelsARepeat),
      ];
      assert.ok(
        regular.correlation > 0.95 && Math.abs(hidden.correlation) < 0.2,
        JSON.stringify([regular, hidden]),
      );
      assert.ok(hidden.contrast > 0.8, `a contrast of ${hidden.contrast}`);
    }
  });

  test("of two layers with equal shares, the higher one shows", async () => {
    const [high, low] = await probe("heights");
    assert.ok(high > 0.75 && low < 0.25, `red has ${high} where it is high, and ${low} where it is low`);
  });

  test("a normal map's green leans north on level ground, and up on a wall", async () => {
    for (const [facing, averted] of Object.values(await probe("bumps")))
      assert.ok(facing > averted + 80, `${facing}, ${averted}`);
  });

  test("100 km from the first sample, four tiles draw what one does, to 3 cm a pixel", async () => {
    const [four, one] = [await probe("farOut", 32), await probe("farOut", 64)];
    assert.deepEqual([four.meshes, one.meshes], [4, 1]);
    assert.ok(new Set(one.pixels.map(String)).size > 2000);
    assert.equal(shareAbove(differences(four.pixels, one.pixels), 2), 0);
  });

  test("a pixel reads textures as often with 32 layers as with 4", async (context) => {
    const count = await openProbes(context, browser, "ground-reads.js");
    const few = await count("countReads", 4, 48, 32, 65);
    assert.ok(Object.values(few.views).every(({ mean }) => mean >= 8));
    const many = await count("countReads", 32, 48, 32, 65);
    const [actual, expected] = [many, few].map(({ inText, views }) => [
      inText,
      ...Object.values(views).map(({ mean }) => mean),
    ]);
    near(actual, expected, 0.05);
  });

  test("a road that falls between a mesh's vertices is sharp, in an asset and in a world", async () => {
    for (const source of ["asset", "world"]) {
      const { columns, step } = await probe("road", source);
      assert.deepEqual(columns, [41, 42], source);
      assert.ok(step >= 2, `${source}: vertices are ${step} m apart`);
    }
  });
});
