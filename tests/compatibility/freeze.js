/**
 * `node tests/compatibility/freeze.js NAME` adds frozen/NAME: files as this release writes them, and what they were
 * written from. Run it for each release whose formats have gained something. A folder that is there is never changed.
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { generateHeightfield, makeTerrainAsset, packTerrain, terrainToJson, writeHeightmap } from "terrane";
import * as soil from "terrane/soil";
import { fullAsset, PLACE, spelledOut } from "../support/assets.js";
import { heightOfCode } from "../support/codes.js";
import { seeded } from "../support/random.js";
import { work, workSite } from "../support/soil-work.js";
import { contentsOf, soilContents } from "./contents.js";
import { unreleasedAsset } from "./unreleased.js";

/** With heights that are exact codes, each a multiple of `step`. */
function generated(options, step = 1, floor = 0) {
  const { heights } = generateHeightfield({ seed: "frozen", ...options });
  return heights.map((height) => heightOfCode(Math.max(floor, step * Math.round((height * 65535) / step))));
}

const random = seeded(1);
const ground = workSite(soil);
for (let done = 0; done < 60; done++) work(ground, Array.from({ length: 8 }, random));
ground.tunnel({ from: [1, 0.3, 1], to: [6, 0.3, 4], radius: 0.3, lined: true });

const whole = {
  ...fullAsset(random, 21, 14),
  heights: generated({ resolution: [21, 14] }),
  soil: ground.toBytes(),
};
const grid = (resolution, resolutionZ) => ({ resolution, resolutionZ, size: 900, sizeZ: 70, ...PLACE });
// A palette, flat blocks, and blocks along both axes.
const terraces = makeTerrainAsset({
  ...grid(1600, 200),
  heights: generated(
    { resolution: [1600, 200], size: 4096, islandCenter: [-1200, -1200], islandRadius: 700 },
    3000,
    9000,
  ),
});
const field = { ...grid(65, 40), heights: generated({ resolution: [65, 40] }) };

const files = {
  "whole.terrane": [whole, packTerrain],
  "whole.json": [whole, terrainToJson],
  "terraces.terrane": [terraces, packTerrain],
  "detailed.terrane": [unreleasedAsset(), packTerrain],
  "field.png": [field, writeHeightmap],
};
const folder = new URL(`frozen/${process.argv[2]}/`, import.meta.url);
mkdirSync(folder);
const contents = { soil: soilContents(ground), files: {} };
for (const [name, [terrain, write]] of Object.entries(files)) {
  writeFileSync(new URL(name, folder), write(terrain));
  contents.files[name] = contentsOf(spelledOut(terrain));
}
writeFileSync(new URL("contents.json", folder), `${JSON.stringify(contents, null, 1)}\n`);
