/** docs/reference/format.md is enough to read what the library writes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { packTerrain, unpackTerrain } from "terrane";
import { unreleasedAsset } from "../compatibility/unreleased.js";
import { fullAsset, spelledOut } from "../support/assets.js";
import { fieldOfCodes, RELIEFS } from "../support/codes.js";
import { seeded } from "../support/random.js";
import { sized, splitSections, u32, withSection } from "../support/terrane-container.js";
import { readTerrane } from "../support/terrane-reader.js";

/** Returns the ways of coding that the file used. */
function assertReadAlike(asset) {
  const [file, met] = [packTerrain({ chunkRes: 129, ...asset }), new Set()];
  const [plain, own] = [readTerrane(file, met), unpackTerrain(file)];
  // A prototype's bounds are worked out, not stored.
  for (const { proto } of own.layers.flatMap((layer) => [layer, ...(layer.levels ?? [])]))
    delete proto.bounds;
  assert.deepEqual(plain.heights, asset.heights);
  assert.deepEqual(plain, spelledOut(own));
  return met;
}

for (const [name, relief] of Object.entries(RELIEFS)) {
  test(`a plain reader gets ${name} back at every narrow width`, () => {
    const codeOf = relief(seeded(1));
    for (let columns = 2; columns <= 20; columns++)
      for (const rows of [2, 3, 37]) assertReadAlike(fieldOfCodes(columns, rows, codeOf));
    assertReadAlike(fieldOfCodes(131, 70, codeOf));
  });
}

test("a plain reader gets back a grid of several blocks each way, some of them constant", () => {
  const hills = RELIEFS.hills(seeded(2));
  const met = assertReadAlike(fieldOfCodes(1601, 171, (x, z) => (x < 900 && z < 100 ? 7 : hills(x, z))));
  for (const way of ["blocks both ways", "mode 0", "mode 1"]) assert.ok(met.has(way), way);
});

test("blocks of any shape that the page allows are read, down to a last one of a single sample", () => {
  for (const [width, height] of [
    [1, 1],
    [3, 2],
    [8, 3],
    [20, 6],
    [65535, 4],
  ]) {
    const blocks = Array.from({ length: Math.ceil(21 / width) * Math.ceil(7 / height) }, (_, i) =>
      sized(Buffer.of(0, i, 9)),
    );
    const file = withSection(packTerrain(fieldOfCodes(21, 7, () => 0)), "HGHT", (section) => {
      section.payload = Buffer.concat([u32(width + 65536 * height, 0), ...blocks]);
    });
    assert.deepEqual(spelledOut(unpackTerrain(file)), readTerrane(file));
  }
});

test("a plain reader gets back planes with and without a palette", () => {
  assert.ok(assertReadAlike(fieldOfCodes(150, 140, RELIEFS.terraces())).has("palette"));
  assert.ok(assertReadAlike(fieldOfCodes(150, 140, RELIEFS["a ramp"]())).has("no palette"));
});

test("a plain reader gets back every kind of section, with lists of one piece and of two", () => {
  assertReadAlike(fullAsset(seeded(3), 9, 6));
  assertReadAlike(fullAsset(seeded(4), 300, 219, 65537));
});

test("a plain reader gets back textures, parts, levels, cover and moves", () => {
  assertReadAlike(unreleasedAsset());
});

test("a plain reader gets back biome names and a sea that have no map", () => {
  assertReadAlike({ ...fieldOfCodes(2, 2, () => 1), biomeNames: ["moor"], seaLevel: 0.25 });
});

test("sections have the order and the flags that the page gives", () => {
  const sections = splitSections(packTerrain(fullAsset(seeded(5), 4, 4)));
  assert.equal(
    sections.map(({ tag, flags }) => `${tag} ${flags}`).join(", "),
    "GRID 3, HGHT 3, HOLE 3, COLR 3, BIOM 3, WATR 3, SURF 3, SOIL 3, LAYR 3, LAYR 3, LAYR 3, note 2",
  );
});
