/** `applyAll` on a world: the parts that an asset's sweep has, a few to a window. */
import type { Argument } from "../runtime/host.js";
import { areaOf, overlapOf, unionOf, widened } from "../runtime/rects.js";
import { nextTask } from "../runtime/tasks.js";
import type { Rect } from "../runtime/types.js";
import { rectArgs } from "../runtime/values.js";
import { addressKey, leavesOver, tileRect } from "../world/grid.js";
import { Applied } from "./applied.js";
import type { Prepared } from "./brush.js";
import { isVoid, packed, unpacked, type Delta } from "./delta.js";
import { SLICE_MILLISECONDS, type Sweep } from "./draft.js";
import type { Entry } from "./entries.js";
import { expectInside, expectWithin, MOST_SAMPLES, reachOf, Window } from "./window.js";
import type { WorldGround } from "./world-ground.js";
import { findHoles, grouped } from "./world-holes.js";

/** Parts share a window up to this many samples. */
const WINDOW_SAMPLES = 2 ** 20;
const LONGEST_SIDE = 2 ** 17;
/** The most that a tool with several passes may cover, for it holds each sample's height until the last. */
const MOST_HELD = 16385 ** 2;

/** The side of the blocks that go through all their passes at once, and the widest rim that is worked twice for that. */
const [BLOCK_SIDE, WIDEST_RIM] = [512, 256];

/** What a sweep needs of its draft. */
interface Workshop {
  readonly ground: WorldGround;
  readonly entries: Entry[];
  planPart(tool: Prepared, bounds: Rect, args: Argument[]): [Rect, parts: number];
  work(window: Window, args: Argument[]): void;
  commit(window: Window): boolean;
  apply(operations: Delta[]): void;
}

/** Waits until the leaves have the last entry, and keeps what they changed as bytes. */
function* shelveLast(draft: Workshop): Sweep {
  const { ground } = draft;
  const entry = draft.entries.at(-1) as Applied;
  yield ground.leaves.flush();
  const effects = entry.effects()?.map((effect) => packed(effect, ground.frame));
  if (effects) draft.entries.splice(-1, 1, Applied.of(ground, effects));
}

function* shelve(draft: Workshop, window: Window): Sweep {
  if (draft.commit(window)) yield* shelveLast(draft);
}

/** Gives the leaves the heights that were held for them. */
function* release(draft: Workshop, area: Rect, bounds: Rect): Sweep {
  const { ground } = draft;
  const { grid } = ground.leaves;
  for (const address of leavesOver(grid, area)) {
    if (!ground.fine.has(addressKey(address))) continue;
    const window = new Window(
      ground,
      overlapOf(tileRect(grid, address), area),
      { maps: ["heights"] },
      bounds,
    );
    yield* window.load();
    yield* shelve(draft, window);
    ground.fine.delete(addressKey(address));
    yield nextTask();
  }
}

const hasPasses = ({ tool }: Prepared, passes: number): boolean =>
  tool === "erode" || (tool === "thermal" ? passes !== 1 : passes > 1);

/** The parts in an asset's order. */
function* sweepInOrder(draft: Workshop, tool: () => Prepared, area: Rect, passes: number): Sweep {
  const { ground } = draft;
  const [bounds, { tool: name }] = [ground.extent, tool()];
  // Rounding between passes would give other ground than an asset gets, so the leaves have it only after the last.
  const isHeld = hasPasses(tool(), passes);
  if (isHeld) expectWithin(areaOf(area), MOST_HELD, `${name} with all its passes`);
  const argsOf = (part: number): Argument[] => [...rectArgs(area), passes, part];
  const plan = (part: number): [Rect, number] => draft.planPart(tool(), bounds, argsOf(part));
  const [first, parts] = plan(0);
  expectWithin(areaOf(first), MOST_SAMPLES, `one piece of ${name}`);
  // A held window goes back whole, so no patch may come while it is out.
  const mostParts = !isHeld ? Infinity : name === "erode" ? 1 : 16;
  try {
    for (let done = parts > 0 ? -1 : 0; done < parts;) {
      let [end, rect] = [done + 1, plan(done)[0]];
      for (; done >= 0 && end < Math.min(parts, done + mostParts); end++) {
        const wider = unionOf(rect, plan(end)[0]);
        if (areaOf(wider) > WINDOW_SAMPLES) break;
        rect = wider;
      }
      const own = tool();
      const reach = reachOf(own);
      const window = new Window(ground, rect, reach, bounds);
      yield* window.load(isHeld);
      while (done < end) {
        const until = isHeld ? Infinity : performance.now() + SLICE_MILLISECONDS;
        // A window's biomes keep the indices that they had, whereas its layers are the world's present ones.
        do draft.work(window, [...(reach.instances ? tool() : own).args, true, ...argsOf(done++)]);
        while (done < end && performance.now() < until);
        if (done < end) yield [done, parts];
      }
      if (isHeld) window.keepFine();
      else yield* shelve(draft, window);
      if (done > 0 && done < parts) yield [done, parts];
    }
    if (isHeld) yield* release(draft, area, bounds);
  } finally {
    if (isHeld) ground.fine.clear();
  }
  yield [Math.max(parts, 1), Math.max(parts, 1)];
}

/** How many samples away `smooth` or `thermal` can be felt after all its passes. */
function rimOf(draft: Workshop, tool: Prepared, { x0, z0 }: Rect, passes: number): number {
  const args = [...rectArgs({ x0, z0, x1: x0, z1: z0 }), passes, 0];
  const [read, parts] = draft.planPart(tool, draft.ground.extent, args);
  return parts * Math.max(x0 - read.x0, read.x1 - x0, z0 - read.z0, read.z1 - z0);
}

/** Each block and its rim go through all the passes, which leaves the block as if the whole area had. */
function* sweepByBlocks(
  draft: Workshop,
  tool: () => Prepared,
  area: Rect,
  passes: number,
  rim: number,
): Sweep {
  const { ground } = draft;
  const bounds = ground.extent;
  const startsOf = (from: number, to: number): number[] => {
    const [first, last] = [Math.floor(from / BLOCK_SIDE), Math.floor(to / BLOCK_SIDE)];
    return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * BLOCK_SIDE);
  };
  const columns = startsOf(area.x0, area.x1);
  const blocks = startsOf(area.z0, area.z1).flatMap((z0) =>
    columns.map((x0) => overlapOf({ x0, z0, x1: x0 + BLOCK_SIDE - 1, z1: z0 + BLOCK_SIDE - 1 }, area)),
  );
  // A block's result waits until all its neighbours have read the ground as it was.
  const results: Delta[] = [];
  for (const [i, block] of blocks.entries()) {
    const outer = overlapOf(widened(block, rim), area);
    const argsOf = (part: number): Argument[] => [...rectArgs(outer), passes, part];
    const own = tool();
    const [first, parts] = draft.planPart(own, bounds, argsOf(0));
    const [last] = draft.planPart(own, bounds, argsOf(parts - 1));
    const window = new Window(ground, unionOf(first, last), reachOf(own), bounds);
    yield* window.load();
    for (let part = 0; part < parts;) {
      const until = performance.now() + SLICE_MILLISECONDS;
      do draft.work(window, [...own.args, true, ...argsOf(part++)]);
      while (part < parts && performance.now() < until);
      yield [i, blocks.length];
    }
    window.keepOnly(block);
    results.push(packed(window.delta(), ground.frame));
    while (results.length > (i < blocks.length - 1 ? columns.length + 1 : 0)) {
      const delta = unpacked(results.shift() as Delta, ground.frame);
      if (isVoid(delta)) continue;
      draft.apply([delta]);
      yield* shelveLast(draft);
    }
  }
  ground.fine.clear();
  yield [blocks.length, blocks.length];
}

/** A hole is spanned from its own rim, so each group of them needs only a window of its own. */
function* fillByGroups(draft: Workshop, tool: () => Prepared, area: Rect): Sweep {
  const leaves = leavesOver(draft.ground.leaves.grid, area);
  const boxes: Rect[] = [];
  for (const [i, address] of leaves.entries()) {
    yield* findHoles(draft.ground, address, area, boxes);
    yield [i, 2 * leaves.length];
  }
  const groups = grouped(boxes);
  for (const [i, group] of groups.entries()) {
    for (const step of sweepInOrder(draft, tool, group, 0))
      yield step instanceof Promise
        ? step
        : [Math.floor(leaves.length * (1 + i / groups.length)), 2 * leaves.length];
  }
  yield [2 * leaves.length, 2 * leaves.length];
}

export function* sweepWorld(draft: Workshop, tool: () => Prepared, area: Rect, passes: number): Sweep {
  const own = tool();
  expectInside(draft.ground, area);
  expectWithin(Math.max(area.x1 - area.x0, area.z1 - area.z0), LONGEST_SIDE, "a side of applyAll's rect");
  // An image is stretched over the area, and a droplet runs where all those before it have.
  const mayDivide = areaOf(area) > WINDOW_SAMPLES && !own.hasImage && own.tool !== "erode";
  const rim = mayDivide && hasPasses(own, passes) ? rimOf(draft, own, area, passes) : Infinity;
  if (rim <= WIDEST_RIM) yield* sweepByBlocks(draft, tool, area, passes, rim);
  else if (mayDivide && own.tool === "fill") yield* fillByGroups(draft, tool, area);
  else yield* sweepInOrder(draft, tool, area, passes);
}
