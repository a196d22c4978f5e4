/** Which of a pyramid's tiles are checked, and in what order. */
import { tilesIn, toMapRect, wrapColumn } from "../../pyramid/geography.js";
import { DEEPEST_ZOOM } from "../../pyramid/store.js";
import type { GeoBounds, TileAddress } from "../../pyramid/types.js";

/** The zooms and the bounds that a tile must be within. */
export class Scope {
  readonly minZoom: number;
  readonly maxZoom: number;
  readonly #ranges: ReturnType<typeof tilesIn>[];

  constructor({ minZoom = 0, maxZoom = DEEPEST_ZOOM, bounds = [-180, -90, 180, 90] }: Limits) {
    this.minZoom = minZoom;
    this.maxZoom = maxZoom;
    this.#ranges = Array.from({ length: maxZoom + 1 }, (_, zoom) => tilesIn(toMapRect(bounds), zoom));
  }

  holds([z, x, y]: TileAddress, margin = 0): boolean {
    const [west = 0, north = 0, east = 0, south = -Infinity] = this.#ranges[z] ?? [];
    const across = wrapColumn(x - west + margin, z) <= east - west + 2 * margin;
    return z >= this.minZoom && across && y >= north - margin && y <= south + margin;
  }

  *tilesAt(z: number): Generator<TileAddress> {
    const [west = 0, north = 0, east = 0, south = -1] = this.#ranges[z] ?? [];
    for (let y = north; y <= south; y++)
      for (let x = west; x <= Math.min(east, west + 2 ** z - 1); x++) yield [z, wrapColumn(x, z), y];
  }
}

interface Limits {
  minZoom?: number;
  maxZoom?: number;
  bounds?: Readonly<GeoBounds>;
}

export const keyOf = (address: TileAddress): string => address.join("/");
export const parentOf = ([z, x, y]: TileAddress): TileAddress => [z - 1, x >> 1, y >> 1];
/** Row by row. */
export const childrenOf = ([z, x, y]: TileAddress): TileAddress[] =>
  [0, 1, 2, 3].map((i) => [z + 1, 2 * x + (i & 1), 2 * y + (i >> 1)]);
/** The map wraps round from east to west. */
export const beside = ([z, x, y]: TileAddress, east: number, south: number): TileAddress => [
  z,
  wrapColumn(x + east, z),
  y + south,
];

/** Depth first. A tile then comes soon after its parent and most of its neighbours, so little is kept of them. */
export function depthFirst(a: TileAddress, b: TileAddress): number {
  const zoom = Math.max(a[0], b[0]);
  const [ax, ay, bx, by] = [
    a[1] << (zoom - a[0]),
    a[2] << (zoom - a[0]),
    b[1] << (zoom - b[0]),
    b[2] << (zoom - b[0]),
  ];
  return (Math.clz32(ax ^ bx) < Math.clz32(ay ^ by) ? ax - bx : ay - by) || a[0] - b[0];
}

/** A shard's own tiles, and those with all that they are compared with. */
export function shareOf(
  tiles: TileAddress[],
  [index, count]: [number, number],
): [own: Set<string>, needed: TileAddress[]] {
  const edge = (shard: number): number => Math.floor((tiles.length * shard) / count);
  const share = tiles.slice(edge(index), edge(index + 1));
  const own = new Set(share.map(keyOf));
  if (count === 1) return [own, tiles];
  const near = new Set(
    share.flatMap((tile) => [tile, parentOf(tile), beside(tile, -1, 0), beside(tile, 0, -1)]).map(keyOf),
  );
  return [own, tiles.filter((tile) => near.has(keyOf(tile)))];
}
