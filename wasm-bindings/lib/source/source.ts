/** A terrain of any size, read a window at a time. */
import type { Samples } from "../../glue/codecs/samples.js";
import { checkResolution } from "../../glue/image/decoded.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { abortable, aborted, whenAborted } from "../../glue/runtime/abort.js";
import { integer, knownOptions, object, refusal, refuse } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { Disposable } from "../../glue/runtime/handle.js";
import { overlapOf, rowsOf, shifted, widthOf } from "../../glue/runtime/rects.js";
import type { Heightfield, Note, Rect } from "../../glue/runtime/types.js";
import { init } from "../io/loader.js";
import { show } from "../io/request.js";
import type { TerrainLocation } from "../open/find.js";
import { forEachAhead } from "../open/pyramid/lookup.js";
import { CONTENT_OPTIONS, overrides } from "../open/pyramid/pyramid.js";
import type { Reading } from "../open/sheet/types.js";
import { checkSignal, checkSourceOptions, SOURCE_OPTIONS } from "../open/supply.js";
import { checkPoolOptions, Pool } from "../workers/pool.js";
import { Extent } from "./extent.js";
import { closedRound, latticesOf, type Lattice, type SourceSheet } from "./lattice.js";
import { Layer, type Treatment } from "./layer.js";
import { BLEND_DEPTH, Mosaic, type Picks } from "./mosaic.js";
import { pick } from "./pick.js";
import { checkPlacing } from "./placement.js";
import { blocksOver, bothAxes, rectOf, spanOf } from "./rects.js";
import { sheetsOf, type Sheets } from "./sheets.js";
import type { OpenSourceOptions, ReadSourceOptions, SourceInfo } from "./types.js";
import { withPlaces } from "./unplaced.js";
import { blank, BLOCK_SIDE, emptyShelves, kernels, paste } from "./windows.js";

/** What no sheet has data for stays a hole. */
const AS_IT_IS: Treatment = { depth: BLEND_DEPTH, spans: false, fill: NaN };

export const SOURCE_SETTINGS = [
  ...SOURCE_OPTIONS,
  "heightmap",
  "pyramid",
  "bounds",
  "center",
  "crs",
] as const;

/** Returns the signal among them, or one that never aborts. */
export function checkSettings(options: OpenSourceOptions): AbortSignal {
  const { heightmap = {}, pyramid } = knownOptions(options, SOURCE_SETTINGS);
  object(heightmap, "heightmap");
  if (pyramid !== undefined) overrides(knownOptions(object(pyramid, "pyramid"), CONTENT_OPTIONS));
  checkPlacing(options);
  checkPoolOptions(options);
  return checkSourceOptions(options);
}

interface Opened {
  sheets: Sheets;
  layer: Layer;
  mosaic: Mosaic | undefined;
  extent: Extent;
  info: SourceInfo;
}

/** Sheets on one lattice need no place on Earth. */
async function laidOut(sheets: Sheets): Promise<Opened> {
  const [finest, ...others] = (await latticesOf(sheets.list)) as [Lattice, ...Lattice[]];
  const beneath = await Promise.all(others.map(closedRound));
  const mosaic = beneath.length > 0 ? await Mosaic.of([finest, ...beneath], {}) : undefined;
  const layer = mosaic?.layers[0]?.layer ?? new Layer(finest, { rank: 0, shelves: emptyShelves() });
  const extent = new Extent(finest, mosaic?.layers);
  const { size, ...place } = await extent.placeOf(extent.rect);
  const [resolution, resolutionZ] = [widthOf(extent.rect), rowsOf(extent.rect)];
  const [{ range }, ...rest] = sheets.list as [SourceSheet, ...SourceSheet[]];
  const info = {
    resolution,
    resolutionZ,
    size: size[0],
    sizeZ: size[1],
    ...place,
    ...(range && rest.length === 0 && !place.geo && { range }),
    sheets: sheets.list.length,
  };
  return { sheets, layer, mosaic, extent, info };
}

/** What `openSource` gives. */
export class TerrainSource extends Disposable {
  /** Its grid, whose samples a `rect` counts. */
  readonly info: SourceInfo;
  /** The paths and the redacted URLs of the files that were opened, without their sidecars or the tiles of a set. */
  readonly files: readonly string[];
  /** @internal The codes of the notes that opening it gave. */
  readonly noted = new Set<string>();
  readonly #sheets: Sheets;
  readonly #layer: Layer;
  /** Only where the sheets lie on several lattices. */
  readonly #mosaic: Mosaic | undefined;
  readonly #extent: Extent;
  readonly #pool: Pool;
  readonly #life = new AbortController();
  readonly #stopListening: () => void;

  /** @internal */
  constructor({ sheets, layer, mosaic, extent, info }: Opened, pool: Pool, signal: AbortSignal) {
    super();
    this.info = info;
    this.files = sheets.files.map(show);
    this.#sheets = sheets;
    this.#layer = layer;
    this.#mosaic = mosaic;
    this.#extent = extent;
    this.#pool = pool;
    this.#stopListening = whenAborted(signal, () => {
      this.dispose();
    });
  }

  /** @internal For one who draws them, and does not dispose of them. */
  get lentSheets(): Sheets {
    return { ...this.#sheets, dispose: () => undefined };
  }

  /** The rect among the finest lattice's samples. */
  #checked(rect: Rect | undefined): Rect {
    const whole = this.#extent.rect;
    if (rect === undefined) return whole;
    const { x0, z0, x1, z1 } = object(rect, "rect");
    for (const [key, edge] of Object.entries({ x0, z0, x1, z1 })) integer(edge, `rect.${key}`);
    const [width, rows] = [widthOf(whole), rowsOf(whole)];
    if (x0 >= 0 && z0 >= 0 && x0 < x1 && z0 < z1 && x1 < width && z1 < rows)
      return shifted({ x0, z0, x1, z1 }, whole.x0, whole.z0);
    const reason = `must have at least 2 x 2 of the source's ${width} x ${rows} samples, and no others, but runs from (${x0}, ${z0}) to (${x1}, ${z1}).`;
    throw refusal("out_of_range", "rect", reason);
  }

  async #samples(picks: Picks, reading: Reading): Promise<Samples> {
    const [mosaic, { padding }] = [this.#mosaic, this.#layer];
    const start = bothAxes((axis) => picks.start[axis] + padding[axis]);
    const samples = await pick(this.#layer.raster(AS_IT_IS), { ...picks, start }, reading);
    if (!mosaic) return samples;
    const { hasHoles, joinJob } = await kernels();
    // Each block is drawn whole, so that the last bits of its heights do not depend on the window.
    await forEachAhead(blocksOver(picks.block, BLOCK_SIDE), async (block) => {
      const share = overlapOf(block, picks.block);
      const over = paste(samples, blank(share));
      const under =
        hasHoles(over) && (await mosaic.drawBeneath(0, { ...picks, block }, AS_IT_IS, reading, [0, 0]));
      if (!under) return;
      const unmoved = {
        share,
        start: [0, 0] as Pair,
        step: [1, 1] as Pair,
        end: [Infinity, Infinity] as Pair,
      };
      const job = joinJob(
        [over, under].map((from) => ({ from, ...unmoved })),
        share,
      );
      paste(await reading.pool.perform(job, reading.signal), samples);
    });
    return samples;
  }

  /**
   * A window as a heightfield, with its own range and place, and with holes where no sheet has data. A sample has the same
   * height in every window of the same step.
   */
  async read(options: ReadSourceOptions = {}): Promise<Heightfield> {
    if (this.#life.signal.aborted)
      throw new TerraneError("disposed", "This TerrainSource was disposed of. Open a new one.");
    const { step = 1 } = knownOptions(options, ["rect", "step", "signal"]);
    const rect = this.#checked(options.rect);
    const widest = Math.min(widthOf(rect), rowsOf(rect)) - 1;
    if (integer(step, "step") < 1 || step > widest)
      refuse(step, "step", `from 1 to ${widest}, so that two samples a side remain`);
    const start = bothAxes((axis) => ((spanOf(rect, axis)[0] % step) + step) % step);
    const block = rectOf(
      ...bothAxes((axis) => spanOf(rect, axis).map((i) => Math.floor((i - start[axis]) / step)) as Pair),
    );
    try {
      checkResolution(widthOf(block), rowsOf(block));
    } catch (error) {
      const { reason, message } = error as TerraneError;
      throw new TerraneError("limit_exceeded", reason ?? message, {
        advice: "Set {rect} to read a part, or a larger {step}.",
      });
    }
    const signal = AbortSignal.any([this.#life.signal, checkSignal(options.signal)]);
    if (signal.aborted) throw aborted(signal);
    const samples = await abortable(
      this.#samples({ start, step, block }, { pool: this.#pool, signal }),
      signal,
    );
    const { size, ...place } = await this.#extent.placeOf({
      ...rect,
      x1: start[0] + block.x1 * step,
      z1: start[1] + block.z1 * step,
    });
    return abortable(
      this.#pool.perform({ ...(await kernels()).toFieldJob(samples, size, place), here: true }, signal),
      signal,
    );
  }

  /**
   * @internal A window in metres, with NaN for no data. Unlike those of `read`, they are not rounded to the window's range. It is
   * static, so that a source has no methods but its documented ones.
   */
  static async metresOf(source: TerrainSource, rect: Rect, stop: AbortSignal): Promise<Float32Array> {
    if (source.#life.signal.aborted)
      throw new TerraneError("disposed", "This TerrainSource was disposed of. Open a new one.");
    const signal = AbortSignal.any([source.#life.signal, stop]);
    const picks = { start: [0, 0] as Pair, step: 1, block: source.#checked(rect) };
    return (await abortable(source.#samples(picks, { pool: source.#pool, signal }), signal)).metres;
  }

  /** Stops its workers and its requests. Reads that are under way reject with `aborted`. */
  dispose(): void {
    this.#stopListening();
    this.#life.abort();
    this.#mosaic?.forget();
    this.#sheets.dispose();
    this.#pool.dispose();
  }
}

/**
 * Opens a terrain of any size from its headers alone, to be read a window at a time. It calls `init()` if that has not been done.
 * @param location A heightfield or an asset; whatever `readTerrain` takes; or any number of sheets, as a list, a folder, a glob or
 * a VRT. Where they overlap the finer wins, then the earlier, and is blended into the one beneath.
 */
export async function openSource(
  location: Heightfield | TerrainLocation,
  options: OpenSourceOptions = {},
): Promise<TerrainSource> {
  const signal = checkSettings(options);
  await abortable(init(), signal);
  const noted: string[] = [];
  const onNote = (note: Note): void => {
    if (!noted.includes(note.code)) noted.push(note.code);
    options.onNote?.(note);
  };
  const sheets = await sheetsOf(location, { ...options, onNote }, signal);
  let pool: Pool | undefined;
  try {
    const opened = await laidOut({ ...sheets, list: await withPlaces(sheets.list, options) });
    pool = sheets.pool ?? (await Pool.start(options, signal));
    if (signal.aborted) throw aborted(signal);
    const source = new TerrainSource(opened, pool, signal);
    for (const code of noted) source.noted.add(code);
    return source;
  } catch (error) {
    sheets.dispose();
    pool?.dispose();
    throw error;
  }
}
