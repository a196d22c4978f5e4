/** Any terrain as the tiles of a web map. */
import { checkTile, labelOf } from "../../glue/pyramid/address.js";
import { toDegrees, toMap } from "../../glue/pyramid/geography.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import { checkEncodable, encodePixelsJob } from "../../glue/pyramid/map-pixels.js";
import { abortable, aborted, whenAborted } from "../../glue/runtime/abort.js";
import { choice, finite, integer, object, knownOptions, refuse, text } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { Disposable } from "../../glue/runtime/handle.js";
import type { Heightfield, NoteOptions, Rect } from "../../glue/runtime/types.js";
import type { TerrainLocation } from "../open/find.js";
import { init } from "../io/loader.js";
import { CONTENT_OPTIONS, overrides } from "../open/pyramid/pyramid.js";
import { checkSignal, checkSourceOptions, SOURCE_OPTIONS } from "../open/supply.js";
import { checkPoolOptions, Pool } from "../workers/pool.js";
import { openHeights } from "../source/open.js";
import type { Canvas, Drawn, Footprint, HeightSource } from "../source/heights.js";
import type { Placement } from "../source/placement.js";
import { Cover, type Region } from "./cover.js";
import { areasOf, ownDepths, type DepthOf } from "./depths.js";
import type { FormatSettings, TileFormat } from "./format.js";
import { formatOf, TILE_FORMATS } from "./formats.js";
import { checkGlobeOptions, GLOBE_OPTIONS, isGlobe } from "./globe-options.js";
import { colorsAt, FILTER_REACH } from "./rgb-format.js";
import type { Plan } from "./run/layout.js";
import type { DemTileJson, MapTilerOptions } from "./types.js";
import { canvasOf, overlaps } from "../source/warps.js";
import { checkZoom, COARSEST_PRECISION, regionsOf, settingsOf, TILE_SIZES, type Area } from "./zooms.js";

const MOST_LISTED = 2 ** 20;

function checkOptions(options: MapTilerOptions): void {
  const placing = ["bounds", "crs", "center", "heightmap", "pyramid"] as const;
  const shaping = [
    "encoding",
    "tileFormat",
    "precision",
    "tileSize",
    "minZoom",
    "maxZoom",
    "coarseSheets",
    "fill",
    "maxChunks",
  ] as const;
  knownOptions(options, [...placing, ...shaping, ...GLOBE_OPTIONS, "name", "attribution", ...SOURCE_OPTIONS]);
  const { encoding = "terrain-rgb", tileSize = 512, fill = 0, maxChunks = 1, heightmap = {} } = options;
  choice(encoding, "encoding", ["terrain-rgb", "terrarium"]);
  const { tileFormat = "png", precision = "auto" } = options;
  choice(tileFormat, "tileFormat", TILE_FORMATS);
  if (
    precision !== "auto" &&
    !(Number.isFinite(precision) && precision > 0 && precision <= COARSEST_PRECISION)
  )
    refuse(precision, "precision", `"auto", or metres above 0 and up to ${COARSEST_PRECISION}`);
  checkGlobeOptions(options);
  if (!TILE_SIZES.includes(tileSize)) refuse(tileSize, "tileSize", `one of ${TILE_SIZES.join(", ")}`);
  finite(fill, "fill");
  choice(options.coarseSheets ?? "deep", "coarseSheets", ["shallow", "deep"]);
  if (integer(maxChunks, "maxChunks") < 1) refuse(maxChunks, "maxChunks", "at least 1");
  object(heightmap, "heightmap");
  if (options.pyramid !== undefined)
    overrides(knownOptions(object(options.pyramid, "pyramid"), CONTENT_OPTIONS));
  for (const name of ["minZoom", "maxZoom"] as const) checkZoom(options[name] ?? 0, name);
  for (const name of ["name", "attribution"] as const) text(options[name] ?? "", name);
  checkPoolOptions(options);
}

/** What a whole run needs of a tiler. */
export interface Workshop extends Pick<Plan, "settings" | "drawsEveryZoom">, NoteOptions {
  /** The options that say how the terrain is read and placed. */
  reading: unknown;
  /** As they now are. Any other terrain is one sheet. */
  sheets: () => readonly Footprint[];
  /** A void between sheets may be ground too. */
  regionsOver: (sheets: readonly Footprint[]) => Region[];
  /** The tiles that `coarseSheets: "shallow"` would save, if the caller has not chosen. */
  spareTiles: number;
  draw: (canvas: Canvas, signal: AbortSignal) => Promise<Drawn | undefined>;
  pool: Pool;
  life: AbortSignal;
}

interface Parts {
  source: HeightSource;
  pool: Pool;
  settings: FormatSettings;
  format: TileFormat;
}

type File = Uint8Array<ArrayBuffer>;

/** Makes each tile when it is asked for, from the terrain as it then is. */
export class MapTiler extends Disposable {
  /** For tiles that are stored beside it as `{z}/{x}/{y}.png`, or `.webp`. */
  readonly tileJson: DemTileJson;
  /** Of what `file` gives. */
  readonly tileFormat: NonNullable<MapTilerOptions["tileFormat"]>;
  /** How many tiles `tiles()` gives. */
  readonly count: number;
  readonly #source: HeightSource;
  readonly #placement: Placement;
  readonly #pool: Pool;
  readonly #format: TileFormat;
  readonly #cover: Cover;
  readonly #workshop: Workshop;
  readonly #life = new AbortController();
  readonly #stopListening: (() => void) | undefined;

  /** @internal */
  constructor({ source, pool, settings, format }: Parts, options: MapTilerOptions) {
    super();
    const { tileJson, tileFormat, fill } = settings;
    this.#source = source;
    this.#placement = source.placement;
    this.#pool = pool;
    this.#format = format;
    this.tileJson = tileJson;
    this.tileFormat = tileFormat;
    const isRgb = format.indexName === "tiles.json";
    const drawsEveryZoom = isRgb && source.tilesUnder !== undefined;
    // Cesium is told which tiles there are. A map is not, and may draw nothing where one is missing.
    const { coarseSheets = isRgb ? "deep" : "shallow" } = options;
    const ownDepth = ownDepths(source, settings);
    const depthOf = coarseSheets === "deep" ? () => tileJson.maxzoom : ownDepth;
    const regionsIn = (areas: Area[]): Region[] => regionsOf(areas, source, format, tileJson, drawsEveryZoom);
    const regionsOver = (sheets: readonly Footprint[]): Region[] => regionsIn(areasOf(sheets, depthOf));
    const coverOf = (depths: DepthOf): Cover =>
      new Cover(
        regionsIn(source.footprints.map((sheet) => [sheet.ground, depths(sheet)])),
        [tileJson.minzoom, tileJson.maxzoom],
        format.roots,
        !drawsEveryZoom,
      );
    this.#cover = coverOf(depthOf);
    this.count = this.#cover.count;
    const maySpare =
      isRgb && !options.coarseSheets && source.footprints.some((sheet) => ownDepth(sheet) < tileJson.maxzoom);
    for (const metres of isRgb ? [fill, ...source.range] : [])
      checkEncodable(metres, tileJson.encoding === "terrarium");
    const { bounds, crs, center, heightmap, pyramid } = options;
    this.#workshop = {
      ...{ settings, regionsOver, drawsEveryZoom, pool, life: this.#life.signal, onNote: options.onNote },
      spareTiles: maySpare ? this.count - coverOf(ownDepth).count : 0,
      reading: [bounds, crs, center, options.fill, heightmap, pyramid],
      sheets: () => source.footprints,
      draw: (canvas, signal) => source.draw(canvas, { pool, signal }),
    };
    this.#stopListening = whenAborted(options.signal, () => {
      this.dispose();
    });
  }

  /** @internal */
  static workshopOf(tiler: MapTiler): Workshop {
    if (!(#workshop in object(tiler, "tiler"))) refuse(tiler, "tiler", "a MapTiler");
    tiler.#check();
    return tiler.#workshop;
  }

  #check(): void {
    if (this.#life.signal.aborted)
      throw new TerraneError("disposed", "This MapTiler was disposed of. Create a new one.");
  }

  /**
   * The tiles that the terrain's bounds touch, zoom by zoom; of sheets or a sparse pyramid, only those that they touch. Past 2^20
   * of them it throws `limit_exceeded`, and only a whole run can make them all.
   */
  tiles(): MapTile[] {
    this.#check();
    const { minZoom, maxZoom } = this.#cover;
    if (this.count <= MOST_LISTED) return this.#cover.list();
    throw new TerraneError(
      "limit_exceeded",
      `A list may have ${MOST_LISTED} tiles, but zooms ${minZoom} to ${maxZoom} make ${this.count}.`,
      { advice: "Set {maxZoom} lower, or make them with buildPyramid." },
    );
  }

  /** @param columns Tiles from west to east at zoom 0. */
  #request(tile: MapTile, options: { signal?: AbortSignal }, columns = 1): [MapTile, AbortSignal] {
    this.#check();
    const { minZoom, maxZoom } = this.#cover;
    const { z, x } = object(tile, "tile");
    const turn = columns > 1 && Number.isInteger(x) && x >= 2 ** z ? 2 ** z : 0;
    const address = checkTile(turn ? { ...tile, x: x - turn } : tile, minZoom, maxZoom);
    const signal = AbortSignal.any([
      this.#life.signal,
      checkSignal(knownOptions(options, ["signal"]).signal),
    ]);
    if (signal.aborted) throw aborted(signal);
    return [{ ...address, x: address.x + turn }, signal];
  }

  async #render(tile: MapTile, asPng: boolean, options: { signal?: AbortSignal }): Promise<File> {
    const [address, signal] = this.#request(tile, options);
    if (isGlobe(this))
      throw new TerraneError("invalid_argument", "A quantized mesh has no pixels. Call file instead.");
    const { settings, draw } = this.#workshop;
    const size = settings.tileJson.tileSize;
    const drawn = await abortable(draw(canvasOf(address, size), signal), signal);
    const job = encodePixelsJob(size, drawn, colorsAt(address.z, settings), asPng);
    return abortable(this.#pool.perform(job, signal), signal);
  }

  /** A tile as an RGB PNG. One that the terrain does not reach holds the fill. */
  png(tile: MapTile, options: { signal?: AbortSignal } = {}): Promise<Uint8Array<ArrayBuffer>> {
    return this.#render(tile, true, options);
  }

  /** The same as opaque RGBA bytes, for an `ImageData` or a texture. It is several times as fast. */
  pixels(tile: MapTile, options: { signal?: AbortSignal } = {}): Promise<Uint8Array<ArrayBuffer>> {
    return this.#render(tile, false, options);
  }

  /** The same as a file of the `tileFormat`. */
  async file(tile: MapTile, options: { signal?: AbortSignal } = {}): Promise<Uint8Array<ArrayBuffer>> {
    if (this.tileFormat === "png") return this.png(tile, options);
    const [address, signal] = this.#request(tile, options, this.#format.roots);
    const order = {
      tile: address,
      wantsFile: true,
      wantsPart: false,
      mayBeEmpty: true,
      pool: this.#pool,
      signal,
    };
    const made = await abortable(
      this.#format.leaf(order, (canvas) => this.#workshop.draw(canvas, signal)),
      signal,
    );
    if (made?.file) return made.file;
    throw new TerraneError("not_found", `The terrain does not reach tile ${labelOf(address)}.`);
  }

  async *#each(tiles: Iterable<MapTile>, method: "png" | "file"): AsyncGenerator<[MapTile, File]> {
    if (!(Symbol.iterator in Object(tiles))) refuse(tiles, "tiles", "a list of tiles");
    const rest = new AbortController();
    const pending: Promise<[MapTile, File]>[] = [];
    try {
      for (const tile of tiles) {
        const file = this[method](tile, { signal: rest.signal }).then((bytes): [MapTile, File] => [
          tile,
          bytes,
        ]);
        // It is thrown when its turn comes.
        file.catch(() => undefined);
        if (pending.push(file) > 2 * this.#pool.workers) yield await (pending.shift() ?? file);
      }
      for (const file of pending) yield await file;
    } finally {
      rest.abort();
    }
  }

  /** Many PNGs, in the order given, while the workers make the next ones. Default: all of `tiles()`. */
  pngs(tiles: Iterable<MapTile> = this.tiles()): AsyncGenerator<[MapTile, Uint8Array<ArrayBuffer>]> {
    return this.#each(tiles, "png");
  }

  /** The same as files of the `tileFormat`. */
  files(tiles: Iterable<MapTile> = this.tiles()): AsyncGenerator<[MapTile, Uint8Array<ArrayBuffer>]> {
    return this.#each(tiles, "file");
  }

  /** Call it when heights or holes have changed, in `rect` or anywhere. It returns a test for the tiles now stale. */
  refresh(rect?: Rect): (tile: MapTile) => boolean {
    this.#check();
    const { x0, z0, x1, z1 } = rect === undefined ? { x0: 0, z0: 0, x1: 0, z1: 0 } : object(rect, "rect");
    for (const [key, edge] of Object.entries({ x0, z0, x1, z1 })) integer(edge, `rect.${key}`);
    const isLocal = this.#source.refresh() && rect !== undefined;
    const changed = { x0: x0 - 2, z0: z0 - 2, x1: x1 + 2, z1: z1 + 2 };
    const box = isLocal ? this.#placement.boxOf(changed) : this.#source.box;
    return (tile) => overlaps(box, tile, this.tileJson.tileSize, FILTER_REACH).length > 0;
  }

  /** The degrees of a point in a `TerrainQuery`'s world metres: those of the terrain's `origin`, or else local ones. */
  toLonLat(x: number, z: number): [lon: number, lat: number] {
    this.#check();
    const { origin, size, cells } = this.#source;
    const [u, v] = this.#placement.toMap(
      ((finite(x, "x") - origin[0]) / size[0]) * cells[0],
      ((finite(z, "z") - origin[1]) / size[1]) * cells[1],
    );
    if (Number.isNaN(u)) return [NaN, NaN];
    return toDegrees(u < 0 || u > 1 ? u - Math.floor(u) : u, v);
  }

  /** The reverse. Both give NaN where the terrain's projection has no such point. */
  fromLonLat(lon: number, lat: number): [x: number, z: number] {
    this.#check();
    const { origin, size, cells } = this.#source;
    const [u, v] = toMap(finite(lon, "lon"), finite(lat, "lat"));
    const [x, z] = this.#placement.toSamples(this.#placement.near(u), v);
    return [origin[0] + (x / cells[0]) * size[0], origin[1] + (z / cells[1]) * size[1]];
  }

  /** Stops its workers and its requests. Tiles that are under way reject with `aborted`. */
  dispose(): void {
    this.#stopListening?.();
    this.#life.abort();
    this.#source.dispose();
    this.#pool.dispose();
  }
}

/**
 * Places a terrain on Earth, to be cut into Terrain-RGB or Terrarium tiles. It calls `init()` if that has not been done.
 * @param terrain A heightfield or an asset; the bytes of an asset or a heightmap; or the URL, in Node also the path, of
 * one of those, of sheets (a list, a folder, a glob or a VRT), or of a descriptor or a pyramid, whose files are loaded as tiles need them.
 */
export async function createMapTiler(
  terrain: Heightfield | TerrainLocation,
  options: MapTilerOptions = {},
): Promise<MapTiler> {
  checkOptions(options);
  const signal = checkSourceOptions(options);
  await abortable(init(), signal);
  let [source, starting]: [HeightSource?, Promise<Pool>?] = [];
  const startPool = (): Promise<Pool> => (starting ??= Pool.start(options, signal));
  const stopPool = async (): Promise<void> => (await starting?.catch(() => undefined))?.dispose();
  try {
    // Workers start while the sheets' headers are read.
    source = await openHeights(terrain, options, signal, () => void startPool().catch(() => undefined));
    if (source.pool) await stopPool();
    const pool = source.pool ?? (await startPool());
    const settings = settingsOf(source, options);
    const format = await formatOf(settings);
    if (signal.aborted) throw aborted(signal);
    return new MapTiler({ source, pool, settings, format }, options);
  } catch (error) {
    source?.dispose();
    await stopPool();
    throw error;
  }
}
