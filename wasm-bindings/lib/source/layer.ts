/** One lattice of a mosaic: its sheets, mended from what lies beneath them, with their voids spanned. */
import type { Samples, Settled } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { widestVoid } from "../../glue/pyramid/voids.js";
import { overlapOf, shifted } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import type { Reading } from "../open/sheet/types.js";
import { alignedRound, Joined } from "./joined.js";
import type { Lattice } from "./lattice.js";
import { levelRect, ownRect, type Raster } from "./raster.js";
import { blocksOver, bothAxes, grown, rectOf } from "./rects.js";
import { assembled, BLOCK_SIDE, keptBlock, kernels, type Shelves } from "./windows.js";

/** What becomes of a layer's holes. */
export interface Treatment {
  /** Through how many layers in turn they are mended from beneath. */
  depth: number;
  /** Whether the voids that remain are spanned. */
  spans: boolean;
  /** The metres of the rest; NaN leaves them holes. */
  fill: number;
}

/** The layers that another is blended into. */
export interface Beneath {
  /** The blend fades over about 2^levels samples along each axis. */
  levels: Pair;
  /** Cells that the blend adds round the lattice. */
  padding: Pair;
  /** False only if they have nothing in a rect of the padded lattice. */
  touches(rect: Rect): boolean;
  /** Their ground at a block of samples of one of its levels. */
  draw(level: number, block: Rect, treatment: Treatment, reading: Reading): Promise<Settled | undefined>;
}

export interface LayerSetting {
  /** Tells its blocks from those of other layers. */
  rank: number;
  shelves: Shelves;
  beneath?: Beneath;
  onVoid?: () => void;
}

/** Samples by which a window grows until it shows what its holes are. Past these, it takes in the widest void. */
const MARGINS = [0, 24, 128, 576];

export class Layer {
  readonly joined: Joined;
  readonly padding: Pair;
  readonly #setting: LayerSetting;

  constructor(lattice: Lattice, setting: LayerSetting) {
    this.padding = setting.beneath?.padding ?? [0, 0];
    this.joined = new Joined(lattice, this.padding);
    this.#setting = setting;
  }

  /** Its samples are those of the padded lattice. */
  raster(treatment: Treatment): Raster {
    const { rank, shelves } = this.#setting;

    return {
      cells: this.joined.cells,
      has: (level) => this.joined.overviewLevels.includes(level),
      take: (level, rect, reading) => this.#settled(level, rect, treatment, reading),
      isBare: (rect) =>
        this.#isOffSheets(rect, 0) && (!treatment.spans || this.#outsideCorners(0, rect).length > 0),
      keep: (level, { x0, z0 }, make) =>
        keptBlock(
          level.some((each) => each > 3) ? shelves.high : shelves.low,
          [rank, level, x0, z0, Object.values(treatment)].join(),
          make,
        ),
    };
  }

  /** Whether a rect of a level is beyond the reach of every sheet and of its blend. */
  #isOffSheets(rect: Rect, level: number): boolean {
    const reach = bothAxes((axis) => this.padding[axis] + 2 ** level - 1);
    return !this.joined.touches(grown(ownRect(rect, [level, level]), reach));
  }

  /** The corners of a rect that lie in a gap between the sheets which is too wide for a void. That takes no samples to tell. */
  #outsideCorners(level: number, { x0, z0, x1, z1 }: Rect): Rect[] {
    const half = (widestVoid() >> (level + 1)) + 1;
    const corners = [x0, x1].flatMap((x) => [z0, z1].map((z) => rectOf([x, x], [z, z])));
    const linesThrough = (corner: Rect): Rect[] =>
      [-half, 0, half].flatMap((shift) => [
        shifted(grown(corner, [half, 0]), shift, 0),
        shifted(grown(corner, [0, half]), 0, shift),
      ]);
    return corners.filter((corner) => linesThrough(corner).some((line) => this.#isOffSheets(line, level)));
  }

  #rectsOf(level: number, rect: Rect): Rect[] {
    return this.joined.sharesOf(level, rect).map(({ share }) => share);
  }

  async #mended(
    level: number,
    rect: Rect,
    { depth, spans }: Treatment,
    reading: Reading,
  ): Promise<Samples | undefined> {
    const { joined } = this;
    const { rank, shelves, beneath } = this.#setting;
    const { blendJob, hasHoles } = await kernels();
    const own = await joined.read(level, rect, reading);
    if (!beneath || depth === 0 || (own && !hasHoles(own))) return own;
    const levels = bothAxes((axis) => Math.max(beneath.levels[axis] - level, 0));
    const first = bothAxes((axis) => (level === 0 ? joined.first[axis] % (2 * BLOCK_SIDE) : 0));
    const wide = alignedRound(rect, [2 ** (levels[0] + 1), 2 ** (levels[1] + 1)], levels, first);
    const extent = ownRect(grown(wide, [1, 1]), [level, level]);
    if (!joined.touches(extent) || !beneath.touches(extent)) return own;
    // Each block is drawn on its own, so that the last bits of its heights do not depend on the window.
    const blocks = blocksOver(shifted(wide, ...first), BLOCK_SIDE).map((block) =>
      shifted(block, -first[0], -first[1]),
    );
    const under = await assembled(wide, blocks, (block) =>
      keptBlock(shelves.beneath, [rank, level, block.x0, block.z0, depth, spans].join(), () =>
        beneath.draw(level, block, { depth: depth - 1, spans, fill: NaN }, reading),
      ),
    );
    const over = under && (await joined.read(level, wide, reading));
    if (!over) return own;
    const job = blendJob(over, under.metres, levels, this.#rectsOf(level, wide), rect);
    return reading.pool.perform(job, reading.signal);
  }

  async #settled(
    level: number,
    rect: Rect,
    treatment: Treatment,
    reading: Reading,
  ): Promise<Settled | undefined> {
    const { hasHoles, settleJob } = await kernels();
    const whole = levelRect(this.joined.cells, [level, level]);
    const widest = treatment.spans ? Math.max(widestVoid() >> level, 1) : 0;
    const rule = {
      whole,
      widest: [widest, widest] as Pair,
      fill: treatment.fill,
    };
    for (const margin of [...MARGINS.filter((each) => each < widest), widest]) {
      const window = overlapOf(grown(rect, [margin, margin]), whole);
      const samples = await this.#mended(level, window, treatment, reading);
      if (samples && margin === 0 && !hasHoles(samples)) return { ...samples, hasGround: true };
      if (!samples) continue;
      const outside = widest > 0 ? this.#outsideCorners(level, window) : [];
      const settled = await reading.pool.perform(
        settleJob(samples, { ...rule, sheets: this.#rectsOf(level, window), outside }, rect),
        reading.signal,
      );
      if (settled?.hasVoids) this.#setting.onVoid?.();
      if (settled) return settled;
    }
    return undefined;
  }
}
