import { createEditor, init, TerrainQuery } from "terrane";
import { makeLandscape, presetTextures } from "terrane/presets";
import { TerrainObject } from "terrane/three";
import {
  MeshStandardMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { addSurroundings } from "./surroundings.js";

await init();
const shape = { resolution: 257, size: 1024, height: 180, featureSize: 330, octaves: 6 };
const asset = makeLandscape("island", { seed: 2, ...shape, plants: true });
const [editor, query] = [createEditor(asset), new TerrainQuery(asset)];

const waterMaterial = new MeshStandardMaterial({
  color: 0x0d7f9e,
  roughness: 0.12,
  transparent: true,
  opacity: 0.5,
});
const terrain = new TerrainObject(asset, { waterMaterial, layerTexture: presetTextures });
terrain.castShadow = terrain.receiveShadow = true;
// This page draws only when something changes, so the wind stands still.
terrain.time = 0;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const renderer = new WebGLRenderer({ canvas, antialias: true });
renderer.toneMapping = NeutralToneMapping;
renderer.shadowMap.enabled = true;
const scene = new Scene().add(terrain);
addSurroundings(scene, asset, waterMaterial);

const camera = new PerspectiveCamera(36, 1, 2, 20_000);
camera.position.set(590, 205, 530);
const controls = new OrbitControls(camera, canvas);
Object.assign(controls, {
  maxPolarAngle: 1.52,
  maxDistance: 2500,
  zoomToCursor: true,
  screenSpacePanning: false,
});
controls.target.set(20, 15, 45);
controls.update();

/** @type {(id: string, text: string) => void} */
const say = (id, text) => document.getElementById(id)?.replaceChildren(text);

let pending = 0;
function redraw() {
  pending ||= requestAnimationFrame(() => {
    pending = 0;
    renderer.render(scene, camera);
    const { triangles, calls } = renderer.info.render;
    say("drawn", `${triangles.toLocaleString("en")} triangles in ${calls} draws`);
  });
}

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  terrain.update(camera, canvas.height);
  redraw();
}

const raycaster = new Raycaster();
/** @param {PointerEvent} event */
function landUnder({ clientX, clientY }) {
  raycaster.setFromCamera(
    new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
    camera,
  );
  const point = raycaster.intersectObject(terrain)[0]?.point;
  return point && query.waterAt(point.x, point.z) === null ? point : undefined;
}

/** @param {PointerEvent} event */
function point(event) {
  const land = landUnder(event);
  say("cursor", land ? `${land.y.toFixed(1)} m` : "");
  if (!land || controls.enabled) return;
  editor.apply({ tool: "raise", x: land.x, z: land.z, radius: 28, strength: 2.5 });
  redraw();
}

// This listens in the capture phase, so that a stroke disables the camera controls before they see the event.
addEventListener(
  "pointerdown",
  (event) => {
    controls.enabled = !(event.button === 0 && landUnder(event));
    point(event);
  },
  { capture: true },
);
addEventListener("pointermove", point);
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (controls.enabled = true));
addEventListener("resize", resize);
controls.addEventListener("change", redraw);
await terrain.prepare(renderer);
resize();
