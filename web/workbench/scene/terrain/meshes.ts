/** The meshes that a terrain's object holds just now. */
import {
  Frustum,
  InstancedMesh,
  Matrix4,
  Mesh,
  type BufferAttribute,
  type BufferGeometry,
  type Camera,
  type Object3D,
} from "three";
import type { Terrain } from "./terrain.js";

function meshesOf({ object }: Terrain): Mesh[] {
  const meshes: Mesh[] = [];
  object.traverse((each) => {
    if (each instanceof Mesh) meshes.push(each as Mesh);
  });
  return meshes;
}

/** The level of detail of an asset's or a stream's ground; undefined for any other mesh. */
export function levelOf({ name, userData }: Object3D): number | undefined {
  const tile = name === "ground" ? (userData.tile as { level: number } | undefined) : undefined;
  return (userData.level ?? tile?.level) as number | undefined;
}

export function groundMeshes(terrain: Terrain): Mesh[] {
  return meshesOf(terrain).filter((mesh) => levelOf(mesh) !== undefined);
}

function bytesOf({ index, attributes, morphAttributes }: BufferGeometry): number {
  const all = [index, ...Object.values(attributes), ...Object.values(morphAttributes).flat()];
  return all.reduce((sum, each) => sum + ((each as BufferAttribute | null)?.array.byteLength ?? 0), 0);
}

/** The triangles that a camera draws, and the bytes of all meshes, drawn or kept. */
export function measureMeshes(terrain: Terrain, camera: Camera): { triangles: number; bytes: number } {
  const toClip = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const frustum = new Frustum().setFromProjectionMatrix(toClip);
  const meshes = meshesOf(terrain);
  let [triangles, bytes] = [0, 0];
  for (const geometry of new Set(meshes.map((mesh) => mesh.geometry))) bytes += bytesOf(geometry);
  for (const mesh of meshes) {
    const { geometry, visible, material } = mesh;
    const drawn = visible && [material].flat()[0]?.visible && frustum.intersectsObject(mesh);
    const instances = mesh instanceof InstancedMesh ? [mesh.instanceMatrix, mesh.instanceColor] : [];
    for (const attribute of instances) bytes += attribute?.array.byteLength ?? 0;
    if (drawn) triangles += ((geometry.index?.count ?? 0) / 3) * mesh.count;
  }
  return { triangles, bytes };
}
