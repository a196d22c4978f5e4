import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";

describe("a world in three.js", needsBrowser, () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  test("it looks as its asset does, textures included, and the same 100 km out", async (t) => {
    const { shades, unlike, jittered } = await (
      await openProbes(t, browser, "world-probes.js")
    )("likeItsAsset");
    assert.ok(
      shades > 150 && unlike < 150 && jittered < 10,
      `${shades} shades; ${unlike} and ${jittered} values differ`,
    );
  });

  test("WebGPURenderer draws its ground, water and trees as they come and go, without gaps", async (t) => {
    const { isWebGpu, views } = await (await openProbes(t, browser, "world-webgpu-probes.js"))("flight");
    assert.ok(isWebGpu);
    assert.ok(
      views.every(({ sky, trees }) => sky === 0 && trees > 10) && views[0].water > 100,
      JSON.stringify(views),
    );
  });
});
