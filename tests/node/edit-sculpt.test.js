import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, measureHeightfield } from "terrane";
import { near } from "../support/assert.js";
import { eachSample, EVERY_TOOL, flat, hills, metresAt, shaped, wooded } from "../support/editing.js";
import { makeField } from "../support/fields.js";

const clamp = (value) => Math.min(Math.max(value, 0), 1);
const smoothstep = (t) => 3 * clamp(t) ** 2 - 2 * clamp(t) ** 3;
const total = ({ heights, holes }) => heights.reduce((sum, value, i) => sum + (holes?.[i] ? 0 : value), 0);

function edited(field, brush) {
  createEditor(field).apply({ x: 0, z: 0, ...brush });
  return field;
}

async function swept(field, tool, options) {
  await createEditor(field).applyAll(tool, options);
  return field;
}

function assertShape(field, metres, tolerance = 1e-3) {
  eachSample(field, (x, z) => near(metresAt(field, x, z), metres(x, z), tolerance, `(${x}, ${z})`));
}

test("a dab has its radius, strength, pressure and falloff", () => {
  const brush = { x: 2.5, z: -3.25, radius: 9, strength: 8, pressure: 0.5 };
  const within = (x, z) => 1 - Math.hypot(x - 2.5, z + 3.25) / 9;
  assertShape(edited(flat(33), { ...brush, tool: "raise" }), (x, z) => 50 + 4 * smoothstep(within(x, z)));
  assertShape(
    edited(flat(33), { ...brush, tool: "lower", falloff: 0.25 }),
    (x, z) => 50 - 4 * smoothstep(4 * within(x, z)),
  );
  assertShape(
    edited(flat(33), { tool: "raise", radius: 5, falloff: 0 }),
    (x, z) => 50 + (Math.hypot(x, z) <= 5),
  );
  const diamond = { tool: "raise", radius: 5, falloff: 0, shape: "square", rotation: Math.PI / 4 };
  assertShape(edited(flat(33), diamond), (x, z) => 50 + (Math.abs(x) + Math.abs(z) <= 7));
  const stretched = edited({ ...flat(33), sizeZ: 64 }, { tool: "raise", radius: 10, falloff: 0, x: 16 });
  assertShape(stretched, (x, z) => 50 + (Math.hypot(x - 16, 2 * z) <= 10));
});

test("a stroke dabs at even distances, and hold by the clock", () => {
  const field = flat(65);
  const editor = createEditor(field);
  const brush = { tool: "raise", z: 0, radius: 1.5, spacing: 4, falloff: 0 };
  editor.begin();
  for (const x of [-20, -19, -9, 1]) editor.apply({ ...brush, x });
  editor.apply({ ...brush, x: 20, jump: true });
  for (let i = 0; i < 15; i++) editor.hold(1 / 60);
  const dabs = [-20, -14, -8, -2, ...Array(6).fill(20)];
  assertShape(field, (x, z) => 50 + dabs.filter((at) => Math.hypot(x - at, z) <= 1.5).length);
});

test("every tool gives the same bits whether the pointer reports 1, 7 or 240 times", () => {
  for (const tool of EVERY_TOOL) {
    const [first, ...others] = [1, 7, 240].map((events) => {
      const editor = createEditor(wooded());
      editor.begin();
      for (let i = 0, t = 0; i <= events; t = ++i / events)
        editor.apply({ ...tool, x: 47.3 * t - 25, z: 11.9 * t - 6, radius: 5 + 3 * t, pressure: 1 - t / 2 });
      editor.dispose();
      return editor.asset;
    });
    for (const other of others) assert.deepEqual(other, first, tool.tool);
  }
});

test("flatten levels to where the stroke began, and keeps to its mode", async () => {
  const slope = () => shaped(33, 9, (x) => 50 + x);
  const editor = createEditor(slope());
  editor.begin();
  for (const x of [-5, 16]) editor.apply({ tool: "flatten", x, z: 0, radius: 40 });
  assertShape(editor.asset, () => 45);
  assertShape(await swept(slope(), { tool: "flatten", mode: "raise" }), (x) => 50 + Math.max(x, 0));
  const half = { tool: "flatten", mode: "lower", level: 52, strength: 0.5 };
  assertShape(await swept(slope(), half), (x) => 50 + Math.min(x, 1 + x / 2));
});

test("a ramp is an even slope between its ends, and a drag leaves only the last", () => {
  const step = (x) => (x < 0 ? 20 : 60);
  const editor = createEditor(shaped(41, 41, step));
  editor.begin();
  for (const [x, z] of [
    [-12, -9],
    [15, -15],
    [12, 9],
  ])
    editor.apply({ tool: "ramp", x, z, radius: 3.1, falloff: 0 });
  editor.end();
  assertShape(editor.asset, (x, z) => {
    const t = clamp(((x + 12) * 24 + (z + 9) * 18) / 900);
    return Math.hypot(x + 12 - 24 * t, z + 9 - 18 * t) <= 3.1 ? 20 + 40 * t : step(x);
  });
});

test("terraces have treads at the multiples of their step", async () => {
  const field = { ...shaped(101, 3, (x) => 50 + x / 2), base: 3 };
  await swept(field, { tool: "terrace", step: 10, sharpness: 0.5 });
  assertShape(field, (x) => 10 * (Math.floor(5.3 + x / 20) + smoothstep(2 * ((5.3 + x / 20) % 1) - 0.5)));
});

test("a stamp is its image, turned counter-clockwise, in each mode", async () => {
  const image = shaped(5, 3, (x, z) => 50 + 20 * x + 5 * z);
  const stamp = { tool: "stamp", image, radius: 8, strength: 10, falloff: 0 };
  const value = (x, z) => (Math.abs(x) <= 8 && Math.abs(z) <= 4 ? 5 + x / 2 + z / 8 : NaN);
  const modes = {
    add: (rise) => 50 + rise,
    subtract: (rise) => 50 - rise,
    max: (rise) => Math.max(50, 45 + rise),
    min: (rise) => Math.min(50, 45 + rise),
    replace: (rise) => 45 + rise,
  };
  for (const [mode, metres] of Object.entries(modes))
    assertShape(edited(flat(33), { ...stamp, mode, level: 45 }), (x, z) => metres(value(x, z)) || 50);
  assertShape(edited(flat(33), { ...stamp, rotation: Math.PI / 2 }), (x, z) => 50 + value(-z, x) || 50);
  const wide = await swept(
    shaped(401, 401, () => 0),
    { tool: "raise", image, strength: 10 },
  );
  assertShape(wide, (x, z) => 5 + x / 50 + z / 400);
});

test("smooth is a tent's mean across the parts of a sweep, and keeps a plane up to edges and holes", async () => {
  const [before, after] = [hills(601, 301), await swept(hills(601, 301), { tool: "smooth", reach: 3 })];
  for (let z = -147; z <= 147; z++) {
    let sum = 0;
    for (let i = -3; i <= 3; i++)
      for (let j = -3; j <= 3; j++)
        sum += (4 - Math.abs(i)) * (4 - Math.abs(j)) * metresAt(before, z + i, z + j);
    near(metresAt(after, z, z), sum / 256, 1e-4);
  }
  const plane = (x, z) => 50 + x + z / 2;
  const holed = { ...shaped(33, 33, plane), holes: new Uint8Array(33 * 33).fill(1, 500, 505) };
  assertShape(edited(holed, { tool: "smooth", radius: 40 }), plane);
});

test("noise is fixed to the ground, seeded, and within its strength", async () => {
  const noise = { tool: "noise", strength: 5, size: 10, seed: "a" };
  const field = await swept(flat(65), noise);
  const { min, max, mean } = measureHeightfield(field);
  assert.ok(min >= 45 && min < 48 && max <= 55 && max > 52 && Math.abs(mean - 50) < 0.3);
  assert.deepEqual(edited(flat(65), { ...noise, x: 7, radius: 99, falloff: 0 }), field);
  assert.notDeepEqual(await swept(flat(65), { ...noise, seed: "b" }), field);
});

test("rules and a rect limit a tool", async () => {
  const ground = (x) => (x < 0 ? 50 + x / 4 : 50 + x);
  const biome = new Uint8Array(41 * 5).fill(1, 0, 41);
  const cases = [
    [{ heightMin: 47.1, heightMax: 55.5 }, (x) => x > -12 && x <= 5],
    [{ slopeMin: 0.25 }, (x) => x > 0],
    [{ slopeMax: 0.05 }, (x) => x < 0],
    [{ ground: "wet" }, (x) => x <= 2],
    [{ ground: "dry", biomes: ["north"] }, (x, z) => x > 2 && z === -2],
  ];
  for (const [where, holds] of cases) {
    const field = { ...shaped(41, 5, ground), seaLevel: 0.525, biome, biomeNames: ["rest", "north"] };
    assertShape(await swept(field, { tool: "raise", where }), (x, z) => ground(x) + holds(x, z));
  }
  const part = await swept(flat(9), { tool: "raise" }, { rect: { x0: 1, z0: 4, x1: 5, z1: 4 } });
  assertShape(part, (x, z) => 50 + (z === 0 && x >= -3 && x <= 1));
});

test("sculpting into an end of the range is reported, even when nothing is left to change", () => {
  const editor = createEditor(flat(17));
  const brush = { tool: "raise", x: 0, z: 0, radius: 4, falloff: 0 };
  assert.equal(editor.apply({ ...brush, strength: 25 }).clipped, undefined);
  assert.deepEqual(editor.apply({ ...brush, strength: 50 }).clipped, { below: 0, above: 25 });
  const { changed, clipped } = editor.apply({ ...brush, strength: 50 });
  assert.deepEqual([changed, clipped.above, metresAt(editor.asset, 0, 0)], [[], 50, 100]);
  assert.deepEqual(editor.apply({ ...brush, tool: "lower", strength: 125 }).clipped, { below: 25, above: 0 });
  editor.setRange({ base: -100, height: 200 });
  assert.equal(editor.apply({ ...brush, tool: "lower", strength: 25 }).clipped, undefined);
  assert.equal(metresAt(editor.asset, 0, 0), -25);
});

test("thermal wears a pillar down to its talus angle, and leaves gentler ground alone", async () => {
  const field = shaped(33, 33, (x, z) => (Math.hypot(x, z) < 2 ? 60 : 10));
  const before = total(field);
  await swept(field, { tool: "thermal", talusDegrees: 45 }, { passes: 600 });
  near(total(field), before, 1e-4);
  for (let x = 0; x < 5; x++) near(metresAt(field, x, 0) - metresAt(field, x + 1, 0), 1, 0.02);
  assert.equal(await createEditor(shaped(33, 33, (x) => 50 + x / 2)).applyAll({ tool: "thermal" }), null);
});

test("erode and thermal conserve ground beside holes, rules, edges and the borders of a sweep's parts", async () => {
  for (const tool of [
    { tool: "erode", droplets: 6000 },
    { tool: "thermal", talusDegrees: 10 },
  ]) {
    const make = () => {
      const field = { ...hills(601, 151), holes: new Uint8Array(601 * 151) };
      eachSample(field, (x, z, i) => {
        if (Math.hypot(x + 250, z) < 9) [field.holes[i], field.heights[i]] = [1, NaN];
      });
      return field;
    };
    const before = make();
    const results = [
      await swept(make(), tool),
      await swept(make(), { ...tool, where: { heightMin: 45 } }),
      edited(make(), { ...tool, x: -260, radius: 60 }),
    ];
    for (const [n, after] of results.entries()) {
      let moved = 0;
      eachSample(after, (x, z, i) => {
        if (before.holes[i] || (n === 2 && Math.hypot(x + 260, z) > 60))
          assert.equal(after.heights[i], before.heights[i]);
        else moved += Math.abs(after.heights[i] - before.heights[i]);
      });
      assert.ok(moved > 10, `${tool.tool} moved ${moved}`);
      near(total(after), total(before), moved * 1e-5);
    }
  }
});

/** Counts pits, and places on valley floors where two streams meet that each drain 60 samples or more. */
function drainage({ heights, resolution: side }) {
  const order = [...heights.keys()].sort((a, b) => heights[b] - heights[a]);
  const [drained, streams] = [new Float32Array(side * side).fill(1), new Uint8Array(side * side)];
  const ring = [-side - 1, -side, -side + 1, -1, 1, side - 1, side, side + 1];
  let [confluences, pits] = [0, 0];
  for (const i of order.filter((each) => heights[each] > 0.3)) {
    const fall = (away) =>
      (heights[i] - heights[i + away]) / ([1, side].includes(Math.abs(away)) ? 1 : Math.SQRT2);
    const next = i + ring.reduce((best, away) => (fall(away) > fall(best) ? away : best));
    const banks = ring.reduce((sum, away) => sum + heights[i + 3 * away] - heights[i], 0) / 8;
    if (streams[i] > 1 && banks > 0.004) confluences++;
    if (heights[next] >= heights[i]) pits++;
    drained[next] += drained[i];
    if (drained[i] >= 60) streams[next]++;
  }
  return { confluences, pits };
}

test("erosion is seeded, and carves valleys that branch into a smooth island", async () => {
  const bell = (x, z) => 0.5 + 0.4 * Math.cos(Math.PI * Math.min(Math.hypot(x - 128, z - 128) / 120, 1));
  const island = () => makeField(257, 257, bell);
  assert.deepEqual(drainage(island()), { confluences: 0, pits: 0 });
  // Mere roughness has confluences too, but they end in pits.
  const { confluences, pits } = drainage(await swept(island(), { tool: "erode" }));
  assert.ok(confluences >= 15 && pits < confluences / 2, `${confluences} confluences, ${pits} pits`);
  const [a, b, c] = [1, 1, 2].map((seed) => edited(hills(65), { tool: "erode", radius: 30, seed }));
  assert.deepEqual(a, b);
  assert.notDeepEqual(a, c);
});
