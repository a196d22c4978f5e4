/** A reader of patches that have only deltas, written from docs/reference/patch-format.md. */
import assert from "node:assert/strict";
import { crc32, inflateRawSync } from "node:zlib";

export const MAPS = ["heights", "holes", "colors", "biome", "water", "weights", "weightLayers"];
const CHANNELS = { holes: 1, colors: 3, biome: 1, weights: 4, weightLayers: 8 };

function cursorOver(bytes) {
  let at = 0;
  const take = (length) => bytes.subarray(at, (at += length));
  const unsigned = (length) => take(length).readUIntLE(0, length);
  const number = () => {
    let [folded, scale, byte] = [0, 1, 128];
    for (; byte >= 128; scale *= 128) folded += ((byte = unsigned(1)) % 128) * scale;
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
  };
  return { take, unsigned, number, sized: () => take(unsigned(4)), isDone: () => at >= bytes.length };
}

/** Each delta's flags, its names and its inflated pieces. */
export function deltasIn(patch) {
  const bytes = Buffer.from(patch);
  assert.equal(crc32(bytes.subarray(0, -4)), bytes.readUInt32LE(bytes.length - 4));
  const from = cursorOver(bytes.subarray(0, -4));
  assert.deepEqual([...from.take(5)], [0x89, 0x54, 0x52, 0x50, 1]);
  const [isWorld, deltas] = [from.unsigned(1) === 1, []];
  from.take(8 + 4 + 8);
  from.take(76 * from.unsigned(1));
  while (!from.isDone()) {
    assert.equal(from.unsigned(1), 0, "an operation that is no delta");
    const guarded = from.unsigned(1) === 1;
    if (!isWorld) (from.take(20), from.take(8 * from.unsigned(2)));
    const names = Array.from({ length: from.unsigned(2) }, () => from.sized().toString());
    const [body, pieces] = [cursorOver(from.sized()), []];
    while (!body.isDone()) pieces.push(inflateRawSync(body.sized()));
    deltas.push({ guarded, names, pieces });
  }
  return deltas;
}

/** For a map of levels, words; for any other, a list of bytes a sample. */
function planeOf(from, map, present) {
  if (map === "weightLayers") {
    const [weights, layers] = [0, 1].map(() => planeOf(from, "weights", present));
    return new Map(
      present.map((at) => [at, [...weights.get(at), ...layers.get(at).map((byte, slot) => byte ^ slot)]]),
    );
  }
  const values = new Map();
  let previous = CHANNELS[map] ? Array(CHANNELS[map]).fill(0) : 0;
  for (const at of present) {
    const [west, north, corner] = [
      at % 32 ? values.get(at - 1) : undefined,
      values.get(at - 32),
      values.get(at - 33),
    ];
    if (CHANNELS[map]) previous = previous.map((byte) => (byte + from.unsigned(1)) % 256);
    else if (west === undefined) previous = ((north ?? previous) + from.number()) | 0;
    else
      previous =
        (west + (north === undefined || corner === undefined ? 0 : north - corner) + from.number()) | 0;
    values.set(at, previous);
  }
  return values;
}

/** The samples that a delta writes, as `{ map, x, z, to, from? }`, and its items. */
export function contentsOf({ guarded, pieces }) {
  const [samples, items, square, last] = [[], [], [0, 0], { layer: 0, z: 0, x: 0 }];
  for (const from of pieces.map(cursorOver)) {
    while (!from.isDone()) {
      const map = MAPS[from.unsigned(1)];
      if (!map) {
        const flags = from.unsigned(1);
        const [was, is] = [flags & 7, flags >> 3];
        for (const key of ["layer", "z", "x"]) last[key] += from.number();
        const item = { ...last, was, is, attr: [...from.take(8)], twin: from.number() };
        if (guarded && was) from.number();
        if (guarded && !is) from.number();
        items.push({
          ...item,
          above: is ? from.number() : undefined,
          order: was ? undefined : from.number(),
        });
        continue;
      }
      for (const axis of [0, 1]) square[axis] += from.number();
      const present = [];
      for (let z = 0, mask = 0; z < 32; z++) {
        mask ^= from.unsigned(4);
        for (let x = 0; x < 32; x++) if ((mask >>> x) & 1) present.push(32 * z + x);
      }
      const [to, old] = [planeOf(from, map, present), guarded ? planeOf(from, map, present) : undefined];
      for (const at of present) {
        const first = old && (CHANNELS[map] ? old.get(at) : (old.get(at) + to.get(at)) | 0);
        samples.push({
          map,
          x: 32 * square[0] + (at % 32),
          z: 32 * square[1] + (at >> 5),
          to: to.get(at),
          from: first,
        });
      }
    }
  }
  return { samples, items };
}
