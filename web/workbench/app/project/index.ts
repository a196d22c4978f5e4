/** A terrain's life outside the tools: it is made or opened, saved as it is edited, and exported. */
import { followAddress } from "../address.js";
import { button } from "../../ui/controls.js";
import { byId } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";
import { Autosave } from "./autosave.js";
import { copyButton } from "./editable-copy.js";
import { exportDialog } from "./export-dialog.js";
import { newButton } from "./new-dialog.js";
import { failureNotice, graphicsNotice, saveState } from "./notices.js";
import { openDialog } from "./open-dialog.js";
import { askForName } from "./recent.js";
import type { Saver } from "./saver.js";
import { baseNotice, makeWorldButton } from "./world-buttons.js";

/** Puts its parts in their places, and opens what the page's address names. */
export function startProject(workbench: Workbench): Promise<void> {
  const { opener, editing, shortcuts } = workbench;
  const autosave = new Autosave(workbench);
  const [showOpen, showExport] = [openDialog(workbench, autosave), exportDialog(workbench)];
  shortcuts.add("Ctrl+O", "Open", showOpen, "Editing");
  shortcuts.add("Ctrl+S", "Export", showExport, "Editing");
  const exportButton = button("Export", showExport);
  opener.opened.watch(() => (exportButton.disabled = !editing.terrain));
  byId("project").append(
    newButton(workbench),
    button("Open", showOpen),
    exportButton,
    copyButton(workbench),
    saveState(autosave),
  );
  const rename = button("Rename", () => {
    const { id, name } = autosave.saver.value as Saver;
    void askForName(autosave, { id, name: name.value });
  });
  autosave.saver.watch((saver) => (rename.hidden = !saver));
  byId("naming").append(rename);
  document.querySelector("#terrain .body")?.append(makeWorldButton(workbench));
  document.querySelector("#world .body")?.append(baseNotice(autosave));
  byId("notices").append(failureNotice(autosave, showOpen, showExport), graphicsNotice(workbench));
  return followAddress(workbench, autosave);
}
