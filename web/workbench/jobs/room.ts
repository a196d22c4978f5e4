/** The height range gives way to whatever would leave it, within the same step. */
import type { EditChange, Editor, Grid, WorldEditor } from "terrane";

export interface Range {
  base: number;
  height: number;
}

/** The least that is added at an end, as a share of the range, so that it seldom has to give way again. */
const HEADROOM = 0.5;
/** An excess of this share of the range is the rounding of float32. */
const ROUNDING = 1e-6;

/** The range in which an edit would not have been cut off, or undefined if it was not. */
export function rangeFor({ base = 0, height }: Grid, clipped: EditChange["clipped"]): Range | undefined {
  const room = (excess = 0): number =>
    excess > ROUNDING * height ? Math.ceil(Math.max(2 * excess, HEADROOM * height)) : 0;
  const [below, above] = [room(clipped?.below), room(clipped?.above)];
  return below + above > 0 ? { base: base - below, height: height + below + above } : undefined;
}

/** Has the range hold heights in metres. Says whether it had to be widened. A world's range is fixed, with room to spare. */
export function makeRoom(editor: Editor | WorldEditor, least: number, most = least): boolean {
  if (!("asset" in editor)) return false;
  const { base = 0, height } = editor.asset;
  const range = rangeFor(editor.asset, { below: base - least, above: most - base - height });
  if (range) editor.setRange(range);
  return range !== undefined;
}
