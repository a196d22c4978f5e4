/** Sorts sheets into the grids that they lie on, and those into the order in which they win. */
import { codeOf, idsOf } from "../../glue/crs/read.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { shifted } from "../../glue/runtime/rects.js";
import type { Geo, Rect } from "../../glue/runtime/types.js";
import { loadSystems } from "../open/crs/load.js";
import type { Level, Sheet } from "../open/sheet/types.js";
import { measureFor } from "./ground-size.js";
import type { TerrainExtent } from "./placement.js";
import { around, bothAxes, rectOf, spanOf } from "./rects.js";

/** Where the samples of an overview lie among those of its sheet. */
export interface Spacing {
  first: Pair;
  pitch: Pair;
}

/** A sheet whose overviews may say where they lie, if that is not within the same outer edges. */
export interface SourceSheet extends Sheet {
  readonly levels: readonly (Level & Partial<Spacing>)[];
}

export interface Member {
  sheet: SourceSheet;
  /** Its samples among the lattice's. */
  rect: Rect;
}

/** The smallest grid that holds some sheets. */
export interface Lattice extends TerrainExtent {
  readonly origin?: Pair;
  /** In the order in which they win. */
  readonly members: Member[];
}

/** A sheet's outermost samples along each axis, in coordinates that grow eastwards and southwards. */
interface Framed {
  sheet: SourceSheet;
  ends: Rect;
}

/** Cells by which a sample may lie off a lattice, as it does when a header rounds its numbers. */
const SNAP = 0.01;
/** Cells whose sizes differ by no more than this share are equally fine. */
const EQUALLY_FINE = 0.02;
/** The core counts samples in 32 bits. */
export const MOST_CELLS = 2 ** 30;

const cellsOf = ({ resolution, resolutionZ }: Sheet): Pair => [resolution - 1, resolutionZ - 1];
const lengthOf = (rect: Rect, axis: 0 | 1): number => (axis ? rect.z1 - rect.z0 : rect.x1 - rect.x0);

/** The side of a square as large as a cell, in metres. */
export const cellMetres = ({ size, cells }: TerrainExtent): number =>
  Math.sqrt((size[0] / cells[0]) * (size[1] / cells[1]));

function framed(sheet: SourceSheet, turn: number | undefined): Framed {
  const { geo, origin, size, sizeZ, name } = sheet;
  if (geo) {
    const [west, south, east, north] = geo.bounds;
    return { sheet, ends: rectOf([west, east < west ? east + (turn ?? 0) : east], [-north, -south]) };
  }
  if (origin) return { sheet, ends: rectOf([origin[0], origin[0] + size], [origin[1], origin[1] + sizeZ]) };
  throw new TerraneError(
    "invalid_argument",
    "It does not say where it lies, so it cannot be joined to other sheets.",
    { file: name },
  );
}

/** Its samples among those of another sheet, if they lie on the same lattice. */
function rectOn(first: Framed, { sheet, ends }: Framed): Rect | undefined {
  const spans = bothAxes((axis): Pair | undefined => {
    const cell = lengthOf(first.ends, axis) / cellsOf(first.sheet)[axis];
    const [from, to] = spanOf(ends, axis).map((end) => (end - spanOf(first.ends, axis)[0]) / cell) as Pair;
    const [start, end] = [Math.round(from), Math.round(from) + cellsOf(sheet)[axis]];
    return Math.abs(from - start) <= SNAP && Math.abs(to - end) <= SNAP && Math.abs(end) < MOST_CELLS / 2
      ? [start, end]
      : undefined;
  });
  return spans[0] && spans[1] && rectOf(spans[0], spans[1]);
}

/** Moves sheets by whole turns round the Earth, so that the widest gap between them lies outside the lattice. */
function gathered(members: (Framed & Member)[], turn: number): (Framed & Member)[] {
  const [{ sheet, ends }] = members as [Framed & Member];
  const period = (turn * cellsOf(sheet)[0]) / lengthOf(ends, 0);
  const turns = (each: Framed, from: number): number => -Math.floor((each.ends.x0 - from) / turn + 1e-12);
  const spans = members
    .map((each) => spanOf(shifted(each.ends, turns(each, -turn / 2) * turn, 0), 0))
    .sort((a, b) => a[0] - b[0]);
  let reached = spans.reduce((most, [, east]) => Math.max(most, east), -Infinity) - turn;
  let [gap, start] = [-Infinity, 0];
  for (const [west, east] of spans) {
    if (west - reached > gap) [gap, start] = [west - reached, west];
    reached = Math.max(reached, east);
  }
  const width = lengthOf(members.map((each) => each.ends).reduce(around), 0);
  if (width <= turn - gap + turn / period / 2 || Math.abs(period - Math.round(period)) > SNAP) return members;
  // Bounds in degrees end within a turn of Greenwich.
  const from = start + turn - gap > turn ? start - turn : start;
  return members.map((each) => ({
    sheet: each.sheet,
    ends: shifted(each.ends, turns(each, from) * turn, 0),
    rect: shifted(each.rect, turns(each, from) * Math.round(period), 0),
  }));
}

async function latticeOf(given: (Framed & Member)[]): Promise<Lattice> {
  const whole = given.map(({ rect }) => rect).reduce(around);
  const { x0, z0, x1, z1 } = given.map(({ ends }) => ends).reduce(around);
  const members = given.map(({ sheet, rect }) => ({ sheet, rect: shifted(rect, -whole.x0, -whole.z0) }));
  const [{ sheet, rect }] = members as [Member];
  const cells = bothAxes((axis) => lengthOf(whole, axis));
  const geo: Geo | undefined = sheet.geo && { crs: sheet.geo.crs, bounds: [x0, 0 - z1, x1, 0 - z0] };
  const own: Pair = [sheet.size, sheet.sizeZ];
  const measure = members.length > 1 ? await measureFor({ geo: sheet.geo, size: own }) : undefined;
  const size =
    (geo && measure?.(geo.bounds)) ?? bothAxes((axis) => own[axis] * (cells[axis] / cellsOf(sheet)[axis]));
  const { origin } = sheet;
  return {
    cells,
    size,
    geo,
    members,
    origin: origin && bothAxes((axis) => origin[axis] - (spanOf(rect, axis)[0] * size[axis]) / cells[axis]),
  };
}

/** In a geographic system: its units in a turn. */
async function turnOf(crs: string | undefined): Promise<number | undefined> {
  if (crs === undefined) return undefined;
  const plain = { 4326: 360, 3857: 0 }[idsOf(crs)?.[0] ?? 0];
  if (plain !== undefined) return plain || undefined;
  const system = (await loadSystems()).resolve(crs);
  return system?.kind === "geographic" ? 360 / system.unit : undefined;
}

/** A lattice that is one cell short of going round the Earth gets its first column again at its end, which closes the gap. */
export async function closedRound(lattice: Lattice): Promise<Lattice> {
  const { cells, size, geo, members } = lattice;
  const turn = await turnOf(geo?.crs);
  if (!geo || !turn) return lattice;
  const [west, south, east, north] = geo.bounds;
  const period = cells[0] + 1;
  const width = east < west ? east - west + turn : east - west;
  if (Math.abs((turn * cells[0]) / width - period) > SNAP) return lattice;
  // Bounds in degrees end within a turn of Greenwich.
  const from = west > 0 ? west - turn : west;
  const again = members
    .filter(({ rect }) => rect.x0 === 0)
    .map(({ sheet, rect }) => ({ sheet, rect: { ...rect, x0: period, x1: period } }));
  return {
    ...lattice,
    cells: [period, cells[1]],
    size: [(size[0] * period) / cells[0], size[1]],
    geo: { crs: geo.crs, bounds: [from, south, from + turn, north] },
    members: [...members, ...again],
  };
}

/** No vertical system is true of sheets that have several. */
function withoutVertical(lattice: Lattice): Lattice {
  const { geo } = lattice;
  const [id, vertical] = idsOf(geo?.crs ?? "") ?? [];
  return geo && id && vertical ? { ...lattice, geo: { ...geo, crs: codeOf(id) } } : lattice;
}

function inOrder(lattices: Lattice[]): Lattice[] {
  const classes = new Map<Lattice, number>();
  let finest = 0;
  for (const lattice of [...lattices].sort((a, b) => cellMetres(a) - cellMetres(b))) {
    if (cellMetres(lattice) > finest * (1 + EQUALLY_FINE)) finest = cellMetres(lattice);
    classes.set(lattice, finest);
  }
  return lattices.sort((a, b) => (classes.get(a) ?? 0) - (classes.get(b) ?? 0));
}

function refuseUnplaced({ name, version, origin }: SourceSheet): never {
  const reason = `${name} does not say where it lies on Earth, so it cannot be joined to sheets that do.`;
  // A raster's origin is a pair of coordinates. A descriptor, which has no version, lies in a world of its own.
  const advice =
    origin && version ? "Set {crs} to the sheets' system." : "Set {center} or {bounds} to place it.";
  throw new TerraneError("invalid_argument", reason, { advice });
}

/** The finest comes first, and of those that are equally fine, the one with the earliest sheet. */
export async function latticesOf(sheets: readonly SourceSheet[]): Promise<Lattice[]> {
  const [only] = sheets;
  if (only && sheets.length === 1) {
    const cells = cellsOf(only);
    const members = [{ sheet: only, rect: rectOf([0, cells[0]], [0, cells[1]]) }];
    return [{ cells, size: [only.size, only.sizeZ], geo: only.geo, origin: only.origin, members }];
  }
  const unplaced = sheets.find(({ geo }) => !geo);
  if (unplaced && sheets.some(({ geo }) => geo)) refuseUnplaced(unplaced);
  const systems = new Map<
    string | undefined,
    { key: string | number | undefined; turn: number | undefined }
  >();
  const groups: { key: unknown; turn: number | undefined; members: (Framed & Member)[] }[] = [];
  for (const sheet of sheets) {
    const crs = sheet.geo?.crs;
    // Heights are metres by now, so a system's vertical part does not count.
    const system = systems.get(crs) ?? { key: crs && (idsOf(crs)?.[0] ?? crs), turn: await turnOf(crs) };
    systems.set(crs, system);
    const each = framed(sheet, system.turn);
    const group = groups.find(
      ({ key, members }) => key === system.key && rectOn(members[0] as Framed, each),
    ) ?? { ...system, members: [] };
    if (group.members.push({ ...each, rect: rectOn(group.members[0] ?? each, each) as Rect }) === 1)
      groups.push(group);
  }
  const lattices = await Promise.all(
    groups.map(({ members, turn }) => latticeOf(turn ? gathered(members, turn) : members)),
  );
  const verticals = new Set(Array.from(systems.keys(), (crs = "") => idsOf(crs)?.[1]));
  return inOrder(verticals.size > 1 ? lattices.map(withoutVertical) : lattices);
}
