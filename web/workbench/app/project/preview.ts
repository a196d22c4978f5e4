/** Maps of terrains, in the colours of their own layers. */
import { surfaceMap, type ReliefImage } from "terrane";
import { makeLandscape } from "terrane/presets";
import type { Recipe } from "../../files/recipe.js";

/** Few enough to be generated between two frames. The generator gives the same landscape at any resolution. */
const SAMPLES = 257;

export function showMap(canvas: HTMLCanvasElement, { width, height, pixels }: ReliefImage): void {
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
}

/** Of a terrain that is yet to be made. */
export function drawMap(canvas: HTMLCanvasElement, { landscape, seed, changes }: Recipe): void {
  showMap(canvas, surfaceMap(makeLandscape(landscape, { ...changes, seed, resolution: SAMPLES })));
}
