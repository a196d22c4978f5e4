/** Tells the planner which patches an edit has put out of date. */
import type { Rect } from "../../../glue/runtime/types.js";
import type { WorldPlanner } from "../../../glue/world/planner.js";
import type { TileAddress, WorldTile } from "../../../glue/world/types.js";
import type { WorldTileEvents, WorldTiles } from "../../world/tiles.js";

export class Redraws {
  readonly #tiles: WorldTiles;
  readonly #planner: WorldPlanner;
  /** The parents above instances that have changed since the latest plan. */
  readonly #resampled: { address: TileAddress; quarters: Rect }[] = [];
  /** Each tile's instances as the planner last knew them. A parent gets a new list when its sample changes. */
  readonly #knownLayers = new WeakMap<WorldTile, WorldTile["layers"]>();

  constructor(tiles: WorldTiles, planner: WorldPlanner) {
    this.#tiles = tiles;
    this.#planner = planner;
  }

  note({ address, rect, maps, instances }: WorldTileEvents["change"]): void {
    const isGround = maps.includes("heights") || maps.includes("holes");
    const isRepainted = maps.some((name) => name === "colors" || name === "weights" || name === "water");
    if (isGround || isRepainted) this.#planner.touch(address, rect, isRepainted);
    if (!instances) return;
    if (address.level === 0) this.#planner.touch(address, rect, false);
    else this.#resampled.push({ address, quarters: this.#quartersOver(rect) });
  }

  /** When an instance leaves a parent's sample of a child's, another may come into it anywhere in that quarter. */
  #quartersOver({ x0, z0, x1, z1 }: Rect): Rect {
    const half = this.#tiles.grid.tileCells / 2;
    const down = (at: number): number => Math.floor(at / half) * half;
    const up = (at: number): number => Math.ceil(at / half) * half;
    return { x0: down(x0 - 1), z0: down(z0 - 1), x1: up(x1 + 1), z1: up(z1 + 1) };
  }

  /** The higher a parent is, the less often its sample has any of the instances that changed. */
  beforePlan(draws: boolean): void {
    const changes = this.#resampled.splice(0);
    if (!draws) return;
    const tiles = changes.map(({ address, quarters }) => {
      const tile = this.#tiles.get(address);
      if (!tile || this.#knownLayers.get(tile) !== tile.layers) this.#planner.touch(address, quarters, false);
      return tile;
    });
    for (const tile of tiles) if (tile) this.#knownLayers.set(tile, tile.layers);
  }
}
