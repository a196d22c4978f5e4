/** Real Chromium, on pages that examples/serve.js serves. */
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { serve } from "../../examples/serve.js";
import { findChromium, HOW_TO_GET_CHROMIUM, launchOptions } from "../../wasm-bindings/toolchain/chromium.js";
import { SHARED } from "./shared.js";

const executablePath = await findChromium();

/** The options of a test or a suite that needs it. */
export const needsBrowser = { skip: executablePath ? false : `No Chromium. ${HOW_TO_GET_CHROMIUM}` };

/** Playwright gives no path for the download of a browser that it has connected to, so the file is copied. */
function copyDownloads(browser) {
  const folder = mkdtempSync(join(tmpdir(), "terrane-downloads-"));
  browser.on("disconnected", () => rmSync(folder, { recursive: true, force: true }));
  const givePath = (download) => {
    const path = join(folder, randomUUID());
    download.path = () => download.saveAs(path).then(() => path);
  };
  browser.on("context", (context) => context.on("download", givePath));
  return browser;
}

/** Under `npm test` all files share one browser, and closing this closes only the contexts that were made through it. */
export async function launchBrowser() {
  if (!SHARED.browser) return chromium.launch(launchOptions(executablePath));
  return copyDownloads(await chromium.connect(SHARED.browser));
}

/**
 * A server that lasts until the test ends. `site` is as `serve` takes it; tests/ is mounted at /tests/. Under `npm test` the library's
 * modules come joined into a few files, unless they are wanted `asShipped`.
 */
export async function serveTests(test, { asShipped, ...site } = {}) {
  const library = SHARED.library && !asShipped ? { "/dist/": SHARED.library } : {};
  const mounts = { "/tests/": fileURLToPath(new URL("..", import.meta.url)), ...library, ...site.mounts };
  const server = await serve({ ...site, mounts });
  test.after(() => server.close());
  return server;
}

/**
 * A page in a fresh context, with a server of its own; both last until the test ends.
 * The default page is empty but for an import map, so `import("terrane")` works in it.
 */
export async function openPage(test, browser, { path = "/tests/support/blank.html", ...site } = {}) {
  const server = await serveTests(test, site);
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  test.after(() => page.close());
  // Software rendering on a busy machine is slow.
  page.setDefaultTimeout(120_000);
  await page.goto(new URL(path, server.url).href);
  return page;
}

/** Opens one of examples/. `errors` gathers what its scripts throw. */
export async function openExample(test, name) {
  const browser = await launchBrowser();
  const page = await openPage(test, browser).finally(() => test.after(() => browser.close()));
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(new URL(`/examples/${name}/`, page.url()).href);
  return { page, errors };
}

/** A screenshot's pixels, each as red, green and blue. `share` is that of the pixels which pass a test. */
export function pictureOf(png) {
  const { data, width, height } = PNG.sync.read(png);
  const pixel = (i) => [data[4 * i], data[4 * i + 1], data[4 * i + 2]];
  function share(is) {
    let count = 0;
    for (let i = 0; i < width * height; i++) if (is(pixel(i))) count++;
    return count / (width * height);
  }
  return { width, height, at: (x, y) => pixel(y * width + x), share };
}

/** three.js reports a shader that does not compile only on the console. */
export function watch(page) {
  const complaints = [];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  return complaints;
}

/** Gives a function that calls the exports of a file in tests/browser. One page serves all, so a shader is compiled once. */
export async function openProbes(test, browser, file, site) {
  const page = await openPage(test, browser, site);
  const complaints = watch(page);
  await page.evaluate(async () => (await import("terrane")).init());
  return async (name, ...parameters) => {
    const result = await page.evaluate(
      async ([file, name, parameters]) => (await import(`/tests/browser/${file}`))[name](...parameters),
      [file, name, parameters],
    );
    assert.deepEqual(complaints.splice(0), []);
    return result;
  };
}
