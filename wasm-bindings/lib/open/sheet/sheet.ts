/** Makes a sheet of cells that can each be had in metres. */
import { metresJob, type Conversion } from "../../../glue/codecs/blocks.js";
import { aborted } from "../../../glue/runtime/abort.js";
import { amended, TerraneError } from "../../../glue/runtime/error.js";
import { rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Geo, Heightfield, NoteOptions, Rect } from "../../../glue/runtime/types.js";
import { cellFor, copyShared, forEachCell, type Layout, type Tiling } from "../cells.js";
import { readOpacity, type Mask } from "../geotiff/samples.js";
import type { Cache } from "./cache.js";
import type { Level, Reading, Sheet } from "./types.js";

/** One level of a sheet, in its file's order. */
export interface Cells {
  tiling: Tiling;
  /** A cell's metres, from its north-west. */
  load(cell: Rect, reading: Reading): Promise<Float32Array>;
}

/** What a format's opener finds. */
export interface Contents {
  /** Its heights are not kept. */
  field: Heightfield;
  levels: Cells[];
  /** Whether the file runs from the east, and from the south. */
  flips?: Pick<Conversion, "flipX" | "flipZ">;
  /** Those of a sheet of one cell, if they have been read already. */
  metres?: Float32Array;
}

export function cellsOf(
  layout: Layout,
  bands: readonly number[],
  conversion: Conversion,
  onNote: NoteOptions["onNote"],
  mask?: Mask,
): Cells {
  return {
    tiling: layout,
    async load(rect, { pool, signal }) {
      const [cell, opacity] = await Promise.all([
        layout.cell(rect, bands, signal),
        mask ? readOpacity(mask, rect, pool, signal) : null,
      ]);
      return pool.perform(metresJob(cellFor(pool, cell), conversion, opacity), signal, onNote);
    },
  };
}

export function oneCell(
  { resolution: width, resolutionZ: rows = width }: Heightfield,
  load: (reading: Reading) => Promise<Float32Array>,
): Cells {
  return { tiling: { width, rows, cellWidth: width, cellRows: rows }, load: (_, reading) => load(reading) };
}

/** The error, with a sheet's name unless it has that. */
export function about(name: string, error: unknown): unknown {
  const isNamed = error instanceof TerraneError && (error.code === "aborted" || error.message.includes(name));
  return isNamed ? error : amended(error, { file: name });
}

export class CachedSheet implements Sheet {
  readonly name: string;
  readonly version: string;
  readonly bytes: number;
  readonly resolution: number;
  readonly resolutionZ: number;
  readonly size: number;
  readonly sizeZ: number;
  readonly geo: Geo | undefined;
  readonly origin: [x: number, z: number] | undefined;
  readonly range: [min: number, max: number] | undefined;
  readonly levels: readonly Level[];
  readonly stripWidth: number | undefined;
  readonly #cells: Cells[];
  readonly #flips: Contents["flips"];
  readonly #cache: Cache;
  readonly #key: string;

  constructor(
    { name, version, bytes }: Pick<Sheet, "name" | "version" | "bytes">,
    { field, levels, flips, metres }: Contents,
    cache: Cache,
  ) {
    const { resolution, resolutionZ = resolution, size, sizeZ = size, base = 0, height } = field;
    this.range = height > 0 ? [base, base + height] : undefined;
    [this.name, this.version, this.bytes, this.geo, this.origin] = [
      name,
      version,
      bytes,
      field.geo,
      field.origin,
    ];
    [this.resolution, this.resolutionZ, this.size, this.sizeZ] = [resolution, resolutionZ, size, sizeZ];
    this.levels = levels.map(({ tiling }) => ({ resolution: tiling.width, resolutionZ: tiling.rows }));
    const { cellWidth = 0, cellRows = 0 } = levels[0]?.tiling ?? {};
    this.stripWidth = cellWidth >= 4 * cellRows ? cellWidth : undefined;
    [this.#cells, this.#flips, this.#cache, this.#key] = [levels, flips, cache, cache.prefix()];
    if (metres) cache.keep(this.#keyOf(0, { x0: 0, z0: 0 }), metres, metres.byteLength);
  }

  #keyOf(level: number, { x0, z0 }: Pick<Rect, "x0" | "z0">): string {
    return `${this.#key}${level}/${x0}/${z0}`;
  }

  /** From the file's order to the sheet's, and back. */
  #flipped({ width, rows }: Tiling, { x0, z0, x1, z1 }: Rect): Rect {
    if (this.#flips?.flipX) [x0, x1] = [width - 1 - x1, width - 1 - x0];
    if (this.#flips?.flipZ) [z0, z1] = [rows - 1 - z1, rows - 1 - z0];
    return { x0, z0, x1, z1 };
  }

  async read(level: number, rect: Rect, reading: Reading): Promise<Float32Array> {
    const [cells, { x0, z0, x1, z1 }, { signal }] = [this.#cells[level], rect, reading];
    const isWhole = [x0, z0, x1, z1].every(Number.isInteger);
    if (
      !cells ||
      !isWhole ||
      x0 < 0 ||
      z0 < 0 ||
      x1 < x0 ||
      z1 < z0 ||
      x1 >= cells.tiling.width ||
      z1 >= cells.tiling.rows
    )
      throw new TerraneError(
        "out_of_range",
        `Level ${level} has no samples from (${x0}, ${z0}) to (${x1}, ${z1}).`,
        { file: this.name },
      );
    if (signal.aborted) throw aborted(signal);
    const { tiling } = cells;
    const window = new Float32Array(widthOf(rect) * rowsOf(rect));
    await forEachCell(tiling, this.#flipped(tiling, rect), async (cell) => {
      const metres = await this.#cache.get(this.#keyOf(level, cell), signal, () => cells.load(cell, reading));
      copyShared(metres, this.#flipped(tiling, cell), window, rect);
    }).catch((error: unknown) => {
      throw about(this.name, error);
    });
    return window;
  }
}
