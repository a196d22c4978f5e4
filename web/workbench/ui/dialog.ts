/** A modal dialog with a title and a way out. */
import { button } from "./controls.js";
import { element, type Child } from "./dom.js";

export function dialog(id: string, title: string, ...children: Child[]): HTMLDialogElement {
  const made = element("dialog", { id, className: "sheet", ariaLabel: title });
  const close = button("×", () => {
    made.close();
  });
  close.ariaLabel = "Close";
  // It comes last, so that the focus begins on the dialog's own first control.
  close.className = "close";
  made.append(element("h2", {}, title), element("div", { className: "content" }, ...children), close);
  document.body.append(made);
  return made;
}
