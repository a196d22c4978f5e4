/** Which maps a view has, and how they are blended. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryUsage } from "terrane";
import { near } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { AWKWARD, contentOf, directionOf, edgeOf, moved, SIDE, zoomFor } from "../support/zoom.js";

const PLACE = { lon: 21.3, lat: -33.7 };

const weightsOf = (maps, wanted) => maps.filter(({ level }) => level === wanted).map(({ weight }) => weight);

test("26 maps of 256 x 256, each half as wide as the last, take 40,000 km down to a metre", (context) => {
  const zoom = zoomFor(context, { seed: 3, circumference: 4e7 });
  assert.deepEqual(zoom.maps, []);
  assert.equal(zoom.update({ ...PLACE, edge: 1 }), zoom.maps);
  assert.deepEqual(
    zoom.maps.map(({ level, edge, weight, heights }) => [level, edge, weight, heights.length]),
    Array.from({ length: 26 }, (_, level) => [level, 4e7 / 2 ** level, 1, SIDE * SIDE]),
  );
  assert.equal(zoom.update({ ...PLACE, edge: 1e9 }).length, 1);
});

test("a level appears past 1.5 times its parent's scale, is whole at 2, and leaves the same way", (context) => {
  const zoom = zoomFor(context, { maxMaps: 3 });
  const inwards = [
    [1.4, []],
    [1.5, []],
    [1.501, [0.002]],
    [1.75, [0.5]],
    [1.9, [0.8]],
    [2, [1]],
    [2.5, [1]],
  ];
  for (const level of [1, 9, 25, 31]) {
    for (const [scale, weights] of [...inwards, ...inwards.toReversed()]) {
      const maps = zoom.update({ ...PLACE, edge: edgeOf(level - 1) / scale });
      near(weightsOf(maps, level), weights, 1e-12, `the weights of level ${level} at ${scale}`);
      assert.deepEqual(weightsOf(maps, level - 1), [1]);
    }
  }
});

for (const [name, start] of Object.entries({ "an ordinary place": PLACE, ...AWKWARD })) {
  test(`from ${name}, moving over 0.25 of an edge makes a map that has taken over by 0.33`, (context) => {
    for (const level of [3, 25]) {
      const [zoom, edge] = [zoomFor(context, { maxMaps: 2 }), edgeOf(level)];
      const at = (edges) =>
        zoom
          .update({ ...moved(start, 0.6 * edges * edge, -0.8 * edges * edge), edge })
          .filter((map) => map.level === level);
      const [first] = at(0);
      assert.deepEqual(at(0.249), [first]);
      assert.equal(zoom.maps.at(-1).heights, first.heights);
      near(weightsOf(at(0.27), level), [0.75, 0.25], 1e-6);
      const [older, newer] = at(0.31);
      near([older.weight, newer.weight], [0.25, 0.75], 1e-6);
      assert.equal(older.id, first.id);
      near(newer.frame.center, directionOf(moved(start, 0.162 * edge, -0.216 * edge)), 1e-14);
      assert.deepEqual(at(0.331), [{ ...newer, weight: 1 }]);
    }
  });
}

test("turning back during a change of maps keeps the old one", (context) => {
  const [zoom, edge] = [zoomFor(context, { maxMaps: 2 }), edgeOf(12)];
  const before = zoom.update({ ...PLACE, edge }).at(-1);
  assert.notEqual(zoom.update({ ...moved(PLACE, 0.3 * edge), edge }).at(-1).id, before.id);
  assert.deepEqual(zoom.update({ ...moved(PLACE, 0.2 * edge), edge }).at(-1), before);
});

test("a map fades into its parent towards its border", (context) => {
  const [zoom, parent, edge] = [zoomFor(context), zoomFor(context), edgeOf(14)];
  const { reach } = zoom.update({ ...PLACE, edge }).at(-1).frame;
  parent.update({ ...PLACE, edge: 2 * edge });
  const metres = (reach * 4e7) / (2 * Math.PI);
  assert.ok(metres > 0.33 * edge && metres < 0.55 * edge);
  for (const [share, weight] of [
    [0, 1],
    [0.75, 1],
    [0.8125, 27 / 32],
    [0.875, 0.5],
    [1, 0],
    [1.2, 0],
  ]) {
    const { lon, lat } = moved(PLACE, 0.6 * share * metres, 0.8 * share * metres);
    const [fine, coarse] = [zoom.heightAt(lon, lat), parent.heightAt(lon, lat)];
    near((zoom.blendedHeightAt(lon, lat) - coarse) / (fine - coarse), weight, 1e-5, `the weight at ${share}`);
  }
});

/** The greatest change of what is shown at some fixed places, between two of `steps` views along a path. */
function greatestJump(context, places, steps, viewAt) {
  const zoom = zoomFor(context, { maxMaps: 5 });
  let [before, greatest] = [null, 0];
  for (let step = 0; step <= steps; step++) {
    zoom.update(viewAt(step / steps));
    const shown = places.map(({ lon, lat }) => zoom.blendedHeightAt(lon, lat));
    if (before) greatest = Math.max(greatest, ...shown.map((height, i) => Math.abs(height - before[i])));
    before = shown;
  }
  return greatest;
}

for (const [name, middle] of Object.entries(AWKWARD)) {
  test(`nothing pops on a winding flight over ${name}`, (context) => {
    const edge = edgeOf(9);
    const places = [-0.4, 0.05, 0.3].map((edges) => moved(middle, edges * edge, 0.3 * edges * edge));
    const viewAt = (t) => ({
      ...moved(middle, (t - 0.5) * edge, 0.1 * Math.sin(4 * Math.PI * t) * edge),
      edge: edge * 2 ** Math.cos(2 * Math.PI * t),
    });
    // A pop would be as large with any number of steps.
    const [few, many] = [60, 480].map((steps) => greatestJump(context, places, steps, viewAt));
    assert.ok(many > 0 && many < few / 3, `${few} m in 60 steps, and ${many} m in 480`);
  });
}

test("heightAt at a place and zoom is the same after any path, with any maxMaps", (context) => {
  const random = seeded(7);
  for (const end of [PLACE, ...Object.values(AWKWARD)]) {
    const edge = 2 ** random.between(0, 22);
    const places = Array.from({ length: 12 }, (_, i) => moved(end, 0.02 * i * i * edge, -0.05 * i * edge));
    const answers = [2, 6].map((maxMaps, detours) => {
      const zoom = zoomFor(context, { seed: "paths", maxMaps });
      for (let i = 0; i < 3 * detours; i++) {
        const aside = moved(end, random.between(-0.3, 0.3) * edge, random.between(-0.3, 0.3) * edge);
        zoom.update({ ...aside, edge: edge * random.between(0.3, 3) });
      }
      zoom.update({ ...(detours ? end : { lon: end.lon + 170, lat: -end.lat / 2 }), edge });
      return places.map(({ lon, lat }) => zoom.heightAt(lon, lat));
    });
    assert.deepEqual(answers[0], answers[1]);
  }
});

test("maxMaps keeps the finest maps, and those it dropped come back identical", (context) => {
  const [all, few] = [zoomFor(context), zoomFor(context, { maxMaps: 3 })];
  const place = AWKWARD["a corner of the cube"];
  const wanted = all.update({ ...place, edge: 1 }).map(contentOf);
  for (const level of [25, 2, 17, 25, 8, 0]) {
    const maps = few.update({ ...place, edge: edgeOf(level) });
    assert.deepEqual(maps.map(contentOf), wanted.slice(Math.max(level - 2, 0), level + 1));
  }
});

test("maxMaps bounds memory on a long flight, and dispose frees it all", (context) => {
  const [before, random] = [memoryUsage().liveBytes, seeded(8)];
  const zoom = zoomFor(context, { maxMaps: 4 });
  for (let [step, place] = [0, PLACE]; step < 50; step++) {
    const edge = edgeOf(step / 2);
    place = moved(place, random.between(-0.3, 0.3) * edge, random.between(-0.3, 0.3) * edge);
    assert.ok(zoom.update({ ...place, edge }).length <= 4);
    assert.ok(memoryUsage().liveBytes - before < 4 * 2 ** 20);
  }
  zoom.dispose();
  assert.equal(memoryUsage().liveBytes, before);
});
