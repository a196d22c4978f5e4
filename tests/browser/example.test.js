import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { generateHeightfield, makeTerrainAsset, packTerrain, TerrainQuery, unpackTerrain } from "terrane";
import { runPipeline } from "../../examples/pipeline.js";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openPage, pictureOf, serveTests } from "../support/browser.js";
import { needsData, readData } from "../support/data.js";
import { pyramidPng } from "../support/small-pngs.js";

/** Software rendering costs by the pixel. */
const VIEWPORT = { width: 320, height: 240 };

const isMarker = ([red, green, blue]) => red > 240 && green < 90 && blue < 60;
const isBlue = ([red, green, blue]) => blue > green && green > red + 10;
const isGreen = ([red, green, blue]) => green > red && green > blue + 10;

/** The page draws in the frame after an event. */
const settle = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function screen(page) {
  await settle(page);
  return pictureOf(await page.screenshot({ style: ".panel { display: none }" }));
}

async function numbersIn(page, selector) {
  await settle(page);
  return ((await page.textContent(selector)).replaceAll(",", "").match(/-?[\d.]+/g) ?? []).map(Number);
}

async function pointAt(page, across, down) {
  await page.mouse.move(across, down);
  const [x, z, y] = await numbersIn(page, "#cursor");
  return { x, y, z };
}

describe("the WebGL example", needsBrowser, () => {
  const cleanups = [];
  let page;

  // Compiling the shaders takes seconds, so all tests share one page, and hand it their terrains as files.
  before(async () => {
    const browser = await launchBrowser();
    page = await openPage({ after: (cleanup) => cleanups.push(cleanup) }, browser);
    cleanups.push(() => browser.close());
    await page.setViewportSize(VIEWPORT);
  });
  after(async () => {
    for (const cleanup of cleanups) await cleanup();
  });

  async function visit(path) {
    await page.goto(new URL(path, page.url()).href);
    await page.waitForSelector("#drawn:not(:empty), #error:not(:empty)");
    // At this size the panels would be under the pointer.
    await page.addStyleTag({ content: "label { pointer-events: none }" });
  }

  /** @param query Replaces that of the page's address, which scales a PNG. */
  async function pick(name, bytes, query = "?") {
    await page.evaluate((query) => history.replaceState(null, "", query), query);
    await page.setInputFiles("input", {
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(bytes),
    });
    await page.waitForFunction((name) => document.getElementById("name").textContent === name, name);
  }

  const bytes = packTerrain(makeTerrainAsset(generateHeightfield({ resolution: 257, origin: [2e7, -5e6] })));

  test("generates an island where the server offers no terrain", async () => {
    await visit("/");
    assert.match(await page.textContent("#shape"), /513 × 513 samples/);
  });

  test("draws an island far from the origin, and marks the ground under the cursor", async (context) => {
    await pick("island.terrane", bytes);
    const picture = await screen(page);
    assert.ok(isBlue(picture.at(280, 2)) && isBlue(picture.at(318, 80)), "sky and sea");
    assert.ok(picture.share(isGreen) > 0.05, "land");
    assert.equal(picture.share(isMarker), 0);

    const query = new TerrainQuery(unpackTerrain(bytes));
    context.after(() => query.dispose());
    for (const [across, down] of [
      [160, 128],
      [92, 160],
    ]) {
      const { x, y, z } = await pointAt(page, across, down);
      near(y, query.heightAt(x, z), 0.03, "the height that is shown");
      const marked = await screen(page);
      assert.ok(isMarker(marked.at(across, down)) && marked.share(isMarker) < 0.002);
    }
    await page.mouse.move(280, 2);
    assert.deepEqual(await numbersIn(page, "#cursor"), []);
  });

  test("chunks are whole near the camera, coarser far from it, and left out behind it", async () => {
    await pick("zoomed.terrane", bytes);
    const drawnAfter = async (scroll) => {
      await page.mouse.wheel(0, scroll);
      const numbers = await numbersIn(page, "#drawn");
      return { levels: numbers.slice(0, -1), triangles: numbers.at(-1) };
    };
    const count = ({ levels }) => levels.reduce((sum, chunks) => sum + chunks);
    const [close, far] = [await drawnAfter(-1000), await drawnAfter(4000)];
    assert.deepEqual([close.levels[0], far.levels[0], count(far)], [4, 0, 4]);
    assert.ok(close.triangles >= 2 * 256 * 256 && far.triangles < close.triangles / 3);
    // Panning takes the camera over one corner.
    await drawnAfter(-4500);
    await page.mouse.move(0, 230);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(900, 900);
    await page.mouse.up({ button: "right" });
    assert.ok(count(await drawnAfter(0)) < 4);
  });

  test("dragging orbits, and dragging with the right button pans", async () => {
    await pick("pyramid.png", pyramidPng(), "?min=0&max=10&size=400");
    assert.match(await page.textContent("#shape"), /201 × 101 samples · 400 × 200 m · heights 2 to 10 m/);
    async function drag(button, across) {
      await page.mouse.move(30, 120);
      await page.mouse.down({ button });
      await page.mouse.move(30 + across, 120);
      await page.mouse.up({ button });
      return pointAt(page, 160, 120);
    }
    const front = await pointAt(page, 160, 120);
    const behind = await drag("left", (Math.PI / 3) * VIEWPORT.height);
    near([behind.x, behind.y, behind.z], [-front.x, front.y, -front.z], 0.1, "half a turn");
    assert.ok(front.z > 1 && (await drag("right", 40)).x > behind.x + 20);
  });

  test("shows a file's name and a bad one's error as text, and keeps the terrain that it had", async () => {
    await pick("<b>.png", pyramidPng());
    assert.equal(await page.textContent("#error"), "");
    await page.evaluate(
      (start) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(start)], "cut.terrane"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [...bytes.subarray(0, 500)],
    );
    await page.waitForSelector("#error:not(:empty)");
    assert.match(await page.textContent("#error"), /\.terrane/);
    assert.equal(await page.textContent("#name"), "<b>.png");
  });

  test("Puget Sound is decoded, packed, unpacked, meshed, queried and drawn", needsData, async () => {
    const png = readData("grey16/puget_sound_1025.png");
    const scale = { min: 0, max: 6553.5, size: 1024 * 160 };
    const inPage = await page.evaluate(
      async ([base64, scale]) => {
        const { runPipeline } = await import("/examples/pipeline.js");
        const { packed, meshed, center } = runPipeline(
          Uint8Array.from(atob(base64), (each) => each.charCodeAt(0)),
          scale,
        );
        return { packed, meshed, height: center.height };
      },
      [Buffer.from(png).toString("base64"), scale],
    );
    const { data } = PNG.sync.read(png, { skipRescale: true });
    const metresAt = (column, row) => data[4 * (row * 1025 + column)] / 10;
    assert.deepEqual(inPage.meshed, { chunks: 64, triangles: 2 * 1024 * 1024 });
    near(inPage.height, metresAt(512, 512), 0.001);
    assert.deepEqual(inPage.packed, runPipeline(png, scale, () => {}).packed);

    await pick("puget.terrane", inPage.packed);
    assert.equal(await page.textContent("#error"), "");
    assert.match(await page.textContent("#shape"), /163,840 × 163,840 m · heights 0 to 4,380 m/);
    const { x, y, z } = await pointAt(page, 208, 160);
    const [column, row] = [x, z].map((metres) => Math.floor(metres / 160 + 512));
    const corners = [0, 1, 2, 3].map((i) => metresAt(column + (i & 1), row + (i >> 1)));
    assert.ok(y >= Math.min(...corners) - 0.01 && y <= Math.max(...corners) + 0.01, `${y} among ${corners}`);
    const picture = await screen(page);
    assert.ok(isMarker(picture.at(208, 160)) && picture.share(isGreen) > 0.15);
  });

  test("opens the server's terrain or the file that its address names, and reports one that is absent", async (context) => {
    const server = await serveTests(context, { terrain: { name: "served.png", bytes: pyramidPng() } });
    await visit(`${server.url}?file=/absent.png`);
    assert.match(await page.textContent("#error"), /absent\.png.*404/);
    const names = await page.evaluate(async () => {
      const { fetchTerrain } = await import("/examples/webgl/files.js");
      const loaded = await Promise.all(
        ["", "file=/terrain&size=400"].map((query) => fetchTerrain(new URLSearchParams(query))),
      );
      return loaded.map(({ name, field }) => [name, field.size === 400]);
    });
    assert.deepEqual(names, [
      ["served.png", false],
      ["served.png", true],
    ]);
  });
});
