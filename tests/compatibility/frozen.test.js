/** What any release has stored opens whole. freeze.js made the files; they and their contents.json never change. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { test } from "node:test";
import { packTerrain, readHeightmap, terrainFromJson, unpackTerrain } from "terrane";
import { Terrain } from "terrane/soil";
import { spelledOut } from "../support/assets.js";
import { owned } from "../support/soil.js";
import { splitSections } from "../support/terrane-container.js";
import { readTerrane } from "../support/terrane-reader.js";
import { contentsOf, soilContents } from "./contents.js";
import { unreleasedAsset } from "./unreleased.js";

const READERS = {
  ".terrane": unpackTerrain,
  ".json": (bytes) => terrainFromJson(bytes.toString()),
  ".png": readHeightmap,
};
const read = (path) => readFileSync(new URL(`frozen/${path}`, import.meta.url));
const releases = readdirSync(new URL("frozen", import.meta.url));

/** A later release may add keys. */
function assertHolds(terrain, expected) {
  const found = contentsOf(spelledOut(terrain));
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, found[key]])), expected);
}

for (const release of releases) {
  const contents = JSON.parse(read(`${release}/contents.json`));
  for (const [name, expected] of Object.entries(contents.files)) {
    test(`${name} of ${release} opens whole, and stays whole when saved again`, (context) => {
      const terrain = READERS[extname(name)](read(`${release}/${name}`));
      assertHolds(terrain, expected);
      assertHolds(unpackTerrain(packTerrain(terrain)), expected);
      if (expected.soil)
        assert.deepEqual(soilContents(owned(context, Terrain.fromBytes(terrain.soil))), contents.soil);
    });
  }
}

test("the frozen files, with the one for the next release, have every section of docs/reference/format.md, and every way of coding a plane", () => {
  const met = new Set();
  for (const release of releases) {
    for (const name of readdirSync(new URL(`frozen/${release}`, import.meta.url))) {
      if (extname(name) !== ".terrane") continue;
      readTerrane(read(`${release}/${name}`), met);
      for (const { tag } of splitSections(read(`${release}/${name}`))) met.add(tag);
    }
  }
  for (const { tag } of splitSections(packTerrain(unreleasedAsset()))) met.add(tag);
  const page = readFileSync(new URL("../../docs/reference/format.md", import.meta.url), "utf8");
  const tags = Array.from(page.matchAll(/^\| `([A-Z ]{4})` \|/gm), ([, tag]) => tag);
  assert.ok(tags.includes("HGHT"));
  const needed = [
    ...tags.filter((tag) => tag !== "END "),
    "palette",
    "no palette",
    "mode 0",
    "mode 1",
    "blocks both ways",
  ];
  assert.deepEqual(
    needed.filter((word) => !met.has(word)),
    [],
  );
});
