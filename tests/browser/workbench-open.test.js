import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { zipSync } from "fflate";
import { writeArrayBuffer } from "geotiff";
import { makeTerrainAsset, packTerrain, terrainToJson } from "terrane";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { makeField } from "../support/fields.js";
import { wholeAsset } from "../support/layers.js";
import { seeded } from "../support/random.js";
import { serveAnswers } from "../support/servers.js";
import { pyramidPng } from "../support/small-pngs.js";
import { descriptorText } from "../support/view.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const red = makeTerrainAsset({
  ...makeField(9, 9, () => 0.5, { base: 10, height: 4 }),
  surface: { layers: [{ name: MARKUP, color: "#e02020" }] },
});
/** Level ground 2 km square, in the Swiss grid. Its centre is that grid's origin, the old observatory of Bern. */
const bern = {
  ...makeField(3, 3, () => 0.5, { size: 2000, sizeZ: 2000 }),
  geo: { crs: "EPSG:2056", bounds: [2599000, 1199000, 2601000, 1201000] },
};
const ASC = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 10\n-1 2 3\n4 5 6\n";
const files = {
  "bern.terrane": packTerrain(bern),
  "site {x}.asc": ASC,
  download: zipSync({ "inside.asc": new TextEncoder().encode(ASC) }),
  "pyramid.png": pyramidPng(),
  [`${MARKUP}.png`]: pyramidPng().subarray(0, 200),
  "red.json": terrainToJson(red),
  "whole.terrane": packTerrain(wholeAsset(seeded(1))),
  "void.terrane": packTerrain(makeField(3, 3, () => NaN)),
  "ramp.r16": new Uint8Array(Uint16Array.from({ length: 7 * 5 }, (_, i) => 1000 + 3 * (i % 7)).buffer),
  "flat.tif": new Uint8Array(await writeArrayBuffer(new Uint8Array(6 * 4).fill(7), { width: 6, height: 4 })),
  "bad.json": descriptorText({ [MARKUP]: 1, chunkSize: 0 }),
};

describe("opening files in the workbench", needsBrowser, () => {
  let bench, page;
  before(async () => {
    ({ page } = bench = await launchWorkbench({
      files,
      words: ["pyramid.png", "--min", "-10"],
      ...FEW_PIXELS,
    }));
  });
  after(() => bench.close());

  test("a heightmap's guesses are shown and can be corrected, and the address keeps them", async () => {
    assert.equal(await bench.text("#name"), "pyramid.png");
    assert.match(await bench.text("#notes"), /does not state its size.*"Metres across"/);
    assert.equal(await page.getByLabel("Metres at black").inputValue(), "-10");
    await page.getByLabel("Metres at white").fill("121.07");
    await page.getByLabel("Metres across").fill("4,000");
    await page.keyboard.press("Enter");
    assert.match(await bench.text("#problem"), /"Metres across" must be a number.*"4,000"/);
    await page.getByRole("alert").getByLabel("Metres across").fill("400");
    await page.keyboard.press("Enter");
    assert.deepEqual([await bench.text("#problem"), await bench.text("#notes")], ["", ""]);
    const { x, y, z } = await bench.pointAt(0.45, 0.45);
    near(y, 121.07 - 0.5 * Math.max(Math.abs(x), Math.abs(z)), 0.06);
    const query = Object.fromEntries(new URL(page.url()).searchParams);
    assert.deepEqual(query, { url: "/terrain/pyramid.png", min: "-10", max: "121.07", size: "400" });
  });

  test("what cannot be opened gets its message, as text, and leaves the terrain alone", async () => {
    const before = await bench.pointAt(0.5, 0.7);
    for (const [attempt, message] of [
      [() => bench.pick(`${MARKUP}.png`), /^Could not open <img.*\.png.*png_truncated/],
      [() => bench.drop("bad.json"), /Line 11, column 2: .*<img.*Line 12, column \d+: .*chunkSize/],
      [() => bench.drop("pyramid.png", "whole.terrane"), /one file, .*one descriptor.*pyramid\.png, whole/],
      [() => bench.load("/terrain/absent.png"), /absent\.png.*status 404/],
      [() => bench.load("file:///a.png"), /http or https/],
    ]) {
      await attempt();
      assert.match(await bench.text("#problem"), message);
      assert.equal(await page.locator("#problem img").count(), 0);
    }
    await page.keyboard.press("Escape");
    assert.deepEqual([await bench.text("#problem"), await bench.text("#name")], ["", "pyramid.png"]);
    assert.deepEqual(await bench.pointAt(0.5, 0.7), before);
  });

  test("an asset is shown in its own colours, with any of its parts, and frees the one before", async () => {
    await bench.drop("red.json");
    const [redness, green, blue] = (await bench.picture()).at(0.5, 0.5);
    assert.ok(redness > 2 * green && redness > 2 * blue);
    assert.ok((await bench.text("#legend")).startsWith(MARKUP));
    assert.equal((await bench.pointAt(0.5, 0.5)).y, 12);
    assert.ok(await page.getByLabel("Metres across").isHidden());
    // The pyramid's copy for queries took 0.14 MB.
    assert.match(await page.locator("#statistics [title]").getAttribute("title"), /WebAssembly: 0\.0 MB/);

    await bench.pick("whole.terrane");
    assert.match(await bench.text("#facts"), /28 × 20.*Instances/);
    await bench.pick("void.terrane");
    assert.equal(await bench.text("#name"), "void.terrane");
    assert.match(await bench.text("#readout"), /no ground/);
  });

  test("a file that is ambiguous asks for the option that decides", async () => {
    await bench.pick("ramp.r16");
    assert.match(await bench.text("#problem"), /"Samples in a row".*ambiguous_input/);
    await page.getByRole("alert").getByLabel("Samples in a row").fill("7");
    await page.keyboard.press("Enter");
    assert.deepEqual([await bench.text("#problem"), await bench.text("#name")], ["", "ramp.r16"]);
    assert.match(await bench.text("#facts"), /7 × 5/);
  });

  test("an import that was corrected survives a reload as one work, and is not read again over edits unasked", async () => {
    const apply = async (metres) => {
      await page.getByLabel("Metres across").fill(metres);
      await page.keyboard.press("Enter");
    };
    await bench.saved();
    await apply("600");
    await bench.saved();
    await page.getByLabel("Sea, m").fill("1");
    await apply("900");
    await page.locator("#question").getByText("Cancel").click();
    assert.match(await bench.text("#facts"), /Size600 m/);
    await apply("900");
    await page.getByRole("button", { name: "Read it again" }).click();
    await page.getByText("ramp.r16 (2)", { exact: true }).waitFor();
    await bench.saved();
    await page.reload();
    assert.match(await bench.text("#facts"), /7 × 5Size900 m/);
    await bench.showOpen();
    await page.locator("#recent .work").first().waitFor();
    assert.deepEqual(await page.locator("#recent .work").allTextContents(), ["ramp.r16 (2)", "ramp.r16"]);
    await page.keyboard.press("Escape");
  });

  test("a terrain that has a place gives degrees and its map's coordinates", async () => {
    await bench.pick("bern.terrane");
    await page.mouse.move(0, 0);
    const [lon, lat, , , east, north] = await bench.numbers("#readout");
    // The origin is at 7.43863° E, 46.95108° N, where a degree is 76.1 km by 111.2 km.
    near([(lon - 7.43863) * 76100, (lat - 46.95108) * 111200], [east - 2600000, north - 1200000], 3);
    assert.match(await bench.text("#facts"), /SystemEPSG:2056/);
  });

  test("braces in a name make no template, an address needs no scheme, and a zip of any name is unpacked in a worker", async (context) => {
    const { url } = await serveAnswers(context, ({ pathname }) => {
      const file = files[decodeURIComponent(pathname.slice(1))];
      return file ? [200, file] : [404];
    });
    const host = url.replace("http://", "");
    for (const [open, name] of [
      [() => bench.drop("site {x}.asc"), "site {x}.asc"],
      [() => bench.drop("download"), "inside.asc"],
      [() => bench.load(`${host}/site {x}.asc`), "site {x}.asc"],
      [() => bench.load(`${host}/download`), "inside.asc"],
    ]) {
      let workers = 0;
      const count = () => workers++;
      page.on("worker", count);
      await open();
      page.off("worker", count);
      assert.deepEqual([await bench.text("#problem"), await bench.text("#name")], ["", name]);
      assert.equal(workers, name === "inside.asc" ? 2 : 1, "one to decode, and one before it to unzip");
    }
    assert.equal(await page.getByLabel("Sea, m").inputValue(), "0");
  });

  test("a TIFF is read by code that is loaded only then", async () => {
    const asked = [];
    page.on("request", (request) => asked.push(new URL(request.url()).pathname));
    await bench.pick("red.json");
    const without = new Set(asked.splice(0));
    await bench.pick("flat.tif");
    assert.deepEqual([await bench.text("#problem"), await bench.text("#name")], ["", "flat.tif"]);
    assert.match(await bench.text("#facts"), /6 × 4/);
    assert.ok(asked.some((path) => path.endsWith(".js") && !without.has(path)));
  });

  test("with nothing to open there is a wooded island, in a sea, under a sky", async () => {
    await page.setViewportSize({ width: 820, height: 400 });
    await page.evaluate(() => void indexedDB.deleteDatabase("terrane-workbench"));
    await page.goto(new URL("/index.html", page.url()).href);
    assert.match(await bench.text("#name"), /^Island/);
    assert.match(await bench.text("#facts"), /Instances\d{3},\d{3}/);
    const picture = await bench.picture();
    for (const [red, green, blue] of [picture.at(0.5, 0.97), picture.at(0.02, 0.35)])
      assert.ok(blue > green && green > red);
    assert.ok(picture.share(([red, green, blue]) => green > red && green > blue + 15) > 0.05, "green land");
  });
});
