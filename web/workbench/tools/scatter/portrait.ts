/** A small picture of a layer's prototype: one view of its impostor. */
import { bakeImpostor, type RgbaImage, type TerrainLayerInput } from "terrane";
import { bitmapOf, picture } from "../../ui/gallery.js";

/** Of an impostor's atlas. */
const [COLUMNS, ROWS] = [8, 4];

export function portrait(layer: () => Omit<TerrainLayerInput, "instances">): HTMLCanvasElement {
  return picture(async (context, side) => {
    const { color, radius, halfHeight } = await bakeImpostor(layer(), { resolution: 64 });
    const atlas = await bitmapOf(color[0] as RgbaImage);
    const scale = side / Math.max(radius, halfHeight);
    const [width, height] = [scale * radius, scale * halfHeight];
    const view = [0, 0, atlas.width / COLUMNS, atlas.height / ROWS] as const;
    // Foliage is dark, and so is the page.
    context.filter = "brightness(1.4)";
    context.drawImage(atlas, ...view, (side - width) / 2, (side - height) / 2, width, height);
  });
}
