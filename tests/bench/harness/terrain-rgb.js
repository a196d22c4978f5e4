/** Terrain-RGB tiles as named PNG files: real ones, or failing those a generated one. */
import sharp from "sharp";
import { needsData, readData } from "../../support/data.js";
import { colorOf, ENCODERS, metresOf } from "../../support/imports.js";
import { generateHeightfield } from "../../support/terrane.js";

export const SIDE = 512;
const REAL_TILES = ["9/272/179", "10/544/358", "11/1089/717", "12/2179/1434"];

export const toPng = (image) => image.png({ adaptiveFiltering: true }).toBuffer();

export async function terrainRgbTiles() {
  if (!needsData.skip) return REAL_TILES.map((name) => [name, readData(`terrain-rgb/innsbruck/${name}.png`)]);
  const metres = metresOf(generateHeightfield({ resolution: SIDE, size: 16000 }));
  const pixels = Uint8Array.from([...metres].flatMap((height) => colorOf(ENCODERS["terrain-rgb"](height))));
  return [["generated", await toPng(sharp(pixels, { raw: { width: SIDE, height: SIDE, channels: 3 } }))]];
}
