/** Reads heightmaps. Samples never pass through a canvas: gamma, colour profiles and alpha change none of them. */
import { locating } from "../error.js";
import { isArchive } from "../pyramid/archive.js";
import { call } from "../runtime/call.js";
import { knownOptions, text, toBytes } from "../runtime/checks.js";
import { decodeText } from "../runtime/text.js";
import { readField } from "../runtime/values.js";
import { MOST_DESCRIPTOR_BYTES } from "../tiles/limits.js";
import type { Bytes, Heightfield } from "../types.js";
import { FORMATS, IMPORT_OPTIONS, importArgs, naming, type ReadHeightmapOptions } from "./options.js";

export type { ImportOptions, ReadHeightmapOptions } from "./options.js";

/**
 * `"png"` and `"webp"` are images in no RGB encoding, `"descriptor"` what is meant as one, valid or not. `"tilejson"` and
 * `"pmtiles"` lead to a tile pyramid, and `"json"` is any other JSON object. Later releases may know more.
 */
export type FileFormat = NonNullable<(typeof FORMATS)[number]> | "descriptor" | "tilejson" | "pmtiles";

/** Either key is enough, so that a fault in the other is reported by the descriptor's own reader. */
const DESCRIPTOR_KEY = /[{,]\s*["']?(format["']?\s*:\s*["']molen\\?\/terrain|heightUrl["']?\s*:)/;

const TILEJSON_KEY = /[{,]\s*"(tilejson"\s*:|tiles"\s*:\s*\[\s*")/;

function kindOfJson(json: Uint8Array): FileFormat {
  const start = decodeText(json.subarray(0, MOST_DESCRIPTOR_BYTES));
  return DESCRIPTOR_KEY.test(start) ? "descriptor" : TILEJSON_KEY.test(start) ? "tilejson" : "json";
}

/** The format of a file by its content, and failing that by its name; or null. It decodes a colour image to tell. */
export function detectFormat(bytes: Bytes, options: { name?: string } = {}): FileFormat | null {
  const { name = "" } = knownOptions(options, ["name"]);
  const file = toBytes(bytes, "bytes");
  if (isArchive(file)) return "pmtiles";
  const format = FORMATS[call("detect_format", [file, text(name, "name")]).number()] ?? null;
  return format === "json" ? kindOfJson(file) : format;
}

/** Reads a grey PNG or WebP, Terrain-RGB, Terrarium, RAW, an SRTM .hgt or an ESRI .asc. Samples with no data become holes. */
export function readHeightmap(bytes: Bytes, options: ReadHeightmapOptions = {}): Heightfield {
  knownOptions(options, ["format", "width", "sampleType", "byteOrder", "decimalComma", ...IMPORT_OPTIONS]);
  const args = [...importArgs(options), toBytes(bytes, "bytes")];
  return locating(() => readField(call("heightmap_read", args, options)), naming(options));
}
