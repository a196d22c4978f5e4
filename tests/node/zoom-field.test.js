/** A view of the zoom as an ordinary heightfield. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { makeTerrainAsset, packTerrain, toGlb, unpackTerrain } from "terrane";
import { near } from "../support/assert.js";
import { queryFor } from "../support/queries.js";
import { seeded } from "../support/random.js";
import { AWKWARD, moved, zoomFor } from "../support/zoom.js";

for (const [name, place] of Object.entries(AWKWARD)) {
  test(`a view of ${name} has the heights of heightAt, with east along x and south along z`, (context) => {
    const [zoom, random] = [zoomFor(context, { maxMaps: 2 }), seeded(5)];
    for (const edge of [1, 3e7]) {
      zoom.update({ ...place, edge });
      const { resolution, size, base, height, heights } = zoom.toHeightfield();
      assert.deepEqual([resolution, size], [257, edge]);
      assert.ok(heights.includes(0) && heights.includes(1) && heights.every((h) => h >= 0 && h <= 1));
      for (let turn = 0; turn < 30; turn++) {
        const [x, z] = [random.integer(0, 256), random.integer(0, 256)];
        const { lon, lat } = moved(place, (x / 256 - 0.5) * edge, (z / 256 - 0.5) * edge);
        near(base + height * heights[257 * z + x], zoom.heightAt(lon, lat), 2e-7 * height + 1e-8);
      }
    }
  });
}

test("a finer grid has finer levels, and the zoom's own view neither matters nor moves", (context) => {
  const [zoom, view] = [zoomFor(context, { maxMaps: 2 }), { lon: 10, lat: 20, edge: 5000, resolution: 33 }];
  const before = zoom.toHeightfield(view);
  const maps = zoom.update({ lon: 10, lat: 20, edge: 8 * 5000 });
  assert.deepEqual(zoom.toHeightfield(view), before);
  assert.equal(zoom.maps, maps);
  near(before.base + before.height * before.heights[16 * 33 + 16], zoom.heightAt(10, 20), 1e-3);
});

test("from afar, the view's heightfield is the whole planet", (context) => {
  const zoom = zoomFor(context, { circumference: 1e5 });
  zoom.update({ lon: 10, lat: 20, edge: 1e6 });
  assert.equal(zoom.toHeightfield({ resolution: 3 }).size, 1e5);
});

test("a grid with unequal sides has the detail of its longer step", (context) => {
  const [zoom, view] = [zoomFor(context, { maxMaps: 2 }), { lon: 10, lat: 20, edge: 5000 }];
  zoom.update({ ...view, edge: (256 / 140) * view.edge });
  for (const [columns, rows] of [
    [141, 300],
    [300, 141],
  ]) {
    const field = zoom.toHeightfield({ ...view, resolution: [columns, rows] });
    assert.deepEqual(
      [field.resolution, field.resolutionZ, field.size, field.sizeZ],
      [columns, rows, 5000, 5000],
    );
    for (let i = 0; i < columns * rows; i += 997) {
      const [x, z] = [(i % columns) / (columns - 1), Math.floor(i / columns) / (rows - 1)];
      const { lon, lat } = moved(view, (x - 0.5) * view.edge, (z - 0.5) * view.edge);
      near(field.base + field.height * field.heights[i], zoom.heightAt(lon, lat), 1e-3);
    }
  }
});

test("a view with a shore has its sea, and can be queried, saved and exported", (context) => {
  const zoom = zoomFor(context, { circumference: 1e5, maxMaps: 2 });
  const field = zoom.toHeightfield({ edge: 5e4, resolution: 65 });
  near(field.base + field.seaLevel * field.height, 0, 1e-9);
  near(queryFor(context, field).heightAt(0, 0), zoom.heightAt(0, 0), 1e-3);
  const saved = unpackTerrain(packTerrain(makeTerrainAsset({ ...field, name: "view" })));
  near(saved.heights, field.heights, 1 / 65535);
  assert.equal(Buffer.from(toGlb(field)).toString("latin1", 0, 4), "glTF");
  assert.equal(zoom.toHeightfield({ edge: 1, resolution: 2 }).seaLevel, -1);
});
