/** Where a world has holes, as rects that can be filled apart from each other. */
import { hasSamples, overlapOf, unionOf, widened } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { tileRect } from "../world/grid.js";
import { blankMap, groundOf } from "../world/maps.js";
import type { TileAddress } from "../world/types.js";
import { blocksBetween, headOf } from "./delta.js";
import type { Sweep } from "./draft.js";
import type { WorldGround } from "./world-ground.js";

/** Filling reads this many samples round its rect. */
const MARGIN = 2;

/** Adds boxes that hold all of a leaf's holes within an area. */
export function* findHoles({ leaves }: WorldGround, address: TileAddress, area: Rect, boxes: Rect[]): Sweep {
  const unpin = leaves.pin(address);
  try {
    if (leaves.has(address) !== false && !leaves.get(address)) yield leaves.load(address);
    const leaf = leaves.get(address);
    if (!leaf?.holes) return;
    const [square, part] = [tileRect(leaves.grid, leaf), overlapOf(groundOf(leaves.grid, leaf), area)];
    const blocks = blocksBetween({ holes: blankMap("holes", square) }, { holes: leaf.holes }, square);
    boxes.push(...grouped(blocks.map((block) => overlapOf(headOf(block).rect, part)).filter(hasSamples)));
  } finally {
    unpin();
  }
}

/** Joins boxes until none is within the margin of another. */
export function grouped(boxes: readonly Rect[]): Rect[] {
  const passed: Rect[] = [];
  let open: Rect[] = [];
  for (const box of [...boxes].sort((a, b) => a.z0 - b.z0)) {
    let own = box;
    open = open.filter((other) => {
      if (other.z1 + MARGIN < box.z0) passed.push(other);
      else if (hasSamples(overlapOf(widened(own, MARGIN), other))) own = unionOf(own, other);
      else return true;
      return false;
    });
    open.push(own);
  }
  const groups = [...passed, ...open];
  return groups.length < boxes.length ? grouped(groups) : groups;
}
