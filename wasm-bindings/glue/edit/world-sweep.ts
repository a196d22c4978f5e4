/** `applyAll` on a world: the parts that an asset's sweep has, a few to a window. */
import type { Argument } from "../runtime/host.js";
import { nextTask } from "../runtime/tasks.js";
import type { Rect } from "../runtime/types.js";
import { rectArgs } from "../runtime/values.js";
import { addressKey, leavesOver, overlapOf, tileRect, unionOf } from "../world/grid.js";
import { Applied } from "./applied.js";
import type { Prepared } from "./brush.js";
import { packed } from "./delta.js";
import { SLICE_MILLISECONDS, type Sweep } from "./draft.js";
import type { Entry } from "./entries.js";
import { areaOf, expectInside, expectWithin, MOST_SAMPLES, reachOf, Window } from "./window.js";
import type { WorldGround } from "./world-ground.js";

/** Parts share a window up to this many samples. */
const WINDOW_SAMPLES = 2 ** 20;
const LONGEST_SIDE = 2 ** 17;
/** The most that a tool with several passes may cover, for it holds each sample's height until the last. */
const MOST_HELD = 16385 ** 2;

/** What a sweep needs of its draft. */
interface Workshop {
  readonly ground: WorldGround;
  readonly entries: Entry[];
  planPart(tool: Prepared, bounds: Rect, args: Argument[]): [Rect, parts: number];
  work(window: Window, args: Argument[]): void;
  commit(window: Window): boolean;
}

/** Commits a window, waits until its leaves have it, and keeps what they changed as bytes. */
function* shelve(draft: Workshop, window: Window): Sweep {
  const { ground } = draft;
  if (!draft.commit(window)) return;
  const entry = draft.entries.at(-1) as Applied;
  yield ground.leaves.flush();
  const effects = entry.effects()?.map((effect) => packed(effect, ground.frame));
  if (effects) draft.entries.splice(-1, 1, Applied.of(ground, effects));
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

export function* sweepWorld(draft: Workshop, tool: () => Prepared, area: Rect, passes: number): Sweep {
  const { ground } = draft;
  const [bounds, { tool: name }] = [ground.extent, tool()];
  expectInside(ground, area);
  expectWithin(Math.max(area.x1 - area.x0, area.z1 - area.z0), LONGEST_SIDE, "a side of applyAll's rect");
  // Rounding between passes would give other ground than an asset gets, so the leaves have it only after the last.
  const isHeld = name === "erode" || (name === "thermal" ? passes !== 1 : passes > 1);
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
