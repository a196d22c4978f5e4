/** Keeps one terrain's edits stored. */
import type { TerrainAsset } from "terrane";
import type { HeldWorld } from "../../files/world/held-world.js";
import type { Edit } from "../../tools/editing.js";
import type { Origin } from "../opener.js";
import { Signal } from "../../ui/signal.js";
import { claim } from "./claim.js";
import type { WorkRecord } from "./record.js";
import { askToPersist, recordIn, recordsIn, type Stores } from "./store.js";

/** Milliseconds without an edit before a save begins, and the most for which edits can put it off. */
const [PAUSE, LONGEST_WAIT] = [250, 3000];

export type SaveState = "unedited" | "saving" | "saved" | "failed";

/** Stored work that this tab has claimed. */
export interface Claimed {
  record: WorkRecord;
  release: () => void;
}

class Overtaken extends Error {}

function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) => word.toString(36)).join("");
}

/** With a number after it, if other work has it. */
function freeName(name: string, works: WorkRecord[]): string {
  let free = name;
  for (let n = 2; works.some((work) => work.name === free); n++) free = `${name} (${n})`;
  return free;
}

export abstract class Saver {
  abstract readonly content: TerrainAsset | HeldWorld;
  readonly origin: Origin | undefined;
  readonly state: Signal<SaveState>;
  /** Whether another tab changed or deleted the stored work, so that this went on as a copy. */
  readonly overtaken = new Signal(false);
  /** Why the last save failed, until one succeeds. */
  failure: Error | undefined;
  readonly name: Signal<string>;
  id: string;
  /** Whether it has been edited or renamed, or is stored work that was opened again. */
  isWorkedOn: boolean;
  /** The revision of the stored record, or 0 while there is none. */
  #revision: number;
  #release: Promise<(() => void) | undefined> | undefined;
  /** When the first edit was made that no save has yet taken in. */
  #editedAt: number | undefined;
  #timer: number | undefined;
  #writing = false;
  #abandoned = false;

  constructor(name: string, origin: Origin | undefined, claimed?: Claimed) {
    this.name = new Signal(name);
    this.isWorkedOn = claimed !== undefined;
    this.origin = origin;
    this.id = claimed?.record.id ?? newId();
    this.#revision = claimed?.record.revision ?? 0;
    this.#release = claimed && Promise.resolve(claimed.release);
    this.state = new Signal<SaveState>(claimed ? "saved" : "unedited");
  }

  get isStored(): boolean {
    return this.#revision > 0;
  }

  /** Whether closing the page now would lose an edit. */
  get isAtRisk(): boolean {
    return this.state.value === "saving" || this.state.value === "failed";
  }

  touch(edit: Edit): void {
    this.note?.(edit);
    this.isWorkedOn = true;
    this.keep();
  }

  rename(name: string): void {
    this.name.value = name;
    this.isWorkedOn = true;
    this.keep();
  }

  /** Has it saved soon, as it then is. */
  keep(): void {
    const waited = performance.now() - (this.#editedAt ??= performance.now());
    this.#saveAfter(Math.min(PAUSE, LONGEST_WAIT - waited));
  }

  #saveAfter(delay: number): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => void this.save(), delay);
    this.state.value = "saving";
  }

  /** Saves without delay, if there is anything to save. */
  async save(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#writing || !this.isAtRisk) return;
    this.#writing = true;
    this.state.value = "saving";
    const failure = await this.#store().then(
      () => undefined,
      (error: unknown) => error as Error,
    );
    this.#writing = false;
    if (this.#abandoned) return;
    this.failure = failure;
    if (failure) this.#editedAt = undefined;
    if (this.#editedAt === undefined) this.state.value = failure ? "failed" : "saved";
    else this.#saveAfter(PAUSE);
  }

  /** Lets other tabs have the work. */
  release(): void {
    void this.#release?.then((release) => release?.());
  }

  /** Gives up the edits that are not stored. */
  abandon(): void {
    this.#abandoned = true;
    this.state.value = "unedited";
  }

  async #store(): Promise<void> {
    await (this.#release ??= claim(this.id));
    try {
      await this.write();
      this.#revision++;
      askToPersist();
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      void this.#release.then((release) => release?.());
      this.#release = undefined;
      [this.id, this.name.value, this.#revision] = [newId(), `${this.name.value} (copy)`, 0];
      this.startAfresh?.();
      this.overtaken.value = true;
      await this.#store();
    }
  }

  /** Stores the terrain and its record. It calls `checkRecord` before it puts that, and `takeEdits` once it has them all. */
  protected abstract write(): Promise<void>;

  protected note?(edit: Edit): void;

  /** Nothing of the terrain is stored under its new id. */
  protected startAfresh?(): void;

  /** Fails if the record is no longer this tab's. */
  protected async checkRecord(stores: Stores): Promise<void> {
    const before = await recordIn(stores, this.id);
    if ((before?.revision ?? 0) !== this.#revision) throw new Overtaken();
    if (!before) {
      const others = await recordsIn(stores);
      this.name.value = freeName(this.name.value, others);
    }
  }

  /** Later edits need another save. */
  protected takeEdits(): void {
    this.#editedAt = undefined;
  }

  /** What every record has. */
  protected get head(): Pick<WorkRecord, "id" | "name" | "origin" | "revision" | "savedAt"> {
    const { id, name, origin } = this;
    return { id, name: name.value, origin, revision: this.#revision + 1, savedAt: Date.now() };
  }
}
