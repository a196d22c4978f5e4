import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { fromArrayBuffer } from "geotiff";
import { validateBytes } from "gltf-validator";
import { packTerrain, unpackTerrain } from "terrane";
import { validate } from "terrane/validate";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { bytesOf, colorOf, ENCODERS, gridOf, land } from "../support/imports.js";
import { wholeAsset } from "../support/layers.js";
import { readWithPngjs } from "../support/pngjs.js";
import { seeded } from "../support/random.js";
import { folderOf } from "../support/view.js";
import { makeWebp } from "../support/webp.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

const whole = wholeAsset(seeded(2), { columns: 33, rows: 17 });
const codesOf = ({ heights }) => Uint16Array.from(heights, (height) => Math.floor(height * 65535 + 0.5));
const hill = (x, z) => Math.round(500 + 300 * land(x, z));
const text = (string) => new TextEncoder().encode(string);
const WKT =
  'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]';
const hgtZip = zipSync({
  "__MACOSX/._N46E007.hgt": text("resource fork"),
  "N46E007.hgt": bytesOf(gridOf(Int16Array, 33, 33, hill), "big"),
});
const files = {
  "whole.terrane": packTerrain(whole),
  "N46E007.hgt.zip": hgtZip,
  "cut.zip": hgtZip.subarray(0, 300),
  "grid.asc": "ncols 3\r\nnrows 2\r\nxllcorner 7\r\nyllcorner 0\r\ncellsize 1\r\n10 20 30\r\n40 50 60\r\n",
  "GRID.PRJ": WKT,
  "terrarium.webp": await makeWebp(33, 33, (x, z) => colorOf(ENCODERS.terrarium(hill(x, z)))),
};

describe("making, importing and exporting terrains in the workbench", needsBrowser, () => {
  let bench, page;
  before(async () => {
    ({ page } = bench = await launchWorkbench({ files, words: ["whole.terrane"], ...FEW_PIXELS }));
  });
  after(() => bench.close());

  const exported = async (format, choose) => new Uint8Array(readFileSync(await bench.export(format, choose)));

  test("each export is what another reader takes it for, and the dialog says what it leaves out", async () => {
    assert.deepEqual(await exported("Terrane"), files["whole.terrane"]);
    assert.equal(await page.locator("#about .warning:visible").count(), 0);

    const solid = (codes) => codes.filter((_, i) => !whole.holes[i]);
    const png = readWithPngjs(await exported("PNG16"));
    assert.deepEqual([png.width, png.height, png.depth], [33, 17, 16]);
    assert.deepEqual(solid(png.channel(0)), solid(codesOf(whole)));
    assert.match(await bench.text("#about .warning:visible"), /holes.*scattered objects/);

    assert.deepEqual(solid(new Uint16Array((await exported("RAW")).buffer)), solid(codesOf(whole)));
    const filled = await exported("RAW", (dialog) =>
      dialog.getByLabel("Holes at, m").fill(String(whole.base ?? 0)),
    );
    assert.ok(new Uint16Array(filled.buffer).every((code, i) => !whole.holes[i] || code === 0));
    const zipped = await exported("RAW", (dialog) => dialog.getByLabel("Fit to").selectOption("Unity"));
    assert.equal(readWithPngjs(unzipSync(zipped)["whole_holes.png"]).width, 32);
    assert.doesNotMatch(await bench.text("#about .warning:visible"), /holes/);
    const forUnity = await exported("RAW", (dialog) =>
      dialog.getByLabel("Layers and holes").selectOption("Left out"),
    );
    assert.equal(forUnity.length, 33 * 33 * 2);
    assert.match(await bench.text("#exported"), /whole\.raw,.*Import Raw.*Resolution33/);

    const tiff = await (await fromArrayBuffer((await exported("GeoTIFF")).buffer)).getImage();
    const metres = whole.heights.map((height) => (whole.base ?? 0) + height * whole.height);
    near(solid((await tiff.readRasters())[0]), solid(metres), 1e-3);

    const { issues, info } = await validateBytes(await exported("GLB"));
    assert.deepEqual([issues.numErrors, issues.numWarnings], [0, 0]);
    assert.ok(info.totalTriangleCount > 500);
  });

  test("an option that is refused is named as its field in the dialog", async () => {
    await page.getByLabel("Error, m").fill("-1");
    await page.keyboard.press("Enter");
    assert.match(await bench.text("#exported .error"), /^"Error, m" must/);
    await page.keyboard.press("Escape");
  });

  test("the preview follows each setting, and the terrain that is made is the one that it shows", async () => {
    await page.getByRole("button", { name: "New" }).click();
    const map = () =>
      page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        const { data } = document.querySelector("#new canvas").getContext("2d").getImageData(0, 0, 257, 257);
        const isSea = (i) => data[i + 2] > data[i] + 20;
        const sea = Array.from(
          { length: 129 * 129 },
          (_, i) => +isSea(8 * (257 * Math.floor(i / 129) + (i % 129))),
        );
        return { sea: sea.join(""), sum: data.reduce((sum, value, i) => sum + value * (i % 251), 0) };
      });
    const dialog = page.locator("#new");
    const sums = new Set([(await map()).sum]);
    for (const change of [
      () => dialog.getByRole("radio", { name: "Desert" }).check(),
      () => dialog.getByRole("radio", { name: "Tropical isle" }).check(),
      () => dialog.getByLabel("Seed").fill("a & b"),
      () => dialog.getByLabel("Roughness").press("PageDown"),
    ]) {
      await change();
      sums.add((await map()).sum);
    }
    assert.equal(sums.size, 5);

    await dialog.getByLabel("Across, m").fill("-5");
    await map();
    assert.match(await dialog.locator("figure p").textContent(), /^"Across, m" must/);
    assert.ok(await dialog.getByRole("button", { name: "Create" }).isDisabled());
    await dialog.getByLabel("Across, m").fill("1280");
    await dialog.getByLabel("Samples").selectOption("129 × 129");
    await dialog.getByRole("radio", { name: "Hills" }).check();
    await dialog.getByRole("radio", { name: "Tropical isle" }).check();
    await dialog.getByLabel("Plants").uncheck();
    const { sea } = await map();
    await dialog.getByRole("button", { name: "Create" }).click();
    assert.equal(await bench.text("#name"), "Tropical isle a & b");
    assert.equal(new URL(page.url()).searchParams.get("seed"), "a & b");

    const made = unpackTerrain(await exported("Terrane"));
    const share = (is) => made.heights.filter(is).length / made.heights.length;
    assert.deepEqual([made.resolution, made.size, made.layers], [129, 1280, []]);
    assert.ok(share((height) => height > made.seaLevel) > 0.1);
    assert.ok(share((height, i) => height < made.seaLevel !== (sea[i] === "1")) < 0.02);
  });

  test("a zip of tiles is valid, opens again, and gives the same heights to edit", async (context) => {
    const original = unpackTerrain(await exported("Terrane"));
    const zip = await exported("Tile set", (dialog) => dialog.getByLabel("Name").fill("isle"));
    const { valid, counts } = await validate(folderOf(context, unzipSync(zip)));
    assert.deepEqual([valid, counts.warning], [true, 0]);

    // Tiles of 256 cells reach 128 cells of 10 m beyond it.
    await page.getByLabel("Tile samples").selectOption("257");
    assert.match(await bench.text("#about"), /1280 m to the east.*Set "Uneven edge" to "resample"/);
    const stretched = await exported("Tile set", async (dialog) => {
      await dialog.getByLabel("Uneven edge").selectOption("resample");
      await dialog.getByLabel("Name").fill("stretched");
    });
    assert.equal(JSON.parse(Buffer.from(unzipSync(stretched)["terrain.json"])).chunkSize, 1280);

    await page.keyboard.press("Escape");
    await bench.drop("exported/isle.zip");
    assert.match(await bench.text("#facts"), /tiles/);
    await page.getByRole("button", { name: "Edit a copy" }).click();
    assert.match(await bench.text("#facts"), /129 × 129/);
    assert.deepEqual(codesOf(unpackTerrain(await exported("Terrane"))), codesOf(original));
    await page.keyboard.press("Escape");
  });

  test("a zipped HGT and an RGB WebP come in as metres, and an ESRI grid with its .prj", async () => {
    for (const name of ["N46E007.hgt.zip", "terrarium.webp"]) {
      await bench.drop(name);
      assert.equal(await bench.text("#name"), name.replace(".zip", ""));
      const { heights, base, height } = unpackTerrain(await exported("Terrane"));
      near(
        heights.map((share) => base + share * height),
        gridOf(Array, 33, 33, hill),
        0.01,
      );
      await page.keyboard.press("Escape");
    }
    await bench.drop("grid.asc", "GRID.PRJ");
    assert.match(await bench.text("#facts"), /3 × 2.*222\.6 km/);
    const glb = await exported("GLB", (dialog) => dialog.getByLabel("Error, m").fill("0"));
    assert.ok(Buffer.from(glb).includes("COLOR_0"), "A GLB of unpainted ground has colours.");
    // Square tiles cannot fit it, even when it is resampled.
    await page.getByRole("radio", { name: "Tile set" }).check();
    await page.getByLabel("Uneven edge").selectOption("resample");
    assert.match(await bench.text("#about .warning:last-of-type"), /padded.* m to the south\.$/);
    await page.keyboard.press("Escape");
    await bench.drop("cut.zip");
    assert.match(await bench.text("#problem"), /cut\.zip.*damaged, cut short/);
    assert.equal(await bench.text("#name"), "grid.asc");
  });

  test("a large terrain is generated in a worker, which Cancel ends", async () => {
    await page.getByRole("button", { name: "New" }).click();
    await page.locator("#new").getByLabel("Samples").selectOption("4,097 × 4,097");
    // The worker's start is held up, so that the job is sure to be running when it is cancelled.
    await page.context().route("**/terrane.wasm", () => undefined);
    const started = page.waitForEvent("worker");
    await page.getByRole("button", { name: "Create" }).click();
    const ended = (await started).waitForEvent("close");
    await page.locator("#busy").getByText("Cancel").click();
    await ended;
    assert.deepEqual([await bench.text("#problem"), await bench.text("#name")], ["", "grid.asc"]);
  });
});
