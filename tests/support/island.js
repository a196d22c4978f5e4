/** An island with all that a world can hold, for tests in Node and in the browser. */
import { makeTerrainAsset, memoryStore, writeWorld } from "terrane";
import { seeded } from "./random.js";

export const LAYERS = [
  { name: "grass" },
  { name: "dirt", auto: { heightMax: -1000 } },
  { name: "sand", auto: { heightMax: 12 } },
  { name: "rock", auto: { slopeMin: 0.25 } },
  { name: "snow", auto: { heightMin: 52 } },
];

/** A four-sided cone, 6 m high. */
function tree() {
  const corners = [0, 1, 2, 3].map((i) => [Math.cos((i * Math.PI) / 2), 0, Math.sin((i * Math.PI) / 2)]);
  return {
    positions: Float32Array.from([...corners.flat().map((value) => 1.8 * value), 0, 6, 0]),
    normals: Float32Array.from([...corners.flat(), 0, 1, 0]),
    colors: Float32Array.from({ length: 15 }, (_, i) => [0.02, 0.12, 0.03][i % 3]),
    indices: Uint16Array.of(0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0),
  };
}

/** As shares of the island's sides. The hole and the lake lie across the borders of tiles. */
export const HOLE = [0.51, 0.34];
export const LAKE = [0.34, 0.68];

/**
 * By default its cells are no multiple of a tile's, and longer along z. `heights` are on the lattice that a world keeps, so the
 * two agree exactly.
 */
export function island({ columns = 381, rows = 381, step = [1, 1.25], trees = 600, fade = 0, ...rest } = {}) {
  const [size, sizeZ, count] = [(columns - 1) * step[0], (rows - 1) * step[1], columns * rows];
  const maps = {
    heights: new Float32Array(count),
    holes: new Uint8Array(count),
    biome: new Uint8Array(count),
    water: new Float32Array(count).fill(-1),
    colors: new Uint8Array(3 * count),
  };
  const weights = new Uint8Array(4 * count);
  const onLattice = (height) => Math.round(Math.min(Math.max(height, 0), 1) * 65535) / 65535;
  for (let i = 0; i < count; i++) {
    const [x, z] = [i % columns, Math.floor(i / columns)];
    const [u, v] = [x / (columns - 1), z / (rows - 1)];
    const [fromLake, fromHole] = [LAKE, HOLE].map(([a, b]) => Math.hypot(u - a, v - b));
    const hills = 0.07 * Math.sin(x / 23) * Math.cos(z / 17) + 0.012 * Math.sin(x / 3.1 + z / 4.3);
    const dome = 0.9 * Math.exp(-9 * ((u - 0.5) ** 2 + (v - 0.5) ** 2));
    const basin = Math.min(Math.max((fromLake - 0.05) / 0.05, 0), 1);
    maps.heights[i] = onLattice((dome + hills * dome + 0.02) * basin + 0.25 * (1 - basin));
    maps.holes[i] = Number(fromHole < 0.02);
    maps.biome[i] = u < 0.5 ? 0 : 1;
    if (fromLake < 0.075) maps.water[i] = onLattice(0.29);
    maps.colors.set([118 + 20 * u, 128, 118 + 20 * v], 3 * i);
    if (Math.abs(v - 0.5 - 0.05 * Math.sin(12 * u)) < 0.012) weights.set([55, 200, 0, 0], 4 * i);
  }
  const [random, instances] = [seeded(3), []];
  while (instances.length < 10 * trees) {
    const [x, z] = [random.integer(0, columns - 1), random.integer(0, rows - 1)];
    const i = z * columns + x;
    if (maps.heights[i] < 0.2 || maps.holes[i] || maps.water[i] >= 0) continue;
    const at = [x * step[0] - size / 2, 80 * maps.heights[i] - 4, z * step[1] - sizeZ / 2];
    instances.push(
      ...at,
      random.between(0.7, 1.4),
      random.between(0, 6),
      1,
      random.between(0.8, 1.6),
      1,
      0,
      0,
    );
  }
  const collider = { kind: "box", radius: 0.4, height: 6 };
  return makeTerrainAsset({
    ...{
      resolution: columns,
      resolutionZ: rows,
      size,
      sizeZ,
      base: -4,
      height: 80,
      chunkRes: 65,
      origin: [-100, 40],
    },
    ...maps,
    biomeNames: ["west", "east"],
    seaLevel: onLattice(0.15),
    surface: { layers: LAYERS, weights },
    layers: [{ name: "trees", proto: tree(), instances, collider, fade }],
    ...rest,
  });
}

export async function storeOf(terrain, options = { tileCells: 64 }) {
  const store = memoryStore();
  await writeWorld(terrain, store, options);
  return store;
}

/** The world x and z at shares of an asset's sides. */
export const placeOn = ({ origin, size, sizeZ = size }, [u, v]) => [
  origin[0] + u * size,
  origin[1] + v * sizeZ,
];

export const boundsOf = (asset) => [...placeOn(asset, [0, 0]), ...placeOn(asset, [1, 1])];
