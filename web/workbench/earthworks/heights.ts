/** Puts the soil's surface into the asset. */
import { sliceRect, type Editor, type Rect } from "terrane";
import { resolutionOf } from "./site.js";

/** The share of the range that is added beyond what is needed, so that the next stroke fits too. */
const HEADROOM = 0.1;

/** Soil that was clipped would be lost, so the range gives way. */
function makeRoom(editor: Editor, metres: Float64Array): void {
  const { base = 0, height } = editor.asset;
  const [least, most] = [metres.reduce((a, b) => Math.min(a, b)), metres.reduce((a, b) => Math.max(a, b))];
  const [rounding, headroom] = [1e-9 * height, HEADROOM * height];
  const bottom = least < base - rounding ? least - headroom : base;
  const top = most > base + height + rounding ? most + headroom : base + height;
  if (bottom !== base || top !== base + height) editor.setRange({ base: bottom, height: top - bottom });
}

export function writeMetres(editor: Editor, rect: Rect, metres: Float64Array): void {
  makeRoom(editor, metres);
  const { asset } = editor;
  const [{ base = 0, height }, resolution] = [asset, resolutionOf(asset)];
  const holes = asset.holes && sliceRect(asset.holes, resolution, rect);
  const heights = sliceRect(asset.heights, resolution, rect).map((old, i) =>
    holes?.[i] ? old : Math.min(Math.max(((metres[i] as number) - base) / height, 0), 1),
  );
  editor.write({ rect, heights });
}
