import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser, needsBrowser, pictureOf, serveTests } from "../support/browser.js";
import { holdFrames } from "../support/frames.js";

/** Calls a function in the page with what the example exports. */
const ask = async (page, work) => (await page.evaluateHandle(() => import("./main.js"))).evaluate(work);

/** The sum of the heights in metres, and a digest of them with the paint. */
const groundOf = (page) =>
  ask(page, async ({ world }) => {
    const { heights, base, height, surface } = await world.read();
    const bytes = await new Blob([heights, surface.weights ?? ""]).arrayBuffer();
    const digest = String(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
    return { sum: heights.reduce((sum, each) => sum + base + each * height, 0), digest };
  });

async function until(what, isSo) {
  for (let tries = 0; !(await isSo()); tries++) {
    assert.ok(tries < 600, what);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

test(
  "two players, of whom one joins late, see each other and end with the same ground",
  needsBrowser,
  async (context) => {
    const [browser, { url }, errors] = [await launchBrowser(), await serveTests(context), []];
    context.after(() => browser.close());
    async function join(players) {
      const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
      page.setDefaultTimeout(120_000);
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(`${url}examples/together/`);
      await page.addStyleTag({ content: "p { opacity: 0; pointer-events: none }" });
      await page.getByText(`Players here: ${players}.`).waitFor();
      const frames = await holdFrames(page);
      await page.evaluate(() => globalThis.stepFrame(false));
      return { page, frames };
    }
    const ann = await join(1);
    const first = await groundOf(ann.page);
    await ann.page.mouse.click(120, 200);
    await until("Ann digs.", async () => (await groundOf(ann.page)).sum < first.sum - 10);
    const dug = await groundOf(ann.page);

    const bob = await join(2);
    const agree = async () => (await groundOf(ann.page)).digest === (await groundOf(bob.page)).digest;
    await until("Bob has what was dug before he came.", agree);
    await Promise.all([bob.page.mouse.click(200, 200), ann.page.keyboard.press("z")]);
    await until("Each has the other's edit.", async () => {
      const { digest, sum } = await groundOf(ann.page);
      return digest !== dug.digest && sum < first.sum - 10 && (await agree());
    });
    const { sum } = await groundOf(bob.page);
    assert.ok(Math.abs(sum - dug.sum) < 0.1 * (first.sum - dug.sum), "One pit is left, and not two.");

    const bobsPlace = () => ask(ann.page, ({ others }) => others.get(2));
    const start = await bobsPlace();
    await bob.page.keyboard.down("w");
    await bob.page.evaluate(() => globalThis.stepFrame(false));
    await bob.page.keyboard.up("w");
    await until("Ann hears that Bob has walked.", async () => (await bobsPlace()).x !== start.x);
    for (const { frames } of [ann, bob]) {
      const picture = pictureOf(await frames.screenshot());
      assert.ok(picture.share(([red, green]) => red > 2 * green) > 0.0002, "Ann is drawn in red.");
      assert.ok(picture.share(([red, , blue]) => blue > 1.6 * red + 30) > 0.0002, "Bob is drawn in blue.");
    }
    await bob.page.close();
    await ann.page.getByText("Players here: 1.").waitFor();
    assert.deepEqual(errors, []);
  },
);
