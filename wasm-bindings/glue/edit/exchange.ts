/**
 * An editor's steps among those of other editors.
 *
 * The terrain is always: the patches whose place is settled; then `#log`; then the steps that no patch has yet; then the
 * open stroke. A patch that belongs lower down is slipped in by taking back what lies above, and making that again.
 * So once all patches are back, each copy is the same function of them.
 *
 * Until the first patch is taken or applied, the steps stay in the cheaper form that only undo needs.
 */
import { TerraneError } from "../runtime/error.js";
import { Amends, travelsIn, type Travels } from "./amends.js";
import { Applied, appliedAmong } from "./applied.js";
import { isVoid, unpacked } from "./delta.js";
import { snapshotOf } from "./difference.js";
import type { Draft } from "./draft.js";
import { flipAll, flipBack, type Entry } from "./entries.js";
import { corrupt } from "./ground.js";
import { bytesOf, History, type Step } from "./history.js";
import type { Kinship } from "./kinship.js";
import { condensed, type Operation } from "./operations.js";
import { readPatch, writePatch } from "./patch.js";

/** Of an asset's steps that wait for `takePatch`, and likewise of the patches that wait behind an echo. */
const MOST_BYTES = 64 * 2 ** 20;
const MOST_LOGGED = 4096;
/** Beyond this many, waiting steps that a patch has to be slipped under are made one. */
const MOST_REPLAYED = 256;

/** A world's older steps are kept as bytes, which take about a fifth of the room. */
const UNPACKED_STEPS = 16;

interface Logged {
  entries: Applied[];
  bytes: number;
  own?: OwnPatch;
}

interface OwnPatch {
  number: number;
  /** What it was made of. */
  steps: Applied[];
  travels: Travels;
  /** As other copies apply it. On other ground than theirs, the steps may come to something slightly else. */
  whole: Applied;
}

/** Its steps are made and taken back first, so that each learns what it replaces now. */
const remade = ({ steps, whole }: OwnPatch): Applied[] => [...steps, ...[...steps].reverse(), whole];

export class Exchange {
  readonly history: History;
  readonly #draft: Draft;
  readonly #kinship: Kinship;
  readonly #isWorld: boolean;
  readonly #amends = new Amends();
  #author: string | undefined;
  #taken = 0;
  /** The finished work that no patch has. Before the first patch, only that which the history has dropped. */
  #waiting: Entry[] = [];
  #waitingBytes = 0;
  #hasNews = false;
  /** Whether that work has been made again, on top of a patch. */
  #wasMoved = false;
  /** Whether some of that work was let go. */
  #overflowed = false;
  /** From the oldest of this editor's patches that has not come back, in the order in which they took effect. */
  #log: Logged[] = [];
  #logBytes = 0;

  constructor(draft: Draft, kinship: Kinship, maxHistoryBytes: number) {
    this.#draft = draft;
    this.#kinship = kinship;
    this.#isWorld = draft.ground.basis.columns === 0;
    this.history = new History(maxHistoryBytes, ({ entries }) => {
      if (this.isShared) return;
      this.#wait(entries, this.#isWorld ? MOST_BYTES / 8 : Infinity);
      // Past the size of an asset's heights, a snapshot is the smaller patch.
      if (!this.#isWorld && this.#waitingBytes > 2 ** 18 + draft.ground.terrain.heights.byteLength)
        this.#overflow();
    });
  }

  get isShared(): boolean {
    return this.#author !== undefined;
  }

  /** One step is kept whatever its size. A world has no snapshot to send instead, so once it is shared all are kept. */
  #wait(entries: readonly Entry[], most = this.#isWorld ? Infinity : MOST_BYTES): void {
    if (this.#waitingBytes > most) this.#overflow();
    if (this.#overflowed) return;
    for (const entry of entries) this.#waiting.push(entry);
    this.#waitingBytes += bytesOf(entries);
  }

  #forgetWaiting(): void {
    for (const entry of this.#waiting) if (entry instanceof Applied) entry.undoes = undefined;
    this.#waiting = [];
    this.#waitingBytes = 0;
  }

  #overflow(): void {
    this.#forgetWaiting();
    this.#overflowed = true;
    this.#log = [];
    this.#logBytes = 0;
  }

  /** Takes the draft's entries as a step. Returns whether the history could keep it. */
  commit(step: Omit<Step, "entries"> | null): boolean {
    const draft = this.#draft;
    if (this.isShared) this.#portray();
    const old = this.#isWorld && step ? this.history.undo.at(-UNPACKED_STEPS) : undefined;
    if (old) {
      for (const entry of appliedAmong(old.entries)) entry.pack();
      this.history.weigh(old);
    }
    const entries = draft.finish();
    if (!step || entries.length === 0) return true;
    this.#hasNews = true;
    // A short history drops a step before it is old enough to be packed.
    if (this.#isWorld && this.isShared && this.#waitingBytes > MOST_BYTES / 8)
      for (const entry of appliedAmong(entries)) entry.pack();
    if (this.isShared) this.#wait(entries);
    return this.history.push({ ...step, entries });
  }

  /** Deltas that are kept as bytes are joined too, unless they are as large as a sweep's. */
  #condensed(entries: readonly Applied[]): Operation[] {
    const operations = entries.flatMap((entry) => entry.operations);
    const bytes = operations.reduce(
      (total, each) => total + (each.kind === "delta" ? (each.packed?.length ?? 0) : 0),
      0,
    );
    const { frame } = this.#draft.ground;
    return condensed(
      operations.map((each) =>
        each.kind === "delta" && bytes < MOST_BYTES / 16 ? unpacked(each, frame) : each,
      ),
    );
  }

  #portray(): void {
    this.#draft.seal();
    this.#draft.entries = this.#draft.portable(this.#draft.entries);
  }

  #undoing(entries: readonly Entry[]): Applied {
    const entry = new Applied(this.#draft.ground, []);
    entry.undoes = appliedAmong(entries);
    entry.flip();
    return entry;
  }

  /** Returns the step, if there was one. */
  travel(way: "undo" | "redo"): Step | undefined {
    return this.history.travel(way, (step) => {
      if (this.isShared) {
        const entry = this.#undoing(step.entries);
        this.#amends.travelled(way, entry);
        this.#wait((step.entries = [entry]));
        if (this.#overflowed) entry.undoes = undefined;
      } else {
        flipAll(way === "undo" ? [...step.entries].reverse() : step.entries, this.#draft.ground.terrain);
      }
      this.#hasNews = true;
    });
  }

  /** @param fits Whether the terrain is still as the steps left it. */
  clear(fits: boolean): void {
    this.history.clear();
    if (!fits && (this.#waiting.length > 0 || this.#log.length > 0)) this.#overflow();
  }

  /** Turns all steps into the form that patches need. A failure changes nothing. */
  #share(): void {
    if (this.isShared) return;
    const [draft, { undo, redo }] = [this.#draft, this.history];
    const { terrain } = draft.ground;
    draft.seal();
    const [open, undone] = [[...draft.entries], [...redo].reverse()];
    const done = [...this.#waiting, ...undo.flatMap(({ entries }) => entries)];
    const steps = new Map<Step, Entry[]>();
    // The undone steps lead on from where the open stroke begins.
    const flipped: Entry[] =
      undone.length > 0 ? [...[...open].reverse(), ...undone.flatMap(({ entries }) => entries)] : [];
    flipAll(flipped, terrain);
    try {
      const made = draft.portable(flipped.slice(open.length));
      for (const { entries } of redo) steps.set(redo[steps.size] as Step, made.splice(-entries.length));
    } finally {
      flipBack(flipped.reverse(), terrain);
    }
    const made = draft.portable([...done, ...open]);
    this.#author = Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) =>
      byte.toString(16).padStart(2, "0"),
    ).join("");
    draft.entries = made.splice(done.length);
    this.#waiting = this.#overflowed ? [] : [...made];
    this.#waitingBytes = 0;
    for (const step of [...undo].reverse()) step.entries = made.splice(-step.entries.length);
    for (const [step, entries] of steps) step.entries = [Applied.undone(draft.ground, appliedAmong(entries))];
    for (const step of [...undo, ...redo]) this.history.weigh(step);
    this.history.trim();
    draft.ground.news();
  }

  #enter(logged: Omit<Logged, "bytes">): void {
    const bytes = bytesOf(logged.entries);
    this.#log.push({ ...logged, bytes });
    this.#logBytes += bytes;
    while (this.#log.length > MOST_LOGGED || this.#logBytes - (this.#log[0]?.bytes ?? 0) > MOST_BYTES)
      this.#settle(1);
    this.#settle(0);
  }

  /** Drops the first patches of the log, and any that are then before all of this editor's. */
  #settle(count: number): void {
    while (count < this.#log.length && !this.#log[count]?.own) count++;
    for (const { bytes } of this.#log.splice(0, count)) this.#logBytes -= bytes;
  }

  /** The terrain without the open stroke. */
  #whole(): Operation {
    const [open, { ground }] = [this.#draft.entries, this.#draft];
    flipAll([...open].reverse(), ground.terrain);
    try {
      return { kind: "whole", snapshot: snapshotOf(ground.terrain) };
    } finally {
      flipBack(open, ground.terrain);
    }
  }

  /** They are made only when they are sent, so that copies which have heard the same patches are equal meanwhile. */
  #makeAmends(): void {
    this.#portray();
    const { ground, entries: open } = this.#draft;
    for (const entry of this.#amends.take(ground)) {
      flipAll([...[...open].reverse(), entry], ground.terrain);
      const isIdle = !entry
        .inverse()
        .some((each) => (each.kind === "delta" ? !isVoid(each) : each.kind === "instance"));
      flipAll(isIdle ? [entry, ...open] : open, ground.terrain);
      if (isIdle) continue;
      this.#wait([entry]);
      this.#hasNews = true;
    }
  }

  take(): Uint8Array<ArrayBuffer> | null {
    if (this.#amends.areOwed) this.#makeAmends();
    // Asking for a world's patch, even where there is none, shows that its work is wanted.
    if (this.#hasNews || this.#isWorld) this.#share();
    if (!this.#hasNews) return null;
    const { ground } = this.#draft;
    if (this.#overflowed && this.#isWorld) {
      this.#overflowed = this.#hasNews = false;
      throw new TerraneError(
        "limit_exceeded",
        "More was edited before the first takePatch than an editor keeps while it works alone.",
        {
          advice: "Save the world, and have the others open it again. Later patches work as usual.",
        },
      );
    }
    if (this.#overflowed) this.#portray();
    const entries = appliedAmong(this.#waiting);
    const operations = this.#overflowed ? [this.#whole()] : this.#condensed(entries);
    const heading = {
      ...this.#kinship.lineage(),
      isWorld: this.#isWorld,
      author: this.#author as string,
      number: this.#taken,
    };
    const bytes = writePatch(heading, operations, ground.frame);
    const whole = new Applied(ground, operations, { role: "echo" });
    const differs =
      this.#wasMoved &&
      !this.#overflowed &&
      entries.flatMap((entry) => entry.operations).length > operations.length;
    if (differs) {
      this.#portray();
      const open = this.#draft.entries;
      flipAll([...[...entries, ...open].reverse(), whole, ...open], ground.terrain);
    }
    // A snapshot has no entries to take back. It is made where its echo says, if other patches came first.
    this.#enter({
      entries: differs ? [whole] : entries,
      own: { number: this.#taken++, steps: entries, travels: travelsIn(entries), whole },
    });
    this.#forgetWaiting();
    this.#overflowed = this.#hasNews = this.#wasMoved = false;
    if (this.#draft.entries.length === 0) this.#kinship.note();
    return bytes;
  }

  apply(bytes: Uint8Array): void {
    const { ground } = this.#draft;
    const patch = readPatch(bytes);
    const index =
      patch.author === this.#author ? this.#log.findIndex(({ own }) => own?.number === patch.number) : -1;
    if (index >= 0) {
      this.#confirm(index);
      return;
    }
    // The whole terrain will be sent, which its earlier patches are a part of.
    if (patch.author === this.#author && this.#overflowed && !this.#isWorld) return;
    if (patch.isWorld !== this.#isWorld || !this.#kinship.accepts(patch)) {
      const kinds =
        patch.isWorld === this.#isWorld
          ? "another terrain"
          : patch.isWorld
            ? "a world, and this is an asset"
            : "an asset, and this is a world";
      throw new TerraneError("patch_mismatch", `The patch is for ${kinds}.`, {
        advice: "Start every editor from the same world, or from a snapshot of the same asset.",
      });
    }
    const entry = new Applied(ground, patch.operations(ground.frame, ground.basis), { role: "foreign" });
    this.#share();
    this.#portray();
    const pending = appliedAmong([...this.#waiting, ...this.#draft.entries]);
    const above = pending.slice(entry.firstConflict(pending));
    try {
      flipAll([...[...above].reverse(), entry, ...above], ground.terrain);
    } catch (error) {
      ground.news();
      const isWithin =
        error instanceof TerraneError &&
        /^(terrane_|unknown_format|length_mismatch|limit_exceeded)/.test(error.code);
      throw isWithin
        ? corrupt(`holds something that cannot be read. ${error.message.replace(/\.$/, "")}`)
        : error;
    }
    this.#enter({ entries: [entry] });
    this.#wasMoved ||= above.length > 0;
    if (pending.length === 0) this.#kinship.note();
    if (above.length > MOST_REPLAYED) this.#condense();
  }

  /** Keeps the cost of a patch within bounds for an editor that takes none of its own. */
  #condense(): void {
    const { ground, entries: open } = this.#draft;
    const waiting = appliedAmong(this.#waiting);
    if (waiting.length <= MOST_REPLAYED / 2) return;
    const entry = new Applied(ground, this.#condensed(waiting));
    if (!this.#isWorld && entry.operations.length > 8 * MOST_REPLAYED) {
      this.#overflow();
      return;
    }
    flipAll([...[...waiting, ...open].reverse(), entry, ...open], ground.terrain);
    this.#forgetWaiting();
    this.#wait([entry]);
  }

  /** One of this editor's patches has come back, so the others that came meanwhile belong before it. */
  #confirm(index: number): void {
    const { ground } = this.#draft;
    const [first, ...later] = this.#log.slice(index) as [Logged, ...Logged[]];
    const own = first.own as OwnPatch;
    const entriesOf = (list: Logged[]): Applied[] => list.flatMap(({ entries }) => entries);
    const foreign = entriesOf(later.filter((each) => !each.own));
    if ([own.whole, ...first.entries].every((entry) => entry.firstConflict(foreign) === foreign.length)) {
      this.#settle(index + 1);
      return;
    }
    this.#portray();
    const pending = [...this.#waiting, ...this.#draft.entries];
    const ours = later.flatMap((each) => each.own ?? []);
    const back = [...entriesOf([first, ...later]), ...pending].reverse();
    flipAll([...back, ...foreign, ...[own, ...ours].flatMap(remade), ...pending], ground.terrain);
    this.#wasMoved ||= pending.length > 0;
    this.#amends.remade([own, ...ours]);
    this.#settle(this.#log.length);
    for (const each of ours) this.#enter({ entries: [each.whole], own: each });
  }
}
