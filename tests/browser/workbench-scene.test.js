import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { packTerrain, readHeightmap } from "terrane";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { pyramidPng } from "../support/small-pngs.js";
import { launchWorkbench } from "../support/workbench.js";

/** So far out that float32 has steps of 2 m there. */
const PEAK = { x: 2e7, z: -5e6 };
const SLOPE = (Math.atan(0.5) * 180) / Math.PI;
const heightAt = ({ x, z }) => 65.535 - 0.5 * Math.max(Math.abs(x - PEAK.x), Math.abs(z - PEAK.z));
const isOver = ({ x, z }) => Math.abs(x - PEAK.x) < 100 && Math.abs(z - PEAK.z) < 50;
const pyramid = packTerrain({
  ...readHeightmap(pyramidPng(), { min: 0, max: 65.535, size: 200 }),
  origin: [PEAK.x - 100, PEAK.z - 50],
});

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
const brightness = ([red, green, blue]) => red + green + blue;
const isBlue = ([red, green, blue]) => blue > green && green > red + 15;

describe("the workbench's scene", needsBrowser, () => {
  let bench, page;
  before(async () => {
    const files = { "pyramid.terrane": pyramid };
    ({ page } = bench = await launchWorkbench({
      files,
      words: ["pyramid.terrane"],
      hasTouch: true,
      reducedMotion: "reduce",
      deviceScaleFactor: 1,
      // Each frame has all its pixels.
      quality: "Medium",
    }));
  });
  after(() => bench.close());
  beforeEach(async () => {
    await page.locator("#canvas").focus();
    for (const key of "4or") await page.keyboard.press(key);
  });

  test("the readout gives the ground under the cursor, and the statistics what is drawn", async () => {
    for (const place of [
      [0.4, 0.4],
      [0.65, 0.5],
    ]) {
      const point = await bench.pointAt(...place);
      near([point.y, point.slope], [heightAt(point), SLOPE], 0.06);
    }
    await bench.pointAt(0.05, 0.6);
    assert.match(await bench.text("#readout"), /no ground/);

    await page.getByLabel("Mesh error").fill("0.5");
    const [chunks, fine, megabytes] = await bench.numbers("#statistics");
    assert.equal(chunks, 2);
    // Two a cell, and at most a skirt on each side of each chunk.
    assert.ok(fine >= 2 * 200 * 100 && fine <= 2 * 200 * 100 + 2 * 800, `${fine} triangles`);
    assert.ok(megabytes > (201 * 101 * 28) / 1e6 && megabytes < 10, `${megabytes} MB`);
    await page.getByLabel("Mesh error").fill("2");
    assert.ok((await bench.numbers("#statistics"))[1] < fine / 3);
  });

  test("nothing is drawn while nothing changes", async () => {
    await bench.settle();
    await page.evaluate(() => {
      const { prototype } = WebGL2RenderingContext;
      const { drawElements } = prototype;
      window.draws = 0;
      prototype.drawElements = function (...args) {
        window.draws++;
        drawElements.apply(this, args);
      };
    });
    for (const across of [0.4, 0.5, 0.6]) await bench.pointAt(across, 0.5);
    assert.equal(await page.evaluate(() => window.draws), 0);
    await page.keyboard.press("w");
    await bench.settle();
    assert.ok((await page.evaluate(() => window.draws)) > 0);
  });

  test("the views that measure agree with their legends", async () => {
    // Between the legend's colours at 15° and 30°, #f3d774 and #ee8a45.
    const [red, green, blue] = (await bench.picture()).at(0.4, 0.4);
    assert.match(await bench.text("#legend"), /0°15°30°45°60°/);
    near([green / red, blue / red], [160 / 239, 83 / 239], 0.04);

    await page.getByRole("radio", { name: "Relief" }).check();
    assert.deepEqual(await bench.numbers("#legend"), [15.5, 40.5, 65.5]);
    const relief = await bench.picture();
    const [low, high] = [relief.at(0.68, 0.56), relief.at(0.47, 0.33)];
    assert.ok((await bench.pointAt(0.68, 0.56)).y < 28 && low[1] > low[0], `green is low: ${low}`);
    assert.ok((await bench.pointAt(0.47, 0.33)).y > 44 && high[0] > high[1], `brown is high: ${high}`);

    await page.keyboard.press("5");
    assert.match(await bench.text("#legend"), /every 1 m, and a heavy one every 5 m/);
    await page.mouse.dblclick(...(await bench.place(0.45, 0.45)));
    const contours = await bench.picture();
    const downs = Array.from({ length: 121 }, (_, i) => 0.45 + i / 600);
    const isHeavy = downs.map((down) => contours.at(0.5, down)[2] < 90);
    const lines = isHeavy.filter((heavy, i) => heavy && !isHeavy[i - 1]).length;
    const [top, bottom] = [await bench.pointAt(0.5, 0.45), await bench.pointAt(0.5, 0.65)];
    assert.ok(lines >= 2);
    assert.equal(lines, Math.floor(top.y / 5) - Math.floor(bottom.y / 5));
  });

  test("the wireframe and the levels follow the meshes", async () => {
    const isLine = ([red, green, blue]) => green > 100 && blue > 100 && red < green - 20;
    const isFinest = ([red, green, blue]) => red > 2 * green && red > 2 * blue;
    const shares = [];
    for (const pixels of ["16", "0.5"]) {
      await page.getByLabel("Mesh error").fill(pixels);
      for (const [key, is] of Object.entries({ 6: isLine, 7: isFinest })) {
        await page.keyboard.press(key);
        shares.push((await bench.picture()).share(is));
      }
    }
    await page.getByLabel("Mesh error").fill("2");
    const [fewLines, noFinest, manyLines, finest] = shares;
    assert.ok(manyLines > 0.05 && manyLines > 3 * fewLines, String(shares));
    assert.ok(noFinest < 0.002 && finest > 0.05, String(shares));
  });

  test("the sun lights the side that faces it, haze veils the ground, and the sea rises to its level", async () => {
    await page.keyboard.press("2");
    const [east, peak] = [
      [0.68, 0.56],
      [0.47, 0.33],
    ];
    const after = async (label, value) => {
      await page.getByLabel(label).fill(value);
      return bench.picture();
    };
    const lit = (await after("Sun bearing", "90")).at(...east);
    const shaded = (await after("Sun bearing", "270")).at(...east);
    assert.ok(brightness(lit) > 1.5 * brightness(shaded), `${lit} against ${shaded}`);
    const hazy = (await after("Haze", "100")).at(...east);
    assert.ok(brightness(hazy) > brightness(shaded) + 40, `${hazy} against ${shaded}`);
    await page.getByLabel("Haze").fill("0");
    await page.getByLabel("Sun bearing").fill("180");
    await page.getByLabel("Sea, m").fill("35");
    await page.keyboard.press("Enter");
    const flooded = await bench.picture();
    assert.deepEqual(
      [east, [0.1, 0.4], peak].map((place) => isBlue(flooded.at(...place))),
      [true, true, false],
    );
    await page.keyboard.press("Control+z");
  });

  test("the orbit camera circles its target, zooms to the cursor, pans, and stays above the ground", async () => {
    const [target, start] = [{ ...PEAK, y: heightAt({ ...PEAK, x: PEAK.x + 100 }) }, await bench.eye()];
    await bench.drag([0.5, 0.5], [0.7, 0.5]);
    const turned = await bench.eye();
    near([distance(turned, target), turned.y], [distance(start, target), start.y], 0.2);
    assert.ok(distance(start, turned) > 100);

    const point = await bench.pointAt(0.55, 0.45);
    await page.mouse.wheel(0, -600 * Math.LN2);
    near(distance(await bench.eye(), point), distance(turned, point) / 2, 0.3);
    near(distance(await bench.pointAt(0.55, 0.45), point), 0, 0.3);

    const before = await bench.eye();
    await bench.drag([0.55, 0.45], [0.35, 0.45], "right");
    near((await bench.eye()).y, before.y, 0);
    assert.ok(distance(await bench.pointAt(0.35, 0.45), point) < 0.25 * distance(await bench.eye(), before));

    await page.keyboard.press("r");
    await bench.pointAt(0.68, 0.56);
    for (let i = 0; i < 4; i++) await page.mouse.wheel(0, -600);
    await bench.drag([0.2, 0.7], [0.7, 0.2]);
    const low = await bench.eye();
    assert.ok(isOver(low), "it has swung into the slope");
    near(low.y - heightAt(low), 0.5, 0.4);
  });

  test("from above north is up, the compass says so, and the scale bar is as long as it says", async () => {
    const compass = () => page.getAttribute("#compass", "aria-label");
    await bench.settle();
    assert.match(await compass(), /faces 326°/);
    await page.click("#compass");
    await bench.settle();
    assert.match(await compass(), /faces 0°/);
    await bench.drag([0.5, 0.5], [0.6, 0.5]);
    await page.getByRole("button", { name: "Above" }).click();
    const [middle, up, eye] = [
      await bench.pointAt(0.5, 0.5),
      await bench.pointAt(0.5, 0.4),
      await bench.eye(),
    ];
    near([eye.x, eye.z, up.x], [middle.x, middle.z, middle.x], 0.6);
    assert.ok(up.z < middle.z - 10);

    const [[metres], bar, view] = [
      await bench.numbers("#scale"),
      await page.locator("#scale").boundingBox(),
      await page.locator("#canvas").boundingBox(),
    ];
    // The view is 40° high.
    near(metres / bar.width / ((2 * Math.tan(Math.PI / 9) * (eye.y - middle.y)) / view.height), 1, 0.01);
  });

  test("two fingers zoom", async () => {
    const [session, [x, y]] = [await page.context().newCDPSession(page), await bench.place(0.5, 0.5)];
    const [point, start] = [await bench.pointAt(0.5, 0.5), await bench.eye()];
    for (const [type, reach] of [["touchStart", 40], ["touchMove", 80], ["touchEnd"]]) {
      const touchPoints = reach ? [-1, 1].map((side) => ({ x: x + side * reach, y })) : [];
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    near(distance(await bench.eye(), point) / distance(start, point), 0.5, 0.05);
  });

  test("the fly camera looks round on the spot, and flies into a slope without going under it", async () => {
    await bench.pointAt(0.55, 0.5);
    for (let i = 0; i < 3; i++) await page.mouse.wheel(0, -600);
    const start = await bench.eye();
    await page.getByRole("radio", { name: "Fly" }).check();
    await bench.drag([0.5, 0.5], [0.5, 0.55]);
    assert.deepEqual(await bench.eye(), start);
    let eye;
    for (let i = 0; i < 6; i++) {
      await page.mouse.wheel(0, -300);
      eye = await bench.eye();
      assert.ok(isOver(eye) && eye.y > heightAt(eye), JSON.stringify(eye));
    }
    assert.ok(eye.y < heightAt(eye) + 0.6, "it has come down to the ground");
    await page.keyboard.down("e");
    await page.waitForFunction(
      (y) => /y ([\d.]+)/.exec(document.querySelector("#eye").textContent)[1] > y + 0.5,
      eye.y,
    );
    await page.keyboard.up("e");
    const climbed = await bench.eye();
    assert.deepEqual([climbed.x, climbed.z], [eye.x, eye.z]);
  });

  test("every control has a name and is reached by Tab, typing is no shortcut, and help lists the keys", async () => {
    const tree = await page.locator("body").ariaSnapshot();
    assert.match(tree, /slider "Haze"/);
    assert.doesNotMatch(tree, /- (button|slider|checkbox|radio|textbox|spinbutton|combobox)(?! ")(?!group)/);
    for (let step = 0; step < 4; step++) await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowLeft");
    assert.ok(await page.getByRole("radio", { name: "Relief" }).isChecked());

    const eye = await bench.eye();
    await bench.showOpen();
    await page.getByLabel("Address of a terrain").pressSequentially("www.1f");
    await page.keyboard.press("Escape");
    assert.deepEqual(await bench.eye(), eye);
    assert.ok(await page.getByRole("radio", { name: "Relief" }).isChecked());

    await page.locator("#canvas").press("?");
    assert.match(await page.getByRole("dialog").textContent(), /WASD.*5Contours view/);
    await page.keyboard.press("Escape");
    assert.equal(await page.getByRole("dialog").count(), 0);
  });

  test("on a tablet and on phones the panels lie beneath the view, nothing overflows, and no control hides another", async () => {
    // Its legend is the widest.
    await page.locator("#canvas").press("3");
    for (const [width, height] of [
      [768, 1024],
      [600, 700],
      [360, 640],
    ]) {
      await page.setViewportSize({ width, height });
      await bench.settle();
      const [canvas, panels] = await Promise.all(
        ["#canvas", "#panels"].map((name) => page.locator(name).boundingBox()),
      );
      assert.ok(
        canvas.x + canvas.width === width &&
          canvas.height > 0.3 * height &&
          panels.y >= canvas.y + canvas.height,
      );
      const overflowing = (parts) =>
        parts.filter((part) => part.scrollWidth > part.clientWidth).map(({ id }) => id);
      assert.deepEqual(
        await page.locator("body, #bar, #project, #panels, #status").evaluateAll(overflowing),
        [],
      );
      const [legend, instruments] = await Promise.all(
        ["#legend", "#instruments"].map((name) => page.locator(name).boundingBox()),
      );
      assert.ok(legend.x + legend.width <= instruments.x, `${width} px`);
      const hidden = (controls) =>
        controls
          .filter((control) => {
            control.scrollIntoView({ block: "nearest", inline: "nearest" });
            const { left, right, top, bottom } = control.getBoundingClientRect();
            return ![left + 3, right - 3].every((x) =>
              control.contains(document.elementFromPoint(x, (top + bottom) / 2)),
            );
          })
          .map((control) => control.outerHTML);
      assert.deepEqual(
        await page.locator(":is(#bar, #palette, main) :is(a, button, label):visible").evaluateAll(hidden),
        [],
        `${width} px`,
      );
    }
  });
});
