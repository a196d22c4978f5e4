import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";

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
    near((await probe("skyline", false)).rise, 0, 0.01);
    // 400 m at 18 m a pixel, seen from 60 degrees.
    near((await probe("skyline", true)).rise, 19, 3);
  });

  for (const [kind, encoding] of [["field"], ["file", "terrain-rgb"], ["descriptor"]]) {
    await context.test(`queryTerrainElevation agrees with the query, for a ${kind}`, async () => {
      const { ours, theirs } = await probe("terrain", kind, encoding);
      // The map rounds off the creases between triangles. A shift of half a pixel would be 0.5 m or more.
      near(theirs, ours, 0.2);
    });
  }

  await context.test("an attached map follows a change", async () => {
    const { before, after } = await probe("edited");
    assert.ok(after.ours[0] - before.ours[0] > 300);
    near(after.theirs, after.ours, 0.2);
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
