/** Whole runs: all of a tiler's tiles, or one shard of them, with the lower zooms made from the deeper ones. */
import { VERSION } from "../../../glue/generated/version.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { callback, knownOptions, numbers, object, refuse, text } from "../../../glue/runtime/checks.js";
import { noteOf, TerraneError } from "../../../glue/runtime/error.js";
import { checkSignal } from "../../open/supply.js";
import type { Canvas, Footprint } from "../../source/heights.js";
import { spansOf, type Span } from "../cover.js";
import { MapTiler, type Workshop } from "../tiler.js";
import { BuiltPyramid } from "./built.js";
import { Layout } from "./layout.js";
import { fingerprintOf, Shelf, writeSealed } from "./records.js";
import { Run, type Ground } from "./run.js";
import type {
  BuildPyramidOptions,
  BuildShardOptions,
  BuiltShard,
  TilingOptions,
  TilingStore,
} from "./types.js";

export const TILING_OPTIONS = ["store", "onProgress", "signal"] as const;
export const MANIFEST = "terrane-shard";
const MOST_SHARDS = 10_000;

/** What a shard says of itself. */
export interface Manifest {
  version: string;
  shard: readonly [index: number, count: number];
  plan: Layout["plan"];
  /** A digest of how the sheets lie on their grids. */
  grids: string;
  /** The name and the length of every sheet's file, and the identity of those that this shard read. */
  sheets: [name: string, bytes: number, identity?: string][];
  /** The digest of each of its blocks' records, in their order. A shard that is not finished has none. */
  records?: string[];
}

export function checkStore(store: TilingStore, name: string): TilingStore {
  const methods = object(store, name) as unknown as Record<string, unknown>;
  for (const method of ["read", "append", "remove"]) callback(methods[method], `${name}.${method}`);
  text(store.name ?? "", `${name}.name`);
  return store;
}

export function checkTilingOptions({ store, published, onProgress, signal }: TilingOptions): void {
  if (store !== undefined) checkStore(store, "store");
  for (const [name, value] of Object.entries({ published, onProgress }))
    if (value !== undefined) callback(value, name);
  checkSignal(signal);
  if (!(crypto as Partial<Crypto>).subtle)
    throw new TerraneError(
      "invalid_argument",
      "A whole run needs digests, which a page has only if it is served securely.",
    );
}

export function shelfFor({ format }: Layout, { store, published }: TilingOptions): Shelf {
  return new Shelf(store, published && ((tile) => published(tile, format.pathOf(tile))));
}

/** Fewer are not worth a note. */
const FEWEST_SPARE_TILES = 1000;
const NEEDS_404 =
  'MapLibre then needs the status 404 for a missing tile, which the protocol of the package pmtiles gives only if it is wrapped as the guide "Web maps" shows.';

async function layoutOf(
  { settings, regionsOver, drawsEveryZoom, reading, spareTiles, onNote }: Workshop,
  sheets: readonly Footprint[],
): Promise<Layout> {
  const { tileSize, encoding, precision, minzoom, maxzoom } = settings.tileJson;
  const shaping = { ...settings, tileJson: { tileSize, encoding, precision, minzoom, maxzoom } };
  const recipe = await fingerprintOf(VERSION, shaping, reading);
  const plan = { settings, regions: regionsOver(sheets), drawsEveryZoom, recipe };
  if (spareTiles < FEWEST_SPARE_TILES) return Layout.of(plan);
  const advice = `Set {coarseSheets} to "shallow" to end coarser sheets at their own zoom, which saves ${spareTiles} tiles. ${NEEDS_404}`;
  const layout = await Layout.of(plan, `${advice} Or set {maxZoom} lower.`);
  onNote?.(
    noteOf("coarse_sheets_deep", `The coarser sheets go to zoom ${maxzoom}, as the finest do.`, { advice }),
  );
  return layout;
}

/** Machines, and runs on one machine, may have the same file at different paths. */
const shortName = (name: string): string => name.replace(/\?.*/s, "").replace(/.*[/\\]/s, "");

/** One that a tile of a zoom is drawn on. All have pixels of one size. */
async function leafCanvas(
  z: number,
  { format }: Layout,
  { pool, life }: Workshop,
): Promise<Canvas | undefined> {
  let canvas: Canvas | undefined;
  const order = {
    tile: { z, x: 0, y: 0 },
    wantsFile: false,
    wantsPart: false,
    pool,
    signal: life,
  };
  await format.leaf(order, (asked) => {
    canvas ??= asked;
    return Promise.resolve(undefined);
  });
  return canvas;
}

async function groundOf(
  workshop: Workshop,
  sheets: readonly Footprint[],
  layout: Layout,
  version: string | undefined,
): Promise<Ground> {
  const { cover, format } = layout;
  const otherwise = version === undefined ? `${Date.now()} ${Math.random()}` : text(version, "version");
  const shallowest = cover.regions.reduce((zoom, region) => Math.min(zoom, region[5]), cover.maxZoom);
  const reach = format.reach / 2 ** shallowest;
  const spans = sheets.flatMap(({ box }, index) => {
    const [left, top, right, bottom] = format.place(box, shallowest);
    const reached = spansOf(
      [left - reach, top - reach, right + reach, bottom + reach],
      cover.maxZoom,
      format.roots,
    );
    return reached.map((span): Span => [...span, index]);
  });
  const canvases: (Canvas | undefined)[] = [];
  for (let z = shallowest; z <= cover.maxZoom; z++) canvases[z] = await leafCanvas(z, layout, workshop);
  const keyOf = (index: number, z: number): unknown => {
    const [sheet, canvas] = [sheets[index] as Footprint, canvases[z]];
    const { name, version = otherwise, bytes } = sheet;
    return [shortName(name), version, bytes, canvas ? sheet.layoutFor(canvas) : sheet.layout];
  };
  return { draw: workshop.draw, keyOf, spans };
}

/**
 * Makes all of a tiler's tiles. Only those without children are drawn from the terrain, and the others are made from
 * their children's unrounded heights. A tile with no ground is left out.
 */
export async function buildPyramid(
  tiler: MapTiler,
  options: BuildPyramidOptions = {},
): Promise<BuiltPyramid> {
  const workshop = MapTiler.workshopOf(tiler);
  checkTilingOptions(knownOptions(options, [...TILING_OPTIONS, "published", "version"]));
  const sheets = workshop.sheets();
  const layout = await layoutOf(workshop, sheets);
  const shelf = shelfFor(layout, options);
  const signals = [workshop.life, options.signal];
  const run = new Run({
    layout,
    pool: workshop.pool,
    signals,
    shelf,
    shelfOf: () => shelf,
    onProgress: options.onProgress,
  });
  await run.make(await groundOf(workshop, sheets, layout, options.version), layout.upperTiers);
  return BuiltPyramid.of(layout, () => shelf, run.made);
}

/**
 * Makes one shard of a tiler's tiles in a store, for `mergeShards`. Every machine that is given the same terrain and
 * options deals the tiles out alike, so none needs to know of another.
 */
export async function buildShard(tiler: MapTiler, options: BuildShardOptions): Promise<BuiltShard> {
  const workshop = MapTiler.workshopOf(tiler);
  checkTilingOptions(knownOptions(options, [...TILING_OPTIONS, "version", "shard", "identify"]));
  const { identify, onProgress, version } = options;
  const store = checkStore(options.store, "store");
  if (identify !== undefined) callback(identify, "identify");
  const [index = 0, count = 0] = numbers(options.shard, "shard", 2);
  if (![index, count].every(Number.isInteger) || index < 1 || index > count || count > MOST_SHARDS)
    refuse(options.shard, "shard", `a number from 1 and a count that is no lower, up to ${MOST_SHARDS}`);
  const sheets = workshop.sheets();
  const layout = await layoutOf(workshop, sheets);
  const ground = await groundOf(workshop, sheets, layout, version);
  const ownerOf = layout.deal(count);
  const isOwn = (root: MapTile): boolean => ownerOf(root) === index;

  const [roots, read] = [[] as MapTile[], new Set<number | undefined>()];
  for (const [{ root }, spans] of layout.drawnBlocks(ground.spans)) {
    if (!isOwn(root.tile)) continue;
    roots.push(root.tile);
    for (const span of spans) read.add(span[4]);
  }
  const grids = await fingerprintOf([...new Set(sheets.map((sheet) => sheet.layout))]);
  const manifest: Manifest = {
    version: VERSION,
    shard: [index, count],
    plan: layout.plan,
    grids,
    sheets: [],
  };
  await writeSealed(store, MANIFEST, manifest);
  for (const [i, sheet] of sheets.entries()) {
    const identity = read.has(i)
      ? [text((await identify?.(sheet.name)) ?? sheet.version ?? version ?? "", "What identify gives")]
      : [];
    manifest.sheets.push([shortName(sheet.name), sheet.bytes, ...(identity as [string])]);
  }

  const shelf = new Shelf(store);
  const signals = [workshop.life, options.signal];
  const run = new Run({ layout, pool: workshop.pool, signals, shelf, shelfOf: () => shelf, onProgress });
  await run.make(ground, [], isOwn);
  const built = { count: 0, made: run.made };
  manifest.records = [];
  for (const root of roots) {
    const [record, digest] = (await shelf.find(root)) ?? shelf.lost("A record");
    manifest.records.push(digest);
    built.count += record.tiles.length;
  }
  await writeSealed(store, MANIFEST, manifest);
  return built;
}
