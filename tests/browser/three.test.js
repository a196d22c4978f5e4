import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openPage, openProbes, watch } from "../support/browser.js";

/** IEC 61966-2-1. */
const toSrgb = (linear) => 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

describe("terrane/three on pixels", needsBrowser, () => {
  let browser, probe;
  const cleanups = [];
  before(async () => {
    browser = await launchBrowser();
    probe = await openProbes({ after: (cleanup) => cleanups.push(cleanup) }, browser, "three-probes.js");
  });
  after(async () => {
    for (const cleanup of cleanups) await cleanup();
    await browser.close();
  });

  test("dispose frees every buffer, texture and program, and the next frame is as before", async () => {
    const { idle, drawing, disposed, changed, ground, afterEdits } = await probe("disposal");
    assert.deepEqual([idle.geometries, idle.buffers, idle.programs], [0, 0, 0]);
    assert.ok(idle.textures <= 1 && ground > 5000);
    for (const key in idle) assert.ok(drawing[key] > idle[key], key);
    assert.deepEqual([disposed, afterEdits, changed], [idle, idle, 0]);
  });

  test("no background shows between levels, where it does without skirts", async () => {
    const { holes, holesWithoutSkirts, mostLevels } = await probe("cracks");
    assert.equal(holes, 0);
    assert.ok(holesWithoutSkirts > 50 && mostLevels >= 3);
  });

  for (const [subject, ofShadow] of [
    ["shape, light and colour", false],
    ["shadows", true],
  ]) {
    test(`${subject} do not jump at a switch of levels, where they do without morphing`, async () => {
      for (const { morphed, unmorphed } of await probe("switches", ofShadow))
        assert.ok(morphed <= 4 && unmorphed > 30, `${morphed} pixels against ${unmorphed}`);
    });
  }

  test("only the chunks in view are drawn, and culling changes no pixel", async () => {
    assert.deepEqual(await probe("culling"), { calls: [64, 4, 1, 0], changed: [0, 0, 0, 0, 0] });
  });

  test("each camera gets the levels for its own viewport, unless autoUpdate is off", async () => {
    const { automatic, told, held } = await probe("viewports");
    assert.deepEqual([automatic, held], [told, told[1]]);
    assert.ok(told[0] > told[1]);
  });

  test("colours are linear multipliers, and an instance shows its prototype's times its tint", async () => {
    const [ground, prototype, tint] = [
      [64, 23, 5],
      [0.5, 0.25, 1],
      [0.4, 1.6, 0.8],
    ];
    const expected = [ground.map((byte) => (2 * byte) / 255), [0.2, 0.4, 0.8], [0.4, 1, 0.8]];
    const [unlit, lit] = await probe("colors", ground, prototype, tint);
    const shown = expected.map((color) => color.map(toSrgb));
    near(unlit, shown, 1, "unlit");
    // The default materials add a faint specular reflection.
    near(lit, shown, 10, "lit");
  });

  test("a chunk's instances take one draw, thin with distance, and have a back if doubleSided", async () => {
    assert.deepEqual(await probe("instancing", 0, false), { above: 256, below: 0, calls: 5 });
    // A camera of 60° shows 64 m from this far.
    const distance = 32 / Math.tan(Math.PI / 6);
    assert.deepEqual(await probe("instancing", distance / 1.0005, true), { above: 64, below: 64, calls: 5 });
    assert.equal((await probe("instancing", 1, false)).above, 16);
  });

  test("water is drawn where waterAt finds it", async () => {
    const { wet, dry, wrong } = await probe("water");
    assert.ok(wet > 3000 && dry > 3000 && wrong <= 5, `${wrong} pixels differ`);
  });

  test("a ray through a pixel hits once exactly where ground is drawn, even mirrored", async () => {
    const { hit, missed, wrong } = await probe("rays");
    assert.ok(hit > 3000 && missed > 3000 && wrong <= 20, `${wrong} pixels differ`);
  });

  test("after a dirty rect, the picture is a fresh object's at every level", async () => {
    const pictures = await probe("dirtyRect");
    assert.ok(pictures.some(({ morphing }) => morphing));
    for (const { edited, wrong } of pictures)
      assert.ok(edited > 200 && wrong === 0, `${wrong} pixels differ`);
  });

  test("sculpting near the camera creates no buffer on the GPU", async () => {
    const { changed, created } = await probe("sculpting");
    assert.ok(changed > 10);
    assert.equal(created, 0);
  });

  test("the example draws its island, and a click raises the ground under the cursor", async (context) => {
    const example = await openPage(context, browser);
    const errors = watch(example);
    await example.setViewportSize({ width: 400, height: 240 });
    await example.goto(new URL("/examples/three/", example.url()).href);
    await example.waitForSelector("#drawn:not(:empty)");
    const picture = async () =>
      PNG.sync.read(await example.screenshot({ style: "footer { display: none }" })).data;
    const heightShown = async () => Number((await example.textContent("#cursor")).match(/^([\d.]+) m$/)[1]);
    const first = await picture();
    const pixels = Array.from({ length: 400 * 240 }, (_, i) => first.subarray(4 * i, 4 * i + 3));
    const share = (is) => pixels.filter(is).length / pixels.length;
    assert.ok(share(([red, green, blue]) => green > red && green > blue + 20) > 0.05, "plants");
    assert.ok(share(([red, green, blue]) => blue > green && green > red + 40) > 0.2, "sea");

    await example.mouse.move(200, 110);
    const height = await heightShown();
    await example.mouse.click(200, 110);
    await example.mouse.move(200, 110);
    assert.ok((await heightShown()) > height);
    const changed = (await picture()).filter((value, i) => value !== first[i]).length / first.length;
    assert.ok(changed > 0 && changed < 0.02, `${changed} of the picture has changed`);
    assert.deepEqual(errors, []);
  });
});
