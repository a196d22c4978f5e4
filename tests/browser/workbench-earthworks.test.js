import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { packTerrain, unpackTerrain } from "terrane";
import { EXAMPLE_SOILS, Terrain } from "terrane/soil";
import { validate } from "terrane/validate";
import { near } from "../support/assert.js";
import { needsBrowser } from "../support/browser.js";
import { makeField } from "../support/fields.js";
import { flatGround, owned, sum } from "../support/soil.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

/** Level at 101 m, far from the origin, with only a metre of its range to dig into. */
const [LEVEL, AREA] = [101, 0.25];
const place = { size: 32, sizeZ: 32, base: 100, height: 8, origin: [500_000, 4_000_000] };
const files = {
  "yard.terrane": packTerrain(makeField(65, 65, () => 0.125, place)),
  /** A slope of 51°, which sand cannot keep. */
  "scarp.terrane": packTerrain(makeField(65, 65, (_, z) => 1 - z / 64, { size: 32, sizeZ: 32, height: 40 })),
  "oblong.terrane": packTerrain(makeField(33, 33, () => 0.5, { size: 32, sizeZ: 48, height: 40 })),
};

const metresOf = ({ heights, base = 0, height }) => Array.from(heights, (share) => base + share * height);
/** In m³, from the heights alone. */
const gained = (asset) => AREA * sum(metresOf(asset).map((y) => y - LEVEL));

describe("earthworks in the workbench", needsBrowser, () => {
  let bench, page, original, dug;
  before(async () => {
    ({ page } = bench = await launchWorkbench({ files, words: ["yard.terrane"], ...FEW_PIXELS }));
    original = await bench.bytes();
  });
  after(() => bench.close());

  async function choose(tool, settings = {}) {
    await bench.choose(tool);
    for (const [label, value] of Object.entries(settings))
      await page.locator("#tool").getByLabel(label).fill(String(value));
  }
  async function volumes() {
    await bench.settle();
    const rows = await page.$$eval("#volumes tbody tr", (all) =>
      all.map(({ cells }) => Array.from(cells, (cell) => cell.textContent.replaceAll(",", ""))),
    );
    return Object.fromEntries(rows.map(([name, ...values]) => [name, values.map(Number)]));
  }
  const undo = async () => {
    await page.locator("#canvas").press("Control+z");
    await bench.settle();
  };

  test("a trench has one depth, shows the clay, and its volume is that of the ground that is gone", async (context) => {
    await choose("Dump");
    await bench.stroke([0.5, 0.5]);
    assert.match(await bench.text("#problem"), /no spoil/);
    await page.keyboard.press("Escape");

    await choose("Dig", { Radius: 4, Depth: 1.5 });
    await bench.stroke([0.45, 0.5], [0.55, 0.5]);
    await page.mouse.move(0, 0);
    const picture = await bench.picture();
    const [[red, green], [turfRed, turfGreen]] = [picture.at(0.5, 0.52), picture.at(0.5, 0.7)];
    assert.ok(red > 1.2 * green && turfGreen > turfRed);

    const [table, asset] = [await volumes(), unpackTerrain((dug = await bench.bytes()))];
    assert.deepEqual(
      new Set(metresOf(asset).map((y) => Math.round(100 * y) / 100)),
      new Set([LEVEL, LEVEL - 1.5]),
    );
    const cut = 1.5 * AREA * metresOf(asset).filter((y) => y < LEVEL - 1).length;
    assert.ok(cut > 1.3 * 1.5 * Math.PI * 4 ** 2);
    near([table.Cut, table.Fill].flat(), [cut, cut, 0, 0], 0.051);
    // The meadow has 0.9 m of turf and loam over its clay.
    near(table["clay spoil"][1], (0.6 / 1.5) * cut * EXAMPLE_SOILS.clay.bulking, 0.051);
    near(owned(context, Terrain.fromBytes(asset.soil)).surface().heights, metresOf(asset), 1e-3);
    assert.equal((await validate(dug)).valid, true);
  });

  test("undo and redo take the soil, the range and the volumes with them, and Escape takes back a stroke", async () => {
    await undo();
    assert.deepEqual(await bench.bytes(), original);
    assert.ok(await page.locator("#volumes").isHidden());
    await page.keyboard.press("Control+Shift+z");
    await page.mouse.move(...(await bench.place(0.5, 0.7)));
    await page.mouse.down();
    await page.waitForFunction(() => document.querySelector("#volumes tbody td").textContent !== "");
    await page.keyboard.press("Escape");
    await page.mouse.up();
    assert.deepEqual(await bench.bytes(), dug);
  });

  test("dumped spoil has swollen, and a crater and levelling book what they move", async () => {
    const spoil = sum(
      Object.entries(await volumes()).map(([name, [, site]]) => (/spoil/.test(name) ? site : 0)),
    );
    await choose("Dump", { Load: 1000 });
    await bench.stroke([0.5, 0.66]);
    const table = await volumes();
    assert.ok(!Object.keys(table).some((name) => /spoil/.test(name)));
    near(table.Fill[0], spoil, 0.2);
    assert.ok(spoil > 1.25 * table.Cut[1]);

    await choose("Crater", { Radius: 3, Depth: 2 });
    await bench.stroke([0.42, 0.62]);
    near((await volumes()).Cut[0], (Math.PI * 3 ** 2 * 2) / 2, 0.6);
    await choose("Level", { Radius: 5, "Height, m": 101.5 });
    await bench.stroke([0.5, 0.58]);
    near((await bench.pointAt(0.5, 0.58)).y, 101.5, 0.01);
    await page.getByLabel("Keep height").uncheck();
    assert.equal(await page.getByLabel("Height, m").inputValue(), "");
    near((await volumes())["Cut less fill"][1], -gained(unpackTerrain(await bench.bytes())), 0.3);
  });

  test("presses during a stroke's work are queued with their settings, and the last slide runs to its end", async (context) => {
    const before = await volumes();
    await choose("Dig", { Radius: -5 });
    await bench.stroke([0.5, 0.4]);
    assert.match(await bench.text("#problem"), /"Radius, m" must be at least 0\.001, but is -5\./);
    await page.keyboard.press("Escape");

    // In one task of the page, so that the worker cannot have answered in between.
    const points = await Promise.all([0.42, 0.48, 0.54, 0.6].map((across) => bench.place(across, 0.41)));
    await choose("Dig", { Radius: 1.5 });
    await page.getByLabel("Depth, m").evaluate((depth, places) => {
      const canvas = document.querySelector("#canvas");
      for (const [index, [clientX, clientY]] of places.entries()) {
        depth.value = [0.2, 0.4, 0.6, 5][index];
        depth.dispatchEvent(new Event("input"));
        for (const type of ["pointerdown", "pointerup"])
          canvas.dispatchEvent(
            new PointerEvent(type, { clientX, clientY, pointerId: 1, isPrimary: true, bubbles: true }),
          );
      }
    }, points);
    assert.ok((await volumes()).Slid[0] > 0);
    assert.ok(owned(context, Terrain.fromBytes(unpackTerrain(await bench.bytes()).soil)).settled);
    const cuts = [];
    for (let step = 0; step < 4; step++) {
      const [, site] = (await volumes()).Cut;
      await undo();
      cuts.unshift((site - (await volumes()).Cut[1]) / (Math.PI * 1.5 ** 2));
    }
    near(
      cuts.map((depth, index) => depth / [0.2, 0.4, 0.6, 5][index]),
      [1, 1, 1, 1],
      0.2,
    );
    assert.equal((await volumes()).Cut[1], before.Cut[1]);

    await choose("Wet", { Radius: 2 });
    await page.getByLabel("Moisture").fill("0");
    await bench.stroke([0.5, 0.41]);
    assert.match(await bench.text("#remark"), /"Wet" changed nothing/);
    await page.getByLabel("Moisture").fill("1");
  });

  test("soil that another program saved is worked on, also after sculpting", async (context) => {
    const ground = flatGround(context, 65, 0.5, { rock: 4, clay: 10 });
    writeFileSync(
      join(bench.folder, "clay.terrane"),
      packTerrain({ ...ground.toHeightfield(), soil: ground.toBytes() }),
    );
    await bench.drop("clay.terrane");
    await bench.choose("Raise");
    await bench.stroke([0.62, 0.5]);
    const raised = metresOf(unpackTerrain(await bench.bytes()));

    // A wall of 5 m stands in dry clay, and not in wet.
    await choose("Dig", { Radius: 3, Depth: 5 });
    await bench.stroke([0.42, 0.5]);
    assert.equal((await volumes()).Slid, undefined);
    await choose("Wet", { Radius: 7 });
    await bench.stroke([0.42, 0.46]);
    assert.ok((await volumes()).Slid[0] > 1);

    const soil = owned(context, Terrain.fromBytes(unpackTerrain(await bench.bytes()).soil));
    const top = raised.indexOf(Math.max(...raised));
    assert.ok(raised[top] > 14.01);
    near(
      soil.layers(top % 65, Math.floor(top / 65)).map(({ thickness }) => thickness),
      [raised[top] - 10, 10],
      1e-3,
    );
  });

  test("a tunnel too deep for its clay caves in, and stands if it is lined", async (context) => {
    const before = metresOf(unpackTerrain(await bench.bytes()));
    await choose("Tunnel", { Radius: 1, Depth: 9 });
    await bench.stroke([0.5, 0.62], [0.58, 0.62]);
    // 1,700 kg/m³ x 9.81 m/s² x 8 m, over 20 kPa.
    assert.match(await bench.text("#site > p"), /caved in.*6\.[67] times/);
    const [table, caved] = [await volumes(), unpackTerrain(await bench.bytes())];
    assert.ok(table.Swell[0] > 1);
    near(table["Cut less fill"][0] - table.Swell[0], AREA * (sum(before) - sum(metresOf(caved))), 0.3);
    await undo();
    await choose("Tunnel", { Depth: 0 });
    await bench.stroke([0.5, 0.62], [0.58, 0.62]);
    assert.match(await bench.text("#problem"), /no ground over it.*"Depth, m"/);
    await page.keyboard.press("Escape");
    await choose("Tunnel", { Depth: 9 });
    await page.getByLabel("Lined").check();
    await bench.stroke([0.5, 0.62], [0.58, 0.62]);
    assert.match(await bench.text("#site > p"), /stands/);
    const { tunnels } = owned(context, Terrain.fromBytes(unpackTerrain(await bench.bytes()).soil));
    assert.deepEqual(
      tunnels.map(({ radius, lined }) => [radius, lined]),
      [[1, true]],
    );

    await page.getByRole("button", { name: "Close the site" }).click();
    const { soil, extraSections } = unpackTerrain(await bench.bytes());
    assert.deepEqual([soil, extraSections], [undefined, undefined]);
  });

  test("a slide that takes many slumps runs to its end, and its soil is counted once", async (context) => {
    await bench.drop("scarp.terrane");
    await choose("Dig", { Radius: 1, Depth: 0.5 });
    await page.locator("#site select").selectOption("Sand");
    await bench.stroke([0.5, 0.5]);
    const [table, asset] = [await volumes(), unpackTerrain(await bench.bytes())];
    assert.ok(owned(context, Terrain.fromBytes(asset.soil)).settled);
    const before = metresOf(unpackTerrain(files["scarp.terrane"]));
    const losses = metresOf(asset).map((y, i) => AREA * (before[i] - y));
    near(table.Cut[0], sum(losses), 0.3);
    assert.ok(table.Slid[0] > 100 * table.Cut[0]);
    near(table.Slid[0], sum(losses.filter((loss) => loss > 0)), table.Cut[0] + 0.3);
    await undo();
    await page.locator("#site select").selectOption("Meadow");
  });

  test("cells that are not square are refused, and the remedy works", async () => {
    await bench.drop("oblong.terrane");
    await choose("Dig");
    await bench.stroke([0.5, 0.5]);
    assert.match(await bench.text("#problem"), /square cells.*1 m × 1\.5 m/);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Make cells square" }).click();
    await bench.stroke([0.5, 0.5]);
    assert.ok((await volumes()).Cut[1] > 0);
    assert.match(await bench.text("#facts"), /33 × 49/);
  });
});
