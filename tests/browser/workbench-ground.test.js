import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { findInstances, makeTerrainAsset, packTerrain, TerrainQuery, unpackTerrain } from "terrane";
import { PNG } from "pngjs";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

/** The middle of the yard, so far out that float32 has steps of half a metre there. */
const [X, Z] = [5e6, -5e6];
/** It is 64 m square, and rises by a tenth towards the north. */
const heightAt = (z) => 10 - 0.1 * (z - Z);
const png = (...pixels) =>
  PNG.sync.write({
    width: pixels.length,
    height: 1,
    data: Buffer.from(pixels.flatMap((rgb) => [...rgb, 255])),
  });

/** A green board, 4 m wide and 8 m high, that faces south. Its levels share its image. */
const board = {
  proto: {
    positions: Float32Array.of(-2, 0, 0, 2, 0, 0, 2, 8, 0, -2, 8, 0),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
    uvs: new Float32Array(8),
    indices: Uint16Array.of(0, 1, 2, 0, 2, 3),
  },
  parts: [
    { triangles: 2, material: { textures: { color: new Uint8Array(png([0, 200, 0])) }, doubleSided: true } },
  ],
};
const yard = makeTerrainAsset({
  ...{ resolution: 33, size: 64, height: 20, origin: [X - 32, Z - 32] },
  heights: Float32Array.from({ length: 33 * 33 }, (_, i) => heightAt(Z - 32 + 2 * Math.floor(i / 33)) / 20),
  surface: {
    layers: ["grass", "b", "c", "d"].map((name, i) => ({ name, color: "#909090", paintOnly: i > 0 })),
  },
  layers: [
    {
      ...{
        name: "board",
        ...board,
        levels: [{ ...board, distance: 500 }],
        instanced: true,
        impostorDistance: Infinity,
      },
      collider: { kind: "cylinder", radius: 2, height: 8 },
      instances: [0, 10, 0, 1, 0, 1, 1, 1, 0, 0],
    },
  ],
});
const files = {
  "yard.terrane": packTerrain(yard),
  "red_tiles_diff_2k.png": png([220, 0, 0], [220, 0, 220]),
  "red_tiles_nor_gl_2k.png": png([128, 128, 255]),
  "red_tiles_nor_dx_2k.png": png([128, 127, 255]),
  "red_tiles_ao_2k.png": png([255, 255, 255]),
  "cut_color.png": png([1, 2, 3]).subarray(0, 45),
};

const MIDDLE = [0.5, 0.5];
const isBoard = ([red, green, blue]) => green > 1.5 * red && green > 1.5 * blue && green > 60;

describe("the workbench's materials, plants and walker", needsBrowser, () => {
  let bench, page;
  before(async () => {
    ({ page } = bench = await launchWorkbench({
      files,
      words: ["yard.terrane"],
      ...FEW_PIXELS,
      hasTouch: true,
    }));
  });
  after(() => bench.close());

  const asset = async () => unpackTerrain(await bench.bytes());
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const radio = (name) => page.getByRole("radio", { name, exact: true });
  const lastStep = () => page.getByRole("button", { name: "Undo" }).getAttribute("title");
  const tick = (group, name) =>
    page.getByRole("group", { name: group, exact: true }).getByLabel(name).check();
  async function enter(label, text) {
    await page.locator("#tool").getByLabel(label).fill(text);
    await page.keyboard.press("Enter");
  }

  test("without a GPU the quality is low; a higher one has shadows, and is remembered", async () => {
    assert.ok(await radio("Low").isChecked());
    await page.getByLabel("Sun bearing").fill("0");
    await page.getByLabel("Sun height").fill("45");
    // The board is in the middle of the view, and its shadow lies below that.
    await bench.look("fly", X, heightAt(Z + 4) + 20, Z + 24, 0, -35);
    const shading = ({ at }) => at(0.5, 0.74)[0] / at(0.62, 0.74)[0];
    near(shading(await bench.picture()), 1, 0.15);
    await radio("High").check();
    const picture = await bench.picture();
    assert.ok(
      shading(picture) > 0.25 && shading(picture) < 0.75,
      `The shadow has ${shading(picture)} of the light.`,
    );
    assert.ok(isBoard(picture.at(...MIDDLE)));
    assert.equal(await page.evaluate(() => localStorage.getItem("terrane-quality")), "High");
    await radio("Contours").check();
    assert.ok(!isBoard((await bench.picture()).at(...MIDDLE)), "A view that measures has no instances.");
    await radio("Low").check();
  });

  test("a walker keeps to the ground, is stopped by a trunk and by the edge, and the wind dies down after it", async () => {
    const walked = async () => {
      const { x, y, z } = await bench.eye();
      near(y - heightAt(z), 1.8, 0.11);
      return [x - X, z - Z];
    };
    await bench.look("fly", X, heightAt(Z + 4) + 20, Z + 24, 0, -45);
    await radio("Walk").check();
    near(await walked(), [0, 4], 0.1);
    await page.mouse.move(...(await bench.place(...MIDDLE)));
    await page.mouse.wheel(0, -600);
    const [x, z] = await walked();
    assert.ok(Math.hypot(x, z) > 2 && z > -7, `It has come to ${x}, ${z}.`);

    await bench.look("walk", X + 10, 0, Z + 27, 180, 0);
    const [session, [left, top]] = [await page.context().newCDPSession(page), await bench.place(0.5, 0.35)];
    for (const [type, down] of [
      ["touchStart", 0],
      ...[70, 140, 215].map((by) => ["touchMove", by]),
      ["touchEnd"],
    ]) {
      const touchPoints =
        down === undefined ? [] : [-200, 200].map((by) => ({ x: left + by, y: top + down }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    near((await walked())[1], 31.8, 0.21);

    await radio("Contours").check();
    await radio("High").check();
    await page.keyboard.press("s");
    const busy = () => page.getAttribute("#canvas", "aria-busy");
    await page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
    assert.equal(await busy(), "true");
    await page.evaluate(() => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + 8000;
    });
    assert.ok((await walked())[1] < 31.95);
    await radio("Low").check();
    await page.keyboard.press("r");
    assert.ok(await radio("Orbit").isChecked());
  });

  test("one instance is selected, dragged, turned and removed, and another is placed, each as one step", async () => {
    await bench.look("fly", X, 25, Z + 30, 0, -20);
    const instances = async () => findInstances(await asset(), [-32, -32, 32, 32]);
    const [{ id }] = findInstances(unpackTerrain(files["yard.terrane"]), [-1, -1, 1, 1]);
    await bench.choose("Select");
    await bench.stroke(MIDDLE);
    assert.match(await bench.text("#selected"), /^board at x 5,000,000\.0 m/);
    assert.equal(await lastStep(), "Undo (Ctrl+Z)");
    await bench.stroke(MIDDLE, [0.6, 0.5]);
    await page.getByRole("slider", { name: "Turn" }).fill("90");
    const [moved] = await instances();
    assert.ok(moved.id === id && moved.x > 3 && Math.abs(moved.z) < 1.5, JSON.stringify(moved));
    near([moved.y, moved.yaw], [heightAt(Z + moved.z), Math.PI / 2], 0.02);
    await page.locator("#canvas").press("Delete");
    assert.equal(await bench.text("#selected"), "Nothing is selected.");

    const place = await bench.pointAt(0.3, 0.7);
    await bench.choose("Place");
    await radio("board").check();
    await bench.stroke([0.3, 0.7]);
    near(
      (await instances()).flatMap(({ x, z }) => [X + x, Z + z]),
      [place.x, place.z],
      0.06,
    );
    for (let step = 0; step < 4; step++) await press("Undo");
    assert.deepEqual(await bench.bytes(), Buffer.from(files["yard.terrane"]));
  });

  test("a fifth layer is made of the user's own files, and those that will not do are named", async () => {
    await bench.look("fly", X + 14, 40, Z + 14, 0, -90);
    await bench.choose("Layers");
    for (const [names, message] of [
      [["cut_color.png"], /^cut_color\.png: .*(ends|short|truncated)/],
      [["cut_color.png", "red_tiles_diff_2k.png"], /would both be the color texture/],
      [["red_tiles_nor_dx_2k.png"], /for DirectX/],
      [Object.keys(files).filter((name) => name.startsWith("red"))],
    ]) {
      await press("Add a layer…");
      await bench.give("Your own textures…", ...names);
      await page
        .locator(message ? "#problem p" : "#tool")
        .getByText(message ?? /Not used: .*dx.*ao/)
        .waitFor();
      if (message) await press("Dismiss");
    }
    assert.ok(await radio("red tiles").isChecked());
    await page.getByText("Edit this layer").click();
    await enter("Repeat, m", "16");
    await page.getByRole("slider", { name: "Radius" }).fill("60");
    await page.getByRole("slider", { name: "Strength" }).fill("1");
    await bench.stroke([0.45, 0.5], [0.55, 0.5]);
    await bench.choose("Look");

    // Its texture is red and magenta, and its mean colour lies between.
    const hasTexture = ({ share }) =>
      [(ratio) => ratio < 0.45, (ratio) => ratio > 0.9].every(
        (is) => share(([red, green, blue]) => red > 1.6 * green && is(blue / red)) > 0.002,
      );
    assert.ok(!hasTexture(await bench.picture()));
    await radio("Medium").check();
    assert.ok(hasTexture(await bench.picture()));
    await radio("Low").check();

    const { textures, size, paintOnly } = (await asset()).surface.layers[4];
    assert.deepEqual([size, paintOnly], [16, true]);
    assert.deepEqual(
      [textures.color, textures.normal].map((bytes) => Buffer.from(bytes)),
      [files["red_tiles_diff_2k.png"], files["red_tiles_nor_gl_2k.png"]],
    );
  });

  test("a built-in road keeps scattered things and cover off, and all of it comes back after a reload", async () => {
    await bench.saved();
    await bench.choose("Layers");
    await press("Add a layer…");
    await press("Road");
    await bench.stroke([0.3, 0.2], [0.7, 0.2]);
    await radio("Contours").check();
    await bench.choose("Scatter");
    await radio("board").check();
    await page.getByText("Only where").click();
    await tick("Not on", "red tiles");
    await page.getByRole("slider", { name: "Spacing" }).fill("10");
    await press("Scatter over the whole terrain");

    await bench.choose("Cover");
    await radio("Stones").check();
    await page.getByText("Only where").click();
    await tick("On", "road");
    await press("Grow this cover");
    await page.getByRole("slider", { name: "Clumps" }).fill("0.25");
    await bench.choose("Layers");
    await enter("Name", "lane");

    await bench.saved();
    const bytes = await bench.bytes();
    const edited = unpackTerrain(bytes);
    const [query, boards] = [new TerrainQuery(edited), findInstances(edited, [-32, -32, 32, 32])];
    const paved = ({ x, z }) =>
      query
        .surfaceAt(X + x, Z + z)
        .reduce((sum, { name, weight }) => sum + (name === "grass" ? 0 : weight), 0);
    assert.ok(
      paved({ x: 14, z: 14 }) > 0.9 && boards.length > 50 && boards.every((each) => paved(each) < 0.8),
    );
    const { where, clumping } = edited.layers[1].cover;
    assert.deepEqual(
      [edited.surface.layers[5].materialRef, where.on, clumping],
      ["terrane:road", ["lane"], 0.25],
    );

    const stored = await page.evaluate(async () => {
      const answer = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const stores = (await answer(indexedDB.open("terrane-workbench"))).transaction(["works", "pieces"]);
      const [{ version }] = await answer(stores.objectStore("works").getAll());
      const paths = (await answer(stores.objectStore("pieces").getAllKeys())).map(([, path]) => path);
      return [version, paths.filter((path) => /^layers\.0\..*textures/.test(path)).length];
    });
    assert.deepEqual(
      stored,
      [3, 1],
      "Release 0.1.0 refuses it, and the image of both levels is stored once.",
    );
    await page.reload();
    assert.deepEqual(await bench.bytes(), bytes);
  });
});
