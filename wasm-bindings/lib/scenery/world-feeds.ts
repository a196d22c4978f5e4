/** A world's instances patch by patch, and its cover. */
import type { TerrainLayer } from "../../glue/asset/types.js";
import type { Grove } from "../../glue/scenery/grove.js";
import { linkOf } from "../../glue/world/link.js";
import type { WorldPatch } from "../stream/world/types.js";
import type { World } from "../stream/world/world.js";
import type { WorldTiles } from "../world/tiles.js";
import { CoverFeed, type CoverGround } from "./cover-feed.js";
import type { Feed } from "./feed.js";

const tilesOf = (world: World): WorldTiles => linkOf(world)?.tiles as WorldTiles;

export class PatchFeed implements Feed {
  readonly #grove: Grove;
  readonly #world: World;
  readonly #layerId: number | undefined;
  readonly #stale = new Set<WorldPatch>();
  readonly #subscriptions: (() => void)[];

  constructor(grove: Grove, world: World, layer: TerrainLayer) {
    this.#grove = grove;
    this.#world = world;
    const { layers, layerIds } = tilesOf(world).shared;
    this.#layerId = layerIds[layers.indexOf(layer)];
    const renew = (patch: WorldPatch): void => void this.#stale.add(patch);
    const drop = (patch: WorldPatch): void => {
      this.#stale.delete(patch);
      grove.remove(patch);
    };
    this.#subscriptions = [world.on("load", renew), world.on("mesh", renew), world.on("evict", drop)];
    this.invalidate();
  }

  invalidate(): void {
    for (const patch of this.#world.resident) this.#stale.add(patch);
  }

  supply(): void {
    const { seaLevel } = this.#world.info;
    for (const patch of this.#stale) {
      const plants = patch.plants.find(({ id }) => id === this.#layerId);
      if (!plants) this.#grove.remove(patch);
      else if (plants.share === 1) this.#grove.put(patch, plants);
      else
        this.#grove.putSample(patch, plants, {
          heightfield: patch.heightfield,
          water: patch.waterLevels,
          seaLevel,
        });
      this.#stale.delete(patch);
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

export class WorldCoverFeed extends CoverFeed {
  readonly #subscriptions: (() => void)[];

  constructor(grove: Grove, world: World, layer: TerrainLayer) {
    const tiles = tilesOf(world);
    super(grove, world, layer, () => groundOf(world, tiles));
    const cells = tiles.grid.tileCells;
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
      tiles.on("shared", renewAll),
      tiles.on("tree", renewAll),
    ];
  }

  end(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }
}
