/** A pyramid whose tiles have all been made, and lie in one store or in several. */
import { ancestorOf, labelOf } from "../../../glue/pyramid/address.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { text } from "../../../glue/runtime/checks.js";
import type { DemTileJson, MapTilerOptions } from "../types.js";
import type { Block, BlockName, Layout } from "./layout.js";
import type { BlockRecord, Shelf } from "./records.js";
import type { BuiltTile } from "./types.js";

/** What `buildPyramid` and `mergeShards` give. It reads from their stores, and needs neither the tiler nor disposing of. */
export class BuiltPyramid {
  /** As the tiler's. */
  readonly tileJson: DemTileJson;
  /** As the tiler's option. */
  readonly tileFormat: NonNullable<MapTilerOptions["tileFormat"]>;
  /** The name of the file that belongs beside its tiles in a folder. */
  readonly indexName: "tiles.json" | "layer.json";
  /** How many tiles it has. None is without ground. */
  readonly count: number;
  /** How many of them this run encoded. */
  readonly made: number;
  readonly #layout: Layout;
  readonly #shelfOf: (block: BlockName) => Shelf;

  /** @internal */
  constructor(layout: Layout, shelfOf: (block: BlockName) => Shelf, count: number, made: number) {
    this.#layout = layout;
    this.#shelfOf = shelfOf;
    this.tileJson = layout.plan.settings.tileJson;
    this.tileFormat = layout.plan.settings.tileFormat;
    this.indexName = layout.format.indexName;
    this.count = count;
    this.made = made;
  }

  /** @internal */
  static async of(layout: Layout, shelfOf: (block: BlockName) => Shelf, made: number): Promise<BuiltPyramid> {
    let count = 0;
    const add = async ({ root: { tile }, isDrawn }: Block): Promise<void> => {
      count += (await shelfOf({ tile, isDrawn }).record(tile)).tiles.length;
    };
    for (const [block] of layout.drawnBlocks()) await add(block);
    for (const tier of layout.upperTiers) for (const block of layout.upperBlocks(tier)) await add(block);
    return new BuiltPyramid(layout, shelfOf, count, made);
  }

  /** Its tiles in the order of an archive: zoom by zoom, along a Hilbert curve. Memory does not follow their number. */
  async *tiles(): AsyncGenerator<BuiltTile> {
    const layout = this.#layout;
    let last: BlockRecord | undefined;
    for (let zoom = layout.cover.minZoom; zoom <= layout.cover.maxZoom; zoom++) {
      for (const [holder, block] of layout.holdersOf(zoom)) {
        const shelf = this.#shelfOf(block);
        const record =
          last && labelOf(last.root) === labelOf(block.tile) ? last : await shelf.record(block.tile);
        last = record;
        for (const stored of record.tiles.filter(({ z }) => z === zoom)) {
          const { x, y, length, digest } = stored;
          const tile = { z: zoom, x, y };
          const above = ancestorOf(tile, holder.z);
          if (above.x !== holder.x || above.y !== holder.y) continue;
          const read: BuiltTile["read"] = async () =>
            (await shelf.file(record, stored)) ?? shelf.lost(`Tile ${labelOf(tile)}`);
          yield { tile, path: layout.format.pathOf(tile), length, digest, read };
        }
      }
    }
  }

  /**
   * The content of the file `indexName`, as an object.
   * @param prefix What stands before each tile's path, such as the URL of the folder with a slash at its end.
   */
  async index(prefix = ""): Promise<object> {
    async function* addresses(tiles: AsyncIterable<BuiltTile>): AsyncGenerator<MapTile> {
      for await (const { tile } of tiles) yield tile;
    }
    return this.#layout.format.index(text(prefix, "prefix"), addresses(this.tiles()));
  }
}
