import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";
import { linearOf, sum } from "../support/paint.js";

const LAYERS = ["#ff0000", "#00c040", "#000000", "#8080ff", "#ffff00"].map((color) => ({ name: "a", color }));

/** Which half of its image each of 128 x 128 pixels shows, from repeats at the north-west corner and across it all. */
function assertTiled(halves, start, repeats) {
  const placeOf = (pixel) => (start + ((pixel + 0.5) / 128) * repeats) % 1;
  const isClear = (place) => Math.abs(((2 * place) % 1) - 0.5) < 0.4;
  halves.forEach((found, i) => {
    const [east, south] = [placeOf(i % 128), placeOf(Math.floor(i / 128))];
    if (isClear(east) && isClear(south))
      assert.deepEqual(found, [Number(east > 0.5), Number(south < 0.5)], `pixel ${i}`);
  });
}

describe("surface layers on pixels", needsBrowser, () => {
  let browser, probe;
  const cleanups = [];
  before(async () => {
    browser = await launchBrowser();
    probe = await openProbes({ after: (cleanup) => cleanups.push(cleanup) }, browser, "layer-probes.js");
  });
  after(async () => {
    for (const cleanup of cleanups) await cleanup();
    await browser.close();
  });

  test("a surface shows its colours by default", async () => {
    near(
      await probe("blended", [{ name: "grass" }], null, null, null),
      await probe("reference", linearOf("#4a7a3a")),
      1,
    );
  });

  test("more than four layers that mix keep their colour, tinted or not", async () => {
    const mean = [0, 1, 2].map((k) => sum(LAYERS.map(({ color }) => linearOf(color)[k])) / 5);
    for (const tint of [null, [60, 127, 180]]) {
      const expected = mean.map((value, k) => value * (tint ? tint[k] / 127.5 : 1));
      near(await probe("blended", LAYERS, null, null, tint), await probe("reference", expected), 1);
    }
  });

  test("textures and colours are blended by the weights, and multiplied by the asset's colours", async () => {
    const textures = [[0, 40, 255], null, [200, 200, 10], [5, 5, 5]];
    for (const tint of [null, [60, 127, 180]]) {
      for (const [splat, shares] of [
        [
          [9, 0, 0, 0],
          [1, 0, 0, 0, 0],
        ],
        [
          [0, 0, 255, 0],
          [0, 0, 1, 0, 0],
        ],
        [
          [10, 20, 30, 40],
          [0.1, 0.2, 0.3, 0.4, 0],
        ],
      ]) {
        const colors = LAYERS.map(
          ({ color }, i) => textures[i]?.map((byte) => byte / 255) ?? linearOf(color),
        );
        const expected = [0, 1, 2].map(
          (k) => sum(shares.map((share, i) => share * colors[i][k])) * (tint ? tint[k] / 127.5 : 1),
        );
        near(
          await probe("blended", LAYERS, splat, textures, tint),
          await probe("reference", expected),
          1,
          `${splat} by ${tint}`,
        );
      }
    }
  });

  test("an upright texture repeats `tiling` times a chunk, across whole and partial ones, 20,000 km out", async () => {
    assertTiled(await probe("tiledObject", 1.3), 0, (1.3 * 64) / 24);
  });

  test("a small texture is filtered across the edges of its repeats", async () => {
    const reds = await probe("filteredRow");
    // The pixels on either side of an edge are half black and half red, as are those at a repeat's middle.
    for (const edge of [32, 64, 96])
      near([reds[edge - 1], reds[edge]], [reds[edge + 16], reds[edge + 15]], 4);
    assert.ok(reds[24] > reds[8] + 100);
  });

  test("tiles that share a material carry a texture on, however far along the grid", async () => {
    assertTiled(await probe("tiledTiles", 1.25, 2 ** 40 + 1), 0.25, 2.5);
  });

  test("a layer shows its colour until its texture has come, and follows changes", async () => {
    const { seen, asked } = await probe("changes");
    const yellow = [255, 255, 0];
    const expected = [[255, 0, 0], [0, 255, 0], [0, 0, 255], yellow, [255, 255, 255], yellow, yellow];
    assert.deepEqual(
      seen.map((pixel) => pixel.map((byte) => (byte > 128 ? 255 : 0))),
      expected,
    );
    assert.deepEqual(
      asked,
      ["promised", "unloaded", "unloaded", "unloaded"].map((name) => [0, name, 8]),
    );
  });

  test("textures take light, shadows, fog and morphing just as colours do", async () => {
    const { same, unshadowed, clear, morphing } = await probe("litLikeColors");
    assert.equal(same, 0);
    assert.ok(unshadowed > 200 && clear > 2000 && morphing > 0, `${[unshadowed, clear, morphing]}`);
  });
});
