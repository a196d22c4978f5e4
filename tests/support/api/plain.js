/** The rows of the main entry's functions on plain data. */
import * as terrane from "terrane";
import { complete } from "../descriptors.js";
import { bytesOf, colorOf, gridOf, land } from "../imports.js";
import { coverLayer, detailedAsset, detailedLayer } from "../models.js";
import { RGB, writePng } from "../png-writer.js";
import { makeWebp } from "../webp.js";
import * as sound from "./inputs.js";

const { asset, colors, copies, field, grid, ignore, importOptions, instance, matrix, mesh, rect } = sound;

const detailed = copies(detailedAsset);
const detailedInput = copies(() => {
  const { resolution, size, height, heights, surface } = detailed();
  const layers = [detailedLayer(), coverLayer()].map((layer) => ({ ...layer, instances: [] }));
  return { resolution, size, height, heights, surface, layers };
});
const detailedFile = copies(() => terrane.packTerrain(detailed()));

const encoded = (x, y) => colorOf(100_000 + 40 * (x + y * y));
const [webp, rgbPng] = [
  await makeWebp(9, 9, encoded),
  writePng({ width: 9, height: 9, type: RGB, depth: 8, pixelOf: encoded }),
];
const raw = bytesOf(gridOf(Int16Array, 9, 9, (x, z) => 200 * land(x, z)));
const asc = copies(() => terrane.writeHeightmap(field(), { format: "asc" }));
const json = copies(() => JSON.parse(terrane.terrainToJson(field())));
const oneChunk = () => ({ ...asset(), chunkRes: 9, layers: asset().layers.slice(1) });
const metreGrid = () => ({
  resolution: [4, 3],
  origin: [-3, -2],
  step: [2, 2],
  metres: new Float32Array(12),
});
const image = () => ({ width: 3, height: 2, samples: Uint16Array.of(1, 2, 3, 4, 5, 6) });

function assetInput() {
  const { layers, ...rest } = asset();
  const { name, proto, castShadow, doubleSided, collider, fade } = layers[0];
  return {
    ...rest,
    layers: [{ name, proto, castShadow, doubleSided, collider, fade, instances: instance() }],
  };
}

const world = () => ({
  query: () => [[7, { asset: "a", enabled: true }]],
  worldMatrix: matrix,
  isEnabled: () => true,
});
const writer = { args: () => [instance()], members: { "()": () => [1, 2, 3, [0, 0, 0, 0], 1] } };

const FIELDS = {
  isEmptyRect: () => [rect()],
  growRect: () => [rect(), [9, 9], 1],
  isValidRect: () => [rect(), 9],
  gridStep: () => [grid(), "z"],
  gridToLocal: () => [grid(), 1, 2],
  sampleHeight: () => [field(), 0.5, 1],
  sampleNormal: () => [field(), 0.5, 1],
  heightNormal: () => [field(), 1, 2],
  sliceRect: () => [field().heights, 9, rect(), new Float32Array(6)],
  writeRect: () => [field().heights, 9, rect(), new Float32Array(6)],
  measureHeightfield: () => [field()],
  sampleMetres: () => [field(), metreGrid(), rect()],
  edgeWalls: () => [metreGrid(), -5],
  heightsFromMetres: () => [field(), rect(), new Float64Array(6)],
  occupiedRange: () => [asset()],
  surfaceMap: () => [asset(), { maxSize: 8 }],
  surfaceMapPng: () => [asset(), { maxSize: 8 }],
  thinSamples: () => [field().heights, 9, rect(), 2],
  generateHeightfield: () => [
    {
      resolution: [5, 4],
      size: [8, 9],
      origin: [1, 2],
      island: 0.5,
      islandCenter: [0, 0],
      islandRadius: [3, 4],
    },
  ],
  regridTerrain: () => [asset(), { crop: rect(), pad: [1, 0, 2, 0], flipX: true, resolution: [5, 6] }],
  fillHoles: () => [field(), {}],
};

const FILES = {
  redactUrl: () => ["https://me:secret@example.com/a.png?key=secret"],
  decodePng16: () => [sound.png()],
  encodePng16: () => [image()],
  detectFormat: [() => [raw, { name: "a.raw" }], () => [webp]],
  readHeightmap: [
    () => [sound.png(), importOptions()],
    () => [rgbPng, { format: "terrain-rgb" }],
    () => [webp, { format: "terrain-rgb" }],
    () => [raw, { format: "raw", width: 9, sampleType: "int16" }],
    () => [asc(), { groundUnit: "degree" }],
  ],
  writeHeightmap: ["png", "r16", "r32", "asc"].map((format) => () => [field(), { format }]),
  packTerrain: [() => [asset()], () => [asset(), { exact: true }]],
  unpackTerrain: [() => [sound.packed()], () => [detailedFile()]],
  terrainToJson: () => [field()],
  terrainFromJson: [() => [json()], () => [JSON.stringify(json())]],
  shadedRelief: () => [asset(), { maxSize: 8 }],
  shadedReliefPng: () => [field(), { maxSize: 8 }],
  toGlb: [() => [asset(), { maxError: 1 }], () => [asset(), { layers: "instanced" }]],
  parseDescriptor: [() => [complete(), {}], () => [JSON.stringify(complete())]],
  tileTerrain: {
    args: () => [asset(), { tileResolution: 9 }],
    use: (set) => [...set].map((file) => file.bytes()),
  },
};

const MESHES = {
  defaultChunkRes: () => [[9, 17]],
  chunkCount: () => [9, 5, "z"],
  chunkOrigin: () => [grid(), 1, 1, 5],
  chunkWorldSize: () => [grid(), 5, "x"],
  chunkAt: () => [grid(), 1, 1, 5],
  rectToChunks: () => [rect(), 9, 5],
  chunkMesh: [
    () => [field(), 1, 0, 5, 1, [1, 2, 3, 4], colors(), { into: mesh(), morph: true }],
    () => [field(), 1, 0, 5, 0, "auto", null, { surface: sound.surface() }],
  ],
  chunkLodError: () => [field(), 1, 0, 5, 1],
  chunkLodDistances: () => [field(), 1, 0, 5, {}],
  chunkLodLevel: () => [[0.5, 2], 1, { cellSize: 1, hasHoles: false }],
  chunkSkirtEdges: () => [field(), 5, 1, {}],
  chunkMorphTargets: () => [field(), 0, 0, 5, 0, mesh(), { into: { positions: new Float32Array(99) } }],
  chunkHeightColumns: () => [{ ...field(), holes: undefined }, 1, 0, 5],
  chunkWaterMesh: () => [asset(), 1, 0, { into: mesh() }],
  adaptiveMesh: [
    () => [field(), { maxError: 9, rect: rect(), colors: colors(), into: mesh() }],
    () => [field(), { maxError: 9, method: "fewest", surface: sound.surface() }],
  ],
};

const ASSETS = {
  makeTerrainAsset: [() => [assetInput()], () => [detailedInput()]],
  terrainAssetBytes: () => [asset()],
  packColors: () => [[0, 0.5, 1]],
  unpackColors: () => [Uint8Array.of(1, 2, 3)],
  packInstances: () => [grid(), instance()],
  unpackInstance: () => [grid(), terrane.packInstances(grid(), instance()), 0],
  bakeLayerChunk: [() => [asset(), 0, 0, 0, 1], (_, a = asset()) => [a, a.layers[0], 0, 0]],
  bakeInstances: () => [sound.proto(), instance(), () => true],
  layerChunkCounts: () => [asset(), 0],
  layerChunkInstances: () => [asset(), 0, 0, 0, { into: { matrices: new Float32Array(999) } }],
  instanceRotator: writer,
  instancePlacer: writer,
  buildTerrainMeshes: () => [oneChunk(), "a"],
  buildTerrainColliders: () => [asset(), "a"],
  terrainMeshIds: () => [asset(), "a"],
  terrainColliderIds: () => [asset(), "a"],
  terrainChunkLayout: () => [asset(), "a"],
  invalidateTerrainRect: () => [asset(), rect()],
  rebuildTerrainRect: () => [oneChunk(), "a", rect()],
  chunkColliderMesh: () => [asset(), 0, 0],
  colliderTriangles: [() => [asset().layers[0]], () => [asset().layers[0].collider]],
  terrainColliderTriangles: () => [asset()],
  sceneTerrains: () => [world(), asset],
  installTerrain: () => [{ set: ignore, keys: () => ["a"], delete: ignore }, "a", oneChunk()],
  "Terrain.create": () => [{ asset: "a" }],
  chunkMeshId: () => ["a", 1, 2, 0],
  layerMeshId: () => ["a", 0, 1, 2, 0],
  chunkColliderId: () => ["a", 1, 2],
  isTerrainMeshId: () => ["a", "b"],
};

export const PLAIN = { ...FIELDS, ...FILES, ...MESHES, ...ASSETS };
