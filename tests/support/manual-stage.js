/** What the manual's fragments take for granted, as globals. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import RAPIER from "@dimforge/rapier3d-compat";
import * as terrane from "terrane";
import { createBody } from "terrane/planet";
import * as soil from "terrane/soil";
import * as adapter from "terrane/three";
import * as THREE from "three";
import { workSite } from "./soil-work.js";
import { writeTiff } from "./tiff-writer.js";

await RAPIER.init();
const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const heightfield = terrane.generateHeightfield({ resolution: 33 });
const ignore = () => undefined;

Object.assign(globalThis, terrane, adapter, {
  THREE,
  RAPIER,
  TextureLoader: THREE.TextureLoader,
  SRGBColorSpace: THREE.SRGBColorSpace,
  scene: new THREE.Scene(),
  camera: new THREE.PerspectiveCamera(),
  canvas: Object.assign(new EventTarget(), { clientWidth: 2, clientHeight: 2 }),
  material: new THREE.MeshStandardMaterial({ userData: { colorScale: 1 } }),
  world,
  tractor: world.createRigidBody(RAPIER.RigidBodyDesc.dynamic()),
  heightfield,
  field: undefined,
  asset: terrane.makeTerrainAsset(heightfield),
  bytes: process.env.PROGRAM.includes("readGeoTiff")
    ? writeTiff(Float32Array.of(1, 2, 3, 4), { width: 2 })
    : terrane.writeHeightmap(heightfield),
  body: createBody({ subdivisions: 2 }),
  ground: workSite(soil),
  stream: await terrane.openTerrain("world/terrain.json", { workers: 0 }),
  upload: ignore,
  startPump: ignore,
  // example.com is the working folder.
  fetch: async (url) => new Response(readFileSync(`.${new URL(url).pathname}`)),
});

// A program that listens to the canvas gets a stroke in its middle, which must change the ground.
process.once("beforeExit", () => {
  const { canvas, camera, scene } = globalThis;
  if (!process.env.PROGRAM.includes("pointerdown")) return;
  camera.position.y = 1500;
  camera.lookAt(0, 0, 0);
  camera.updateMatrixWorld();
  const [{ asset }] = scene.children;
  const before = terrane.sampleHeight(asset, 0, 0);
  for (const type of ["pointerdown", "pointermove", "pointerup"])
    canvas.dispatchEvent(Object.assign(new Event(type), { offsetX: 1, offsetY: 1, buttons: 1 }));
  assert.ok(terrane.sampleHeight(asset, 0, 0) > before);
});
