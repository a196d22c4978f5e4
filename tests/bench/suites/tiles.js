import { decode } from "fast-png";
import { chunkMesh, openTerrain, readHeightmap } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { atLeast, atMost, duration } from "../harness/report.js";
import { LAYERS, mainTiles, SIDE, TILES } from "../harness/tiles.js";
import { tileLoops } from "../peers/tile-loops.js";

export const title = "129² tiles at full detail, from bytes to finished meshes; the peer's time over ours";

/** Collection is much of this work, and comes late. In long turns each contender pays for its own garbage, not the last one's. */
const LONG_TURNS = { rounds: 7, turnMilliseconds: 500 };

/** Answers from memory, without the cost of Node's Response, which the peer does not pay either. */
function openInMemory(descriptor, fileOf) {
  const headers = new Headers();
  const fetch = async (url) =>
    url.endsWith(".json")
      ? new Response(JSON.stringify(descriptor))
      : { ok: true, status: 200, headers, arrayBuffer: async () => new Uint8Array(fileOf(url)).buffer };
  return openTerrain("http://127.0.0.1/terrain.json", { fetch });
}

/** The inner vertices, where the peer's unmended borders do not count. */
function inner(values, width) {
  const isInside = (index) => index > 0 && index < SIDE - 1;
  return values.filter(
    (_, i) => isInside(Math.floor(i / width) % SIDE) && isInside(Math.floor(i / width / SIDE)),
  );
}

async function* bareRows({ files, descriptor }) {
  const { reusing } = tileLoops(descriptor, LAYERS);
  const scale = { ...descriptor.height, size: descriptor.chunkSize };
  let into;
  const ours = (file) => (into = chunkMesh(readHeightmap(file, scale), 0, 0, SIDE, 0, 0, null, { into }));
  const theirs = (file) => reusing(decode(file).data);
  for (const file of files) {
    const [expected, actual] = [ours(file), theirs(file)];
    for (const [name, tolerance] of Object.entries({ positions: 1e-3, normals: 1e-5, indices: 0 }))
      agree(name, actual[name], expected[name], tolerance);
  }
  const times = await race({ ours: () => files.forEach(ours), theirs: () => files.forEach(theirs) });
  yield {
    label: "positions, normals and indices, into reused arrays",
    cells: { Terrane: duration(times.ours / files.length), peer: duration(times.theirs / files.length) },
    ratio: times.theirs / times.ours,
    must: atLeast(3),
  };
}

async function* streamRows({ files, descriptor, fileOf }) {
  const streaming = { loadRadius: 2 * TILES, unloadRadius: 2 * TILES };
  const open = (layers) => openInMemory({ ...descriptor, layers, streaming, lod: { levels: 1 } }, fileOf);
  const load = (stream) => (stream.update({ x: 0, z: 0 }), stream.idle());
  const loops = tileLoops(descriptor, LAYERS);

  const checked = await open(LAYERS);
  await load(checked);
  for (const [tile, { mesh }] of checked.resident.entries()) {
    const theirs = loops.painted(decode(files[tile]).data);
    for (const [name, width, tolerance] of [
      ["positions", 3, 1e-3],
      ["normals", 3, 1e-5],
      ["colors", 3, 1e-3],
      ["weights", 4, 1e-3],
      ["uvs", 2, 0],
    ])
      agree(name, inner(theirs[name], width), inner(mesh[name], width), tolerance);
    agree("indices", theirs.indices, mesh.indices.subarray(0, theirs.indices.length));
  }
  checked.dispose();

  const borrow = (stream, tile) => stream.borrowMesh(tile);
  const streamed = (layers, read) => ({
    async time() {
      const stream = await open(layers);
      const start = performance.now();
      await load(stream);
      for (const tile of stream.resident) read(stream, tile);
      const spent = performance.now() - start;
      stream.dispose();
      return spent;
    },
  });
  const byPeer = (loop) => () => files.map((file) => loop(decode(file).data));
  const times = await race(
    {
      layers: streamed(LAYERS, borrow),
      taken: streamed(LAYERS, (_, tile) => tile.mesh),
      plain: streamed([], borrow),
      owning: byPeer(loops.owning),
      painted: byPeer(loops.painted),
      shape: byPeer(loops.shape),
    },
    LONG_TURNS,
  );
  const row = (label, ours, peer, targets) => ({
    label,
    cells: { Terrane: duration(times[ours] / files.length), peer: duration(times[peer] / files.length) },
    ratio: times[peer] / times[ours],
    ...targets,
  });
  const targets = { must: atLeast(3), aim: atLeast(5) };
  yield row("a stream's first view with three layers, borrowed, in new arrays", "layers", "painted", targets);
  yield row("the same, with indices and uvs of its own in each tile", "taken", "owning");
  yield row("borrowed, without layers; the peer makes no colours", "plain", "shape");
}

/** A band of tiles, four wide, whose view moves on by 16 tiles at a time. The peer mends no borders where they join. */
async function* movingRows({ files, descriptor, fileOf }) {
  const [width, columns] = [4, 4];
  const streaming = { loadRadius: 8, unloadRadius: 8 };
  const band = { ...descriptor, gridSize: [2 ** 20, width], layers: LAYERS, streaming, lod: { levels: 1 } };
  const stream = await openInMemory(band, fileOf);
  let [column, loads, steps] = [8, 0, 0];
  stream.on("load", () => loads++);
  for (const type of ["load", "mesh"]) stream.on(type, (tile) => stream.borrowMesh(tile));
  const move = () => {
    steps++;
    stream.update({ x: (column += columns) * descriptor.chunkSize, z: (width / 2) * descriptor.chunkSize });
    return stream.idle();
  };
  await move();
  [loads, steps] = [0, 0];

  const { painted } = tileLoops(descriptor, LAYERS);
  const meshes = files.map((file) => painted(decode(file).data));
  let next = 0;
  const theirs = () => {
    for (let i = 0; i < width * columns; i++, next++) {
      const file = fileOf(`${Math.floor(next / width)}_${next % width}`);
      painted(decode(file).data, meshes[next % meshes.length]);
    }
  };
  const times = await race({ move, theirs }, LONG_TURNS);
  stream.dispose();
  agree("tiles a step", [loads / steps], [width * columns]);
  yield {
    label: "a stream that moves on, where both sides reuse their storage",
    cells: {
      Terrane: duration(times.move / (width * columns)),
      peer: duration(times.theirs / (width * columns)),
    },
    ratio: times.theirs / times.move,
    must: atLeast(3),
    aim: atLeast(5),
  };
}

async function* updateRows({ descriptor, fileOf }) {
  const { chunkSize } = descriptor;
  for (const [label, loadRadius] of [
    ["the default radius", 3],
    ["96 tiles", 6],
  ]) {
    const streaming = { loadRadius, unloadRadius: loadRadius + 1 };
    const stream = await openInMemory({ ...descriptor, gridSize: [2 ** 40, 2 ** 40], streaming }, fileOf);
    const camera = { x: 1000.31 * chunkSize, z: 1000.17 * chunkSize };
    stream.update(camera);
    await stream.idle();
    let [calls, changes] = [0, 0];
    for (const type of ["load", "evict", "mesh"]) stream.on(type, () => changes++);
    // The camera moves each time, so that the plan is worked out afresh.
    const hundred = () => {
      for (let i = 0; i < 100; i++) stream.update({ x: camera.x + (++calls % 7), z: camera.z });
    };
    const time = (await race({ hundred })).hundred / 100;
    await stream.idle();
    agree("changes", [changes], [0]);
    yield {
      label: `an update that changes nothing, ${label}; µs`,
      cells: { Terrane: duration(time) },
      ratio: 1000 * time,
      must: atMost(20),
    };
    stream.dispose();
  }
}

export async function* rows() {
  const tiles = await mainTiles();
  yield* bareRows(tiles);
  yield* streamRows(tiles);
  yield* movingRows(tiles);
  yield* updateRows(tiles);
}
