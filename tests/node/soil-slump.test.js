import assert from "node:assert/strict";
import { test } from "node:test";
import { criticalHeight, EXAMPLE_SOILS, SoilLibrary, Terrain } from "terrane/soil";
import { near } from "../support/assert.js";
import * as support from "../support/soil.js";

const { angleAlong, asymmetry, census, CLAY, columnsOf, culmann, dig, flatGround, radians, SAND } = support;
const { owned, steepest, strataOf } = support;

const BEARINGS = Array.from({ length: 72 }, (_, i) => 5 * i + 2.5 * (i % 2));
const EAST = { box: [0, -1e3, 1e3, 1e3] };
const ALL = { centre: [0, 0], radius: 1e4 };

function assertRoundCone(terrain, friction, from, to) {
  for (const bearing of BEARINGS)
    near(angleAlong(terrain, bearing, from, to), friction, 1.5, `at ${bearing}°`);
  assert.ok(asymmetry(terrain) < 1e-9, `the mirror images differ by ${asymmetry(terrain)}`);
}

for (const soil of ["sand", "gravel", "clay"]) {
  test(`poured ${soil} makes a round cone at its friction angle, of the height that its volume gives`, (context) => {
    const ground = flatGround(context, 65, 0.25, { rock: 1 });
    const slump = ground.dump([0, 0], [{ soil, inPlace: 1, loose: 60 }]);
    const { friction } = EXAMPLE_SOILS[soil];
    assertRoundCone(ground, friction, 1, 3.5);
    near(ground.heightAt(0, 0) - 1, Math.cbrt((3 * 60 * Math.tan(radians(friction)) ** 2) / Math.PI), 0.01);
    near(ground.heapVolume(), 60, 1e-10);
    near(slump.moved, 60 - (ground.heightAt(0, 0) - 1) / 16, 1e-9);
    assert.equal(slump.columns, columnsOf(ground).filter(([i, j]) => ground.height(i, j) > 1).length);
    assert.ok(slump.converged);
  });
}

test("sand poured a little at a time makes the same cone", (context) => {
  const [once, slowly] = [0, 1].map(() => flatGround(context, 41, 0.25, { sand: 1 }));
  once.dump([0, 0], [{ soil: "sand", loose: 20 }]);
  for (let i = 0; i < 50; i++) slowly.dump([0, 0], [{ soil: "sand", loose: 0.4 }]);
  near(slowly.surface().heights, once.surface().heights, 1e-5);
});

test("a tall column that collapses makes a round cone too", (context) => {
  const ground = flatGround(context, 65, 0.25, { rock: 1 });
  ground.addLayer(32, 32, "sand", 960, true);
  assert.equal(ground.settled, false);
  assert.ok(ground.slump().converged && ground.settled);
  assertRoundCone(ground, SAND.friction, 1, 3.5);
});

test("a square pit in sand slumps to a round one", (context) => {
  const ground = flatGround(context, 61, 0.1, { sand: 5 });
  dig(ground, { box: [-0.3, -0.3, 0.3, 0.3] }, 4);
  assertRoundCone(ground, SAND.friction, 0.3, 1.1);
});

test("one tall sand column on a closed 9x9 grid has the same volume after its slump", (context) => {
  const ground = flatGround(context, 9, 1, { sand: 1 });
  ground.addLayer(4, 4, "sand", 200);
  near(ground.volume(), 281, 1e-12);
  const slump = ground.slump();
  near(ground.volume(), 281, 1e-11);
  near(support.sum(ground.surface().heights), 281, 1e-11);
  assert.ok(slump.converged && ground.height(0, 0) > 1.1, "it has reached the corners");
  near(slump.moved, 201 - ground.height(4, 4), 1e-10);
  assert.ok(steepest(ground) < SAND.friction + 0.2);
});

test("slumped soil keeps its kind and its state, and takes no side", (context) => {
  const ground = flatGround(context, 31, 0.2, { rock: 1, gravel: 0.5, loam: 0.2, sand: 0.3 });
  ground.addLayer(15, 15, "clay", 30, true);
  ground.addLayer(15, 15, "gravel", 20);
  ground.addLayer(15, 15, "sand", 10, true);
  const before = census(ground);
  assert.ok(ground.slump().moved > 2);
  for (const [name, after] of Object.entries(census(ground)))
    near(Object.values(after), Object.values(before[name]), 1e-11, name);
  assert.ok(asymmetry(ground) < 1e-6);
});

test("a slump that runs out of passes says so, and the next carries on, even after saving", (context) => {
  const [whole, stepped] = [0, 1].map(() => flatGround(context, 33, 0.25, { sand: 1 }));
  for (const ground of [whole, stepped]) ground.addLayer(16, 16, "sand", 150);
  const { passes } = whole.slump();
  assert.deepEqual(stepped.slump(0), { moved: 0, passes: 0, columns: 0, converged: false });
  const first = stepped.slump(2);
  assert.deepEqual([first.passes, first.converged, stepped.settled], [2, false, false]);
  assert.ok(steepest(stepped) > 60);
  const resumed = owned(context, Terrain.fromBytes(stepped.toBytes()));
  let calls = 0;
  while (!resumed.slump(1).converged) assert.ok(++calls < 2 * passes);
  near(resumed.surface().heights, whole.surface().heights, 0.005);
  assert.deepEqual(resumed.slump(), { moved: 0, passes: 0, columns: 0, converged: true });
});

function clayCut(context, share, options) {
  const height = culmann(CLAY, 90);
  const ground = flatGround(context, 41, height / 20, { clay: 20 }, options);
  return { ground, depth: share * height, ...dig(ground, EAST, share * height) };
}

/** No face along x, from a crest down to a foot within reach, is higher than Culmann allows. */
function assertFacesStand(ground, soil) {
  for (const [i, j] of columnsOf(ground)) {
    for (let k = 1; k <= ground.reach && i + k < ground.nx; k++) {
      const drop = ground.height(i, j) - ground.height(i + k, j);
      assert.ok(
        drop <= 1.01 * culmann(soil, (Math.atan2(drop, k * ground.cell) * 180) / Math.PI),
        `at ${i}, ${j}`,
      );
    }
  }
}

test("a vertical cut in clay stands at 0.9 of its critical height", (context) => {
  const { ground, depth, slump } = clayCut(context, 0.9);
  assert.deepEqual(slump, { moved: 0, passes: 0, columns: 0, converged: true });
  near(ground.height(19, 20) - ground.height(20, 20), depth, 1e-12);
});

test("it fails at 1.2, and leaves a lower face over debris that is clay in place", (context) => {
  const { ground, depth, slump } = clayCut(context, 1.2);
  assert.ok(slump.converged && slump.moved > 10);
  assert.ok(ground.height(19, 20) < 20 - depth / 2, "the crest has come down");
  assert.ok(ground.height(23, 20) > 20 - depth + 0.3, "there is debris at the foot");
  assert.deepEqual(ground.layers(23, 20), [{ soil: "clay", thickness: ground.height(23, 20) }]);
  assertFacesStand(ground, CLAY);
  for (const [i, j] of columnsOf(ground)) near(ground.height(i, j), ground.height(i, 40 - j), 1e-6);
  const again = dig(ground, { centre: [ground.x(27), 0], radius: 0 }, 1);
  assert.equal(again.slump.moved, 0, "the debris has its cohesion back");
});

test("wetting brings a cut down where its wet cohesion says so, and only there", (context) => {
  const wetHeight = culmann({ ...CLAY, ...CLAY.wet }, 90);
  const { ground: low } = clayCut(context, (0.9 * wetHeight) / criticalHeight(CLAY));
  low.wet(ALL, 1);
  assert.equal(low.slump().moved, 0);

  const { ground } = clayCut(context, 0.7);
  ground.wet(ALL, 0.2);
  assert.equal(ground.slump().moved, 0);
  ground.wet({ box: [-1e3, 3, 1e3, 1e3] }, 1);
  assert.deepEqual([ground.moistureAt(19, 38), ground.moistureAt(19, 2)], [1, 0.2]);
  assert.ok(ground.slump().converged);
  assert.ok(ground.height(19, 38) < 19);
  assert.equal(ground.height(19, 2), 20);
});

test("a cut under the water table is as weak as a saturated one", (context) => {
  assert.ok(clayCut(context, 0.7, { waterTable: () => 21 }).slump.moved > 10);
  assert.equal(clayCut(context, 0.7, { waterTable: () => 19 }).slump.moved, 0);
});

test("a slope of small steps is judged down to its foot, if that is within reach", (context) => {
  const moved = (reach, steps) => {
    const ground = flatGround(context, 25, 1, { clay: 1 }, { nz: 3, reach });
    for (const [i, j] of columnsOf(ground))
      ground.addLayer(i, j, "clay", 3 * Math.max(0, Math.min(steps, 15 - i)));
    return ground.slump().moved;
  };
  const limit = culmann(CLAY, (Math.atan(3) * 180) / Math.PI);
  assert.ok(limit > 9 && limit < 12, "three steps stand, and four do not");
  assert.equal(moved(8, 3), 0);
  assert.ok(moved(8, 4) > 0 && moved(4, 4) > 0);
  assert.equal(moved(3, 4), 0);
});

test("digging at the foot of a slope brings down a crest that was not touched", (context) => {
  const ground = flatGround(context, 25, 1, { clay: 10 }, { nz: 3, origin: [0, 0] });
  for (const [i, j] of columnsOf(ground)) ground.addLayer(i, j, "clay", 3 * Math.max(0, Math.min(3, 15 - i)));
  assert.equal(ground.slump().moved, 0);
  dig(ground, { box: [16, 0, 24, 2] }, 3);
  assert.ok(ground.height(12, 1) < 19);
});

test("heap has no cohesion, and gets it back when it is compacted", (context) => {
  const pillar = (loose, compacted) => {
    const ground = flatGround(context, 15, 0.5, { rock: 1 });
    ground.addLayer(7, 7, "clay", 3, loose);
    if (compacted) ground.compact(ALL);
    ground.slump();
    return ground;
  };
  assert.equal(pillar(false).height(7, 7), 4);
  assert.ok(steepest(pillar(true)) < CLAY.friction + 0.2);
  near(pillar(true, true).height(7, 7), 1 + 3 / CLAY.bulking, 1e-12);
});

test("sand runs off a cliff and leaves it bare; a thin cap of loam stays", (context) => {
  const cliff = (soil) => {
    const ground = flatGround(context, 21, 0.5, { rock: 20, [soil]: 0.2 });
    dig(ground, EAST, 15);
    return [ground.layers(9, 10), ground.layers(7, 10)];
  };
  assert.deepEqual(cliff("sand"), [strataOf({ rock: 20 }), strataOf({ rock: 20, sand: 0.2 })]);
  assert.deepEqual(cliff("loam")[0], strataOf({ rock: 20, loam: 0.2 }));
});

test("sand runs out from under a cap", (context) => {
  const ground = flatGround(context, 21, 0.25, { rock: 1, sand: 2, clay: 0.3 });
  dig(ground, EAST, 2.3);
  const [, sand, cap] = ground.layers(9, 10);
  assert.ok(sand.thickness < 1.5);
  assert.deepEqual(cap, { soil: "clay", thickness: 0.3 });
});

test("a wall one column thick holds sand back, straight or diagonal", (context) => {
  for (const side of [(i) => i - 12, (i, j) => i + j - 23]) {
    const ground = flatGround(context, 21, 0.25, { rock: 1 });
    for (const [i, j] of columnsOf(ground)) if (side(i, j) === 0) ground.addLayer(i, j, "rock", 3);
    ground.dump([0, 0], [{ soil: "sand", loose: 3 }]);
    ground.addLayer(10, 10, "sand", 1.5);
    ground.slump();
    for (const [i, j] of columnsOf(ground)) if (side(i, j) > 0) assert.equal(ground.height(i, j), 1);
  }
});

test("sand dumped on a pillar, or between two pits, goes to all sides alike", (context) => {
  for (const loose of [0.5, 8, 40]) {
    const ground = flatGround(context, 41, 0.25, { rock: 3 });
    ground.fill({ footprint: { centre: [0, 0], radius: 0.6 }, soil: "rock", height: 4 });
    for (const centre of [
      [2, 0],
      [-2, 0],
      [0, 2],
      [0, -2],
    ])
      dig(ground, { centre, radius: 0.8 }, 2);
    assert.ok(ground.dump([0, 0], [{ soil: "sand", loose }]).converged);
    assert.ok(asymmetry(ground) < 1e-6, `${loose} m³ differs by ${asymmetry(ground)}`);
    near(ground.heapVolume(), loose, 1e-10);
  }
});

test("soil never leaves by the edge", (context) => {
  const ground = flatGround(context, 21, 0.5, { rock: 1 });
  ground.dump([-500, -500], [{ soil: "sand", loose: 30 }]);
  near(ground.heapVolume(), 30, 1e-11);
  near(ground.height(0, 0) - ground.height(4, 3), 2.5 * Math.tan(radians(SAND.friction)), 1e-9);
});

test("an edit that sets a whole slope sliding moves a bounded part of it, and later calls finish the slide", (context) => {
  const slope = (side) => {
    const heights = Float32Array.from({ length: side * side }, (_, i) => (i % side) / (side - 1));
    const field = { resolution: side, size: (side - 1) / 2, height: 0.4 * (side - 1), heights };
    return owned(
      context,
      Terrain.fromHeightfield(field, { soils: new SoilLibrary(), strata: strataOf({ rock: 1, sand: 0.5 }) }),
    );
  };
  const pit = (ground, x = 0) => dig(ground, { box: [x, 0, x + 1, 0.5] }, 0.4).slump;
  const [small, large] = [slope(257), slope(1025)];
  const first = pit(small);
  assert.deepEqual([first.converged, small.settled], [false, false]);
  assert.equal(pit(large).columns, first.columns);
  // More edits spread the slide, but none takes on all of it.
  for (let x = -200; x <= 200; x += 50) assert.ok(pit(large, x).columns < 40_000);

  assert.ok(large.slump(32).columns < 40_000);

  const ground = slope(129);
  const [whole, { removed, slump }] = [ground.volume(), dig(ground, { box: [0, 0, 1, 0.5] }, 0.4)];
  assert.ok(!slump.converged);
  const resumed = owned(context, Terrain.fromBytes(ground.toBytes()));
  assert.deepEqual(resumed.slump(32), ground.slump(32));
  for (let calls = 0; !ground.slump(32).converged; calls++) assert.ok(calls < 200);
  assert.ok(ground.settled);
  near(ground.volume(), whole - removed, 1e-7);
  // The sand has run off the rock, which is steeper than its angle of repose.
  for (let j = 0; j < 129; j += 8) assert.equal(ground.soilAt(0, j / 2 - 32).name, "rock");
});
