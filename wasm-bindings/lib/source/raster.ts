/** Reads any window of a grid at any level, and draws it. terrane/samples.h says what levels are. */
import type { Drawn, Settled, Warp, WarpSource } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { overlapOf, rowsOf, widthOf } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import type { Reading } from "../open/sheet/types.js";
import { blocksOver, bothAxes, grown, rectOf, rectsOf, spanOf, stretchesOf, wholeOf } from "./rects.js";
import { APRON } from "./warps.js";
import { assembled, blank, BLOCK_SIDE, kernels, paste } from "./windows.js";

/** A grid of any size. */
export interface Raster {
  readonly cells: Pair;
  /** Whether `take` gives a level above 0. The others are halved from those before them. */
  has?(level: number): boolean;
  /** A window of up to `WIDEST_TAKE` samples a side, which is the caller's. Undefined if it has nothing there. */
  take(level: number, rect: Rect, reading: Reading): Promise<Settled | undefined>;
  /** True only if it has nothing in a rect of its own samples. */
  isBare?(rect: Rect): boolean;
  /** Gives a block that was kept, or else makes it. */
  keep?(level: Pair, block: Rect, make: () => Promise<Settled | undefined>): Promise<Settled | undefined>;
}

export const WIDEST_TAKE = 1100;
const WIDEST_HALF = 540;
/** Blocks are kept at every third level. Each needs a line of its neighbours', which at every level would double the work. */
const KEPT_LEVELS = 3;
/** A grid is not halved to fewer cells than this. */
const FEWEST_CELLS = 4;
/** More than a warp reads of level 0, unless its projection has a gap. */
const MOST_OPEN_SAMPLES = 2 ** 24;

/** All the samples of a level. */
export const levelRect = (cells: Pair, level: Pair): Rect =>
  wholeOf(bothAxes((axis) => Math.ceil(cells[axis] / 2 ** level[axis])));

/** The grid's own samples, from those of a level. */
export const ownRect = (rect: Rect, level: Pair): Rect =>
  rectOf(...bothAxes((axis) => spanOf(rect, axis).map((i) => i * 2 ** level[axis]) as Pair));

async function halved(
  raster: Raster,
  level: Pair,
  rect: Rect,
  reading: Reading,
): Promise<Settled | undefined> {
  const axes = bothAxes((axis) => level[axis] === Math.max(...level));
  const by = bothAxes((axis) => Number(axes[axis]));
  const before = bothAxes((axis) => level[axis] - by[axis]);
  const whole = levelRect(raster.cells, before);
  const from = await readLevel(raster, before, overlapOf(grown(ownRect(rect, by), by), whole), reading);
  if (!from) return undefined;
  const job = (await kernels()).halveJob(from, axes, [whole.x1, whole.z1], rect);
  return { ...(await reading.pool.perform(job, reading.signal)), hasGround: from.hasGround };
}

/** It holds one piece of each level before at a time, so memory does not follow the samples that it covers. */
async function readLevel(
  raster: Raster,
  level: Pair,
  rect: Rect,
  reading: Reading,
): Promise<Settled | undefined> {
  if (raster.isBare?.(ownRect(grown(rect, [1, 1]), level))) return undefined;
  const highest = Math.max(...level);
  const isTaken = highest === 0 || (level[0] === level[1] && raster.has?.(highest) === true);
  const make = (piece: Rect): Promise<Settled | undefined> =>
    isTaken ? raster.take(highest, piece, reading) : halved(raster, level, piece, reading);
  const keep = raster.keep?.bind(raster);
  if (keep && !isTaken && highest % KEPT_LEVELS === 0) {
    const blocks = blocksOver(rect, BLOCK_SIDE).map((block) =>
      overlapOf(block, levelRect(raster.cells, level)),
    );
    return assembled(rect, blocks, (block) => keep(level, block, () => make(block)));
  }
  const pieces = rectsOf(
    bothAxes((axis) => stretchesOf(spanOf(rect, axis), isTaken ? WIDEST_TAKE : WIDEST_HALF)),
  );
  return pieces.length === 1 ? make(rect) : assembled(rect, pieces, make);
}

/** A canvas on which each grid is drawn beneath those before it. */
export class Drawing {
  readonly #resolution: Pair;
  readonly #reading: Reading;
  readonly #apron: WarpSource["apron"];
  #pixels: Drawn | undefined;
  #hasDrawn = false;

  constructor(resolution: Pair, reading: Reading, apron: WarpSource["apron"] = [APRON, 0]) {
    this.#resolution = resolution;
    this.#reading = reading;
    this.#apron = apron;
  }

  /** Undefined while no pixel has a height. */
  get drawn(): Drawn | undefined {
    return this.#hasDrawn ? this.#pixels : undefined;
  }

  get isCovered(): boolean {
    return this.#pixels?.coverage.includes(0) === false;
  }

  async add(raster: Raster, warp: Warp): Promise<void> {
    const { measureWarp, drawWarpJob } = await kernels();
    const { cells } = raster;
    const { window, step: least } = measureWarp(warp);
    const level = bothAxes((axis) =>
      Math.max(
        Math.min(Math.ceil(Math.log2(least[axis]) - 1e-6), Math.floor(Math.log2(cells[axis] / FEWEST_CELLS))),
        0,
      ),
    );
    const step = bothAxes((axis) => 2 ** level[axis]);
    const spans = bothAxes((axis): Pair => {
      const [first, last] = spanOf(window, axis);
      return [Math.floor(first / step[axis]) - 2, Math.ceil(last / step[axis]) + 2];
    });
    const wanted = rectOf(...spans);
    const rect = overlapOf(wanted, levelRect(cells, level));
    if (!(rect.x0 < rect.x1 && rect.z0 < rect.z1)) return;
    const found = await readLevel(raster, level, rect, this.#reading);
    if (!found?.hasGround) return;
    // Where no level is needed, the grid's end is drawn like any other edge of the data, so its extent changes no bit.
    const isOpen = Math.max(...least) <= 1 && widthOf(wanted) * rowsOf(wanted) <= MOST_OPEN_SAMPLES;
    const isCut = widthOf(rect) < widthOf(wanted) || rowsOf(rect) < rowsOf(wanted);
    const source: WarpSource = {
      samples: isOpen && isCut ? paste(found, blank(wanted)) : found,
      cells: isOpen ? [Infinity, Infinity] : cells,
      step,
      apron: this.#apron,
    };
    const job = drawWarpJob(warp, source, this.#resolution, this.#pixels);
    const [pixels, hasDrawn] = await this.#reading.pool.perform(job, this.#reading.signal);
    this.#pixels = pixels;
    this.#hasDrawn ||= hasDrawn;
  }
}
