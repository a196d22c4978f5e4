import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { near } from "../support/assert.js";
import { needsBrowser, openExample } from "../support/browser.js";

const isWater = ([red, , blue]) => blue > 1.6 * red;
const isTurf = ([red, green, blue]) => green > 1.15 * red && green > 1.5 * blue;
const isCrate = ([red, green]) => red > 3 * green;

/** The share of the pixels round a point that pass a test. */
async function shareAt(page, [x, y], is) {
  const { data } = PNG.sync.read(
    await page.screenshot({ clip: { x: x - 25, y: y - 25, width: 50, height: 50 } }),
  );
  return Array.from({ length: 2500 }, (_, i) => data.subarray(4 * i, 4 * i + 3)).filter(is).length / 2500;
}

test(
  "the soil example digs, floods, dumps and sinks a crate, and its ledger holds",
  needsBrowser,
  async (context) => {
    const { page, errors } = await openExample(context, "soil");
    const figure = async (id) => Number(await page.textContent(`#${id}`));
    const until = (id, low, high = Infinity) =>
      page.waitForFunction(
        ([name, least, most]) => {
          const value = parseFloat(document.getElementById(name).value);
          return value >= least && value <= most;
        },
        [id, low, high],
      );
    await until("ledger", 1);
    const ledger = await figure("ledger");
    const [beach, meadow, drift] = [
      [250, 270],
      [500, 340],
      [610, 235],
    ];
    assert.equal(await shareAt(page, beach, isWater), 0);
    assert.equal(await shareAt(page, meadow, isTurf), 1);

    await page.mouse.move(...beach);
    await page.mouse.down();
    await until("truck", 8);
    await page.mouse.move(420, 300, { steps: 8 });
    await until("truck", (await figure("truck")) + 2);
    await page.mouse.up();
    assert.ok((await figure("slumped")) > 2 && (await figure("flooded")) > 0);
    assert.ok((await shareAt(page, beach, isWater)) > 0.1, "the pit has water in it");
    near(await figure("ledger"), ledger, 0.011);

    await page.click("text=Dump");
    await page.mouse.move(...meadow);
    await page.mouse.down();
    await until("truck", 0, 0);
    await page.mouse.up();
    assert.ok((await shareAt(page, meadow, isTurf)) < 0.05, "the spoil covers the turf");

    await page.click("label >> text=/^Crate$/");
    await page.mouse.click(...drift);
    // 4.5 t on 1 m² of the example snow: ((44145 - 2000) / 2e5) ^ (1 / 1.6) is 0.378 m.
    await until("sunk", 0.38, 0.38);
    assert.ok((await shareAt(page, drift, isCrate)) > 0.1);

    await page.click("text=Crater");
    const slumped = await figure("slumped");
    await page.mouse.click(330, 200);
    await until("slumped", slumped + 0.1);
    near(await figure("ledger"), ledger, 0.011);
    assert.deepEqual(errors, []);
  },
);
