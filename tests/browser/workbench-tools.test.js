import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import {
  makeTerrainAsset,
  measureHeightfield,
  packTerrain,
  TerrainQuery,
  unpackInstance,
  unpackTerrain,
} from "terrane";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { makeField } from "../support/fields.js";
import { glbModel } from "../support/glb-model.js";
import { randomProto } from "../support/layers.js";
import { pngOfRows, RGB } from "../support/png-writer.js";
import { seeded } from "../support/random.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

const SIDE = 65;
/** Ripples on a plane that rises from 40 m in the west to 60 m in the east, in a range of 100 m. */
const heights = Float32Array.from(
  { length: SIDE ** 2 },
  (_, i) => 0.4 + (0.2 * (i % SIDE)) / 64 + 0.01 * Math.sin(i),
);
const FILE = Buffer.from(
  packTerrain(makeTerrainAsset({ resolution: SIDE, size: 128, height: 100, heights })),
);
const ORIGINAL = unpackTerrain(FILE);
/** The same ground, with a lake at 90 m and one instance buried at 10.5 m. */
const FLOODED = packTerrain(
  makeTerrainAsset({
    ...ORIGINAL,
    water: heights.map((_, i) => (i % SIDE < 8 ? 0.9 : -1)),
    layers: [{ name: "buried", proto: randomProto(seeded(1)), instances: [0, 10.5, 0, 1, 0, 1, 1, 1, 0, 0] }],
  }),
);
const [LEFT, MIDDLE, RIGHT] = [0.4, 0.5, 0.6].map((across) => [across, 0.5]);

describe("the workbench's tools", needsBrowser, () => {
  let bench, page, session;
  const asset = async () => unpackTerrain(await bench.bytes());
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const type = (label, text) => page.getByLabel(label, { exact: true }).first().fill(text);
  const lastStep = () => page.getByRole("button", { name: "Undo" }).getAttribute("title");
  const gain = (edited, { x, z }) =>
    new TerrainQuery(edited).heightAt(x, z) - new TerrainQuery(ORIGINAL).heightAt(x, z);

  const pick = (button, name) => bench.give(button, name);

  before(async () => {
    const files = {
      "slope.terrane": FILE,
      "flooded.terrane": FLOODED,
      "faint.terrane": packTerrain(
        makeField(9, 9, (x, z) => (x > 0 && x < 8 && z > 0 && z < 8 ? 0.51 : 0.5)),
      ),
      "wedge.terrane": packTerrain(makeField(9, 9, (x) => x / 8)),
      "east.png": pngOfRows([[0, 0, 65535, 65535]]),
      "splat.png": pngOfRows([[[0, 55, 200]]], { type: RGB, depth: 8 }),
      "sail.glb": glbModel(),
      "packed.glb": glbModel({ extensionsRequired: ["KHR_draco_mesh_compression"] }),
    };
    bench = await launchWorkbench({
      files,
      words: ["slope.terrane"],
      ...FEW_PIXELS,
      hasTouch: true,
      reducedMotion: "reduce",
    });
    page = bench.page;
    session = await page.context().newCDPSession(page);
    // The quickest view to draw.
    await page.keyboard.press("3");
    for (let step = 0; step < 5; step++) await page.keyboard.press("]");
  });
  after(() => bench?.close());
  afterEach(async () => {
    await page.locator("#canvas").focus();
    while ((await lastStep()) !== "Undo (Ctrl+Z)") await page.keyboard.press("Control+z");
  });

  test("masks and splat maps cut holes, plant and paint, each as one step", async () => {
    const use = async (tool, button, file) => {
      await bench.choose(tool);
      await page.getByText("From an image").click();
      const before = await lastStep();
      await pick(button, file);
      await page.waitForFunction((title) => !document.querySelector(`[title="${title}"]`), before);
      assert.equal(await lastStep(), `Undo ${button.replace("…", "")} (Ctrl+Z)`);
    };
    await use("Layers", "Import splat maps…", "splat.png");
    await use("Scatter", "Scatter by a mask…", "east.png");
    const { surface, layers } = await asset();
    assert.deepEqual([...surface.weights.subarray(-4)], [0, 55, 200, 0]);
    assert.ok(layers[0].count > 20 && layers[0].pos.every((x, i) => i % 3 > 0 || x > 65535 / 3));
    await use("Holes", "Cut holes by a mask…", "east.png");
    assert.deepEqual([...(await asset()).holes.subarray(30, 35)], [0, 0, 1, 1, 1]);
  });

  test("each brush makes one step of its name, and undoing them all gives the file back", async () => {
    const sculpting = [
      "Raise",
      "Lower",
      "Roughen",
      "Stamp",
      "Erode",
      "Crumble",
      "Smooth",
      "Terrace",
      "Ramp",
      "Flatten",
    ];
    const names = [...sculpting, "Biome", "Colour", "Layers", "Scatter", "Erase", "Water", "Holes"];
    for (const name of names) {
      await bench.choose(name);
      await bench.drag(RIGHT, LEFT);
      assert.equal(await lastStep(), `Undo ${name} (Ctrl+Z)`);
    }
    const { biomeNames, colors, surface, layers, water, holes } = await asset();
    assert.deepEqual([biomeNames, layers.map(({ name }) => name)], [["none", "forest"], ["Pine"]]);
    assert.ok(colors && surface.weights && water && holes);
    for (let step = 0; step < names.length; step++) await page.keyboard.press("Control+z");
    assert.ok(FILE.equals(await bench.bytes()));
    await page.keyboard.press("3");
  });

  test("the ring lies under the pointer, Ctrl inverts, Enter paints, and Escape takes a stroke back", async () => {
    const isRing = ([red, green, blue]) => green > 225 && blue > 200 && red < 175;
    await page.keyboard.press("v");
    const place = await bench.pointAt(...MIDDLE);
    assert.equal((await bench.picture()).share(isRing), 0);
    await page.keyboard.press("b");
    assert.ok((await bench.picture()).share(isRing) > 0);

    await page.mouse.down();
    await page.keyboard.press("Escape");
    await page.mouse.up();
    assert.equal(await lastStep(), "Undo (Ctrl+Z)");
    await page.keyboard.press("Control+Enter");
    assert.ok(gain(await asset(), place) < 0);
  });

  test("a pen's pressure scales a dab, one finger paints, and two move the camera", async () => {
    await bench.choose("Raise");
    const places = [
      await bench.pointAt(...LEFT),
      await bench.pointAt(...RIGHT),
      await bench.pointAt(...MIDDLE),
    ];
    for (const [where, force] of [
      [LEFT, 0.25],
      [RIGHT, 1],
    ]) {
      const [x, y] = await bench.place(...where);
      const pen = { x, y, button: "left", pointerType: "pen", clickCount: 1 };
      // Sent together, so that the pen does not rest.
      await Promise.all([
        session.send("Input.dispatchMouseEvent", { ...pen, type: "mousePressed", force }),
        session.send("Input.dispatchMouseEvent", { ...pen, type: "mouseReleased" }),
      ]);
    }
    const [x, y] = await bench.place(...MIDDLE);
    await page.touchscreen.tap(x, y);
    const edited = await bench.bytes();
    const [light, firm, finger] = places.map((place) => gain(unpackTerrain(edited), place));
    assert.ok(light > 0 && firm > 2 * light && finger > 2 * light, `${light}, ${firm} and ${finger} m`);

    const eye = await bench.eye();
    const touch = (type, ...offsets) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: offsets.map((by, id) => ({ x: x + by, y, id })),
      });
    await touch("touchStart", -20);
    await touch("touchStart", -20, 20);
    await touch("touchMove", -60, 60);
    await touch("touchEnd");
    assert.ok((await bench.eye()).y < eye.y);
    assert.ok(edited.equals(await bench.bytes()), "The first finger of a pinch leaves no mark.");
    await page.keyboard.press("r");
  });

  test("the range widens within the step that would be cut off, at either end and for the whole terrain", async () => {
    await bench.choose("Grid");
    await type("Top, m", "50");
    await press("Set range");
    assert.match(await bench.text("#problem"), /^Set range failed/);
    await press("Dismiss");
    await type("Bottom, m", "38.9");
    await type("Top, m", "61.1");
    await press("Set range");
    const narrow = await bench.bytes();

    await bench.choose("Stamp");
    await pick("Add a heightmap…", "faint.terrane");
    await page.getByRole("radio", { name: "faint.terrane" }).waitFor();
    await page.getByRole("slider", { name: "Height", exact: true }).fill("1.5");
    const [radius] = await bench.numbers("#tool .field:has-text('Radius') .value");
    const places = [await bench.pointAt(...LEFT), await bench.pointAt(...RIGHT)];
    await bench.stroke(RIGHT);
    await page.getByLabel("Blend").selectOption("press in");
    await bench.stroke(LEFT);
    // The heightmap has a hundredth of its range, and still makes a stamp of the full height.
    const stamped = await asset();
    near(
      places.map((place) => gain(stamped, place)),
      [-1.5 * radius, 1.5 * radius],
      0.1,
    );
    for (let step = 0; step < 2; step++) await press("Undo");
    assert.ok(narrow.equals(await bench.bytes()));

    await bench.choose("Roughen");
    await page.getByLabel("Bump size").fill("30");
    await press("Roughen the whole terrain");
    const rough = await asset();
    assert.ok(rough.height > 30 && rough.heights.every((share) => share > 0 && share < 1));
    await press("Undo");
    assert.equal(await lastStep(), "Undo Set range (Ctrl+Z)");
  });

  test("what a field shows is what a press uses, without Enter, and what will not do is refused by its label", async () => {
    await bench.choose("Flatten");
    await page.getByRole("slider", { name: "Strength" }).fill("1");
    const place = await bench.pointAt(...MIDDLE);
    await type("Height, m", "120");
    await bench.stroke(MIDDLE);
    await bench.choose("Water");
    await type("Lake, m", "190");
    await type("Sea, m", "45");
    await bench.stroke(RIGHT);
    const edited = await asset();
    const metres = (share) => edited.base + share * edited.height;
    near(
      [measureHeightfield(edited).max, metres(edited.seaLevel), metres(Math.max(...edited.water))],
      [120, 45, 190],
      0.01,
    );
    near(new TerrainQuery(edited).heightAt(place.x, place.z), 120, 0.01);

    await bench.choose("Scatter");
    await page.getByRole("radio", { name: "Oak" }).check();
    await page.getByText("Only where").click();
    await type("Above, m", "5000");
    for (const act of [() => bench.stroke(LEFT), () => press("Scatter over the whole terrain")]) {
      await act();
      assert.match(await bench.text("#remark"), /changed nothing\. No dry ground there fits "Only where"/);
    }
    await type("Below, m", "10");
    await bench.stroke(LEFT);
    assert.match(await bench.text("#problem"), /"Below, m" must be at least 5,000, but is 10\./);
    await press("Dismiss");
    assert.equal(await lastStep(), "Undo Water (Ctrl+Z)");
  });

  test("Unpaint clears the whole terrain, and Stretch takes the layers' bands and the sea along", async () => {
    for (const tool of ["Layers", "Biome"]) {
      await bench.choose(tool);
      await press("Paint the whole terrain");
      await page.getByRole("radio", { name: "Unpaint" }).check();
      await press("Unpaint the whole terrain");
      await bench.settle();
      assert.equal(await lastStep(), "Undo Unpaint the whole terrain (Ctrl+Z)");
      await page.getByRole("radio", { name: "Paint", exact: true }).check();
    }
    await bench.choose("Layers");
    await page.getByText("Edit this layer").click();
    await page.locator("#tool").getByLabel("Name").fill(" ");
    await page.keyboard.press("Enter");
    assert.equal(await bench.text("#problem p"), '"Name" must not be empty.');
    await press("Dismiss");
    await type("Sea, m", "45");
    await bench.choose("Grid");
    const before = await asset();
    assert.ok([before.biome, before.surface.weights].every((map) => map.every((value) => value === 0)));
    await type("Bottom, m", "1000");
    await type("Top, m", "2000");
    await press("Stretch");
    const bands = ({ surface }) =>
      surface.layers.flatMap(({ auto }) => auto?.heightMin ?? auto?.heightMax ?? []);
    assert.equal(bands(before).length, 3);
    near(
      bands(await asset()),
      bands(before).map((metres) => 1000 + 10 * metres),
      0.01,
    );
    assert.equal(await page.getByLabel("Sea, m").inputValue(), "1450");
    assert.ok((await bench.pointAt(...MIDDLE)).y > 1400, "The camera has followed the ground.");
    for (let step = 0; step < 2; step++) await press("Undo");
    await page.keyboard.press("r");
  });

  test("the Grid makes no step of what changes nothing, and leaves the keys to the page once it is entered", async () => {
    await bench.choose("Grid");
    for (const name of ["Set range", "Stretch", "Resize", "Resample", "Move edges"]) {
      await press(name);
      assert.equal(await page.textContent("#remark span"), `"${name}" changed nothing.`);
    }
    for (const [label, text, message] of [
      ["North", "-1.5", '"North" must be a whole number, but is -1.5.'],
      ["North", "-64", '"North" must be at least -63, but is -64.'],
      ["Top, m", "-3", '"Top, m" must be above 0, but is -3.'],
      [
        "Top, m",
        "50",
        '"Bottom, m" and "Top, m" must hold all of the terrain, from 39 m to 61 m. "Stretch" scales it to them instead.',
      ],
      ["Columns", "", '"Columns" must be a number.'],
    ]) {
      const before = await page.getByLabel(label, { exact: true }).inputValue();
      await type(label, text);
      await page.keyboard.press("Enter");
      assert.equal(await page.textContent("#problem p"), message);
      await type(label, before);
    }
    await press("Dismiss");
    assert.equal(await lastStep(), "Undo (Ctrl+Z)");

    await type("Width, m", "200");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Control+z");
    assert.match(await bench.text("#facts"), /128 m × 128 m/);
    assert.equal(await page.getByLabel("Width, m").inputValue(), "128");
    await type("Sea, m", "41");
    await page.keyboard.press("Control+s");
    assert.ok(await page.locator("#export").isVisible());
    near((await asset()).seaLevel, 0.41, 1e-4);
  });

  test("the grid is resampled and cropped, and the whole is eroded in a worker unless that is cancelled", async () => {
    await bench.choose("Grid");
    await page.getByLabel("Columns").fill("129");
    await press("Resample");
    await page.getByLabel("North", { exact: true }).fill("-32");
    await press("Move edges");
    assert.match(await bench.text("#facts"), /129 × 33.*128 m × 64 m/);
    const sum = ({ heights }) => heights.reduce((all, each) => all + each, 0);
    const cropped = await asset();

    await bench.choose("Erode");
    const erodeAll = page.getByRole("button", { name: "Erode the whole terrain" });
    await erodeAll.evaluate((button) => {
      button.click();
      document.querySelector("#task button").click();
    });
    await bench.settle();
    assert.equal(await lastStep(), "Undo Move edges (Ctrl+Z)");
    await Promise.all([page.waitForEvent("worker"), erodeAll.click()]);
    await bench.settle();
    const eroded = await asset();
    assert.notDeepEqual(eroded.heights, cropped.heights);
    assert.ok(Math.abs(sum(eroded) / sum(cropped) - 1) < 1e-4);

    await press("Validate");
    await page.getByText("Valid. Errors: 0.").waitFor();
    await page.keyboard.press("Control+z");
    assert.match(await bench.text("#verdict"), /edited since/);
  });

  test("a sea is no barrier to what rain carries, and its bed shows while biomes are painted", async () => {
    await page.getByLabel("Sea, m").fill("50");
    await page.keyboard.press("Enter");
    await bench.choose("Erode");
    await press("Erode the whole terrain");
    await bench.settle();
    const underSea = (eroded) => eroded.heights.reduce((sum, each, i) => sum + (i % SIDE < 24 ? each : 0), 0);
    assert.ok(underSea(await asset()) > underSea(ORIGINAL) + 1);

    await bench.choose("Biome");
    const [west, east] = [await bench.pointAt(...LEFT), await bench.pointAt(...RIGHT)];
    assert.ok(west.y < 50 && east.y > 50, `${west.y} and ${east.y} m`);
    await page.mouse.move(0, 0);
    const picture = await bench.picture();
    const [bed, land] = [LEFT, RIGHT].map((place) => picture.at(...place)).map(([red, , blue]) => blue / red);
    assert.ok(bed > 1.2 && land < 1.1, `Blue is ${bed} and ${land} times red`);
  });

  test("a GLB becomes a prototype with its nodes and its texture, and is scattered by rules", async () => {
    await bench.choose("Scatter");
    await page.getByText("Your own model", { exact: true }).click();
    await pick("Add a GLB model…", "packed.glb");
    await page.getByRole("alert").getByText("KHR_draco_mesh_compression").waitFor();
    await press("Dismiss");
    await pick("Add a GLB model…", "sail.glb");
    await page.getByText("sail: 0 on the terrain.").waitFor();
    await page.getByText("Only where").click();
    await page.getByLabel("Above, m").fill("52");
    await page.getByLabel("Slope up to").fill("90");
    await press("Scatter over the whole terrain");
    await bench.settle();

    const [{ name, proto, parts, instanced, count, pos }] = (await asset()).layers;
    assert.deepEqual([name, instanced, proto.indices.length], ["sail", true, 6]);
    assert.deepEqual([Math.min(...proto.positions), Math.max(...proto.positions)], [-2, 4]);
    const [{ color, textures }] = parts.map(({ material }) => material);
    assert.deepEqual(color, [0.5, 1, 1]);
    assert.ok(glbModel().includes(Buffer.from(textures.color)), "The image is the file's own.");
    assert.ok(count > 50, `${count} instances`);
    for (let i = 0; i < count; i++) assert.ok(pos[3 * i + 1] / 65535 > 0.515);
  });

  test("a hole takes its trees with it, and one undo brings both back", async () => {
    await bench.choose("Scatter");
    await page.getByRole("radio", { name: "Pine" }).check();
    await press("Scatter over the whole terrain");
    await bench.settle();
    const wooded = await bench.bytes();
    await bench.choose("Holes");
    await page.getByRole("radio", { name: "Cut" }).check();
    await bench.stroke(LEFT, RIGHT);
    const [before, cut] = [unpackTerrain(wooded), await asset()];
    const query = new TerrainQuery(cut);
    const treesOf = (terrain) =>
      Array.from({ length: terrain.layers[0].count }, (_, i) =>
        unpackInstance(terrain, terrain.layers[0], i),
      );
    assert.ok(cut.layers[0].count < before.layers[0].count);
    assert.deepEqual(
      treesOf(cut),
      treesOf(before).filter(([x, , z]) => query.heightAt(x, z) !== null),
    );
    await press("Undo");
    assert.ok(wooded.equals(await bench.bytes()));
  });

  test("a flip makes a step only across an axis about which the terrain is not symmetric", async () => {
    await bench.pick("wedge.terrane");
    await bench.choose("Grid");
    await press("Flip north–south");
    assert.equal(await bench.text("#remark span"), '"Flip north–south" changed nothing.');
    assert.equal(await lastStep(), "Undo (Ctrl+Z)");
    await press("Flip east–west");
    assert.equal(await lastStep(), "Undo Flip east–west (Ctrl+Z)");
  });

  test("a fitted range holds the ground, and the lakes and instances that lie beyond it", async () => {
    const fitted = async () => {
      await bench.choose("Grid");
      await press("Fit");
      const { base, height } = await asset();
      return [base, base + height];
    };
    await bench.pick("flooded.terrane");
    assert.deepEqual(await fitted(), [2, 98]);
    await bench.pick("slope.terrane");
    assert.deepEqual(await fitted(), [36, 64]);
  });

  test("a step that is too large for the history gets a notice, which outlasts the next step", async () => {
    // The library's default budget is made small, as a terrain that overflows the real one takes minutes to draw.
    await page.route("**/chunk-*.js", async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replace(/(?<=maxHistoryBytes:\w+=)[\d*]+/, "9000");
      await route.fulfill({ response, body });
    });
    await page.reload();
    await bench.settle();
    await bench.choose("Grid");
    await press("Flip east–west");
    assert.match(await bench.text("#irreversible"), /too large for the history/);
    assert.equal(await lastStep(), "Undo (Ctrl+Z)");
    await page.getByLabel("Width, m").fill("100");
    await press("Resize");
    assert.equal(await lastStep(), "Undo Resize (Ctrl+Z)");
    await page.locator("#irreversible").getByText("Dismiss").click();
    assert.equal(await bench.text("#irreversible"), "");
  });
});
