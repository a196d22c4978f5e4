/** The meshes that a terrain's object holds just now. */
import {
  Frustum,
  InstancedBufferGeometry,
  InstancedMesh,
  Matrix4,
  Mesh,
  type BufferAttribute,
  type BufferGeometry,
  type Camera,
  type Material,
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

/** The level of detail of a mesh of the ground. */
export function levelOf({ userData }: Object3D): number | undefined {
  return (userData.level ?? (userData.tile as { level: number } | undefined)?.level) as number | undefined;
}

/** A scattered layer's meshes have its name, which may be any. */
const isGround = (mesh: Mesh): boolean =>
  mesh.name === "ground" &&
  !(mesh instanceof InstancedMesh || mesh.geometry instanceof InstancedBufferGeometry);

export function groundMeshes(terrain: Terrain): Mesh[] {
  return meshesOf(terrain).filter(isGround);
}

/** The library hides a material too, until its textures have come, so only these are shown again. */
const hidden = new WeakSet<Material>();

/** Shows or hides the water and the instances. The views that measure show the bare ground. */
export function showScenery(terrain: Terrain, isShown: boolean): void {
  const scenery = meshesOf(terrain).filter((mesh) => !isGround(mesh));
  for (const material of scenery.flatMap((mesh) => mesh.material)) {
    if (isShown ? !hidden.delete(material) : !material.visible) continue;
    material.visible = isShown;
    if (!isShown) hidden.add(material);
  }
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
    const drawn =
      visible && [material].flat()[0]?.visible && (!mesh.frustumCulled || frustum.intersectsObject(mesh));
    const instances = mesh instanceof InstancedMesh ? [mesh.instanceMatrix, mesh.instanceColor] : [];
    for (const attribute of instances) bytes += attribute?.array.byteLength ?? 0;
    const copies = geometry instanceof InstancedBufferGeometry ? geometry.instanceCount : mesh.count;
    if (drawn) triangles += (Math.min(geometry.index?.count ?? 0, geometry.drawRange.count) / 3) * copies;
  }
  return { triangles, bytes };
}
