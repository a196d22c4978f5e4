/**
 * An undo that is sent gives back what its step replaced on this copy. If another editor's patch then turns out to have
 * come before that step, the undo has wiped it out on every copy. So the next patch puts it back.
 */
import { Applied } from "./applied.js";
import { deltaOf, isVoid, joined, netItems, reversed, unpacked, type Delta } from "./delta.js";
import type { Entry } from "./entries.js";
import type { Ground } from "./ground.js";
import type { Operation } from "./operations.js";

/** The undos and redos of a patch, each with the entries that it took back. */
export type Travels = Map<Applied, readonly Applied[]>;

export const travelsIn = (entries: readonly Applied[]): Travels =>
  new Map(entries.flatMap((entry) => (entry.undoes ? [[entry, entry.undoes] as const] : [])));

/** On a world, what a delta changed is not known until its leaves have been in memory. */
const isKnown = (entry: Applied): boolean =>
  entry.effects() !== undefined ||
  entry.operations.some(({ kind }) => kind !== "delta" && kind !== "instance");

const gridOf = ({ basis: { columns, rows, base, height } }: Delta): string =>
  [columns, rows, base, height].join();

/** @param inverses Those of some deltas, the earliest first. */
function deltasAmend(ground: Ground, inverses: readonly Delta[]): Operation[] {
  const [first, ...rest] = inverses.map(({ blocks, basis }) => deltaOf({ blocks, items: null }, basis));
  if (!first || rest.some((each) => gridOf(each) !== gridOf(first))) return [];
  const { blocks } = joined([first, ...rest]);
  const names = inverses.find(({ maps }) => maps.includes("biome"))?.basis.biomeNames;
  const { layers } = inverses.find(({ items }) => items)?.basis ?? {};
  const basis = { ...first.basis, biomeNames: names ?? [], layers };
  const delta = reversed(deltaOf({ blocks, items: netItems(inverses) }, basis, ground.frame));
  // The undo may have taken away an asset's map that it left blank.
  const maps = ground.basis.columns > 0 ? delta.maps.filter((name) => name !== "heights") : [];
  const restored = maps.map((name): Operation => ({ kind: "map", name, present: true, guarded: false }));
  return isVoid(delta) ? [] : [...restored, delta];
}

/** What takes the samples and instances from where some entries left them to where those found them. */
function amendOf(ground: Ground, entries: readonly Applied[]): Operation[] {
  const inverses = entries.flatMap((entry) => entry.inverse().reverse());
  const deltas = inverses.flatMap((each) => (each.kind === "delta" ? unpacked(each, ground.frame) : []));
  const placings = inverses.filter((each) => each.kind === "instance");
  // Each expects what the one after it left, so they are taken back all together.
  const strays = netItems(placings.map(({ delta }) => delta)) ? placings.reverse() : [];
  return [...deltasAmend(ground, deltas), ...strays];
}

export class Amends {
  /** The undos that have not been redone. */
  readonly #standing = new WeakSet<Entry>();
  /** By undo: its step, and all that led from there to it. */
  readonly #owed = new Map<Applied, Applied[]>();

  get areOwed(): boolean {
    return this.#owed.size > 0;
  }

  /** Takes note of an undo or a redo. */
  travelled(way: "undo" | "redo", entry: Applied): void {
    for (const undone of entry.undoes ?? []) this.#standing.delete(undone);
    if (way === "undo") this.#standing.add(entry);
  }

  /** Takes note of this editor's patches that have been made again on top of others. */
  remade(patches: readonly { steps: Applied[]; travels: Travels }[]): void {
    const steps = new Set(patches.flatMap((patch) => patch.steps));
    const travels = new Map(patches.flatMap((patch) => [...patch.travels]));
    const wayTo = (entry: Applied): Applied[] => [...(travels.get(entry) ?? []).flatMap(wayTo), entry];
    for (const undo of travels.keys()) {
      const way = this.#standing.has(undo) ? wayTo(undo).filter((entry) => steps.has(entry)) : [];
      if (way.length > 1 && !travels.has(way[0] as Applied)) this.#owed.set(undo, way);
    }
  }

  /** The entries that are due. They are not yet done. */
  take(ground: Ground): Applied[] {
    const due = [...this.#owed].filter(([, way]) => way.every(isKnown));
    for (const [undo] of due) this.#owed.delete(undo);
    return due
      .filter(([undo]) => this.#standing.has(undo))
      .map(([, way]) => new Applied(ground, amendOf(ground, way)));
  }
}
