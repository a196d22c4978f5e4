import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "terrane/soil";
import { near } from "../support/assert.js";
import { temporaryFolder } from "../support/command.js";
import { seeded } from "../support/random.js";
import { census, columnsOf, owned, sum } from "../support/soil.js";
import { LAYERS, SOILS, work, workSite } from "../support/soil-work.js";
import { runNative } from "./programs.js";

const NAMES = Object.keys(SOILS);

/** Enters in the books what an edit says that it did. */
function account(books, { name: edit, done, soil, a, b, flag }) {
  const enter = (name, volume, loose) => {
    books.volume += volume;
    books[name] += loose ? volume / SOILS[name].bulking : volume;
  };
  const cart = (volume, spoil) => {
    books.volume -= volume;
    for (const { soil: name, inPlace } of spoil) books[name] -= inPlace;
  };
  const entries = {
    dig() {
      assert.ok(done.energy <= 1e6 * b && done.slump.converged);
      cart(done.removed, done.spoil);
    },
    dump() {
      assert.ok(done.converged);
      enter(soil, a, true);
    },
    fill: () => enter(soil, done.added, b < 0.5),
    level() {
      enter(soil, done.filled, false);
      cart(done.cut, done.spoil);
    },
    compact: () => cart(done, []),
    excavate: () => cart(done.removed - done.thrown - done.fallback, []),
    tunnel: () => cart(-done.volumeChange, done.spoil),
    addLayer: () => enter(soil, 2 * a * 0.7 ** 2, flag),
  };
  entries[edit]?.();
}

function assertBalanced(ground, books) {
  const [tally, tolerance] = [census(ground), 1e-9 * books.volume];
  const total = sum(Object.values(tally).flatMap(Object.values));
  const underSurface = 0.7 ** 2 * sum(ground.surface().heights.map((height) => height + 0.3));
  near(
    [total, underSurface, ground.volume()],
    [books.volume, books.volume, books.volume],
    tolerance,
    "volume",
  );
  for (const name of NAMES) {
    const counted = tally[name].inPlace + tally[name].heap / SOILS[name].bulking;
    near([counted, ground.bankVolume(name)], [books[name], books[name]], tolerance, name);
  }
  near(ground.bankVolume(), sum(NAMES.map((name) => books[name])), tolerance);
  for (const layers of columnsOf(ground).map(([i, j]) => ground.layers(i, j)))
    assert.ok(layers.length <= 32 && layers.every(({ thickness }) => thickness > 0));
}

test("after 10,000 random edits the ledger balances soil by soil, with the same bits as native C", (context) => {
  const ground = owned(context, workSite(library));
  const books = Object.fromEntries(NAMES.map((name) => [name, LAYERS[name] * 108 * 0.7 ** 2]));
  books.volume = sum(Object.values(books));

  const [numbers, checksums] = [Float64Array.from({ length: 8e4 }, seeded(6)), []];
  for (let done = 1; done <= 1e4; done++) {
    account(books, work(ground, numbers.subarray(8 * done - 8, 8 * done)));
    if (done % 1000 !== 0) continue;
    assertBalanced(ground, books);
    checksums.push(Buffer.from(ground.toBytes().slice(-4)).readUInt32LE());
  }

  const file = join(temporaryFolder(context), "numbers");
  writeFileSync(file, numbers);
  const { status, stdout, stderr } = runNative("soil_fingerprints", file);
  assert.equal(status, 0, stderr);
  assert.deepEqual(stdout.trim().split("\n").map(Number), checksums);
});
