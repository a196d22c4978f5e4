import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";

/** The share of two pictures' pixels that differ by more than a little. */
const unlike = (a, b) =>
  a.filter((pixel, i) => pixel.some((value, k) => Math.abs(value - b[i][k]) > 24)).length / a.length;

test("plants in three.js", needsBrowser, async (suite) => {
  const browser = await launchBrowser();
  const probe = await openProbes(suite, browser, "plant-probes.js");
  suite.after(() => browser.close());

  for (const kind of ["webgl", "webgpu"]) {
    await suite.test(
      `${kind} poses, tints and cuts out a part, as a mesh, as an impostor and without instancing`,
      async () => {
        const [mesh, impostor, plain] = await probe("posed", kind);
        // Foliage that faces the sun gets 1.1 of its light, and the tint halves the red.
        const expected = (light) => [
          [127.5 * light, 0, 0],
          [0, 255, 0],
          [0, 0, 0],
          [0, 0, 0],
        ];
        near([mesh, impostor], [expected(1.1), expected(1.1)], 4);
        near(plain, expected(1), 12);
      },
    );

    await suite.test(
      `${kind} dissolves each level into the next with no gap, and the last into nothing`,
      async () => {
        const distances = [20, 25, 26.5, 27.75, 29, 31, 50, 53, 55.5, 58, 61, 84, 92.5, 101];
        const counts = await probe("receding", kind, distances);
        for (const [i, [red, green]] of counts.entries()) {
          const distance = distances[i];
          // Pixels of a face of 4 x 8 m. A mesh's is 2 m nearer than the middle, and an impostor shows it as from afar.
          const area = 32 * 6.4 ** 2 * (distance < 58 ? (distance / (distance - 2)) ** 2 : 1);
          const left = Math.min(Math.max((100 - distance) / 15, 0), 1);
          near((red + green) / area, left, 0.13, `the share that is drawn at ${distance} m`);
          if (distance <= 25 || distance >= 61) assert.equal(green, 0, `green at ${distance} m`);
          if (distance >= 31 && distance <= 50) assert.equal(red, 0, `red at ${distance} m`);
          if (distance === 58) assert.ok(red > 0.2 * area && green > 0.2 * area, `${red} and ${green}`);
        }
      },
    );

    await suite.test(
      `${kind} casts cut-out shadows from meshes and impostors that are out of view`,
      async () => {
        // The sun is 30 degrees high.
        near(
          await probe("shadows", kind),
          [
            [0, 0, 127],
            [0, 0, 127],
            [0, 127, 127],
          ],
          2,
        );
      },
    );

    await suite.test(
      `${kind} uploads only the impostors and the far ground's maps that an edit changes`,
      async () => {
        const { pictures, shares } = await probe("patched", kind);
        const [before, after, fresh] = pictures;
        assert.ok(unlike(before, after) > 0.003);
        assert.equal(unlike(after, fresh), 0);
        assert.ok(shares.length >= 3 && shares.every((share) => share <= 0.5), String(shares));
      },
    );

    await suite.test(`${kind} sways a plant's top down the wind, and the same at the same time`, async () => {
      const [calm, ...shifts] = await probe("swaying", kind, [
        [0, 1],
        [1, 1],
        [1, 4.5],
        [-1, 1],
        [1, 1 + 20 * Math.PI],
      ]);
      const [[first], [later], [against], [again]] = shifts;
      assert.deepEqual(calm, [0, 0]);
      assert.ok(
        shifts.every(([top, foot]) => Math.abs(top) <= 2 && Math.abs(foot) < 0.2),
        JSON.stringify(shifts),
      );
      assert.ok(first > later + 0.5 && later >= 0, `${first} and then ${later}`);
      near([against, again], [-first, first], 0.13);
    });
  }

  await suite.test("a wood looks the same under both renderers, as a world, and 100 km out", async () => {
    const expected = await probe("pictures", "webgl", false, 0);
    const coverOf = (picture) => picture.filter(([red, green]) => red + green > 0).length / picture.length;
    assert.ok(expected.map(coverOf).every((share) => share > 0.1 && share < 0.9));
    for (const variant of [
      ["webgpu", false, 0],
      ["webgl", false, 102_400],
    ]) {
      const shares = (await probe("pictures", ...variant)).map((picture, i) => unlike(picture, expected[i]));
      assert.ok(
        shares.every((share) => share < 0.02),
        `${variant}: ${shares}`,
      );
    }
    // A world ranks its instances otherwise, so it is compared only where few are thinned.
    const [below] = await probe("pictures", "webgl", true, 0);
    assert.ok(unlike(below, expected[0]) < 0.02);
  });

  await suite.test(
    "a layer follows an editor in a few draw calls, and leaves nothing on the GPU",
    async () => {
      const { states, left } = await probe("edited");
      const [scattered, culled, undone, removed] = states;
      assert.ok(scattered[0] > 500 && scattered[1] === 4, String(scattered));
      assert.deepEqual([culled, undone, removed], [[0, 0], scattered, [0, 0]]);
      assert.ok(
        left.every((count) => count <= 0),
        String(left),
      );
    },
  );

  await suite.test(
    "a texture that is too large for the GPU is shrunk, and a damaged one names its layer",
    async () => {
      // Each half is 4 x 8 m, at 4 pixels a metre.
      for (const cutoff of [undefined, 0.5]) near(await probe("oversized", "webgpu", cutoff), [512, 512], 40);
      for (const instanced of [true, false])
        assert.match(
          await probe("unreadable", instanced),
          /^The layer "flag" cannot use its textures: .*PNG/,
        );
    },
  );

  await suite.test("a layer that is changed misses no frame, and compiles nothing again", async () => {
    const [before, after] = await probe("restyled");
    assert.ok(before[0] > 0);
    assert.deepEqual(after, before);
  });
});
