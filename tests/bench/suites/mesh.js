import { PlaneGeometry } from "three";
import { chunkCount, chunkMesh, createMesher } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { heightfieldOf, mainMap } from "../harness/maps.js";
import { fastest, mapValues, race } from "../harness/measure.js";
import { atLeast, duration } from "../harness/report.js";
import { chunkLoops, emptyMesh, fillIndices } from "../peers/chunk-loops.js";

export const title =
  "one 129² chunk, with no allocation; the time of the fastest peer that does the same, over ours";

/** Metres: two steps of a float32 at the greatest height. */
const POSITION_TOLERANCE = 1e-3;

function meshWithThree({ resolution, size, height, heights, chunkRes }, cx, cz) {
  const cells = chunkRes - 1;
  const side = (size / (resolution - 1)) * cells;
  const geometry = new PlaneGeometry(side, side, cells, cells);
  const positions = geometry.attributes.position.array;
  for (let row = 0, at = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++, at += 3) {
      // Lays the plane flat in the same pass, which is cheaper than rotateX.
      positions[at + 2] = -positions[at + 1];
      positions[at + 1] = heights[(cz * cells + row) * resolution + cx * cells + column] * height;
    }
  }
  geometry.computeVertexNormals();
  geometry.computeBoundingBox();
  const { min, max } = geometry.boundingBox;
  const bounds = { min: min.toArray(), max: max.toArray() };
  return { positions, normals: geometry.attributes.normal.array, indices: geometry.index.array, bounds };
}

function checkShape(name, mesh, ours) {
  agree(`${name}: positions`, mesh.positions, ours.positions, POSITION_TOLERANCE);
  for (const end of ["min", "max"])
    agree(`${name}: ${end}`, mesh.bounds[end], ours.bounds[end], POSITION_TOLERANCE);
}

function checkLoop(name, mesh, ours) {
  checkShape(name, mesh, ours);
  agree(`${name}: normals`, mesh.normals, ours.normals, 1e-5);
}

/** A normal that lies halfway between two codes may get either. */
function checkCompact(name, mesh, ours) {
  agree(`${name}: heights`, mesh.heights, ours.heights, POSITION_TOLERANCE);
  agree(`${name}: normals`, mesh.packedNormals, ours.normals, 1);
  for (const end of ["min", "max"])
    agree(`${name}: ${end}`, mesh.bounds[end], ours.bounds[end], POSITION_TOLERANCE);
}

/** three.js starts each cell's second triangle at another corner, and averages faces for its normals. */
function checkThree(mesh, ours) {
  checkShape("three.js", mesh, ours);
  const turned = mesh.indices.map((_, i) => mesh.indices[i + [0, 0, 0, 2, -1, -1][i % 6]]);
  agree("three.js: indices", turned, ours.indices);
  const cosines = mesh.normals.reduce((sum, value, i) => sum + value * ours.normals[i], 0);
  agree("three.js: the normals' mean cosine", [cosines / (mesh.normals.length / 3)], [1], 0.01);
}

export async function* rows() {
  const field = heightfieldOf((await mainMap()).image);
  const count = chunkCount(field.resolution, field.chunkRes);
  const theirs = emptyMesh();
  const { whole, compact } = chunkLoops(field, theirs);
  const sharedIndices = fillIndices(new Uint16Array(6 * (field.chunkRes - 1) ** 2), field.chunkRes);
  const ownIndices = sharedIndices.slice();
  const mesher = createMesher(field);
  const lending =
    (options) =>
    (cx, cz, use = () => undefined) =>
      mesher.withMesh(cx, cz, 0, options, use);
  // The loops share one array of indices, as a mesher does. Beside `chunkMesh` they copy it.
  const copying = Object.entries(whole).map(([name, loop]) => [
    `${name}, with indices`,
    (cx, cz) => (ownIndices.set(sharedIndices), loop(cx, cz)),
  ]);
  let into;
  const builders = {
    lent: lending({ skirts: false }),
    compact: lending({ skirts: false, compact: true }),
    skirted: lending({}),
    chunkMesh: (cx, cz) => (into = chunkMesh(field, cx, cz, field.chunkRes, 0, 0, null, { into })),
    ...whole,
    ...compact,
    ...Object.fromEntries(copying),
    "three.js": (cx, cz) => meshWithThree(field, cx, cz),
  };

  const checkAll = (loops, check, cx, cz) => (ours) => {
    agree("indices", sharedIndices, ours.indices);
    for (const [name, loop] of Object.entries(loops)) {
      for (const array of [theirs.positions, theirs.normals, theirs.heights, theirs.packedNormals])
        array.fill(-1);
      check(name, loop(cx, cz), ours);
    }
  };
  for (let cz = 0; cz < count; cz++) {
    for (let cx = 0; cx < count; cx++) {
      builders.lent(cx, cz, checkAll(whole, checkLoop, cx, cz));
      builders.compact(cx, cz, checkAll(compact, checkCompact, cx, cz));
      const ours = builders.chunkMesh(cx, cz);
      checkAll(whole, checkLoop, cx, cz)(ours);
      checkThree(builders["three.js"](cx, cz), ours);
    }
  }

  // Each call takes the next chunk, so that no contender works on heights that it has just read.
  const inTurn = (build) => {
    let calls = 0;
    return () => build(++calls % count, Math.floor(calls / count) % count);
  };
  const times = await race(mapValues(builders, inTurn), { rounds: 51 });
  mesher.dispose();
  const row = (label, ours, peers, targets) => {
    const peer = fastest(times, peers);
    const cells = { Terrane: duration(times[ours]), peer: duration(times[peer]), which: peer };
    return { label, cells, ratio: times[peer] / times[ours], ...targets };
  };
  yield row("from a mesher", "lent", Object.keys(whole), { must: atLeast(3), aim: atLeast(4) });
  yield row("the same as compact vertices", "compact", Object.keys(compact), {
    must: atLeast(6),
    aim: atLeast(10),
  });
  yield row("compact, against whole vertices", "compact", Object.keys(whole));
  yield row("with skirts, which the peer lacks", "skirted", Object.keys(whole));
  yield row(
    "chunkMesh, into reused arrays",
    "chunkMesh",
    copying.map(([name]) => name),
  );
  yield row("chunkMesh, against three.js", "chunkMesh", ["three.js"], { must: atLeast(100) });
}
