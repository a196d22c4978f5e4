/** The overlay that lists gestures and shortcuts. */
import { button, terms } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { element, fill } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";

type Row = readonly [topic: string, keys: readonly string[], does: string];

const GESTURES: Row[] = [
  ["Camera", ["Drag"], "Orbit, or look round"],
  ["Camera", ["Right drag"], "Pan, or walk"],
  ["Camera", ["Wheel"], "Zoom to the pointer"],
  ["Camera", ["Double click"], "Go to that place"],
  ["Camera", ["W", "A", "S", "D"], "Move; faster with Shift"],
  ["Camera", ["Q", "E"], "Sink and climb"],
  ["Camera", ["Arrows"], "Turn, when the view has focus"],
  ["Camera", ["+", "-"], "Zoom"],
  ["Camera", ["Two fingers"], "Pan, zoom and turn; or walk"],
  ["Camera", ["Three fingers"], "Orbit"],
  ["With a brush", ["Drag", "Enter"], "Use it; a pen sets its strength"],
  ["With a brush", ["Ctrl"], "The opposite, as a pen's eraser"],
  ["With a brush", ["Shift"], "Smooth, while sculpting"],
  ["With a brush", ["Esc"], "Take back the stroke in hand"],
  ["With a brush", ["Right drag"], "Orbit; also Alt and drag"],
  ["With a brush", ["Middle drag"], "Pan; also Shift and right drag"],
];

function section(topic: string, rows: readonly Row[]): HTMLElement {
  const keyCaps = (keys: readonly string[]): HTMLElement =>
    element("span", {}, ...keys.map((key) => element("kbd", {}, key)));
  const own = rows.filter(([each]) => each === topic);
  const list = element("dl", {}, ...terms(own.map(([, keys, does]) => [keyCaps(keys), does])));
  return element("section", {}, element("h3", {}, topic), list);
}

export function helpButton({ shortcuts }: Workbench): HTMLElement {
  const columns = element("div", { className: "columns" });
  const sheet = dialog("help", "Gestures and shortcuts", columns);
  const show = (): void => {
    const rows = [...GESTURES, ...shortcuts.all.map(({ topic, keys, does }): Row => [topic, keys, does])];
    fill(columns, ...[...new Set(rows.map(([topic]) => topic))].map((topic) => section(topic, rows)));
    sheet.showModal();
  };
  shortcuts.add("?", "This help", show);
  return button("Help", show);
}
