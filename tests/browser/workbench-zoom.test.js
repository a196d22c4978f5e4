import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { unpackTerrain } from "terrane";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { launchWorkbench } from "../support/workbench.js";
import { AWKWARD, moved, zoomFor } from "../support/zoom.js";

/** Every slider that shapes the ground, so that the page's zoom can be made here too. */
const BODY = {
  name: "Shore",
  subdivisions: 2,
  liquidCoverage: 0.5,
  noiseScale: 1.4,
  noiseOctaves: 3,
  noisePersistence: 0.5,
  noiseLacunarity: 2,
  noiseRidge: 0,
  continentAmount: 0.6,
  continentScale: 1,
};
const addressOf = (more) => `planet.html?${new URLSearchParams({ ...BODY, look: "Ground", ...more })}`;
const isSea = ([red, green, blue]) => blue > 1.25 * red && blue > 1.15 * green;

describe("the workbench's zoom", needsBrowser, () => {
  let workbench;
  const [place, edge] = [AWKWARD["a corner of the cube"], 1.08e7];
  before(async () => (workbench = await launchWorkbench({ path: addressOf({ ...place, edge }) })));
  after(() => workbench.close());

  test("over a corner of the lattices' cube, the sea is where the heights are below it", async (context) => {
    const [zoom, picture] = [zoomFor(context, { body: BODY }), await workbench.picture()];
    const { width, height } = await workbench.page.locator("#canvas").boundingBox();
    zoom.update({ ...place, edge: 1.25 * edge });
    const [radius, seen] = [4e7 / (2 * Math.PI), []];
    const distance = edge / 2 / Math.tan((17.5 * Math.PI) / 180);
    for (let i = 0; i < 100; i++) {
      // From this far, the camera looks straight down.
      const [bearing, angle] = [2.4 * i, 0.2 + 0.005 * i];
      const [east, south] = [Math.cos(bearing), Math.sin(bearing)];
      const { lon, lat } = moved(place, east * angle * radius, south * angle * radius);
      const out = (radius * Math.sin(angle) * distance) / (distance + radius * (1 - Math.cos(angle))) / edge;
      const ground = zoom.blendedHeightAt(lon, lat);
      // A pixel is some 70 km wide, and one near a coast shows both sides.
      const around = Array.from({ length: 8 }, (_, k) =>
        moved({ lon, lat }, 2e5 * Math.cos(0.8 * k), 2e5 * Math.sin(0.8 * k)),
      );
      if (around.some((each) => zoom.blendedHeightAt(each.lon, each.lat) * ground < 0)) continue;
      assert.equal(
        isSea(picture.at(0.5 + (east * out * height) / width, 0.5 + south * out)),
        ground < 0,
        `${lon}, ${lat}`,
      );
      seen.push(ground < 0);
    }
    for (const sea of [true, false]) assert.ok(seen.filter((each) => each === sea).length >= 10);
  });

  test("the middle of the view is not much more rugged than the ground round it", async () => {
    const pole = { lat: 90, lon: 0, edge: 4e5, tilt: 0, liquidCoverage: 0 };
    await workbench.page.goto(new URL(addressOf(pole), workbench.page.url()).href);
    const [picture, { width, height }] = [
      await workbench.picture(),
      await workbench.page.locator("#canvas").boundingBox(),
    ];
    /** The mean step from a pixel to the next, on a ring whose radius is a share of the view's height. */
    const ruggedness = (radius) => {
      const steps = Array.from({ length: 2000 }, (_, i) => {
        const away = radius + (i % 20) / 200;
        const [across, down] = [0.5 + (away * Math.cos(i) * height) / width, 0.5 + away * Math.sin(i)];
        return Math.abs(picture.at(across, down)[0] - picture.at(across + 2 / width, down)[0]);
      });
      return steps.reduce((sum, step) => sum + step) / steps.length;
    };
    const ratio = ruggedness(0.05) / ruggedness(0.38);
    assert.ok(ratio < 1.45, `It is ${ratio} times as rugged.`);
  });

  test("a metre of that corner is ground with detail everywhere", async () => {
    await workbench.page.goto(
      new URL(addressOf({ ...place, liquidCoverage: 0, edge: 1 }), workbench.page.url()).href,
    );
    const picture = await workbench.picture();
    for (const down of [0.3, 0.5, 0.7, 0.9]) {
      const row = Array.from({ length: 100 }, (_, i) => picture.at(i / 100, down));
      assert.ok(!row.some(isSea));
      // Float32 places would give a few flat patches.
      assert.ok(new Set(row.map(String)).size > 50);
    }
  });

  test("the view is exported as a terrain", async (context) => {
    const started = workbench.page.waitForEvent("download");
    await workbench.page.getByRole("button", { name: "Export view" }).click();
    const { size, base, height, heights } = unpackTerrain(readFileSync(await (await started).path()));
    const zoom = zoomFor(context, { body: { ...BODY, liquidCoverage: 0 }, maxMaps: 2 });
    zoom.update({ ...place, edge: 0.5 });
    near([size, base + height * heights[256 * 513 + 256]], [1, zoom.heightAt(place.lon, place.lat)], 1e-4);
  });
});
