/** Wires the page together: files in, a frame whenever something changes, and the readouts. */
import { init } from "terrane";
import { OrbitCamera } from "./camera.js";
import { attachControls } from "./controls.js";
import { fetchTerrain, readTerrain } from "./files.js";
import { Renderer } from "./renderer.js";
import { Terrain } from "./terrain.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const picker = /** @type {HTMLInputElement} */ (document.querySelector("input"));

/** @type {{ terrain: Terrain, camera: OrbitCamera, renderer: Renderer } | undefined} */
let scene;
/** @type {[x: number, y: number] | null} */
let cursor = null;
let frameRequested = false;
let latestRequest = 0;

/** @param {string} id @param {string} text */
function show(id, text) {
  /** @type {HTMLElement} */ (document.getElementById(id)).textContent = text;
}

/** @param {unknown} error */
function showError(error) {
  if (!scene) show("name", "No terrain");
  show("error", error instanceof Error ? error.message : String(error));
}

/** @param {number} value */
const whole = (value) => (Math.round(value) || 0).toLocaleString("en");

function drawFrame() {
  frameRequested = false;
  if (!scene || canvas.clientWidth * canvas.clientHeight === 0) return;
  const { terrain, camera, renderer } = scene;
  const view = camera.view(canvas.clientWidth / canvas.clientHeight);
  const hit = cursor && terrain.query.raycast(view.eye, view.rayThrough(...cursor));
  const { chunksByLevel, triangles } = renderer.draw(view, hit);
  show("drawn", `Chunks by level of detail: ${chunksByLevel.join(" / ")} · ${whole(triangles)} triangles`);
  if (!hit) return show("cursor", "");
  const [x, y, z] = hit.point.map((metres) => metres.toFixed(2));
  const slope = (Math.acos(hit.normal[1]) * 180) / Math.PI;
  show("cursor", `x ${x} m   z ${z} m   height ${y} m   slope ${whole(slope)}°`);
}

function requestFrame() {
  if (!frameRequested) requestAnimationFrame(drawFrame);
  frameRequested = true;
}

/**
 * If the file cannot be read, the current terrain stays on screen.
 * @param {() => Promise<import("./files.js").Loaded>} load
 */
async function open(load) {
  const request = ++latestRequest;
  try {
    await init();
    const { name, field, notes } = await load();
    if (request !== latestRequest) return;
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("This page needs WebGL2, which this browser does not offer.");
    const renderer = scene?.renderer ?? new Renderer(gl);
    const terrain = new Terrain(field);
    renderer.show(terrain);
    scene?.terrain.dispose();
    scene = { terrain, renderer, camera: new OrbitCamera(terrain) };

    const samples = `${field.resolution} × ${field.resolutionZ ?? field.resolution} samples`;
    const heights = `heights ${whole(terrain.min)} to ${whole(terrain.max)} m`;
    show("name", name);
    show("shape", `${samples} · ${terrain.size.map(whole).join(" × ")} m · ${heights}`);
    show("notes", notes.join("\n"));
    show("error", "");
    requestFrame();
  } catch (error) {
    if (request === latestRequest) showError(error);
  }
}

/** @param {File | undefined} file */
function openFile(file) {
  if (file)
    open(async () => readTerrain(file.name, await file.arrayBuffer(), new URLSearchParams(location.search)));
}

attachControls(canvas, {
  orbit: (right, down) => scene?.camera.orbit(right, down),
  pan: (right, down) => scene?.camera.pan(right, down),
  zoom: (factor) => scene?.camera.zoom(factor),
  point: (position) => (cursor = position),
  changed: requestFrame,
});
picker.addEventListener("change", () => {
  openFile(picker.files?.[0]);
  picker.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
addEventListener("resize", requestFrame);
addEventListener("error", (event) => showError(event.error ?? event.message));
canvas.addEventListener("webglcontextlost", () => showError("The browser took WebGL away. Reload the page."));

open(() => fetchTerrain(new URLSearchParams(location.search)));
