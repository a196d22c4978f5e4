/** The heights of any number of sheets, as a map tiler draws them. */
import type { Pair } from "../../glue/pyramid/geography.js";
import { widestVoid } from "../../glue/pyramid/voids.js";
import { noteOf } from "../../glue/runtime/error.js";
import { overlapOf } from "../../glue/runtime/rects.js";
import type { Geo } from "../../glue/runtime/types.js";
import type { Box, Canvas, Drawn, Footprint, HeightOptions, HeightSource, Reading } from "./heights.js";
import { OVERLAP_REACH } from "./joined.js";
import { closedRound, latticesOf } from "./lattice.js";
import type { Treatment } from "./layer.js";
import { BLEND_DEPTH, Mosaic, type PlacedLayer } from "./mosaic.js";
import type { Placement } from "./placement.js";
import { bothAxes, grown, wholeOf } from "./rects.js";
import type { Sheets } from "./sheets.js";
import { CanvasMap } from "./warps.js";

/** Round all the boxes, each in the turn that is nearest to the first. */
function boxRound(boxes: Box[]): Box {
  const [left, top, right, bottom] = boxes.reduce((all, [west, north, east, south]) => {
    const turn = Math.round((all[0] + all[2] - west - east) / 2);
    return [
      Math.min(all[0], west + turn),
      Math.min(all[1], north),
      Math.max(all[2], east + turn),
      Math.max(all[3], south),
    ];
  });
  return boxes.length > 1 && right - left > 1 ? [0, top, 1, bottom] : [left, top, right, bottom];
}

/** @param isAlone No other layer is blended into it, so it changes nothing outside itself. */
function footprintsOf(
  { lattice, placement, layer }: PlacedLayer,
  isAlone: boolean,
  spans: boolean,
): Footprint[] {
  const { cells, geo, members } = lattice;
  const { padding, joined } = layer;
  const local = JSON.stringify([geo?.crs, placement.ruling, padding, joined.overlaps]);
  const layout = local + JSON.stringify([geo?.bounds, cells, joined.overviewLevels]);
  let last: { key: string; isLocal: boolean } | undefined;
  const layoutFor = (canvas: Canvas): string => {
    const key = `${canvas.plane} ${canvas.width / (canvas.box[2] - canvas.box[0])}`;
    if (last?.key !== key) last = { key, isLocal: new CanvasMap(canvas).isLocalTo(placement) };
    return last.isLocal ? local : layout;
  };
  // A void may lie within the reach of a blend, and that within the reach of another.
  const reach = bothAxes((axis) => (spans ? widestVoid() : 0) + 2 * padding[axis] + OVERLAP_REACH);
  const whole = wholeOf(cells);
  return members.map(({ sheet: { name, version, bytes }, rect }) => {
    // Sheets that abut each have half of the cell between them, which may be wider than a tile.
    const ground =
      members.length === 1 ? placement.box : placement.roughBoxOf(overlapOf(grown(rect, [0.5, 0.5]), whole));
    const box =
      members.length === 1 && isAlone
        ? ground
        : placement.roughBoxOf(isAlone ? overlapOf(grown(rect, reach), whole) : grown(rect, reach));
    const blended = isAlone ? ground : placement.roughBoxOf(grown(grown(rect, [0.5, 0.5]), padding));
    return { name, version: version || undefined, layout, layoutFor, bytes, ground, box, blended, placement };
  });
}

export class SheetHeights implements HeightSource {
  readonly cells: Pair;
  readonly size: Pair;
  readonly origin: Pair;
  readonly geo: Geo | undefined;
  readonly placement: Placement;
  readonly box: Box;
  readonly range = [];
  readonly widestTile = Infinity;
  readonly #sheets: Sheets;
  readonly #mosaic: Mosaic;
  readonly #treatment: Treatment;
  #footprints: Footprint[] | undefined;

  private constructor(sheets: Sheets, mosaic: Mosaic, fill: number | undefined) {
    const { lattice, placement } = mosaic.layers[0] as PlacedLayer;
    this.cells = lattice.cells;
    this.size = lattice.size;
    this.origin = lattice.origin ?? [-this.size[0] / 2, -this.size[1] / 2];
    this.geo = lattice.geo;
    this.placement = placement;
    this.box = boxRound(mosaic.layers.map((each) => each.placement.box));
    this.#sheets = sheets;
    this.#mosaic = mosaic;
    this.#treatment = { depth: BLEND_DEPTH, spans: fill === undefined, fill: fill ?? 0 };
  }

  /** If that fails, the sheets are disposed of. */
  static async of(sheets: Sheets, options: HeightOptions): Promise<SheetHeights> {
    let { onNote } = options;
    const onVoid = (): void => {
      const advice = "Set {fill} to give them one height.";
      const listener = onNote;
      onNote = undefined;
      listener?.(
        noteOf("holes_filled", "The terrain has voids, which were filled from their neighbours.", { advice }),
      );
    };
    try {
      const found = await latticesOf(sheets.list);
      const isMoved = (options.bounds ?? options.center) !== undefined;
      const lattices = isMoved ? found : await Promise.all(found.map(closedRound));
      return new SheetHeights(sheets, await Mosaic.of(lattices, options, onVoid), options.fill);
    } catch (error) {
      sheets.dispose();
      throw error;
    }
  }

  get footprints(): Footprint[] {
    const { layers } = this.#mosaic;
    return (this.#footprints ??= layers.flatMap((each) =>
      footprintsOf(each, layers.length === 1, this.#treatment.spans),
    ));
  }

  draw(canvas: Canvas, reading: Reading): Promise<Drawn | undefined> {
    return this.#mosaic.draw(canvas, this.#treatment, reading);
  }

  refresh(): boolean {
    this.#mosaic.forget();
    return false;
  }

  dispose(): void {
    this.#mosaic.forget();
    this.#sheets.dispose();
  }
}
