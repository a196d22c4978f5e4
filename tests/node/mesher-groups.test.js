/** Groups of far chunks, against the same chunks taken one by one. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { chunkMesh, createMesher, writeRect } from "terrane";
import { TerrainObject } from "terrane/three";
import { Matrix4 } from "three";
import { near, throwsCode } from "../support/assert.js";
import { samplesOf } from "../support/fields.js";
import { hills, perspective, shownMeshes } from "../support/three-scenes.js";

/** Ten chunks a side, of which the last is narrow. The first has no ground, and one has a hole. */
const [SIDE, CHUNKS] = [151, 10];
function terrainOf(fields) {
  const terrain = hills(SIDE, { chunkRes: 17, holes: new Uint8Array(SIDE ** 2), ...fields });
  for (const [x, z] of [...samplesOf({ x0: 0, z0: 0, x1: 16, z1: 16 }), [100, 40]])
    terrain.holes[z * SIDE + x] = 1;
  return terrain;
}

function mesherFor(context, terrain) {
  const mesher = createMesher(terrain);
  context.after(() => mesher.dispose());
  return mesher;
}

/** The level, with its morph, at which each chunk is drawn. */
function levelsOf(selected) {
  const levels = new Map();
  for (const { cx, cz, group = 1, level, morph } of selected) {
    const [x1, z1] = [cx, cz].map((first) => Math.min(first + group, CHUNKS) - 1);
    for (const [x, z] of samplesOf({ x0: cx, z0: cz, x1, z1 })) {
      assert.ok(!levels.has(z * CHUNKS + x), "a chunk is drawn once");
      levels.set(z * CHUNKS + x, level + morph);
    }
  }
  levels.delete(0);
  return levels;
}

test("as a camera leaves, chunks join without a step, and are never coarser than they would be alone", (context) => {
  const [mesher, sizes] = [mesherFor(context, terrainOf()), new Set()];
  let [before, selected] = [];
  for (let away = 30; away < 1500; away *= 1.01) {
    const camera = { x: away, y: away, z: 9, viewHeight: 300 };
    selected = mesher.select(camera, { groups: true });
    const [levels, alone] = [selected, mesher.select(camera)].map(levelsOf);
    assert.equal(levels.size, 99);
    for (const [chunk, level] of levels) {
      assert.ok(level <= alone.get(chunk));
      near(level, before?.get(chunk) ?? level, 0.15);
    }
    for (const { group, level } of selected) assert.ok(sizes.add(group) && 2 ** level >= group);
    before = levels;
  }
  assert.deepEqual([sizes, selected.length], [new Set([1, 2, 4]), 9]);
});

test("groups hold all that is in view, at levels that turning does not change", (context) => {
  const camera = perspective([0, 100, 150], [30, 0, 0], 20);
  camera.updateMatrixWorld();
  const { elements } = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const [mesher, lens] = [mesherFor(context, terrainOf()), { ...camera.position, viewHeight: 300 }];
  const view = { ...lens, viewProjection: elements };
  const [all, seen] = [lens, view].map((each) => levelsOf(mesher.select(each, { groups: true })));
  assert.ok(seen.size > 9 && seen.size < 90);
  for (const chunk of levelsOf(mesher.select(view)).keys()) assert.equal(seen.get(chunk), all.get(chunk));
});

test("there are no groups on a small terrain, or where the chunks' lattices would not line up", (context) => {
  for (const terrain of [hills(129, { chunkRes: 17 }), terrainOf({ chunkRes: 18 })]) {
    const [mesher, far] = [mesherFor(context, terrain), { x: 0, y: 1e5, z: 0 }];
    assert.deepEqual(
      mesher.select(far, { groups: true }),
      mesher.select(far).map((chunk) => ({ ...chunk, group: 1 })),
    );
  }
});

test("a group's mesh and maps are those of one chunk of its size, and follow an edit of any part", (context) => {
  const terrain = terrainOf();
  const [mesher, large] = [terrain, { ...terrain, chunkRes: 65 }].map((each) => mesherFor(context, each));
  const check = () => {
    for (const [x, z] of samplesOf({ x0: 0, z0: 0, x1: 2, z1: 2 })) {
      const { positions, indices } = chunkMesh(terrain, x, z, 65, 2, 0);
      mesher.withMesh(4 * x, 4 * z, 2, { group: 4, skirts: false }, (lent) =>
        assert.deepEqual([lent.positions, lent.indices], [positions, indices]),
      );
      assert.deepEqual(mesher.maps(4 * x, 4 * z, 1, { group: 4 }), large.maps(x, z, 1));
    }
    return [0, 4].map((cz) => mesher.revision(4, cz, { group: 4 }));
  };
  const before = check();
  writeRect(terrain.holes, SIDE, { x0: 120, z0: 20, x1: 120, z1: 20 }, Uint8Array.of(1));
  assert.deepEqual(
    check().map((revision, i) => revision > before[i]),
    [true, false],
  );
  throwsCode(() => mesher.indices(0, 0, 0, { group: 5 }), "out_of_range", /group/);
});

test("a TerrainObject draws far ground in groups, and an edit builds only its own again", () => {
  const terrain = new TerrainObject(terrainOf());
  const versions = () => {
    terrain.update(perspective([0, 3000, 1]), 300);
    return shownMeshes(terrain, "ground").map(({ geometry }) => geometry.attributes.position.version);
  };
  assert.deepEqual(versions(), Array(9).fill(0));
  terrain.invalidate({ x0: 120, z0: 120, x1: 120, z1: 120 });
  assert.deepEqual(versions(), [0, 0, 0, 0, 1, 0, 0, 0, 0]);
  near([...shownMeshes(terrain, "ground")[4].position], [96 - 75, 0, 96 - 75], 1e-9);
  terrain.dispose();
});
