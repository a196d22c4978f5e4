/** The formats that can be read: how each is told, and the options that it takes. */
import { sniffJson } from "../../glue/descriptor/sniff.js";
import { IMPORT_OPTIONS, LAYOUT_OPTIONS, type ReadHeightmapOptions } from "../../glue/image/options.js";
import { detectFormat, type FileFormat } from "../../glue/image/read.js";
import { CONTENT_OPTIONS } from "./pyramid/pyramid.js";

export interface Format {
  kind: "heightmap" | "asset" | "descriptor" | "pyramid";
  /** As in "band is only for …". */
  noun: string;
  /** Besides those that every format takes. */
  options: readonly string[];
}

/** Those that some heightmap takes. */
export const HEIGHTMAP_OPTIONS = [...IMPORT_OPTIONS, ...LAYOUT_OPTIONS, "band"] as const;

/** Those of `readTerrain` that every format takes. */
export const COMMON_OPTIONS = [
  "name",
  "fetch",
  "signal",
  "workers",
  "createWorker",
  "onNote",
  "onProgress",
] as const;

const HEIGHTMAP = ["format", ...IMPORT_OPTIONS.filter((name) => name !== "name" && name !== "onNote")];
const PYRAMID = [...CONTENT_OPTIONS, "maxConcurrentLoads", "zoom", "maxResolution", "center", "skipDamaged"];
const ASSET = { kind: "asset", noun: "an asset", options: [] } as const;

export const FORMATS = {
  image: { kind: "heightmap", noun: "a PNG or a WebP", options: [...HEIGHTMAP, "decimalComma"] },
  raw: {
    kind: "heightmap",
    noun: "RAW samples",
    options: [...HEIGHTMAP, "decimalComma", "width", "sampleType", "byteOrder"],
  },
  asc: { kind: "heightmap", noun: "an ESRI grid", options: [...HEIGHTMAP, "decimalComma"] },
  tiff: { kind: "heightmap", noun: "a TIFF", options: [...HEIGHTMAP, "band"] },
  terrane: ASSET,
  json: ASSET,
  descriptor: { kind: "descriptor", noun: "a descriptor", options: ["region", "skipDamaged"] },
  pyramid: { kind: "pyramid", noun: "a pyramid", options: PYRAMID },
} as const satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

const READ_AS: Record<FileFormat, FormatName> = {
  png: "image",
  webp: "image",
  "terrain-rgb": "image",
  terrarium: "image",
  raw: "raw",
  hgt: "raw",
  asc: "asc",
  tiff: "tiff",
  terrane: "terrane",
  json: "json",
  descriptor: "descriptor",
  tilejson: "pyramid",
  pmtiles: "pyramid",
};

/** What the caller says of a file. */
export interface Hints {
  name: string;
  format?: ReadHeightmapOptions["format"];
  width?: number;
}

/** @param whole Asked for only where the file's start does not settle it. */
export async function formatOf(
  start: Uint8Array,
  whole: () => Promise<Uint8Array>,
  { name, format: given, width }: Hints,
): Promise<FormatName> {
  const shown = detectFormat(start, { name });
  if (shown && ["tiff", "terrane", "descriptor", "pyramid"].includes(READ_AS[shown])) return READ_AS[shown];
  if (given) return READ_AS[given];
  // A damaged file is best explained by the reader that its name points to.
  if (!shown && /\.terrane$/i.test(name)) return "terrane";
  if (shown ? shown !== "json" : !/\.json$/i.test(name)) return READ_AS[shown ?? "raw"];
  // Samples may begin with a brace.
  if (shown && width !== undefined) return "raw";
  const kind = sniffJson(await whole());
  return kind === "asset" ? "json" : kind === "heights" || kind === "tiles" ? "pyramid" : "descriptor";
}

/** The samples of a RAW file may begin with anything, so nothing may point to one. */
export function isZip(start: Uint8Array, { name, format, width }: Hints): boolean {
  if (String.fromCharCode(...start.subarray(0, 4)) !== "PK\x03\x04") return false;
  return /\.zip$/i.test(name) || ((format ?? width) === undefined && !/\.(raw|r8|r16|r32|hgt)$/i.test(name));
}
