import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openPage, openProbes, watch } from "../support/browser.js";

test("terrane/maplibre in MapLibre GL JS", needsBrowser, async (context) => {
  const browser = await launchBrowser();
  const call = await openProbes(context, browser, "maplibre-probes.js").finally(() =>
    context.after(() => browser.close()),
  );
  async function probe(...parameters) {
    const { errors, ...result } = await call(...parameters);
    assert.deepEqual(errors, []);
    return result;
  }

  await context.test("hillshade lights the north-west of a hill", async () => {
    const { lit, shaded } = await probe("hillshade");
    assert.ok(lit > 148 && shaded < 108, `${lit} and ${shaded} on paper of 128`);
  });

  await context.test("3D terrain lifts the summit", async () => {
    const { flat, lifted } = await probe("skyline");
    near(flat, 0, 0.01);
    // 400 m at 18 m a pixel, seen from 60 degrees.
    near(lifted, 19, 3);
  });

  await context.test("queryTerrainElevation agrees with the query, for each kind of terrain", async () => {
    const found = await probe("terrains");
    // The map rounds off the creases between triangles. A shift of half a pixel would be 0.5 m or more.
    for (const kind of ["field", "file", "descriptor"]) near(found[kind].theirs, found[kind].ours, 0.2, kind);
  });

  await context.test("an attached map follows an editor's stroke, and its undo", async () => {
    const { states } = await probe("edited");
    near(
      states.map(({ ours }) => ours[0] - states[0].ours[0]),
      [0, 50, 0],
      0.01,
    );
    for (const { ours, theirs } of states) near(theirs, ours, 0.2);
  });

  await context.test("a missing tile falls back on its parent, and a missing chunk is the fill", async () => {
    const { notes, gap, ground, ours } = await probe("missing");
    assert.deepEqual([notes, gap], [["tile_missing"], 0]);
    near(ground, ours, 3);
  });

  await context.test("tiles that the map gives up end their requests, with no error", async () => {
    const { asked, open } = await probe("abandoned");
    assert.ok(asked > 0);
    assert.equal(open, 0);
  });

  await context.test("wrong calls are refused, and a protocol is free again once disposed of", async () => {
    const expected = [/^invalid_argument.*in use/, /^none$/, /^disposed/, /addProtocol/, /bounds or center/];
    for (const [i, outcome] of (await call("refusals")).entries()) assert.match(outcome, expected[i]);
  });
});

test(
  "the MapLibre example shows an island, offline, and a click raises it",
  needsBrowser,
  async (context) => {
    const browser = await launchBrowser();
    const page = await openPage(context, browser).finally(() => context.after(() => browser.close()));
    const complaints = watch(page);
    const hosts = new Set();
    page.on(
      "request",
      (request) => request.url().startsWith("http") && hosts.add(new URL(request.url()).hostname),
    );
    await page.setViewportSize({ width: 320, height: 240 });
    await page.goto(new URL("/examples/maplibre/", page.url()).href);
    await page.waitForSelector("#map[aria-busy=false]");
    const { data } = PNG.sync.read(await page.screenshot());
    const green = data.filter(
      (_, i) => i % 4 === 1 && data[i] > data[i - 1] + 10 && data[i] > data[i + 1] + 20,
    );
    assert.ok(green.length > 2000, `${green.length} pixels of land`);

    async function metres() {
      await page.mouse.move(161, 150);
      await page.mouse.move(160, 150);
      return Number(/(-?\d+) m$/.exec(await page.textContent("output"))[1]);
    }
    const before = await metres();
    await page.mouse.click(160, 150);
    assert.ok((await metres()) > before + 100);
    assert.deepEqual([complaints, [...hosts]], [[], ["127.0.0.1"]]);
  },
);
