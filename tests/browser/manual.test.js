/** The manual's code that needs a page. tests/node/manual.test.js runs the rest. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { packTerrain } from "terrane";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openPage, watch } from "../support/browser.js";
import { PROGRAMS } from "../support/manual.js";

for (const { title, code } of PROGRAMS.filter((program) => program.needsBrowser)) {
  test(`${title} puts the terrain on a map`, needsBrowser, async (context) => {
    const island = { resolution: 2, size: 4000, height: 300, heights: Float32Array.of(0, 1, 0, 1) };
    const browser = await launchBrowser();
    const page = await openPage(context, browser).finally(() => context.after(() => browser.close()));
    const complaints = watch(page);
    await page.route("**/island.terrane", (route) =>
      route.fulfill({ body: Buffer.from(packTerrain(island)) }),
    );
    const height = await page.evaluate(async (program) => {
      document.body.innerHTML = '<div id="map" style="width: 128px; height: 128px"></div>';
      const file = new Blob([program, "export { dem, map };"], { type: "text/javascript" });
      const { dem, map } = await import(URL.createObjectURL(file));
      await map.once("idle");
      return map.queryTerrainElevation(dem.tiler.toLonLat(0, 0));
    }, code);
    near(height, 150, 0.5);
    assert.deepEqual(complaints, []);
  });
}
