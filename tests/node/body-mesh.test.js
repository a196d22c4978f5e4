import assert from "node:assert/strict";
import { test } from "node:test";
import { toBufferGeometry } from "terrane/three";
import { Mesh, Raycaster, Vector3 } from "three";
import { near } from "../support/assert.js";
import { bodyFor, EARTHLIKE, randomDirection, tilesOf, triple } from "../support/bodies.js";
import { seeded } from "../support/random.js";
import { add, cross, dot, subtract, times, unit } from "../support/vectors.js";

const SMALL = { ...EARTHLIKE, subdivisions: 5, radius: 10, coreRadius: 7, bandCount: 7 };

function trianglesOf({ positions, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, i) =>
    triple(indices, i).map((vertex) => triple(positions, vertex)),
  );
}
const areaOf = ([a, b, c]) => times(cross(subtract(b, a), subtract(c, a)), 0.5);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const volumeOf = (triangles, apex) =>
  sum(triangles.map((each) => dot(areaOf(each), subtract(each[0], apex)) / 3));
const topOf = (body, tile, sea) => (sea && body.submerged[tile] ? body.seaRadius : 7 + body.bands[tile] / 2);

function dug(context, options) {
  const body = bodyFor(context, { ...SMALL, ...options });
  for (const tile of [0, 17, 18, 100, 251]) body.dig(tile, 2);
  return body;
}

function assertWellFormed(mesh) {
  const count = mesh.positions.length / 3;
  assert.deepEqual(
    [mesh.normals.length, mesh.colors.length, mesh.uvs.length],
    [3 * count, 3 * count, 2 * count],
  );
  assert.equal(new Set(mesh.indices).size, count);
  assert.ok([...mesh.colors, ...mesh.uvs].every((value) => value >= 0 && value <= 1));
  for (let vertex = 0; vertex < count; vertex++) near(Math.hypot(...triple(mesh.normals, vertex)), 1, 1e-6);
  const along = [0, 1, 2].map((axis) => mesh.positions.filter((_, i) => i % 3 === axis));
  assert.deepEqual(mesh.bounds, {
    min: along.map((each) => Math.min(...each)),
    max: along.map((each) => Math.max(...each)),
  });
}

for (const sea of [false, true]) {
  test(`prisms ${sea ? "with" : "without"} the sea enclose exactly their tiles' columns, and face outwards`, (context) => {
    const body = dug(context);
    const mesh = body.mesh({ sea });
    assertWellFormed(mesh);
    const triangles = trianglesOf(mesh);
    const columns = tilesOf(body).flatMap((tile) =>
      body
        .corners(tile)
        .map(
          (corner, i, ring) =>
            (topOf(body, tile, sea) ** 3 / 6) *
            dot(triple(body.centers, tile), cross(corner, ring[(i + 1) % ring.length])),
        ),
    );
    // Only a closed surface has the same volume from every apex, so a missing wall shows.
    for (const apex of [
      [0, 0, 0],
      [100, 0, 0],
      [0, 100, 0],
      [0, 0, 100],
    ])
      near(volumeOf(triangles, apex), sum(columns), 0.005);
    triangles.forEach((triangle, i) =>
      assert.ok(dot(unit(areaOf(triangle)), triple(mesh.normals, mesh.indices[3 * i])) > 0.99),
    );
    const steps = tilesOf(body).flatMap((tile) =>
      body.neighbors(tile).filter((other) => topOf(body, other, sea) < topOf(body, tile, sea)),
    );
    assert.equal(triangles.length, 6 * body.tileCount - 12 + 2 * steps.length);
  });

  test(`pick ${sea ? "with" : "without"} the sea finds the prism that three.js hits`, (context) => {
    // A top is a little inside its sphere, so the two differ on a few grazing rays.
    const [body, random] = [dug(context, { subdivisions: 8 }), seeded(1)];
    const prisms = tilesOf(body).map(
      (tile) => new Mesh(toBufferGeometry(body.mesh({ sea, tiles: [tile, tile + 1] }))),
    );
    const tally = { hit: 0, missed: 0, differed: 0 };
    for (let i = 0; i < 300; i++) {
      const origin = times(randomDirection(random), random.between(10.1, 40));
      const direction = subtract(times(randomDirection(random), random.between(0, 16)), origin);
      const [hit] = new Raycaster(new Vector3(...origin), new Vector3(...unit(direction))).intersectObjects(
        prisms,
      );
      const expected = hit ? prisms.indexOf(hit.object) : null;
      tally[body.pick(origin, direction, { sea }) !== expected ? "differed" : hit ? "hit" : "missed"]++;
    }
    assert.ok(tally.hit > 100 && tally.missed > 30 && tally.differed <= 6, JSON.stringify(tally));
    for (const tile of tilesOf(body)) {
      const up = triple(body.centers, tile);
      const above = times(up, topOf(body, tile, sea) + 0.01);
      assert.deepEqual(
        [body.pick(above, times(up, -1), { sea }), body.pick(above, up, { sea })],
        [tile, null],
      );
    }
  });
}

test("ranges of prisms add up to the whole, and a dig changes only its tile and those round it", (context) => {
  const body = bodyFor(context, SMALL);
  const parts = [
    [0, 1],
    [1, 100],
    [100, 252],
  ].map((tiles) => trianglesOf(body.mesh({ tiles })));
  assert.deepEqual(parts.flat(), trianglesOf(body.mesh()));
  const each = () => tilesOf(body).map((tile) => JSON.stringify(body.mesh({ tiles: [tile, tile + 1] })));
  const [before, peak] = [each(), body.bands.indexOf(6)];
  body.dig(peak, 6);
  const changed = each().flatMap((mesh, tile) => (mesh === before[tile] ? [] : [tile]));
  assert.deepEqual(new Set(changed), new Set([peak, ...body.neighbors(peak)]));
});

test("the smooth mesh is a closed sphere with a vertex over each tile, within a band of its top", (context) => {
  const body = dug(context);
  const mesh = body.mesh({ style: "smooth" });
  assertWellFormed(mesh);
  const edges = new Set(
    Array.from(mesh.indices, (vertex, i) => `${vertex} ${mesh.indices[i % 3 === 2 ? i - 2 : i + 1]}`),
  );
  assert.deepEqual(
    edges,
    new Set(tilesOf(body).flatMap((tile) => body.neighbors(tile).map((other) => `${tile} ${other}`))),
  );
  assert.equal(mesh.indices.length, edges.size);
  for (const triangle of trianglesOf(mesh)) assert.ok(dot(areaOf(triangle), triangle[0]) > 0);
  for (const tile of tilesOf(body)) {
    near(unit(triple(mesh.positions, tile)), triple(body.centers, tile), 1e-6);
    near(Math.hypot(...triple(mesh.positions, tile)), topOf(body, tile), 0.5);
  }
  const geometry = toBufferGeometry({ ...mesh, normals: mesh.normals.slice() });
  geometry.computeVertexNormals();
  near(mesh.normals, geometry.attributes.normal.array, 1e-5);
});

test("a smooth sea is level, and no land is under it", (context) => {
  const body = bodyFor(context, SMALL);
  const { positions } = body.mesh({ style: "smooth", sea: true });
  const radii = (wet) =>
    tilesOf(body)
      .filter((tile) => body.submerged[tile] === wet)
      .map((tile) => Math.hypot(...triple(positions, tile)));
  near(Math.min(...radii(1)), Math.max(...radii(1)), 1e-5);
  assert.ok(Math.min(...radii(0)) > Math.max(...radii(1)));
});

test("a star, and a planet of flatness 1, are spheres without walls", (context) => {
  for (const options of [{ flatSurface: true }, { reliefFlatness: 1 }, { bandCount: 1 }]) {
    const body = bodyFor(context, { ...SMALL, ...options });
    assert.equal(body.mesh().indices.length, 3 * (6 * body.tileCount - 12));
    for (const style of ["prisms", "smooth"])
      for (const vertex of trianglesOf(body.mesh({ style })).flat()) near(Math.hypot(...vertex), 10, 1e-5);
  }
});

test("a tile's colour is its place on the sea's ramp or the land's, and a dug one is rock", (context) => {
  const body = bodyFor(context, SMALL);
  const palette = {
    sea: [
      [0, 0, 0],
      [0, 0, 1],
    ],
    land: [
      [0, 0, 0],
      [0, 1, 0],
    ],
    rock: [
      [0, 0, 0],
      [1, 0, 0],
    ],
  };
  const peak = body.bands.indexOf(6);
  body.dig(peak, 3);
  const { colors, uvs } = body.mesh({ style: "smooth", palette });
  const noise = tilesOf(body).map((tile) => body.noiseAt(...triple(body.centers, tile)));
  for (const tile of tilesOf(body)) {
    const wet = body.submerged[tile];
    const alike = noise.filter((_, other) => body.submerged[other] === wet);
    const share = (alike.filter((value) => value < noise[tile]).length + 0.5) / alike.length;
    near(triple(colors, tile), tile === peak ? [0.5, 0, 0] : times([0, 1 - wet, wet], share), 1e-6);
    near(uvs[2 * tile], (1 - wet + share) / 2, 1e-6);
  }
});

test("a large mesh has 32-bit indices and is closed, and `into` reuses its buffers", (context) => {
  const body = bodyFor(context, { ...SMALL, subdivisions: 30 });
  const large = body.mesh();
  assert.ok(large.indices instanceof Uint32Array && large.indices.some((vertex) => vertex > 65535));
  near(trianglesOf(large).map(areaOf).reduce(add), [0, 0, 0], 1e-3);
  const small = body.mesh({ tiles: [3, 900], into: large });
  assert.equal(small.positions.buffer, large.positions.buffer);
  assert.deepEqual(small, body.mesh({ tiles: [3, 900] }));
});
