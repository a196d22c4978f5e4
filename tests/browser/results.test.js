import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import * as terrane from "terrane";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openPage } from "../support/browser.js";
import { readWithPngjs } from "../support/pngjs.js";
import { greyPng } from "../support/small-pngs.js";
import { digests } from "./workload.js";

describe("results in a browser", needsBrowser, () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  test("neighbouring 16-bit codes stay distinct", async (context) => {
    const page = await openPage(context, browser, {
      terrain: { name: "pair.png", bytes: greyPng(2, 1, [0x8000, 0x8001]) },
    });
    const samples = await page.evaluate(async () => {
      const { init, decodePng16 } = await import("terrane");
      await init();
      return [...decodePng16(await (await fetch("/terrain")).arrayBuffer()).samples];
    });
    assert.deepEqual(samples, [32768, 32769]);
  });

  test("the browser's own decoder reads the PNGs that are written", async (context) => {
    const island = terrane.generateHeightfield({ resolution: 257, size: 4000 });
    const tiler = await terrane.createMapTiler(island, { center: [11.3, 47.2], tileSize: 256, workers: 0 });
    context.after(() => tiler.dispose());
    const page = await openPage(context, browser);
    // A canvas keeps about the upper byte of a 16-bit sample.
    for (const [file, channel, tolerance] of [
      [terrane.writeHeightmap(island), 0, 1],
      [await tiler.png([...tiler.tiles()].find(({ z }) => z === 11)), 2, 0],
    ]) {
      const drawn = await page.evaluate(
        async ([file, channel]) => {
          const image = await createImageBitmap(new Blob([file]));
          const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
          canvas.drawImage(image, 0, 0);
          return canvas
            .getImageData(0, 0, image.width, image.height)
            .data.filter((_, i) => i % 4 === channel);
        },
        [file, channel],
      );
      const stored = readWithPngjs(file).channel(channel);
      assert.ok(new Set(drawn).size > 100);
      near(
        [...drawn],
        Array.from(stored, (value) => value / 257),
        tolerance,
      );
    }
  });

  test("a page gets the same bits as Node", async (context) => {
    const page = await openPage(context, browser);
    const inPage = await page.evaluate(async () => {
      const library = await import("terrane");
      await library.init();
      return (await import("/tests/browser/workload.js")).digests(library);
    });
    assert.deepEqual(inPage, await digests(terrane));
  });

  test("a worker gets them too, takes a heightfield and transfers a mesh back", async (context) => {
    const page = await openPage(context, browser);
    const inWorker = await page.evaluate(async () => {
      const worker = new Worker("/tests/browser/worker.js", { type: "module" });
      worker.postMessage({ resolution: 2, size: 2, height: 8, heights: Float32Array.of(0, 0.25, 0.5, 1) });
      const { data } = await new Promise((resolve, reject) => {
        worker.onmessage = resolve;
        worker.onerror = (event) => reject(new Error(event.message));
      });
      return { positions: [...data.mesh.positions], digests: data.digests };
    });
    assert.deepEqual(inWorker.positions, [-1, 0, -1, 1, 2, -1, -1, 4, 1, 1, 8, 1]);
    assert.deepEqual(inWorker.digests, await digests(terrane));
  });
});
