import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/assert.js";
import { bodyFor, distancesFrom, randomDirection, tilesOf, triple } from "../support/bodies.js";
import { seeded } from "../support/random.js";
import { add, cross, dot, subtract, times, unit } from "../support/vectors.js";

/** Of a triangle on the unit sphere; negative if it is clockwise from outside (Van Oosterom and Strackee, 1983). */
const area = (a, b, c) => 2 * Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));

for (const f of [1, 2, 3, 4, 7]) {
  test(`${f} subdivisions give the Voronoi cells of 10f² + 2 centres`, (context) => {
    const body = bodyFor(context, { subdivisions: f });
    assert.equal(body.tileCount, 10 * f * f + 2);
    assert.deepEqual([body.centers.length, body.submerged.length], [3 * body.tileCount, body.tileCount]);
    const [shared, areas] = [new Map(), []];
    for (const tile of tilesOf(body)) {
      const [center, neighbors, corners] = [
        triple(body.centers, tile),
        body.neighbors(tile),
        body.corners(tile),
      ];
      near(Math.hypot(...center), 1, 1e-7);
      assert.equal(corners.length, neighbors.length);
      const wedges = corners.map((corner, i) => {
        const next = (i + 1) % corners.length;
        // The three tiles at a corner are equally near it, and every other is farther.
        const distances = distancesFrom(body, corner);
        const least = Math.min(...distances);
        const nearest = tilesOf(body).filter((other) => distances[other] < least + 1e-6);
        assert.deepEqual(new Set(nearest), new Set([tile, neighbors[i], neighbors[next]]));
        shared.set(String(corner), (shared.get(String(corner)) ?? 0) + 1);
        return area(unit(center), corner, corners[next]);
      });
      assert.ok(wedges.every((wedge) => wedge > 0));
      areas.push(wedges.reduce((sum, wedge) => sum + wedge));
    }
    near(
      areas.reduce((sum, each) => sum + each),
      4 * Math.PI,
      1e-9,
    );
    assert.ok(Math.max(...areas) < 1.5 * Math.min(...areas));
    assert.deepEqual([shared.size, new Set(shared.values())], [20 * f * f, new Set([3])]);
  });
}

test("the twelve pentagons are the vertices of an icosahedron, two of them the poles", (context) => {
  const body = bodyFor(context, { subdivisions: 9 });
  const sides = tilesOf(body).map((tile) => body.neighbors(tile).length);
  const pentagons = tilesOf(body).filter((tile) => sides[tile] !== 6);
  assert.deepEqual(
    pentagons.map((tile) => sides[tile]),
    Array(12).fill(5),
  );
  const cosine = 1 / Math.sqrt(5);
  for (const tile of pentagons) {
    const cosines = pentagons.map((other) => dot(triple(body.centers, tile), triple(body.centers, other)));
    near(
      cosines.sort((a, b) => a - b),
      [-1, ...Array(5).fill(-cosine), ...Array(5).fill(cosine), 1],
      1e-6,
    );
  }
  near([...triple(body.centers, 0), ...triple(body.centers, body.tileCount - 1)], [0, 1, 0, 0, -1, 0], 0);
});

for (const subdivisions of [1, 2, 5, 24]) {
  test(`with ${subdivisions} subdivisions, tileAt gives the nearest centre`, (context) => {
    const [body, random] = [bodyFor(context, { subdivisions }), seeded(subdivisions)];
    for (let i = 0; i < 200; i++) {
      const direction = randomDirection(random);
      const distances = distancesFrom(body, direction);
      const tile = body.tileAt(...times(direction, random.pick([1, 7, 1e-300, 1e300])));
      assert.equal(tile, distances.indexOf(Math.min(...distances)));
    }
    for (const tile of tilesOf(body)) assert.equal(body.tileAt(...triple(body.centers, tile)), tile);
  });
}

test("on a large body, neighbours are mutual and a point just inside a corner is its tile's", (context) => {
  const [body, random] = [bodyFor(context, { subdivisions: 200 }), seeded(1)];
  // The first row and the last column of each of the ten rhombi border other rhombi.
  const borders = Array.from({ length: 10 }, (_, i) => [1, 2, 200, 40000].map((k) => 40000 * i + k)).flat();
  for (const tile of [0, body.tileCount - 1, ...borders, ...borders.map(() => random.integer(0, 400001))]) {
    for (const other of body.neighbors(tile)) assert.ok(body.neighbors(other).includes(tile));
    for (const corner of body.corners(tile)) {
      const inside = add(corner, times(subtract(triple(body.centers, tile), corner), 0.001));
      assert.equal(body.tileAt(...inside), tile);
    }
  }
});
