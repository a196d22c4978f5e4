/** An open world: a base that is only read, with this tab's edits in a database on top. */
import { openWorld, writeWorld, type FetchLike, type Note, type World } from "terrane";
import { tileWorkers } from "../../jobs/tile-workers.js";
import { copyDatabase, newDatabase, storeOf, useDatabase, type Stored } from "./databases.js";

/** What a later page needs to open it again. */
export interface WorldPlace {
  base: Stored | { url: string };
  edits: Stored;
}

/** Files that were dropped, or that came in a zip. They last only as long as the page. */
export interface LooseFiles {
  location: URL;
  fetch: FetchLike | undefined;
}

type Base = WorldPlace["base"] | LooseFiles;

const locationOf = (base: Base): Parameters<typeof openWorld>[0] =>
  "database" in base ? storeOf(base) : "url" in base ? base.url : base.location;

export class HeldWorld {
  readonly world: World;
  readonly notes: readonly Note[];
  readonly #edits: Stored;
  readonly #releases: (() => void)[];
  #base: Base;
  #wantsOwnBase = false;
  #holders = 0;
  #turns: Promise<unknown> = Promise.resolve();

  private constructor(world: World, base: Base, edits: Stored, notes: Note[], releases: (() => void)[]) {
    this.world = world;
    this.notes = notes;
    this.#base = base;
    this.#edits = edits;
    this.#releases = releases;
  }

  /** @param options.asCopy Whether the edits are another tab's, so that this must go on from a copy of them. */
  static async open(
    base: Base,
    signal: AbortSignal,
    { edits: given, asCopy = false }: { edits?: Stored; asCopy?: boolean } = {},
  ): Promise<HeldWorld> {
    const edits = given && !asCopy ? { ...given } : newDatabase();
    const releases = await Promise.all([edits, ...("database" in base ? [base] : [])].map(useDatabase));
    const notes: Note[] = [];
    try {
      if (given && asCopy) await copyDatabase(given, edits, signal);
      const world = await openWorld(locationOf(base), {
        store: storeOf(edits, !given),
        fetch: "fetch" in base ? base.fetch : undefined,
        signal,
        onNote: (note) => notes.push(note),
        ...tileWorkers(),
      });
      return new HeldWorld(world, base, edits, notes, releases);
    } catch (error) {
      for (const release of releases) release();
      throw error;
    }
  }

  /** The address of the world beneath, if the edits cannot be opened without that. */
  get reliesOn(): string | undefined {
    return "url" in this.#base && !this.#wantsOwnBase ? this.#base.url : undefined;
  }

  /** Has the next save copy the world beneath into the browser. */
  keepBase(): void {
    this.#wantsOwnBase = true;
  }

  /** The world stays open until each that holds it has called the result: it is drawn, or has edits yet to be saved. */
  hold(): () => void {
    let isHeld = true;
    this.#holders++;
    return () => {
      if (isHeld && --this.#holders === 0) {
        this.world.dispose();
        for (const release of this.#releases) release();
      }
      isHeld = false;
    };
  }

  /** Saves take turns with work on the whole terrain, so that half of such work is never what is stored. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turns.then(work);
    this.#turns = result.catch(() => undefined);
    return result;
  }

  /** @param onBegin Edits from then on may be left for the next save. */
  async save(onBegin: () => void): Promise<WorldPlace> {
    const base = await this.#lastingBase();
    await this.inTurn(() => {
      onBegin();
      return this.world.save();
    });
    return { base, edits: { ...this.#edits } };
  }

  async #lastingBase(): Promise<WorldPlace["base"]> {
    const base = this.#base;
    if ("database" in base || ("url" in base && !this.#wantsOwnBase)) return base;
    const copy = newDatabase();
    const release = await useDatabase(copy);
    try {
      await writeWorld(locationOf(base), storeOf(copy), { fetch: "fetch" in base ? base.fetch : undefined });
      // A server may have another version by now, on which the edits would not open.
      (await openWorld(storeOf(copy), { store: storeOf(this.#edits), workers: 0 })).dispose();
    } catch (error) {
      release();
      this.#wantsOwnBase = false;
      throw error;
    }
    this.#releases.push(release);
    return (this.#base = copy);
  }
}

/** A map's worth of a stored world. */
export async function glimpse({ base, edits }: WorldPlace, signal: AbortSignal): ReturnType<World["read"]> {
  const world = await openWorld(locationOf(base), { store: storeOf(edits), signal, workers: 0 });
  return world.read({ level: levelFor(world, world.info.bounds, 256), signal }).finally(() => {
    world.dispose();
  });
}

/** The finest level at which a rect has no more than so many cells along a side, as far as the world's levels and its shape allow. */
export function levelFor(
  { info }: World,
  [x0, z0, x1, z1]: World["info"]["bounds"],
  mostCells: number,
): number {
  const cells = [(x1 - x0) / info.spacing[0], (z1 - z0) / info.spacing[1]].map(Math.round);
  const wanted = Math.ceil(Math.log2(Math.max(...cells) / mostCells));
  return Math.max(Math.min(wanted, info.levels - 1, Math.floor(Math.log2(Math.min(...cells))) - 1), 0);
}
