import { launchBrowser, needsBrowser, openPage } from "../../support/browser.js";
import { mapValues, race } from "../harness/measure.js";
import { duration, medianRow } from "../harness/report.js";
import { terrainRgbTiles } from "../harness/terrain-rgb.js";

export const title =
  "a 512² Terrain-RGB PNG to metres in Chromium; the time of createImageBitmap and a canvas read, over ours";

const CALLS_A_TURN = 5;

/** In the page. The canvas is reused and kept in main memory, which is its fastest way. */
async function prepare(file) {
  const { init, readHeightmap } = await import("terrane");
  await init();
  const bytes = Uint8Array.from(file);
  const blob = new Blob([bytes]);
  const context = new OffscreenCanvas(512, 512).getContext("2d", { willReadFrequently: true });
  context.globalCompositeOperation = "copy";
  globalThis.readers = {
    Terrane: () => readHeightmap(bytes),
    async canvas() {
      const bitmap = await createImageBitmap(blob, {
        colorSpaceConversion: "none",
        premultiplyAlpha: "none",
      });
      context.drawImage(bitmap, 0, 0);
      bitmap.close();
      const { data } = context.getImageData(0, 0, 512, 512);
      const metres = new Float32Array(512 * 512);
      for (let i = 0, at = 0; i < metres.length; i++, at += 4)
        metres[i] = ((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) * 0.1 - 10000;
      return metres;
    },
  };
  const { base, height, heights } = globalThis.readers.Terrane();
  const theirs = await globalThis.readers.canvas();
  return theirs.every((metres, i) => Math.abs(metres - base - heights[i] * height) < 1e-3);
}

/** In the page, whose clock is coarse. */
async function timeCalls([name, calls]) {
  const start = performance.now();
  for (let i = 0; i < calls; i++) await globalThis.readers[name]();
  return (performance.now() - start) / calls;
}

export async function* rows() {
  if (needsBrowser.skip) {
    yield { label: needsBrowser.skip };
    return;
  }
  const cleanups = [];
  const browser = await launchBrowser();
  try {
    const page = await openPage({ after: (cleanup) => cleanups.push(cleanup) }, browser);
    const timed = (name) => ({ time: () => page.evaluate(timeCalls, [name, CALLS_A_TURN]) });
    const ratios = [];
    for (const [label, bytes] of await terrainRgbTiles()) {
      if (!(await page.evaluate(prepare, [...bytes])))
        throw new Error(`${label}: the canvas gives other heights.`);
      const contenders = { Terrane: timed("Terrane"), canvas: timed("canvas") };
      const times = await race(contenders, { rounds: 15, turnMilliseconds: 1 });
      ratios.push(times.canvas / times.Terrane);
      yield { label, cells: mapValues(times, duration), ratio: ratios.at(-1) };
    }
    yield medianRow("tiles", ratios);
  } finally {
    for (const cleanup of cleanups) await cleanup();
    await browser.close();
  }
}
