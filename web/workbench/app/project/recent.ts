/** The list of stored work. */
import { surfaceMap, type ReliefImage } from "terrane";
import { wording } from "../../files/wording.js";
import { glimpse } from "../../files/world/held-world.js";
import { button, field } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { element, fill, type Child } from "../../ui/dom.js";
import { ago, megabytes } from "../../ui/format.js";
import type { Autosave, Named } from "./autosave.js";
import { showMap } from "./preview.js";
import type { WorkRecord } from "./record.js";
import { amendWork, deleteWork, listWork, readWork } from "./store.js";

/** How long deleted work can be restored. */
const KEPT_DAYS = 7;
/** Pixels along a picture's longer side. */
const PICTURE_SIZE = 96;

interface Entry extends Named {
  detail: string;
  record?: WorkRecord;
}

async function entriesOf({ savers }: Autosave): Promise<Entry[]> {
  const all = await listWork().catch(() => []);
  const isExpired = ({ deletedAt = Infinity }: WorkRecord): boolean =>
    Date.now() - deletedAt > KEPT_DAYS * 86_400_000;
  for (const { id } of all.filter(isExpired)) deleteWork(id).catch(() => undefined);
  const unsaved = [...savers].filter(({ isAtRisk }) => isAtRisk);
  const stored = all.filter((record) => !isExpired(record) && !unsaved.some(({ id }) => id === record.id));
  return [
    ...unsaved.map(({ id, name, failure }) => ({
      id,
      name: name.value,
      detail: failure ? "Not saved: only in this tab" : "Saving…",
    })),
    ...stored.map((record) => {
      const { id, name, savedAt, deletedAt, bytes } = record;
      const time = deletedAt === undefined ? ago(savedAt) : `Deleted ${ago(deletedAt)}`;
      return {
        id,
        name,
        record,
        detail: `${time}, ${megabytes(bytes)}${"world" in record && "url" in record.world.base ? " of changes" : ""}`,
      };
    }),
  ];
}

/** It is drawn once for each revision that is listed, so that saving does not pay for it. */
async function pictureOf({ id, picture }: WorkRecord, signal: AbortSignal): Promise<ReliefImage> {
  if (picture) return picture;
  const work = await readWork(id, signal);
  const made = surfaceMap(work.asset ? work.asset : await glimpse(work.record.world, signal), {
    maxSize: PICTURE_SIZE,
  });
  amendWork(id, ({ revision }) => (revision === work.record.revision ? { picture: made } : {})).catch(
    () => undefined,
  );
  return made;
}

export async function askForName(autosave: Autosave, { id, name }: Named): Promise<void> {
  const input = element("input", {
    type: "text",
    value: name,
    required: true,
    pattern: ".*\\S.*",
    spellcheck: false,
  });
  const answer = ask("Rename", "Rename", field("Name", input));
  input.select();
  if ((await answer) && input.value.trim() !== name) await autosave.rename({ id, name }, input.value.trim());
}

/** @param onOpen Called as a work begins to open. */
export function recentWork(
  autosave: Autosave,
  onOpen: () => void,
): { list: HTMLElement; refresh: () => Promise<void> } {
  const rows = element("ul");
  const message = element("p", { role: "status" });
  let attempt = new AbortController();

  async function refresh(): Promise<void> {
    attempt.abort();
    const { signal } = (attempt = new AbortController());
    const entries = (await entriesOf(autosave)).map((entry) => ({
      entry,
      canvas: element("canvas", { ariaHidden: "true" }),
    }));
    if (signal.aborted) return;
    fill(rows, ...entries.map(({ entry, canvas }) => row(entry, canvas)));
    message.textContent =
      entries.length > 0
        ? `It is kept in this browser, and what you delete for ${KEPT_DAYS} days more. Export what you want to keep elsewhere.`
        : "What you edit is saved in this browser, and listed here.";
    for (const { entry, canvas } of entries) {
      // Why a work cannot be read is said when it is opened.
      const picture = entry.record && (await pictureOf(entry.record, signal).catch(() => undefined));
      if (picture) showMap(canvas, picture);
    }
  }

  const action = (label: string, work: () => Promise<unknown>): HTMLElement =>
    button(
      label,
      () => void work().then(refresh, (error: unknown) => (message.textContent = wording(error))),
    );

  function actionsFor(entry: Entry, isOpen: boolean): Child[] {
    const destroy = async (): Promise<void> => {
      const text = element("p", {}, `${entry.name} cannot be restored after this.`);
      if (await ask("Delete for good?", "Delete for good", text)) await autosave.delete(entry);
    };
    if (entry.record?.deletedAt !== undefined)
      return [
        action("Restore", () => amendWork(entry.id, () => ({ deletedAt: undefined }))),
        action("Delete for good", destroy),
      ];
    return [
      action("Rename", () => askForName(autosave, entry)),
      isOpen
        ? element("b", {}, "Open now")
        : action("Delete", async () => (await autosave.discard(entry)) || destroy()),
    ];
  }

  function row(entry: Entry, picture: HTMLElement): HTMLElement {
    const [isOpen, isDeleted] = [
      entry.id === autosave.saver.value?.id,
      entry.record?.deletedAt !== undefined,
    ];
    const open = button(entry.name, () => {
      onOpen();
      if (!isOpen) void autosave.reopen(entry);
    });
    Object.assign(open, { className: "work", disabled: isDeleted });
    picture.onclick = open.click.bind(open);
    const actions = element("div", {}, ...actionsFor(entry, isOpen));
    return element(
      "li",
      { className: isDeleted ? "deleted" : "" },
      picture,
      open,
      element("span", {}, entry.detail),
      actions,
    );
  }

  return {
    list: element("section", { id: "recent" }, element("h3", {}, "Recent work"), rows, message),
    refresh,
  };
}
