/** The formats that can be read: how each is told, and the options that it takes. */
import { sniffJson } from "../../glue/descriptor/sniff.js";
import { IMPORT_OPTIONS, LAYOUT_OPTIONS, type ReadHeightmapOptions } from "../../glue/image/options.js";
import { detectFormat, type FileFormat } from "../../glue/image/read.js";
import { CONTENT_OPTIONS } from "./pyramid/pyramid.js";
import { isManifest, WORLD_NAME } from "./world/signature.js";

export interface Format {
  kind: "heightmap" | "asset" | "descriptor" | "pyramid" | "world";
  /** As in "band is only for …". */
  noun: string;
  /** Besides those that every format takes. */
  options: readonly string[];
}

/** Those that some heightmap takes. */
export const HEIGHTMAP_OPTIONS = [...IMPORT_OPTIONS, ...LAYOUT_OPTIONS, "band", "overlap", "scheme"] as const;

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
const GRID = HEIGHTMAP.filter((name) => !["format", "rgbBase", "rgbInterval"].includes(name));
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
  picture: {
    kind: "heightmap",
    noun: "an EXR, JPEG, BMP, TGA or PGM image",
    options: [...HEIGHTMAP, "band"],
  },
  xyz: { kind: "heightmap", noun: "XYZ text", options: [...GRID, "decimalComma"] },
  bil: { kind: "heightmap", noun: "samples with an .hdr file", options: [...GRID, "band"] },
  dted: { kind: "heightmap", noun: "DTED", options: GRID },
  terragen: { kind: "heightmap", noun: "a Terragen terrain", options: GRID },
  /** It also takes those of its tiles. */
  build: { kind: "heightmap", noun: "a tiled build", options: ["overlap", "scheme"] },
  terrane: ASSET,
  json: ASSET,
  descriptor: { kind: "descriptor", noun: "a descriptor", options: ["region", "skipDamaged"] },
  pyramid: { kind: "pyramid", noun: "a pyramid", options: PYRAMID },
  world: { kind: "world", noun: "a world", options: ["rect", "level", "maxResolution"] },
} as const satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

const READ_AS: Record<FileFormat, FormatName> = {
  png: "image",
  webp: "image",
  "terrain-rgb": "image",
  terrarium: "image",
  gsi: "image",
  custom: "image",
  exr: "picture",
  jpeg: "picture",
  bmp: "picture",
  tga: "picture",
  pgm: "picture",
  xyz: "xyz",
  bil: "bil",
  dted: "dted",
  terragen: "terragen",
  raw: "raw",
  hgt: "raw",
  asc: "asc",
  tiff: "tiff",
  terrane: "terrane",
  json: "json",
  descriptor: "descriptor",
  tilejson: "pyramid",
  pmtiles: "pyramid",
  mbtiles: "pyramid",
};

/** The names of samples that lack a header, and have one in an .hdr file. */
export const HEADED_NAME = /\.(bil|bip|bsq|flt)$/i;
const RAW_NAME = /\.(raw|r8|r16|r32|f32|hgt)$/i;

/**
 * The names that terrains have, the likeliest first. Downloads come with read-me files, previews and metadata, so one
 * counts only where there is no file with an earlier one.
 */
export const TERRAIN_NAMES = [
  /\.(terrane|pmtiles|mbtiles|tiff?|asc|hgt|raw|r8|r16|r32|f32|png|webp|exr|pgm|xyz|bil|bip|bsq|flt|dt[0-2]|ter)(\.gz)?$/i,
  /\.(bmp|tga|dem|img|bt|gpkg|grd|nc)$/i,
  /\.(jpe?g|csv|dat|bin)$/i,
  /\.json$/i,
];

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
  if (isManifest(start)) return "world";
  const shown = detectFormat(start, { name });
  if (shown && ["tiff", "terrane", "descriptor", "pyramid"].includes(READ_AS[shown])) return READ_AS[shown];
  // An encoding says nothing of the file that holds the colours.
  if (shown && READ_AS[shown] === "picture" && given && READ_AS[given] === "image") return "picture";
  if (given) return READ_AS[given];
  if ((shown ?? "raw") === "raw" && /\.(xyz|csv)$/i.test(name)) return "xyz";
  // A damaged file is best explained by the reader that its name points to.
  if (!shown && /\.terrane$/i.test(name)) return "terrane";
  if (!shown && WORLD_NAME.test(name)) return "world";
  if (shown ? shown !== "json" : !/\.json$/i.test(name)) return READ_AS[shown ?? "raw"];
  // Samples may begin with a brace.
  if (shown && width !== undefined) return "raw";
  const kind = sniffJson(await whole());
  return kind === "asset" ? "json" : kind === "heights" || kind === "tiles" ? "pyramid" : "descriptor";
}

const PACKINGS = [
  ["zip", "PK\x03\x04", /\.zip$/i],
  ["gzip", "\x1f\x8b\x08", /\.gz$/i],
] as const;

/** The samples of a RAW file may begin with anything, so nothing may point to one. */
export function packingOf(start: Uint8Array, { name, format, width }: Hints): "zip" | "gzip" | undefined {
  const head = String.fromCharCode(...start.subarray(0, 4));
  const mayBeRaw =
    width !== undefined || (format !== undefined && READ_AS[format] === "raw") || RAW_NAME.test(name);
  return PACKINGS.find(
    ([, signature, ending]) => head.startsWith(signature) && (ending.test(name) || !mayBeRaw),
  )?.[0];
}
