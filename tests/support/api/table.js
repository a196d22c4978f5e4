/**
 * One sound call of everything that the package exports, for the tests that spoil each call in turn.
 *
 * A row is a function that gives the arguments, or a list of rows, or an object with:
 * - `args(own)`, where `own(handle)` has a handle disposed of afterwards;
 * - `use(result)`, for work that the call puts off;
 * - `prepare(result)`, which comes before each member;
 * - `members`, which gives `(result, own, args) => arguments` or a list of those, for each method or setter of the result;
 * - `state(result)`, which a failed method must leave as it was;
 * - `isCostly`, if it takes milliseconds to stage.
 */
import { treeGlb } from "../models.js";
import { writeTiff } from "../tiff-writer.js";
import { RAPIER_ADAPTER, THREE_ADAPTER } from "./adapters.js";
import { EDITOR } from "./editor.js";
import { HANDLES } from "./handles.js";
import { asset, field, ignore, importOptions, packed, png, tiled } from "./inputs.js";
import { INSTANCES } from "./instances.js";
import { archive, MAPLIBRE_ADAPTER, PYRAMIDS } from "./maps.js";
import { PLAIN } from "./plain.js";
import { PLANET } from "./planet.js";
import { PLANTS } from "./plants.js";
import { SOIL } from "./soil.js";
import { WORLD_FILES } from "./world-files.js";
import { DESCRIBE_WORLD } from "./world-reading.js";
import { OPEN_WORLD } from "./world-stream.js";

const tiff = writeTiff(Float32Array.of(1, 2, 3, 4), { width: 2 });
const tree = treeGlb({ leaves: 40, rings: 3 });
const placedField = () => ({
  ...field(),
  geo: { crs: "EPSG:32632", bounds: [5e5, 5e6, 5e5 + 80, 5e6 + 80] },
});
const image = (width, height) => ({ width, height, data: new Uint8Array(4 * width * height) });
const lists = () => ({ ignore: ["lfs_pointer"], include: ["**"], exclude: ["x"], shard: [1, 1] });

export const TABLE = {
  terrane: {
    ...PLAIN,
    ...HANDLES,
    ...EDITOR,
    ...INSTANCES,
    ...PLANTS,
    ...PYRAMIDS,
    ...WORLD_FILES,
    openWorld: OPEN_WORLD,
    readTerrain: [() => [tiff, importOptions()], () => [png(), importOptions()], () => [packed(), {}]],
    openSource: [
      {
        args: () => [field(), { workers: 0 }],
        members: { read: () => [{ rect: { x0: 1, z0: 0, x1: 5, z1: 4 }, step: 2 }] },
      },
      { args: () => [tiff, { heightmap: { size: 8 } }], use: (source) => source.read(), isCostly: true },
    ],
    describeWorld: DESCRIBE_WORLD,
    findSource: {
      args: () => ["https://tiles.invalid/a", { format: "png", fetch: async () => new Response(png()) }],
      members: { open: () => [{ isCropped: true }] },
    },
    findTerrain: {
      args: () => [png(), { name: "a.png", format: "png" }],
      members: { bytes: () => [], format: () => [], sidecars: () => [], tiles: () => [] },
    },
    explain: () => [{ message: "a", reason: "b", option: "c", advice: "{d}", remedies: ["d"] }, String],
    matchTemplate: () => ["h_{x}_{z}.png", "h_1_2.png", { loose: true }],
    packGroundTexture: () => [
      { name: "grass", color: "#336699" },
      { color: image(2, 3), normal: image(4, 4), roughness: image(9, 1), height: image(1, 1) },
      { resolution: 4, colorSpace: "linear" },
    ],
    decodeText: () => [Uint8Array.of(0xff, 0xfe, 65, 0)],
    writeTerrain: [
      { args: () => [placedField(), "a.tif", { maps: "rgba", fill: 1, onNote: ignore }], isCostly: true },
      {
        args: () => [asset(), "a.raw", { preset: "unity", side: 33, tiles: [2, 1], fillHoles: false }],
        isCostly: true,
      },
    ],
    decodeImage: () => [png()],
    encodeImage: () => [{ width: 2, height: 1, data: new Uint8Array(8) }],
    readModel: () => [tree, { name: "a", height: 3, maxTriangles: 900, onNote: ignore }],
    readMask: () => [png(), { resolution: 5, resolutionZ: 4 }, { channel: "red", invert: true }],
    readSplatMaps: () => [[png(), png()], asset(), { onNote: ignore }],
    crsToWkt: () => ["EPSG:2056"],
  },
  "terrane/geotiff": { readGeoTiff: () => [tiff, importOptions()] },
  "terrane/presets": {
    landscapeOf: { args: () => ["hills"], members: { layers: () => [Number] } },
    makeLandscape: () => ["hills", { resolution: 9 }],
    groundMaterial: () => ["snow", { resolution: 16, color: "#e0e0e0" }],
    groundLayer: () => ["snow"],
    groundMaterialOf: () => [{ materialRef: "terrane:snow" }],
    presetTextures: () => [{ materialRef: "terrane:snow" }],
    makePlant: () => ["flowers", { seed: 2 }],
    fitEngine: () => [asset(), "unity", { side: 33, tiles: 1, onNote: ignore }],
  },
  "terrane/soil": SOIL,
  "terrane/planet": PLANET,
  "terrane/validate": {
    validate: [
      () => tiled({ ...lists(), overview: true, onTerrain: ignore }),
      () => [[packed(), png()], { heightmap: { min: 0, max: 900 }, overview: true, onTerrain: ignore }],
      () => [archive, { pyramid: { maxZoom: 2 }, workers: 0 }],
      () => [packed(), { against: png(), tolerance: 1, expectRange: [0, 900], requireCoverage: true }],
    ],
    diffTerrains: () => [packed(), packed(), { tolerance: 1, align: "place", picture: 16 }],
  },
  "terrane/three": THREE_ADAPTER,
  "terrane/rapier": RAPIER_ADAPTER,
  "terrane/maplibre": MAPLIBRE_ADAPTER,
};
