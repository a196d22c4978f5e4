/** Tuned JavaScript from a tile's codes to a mesh. They make new arrays, unless they are given an old mesh to fill. */
import { fillIndices } from "./chunk-loops.js";

/** The engine compiles a constant into the loops, so another size is another instance of this module: import it with `?side=257`. */
const SIDE = Number(new URL(import.meta.url).searchParams.get("side") ?? 129);
const COUNT = SIDE * SIDE;

const linear = (hex) => [16, 8, 0].map((shift) => ((((hex >> shift) & 255) / 255 + 0.055) / 1.055) ** 2.4);
const [GRASS, ROCK, SNOW] = [0x4a7a3a, 0x6a6a66, 0xe8ecf2].map(linear);

/** What is the same in every tile is shared, and `owning` copies it. Borders are one-sided: it never mends them, and has no skirts. */
export function tileLoops({ chunkSize, height: { max } }, [, { auto: rock }, { auto: snow }]) {
  const [step, metres] = [chunkSize / (SIDE - 1), max / 65535];
  const indices = fillIndices(new (COUNT > 65535 ? Uint32Array : Uint16Array)(6 * (SIDE - 1) ** 2), SIDE);
  const placeOf = (vertex, axis) => (axis ? Math.floor(vertex / SIDE) : vertex % SIDE);
  const flat = new Float32Array(3 * COUNT).map(
    (_, i) => placeOf(Math.floor(i / 3), i % 3) * step - chunkSize / 2,
  );
  const uvs = new Float32Array(2 * COUNT).map((_, i) => placeOf(i >> 1, i % 2) / (SIDE - 1));
  const [up, upSquared] = [(2 * step) / metres, ((2 * step) / metres) ** 2];

  function fill(codes, positions, normals) {
    for (let row = 0, at = 0; row < SIDE; row++) {
      const north = row > 0 ? -SIDE : 0,
        south = row < SIDE - 1 ? SIDE : 0,
        scaleZ = north && south ? 1 : 2;
      let own = codes[row * SIDE];
      let west = 2 * own - codes[row * SIDE + 1];
      for (let i = row * SIDE, last = i + SIDE - 1; i <= last; i = (i + 1) | 0, at = (at + 3) | 0) {
        const east = i < last ? codes[(i + 1) | 0] : 2 * own - west;
        const slopeX = west - east,
          slopeZ = (codes[(i + north) | 0] - codes[(i + south) | 0]) * scaleZ;
        const unit = 1 / Math.sqrt(slopeX * slopeX + slopeZ * slopeZ + upSquared);
        positions[(at + 1) | 0] = own * metres;
        normals[at] = slopeX * unit;
        normals[(at + 1) | 0] = up * unit;
        normals[(at + 2) | 0] = slopeZ * unit;
        west = own;
        own = east;
      }
    }
  }

  function shape(codes) {
    const mesh = { positions: flat.slice(), normals: new Float32Array(3 * COUNT), indices };
    fill(codes, mesh.positions, mesh.normals);
    return mesh;
  }

  const kept = { ...shape(new Uint16Array(COUNT)), indices: indices.slice() };
  function reusing(codes) {
    kept.positions.set(flat);
    kept.indices.set(indices);
    fill(codes, kept.positions, kept.normals);
    return kept;
  }

  /** For a caller that shares the indices, and knows that the x and z are right already. */
  function refilled(codes) {
    fill(codes, kept.positions, kept.normals);
    return kept;
  }

  function painted(codes, old) {
    const mesh = old ?? shape(codes);
    const { positions, normals } = mesh;
    // Its x and z, and its fourth weights, are right already.
    if (old) fill(codes, positions, normals);
    const { colors = new Float32Array(3 * COUNT), weights = new Float32Array(4 * COUNT) } = mesh;
    const [[grassR, grassG, grassB], [rockR, rockG, rockB], [snowR, snowG, snowB]] = [GRASS, ROCK, SNOW];
    const [slopeMin, heightMin, rate] = [rock.slopeMin, snow.heightMin, 1 / (0.1 * snow.heightMin + 1)];
    for (let at = 0, four = 0; at < 3 * COUNT; at = (at + 3) | 0, four = (four + 4) | 0) {
      const steep = 1 + (1 - normals[(at + 1) | 0] - slopeMin) * 10,
        high = 1 + (positions[(at + 1) | 0] - heightMin) * rate;
      const white = high <= 0 ? 0 : high >= 1 ? 1 : high * high * (3 - 2 * high);
      const grey = (steep <= 0 ? 0 : steep >= 1 ? 1 : steep * steep * (3 - 2 * steep)) * (1 - white);
      const green = 1 - white - grey;
      colors[at] = green * grassR + grey * rockR + white * snowR;
      colors[(at + 1) | 0] = green * grassG + grey * rockG + white * snowG;
      colors[(at + 2) | 0] = green * grassB + grey * rockB + white * snowB;
      weights[four] = green;
      weights[(four + 1) | 0] = grey;
      weights[(four + 2) | 0] = white;
    }
    return { ...mesh, colors, weights, uvs };
  }

  const owning = (codes) => ({ ...painted(codes), indices: indices.slice(), uvs: uvs.slice() });

  return { reusing, refilled, shape, painted, owning };
}
