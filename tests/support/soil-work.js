/** Edits of a soil terrain, each made from numbers in 0..1. native/support/soil_work.c does the same. */

const soilOf = (density, friction, cohesion, hardness, bulking, wet) => ({
  ...{ density, friction, cohesion, hardness, bulking, wet },
  bearing: 0,
});
export const SOILS = {
  sand: soilOf(1600, 34, 0, 4e4, 1.12, { cohesion: 900, density: 2000 }),
  clay: soilOf(1700, 20, 5e3, 2e5, 1.3, { cohesion: 1e3, density: 2000 }),
  rock: soilOf(2600, 42, 5e6, 5e7, 1.6),
};
export const LAYERS = { rock: 1, clay: 1.5, sand: 0.7 };

export function workSite({ SoilLibrary, Terrain }) {
  return new Terrain({
    ...{ nx: 12, nz: 9, tile: 4, reach: 3, cell: 0.7, base: -0.3 },
    soils: new SoilLibrary(SOILS),
    strata: Object.entries(LAYERS).map(([soil, thickness]) => ({ soil, thickness })),
    waterTable: (x, z) => 2 + x / 16 - z / 32,
  });
}

/** Does the edit that eight numbers choose. Gives its name, its result, and what it was made from. */
export function work(ground, [kind, u, v, w, a, b, c, d]) {
  const [x, z, size, flag] = [10 * u - 1, 8 * v - 1, 1.5 * w, d < 0.5];
  const soil = Object.keys(SOILS)[Math.floor(3 * c)];
  const footprint = flag ? { centre: [x, z], radius: size } : { box: [x, z, x + size, z + size] };
  const [name, ...parameters] = [
    ["dig", { footprint, depth: 2 * a, tool: { power: 1e6 * b, reach: 1e6 }, dt: 1 }],
    ["dump", [x, z], [{ soil, loose: a }]],
    ["fill", { footprint, soil, height: 4 * a, loose: b < 0.5 }],
    ["level", { footprint, height: 4 * a - 0.5, soil }],
    ["compact", footprint],
    ["wet", footprint, flag ? a : 0],
    ["excavate", { centre: [x, z], radius: size, depth: a, throw: b, reachOuter: 2 }],
    ["tunnel", { from: [x, 3 * a, z], to: [x + 1, 3 * b, z + size], radius: 0.4 }],
    ["addLayer", Math.floor(12 * u), Math.floor(9 * v), soil, 2 * a, flag],
    ["slump", Math.floor(6 * a)],
  ][Math.floor(10 * kind)];
  return { name, done: ground[name](...parameters), soil, a, b, flag };
}
