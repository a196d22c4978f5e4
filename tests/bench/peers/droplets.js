/** The editor's hydraulic erosion as a tuned JavaScript loop. It works in place, and has no holes, brush or undo. */

const [LIFE, INERTIA, CAPACITY, PICK_UP, LET_GO, FADING] = [48, 0.3, 7, 0.04, 3, 32];
const TILE = 513;
const SHOWER = 1 << 14;

const across = new Float64Array(16);
/** Spares the calls below from boxing their numbers: x, z, depth, floor and the result. */
const io = new Float64Array(5);

function spreadSmall(heights, side) {
  const x = io[0];
  const z = io[1];
  const floor = io[3];
  const column = x | 0;
  const row = z | 0;
  const u = x - column;
  const v = z - row;
  const scale = io[2] / 16;
  let sum = 0;
  for (let j = 0, at = (row - 1) * side + column - 1; j < 4; j++, at += side) {
    const down = scale * (2 - Math.abs(j - 1 - v));
    let h0 = heights[at] + down * (1 - u);
    let h1 = heights[at + 1] + down * (2 - u);
    let h2 = heights[at + 2] + down * (1 + u);
    let h3 = heights[at + 3] + down * u;
    sum += 4 * down;
    if (scale < 0) {
      if (h0 < floor) sum -= h0 - (h0 = heights[at] < floor ? heights[at] : floor);
      if (h1 < floor) sum -= h1 - (h1 = heights[at + 1] < floor ? heights[at + 1] : floor);
      if (h2 < floor) sum -= h2 - (h2 = heights[at + 2] < floor ? heights[at + 2] : floor);
      if (h3 < floor) sum -= h3 - (h3 = heights[at + 3] < floor ? heights[at + 3] : floor);
    }
    heights[at] = h0;
    heights[at + 1] = h1;
    heights[at + 2] = h2;
    heights[at + 3] = h3;
  }
  io[4] = sum;
}

function spreadLarge(heights, side, size) {
  const floor = io[3];
  const column = io[0] | 0;
  const row = io[1] | 0;
  const back = 2 * size - 1;
  const width = 4 * size;
  const scale = io[2] / (width * width);
  for (let i = 0; i < width; i++) across[i] = scale * (2 * size - Math.abs(i - back - (io[0] - column)));
  let sum = 0;
  for (let j = 0, at = (row - back) * side + column - back; j < width; j++, at += side) {
    const down = 2 * size - Math.abs(j - back - (io[1] - row));
    if (scale >= 0) {
      for (let i = 0; i < width; i++) heights[at + i] += across[i] * down;
      continue;
    }
    for (let i = 0; i < width; i++) {
      const height = heights[at + i];
      if (height <= floor) continue;
      const lowered = height + across[i] * down;
      const next = lowered < floor ? floor : lowered;
      heights[at + i] = next;
      sum += next - height;
    }
  }
  io[4] = scale >= 0 ? io[2] : sum / (size * size);
}

/** One droplet from (io[0], io[1]). It ends where its footprint would leave the grid. */
function fall(heights, side, size) {
  const back = size >> 1;
  const span = 2 * back + 1;
  const low = 2 * size;
  const high = side - 1 - 2 * size;
  let [x, z] = [io[0], io[1]];
  if (x < low || z < low || x >= high || z >= high) return;
  let headingX = 0;
  let headingZ = 0;
  let load = 0;
  let last = 0;
  for (let life = LIFE + 1; life > 0; life--) {
    const column = x | 0;
    const row = z | 0;
    const at = (row - back) * side + column - back;
    const u = (x - column + back) / span;
    const v = (z - row + back) / span;
    const a = heights[at];
    const d = heights[at + span * side];
    const northern = heights[at + span] - a;
    const southern = heights[at + span * side + span] - d;
    const upper = a + northern * u;
    const gradientZ = d + southern * u - upper;
    const gradientX = northern + (southern - northern) * v;
    const height = upper + gradientZ * v;
    if (life <= LIFE) {
      const drop = last > height ? last - height : 0;
      const excess = load - drop * (life < FADING ? life : FADING) * (CAPACITY / FADING);
      io[2] = excess * (excess < 0 ? PICK_UP : LET_GO / (life + LET_GO));
      io[3] = height;
      if (size === 1) spreadSmall(heights, side);
      else spreadLarge(heights, side, size);
      load -= io[4];
    }
    io[0] = x;
    io[1] = z;
    last = height;
    const inertia = INERTIA * Math.sqrt(gradientX * gradientX + gradientZ * gradientZ);
    headingX = headingX * inertia - gradientX;
    headingZ = headingZ * inertia - gradientZ;
    const length = Math.sqrt(headingX * headingX + headingZ * headingZ);
    if (length <= 1e-15) break;
    x += size * (headingX /= length);
    z += size * (headingZ /= length);
    if (x < low || z < low || x >= high || z >= high) break;
  }
  io[2] = load;
  io[3] = 0;
  spreadLarge(heights, side, size);
}

/** Like the editor's, each shower crosses one tile from north to south, which keeps it in the cache. */
export function erodeInJavaScript(heights, side, droplets, random) {
  const tiles = Math.ceil(side / TILE);
  const width = side / tiles;
  for (const [size, share] of [
    [4, 1 / 32],
    [2, 5 / 32],
    [1, 26 / 32],
  ]) {
    const showers = tiles ** 2 * Math.ceil((droplets * share * size * size) / (tiles ** 2 * SHOWER));
    const count = Math.round((droplets * share) / showers);
    for (let shower = 0; shower < showers; shower++) {
      for (let i = 0; i < count; i++) {
        io[0] = width * ((shower % tiles) + random());
        io[1] = width * ((Math.floor(shower / tiles) % tiles) + (i + random()) / count);
        fall(heights, side, size);
      }
    }
  }
}
