/** Samples that lie in plain rows, and so are read by their offset: RAW, .hgt and BIL. */
import type { ReadHeightmapOptions } from "../../../glue/image/options.js";
import { decodeHeightmap, rawLayoutOf } from "../../../glue/image/read.js";
import { noteOf, TerraneError } from "../../../glue/runtime/error.js";
import { rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import { readCell, rowTiling, type Layout, type RasterFile } from "../cells.js";
import { HEADED_NAME } from "../formats.js";
import { FLOAT, SIGNED, UNSIGNED } from "../geotiff/image.js";
import type { Sidecars } from "../sidecars.js";

export interface Rows {
  width: number;
  rows: number;
  /** One of `SAMPLE_TYPES`. */
  type: string;
  channels: number;
  /** Bytes to the first row, and from one to the next. */
  first: number;
  row: number;
  /** A function is asked once, when the first samples are read. */
  isBigEndian: boolean | ((signal: AbortSignal) => Promise<boolean>);
}

/** A shorter RAW file is read whole where its layout is not stated, so that all its samples count as evidence. */
const MOST_BYTES_TO_JUDGE = 1 << 27;
/** The evidence for a longer one: so many runs of rows, of so many samples from their middles. */
const [RUNS, RUN_ROWS, RUN_WIDTH] = [16, 4, 2048];
const SRTM_POLAR = [1801, 3601] as const;

const bytesOf = (type: string): number => Number(/\d+/.exec(type)) / 8;

const cutShort = (end: number): TerraneError =>
  new TerraneError("grid_truncated", `The file ends before byte ${end}. Was the download cut short?`);

export function byOffset(
  file: RasterFile,
  { width, rows, type, channels, first, row, isBigEndian }: Rows,
): Layout {
  const numbers = type.startsWith("float") ? FLOAT : type.startsWith("int") ? SIGNED : UNSIGNED;
  const [bits, sampleBytes] = [8 * bytesOf(type), channels * bytesOf(type)];
  return {
    ...rowTiling(width, rows),
    async cell(rect, bands, signal) {
      if (typeof isBigEndian === "function") isBigEndian = await isBigEndian(signal);
      const [offset, length] = [first + rect.z0 * row + rect.x0 * sampleBytes, widthOf(rect) * sampleBytes];
      // Rows that follow one another are one block.
      const blockRows = length === row ? rowsOf(rect) : 1;
      const ranges = Array.from({ length: rowsOf(rect) / blockRows }, (_, z) => ({
        offset: offset + z * row,
        length: length * blockRows,
      }));
      const coding = { width: widthOf(rect), rows: blockRows, channels, bits, numbers, isBigEndian };
      return readCell(file, ranges, { rect, coding, bands, hasPlanes: false }, signal, cutShort);
    },
  };
}

/** Rows from all over a file, as a small RAW file and its width. */
async function evidenceOf(
  file: RasterFile,
  width: number,
  size: number,
  signal: AbortSignal,
): Promise<[Uint8Array, number]> {
  const [rows, across] = [file.length / (width * size), Math.min(width, RUN_WIDTH)];
  const count = Math.min(RUNS * RUN_ROWS, rows);
  const bytes = new Uint8Array(count * across * size);
  const readRow = async (_: unknown, i: number): Promise<void> => {
    const z = i + Math.floor(((Math.floor(i / RUN_ROWS) + 0.5) * (rows - count)) / RUNS);
    const offset = (z * width + ((width - across) >> 1)) * size;
    bytes.set(await file.read({ offset, length: across * size }, signal), i * across * size);
  };
  await Promise.all(Array.from({ length: count }, readRow));
  return [bytes, across];
}

/** Undefined unless the file holds whole rows of that width, or with none a square. */
function rowsOfRaw(file: RasterFile, type: string, given?: number): Omit<Rows, "isBigEndian"> | undefined {
  const count = file.length / bytesOf(type);
  const width = given ?? Math.sqrt(count);
  const rows = count / width;
  const fits = Number.isInteger(width) && Number.isInteger(rows) && rows >= 2;
  return fits ? { width, rows, type, channels: 1, first: 0, row: width * bytesOf(type) } : undefined;
}

export function hgtLayout(
  file: RasterFile,
  { width, sampleType, byteOrder, onNote }: ReadHeightmapOptions,
): Rows | undefined {
  const isPolar = file.length === 2 * SRTM_POLAR[0] * SRTM_POLAR[1];
  const rows = sampleType
    ? undefined
    : rowsOfRaw(file, "int16", width ?? (isPolar ? SRTM_POLAR[0] : undefined));
  if (!rows || byteOrder) return rows && { ...rows, isBigEndian: byteOrder === "big" };
  // Some programs write them little-endian. The reader says so when it finds that.
  const judge = async (signal: AbortSignal): Promise<boolean> => {
    const [bytes, across] = await evidenceOf(file, rows.width, 2, signal);
    let isBigEndian = true;
    decodeHeightmap(bytes, {
      format: "hgt",
      width: across,
      onNote(note) {
        if (note.code !== "byte_order_guessed") return;
        isBigEndian = false;
        onNote?.(note);
      },
    });
    return isBigEndian;
  };
  let judging: Promise<boolean> | undefined;
  const isBigEndian = (signal: AbortSignal): Promise<boolean> =>
    // A failure may be that of another reader's signal.
    (judging = judging?.catch(() => judge(signal)) ?? judge(signal));
  return { ...rows, isBigEndian };
}

/** @param beside The layout that Unreal's JSON states. */
export async function rawLayout(
  file: RasterFile,
  options: ReadHeightmapOptions & { name: string },
  beside: Sidecars["layout"],
  signal: AbortSignal,
): Promise<Rows | undefined> {
  const {
    width = beside?.width,
    sampleType = beside?.sampleType,
    byteOrder = beside?.byteOrder,
    name,
  } = options;
  if (beside && beside.bytes !== file.length && options.sampleType === undefined) return undefined;
  if (width && sampleType && (byteOrder || sampleType === "uint8")) {
    const rows = rowsOfRaw(file, sampleType, width);
    return rows && { ...rows, isBigEndian: byteOrder === "big" };
  }
  if (file.length <= MOST_BYTES_TO_JUDGE || (HEADED_NAME.test(name) && !width && !sampleType))
    return undefined;
  for (const type of sampleType ? [sampleType] : ["uint16", "float32", "uint8"]) {
    const rows = rowsOfRaw(file, type, width);
    if (!rows) continue;
    const [bytes, across] = await evidenceOf(file, rows.width, bytesOf(type), signal);
    let found;
    try {
      found = rawLayoutOf(bytes, { name, width: across, sampleType, byteOrder });
    } catch (error) {
      if ((error as TerraneError).code !== "ambiguous_input") throw error;
    }
    if (!found || bytesOf(found.sampleType) !== bytesOf(type)) continue;
    const reason = `The file has no header, and was read as ${rows.width} x ${rows.rows} samples of ${found.sampleType}, ${found.byteOrder}-endian.`;
    options.onNote?.(
      noteOf("layout_guessed", reason, {
        advice: "Set {width}, {sampleType} and {byteOrder} to change that.",
      }),
    );
    return { ...rows, type: found.sampleType, isBigEndian: found.byteOrder === "big" };
  }
  throw new TerraneError(
    "ambiguous_input",
    `A RAW file does not state its layout, and that of these ${file.length} bytes cannot be told.`,
    {
      advice: "Set {width}, {sampleType} and {byteOrder}.",
    },
  );
}
