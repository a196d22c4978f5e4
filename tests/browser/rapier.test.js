import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { needsBrowser, openExample } from "../support/browser.js";

const isBall = ([red, green]) => red > 150 && green < 80;
const isFir = ([red, green, blue]) => green > 1.7 * red && green > 1.3 * blue;
const isBackground = (pixel) => String(pixel) === "29,39,51";

async function screen(page) {
  const { data, width } = PNG.sync.read(await page.screenshot());
  const pixels = Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
  const near = (x, y) => pixels.filter((_, i) => Math.hypot((i % width) - x, Math.floor(i / width) - y) < 15);
  return { pixels, near };
}

const share = (pixels, is) => pixels.filter(is).length / pixels.length;

test(
  "the Rapier example rolls balls among trees into a hole, and digs where it is clicked",
  needsBrowser,
  async (context) => {
    const { page, errors } = await openExample(context, "rapier");
    const counted = (count) => Number(document.querySelector("output").value) >= count;
    await page.waitForFunction(counted, 5);

    const before = await screen(page);
    assert.ok(share(before.pixels, isBall) > 0.002, "balls are on the ground");
    assert.ok(share(before.pixels, isFir) > 0.02, "trees");
    assert.ok(share(before.near(400, 258), isBackground) > 0.05, "the hole, between the balls in it");

    await page.mouse.click(345, 362);
    await page.waitForFunction(counted, Number(await page.textContent("output")) + 1);
    const [was, is] = [before, await screen(page)].map((picture) => picture.near(328, 362));
    assert.ok(share(is, (pixel, i) => Math.abs(pixel[0] - was[i][0]) > 8) > 0.5, "the pit is shaded");
    assert.deepEqual(errors, []);
  },
);
