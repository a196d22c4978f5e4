import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { decodePng16 } from "terrane";
import { near } from "../support/assert.js";
import { bodyFor } from "../support/bodies.js";
import { needsBrowser } from "../support/browser.js";
import { launchWorkbench } from "../support/workbench.js";

/** Every slider's, so that the page's body can be made here too. */
const OPTIONS = {
  name: "Zoë <b>",
  subdivisions: 6,
  bandCount: 8,
  coreRadius: 0.9,
  liquidCoverage: 0.5,
  reliefFlatness: 0,
  noiseScale: 1.4,
  noiseOctaves: 2,
  noisePersistence: 0.5,
  noiseLacunarity: 2,
  noiseRidge: 0,
  noisePower: 1,
  continentAmount: 0.8,
  continentScale: 1,
};
const isSea = ([red, green, blue]) => blue > 1.2 * red + 20 && blue > 0.9 * green;

describe("the workbench's planet page", needsBrowser, () => {
  let workbench, page;
  before(async () => ({ page } = workbench = await launchWorkbench({ path: "planet.html?subdivisions=4" })));
  after(() => workbench.close());

  /** Looks straight down on a tile. */
  async function visit(body, tile, more = {}) {
    const [x, y, z] = body.centers.subarray(3 * tile);
    const [lon, lat] = [Math.atan2(x, z), Math.asin(y)].map((radians) => (radians * 180) / Math.PI);
    await page.goto(new URL(`?${new URLSearchParams({ ...OPTIONS, lon, lat, ...more })}`, page.url()).href);
    await workbench.settle();
  }

  async function download(button) {
    const started = page.waitForEvent("download");
    await page.getByRole("button", { name: button }).click();
    const file = await started;
    return [file.suggestedFilename(), new Uint8Array(readFileSync(await file.path()))];
  }

  test("a click digs the tile under it, a drag does not, and the exports are that body's", async (context) => {
    const body = bodyFor(context, OPTIONS);
    const peak = body.bands.indexOf(7, 1);
    await visit(body, peak);
    await page.mouse.click(...(await workbench.place(0.5, 0.5)), { clickCount: 2 });
    await page.keyboard.press("Enter");
    assert.deepEqual((await workbench.numbers("#tile")).slice(0, 2), [peak, 4]);
    await page.getByRole("button", { name: "Undo dig" }).click();
    const [, lon] = await workbench.numbers("#place");
    await workbench.drag([0.5, 0.5], [0.55, 0.5]);
    assert.notEqual((await workbench.numbers("#place"))[1], lon);

    body.dig(peak, 2);
    assert.deepEqual(await download("Export GLB"), ["Zoë-b.glb", body.toGlb({ sea: true })]);
    const [, png] = await download("Export PNG");
    assert.ok(
      Buffer.from(decodePng16(png).samples.buffer).equals(Buffer.from(body.noiseMap().samples.buffer)),
    );
  });

  test("the wheel closes in on the tile under the pointer", async (context) => {
    await visit(bodyFor(context, OPTIONS), 200);
    await page.mouse.move(...(await workbench.place(0.62, 0.3)));
    const [[tile], [, , edge]] = [await workbench.numbers("#tile"), await workbench.numbers("#place")];
    await page.mouse.wheel(0, -400);
    await page.waitForURL((url) => Number(url.searchParams.get("edge") ?? Infinity) < 300 * edge);
    assert.equal((await workbench.numbers("#tile"))[0], tile);
  });

  test("both looks show sea where the body has it, and follow the sliders", async (context) => {
    const body = bodyFor(context, OPTIONS);
    await visit(body, body.bands.indexOf(1, 1));
    const middleIsSea = async () => isSea((await workbench.picture()).at(0.5, 0.5));
    for (const look of ["Hexes", "Smooth"]) {
      await page.getByRole("radio", { name: look }).check();
      for (const [coverage, expected] of [
        ["0.5", true],
        ["0", false],
      ]) {
        await page.getByRole("slider", { name: "Sea" }).fill(coverage);
        assert.equal(await middleIsSea(), expected, `${look} with a coverage of ${coverage}`);
      }
    }
  });

  test("the address keeps the world and the view, and nonsense in it is ignored", async (context) => {
    await visit(bodyFor(context, OPTIONS), 9, {
      noiseOctaves: "many",
      bandCount: 1e9,
      kind: "Cheese",
      edge: -1,
      lat: 400,
    });
    const values = () =>
      Promise.all(["Name", "Octaves", "Bands", "Ridges"].map((name) => page.getByLabel(name).inputValue()));
    assert.deepEqual(await values(), [OPTIONS.name, "6", "64", "0"]);
    await page.getByRole("radio", { name: "Ice" }).check();
    await page.getByLabel("Ridges").fill("0.25");
    await page.locator("#canvas").press("Shift+ArrowDown");
    const [, , edge] = await workbench.numbers("#place");
    await page.locator("#canvas").press("-");
    const place = await workbench.numbers("#place");
    near([place[0], place[2]], [90, 2 * edge], 0.2);
    await page.waitForURL(
      (url) => url.searchParams.get("noiseRidge") === "0.25" && url.searchParams.get("edge") > 1999 * edge,
    );
    await page.reload();
    assert.deepEqual(
      [await workbench.numbers("#place"), await values()],
      [place, [OPTIONS.name, "6", "64", "0.25"]],
    );
    // From 45°, a press tilts it by 12°.
    await page.locator("#canvas").press("Shift+ArrowDown");
    await page.waitForURL((url) => url.searchParams.get("tilt") === "21");
  });

  test("it and the terrain page link to each other", async () => {
    const href = await page.getByRole("link", { name: "Terrains" }).evaluate((link) => link.href);
    assert.match(await (await page.request.get(href)).text(), /<a [^>]*href="planet\.html">Planets/);
  });
});
