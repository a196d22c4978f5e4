/** A plain reader of worlds that follows docs/reference/world-format.md and shares nothing with the library. */
import assert from "node:assert/strict";
import { Cursor, splitSections } from "./terrane-container.js";
import { readList, readPaint, readPlane, readTerrane } from "./terrane-reader.js";

export const MANIFEST_SIGNATURE = Buffer.from("895452570d0a1a0a", "hex");
export const TILE_SIGNATURE = Buffer.from("895452540d0a1a0a", "hex");

const PRIMES = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];

/** XXH64 with a seed of 0, as 16 hexadecimal digits. */
export function xxh64(file) {
  const [p1, p2, p3, p4, p5] = PRIMES;
  const wrap = (value) => BigInt.asUintN(64, value);
  const turn = (value, bits) => wrap((wrap(value) << bits) | (wrap(value) >> (64n - bits)));
  const round = (sum, word) => wrap(turn(sum + word * p2, 31n) * p1);
  const cursor = new Cursor(file);
  const word = () => cursor.take(8).readBigUInt64LE();
  let hash = p5;
  if (cursor.left >= 32) {
    let lanes = [p1 + p2, p2, 0n, -p1];
    while (cursor.left >= 32) lanes = lanes.map((lane) => round(lane, word()));
    hash = [1n, 7n, 12n, 18n].reduce((sum, bits, i) => sum + turn(lanes[i], bits), 0n);
    for (const lane of lanes) hash = (wrap(hash) ^ round(0n, lane)) * p1 + p4;
  }
  hash = wrap(hash + BigInt(file.length));
  while (cursor.left >= 8) hash = wrap(turn(hash ^ round(0n, word()), 27n) * p1 + p4);
  if (cursor.left >= 4) hash = wrap(turn(hash ^ wrap(BigInt(cursor.u32()) * p1), 23n) * p2 + p3);
  while (cursor.left > 0) hash = wrap(turn(hash ^ wrap(BigInt(cursor.take(1)[0]) * p5), 11n) * p1);
  hash = wrap((hash ^ (hash >> 33n)) * p2);
  hash = wrap((hash ^ (hash >> 29n)) * p3);
  return (hash ^ (hash >> 32n)).toString(16).padStart(16, "0");
}

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const i32s = (cursor, count) => times(count, () => cursor.take(4).readInt32LE());
const i64 = (cursor) => Number(cursor.take(8).readBigInt64LE());
const hashIn = (cursor) => cursor.take(8).readBigUInt64LE().toString(16).padStart(16, "0");

/** Calls each section's reader, which must use all of its payload. */
function readSections(file, signature, readers) {
  for (const { tag, codec, flags, payload } of splitSections(file, signature)) {
    const cursor = new Cursor(payload);
    assert.equal(flags, 1);
    readers[`${tag} ${codec}`](cursor);
    assert.equal(cursor.left, 0, `bytes left in ${tag}`);
  }
}

/** The tiles of a level from (x, z) on. */
function readEntries(cursor, bias, level, x, z) {
  const present = cursor.u32();
  return [0, 1, 2, 3]
    .filter((i) => present & (1 << i))
    .map((i) => {
      const [hash, instances, rect] = [hashIn(cursor), i64(cursor), i32s(cursor, 4)];
      const [[min, max], flags, errors] = [i32s(cursor, 2), cursor.u32(), times(9, cursor.u32)];
      const bounds = flags & 2 ? [min - bias, max - bias] : null;
      return {
        level,
        x: x + (i % 2),
        z: z + (i >> 1),
        hash,
        instances,
        rect,
        bounds,
        hasHoles: Boolean(flags & 1),
        errors,
        quarterErrors: times(4, cursor.u32),
      };
    });
}

export function readManifest(file) {
  const world = {};
  readSections(file, MANIFEST_SIGNATURE, {
    "WRLD none"(cursor) {
      const [id, shared] = [hashIn(cursor), hashIn(cursor)];
      const [tileCells, steps, lowest, highest, bias] = i32s(cursor, 5);
      const [cells, fineness, [chunkRes, flags, maps]] = [i32s(cursor, 2), i32s(cursor, 2), i32s(cursor, 3)];
      const [size, [base, height], origin, bounds] = [2, 2, 2, 4].map(cursor.doubles);
      const geo = { crs: cursor.text(), bounds };
      Object.assign(world, {
        id,
        shared,
        tileCells,
        steps,
        lowest,
        highest,
        bias,
        cells,
        fineness,
        chunkRes,
        maps,
      });
      Object.assign(
        world,
        { size, base, height, origin, hasOrigin: Boolean(flags & 1) },
        flags & 2 && { geo },
      );
    },
    "ROOT none"(cursor) {
      world.roots = readEntries(cursor, world.bias, cursor.u32(), -1, -1);
    },
    "LIDS none"(cursor) {
      [world.removedLayers, ...world.layerIds] = times(cursor.left / 4, cursor.u32);
    },
    "MOVE none"(cursor) {
      world.instanceMoves = new Uint8Array(cursor.take(cursor.left));
    },
  });
  return world;
}

function readInstances(cursor, bias) {
  const [id, count] = [cursor.u32(), cursor.u32()];
  let order = cursor.u32();
  const columns = times(5, () => ({ least: i64(cursor), stride: i64(cursor), width: cursor.take(1)[0] }));
  const records = new Cursor(
    readList(
      cursor,
      count,
      Uint8Array,
      columns.reduce((sum, { width }) => sum + width, 8),
    ),
  );
  return times(count, () => {
    const [x, y, z, gap, quarter] = columns.map(
      ({ least, stride, width }) =>
        least + stride * records.take(width).reduceRight((n, byte) => 256 * n + byte, 0),
    );
    return {
      id,
      order: (order = (order + gap) % 2 ** 32),
      x,
      y: y - bias,
      z,
      quarter,
      attr: [...records.take(8)],
    };
  });
}

/** Its maps are plain arrays. Heights and water are codes, with null where it is dry. */
export function readTile(file, { tileCells, bias }, met = new Set()) {
  const [tile, side] = [{ children: [], instances: [] }, tileCells + 1];
  const banded = (name, readBand) => (cursor) => {
    const bands = cursor.u32();
    met.add(`${bands} bands`);
    tile[name] = times(bands, (i) => {
      const [band, rows] = [new Cursor(cursor.sized()), tileCells / bands + Number(i === bands - 1)];
      const values = readBand(band, side * rows, () => readPlane(band, [side, rows], met));
      assert.equal(band.left, 0);
      return values;
    }).flat(2);
  };
  readSections(file, TILE_SIGNATURE, {
    "TILE none"(cursor) {
      [tile.level, tile.x, tile.z, ...tile.rect] = i32s(cursor, 7);
    },
    "KIDS none"(cursor) {
      tile.children = readEntries(cursor, bias, tile.level - 1, 2 * tile.x, 2 * tile.z);
      tile.seams = [...cursor.take(2 * side)];
    },
    "HGHT wide": banded("heights", (band, count, plane) => {
      const [least, stride, planes] = i32s(band, 3);
      const [low, high] = times(planes, plane);
      met.add(`${planes} planes`).add(stride > 1 ? "stride" : "no stride");
      return times(count, (i) => least + stride * (low[i] + 65536 * (high?.[i] ?? 0)) - bias);
    }),
    "HOLE defl": banded("holes", (band, count) => [...readList(band, count)]),
    "BIOM defl": banded("biome", (band, count) => [...readList(band, count)]),
    "WATR defl": banded("water", (band, count) =>
      Array.from(readList(band, count, Int32Array), (code) => (code === -(2 ** 31) ? null : code - bias)),
    ),
    "COLR pred": banded("colors", (band, count, plane) => {
      const [green, red, blue] = times(3, plane);
      return times(count, (i) => [red[i] + green[i] - 256, green[i], blue[i] + green[i] - 256]);
    }),
    "WGHT pred": banded("weights", (band, count, plane) => {
      const planes = times(4, plane);
      return times(count, (i) => planes.map((each) => each[i]));
    }),
    "WLYR many"(cursor) {
      banded("paint", (band, count) => readPaint(band, side, count / side))(cursor);
      for (const key of ["weights", "weightLayers"]) tile[key] = tile.paint.flatMap((band) => band[key]);
    },
    "INST cols"(cursor) {
      while (cursor.left > 0) tile.instances.push(...readInstances(cursor, bias));
    },
  });
  return tile;
}

export function tileKey({ level, x, z, hash }) {
  const folder = [x, z].map((each) => Math.floor((each * 2 ** level) / 64)).join("_");
  return `tiles/${folder}/${level}_${x}_${z}_${hash}.bin`;
}

/** All of a world whose files are in a map. Each tile has its `entry`, and parents come before their children. */
export function readWorld(files, met) {
  const world = readManifest(files.get("manifest.bin"));
  world.keys = ["manifest.bin"];
  const checked = (key, hash) => {
    assert.equal(xxh64(files.get(key)), hash, key);
    world.keys.push(key);
    return files.get(key);
  };
  world.common = readTerrane(checked(`shared_${world.shared}.bin`, world.shared));
  world.tiles = [];
  const entries = [...world.roots];
  for (const entry of entries) {
    const tile = readTile(checked(tileKey(entry), entry.hash), world, met);
    assert.deepEqual([tile.level, tile.x, tile.z], [entry.level, entry.x, entry.z]);
    world.tiles.push({ ...tile, entry });
    entries.push(...tile.children);
  }
  return world;
}
