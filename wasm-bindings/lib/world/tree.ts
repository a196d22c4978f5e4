/**
 * The part of a world's quadtree that is in memory. It is synchronous, and does no I/O.
 *
 * A tile is resident only if its parent is, and the roots always are. So a change can always be carried up to the roots, which
 * is done when one of those tiles is next asked for.
 */
import { TerraneError } from "../../glue/runtime/error.js";
import { EMPTY_RECT, unionOf } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import { encodeTileJob, NO_CHANGE, NO_HASH, runNow, type DecodedTile } from "../../glue/world/files.js";
import { addressKey, ancestorOf, childOf, quarterOf, rootOf, topOver } from "../../glue/world/grid.js";
import { blankTile, groundOf, tileBytes } from "../../glue/world/maps.js";
import { mend, mendWithout, summarize, wholeChange } from "../../glue/world/parents.js";
import type {
  Quarters,
  TileAddress,
  TileChange,
  TileEntry,
  WorldGrid,
  WorldManifest,
  WorldTile,
} from "../../glue/world/types.js";

export interface TreeNode {
  readonly address: TileAddress;
  readonly key: string;
  parent?: TreeNode;
  /** Known while it is resident, and kept while it is unsaved. */
  children?: Quarters<TreeNode>;
  /** Its hash is that of `file`. A tile that has been removed has none. */
  entry?: TileEntry;
  tile?: WorldTile;
  /** The bytes as it was last loaded or packed. Kept while it is resident or unsaved. */
  file?: Uint8Array;
  /** The hash of its file in the store. */
  stored?: string;
  /** What has changed since `file`. */
  unpacked?: TileChange;
  /** What has changed since its parent was mended. */
  uncarried?: TileChange;
  /** Whether a descendant has a change to carry. */
  isBehind?: boolean;
  /** Whether `entry` describes an earlier state. */
  isOutdated?: boolean;
  bytes: number;
}

function merged(a: TileChange | undefined, b: TileChange): TileChange {
  if (!a) return b;
  return {
    rect: unionOf(a.rect, b.rect),
    maps: [...new Set([...a.maps, ...b.maps])],
    instances: a.instances || b.instances,
  };
}

const rootQuarterOf = ({ x, z }: TileAddress): number => x + 1 + 2 * (z + 1);

export class TileTree {
  readonly grid: WorldGrid;
  top: number;
  roots: Quarters<TreeNode>;
  /** Of the decoded tiles and the files that are held. */
  bytes = 0;
  /** The least recently used comes first. */
  readonly resident = new Set<TreeNode>();
  /** Those that have changed, come or gone since they were last saved, by their keys. */
  readonly unsaved = new Map<string, TreeNode>();

  constructor({ grid, top, roots }: WorldManifest) {
    this.grid = grid;
    this.top = top;
    this.roots = roots.map((entry, quarter) => entry && this.#listed(rootOf(top, quarter), entry));
  }

  #listed(address: TileAddress, entry: TileEntry, parent?: TreeNode): TreeNode {
    return { address, key: addressKey(address), parent, entry, stored: entry.hash, bytes: 0 };
  }

  #count(node: TreeNode): void {
    const bytes = (node.tile ? tileBytes(node.tile) : 0) + (node.file?.length ?? 0);
    this.bytes += bytes - node.bytes;
    node.bytes = bytes;
  }

  /** The tile at an address, or else the first on the way to it that is not resident; null if there is no such tile. */
  toward(address: TileAddress): TreeNode | null {
    const { level, x, z } = address;
    const above = this.top - level;
    if (above < 0 || level < 0 || Math.min(x, z) < -(2 ** above) || Math.max(x, z) >= 2 ** above) return null;
    let node = this.roots[rootQuarterOf(ancestorOf(address, this.top))];
    for (let shift = above - 1; shift >= 0 && node?.tile; shift--)
      node = node.children?.[((x >> shift) & 1) + 2 * ((z >> shift) & 1)];
    return node ?? null;
  }

  /** Undefined while an ancestor is not resident. */
  find(address: TileAddress): TreeNode | null | undefined {
    const node = this.toward(address);
    return node && node.address.level !== address.level ? undefined : node;
  }

  adopt(node: TreeNode, { tile, children }: DecodedTile, file: Uint8Array): void {
    node.children ??= children.map(
      (entry, quarter) => entry && this.#listed(childOf(node.address, quarter), entry, node),
    );
    Object.assign(node, { tile, file });
    this.resident.add(node);
    this.#count(node);
  }

  /** A resident node's tile, with all changes beneath it. */
  use(node: TreeNode): WorldTile | undefined {
    if (!this.resident.delete(node)) return undefined;
    this.resident.add(node);
    this.#catchUp(node);
    return node.tile;
  }

  #catchUp(node: TreeNode): void {
    if (!node.isBehind) return;
    for (const child of node.children ?? []) {
      if (!child?.tile) continue;
      this.#catchUp(child);
      if (child.uncarried)
        this.#record(
          node,
          mend(this.grid, node.tile as WorldTile, child.tile, this.#rectOf(child), child.uncarried),
        );
      child.uncarried = undefined;
    }
    node.isBehind = false;
  }

  #record(node: TreeNode, change: TileChange): void {
    if (change.maps.length === 0 && !change.instances) return;
    node.unpacked = merged(node.unpacked, change);
    node.uncarried = merged(node.uncarried, change);
    this.#count(node);
  }

  /** For a resident tile whose arrays have been changed. */
  change(node: TreeNode, change: TileChange): void {
    this.#record(node, change);
    for (let each: TreeNode | undefined = node; each; each = each.parent) {
      each.unpacked ??= NO_CHANGE;
      each.isOutdated = true;
      each.isBehind ||= each !== node;
      this.unsaved.set(each.key, each);
    }
  }

  /** For a tile whose ground has grown or shrunk, on which the size of each ancestor's sample of instances depends. */
  reshape(node: TreeNode, change: TileChange): void {
    this.change(node, change);
    for (let each: TreeNode | undefined = node; each; each = each.parent)
      each.uncarried = merged(each.uncarried, { ...NO_CHANGE, instances: true });
  }

  #entriesUnder(node: TreeNode): Quarters<TileEntry> {
    return node.children?.map((child) => child && this.entryOf(child)) ?? [];
  }

  /** Its hash is right only if the node has been packed. */
  entryOf(node: TreeNode): TileEntry {
    if (node.isOutdated) {
      // Only there does an error come from a parent's own samples.
      if (2 ** node.address.level >= this.grid.tileCells) this.#catchUp(node);
      node.entry = {
        ...summarize(this.grid, node.tile as WorldTile, this.#entriesUnder(node)),
        hash: node.entry?.hash ?? NO_HASH,
      };
      node.isOutdated = false;
    }
    return node.entry as TileEntry;
  }

  get extent(): Rect {
    return this.roots.reduce((all, root) => (root ? unionOf(all, this.#rectOf(root)) : all), EMPTY_RECT);
  }

  /** Cheaper than its entry, which is asked for again after each dab. */
  #rectOf(node: TreeNode): Rect {
    const { tile, children = [] } = node;
    if (!node.isOutdated || !tile) return (node.entry as TileEntry).rect;
    if (tile.level === 0) return groundOf(this.grid, tile);
    return children.reduce((all, child) => (child ? unionOf(all, this.#rectOf(child)) : all), EMPTY_RECT);
  }

  /** Brings a node's file and hash up to date, and so those of all beneath it. */
  pack(node: TreeNode): TileEntry {
    if (!node.unpacked) return node.entry as TileEntry;
    this.#catchUp(node);
    for (const child of node.children ?? []) if (child) this.pack(child);
    const entry = this.entryOf(node);
    const { bytes, hash } = runNow(
      encodeTileJob(this.grid, node.tile as WorldTile, this.#entriesUnder(node), node.file, node.unpacked),
    );
    Object.assign(node, { file: bytes, entry: { ...entry, hash }, unpacked: undefined });
    this.#count(node);
    return node.entry as TileEntry;
  }

  /** Drops a tile's arrays, unless it is a root or has a resident child. One that is unsaved stays as its file. */
  evict(node: TreeNode): boolean {
    if (!node.tile || !node.parent || node.children?.some((child) => child?.tile)) return false;
    this.pack(node);
    this.#catchUp(node.parent);
    node.tile = undefined;
    this.resident.delete(node);
    this.#release(node);
    return true;
  }

  #release(node: TreeNode): void {
    if (!node.tile && !this.unsaved.has(node.key)) node.file = node.children = undefined;
    this.#count(node);
  }

  /** Notes that the store now has this file for a node, or none. */
  markStored(node: TreeNode, hash: string | undefined): void {
    node.stored = hash;
    if (!node.unpacked && node.entry?.hash === hash) this.unsaved.delete(node.key);
    this.#release(node);
  }

  /** One that was removed comes back as the same node, which knows what the store has. */
  #attach(tile: WorldTile, parent: TreeNode | undefined): TreeNode {
    const address = { level: tile.level, x: tile.x, z: tile.z };
    const node = this.unsaved.get(addressKey(address)) ?? { address, key: addressKey(address), bytes: 0 };
    Object.assign(node, { tile, parent, children: [null, null, null, null] });
    if (parent?.children) parent.children[quarterOf(address)] = node;
    else this.roots[rootQuarterOf(address)] = node;
    this.resident.add(node);
    this.reshape(node, wholeChange(this.grid));
    return node;
  }

  #detach(node: TreeNode): void {
    const gone = {
      tile: undefined,
      file: undefined,
      entry: undefined,
      children: undefined,
      parent: undefined,
    };
    Object.assign(node, gone, {
      unpacked: undefined,
      uncarried: undefined,
      isBehind: false,
      isOutdated: false,
    });
    this.resident.delete(node);
    this.unsaved.set(node.key, node);
    this.#count(node);
  }

  #raise(): void {
    this.top++;
    for (const [quarter, root] of [...this.roots].entries()) {
      if (!root) continue;
      const parent = this.#attach(blankTile(this.grid, rootOf(this.top, quarter)), undefined);
      (parent.children as Quarters<TreeNode>)[quarterOf(root.address)] = root;
      Object.assign(root, { parent, uncarried: wholeChange(this.grid) });
      parent.isBehind = true;
    }
  }

  /** Adds a leaf where `find` gives null, with any ancestors that it needs. */
  add(leaf: WorldTile): TreeNode {
    const entry = summarize(this.grid, leaf, []);
    while (this.top < topOver(this.grid, entry.rect)) this.#raise();
    let parent: TreeNode | undefined;
    for (let level = this.top; level > 0; level--) {
      const address = ancestorOf(leaf, level);
      parent = this.find(address) ?? this.#attach(blankTile(this.grid, address), parent);
    }
    return this.#attach(leaf, parent);
  }

  /** Removes a resident leaf, and any ancestors that it leaves without children. Returns the addresses of all of them. */
  remove(leaf: TreeNode): TileAddress[] {
    const line = [leaf];
    let { parent } = leaf;
    for (; parent?.children?.filter(Boolean).length === 1; parent = parent.parent) line.push(parent);
    const { address } = line.at(-1) as TreeNode;
    if (parent?.children) {
      this.reshape(parent, mendWithout(this.grid, parent.tile as WorldTile, address));
      parent.children[quarterOf(address)] = null;
    } else if (this.roots.filter(Boolean).length > 1) {
      this.roots[rootQuarterOf(address)] = null;
    } else {
      throw new TerraneError("invalid_argument", "A world's last tile cannot be removed.");
    }
    for (const node of line) this.#detach(node);
    return line.map((node) => node.address);
  }

  /** If the roots are higher than what is left of the world needs: their only children, which should take their places. */
  get heirs(): Quarters<TreeNode> | undefined {
    if (this.top <= topOver(this.grid, this.extent)) return undefined;
    return this.roots.map((root) => root?.children?.find(Boolean) ?? null);
  }

  /** The heirs must be resident. */
  lower(heirs: Quarters<TreeNode>): void {
    for (const root of this.roots) if (root) this.#detach(root);
    for (const heir of heirs) if (heir) heir.parent = undefined;
    this.roots = heirs;
    this.top--;
  }
}
