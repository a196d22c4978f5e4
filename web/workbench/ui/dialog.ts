/** Modal dialogs, each with a title and a way out. */
import { button, form } from "./controls.js";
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

/**
 * Resolves to whether the user goes on.
 * @param action The label of the button that does.
 */
export function ask(title: string, action: string, ...children: Child[]): Promise<boolean> {
  const agree = (): void => {
    made.close("yes");
  };
  const cancel = button("Cancel", () => {
    made.close();
  });
  const buttons = element(
    "div",
    { className: "buttons" },
    cancel,
    element("button", { className: "primary" }, action),
  );
  const made = dialog("question", title, form(agree, ...children, buttons));
  made.showModal();
  return new Promise((resolve) => {
    made.onclose = () => {
      made.remove();
      resolve(made.returnValue === "yes");
    };
  });
}
