/** The formats that are opened from their header alone. Each opener gives nothing for a file that is better read whole. */
import {
  ascJob,
  describeAsc,
  describeColors,
  describeRaster,
  locateBil,
  metresJob,
  type Cell,
  type Conversion,
  type Description,
} from "../../../glue/codecs/blocks.js";
import { detectFormat } from "../../../glue/image/read.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { joined } from "../../io/joined.js";
import { Pool } from "../../workers/pool.js";
import { cellAt, type Layout } from "../cells.js";
import type { FormatName } from "../formats.js";
import { Tiff, type Directory } from "../geotiff/directory.js";
import { statementOf, type ReadGeoTiffOptions, type Statement } from "../geotiff/read.js";
import { levelsOf, openPage, passOver, type Page } from "../geotiff/samples.js";
import { withHeader, withSystem } from "../heightmap.js";
import type { Neighbours } from "../neighbours.js";
import { readHeader, type Sidecars } from "../sidecars.js";
import { someCells, sortColors } from "./judge.js";
import type { SheetFile } from "./file.js";
import { byOffset, hgtLayout, rawLayout } from "./offsets.js";
import { cellsOf, oneCell, type Cells, type Contents } from "./sheet.js";
import type { SheetOptions } from "./types.js";

export interface Opening {
  file: SheetFile;
  start: Uint8Array;
  /** Only those that its format takes. */
  options: SheetOptions & { name: string };
  stated: Sidecars;
  beside: Neighbours;
  signal: AbortSignal;
  /** Whether it is on a server. */
  isRemote: boolean;
  /** Opens a file beside it, on which the sheet then depends. */
  openBeside: (name: string) => Promise<[SheetFile, Uint8Array]>;
}

type Opener = (opening: Opening) => Promise<Contents | undefined>;

/** Where only its samples can tell how a file is read, all of them do so up to this many. Beyond, and of a TIFF on a server, some do. */
const MOST_SAMPLES_TO_JUDGE = 1 << 25;
const MOST_COLORS_TO_JUDGE = 1 << 22;
const AS_STORED = {
  voids: [],
  guessesVoids: false,
  scale: 1,
  offset: 0,
  metres: 1,
  flipX: false,
  flipZ: false,
};

function middleCell(layout: Layout, bands: number[], signal: AbortSignal): Promise<Cell> {
  return layout.cell(cellAt(layout, layout.width >> 1, layout.rows >> 1), bands, signal);
}

const isLarge = ({ width, rows }: Layout): boolean => width * rows > MOST_SAMPLES_TO_JUDGE;

/** The stored values of some cells. */
async function someSamples(layout: Layout, band: number, signal: AbortSignal): Promise<Float32Array> {
  const pieces: Uint8Array[] = [];
  for (const rect of someCells(layout)) {
    const job = metresJob(await layout.cell(rect, [band], signal), AS_STORED, null);
    pieces.push(new Uint8Array((await new Pool().perform(job, signal)).buffer));
  }
  return new Float32Array(joined(pieces).buffer);
}

/** @param describe If it needs any stored values, it is shown some of those of `judged`. */
async function settled(
  judged: Layout | undefined,
  band: number,
  signal: AbortSignal,
  describe: (shown?: Float32Array) => Promise<Description>,
): Promise<[Description, Conversion] | undefined> {
  let field = await describe();
  if (!field.conversion && judged) field = await describe(await someSamples(judged, band, signal));
  return field.conversion && [field, field.conversion];
}

/**
 * Those of an RGB encoding. Its overviews are not used: they are made colour by colour, which gives no heights.
 * @param cell The colours that tell which.
 */
async function colorContents(
  page: Page,
  statement: Statement,
  { options: { onNote } }: Opening,
  cell: Cell,
): Promise<Contents | undefined> {
  const [{ image }, { bands, header }] = [page, statement];
  const field = statement.within((...known) => describeColors(header, ...known, cell));
  const [{ conversion }, [{ mask }]] = [field, await levelsOf(page, bands)];
  return (
    conversion && {
      field,
      levels: [cellsOf(image, bands.heights, conversion, onNote, mask)],
      flips: conversion,
    }
  );
}

/** A server is not asked for them, as that would cost a request for each sheet. */
async function externalOverviews({ beside, openBeside, signal }: Opening): Promise<Directory | undefined> {
  const [name] = (await beside.among([`${beside.name}.ovr`])) ?? [];
  if (name === undefined) return undefined;
  const [file, start] = await openBeside(name);
  return detectFormat(start) === "tiff" ? new Tiff(file, start).directory(signal).catch(passOver) : undefined;
}

const openTiff: Opener = async (opening) => {
  const { file, start, options, stated, signal } = opening;
  const page = await openPage(file, start, signal);
  const statement = await statementOf(page, options as ReadGeoTiffOptions, stated);
  const [{ image }, { header }] = [page, statement];
  let { bands } = statement;
  const [band = 0, ...colors] = bands.heights;
  const isJudgedInPart = opening.isRemote || isLarge(image);
  await image.checkEnd(signal);
  if (colors.length > 0) {
    const isStated = (options.format ?? options.rgbBase) !== undefined;
    const mayBeEncoded =
      image.type === "uint8" &&
      (isJudgedInPart || isStated || image.width * image.rows > MOST_COLORS_TO_JUDGE);
    const encoded =
      mayBeEncoded &&
      (await colorContents(page, statement, opening, await middleCell(image, bands.heights, signal)));
    if (encoded) return encoded;
    const found = isJudgedInPart ? await sortColors(image, statement, opening) : undefined;
    if (!found) return image.checkWhole(signal).then(() => undefined);
    if ("stored" in found) return colorContents(page, statement, opening, found);
    bands = found;
  }
  const images = await levelsOf(page, bands, await externalOverviews(opening));
  const judged = isJudgedInPart ? images.at(-1)?.image : undefined;
  const [field, conversion] =
    (await settled(judged, band, signal, (shown) =>
      Promise.resolve(statement.within((...known) => describeRaster(header, ...known, shown))),
    )) ?? [];
  if (!field || !conversion) return undefined;
  const levels = images.map((level) => cellsOf(level.image, [band], conversion, options.onNote, level.mask));
  return { field, levels, flips: conversion };
};

async function plainContents(
  layout: Layout,
  band: number,
  { options, signal }: Opening,
  describe: (shown?: Float32Array) => Promise<Description>,
): Promise<Contents | undefined> {
  const [field, conversion] =
    (await settled(isLarge(layout) ? layout : undefined, band, signal, describe)) ?? [];
  return (
    field &&
    conversion && { field, levels: [cellsOf(layout, [band], conversion, options.onNote)], flips: conversion }
  );
}

const openBil: Opener = async (opening) => {
  const { file, options, beside } = opening;
  if (file.length === Infinity) return undefined;
  const text = (await readHeader(beside)) ?? new Uint8Array();
  const [{ first, row, sample, bits, isBigEndian }, own] = locateBil(text, file.length, options.band);
  const { width, rows, type } = own;
  if (!type && width * rows > 4 * MOST_SAMPLES_TO_JUDGE)
    throw new TerraneError(
      "ambiguous_input",
      "The .hdr file does not state both the kind of its samples and their byte order, and there are too many to tell by them.",
      {
        advice: "Add PIXELTYPE and BYTEORDER to it.",
      },
    );
  if (!type) return undefined;
  const [grid, stated] = await withHeader(own, text, opening.stated);
  const channels = (8 * sample) / bits;
  const band = channels > 1 ? (options.band ?? 1) - 1 : 0;
  const layout = byOffset(file, {
    width,
    rows,
    type,
    channels,
    first: first - (band * bits) / 8,
    row,
    isBigEndian,
  });
  return plainContents(layout, band, opening, (shown) =>
    withSystem((...known) => describeRaster({ ...grid, type }, ...known, shown), options, stated),
  );
};

const openRaw: Opener = async (opening) => {
  const { file, options, stated, signal } = opening;
  const isHgt = options.format ? options.format === "hgt" : /\.hgt$/i.test(options.name);
  const rows = isHgt ? hgtLayout(file, options) : await rawLayout(file, options, stated.layout, signal);
  if (!rows) return undefined;
  const header = {
    width: rows.width,
    rows: rows.rows,
    type: rows.type,
    nodata: NaN,
    scale: 1,
    offset: 0,
    isPoint: true,
  };
  const given = { ...options, format: isHgt ? "hgt" : "raw" } as const;
  return plainContents(byOffset(file, rows), 0, opening, (shown) =>
    withSystem((...known) => describeRaster(header, ...known, shown), given, stated),
  );
};

function ascCells(
  file: SheetFile,
  field: Description,
  conversion: Conversion,
  { decimalComma, onNote }: SheetOptions,
): Cells {
  return oneCell(field, async ({ pool, signal }) =>
    pool.perform(ascJob(await file.whole(signal), conversion, decimalComma), signal, onNote),
  );
}

/** Text has no windows, but its header gives its place, and a job can read the rest. */
const openAsc: Opener = async ({ file, start, options, stated }) => {
  // Its reader explains a header that is at fault, or finds one that lies further in.
  const field = await withSystem((...known) => describeAsc(start, ...known), options, stated).catch(
    (error: unknown) => {
      if ((error as TerraneError).code !== "grid_corrupt") throw error;
    },
  );
  const conversion = field?.conversion;
  if (!field || !conversion) return undefined;
  return { field, levels: [ascCells(file, field, conversion, options)], flips: conversion };
};

export const OPENERS: Partial<Record<FormatName, Opener>> = {
  tiff: openTiff,
  bil: openBil,
  raw: openRaw,
  asc: openAsc,
};
