/** Layers in any systems, each blended into those beneath it. */
import type { Settled, WarpSource } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { amended, TerraneError } from "../../glue/runtime/error.js";
import { rowsOf, shifted, widthOf } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import type { Canvas, Drawn, Reading } from "./heights.js";
import { FEWEST_BLEND_LEVELS } from "./joined.js";
import { cellMetres, type Lattice } from "./lattice.js";
import { Layer, type Beneath, type Treatment } from "./layer.js";
import { Placement, type Box, type Placing } from "./placement.js";
import { Drawing } from "./raster.js";
import { bothAxes, grown, rectOf, RectTree, wholeOf } from "./rects.js";
import { APRON, CanvasMap, warpsOver } from "./warps.js";
import { emptyShelves } from "./windows.js";

/** What lies beneath a layer is itself blended, but no deeper: or one window could need every sheet, through their neighbours. */
export const BLEND_DEPTH = 2;
/** The cells of the layer beneath over which a blend fades, roughly. */
const BLEND_CELLS = 2;
/** As `TRN_MOST_BLEND_LEVELS`. */
const MOST_BLEND_LEVELS = 9;
/** A sheet's ground reaches half a cell past its outermost samples, which closes the gap to a sheet on another lattice. */
const CLOSING_APRON: WarpSource["apron"] = [APRON, 0.5];
const TURNS = [0, -1, 1];

export interface Placed {
  lattice: Lattice;
  placement: Placement;
}

export interface PlacedLayer extends Placed {
  layer: Layer;
  /** With the padding. */
  box: Box;
  /** With a cell more, so that layers that only abut meet. */
  reach: Box;
}

/** Samples of a lattice as the pixels of a canvas: pixel i is at the sample `start + i * step`. */
export interface Picks {
  start: Pair;
  step: number;
  block: Rect;
}

const asRect = ([left, top, right, bottom]: Box): Rect => rectOf([left, right], [top, bottom]);

/** Finds the boxes that meet another in any turn round the Earth. */
function finderOf(boxes: Box[]): (box: Box) => number[] {
  const tree = new RectTree(boxes.map(asRect));
  return (box) =>
    [...new Set(TURNS.flatMap((turn) => tree.find(shifted(asRect(box), turn, 0))))].sort((a, b) => a - b);
}

const holds = (outer: Box, [left, top, right, bottom]: Box): boolean =>
  outer[1] <= top &&
  bottom <= outer[3] &&
  (outer[2] - outer[0] > 0.99 || TURNS.some((turn) => outer[0] <= left + turn && right + turn <= outer[2]));

export class Mosaic {
  /** In the order in which they win. */
  readonly layers: PlacedLayer[];
  readonly #shelves = emptyShelves();
  readonly #find: (box: Box) => number[];

  private constructor(placed: Placed[], onVoid: (() => void) | undefined) {
    const reaches = placed.map(({ lattice, placement }) =>
      placement.roughBoxOf(grown(wholeOf(lattice.cells), [1, 1])),
    );
    const findNear = finderOf(reaches);
    this.layers = placed.map((each, rank) => {
      const { lattice, placement } = each;
      const lower = findNear(reaches[rank] as Box).flatMap((i) => (i > rank ? [placed[i] as Placed] : []));
      const beneath = lower.length > 0 ? this.#beneath(rank, each, lower) : undefined;
      const layer = new Layer(lattice, { rank, shelves: this.#shelves, beneath, onVoid });
      const box = beneath ? placement.boxOf(grown(wholeOf(lattice.cells), layer.padding)) : placement.box;
      return { ...each, layer, box, reach: beneath && layer.padding[0] > 0 ? box : (reaches[rank] as Box) };
    });
    this.#find = finderOf(this.layers.map(({ reach }) => reach));
  }

  static async of(lattices: Lattice[], placing: Placing, onVoid?: () => void): Promise<Mosaic> {
    const moving = (["bounds", "center"] as const).find((name) => placing[name] !== undefined);
    if (moving && lattices.length > 1)
      throw new TerraneError("invalid_argument", "can move one grid, but the sheets lie on several.", {
        option: moving,
      });
    const placed: Placed[] = [];
    for (const lattice of lattices) {
      const file = lattice.members[0]?.sheet.name;
      if (lattices.length > 1 && !lattice.geo) {
        const reason =
          "It lies on another grid than other sheets, and has no coordinate system by which to join it to them.";
        throw new TerraneError("invalid_argument", reason, {
          file,
          advice: lattice.members[0]?.sheet.version
            ? "Set {crs} to the sheets' system."
            : "Make a pyramid of each, in its place, and join those.",
        });
      }
      const placement = await Placement.of(lattice, placing).catch((error: unknown) => {
        throw lattices.length > 1 ? amended(error, { file }) : error;
      });
      placed.push({ lattice, placement });
    }
    return new Mosaic(placed, onVoid);
  }

  /** The blend's width follows the finest layer that lies beneath all of this one, or else the coarsest that meets it. */
  #beneath(rank: number, { lattice, placement }: Placed, lower: Placed[]): Beneath {
    const guide = lower.reduceRight((best, each) => (holds(each.placement.box, placement.box) ? each : best));
    const levels = bothAxes((axis) => {
      const samples = (BLEND_CELLS * cellMetres(guide.lattice) * lattice.cells[axis]) / lattice.size[axis];
      return Math.min(Math.max(Math.round(Math.log2(samples)), FEWEST_BLEND_LEVELS), MOST_BLEND_LEVELS);
    });
    // One that goes right round the Earth would cover its own other end.
    const isRound = placement.isEndless && placement.box[2] - placement.box[0] > 0.99;
    const padding = bothAxes((axis) => (isRound ? 0 : 2 ** (levels[axis] + 1)));
    const start = bothAxes((axis) => -padding[axis]);
    return {
      levels,
      padding,
      touches: (rect) => this.#find(placement.roughBoxOf(shifted(rect, ...start))).some((i) => i > rank),
      draw: (level, block, treatment, reading) =>
        this.drawBeneath(rank, { start, step: 2 ** level, block }, treatment, reading, CLOSING_APRON),
    };
  }

  /** The ground of the layers beneath one, at some samples of that one's lattice. */
  async drawBeneath(
    rank: number,
    { start, step, block }: Picks,
    treatment: Treatment,
    reading: Reading,
    apron: WarpSource["apron"],
  ): Promise<Settled | undefined> {
    const { placement: upper } = this.layers[rank] as PlacedLayer;
    const [width, rows] = [widthOf(block), rowsOf(block)];
    const at = (x: number, y: number): Pair => [
      start[0] + (block.x0 + x - 0.5) * step,
      start[1] + (block.z0 + y - 0.5) * step,
    ];
    const [[x0, z0], [x1, z1]] = [at(-APRON, -APRON), at(width + APRON, rows + APRON)];
    const box = upper.roughBoxOf({ x0, z0, x1, z1 });
    // A block may lie across the meridian where a projection's longitudes start again.
    const middle = upper.isEndless ? NaN : upper.toMap(...at(width / 2, rows / 2))[0];
    const drawing = new Drawing([width, rows], reading, apron);
    for (const index of this.#find(box).filter((i) => i > rank)) {
      const { layer, placement, reach } = this.layers[index] as PlacedLayer;
      const [left, , right] = reach;
      const turns = placement.isEndless
        ? TURNS.filter((turn) => left <= box[2] + turn && box[0] + turn <= right)
        : [0];
      for (const turn of turns) {
        if (drawing.isCovered) break;
        const warps = warpsOver([0, 0, width, rows], (x, y) => {
          const [u, v] = upper.pointAt(...at(x, y));
          const place = placement.locate(u - (Math.round(u - middle) || 0) + turn, v);
          return bothAxes((axis) => place[axis] + layer.padding[axis]);
        });
        for (const warp of warps) await drawing.add(layer.raster(treatment), warp);
      }
    }
    const { drawn } = drawing;
    return drawn && { rect: block, metres: drawn.metres, hasGround: true };
  }

  async draw(canvas: Canvas, treatment: Treatment, reading: Reading): Promise<Drawn | undefined> {
    const map = new CanvasMap(canvas);
    const drawing = new Drawing([canvas.width, canvas.rows], reading);
    const [left, , right] = map.box;
    const within = (y: number): number => Math.min(Math.max(map.lineAt(y), 0), 1);
    const margin = APRON / map.scale;
    for (const index of this.#find([
      left - margin,
      within(-APRON),
      right + margin,
      within(canvas.rows + APRON),
    ])) {
      if (drawing.isCovered) break;
      const { layer, placement, box } = this.layers[index] as PlacedLayer;
      for (const warp of map.warpsOn(placement, box, layer.padding))
        await drawing.add(layer.raster(treatment), warp);
    }
    return drawing.drawn;
  }

  forget(): void {
    for (const shelf of Object.values(this.#shelves)) shelf.clear();
  }
}
