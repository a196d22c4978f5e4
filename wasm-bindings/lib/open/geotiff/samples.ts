/** Which bands and images of a TIFF hold the heights, and their samples. */
import { opacityJob, samplesJob } from "../../../glue/codecs/blocks.js";
import { expectTiff } from "../../../glue/image/decoded.js";
import { refuse } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import type { Pool } from "../../workers/pool.js";
import { cellFor, copyShared, forEachCell, type Layout, type RasterFile } from "../cells.js";
import { damaged, Tiff, type Directory } from "./directory.js";
import { TiffImage, UNSIGNED } from "./image.js";
import { nodataOf } from "./metadata.js";

export const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB] = [0, 1, 2];
/** Bits of NewSubfileType. */
const [OVERVIEW, MASK] = [1, 4];
/** More than any image has overviews and masks. A damaged file's images may go round in a circle. */
const MOST_IMAGES = 100;

/** A file's first image. */
export interface Page {
  directory: Directory;
  image: TiffImage;
  /** Its PhotometricInterpretation, as it is decoded. */
  colors: number;
}

export async function openPage(file: RasterFile, start: Uint8Array, signal: AbortSignal): Promise<Page> {
  expectTiff(start);
  const directory = await new Tiff(file, start).directory(signal);
  if (!directory) throw damaged("it has no image");
  const image = await TiffImage.of(directory, await nodataOf(directory));
  const [colors = BLACK_IS_ZERO] = await directory.numbers("PhotometricInterpretation");
  return { directory, image, colors: image.coding.isYcbcr ? RGB : colors };
}

/** Numbered from 0. `heights` is one band, or the channels of a colour. */
export interface Bands {
  heights: number[];
  alpha?: number;
}

export async function chooseBands(
  { directory, image, colors }: Page,
  { band, format }: { band?: number; format?: string },
): Promise<Bands> {
  const count = image.bandCount;
  const hasAlpha = count > 1 && [1, 2].includes((await directory.numbers("ExtraSamples")).at(-1) ?? 0);
  const alpha = hasAlpha ? count - 1 : undefined;
  const others = count - Number(hasAlpha);
  const isRgb8 = others === 3 && image.coding.bits === 8 && image.coding.numbers === UNSIGNED;
  if (format && (!isRgb8 || band !== undefined))
    refuse(format, "format", "left out unless three 8-bit bands are read");
  if (band !== undefined) {
    return band >= 1 && band <= count
      ? { heights: [band - 1], alpha }
      : refuse(band, "band", `from 1 to ${count}`);
  }
  if (isRgb8 && (format || colors === RGB)) return { heights: [0, 1, 2], alpha };
  // The core takes deeper colours only if they are grey.
  if (others === 3 && !isRgb8 && (colors === RGB || colors === BLACK_IS_ZERO))
    return { heights: hasAlpha ? [0, 1, 2, 3] : [0, 1, 2] };
  if (others === 1 && colors === BLACK_IS_ZERO) return { heights: [0], alpha };
  const kind = colors === WHITE_IS_ZERO ? "white as zero" : "a palette of colours";
  throw new TerraneError(
    "ambiguous_input",
    `Expected one band of heights, but the TIFF has ${others > 1 ? `${others} bands` : kind}.`,
    { advice: "Set {band} to the one whose stored values are heights." },
  );
}

/** A band that is 0 where there is no data. */
export interface Mask<Of extends Layout = Layout> {
  layout: Of;
  band: number;
}

export interface MaskedImage {
  image: TiffImage;
  mask: Mask<TiffImage> | undefined;
}

/** For what the first image does not need. A file that cannot be reached is still a failure. */
export function passOver(error: unknown): undefined {
  if (!["tiff_corrupt", "tiff_unsupported", "limit_exceeded"].includes((error as TerraneError).code))
    throw error;
  return undefined;
}

/**
 * The image, and then those of its overviews that can be read, from the largest down.
 * @param external The first directory of its .ovr file.
 */
export async function levelsOf(
  { directory, image }: Page,
  { alpha }: Bands,
  external?: Directory,
): Promise<[MaskedImage, ...MaskedImage[]]> {
  const [overviews, masks]: [TiffImage[], TiffImage[]] = [[], []];
  let next: Directory | undefined = directory;
  for (let index = 1; index < MOST_IMAGES; index++) {
    next = await next.next().catch(passOver);
    const [type = 0] = (await next?.numbers("NewSubfileType").catch(passOver)) ?? [];
    // What is neither a mask nor an overview is the next page, and the masks after it are its own.
    if (!next || (type & (MASK | OVERVIEW)) === 0) break;
    const opening = TiffImage.of(next, type & MASK ? undefined : image.coding.nodata);
    const other = await (type & OVERVIEW ? opening.catch(passOver) : opening);
    if (other) (type & MASK ? masks : overviews).push(other);
  }
  // As in GDAL, these count only where it has none of its own.
  next = overviews.length === 0 ? external : undefined;
  for (let index = 0; next && index < MOST_IMAGES; index++, next = await next.next().catch(passOver)) {
    const other = await TiffImage.of(next, image.coding.nodata).catch(passOver);
    if (other) overviews.push(other);
  }
  const masked = (own: TiffImage): MaskedImage => {
    const layout =
      alpha === undefined ? masks.find(({ width, rows }) => width === own.width && rows === own.rows) : own;
    return { image: own, mask: layout && { layout, band: alpha ?? 0 } };
  };
  const levels: [MaskedImage, ...MaskedImage[]] = [masked(image)];
  for (const overview of overviews.sort((a, b) => b.width - a.width)) {
    const [level, above] = [masked(overview), (levels.at(-1) as MaskedImage).image];
    const isSmaller = overview.width < above.width && overview.rows <= above.rows;
    const isAlike = overview.type === image.type && overview.bandCount === image.bandCount;
    if (
      isSmaller &&
      isAlike &&
      Math.min(overview.width, overview.rows) > 1 &&
      (level.mask || !levels[0].mask)
    )
      levels.push(level);
  }
  return levels;
}

export const wholeOf = ({ width, rows }: { width: number; rows: number }): Rect => ({
  x0: 0,
  z0: 0,
  x1: width - 1,
  z1: rows - 1,
});

/** The bytes of all the samples of one band, or of several interleaved. */
export async function readBands(
  image: TiffImage,
  bands: number[],
  pool: Pool,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const each = (bands.length * Number(/\d+/.exec(image.type))) / 8;
  const [whole, stride] = [wholeOf(image), image.width * each];
  let bytes: Uint8Array;
  try {
    bytes = new Uint8Array(image.rows * stride);
  } catch (cause) {
    throw new TerraneError("out_of_memory", "Out of memory for the TIFF's samples.", { cause });
  }
  await forEachCell(image, whole, async (rect) => {
    const cell = cellFor(pool, await image.cell(rect, bands, signal));
    if (pool.workers > 0) {
      copyShared(await pool.perform(samplesJob(cell), signal), rect, bytes, whole, each);
    } else {
      const start = rect.z0 * stride + rect.x0 * each;
      await pool.perform({ ...samplesJob(cell, { bytes, start, stride }), here: true }, signal);
    }
  });
  return bytes;
}

export async function readOpacity(
  { layout, band }: Mask,
  window: Rect,
  pool: Pool,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const opacity = new Uint8Array(widthOf(window) * rowsOf(window));
  await forEachCell(layout, window, async (rect) => {
    const job = opacityJob(cellFor(pool, await layout.cell(rect, [band], signal)));
    copyShared(await pool.perform(job, signal), rect, opacity, window);
  });
  return opacity;
}
