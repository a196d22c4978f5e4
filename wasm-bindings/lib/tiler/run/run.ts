/**
 * Makes blocks. One whose record is current is not made again, which is all there is to resuming and to reruns. Within a
 * block that is made again, every leaf is drawn, since the parents need them unrounded, but a file is encoded only if
 * something that it is made from has changed.
 */
import { childrenOf, labelOf } from "../../../glue/pyramid/address.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import type { Canvas, Drawn } from "../../source/heights.js";
import { Lanes, type Begun } from "../../workers/lanes.js";
import type { Pool } from "../../workers/pool.js";
import { shared, type Branch, type Span } from "../cover.js";
import type { Made, Order } from "../format.js";
import type { Block, BlockName, Layout, Tier } from "./layout.js";
import { fingerprintOf, type BlockRecord, type Bytes, type OpenBlock, type Shelf } from "./records.js";
import type { TilingOptions } from "./types.js";

/** The terrain, as a run sees it. */
export interface Ground {
  draw(canvas: Canvas, signal: AbortSignal): Promise<Drawn | undefined>;
  /** Plain JSON that changes when a sheet does, or the way in which a zoom is drawn from it. */
  keyOf(sheet: number, z: number): unknown;
  /** The tiles that each sheet can change, and then its index. */
  spans: Span[];
}

interface Setup extends Pick<TilingOptions, "onProgress"> {
  layout: Layout;
  pool: Pool;
  signals: (AbortSignal | undefined)[];
  /** Where it keeps what it makes. */
  shelf: Shelf;
  /** Where any block is to be found. */
  shelfOf: (block: BlockName) => Shelf;
}

/** What a tile hands to its parent. Undefined if it has no ground. */
type Handed = { fingerprint: string; part?: Bytes } | undefined;

interface Making {
  block: Block;
  old: BlockRecord | undefined;
  open: OpenBlock;
  ground: Ground | undefined;
}

export class Run {
  /** Files that it has encoded. */
  made = 0;
  readonly #setup: Setup;
  readonly #layout: Layout;
  #done = 0;
  #total = 0;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#layout = setup.layout;
  }

  /**
   * Makes the drawn blocks that `isOwn` picks, if there is ground to draw, and then the given tiers.
   * @param upper The deepest first.
   */
  async make(
    ground: Ground | undefined,
    upper: Tier[],
    isOwn: (root: MapTile) => boolean = () => true,
  ): Promise<void> {
    const layout = this.#layout;
    for (const tier of upper)
      for (const block of layout.upperBlocks(tier)) this.#total += layout.countIn(block);
    if (ground) await this.#draw(ground, isOwn);
    for (const tier of upper) {
      await this.#withLanes(async (lanes) => {
        for (const block of layout.upperBlocks(tier))
          await this.#renew(lanes, block, await this.#fingerprintOver(block), true);
      });
    }
    this.#setup.onProgress?.(this.#done, this.#done);
  }

  #withLanes(feed: (lanes: Lanes) => Promise<void>): Promise<void> {
    // A parent holds a lane while it waits for its children.
    return Lanes.run(3 * this.#setup.pool.workers + 3, this.#setup.signals, feed);
  }

  async #draw(ground: Ground, isOwn: (root: MapTile) => boolean): Promise<void> {
    const layout = this.#layout;
    const { cover, plan } = layout;
    /** That of its shallowest leaves, whose bits depend on the most. */
    const leafZoomOf = (block: Block): number =>
      block.root.regions.every((region) => region[5] >= block.last)
        ? block.last
        : (layout.contentsOf(block).own.find((each) => cover.depthOf(each) === each.tile.z)?.tile.z ??
          block.last);
    async function* blocks(): AsyncGenerator<[Block, Span[], string]> {
      for (const [block, spans] of layout.drawnBlocks(ground.spans)) {
        const { tile, regions } = block.root;
        if (!isOwn(tile)) continue;
        const square = cover.spanOf(tile);
        const shares = regions.map((region) => [shared(region, square), region[4], region[5]]);
        yield [
          block,
          spans,
          await fingerprintOf(plan.recipe, keysOf(ground, spans, leafZoomOf(block)), shares),
        ];
      }
    }
    await this.#withLanes(async (lanes) => {
      for await (const [block, , fingerprint] of blocks()) {
        lanes.check();
        const [record] = (await this.#setup.shelf.find(block.root.tile)) ?? [];
        if (record?.fingerprint !== fingerprint) this.#total += layout.countIn(block);
      }
      for await (const [block, spans, fingerprint] of blocks())
        await this.#renew(lanes, block, fingerprint, false, { ...ground, spans });
    });
  }

  /** Of a block that is not drawn: from the parts of those under it. */
  async #fingerprintOver(block: Block): Promise<string> {
    const parts = [];
    for (const each of this.#layout.contentsOf(block).under)
      parts.push([each.tile, (await this.#setup.shelfOf(each).record(each.tile)).part]);
    return fingerprintOf(this.#layout.plan.recipe, parts);
  }

  /** @param isCounted Whether the total holds the block even if its record is current. */
  async #renew(
    lanes: Lanes,
    block: Block,
    fingerprint: string,
    isCounted: boolean,
    ground?: Ground,
  ): Promise<void> {
    const { shelf } = this.#setup;
    const { root } = block;
    lanes.check();
    const [old] = (await shelf.find(root.tile)) ?? [];
    if (old?.fingerprint === fingerprint) {
      const isWhole = await shelf.isWhole(old);
      this.#total += (Number(!isWhole) - Number(isCounted)) * this.#layout.countIn(block);
      if (isWhole) return;
    }
    const open = shelf.open(root.tile, old);
    const { result } = await this.#visit(lanes, { block, old, open, ground }, root, ground?.spans ?? []);
    await lanes.begin(async () => open.close(fingerprint, (await result)?.part, this.#layout.rankOf));
  }

  /** Begins a tile's children, and then the tile. */
  async #visit(lanes: Lanes, making: Making, branch: Branch, spans: Span[]): Promise<Begun<Handed>> {
    const { cover, format, plan } = this.#layout;
    const { tile } = branch;
    const { block, ground } = making;
    const children = new Map<string, Promise<Handed>>();
    const under: BlockName[] = [];
    for (const child of this.#layout.childrenOf(branch)) {
      const other = this.#layout.blockAt(block, child);
      if (other) under.push(other);
      else {
        const { result } = await this.#visit(lanes, making, child, cover.touching(child.tile, spans));
        children.set(labelOf(child.tile), result);
      }
    }
    return lanes.begin(async (signal) => {
      let handed: Handed;
      if (ground && (tile.z === cover.depthOf(branch) || plan.drawsEveryZoom)) {
        await Promise.all(children.values());
        const draw = (canvas: Canvas): Promise<Drawn | undefined> => ground.draw(canvas, signal);
        const fingerprint = await fingerprintOf(plan.recipe, keysOf(ground, spans, tile.z));
        if (cover.has(branch) || (tile.z === 0 && format.needsRoots))
          handed = await this.#finish(making, tile, fingerprint, signal, (order) => format.leaf(order, draw));
      } else if (tile.z >= cover.minZoom) {
        for (const other of under) children.set(labelOf(other.tile), this.#fetch(other));
        const four = await Promise.all(childrenOf(tile).map(async (child) => children.get(labelOf(child))));
        const fingerprint = await fingerprintOf(plan.recipe, ...four.map((each) => each?.fingerprint));
        const parts = four.map((each) => each?.part);
        if (parts.some(Boolean) || (tile.z === 0 && format.needsRoots))
          handed = await this.#finish(making, tile, fingerprint, signal, (order) =>
            format.parent(order, parts),
          );
      } else {
        await Promise.all(children.values());
      }
      if (cover.has(branch)) this.#setup.onProgress?.(++this.#done, this.#total);
      return handed;
    });
  }

  /** What a block has left for its parent. */
  async #fetch(block: BlockName): Promise<Handed> {
    const shelf = this.#setup.shelfOf(block);
    const record = await shelf.record(block.tile);
    return record.part === undefined
      ? undefined
      : { fingerprint: record.part, part: await shelf.part(record) };
  }

  async #finish(
    { old, open }: Making,
    tile: MapTile,
    fingerprint: string,
    signal: AbortSignal,
    make: (order: Order) => Promise<Made | undefined>,
  ): Promise<Handed> {
    const { cover, plan } = this.#layout;
    const { pool, shelf } = this.#setup;
    const stored = old?.tiles.find(
      (each) => each.fingerprint === fingerprint && labelOf(each) === labelOf(tile),
    );
    const kept = old && stored && (await shelf.file(old, stored));
    const wantsPart = tile.z > cover.minZoom && !plan.drawsEveryZoom;
    const made = kept && !wantsPart ? {} : await make({ tile, wantsFile: !kept, wantsPart, pool, signal });
    if (made?.file) this.made++;
    const file = made && (kept ?? made.file);
    if (file) await open.add(tile, fingerprint, file);
    return made && { fingerprint, part: made.part };
  }
}

/** A sheet across the date line has two spans. */
function keysOf(ground: Ground, spans: Span[], z: number): unknown[] {
  return [...new Set(spans.map((span) => span[4] ?? 0))].map((index) => ground.keyOf(index, z));
}
