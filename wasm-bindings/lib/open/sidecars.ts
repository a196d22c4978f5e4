/** The files beside a heightmap that say what it does not. */
import { lengthNamed } from "../../glue/crs/system.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { decodeText } from "../../glue/runtime/text.js";
import type { Fetcher } from "../io/fetcher.js";
import { isHeld, unescaped } from "../io/files.js";
import { StatusError } from "../io/response.js";
import type { FormatName } from "./formats.js";

/** The bytes of the file beside a terrain's own that has the name made by `rename`; undefined if there is none. */
export type Beside = (rename: (name: string) => string) => Promise<Uint8Array | undefined>;

export interface Sidecars {
  crs?: string;
  nodata?: number;
  scaling?: [scale: number, offset: number];
  /** Metres in the unit of the heights. */
  heightUnit?: number;
  /** GDAL's six numbers: the corner's easting, its change along a row and a column, and the same of the northing. */
  transform?: number[];
}

const MOST_SIDECAR_BYTES = 16 << 20;

/** Of a file that need not be there. S3 answers 403 for one that is not. */
export const isAbsent = (error: unknown): boolean =>
  error instanceof StatusError ? error.status === 403 : (error as TerraneError).code === "not_found";

/** Finds sidecars in the folder of a URL. Bytes have none. */
export function besideUrl(
  url: URL | undefined,
  { fetcher, signal }: { fetcher: Fetcher; signal: AbortSignal },
): Beside {
  return async (rename) => {
    if (!url || !/^(file|https?):$/.test(url.protocol)) return undefined;
    let wanted: URL = Object.assign(new URL(url), { pathname: rename(url.pathname) });
    if (isHeld(url)) {
      // They may have come from a file system that ignores case.
      const name = unescaped(wanted.pathname.replace(/.*\//, "")).toLowerCase();
      const entry = (await fetcher.filesAt(url).list(new URL(".", url))).find(
        (each) => each.name.toLowerCase() === name,
      );
      if (entry) wanted = new URL(encodeURIComponent(entry.name), url);
    }
    try {
      return (await fetcher.fetch(wanted, signal, MOST_SIDECAR_BYTES)).bytes;
    } catch (error) {
      if (isAbsent(error)) return undefined;
      throw error;
    }
  };
}

const ENTITIES: Partial<Record<string, string>> = { quot: '"', apos: "'", lt: "<", gt: ">", amp: "&" };

/** Some servers answer any path with their home page. */
async function textOf(beside: Beside, ...renames: ((name: string) => string)[]): Promise<string> {
  for (const rename of renames) {
    const bytes = await beside(rename);
    const text = bytes && decodeText(bytes).trim();
    if (text && !/^<(!doctype )?html/i.test(text)) return text;
  }
  return "";
}

function elementIn(xml: string, name: string, attribute = ""): string | undefined {
  const content = new RegExp(`<${name}\\b[^>]*${attribute}[^>]*>(.*?)</${name}>`, "s").exec(xml)?.[1];
  return content?.trim();
}

/** GDAL keeps there what a format cannot hold, and what was set in a file that it could not change. */
function readAuxiliary(xml: string, band: number): Sidecars {
  const own = elementIn(xml, "PAMRasterBand", `band="${band}"`) ?? "";
  const numbersIn = (text: string, name: string, count: number): number[] | undefined => {
    const content = elementIn(text, name);
    const values = content?.split(",").map(Number);
    // A value for no data may be NaN or infinite, and those are holes in any case.
    if (!values || /^[-+]?(nan|inf)/i.test(content ?? "")) return undefined;
    if (values.length === count && values.every(Number.isFinite)) return values;
    throw new TerraneError(
      "grid_corrupt",
      `The .aux.xml file has ${JSON.stringify(content)} as its ${name}.`,
    );
  };
  const [nodata, scale, offset] = ["NoDataValue", "Scale", "Offset"].map(
    (name) => numbersIn(own, name, 1)?.[0],
  );
  return {
    crs: elementIn(xml, "SRS")?.replace(/&(\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity),
    nodata,
    scaling: (scale ?? offset) === undefined ? undefined : [scale ?? 1, offset ?? 0],
    heightUnit: lengthNamed(elementIn(own, "UnitType") ?? ""),
    transform: numbersIn(xml, "GeoTransform", 6),
  };
}

export async function readSidecars(beside: Beside, format: FormatName, band = 1): Promise<Sidecars> {
  if (format !== "tiff" && format !== "asc") return {};
  const renamed = (ending: string) => (name: string) => name.replace(/(\.\w+)?$/, ending);
  const [xml, prj] = await Promise.all([
    textOf(beside, (name) => `${name}.aux.xml`),
    format === "asc" ? textOf(beside, renamed(".prj"), renamed(".PRJ")) : "",
  ]);
  const { crs, nodata, ...rest } = readAuxiliary(xml, band);
  // As in GDAL, the header of an ESRI grid has the last word on its voids.
  return { ...rest, crs: prj || crs || undefined, nodata: format === "tiff" ? nodata : undefined };
}
