/** Opens the heights that map tiles are made from, and places them on the map. */
import type { Heightfield } from "../../glue/runtime/types.js";
import type { TerrainLocation } from "../open/find.js";
import { TileSource } from "../open/grid/source.js";
import { openCache } from "../open/pyramid/lookup.js";
import { loadPyramid } from "../open/pyramid/stitch.js";
import { tilesAt } from "../open/read.js";
import { ChunkHeights } from "./chunks.js";
import { FieldHeights } from "./field.js";
import type { HeightOptions, HeightSource } from "./heights.js";
import { inheritedFrom, PyramidHeights, surveyZooms } from "./retile.js";
import { SheetHeights } from "./sheet-heights.js";
import { isLocation, openLocation, openRasters, type Sheets } from "./sheets.js";
import type { StitchedHeights } from "./stitched.js";
import { withPlaces } from "./unplaced.js";

async function openPyramidHeights(
  url: URL,
  options: HeightOptions,
  signal: AbortSignal,
): Promise<StitchedHeights> {
  const { fetch, onNote, workers, createWorker, bounds, center, crs } = options;
  const reading = { ...options.pyramid, fetch, onNote, signal };
  const isMoved = (bounds ?? center ?? crs) !== undefined;
  const opened = await openCache(
    url,
    isMoved ? { ...reading, onNote: undefined } : { ...reading, workers, createWorker },
  );
  let ground: StitchedHeights | undefined;
  try {
    const survey = await surveyZooms(opened, signal);
    if (!isMoved) return (ground = new PyramidHeights(opened, survey, options));
    // In another place its tiles no longer line up with the map's, so it is a terrain like any other.
    const field = await loadPyramid(url, { ...reading, zoom: survey.deepest });
    return new FieldHeights(
      field,
      options,
      inheritedFrom(opened, () => survey.deepest),
    );
  } finally {
    if (!ground) opened.cache.dispose();
  }
}

async function openSheetHeights(
  sheets: Sheets,
  location: TerrainLocation,
  options: HeightOptions,
  signal: AbortSignal,
): Promise<HeightSource> {
  const { crs, bounds, center, heightmap } = options;
  const isMixed = sheets.list.some(({ geo }) => geo) && sheets.list.some(({ geo }) => !geo);
  if (isMixed && (bounds ?? center)) {
    // Beside sheets that have a place, only the others are put where the options say.
    const list = await withPlaces(sheets.list, options).catch((error: unknown) => {
      sheets.dispose();
      throw error;
    });
    return SheetHeights.of(
      { ...sheets, list },
      { ...options, bounds: undefined, center: undefined, crs: undefined },
    );
  }
  const needsSystem =
    crs !== undefined &&
    (bounds ?? center ?? heightmap?.crs) === undefined &&
    sheets.list.some(({ geo }) => !geo);
  if (!needsSystem) return SheetHeights.of(sheets, options);
  // Only with a system do a file's coordinates give it a place.
  sheets.dispose();
  return SheetHeights.of(
    await openRasters(location, { ...options, onNote: undefined, heightmap: { ...heightmap, crs } }, signal),
    options,
  );
}

/** @param onRasters Called before it opens what seem to be sheets, which start no workers of their own. */
export async function openHeights(
  source: Heightfield | TerrainLocation,
  options: HeightOptions,
  signal: AbortSignal,
  onRasters?: () => void,
): Promise<HeightSource> {
  if (!isLocation(source)) return new FieldHeights(source, options).placed();
  const found = await openLocation(source, options, signal, onRasters);
  if ("list" in found) return openSheetHeights(found, source, options, signal);
  const reaching = { ...options, fetch: found.fetch, signal };
  if (found.kind === "pyramid") return (await openPyramidHeights(tilesAt(found), reaching, signal)).placed();
  return new ChunkHeights(found.name, await TileSource.open(tilesAt(found), reaching), options).placed();
}
