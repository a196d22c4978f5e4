import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { adaptiveMesh, chunkMesh, generateHeightfield, memoryUsage, readHeightmap } from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { needsData, readData } from "../support/data.js";
import { isHole, makeField, normalOf, pointOf, roughField, samplesOf, wholeRect } from "../support/fields.js";
import { itemOf } from "../support/meshes.js";
import { seeded } from "../support/random.js";
import { measureError, onGrid, twiceArea } from "../support/tiling.js";

const triangleCount = (mesh) => mesh.indices.length / 3;
const hills = (x, z) => 0.5 + 0.3 * Math.sin(x / 9) * Math.cos(z / 7) + 0.1 * Math.sin((x + 2 * z) / 3);

function trianglesOnGrid(field, mesh) {
  const { xs, zs, indices } = onGrid(field, mesh);
  return Array.from({ length: triangleCount(mesh) }, (_, i) => itemOf(indices, i).map((v) => [xs[v], zs[v]]));
}

/** The field's own triangles, but for those that touch a hole. */
function groundOf(field, { x0, z0, x1, z1 }) {
  return samplesOf({ x0, z0, x1: x1 - 1, z1: z1 - 1 })
    .flatMap(([x, z]) => {
      const [a, b, d, e] = [0, 1, 2, 3].map((corner) => [x + (corner % 2), z + (corner >> 1)]);
      return [
        [a, d, b],
        [b, d, e],
      ];
    })
    .filter((corners) => !corners.some((sample) => isHole(field, ...sample)));
}

/** The directed edges that have no opposite, cut into steps from one sample to the next. */
function outlineOf({ resolution, heights }, triangles) {
  const keyOf = (from, to) => (from[1] * resolution + from[0]) * heights.length + to[1] * resolution + to[0];
  const edges = new Map();
  for (const corners of triangles) {
    corners.forEach((from, i) => {
      const to = corners[(i + 1) % 3];
      if (edges.has(keyOf(from, to))) assert.fail(`two triangles have the edge ${from} to ${to}`);
      edges.set(keyOf(from, to), [from, to]);
    });
  }
  return [...edges.values()]
    .filter(([from, to]) => !edges.has(keyOf(to, from)))
    .flatMap(([[ax, az], [bx, bz]]) => {
      const steps = Math.max(Math.abs(bx - ax), Math.abs(bz - az));
      const at = (i) => [ax + ((bx - ax) * i) / steps, az + ((bz - az) * i) / steps];
      return Array.from({ length: steps }, (_, i) => keyOf(at(i), at(i + 1)));
    })
    .sort((a, b) => a - b);
}

/** Triangles that all face up and have the ground's outline tile it exactly; a T-junction would add to the outline. */
function assertSound(field, settings) {
  const mesh = adaptiveMesh(field, settings);
  const [triangles, grid] = [trianglesOnGrid(field, mesh), onGrid(field, mesh)];
  assert.equal(
    triangles.find(([a, b, c]) => twiceArea(a[0], a[1], b[0], b[1], c[0], c[1]) <= 0),
    undefined,
    "all face up",
  );
  assert.deepEqual(
    outlineOf(field, triangles),
    outlineOf(field, groundOf(field, settings.rect ?? wholeRect(field))),
  );
  const { error } = measureError(field, grid);
  const rounding = 1e-6 * (field.height + Math.abs(field.base ?? 0));
  assert.ok(error <= Math.max(settings.maxError, rounding), `off by ${error}, not ${settings.maxError}`);
  const vertices = mesh.positions.length / 3;
  assert.equal(new Set(mesh.indices).size, vertices, "every vertex is used");
  assert.equal(
    new Set(grid.xs.map((x, i) => grid.zs[i] * field.resolution + x)).size,
    vertices,
    "no sample is two vertices",
  );
  return mesh;
}

/** Smooth, rough or terraced, and in half of the cases with scattered holes and a round one. */
function randomField(random) {
  const side = () => random.pick([random.integer(2, 6), random.integer(2, 70), random.pick([17, 33, 65])]);
  const [columns, rows] = [side(), side()];
  const [roughness, terraces] = [random.pick([0, 0.02, 0.1]), random.pick([4, 65535])];
  const [holes, radius] = random.pick([
    [0, 0],
    [0, 0],
    [0.01, 9],
    [0.3, 3],
  ]);
  const { size, sizeZ, base, height } = roughField(random, 2, 2);
  const heightOf = (x, z) =>
    random() < holes || Math.hypot(x - 20, z - 12) < radius
      ? NaN
      : Math.round((hills(x, z) + roughness * random()) * terraces) / terraces;
  return makeField(columns, rows, heightOf, { size, sizeZ, base, height });
}

for (const method of ["fast", "fewest"]) {
  describe(`the ${method} method`, () => {
    test("tiles the ground of any grid within the error", () => {
      const random = seeded(1);
      for (let i = 0; i < 250; i++) {
        const field = randomField(random);
        const maxError = field.height * random.pick([0, 0.003, 0.02, 0.06, 0.2, 5]);
        assertSound(field, { method, maxError, fullBorders: random() < 0.2 });
      }
    });

    test("finds a lone spike wherever it is", () => {
      for (const [columns, rows] of [
        [17, 17],
        [14, 19],
      ]) {
        for (const [spikeX, spikeZ] of samplesOf({ x0: 0, z0: 0, x1: columns - 1, z1: rows - 1 })) {
          const field = makeField(columns, rows, (x, z) => (x === spikeX && z === spikeZ ? 1 : 0));
          assert.equal(assertSound(field, { method, maxError: 0.9 }).bounds.max[1], 1);
        }
      }
    });

    test("meshes the longest strips", () => {
      for (const [columns, rows] of [
        [16385, 2],
        [3, 16385],
      ])
        assertSound(makeField(columns, rows, hills), { method, maxError: 0.1 });
    });

    test("makes two triangles of a plane of any shape, even with no error allowed", () => {
      for (const [columns, rows] of [
        [2, 2],
        [129, 129],
        [300, 7],
      ]) {
        const field = makeField(columns, rows, (x, z) => 0.1 + x / 777 + z / 333, { height: 400 });
        assert.equal(triangleCount(assertSound(field, { method, maxError: 0 })), 2);
      }
    });

    test("is the field's own triangles where nothing can be merged", () => {
      const canonical = (triangles) =>
        triangles.map((corners) => corners.map(String).sort().join(" ")).sort();
      for (const [columns, rows] of [
        [17, 17],
        [23, 12],
      ]) {
        const field = roughField(seeded(2), columns, rows, 0.02);
        const mesh = adaptiveMesh(field, { method, maxError: 0 });
        assert.deepEqual(
          canonical(trianglesOnGrid(field, mesh)),
          canonical(groundOf(field, wholeRect(field))),
        );
      }
    });

    test("counts the rounding of y to float32 in the error", () => {
      const random = seeded(3);
      const field = makeField(65, 65, () => 0.5 + 0.02 * random(), { base: 8000, height: 1 });
      assertSound(field, { method, maxError: 0.01 });
    });

    test("gives rects with full borders the same vertices and normals where they meet", () => {
      const field = makeField(90, 50, hills, { height: 10 });
      const seam = (rect) => {
        const mesh = assertSound(field, { method, maxError: 1, rect, fullBorders: true });
        assert.ok(triangleCount(mesh) < groundOf(field, rect).length / 2);
        const onSeam = [...onGrid(field, mesh).xs.entries()].filter(([, x]) => x === 37);
        return onSeam.map(([i]) => `${itemOf(mesh.positions, i)} ${itemOf(mesh.normals, i)}`).sort();
      };
      const west = seam({ x0: 0, z0: 3, x1: 37, z1: 44 });
      assert.equal(west.length, 42);
      assert.deepEqual(seam({ x0: 37, z0: 3, x1: 89, z1: 44 }), west);
    });

    test("gives an empty mesh where there is no ground", () => {
      for (const heightOf of [() => NaN, (x) => (x % 2 ? NaN : 0.5)]) {
        const { positions, indices, bounds } = adaptiveMesh(makeField(9, 6, heightOf), {
          method,
          maxError: 1,
        });
        assert.deepEqual(
          [positions.length, indices.length, bounds],
          [0, 0, { min: [0, 0, 0], max: [0, 0, 0] }],
        );
      }
    });

    test("holds on real terrain", needsData, () => {
      const field = readHeightmap(readData("grey16/mont_blanc_647.png"), { min: 0, max: 4800, size: 20000 });
      assertSound(field, { method, maxError: 40, rect: { x0: 300, z0: 280, x1: 460, z1: 410 } });
    });
  });
}

test("fewest needs under half of fast's triangles on rolling ground, and 4 for a roof", () => {
  const field = generateHeightfield({ seed: 5, resolution: 257, size: 2000, height: 300 });
  const count = (method) => triangleCount(adaptiveMesh(field, { method, maxError: 2 }));
  assert.ok(count("fewest") < count("fast") / 2, `${count("fewest")} against ${count("fast")}`);
  const roof = makeField(40, 30, (x) => 1 - Math.abs(x - 13) / 32);
  assert.equal(triangleCount(assertSound(roof, { method: "fewest", maxError: 0.001 })), 4);
});

test("fewest copes with heights that put each worst sample beside the last", () => {
  // Stripes that fade from north to south: an insertion takes only a sliver off the largest triangles.
  const field = makeField(12, 3000, (x, z) => 0.5 + (z % 2 ? 0.5 : -0.5) * 0.99 ** z);
  assertSound(field, { method: "fewest", maxError: 0 });
});

test("vertices carry their sample's position, normal, uv and colour", () => {
  const random = seeded(4);
  for (const holes of [0, 0.03]) {
    const field = roughField(random, 61, 47, holes);
    const bytes = Uint8Array.from({ length: 3 * 61 * 47 }, () => random.integer(0, 255));
    const floats = Float32Array.from(bytes, (byte) => (2 * byte) / 255);
    for (const [colors, rect] of [[bytes], [floats, { x0: 5, z0: 9, x1: 60, z1: 40 }]]) {
      const mesh = adaptiveMesh(field, { maxError: field.height / 3, colors, uvs: true, rect });
      const { xs, zs } = onGrid(field, mesh);
      xs.forEach((x, i) => {
        near(itemOf(mesh.positions, i), pointOf(field, x, zs[i]), 1e-5, "position");
        near(itemOf(mesh.normals, i), normalOf(field, x, zs[i]), 1e-6, "normal");
        near(itemOf(mesh.uvs, i, 2), [x / 60, zs[i] / 46], 1e-7, "uv");
        near(itemOf(mesh.colors, i), itemOf(floats, zs[i] * 61 + x), 1e-7, "colour");
      });
      const along = [0, 1, 2].map((axis) => mesh.positions.filter((_, i) => i % 3 === axis));
      assert.deepEqual(mesh.bounds, {
        min: along.map((all) => Math.min(...all)),
        max: along.map((all) => Math.max(...all)),
      });
    }
  }
});

test("a vertex has the bits that chunkMesh gives it", () => {
  const field = roughField(seeded(5), 33, 20);
  const [mesh, grid] = [adaptiveMesh(field, { maxError: 1 }), chunkMesh(field, 0, 0, 33, 0)];
  const { xs, zs } = onGrid(field, mesh);
  for (const key of ["positions", "normals"]) {
    xs.forEach((x, i) => near(itemOf(mesh[key], i), itemOf(grid[key], zs[i] * 33 + x), 0, key));
  }
});

test("indices have 16 bits up to 65,535 vertices", () => {
  for (const [columns, rows, type] of [
    [255, 257, Uint16Array],
    [256, 256, Uint32Array],
  ]) {
    const bowl = makeField(columns, rows, (x, z) => (x * x + z * z) / 2 ** 17);
    const { positions, indices } = adaptiveMesh(bowl, { maxError: 0 });
    assert.equal(positions.length, 3 * columns * rows);
    assert.ok(indices instanceof type);
    assert.equal(new Set(indices).size, columns * rows);
  }
});

test("into lends its buffers and changes no result", () => {
  const field = makeField(50, 50, hills);
  const into = adaptiveMesh(field, { maxError: 0.01, uvs: true });
  const again = adaptiveMesh(field, { maxError: 0.1, into });
  assert.equal(again.positions.buffer, into.positions.buffer);
  assert.deepEqual(again, adaptiveMesh(field, { maxError: 0.1 }));
});

test("bad input is a coded error that names the field, and nothing leaks", () => {
  const [field, before] = [makeField(9, 9, hills), memoryUsage().liveBytes];
  const refuses = (settings, code, message, hf = field) =>
    throwsCode(() => adaptiveMesh(hf, { maxError: 1, ...settings }), code, message);
  throwsCode(() => adaptiveMesh(field), "invalid_argument", /options/);
  for (const maxError of [undefined, -1, NaN, Infinity, "1"])
    refuses({ maxError }, "invalid_argument", /maxError/);
  refuses({ method: "best" }, "invalid_argument", /method/);
  refuses({ fullBorders: 1 }, "invalid_argument", /fullBorders/);
  refuses({ error: 1 }, "invalid_argument", /no option "error"/);
  refuses({ rect: { x0: 3, z0: 0, x1: 3, z1: 8 } }, "invalid_argument", /rect/);
  refuses({ rect: { x0: 0, z0: 0, x1: 9, z1: 8 } }, "out_of_range", /rect/);
  refuses({ colors: new Uint8Array(81) }, "length_mismatch", /colors/);
  refuses({}, "length_mismatch", /heights/, { ...field, resolution: 10 });
  refuses({}, "invalid_height", /\(1, 2\)/, { ...field, heights: field.heights.with(19, NaN) });
  for (const method of ["fast", "fewest"]) adaptiveMesh(field, { maxError: 0, method });
  assert.equal(memoryUsage().liveBytes, before);
});
