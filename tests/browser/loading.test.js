import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { launchBrowser, needsBrowser, openPage } from "../support/browser.js";

/** Runs in the page: "works", or the error that a call into the core gives. */
async function tryCall() {
  const { gridStep } = await import("terrane");
  try {
    return gridStep({ resolution: 5, size: 8, height: 1 }) === 2 ? "works" : "wrong";
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
}

/** Runs in the page. */
async function tryInit() {
  const { init } = await import("terrane");
  return init().then(
    () => "loaded",
    (error) => `${error.name} ${error.code}: ${error.message}`,
  );
}

/** Runs in the page: for each entry with a module of its own, "works" or the error that its first use gives. */
async function tryEmbedded() {
  const { criticalHeight } = await import("/dist/soil/index.js");
  const { createBody } = await import("/dist/planet/index.js");
  // With no friction, a cut stands to 4c / (density * g).
  const clay = { density: 1000, friction: 0, cohesion: 9810, hardness: 1, bulking: 1, bearing: 1 };
  const uses = [
    () => Math.abs(criticalHeight(clay) - 4) < 1e-9,
    // A sphere that is subdivided n times has 10 n² + 2 tiles.
    () => createBody({ name: "a", subdivisions: 3 }).tileCount === 92,
  ];
  return uses.map((use) => {
    try {
      return use() ? "works" : "wrong";
    } catch (error) {
      return `${error.code}: ${error.message}`;
    }
  });
}

function wasmRequests(page) {
  const urls = [];
  page.on("request", (request) => request.url().includes(".wasm") && urls.push(request.url()));
  return urls;
}

describe("loading in a browser", needsBrowser, () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  test("importing fetches no WebAssembly, and a call before init() says what to do", async (context) => {
    const page = await openPage(context, browser);
    const requests = wasmRequests(page);
    assert.match(await page.evaluate(tryCall), /^not_initialized: .*await init\(\)/);
    assert.deepEqual(requests, []);
  });

  test("concurrent and later calls of init() share one download", async (context) => {
    const page = await openPage(context, browser);
    const requests = wasmRequests(page);
    await page.evaluate(async () => {
      const { init } = await import("terrane");
      await Promise.all([init(), init(), init()]);
      await init();
    });
    assert.equal(await page.evaluate(tryCall), "works");
    assert.deepEqual(requests, [new URL("/dist/terrane.wasm", page.url()).href]);
  });

  test("a page that imports only the main entry downloads nothing of soil or planets", async (context) => {
    const page = await openPage(context, browser, { asShipped: true });
    const paths = [];
    page.on("request", (request) => paths.push(new URL(request.url()).pathname));
    assert.equal(await page.evaluate(tryInit), "loaded");
    assert.ok(paths.includes("/dist/glue/generated/exports.js"));
    assert.deepEqual(
      paths.filter((path) => /soil|planet/.test(path)),
      [],
    );
    const names = await page.evaluate(async () =>
      WebAssembly.Module.exports(await WebAssembly.compileStreaming(fetch("/dist/terrane.wasm"))),
    );
    assert.deepEqual(
      names.filter(({ name }) => /^(soil|body|zoom)_/.test(name)),
      [],
    );
  });

  /** A blank page under a content security policy. */
  async function openUnder(context, policy) {
    const page = await openPage(context, browser);
    const headers = { "content-type": "text/html", "content-security-policy": policy };
    await page.route("**/blank.html", (route) => route.fulfill({ headers, body: "<!doctype html>" }));
    await page.reload();
    return page;
  }

  test("soil and planets work at once, under a policy that lets nothing be fetched", async (context) => {
    const page = await openUnder(context, "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'");
    assert.deepEqual(await page.evaluate(tryEmbedded), ["works", "works"]);
  });

  test("soil and planets say what a policy that forbids WebAssembly lacks", async (context) => {
    const page = await openUnder(context, "script-src 'self'");
    const [soil, planet] = await page.evaluate(tryEmbedded);
    assert.match(soil, /^wasm_load_failed: .*"terrane\/soil".*Add 'wasm-unsafe-eval'/s);
    assert.match(planet, /^wasm_load_failed: .*"terrane\/planet".*Add 'wasm-unsafe-eval'/s);
  });

  for (const kind of ["string", "URL", "Response", "ArrayBuffer", "view", "Module"]) {
    test(`init() takes its module from a source of kind ${kind}`, async (context) => {
      const page = await openPage(context, browser);
      const requests = wasmRequests(page);
      await page.evaluate(async (kind) => {
        const url = "/dist/terrane.wasm?given";
        const bytes = async () => (await fetch(url)).arrayBuffer();
        const sources = {
          string: () => url,
          URL: () => new URL(url, location.href),
          Response: () => fetch(url),
          ArrayBuffer: bytes,
          view: async () => Uint8Array.from([9, 9, 9, ...new Uint8Array(await bytes())]).subarray(3),
          Module: async () => WebAssembly.compile(await bytes()),
        };
        await (await import("terrane")).init(await sources[kind]());
      }, kind);
      assert.equal(await page.evaluate(tryCall), "works");
      assert.deepEqual(
        requests.map((url) => new URL(url).search),
        ["?given"],
      );
    });
  }

  for (const [status, reason] of [
    [200, "an HTML page"],
    [404, "status 404"],
  ]) {
    test(`HTML with status ${status} is an error that names the URL, and init() can be tried again`, async (context) => {
      const page = await openPage(context, browser);
      const answer = { status, contentType: "text/html", body: "<!doctype html><title>Home</title>" };
      await page.route("**/terrane.wasm", (route) => route.fulfill(answer), { times: 1 });
      const error = await page.evaluate(tryInit);
      assert.match(error, /^TerraneError wasm_load_failed/);
      assert.ok(
        error.includes(new URL("/dist/terrane.wasm", page.url()).href) && error.includes(reason),
        error,
      );
      assert.equal(await page.evaluate(tryInit), "loaded");
      assert.equal(await page.evaluate(tryCall), "works");
    });
  }

  test("the wrong MIME type loads", async (context) => {
    const page = await openPage(context, browser);
    await page.route("**/terrane.wasm", async (route) =>
      route.fulfill({ response: await route.fetch(), contentType: "text/plain" }),
    );
    const response = page.waitForResponse("**/terrane.wasm");
    assert.equal(await page.evaluate(tryInit), "loaded");
    assert.equal((await response).headers()["content-type"], "text/plain");
    assert.equal(await page.evaluate(tryCall), "works");
  });
});
