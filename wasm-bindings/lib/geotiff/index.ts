/** "terrane/geotiff". The geotiff package decodes the file, and the core makes heights of its samples. */
import { locating, TerraneError } from "../error.js";
import { IMPORT_OPTIONS, importArgs, naming, type ImportOptions } from "../import/options.js";
import { call } from "../runtime/call.js";
import { choice, integer, knownOptions, toBytes } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { readField } from "../runtime/values.js";
import type { Bytes, Heightfield } from "../types.js";
import { placeArgs, scaleArgs } from "./metadata.js";
import { openTiff } from "./rasters.js";
import { chooseBands, sampleArgs } from "./samples.js";
import { checkStructure } from "./structure.js";

/** Options of `readGeoTiff`. What is left out comes from the file if it says, and is otherwise guessed with a note. */
export interface ReadGeoTiffOptions extends ImportOptions {
  /** The band that holds the heights, from 1. Needed only where there are several. */
  band?: number;
  /** The encoding of an RGB image. Default: told from the content. */
  format?: "terrain-rgb" | "terrarium";
}

async function decode(bytes: Uint8Array, options: ReadGeoTiffOptions): Promise<Argument[]> {
  call("expect_tiff", [bytes]);
  const tiff = await openTiff(bytes);
  const image = await tiff.getImage();
  await checkStructure(image, bytes.length);
  const bands = await chooseBands(image, options);
  return [
    ...(await sampleArgs(tiff, image, bands, bytes.length)),
    ...(await scaleArgs(image, bands.heights[0] ?? 0)),
    ...(await placeArgs(image)),
  ];
}

/** Reads the first image of a GeoTIFF, or of a plain TIFF. Samples with no data become holes. */
export async function readGeoTiff(bytes: Bytes, options: ReadGeoTiffOptions = {}): Promise<Heightfield> {
  const { band, format } = knownOptions(options, ["band", "format", ...IMPORT_OPTIONS]);
  if (band !== undefined) integer(band, "band");
  if (format !== undefined) choice(format, "format", ["terrain-rgb", "terrarium"]);
  const known = importArgs(options);
  const named = naming(options);
  const decoded = await decode(toBytes(bytes, "bytes"), options).catch((cause: unknown) => {
    if (cause instanceof TerraneError) throw new TerraneError(cause.code, named(cause.message));
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new TerraneError("tiff_corrupt", named(`The TIFF is damaged, and cannot be decoded: ${reason}`), {
      cause,
    });
  });
  return locating(() => readField(call("decoded_read", [...known, ...decoded], options)), named);
}
