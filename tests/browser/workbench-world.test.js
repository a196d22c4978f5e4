import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { findInstances, memoryStore, openWorld, packTerrain, unpackTerrain, writeWorld } from "terrane";
import { makeLandscape } from "terrane/presets";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

const LEVEL = 20;

/** A plain of 8 by 8 tiles, each 128 m wide, from 0, 0. The first view needs none of its leaves. */
async function plainFiles() {
  const [store, heights] = [memoryStore(), new Float32Array(513 ** 2).fill(LEVEL / 100)];
  await writeWorld({ resolution: 513, size: 1024, height: 100, origin: [0, 0], heights }, store, {
    tileCells: 64,
  });
  const files = Object.fromEntries([...store.files].map(([key, bytes]) => [`plain.world/${key}`, bytes]));
  const whole = Object.entries(files).filter(([path]) => !path.includes("/0_0_0_"));
  const torn = Object.fromEntries(whole.map(([path, bytes]) => [path.replace("plain", "torn"), bytes]));
  return { ...files, ...torn, "plain.zip": zipSync(files) };
}

describe("worlds in the workbench", needsBrowser, () => {
  let workbench, page;
  before(async () => {
    workbench = await launchWorkbench({ files: await plainFiles(), words: ["plain.world"], ...FEW_PIXELS });
    ({ page } = workbench);
  });
  after(() => workbench.close());

  /** The open world of a tab, as the library reads its export. */
  async function exported(context, tab = workbench) {
    await tab.settle();
    const world = await openWorld(await tab.export("World archive"));
    await tab.page.keyboard.press("Escape");
    context.after(() => world.dispose());
    await world.load(world.info.bounds);
    return world;
  }

  const changed = async (tab = workbench) => parseInt((await tab.text("#changed")).replace("No", "0"));
  const databases = () =>
    page.evaluate(
      async () => (await indexedDB.databases()).filter(({ name }) => name.includes("world")).length,
    );

  test("a stroke whose ground cannot be loaded is taken back whole, and says so", async () => {
    await workbench.choose("Raise");
    await workbench.stroke([0.35, 0.5]);
    await page.keyboard.press("Control+z");
    await page.route("**/0_*.bin", (route) => route.fulfill({ status: 404 }));
    await workbench.stroke([0.35, 0.5], [0.65, 0.5]);
    assert.match(await workbench.text("#problem"), /The stroke was taken back/);
    await page.unrouteAll();
    await page.keyboard.press("Escape");
    assert.equal(await changed(), 0);
    assert.equal(await page.getByRole("button", { name: "Undo" }).getAttribute("aria-disabled"), "true");
  });

  test("a stroke loads all of its ground, and the tiles that it changes are counted", async (context) => {
    const [from, to] = [await workbench.pointAt(0.35, 0.5), await workbench.pointAt(0.65, 0.5)];
    await workbench.stroke([0.35, 0.5], [0.65, 0.5]);
    await workbench.saved();
    const world = await exported(context);
    for (let share = 0; share <= 1; share += 0.05) {
      const [x, z] = ["x", "z"].map((axis) => from[axis] + share * (to[axis] - from[axis]));
      assert.ok(world.heightAt(x, z) > LEVEL + 0.3, `It is raised at ${x}, ${z}.`);
    }
    const isRaised = ({ heightfield: { heights } }) =>
      heights.some((each) => each !== world.leaves[0].heightfield.heights[0]);
    assert.equal(await changed(), world.leaves.filter(isRaised).length);
  });

  test("a second tab has the saved changes in a copy, which grows while the first stays as it is", async (context) => {
    const [before, other] = [await changed(), await workbench.tab()];
    await other.choose("Grow");
    await other.page.getByLabel("West", { exact: true }).fill("1");
    await other.page.getByRole("button", { name: "Add tiles" }).click();
    await other.saved();
    assert.equal(await other.text("#name"), "plain.world (copy)");
    assert.equal(await changed(other), before + 8);
    assert.deepEqual((await exported(context, other)).info.bounds, [-128, 0, 1024, 1024]);
    await other.page.close();
    assert.deepEqual((await exported(context)).info.bounds, [0, 0, 1024, 1024]);
  });

  test("the zipped folder and a region hold what the archive does", async (context) => {
    const world = await exported(context);
    const zipped = Object.entries(unzipSync(readFileSync(await workbench.export("World folder"))));
    const folder = await openWorld(new Map(zipped.map(([path, bytes]) => [path, new Blob([bytes])])));
    context.after(() => folder.dispose());
    assert.deepEqual(await folder.read(), await world.read());
    const region = await workbench.export("Terrane", async (dialog) => {
      await dialog.getByRole("button", { name: "All of it" }).click();
      await dialog.getByLabel("West, m").fill("500");
    });
    await page.keyboard.press("Escape");
    const expected = unpackTerrain(packTerrain(await world.read({ rect: [500, 0, 1024, 1024] })));
    assert.deepEqual(unpackTerrain(readFileSync(region)), expected);
  });

  test("a served world that is kept in the browser opens without its server", async () => {
    const before = await changed();
    await page.getByRole("button", { name: "Keep all of it here" }).click();
    await workbench.saved();
    await workbench.drop("plain.zip");
    await page.route("**/terrain/**", (route) => route.fulfill({ status: 404 }));
    await workbench.showOpen();
    await page.getByRole("button", { name: "plain.world", exact: true }).click();
    assert.deepEqual([await changed(), await workbench.text("#problem")], [before, ""]);
    await page.unrouteAll();
  });

  test("a dropped world is kept whole once it is edited, and a whole-terrain tool reaches all of it", async (context) => {
    await workbench.drop("plain.zip");
    await workbench.choose("Biome");
    await page.getByRole("button", { name: "Paint the whole terrain" }).click();
    await workbench.saved();
    await page.reload();
    assert.equal(await changed(), 64);
    const world = await exported(context);
    assert.deepEqual([world.biomeAt(1, 1), world.biomeAt(1023, 1023)], ["forest", "forest"]);
  });

  test("an instance is placed where the world is not loaded, and dragged to another tile", async (context) => {
    const [from, to] = [await workbench.pointAt(0.4, 0.5), await workbench.pointAt(0.6, 0.5)];
    await workbench.choose("Place");
    await workbench.stroke([0.4, 0.5], [0.6, 0.5]);
    const world = await exported(context);
    const found = findInstances(world, world.info.bounds).flatMap(({ x, y, z }) => [x, y, z]);
    near(found, [to.x, LEVEL, to.z], 0.1);
    assert.ok(Math.hypot(from.x - to.x, from.z - to.z) > 128);
    await workbench.choose("Look");
  });

  test("a generated world with trees is saved at once, and deleting a work removes its databases", async (context) => {
    await page.getByRole("button", { name: "New" }).click();
    const dialog = page.locator("#new");
    await dialog.getByLabel("Seed").fill("3");
    await dialog.getByRole("radio", { name: "Flat" }).check();
    await dialog.getByLabel("Kind").selectOption("A world");
    await dialog.getByLabel("Plants").check();
    await dialog.getByLabel("Samples").selectOption("129 × 129");
    await dialog.getByLabel("Across, m").fill("128");
    await dialog.getByRole("button", { name: "Create" }).click();
    await workbench.saved();
    const grown = await (await exported(context)).read();
    const expected = makeLandscape("flat", { resolution: 129, size: 128, seed: "3", plants: true });
    const census = ({ layers }) => layers.map(({ name, count }) => [name, count]);
    assert.deepEqual(census(grown), census(expected));
    assert.ok(grown.layers.some(({ count }) => count > 0) && grown.layers.some(({ cover }) => cover));

    await workbench.showOpen();
    const row = page.locator("#recent li", { hasText: "(copy)" });
    await row.getByRole("button", { name: "Delete" }).click();
    const before = await databases();
    await row.getByRole("button", { name: "Delete for good" }).click();
    await page.locator("#question").getByRole("button", { name: "Delete for good" }).click();
    await row.waitFor({ state: "detached" });
    assert.ok((await databases()) < before);
  });

  test("the edits to a dropped folder that lacks a tile are rescued in the way that the notice says", async () => {
    await workbench.drop("torn.world");
    await workbench.choose("Raise");
    await workbench.stroke([0.5, 0.5]);
    const notice = page.locator("#save-failure");
    await notice.getByText(/0_0_0_.* is missing.*Export a region without the damage/).waitFor();
    const region = await workbench.export("Terrane", (dialog) =>
      dialog.getByRole("button", { name: "The changes" }).click(),
    );
    await page.keyboard.press("Escape");
    const { base, height, heights } = unpackTerrain(readFileSync(region));
    assert.ok(heights.some((each) => base + each * height > LEVEL + 0.3));
  });
});
