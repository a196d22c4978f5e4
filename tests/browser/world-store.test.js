/** Worlds in a browser's IndexedDB. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser, needsBrowser, openPage } from "../support/browser.js";
import { serveAnswers } from "../support/servers.js";
import { worldInMemory } from "../support/world-files.js";

const RECIPE = { resolution: 140, size: 139, octaves: 1 };

/** Runs in the page. It opens a world, sets its first sample if there is a `code`, and gives that sample's code. */
async function visit({ url, name, code }) {
  const { createEditor, indexedDbStore, openWorld } = await import("terrane");
  const store = () => indexedDbStore(name);
  const open = () =>
    url ? openWorld(url, { store: store(), workers: 0 }) : openWorld(store(), { workers: 0 });
  const both = [await open(), await open()];
  if (code === undefined) return Math.round((await both[0].read()).heights[0] * 65535);
  for (const [i, world] of both.entries()) {
    await world.load(world.info.bounds);
    createEditor(world).write({
      rect: { x0: 0, z0: 0, x1: 0, z1: 0 },
      heights: Float32Array.of((code + i) / 65535),
    });
  }
  return (await Promise.allSettled(both.map((world) => world.save()))).map(
    ({ reason }) => reason?.code ?? "saved",
  );
}

test(
  "IndexedDB keeps a world, or a served one's edits, across a reload, and refuses the second of two saves",
  needsBrowser,
  async (context) => {
    const browser = await launchBrowser();
    const page = await openPage(context, browser);
    context.after(() => browser.close());
    const { files } = await worldInMemory(RECIPE);
    const keys = await page.evaluate(async (recipe) => {
      const { indexedDbStore, writeWorld } = await import("terrane");
      const store = indexedDbStore("whole");
      await writeWorld({ ...recipe, seed: 2 }, store);
      await writeWorld(recipe, store, { tileCells: 64 });
      return store.list();
    }, RECIPE);
    assert.deepEqual(keys, [...files.keys()].sort());

    const { url } = await serveAnswers(context, ({ pathname }) => [
      200,
      files.get(pathname.replace("/a.world/", "")),
    ]);
    const places = [{ name: "whole" }, { name: "edits", url: `${url}/a.world` }];
    for (const place of places)
      assert.deepEqual(await page.evaluate(visit, { ...place, code: 40 }), ["saved", "world_changed"]);
    await page.reload();
    for (const place of places) assert.equal(await page.evaluate(visit, place), 40);
  },
);
