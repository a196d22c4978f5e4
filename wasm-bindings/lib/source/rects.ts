/** Rects of samples an axis at a time, and finding those that meet another. */
import type { Pair } from "../../glue/pyramid/geography.js";
import type { Rect } from "../../glue/runtime/types.js";

export const rectOf = ([x0, x1]: Pair, [z0, z1]: Pair): Rect => ({ x0, z0, x1, z1 });
export const spanOf = ({ x0, z0, x1, z1 }: Rect, axis: 0 | 1): Pair => (axis ? [z0, z1] : [x0, x1]);
export const bothAxes = <T>(along: (axis: 0 | 1) => T): [T, T] => [along(0), along(1)];
export const wholeOf = ([x1, z1]: Pair): Rect => ({ x0: 0, z0: 0, x1, z1 });

export const around = (a: Rect, b: Rect): Rect =>
  rectOf([Math.min(a.x0, b.x0), Math.max(a.x1, b.x1)], [Math.min(a.z0, b.z0), Math.max(a.z1, b.z1)]);

export const grown = ({ x0, z0, x1, z1 }: Rect, [x, z]: Pair): Rect =>
  rectOf([x0 - x, x1 + x], [z0 - z, z1 + z]);

/** Even stretches of a span, of at most `most` samples each. */
export function stretchesOf([first, last]: Pair, most: number): Pair[] {
  const count = Math.ceil((last - first + 1) / most);
  const start = (i: number): number => first + Math.floor(((last - first + 1) * i) / count);
  return Array.from({ length: count }, (_, i) => [start(i), start(i + 1) - 1]);
}

/** Row by row. */
export const rectsOf = ([across, down]: [Pair[], Pair[]]): Rect[] =>
  down.flatMap((z) => across.map((x) => rectOf(x, z)));

/** The squares of a fixed grid that a rect touches. */
export function blocksOver(rect: Rect, side: number): Rect[] {
  return rectsOf(
    bothAxes((axis) => {
      const [first, last] = spanOf(rect, axis).map((i) => Math.floor(i / side)) as Pair;
      return Array.from({ length: last - first + 1 }, (_, i): Pair => [
        (first + i) * side,
        (first + i + 1) * side - 1,
      ]);
    }),
  );
}

interface Node {
  rect: Rect;
  /** Two nodes, or the index of a rect. */
  within: [Node, Node] | number;
}

function nodeOf(leaves: Node[]): Node {
  if (leaves.length === 1) return leaves[0] as Node;
  const rect = leaves.map((leaf) => leaf.rect).reduce(around);
  const [from, to] =
    rect.x1 - rect.x0 > rect.z1 - rect.z0 ? (["x0", "x1"] as const) : (["z0", "z1"] as const);
  leaves.sort(({ rect: a }, { rect: b }) => a[from] + a[to] - b[from] - b[to]);
  const half = leaves.length >> 1;
  return { rect, within: [nodeOf(leaves.slice(0, half)), nodeOf(leaves.slice(half))] };
}

/** A bounding volume hierarchy. The rects, of which there is at least one, need not be whole numbers. */
export class RectTree {
  readonly #root: Node;

  constructor(rects: readonly Rect[]) {
    this.#root = nodeOf(rects.map((rect, within) => ({ rect, within })));
  }

  /** The indices of those that meet a rect, in order. With `most`, any so many of them. */
  find({ x0, z0, x1, z1 }: Rect, most = Infinity): number[] {
    const [found, open] = [[] as number[], [this.#root]];
    for (let node; found.length < most && (node = open.pop());) {
      const { rect, within } = node;
      if (!(rect.x0 <= x1 && x0 <= rect.x1 && rect.z0 <= z1 && z0 <= rect.z1)) continue;
      if (typeof within === "number") found.push(within);
      else open.push(...within);
    }
    return found.sort((a, b) => a - b);
  }
}
