/** Stores the edits to whatever terrain is open, and opens stored work again. */
import type { TerrainAsset } from "terrane";
import { addGuessedSea } from "../../files/sea.js";
import type { Opened, Opener } from "../opener.js";
import { Signal } from "../../ui/signal.js";
import { AssetTerrain } from "../../scene/terrain/asset-terrain.js";
import type { Workbench } from "../workbench.js";
import { claim } from "./claim.js";
import { Saver, type Claimed, type SaveState } from "./saver.js";
import { amendWork, deleteWork, readWork } from "./store.js";

export interface Named {
  id: string;
  name: string;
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
  #arriving: { asset: TerrainAsset; claimed?: Claimed } | undefined;

  constructor({ opener, editing, remark }: Workbench) {
    this.#remark = remark;
    this.#opener = opener;
    opener.opened.watch((opened) => {
      this.#follow(opened);
    });
    editing.edit.watch((edit) => {
      if (edit) this.saver.value?.touch(edit);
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
      await this.#opener.adopt(name, () =>
        Promise.resolve({ asset: held.asset, notes: [], origin: held.origin }),
      );
      return this.saver.value === held;
    }
    let release: (() => void) | undefined;
    let asset: TerrainAsset | undefined;
    await this.#opener.adopt(name, async (signal) => {
      release = await claim(id);
      const { record, asset: stored } = await readWork(id, signal);
      this.#arriving = { asset: (asset = stored), claimed: release && { record, release } };
      const notes = record.isSeaStated ? [] : addGuessedSea(asset);
      return { asset, notes, origin: record.origin, name: release ? name : `${name} (copy)` };
    });
    this.#arriving = undefined;
    const isOpen = asset !== undefined && this.saver.value?.asset === asset;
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
    const saver = opened?.terrain instanceof AssetTerrain ? this.#saverOf(opened.terrain, opened) : undefined;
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

  #saverOf({ asset, name }: AssetTerrain, { origin }: Opened): Saver {
    const claimed = this.#arriving?.asset === asset ? this.#arriving.claimed : undefined;
    return [...this.savers].find((saver) => saver.asset === asset) ?? new Saver(asset, name, origin, claimed);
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
