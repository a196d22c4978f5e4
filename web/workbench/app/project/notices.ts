/** Says where the work is, and what threatens it. */
import { TerraneError } from "terrane";
import { wording } from "../../files/wording.js";
import { watchAll } from "../../ui/signal.js";
import { button } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";
import type { Autosave } from "./autosave.js";
import type { SaveState } from "./saver.js";

const STATES: Record<SaveState, string> = {
  unedited: "",
  saving: "Saving…",
  saved: "Saved",
  failed: "Not saved",
};

export function saveState({ state }: Autosave): HTMLElement {
  const made = element("span", {
    id: "save-state",
    title: "Edits are saved in this browser as you make them",
  });
  state.watch((value) => Object.assign(made, { className: value, textContent: STATES[value] }));
  return made;
}

const isFull = ({ name }: Error): boolean => name === "QuotaExceededError";

function remedyFor(failure: Error, isOpen: boolean): string {
  const verb = isOpen ? "Export" : "Open it again from Recent work and export";
  // An export of all of it would need the same file.
  if (failure instanceof TerraneError && failure.code === "world_corrupt")
    return `${verb} a region without the damage as a .terrane file, or put a whole copy of the file in its place and try again.`;
  return `${verb} ${isOpen ? "the terrain" : "it"}${isFull(failure) ? ", or make room by deleting other work" : ""}.`;
}

export function failureNotice(autosave: Autosave, showOpen: () => void, showExport: () => void): HTMLElement {
  const place = element("div", { id: "save-failure", role: "alert" });
  const hide = (): void => {
    fill(place);
  };
  const show = (): void => {
    const saver = autosave.failed.value;
    hide();
    if (!saver?.failure) return;
    const cause = isFull(saver.failure)
      ? "The disk, or this site's share of it, is full."
      : saver.failure instanceof TerraneError
        ? wording(saver.failure)
        : `The browser's storage failed: ${saver.failure.message}`;
    const isOpen = saver === autosave.saver.value;
    const remedy = `The latest edits are only in this tab. ${remedyFor(saver.failure, isOpen)}`;
    const actions = [
      isOpen && button("Export", showExport),
      button("Recent work", showOpen),
      button("Try again", autosave.saveAll),
      button("Dismiss", hide),
    ];
    fill(
      place,
      element(
        "div",
        { className: "card problem" },
        element("h2", {}, `${saver.name.value} could not be saved`),
        element("p", {}, `${cause} ${remedy}`),
        element("div", { className: "buttons" }, ...actions),
      ),
    );
  };
  watchAll([autosave.failed, autosave.saver], show);
  return place;
}

export function graphicsNotice({ canvas }: Workbench): HTMLElement {
  const place = element("div", { id: "graphics", role: "status" });
  const text =
    "The browser has reset the graphics. The terrain is unharmed, and is drawn again once they are back. If they stay away, reload the page.";
  canvas.addEventListener("webglcontextlost", () => {
    fill(place, element("div", { className: "card" }, element("span", {}, text)));
  });
  canvas.addEventListener("webglcontextrestored", () => {
    fill(place);
  });
  return place;
}
