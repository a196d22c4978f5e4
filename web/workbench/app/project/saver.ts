/** Keeps one terrain's edits stored. */
import type { TerrainAsset } from "terrane";
import type { Edit } from "../../tools/editing.js";
import type { Origin } from "../opener.js";
import { Signal } from "../../ui/signal.js";
import { claim } from "./claim.js";
import {
  bytesOf,
  PIECE_BYTES,
  pieceCount,
  RECORD_VERSION,
  takeApart,
  type Arrays,
  type WorkRecord,
} from "./record.js";
import { answerOf, askToPersist, piecesOf, recordIn, recordsIn, transact, type Stores } from "./store.js";
import { UnsavedPieces, type Piece } from "./unsaved.js";

/** Milliseconds without an edit before a save begins, and the most for which edits can put it off. */
const [PAUSE, LONGEST_WAIT] = [250, 3000];
/** Written in one task of the page, so that strokes and frames get their turns in between. */
const PIECES_A_TASK = 2;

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

export class Saver {
  readonly asset: TerrainAsset;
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
  #unsaved: UnsavedPieces;
  /** When the first edit was made that no save has yet taken in. */
  #editedAt: number | undefined;
  #timer: number | undefined;
  #writing = false;
  #abandoned = false;

  constructor(asset: TerrainAsset, name: string, origin: Origin | undefined, claimed?: Claimed) {
    this.asset = asset;
    this.name = new Signal(name);
    this.isWorkedOn = claimed !== undefined;
    this.origin = origin;
    this.id = claimed?.record.id ?? newId();
    this.#revision = claimed?.record.revision ?? 0;
    this.#release = claimed && Promise.resolve(claimed.release);
    const { version, pieceBytes } = claimed?.record ?? {};
    this.#unsaved = new UnsavedPieces(asset, version === RECORD_VERSION && pieceBytes === PIECE_BYTES);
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
    this.#unsaved.touch(edit);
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
    const taken: Piece[] = [];
    await (this.#release ??= claim(this.id));
    try {
      await transact("readwrite", (stores) => this.#write(stores, taken));
      this.#revision++;
      askToPersist();
    } catch (error) {
      for (const piece of taken) this.#unsaved.add(piece);
      if (!(error instanceof Overtaken)) throw error;
      this.release();
      this.#release = undefined;
      [this.id, this.name.value, this.#revision] = [newId(), `${this.name.value} (copy)`, 0];
      this.#unsaved = new UnsavedPieces(this.asset, false);
      this.overtaken.value = true;
      await this.#store();
    }
  }

  /** A piece that is edited meanwhile is written again, so what is committed is the asset as it was at one moment. */
  async #write(stores: Stores, taken: Piece[]): Promise<void> {
    const { id, origin } = this;
    const before = await recordIn(stores, id);
    if ((before?.revision ?? 0) !== this.#revision) throw new Overtaken();
    if (!before) {
      const others = await recordsIn(stores);
      this.name.value = freeName(this.name.value, others);
    }
    for (let pieces; (pieces = this.#unsaved.take(PIECES_A_TASK)).length > 0;) {
      taken.push(...pieces);
      const requests = pieces.map(({ path, index, array }) => {
        const { buffer } = bytesOf(array).slice(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
        return answerOf(stores.pieces.put(buffer, [id, path, index]));
      });
      await Promise.all(requests);
    }
    const { stubbed, arrays } = takeApart(this.asset);
    this.#editedAt = undefined;
    stores.works.put({
      ...{
        id,
        name: this.name.value,
        origin,
        version: RECORD_VERSION,
        revision: this.#revision + 1,
        savedAt: Date.now(),
      },
      bytes: [...arrays.values()].reduce((sum, { byteLength }) => sum + byteLength, 0),
      isSeaStated: true,
      pieceBytes: PIECE_BYTES,
      asset: stubbed,
    } satisfies WorkRecord);
    await dropLeftovers(stores.pieces, id, arrays);
  }
}

/** Deletes the pieces of arrays that have shrunk or gone. */
async function dropLeftovers(pieces: IDBObjectStore, id: string, arrays: Arrays): Promise<void> {
  for (const key of await answerOf(pieces.getAllKeys(piecesOf(id)))) {
    const [, path, index] = key as [string, string, number];
    const array = arrays.get(path);
    if (!array || index >= pieceCount(array)) pieces.delete(key);
  }
}
