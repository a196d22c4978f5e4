/** The ground that the zoom's maps are windows onto. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { createBody } from "terrane/planet";
import { near } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { AWKWARD, CIRCUMFERENCE, edgeOf, moved, placeOf, SIDE, spiral, zoomFor } from "../support/zoom.js";

const PLACE = { lon: 21.3, lat: -13.7 };

const rootMeanSquare = (values) => Math.hypot(...values) / Math.sqrt(values.length);
const differences = (values) => values.slice(1).map((value, i) => value - values[i]);
const mapAt = (zoom, place, level) => zoom.update({ ...place, edge: edgeOf(level) }).at(-1);
const sampleOf = ({ frame, base, heights }, x, z) => base + heights[(z - frame.z) * SIDE + x - frame.x];

test("a sample lies where its frame says", (context) => {
  const zoom = zoomFor(context, { maxMaps: 2 });
  const tangent = (along) => along * Math.sqrt(5 / (8 - 3 * along ** 2));
  for (const place of spiral(7)) {
    const map = mapAt(zoom, place, 13);
    const { x, z, halfFace, axes } = map.frame;
    const [a, b] = [tangent((x + 5) / halfFace), tangent((z + 200) / halfFace)];
    const expected = axes[2].map((out, i) => (out + a * axes[0][i] + b * axes[1][i]) / Math.hypot(a, b, 1));
    near(zoom.directions(map).slice(3 * (200 * SIDE + 5), 3 * (200 * SIDE + 6)), expected, 1e-15);
  }
});

for (const [name, place] of Object.entries(AWKWARD)) {
  test(`at ${name}, each map shows the heights of the places that it covers`, (context) => {
    const [zoom, elsewhere] = [zoomFor(context, { maxMaps: 2 }), zoomFor(context, { maxMaps: 2 })];
    const random = seeded(4);
    for (const level of [0, 1, 2, 11, 25]) {
      const map = mapAt(zoom, place, level);
      const directions = zoom.directions(map);
      mapAt(elsewhere, PLACE, level);
      for (let turn = 0; turn < 20; turn++) {
        const i = random.integer(0, SIDE * SIDE - 1);
        const { lon, lat } = placeOf(directions.slice(3 * i, 3 * i + 3));
        const tolerance = 1e-7 * Math.abs(map.heights[i]) + 1e-8;
        near(
          map.base + map.heights[i],
          elsewhere.heightAt(lon, lat),
          tolerance,
          `level ${level}, sample ${i}`,
        );
      }
    }
  });

  test(`there is no seam round ${name}`, (context) => {
    const zoom = zoomFor(context, { maxMaps: 2 });
    for (const level of [2, 6, 14, 25]) {
      const radius = mapAt(zoom, place, level).edge / 64;
      // A circle with about forty steps to a cell. No step may bend by half of what a cell usually does.
      const heights = Array.from({ length: 1003 }, (_, i) => {
        const angle = (2 * Math.PI * i) / 1000;
        const { lon, lat } = moved(place, radius * Math.cos(angle), radius * Math.sin(angle));
        return zoom.heightAt(lon, lat);
      });
      const bends = differences(differences(heights));
      const ratio = Math.max(...bends.map(Math.abs)) / rootMeanSquare(bends);
      assert.ok(ratio < 20, `at level ${level}, one bend is ${ratio} times the usual`);
    }
  });
}

test("a pole has one height, and longitudes wrap", (context) => {
  const zoom = zoomFor(context, { maxMaps: 2 });
  zoom.update({ lon: 0, lat: 90, edge: 1 });
  for (const lat of [90, -90]) assert.equal(zoom.heightAt(123.4, lat), zoom.heightAt(-7, lat));
  assert.equal(zoom.heightAt(180, 31), zoom.heightAt(-180, 31));
  near(zoom.heightAt(382.5, 31), zoom.heightAt(22.5, 31), 1e-7);
});

test("two maps of a level are windows onto one lattice", (context) => {
  const [zoom, edge] = [zoomFor(context, { maxMaps: 2 }), edgeOf(20)];
  mapAt(zoom, PLACE, 20);
  const [first, second] = zoom.update({ ...moved(PLACE, 0.2 * edge, 0.2 * edge), edge });
  const { x, z } = second.frame;
  assert.ok(x > first.frame.x + 30 && z > first.frame.z + 30);
  for (let i = 0; i < 150; i++) near(sampleOf(first, x + i, z + i), sampleOf(second, x + i, z + i), 1e-6);
});

test("a level is its parent plus one octave, which is short and never steep", (context) => {
  const maps = zoomFor(context).update({ ...PLACE, edge: 1 });
  for (const map of maps.slice(3)) {
    const parent = maps[map.level - 1];
    const [x, z] = [Math.ceil(map.frame.x / 2), Math.ceil(map.frame.z / 2)];
    const added = [];
    for (let row = z + 20; row < z + 110; row += 3)
      for (let i = x + 20; i < x + 110; i++)
        added.push(sampleOf(map, 2 * i, 2 * row) - sampleOf(parent, i, row));
    const [size, mean] = [rootMeanSquare(added), added.reduce((a, b) => a + b) / added.length];
    assert.ok(size > 0 && size < 0.25 * (map.edge / SIDE), `level ${map.level} adds ${size} m`);
    assert.ok(Math.abs(mean) < 0.15 * size, `level ${map.level} adds ${mean} m on the whole`);
    // What is added eight cells apart is hardly more alike than by chance, which would give √2.
    const apart = rootMeanSquare(differences(added.filter((_, i) => i % 4 === 0))) / size;
    assert.ok(apart > 1.25, `level ${map.level} differs by ${apart}`);
  }
});

test("at a 1 m edge there are no float32 steps, kilometres from sea level", (context) => {
  const zoom = zoomFor(context, { maxMaps: 2 });
  const byHeight = spiral(300).sort((a, b) => zoom.heightAt(a.lon, a.lat) - zoom.heightAt(b.lon, b.lat));
  for (const place of [byHeight[0], byHeight.at(-1)]) {
    const { base, heights } = zoom.update({ ...place, edge: 1 }).at(-1);
    assert.ok(Math.abs(base) > 2048);
    // Float32 metres would have 4,096 values in a metre, and float32 degrees one value in this whole map.
    assert.ok(new Set(heights).size > 0.97 * heights.length);
    const along = Array.from({ length: 200 }, (_, i) => moved(place, 1e-5 * i));
    const rises = differences(along.map(({ lon, lat }) => zoom.heightAt(lon, lat)));
    assert.ok(rises.every((rise) => rise !== 0));
    assert.ok(rootMeanSquare(differences(rises)) < 0.02 * rootMeanSquare(rises));
  }
});

test("slopes are the gradient of heightAt, on any face", (context) => {
  const zoom = zoomFor(context, { maxMaps: 2 });
  const [found, expected] = [[], []];
  const map = mapAt(zoom, AWKWARD["a corner of the cube"], 12);
  const [slopes, directions, step] = [zoom.slopes(map), zoom.directions(map), 1e-9];
  for (let i = 777; i < SIDE * SIDE; i += 997) {
    // On an edge of the cube, each face has its own estimate.
    const [, second, largest] = directions
      .slice(3 * i, 3 * i + 3)
      .map(Math.abs)
      .sort();
    if (largest - second < 1e-9) continue;
    for (const axis of [0, 1, 2]) {
      const [before, after] = [-step, step].map((by) => {
        const { lon, lat } = placeOf(
          directions.slice(3 * i, 3 * i + 3).map((v, k) => (k === axis ? v + by : v)),
        );
        return zoom.heightAt(lon, lat);
      });
      expected.push(((after - before) * Math.PI) / (step * CIRCUMFERENCE));
      found.push(slopes[4 * i + axis]);
    }
    assert.ok(slopes[4 * i + 3] >= 0 && slopes[4 * i + 3] <= 1);
  }
  near(found, expected, 1e-3 * rootMeanSquare(expected));
});

test("a zoom that starts from a body has its continents", (context) => {
  const profile = {
    noiseOctaves: 4,
    continentAmount: 0.8,
    continentScale: 2,
    noiseRidge: 0.2,
    noisePower: 3,
  };
  const body = createBody({ name: "Ashlar", subdivisions: 12, liquidCoverage: 0.55, ...profile });
  context.after(() => body.dispose());
  const agreement = (settings, level) => {
    const zoom = zoomFor(context, { maxMaps: 2, ...settings });
    mapAt(zoom, PLACE, level);
    const alike = body.submerged.filter((submerged, tile) => {
      const { lon, lat } = placeOf(body.centers.slice(3 * tile, 3 * tile + 3));
      return zoom.heightAt(lon, lat) < 0 === Boolean(submerged);
    });
    return alike.length / body.tileCount;
  };
  assert.ok(agreement({ body }, 0) > 0.98);
  assert.ok(agreement({ body: body.options }, 8) > 0.97);
  assert.ok(agreement({ body, seed: "another" }, 0) < 0.7);
});

test("liquidCoverage is the share of the sea, and relief about the highest peak", (context) => {
  for (const liquidCoverage of [0, 0.25, 0.8, 1]) {
    const zoom = zoomFor(context, { liquidCoverage, circumference: 6e5, relief: 2000, maxMaps: 2 });
    zoom.update({ ...PLACE, edge: 6e5 / 32 });
    const heights = spiral(600).map(({ lon, lat }) => zoom.heightAt(lon, lat));
    near(heights.filter((height) => height < 0).length / 600, liquidCoverage, liquidCoverage % 1 ? 0.03 : 0);
    near(Math.max(...heights.map(Math.abs)) / zoom.relief, 0.8, 0.4);
  }
});
