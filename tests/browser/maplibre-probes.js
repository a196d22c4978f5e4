/** Runs in the page, with the real MapLibre GL JS. */
import * as maplibre from "maplibre-gl";
import { createEditor, makeTerrainAsset, packTerrain, TerrainQuery, tileTerrain } from "terrane";
import { createDemSource } from "terrane/maplibre";

const SIDE = 256;
const CENTER = [11.4, 47.3];
const SETTINGS = { center: CENTER, tileSize: 128, maxZoom: 16 };
/** Local metres. */
const POINTS = [
  [0, 0],
  [-110, 130],
  [120, -140],
  [135, 90],
  [-130, -90],
];
/** At which the map asks for the last zoom, and still shows those. Shading is slow to draw in software. */
const NEAR = { zoom: 15.1, isShaded: false };

/** A lopsided hill of 400 m, on a plain at 600 m. */
function hill() {
  const heights = Float32Array.from({ length: 129 ** 2 }, (_, i) => {
    const [x, z] = [(i % 129) - 70, Math.floor(i / 129) - 60];
    return 0.5 * Math.exp(-(x * x) / 500 - (z * z) / 900);
  });
  return { resolution: 129, size: 2000, base: 600, height: 800, heights };
}

const idle = (map) => map.once("idle").then(() => undefined);

/** Gives `body` a map of the source, and adds the map's errors to what it returns. */
async function withMap(
  dem,
  { is3d = true, isShaded = true, specification = dem.specification, zoom = 13.2, pitch = 0 },
  body,
) {
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `position: fixed; top: 0; left: 0; width: ${SIDE}px; height: ${SIDE}px`;
  const layers = [
    { id: "paper", type: "background", paint: { "background-color": "#808080" } },
    { id: "shade", type: "hillshade", source: "relief" },
  ].filter(() => isShaded);
  const style = { version: 8, sources: { relief: specification, ground: specification }, layers };
  if (is3d) style.terrain = { source: "ground" };
  const map = new maplibre.Map({
    ...{
      container,
      style,
      center: CENTER,
      zoom,
      pitch,
      pixelRatio: isShaded ? 1 : 0.25,
      fadeDuration: 0,
      attributionControl: false,
    },
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
  const errors = [];
  map.on("error", ({ error }) => errors.push(error.message));
  try {
    return { ...(await body(map)), errors };
  } finally {
    map.remove();
    dem.dispose();
    container.remove();
  }
}

function greyAt(map, { x, y }) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.drawImage(map.getCanvas(), -Math.round(x), -Math.round(y));
  return context.getImageData(0, 0, 1, 1).data[1];
}

function elevations(map, dem, field) {
  const query = new TerrainQuery(field);
  const ours = POINTS.map((point) => query.heightAt(...point));
  query.dispose();
  return { ours, theirs: POINTS.map((point) => map.queryTerrainElevation(dem.tiler.toLonLat(...point))) };
}

function served(field, answer = (respond) => respond()) {
  const set = tileTerrain(field, { tileResolution: 33 });
  const files = new Map([...set].map((file) => [file.path, file.bytes()]));
  return (url, { signal }) => {
    const path = new URL(url).pathname.slice(1);
    return answer(async () => new Response(files.get(path)), path, signal);
  };
}

export async function hillshade() {
  const dem = await createDemSource(maplibre, hill(), SETTINGS);
  return withMap(dem, { is3d: false }, async (map) => {
    await idle(map);
    const at = (x, z) => greyAt(map, map.project(dem.tiler.toLonLat(x, z)));
    return { lit: at(-50, -350), shaded: at(240, 230) };
  });
}

/** One map takes each kind of terrain in turn, as compiling its shaders in software is slow. */
export async function terrains() {
  const field = { ...hill(), origin: [-1000, -1000] };
  const serve = (given, encoding) =>
    createDemSource(maplibre, given, { ...SETTINGS, encoding, fetch: served(field) });
  const first = await serve(field);
  const others = {
    file: await serve(packTerrain(field), "terrain-rgb"),
    descriptor: await serve("/terrain.json"),
  };
  return withMap(first, NEAR, async (map) => {
    await idle(map);
    const found = { field: elevations(map, first, field) };
    for (const [kind, dem] of Object.entries(others)) {
      map.addSource(kind, dem.specification).setTerrain({ source: kind });
      await idle(map);
      found[kind] = elevations(map, dem, field);
    }
    return found;
  }).finally(() => Object.values(others).forEach((dem) => dem.dispose()));
}

/** The summit's height on the screen of a camera that looks along the ground, less that of a point on the plain. */
export async function skyline() {
  const dem = await createDemSource(maplibre, hill(), SETTINGS);
  return withMap(dem, { isShaded: false, zoom: 11.5, pitch: 60 }, async (map) => {
    const rise = () => {
      const [summit, plain] = [94, -900].map((x) => map.project(dem.tiler.toLonLat(x, -62)));
      return plain.y - summit.y;
    };
    await idle(map);
    const lifted = rise();
    map.setTerrain(null);
    return { lifted, flat: rise() };
  });
}

/** An editor raises the hill, and then takes that back. */
export async function edited() {
  const editor = createEditor(makeTerrainAsset(hill()));
  const dem = await createDemSource(maplibre, editor, SETTINGS);
  return withMap(dem, NEAR, async (map) => {
    dem.attach(map);
    const states = [];
    for (const edit of [
      () => 0,
      () => editor.apply({ tool: "raise", x: 0, z: 0, radius: 900, strength: 50 }),
      () => editor.undo(),
    ]) {
      edit();
      await idle(map);
      states.push(elevations(map, dem, editor.asset));
    }
    editor.dispose();
    return { states };
  });
}

/** The style claims zooms that the source lacks, and one chunk of the descriptor is not there. */
export async function missing() {
  const field = { ...hill(), origin: [-1000, -1000] };
  const notes = [];
  const fetch = served(field, (respond, path) =>
    /_1_1\.png/.test(path) ? new Response(null, { status: 404 }) : respond(),
  );
  const settings = { ...SETTINGS, maxZoom: 13, fetch, onNote: ({ code }) => notes.push(code) };
  const dem = await createDemSource(maplibre, "/terrain.json", settings);
  return withMap(
    dem,
    { isShaded: false, specification: { ...dem.specification, maxzoom: 14 } },
    async (map) => {
      await idle(map);
      const at = (x, z) => map.queryTerrainElevation(dem.tiler.toLonLat(x, z));
      return {
        notes,
        gap: at(-250, -250),
        ground: at(160, 130),
        ours: new TerrainQuery(field).heightAt(160, 130),
      };
    },
  );
}

/** No chunk ever comes, and the map moves away. */
export async function abandoned() {
  const signals = [];
  let asked;
  const first = new Promise((resolve) => (asked = resolve));
  const fetch = served(hill(), (respond, path, signal) => {
    if (path.endsWith(".json")) return respond();
    signals.push(signal);
    asked();
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  });
  const dem = await createDemSource(maplibre, "/terrain.json", { ...SETTINGS, minZoom: 12, fetch });
  return withMap(dem, { is3d: false }, async (map) => {
    await first;
    map.jumpTo({ center: [100, 0] });
    await idle(map);
    return { asked: signals.length, open: signals.filter(({ aborted }) => !aborted).length };
  });
}

export async function refusals() {
  const codeOf = (promise) =>
    promise.then(
      () => "none",
      ({ code, message }) => `${code}: ${message}`,
    );
  const named = { ...SETTINGS, protocol: "hill" };
  const first = await createDemSource(maplibre, hill(), named);
  const taken = await codeOf(createDemSource(maplibre, hill(), named));
  first.dispose();
  return [
    taken,
    await codeOf(createDemSource(maplibre, hill(), named).then((dem) => dem.dispose())),
    await codeOf((async () => first.attach({}))()),
    await codeOf(createDemSource({}, hill(), SETTINGS)),
    await codeOf(createDemSource(maplibre, hill())),
  ];
}
