/** Draws pyramids with three.js. Runs in the page. */
import { openPyramid } from "terrane";
import { StreamObject } from "terrane/three";
import * as THREE from "three";

const SIDE = 160;
let renderer;

/** Draws until the stream has caught up with the camera. */
async function picture(scene, camera, stream) {
  renderer ??= new THREE.WebGLRenderer();
  renderer.setSize(SIDE, SIDE);
  for (let frame = 0; frame < 3; frame++) {
    await stream.idle();
    renderer.render(scene, camera);
  }
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * SIDE * SIDE)];
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

async function stage(url, options, material) {
  const stream = await openPyramid(url, options);
  const object = new StreamObject(stream, { material });
  const scene = new THREE.Scene().add(object);
  scene.background = new THREE.Color(0xff00ff);
  return { stream, object, scene };
}

/** Looking down at a slant, with nothing but ground in view: the pixels of background, with skirts and without. */
export async function cracks(url) {
  const { stream, object, scene } = await stage(
    url,
    { workers: 1 },
    new THREE.MeshBasicMaterial({ color: 0x00ff00 }),
  );
  const camera = new THREE.PerspectiveCamera(40, 1, 100, 1e6);
  const count = async () =>
    (await picture(scene, camera, stream)).filter((red, i) => i % 4 === 0 && red > 0).length;
  camera.position.set(-9000, 9000, 9000);
  camera.lookAt(0, 1000, 0);
  const closed = await count();
  for (const { geometry } of object.children) geometry.setDrawRange(0, 6 * 64 * 64);
  const open = await count();
  const [hit] = new THREE.Raycaster(
    new THREE.Vector3(5, 1e4, 5),
    new THREE.Vector3(0, -1, 0),
  ).intersectObject(object);
  const result = { closed, open, miss: hit.point.y - stream.heightAt(5, 5) };
  stream.dispose();
  return { ...result, left: object.children.length };
}

/** The same close view of one place, with the world's origin at it and on the far side of the Earth's map. */
export async function jitter(url, [lon, lat]) {
  const pictures = [];
  for (const center of [
    [lon, lat],
    [-lon, lat],
  ]) {
    const { stream, scene } = await stage(url, { center }, new THREE.MeshNormalMaterial());
    const [x, z] = stream.fromLonLat(lon, lat);
    const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 100);
    camera.position.set(x + 0.123, 106, z + 3.456);
    camera.lookAt(x, 100, z);
    pictures.push(await picture(scene, camera, stream));
    stream.dispose();
  }
  const [near, far] = pictures;
  return {
    shades: new Set(near).size,
    differing: near.filter((value, i) => Math.abs(value - far[i]) > 2).length,
  };
}
