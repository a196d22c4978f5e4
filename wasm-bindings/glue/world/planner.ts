/** The quadtree planner on a world's tiles, and what its patches are made of. See terrane/world_view.h. */
import type { ChunkInstances } from "../asset/bake.js";
import type { TerrainLayer } from "../asset/types.js";
import { colliderArgs } from "../asset/values.js";
import { readWindow, type TileWindow } from "../grid/tiles.js";
import { call, module, type LocalJob } from "../pyramid/module.js";
import { QuadtreePlanner, squareOf } from "../pyramid/planner.js";
import type { MapTile } from "../pyramid/types.js";
import type { Argument } from "../runtime/host.js";
import type { BuiltMesh, Rect } from "../runtime/types.js";
import { protoArgs, readMesh } from "../runtime/values.js";
import type { TileAddress, TileInstances, WorldGrid, WorldMapName, WorldMaps, WorldTile } from "./types.js";

const PATCH_CELLS = 64;
/** A matrix and a tint. */
const DRAWN_INSTANCE_BYTES = 76;
const TOP_POSITION = 65535;

export const patchCellsOf = ({ tileCells }: WorldGrid): number => Math.min(tileCells, PATCH_CELLS);

/** A square part of a tile. */
export interface TilePart {
  tile: WorldTile;
  /** In the tile's samples. */
  rect: Rect;
}

export interface PatchSamples {
  /** What its mesh is made from. */
  window: TileWindow;
  /** Its lowest and highest metres. */
  range: [low: number, high: number];
}

/** What the tiles' summaries say of the leaves under a patch. */
export interface Below {
  /** A bit for each quarter that has ground to show in more detail. */
  quarters: number;
  /** Metres: the most by which the patch can miss that ground, and what the ground lies between. */
  error: number;
  low: number;
  high: number;
}

/** An instance on a line between two parts is the later one's, unless the tile's ground ends there. */
function areaArgs(grid: WorldGrid, { tile, rect }: TilePart): Argument[] {
  const along = (
    axis: 0 | 1,
    index: number,
    first: number,
    last: number,
    start: number,
    end: number,
  ): Record<"from" | "to" | "centre" | "metres", number> => {
    const codes = TOP_POSITION * grid.fineness[axis];
    const codeOf = (sample: number): number =>
      ((index * grid.tileCells + sample) * 2 ** tile.level * codes) / grid.cells[axis];
    const isBeside = first >= end || last <= start;
    return {
      from: isBeside ? Infinity : first <= start ? -Infinity : codeOf(first),
      to: last >= end ? Infinity : codeOf(last),
      centre: codeOf((first + last) / 2),
      metres: grid.size[axis] / codes,
    };
  };
  const x = along(0, tile.x, rect.x0, rect.x1, tile.rect.x0, tile.rect.x1);
  const z = along(1, tile.z, rect.z0, rect.z1, tile.rect.z0, tile.rect.z1);
  return [
    x.from,
    z.from,
    x.to,
    z.to,
    x.centre,
    z.centre,
    x.metres,
    z.metres,
    grid.base,
    grid.height,
    grid.steps,
  ];
}

/** A patch's part of one of the tile's maps. Null also where it has no holes, no weights or no water. */
export function cutMap<Name extends WorldMapName>(
  grid: WorldGrid,
  { tile, rect: { x0, z0, x1 } }: TilePart,
  name: Name,
): WorldMaps[Name] {
  const cells = patchCellsOf(grid);
  const map = tile[name];
  const mayBeBlank = name === "weights" || name === "water" || name === "holes";
  return (
    map && call("world_cut", [grid.tileCells, x0, z0, (x1 - x0) / cells, cells + 1, mayBeBlank, map]).array()
  );
}

/** Relative to the part's centre; null if it has none. */
export function instancesIn(
  grid: WorldGrid,
  part: TilePart,
  { pos, attr }: TileInstances,
  { proto }: TerrainLayer,
): ChunkInstances | null {
  const results = call("world_instancing", [
    ...areaArgs(grid, part),
    pos,
    attr,
    ...protoArgs(proto, "layer.proto"),
  ]);
  const count = results.number();
  if (count === 0) return null;
  const [matrices, colors] = [results.array<Float32Array>(), results.array<Float32Array>()];
  return { count, matrices, colors, bounds: { min: results.vector(), max: results.vector() } };
}

/** The proxies of those instances as one mesh, relative to the part's centre; null if it has none. */
export function proxiesIn(
  grid: WorldGrid,
  part: TilePart,
  layers: readonly (readonly [TileInstances, TerrainLayer])[],
): BuiltMesh | null {
  const args = layers.flatMap(([{ pos, attr }, { collider }]) => [
    pos,
    attr,
    ...colliderArgs(collider, "layer.collider"),
  ]);
  const results = call("world_colliders", [...areaArgs(grid, part), layers.length, ...args]);
  return results.flag() ? readMesh(results) : null;
}

/** Its zoom 0 is the world's top level. */
export class WorldPlanner extends QuadtreePlanner {
  #top: number;
  readonly #grid: WorldGrid;

  constructor(grid: WorldGrid, top: number) {
    const size = ([0, 1] as const).map(
      (axis) => (grid.size[axis] / grid.cells[axis]) * grid.tileCells * 2 ** top,
    );
    super(call("world_quadtree_create", [...grid.origin, ...size, top, grid.tileCells]).number());
    this.#top = top;
    this.#grid = grid;
  }

  /** Returns whether that is another level, in which case it has forgotten every patch. */
  setTop(top: number): boolean {
    if (top === this.#top) return false;
    call("quadtree_deepen", [this.pointer, top]);
    this.#top = top;
    return true;
  }

  addressOf({ z, x, y }: MapTile): TileAddress {
    return { level: this.#top - z, x, z: y };
  }

  tileOf({ level, x, z }: TileAddress): MapTile {
    return { z: this.#top - level, x, y: z };
  }

  /** The samples of its tile that a square covers. */
  rectOf(square: MapTile, tile: MapTile): Rect {
    const across = 2 ** (square.z - tile.z);
    const side = this.#grid.tileCells / across;
    const [x0, z0] = [(square.x - tile.x * across) * side, (square.y - tile.y * across) * side];
    return { x0, z0, x1: x0 + side, z1: z0 + side };
  }

  /** For the next plans. `bytes` is for the patches, and for the tiles that are not held. */
  allow(
    roots: readonly TileAddress[],
    bytes: number,
    tileBytes: number,
    patchBytes: number,
    maps: { areKept: boolean; showPaint: boolean },
  ): void {
    const bits = roots.reduce((all, { x, z }) => all | (1 << (x + 1 + 2 * (z + 1))), 0);
    call("quadtree_allow", [this.pointer, bits, bytes, tileBytes, patchBytes, maps.areKept, maps.showPaint]);
  }

  /** The levels by which a square's ground maps should be finer than its patch. Undefined if it is about to be replaced. */
  mapDetailOf(square: MapTile): number | undefined {
    const detail = module().exports.quadtree_map_detail(this.pointer, ...squareOf(square));
    return detail < 0 ? undefined : detail;
  }

  /** Has the patches sampled again that read a rect of a tile. Unless it was repainted, those that are the same stay. */
  touch({ level, x, z }: TileAddress, { x0, z0, x1, z1 }: Rect, isRepainted: boolean): void {
    const cells = this.#grid.tileCells;
    const rect = [x + x0 / cells, z + z0 / cells, x + x1 / cells, z + z1 / cells] as const;
    module().exports.quadtree_touch(this.pointer, this.#top - level, ...rect, Number(isRepainted));
  }

  touchAll(isRepainted: boolean): void {
    module().exports.quadtree_touch(this.pointer, -1, 0, 0, 0, 0, Number(isRepainted));
  }

  /**
   * For a patch that is drawn, with no plan or sample since.
   * @param into Storage to reuse for the window's heights.
   */
  windowOf(square: MapTile, into: Float32Array | null): PatchSamples {
    const results = call("world_window", [this.pointer, ...squareOf(square), into]);
    return { window: readWindow(results), range: results.pair() };
  }

  /** For a patch that is due. Its tile's neighbours are those to the north, south, west and east. It gives whether what is drawn may change. */
  sampleJob(
    square: MapTile,
    part: TilePart,
    neighbors: readonly (WorldTile | undefined)[],
    { quarters, error, low, high }: Below,
  ): LocalJob<boolean> {
    const { tile } = part;
    const args: Argument[] = [
      this.pointer,
      ...squareOf(square),
      this.#grid.tileCells,
      tile.heights,
      tile.holes,
    ];
    for (const each of neighbors) args.push(each?.heights ?? null, each?.holes ?? null);
    args.push(
      quarters,
      error,
      low,
      high,
      DRAWN_INSTANCE_BYTES,
      ...areaArgs(this.#grid, part),
      tile.layers.length,
    );
    for (const { pos, attr } of tile.layers) args.push(pos, attr);
    return { module, name: "world_sample", args, here: true, read: (results) => results.flag() };
  }
}
