/** Every mesh that is derived from an asset, by its id. */
import { growRect } from "../field.js";
import {
  chunkCount,
  chunkLodDistances,
  chunkOrigin,
  LOD_LEVELS,
  rectToChunks,
  type ChunkIndex,
} from "../mesh/chunks.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { markChanged } from "../query/grounds.js";
import { call } from "../runtime/call.js";
import { object, text, optionalArray } from "../runtime/checks.js";
import type { BuiltMesh, Rect } from "../runtime/types.js";
import { fieldArgs, readMesh } from "../runtime/values.js";
import { bakeLayerChunk, LAYER_LOD_STRIDES, layerChunkCounts } from "./bake.js";
import { chunkColliderMesh } from "./colliders.js";
import { chunkColliderId, chunkMeshId, layerMeshId } from "./ids.js";
import { mendRuns } from "./runs.js";
import type { TerrainAsset, TerrainLayer } from "./types.js";
import { layersOf } from "./values.js";

/** A derived mesh, relative to its chunk's origin. */
export interface TerrainMesh {
  id: string;
  data: BuiltMesh;
}

/** One layer's bakes in a chunk. */
export interface TerrainLayerLayout {
  /** Its index in the asset. */
  layer: number;
  name: string;
  /** Its instances in this chunk. */
  count: number;
  /** One for each of `LAYER_LOD_STRIDES` if the layer fades; none if it is `instanced`; otherwise one. */
  meshIds: string[];
  /** Metres from which `meshIds[1]`, `meshIds[2]` are drawn. */
  distances: number[];
  castShadow: boolean;
  doubleSided: boolean;
}

/** What the entities of one chunk are built from. */
export interface TerrainChunkLayout extends ChunkIndex {
  /** The chunk's centre in local metres. */
  origin: [x: number, z: number];
  /** The ground at each level. */
  meshIds: string[];
  /** Metres from which `meshIds[1]`, `meshIds[2]` are drawn. */
  distances: number[];
  /** The layers that have instances here. */
  layers: TerrainLayerLayout[];
  /** Null if nothing here has a proxy. */
  colliderId: string | null;
}

const LEVELS = /* @__PURE__ */ Array.from({ length: LOD_LEVELS }, (_, level) => level);

function resolutionOf(asset: TerrainAsset): [number, number] {
  return [object(asset, "asset").resolution, asset.resolutionZ ?? asset.resolution];
}

function stridesOf(layer: TerrainLayer): readonly number[] {
  if (layer.instanced) return [];
  return layer.fade > 0 ? LAYER_LOD_STRIDES : [1];
}

type Contents = Omit<TerrainChunkLayout, "origin" | "distances">;

/** The ids in each chunk, without reading a height. */
function contents(asset: TerrainAsset, id: string): Contents[] {
  text(id, "id");
  const resolution = resolutionOf(asset);
  const [columns, rows] = [
    chunkCount(resolution, asset.chunkRes, "x"),
    chunkCount(resolution, asset.chunkRes, "z"),
  ];
  const counted = layersOf(asset).map((layer) => ({
    layer,
    counts: layerChunkCounts(asset, layer),
  }));
  return Array.from({ length: columns * rows }, (_, chunk) => {
    const [cx, cz] = [chunk % columns, Math.floor(chunk / columns)];
    const layers = counted.flatMap(({ layer, counts }, li) => {
      const { name, fade, castShadow, doubleSided } = layer;
      const count = counts[chunk] ?? 0;
      if (count === 0) return [];
      const meshIds = stridesOf(layer).map((_, level) => layerMeshId(id, li, cx, cz, level));
      // A quarter as many at twice the distance cover as much of the screen.
      return [
        {
          layer: li,
          name,
          count,
          meshIds,
          distances: meshIds.length > 1 ? [fade, 2 * fade] : [],
          castShadow,
          doubleSided,
        },
      ];
    });
    const collides = layers.some(({ layer }) => asset.layers[layer]?.collider);
    const meshIds = LEVELS.map((level) => chunkMeshId(id, cx, cz, level));
    return { cx, cz, meshIds, layers, colliderId: collides ? chunkColliderId(id, cx, cz) : null };
  });
}

function* renderMeshes(asset: TerrainAsset, id: string, chunks: ChunkIndex[]): Generator<TerrainMesh, void> {
  const layers = layersOf(asset);
  for (const { cx, cz } of chunks) {
    const colors = optionalArray(asset.colors, "colors", Uint8Array, Float32Array);
    const ground = call("asset_chunk_meshes", [
      ...fieldArgs(asset),
      cx,
      cz,
      asset.chunkRes,
      colors,
      ...surfaceArgs(asset.surface),
    ]);
    for (const level of LEVELS) yield { id: chunkMeshId(id, cx, cz, level), data: readMesh(ground) };
    for (const [li, layer] of layers.entries()) {
      for (const [level, stride] of stridesOf(layer).entries()) {
        const data = bakeLayerChunk(asset, layer, cx, cz, stride);
        if (!data) break;
        yield { id: layerMeshId(id, li, cx, cz, level), data };
      }
    }
  }
}

function* colliderMeshes(
  asset: TerrainAsset,
  id: string,
  chunks: ChunkIndex[],
): Generator<TerrainMesh, void> {
  if (!layersOf(asset).some((layer) => layer.collider)) return;
  for (const { cx, cz } of chunks) {
    const data = chunkColliderMesh(asset, cx, cz);
    if (data) yield { id: chunkColliderId(id, cx, cz), data };
  }
}

/** Every render mesh, chunk by chunk: the ground at each level, then the layers' bakes. A chunk is built when it is reached. */
export function buildTerrainMeshes(asset: TerrainAsset, id: string): Generator<TerrainMesh, void> {
  return renderMeshes(asset, id, contents(asset, id));
}

/** The collision mesh of every chunk that has proxies. Each is built as it is asked for. */
export function buildTerrainColliders(asset: TerrainAsset, id: string): Generator<TerrainMesh, void> {
  return colliderMeshes(asset, id, contents(asset, id));
}

/** The ids that `buildTerrainMeshes` yields, in its order. */
export function terrainMeshIds(asset: TerrainAsset, id: string): string[] {
  return contents(asset, id).flatMap(({ meshIds, layers }) => [
    ...meshIds,
    ...layers.flatMap((layer) => layer.meshIds),
  ]);
}

/** The ids that `buildTerrainColliders` yields, in its order. */
export function terrainColliderIds(asset: TerrainAsset, id: string): string[] {
  return contents(asset, id).flatMap(({ colliderId }) => colliderId ?? []);
}

/** For each chunk, row by row: where it is, its meshes' ids, and when to switch between them. It builds no mesh. */
export function terrainChunkLayout(asset: TerrainAsset, id: string): TerrainChunkLayout[] {
  return contents(asset, id).map((chunk) => ({
    ...chunk,
    origin: chunkOrigin(asset, chunk.cx, chunk.cz, asset.chunkRes),
    distances: chunkLodDistances(asset, chunk.cx, chunk.cz, asset.chunkRes),
  }));
}

/**
 * Tells queries that a rect of the asset was edited in place, and returns the chunks whose meshes that can change:
 * those that hold its samples, and those whose normals read them. For instances that were moved in place, the rect
 * holds where they were and where they are; or each of those has a call of its own, where they were first.
 */
export function invalidateTerrainRect(asset: TerrainAsset, rect: Rect): ChunkIndex[] {
  const resolution = resolutionOf(asset);
  const edited = growRect(rect, resolution, 0);
  markChanged(asset.heights, asset.resolution, edited);
  if (asset.holes) markChanged(asset.holes, asset.resolution, edited);
  const reach = growRect(edited, resolution);
  for (const [i, layer] of layersOf(asset).entries()) mendRuns(asset, layer, `layers[${i}]`, reach);
  return rectToChunks(reach, resolution, asset.chunkRes);
}

/**
 * The meshes that an edit within a rect can change: every mesh of the chunks that `invalidateTerrainRect` gives, their
 * bakes and collision meshes included. With these replaced, all meshes equal a full rebuild. A chunk that
 * has lost its last instance of a layer has no bake to return: `terrainMeshIds` tells which ids are left.
 */
export function rebuildTerrainRect(asset: TerrainAsset, id: string, rect: Rect): TerrainMesh[] {
  text(id, "id");
  const chunks = invalidateTerrainRect(asset, rect);
  return [...renderMeshes(asset, id, chunks), ...colliderMeshes(asset, id, chunks)];
}
