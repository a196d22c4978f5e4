/** The tools, under their headings. They are one radio group, so the arrow keys go through them. */
import type { Tool } from "../../tools/tool.js";
import { element } from "../../ui/dom.js";
import { icon } from "../../ui/icon.js";
import type { Workbench } from "../workbench.js";

function entry({ toolbox, opener }: Workbench, tool: Tool): HTMLElement {
  const input = element("input", { type: "radio", name: "tool", ariaKeyShortcuts: tool.key ?? null });
  input.onchange = () => {
    toolbox.choose(tool);
  };
  toolbox.chosen.watch((chosen) => (input.checked = chosen === tool));
  const title = `${tool.name}${tool.key ? ` (${tool.key})` : ""}: ${tool.hint}`;
  const made = element("label", { title }, input, icon(tool.icon), tool.name);
  opener.opened.watch(() => {
    input.disabled = !toolbox.offers(tool);
    made.hidden = tool.isHidden?.() ?? false;
  });
  return made;
}

export function palette(workbench: Workbench): HTMLElement {
  const { all } = workbench.toolbox;
  const groups = [...new Set(all.map(({ group }) => group))].flatMap((name) => [
    element("h2", {}, name),
    ...all.filter(({ group }) => group === name).map((tool) => entry(workbench, tool)),
  ]);
  return element("div", { className: "choices", role: "radiogroup", ariaLabel: "Tool" }, ...groups);
}
