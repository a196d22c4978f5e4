import assert from "node:assert/strict";
import { test } from "node:test";
import { EARTHLIKE } from "../support/bodies.js";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";

test("in a shader, the ocean mask agrees with 99% of the tiles or more", needsBrowser, async (context) => {
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const probe = await openProbes(context, browser, "ocean-probes.js");
  for (const [options, size] of [
    [{ liquidCoverage: 0.5 }, 61],
    [EARTHLIKE, 256],
    [
      {
        ...EARTHLIKE,
        noiseOctaves: 8,
        noiseRidge: 0.7,
        noisePower: 3,
        continentScale: 3,
        reliefFlatness: 0.8,
      },
      undefined,
    ],
  ]) {
    const share = await probe("agreement", options, size);
    context.diagnostic(`${(100 * share).toFixed(2)}% at a size of ${size ?? "512, the default"}`);
    assert.ok(share >= 0.99, String(share));
  }
  // The measure can fail: a mask of a few texels cannot follow the coasts.
  assert.ok((await probe("agreement", EARTHLIKE, 3)) < 0.95);
});
