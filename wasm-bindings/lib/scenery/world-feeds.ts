/** A world's instances tile by tile, and its cover. */
import type { TerrainLayer } from "../../glue/asset/types.js";
import type { Grove } from "../../glue/scenery/grove.js";
import { addressKey, ancestorOf, childOf, quarterOf } from "../../glue/world/grid.js";
import { linkOf } from "../../glue/world/link.js";
import type { TileAddress } from "../../glue/world/types.js";
import type { World } from "../stream/world/world.js";
import type { WorldTiles } from "../world/tiles.js";
import { CoverFeed, type CoverGround } from "./cover-feed.js";
import type { Feed } from "./feed.js";

const tilesOf = (world: World): WorldTiles => linkOf(world)?.tiles as WorldTiles;

const childrenOf = (address: TileAddress): TileAddress[] =>
  address.level > 0 ? [0, 1, 2, 3].map((quarter) => childOf(address, quarter)) : [];

/**
 * Each place is shown from the finest tile in memory, however coarse its patch is. The grove has a group for each leaf that is
 * in memory, and for each other tile that is not while its parent is.
 */
export class TileFeed implements Feed {
  readonly #grove: Grove;
  readonly #world: World;
  readonly #layerId: number | undefined;
  readonly #resident = new Set<string>();
  readonly #stale = new Map<string, TileAddress>();
  readonly #subscriptions: (() => void)[];
  #isAllStale = true;

  constructor(grove: Grove, world: World, layer: TerrainLayer) {
    const tiles = tilesOf(world);
    this.#grove = grove;
    this.#world = world;
    this.#layerId = tiles.shared.layerIds[tiles.shared.layers.indexOf(layer)];
    let { seaLevel } = tiles.shared;
    this.#subscriptions = [
      tiles.on("load", this.#noteLoad.bind(this)),
      tiles.on("evict", (address) => {
        this.#resident.delete(addressKey(address));
        this.#touch(address);
      }),
      tiles.on("change", ({ address, instances }) => {
        if (instances) this.#touch(address);
      }),
      // Stand-ins keep to the wetness of their sample.
      tiles.on("shared", () => {
        if (tiles.shared.seaLevel !== seaLevel) this.invalidate();
        seaLevel = tiles.shared.seaLevel;
      }),
      tiles.on("tree", this.invalidate.bind(this)),
    ];
  }

  #noteLoad(address: TileAddress): void {
    this.#resident.add(addressKey(address));
    this.#touch(address);
  }

  #touch(address: TileAddress): void {
    this.#stale.set(addressKey(address), address);
    for (const child of childrenOf(address))
      if (!this.#resident.has(addressKey(child))) this.#stale.set(addressKey(child), child);
  }

  invalidate(): void {
    this.#isAllStale = true;
  }

  supply(): void {
    const tiles = tilesOf(this.#world);
    if (this.#isAllStale) {
      this.#grove.clear();
      this.#resident.clear();
      for (const address of tiles.resident) this.#noteLoad(address);
      this.#isAllStale = false;
    }
    for (const [key, address] of this.#stale) {
      const isResident = this.#resident.has(key);
      const tile =
        isResident && address.level > 0
          ? undefined
          : tiles.get(ancestorOf(address, address.level + Number(!isResident)));
      const instances = tile?.layers.find(({ layer }) => layer === this.#layerId);
      const { grid, shared } = tiles;
      if (tile && instances)
        this.#grove.putTile(key, { grid, tile, instances, seaLevel: shared.seaLevel }, quarterOf(address));
      else this.#grove.remove(key);
      this.#stale.delete(key);
    }
  }

  end(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }
}

function groundOf(world: World, { grid }: WorldTiles): CoverGround {
  const { origin, spacing, bounds, base, height, layers } = world.info;
  const [low, high] = [
    base + (grid.lowest / grid.steps) * height,
    base + (grid.highest / grid.steps) * height,
  ];
  return {
    corner: origin,
    spacing,
    layers,
    bounds: { min: [bounds[0], low, bounds[1]], max: [bounds[2], high, bounds[3]] },
  };
}

const readByRules = ({ shared }: WorldTiles): unknown[] => [
  shared.seaLevel,
  shared.biomeNames,
  shared.surface,
];

export class WorldCoverFeed extends CoverFeed {
  readonly #subscriptions: (() => void)[];

  constructor(grove: Grove, world: World, layer: TerrainLayer) {
    const tiles = tilesOf(world);
    super(grove, world, layer, () => groundOf(world, tiles));
    const cells = tiles.grid.tileCells;
    let read = readByRules(tiles);
    const renewAll = (): void => {
      this.invalidate();
    };
    this.#subscriptions = [
      tiles.on("change", ({ address: { level, x, z }, rect: { x0, z0, x1, z1 }, maps }) => {
        const [west, north] = [x * cells, z * cells];
        if (level === 0 && maps.length > 0)
          this.invalidate({ x0: west + x0, z0: north + z0, x1: west + x1, z1: north + z1 });
      }),
      // A leaf that is not in memory takes its changes when it is next loaded, with no event.
      tiles.on("evict", ({ level, x, z }) => {
        if (level === 0)
          this.invalidate({ x0: x * cells, z0: z * cells, x1: (x + 1) * cells, z1: (z + 1) * cells });
      }),
      tiles.on("shared", () => {
        const earlier = read;
        read = readByRules(tiles);
        if (read.some((each, i) => each !== earlier[i])) renewAll();
      }),
      tiles.on("tree", renewAll),
    ];
  }

  end(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }
}
