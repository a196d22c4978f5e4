/** The rows of the adapters, on the real engines. */
import { openTerrain } from "terrane";
import * as THREE from "three";
import { addBody, RAPIER } from "../physics.js";
import { settle } from "../tile-sets.js";
import { none } from "./handles.js";
import { asset, ignore, matrix, mesh, rect, tiled } from "./inputs.js";

async function stream(own) {
  const opened = own(await openTerrain(...tiled()));
  await settle(opened, 1, 1);
  return opened;
}

function camera() {
  const made = new THREE.PerspectiveCamera();
  made.position.set(0, 900, 0);
  return made;
}

const material = () => new THREE.MeshStandardMaterial();
const layerTexture = () => new THREE.Texture();

const OBJECT = {
  raycast: () => [new THREE.Raycaster(new THREE.Vector3(1, 2000, 1), new THREE.Vector3(0, -1, 0)), []],
  // Node has no renderer. This is all of one that a terrain without textures meets.
  prepare: () => [{ __proto__: null, isWebGLRenderer: true, render: ignore }],
  clone: () => [true],
  copy: (object) => [object, false],
};

export const THREE_ADAPTER = {
  toBufferGeometry: () => [mesh()],
  TerrainObject: {
    args: () => [
      asset(),
      { pixelError: 2, waterMaterial: material(), layerMaterial: material, layerTexture, onMaterial: ignore },
    ],
    use: (object) => object.update(camera()),
    members: {
      ...OBJECT,
      update: () => [camera(), 600],
      invalidate: () => [rect()],
      refresh: none,
      getAssetMatrix: () => [new THREE.Matrix4()],
      getBounds: () => [new THREE.Box3()],
    },
  },
  StreamObject: {
    args: async (own) => [await stream(own), { layerTexture, camera: camera() }],
    use: (object) => object.update(camera()),
    members: { ...OBJECT, update: () => [camera()], updateMatrixWorld: () => [true] },
  },
};

export function physicsWorld(own) {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  own({ dispose: () => world.free() });
  return [RAPIER, world];
}

const placed = () => ({ matrix: matrix(), anchor: [1, 2, 3], configure: ignore });
const instanceOf = ({ colliders }) => [colliders.at(-1), { x: 1, y: 2, z: 1 }];
const triangle = () => ({
  positions: Float32Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0),
  indices: Uint32Array.of(0, 1, 2),
});

function worldWithBall(own) {
  const [rapier, world] = physicsWorld(own);
  addBody(world, [0, 1, 0]);
  return [rapier, world];
}

export const RAPIER_ADAPTER = {
  createTerrainColliders: {
    args: (own) => [...physicsWorld(own), asset(), placed()],
    state: ({ colliders }) => colliders.length,
    members: { partOf: ({ colliders }) => [colliders[0]], instanceOf, update: () => [rect()] },
  },
  createStreamColliders: {
    isCostly: true,
    args: async (own) => [...physicsWorld(own), await stream(own), { ...placed(), enabled: true }],
    members: {
      tileOf: ({ colliders }) => [colliders[0]],
      partOf: ({ colliders }) => [colliders[0]],
      instanceOf,
    },
  },
  createSoilKernel: {
    args: (own) => [...worldWithBall(own), { anchor: [1, 2, 3], configure: ignore, step: ignore }],
    members: {
      activeBodies: none,
      stateOf: (kernel) => kernel.activeBodies(),
      step: (kernel) => [new Map([[kernel.activeBodies()[0], [0, 1, 0]]])],
      setMesh: (kernel) => [triangle(), kernel.setMesh(triangle())],
      removeMesh: (kernel) => [kernel.setMesh(triangle())],
      wake: () => [[0, 0, 1, 1]],
    },
  },
};
