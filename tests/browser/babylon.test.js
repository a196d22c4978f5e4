import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser, needsBrowser, openPage, pictureOf, watch } from "../support/browser.js";
import { samplesOf } from "../support/fields.js";

const isGreen = ([red, green, blue]) => green > red + 10 && green > blue + 20;
const isSea = ([red, green, blue]) => blue > green + 20 && green > red + 30;

test(
  "the Babylon.js example draws its island on shared index buffers, follows a click, and coarsens far away",
  needsBrowser,
  async (context) => {
    const browser = await launchBrowser();
    const page = await openPage(context, browser).finally(() => context.after(() => browser.close()));
    const complaints = watch(page);
    await page.setViewportSize({ width: 320, height: 240 });
    await page.goto(new URL("/examples/babylon/", page.url()).href);

    /** The example writes its readout after each finished frame. Gives the chunks at each level. */
    async function nextFrame() {
      await page.waitForSelector("#drawn:not(:empty)");
      const text = await page.$eval("#drawn", (drawn) => [drawn.textContent, drawn.replaceChildren()][0]);
      return text.match(/\d+/g).map(Number);
    }
    const look = async () => pictureOf(await page.screenshot({ style: "footer { display: none }" }));
    const shown = () =>
      page.evaluate(async () => {
        const { EngineStore } = await import("@babylonjs/core/Engines/engineStore.js");
        const meshes = EngineStore.LastCreatedScene.meshes.filter(({ isVisible }) => isVisible);
        const distinct = (valueOf) => new Set(meshes.map(valueOf)).size;
        return {
          ids: meshes.map(({ uniqueId }) => uniqueId),
          indexBuffers: distinct(({ geometry }) => geometry.getIndexBuffer()),
          levels: distinct((mesh) => mesh.getTotalVertices()),
        };
      });

    await nextFrame();
    const [first, built] = [await look(), await shown()];
    assert.ok(first.share(isGreen) > 0.05 && first.share(isSea) > 0.1, "land and sea");
    assert.ok(built.ids.length > 2 * built.levels && built.indexBuffers === built.levels);

    await page.mouse.click(160, 120);
    const near = await nextFrame();
    const [raised, rebuilt] = [await look(), (await shown()).ids.filter((id) => !built.ids.includes(id))];
    const changed = samplesOf({ x0: 0, z0: 0, x1: 319, z1: 239 }).filter(
      ([x, y]) => String(raised.at(x, y)) !== String(first.at(x, y)),
    );
    assert.ok(
      changed.length > 50 && changed.every(([x, y]) => Math.hypot(x - 160, y - 120) < 50),
      `${changed.length} pixels`,
    );
    assert.ok(rebuilt.length >= 1 && rebuilt.length <= 4);

    const finest = (counts) => counts.findIndex((count) => count > 0);
    // How far one turn of the wheel carries the camera depends on the frame rate.
    do await page.mouse.wheel(0, 3000);
    while (finest(await nextFrame()) <= finest(near));
    assert.deepEqual(complaints, []);
  },
);
