/** Which files of a folder, a zip or a glob are sheets. Downloads come with masks, previews and metadata. */
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Fetcher } from "../../io/fetcher.js";
import { TERRAIN_NAMES } from "../formats.js";
import { ASIDE, SAYS_OTHERWISE } from "../main-file.js";
import { isManifestPath } from "../world/keys.js";

/** A name counts only where there is no file with an earlier one. */
const SHEET_NAMES = [
  /\.((tiff?|asc|hgt|xyz|bil|bip|bsq|flt|dt[0-2])(\.gz)?|zip)$/i,
  ...TERRAIN_NAMES.slice(0, -1),
  /\.vrt$/i,
  /\.txt$/i,
];
/** What GDAL and agencies put beside a sheet, besides the sidecars that are read. */
const METADATA = /\.(ovr|msk|rrd|aux|xml|gml|kml|pdf|html?|md5|sha\d*|shp|shx|dbf|cpg)$/i;
/** The last word of a name, as in the N50_E006_DEM.tif and N50_E006_WBM.tif of Copernicus, ASTER and ALOS. */
const LAST_WORD = /^(.*)[_-]([a-z]+)\.[\w.]+$/i;

export const isAside = (path: string): boolean => ASIDE.test(path) || METADATA.test(path);

/** The paths of the files in a folder and in those within it, in the order of their names. Links to folders are not followed. */
export async function pathsUnder(fetcher: Fetcher, folder: URL): Promise<string[]> {
  const files = fetcher.filesAt(folder);
  const paths: string[] = [];
  for (const { name, kind } of await files.list(folder)) {
    const url = new URL(encodeURIComponent(name), folder);
    if (name.startsWith(".") || name === "__MACOSX") continue;
    if (kind === "folder")
      for (const path of await pathsUnder(fetcher, new URL(`${url.href}/`))) paths.push(`${name}/${path}`);
    else if (kind === "file" || (kind === "link" && !fetcher.isFolder(url))) paths.push(name);
  }
  return paths;
}

/** @returns The sheets, and the rasters beside them that hold something else. */
export function sheetsAmong(paths: readonly string[]): [sheets: string[], others: string[]] {
  const shown = paths.filter((path) => !isAside(path));
  const named =
    SHEET_NAMES.map((name) => shown.filter((path) => name.test(path))).find(({ length }) => length > 0) ?? [];
  // Its tiles would pass for RAW samples.
  if (named.some(isManifestPath))
    throw new TerraneError("unknown_format", "Expected sheets, but found the files of a world.", {
      advice: "Open the world by itself.",
    });
  const partsOf = (path: string): string[] =>
    LAST_WORD.exec(path.replace(/.*\//, "").toLowerCase())?.slice(1) ?? [];
  const heights = new Map<string, { word: string; path: string }>();
  for (const path of named) {
    const [stem = "", word = ""] = partsOf(path);
    if (!/^d[est]m$/.test(word)) continue;
    const other = heights.get(stem) ?? { word, path };
    if (other.word !== word)
      throw new TerraneError(
        "ambiguous_input",
        `${other.path} and ${path} seem to be two models of the same ground.`,
        {
          advice: `Choose one with a glob, such as "*${path.slice(path.toLowerCase().lastIndexOf(word))}".`,
        },
      );
    heights.set(stem, other);
  }
  const isOther = (path: string): boolean => {
    const [stem = "", word] = partsOf(path);
    return SAYS_OTHERWISE.test(path) || (heights.get(stem)?.word ?? word) !== word;
  };
  const sheets = named.filter((path) => !isOther(path));
  return sheets.length > 0 ? [sheets, named.filter(isOther)] : [named, []];
}
