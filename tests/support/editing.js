/** Terrains and brushes for the editor's tests. Samples are a metre apart, and the range is 100 m. */
import { makeTerrainAsset } from "terrane";
import { seeded } from "./random.js";

export const TREE = {
  positions: Float32Array.of(-1, 0, 0, 1, 0, 0, 0, 4, 0),
  normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1),
  indices: Uint16Array.of(0, 1, 2),
};

/** `metres(x, z)` takes local metres. */
export function shaped(columns, rows, metres) {
  const heights = new Float32Array(columns * rows);
  for (let i = 0; i < heights.length; i++)
    heights[i] = metres((i % columns) - (columns - 1) / 2, Math.floor(i / columns) - (rows - 1) / 2) / 100;
  return { resolution: columns, resolutionZ: rows, size: columns - 1, sizeZ: rows - 1, height: 100, heights };
}

export function flat(side) {
  return { resolution: side, size: side - 1, height: 100, heights: new Float32Array(side * side).fill(0.5) };
}

export function hills(columns, rows = columns) {
  return shaped(columns, rows, (x, z) => 50 + 20 * Math.sin(x / 11) * Math.cos(z / 7) + 2 * Math.sin(x + z));
}

/** Hills with a hole, a pond, a surface and 200 trees. */
export function wooded() {
  const [field, random] = [hills(65, 49), seeded(4)];
  const tree = () => [64 * random() - 32, 50, 48 * random() - 24, 1, 0, 1, 1, 1, 0, 0];
  const map = (Type, value) => Type.from(field.heights, (_, i) => value(i % 65, Math.floor(i / 65)));
  return makeTerrainAsset({
    ...field,
    chunkRes: 17,
    holes: map(Uint8Array, (x, z) => Math.hypot(x - 27, z - 22) < 3),
    water: map(Float32Array, (x) => (x < 14 ? 0.4 : -1)),
    surface: { layers: [{ name: "grass" }, { name: "rock", auto: { slopeMin: 0.3 } }, { name: "sand" }] },
    layers: [{ name: "trees", proto: TREE, instances: Array.from({ length: 200 }, tree).flat() }],
  });
}

export const EVERY_TOOL = [
  ...["raise", "lower", "smooth", "flatten", "ramp", "terrace", "noise", "erode", "thermal"].map((tool) => ({
    tool,
  })),
  ...["dry", "hole", "fill", "erase"].map((tool) => ({ tool })),
  { tool: "stamp", image: hills(9, 7), strength: 3 },
  { tool: "color", color: [2, 1, 0], strength: 0.3 },
  { tool: "biome", biome: "moor" },
  { tool: "weights", layer: "sand", strength: 0.3 },
  { tool: "water", level: 55 },
  { tool: "scatter", layer: 0, gap: 2 },
];

export function metresAt({ heights, resolution, resolutionZ = resolution, base = 0, height }, x, z) {
  return base + height * heights[(z + (resolutionZ - 1) / 2) * resolution + x + (resolution - 1) / 2];
}

/** Calls `visit(x, z, index)` for each sample, in local metres. */
export function eachSample({ resolution, resolutionZ = resolution }, visit) {
  for (let i = 0; i < resolution * resolutionZ; i++)
    visit((i % resolution) - (resolution - 1) / 2, Math.floor(i / resolution) - (resolutionZ - 1) / 2, i);
}

/** The samples in which any map that both assets have differs, and those under the instances that only one has. */
export function changedSamples(before, after) {
  const { resolution, resolutionZ, heights } = before;
  const found = [];
  for (const key of ["heights", "holes", "water"]) {
    for (let i = 0; i < heights.length; i++)
      if (before[key][i] !== after[key][i]) found.push([i % resolution, Math.floor(i / resolution)]);
  }
  const [old, fresh] = [before, after].map(({ layers: [{ count, pos }] }) =>
    Array.from({ length: count }, (_, i) => pos.subarray(3 * i, 3 * i + 3).join()),
  );
  for (const place of [...old, ...fresh].filter((each) => old.includes(each) !== fresh.includes(each))) {
    const [x, , z] = place.split(",");
    found.push([(x / 65535) * (resolution - 1), (z / 65535) * (resolutionZ - 1)]);
  }
  return found;
}
