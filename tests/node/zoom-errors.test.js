import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryUsage } from "terrane";
import { createZoomMap } from "terrane/planet";
import { throwsCode } from "../support/assert.js";
import { AWKWARD, edgeOf, zoomFor } from "../support/zoom.js";

const VIEW = { lon: 1, lat: 2, edge: 3 };

test("bad settings are refused by name, and leak nothing", () => {
  const before = memoryUsage().liveBytes;
  const bad = {
    seed: [NaN, null, {}],
    circumference: [0, -1, 1e11, Infinity, "4e7"],
    maxMaps: [1, 2.5, NaN],
    relief: [0, 1e6, NaN],
    liquidCoverage: [-0.1, 1.1, "0"],
    body: [null, "Mars"],
    maxmaps: [4],
  };
  for (const [key, values] of Object.entries(bad))
    for (const value of values)
      throwsCode(() => createZoomMap({ [key]: value }), "invalid_argument", RegExp(key));
  for (const body of [{ noiseOctaves: 0 }, { noiseOctave: 3 }, { name: 3 }, { options: null }])
    throwsCode(() => createZoomMap({ body }), "invalid_argument", RegExp(Object.keys(body)[0]));
  assert.equal(memoryUsage().liveBytes, before);
});

test("a bad view is refused, and leaves the view as it was", (context) => {
  const zoom = zoomFor(context, { maxMaps: 2 });
  const [maps, height] = [zoom.update(VIEW), zoom.heightAt(1, 2)];
  const bad = { lon: [NaN, "1", 1e300], lat: [90.1, -91, null], edge: [0, -1, Infinity, 1e31] };
  for (const method of ["update", "toHeightfield"]) {
    for (const [key, values] of Object.entries(bad))
      for (const value of values)
        throwsCode(() => zoom[method]({ ...VIEW, [key]: value }), "invalid_argument", RegExp(key));
    throwsCode(() => zoom[method](null), "invalid_argument");
    throwsCode(() => zoom[method]({ ...VIEW, edge: 0.009 }), "limit_exceeded", /deepest level/);
  }
  throwsCode(() => zoom.heightAt(0, 91), "invalid_argument", /lat/);
  throwsCode(() => zoom.blendedHeightAt(undefined, 0), "invalid_argument", /lon/);
  throwsCode(() => zoom.toHeightfield({ resolution: 1e5 }), "limit_exceeded");
  throwsCode(() => zoom.toHeightfield({ resolution: 1 }), "invalid_argument", /resolution/);
  assert.equal(zoom.maps, maps);
  assert.equal(zoom.heightAt(1, 2), height);
});

test("a frame that no map could have is refused", (context) => {
  const zoom = zoomFor(context);
  const { level, frame } = zoom.update({ ...VIEW, edge: 1e7 }).at(-1);
  for (const method of ["slopes", "directions"]) {
    for (const change of [{ face: 6 }, { face: -1 }, { x: 0.5 }, { z: 1e300 }])
      throwsCode(() => zoom[method]({ level, frame: { ...frame, ...change } }), "out_of_range");
    throwsCode(() => zoom[method]({ level: 33, frame }), "out_of_range");
    throwsCode(() => zoom[method]({ level }), "invalid_argument", /frame/);
  }
});

test("the extremes of the settings give finite ground down to the deepest level", (context) => {
  const extremes = [
    { circumference: 1, relief: 1 / 50 },
    { circumference: 1, relief: 1e-8 },
    { circumference: 1e10, relief: 2e8 },
    { circumference: 1e10, body: { noiseScale: 1e-9 } },
    { body: { noiseScale: 1e4, noiseOctaves: 24, noiseLacunarity: 16, noisePersistence: 1 } },
  ];
  for (const settings of extremes) {
    const zoom = zoomFor(context, { ...settings, maxMaps: 2 });
    const edge = (edgeOf(32) * zoom.circumference) / edgeOf(0);
    const { level, base, heights } = zoom.update({ ...AWKWARD["a corner of the cube"], edge }).at(-1);
    assert.ok(level === 32 && Math.abs(base) < 2 * zoom.relief, `${JSON.stringify(settings)}: ${base}`);
    assert.ok(heights.every((height) => Math.abs(height) < 10 * edge));
  }
});

test("after dispose everything is refused, and maps that were handed out remain", () => {
  const zoom = createZoomMap({ maxMaps: 2 });
  const [map] = zoom.update(VIEW);
  const copy = map.heights.slice();
  zoom.dispose();
  zoom.dispose();
  const uses = [
    () => zoom.maps,
    () => zoom.update(VIEW),
    () => zoom.heightAt(0, 0),
    () => zoom.slopes(map),
    () => zoom.toHeightfield(),
  ];
  for (const use of uses) throwsCode(use, "disposed");
  assert.deepEqual(map.heights, copy);
});
