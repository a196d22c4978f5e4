/** Runs in the page. Each function draws a painted terrain and returns pixels, or counts of them. */
import { encodePng16, openTerrain } from "terrane";
import { StreamObject, TerrainObject } from "terrane/three";
import {
  AmbientLight,
  BoxGeometry,
  DataTexture,
  DirectionalLight,
  Fog,
  LinearFilter,
  Mesh,
  MeshStandardMaterial,
  Texture,
} from "three";
import { makeField } from "../support/fields.js";
import { seeded } from "../support/random.js";
import { hills, levelOf, overhead, perspective, shownMeshes } from "../support/three-scenes.js";
import { countChanged, draw, renderer, sceneOf, SIDE } from "../support/three-screen.js";

const whiteLight = () => new AmbientLight(0xffffff, Math.PI);
const fromAbove = (...objects) => draw(sceneOf(whiteLight(), ...objects), overhead(64));
const centreOf = (pixels) => pixels[(SIDE * SIDE + SIDE) / 2];
const repeated = (values, count) =>
  Uint8Array.from({ length: values.length * count }, (_, i) => values[i % values.length]);
const flat = (rest) => makeField(65, 65, () => 0, { chunkRes: 33, ...rest });

/** Linear bytes, row by row from the bottom of the image. */
function textureOf(...rows) {
  const bytes = Uint8Array.from(rows.flat().flatMap((color) => [...color, 255]));
  return Object.assign(new DataTexture(bytes, rows[0].length, rows.length), { needsUpdate: true });
}

/** Red in the image's right half, and green in its upper half. */
const quarters = () =>
  textureOf(
    [
      [0, 0, 0],
      [255, 0, 0],
    ],
    [
      [0, 255, 0],
      [255, 255, 0],
    ],
  );
const halves = (pixels) => pixels.map(([red, green]) => [Number(red > 128), Number(green > 128)]);

/** @param textures For each layer, its texture's one colour, or null. */
export function blended(layers, splat, textures, tint) {
  const surface = { layers, weights: splat && repeated(splat, 65 * 65) };
  const layerTexture = textures
    ? (_, index) => (textures[index] ? textureOf([textures[index]]) : undefined)
    : undefined;
  const terrain = new TerrainObject(flat({ surface, colors: tint && repeated(tint, 65 * 65) }), {
    layerTexture,
  });
  const pixel = centreOf(fromAbove(terrain));
  terrain.dispose();
  return pixel;
}

/** What three.js makes of a matt box of one linear colour. */
export function reference(color) {
  const material = new MeshStandardMaterial({ roughness: 1 });
  material.color.fromArray(color);
  return centreOf(fromAbove(new Mesh(new BoxGeometry(64, 1, 64), material)));
}

/** The reds along a row of four repeats of a black and a red pixel, filtered. */
export function filteredRow() {
  const texture = textureOf([
    [0, 0, 0],
    [255, 0, 0],
  ]);
  const terrain = new TerrainObject(flat({ surface: { layers: [{ name: "a", tiling: 2 }] } }), {
    layerTexture: () => Object.assign(texture, { magFilter: LinearFilter }),
  });
  const row = fromAbove(terrain).slice((SIDE * SIDE) / 2, (SIDE * SIDE) / 2 + SIDE);
  terrain.dispose();
  return row.map(([red]) => red);
}

export function tiledObject(tiling) {
  const field = flat({ chunkRes: 25, origin: [2e7, -2e7], surface: { layers: [{ name: "a", tiling }] } });
  const terrain = new TerrainObject(field, { layerTexture: quarters });
  return halves(draw(sceneOf(whiteLight(), terrain), overhead(64, 2e7 + 32, -2e7 + 32)));
}

/** Two by two tiles of 32 m, from chunk (first, first). */
export async function tiledTiles(tiling, first) {
  const descriptor = {
    format: "molen/terrain@2",
    name: "tiles",
    chunkSize: 32,
    tileResolution: 33,
    gridSize: [first + 2, first + 2],
    height: { min: 0, max: 1 },
    tiles: { heightUrl: "flat.png" },
    layers: [{ name: "a", tiling }],
  };
  const flatImage = encodePng16({ width: 2, height: 2, samples: new Uint16Array(4) });
  const fetch = async (url) => new Response(url.endsWith(".png") ? flatImage : JSON.stringify(descriptor));
  const [stream, middle] = [await openTerrain("terrain.json", { fetch }), 32 * (first + 1)];
  const tiles = new StreamObject(stream, { layerTexture: quarters });
  tiles.position.set(-middle, 0, -middle);
  fromAbove(tiles);
  await stream.idle();
  const seen = halves(fromAbove(tiles));
  stream.dispose();
  return seen;
}

/** The centre's colour after each of a series of changes, and what `layerTexture` was asked. */
export async function changes() {
  const [asked, seen] = [[], []];
  const [unloaded, promised] = [new Texture(), Promise.withResolvers()];
  const textures = { unloaded, promised: promised.promise };
  const asset = flat({
    surface: { layers: [{ name: "<script>", color: "#ff0000", materialRef: "promised" }] },
  });
  const terrain = new TerrainObject(asset, {
    layerTexture: (layer, index) => (
      asked.push([index, layer.materialRef, layer.tiling]),
      textures[layer.materialRef]
    ),
  });
  const look = (object = terrain) => seen.push(centreOf(fromAbove(object)));
  look();
  promised.resolve(textureOf([[0, 255, 0]]));
  await promised.promise;
  look();
  Object.assign(asset.surface.layers[0], { materialRef: "unloaded", color: "#0000ff" });
  look();
  Object.assign(unloaded, {
    image: new ImageData(Uint8ClampedArray.of(255, 255, 0, 255), 1),
    needsUpdate: true,
  });
  look();
  const { surface } = asset;
  asset.surface = undefined;
  look();
  asset.surface = surface;
  look();
  look(terrain.clone());
  return { seen, asked };
}

/** A surface under a sun, a shadow and fog, textured with its own colours, against the same without textures. */
export function litLikeColors() {
  const random = seeded(5);
  const layers = [
    { name: "a", color: "#ff0000" },
    { name: "b", color: "#00ffff" },
  ];
  const weights = Uint8Array.from({ length: 4 * 129 * 129 }, () => 255 * Math.round(random()));
  const sun = Object.assign(new DirectionalLight(0xffffff, 3), { castShadow: true });
  sun.position.set(-30, 100, 20);
  Object.assign(sun.shadow.camera, { left: -40, right: 40, top: 40, bottom: -40 });
  const box = Object.assign(new Mesh(new BoxGeometry(30, 1, 30)), { castShadow: true })
    .translateY(90)
    .translateX(-27)
    .translateZ(18);
  let morphing = 0;
  const picture = (layers, layerTexture, { shadow = true, fog = true } = {}) => {
    const terrain = new TerrainObject(hills(129, { surface: { layers, weights } }), {
      layerTexture,
      pixelError: 1,
    });
    terrain.receiveShadow = shadow;
    const [scene, camera] = [sceneOf(terrain, sun, box), perspective([0, 60, 70])];
    scene.fog = new Fog(0x808080, fog ? 40 : 1e5, fog ? 250 : 2e5);
    terrain.update(camera, renderer.domElement.height);
    const pixels = draw(scene, camera);
    morphing = shownMeshes(terrain, "ground").filter((mesh) => levelOf(mesh) % 1 > 0.2).length;
    terrain.dispose();
    return pixels;
  };
  const plain = picture(layers);
  const textured = (settings) =>
    picture(
      [{ name: "grass" }, { name: "snow" }],
      (_, i) => textureOf([i ? [0, 255, 255] : [255, 0, 0]]),
      settings,
    );
  const differing = (pixels) => countChanged(plain, pixels, 2);
  return {
    same: differing(textured()),
    unshadowed: differing(textured({ shadow: false })),
    clear: differing(textured({ fog: false })),
    morphing,
  };
}
