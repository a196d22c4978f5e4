/** Which holes of a terrain are spanned in map tiles, and which lie outside it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { createMapTiler } from "terrane";
import { near } from "../support/assert.js";
import { makeField } from "../support/fields.js";
import { metresOf } from "../support/map-tiles.js";
import { EQUATOR } from "../support/pyramids.js";
import { seeded } from "../support/random.js";

const SIDE = 64;
const ground = (x, z) => 100 + (x + 2 * z) / 4;

/** Each sample lies on a pixel's centre, from the map's corner on. Gives a field's samples as the tiles have them. */
async function tiled(columns, rows, isHole, options, heightAt = ground) {
  const field = makeField(columns, rows, (x, z) => (isHole(x, z) ? NaN : heightAt(x, z) / 1024), {
    height: 1024,
  });
  const [z, at] = [10, (sample) => ((sample + 0.5) / SIDE / 2 ** 10) * EQUATOR];
  const bounds = [at(0), -at(rows - 1), at(columns - 1), -at(0)];
  const settings = {
    crs: "EPSG:3857",
    bounds,
    encoding: "terrarium",
    tileSize: SIDE,
    minZoom: z,
    maxZoom: z,
  };
  const tiler = await createMapTiler(field, { ...settings, ...options });
  const metres = new Float64Array(columns * rows);
  for (const tile of tiler.tiles()) {
    for (const [i, height] of metresOf(await tiler.pixels(tile), "terrarium").entries()) {
      const [x, y] = [(tile.x - 512) * SIDE + (i % SIDE), (tile.y - 512) * SIDE + Math.floor(i / SIDE)];
      if (x < columns && y < rows) metres[y * columns + x] = height;
    }
  }
  tiler.dispose();
  return metres;
}

test("holes that a flood from a corner reaches hold the fill, and all others continue the ground", async () => {
  const [columns, rows] = [61, 47];
  for (const share of [0.3, 0.5, 0.58]) {
    const random = seeded(100 * share);
    const holes = Array.from({ length: columns * rows }, () => random() < share);
    const sea = new Set();
    const flood = (x, z) => {
      if (x < 0 || z < 0 || x >= columns || z >= rows) return;
      if (!holes[z * columns + x] || sea.has(z * columns + x)) return;
      sea.add(z * columns + x);
      for (const step of [-1, 1]) flood(x + step, z);
      for (const step of [-1, 1]) flood(x, z + step);
    };
    for (const x of [0, columns - 1]) for (const z of [0, rows - 1]) flood(x, z);
    const outside = new Set(sea);
    for (let x = 0; x < columns; x++) for (const z of [0, rows - 1]) flood(x, z);
    for (let z = 0; z < rows; z++) for (const x of [0, columns - 1]) flood(x, z);
    const notes = [];
    const onNote = ({ message }) => notes.push(message);
    const metres = await tiled(columns, rows, (x, z) => holes[z * columns + x], { onNote });
    // A membrane that is free along an edge does not continue a plane there.
    for (const [i, height] of metres.entries()) {
      const isFree = sea.has(i) && !outside.has(i);
      near(height, outside.has(i) ? 0 : ground(i % columns, Math.floor(i / columns)), isFree ? 10 : 0.01);
    }
    const voids = holes.filter(Boolean).length - outside.size;
    assert.match(notes[0], new RegExp(`${voids} of them were filled`));
    assert.equal(notes[0].includes(`${outside.size} of them were set to 0 m`), outside.size > 0);
  }
});

test("an enclosed hole is spanned up to 1,024 samples across, along either axis", async () => {
  const isHole = (along, across) => along >= 1 && along <= { 1: 1024, 3: 1025 }[across];
  const wide = await tiled(1028, 5, isHole);
  near([wide[1028 + 500], wide[3 * 1028 + 500]], [ground(500, 1), 0], 0.01);
  const tall = await tiled(5, 1028, (x, z) => isHole(z, x));
  near([tall[500 * 5 + 1], tall[500 * 5 + 3]], [ground(1, 500), 0], 0.01);
});

test("holes at the edge are a sea only if they have a shore", async () => {
  const isHole = (x, z) => z < 6 && ((x > 4 && x < 10) || (x > 29 && x < 40));
  const metres = await tiled(50, 20, isHole, {}, (x) => 10 * (x - 4) * (x > 4));
  near([metres[7], metres[35], metres[3 * 50 + 32]], [0, 310, 280], 0.01);
});
