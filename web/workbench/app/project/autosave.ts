/** Stores the edits to whatever terrain is open, and opens stored work again. */
import { TerraneError, redactUrl } from "terrane";
import { HeldWorld } from "../../files/world/held-world.js";
import { WorldTerrain } from "../../scene/terrain/world-terrain.js";
import { AssetSaver } from "./asset-saver.js";
import { WorldSaver } from "./world-saver.js";
import type { WorldRecord } from "./record.js";
import { wording } from "../../files/wording.js";
import { addGuessedSea } from "../../files/sea.js";
import type { Opened, Opener } from "../opener.js";
import { Signal } from "../../ui/signal.js";
import { AssetTerrain } from "../../scene/terrain/asset-terrain.js";
import type { Workbench } from "../workbench.js";
import { claim } from "./claim.js";
import type { Claimed, Saver, SaveState } from "./saver.js";
import { amendWork, deleteWork, readWork, removeUnusedWorlds } from "./store.js";

/** Milliseconds, in which work that was stopped lets go of its database. */
const TIDYING_DELAY = 1000;

export interface Named {
  id: string;
  name: string;
}

async function openStored(
  { world: { base, edits } }: WorldRecord,
  asCopy: boolean,
  signal: AbortSignal,
): Promise<HeldWorld> {
  try {
    return await HeldWorld.open(base, signal, { edits, asCopy });
  } catch (cause) {
    if (!("url" in base && cause instanceof TerraneError)) throw cause;
    const why =
      cause.code === "world_changed" ? "That has been replaced by another version." : wording(cause);
    const message = `This work is changes to the world at ${redactUrl(base.url)}. ${why} The changes are kept, and will open once that world is there again.`;
    throw new TerraneError(cause.code, message, { cause });
  }
}

export class Autosave {
  /** The open terrain's saver, or undefined for a stream. */
  readonly saver = new Signal<Saver | undefined>(undefined);
  /** The open terrain's state, unless one that was closed is still to be saved. */
  readonly state = new Signal<SaveState>("unedited");
  /** A terrain whose last save failed. */
  readonly failed = new Signal<Saver | undefined>(undefined);
  /** The open terrain's, and those of closed terrains with edits that are not stored. */
  readonly savers = new Set<Saver>();
  readonly #opener: Opener;
  readonly #remark: Workbench["remark"];
  #opened: Opened | undefined;
  /** Stored work on its way to being shown. */
  #arriving: { content: Saver["content"]; claimed?: Claimed } | undefined;

  constructor({ opener, editing, remark }: Workbench) {
    this.#remark = remark;
    this.#opener = opener;
    opener.opened.watch((opened) => {
      this.#follow(opened);
    });
    editing.edit.watch((edit) => {
      if (edit) this.saver.value?.touch(edit);
    });
    // A world that was only begun, or only looked at, leaves a database behind.
    opener.busy.watch((name) => {
      if (name === undefined)
        setTimeout(() => void removeUnusedWorlds().catch(() => undefined), TIDYING_DELAY);
    });
    // A hidden tab may be ended without any further word.
    document.addEventListener("visibilitychange", this.saveAll);
    addEventListener("beforeunload", (event) => {
      this.saveAll();
      if ([...this.savers].some(({ isAtRisk }) => isAtRisk)) event.preventDefault();
    });
  }

  readonly saveAll = (): void => {
    for (const saver of this.savers) void saver.save();
  };

  /** Says whether it is now open. */
  async reopen({ id, name }: Named): Promise<boolean> {
    const held = this.#held(id);
    if (held) {
      const { content, origin } = held;
      await this.#opener.adopt(name, () => Promise.resolve({ content, notes: [], origin }));
      return this.saver.value === held;
    }
    let release: (() => void) | undefined;
    let content: Saver["content"] | undefined;
    await this.#opener.adopt(name, async (signal) => {
      release = await claim(id);
      const work = await readWork(id, signal);
      const { record } = work;
      content = work.asset ? work.asset : await openStored(work.record, !release, signal);
      this.#arriving = { content, claimed: release && { record, release } };
      const notes = !work.asset || work.record.isSeaStated ? [] : addGuessedSea(work.asset);
      return { content, notes, origin: record.origin, name: release ? name : `${name} (copy)` };
    });
    this.#arriving = undefined;
    const isOpen = content !== undefined && this.saver.value?.content === content;
    if (!isOpen) release?.();
    else if (!release)
      this.#remark.value = { text: `${name} is open in another tab. Edits made here are saved as a copy.` };
    return isOpen;
  }

  async rename(work: Named, name: string): Promise<void> {
    const held = this.#held(work.id);
    if (held) held.rename(name);
    else await this.#claiming(work, () => amendWork(work.id, () => ({ name })));
  }

  /** Deletes work that is not open in this tab, so that it can be restored. Says whether that was possible. */
  async discard(work: Named): Promise<boolean> {
    if (this.#held(work.id)) return false;
    // A disk that is full has no room even for this.
    const mark = (): Promise<boolean> =>
      amendWork(work.id, () => ({ deletedAt: Date.now() })).then(
        () => true,
        () => false,
      );
    return this.#claiming(work, mark);
  }

  /** Deletes work that is not open in this tab, for good. */
  async delete(work: Named): Promise<void> {
    this.#held(work.id)?.abandon();
    await this.#claiming(work, () => deleteWork(work.id));
    this.saveAll();
  }

  async #claiming<T>({ id, name }: Named, change: () => Promise<T>): Promise<T> {
    const release = await claim(id);
    if (!release) throw new Error(`${name} is open in another tab. Close it there first.`);
    return change().finally(release);
  }

  #held(id: string): Saver | undefined {
    return [...this.savers].find((saver) => saver.id === id);
  }

  #follow(opened: Opened | undefined): void {
    const before = this.saver.value;
    const saver = opened && this.#saverOf(opened);
    const isLeft = before !== undefined && before !== saver && before.state.value !== "unedited";
    // An import that is only corrected leaves no earlier try behind.
    const isSameFile = opened?.import !== undefined && opened.import.wanted === this.#opened?.import?.wanted;
    const isReadAgain = isLeft && isSameFile && !before.isWorkedOn;
    this.#remark.value =
      isLeft && !isReadAgain ? { text: `${before.name.value} is kept under Open.` } : undefined;
    this.#opened = opened;
    this.saver.value = saver;
    if (saver && !this.savers.has(saver)) {
      this.savers.add(saver);
      saver.state.watch(this.#review);
      saver.overtaken.watch((overtaken) => {
        if (overtaken)
          this.#remark.value = {
            text: `Another tab changed or deleted the stored work, so yours is saved as ${saver.name.value}.`,
          };
      });
      saver.name.watch((name) => {
        if (saver === this.saver.value) this.#opener.name.value = name;
      });
    }
    if (isReadAgain) this.delete({ id: before.id, name: before.name.value }).catch(() => undefined);
    if (opened?.isOwn) saver?.keep();
    this.#review();
  }

  #saverOf({ terrain, origin }: Opened): Saver | undefined {
    if (!(terrain instanceof AssetTerrain || terrain instanceof WorldTerrain)) return undefined;
    const content = terrain instanceof AssetTerrain ? terrain.asset : terrain.held;
    const details = [
      terrain.name,
      origin,
      this.#arriving?.content === content ? this.#arriving.claimed : undefined,
    ] as const;
    const held = [...this.savers].find((saver) => saver.content === content);
    return (
      held ??
      (content instanceof HeldWorld
        ? new WorldSaver(content, ...details)
        : new AssetSaver(content, ...details))
    );
  }

  readonly #review = (): void => {
    for (const saver of this.savers) {
      if (saver === this.saver.value || saver.isAtRisk) continue;
      saver.release();
      this.savers.delete(saver);
    }
    const atRisk = [...this.savers].filter(({ isAtRisk }) => isAtRisk);
    const worst = atRisk.find(({ state }) => state.value === "failed") ?? atRisk[0] ?? this.saver.value;
    this.failed.value = atRisk.find(({ failure }) => failure);
    this.state.value = worst?.state.value ?? "unedited";
  };
}
