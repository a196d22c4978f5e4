/** An open world's state, with no streaming: its tiles in memory, their changes, and saving them. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import { abortable, aborted } from "../../glue/runtime/abort.js";
import { knownOptions } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { Events } from "../../glue/runtime/events.js";
import { hasSamples, overlapOf, shifted } from "../../glue/runtime/rects.js";
import { nextTask } from "../../glue/runtime/tasks.js";
import type { Rect } from "../../glue/runtime/types.js";
import {
  decodeShared,
  decodeTileJob,
  keepingLayers,
  sharedOf,
  type DecodedTile,
} from "../../glue/world/files.js";
import { addressKey, ancestorOf, coarsened, wholeTile } from "../../glue/world/grid.js";
import { WORLD_MAPS } from "../../glue/world/maps.js";
import { summarize, wholeChange } from "../../glue/world/parents.js";
import type {
  TileAddress,
  TileChange,
  TileEntry,
  TileSummary,
  WorldGrid,
  WorldManifest,
  WorldMapName,
  WorldShared,
  WorldTile,
} from "../../glue/world/types.js";
import { init } from "../io/loader.js";
import { checkSignal, checkSourceOptions, Supply, type TileSourceOptions } from "../open/supply.js";
import { sharedKey, tileKey } from "../open/world/keys.js";
import type { WorldLocation } from "../open/world/locations.js";
import { readWindow, type ReadWorldOptions } from "../open/world/read.js";
import { Shelf, Turns } from "../open/world/shelf.js";
import {
  about,
  checkedReader,
  FILES_AT_ONCE,
  forEachFile,
  Snapshot,
  type FileReader,
} from "../open/world/snapshot.js";
import type { WorldStore } from "../open/world/types.js";
import type { Beneath } from "./beneath.js";
import { Saves } from "./commit.js";
import { checkSaveOptions, copyTo } from "./copy.js";
import { targetOf } from "./destinations.js";
import { shelvesAt, type Shelves } from "./overlay.js";
import { Queues, type Queued } from "./queues.js";
import { Residency } from "./residency.js";
import { revisionOf, type TreeRevision } from "./revision.js";
import { SharedFile } from "./shared-file.js";
import { TileTree, type TreeNode } from "./tree.js";
import type { SaveWorldOptions, WorldDestination } from "./types.js";

export interface WorldTilesOptions extends Pick<TileSourceOptions, "fetch" | "signal" | "onNote"> {
  /** Takes the edits, so that the location is only read. */
  store?: WorldStore | string | URL;
  maxBytes?: number;
  /** Its requests and its workers are used. Whoever gives it disposes of it. */
  supply?: Supply;
}

export interface WorldTileEvents {
  /** For a leaf, and for each ancestor that it may show in. */
  change: TileChange & { address: TileAddress };
  load: TileAddress;
  evict: TileAddress;
  /** Tiles have come or gone, or the roots are of another level. */
  tree: undefined;
  shared: undefined;
  save: undefined;
}

/** How long packing may keep this thread before it lets a frame be drawn. */
const PACKING_MS = 4;

export class WorldTiles {
  readonly grid: WorldGrid;
  readonly id: string;
  /** The maps that the world has even where they are blank. Edits may add others to a tile. */
  readonly maps: ReadonlySet<WorldMapName>;
  /** Of all the files that have been read. */
  fetchedBytes = 0;
  #shared!: SharedFile;
  /** As it was last saved. */
  #manifest: WorldManifest;
  readonly #tree: TileTree;
  readonly #residency: Residency;
  readonly #shelf: Shelf;
  readonly #own: Shelf;
  readonly #beneath: Beneath | undefined;
  readonly #saves: Saves;
  readonly #stored: FileReader;
  readonly #supply: Supply;
  readonly #life = new AbortController();
  readonly #queues: Queues;
  readonly #events = new Events<WorldTileEvents>(["change", "load", "evict", "tree", "shared", "save"]);
  /** A save removes files that a copy or a read may need, so they take turns. */
  readonly #turns = new Turns();
  #depth = 0;

  private constructor({ manifest, bytes }: Snapshot, { shelf, own, beneath }: Shelves, supply: Supply) {
    ({ grid: this.grid, id: this.id } = manifest);
    this.maps = new Set(manifest.maps);
    this.#manifest = manifest;
    this.#shelf = shelf;
    this.#own = own;
    this.#beneath = beneath;
    this.#supply = supply;
    this.#saves = new Saves(shelf, bytes);
    const read = checkedReader(shelf, this.#saves.isOwn);
    this.#stored = async (...args) => {
      const file = await read(...args);
      this.fetchedBytes += file.length;
      return file;
    };
    this.fetchedBytes = bytes.length;
    this.#tree = new TileTree(manifest);
    this.#queues = new Queues(this.#tree);
    this.#residency = new Residency(this.#tree, {
      fetch: (node, signal) => this.#fetch(node, signal),
      onLoad: (node) => {
        this.#together(() => {
          this.#events.queue("load", node.address);
          this.#queues.runAfter(node);
          this.#residency.trim();
        });
      },
      onEvict: ({ address }) => {
        this.#events.queue("evict", address);
      },
    });
  }

  static async open(location: WorldLocation, options: WorldTilesOptions = {}): Promise<WorldTiles> {
    const signal = checkSourceOptions(options);
    const { store, maxBytes = Infinity, supply = new Supply(options, FILES_AT_ONCE) } = options;
    let tiles: WorldTiles | undefined;
    const open = async (): Promise<WorldTiles> => {
      await init();
      const shelves = await shelvesAt(location, store, supply, signal);
      const snapshot = await Snapshot.open(shelves.shelf, signal);
      const opened = (tiles = new WorldTiles(snapshot, shelves, supply));
      const { shared: hash } = snapshot.manifest;
      const roots = opened.roots.map((root) => opened.load(root, signal));
      const [bytes] = await Promise.all([opened.#stored(sharedKey(hash), hash, signal), ...roots]);
      opened.#shared = new SharedFile(decodeShared(bytes, snapshot.manifest), { bytes, hash });
      opened.maxBytes = maxBytes;
      return opened;
    };
    try {
      return await abortable(open(), signal);
    } catch (error) {
      tiles?.dispose();
      if (!options.supply) supply.dispose();
      throw error;
    }
  }

  /** Events wait until the outermost of these ends, so listeners see whole states. */
  #together<T>(work: () => T): T {
    this.#checkOpen();
    this.#depth++;
    try {
      return work();
    } finally {
      if (--this.#depth === 0) this.#events.flush();
    }
  }

  #checkOpen(): void {
    if (this.#life.signal.aborted)
      throw new TerraneError("disposed", "This World was disposed of. Open it again.");
  }

  on<Type extends keyof WorldTileEvents>(
    type: Type,
    listener: (payload: WorldTileEvents[Type]) => void,
  ): () => void {
    return this.#events.on(type, listener);
  }

  get top(): number {
    return this.#tree.top;
  }

  get roots(): TileAddress[] {
    return this.#tree.roots.flatMap((root) => root?.address ?? []);
  }

  /** The box round all of its ground, in samples. */
  get extent(): Rect {
    return this.#tree.extent;
  }

  get shared(): WorldShared {
    return this.#shared.fields;
  }

  /** What could not be saved is refused. */
  setShared(fields: Partial<WorldShared>): void {
    this.#together(() => {
      const all = { ...this.shared, ...fields };
      this.#shared.replace(keepingLayers(sharedOf(all, all), this.shared));
      this.#events.queue("shared", undefined);
    });
  }

  /** Unlike the other shared fields, they change with every move, and bear on nothing that is drawn. */
  setMoves(instanceMoves: Uint8Array | undefined): void {
    this.#checkOpen();
    this.#shared.setMoves(instanceMoves);
  }

  /** Null if there is no such tile, and undefined if that is not known until an ancestor is loaded. */
  summary(address: TileAddress): TileSummary | null | undefined {
    const node = this.#tree.find(address);
    return node && this.#tree.entryOf(node);
  }

  /** Whether there is such a tile. It costs less than `summary` just after an edit. */
  has(address: TileAddress): boolean | undefined {
    const node = this.#tree.find(address);
    return node === undefined ? undefined : node !== null;
  }

  get(address: TileAddress): WorldTile | undefined {
    const node = this.#tree.find(address);
    return node ? this.#tree.use(node) : undefined;
  }

  async #fetch(
    { address, entry, file: held }: TreeNode,
    signal: AbortSignal,
  ): Promise<[DecodedTile, Uint8Array]> {
    const { hash } = entry as TileEntry;
    const key = tileKey(address, hash);
    const file = held ?? (await this.#stored(key, hash, signal));
    try {
      return [await this.#supply.pool.perform(decodeTileJob(this.grid, address, file), signal), file];
    } catch (error) {
      throw about(error, this.#shelf, key);
    }
  }

  /** Loads a tile and its ancestors. Unless it is pinned, the next load may evict it. */
  async load(address: TileAddress, signal = this.#life.signal): Promise<WorldTile | null> {
    this.#checkOpen();
    return this.#residency.load(address, signal);
  }

  pin(address: TileAddress): () => void {
    return this.#residency.pin(address);
  }

  /** False if it is pinned, is a root, or has a resident child. */
  evict(address: TileAddress): boolean {
    const node = this.#tree.find(address);
    return node ? this.#together(() => this.#residency.evict(node)) : false;
  }

  trim(): void {
    this.#together(() => {
      this.#residency.trim();
    });
  }

  get maxBytes(): number {
    return this.#residency.maxBytes;
  }

  set maxBytes(bytes: number) {
    this.#residency.maxBytes = bytes;
  }

  /** Of the decoded tiles, their files, and the files of changed tiles that have been evicted. */
  get bytes(): number {
    return this.#tree.bytes;
  }

  /** The part of `bytes` that only a save can free. */
  get unsavedBytes(): number {
    return [...this.#tree.unsaved.values()].reduce((sum, node) => sum + (node.tile ? 0 : node.bytes), 0);
  }

  get resident(): TileAddress[] {
    return Array.from(this.#tree.resident, ({ address }) => address);
  }

  /** The leaves that have changed, come or gone since the last save. */
  get changed(): TileAddress[] {
    const unsaved = Array.from(this.#tree.unsaved.values(), ({ address }) => address);
    const leaves = [...unsaved, ...this.#queues.addresses].filter(({ level }) => level === 0);
    return [...new Map(leaves.map((leaf) => [addressKey(leaf), leaf])).values()];
  }

  /** Whether `save()` has anything to write. */
  get hasChanges(): boolean {
    return this.#tree.unsaved.size + this.#queues.size > 0 || !this.#shared.isSavedIn(this.#manifest);
  }

  /** Whether `save()` has anywhere to write. */
  get isWritable(): boolean {
    return this.#shelf.isWritable;
  }

  #announce(leaf: TreeNode | undefined, { rect, maps, instances }: TileChange): void {
    const half = this.grid.tileCells / 2;
    for (let node = leaf; node && (instances || hasSamples(rect)); node = node.parent) {
      const { address } = node;
      this.#events.queue("change", { address, rect, maps: hasSamples(rect) ? maps : [], instances });
      rect = shifted(coarsened(rect, 1), (address.x & 1) * half, (address.z & 1) * half);
    }
  }

  /** Tells of a change that has been made to a resident leaf's arrays. With neither `maps` nor `instances`, all may have changed. */
  change(leaf: WorldTile, { rect = leaf.rect, maps, instances }: Partial<TileChange> = {}): void {
    this.#together(() => {
      const node = this.#residency.expect(leaf);
      if (node?.tile !== leaf || leaf.level !== 0)
        throw new TerraneError(
          "not_loaded",
          `The tile (${leaf.x}, ${leaf.z}) is not one of the world's leaves in memory.`,
        );
      const isAll = maps === undefined && instances === undefined;
      const change = {
        rect: overlapOf(rect, wholeTile(this.grid)),
        maps: maps ?? (isAll ? [...WORLD_MAPS] : []),
        instances: instances ?? isAll,
      };
      if (change.instances) leaf.layers.sort((a, b) => a.layer - b.layer);
      this.#tree.change(node, change);
      this.#announce(node, change);
    });
  }

  /** Adds a leaf, or replaces a resident one. */
  put(leaf: WorldTile): void {
    this.#together(() => {
      const { x0, z0, x1, z1 } = leaf.rect;
      if (leaf.level !== 0 || x0 >= x1 || z0 >= z1)
        throw new TerraneError("invalid_argument", "A tile that is put must be a leaf with a cell or more.");
      let node = this.#residency.expect(leaf);
      leaf.layers.sort((a, b) => a.layer - b.layer);
      if (node) {
        // It refuses a tile that could not be packed.
        summarize(this.grid, leaf, []);
        node.tile = leaf;
        this.#tree.reshape(node, wholeChange(this.grid));
      }
      node ??= this.#tree.add(leaf);
      this.#events.queue("tree", undefined);
      this.#announce(node, wholeChange(this.grid));
    });
  }

  remove(address: TileAddress): void {
    this.#together(() => {
      const node = this.#residency.expect({ ...address, level: 0 });
      if (!node) return;
      const gone = this.#tree.remove(node);
      for (const each of gone) this.#events.queue("evict", each);
      this.#events.queue("tree", undefined);
      const above = ancestorOf(node.address, gone.length);
      this.#announce(this.#tree.find(above) ?? undefined, wholeChange(this.grid));
    });
  }

  /** Runs a change of a leaf as soon as that is resident or known to be absent, and before anything else sees it. */
  queue(address: TileAddress, change: Queued): void {
    this.#together(() => {
      this.#queues.add(address, change);
    });
  }

  /** Loads the leaves that have changes queued. */
  async flush(signal = this.#life.signal): Promise<void> {
    while (this.#queues.size > 0)
      await forEachFile(this.#queues.addresses, signal, (address, own) => this.load(address, own));
  }

  /** Ends with nothing queued and the roots at their level, and takes the state in that same moment. */
  async #revise(signal: AbortSignal): Promise<TreeRevision> {
    const tree = this.#tree;
    await this.flush(signal);
    let deadline = performance.now() + PACKING_MS;
    for (const node of [...tree.unsaved.values()]) {
      if (node.address.level === 0) tree.pack(node);
      if (performance.now() < deadline) continue;
      await nextTask();
      deadline = performance.now() + PACKING_MS;
    }
    for (let heirs; (heirs = tree.heirs) ?? this.#queues.size > 0;) {
      const absent = heirs?.flatMap((heir) => (heir && !heir.tile ? heir.address : [])) ?? [];
      if (heirs && absent.length === 0) {
        this.#together(() => {
          for (const root of this.roots) this.#events.queue("evict", root);
          tree.lower(heirs);
          this.#events.queue("tree", undefined);
        });
      }
      const pins = heirs?.map((heir) => heir && this.pin(heir.address)) ?? [];
      await Promise.all([this.flush(signal), ...absent.map((heir) => this.load(heir, signal))]).finally(
        () => {
          for (const unpin of pins) unpin?.();
        },
      );
    }
    if (signal.aborted) throw aborted(signal);
    return revisionOf(tree, this.#shared.pack(), this.shared, this.#manifest, this.#stored);
  }

  #inTurn<T>(given: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.#checkOpen();
    const signal = checkSignal(given);
    return this.#turns.take(() => work(signal));
  }

  /** With a destination other than its own store, it writes a copy there, and the changes stay unsaved in its own. */
  async save(destination?: WorldDestination, options: SaveWorldOptions = {}): Promise<void> {
    checkSaveOptions(options);
    await this.#inTurn(options.signal, async (signal) => {
      const target = destination === undefined ? this.#own : await targetOf(destination);
      if (!(target instanceof Shelf && target.isAt(this.#own)))
        return copyTo((await this.#revise(signal)).snapshot, target, options);
      if (!this.isWritable) {
        throw new TerraneError("read_only", `The world in ${this.#shelf.name} can only be read.`, {
          advice: "Give save() a destination, or open the world with a {store} for its edits.",
        });
      }
      const revision = await this.#revise(signal);
      await this.#saves.commit(revision, options);
      this.#manifest = revision.snapshot.manifest;
      for (const [node, hash] of revision.hashes) this.#tree.markStored(node, hash);
      this.#events.queue("save", undefined);
      this.#events.flush();
    });
  }

  /** It reads the state of one moment, and leaves the resident tiles as they are. */
  async read(options: ReadWorldOptions = {}): Promise<TerrainAsset> {
    knownOptions(options, ["rect", "level", "signal"]);
    return this.#inTurn(options.signal, async (signal) =>
      readWindow((await this.#revise(signal)).snapshot, this.#supply.pool, { ...options, signal }),
    );
  }

  /** Saved or not. With no world beneath, they are the `changed`. */
  async changedFromBase(options: Pick<ReadWorldOptions, "signal">): Promise<TileAddress[]> {
    return this.#inTurn(knownOptions(options, ["signal"]).signal, async (signal) =>
      this.#beneath
        ? this.#beneath.leavesUnlike((await this.#revise(signal)).snapshot, signal)
        : this.changed,
    );
  }

  /** Resolves once the saves and reads that have been asked for have ended, in whatever way. */
  settled(): Promise<void> {
    return this.#turns.take(() => Promise.resolve());
  }

  /** A save that has been asked for goes on, unless it has tiles still to load. */
  dispose(): void {
    this.#life.abort();
    this.#residency.abort();
    this.#events.clear();
  }
}
