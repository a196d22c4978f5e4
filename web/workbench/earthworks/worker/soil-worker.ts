/** Holds the site's soil, off the page's thread: one stroke can set off a slide that takes seconds. */
import { isEmptyRect, EMPTY_RECT, type Heightfield, type Rect } from "terrane";
import { SoilLibrary, Terrain, type Stratum } from "terrane/soil";
import { serve } from "../../jobs/remote.js";
import type { Load } from "../books.js";
import type { Lattice } from "../site.js";
import { coverOf, type Cover } from "./cover.js";
import { Shift, type Order, type Tally } from "./orders.js";

/** The passes that an unfinished slide makes between two reports. */
const PASSES = 64;

export interface Report {
  tally: Tally;
  spoil: Load[];
  settled: boolean;
  /** The heights in the cover's rect, in metres. */
  heights?: Float64Array;
  cover: Cover;
}

let ground: Terrain;
let shift: Shift;

function hold(next: Terrain): Lattice {
  (ground as Terrain | undefined)?.dispose();
  const { nx, nz, cell, origin } = (ground = next);
  return { nx, nz, cell, origin };
}

function lay({ field, strata, sea }: { field: Heightfield; strata: Stratum[]; sea: number | null }): Lattice {
  const soils = new SoilLibrary();
  soils.add("turf", soils.get("loam"));
  // Deep enough for the ground to be sculpted well below its present range.
  const depth = strata.reduce((sum, { thickness }) => sum + thickness, 4 * field.height + field.size);
  return hold(Terrain.fromHeightfield(field, { soils, strata, depth, waterTable: sea }));
}

function follow(field: Heightfield): Cover {
  ground.followHeightfield(field);
  ground.takeDirtyTiles();
  return coverOf(ground, { x0: 0, z0: 0, x1: ground.nx - 1, z1: ground.nz - 1 });
}

function changedRect(): Rect {
  const rects = ground
    .takeDirtyTiles()
    .map((key) => ground.tileRect(...(key.split(",").map(Number) as [number, number])));
  const edge = (pick: typeof Math.min, side: keyof Rect): number => pick(...rects.map((rect) => rect[side]));
  if (rects.length === 0) return EMPTY_RECT;
  return {
    x0: edge(Math.min, "x0"),
    z0: edge(Math.min, "z0"),
    x1: edge(Math.max, "x1"),
    z1: edge(Math.max, "z1"),
  };
}

function work(orders: Order[]): Report {
  for (const order of orders) shift.carryOut(order);
  shift.settle(PASSES);
  const cover = coverOf(ground, changedRect());
  const heights = isEmptyRect(cover.rect) ? undefined : ground.surface(cover.rect).heights;
  return { tally: shift.tally, spoil: shift.spoil, settled: shift.isSettled, heights, cover };
}

export const SOIL = {
  lay,
  load: (bytes: Uint8Array): Lattice => hold(Terrain.fromBytes(bytes)),
  follow,
  begin: (spoil: Load[]): void => void (shift = new Shift(ground, spoil)),
  work,
  save: (): Uint8Array => ground.toBytes(),
};

serve(SOIL);
