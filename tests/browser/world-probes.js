/** Draws worlds with three.js. Runs in the page. */
import { openWorld } from "terrane";
import { StreamObject, TerrainObject } from "terrane/three";
import * as THREE from "three";
import { island, placeOn, storeOf } from "../support/island.js";

const SIDE = 160;
let renderer;

/** Draws until the world has caught up with the camera. */
async function picture(object, camera) {
  renderer ??= new THREE.WebGLRenderer();
  renderer.setSize(SIDE, SIDE);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(2, 2, 1);
  const scene = new THREE.Scene().add(object, sun, new THREE.AmbientLight(0xffffff, 0.5));
  scene.background = new THREE.Color(0xff00ff);
  for (let frame = 0; frame < 3; frame++) {
    await object.stream?.idle();
    renderer.render(scene, camera);
  }
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * SIDE * SIDE)];
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

function cameraOver(asset, from, y, to) {
  const camera = new THREE.PerspectiveCamera(45, 1, 1, 3000);
  const [[x, z], [toX, toZ]] = [placeOn(asset, from), placeOn(asset, to)];
  camera.position.set(x + 0.123, y, z + 0.456);
  camera.lookAt(toX, 20, toZ);
  return camera;
}

const differing = (a, b, by) => a.filter((value, i) => Math.abs(value - b[i]) > by).length;

function stripes() {
  const texture = new THREE.DataTexture(
    Uint8Array.of(255, 90, 40, 255, 20, 160, 40, 255, 20, 90, 240, 255, 200, 200, 40, 255),
    2,
    2,
  );
  return Object.assign(texture, {
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}

/** How many values differ between pictures of an asset, of its world, and of that world 100 km out. */
export async function likeItsAsset() {
  const home = island({ chunkRes: 129 });
  home.surface.layers = home.surface.layers.map((layer) => ({ ...layer, tiling: 0.7 }));
  const far = { ...home, origin: [home.origin[0] + 1e5, home.origin[1] - 1e5] };
  const layerTexture = (_, index) => (index === 0 ? stripes() : undefined);
  const view = (asset) => cameraOver(asset, [0.2, 0.9], 330, [0.45, 0.5]);
  const expected = await picture(new TerrainObject(home, { pixelError: 0.01, layerTexture }), view(home));
  const pictures = [];
  for (const asset of [home, far]) {
    const world = await openWorld(await storeOf(asset, {}), { pixelError: 0.01 });
    pictures.push(await picture(new StreamObject(world, { layerTexture }), view(asset)));
    world.dispose();
  }
  return {
    shades: new Set(expected).size,
    unlike: differing(pictures[0], expected, 6),
    jittered: differing(...pictures, 1),
  };
}
