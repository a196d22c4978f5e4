/** The terrain that is drawn, and how a change to the whole of it is noticed. */
import {
  chunkMesh,
  chunkWaterMesh,
  DEFAULT_CHUNK_RES,
  layerChunkInstances,
  type EditableTerrain,
  type Heightfield,
  type MeshData,
  type Rect,
  type Surface,
  type SurfaceLayer,
  type TerrainAsset,
} from "terrane";
import { object, refuse } from "../checks.js";

/** An asset on the same arrays, with defaults for what the terrain lacks. */
export function asAsset(terrain: EditableTerrain): TerrainAsset {
  const layers = object(terrain, "asset").layers ?? [];
  if (!Array.isArray(layers)) refuse(layers, "layers", "an array");
  return {
    ...terrain,
    chunkRes: terrain.chunkRes ?? DEFAULT_CHUNK_RES,
    colors: terrain.colors ?? null,
    biome: null,
    biomeNames: [],
    water: terrain.water ?? null,
    seaLevel: terrain.seaLevel ?? -1,
    layers: Array.from(layers, (layer, index) => object(layer, `layers[${index}]`)),
  };
}

/** Has the library check the grid and the arrays now, rather than in the middle of a frame. */
export function checkAsset(asset: TerrainAsset): void {
  const oneCell = 2;
  chunkMesh(asset, 0, 0, oneCell, 0, 0, asset.colors, { surface: asset.surface });
  chunkWaterMesh({ ...asset, chunkRes: oneCell }, 0, 0);
  for (const index of asset.layers.keys()) layerChunkInstances(asset, index, 0, 0);
}

function protoArrays(proto: Partial<MeshData> | undefined): unknown[] {
  return [proto?.positions, proto?.normals, proto?.indices, proto?.uvs, proto?.colors];
}

/** Layers are small, so changes within them are noticed too. A malformed surface is for `checkAsset` to refuse. */
function surfaceParts(surface: Partial<Surface> | undefined): unknown[] {
  const layers = Array.isArray(surface?.layers) ? surface.layers : [];
  // An image goes by its identity.
  const images = layers.flatMap((layer: Partial<SurfaceLayer> | null) =>
    Object.values({ ...layer?.textures }),
  );
  const text = JSON.stringify(layers, (key, value: unknown) => (key === "textures" ? undefined : value));
  return [surface, surface?.weights, surface?.weightLayers, surface?.layers, ...layers, text, ...images];
}

/** All that every chunk depends on. While these stay the same, only edits in place can make a mesh stale. */
export function identityOf(asset: TerrainAsset): unknown[] {
  const { resolution, resolutionZ, size, sizeZ, base, height, chunkRes, origin, seaLevel } = asset;
  const scalars = [
    resolution,
    resolutionZ,
    size,
    sizeZ,
    base,
    height,
    chunkRes,
    origin?.[0],
    origin?.[1],
    seaLevel,
  ];
  const arrays = [asset.heights, asset.holes, asset.colors, asset.water];
  return [
    ...scalars,
    ...arrays,
    ...surfaceParts(asset.surface),
    ...asset.layers.flatMap((layer) => [
      layer,
      layer.proto,
      layer.parts,
      layer.instanced,
      ...protoArrays(layer.proto),
    ]),
  ];
}

export function resolutionOf({ resolution, resolutionZ }: Heightfield): [x: number, z: number] {
  return [resolution, resolutionZ ?? resolution];
}

export function sizeOf({ size, sizeZ }: Heightfield): [x: number, z: number] {
  return [size, sizeZ ?? size];
}

/** Where sample (0, 0) lies in the object's own space. */
export function cornerOf(terrain: Heightfield): [x: number, z: number] {
  const [width, depth] = sizeOf(terrain);
  return terrain.origin ?? [-width / 2, -depth / 2];
}

export function wholeRect(terrain: Heightfield): Rect {
  const [columns, rows] = resolutionOf(terrain);
  return { x0: 0, z0: 0, x1: columns - 1, z1: rows - 1 };
}
