/** What is open, and the notes that came with it. */
import { WorldTerrain } from "../../scene/terrain/world-terrain.js";
import { watchAll } from "../../ui/signal.js";
import { panel, shortList, terms } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";
import { IMPORT_LABELS } from "../../files/import-options.js";
import { wording } from "../../files/wording.js";

const LISTED_NOTES = 20;

export function terrainPanel({ opener, frames, editing }: Workbench): HTMLElement {
  const name = element("h2", { id: "name" }, "Nothing is open");
  const facts = element("dl", { id: "facts" });
  const notes = element("div", { id: "notes", role: "status" });
  let listed = 0;
  const listNotes = (): void => {
    const opened = opener.opened.value;
    const [all, labels] = [opened?.terrain.notes ?? [], opened?.import && IMPORT_LABELS];
    listed = all.length;
    fill(
      notes,
      listed > 0 && shortList(all, LISTED_NOTES, (note) => [wording(note, labels, opened?.terrain.name)]),
    );
  };
  opener.opened.watch(listNotes);
  opener.name.watch((text) => {
    if (text === undefined) return;
    name.textContent = text;
    document.title = `${text} · Terrane`;
  });
  const listFacts = (): void => {
    fill(facts, ...terms(opener.opened.value?.terrain.facts ?? []));
  };
  watchAll([opener.opened, editing.revision], listFacts);
  opener.opened.watch((opened) => {
    if (opened?.terrain instanceof WorldTerrain) opened.terrain.overview.watch(listFacts);
  });
  // A stream's notes come with its tiles.
  frames.watch(() => {
    if ((opener.opened.value?.terrain.notes.length ?? 0) !== listed) listNotes();
  });
  return panel("terrain", "Terrain", element("div", { id: "naming" }, name), facts, notes);
}
