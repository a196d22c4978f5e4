/** A world's leaves, as the editor reaches them. */
import type { TerrainLayer } from "../asset/types.js";
import { assetArgs } from "../asset/values.js";
import { surfaceOf } from "../mesh/surface-values.js";
import { call } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { Rect } from "../runtime/types.js";
import { rectArgs } from "../runtime/values.js";
import { tileRect, wholeTile } from "../world/grid.js";
import { blankInstances, blankMap } from "../world/maps.js";
import type { ResidentTiles } from "../world/resident.js";
import type {
  TileAddress,
  TileChange,
  TileInstances,
  WorldGrid,
  WorldShared,
  WorldTile,
} from "../world/types.js";
import { deltaArgs, headOf, readContents, type Contents, type Delta } from "./delta.js";
import { mapsIn } from "./maps.js";

/** What the editor uses of lib/world/tiles.ts. */
export interface Leaves extends ResidentTiles {
  readonly id: string;
  setShared(fields: Partial<WorldShared>): void;
  setMoves(moves: Uint8Array | undefined): void;
  load(address: TileAddress): Promise<WorldTile | null>;
  pin(address: TileAddress): () => void;
  change(leaf: WorldTile, change: TileChange): void;
  put(leaf: WorldTile): void;
  remove(address: TileAddress): void;
  queue(address: TileAddress, change: (leaf: WorldTile | null) => void): void;
  flush(): Promise<void>;
}

/** A `trn_frame` for maps that begin at `first`'s corner. */
export function frameArgs(grid: WorldGrid, bounds: Rect, first: Rect = bounds): Argument[] {
  const { steps, lowest, highest, cells, size, fineness } = grid;
  return [steps, lowest, highest, ...cells, ...size, ...fineness, ...rectArgs(bounds), first.x0, first.z0];
}

/** The core asks a leaf's layers only for their instances. */
const NO_LOOKS = /* @__PURE__ */ (() => ({
  name: "",
  proto: { positions: new Float32Array(0), normals: new Float32Array(0), indices: new Uint16Array(0) },
}))();

function siteArgs(grid: WorldGrid, leaf: WorldTile, layers: TileInstances[]): Argument[] {
  const { heights, holes, colors, biome, water } = leaf;
  const terrain = {
    ...{ resolution: grid.tileCells + 1, size: 1, base: grid.base, height: grid.height },
    ...{
      heights,
      holes: holes ?? undefined,
      colors,
      biome,
      water,
      surface: surfaceOf([], leaf),
    },
    layers: layers.map((layer) => ({ ...NO_LOOKS, ...layer }) as unknown as TerrainLayer & TileInstances),
  };
  const square = tileRect(grid, leaf);
  return [
    ...assetArgs(terrain, [Uint8Array], ({ order, pos, attr }) => [order.length, pos, attr]),
    ...layers.flatMap(({ order }) => [order, null]),
    Uint32Array.from(layers, ({ layer }) => layer),
    ...[...frameArgs(grid, square), null, 0],
    ...rectArgs(leaf.rect),
  ];
}

/** A leaf's instances within a rect of the world's samples, as items; and an order that is above all of the leaf's. */
export function surveyLeaf(
  grid: WorldGrid,
  leaf: WorldTile,
  rect: Rect,
): [items: Uint8Array, nextOrder: number] {
  const results = call("items_survey", [...siteArgs(grid, leaf, leaf.layers), ...rectArgs(rect)]);
  return [results.array(), results.number()];
}

/**
 * Applies a delta to a leaf's arrays. Returns what that changed, and whether any instance did.
 * @param labels The layers that may gain instances.
 */
export function applyToLeaf(
  grid: WorldGrid,
  leaf: WorldTile,
  delta: Delta,
  biomes: Uint8Array | null,
  labels: readonly number[],
): [Contents, moved: boolean] {
  const lacking = (delta.items ? labels : []).filter(
    (label) => !leaf.layers.some(({ layer }) => layer === label),
  );
  const layers = [...leaf.layers, ...lacking.map((label) => blankInstances(label))];
  const maps = { ...leaf };
  for (const name of delta.maps) Reflect.set(maps, name, leaf[name] ?? blankMap(name, wholeTile(grid)));
  const results = call("delta_apply", [...siteArgs(grid, maps, layers), ...deltaArgs(delta), biomes]);
  const [contents, moved] = [readContents(results), results.flag()];
  for (const map of contents.blocks.flatMap((block) => mapsIn(headOf(block).map)))
    Reflect.set(leaf, map, maps[map]);
  if (!moved) return [contents, moved];
  // Only a window has items and their next order.
  results.pair();
  const fresh = layers.map((layer): TileInstances => {
    results.number();
    const [pos, attr, order] = [
      results.array<Float64Array>(),
      results.array<Uint8Array>(),
      results.array<Uint32Array>(),
    ];
    results.array();
    return pos === layer.pos ? layer : { ...layer, pos, attr, order };
  });
  leaf.layers = fresh.filter(({ order }) => order.length > 0);
  return [contents, moved];
}
