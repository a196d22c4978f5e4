/** Which tiles a pyramid may have. They are counted and visited down the quadtree, and never listed. */
import { childrenOf } from "../../glue/pyramid/address.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import type { Box } from "../source/heights.js";

/** A share of a tile's side. Bounds that end on a tile's edge, but for rounding, do not take in the next one. */
export const SLIVER = 1e-6;

/** The first and last column and row of some tiles at the deepest zoom, and then any numbers that go with them. */
export type Span = [x0: number, y0: number, x1: number, y1: number, ...more: number[]];

/** The tiles over a span, at these zooms only. */
export type Region = [x0: number, y0: number, x1: number, y1: number, minZoom: number, maxZoom: number];

/** A tile, and the regions that give it or the tiles under it their ground. */
export interface Branch {
  tile: MapTile;
  regions: Region[];
}

/** A box that is measured in root tiles gives two spans if it crosses the date line. */
export function spansOf([left, top, right, bottom]: Box, zoom: number, roots: number): Span[] {
  const [rows, columns] = [2 ** zoom, roots * 2 ** zoom];
  const along = (from: number, to: number): [number, number] => {
    const first = Math.floor(from * rows + SLIVER);
    return [first, Math.max(Math.ceil(to * rows - SLIVER) - 1, first)];
  };
  const [x0, x1] = along(left, right);
  const [y0 = 0, y1 = 0] = along(top, bottom).map((y) => Math.min(Math.max(y, 0), rows - 1));
  if (x1 - x0 + 1 >= columns) return [[0, y0, columns - 1, y1]];
  const first = x0 - Math.floor(x0 / columns) * columns;
  const last = first + x1 - x0;
  if (last < columns) return [[first, y0, last, y1]];
  return [
    [first, y0, columns - 1, y1],
    [0, y0, last - columns, y1],
  ];
}

export function spanUnder({ z, x, y }: MapTile, zoom: number): Span {
  const side = 2 ** (zoom - z);
  return [x * side, y * side, (x + 1) * side - 1, (y + 1) * side - 1];
}

/** What two spans share: one span, or none. */
export function shared(a: Span, b: Span): [number, number, number, number][] {
  const [x0, y0] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const [x1, y1] = [Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  return x0 <= x1 && y0 <= y1 ? [[x0, y0, x1, y1]] : [];
}

export class Cover {
  readonly regions: Region[];
  readonly minZoom: number;
  readonly maxZoom: number;
  readonly #roots: number;
  readonly #keepsSiblings: boolean;

  /** @param keepsSiblings Whether a tile that has children has them wherever it has ground, as it must to be made from them. */
  constructor(
    regions: Region[],
    [minZoom, maxZoom]: [number, number],
    roots: number,
    keepsSiblings: boolean,
  ) {
    this.#keepsSiblings = keepsSiblings;
    this.regions = regions;
    this.minZoom = minZoom;
    this.maxZoom = maxZoom;
    this.#roots = roots;
  }

  /** The tiles of the deepest zoom that lie under a tile. */
  spanOf(tile: MapTile): Span {
    return spanUnder(tile, this.maxZoom);
  }

  touching<T extends Span>(tile: MapTile, spans: T[]): T[] {
    const [x0, y0, x1, y1] = this.spanOf(tile);
    return spans.filter((span) => span[0] <= x1 && span[2] >= x0 && span[1] <= y1 && span[3] >= y0);
  }

  /** All of them, even those that no region touches. */
  get roots(): Branch[] {
    return Array.from({ length: this.#roots }, (_, x) => {
      const tile = { z: 0, x, y: 0 };
      return { tile, regions: this.touching(tile, this.regions) };
    });
  }

  /** The deepest zoom of a branch's tiles. */
  depthOf({ tile, regions }: Branch): number {
    if (regions.length === 0 || regions[0]?.[5] === this.maxZoom) return this.maxZoom;
    return regions.reduce((depth, region) => Math.max(depth, region[5]), tile.z);
  }

  /** Those that a region touches, row by row. */
  childrenOf(branch: Branch): Branch[] {
    const { tile, regions } = branch;
    if (tile.z === this.depthOf(branch)) return [];
    const deeper = this.#keepsSiblings ? regions : regions.filter((region) => region[5] > tile.z);
    return childrenOf(tile)
      .map((child) => ({ tile: child, regions: this.touching(child, deeper) }))
      .filter((child) => child.regions.length > 0);
  }

  /** Whether the tile itself is one of the pyramid's, and not only on the way to some. */
  has({ tile, regions }: Branch): boolean {
    return regions.some((region) => region[4] <= tile.z);
  }

  /** The tiles of a branch, down to a zoom. */
  countIn(branch: Branch, last = this.maxZoom): number {
    const { tile, regions } = branch;
    if (tile.z > last) return 0;
    const square = this.spanOf(tile);
    const deepest = Math.min(last, this.depthOf(branch));
    const holdsAll = (region: Region): boolean =>
      region[4] <= Math.max(tile.z, this.minZoom) &&
      region[5] >= deepest &&
      shared(region, square)[0]?.every((edge, i) => edge === square[i]) === true;
    const only = regions.length === 1 ? regions[0] : regions.find(holdsAll);
    if (!only)
      return this.childrenOf(branch).reduce(
        (sum, child) => sum + this.countIn(child, last),
        +this.has(branch),
      );
    const [x0, y0, x1, y1] = shared(only, square)[0] ?? square;
    let count = 0;
    for (let z = Math.max(tile.z, only[4]); z <= deepest; z++) {
      const up = this.maxZoom - z;
      count += ((x1 >> up) - (x0 >> up) + 1) * ((y1 >> up) - (y0 >> up) + 1);
    }
    return count;
  }

  get count(): number {
    return this.roots.reduce((sum, root) => sum + this.countIn(root), 0);
  }

  /** Zoom by zoom, and row by row. */
  list(): MapTile[] {
    const tiles: MapTile[] = [];
    const visit = (branch: Branch): void => {
      if (this.has(branch)) tiles.push(branch.tile);
      this.childrenOf(branch).forEach(visit);
    };
    this.roots.forEach(visit);
    return tiles.sort((a, b) => a.z - b.z || a.y - b.y || a.x - b.x);
  }
}
