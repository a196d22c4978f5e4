/** Cover in squares round the viewer, each made when it is first seen and only as densely as its distance needs. */
import type { TerrainLayer } from "../../glue/asset/types.js";
import type { EditableTerrain } from "../../glue/edit/types.js";
import type { Bounds, Rect } from "../../glue/runtime/types.js";
import { coverInstances } from "../../glue/scenery/cover.js";
import type { Grove, GroveCamera } from "../../glue/scenery/grove.js";
import type { World } from "../stream/world/world.js";
import type { Feed } from "./feed.js";

/** An edit changes cover within this many samples. */
const EDIT_REACH = 2;
/** Enough for two viewers to look all round. */
const SQUARES_KEPT = 160;

export interface CoverGround {
  /** Where sample (0, 0) lies. */
  corner: readonly [x: number, z: number];
  spacing: readonly [x: number, z: number];
  bounds: Bounds;
  layers: readonly TerrainLayer[];
}

interface Square {
  x: number;
  z: number;
  /** Of the cover that the grove has. */
  share: number;
  /** The latest call of `supply` that needed it. */
  turn: number;
}

export class CoverFeed implements Feed {
  readonly #grove: Grove;
  readonly #terrain: EditableTerrain | World;
  readonly #layer: TerrainLayer;
  readonly #ground: () => CoverGround;
  readonly #squares = new Map<string, Square>();
  #turn = 0;

  constructor(
    grove: Grove,
    terrain: EditableTerrain | World,
    layer: TerrainLayer,
    ground: () => CoverGround,
  ) {
    this.#grove = grove;
    this.#terrain = terrain;
    this.#layer = layer;
    this.#ground = ground;
  }

  invalidate(rect?: Rect): void {
    if (!rect) {
      this.#grove.clear();
      this.#squares.clear();
      return;
    }
    if (this.#squares.size === 0) return;
    const { spacing } = this.#ground();
    const at = (axis: 0 | 1, sample: number): number =>
      Math.floor((sample * spacing[axis]) / this.#grove.coverSide);
    const [west, north] = [at(0, rect.x0 - EDIT_REACH), at(1, rect.z0 - EDIT_REACH)];
    const [east, south] = [at(0, rect.x1 + EDIT_REACH), at(1, rect.z1 + EDIT_REACH)];
    for (const [key, { x, z }] of this.#squares)
      if (x >= west && x <= east && z >= north && z <= south) this.#drop(key);
  }

  #drop(key: string): void {
    this.#grove.remove(key);
    this.#squares.delete(key);
  }

  supply(camera: GroveCamera): void {
    const { corner, bounds, layers } = this.#ground();
    const layer = layers.indexOf(this.#layer);
    if (layer < 0) return;
    const needed = this.#grove.squares(camera, corner, bounds);
    const side = this.#grove.coverSide;
    const turn = ++this.#turn;
    for (let i = 0; i < needed.length; i += 3) {
      const [x, z, share] = [needed[i] as number, needed[i + 1] as number, needed[i + 2] as number];
      const key = `${x},${z}`;
      const square = this.#squares.get(key) ?? { x, z, share: 0, turn };
      this.#squares.set(key, square);
      square.turn = turn;
      if (square.share >= share) continue;
      const edge = (axis: 0 | 1, index: number): number => corner[axis] + index * side;
      const box = [edge(0, x), edge(1, z), edge(0, x + 1), edge(1, z + 1)] as const;
      const cover = coverInstances(this.#terrain, layer, box, { share });
      if (!cover) continue;
      this.#grove.put(key, cover);
      square.share = share;
    }
    const most = Math.max(SQUARES_KEPT, needed.length / 2);
    if (this.#squares.size <= most) return;
    const oldest = [...this.#squares].sort(([, a], [, b]) => a.turn - b.turn);
    for (const [key] of oldest.slice(0, -most)) this.#drop(key);
  }
}
