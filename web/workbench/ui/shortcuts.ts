/** Single keys that do something. The help overlay lists what is registered here. */
export interface Shortcut {
  key: string;
  does: string;
  /** Its heading in the help. */
  topic: string;
  run(): void;
}

/** Whether a key belongs to a text field, a dialog or the browser. */
export function isTyping({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const owners = "input:not([type=range], [type=radio], [type=checkbox]), select, textarea, dialog";
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(owners) !== null);
}

export class Shortcuts {
  readonly all: Shortcut[] = [];

  constructor() {
    addEventListener("keydown", (event) => {
      const shortcut = this.all.find(({ key }) => key === event.key.toUpperCase());
      if (!shortcut || event.repeat || isTyping(event)) return;
      event.preventDefault();
      shortcut.run();
    });
  }

  /** @param key A character, in upper case. */
  add(key: string, does: string, run: () => void, topic = "View"): void {
    this.all.push({ key, does, topic, run });
  }
}
