/** The tiles of one zoom, as runs down each column. Its memory follows their outline, and not their number. */
import type { MapTile } from "../../../glue/pyramid/types.js";

type Run = [first: number, last: number];

/** The index of the first run that does not end before `y`. */
function seek(runs: readonly Run[], y: number): number {
  let [low, high] = [0, runs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((runs[middle] as Run)[1] < y) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class TileRuns {
  readonly zoom: number;
  count = 0;
  north = Infinity;
  /** The row after the last. */
  south = 0;
  /** In order, and none touches the next. */
  readonly #columns = new Map<number, Run[]>();

  constructor(zoom: number) {
    this.zoom = zoom;
  }

  add({ x, y }: MapTile): void {
    const runs = this.#columns.get(x) ?? [];
    this.#columns.set(x, runs);
    const at = seek(runs, y - 1);
    const [run, next] = [runs[at], runs[at + 1]];
    if (!run || run[0] > y + 1) runs.splice(at, 0, [y, y]);
    else if (y < run[0]) run[0] = y;
    else if (y <= run[1]) return;
    else if (next?.[0] === y + 1) runs.splice(at, 2, [run[0], next[1]]);
    else run[1] = y;
    this.count++;
    [this.north, this.south] = [Math.min(this.north, y), Math.max(this.south, y + 1)];
  }

  has({ x, y }: MapTile): boolean {
    const runs = this.#columns.get(x) ?? [];
    return (runs[seek(runs, y)]?.[0] ?? Infinity) <= y;
  }

  /** From the west. */
  get columns(): number[] {
    return [...this.#columns.keys()].sort((a, b) => a - b);
  }

  *[Symbol.iterator](): Generator<MapTile> {
    for (const x of this.columns)
      for (const [first, last] of this.#columns.get(x) ?? [])
        for (let y = first; y <= last; y++) yield { z: this.zoom, x, y };
  }

  /** The first few that pass a test. */
  first(most: number, test: (tile: MapTile) => boolean): MapTile[] {
    const found: MapTile[] = [];
    for (const tile of this) if (test(tile) && found.push(tile) === most) break;
    return found;
  }
}
