/** Tells how a raster is read from a few of its cells, where all of them would be too many. */
import { samplesJob, type Cell } from "../../../glue/codecs/blocks.js";
import { measureHeightfield } from "../../../glue/field.js";
import { readDecoded } from "../../../glue/image/decoded.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Note, Rect } from "../../../glue/runtime/types.js";
import { joined } from "../../io/joined.js";
import { Pool } from "../../workers/pool.js";
import { cellAt, type Layout } from "../cells.js";
import type { TiffImage } from "../geotiff/image.js";
import type { Statement } from "../geotiff/read.js";
import { readOpacity, type Bands } from "../geotiff/samples.js";
import type { SheetOptions } from "./types.js";

interface Judging {
  options: SheetOptions;
  signal: AbortSignal;
  isRemote: boolean;
}

/** Up to five along the diagonals, since any one may be all sea. */
export function someCells(layout: Layout): Rect[] {
  const cells = [
    [3, 3],
    [1, 1],
    [5, 1],
    [1, 5],
    [5, 5],
  ].map(([x = 0, z = 0]) =>
    cellAt(layout, Math.floor((layout.width * x) / 6), Math.floor((layout.rows * z) / 6)),
  );
  return [...new Map(cells.map((cell) => [`${cell.x0} ${cell.z0}`, cell])).values()];
}

/**
 * Shows some cells of a colour TIFF to the reader of whole images, which refuses a picture.
 * @returns Their pixels if they are in an RGB encoding, the bands to read if they are grey, and nothing if it is better read whole.
 */
export async function sortColors(
  image: TiffImage,
  { bands, header }: Statement,
  { options: { name, onNote }, signal, isRemote }: Judging,
): Promise<Cell | Bands | undefined> {
  const [rects, pool, channels] = [someCells(image), new Pool(), bands.heights.length];
  const count = rects.reduce((sum, rect) => sum + widthOf(rect) * rowsOf(rect), 0);
  if (2 * count > image.width * image.rows) return undefined;
  const pieces: Uint8Array[] = [];
  for (const rect of rects)
    pieces.push(await pool.perform(samplesJob(await image.cell(rect, bands.heights, signal)), signal));
  // The reader compares only neighbours along a row, so they need not keep their shape.
  const side = Math.floor(Math.sqrt(count));
  const values = joined(pieces).subarray(0, (side ** 2 * channels * Number(/\d+/.exec(image.type))) / 8);
  const { type, nodata } = header;
  const shown = {
    width: side,
    rows: side,
    type,
    nodata,
    scale: 1,
    offset: 0,
    isPoint: true,
    values,
    channels,
    opacity: null,
  };
  const notes: Note[] = [];
  const field = readDecoded(shown, { name, onNote: (note) => notes.push(note) }, {});
  const asGrey = notes.find(({ code }) => code === "read_as_grey");
  if (!asGrey) {
    const coding = {
      width: side,
      rows: side,
      channels,
      bits: 8,
      numbers: image.coding.numbers,
      isBigEndian: false,
    };
    const lengths = Uint32Array.of(values.length);
    return { coding, width: side, rows: side, stored: values, lengths, bands: [0, 1, 2], hasPlanes: false };
  }
  const { min, max } = measureHeightfield(field);
  if (min === max) {
    // The margin of an encoded image is black or white too.
    if (!isRemote) return undefined;
    throw new TerraneError(
      "ambiguous_input",
      "The parts of the image that were looked at are blank, so they do not show how its colours hold heights.",
      { advice: "Set {format} or {band} to say how." },
    );
  }
  onNote?.(asGrey);
  const alpha = bands.alpha ?? bands.heights[3];
  // Some programs leave an alpha channel that they do not use at 0.
  for (const rect of alpha === undefined ? [] : rects)
    if ((await readOpacity({ layout: image, band: alpha ?? 0 }, rect, pool, signal)).includes(1))
      return { heights: [0], alpha };
  return { heights: [0] };
}
