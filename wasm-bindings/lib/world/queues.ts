/** Changes that wait for their leaves to be loaded, such as those of a patch or an undo on distant ground. */
import { shielded } from "../../glue/runtime/events.js";
import { addressKey } from "../../glue/world/grid.js";
import type { TileAddress, WorldTile } from "../../glue/world/types.js";
import { TileTree, type TreeNode } from "./tree.js";

/** It is given null if there is no such leaf. */
export type Queued = (leaf: WorldTile | null) => void;

export class Queues {
  readonly #tree: TileTree;
  /** By the keys of their leaves. */
  readonly #waiting = new Map<string, { address: TileAddress; changes: Queued[] }>();

  constructor(tree: TileTree) {
    this.#tree = tree;
  }

  /** How many leaves have changes waiting. */
  get size(): number {
    return this.#waiting.size;
  }

  get addresses(): TileAddress[] {
    return Array.from(this.#waiting.values(), ({ address }) => address);
  }

  /** Runs it at once if nothing stands in its way. */
  add(address: TileAddress, change: Queued): void {
    const [key, node] = [addressKey(address), this.#tree.toward(address)];
    const waiting = this.#waiting.get(key);
    if (waiting) waiting.changes.push(change);
    else if (node && !node.tile) this.#waiting.set(key, { address: { ...address }, changes: [change] });
    else change(node?.tile ?? null);
  }

  /** Runs those that waited for a leaf, or for the parent which shows that theirs is absent. */
  runAfter(loaded: TreeNode): void {
    const tree = this.#tree;
    const isLeaf = loaded.address.level === 0;
    if (!isLeaf && !loaded.children?.includes(null)) return;
    for (const key of isLeaf ? [loaded.key] : [...this.#waiting.keys()]) {
      const waiting = this.#waiting.get(key);
      const node = waiting && tree.toward(waiting.address);
      if (!waiting || (node && !node.tile)) continue;
      this.#waiting.delete(key);
      for (const change of waiting.changes) {
        shielded(() => {
          // An earlier change may have added or removed the leaf.
          const leaf = tree.find(waiting.address);
          change((leaf && tree.use(leaf)) ?? null);
        });
      }
    }
  }
}
