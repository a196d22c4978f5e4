import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { levelArchive } from "../support/archives.js";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openPage, openProbes } from "../support/browser.js";
import { boundsOf, SMALL, smallArchive, smallFolder, tilePng, toLonLat, toMap } from "../support/pyramids.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { folderOf } from "../support/view.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

describe("a pyramid in three.js", needsBrowser, () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  test("it shows no cracks where a tile falls back on its parent, and no jitter at zoom 20", async (t) => {
    const deep = [20, 1040000, 650000];
    const bumps = (x, y) => 100 + 0.3 * Math.sin(x * 4e7) * Math.sin(y * 4e7);
    const described = (minzoom, maxzoom, bounds) =>
      JSON.stringify({ tiles: ["{z}/{x}/{y}.png"], minzoom, maxzoom, bounds });
    const files = {
      ...smallFolder("steps", { heightOf: (x, y, z) => 1000 + 600 * (z - 9), side: 64 }),
      "steps/10/544/359.png": "",
      "steps/tiles.json": described(9, 10, SMALL.bounds),
      [`deep/${deep.join("/")}.png`]: tilePng(deep, { heightOf: bumps, side: 128 }),
      "deep/tiles.json": described(20, 20, boundsOf(deep)),
    };
    const probe = await openProbes(t, browser, "pyramid-probes.js", {
      mounts: { "/dem/": folderOf(t, files) },
    });
    const { closed, open, miss, left } = await probe("cracks", "/dem/steps/tiles.json");
    assert.deepEqual([closed, left], [0, 0]);
    assert.ok(open > 50, `without skirts, ${open} pixels show through`);
    near(miss, 0, 1e-6);
    const middle = toLonLat((deep[1] + 0.5) / 2 ** 20, (deep[2] + 0.5) / 2 ** 20);
    const { shades, differing } = await probe("jitter", "/dem/deep/tiles.json", middle);
    assert.ok(shades > 30 && differing < 10, `${shades} shades, and ${differing} values differ`);
  });

  test("the browser's cache makes neither a mix of two archives nor holes of an expired signature", async (t) => {
    const lasting = { "cache-control": "max-age=3600" };
    const tiles = smallFolder("dem");
    let [archive, modified, isSigned] = [await levelArchive(100), 0, true];
    const { url } = await serveAnswers(t, ({ pathname }, request) => {
      if (pathname.endsWith(".png")) return isSigned ? [200, tiles[pathname.slice(1)], lasting] : [403];
      // The page sees only the date, since the server exposes no header.
      return rangeOf(archive, request, {
        ...lasting,
        etag: `"${modified}"`,
        "last-modified": new Date(modified).toUTCString(),
      });
    });
    const imports = {
      terrane: "/dist/index.js",
      pmtiles: "/packages/pmtiles/dist/esm/index.js",
      fflate: "/packages/fflate/esm/browser.js",
    };
    const site = folderOf(t, {
      "page.html": `<script type="importmap">${JSON.stringify({ imports })}</script>`,
    });
    const page = await openPage(t, browser, {
      path: "/site/page.html",
      mounts: {
        "/site/": site,
        "/packages/": fileURLToPath(new URL("../../node_modules/", import.meta.url)),
      },
    });
    const load = (...args) =>
      page.evaluate(async (given) => {
        const { loadPyramid } = await import("terrane");
        return loadPyramid(...given).then(
          ({ base, height }) => [base, base + height],
          ({ message }) => message,
        );
      }, args);
    const [template, known] = [
      `${url}/dem/{z}/{x}/{y}.png?sig=1`,
      { bounds: SMALL.bounds, minZoom: 9, maxZoom: 10 },
    ];
    near(await load(`${url}/a.pmtiles`, { zoom: 10 }), [100, 100], 0.3);
    assert.ok(Array.isArray(await load(template, { ...known, zoom: 9 })));
    [archive, modified, isSigned] = [await levelArchive(900), 1e9, false];
    near(await load(`${url}/a.pmtiles`), [900, 900], 0.3);
    assert.match(await load(template, known), /answered with status 403/);
  });
});

describe("a pyramid in the workbench", needsBrowser, () => {
  let bench;
  before(async () => {
    const files = {
      ...smallFolder("dem"),
      ...smallFolder("grey", { encoding: "png16" }),
      "steep/9/272/179.png": tilePng([9, 272, 179], {
        heightOf: (x) => 5 + (x * 512 - 272) * 4000,
        side: 256,
      }),
      "steep/9/273/179.png": tilePng([9, 273, 179], { heightOf: () => 4005, side: 256 }),
      // Zoom 9 lies 30 m too high.
      ...smallFolder("spiked", {
        heightOf: (x, y, zoom) =>
          SMALL.heightOf(x, y) +
          (zoom === 9 ? 30 : 0) +
          (x * 16384 === 545 * 16 + 12.5 && y * 16384 === 358 * 16 + 4.5 ? 6000 : 0),
      }),
      ...smallFolder("damaged"),
      "damaged/10/545/359.png": "broken",
      ...smallFolder("town"),
      "town/11/1088/716.png": tilePng([11, 1088, 716], SMALL),
      "a.pmtiles": await smallArchive(),
    };
    bench = await launchWorkbench({ files, words: ["dem"], ...FEW_PIXELS, reducedMotion: "reduce" });
  });
  after(() => bench.close());

  async function assertShows(name) {
    assert.equal(await bench.text("#name"), name);
    const { x: lon, z: lat, y } = await bench.pointAt(0.5, 0.5);
    near(y, SMALL.heightOf(...toMap(lon, lat)), 0.1);
  }

  test("terrane view shows a folder, and the readout gives degrees", async () => {
    await assertShows("dem");
    assert.match(await bench.text("#facts"), /Terrarium, 16².*9 to 10/);
  });

  test("grey tiles that are dropped ask for their range", async () => {
    await bench.drop("grey");
    await bench.page.getByLabel("Metres at black").fill("0");
    await bench.page.getByLabel("Metres at white").fill("4095.9375");
    await bench.page.keyboard.press("Enter");
    await assertShows("grey");
  });

  test("a dropped folder is not cropped to its deepest zoom", async () => {
    await bench.drop("town");
    assert.ok(
      (await bench.text("#facts")).includes(SMALL.bounds.map((each) => Number(each.toFixed(3))).join(", ")),
    );
  });

  test("a signed address opens and survives a reload, and its key shows neither on the page nor in its address", async (t) => {
    const files = { ...smallFolder("signed"), "signed/10/545/359.png": "broken" };
    files["signed/tiles.json"] = JSON.stringify({
      tilejson: "3.0.0",
      tiles: ["{z}/{x}/{y}.png"],
      bounds: SMALL.bounds,
      maxzoom: 10,
      tileSize: 0,
    });
    const { url } = await serveAnswers(t, ({ pathname, search }, { method, headers }) => {
      if (method === "OPTIONS") return [204, "", { "access-control-allow-headers": "authorization" }];
      const isAllowed = search === "?sig=SECRET" && headers.authorization === `Basic ${btoa("me:SECRET")}`;
      return isAllowed && files[pathname.slice(1)] ? [200, files[pathname.slice(1)]] : [403];
    });
    const address = `${url.replace("//", "//me:SECRET@")}/signed/tiles.json?sig=SECRET`;
    await bench.page.goto(new URL(`?${new URLSearchParams({ url: address })}`, bench.page.url()).href);
    await bench.settle();
    await bench.page.reload();
    assert.match(await bench.text("#notes"), /tiles\.json\?sig=\*\*\*/);
    assert.doesNotMatch(bench.page.url() + (await bench.page.content()), /SECRET/);
  });

  test("a slope that ends just above 0 m gets no sea", async () => {
    await bench.drop("steep");
    assert.equal(await bench.text("#name"), "steep");
    assert.equal(await bench.page.getByLabel("Sea, m").inputValue(), "");
  });

  test("the readout is of the deepest tiles, however coarse the mesh, and a finding names its tile and leads to it", async () => {
    const { page } = bench;
    await bench.drop("spiked");
    await page.getByLabel("Encoding").selectOption("terrarium");
    await page.getByLabel("Bounds").fill(SMALL.bounds.join());
    await page.getByRole("button", { name: "Apply" }).click();
    await bench.settle();
    await page.getByLabel("Mesh error").fill("16");
    const { x: lon, z: lat, y } = await bench.pointAt(0.5, 0.6);
    near(y, SMALL.heightOf(...toMap(lon, lat)), 0.1);
    assert.equal((await bench.numbers("#statistics"))[0], 1, "Only zoom 9 is drawn.");
    await page.getByLabel("Mesh error").fill("2");

    await page.getByRole("button", { name: "Validate" }).click();
    const finding = page.locator("#findings li", { hasText: "spike" });
    assert.match(await finding.textContent(), /Tile 10\/545\/358: /);
    await finding.getByRole("button").click();
    await bench.settle();
    const middle = await bench.pointAt(0.5, 0.5);
    near(
      toMap(middle.x, middle.z).map((share) => 1024 * share),
      [545 + 12.5 / 16, 358 + 4.5 / 16],
      0.1,
    );
  });

  test("a copy takes a damaged tile's ground from the zoom above", async () => {
    await bench.drop("damaged");
    assert.match(await bench.text("#failed"), /^Failed tiles(10\/545\/359: .*)?Try again$/);
    await bench.page.getByRole("button", { name: "Edit a copy" }).click();
    assert.match(await bench.text("#notes"), /damaged\/10\/545\/359\.png: .*taken as missing.*lower zoom/);
    await assertShows("damaged");
  });

  test("an archive is dropped, and a copy of it can be edited", async () => {
    await bench.drop("a.pmtiles");
    await assertShows("a.pmtiles");
    await bench.page.getByRole("button", { name: "Edit a copy" }).click();
    assert.match(await bench.text("#facts"), /128/);
  });
});
