/** Puts the soil's surface into the asset. */
import { heightsFromMetres, type Editor, type Rect } from "terrane";
import { makeRoom } from "../jobs/room.js";

export function writeMetres(editor: Editor, rect: Rect, metres: Float64Array): void {
  const { heights, min, max } = heightsFromMetres(editor.asset, rect, metres);
  const isStale = min !== null && max !== null && makeRoom(editor, min, max);
  editor.write({ rect, heights: isStale ? heightsFromMetres(editor.asset, rect, metres).heights : heights });
}
