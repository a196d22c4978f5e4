import assert from "node:assert/strict";
import { test } from "node:test";
import { needsBrowser, openExample, pictureOf } from "../support/browser.js";
import { holdFrames } from "../support/frames.js";

const isBall = ([red, green]) => red > 150 && green < 80;
const isFir = ([red, green, blue]) => green > 1.7 * red && green > 1.3 * blue;
const isBackground = (pixel) => String(pixel) === "29,39,51";

/** The pixels within 15 of a point. */
function round(picture, x, y) {
  const offsets = Array.from({ length: 900 }, (_, i) => [(i % 30) - 15, Math.floor(i / 30) - 15]);
  return offsets.filter((offset) => Math.hypot(...offset) < 15).map(([dx, dy]) => picture.at(x + dx, y + dy));
}

const share = (pixels, is) => pixels.filter(is).length / pixels.length;

test(
  "the Rapier example rolls balls among trees into a hole, and digs where it is clicked",
  needsBrowser,
  async (context) => {
    const { page, errors } = await openExample(context, "rapier");
    const frames = await holdFrames(page);
    const fallen = await frames.until("output", 5);

    const before = pictureOf(await frames.screenshot());
    assert.ok(before.share(isBall) > 0.002, "balls are on the ground");
    assert.ok(before.share(isFir) > 0.02, "trees");
    assert.ok(share(round(before, 400, 258), isBackground) > 0.05, "the hole, between the balls in it");

    await page.mouse.click(345, 362);
    await frames.until("output", fallen + 1);
    const [was, is] = [before, pictureOf(await frames.screenshot())].map((picture) =>
      round(picture, 328, 362),
    );
    assert.ok(share(is, (pixel, i) => Math.abs(pixel[0] - was[i][0]) > 8) > 0.5, "the pit is shaded");
    assert.deepEqual(errors, []);
  },
);
