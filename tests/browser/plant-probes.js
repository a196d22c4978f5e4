/** Draws instanced layers with either renderer. Runs in the page. */
import { createEditor, encodeImage, instancePlacer, memoryStore, openWorld, writeWorld } from "terrane";
import { StreamObject, TerrainObject } from "terrane/three";
import * as THREE from "three";
import { box, card, flag, imageOf, onePart, plain, post, strewn, upright } from "../support/plants.js";

const SIDE = 64;
const renderers = {};

async function rendererOf(kind) {
  const renderer = (renderers[kind] ??=
    kind === "webgl" ? new THREE.WebGLRenderer() : new (await import("three/webgpu")).WebGPURenderer());
  await renderer.init?.();
  if (kind === "webgpu" && !renderer.backend.isWebGPUBackend) throw new Error("There is no WebGPU.");
  renderer.shadowMap.enabled = true;
  if (!renderer.getRenderTarget()) renderer.setRenderTarget(new THREE.WebGLRenderTarget(SIDE, SIDE));
  return renderer;
}

/** The ground is blue, the sky is black, and a white surface that faces the sun shows 255. */
async function stage(kind, terrain, { hasGround = false, hasMaps = false, sunFrom = [0, 0, 1] } = {}) {
  const renderer = await rendererOf(kind);
  const material = new THREE.MeshLambertMaterial({ color: 0x0000ff, visible: hasGround });
  const object = new ("info" in terrain ? StreamObject : TerrainObject)(terrain, hasMaps ? {} : { material });
  const sun = new THREE.DirectionalLight(0xffffff, Math.PI);
  sun.position.set(...sunFrom).setLength(100);
  sun.castShadow = object.castShadow = object.receiveShadow = true;
  Object.assign(sun.shadow.camera, { left: -30, right: 30, top: 30, bottom: -30 });
  Object.assign(sun.shadow, { bias: -0.002 }).mapSize.set(128, 128);
  const scene = Object.assign(new THREE.Scene().add(object, sun), { background: new THREE.Color(0) });
  object.time = 0;
  /** Linear red, green and blue, row by row from the top. */
  async function draw(camera) {
    await object.prepare(renderer);
    if (object.autoUpdate) object.update(camera, SIDE);
    // WebGPURenderer draws a light's shadow once a frame.
    if (kind === "webgpu") await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
    const [target, into] = [renderer.getRenderTarget(), new Uint8Array(4 * SIDE * SIDE)];
    if (kind === "webgl") renderer.readRenderTargetPixels(target, 0, 0, SIDE, SIDE, into);
    const bytes =
      kind === "webgl" ? into : await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, SIDE);
    return Array.from({ length: SIDE * SIDE }, (_, i) => {
      const [x, y] = [i % SIDE, Math.floor(i / SIDE)];
      const start = 4 * ((kind === "webgl" ? SIDE - 1 - y : y) * SIDE + x);
      return [...bytes.subarray(start, start + 3)];
    });
  }
  return { object, draw, renderer };
}

/** A camera whose view is `span` metres high at what it looks at. */
function lookingAt(target, from, span) {
  const distance = new THREE.Vector3(...from).distanceTo(new THREE.Vector3(...target));
  const camera = new THREE.PerspectiveCamera(
    (Math.atan(span / 2 / distance) * 360) / Math.PI,
    1,
    distance / 20,
    3000,
  );
  camera.position.set(...from);
  camera.lookAt(...target);
  return camera;
}

const countOf = (pixels, is) => pixels.filter(is).length;
const isRed = ([red, green]) => red > 20 && red > 4 * green;
const isGreen = ([red, green]) => green > 20 && green > 4 * red;
const isPlant = ([red, green]) => red + green > 0;
const pixelAt = (pixels, camera, point) => {
  const { x, y } = new THREE.Vector3(...point).project(camera);
  return pixels[Math.floor(((1 - y) / 2) * SIDE) * SIDE + Math.floor(((1 + x) / 2) * SIDE)];
};
const leaves = () =>
  onePart(card(4, 8), { textures: { color: flag() }, alphaCutoff: 0.5, doubleSided: true });

/** The colours at points of a flag that is scaled, turned, leant and tinted: as a mesh, as an impostor, and not instanced. */
export async function posed(kind) {
  const record = [3, 5, -2, 1.5, 2.8, 0.5, 1, 1, 0.3, -0.1];
  const place = instancePlacer(record);
  const colors = [];
  for (const fields of [{ instanced: true }, { instanced: true, impostorDistance: 1 }, {}]) {
    const { object, draw } = await stage(
      kind,
      plain(64, [{ name: "flag", ...leaves(), ...fields, instances: record }]),
      {
        sunFrom: new THREE.Vector3(...place(0, 0, 9)).sub(new THREE.Vector3(...place(0, 0, 0))).toArray(),
      },
    );
    const camera = lookingAt(place(0, 4, 0), place(0, 4, 20), 16);
    const pixels = await draw(camera);
    colors.push(
      [
        [-2, 6, 0],
        [2, 6, 0],
        [0, 2, 0],
        [0, 8.5, 0],
      ].map((point) => pixelAt(pixels, camera, place(...point))),
    );
    object.dispose();
  }
  return colors;
}

/** A red post turns green at 30 m and back into its red impostor at 60 m. Gives the red and the green pixels at each distance. */
export async function receding(kind, distances) {
  const proto = box([-2, 0, -2], [2, 8, 2]);
  const levels = [{ ...onePart(proto, { color: [0, 1, 0] }), distance: 30 }];
  const layer = post({
    ...onePart(proto, { color: [1, 0, 0] }),
    levels,
    impostorDistance: 60,
    cullDistance: 100,
  });
  const { object, draw } = await stage(
    kind,
    plain(64, [{ ...layer, castShadow: false, instances: upright(0, 0) }]),
  );
  const counts = [];
  for (const distance of distances) {
    const pixels = await draw(lookingAt([0, 4, 0], [0, 4, Math.sqrt(distance ** 2 - 16)], 10));
    counts.push([countOf(pixels, isRed), countOf(pixels, isGreen)]);
  }
  object.dispose();
  return counts;
}

/** The blue of the ground where a flag that is out of view shades it, and where its clear half would. */
export async function shadows(kind) {
  const blues = [];
  for (const fields of [{}, { impostorDistance: 1 }, { castShadow: false }]) {
    const layer = { name: "flag", ...leaves(), instanced: true, ...fields, instances: upright(0, 10, 2) };
    const { object, draw } = await stage(kind, plain(64, [layer]), {
      hasGround: true,
      sunFrom: [0, 0.577, 1],
    });
    const camera = lookingAt([0, 0, -7], [0, 30, 2], 22);
    const pixels = await draw(camera);
    blues.push([countOf(pixels, isPlant), ...[-11, 0].map((z) => pixelAt(pixels, camera, [0, 0, z])[2])]);
    object.dispose();
  }
  return blues;
}

/** The metres by which the top and the foot of a post have moved along x, for each wind and time. */
export async function swaying(kind, moments) {
  const { object, draw } = await stage(
    kind,
    plain(64, [{ ...post({ wind: 2 }), castShadow: false, instances: upright(0, 0) }]),
  );
  const shifts = [];
  for (const [wind, time] of moments) {
    object.wind.set(wind, 0, 0);
    object.time = time;
    const pixels = await draw(lookingAt([0, 5, 0], [0, 5, 20], 16));
    const columns = (row) => [...Array(SIDE).keys()].filter((x) => isPlant(pixels[row * SIDE + x]));
    shifts.push(
      [14, 50].map((row) => ((columns(row)[0] + columns(row).at(-1) + 1 - SIDE) / 2) * (16 / SIDE)),
    );
  }
  object.dispose();
  return shifts;
}

function wood(origin) {
  const grass = {
    name: "grass",
    ...onePart(card(0.3, 0.5), { color: [0.8, 0.7, 0], flutter: 1 }),
    doubleSided: true,
  };
  const layers = [
    { name: "flags", ...leaves(), instanced: true, wind: 0.5, instances: strewn(150, 250) },
    { ...post({ impostorDistance: 70 }), instances: strewn(100, 250) },
    { ...grass, wind: 0.1, castShadow: false, cover: { density: 0.5 }, instances: [] },
  ];
  return plain(256, layers, { origin });
}

const VIEWS = [
  [[0, 3, -30], [0, 2, 40], 50],
  [[0, 0, 0], [60, 150, 200], 220],
];

/** Pictures of a wood from the ground and from the air, as an asset or as a world, at some distance from the origin. */
export async function pictures(kind, isWorld, east) {
  let terrain = wood([east - 128, -128]);
  if (isWorld) {
    const store = memoryStore();
    await writeWorld(terrain, store, { workers: 0 });
    terrain = await openWorld(store, { workers: 0 });
  }
  const { object, draw } = await stage(kind, terrain, { hasGround: true, sunFrom: [1, 1, 1] });
  object.position.x = -east;
  const results = [];
  for (const view of isWorld ? VIEWS.slice(0, 1) : VIEWS) {
    if (isWorld) {
      // The stream is moved by hand, so that only the renderer tells the plants of the camera.
      object.autoUpdate = false;
      terrain.update({ x: view[1][0] + east, y: view[1][1], z: view[1][2], radius: 300 });
      await terrain.idle();
      await draw(lookingAt(...view));
    }
    results.push(await draw(lookingAt(...view)));
  }
  object.dispose();
  if (isWorld) terrain.dispose();
  return results;
}

/** The plants' pixels, and the draw calls, as a layer is edited and removed; and what is left on the GPU. */
export async function edited() {
  const asset = plain(256, [{ ...post(), castShadow: false, instances: [] }]);
  const [{ object, draw, renderer }, editor] = [await stage("webgl", asset), createEditor(asset)];
  const camera = lookingAt([0, 0, 0], [0, 20, 120], 200);
  await draw(camera);
  const [held, states] = [{ ...renderer.info.memory }, []];
  for (const edit of [
    () => editor.apply({ tool: "scatter", layer: 0, x: 0, z: 0, radius: 120, gap: 4 }),
    () => editor.updateLayer(0, { cullDistance: 5 }),
    () => editor.undo(),
    () => editor.removeLayer(0),
  ]) {
    edit();
    states.push([countOf(await draw(camera), isPlant), renderer.info.render.calls]);
  }
  const left = Object.entries(held).map(([key, count]) => renderer.info.memory[key] - count);
  for (const handle of [object, editor]) handle.dispose();
  return { states, left };
}

/**
 * Pictures of far ground and impostors before an edit, after it, and from a new object; and the share of the texels of each
 * texture that the edit uploaded a part of.
 */
export async function patched(kind) {
  const layer = post({ levels: undefined, impostorDistance: 1, instances: strewn(3000, 1024) });
  const asset = plain(1024, [layer], { resolution: 161, colors: new Float32Array(3 * 161 ** 2).fill(1) });
  const [settings, editor] = [{ hasMaps: true, sunFrom: [1, 1, 1] }, createEditor(asset)];
  const [{ object, draw, renderer }, camera] = [
    await stage(kind, asset, settings),
    lookingAt([0, 0, 0], [0, 900, 900], 500),
  ];
  // None are thinned, so that they fill several rows of their textures.
  object.plantDetail = 100;
  const [pictures, shares, { copyTextureToTexture }] = [[await draw(camera)], [], renderer];
  editor.apply({ tool: "color", x: 60, z: 60, radius: 30, color: [1, 0, 0] });
  editor.apply({ tool: "raise", x: 60, z: 60, radius: 40, strength: 2 });
  renderer.copyTextureToTexture = (...args) => {
    const [part, whole] = args
      .filter((each) => each?.isTexture)
      .map(({ image }) => image.width * image.height);
    shares.push(part / whole);
    copyTextureToTexture.apply(renderer, args);
  };
  pictures.push(await draw(camera));
  Object.assign(renderer, { copyTextureToTexture });
  const fresh = await stage(kind, asset, settings);
  fresh.object.plantDetail = 100;
  pictures.push(await fresh.draw(camera));
  for (const handle of [object, fresh.object, editor]) handle.dispose();
  return { pictures, shares };
}

/** The triangles and the shaders before a textured layer is changed, and in the very next frame. */
export async function restyled() {
  const asset = plain(64, [{ name: "flag", ...leaves(), instanced: true, instances: upright(0, 0) }]);
  const [{ object, draw, renderer }, editor] = [await stage("webgl", asset), createEditor(asset)];
  const camera = lookingAt([0, 4, 0], [0, 4, 20], 10);
  // A shadow's shader depends on the lights of the frame before, which the first frame lacks.
  await draw(camera);
  editor.updateLayer(0, { wind: 0.2 });
  await draw(camera);
  await draw(camera);
  const stateOf = () => [renderer.info.render.triangles, renderer.info.programs.map(({ id }) => id)];
  const before = stateOf();
  editor.updateLayer(0, { wind: 0.5 });
  renderer.render(object.parent, camera);
  const after = stateOf();
  for (const handle of [object, editor]) handle.dispose();
  return [before, after];
}

/** Red and green pixels of a card whose texture is wider than the GPU takes. It is red on the left, and green on the right. */
export async function oversized(kind, alphaCutoff) {
  const color = encodeImage(imageOf(16_384, 4, (x) => (x < 8192 ? [255, 0, 0, 255] : [0, 255, 0, 255])));
  const layer = onePart(card(4, 8), { textures: { color }, alphaCutoff, doubleSided: true });
  const asset = plain(64, [
    { name: "flag", ...layer, instanced: true, impostorDistance: Infinity, instances: upright(0, 0) },
  ]);
  const { object, draw } = await stage(kind, asset);
  const pixels = await draw(lookingAt([0, 4, 0], [0, 4, 20], 16));
  object.dispose();
  return [countOf(pixels, isRed), countOf(pixels, isGreen)];
}

/** Why `prepare` fails for a layer whose texture is cut short. */
export async function unreadable(instanced) {
  const layer = onePart(card(4, 8), { textures: { color: flag().slice(0, 60) } });
  const object = new TerrainObject(plain(64, [{ name: "flag", ...layer, instanced, instances: [] }]));
  const message = await object.prepare(await rendererOf("webgl")).catch((error) => error.message);
  object.dispose();
  return message;
}
