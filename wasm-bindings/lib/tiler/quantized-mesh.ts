/** Cesium's quantized-mesh tiles, on squares of longitude and latitude. Import this on demand. */
import { globeLeafJob, globeParentJob, type GlobeRecipe } from "../../glue/codecs/globe.js";
import { EQUATOR, toDegrees } from "../../glue/pyramid/geography.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import type { Canvas } from "../source/heights.js";
import { availabilityOf } from "./availability.js";
import type { FormatSettings, Order, TileFormat } from "./format.js";

/** The error, in metres, that CesiumJS takes a root tile to have. It halves at each zoom. */
const ASSUMED_ERROR = EQUATOR / 4 / 65 / 2;
/** Cells by which a tile sees beyond its edges: its ring of samples, and the filter and the apron of those. */
const REACH = 4;

/**
 * The bound of each zoom from 0. CesiumJS draws a tile until its assumed error is two pixels, so an eighth of that is a
 * quarter of a pixel, and leaves enough vertices to shade by. The deepest zoom is drawn from any nearness, and by default
 * has a sixteenth of a cell.
 */
function errorsOf({ tileJson: { maxzoom, tileSize }, maxError }: FormatSettings): number[] {
  const deepest = maxError ?? EQUATOR / 2 / 2 ** maxzoom / tileSize / 16;
  return Array.from({ length: maxzoom + 1 }, (_, z) =>
    z === maxzoom ? deepest : Math.max(ASSUMED_ERROR / 8 / 2 ** z, deepest),
  );
}

/**
 * A tile's samples and one ring round them: its middle, its edges and its corners. What is drawn for a point can depend on
 * the canvas, so neighbours get the same bits for what they share only by asking for the same canvases.
 */
function canvasesOf({ z, x, y }: MapTile, cells: number): Canvas[] {
  const pitch = 180 / 2 ** z / cells;
  const bands = (line: number, next: number): [first: number, count: number][] => [
    [line * cells - 1.5, 3],
    [line * cells + 1.5, cells - 3],
    [next * cells - 1.5, 3],
  ];
  return bands(y, y + 1).flatMap(([top, rows]) =>
    bands(x, (x + 1) % 2 ** (z + 1)).map(([left, width]) => ({
      plane: "degrees",
      box: [left * pitch - 180, 90 - top * pitch, (left + width) * pitch - 180, 90 - (top + rows) * pitch],
      width,
      rows,
    })),
  );
}

export function quantizedMesh(settings: FormatSettings): TileFormat {
  const { tileJson, fill, heightOffset = 0 } = settings;
  const { tileSize: cells, maxzoom, name, attribution, bounds } = tileJson;
  const errors = errorsOf(settings);
  const recipeOf = ({ tile, wantsFile, wantsPart }: Order): GlobeRecipe => {
    return { cells, fill, tile, maxError: errors[tile.z] as number, heightOffset, wantsFile, wantsPart };
  };
  return {
    roots: 2,
    needsRoots: true,
    reach: REACH / cells,
    // Ground that ends just short of a tile still shapes its edge, so that tile must be made too.
    place([left, top, right, bottom], zoom) {
      const margin = REACH / cells / 2 ** zoom;
      // The square's edges stand for the poles.
      const rowOf = (y: number): number => (y <= 0 ? 0 : y >= 1 ? 1 : (90 - toDegrees(0, y)[1]) / 180);
      return [2 * left - margin, rowOf(top) - margin, 2 * right + margin, rowOf(bottom) + margin];
    },
    async leaf(order, draw) {
      const drawn = await Promise.all(canvasesOf(order.tile, cells).map(draw));
      const pieces = drawn.map((piece) => piece?.metres);
      return order.pool.perform(
        globeLeafJob(pieces, recipeOf(order), order.mayBeEmpty === true || order.tile.z === 0),
        order.signal,
      );
    },
    parent: (order, parts) => order.pool.perform(globeParentJob(parts, recipeOf(order)), order.signal),
    pathOf: ({ z, x, y }) => `${z}/${x}/${2 ** z - 1 - y}.terrain`,
    indexName: "layer.json",
    index: async (prefix, tiles) => ({
      tilejson: "2.1.0",
      format: "quantized-mesh-1.0",
      version: "1.0.0",
      ...{ name, attribution },
      scheme: "tms",
      projection: "EPSG:4326",
      tiles: [`${prefix}{z}/{x}/{y}.terrain`],
      extensions: ["octvertexnormals"],
      ...{ minzoom: 0, maxzoom, bounds, heightOffset, maxError: errors },
      available: await availabilityOf(tiles),
    }),
  };
}
