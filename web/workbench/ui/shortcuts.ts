/** Keys that do something. The help overlay lists what is registered here. */
import { leaveField } from "./fields.js";

export interface Shortcut {
  keys: readonly string[];
  does: string;
  /** Its heading in the help. */
  topic: string;
  /** Whether it goes on while the key is held. */
  repeats: boolean;
  /** @param index Of the key that was pressed. */
  run(index: number): void;
}

function isInField({ target }: KeyboardEvent): boolean {
  const owners = "input:not([type=range], [type=radio], [type=checkbox], [type=color]), textarea, dialog";
  return target instanceof Element && target.closest(owners) !== null;
}

/** Whether a key belongs to a text field, a dialog or the browser. */
export function isTyping(event: KeyboardEvent): boolean {
  // Many layouts have their brackets under AltGr or Option.
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !"[]{}".includes(event.key);
  return isChord || event.target instanceof HTMLSelectElement || isInField(event);
}

/** @param isHalfTyped Whether the field with the focus has text that has not been entered, which its own undo may take back. */
function nameOf(event: KeyboardEvent, isHalfTyped: boolean): string | undefined {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey, target } = event;
  // On a layout without Latin letters, a letter's key goes by its place.
  const character = /^[^ -~]$/.test(key) && code.startsWith("Key") ? code.slice(3) : key.toUpperCase();
  if (!(ctrlKey || metaKey) || altKey) return isTyping(event) ? undefined : character;
  const isInDialog = target instanceof Element && target.closest("dialog") !== null;
  if (isInDialog || (isHalfTyped && isInField(event) && "ZY".includes(character))) return undefined;
  return `Ctrl+${shiftKey ? "Shift+" : ""}${character}`;
}

export class Shortcuts {
  readonly all: Shortcut[] = [];

  constructor() {
    let isHalfTyped = false;
    for (const type of ["input", "change", "submit", "focusout"])
      addEventListener(type, () => (isHalfTyped = type === "input"), { capture: true });
    addEventListener("keydown", (event) => {
      const name = nameOf(event, isHalfTyped) ?? "";
      const shortcut = this.all.find(({ keys }) => keys.includes(name));
      if (!shortcut) return;
      event.preventDefault();
      if (isInField(event)) leaveField();
      if (shortcut.repeats || !event.repeat) shortcut.run(shortcut.keys.indexOf(name));
    });
  }

  /** @param keys Characters in upper case, any of which may follow "Ctrl+" or "Ctrl+Shift+". ⌘ counts as Ctrl. */
  add(keys: string | readonly string[], does: string, run: () => void, topic = "View"): void {
    this.all.push({ keys: [keys].flat(), does, topic, repeats: false, run });
  }

  /** @param keys For a step down, and a step up. */
  addPair(keys: readonly string[], does: string, turn: (steps: number) => void, topic: string): void {
    const run = (index: number): void => {
      turn(2 * index - 1);
    };
    this.all.push({ keys, does, topic, repeats: true, run });
  }
}
