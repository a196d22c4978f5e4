/** The leaves that are held in full detail, as a physics engine sees them, and their events. */
import { chunkOrigin } from "../../../glue/mesh/chunks.js";
import type { Events } from "../../../glue/runtime/events.js";
import { unionOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { addressKey, wholeTile } from "../../../glue/world/grid.js";
import { patchCellsOf, proxiesIn } from "../../../glue/world/planner.js";
import type { TileAddress, WorldGrid, WorldShared, WorldTile } from "../../../glue/world/types.js";
import type { WorldTiles } from "../../world/tiles.js";
import type { Addresses } from "./detail.js";
import { fieldOf, layersOn } from "./places.js";
import type { LeafChange, WorldEvents, WorldLeaf } from "./types.js";

interface Source {
  tile: WorldTile;
  shared: WorldShared;
}

/** Made apart from the world, so that a leaf which the user keeps does not keep that too. */
function leafOf(grid: WorldGrid, source: Source): WorldLeaf {
  const heightfield = fieldOf(grid, source.tile);
  const cells = patchCellsOf(grid);
  return {
    x: source.tile.x,
    z: source.tile.z,
    heightfield,
    colliderMesh(cx, cz) {
      chunkOrigin(heightfield, cx, cz, cells + 1);
      const { tile, shared } = source;
      const layers = layersOn(tile, shared).flatMap(([placed, layer]) =>
        layer.collider ? [[placed, layer] as const] : [],
      );
      const rect = { x0: cx * cells, z0: cz * cells, x1: (cx + 1) * cells, z1: (cz + 1) * cells };
      return layers.length > 0 ? proxiesIn(grid, { tile, rect }, layers) : null;
    },
  };
}

export class Leaves {
  readonly #tiles: WorldTiles;
  readonly #events: Events<WorldEvents>;
  readonly #held = new Map<string, { leaf: WorldLeaf; source: Source }>();
  /** Since the last `announce`. */
  readonly #changes = new Map<string, LeafChange>();

  constructor(tiles: WorldTiles, events: Events<WorldEvents>) {
    this.#tiles = tiles;
    this.#events = events;
  }

  get count(): number {
    return this.#held.size;
  }

  get all(): WorldLeaf[] {
    return Array.from(this.#held.values(), ({ leaf }) => leaf).sort((a, b) => a.z - b.z || a.x - b.x);
  }

  /** Does nothing unless it is a leaf, and in memory. */
  add(key: string, address: TileAddress): void {
    const tile = address.level === 0 && !this.#held.has(key) && this.#tiles.get(address);
    if (!tile) return;
    const source = { tile, shared: this.#tiles.shared };
    const leaf = leafOf(this.#tiles.grid, source);
    this.#held.set(key, { leaf, source });
    this.#events.queue("leafLoad", leaf);
  }

  remove(key: string): void {
    const leaf = this.#held.get(key)?.leaf;
    this.#held.delete(key);
    this.#changes.delete(key);
    if (leaf) this.#events.queue("leafEvict", leaf);
  }

  follow(held: Addresses): void {
    for (const key of this.#held.keys()) if (!held.has(key)) this.remove(key);
    for (const [key, address] of held) this.add(key, address);
  }

  change(address: TileAddress, rect: Rect, ground: boolean, instances: boolean): void {
    const key = addressKey(address);
    const held = this.#held.get(key);
    const tile = held && this.#tiles.get(address);
    if (!tile) return;
    Object.assign(held.source, { tile, shared: this.#tiles.shared });
    Object.assign(held.leaf.heightfield, fieldOf(this.#tiles.grid, tile));
    const before = this.#changes.get(key) ?? { rect, ground, instances };
    const kinds = { ground: ground || before.ground, instances: instances || before.instances };
    this.#changes.set(key, { leaf: held.leaf, rect: unionOf(rect, before.rect), ...kinds });
  }

  /** For when the layers have changed. */
  changeAll(): void {
    for (const { source } of this.#held.values())
      this.change(source.tile, wholeTile(this.#tiles.grid), false, true);
  }

  /** Queues one event for each leaf that has changed. */
  announce(): void {
    for (const change of this.#changes.values()) this.#events.queue("leafChange", change);
    this.#changes.clear();
  }
}
