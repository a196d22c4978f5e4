/** A pyramid of 512² Terrain-RGB tiles without end, served over HTTP. */
import { serveTiles } from "../../support/tile-server.js";
import { terrainRgbTiles } from "./terrain-rgb.js";

const [MIN_ZOOM, MAX_ZOOM] = [9, 12];

/** Gives the `location` and `options` of `openPyramid`. Each zoom repeats one tile, so neighbours and zooms disagree. */
export async function servePyramid(scope) {
  const tiles = await terrainRgbTiles();
  const file = (name) => tiles[(parseInt(name) - MIN_ZOOM) % tiles.length][1];
  const { url } = await serveTiles(scope, { file });
  return {
    location: url.replace("terrain.json", "{z}_{x}_{y}.png"),
    options: {
      encoding: "terrain-rgb",
      minZoom: MIN_ZOOM,
      maxZoom: MAX_ZOOM,
      bounds: [10.6, 46.6, 12.6, 47.9],
    },
  };
}
