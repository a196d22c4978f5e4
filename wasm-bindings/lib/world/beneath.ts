/** The read-only world beneath a store of edits, and which leaves differ from its own. */
import { areEqual } from "../../glue/runtime/arrays.js";
import { addressKey } from "../../glue/world/grid.js";
import type { TileAddress } from "../../glue/world/types.js";
import type { Shelf } from "../open/world/shelf.js";
import { checkedReader, forEachFile, Snapshot, type ListedTile } from "../open/world/snapshot.js";

/** Of one level, by their keys. */
type Tiles = Map<string, ListedTile>;

const keyed = (tiles: ListedTile[]): Tiles => new Map(tiles.map((tile) => [addressKey(tile), tile]));

const without = (tiles: Tiles, others: Tiles): ListedTile[] =>
  [...tiles].filter(([key, { hash }]) => others.get(key)?.hash !== hash).map(([, tile]) => tile);

/** @param known The children of parents that were read before, by their addresses and hashes. */
async function tilesAt(
  level: number,
  snapshot: Snapshot,
  parents: ListedTile[],
  known: Map<string, ListedTile[]>,
  signal: AbortSignal,
): Promise<Tiles> {
  if (level === snapshot.manifest.top) return keyed(snapshot.roots);
  const nameOf = (parent: ListedTile): string => `${addressKey(parent)} ${parent.hash}`;
  const unknown = parents.filter((parent) => !known.has(nameOf(parent)));
  await forEachFile(unknown, signal, async (parent, own) => {
    known.set(nameOf(parent), await snapshot.childrenOf(parent, own));
  });
  return keyed(parents.flatMap((parent) => known.get(nameOf(parent)) ?? []));
}

export class Beneath {
  readonly #base: Snapshot;
  /** It never changes, so none of its files is fetched twice. */
  readonly #known = new Map<string, ListedTile[]>();

  constructor(shelf: Shelf, manifest: Uint8Array) {
    this.#base = new Snapshot(
      manifest,
      checkedReader(shelf, (found) => areEqual(found, manifest)),
    );
  }

  /** By z and then x. Only the parents whose hashes differ are read. */
  async leavesUnlike(edited: Snapshot, signal: AbortSignal): Promise<TileAddress[]> {
    let [old, fresh]: [ListedTile[], ListedTile[]] = [[], []];
    for (let level = Math.max(this.#base.manifest.top, edited.manifest.top); level >= 0; level--) {
      const before = await tilesAt(level, this.#base, old, this.#known, signal);
      const after = await tilesAt(level, edited, fresh, new Map(), signal);
      [old, fresh] = [without(before, after), without(after, before)];
    }
    return [...keyed([...old, ...fresh]).values()].sort((a, b) => a.z - b.z || a.x - b.x);
  }
}
