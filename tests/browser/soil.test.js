import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { needsBrowser, openExample, pictureOf } from "../support/browser.js";
import { holdFrames } from "../support/frames.js";

const isWater = ([red, , blue]) => blue > 1.6 * red;
const isTurf = ([red, green, blue]) => green > 1.15 * red && green > 1.5 * blue;
const isCrate = ([red, green]) => red > 3 * green;

/** The share of the pixels round a point that pass a test. */
function shareAt(picture, [x, y], is) {
  return (
    Array.from({ length: 2500 }, (_, i) => picture.at(x - 25 + (i % 50), y - 25 + Math.floor(i / 50))).filter(
      is,
    ).length / 2500
  );
}

test(
  "the soil example digs, floods, dumps and sinks a crate, and its ledger holds",
  needsBrowser,
  async (context) => {
    const { page, errors } = await openExample(context, "soil");
    const figure = async (id) => Number(await page.textContent(`#${id}`));
    const frames = await holdFrames(page);
    const until = (id, ...range) => frames.until(`#${id}`, ...range);
    const look = async () => pictureOf(await frames.screenshot());
    await until("ledger", 1);
    const ledger = await figure("ledger");
    const [beach, meadow, drift] = [
      [250, 270],
      [500, 340],
      [610, 235],
    ];
    const untouched = await look();
    assert.equal(shareAt(untouched, beach, isWater), 0);
    assert.equal(shareAt(untouched, meadow, isTurf), 1);

    await page.mouse.move(...beach);
    await page.mouse.down();
    await until("truck", 8);
    await page.mouse.move(420, 300);
    await until("truck", (await figure("truck")) + 2);
    await page.mouse.up();
    assert.ok((await figure("slumped")) > 2 && (await figure("flooded")) > 0);
    near(await figure("ledger"), ledger, 0.011);

    await page.click("text=Dump");
    await page.mouse.move(...meadow);
    await page.mouse.down();
    await until("truck", 0, 0);
    await page.mouse.up();

    await page.click("label >> text=/^Crate$/");
    await page.mouse.click(...drift);
    // 4.5 t on 1 m² of the example snow: ((44145 - 2000) / 2e5) ^ (1 / 1.6) is 0.378 m.
    await until("sunk", 0.38, 0.38);
    const worked = await look();
    assert.ok(shareAt(worked, beach, isWater) > 0.1, "the pit has water in it");
    assert.ok(shareAt(worked, meadow, isTurf) < 0.05, "the spoil covers the turf");
    assert.ok(shareAt(worked, drift, isCrate) > 0.1, "the crate is in the snow");

    await page.click("text=Crater");
    const slumped = await figure("slumped");
    await page.mouse.click(330, 200);
    await until("slumped", slumped + 0.1);
    near(await figure("ledger"), ledger, 0.011);
    assert.deepEqual(errors, []);
  },
);
