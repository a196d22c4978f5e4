/** Which of a world's tiles are in memory: loading them, pinning them, and evicting them to stay within a budget. */
import { abortable, aborted } from "../../glue/runtime/abort.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { DecodedTile } from "../../glue/world/files.js";
import { addressKey, ancestorOf } from "../../glue/world/grid.js";
import type { TileAddress, WorldTile } from "../../glue/world/types.js";
import type { TileTree, TreeNode } from "./tree.js";

/** No tile is of a higher level. */
const HIGHEST_LEVEL = 24;

export interface ResidencyHost {
  fetch(node: TreeNode, signal: AbortSignal): Promise<[DecodedTile, file: Uint8Array]>;
  onLoad(node: TreeNode): void;
  onEvict(node: TreeNode): void;
}

/** A request that ends when the last of those who wait for it has given up. */
interface Request {
  done: Promise<void>;
  controller: AbortController;
  waiting: number;
}

export class Residency {
  maxBytes = Infinity;
  readonly #tree: TileTree;
  readonly #host: ResidencyHost;
  /** A pin counts for the tile and for all its ancestors. */
  readonly #pins = new Map<string, number>();
  readonly #requests = new Map<TreeNode, Request>();

  constructor(tree: TileTree, host: ResidencyHost) {
    this.#tree = tree;
    this.#host = host;
  }

  pin(address: TileAddress): () => void {
    let keys: string[] = [];
    for (let level = address.level; level <= HIGHEST_LEVEL; level++)
      keys.push(addressKey(ancestorOf(address, level)));
    for (const key of keys) this.#pins.set(key, (this.#pins.get(key) ?? 0) + 1);
    return () => {
      for (const key of keys) {
        const count = (this.#pins.get(key) ?? 0) - 1;
        if (count > 0) this.#pins.set(key, count);
        else this.#pins.delete(key);
      }
      keys = [];
    };
  }

  evict(node: TreeNode): boolean {
    if (this.#pins.has(node.key) || !this.#tree.evict(node)) return false;
    this.#host.onEvict(node);
    return true;
  }

  /** A parent can go only after its children, so it takes several rounds. */
  trim(): void {
    const tree = this.#tree;
    for (let hasEvicted = true; hasEvicted && tree.bytes > this.maxBytes;) {
      hasEvicted = false;
      for (const node of tree.resident) {
        if (tree.bytes <= this.maxBytes) return;
        if (this.evict(node)) hasEvicted = true;
      }
    }
  }

  #begin(node: TreeNode): Request {
    const controller = new AbortController();
    const { signal } = controller;
    const done = this.#host.fetch(node, signal).then(([decoded, file]) => {
      if (signal.aborted) throw aborted(signal);
      this.#tree.adopt(node, decoded, file);
      this.#host.onLoad(node);
    });
    const request = { done, controller, waiting: 0 };
    this.#requests.set(node, request);
    return request;
  }

  async load(address: TileAddress, signal: AbortSignal): Promise<WorldTile | null> {
    const unpin = this.pin(address);
    try {
      for (;;) {
        if (signal.aborted) throw aborted(signal);
        const node = this.#tree.toward(address);
        if (!node || node.tile) return node && (this.#tree.use(node) as WorldTile);
        const request = this.#requests.get(node) ?? this.#begin(node);
        request.waiting++;
        try {
          await abortable(request.done, signal);
        } finally {
          if (--request.waiting === 0) {
            this.#requests.delete(node);
            request.controller.abort();
          }
        }
      }
    } finally {
      unpin();
    }
  }

  /** The leaf at an address, or null if there is none. Throws if it, or whether it exists, is not in memory. */
  expect(address: TileAddress): TreeNode | null {
    const node = this.#tree.toward(address);
    if (!node || node.tile) return node;
    throw new TerraneError("not_loaded", `The world's tile (${address.x}, ${address.z}) is not loaded.`, {
      advice: "Await load() for that ground first.",
    });
  }

  abort(): void {
    for (const { controller } of this.#requests.values()) controller.abort();
  }
}
