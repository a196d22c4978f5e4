import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { tileSet } from "../support/tile-sets.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

const MARKUP = "<script>alert(1)</script>";
/** A plane, on samples 2 m apart with a millimetre a code. */
const heightAt = ({ x, z }) => 1 + 0.05 * x + 0.1 * z;
const plane = { codeAt: (x, z) => 1000 + 100 * x + 200 * z, height: { min: 0, max: 65.535 } };

function filesOf(folder, { descriptor, file }, tileFolder = "") {
  const [columns, rows] = descriptor.gridSize;
  const names = Array.from(
    { length: columns * rows },
    (_, i) => `h_${i % columns}_${Math.floor(i / columns)}.png`,
  );
  const tiles = names
    .filter((name) => file(name) !== null)
    .map((name) => [folder + tileFolder + name, file(name)]);
  return { [`${folder}terrain.json`]: file("terrain.json"), ...Object.fromEntries(tiles) };
}

const long = tileSet({
  ...plane,
  name: MARKUP,
  gridSize: [21, 3],
  layers: [{ name: "grass" }, { name: MARKUP, color: "#ff0000", auto: { heightMin: 12 } }],
  lod: { levels: 2, distanceBands: [10] },
  streaming: { loadRadius: 1.5, unloadRadius: 1.5, maxResidentTiles: 20 },
});
const small = tileSet({
  ...plane,
  name: "small",
  gridSize: [2, 2],
  tiles: { heightUrl: "my tiles/h_{x}_{z}.png" },
});
const square = tileSet({
  ...plane,
  name: "square",
  gridSize: [4, 4],
  streaming: { loadRadius: 1.5, unloadRadius: 1.5 },
});
const files = {
  ...filesOf("square/", square),
  ...filesOf("long/", long),
  ...filesOf("small/", small, "my tiles/"),
  "small/package.json": "{}",
  ...filesOf(
    "holed/",
    tileSet({ ...plane, gridSize: [3, 1], files: { "h_0_0.png": null, "h_2_0.png": "<html>" } }),
  ),
};

describe("a descriptor in the workbench", needsBrowser, () => {
  let bench, page;
  before(async () => ({ page } = bench = await launchWorkbench({ files, words: ["long"], ...FEW_PIXELS })));
  after(() => bench.close());

  async function assertOnPlane(across, down) {
    const point = await bench.pointAt(across, down);
    near(point.y, heightAt(point), 0.02);
    return point;
  }

  test("is streamed from the server by workers, and painted with its layers, whose names stay text", async () => {
    assert.deepEqual([await bench.text("#name"), await bench.text("#notes")], [MARKUP, ""]);
    assert.ok(page.workers().some((worker) => worker.url().endsWith("/tile-worker.js")));
    assert.ok((await bench.text("#legend")).startsWith(`grass${MARKUP}`));
    const swatches = await page
      .locator(".swatch")
      .evaluateAll((all) => all.map(({ style }) => style.backgroundColor));
    assert.deepEqual(swatches, ["rgb(74, 122, 58)", "rgb(255, 0, 0)"]);
    assert.ok((await assertOnPlane(0.5, 0.6)).y > 12);
    const [red, green] = (await bench.picture()).at(0.5, 0.6);
    assert.ok(red > 2 * green);
    assert.equal((await bench.numbers("#statistics"))[0], 9);
    assert.match(await bench.text("#caveat"), /Of its 63 tiles, only those nearby are loaded/);
  });

  test("has its finest level at the target, and follows it as the camera pans", async () => {
    await page.locator("#canvas").press("7");
    const picture = await bench.picture();
    const isFinest = (place) => picture.at(...place)[0] > 2 * picture.at(...place)[1];
    assert.deepEqual(
      [
        [0.5, 0.45],
        [0.5, 0.65],
      ].map(isFinest),
      [true, false],
    );
    const start = await assertOnPlane(0.5, 0.5);
    for (let i = 0; i < 2; i++) await bench.drag([0.3, 0.4], [0.7, 0.69], "right");
    assert.ok((await assertOnPlane(0.5, 0.5)).x < start.x - 48);
    assert.ok((await bench.numbers("#statistics"))[0] <= 9);
  });

  test("opens from a dropped folder, or together with its tiles", async () => {
    const tiles = Object.keys(files).filter((path) => path.startsWith("small/my tiles"));
    for (const open of [() => bench.drop("small"), () => bench.pick("small/terrain.json", ...tiles)]) {
      await open();
      assert.deepEqual([await bench.text("#name"), await bench.text("#problem")], ["small", ""]);
      assert.equal((await bench.numbers("#statistics"))[0], 4);
      await assertOnPlane(0.5, 0.5);
    }
    assert.ok(page.workers().length <= 4, "the workers of the terrains before have ended");
  });

  test("shows its good tiles, and lists the others with their messages", async () => {
    await bench.drop("holed");
    assert.match(await bench.text("#statistics"), /Tiles1, 2 failed/);
    assert.match(
      await bench.text("#failed"),
      /0, 0: There is no file at holed\/h_0_0\.png.*2, 0: holed\/h_2_0\.png: .*HTML/,
    );
    await assertOnPlane(0.5, 0.5);
  });

  test("is copied round a damaged tile, and the copy is saved before any edit", async () => {
    await page.getByRole("button", { name: "Edit a copy" }).click();
    assert.match(await bench.text("#notes"), /holed\/h_2_0\.png: .*Its chunk is a hole/);
    assert.match(await bench.text("#facts"), /^Samples/);
    await bench.saved();
    assert.ok(new URL(page.url()).searchParams.has("work"));
  });

  test("keeps every tile in flight if its budget holds them all", async () => {
    await bench.drop("square");
    await page.getByRole("radio", { name: "Fly" }).check();
    assert.equal((await bench.numbers("#statistics"))[0], 16);
    assert.ok(await page.locator("#caveat").isHidden());
    await page.getByRole("radio", { name: "Orbit" }).check();
  });

  test("asks again for a tile that has been repaired", async () => {
    const tile = join(bench.folder, "long/h_10_1.png");
    writeFileSync(tile, "");
    await bench.load("/terrain/terrain.json");
    assert.match(await bench.text("#statistics"), /Tiles8, 1 failed/);
    writeFileSync(tile, long.file("h_10_1.png"));
    await page.getByRole("button", { name: "Try again" }).click();
    assert.match(await bench.text("#statistics"), /Tiles9Tri/);
    assert.ok(await page.locator("#failed").isHidden());
  });
});
