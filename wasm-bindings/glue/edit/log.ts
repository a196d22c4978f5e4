/** Where editors have lately worked, for whatever draws a terrain. Nothing subscribes, so nothing is kept alive. */
import { markChanged } from "../query/grounds.js";
import { array, integer, object } from "../runtime/checks.js";
import { unionOf } from "../runtime/rects.js";
import type { Heightfield, Rect } from "../runtime/types.js";

/** What `terrainEditsSince` gives. */
export interface TerrainEdits {
  /** Counts the edits so far. Pass it to the next call. */
  revision: number;
  /** Rects that together hold every sample and instance that has changed. */
  rects: Rect[];
}

/** By `heights` array. The first rect stands for all the edits that came before the others. */
const logs = new WeakMap<Float32Array, TerrainEdits>();
const MOST_RECTS = 256;

/** Tells queries at once, and renderers when they next ask. */
export function publish(terrain: Heightfield, { rect, changed }: { rect: Rect; changed: string[] }): void {
  if (changed.includes("heights") || changed.includes("holes"))
    markChanged(terrain.heights, terrain.resolution, rect);
  const log = logs.get(terrain.heights) ?? { revision: 0, rects: [] };
  logs.set(terrain.heights, log);
  log.revision++;
  if (log.rects.push({ ...rect }) > MOST_RECTS)
    log.rects.splice(0, 2, unionOf(log.rects[0] as Rect, log.rects[1] as Rect));
}

/**
 * Where any editor has changed a terrain in place since a revision; without one, only the present revision. A renderer
 * asks each frame. Revisions go with the `heights` array, so start again when that is replaced.
 */
export function terrainEditsSince(terrain: Heightfield, revision?: number): TerrainEdits {
  const log = logs.get(array(object(terrain, "terrain").heights, "heights", Float32Array));
  const latest = log?.revision ?? 0;
  const missed = latest - integer(revision ?? latest, "revision");
  return {
    revision: latest,
    rects: log && missed > 0 ? log.rects.slice(-missed).map((rect) => ({ ...rect })) : [],
  };
}
