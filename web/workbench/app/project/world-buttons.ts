/** The way from the open terrain to a world, and from a world on a server to one in this browser. */
import { redactUrl } from "terrane";
import { HeldWorld } from "../../files/world/held-world.js";
import { button } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { watchAll } from "../../ui/signal.js";
import type { Workbench } from "../workbench.js";
import type { Autosave } from "./autosave.js";

export function makeWorldButton({ opener, editing, tasks }: Workbench): HTMLElement {
  const make = async (): Promise<void> => {
    // Not of half a stroke.
    await tasks.done();
    const [{ asset }, streams] = [editing, opener.opened.value?.streams];
    if (asset) await opener.enlarge(opener.name.value ?? "", asset);
    else if (streams) await opener.convert(() => streams.wanted, streams.texts);
  };
  const made = button(
    "Make a world of it",
    () => void make(),
    "A world is kept in tiles, so it can be of any size, and can grow. This terrain stays as it is.",
  );
  opener.opened.watch((opened) => (made.hidden = !editing.asset && !opened?.streams));
  return made;
}

export function baseNotice({ saver, state }: Autosave): HTMLElement {
  const held = (): HeldWorld | undefined =>
    saver.value?.content instanceof HeldWorld ? saver.value.content : undefined;
  const text = element("p", { className: "hint" });
  const keep = button("Keep all of it here", () => {
    held()?.keepBase();
    saver.value?.keep();
  });
  const made = element("div", { className: "stack" }, text, keep);
  watchAll([saver, state], () => {
    const url = held()?.reliesOn;
    made.hidden = url === undefined;
    text.textContent =
      "This browser keeps only your changes, which need the world on its server to stay as it is.";
    text.title = redactUrl(url ?? "");
  });
  return made;
}
