/** What is being opened, why something could not be done, and what else the user should know. */
import { button } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import { problemCard } from "../../ui/problems.js";
import type { Workbench } from "../workbench.js";
import { importForm } from "./import.js";

/** Milliseconds for which a remark shows. */
const REMARK_TIME = 20_000;

export function busyNotice({ opener }: Workbench): HTMLElement {
  const place = element("div", { id: "busy", role: "status" });
  const cancel = button("Cancel", opener.cancel.bind(opener));
  const bar = element("progress", { ariaLabel: "Progress" });
  opener.progress.watch((share) => Object.assign(bar, { hidden: share === undefined, value: share ?? 0 }));
  opener.busy.watch((name) => {
    fill(
      place,
      name !== undefined &&
        element("div", { className: "card" }, element("span", {}, `Opening ${name}…`), bar, cancel),
    );
  });
  return place;
}

export function problemNotice(workbench: Workbench): HTMLElement {
  const { opener } = workbench;
  const place = element("div", { id: "problem", role: "alert" });
  const dismiss = (): void => (opener.problem.value = undefined);
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") dismiss();
  });
  opener.problem.watch((problem) => {
    const remedy = problem?.retry && importForm(workbench, problem.retry, problem.retry.fields);
    const large = problem?.tooLarge;
    const convert =
      large && button("Make a world of it", () => void opener.convert(() => large.wanted, large.texts));
    fill(
      place,
      problem &&
        problemCard(
          problem,
          convert ? element("div", { className: "stack" }, remedy, convert) : remedy,
          button("Dismiss", dismiss),
        ),
    );
  });
  return place;
}

export function remarkNotice({ remark }: Workbench): HTMLElement {
  const place = element("div", { id: "remark", role: "status" });
  const dismiss = (): void => (remark.value = undefined);
  let timer: number | undefined;
  remark.watch((value) => {
    const action = value?.action && button(value.action.label, value.action.run);
    fill(
      place,
      value &&
        element("div", { className: "card" }, element("span", {}, value.text), action, button("OK", dismiss)),
    );
    clearTimeout(timer);
    if (value) timer = window.setTimeout(dismiss, REMARK_TIME);
  });
  return place;
}
