/** A small fine sheet on a wide coarse one. Both are planes, so that any zoom's heights are known exactly. */
import { writeTiff } from "./tiff-writer.js";

export const coarseAt = (lon, lat) => 1000 + 800 * (lon - 11) + 300 * (lat - 47);
/** It stands this many metres above the coarse one. */
export const LIFT = 20;
/** The middle of the fine sheet, and a place far from it. */
export const [FINE, FAR] = [
  [11.21, 47.21],
  [11.42, 47.08],
];

function sheetOf([lon, lat], side, pitch, lift) {
  const [west, north] = [lon - (side * pitch) / 2, lat + (side * pitch) / 2];
  const values = Float32Array.from({ length: side ** 2 }, (_, i) => {
    return coarseAt(west + ((i % side) + 0.5) * pitch, north - (Math.floor(i / side) + 0.5) * pitch) + lift;
  });
  const keys = { model: 2, geographic: 4326 };
  return writeTiff(values, {
    width: side,
    pixelScale: [pitch, pitch, 0],
    tiepoint: [0, 0, 0, west, north, 0],
    keys,
  });
}

/** Cells of 1/8,000° over 0.016°. */
export const fineSheet = (middle = FINE, lift = LIFT) => sheetOf(middle, 128, 1 / 8000, lift);

/** The coarse one has cells of 1/250°, from 11° to 11.5° east and from 47° to 47.5° north. */
export const layeredSheets = () => ({
  "fine.tif": fineSheet(),
  "coarse.tif": sheetOf([11.25, 47.25], 125, 1 / 250, 0),
});
