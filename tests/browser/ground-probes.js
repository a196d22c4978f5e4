/** Runs in the page. Each function draws textured ground with one of three.js's renderers, and returns pixels or counts of them. */
import { encodeImage, encodePng16, openTerrain, openWorld } from "terrane";
import { StreamObject, TerrainObject } from "terrane/three";
import * as THREE from "three";
import { makeField } from "../support/fields.js";
import { storeOf } from "../support/island.js";
import { seeded } from "../support/random.js";
import { hills, overhead, perspective, shownMeshes } from "../support/three-scenes.js";

const SIDE = 64;
const renderers = new Map();

/** @param kind "webgl", "webgpu", or "fallback" for WebGPURenderer on WebGL. */
async function rendererOf(kind) {
  if (renderers.has(kind)) return renderers.get(kind);
  const renderer =
    kind === "webgl"
      ? new THREE.WebGLRenderer()
      : await new (await import("three/webgpu")).WebGPURenderer({ forceWebGL: kind === "fallback" }).init();
  if (kind === "webgpu" && !renderer.backend.isWebGPUBackend) throw new Error("There is no WebGPU.");
  renderer.setRenderTarget(new THREE.WebGLRenderTarget(SIDE, SIDE, { colorSpace: THREE.SRGBColorSpace }));
  return renderers.set(kind, renderer).get(kind);
}

/** Under an even light unless there is a sun, as [red, green, blue], row by row from the top. */
async function draw(kind, object, camera, sun) {
  const renderer = await rendererOf(kind);
  const light = new THREE.DirectionalLight(0xffffff, sun ? 3 : 0);
  light.castShadow = renderer.shadowMap.enabled = object.castShadow;
  light.shadow.mapSize.set(16, 16);
  light.position.set(...(sun ?? [0, 1, 0]));
  const scene = new THREE.Scene().add(object, light, new THREE.AmbientLight(0xffffff, sun ? 0.3 : Math.PI));
  object.update(camera, SIDE);
  await object.stream?.idle();
  renderer.render(scene, camera);
  let bytes = new Uint8Array(4 * SIDE * SIDE);
  const area = [renderer.getRenderTarget(), 0, 0, SIDE, SIDE];
  if (kind === "webgl") renderer.readRenderTargetPixels(...area, bytes);
  else bytes = await renderer.readRenderTargetPixelsAsync(...area);
  return Array.from({ length: SIDE * SIDE }, (_, i) => {
    const row = kind === "webgpu" ? i >> 6 : SIDE - 1 - (i >> 6);
    return [...bytes.subarray(4 * (row * SIDE + (i % SIDE))).subarray(0, 3)];
  });
}

async function picture(kind, object, camera, sun) {
  await object.prepare(await rendererOf(kind));
  return draw(kind, object, camera, sun);
}

const imageOf = (side, pixelAt) => ({
  width: side,
  height: side,
  data: Uint8Array.from(
    { length: 4 * side * side },
    (_, i) => pixelAt((i >> 2) % side, Math.floor((i >> 2) / side))[i % 4] ?? 255,
  ),
});
const grey = (byte) => [byte, byte, byte];

function blotches(seed, side, around = [128, 128, 128]) {
  const random = seeded(seed);
  const values = Array.from({ length: side * side }, () =>
    around.map((byte) => Math.min(byte + random.between(-70, 70), 255)),
  );
  return imageOf(side, (x, y) => values[y * side + x]);
}

const withImages = (terrain, ...images) =>
  new TerrainObject(terrain, { layerTexture: (_, index) => images[index] });
const level = (layers, rest) => makeField(65, 65, () => 0, { surface: { layers, ...rest } });

/** Grass, a cliff, and a road of the last of 32 layers, with textures of mixed sizes and from each kind of source. */
export async function landscape(kind) {
  const random = seeded(3);
  const field = makeField(
    65,
    65,
    (x, z) => 0.02 * Math.sin(x / 3) + 0.8 / (1 + Math.exp(z - 20 - 3 * Math.sin(x / 8))),
    { height: 20, chunkRes: 33 },
  );
  const layers = Array.from({ length: 32 }, (_, i) => ({
    name: `${i}`,
    color: "#3050c0",
    size: 3,
    paintOnly: i > 1,
  }));
  layers[1].auto = { slopeMin: 0.3 };
  layers[31].textures = {
    color: encodeImage(blotches(1, 8, [170, 140, 100])),
    height: encodeImage(blotches(2, 16)),
  };
  const [weights, weightLayers] = [0, 1].map(() => new Uint8Array(4 * 65 * 65));
  for (let z = 26; z < 65; z++) {
    for (const [x, layer] of [
      [31, 31],
      [32, 31],
      [33, 31],
      [35, 9],
    ]) {
      weights.set([70, 185], 4 * (z * 65 + x));
      weightLayers.set([0, layer], 4 * (z * 65 + x));
    }
  }
  const { data } = blotches(4, 16, [80, 150, 70]);
  const grass = Object.assign(new THREE.DataTexture(data, 16, 16), {
    colorSpace: THREE.SRGBColorSpace,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
  const rock = {
    color: blotches(5, 32),
    normal: blotches(6, 12, [128, 128, 255]),
    roughness: blotches(7, 4, grey(180)),
  };
  const colors = Uint8Array.from({ length: 3 * 65 * 65 }, () => random.between(110, 140));
  const object = withImages(
    { ...field, colors, surface: { layers, weights, weightLayers } },
    { color: grass },
    rock,
  );
  object.rotation.y = 0.3;
  const views = [
    perspective([0, 2, 4], [0, 0, -4]),
    perspective([-8, 2, -4], [-8, 6, -12]),
    perspective([0, 50, 30], [0, 0, 0], 45),
  ];
  const pictures = [];
  for (const camera of views) pictures.push(await picture(kind, object, camera, [1, 2, 2]));
  object.dispose();
  return { pictures, redrawn: await draw(kind, object, views[0], [1, 2, 2]) };
}

/** Rough hills half way between two levels, before and after an edit, and how many shaders the renderer has built for them. */
export async function morphing(kind) {
  const renderer = await rendererOf(kind);
  // Stripes show where the triangles lie, which the light of the maps does not.
  const colors = Uint8Array.from({ length: 3 * 65 * 65 }, (_, i) => (Math.floor(i / 195) & 8 ? 127 : 10));
  const object = new TerrainObject(hills(65, { colors }), { pixelError: 0.5 });
  const camera = perspective([0, 55, 90], [0, 10, 0], 25);
  await object.prepare(renderer);
  const morphsOf = () =>
    shownMeshes(object, "ground").map((mesh) => mesh.userData.morph ?? mesh.morphTargetInfluences[0]);
  const isHalfWay = (morph, i) => morph > 0.6 && shownMeshes(object, "ground")[i].userData.level === 2;
  while (!morphsOf().some(isHalfWay) && object.pixelError < 40)
    Object.assign(object, { pixelError: 1.03 * object.pixelError }).update(camera, SIDE);
  const { setupDiffuseColor } = object.material;
  let builds = 0;
  object.material.setupDiffuseColor = function (builder) {
    builds++;
    setupDiffuseColor.call(this, builder);
  };
  const pictures = [await draw(kind, object, camera, [1, 1, 1])];
  const first = { builds, meshes: morphsOf().length };
  object.asset.heights.forEach((height, i, heights) => (heights[i] = height + 0.1));
  object.invalidate({ x0: 0, z0: 0, x1: 64, z1: 64 });
  pictures.push(await draw(kind, object, camera, [1, 1, 1]));
  for (const mesh of shownMeshes(object, "ground")) mesh.morphTargetInfluences?.fill(0);
  Object.assign(object, { autoUpdate: false, update: () => undefined });
  return { pictures, first, unmorphed: await draw(kind, object, camera, [1, 1, 1]) };
}

/** Without `prepare`: the middle pixel of the first frame, and of one after the events that tell of the nodes and the texture. */
export async function unprepared() {
  const color = imageOf(1, () => [0, 255, 0]);
  const object = withImages(level([{ name: "a", color: "#ff0000" }]), { color, regular: true });
  const changed = new Promise((resolve) => object.addEventListener("change", resolve));
  const first = await draw("webgpu", object, overhead(8));
  await changed;
  return [first, await draw("webgpu", object, overhead(8))].map((pixels) => pixels[32 * SIDE + 32]);
}

/** A wall of 85°, seen square on over 16 m, with squares of 2 m. Gives how often the colour changes down it and along it. */
export async function wall() {
  const field = makeField(33, 33, (x, z) => Math.min(Math.max((17 - z) / 2, 0), 1), {
    height: 24,
    surface: { layers: [{ name: "a", size: 4 }] },
  });
  const color = imageOf(64, (x, y) => grey((x ^ y) & 32 ? 255 : 0));
  const camera = overhead(16, 0.5);
  camera.position.set(0.5, 12.5, 100);
  camera.rotation.x = 0;
  const pixels = await picture("webgl", withImages(field, { color, regular: true }), camera);
  const changes = (at) =>
    Array.from({ length: SIDE - 1 }, (_, i) => pixels[at(i)][0] > 188 !== pixels[at(i + 1)][0] > 188).filter(
      Boolean,
    ).length;
  return { down: changes((i) => i * SIDE + 2), along: changes((i) => 2 * SIDE + i) };
}

/** The correlation of a picture from above with itself one repeat further east, when a repeat spans that many pixels. */
export async function repetition(regular, pixelsARepeat) {
  const size = 2;
  const object = withImages(level([{ name: "a", size }]), { color: blotches(1, 8), regular });
  const values = (await picture("webgl", object, overhead((size * SIDE) / pixelsARepeat))).map(
    ([red]) => red,
  );
  // Differences between neighbours leave out the broad shading, which changes little in one repeat.
  const details = values.map((value, i) => value - (values[i + SIDE] ?? value));
  const pairs = details.flatMap((value, i) =>
    (i % SIDE) + pixelsARepeat < SIDE ? [[value, details[i + pixelsARepeat]]] : [],
  );
  const meanOf = (valueOf) => pairs.reduce((sum, pair) => sum + valueOf(pair), 0) / pairs.length;
  return {
    correlation: meanOf(([a, b]) => a * b) / meanOf(([a]) => a * a),
    contrast: Math.sqrt(meanOf(([a]) => a * a)),
  };
}

/** Half red and half blue everywhere, over 4 m. The red is high in the west of each repeat of 2 m, and the blue is level. */
export async function heights() {
  const layers = [0, 1].map(() => ({ name: "a", size: 2 }));
  const red = {
    color: imageOf(1, () => [255, 0, 0]),
    height: imageOf(32, (x) => grey(x < 16 ? 200 : 100)),
    regular: true,
  };
  const blue = { color: imageOf(1, () => [0, 0, 255]), regular: true };
  const pixels = await picture("webgl", withImages(level(layers), red, blue), overhead(4));
  const redShare = (west) =>
    pixels.filter(([r, , b], i) => i % 32 < 16 === west && r > b).length / ((SIDE * SIDE) / 2);
  return [redShare(true), redShare(false)];
}

/** How bright ground is whose normal map leans up its image, under a sun from each of two sides. */
export async function bumps() {
  const images = {
    color: imageOf(1, () => grey(200)),
    normal: imageOf(1, () => [128, 218, 218]),
    regular: true,
  };
  const layers = [{ name: "a", size: 4 }];
  const cliff = makeField(33, 33, (x, z) => Math.min(Math.max((17 - z) / 2, 0), 1), {
    height: 24,
    surface: { layers },
  });
  const front = overhead(8);
  front.position.set(0, 12, 100);
  front.rotation.x = 0;
  const lit = async (terrain, camera, sun) =>
    (await picture("webgl", withImages(terrain, images), camera, sun))[32 * SIDE + 32][0];
  return {
    northAndSouth: [
      await lit(level(layers), overhead(8), [0, 1, -1]),
      await lit(level(layers), overhead(8), [0, 1, 1]),
    ],
    aboveAndBelow: [await lit(cliff, front, [0, 1, 1]), await lit(cliff, front, [0, -1, 1])],
  };
}

/** 2 m round a corner that is 102 km from the terrain's first sample, on tiles of that many metres. */
export async function farOut(chunkSize) {
  const corner = 102_400 + 32;
  const count = Math.ceil((corner + 32) / chunkSize);
  const descriptor = {
    ...{
      format: "molen/terrain@2",
      name: "far",
      chunkSize,
      tileResolution: chunkSize + 1,
      gridSize: [count, count],
    },
    ...{
      height: { min: 0, max: 1 },
      tiles: { heightUrl: "flat.png" },
      layers: [{ name: "a", tiling: chunkSize / 0.7 }],
    },
  };
  const flat = encodePng16({ width: 2, height: 2, samples: new Uint16Array(4) });
  const fetch = async (url) => new Response(url.endsWith(".png") ? flat : JSON.stringify(descriptor));
  const stream = await openTerrain("terrain.json", { fetch, loadRadius: 1 });
  const object = new StreamObject(stream, { layerTexture: () => ({ color: blotches(1, 16) }) });
  const pixels = await picture("webgl", object, overhead(2, corner, corner));
  const meshes = (await rendererOf("webgl")).info.render.calls;
  stream.dispose();
  return { pixels, meshes };
}

/** A road of one sample on level ground, at two pixels a sample: the columns that show it, and the metres between vertices. */
export async function road(source) {
  const weights = new Uint8Array(4 * 257 * 257).map((_, i) =>
    i % 4 === 1 && (i >> 2) % 257 === 133 ? 255 : 0,
  );
  const layers = [
    { name: "a", color: "#000000" },
    { name: "road", color: "#ffffff", paintOnly: true },
  ];
  const field = makeField(257, 257, () => 0, { surface: { layers, weights } });
  const world = source === "world" ? await openWorld(await storeOf(field), { pixelError: 2 }) : undefined;
  const object = world ? new StreamObject(world) : new TerrainObject(field);
  // A stream learns the picture's height as it is drawn.
  if (world) await picture("webgl", object, overhead(32));
  const pixels = await picture("webgl", object, overhead(32));
  const { position } = shownMeshes(object, "ground")[0].geometry.attributes;
  world?.dispose();
  const columns = pixels.slice(0, SIDE).flatMap(([red], x) => (red > 180 ? [x] : []));
  return { columns, step: position.getX(1) - position.getX(0) };
}

/** The west and east of the first two repeats of a mirrored canvas that is half red and half blue, and a transform that is ignored. */
export async function mirrored(kind) {
  const canvas = new OffscreenCanvas(16, 16);
  const context = canvas.getContext("2d");
  for (const [x, y, fillStyle] of [
    [0, 0, "#f00"],
    [8, 0, "#00f"],
    [0, 8, "#0f0"],
    [8, 8, "#0f0"],
  ])
    Object.assign(context, { fillStyle }).fillRect(x, y, 8, 8);
  const texture = Object.assign(new THREE.CanvasTexture(canvas), { wrapS: THREE.MirroredRepeatWrapping });
  texture.repeat.set(3, 3);
  const object = withImages({ ...level([{ name: "a", tiling: 2 }]), chunkRes: 65 }, texture);
  // WebGPURenderer draws shadows in the middle of drawing the first mesh that receives them.
  object.castShadow = object.receiveShadow = true;
  const pixels = await picture(kind, object, overhead(64));
  return [8, 24, 40, 56, 8 + 16 * SIDE].map((at) => pixels[8 * SIDE + at].findIndex((byte) => byte > 200));
}
