/** Undo and redo, and the notice that a step cannot be undone. */
import { watchAll } from "../../ui/signal.js";
import { button, row } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import { icon } from "../../ui/icon.js";
import type { Workbench } from "../workbench.js";

const WAYS = [
  { name: "Undo", way: "undo", keys: ["Ctrl+Z"], picture: "M9 5 4 10l5 5M4 10h10.5a4.5 4.5 0 0 1 0 9H11" },
  {
    name: "Redo",
    way: "redo",
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    picture: "m15 5 5 5-5 5m5-5H9.5a4.5 4.5 0 0 0 0 9H13",
  },
] as const;

export function historyButtons({ editing, shortcuts, tasks, opener }: Workbench): HTMLElement {
  const buttons = WAYS.map(({ name, way, keys, picture }) => {
    const run = (): void => {
      tasks.queue(name, () => editing.history?.[way]());
    };
    const made = Object.assign(button("", run), { ariaLabel: name });
    made.append(icon(picture));
    shortcuts.add(keys, name, run, "Editing");
    watchAll([editing.revision, opener.opened], () => {
      // Not `disabled`, which would drop the focus at the last step.
      made.ariaDisabled = String(!editing.history?.[`can${name}`]);
      made.title = [name, editing.history?.[`${way}Label`], `(${keys[0]})`].filter(Boolean).join(" ");
    });
    return made;
  });
  return Object.assign(row(...buttons), { id: "history" });
}

export function irreversibleNotice({ editing }: Workbench): HTMLElement {
  const place = element("div", { id: "irreversible", role: "alert" });
  const text = "A step was too large for the history, so it and the steps before it cannot be undone.";
  const dismiss = button("Dismiss", () => (editing.irreversible.value = false));
  const card = element("div", { className: "card" }, element("span", {}, text), dismiss);
  editing.irreversible.watch((shown) => {
    fill(place, shown && card);
  });
  return place;
}
