/** Textures, layers that have every kind of detail, and models of trees. */
import { makeTerrainAsset } from "terrane";
import { PNG } from "pngjs";
import { fieldOfCodes } from "./codes.js";
import { Gltf } from "./gltf-writer.js";
import { seeded } from "./random.js";

/** A PNG of noise, so it takes four bytes a pixel. */
export function noisePng(seed, side = 2) {
  const random = seeded(seed);
  const data = Buffer.from(Array.from({ length: 4 * side * side }, () => random.integer(0, 255)));
  return new Uint8Array(PNG.sync.write({ width: side, height: side, data }));
}

/** Upright, and facing south. */
export const card = (width = 1, height = 2) => ({
  positions: Float32Array.of(-width / 2, 0, 0, width / 2, 0, 0, -width / 2, height, 0, width / 2, height, 0),
  normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
  indices: Uint16Array.of(0, 1, 2, 2, 1, 3),
  uvs: Float32Array.of(0, 1, 1, 1, 0, 0, 1, 0),
});

/** It has three different images, of `side` pixels a side, and a copy of one. */
export function detailedLayer(side = 2) {
  const [bark, bumps, leaf] = [1, 2, 3].map((seed) => noisePng(seed, side));
  const wood = { name: 'b"ark', color: [0.5, 0.25, 0], roughness: 0.75, metalness: 0.125 };
  const leaves = { textures: { color: leaf }, alphaCutoff: 0.4, doubleSided: true, flutter: 0.5 };
  return {
    name: "oak",
    proto: card(),
    instanced: true,
    parts: [
      { triangles: 1, material: { ...wood, textures: { color: bark, normal: bumps, roughness: bumps } } },
      { triangles: 1, material: leaves },
    ],
    levels: [
      {
        proto: card(1.5),
        parts: [{ triangles: 2, material: { textures: { color: leaf.slice() } } }],
        distance: 20,
      },
      {
        proto: { ...card(2), indices: Uint32Array.of(0, 1, 2), colors: new Float32Array(12) },
        distance: 45.5,
      },
    ],
    impostorDistance: 90,
    cullDistance: Infinity,
    wind: 0.25,
  };
}

export const coverLayer = () => ({
  name: "grass",
  proto: card(0.1, 0.3),
  cover: {
    density: 20,
    where: { slopeMax: 0.2, on: ["turf", 1] },
    seed: 'a"ß',
    scale: [0.5, 1],
    clumping: 0.5,
  },
});

export const instancesAt = (...places) => places.flatMap(([x, z]) => [x, 0, z, 1, 0, 1, 1, 1, 0, 0]);

/** Its ground has one image of its own, and shares one with its trees. */
export function detailedAsset(side = 2) {
  const textures = { color: noisePng(4, side), height: noisePng(1, side) };
  return makeTerrainAsset({
    ...fieldOfCodes(9, 9, () => 0, { size: 64, sizeZ: 64, height: 10, base: 0 }),
    surface: { layers: [{ name: "turf", textures }, { name: "soil" }] },
    layers: [
      { name: "plain", proto: card(), instances: instancesAt([0, 0]) },
      { ...detailedLayer(side), instances: instancesAt([-9, 3], [4, 20], [11, -7]) },
      { ...coverLayer(), instances: [] },
    ],
  });
}

/** A sheet of quads from `pointOf(u, v)`, with no normals. */
export function sheet(columns, rows, pointOf, mesh = { positions: [], uvs: [], indices: [] }) {
  const first = mesh.positions.length / 3;
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const at = first + row * (columns + 1) + column;
      mesh.positions.push(...pointOf(column / columns, row / rows));
      mesh.uvs.push(column / columns, row / rows);
      if (row < rows && column < columns)
        mesh.indices.push(at, at + 1, at + columns + 1, at + 1, at + columns + 2, at + columns + 1);
    }
  }
  return mesh;
}

/** A trunk of 7 m, and square leaves that face every way within a ball of 3 m round its top. */
export function treeGlb({ leaves = 600, leafSize = 0.5, isCutOut = true, rings = 24, radius = 0.15 } = {}) {
  const [gltf, random] = [new Gltf(), seeded(5)];
  const turn = (u) => 2 * Math.PI * (u % 1);
  const trunk = sheet(rings, rings, (u, v) => [
    radius * Math.sin(turn(u)),
    7 * v,
    radius * Math.cos(turn(u)),
  ]);
  let crown;
  for (let i = 0; i < leaves; i++) {
    const [yaw, pitch, spin, up] = [turn(random()), turn(random()), turn(random()), 2 * random() - 1];
    const [reach, out] = [3 * Math.cbrt(random()), Math.sqrt(1 - up * up)];
    const centre = [reach * out * Math.cos(spin), 7 + reach * up, reach * out * Math.sin(spin)];
    const across = [Math.cos(yaw), 0, Math.sin(yaw)];
    const along = [-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    const pointOf = (u, v) =>
      centre.map((at, k) => at + leafSize * ((u - 0.5) * across[k] + (v - 0.5) * along[k]));
    crown = sheet(1, 1, pointOf, crown);
  }
  const textured = (seed) => ({
    pbrMetallicRoughness: { baseColorTexture: gltf.texture(noisePng(seed)), metallicFactor: 0 },
  });
  gltf.node([
    gltf.primitive(trunk, { name: "bark", ...textured(1) }),
    gltf.primitive(crown, {
      name: "leaves",
      doubleSided: true,
      ...(isCutOut && { ...textured(3), alphaMode: "MASK" }),
    }),
  ]);
  return gltf.glb();
}
