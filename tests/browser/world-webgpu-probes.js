/** Flies over a world with WebGPURenderer. Runs in the page. */
import { openWorld } from "terrane";
import { StreamObject } from "terrane/three";
import { MeshBasicMaterial, PerspectiveCamera, Scene } from "three";
import { RenderTarget, WebGPURenderer } from "/node_modules/three/build/three.webgpu.js";
import { island, placeOn, storeOf } from "../support/island.js";

const SIDE = 64;

/** The ground is red, the water blue and the trees green. Gives the share of each view that is sky, water and trees. */
export async function flight() {
  const asset = island({ columns: 257, rows: 257, holes: null });
  const world = await openWorld(await storeOf(asset), { pixelError: 0.6 });
  const [renderer, target] = [new WebGPURenderer(), new RenderTarget(SIDE, SIDE)];
  await renderer.init();
  renderer.setRenderTarget(target);
  const [material, green, waterMaterial] = [0xff0000, 0x00ff00, 0x0000ff].map(
    (color) => new MeshBasicMaterial({ color }),
  );
  const scene = new Scene().add(
    new StreamObject(world, { material, waterMaterial, layerMaterial: () => green }),
  );
  const camera = new PerspectiveCamera(50).rotateX(-Math.PI / 2);
  const views = [];
  for (const share of [0.25, 0.5, 0.75]) {
    const [x, z] = placeOn(asset, [share, 0.7]);
    camera.position.set(x, 110, z);
    renderer.render(scene, camera);
    await world.idle();
    renderer.render(scene, camera);
    const pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, SIDE);
    const count = (channel) => pixels.filter((value, i) => i % 4 === channel && value > 0).length;
    views.push({ sky: SIDE * SIDE - count(0) - count(1) - count(2), trees: count(1), water: count(2) });
  }
  world.dispose();
  return { isWebGpu: renderer.backend.isWebGPUBackend, views };
}
