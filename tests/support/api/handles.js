/** The rows of the main entry's handles, and of its functions that read from somewhere. */
import { asset, field, ignore, matrix, tiled } from "./inputs.js";

export const none = () => [];
export const point = () => [1, 1];
export const ray = () => [[1, 2000, 1], [0, -1, 0], 1e4];

const viewpoint = () => ({
  x: 0,
  y: 9000,
  z: 0,
  viewHeight: 100,
  pixelError: 2,
  scale: [1, 2, 1],
  viewProjection: [0.001, 0, 0, 0, 0, 0, 0.0001, 0, 0, 0.001, 0, 0, 0, 0, 0, 1],
});

/** A tile is known by its identity, so it is kept from passing for plain data whose parts are spoilt. */
export const firstTile = (stream) => Object.setPrototypeOf(stream.resident[0], null);

export const STREAM = {
  borrowMesh: (stream) => [firstTile(stream)],
  idle: none,
  on: () => ["load", ignore],
  retry: none,
  heightAt: point,
  normalAt: point,
  raycast: ray,
};

/** Throws what a stream only reports. */
export async function settled(stream, camera) {
  stream.update(camera);
  await stream.idle();
  if (stream.failed.length > 0) throw stream.failed[0].error;
}

export const HANDLES = {
  init: () => [new Uint8Array(8)],
  memoryUsage: none,
  TerrainQuery: [
    {
      args: () => [[{ asset: asset(), matrix: matrix() }], () => 1, { interpolation: "bilinear" }],
      use: (query) => [query.heightAt(1, 1), query.biomeAt(1, 1), query.waterAt(1, 1)],
      state: (query) => query.heightAt(1, 1),
      members: {
        heightAt: point,
        heightsAt: () => [Float64Array.of(1, 1, 2, 2), new Float32Array(2)],
        normalAt: point,
        biomeAt: point,
        waterAt: point,
        surfaceAt: point,
        raycast: [ray, () => [...ray(), { instances: ["pines"] }]],
        refresh: none,
      },
    },
    { args: () => [() => [{ asset: field() }]], use: (query) => query.raycast(...ray()) },
  ],
  createMesher: {
    args: () => [asset()],
    state: (mesher) => mesher.select(viewpoint()),
    members: {
      withMesh: [
        () => [0, 0, 0, { colors: "rgba", uvs: true, targets: true }, ignore],
        () => [0, 0, 1, { compact: true, skirts: false, group: 2 }, ignore],
      ],
      indices: () => [0, 0, 1, { skirts: true }],
      revision: () => [0, 0, { group: 2 }],
      maps: [() => [0, 0, 0], () => [0, 0, 2, { group: 2 }]],
      select: () => [{ ...viewpoint(), fov: 50 }, { groups: true }],
      selectBoxes: () => [{ ...viewpoint(), span: 90 }, Float64Array.of(0, 0, 0, 1, 1, 1), 20],
      refresh: none,
    },
  },
  openTerrain: {
    isCostly: true,
    args: () => tiled({ onNote: ignore }),
    use: (stream) => settled(stream, { x: 1, y: 0, z: 1 }),
    members: {
      ...STREAM,
      update: () => [{ x: 20, y: 0, z: 1 }],
      surfaceAt: point,
      mapLevel: (stream) => [
        firstTile(stream),
        { x: 1, y: 900, z: 1, fov: 50, viewHeight: 99, pixelError: 3 },
      ],
      maps: (stream) => [firstTile(stream), 1],
      toProjected: point,
      fromProjected: point,
    },
  },
  loadHeightfield: () => tiled({ region: { x0: 0, z0: 0, x1: 1, z1: 0 }, onProgress: ignore }),
};
