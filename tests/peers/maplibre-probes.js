/** Runs in the page, on one release of MapLibre GL JS. */
import { createDemSource } from "terrane/maplibre";

const SIDE = 64;

/** Before version 6 it is not a module, and makes a global. */
async function load(version) {
  if (parseInt(version) >= 6) return import("maplibre-gl");
  await import("/node_modules/maplibre-gl/dist/maplibre-gl.js");
  return globalThis.maplibregl;
}

/** A slope 2 km square, which is at 1000 m in its middle and rises by 0.3 to the east and by 0.1 to the south. */
const slope = () => ({
  ...{ resolution: 2, size: 2000, base: 600, height: 800 },
  heights: Float32Array.of(0, 0.75, 0.25, 1),
});

/**
 * For each tile size, the error that refuses it, or the map's height at each point. `drawn` has two pixels, west and
 * east of the middle, of a layer that is red below 1000 m and blue above.
 */
export async function slopeAt(version, center, maxZoom, tileSizes, points) {
  const maplibre = await load(version);
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `position: fixed; width: ${SIDE}px; height: ${SIDE}px`;
  const map = new maplibre.Map({
    ...{ container, center, style: { version: 8, sources: {}, layers: [] }, attributionControl: false },
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
  const [errors, heights] = [[], []];
  map.on("error", ({ error }) => errors.push(error.message));
  await map.once("load");

  const relief = await createDemSource(maplibre, slope(), { center, maxZoom, tileSize: 256 });
  const colors = ["interpolate", ["linear"], ["elevation"], 990, "#f00", 1010, "#00f"];
  map.jumpTo({ zoom: 12 }).addSource("relief", relief.specification);
  map.addLayer({
    id: "relief",
    type: "color-relief",
    source: "relief",
    paint: { "color-relief-color": colors },
  });
  await map.once("idle");
  const picture = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
  picture.drawImage(map.getCanvas(), 0, 0);
  const drawn = [8, SIDE - 8].map((x) => [...picture.getImageData(x, SIDE / 2, 1, 1).data]);
  map.removeLayer("relief");

  for (const tileSize of tileSizes) {
    try {
      const dem = await createDemSource(maplibre, slope(), { center, maxZoom, tileSize });
      map.addSource(`${tileSize}`, dem.specification).setTerrain({ source: `${tileSize}` });
      // The farthest view that draws the last zoom, where 3D terrain takes tiles at four times their size.
      await map.jumpTo({ zoom: maxZoom + Math.log2((4 * tileSize) / 512) + 0.1 }).once("idle");
      heights.push(points.map((point) => map.queryTerrainElevation(dem.tiler.toLonLat(...point))));
    } catch ({ code, message }) {
      heights.push(`${code}: ${message}`);
    }
  }
  map.remove();
  return { version: maplibre.getVersion(), errors, drawn, heights };
}

/** As the guide "Web maps" has it. */
async function addArchives(maplibre) {
  const script = Object.assign(document.createElement("script"), { src: "/pmtiles/pmtiles.js" });
  await new Promise((resolve) => (document.head.appendChild(script).onload = resolve));
  const protocol = new globalThis.pmtiles.Protocol();
  maplibre.addProtocol("pmtiles", async (request, controller) => {
    const answer = await protocol.tile(request, controller);
    if (answer.data === null) throw Object.assign(new Error("No such tile."), { status: 404 });
    return answer;
  });
}

/** At each place in a Terrarium archive: the colour of a layer that is blue above 900 m, and the ground's height. */
export async function archiveAt(version, url, places, zoom) {
  const maplibre = await load(version);
  await addArchives(maplibre);
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `position: fixed; width: ${SIDE}px; height: ${SIDE}px`;
  const dem = { type: "raster-dem", url: `pmtiles://${url}`, encoding: "terrarium", tileSize: 256 };
  const paint = {
    "color-relief-color": ["interpolate", ["linear"], ["elevation"], 890, "#f00", 900, "#00f"],
  };
  const layers = [{ id: "relief", type: "color-relief", source: "relief", paint }];
  const map = new maplibre.Map({
    ...{ container, center: places[0], zoom, attributionControl: false },
    style: { version: 8, sources: { relief: dem, ground: dem }, layers },
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
  const [errors, drawn, heights] = [[], [], []];
  map.on("error", ({ error }) => errors.push(error.message));
  const picture = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
  for (const center of places) {
    await map.jumpTo({ center }).once("idle");
    picture.reset();
    picture.drawImage(map.getCanvas(), 0, 0);
    drawn.push([...picture.getImageData(SIDE / 2, SIDE / 2, 1, 1).data]);
  }
  map.removeLayer("relief").setTerrain({ source: "ground" });
  for (const center of places) {
    await map.jumpTo({ center }).once("idle");
    heights.push(map.queryTerrainElevation(center));
  }
  map.remove();
  return { errors, drawn, heights };
}
