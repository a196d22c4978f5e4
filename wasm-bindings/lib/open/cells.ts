/** A raster as a grid of cells, each of which one job decodes. See terrane/blocks.h. */
import type { Cell, Coding } from "../../glue/codecs/blocks.js";
import { rowsOf, widthOf } from "../../glue/runtime/rects.js";
import type { Rect } from "../../glue/runtime/types.js";
import type { ByteRange } from "../io/files.js";
import { joined } from "../io/joined.js";

/** One version of a file. A range comes short only where the file ends. */
export interface RasterFile {
  /** Infinity if its server does not say. */
  readonly length: number;
  /** For blocks. Those that are asked for together, and lie together, share a request. */
  read(range: ByteRange, signal: AbortSignal): Promise<Uint8Array>;
  /** For headers and tables, which are read a little at a time, and again and again. */
  peek(range: ByteRange, signal: AbortSignal): Promise<Uint8Array>;
}

export function fileOfBytes(bytes: Uint8Array): RasterFile {
  const read = ({ offset, length }: ByteRange): Promise<Uint8Array> =>
    Promise.resolve(bytes.subarray(offset, offset + length));
  return { length: bytes.length, read, peek: read };
}

/** The samples of a raster and of each of its cells. The cells start at its first sample. */
export interface Tiling {
  width: number;
  rows: number;
  cellWidth: number;
  cellRows: number;
}

export interface Layout extends Tiling {
  /** Fetches the blocks of a cell. `bands` count from 0. */
  cell(rect: Rect, bands: readonly number[], signal: AbortSignal): Promise<Cell>;
}

/** A cell of about this many samples costs far more than its job does, and stays in the processor's cache. */
export const CELL_SAMPLES = 1 << 18;
/** Of a cell that is made of rows, or of strips. */
export const MOST_CELL_ROWS = 256;
const WIDEST_ROW_CELL = 8192;
/** Enough to keep the workers busy and to share requests, and few enough to hold. */
const CELLS_AT_ONCE = 32;

/** For samples that can be read by their offset. */
export function rowTiling(width: number, rows: number): Tiling {
  const cellWidth = Math.ceil(width / Math.ceil(width / WIDEST_ROW_CELL));
  return { width, rows, cellWidth, cellRows: Math.min(Math.floor(CELL_SAMPLES / cellWidth), MOST_CELL_ROWS) };
}

/** A worker takes a cell's bytes over, so it needs a copy of those that the file lent. */
export const cellFor = ({ workers }: { workers: number }, cell: Cell): Cell =>
  workers > 0 ? { ...cell, stored: new Uint8Array(cell.stored) } : cell;

/** @param onShort Gives the error for a range that the file ends before. */
export async function readCell(
  file: RasterFile,
  ranges: readonly ByteRange[],
  { rect, ...rest }: { rect: Rect; coding: Coding; bands: readonly number[]; hasPlanes: boolean },
  signal: AbortSignal,
  onShort: (end: number) => Error,
): Promise<Cell> {
  const blocks = await Promise.all(
    ranges.map(async (range) => {
      const end = range.offset + range.length;
      const bytes =
        range.length > 0 && end <= file.length ? await file.read(range, signal) : new Uint8Array();
      if (bytes.length < range.length) throw onShort(end);
      return bytes;
    }),
  );
  const lengths = Uint32Array.from(blocks, ({ length }) => length);
  return { ...rest, width: widthOf(rect), rows: rowsOf(rect), stored: joined(blocks), lengths };
}

/** The cell that holds a sample. */
export function cellAt({ width, rows, cellWidth, cellRows }: Tiling, x: number, z: number): Rect {
  const [x0, z0] = [x - (x % cellWidth), z - (z % cellRows)];
  return { x0, z0, x1: Math.min(x0 + cellWidth, width) - 1, z1: Math.min(z0 + cellRows, rows) - 1 };
}

/** Visits the cells that a rect touches, several at a time. */
export async function forEachCell(
  tiling: Tiling,
  rect: Rect,
  visit: (cell: Rect) => Promise<void>,
): Promise<void> {
  const { cellWidth, cellRows } = tiling;
  const visits: Promise<void>[] = [];
  for (let z0 = rect.z0 - (rect.z0 % cellRows); z0 <= rect.z1; z0 += cellRows) {
    for (let x0 = rect.x0 - (rect.x0 % cellWidth); x0 <= rect.x1; x0 += cellWidth) {
      visits.push(visit(cellAt(tiling, x0, z0)));
      if (visits.length === CELLS_AT_ONCE) await Promise.all(visits.splice(0));
    }
  }
  await Promise.all(visits);
}

/** Copies what two rects share from the array of one to that of the other. Each sample has `each` elements. */
export function copyShared<T extends Uint8Array | Float32Array>(
  from: T,
  source: Rect,
  to: T,
  target: Rect,
  each = 1,
): void {
  const x0 = Math.max(source.x0, target.x0);
  const count = (Math.min(source.x1, target.x1) - x0 + 1) * each;
  if (count <= 0) return;
  const at = (rect: Rect, z: number): number => ((z - rect.z0) * widthOf(rect) + x0 - rect.x0) * each;
  for (let z = Math.max(source.z0, target.z0); z <= Math.min(source.z1, target.z1); z++)
    to.set(from.subarray(at(source, z), at(source, z) + count), at(target, z));
}
