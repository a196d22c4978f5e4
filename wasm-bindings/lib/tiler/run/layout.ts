/**
 * How a pyramid is cut into blocks. A drawn block is a tile with at most three zooms under it, and all of those. Its leaves
 * are drawn from the terrain, and lie deeper where that is finer. The tiles above the drawn blocks are cut into tiers of four
 * zooms, counted up from the deepest, and each block of a tier is made from the blocks under it.
 */
import { ancestorOf } from "../../../glue/pyramid/address.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { Cover, type Branch, type Region, type Span } from "../cover.js";
import type { FormatSettings, TileFormat } from "../format.js";
import { formatOf } from "../formats.js";

const BLOCK_ZOOMS = 4;
const MOST_TILES = 2 ** 28;

/** All that a run is, besides its terrain. It is plain JSON, and the same on every machine. */
export interface Plan {
  settings: FormatSettings;
  regions: Region[];
  /** For a pyramid that is tiled again, which keeps its own heights at every zoom. */
  drawsEveryZoom: boolean;
  /** A digest of Terrane's version, and of every option that tiles depend on. */
  recipe: string;
}

export interface Tier {
  /** The zoom of its blocks' roots. */
  first: number;
  last: number;
}

export interface Block {
  root: Branch;
  /** No tile of it is deeper. */
  last: number;
  isDrawn: boolean;
}

/** Where a block's files are. */
export interface BlockName {
  tile: MapTile;
  isDrawn: boolean;
}

export class Layout {
  readonly plan: Plan;
  readonly format: TileFormat;
  readonly cover: Cover;
  /** The deepest first. */
  readonly #tiers: Tier[] = [];
  /** A tile's place among all: by zoom, then by root, then along PMTiles' Hilbert curve. */
  readonly rankOf: (tile: MapTile) => number;

  private constructor(plan: Plan, format: TileFormat, idOf: (z: number, x: number, y: number) => number) {
    const { minzoom, maxzoom } = plan.settings.tileJson;
    this.plan = plan;
    this.format = format;
    this.cover = new Cover(plan.regions, [minzoom, maxzoom], format.roots, !plan.drawsEveryZoom);
    for (let last = maxzoom; last >= minzoom; last -= BLOCK_ZOOMS)
      this.#tiers.push({ first: Math.max(last - BLOCK_ZOOMS + 1, 0), last });
    this.rankOf = ({ z, x, y }) => idOf(z, x % 2 ** z, y) + idOf(z, 0, 0) + Math.floor(x / 2 ** z) * 4 ** z;
  }

  /** @param advice For a plan with too many tiles. */
  static async of(plan: Plan, advice = "Set {maxZoom} lower."): Promise<Layout> {
    const [format, { zxyToTileId }] = await Promise.all([formatOf(plan.settings), import("pmtiles")]);
    const layout = new Layout(plan, format, zxyToTileId);
    const { count, minZoom, maxZoom } = layout.cover;
    if (count <= MOST_TILES) return layout;
    throw new TerraneError(
      "limit_exceeded",
      `A pyramid may have ${MOST_TILES} tiles, but zooms ${minZoom} to ${maxZoom} make ${count}.`,
      { advice },
    );
  }

  /** Along the curve, so that tiles which follow each other read the same samples. */
  childrenOf(branch: Branch): Branch[] {
    return this.cover.childrenOf(branch).sort((a, b) => this.rankOf(a.tile) - this.rankOf(b.tile));
  }

  /** Those whose blocks are made from others, the deepest first. */
  get upperTiers(): Tier[] {
    return this.plan.drawsEveryZoom ? [] : this.#tiers.slice(1);
  }

  /** Whether a branch is low enough to be one block. */
  #isLow(branch: Branch): boolean {
    return !this.plan.drawsEveryZoom && this.cover.depthOf(branch) - branch.tile.z < BLOCK_ZOOMS;
  }

  /**
   * Along the curve: the branches at a zoom, and the drawn blocks' roots that lie above it.
   * @param narrow Gives what goes with a tile, from what went with its parent.
   */
  *#downTo<T>(
    zoom: number,
    all: T,
    narrow: (tile: MapTile, above: T) => T = () => all,
  ): Generator<[Branch, T]> {
    const roots = this.cover.roots.filter(({ regions }) => regions.length > 0 || this.format.needsRoots);
    const waiting = roots.reverse().map((root): [Branch, T] => [root, all]);
    for (let next; (next = waiting.pop());) {
      const [branch, own] = [next[0], narrow(next[0].tile, next[1])];
      if (branch.tile.z === zoom || this.#isLow(branch)) yield [branch, own];
      else for (const child of this.childrenOf(branch).reverse()) waiting.push([child, own]);
    }
  }

  /** Along the curve, each with the spans that touch it. */
  *drawnBlocks(spans: Span[] = []): Generator<[Block, Span[]]> {
    const { cover } = this;
    for (const { first, last } of this.#tiers.slice(0, this.plan.drawsEveryZoom ? undefined : 1))
      for (const [root, own] of this.#downTo(first, spans, (tile, above) => cover.touching(tile, above)))
        yield [{ root, last: Math.min(last, cover.depthOf(root)), isDrawn: true }, own];
  }

  *upperBlocks({ first, last }: Tier): Generator<Block> {
    for (const [root] of this.#downTo(first, undefined))
      if (!this.#isLow(root)) yield { root, last, isDrawn: false };
  }

  /** The block whose root is a child of one of `block`'s tiles. Undefined if the child is `block`'s own. */
  blockAt({ last, isDrawn }: Block, child: Branch): BlockName | undefined {
    const isLow = !isDrawn && this.#isLow(child);
    return isLow || child.tile.z > last ? { tile: child.tile, isDrawn: isDrawn || isLow } : undefined;
  }

  /** A block's own branches, and the blocks right under them. */
  contentsOf(block: Block): { own: Branch[]; under: BlockName[] } {
    const [own, under] = [[block.root], [] as BlockName[]];
    for (const branch of own) {
      for (const child of this.cover.childrenOf(branch)) {
        const other = this.blockAt(block, child);
        if (other) under.push(other);
        else own.push(child);
      }
    }
    return { own, under };
  }

  countIn(block: Block): number {
    if (block.isDrawn) return this.cover.countIn(block.root, block.last);
    return this.contentsOf(block).own.filter((branch) => this.cover.has(branch)).length;
  }

  /** Along the curve: tiles that together hold all of a zoom's, each with the block that has those under it. */
  *holdersOf(zoom: number): Generator<[MapTile, BlockName]> {
    const { drawsEveryZoom } = this.plan;
    const { first } = this.#tiers.find((tier) => tier.first <= zoom) as Tier;
    for (const [branch] of this.#downTo(drawsEveryZoom ? first : zoom, undefined)) {
      const { tile } = branch;
      const isDrawn = drawsEveryZoom || this.#isLow(branch);
      if (this.cover.depthOf(branch) >= zoom)
        yield [tile, { tile: isDrawn ? tile : ancestorOf(tile, first), isDrawn }];
    }
  }

  /**
   * Deals the drawn blocks out. Each shard gets one stretch of the curve, so it reads few of the sheets, and about as many
   * tiles as any other. Where every zoom is drawn, each tier is dealt out apart.
   * @returns A function that gives the shard of a drawn block, from 1.
   */
  deal(shards: number): (root: MapTile) => number {
    const decks = new Map<number, { total: number; dealt: number; starts: number[] }>();
    const deckOf = ({ z }: MapTile): NonNullable<ReturnType<typeof decks.get>> => {
      const key = this.plan.drawsEveryZoom ? z : 0;
      const deck = decks.get(key) ?? { total: 0, dealt: 0, starts: [] };
      decks.set(key, deck);
      return deck;
    };
    const placeOf = (tile: MapTile): number =>
      (this.rankOf(tile) - this.rankOf({ z: tile.z, x: 0, y: 0 })) * 4 ** (this.cover.maxZoom - tile.z);
    for (const [block] of this.drawnBlocks()) deckOf(block.root.tile).total += this.countIn(block);
    for (const [block] of this.drawnBlocks()) {
      const [deck, count] = [deckOf(block.root.tile), this.countIn(block)];
      const owner = Math.min(Math.floor(((deck.dealt + count / 2) * shards) / (deck.total || 1)), shards - 1);
      while (deck.starts.length <= owner) deck.starts.push(placeOf(block.root.tile));
      deck.dealt += count;
    }
    return (root) => {
      const place = placeOf(root);
      return deckOf(root).starts.filter((start) => start <= place).length;
    };
  }
}
