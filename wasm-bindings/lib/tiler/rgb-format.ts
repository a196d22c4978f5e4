/** Terrain-RGB and Terrarium tiles on Web Mercator, as PNG or WebP. */
import type { TileRecipe } from "../../glue/codecs/map-tiles.js";
import { labelOf } from "../../glue/pyramid/address.js";
import type { MapColors } from "../../glue/pyramid/map-pixels.js";
import { canvasOf } from "../source/warps.js";
import type { FormatSettings, Order, TileFormat } from "./format.js";
import type { DemTileJson, MapTilerOptions } from "./types.js";

const STEPS_IN_A_METRE = { mapbox: 10, terrarium: 256 };
/** Pixels from a sample within which it has a share. */
export const FILTER_REACH = 3;
/** The zoom at which `"auto"` has a step of 1 m, for tiles of 512 pixels. A pixel is then 38 m wide at the equator. */
const METRE_ZOOM = 11;

/** The step of each zoom from 0, in metres: the largest multiple of the encoding's own that is no larger than was asked. */
export function precisionOf(
  precision: NonNullable<MapTilerOptions["precision"]>,
  { encoding, tileSize, maxzoom }: DemTileJson,
): number[] {
  const perMetre = STEPS_IN_A_METRE[encoding];
  return Array.from({ length: maxzoom + 1 }, (_, z) => {
    const asked = precision === "auto" ? Math.min(1, (2 ** (METRE_ZOOM - z) * 512) / tileSize) : precision;
    return Math.max(Math.floor(asked * perMetre + 1e-6), 1) / perMetre;
  });
}

export function colorsAt(z: number, { tileJson: { encoding }, precision, fill }: FormatSettings): MapColors {
  const step = Math.round((precision?.[z] ?? 0) * STEPS_IN_A_METRE[encoding]) || 1;
  return { isTerrarium: encoding === "terrarium", step, fill };
}

export function rgbFormat(settings: FormatSettings): TileFormat {
  const { tileJson, tileFormat } = settings;
  const size = tileJson.tileSize;
  const recipeOf = ({ tile, wantsFile, wantsPart, mayBeEmpty = false }: Order): TileRecipe => ({
    ...colorsAt(tile.z, settings),
    ...{ size, isWebp: tileFormat === "webp", wantsFile, wantsPart, mayBeEmpty },
  });
  let jobs: Promise<typeof import("../../glue/codecs/map-tiles.js")> | undefined;
  const load = (): NonNullable<typeof jobs> => (jobs ??= import("../../glue/codecs/map-tiles.js"));
  return {
    roots: 1,
    needsRoots: false,
    reach: FILTER_REACH / size,
    place: (box) => box,
    async leaf(order, draw) {
      const drawn = await draw(canvasOf(order.tile, size));
      if (!drawn && !order.mayBeEmpty) return undefined;
      return order.pool.perform((await load()).leafJob(drawn, recipeOf(order)), order.signal);
    },
    async parent(order, parts) {
      return order.pool.perform((await load()).parentJob(parts, recipeOf(order)), order.signal);
    },
    pathOf: (tile) => `${labelOf(tile)}.${tileFormat}`,
    indexName: "tiles.json",
    index: (prefix) => Promise.resolve({ ...tileJson, tiles: tileJson.tiles.map((url) => prefix + url) }),
  };
}
