/** Web map tiles, worked out from the formulas alone. */
import { PNG } from "pngjs";
import { makeField } from "./fields.js";

/** Of a point that is `column` and `row` pixels from a tile's outer corner. */
export function degreesAt({ z, x, y }, size, column, row) {
  const [u, v] = [(x + column / size) / 2 ** z, (y + row / size) / 2 ** z];
  return [360 * u - 180, (Math.atan(Math.sinh(Math.PI * (1 - 2 * v))) * 180) / Math.PI];
}

export function tileAt(z, longitude, latitude) {
  const v = (1 - Math.asinh(Math.tan((latitude * Math.PI) / 180)) / Math.PI) / 2;
  return { z, x: Math.floor((longitude / 360 + 0.5) * 2 ** z), y: Math.floor(v * 2 ** z) };
}

export function metresOf(rgba, encoding = "terrain-rgb") {
  return Float64Array.from({ length: rgba.length / 4 }, (_, i) => {
    const number = 65536 * rgba[4 * i] + 256 * rgba[4 * i + 1] + rgba[4 * i + 2];
    return encoding === "terrarium" ? number / 256 - 32768 : number / 10 - 10000;
  });
}

export function colorOf(metres, encoding = "terrain-rgb") {
  const number = Math.round(encoding === "terrarium" ? (metres + 32768) * 256 : (metres + 10000) * 10);
  return [number >> 16, (number >> 8) & 255, number & 255];
}

export const decodeTile = (png, encoding) => metresOf(PNG.sync.read(Buffer.from(png)).data, encoding);

/** Each pixel's metres, and the degrees of its centre. */
export function pixelsOf(tile, metres) {
  const size = Math.sqrt(metres.length);
  return Array.from(metres, (height, i) => ({
    height,
    degrees: degreesAt(tile, size, (i % size) + 0.5, Math.floor(i / size) + 0.5),
  }));
}

/** A field of 0 to 4096 m. `metresAt` takes shares of its width from the west, and of its depth from the north. */
export function fieldOfShares(side, metresAt, rest) {
  const heightOf = (x, z) => metresAt(x / (side - 1), z / (side - 1)) / 4096;
  return makeField(side, side, heightOf, { height: 4096, ...rest });
}

/** No flip, turn or shift leaves it the same. */
export const ramp = (east, south) => 500 + 2000 * east + 700 * south;
