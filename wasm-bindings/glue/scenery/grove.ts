/** One layer's instances in WebAssembly memory, in groups that are replaced one at a time. See terrane/vegetation.h. */
import { placedArgs, readPlaced, type PlacedInstances } from "../asset/placed.js";
import { runsArgs } from "../asset/runs.js";
import type { TerrainLayer } from "../asset/types.js";
import { cameraArgs } from "../mesher/camera.js";
import { finite, object } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import type { Bounds, Heightfield } from "../runtime/types.js";
import { fieldArgs, protoArgs } from "../runtime/values.js";
import { spacing, tileOrigin } from "../world/grid.js";
import type { TileInstances, WorldGrid, WorldTile } from "../world/types.js";
import { call } from "./module.js";
import { levelsOf } from "./prototype.js";
import type { PlantBatch, VegetationCamera, VegetationSelection } from "./vegetation-types.js";

/** Pixels. Plants that would be narrower on screen are thinned and widened. */
const NARROWEST = 4;

/** The greatest code of an asset's positions. */
const TOP_POSITION = 65535;

/** One layer's instances on a world's tile. */
export interface PlantedTile {
  grid: WorldGrid;
  tile: WorldTile;
  instances: TileInstances;
  seaLevel: number;
}

/** A camera that has been checked. */
export interface GroveCamera {
  readonly args: readonly Argument[];
}

export function groveCameraOf(camera: VegetationCamera): GroveCamera {
  const { detail = 1 } = object(camera, "camera");
  return { args: [...cameraArgs(camera, NARROWEST), finite(detail, "camera.detail")] };
}

export function checkGround(field: Heightfield): void {
  fieldArgs(field);
}

export class Grove {
  /** The y of the prototype's highest point. */
  readonly top: number;
  readonly impostorDistance: number;
  readonly cullDistance: number;
  /** Metres along the squares in which cover is made. */
  readonly coverSide: number;
  readonly #pointer: number;
  readonly #slots = new Map<unknown, number>();
  readonly #freeSlots: number[] = [];
  readonly #meshCount: number;
  readonly #selections = new WeakSet<VegetationSelection>();
  /** The latest batch of impostors, whose arrays all selections share. */
  #store: PlacedInstances | undefined;

  constructor(layer: TerrainLayer) {
    const levels = levelsOf(layer);
    const results = call("grove_create", [
      levels.length,
      ...levels.flatMap(({ proto, distance }) => [...protoArgs(proto, "layer.proto"), distance]),
      // NaN asks for the default.
      layer.impostorDistance ?? NaN,
      layer.cullDistance ?? NaN,
      finite(layer.fade, "layer.fade"),
      layer.wind ?? 0,
      Boolean(layer.cover),
    ]);
    this.#meshCount = levels.length;
    [this.#pointer, this.top] = results.pair();
    [this.impostorDistance, this.cullDistance, this.coverSide] = results.vector();
  }

  #groupArgs(key: unknown): Argument[] {
    const slot = this.#slots.get(key) ?? this.#freeSlots.pop() ?? this.#slots.size;
    this.#slots.set(key, slot);
    return [this.#pointer, slot];
  }

  put(key: unknown, instances: PlacedInstances): void {
    call("grove_put", [...this.#groupArgs(key), ...placedArgs(instances)]);
  }

  /** @param quarter Of a parent: the child whose sample is wanted. */
  putTile(key: unknown, { grid, tile, instances, seaLevel }: PlantedTile, quarter: number): void {
    const { tileCells, base, height, origin, fineness, steps } = grid;
    const [size, sizeZ] = spacing(grid).map((step) => step * tileCells * 2 ** tile.level) as [number, number];
    const field = { resolution: tileCells + 1, size, sizeZ, base, height, origin: tileOrigin(grid, tile) };
    call("grove_put_tile", [
      ...this.#groupArgs(key),
      ...fieldArgs({ ...field, heights: tile.heights, holes: tile.holes ?? undefined }),
      ...[tile.water, seaLevel, instances.pos, instances.attr, tile.level > 0 ? instances.quarters : null],
      ...origin,
      ...([0, 1] as const).map((axis) => grid.size[axis] / (TOP_POSITION * fineness[axis])),
      ...[steps, quarter],
    ]);
  }

  putChunk(key: unknown, field: Heightfield, layer: TerrainLayer, cx: number, cz: number): void {
    const args = [...fieldArgs(field), ...runsArgs(field, layer, "layer"), cx, cz];
    call("grove_put_chunk", [...this.#groupArgs(key), ...args]);
  }

  remove(key: unknown): void {
    const slot = this.#slots.get(key);
    if (slot === undefined) return;
    call("grove_remove", [this.#pointer, slot]);
    this.#slots.delete(key);
    this.#freeSlots.push(slot);
  }

  clear(): void {
    for (const key of this.#slots.keys()) this.remove(key);
  }

  /** Three numbers for each square of cover that may be in view: its column, its row, and the share that is needed. */
  squares(camera: GroveCamera, corner: readonly number[], { min, max }: Bounds): Float64Array {
    return call("cover_squares", [
      this.#pointer,
      ...camera.args,
      ...corner,
      this.coverSide,
      ...min,
      ...max,
    ]).array();
  }

  has(selection: VegetationSelection): boolean {
    return this.#selections.has(selection);
  }

  /** @param into One that it `has`. */
  choose(camera: GroveCamera, into: VegetationSelection | undefined): VegetationSelection {
    const meshes = this.#meshCount;
    const args = [this.#pointer, ...camera.args, into?.batches[meshes]?.pages?.table ?? null, meshes + 1];
    for (let i = 0; i <= meshes; i++) {
      const earlier = i < meshes ? into?.batches[i] : this.#store;
      args.push(earlier?.places ?? null, earlier?.attr ?? null);
    }
    const results = call("grove_choose", args);
    const [[fixedDistance, thinFrom], [widenFrom, widenPower]] = [results.pair(), results.pair()];
    const batches: PlantBatch[] = [];
    for (let i = 0, length = results.number(); i < length; i++) {
      const { count, origin, places, attr } = readPlaced(results);
      batches.push({
        count,
        origin,
        places,
        attr,
        from: results.number(),
        to: results.number(),
        pages: undefined,
      });
    }
    const impostors = batches[meshes];
    if (impostors) {
      impostors.pages = { table: results.array(), size: results.number(), stored: results.number() };
      this.#store = { ...impostors };
    }
    const selection = Object.assign(into ?? {}, { batches, fixedDistance, thinFrom, widenFrom, widenPower });
    this.#selections.add(selection);
    return selection;
  }

  free(): void {
    call("grove_destroy", [this.#pointer]);
  }
}
