/** The sheets of one lattice, read as if they were one grid. */
import type { Samples, SheetPart } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { hasSamples, overlapOf, rowsOf, shifted, widthOf } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import { forEachAhead } from "../open/pyramid/lookup.js";
import type { Level, Reading } from "../open/sheet/types.js";
import type { Lattice, Member, SourceSheet, Spacing } from "./lattice.js";
import { ownRect } from "./raster.js";
import { bothAxes, grown, rectOf, RectTree, spanOf } from "./rects.js";
import { Ruler } from "./ruler.js";
import { blank, kernels, paste } from "./windows.js";

/** The levels of the blend between two grids that are equally fine, and the fewest of any. */
export const FEWEST_BLEND_LEVELS = 2;
/** The samples that several such blends reach, one after another. */
export const OVERLAP_REACH = 32;
/** Overviews round their sizes, so their pixels may be this much wider than a level's. */
const LEEWAY = 1.1;
/** A sheet's level of no more samples than this may be read for any level of the lattice. */
const SMALL = 2 ** 20;

type Overview = Level & Spacing & { index: number };

/** The coarsest that is fine enough for a level of the lattice. */
function overviewFor(sheet: SourceSheet, level: number): Overview {
  const overviews = sheet.levels.map((each, index) => {
    const { pitch = [sheet.resolution / each.resolution, sheet.resolutionZ / each.resolutionZ] as Pair } =
      each;
    return { first: bothAxes((axis) => (pitch[axis] - 1) / 2), ...each, pitch, index };
  });
  return overviews.reduce((best, each) => (Math.max(...each.pitch) <= LEEWAY * 2 ** level ? each : best));
}

/** A rect that takes in `margin` more samples, and starts where `first` more are a multiple of 2^levels. */
export function alignedRound(rect: Rect, margin: Pair, levels: Pair, first: Pair): Rect {
  const { x0, z0, x1, z1 } = grown(rect, margin);
  const past = (axis: 0 | 1, start: number): number => (start + first[axis]) & (2 ** levels[axis] - 1);
  return { x0: x0 - past(0, x0), z0: z0 - past(1, z0), x1, z1 };
}

export class Joined {
  /** With the padding. */
  readonly cells: Pair;
  /** The number of its first sample, counted from the coordinate system's origin. Blends are aligned to that. */
  readonly first: Pair;
  /** Where they lie with the padding. */
  readonly members: Member[];
  /** Whether any two sheets share more than an edge. */
  readonly overlaps: boolean;
  /** The levels above 0 that are read from overviews. */
  readonly overviewLevels: number[];
  readonly #tree: RectTree;

  /** @param padding Cells that are added on each side. */
  constructor({ cells, members, geo }: Lattice, padding: Pair) {
    const [west, south, east, north] = geo?.bounds ?? [0, -1, 1, 0];
    this.first = [
      new Ruler(west, east, cells[0]).first - padding[0],
      new Ruler(north, south, cells[1]).first - padding[1],
    ];
    this.cells = bothAxes((axis) => cells[axis] + 2 * padding[axis]);
    this.members = members.map(({ sheet, rect }) => ({ sheet, rect: shifted(rect, ...padding) }));
    this.#tree = new RectTree(this.members.map(({ rect }) => rect));
    this.overlaps = this.members.some(
      ({ rect }) => this.#tree.find(grown(rect, [-0.25, -0.25]), 2).length > 1,
    );
    const most = members.reduce((count, { sheet }) => Math.max(count, sheet.levels.length), 0);
    this.overviewLevels = Array.from({ length: most > 1 ? 2 * most + 2 : 0 }, (_, i) => i + 1).filter(
      (level) => this.#suits(level),
    );
  }

  /** Whether most of the ground has overviews of about that level, and the rest is in small sheets. */
  #suits(level: number): boolean {
    let balance = 0;
    for (const { sheet } of this.members) {
      const { pitch, resolution, resolutionZ } = overviewFor(sheet, level);
      const fits = Math.min(...pitch) > (LEEWAY * 2 ** level) / 2;
      if (!fits && resolution * resolutionZ > SMALL) return false;
      balance += (fits ? 1 : -1) * sheet.resolution * sheet.resolutionZ;
    }
    return balance > 0;
  }

  /** Whether a sheet has any of a rect's samples. */
  touches(rect: Rect): boolean {
    return this.#tree.find(rect, 1).length > 0;
  }

  /** The sheets that have samples in a rect of a level, each with those. */
  sharesOf(level: number, rect: Rect): (Member & { share: Rect })[] {
    const step = 2 ** level;
    return this.#tree.find(ownRect(grown(rect, [1, 1]), [level, level])).flatMap((index) => {
      const member = this.members[index] as Member;
      const spans = bothAxes((axis): Pair => {
        const [first, last] = spanOf(member.rect, axis);
        return [Math.ceil(first / step), (last === this.cells[axis] ? Math.ceil : Math.floor)(last / step)];
      });
      const share = overlapOf(rectOf(...spans), rect);
      return hasSamples(share) ? [{ ...member, share }] : [];
    });
  }

  async #partOf(
    { sheet, rect, share }: Member & { share: Rect },
    level: number,
    reading: Reading,
  ): Promise<SheetPart> {
    const { index, first, pitch, resolution, resolutionZ } = overviewFor(sheet, level);
    const start = bothAxes((axis) => (-spanOf(rect, axis)[0] - first[axis]) / pitch[axis]);
    const step = bothAxes((axis) => 2 ** level / pitch[axis]);
    const end = bothAxes((axis) => start[axis] + spanOf(rect, axis)[1] / pitch[axis]);
    const spans = bothAxes((axis): Pair => {
      const [from, to] = spanOf(share, axis).map((i) =>
        Math.min(start[axis] + i * step[axis], end[axis]),
      ) as Pair;
      const last = (axis ? resolutionZ : resolution) - 1;
      if (index === 0) return [from, to];
      return [
        Math.max(Math.min(Math.floor(from), last - 1), 0),
        Math.min(Math.max(Math.floor(to), 0) + 1, last),
      ];
    });
    const from = rectOf(...spans);
    return { from: { rect: from, metres: await sheet.read(index, from, reading) }, share, start, step, end };
  }

  async #join(level: number, rect: Rect, blend: number, reading: Reading): Promise<Samples | undefined> {
    const shares = this.sharesOf(level, rect);
    const parts: SheetPart[] = [];
    await forEachAhead(shares.entries(), async ([i, share]) => {
      parts[i] = await this.#partOf(share, level, reading);
    });
    const [first] = parts;
    if (!first) return undefined;
    const isAll =
      level === 0 && parts.length === 1 && first.from.metres.length === widthOf(rect) * rowsOf(rect);
    if (isAll) return { rect, metres: first.from.metres };
    return reading.pool.perform((await kernels()).joinJob(parts, rect, blend), reading.signal);
  }

  /** A rect of level 0, or of one of `overviewLevels`. Undefined if it lies on no sheet. */
  async read(level: number, rect: Rect, reading: Reading): Promise<Samples | undefined> {
    if (!this.overlaps || level > 0) return this.#join(level, rect, 0, reading);
    const levels = bothAxes(() => FEWEST_BLEND_LEVELS);
    const round = alignedRound(rect, [OVERLAP_REACH, OVERLAP_REACH], levels, this.first);
    const wide = await this.#join(0, round, FEWEST_BLEND_LEVELS, reading);
    return wide && paste(wide, blank(rect));
  }
}
