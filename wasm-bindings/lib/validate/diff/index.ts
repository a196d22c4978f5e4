/** `diffTerrains`. The comparison is the core's; this reads the two, and lays them over each other. */
import {
  compare,
  type Comparison,
  type Difference,
  type Region,
  type Terrain,
} from "../../../glue/check/diff.js";
import { shadedRelief } from "../../../glue/image/preview.js";
import type { Pair } from "../../../glue/pyramid/geography.js";
import { abortable } from "../../../glue/runtime/abort.js";
import { choice, knownOptions, refuse } from "../../../glue/runtime/checks.js";
import { noteOf } from "../../../glue/runtime/error.js";
import { init } from "../../io/loader.js";
import { checkSignal, checkSourceOptions, SOURCE_OPTIONS } from "../../open/supply.js";
import { wholeOf } from "../../source/rects.js";
import { checkPoolOptions } from "../../workers/pool.js";
import {
  alignmentOf,
  geoFootprint,
  layingOf,
  overlay,
  pointIn,
  resolutionOf,
  sizeOf,
  worldFootprint,
  type Grid,
  type Laying,
} from "./align.js";
import {
  checkReadingOptions,
  checkTolerance,
  closeInput,
  inRangeOf,
  rangeOf,
  readInput,
  wholeIfSmall,
  windowedOf,
  worldIn,
  type AnyInput,
  type Input,
} from "./input.js";
import { biomesOf, pairedBy, Properties } from "./properties.js";
import type { DiffInput, DiffOptions, DiffRegion, TerrainDiff } from "./types.js";
import { compareByWindows } from "./windows.js";

const [DEFAULT_PIXELS, FEWEST_PIXELS, MOST_PIXELS] = [1024, 16, 4096];
/** B's grid is the one compared on if its cells have less than this share of the area of A's. */
const FINER = 0.9;

function pixelsOf(picture: DiffOptions["picture"] = false): number {
  if (typeof picture === "boolean") return picture ? DEFAULT_PIXELS : 0;
  if (Number.isInteger(picture) && picture >= FEWEST_PIXELS && picture <= MOST_PIXELS) return picture;
  return refuse(picture, "picture", `true, false or a whole number from ${FEWEST_PIXELS} to ${MOST_PIXELS}`);
}

function pictureOf(base: Terrain, pixels: number): Comparison["picture"] {
  if (pixels === 0) return undefined;
  const sides = sizeOf(base);
  const size = sides.map((side) => Math.max(Math.round((pixels * side) / Math.max(...sides)), 2)) as Pair;
  return { size, relief: shadedRelief({ ...base, water: null }, { maxSize: pixels, sea: null }) };
}

function placed(base: Grid, { rect, sample, ...counts }: Region): DiffRegion {
  const [columns, rows] = resolutionOf(base);
  const share: Pair = [sample[0] / (columns - 1), sample[1] / (rows - 1)];
  const coordinates = base.geo && { coordinates: pointIn(geoFootprint(base.geo), share) };
  return { ...counts, rect, sample, position: pointIn(worldFootprint(base), share), ...coordinates };
}

const hasMore = (
  { colors, biome, water, soil, layers = [], surface }: Terrain,
  isSurfaceCompared: boolean,
): boolean =>
  [colors, biome, water, soil, layers[0], isSurfaceCompared ? undefined : surface].some(
    (part) => part != null,
  );

function noteUncompared({ onNote }: DiffOptions): void {
  const reason =
    "Only one of the two terrains has a form that holds paint, water or instances, so those were not compared.";
  onNote?.(noteOf("contents_not_compared", reason));
}

/** What only one of the two formats can hold is no difference between the terrains. */
function commonParts(a: Terrain, b: Terrain, options: DiffOptions): [Terrain, Terrain] {
  if (a.layers && b.layers) return [a, b];
  const hasSurfaces = a.surface !== undefined && b.surface !== undefined;
  if (hasMore(a, hasSurfaces) || hasMore(b, hasSurfaces)) noteUncompared(options);
  const none = { colors: null, biome: null, water: null, soil: undefined, layers: undefined };
  const bare = (terrain: Terrain): Terrain => ({
    ...terrain,
    ...none,
    surface: hasSurfaces ? terrain.surface : undefined,
  });
  return [bare(a), bare(b)];
}

function cellOf(grid: Grid, alignment: TerrainDiff["alignment"]): number {
  const [[columns, rows], [width, depth]] = [resolutionOf(grid), sizeOf(grid)];
  return alignment === "samples" ? 1 / (columns * rows) : (width / (columns - 1)) * (depth / (rows - 1));
}

/** A heightmap takes a size that it does not state from the other terrain. */
function sized<T extends Grid>(own: T, { hasSize }: AnyInput, other: Grid): T {
  const [size, sizeZ] = sizeOf(hasSize ? own : other);
  return { ...own, size, sizeZ };
}

/** What both ways of comparing go by. */
interface Plan {
  options: DiffOptions;
  pixels: number;
  isBaseSecond: boolean;
  /** From A and B to the base and the other, and back. */
  inOrder: <T>(one: T, other: T) => [T, T];
  toOther: Laying;
  toBase: Laying;
  properties: Properties;
}

/** The difference, and the names of its layers. */
type Compared = [Difference, string[]];

function compareWhole(first: Input, second: Input, plan: Plan): Compared {
  const { options, isBaseSecond, inOrder, properties } = plan;
  const { tolerance = 0 } = options;
  const whole = sized(inRangeOf(first, second.terrain), first, second.terrain);
  const [a, b] = commonParts(whole, sized(inRangeOf(second, whole), second, whole), options);
  const [base, other] = inOrder(a, b);
  const layers = pairedBy(({ name }) => name, a.layers ?? [], b.layers ?? []);
  const found = compare({
    ...{ base, other, isBaseSecond, tolerance },
    toOther: overlay(plan.toOther, base, other),
    toBase: overlay(plan.toBase, other, base),
    biomes: biomesOf(base, other),
    layers: layers.map(([, ours, theirs]) => inOrder(ours, theirs)),
    picture: pictureOf(base, plan.pixels),
  });
  properties.addSurfaces(a, b);
  if (a.layers) properties.addAssets(a, b, tolerance);
  return [found, layers.map(([name]) => name)];
}

async function compareWindows(first: AnyInput, second: AnyInput, grid: Grid, plan: Plan): Promise<Compared> {
  const { options, pixels, isBaseSecond, toOther, toBase } = plan;
  const signal = checkSignal(options.signal);
  const mayHaveMore = (input: AnyInput): boolean => {
    if (!("source" in input)) return hasMore(input.terrain, false);
    const { snapshot, shared } = input.world ?? {};
    const hasMaps = snapshot?.manifest.maps.some((name) => name !== "heights" && name !== "holes");
    return Boolean(hasMaps) || Boolean(shared?.layers[0] ?? shared?.surface);
  };
  const [one, two] = [first, second].map(mayHaveMore);
  if (one && two) {
    const reason =
      "Terrains this large have their paint, water and instances compared only if they are worlds on one grid.";
    options.onNote?.(noteOf("contents_not_compared", reason));
  } else if (one || two) {
    noteUncompared(options);
  }
  const [own, other] = plan.inOrder(
    await windowedOf(first, rangeOf(second), signal),
    await windowedOf(second, first.hasRange ? rangeOf(first) : undefined, signal),
  );
  const [columns, rows] = resolutionOf(grid);
  const step = Math.max(
    Math.min(2 ** Math.floor(Math.log2(Math.max(columns, rows) / pixels)), columns - 1, rows - 1),
    1,
  );
  const outline = pixels > 0 ? await own.read(wholeOf([columns - 1, rows - 1]), step) : undefined;
  const picture = outline && pictureOf({ ...outline, size: grid.size, sizeZ: grid.sizeZ }, pixels);
  const settings = { isBaseSecond, toOther, toBase, picture, tolerance: options.tolerance ?? 0 };
  return [await compareByWindows({ ...settings, base: { ...own, grid }, other }), []];
}

/** What any way of comparing gives. */
interface Outcome extends Pick<TerrainDiff, "alignment">, Pick<Plan, "isBaseSecond" | "properties"> {
  base: Grid;
  compared: Compared;
}

/** Undefined unless they are two worlds whose tiles lie on each other. */
async function compareTiles(
  first: AnyInput,
  second: AnyInput,
  options: DiffOptions,
  pixels: number,
): Promise<Outcome | undefined> {
  const [a, b] = [worldIn(first), worldIn(second)];
  if (!a || !b) return undefined;
  const { WorldComparison } = await import("./worlds.js");
  if (!WorldComparison.suits(a, b, options.align)) return undefined;
  const comparison = new WorldComparison(a, b, options.tolerance ?? 0, checkSignal(options.signal));
  const { grid: base } = comparison;
  const outline = pixels > 0 ? await comparison.outline(2 * pixels) : undefined;
  const picture = outline && pictureOf({ ...outline, size: base.size, sizeZ: base.sizeZ }, pixels);
  const properties = new Properties();
  properties.addGrids(first, second, false);
  comparison.addShared(properties);
  const alignment = options.align === "samples" ? "samples" : alignmentOf(first, second);
  return { alignment, isBaseSecond: false, properties, base, compared: await comparison.run(picture) };
}

async function compareGrids(
  one: AnyInput,
  two: AnyInput,
  options: DiffOptions,
  pixels: number,
): Promise<Outcome> {
  const { align } = options;
  const [first, second] = await wholeIfSmall([one, two], checkSignal(options.signal));
  const alignment = align === "samples" ? align : alignmentOf(first, second);
  const a = sized<Grid>(first.terrain, first, second.terrain);
  const b = sized<Grid>(second.terrain, second, a);
  const isBaseSecond = cellOf(b, alignment) < FINER * cellOf(a, alignment);
  const inOrder = <T>(one: T, other: T): [T, T] => (isBaseSecond ? [other, one] : [one, other]);
  const [base, other] = inOrder(a, b);
  const properties = new Properties();
  properties.addGrids(first, second, alignment === "samples" && align !== "samples");
  const [toOther, toBase] = [await layingOf(alignment, base, other), await layingOf(alignment, other, base)];
  const plan = { options, pixels, isBaseSecond, inOrder, toOther, toBase, properties };
  const compared =
    "source" in first || "source" in second
      ? await compareWindows(first, second, base, plan)
      : compareWhole(first, second, plan);
  return { alignment, isBaseSecond, properties, base, compared };
}

async function diff(
  first: AnyInput,
  second: AnyInput,
  options: DiffOptions,
  pixels: number,
): Promise<TerrainDiff> {
  const { tolerance = 0 } = options;
  const {
    alignment,
    isBaseSecond,
    properties,
    base,
    compared: [found, layers],
  } = (await compareTiles(first, second, options, pixels)) ??
  (await compareGrids(first, second, options, pixels));
  const changes: TerrainDiff["changes"] = {};
  for (const { aspect, all, regionCount, regions } of found.changes)
    if (regionCount > 0)
      changes[aspect] = {
        ...placed(base, all),
        regionCount,
        regions: regions.map((region) => placed(base, region)),
      };
  const [compared, ...beyond] = found.samples;
  const [onlyA, onlyB] = isBaseSecond ? [beyond[1], beyond[0]] : beyond;
  return {
    same:
      Object.keys(changes).length + onlyA + onlyB === 0 &&
      !properties.list.some(({ significant }) => significant),
    ...{ tolerance, alignment, grid: isBaseSecond ? "b" : "a" },
    ...{ samples: { compared, onlyA, onlyB }, heights: found.heights, changes },
    layers: found.layers.flatMap(([added, removed, changed], at) =>
      added + removed + changed > 0 ? [{ name: layers[at] ?? "", added, removed, changed }] : [],
    ),
    properties: properties.list,
    ...(found.picture && { picture: found.picture }),
  };
}

/**
 * Says where, and by how much, two terrains differ. They may have other formats, grids and coordinate systems. Of assets and worlds it also
 * compares paint, water and instances. It calls `init()` for you.
 */
export async function diffTerrains(
  a: DiffInput,
  b: DiffInput,
  options: DiffOptions = {},
): Promise<TerrainDiff> {
  knownOptions(options, ["tolerance", "align", "picture", "heightmap", "pyramid", ...SOURCE_OPTIONS]);
  const signal = checkSourceOptions(options);
  const pixels = pixelsOf(options.picture);
  checkPoolOptions(options);
  checkReadingOptions(options);
  checkTolerance(options.tolerance);
  if (options.align !== undefined) choice(options.align, "align", ["place", "samples"]);
  await abortable(init(), signal);
  const first = await readInput(a, options);
  let second: AnyInput | undefined;
  try {
    return await diff(first, (second = await readInput(b, options)), options, pixels);
  } finally {
    [first, second].forEach(closeInput);
  }
}
