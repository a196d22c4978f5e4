/** A chunk's shapes, relative to its origin. */
import {
  bakeInstances,
  chunkHeightColumns,
  chunkMesh,
  TerraneError,
  type Bounds,
  type BuiltMesh,
  type ChunkIndex,
  type TerrainAsset,
  type Vec3,
} from "terrane";
import type { RapierColliderDesc, RapierModule } from "./engine.js";
import { ROUNDING } from "./placement.js";

export interface Shape<Desc> {
  desc: Desc;
  bounds: Bounds;
}

/** The same samples on a grid that is scaled. */
export function scaledGround(asset: TerrainAsset, [x, y, z]: Vec3): TerrainAsset {
  const { size, sizeZ, base, height } = asset;
  return { ...asset, size: size * x, sizeZ: (sizeZ ?? size) * z, base: (base ?? 0) * y, height: height * y };
}

/** Null for no triangles, on which Rapier fails. */
function trimesh<Desc extends RapierColliderDesc>(
  rapier: RapierModule<Desc>,
  mesh: BuiltMesh,
): Shape<Desc> | null {
  const { positions, indices, bounds } = mesh;
  if (indices.length === 0) return null;
  const wide = indices instanceof Uint32Array ? indices : new Uint32Array(indices);
  return {
    desc: rapier.ColliderDesc.trimesh(positions, wide, rapier.TriMeshFlags.FIX_INTERNAL_EDGES),
    bounds,
  };
}

/** Rapier splits a heightfield's cells along the same diagonal as the mesh, but its JavaScript API cannot leave any out. */
export function groundShape<Desc extends RapierColliderDesc>(
  rapier: RapierModule<Desc>,
  ground: TerrainAsset,
  { cx, cz }: ChunkIndex,
  alwaysTrimesh: boolean,
): Shape<Desc> | null {
  const columns = alwaysTrimesh ? null : chunkHeightColumns(ground, cx, cz, ground.chunkRes);
  if (!columns) return trimesh(rapier, chunkMesh(ground, cx, cz, ground.chunkRes, 0));
  const { heights, cells, bounds } = columns;
  const scale = { x: 2 * bounds.max[0], y: 1, z: 2 * bounds.max[2] };
  const flags = rapier.HeightFieldFlags.FIX_INTERNAL_EDGES;
  return { desc: rapier.ColliderDesc.heightfield(cells[1], cells[0], heights, scale, flags), bounds };
}

export function proxiesShape<Desc extends RapierColliderDesc>(
  rapier: RapierModule<Desc>,
  mesh: BuiltMesh | null,
  scale: Vec3,
): Shape<Desc> | null {
  if (!mesh) return null;
  const [factor] = scale;
  if (Math.max(...scale) / Math.min(...scale) - 1 > ROUNDING) {
    throw new TerraneError(
      "invalid_matrix",
      `must scale all axes alike where there are proxies, but scales by ${scale.join(", ")}.`,
      { option: "matrix", advice: "Change the asset's size and height instead, or pass {proxies}: false." },
    );
  }
  if (Math.abs(factor - 1) <= ROUNDING) return trimesh(rapier, mesh);
  const onlyScaled = [0, 0, 0, factor, 0, 1, 1, 1, 0, 0];
  return trimesh(rapier, bakeInstances(mesh, onlyScaled));
}
