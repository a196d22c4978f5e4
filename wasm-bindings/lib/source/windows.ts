/** Moving windows of samples about, and keeping those that were dear to make. */
import type * as Kernels from "../../glue/codecs/samples.js";
import type { Samples, Settled } from "../../glue/codecs/samples.js";
import { rowsOf, widthOf } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import { copyShared } from "../open/cells.js";
import { Cache } from "../open/sheet/cache.js";

let loaded: typeof Kernels | undefined;

/** The jobs on windows, whose module is fetched when it is first needed. */
export const kernels = async (): Promise<typeof Kernels> =>
  (loaded ??= await import("../../glue/codecs/samples.js"));

export const blank = (rect: Rect): Samples => ({
  rect,
  metres: new Float32Array(widthOf(rect) * rowsOf(rect)).fill(NaN),
});

/** Copies what the two have in common. */
export function paste(from: Samples, to: Samples): Samples {
  copyShared(from.metres, from.rect, to.metres, to.rect);
  return to;
}

/** A window from pieces, which are made one after another and left as they are. Undefined if none has anything. */
export async function assembled(
  rect: Rect,
  pieces: Rect[],
  make: (piece: Rect) => Promise<Settled | undefined>,
): Promise<Settled | undefined> {
  let whole: Settled | undefined;
  for (const each of pieces) {
    const piece = await make(each);
    if (!piece) continue;
    paste(piece, (whole ??= { ...blank(rect), hasGround: false }));
    whole.hasGround ||= piece.hasGround;
  }
  return whole;
}

/** Samples along the side of a block that is kept. */
export const BLOCK_SIDE = 256;
/** More than one map tile reads. */
const KEPT_BYTES = 25 << 20;

/** Each kind of block has its own room, so that cheap ones never drive dear ones out. */
export type Shelves = Record<"low" | "high" | "beneath", Cache>;

export const emptyShelves = (): Shelves => ({
  low: new Cache(KEPT_BYTES),
  high: new Cache(KEPT_BYTES),
  beneath: new Cache(KEPT_BYTES),
});

export async function keptBlock(
  shelf: Cache,
  key: string,
  make: () => Promise<Settled | undefined>,
): Promise<Settled | undefined> {
  const kept = await shelf.get(key, undefined, async () => {
    const block = await make();
    return { block, byteLength: block?.metres.byteLength ?? 0 };
  });
  return kept.block;
}
