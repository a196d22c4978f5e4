/** Between a terrain's coordinate system and the Web Mercator square. */
import type { Converter } from "proj4";
import { TerraneError } from "../../error.js";
import { describe } from "../../runtime/checks.js";
import { EQUATOR, toDegrees, toMap, type Pair } from "../geography.js";

/** Both give NaN for a point that has no counterpart. */
export interface Projection {
  fromMap(u: number, v: number): Pair;
  toMap(east: number, north: number): Pair;
  /** Longitudes run on past the antimeridian, and do not start again. */
  isEndless: boolean;
}

const DEGREES: Projection = { fromMap: toDegrees, toMap, isEndless: true };
const MERCATOR: Projection = {
  fromMap: (u, v) => [(u - 0.5) * EQUATOR, (0.5 - v) * EQUATOR],
  toMap: (east, north) => [east / EQUATOR + 0.5, 0.5 - north / EQUATOR],
  isEndless: true,
};

/** WGS 84, and the datums within a few metres of it: ETRS89, NAD83, GDA, NZGD2000, JGD, SIRGAS and CGCS2000. */
const DEGREE_CODES = [4326, 4979, 4258, 4269, 4617, 6318, 4283, 7844, 4167, 4612, 6668, 4674, 4490];
const MERCATOR_CODES = [3857, 3785, 900913];
/** On the same datums. */
const UTM_CODES: [first: number, last: number, firstZone: number, isSouth?: true][] = [
  [32601, 32660, 1],
  [32701, 32760, 1, true],
  [25828, 25838, 28],
  [26901, 26923, 1],
  [6328, 6329, 59],
  [6330, 6348, 1],
  [28348, 28358, 48, true],
  [7846, 7859, 46, true],
];

function unknown(crs: string, fault: string, cause?: unknown): TerraneError {
  return new TerraneError(
    "unknown_crs",
    `The coordinate system ${describe(crs)} ${fault}. Set crs to its proj4 string, which \`projinfo -o PROJ ` +
      `${/^epsg:\d+$/i.test(crs) ? crs : "EPSG:CODE"}\` prints, or warp the file to EPSG:4326 first.`,
    { cause },
  );
}

function utmDefinition(code: number): string | undefined {
  const zones = UTM_CODES.find(([first, last]) => code >= first && code <= last);
  return zones && `+proj=utm +zone=${code - zones[0] + zones[2]}${zones[3] ? " +south" : ""} +datum=WGS84`;
}

/** proj4 throws for some points outside a projection, and gives no numbers for others. */
function attempt(convert: () => number[] | null): Pair {
  try {
    const [first = NaN, second = NaN] = convert() ?? [];
    if (Number.isFinite(first) && Number.isFinite(second)) return [first, second];
  } catch {
    // As for no numbers.
  }
  return [NaN, NaN];
}

export async function projectionOf(crs: string): Promise<Projection> {
  const code = Number(/^epsg:(\d+)$/i.exec(crs.trim())?.[1]);
  if (DEGREE_CODES.includes(code)) return DEGREES;
  if (MERCATOR_CODES.includes(code)) return MERCATOR;
  const { default: proj4 } = await import("proj4").catch((cause: unknown) => {
    throw unknown(crs, 'needs the package "proj4", which could not be imported', cause);
  });
  let converter: Converter;
  try {
    // A program may have given proj4 more codes.
    converter = proj4("EPSG:4326", utmDefinition(code) ?? (code ? `EPSG:${code}` : crs));
  } catch (cause) {
    throw unknown(crs, code ? "is not degrees, Web Mercator or UTM" : "is not one that proj4 reads", cause);
  }
  return {
    fromMap: (u, v) => attempt(() => converter.forward(toDegrees(u - Math.floor(u), v))),
    toMap: (east, north) => toMap(...attempt(() => converter.inverse([east, north]))),
    isEndless: false,
  };
}
