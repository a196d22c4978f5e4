/** three.js and MapLibre across their ranges, in one Chromium. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { launchBrowser, needsBrowser, openProbes } from "../support/browser.js";
import { commandFolder } from "../support/command.js";
import { coarseAt, FAR, FINE, layeredSheets, LIFT } from "../support/depths.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { compareVersions, releasesOf } from "./versions.js";

const [RED, GREEN, BLUE, YELLOW] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];
const toSrgb = (linear) => 255 * (1.055 * linear ** (1 / 2.4) - 0.055);

const [CENTER, MAX_ZOOM] = [[11.4, 47.3], 13];
const POINTS = [
  [0, 0],
  [20, -15],
];
const pixelMetres = (tileSize) =>
  (40_075_017 * Math.cos((CENTER[1] * Math.PI) / 180)) / 2 ** MAX_ZOOM / tileSize;

test("the peers", needsBrowser, async (suite) => {
  const browser = await launchBrowser();
  suite.after(() => browser.close());
  const probesOn = (context, name, folder, file) =>
    openProbes(context, browser, `../peers/${file}`, { mounts: { [`/node_modules/${name}/`]: folder } });

  for (const { version, folder } of releasesOf("three")) {
    await suite.test(
      `three.js ${version} draws every part of a terrain, and morphs its colours`,
      async (context) => {
        const probe = await probesOn(context, "three", folder, "three-probes.js");
        assert.equal(await probe("revision"), version.split(".")[1]);
        // The default materials add a faint specular reflection.
        near(
          await probe("everyPart"),
          [
            [RED, BLUE, GREEN],
            [YELLOW, BLUE, GREEN],
          ],
          40,
        );

        const { level, builtIn, edited, shader } = await probe("morphing");
        assert.ok(level > 0.3 && level < 0.7, `level ${level}`);
        // The pixel's centre is an eighth of a cell from the black column.
        const grey = toSrgb(1 / 8 + (7 / 8) * level);
        near(
          [builtIn, edited, shader],
          [
            [grey, grey, grey],
            [255, grey, grey],
            [255, 255 / 8, 255 / 8],
          ],
          2,
        );
      },
    );
  }

  const [oldest, firstOnWebGpu] = releasesOf("three");
  for (const [{ version, folder }, kind] of [
    [oldest, "webgl"],
    [firstOnWebGpu, "webgpu"],
  ]) {
    await suite.test(`three.js ${version} draws plants that cast shadows with ${kind}`, async (context) => {
      const probe = await probesOn(context, "three", folder, "../browser/plant-probes.js");
      const flag = [[140, 0, 0], GREEN, [0, 0, 0], [0, 0, 0]];
      near((await probe("posed", kind)).slice(0, 2), [flag, flag], 4);
      if (kind === "webgl") near((await probe("shadows", kind)).slice(0, 2), Array(2).fill([0, 0, 127]), 2);
    });
  }

  // Until r187, WebGPURenderer replaces 16-bit indices with a wider copy.
  for (const { version, folder } of releasesOf("three").slice(-3)) {
    await suite.test(`three.js ${version} draws a moving stream on WebGPU without gaps`, async (context) => {
      const probe = await probesOn(context, "three", folder, "webgpu-probes.js");
      assert.deepEqual(await probe("flight"), { isWebGpu: true, sky: [0, 0, 0, 0, 0] });
    });
  }

  // tests/browser has the latest release.
  for (const { version, folder } of releasesOf("three").slice(1, -1)) {
    await suite.test(`three.js ${version} textures the ground on WebGPU`, async (context) => {
      const probe = await probesOn(context, "three", folder, "../browser/ground-probes.js");
      assert.deepEqual(await probe("mirrored", "webgpu"), [0, 2, 2, 0, 1]);
    });
  }

  await suite.test(
    "MapLibre draws lower tiles where an archive's coarser sheets end early",
    async (context) => {
      const { run, read } = commandFolder(context, layeredSheets());
      const flags = "--encoding terrarium --tile-size 256 --coarse-sheets shallow --jobs 1".split(" ");
      assert.equal(run("tile", "fine.tif", "coarse.tif", "a.pmtiles", ...flags).stderr, "");
      const { url } = await serveAnswers(context, (_, request) => rangeOf(read("a.pmtiles"), request));
      const { version } = releasesOf("maplibre-gl").at(-1);
      const mounts = {
        "/pmtiles/": fileURLToPath(new URL("../../node_modules/pmtiles/dist/", import.meta.url)),
      };
      const probe = await openProbes(context, browser, "../peers/maplibre-probes.js", { mounts });
      const { heights, ...rest } = await probe("archiveAt", version, `${url}/a.pmtiles`, [FAR, FINE], 14);
      assert.deepEqual(rest, { errors: [], drawn: Array(2).fill([...BLUE, 255]) });
      near(heights, [coarseAt(...FAR), coarseAt(...FINE) + LIFT], 0.05);
    },
  );

  for (const { version, folder } of releasesOf("maplibre-gl")) {
    const isBefore = (other) => compareVersions(version, other) < 0;
    await suite.test(`MapLibre ${version} draws a terrain, and reports its heights`, async (context) => {
      const probe = await probesOn(context, "maplibre-gl", folder, "maplibre-probes.js");
      const tileSizes = [128, 256];
      const { heights, ...rest } = await probe("slopeAt", version, CENTER, MAX_ZOOM, tileSizes, POINTS);
      assert.deepEqual(rest, {
        version,
        errors: [],
        drawn: [
          [...RED, 255],
          [...BLUE, 255],
        ],
      });
      for (const [i, tileSize] of tileSizes.entries()) {
        if (tileSize < 256 && isBefore("6.7.0")) {
          assert.match(heights[i], /^invalid_argument: tileSize must be at least 256 .*6\.7/);
          continue;
        }
        // Until then, its 3D terrain puts each pixel's height at that pixel's north-west corner, not at its centre.
        const shift = isBefore("6.9.1") ? pixelMetres(tileSize) / 2 : 0;
        const expected = POINTS.map(([x, z]) => 1000 + 0.3 * (x + shift) + 0.1 * (z + shift));
        near(heights[i], expected, 0.03, `tiles of ${tileSize}`);
      }
    });
  }
});
