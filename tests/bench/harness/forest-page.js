/** What WebGLRenderer counts in a frame of the forest. Runs in the page. */
import * as terrane from "terrane";
import * as presets from "terrane/presets";
import { StreamObject, TerrainObject } from "terrane/three";
import { DirectionalLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { forestOf, LENS } from "./forest.js";

/** Metres from the viewer to the edges of the sun's shadow map. */
const SHADOW_REACH = 150;

async function worldOf(asset) {
  const store = terrane.memoryStore();
  await terrane.writeWorld(asset, store);
  return terrane.openWorld(store);
}

/** For each place, from which the camera looks north: the triangles and draw calls of all, of plants, and with shadows. */
export async function frames({ isWorld }, places) {
  const { asset, query } = forestOf(terrane, presets);
  const world = isWorld && (await worldOf(asset));
  const object = world ? new StreamObject(world) : new TerrainObject(asset);
  const [renderer, sun] = [new WebGLRenderer(), new DirectionalLight()];
  const [scene, camera] = [
    new Scene().add(object, sun, sun.target),
    new PerspectiveCamera(LENS.fov, LENS.width / LENS.height, 0.3, 12_000),
  ];
  renderer.setSize(LENS.width, LENS.height);
  // The counts are those of the whole picture, of which software need only fill one pixel.
  renderer.setScissor(0, 0, 1, 1);
  renderer.setScissorTest(true);
  renderer.shadowMap.enabled = sun.castShadow = true;
  renderer.info.autoReset = false;
  Object.assign(sun.shadow.camera, {
    left: -SHADOW_REACH,
    right: SHADOW_REACH,
    top: SHADOW_REACH,
    bottom: -SHADOW_REACH,
    far: 1000,
  });
  await object.prepare(renderer);
  const count = (hasShadows, hasGround) => {
    object.castShadow = hasShadows;
    object.material.visible = hasGround;
    renderer.info.reset();
    renderer.render(scene, camera);
    return [renderer.info.render.triangles, renderer.info.render.calls];
  };
  const results = [];
  for (const [x, z] of places) {
    camera.position.set(x, query.heightAt(x, z) + 2, z);
    sun.target.position.copy(camera.position);
    sun.position.copy(camera.position).add({ x: 300, y: 300, z: 200 });
    object.update(camera);
    if (world) await world.idle();
    results.push({ all: count(false, true), plants: count(false, false), shadowed: count(true, true) });
  }
  object.dispose();
  if (world) world.dispose();
  return results;
}
