/** One image of a TIFF: how its samples are stored, and where its blocks are. */
import type { Cell, Coding } from "../../../glue/codecs/blocks.js";
import { checkResolution } from "../../../glue/image/decoded.js";
import { locating, TerraneError } from "../../../glue/runtime/error.js";
import { widthOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import type { ByteRange } from "../../io/files.js";
import { CELL_SAMPLES, MOST_CELL_ROWS, readCell, rowTiling, type Layout } from "../cells.js";
import { cutShort, damaged, type Directory, type Tiff, type Values } from "./directory.js";

export const [UNSIGNED, SIGNED, FLOAT] = [1, 2, 3];
const [UNCOMPRESSED, JPEG, DEFLATE, ZSTANDARD] = [1, 7, 8, 50000];
const [SEPARATE_PLANES, YCBCR, LOWEST_BIT_FIRST, UNTYPED] = [2, 6, 2, 4];

/** By the number of each compression that can be read: the most bytes that one of its bytes can stand for. */
const EXPANSIONS = new Map([
  [UNCOMPRESSED, 1],
  [5, 2731], // LZW
  [JPEG, 1024],
  [DEFLATE, 1032],
  [32773, 64], // PackBits
  [32946, 1032], // Deflate
  [34887, Infinity], // LERC
  [ZSTANDARD, 32768],
]);

/** A block may be larger than a small image, but not without end. */
const LARGEST_SPARE_BLOCK = 4096 * 4096;
/** Smaller tiles share a cell. */
const SMALL_TILE = 128 * 128;
/** The entries of a table of blocks that are checked at a time. */
const TABLE_PIECE = 1 << 16;

function typeOf({ numbers, bits }: Coding): string | undefined {
  if (numbers === FLOAT) return { 16: "float32", 32: "float32", 64: "float64" }[bits];
  if (numbers === SIGNED) return [8, 16, 32].includes(bits) ? `int${bits}` : undefined;
  if (numbers !== UNSIGNED || !Number.isInteger(bits) || bits < 1) return undefined;
  return bits <= 8 ? "uint8" : bits <= 16 ? "uint16" : bits === 32 ? "uint32" : undefined;
}

const unsupported = (what: string, advice: string): TerraneError =>
  new TerraneError("tiff_unsupported", `The TIFF has ${what}, which cannot be read. Save it ${advice}.`);

interface Structure {
  width: number;
  rows: number;
  bandCount: number;
  coding: Coding;
  isTiled: boolean;
  offsets: Values | undefined;
  lengths: Values | undefined;
}

async function structureOf(directory: Directory, nodata: number | undefined): Promise<Structure> {
  const first = async (...[tag]: Parameters<Directory["numbers"]>): Promise<number | undefined> =>
    (await directory.numbers(tag))[0];
  const [width = 0, rows = 0] = [await first("ImageWidth"), await first("ImageLength")];
  const isTiled = directory.values("TileWidth") !== undefined;
  const [blockWidth = 0, blockRows = 0] = isTiled
    ? [await first("TileWidth"), await first("TileLength")]
    : [width, Math.min((await first("RowsPerStrip")) || rows, rows)];
  const bandCount = (await first("SamplesPerPixel")) ?? 1;
  if (![width, rows, blockWidth, blockRows, bandCount].every((side) => Number.isInteger(side) && side > 0))
    throw new TerraneError("tiff_corrupt", "The TIFF does not state the size of its image or of its blocks.");
  if (Math.max(width, rows) >= 2 ** 31) checkResolution(width, rows);

  const compression = (await first("Compression")) ?? UNCOMPRESSED;
  if (!EXPANSIONS.has(compression)) throw unsupported(`compression ${compression}`, "with Deflate or LZW");
  const [depths, formats] = [
    await directory.numbers("BitsPerSample"),
    await directory.numbers("SampleFormat"),
  ];
  if (new Set(depths).size > 1 || new Set(formats).size > 1)
    throw unsupported("a mixture of kinds of samples", "as Float32");
  if ((await first("FillOrder")) === LOWEST_BIT_FIRST)
    throw unsupported("its bits in reverse order", "again");
  const [[bits = 1], [format = UNSIGNED]] = [depths, formats];
  const coding = {
    width: blockWidth,
    rows: blockRows,
    bits,
    compression,
    nodata,
    channels: (await first("PlanarConfiguration")) === SEPARATE_PLANES ? 1 : bandCount,
    numbers: format === UNTYPED ? UNSIGNED : format,
    isBigEndian: !directory.tiff.isLittle,
    predictor: await first("Predictor"),
    lercPacking: [UNCOMPRESSED, DEFLATE, ZSTANDARD][(await directory.numbers("LercParameters"))[1] ?? 0] ?? 0,
    jpegTables: compression === JPEG ? await directory.bytes("JPEGTables") : undefined,
    isYcbcr: (await first("PhotometricInterpretation")) === YCBCR,
  };
  if (coding.isYcbcr && compression !== JPEG) throw unsupported("YCbCr colour", "as grey or RGB");
  if (!typeOf(coding)) throw unsupported(`${bits}-bit samples of format ${format}`, "as Float32");
  const offsets = directory.values("TileOffsets") ?? directory.values("StripOffsets");
  const lengths = directory.values("TileByteCounts") ?? directory.values("StripByteCounts");
  return { width, rows, bandCount, coding, isTiled, offsets, lengths };
}

export class TiffImage implements Layout {
  readonly width: number;
  readonly rows: number;
  readonly cellWidth: number;
  readonly cellRows: number;
  readonly bandCount: number;
  readonly coding: Coding;
  /** Of its decoded samples: one of `SAMPLE_TYPES`. */
  readonly type: string;
  readonly #tiff: Tiff;
  readonly #offsets: Values;
  readonly #lengths: Values;
  /** Blocks in a row of them, in a plane, and in all. */
  readonly #across: number;
  readonly #inPlane: number;
  readonly #count: number;
  /** Whether any part of a row can be read by its offset, however large the strips are. */
  readonly #isPlain: boolean;

  /** @param nodata What a block that is left out holds. */
  static async of(directory: Directory, nodata?: number): Promise<TiffImage> {
    return new TiffImage(directory.tiff, await structureOf(directory, nodata));
  }

  constructor(tiff: Tiff, { width, rows, bandCount, coding, isTiled, offsets, lengths }: Structure) {
    [this.#tiff, this.width, this.rows, this.bandCount, this.coding] = [tiff, width, rows, bandCount, coding];
    this.type = typeOf(coding) as string;
    this.#across = Math.ceil(width / coding.width);
    this.#inPlane = this.#across * Math.ceil(rows / coding.rows);
    this.#count = (this.#inPlane * bandCount) / coding.channels;
    const blockSamples = coding.width * coding.rows;
    if (!offsets || !lengths) throw damaged("it does not say where its samples are");
    if (
      Math.min(offsets.count, lengths.count) < this.#count ||
      blockSamples > Math.max(4 * width * rows, LARGEST_SPARE_BLOCK)
    )
      throw this.#tooSmall();
    [this.#offsets, this.#lengths] = [offsets, lengths];
    this.#isPlain = !isTiled && coding.compression === UNCOMPRESSED && coding.bits % 8 === 0;
    const stacked = Math.min(
      (isTiled ? SMALL_TILE : CELL_SAMPLES) / blockSamples,
      MOST_CELL_ROWS / coding.rows,
    );
    const { cellWidth, cellRows } = this.#isPlain
      ? rowTiling(width, rows)
      : { cellWidth: coding.width, cellRows: coding.rows * Math.max(Math.floor(stacked), 1) };
    [this.cellWidth, this.cellRows] = [cellWidth, cellRows];
  }

  #tooSmall(): TerraneError {
    const { width, rows, coding } = this;
    return new TerraneError(
      "limit_exceeded",
      `The TIFF states ${width} x ${rows} samples in blocks of ${coding.width} x ${coding.rows}, which its ${this.#tiff.file.length} bytes cannot hold.`,
    );
  }

  async #blocks(first: number, count: number, signal: AbortSignal): Promise<ByteRange[]> {
    const read = (table: Values): Promise<number[]> => this.#tiff.numbers(table, first, count, signal);
    const [offsets, lengths] = await Promise.all([read(this.#offsets), read(this.#lengths)]);
    const { file } = this.#tiff;
    return offsets.map((offset, i) => {
      const length = lengths[i] as number;
      if (![offset, length].every((each) => Number.isInteger(each) && each >= 0))
        throw damaged("a block has no place in the file");
      // A block of no length is left out on purpose, and stands for no data.
      if (length > 0 && offset + length > file.length) throw cutShort(file, "samples", offset + length);
      return { offset, length };
    });
  }

  /** A download that was cut short lacks its last block. */
  async checkEnd(signal: AbortSignal): Promise<void> {
    await this.#blocks(this.#count - 1, 1, signal);
  }

  /** Before anything is allocated for all its samples. */
  async checkWhole(signal: AbortSignal): Promise<void> {
    const { width, rows, bandCount, coding } = this;
    locating(
      () => {
        checkResolution(width, rows);
      },
      ({ code }) =>
        code === "limit_exceeded" ? { advice: "Read it a window at a time, with openSource." } : {},
    );
    let stored = 0;
    for (let first = 0; first < this.#count; first += TABLE_PIECE) {
      const blocks = await this.#blocks(first, Math.min(TABLE_PIECE, this.#count - first), signal);
      stored += blocks.filter(({ length }) => length > 0).length;
    }
    const bytes = ((stored / this.#count) * width * rows * bandCount * coding.bits) / 8;
    if (bytes > this.#tiff.file.length * (EXPANSIONS.get(coding.compression ?? UNCOMPRESSED) ?? 1))
      throw this.#tooSmall();
  }

  /** The blocks of a cell in one plane, or each of its rows. */
  async #ranges(rect: Rect, plane: number, signal: AbortSignal): Promise<ByteRange[]> {
    const { width, rows, channels, bits } = this.coding;
    const [top, bottom] = [Math.floor(rect.z0 / rows), Math.floor(rect.z1 / rows)];
    const first = plane * this.#inPlane + top * this.#across + Math.floor(rect.x0 / width);
    const run = await this.#blocks(first, (bottom - top) * this.#across + 1, signal);
    const blocks = run.filter((_, i) => i % this.#across === 0);
    if (!this.#isPlain) return blocks;
    const sampleBytes = (channels * bits) / 8;
    return Array.from({ length: rect.z1 - rect.z0 + 1 }, (_, i) => {
      const z = rect.z0 + i;
      const strip = blocks[Math.floor(z / rows) - top] as ByteRange;
      const [start, length] = [((z % rows) * width + rect.x0) * sampleBytes, widthOf(rect) * sampleBytes];
      if (strip.length === 0) return strip;
      if (start + length > strip.length) throw damaged("a strip is shorter than its rows");
      return { offset: strip.offset + start, length };
    });
  }

  async cell(rect: Rect, bands: readonly number[], signal: AbortSignal): Promise<Cell> {
    const { file } = this.#tiff;
    const hasPlanes = this.coding.channels < this.bandCount;
    const ranges = await Promise.all(
      (hasPlanes ? bands : [0]).map((plane) => this.#ranges(rect, plane, signal)),
    );
    const coding = this.#isPlain ? { ...this.coding, width: widthOf(rect), rows: 1 } : this.coding;
    const onShort = (end: number): Error => cutShort(file, "samples", end);
    return readCell(file, ranges.flat(), { rect, coding, bands, hasPlanes }, signal, onShort);
  }
}
