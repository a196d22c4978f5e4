/** Reads a heightmap of any format, with its sidecars and its coordinate system. */
import { inUnit } from "../../glue/crs/system.js";
import type { ReadHeightmapOptions } from "../../glue/image/options.js";
import { decodeHeightmap } from "../../glue/image/read.js";
import { describe } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { Heightfield } from "../../glue/runtime/types.js";
import { loadSystems } from "./crs/load.js";
import type { Found } from "./found.js";
import type { ReadGeoTiffOptions } from "./geotiff/read.js";
import { besideUrl, readSidecars, type Sidecars } from "./sidecars.js";

async function readPlaced(
  bytes: Uint8Array,
  options: ReadHeightmapOptions,
  beside: Sidecars,
): Promise<Heightfield> {
  const { crs = beside.crs, groundUnit, size } = options;
  const { scaling, heightUnit } = beside;
  if (!crs)
    return decodeHeightmap(bytes, options, { scaling, system: { vertical: inUnit(undefined, heightUnit) } });
  const { resolve, nameOfSidecar, allowForScale } = await loadSystems();
  const [system, isGiven] = [resolve(crs), options.crs !== undefined];
  if (!system && !groundUnit) {
    const fault = `The coordinate system ${describe(crs)}${isGiven ? "" : ", in the file beside it,"} is not a known code, WKT or a proj4 string`;
    throw new TerraneError("unknown_crs", `${fault}.`, {
      file: options.name,
      advice: "Set {crs} or {groundUnit}.",
    });
  }
  const name = isGiven ? crs : nameOfSidecar(crs);
  const vertical =
    (isGiven ? system?.vertical : undefined) ?? inUnit(resolve(beside.crs ?? "")?.vertical, heightUnit);
  const field = decodeHeightmap(
    bytes,
    { ...options, crs: name },
    { scaling, system: { ...system, vertical } },
  );
  return system && size === undefined ? allowForScale(field, system) : field;
}

/** @param options Only those that its format takes. */
export async function readHeights(
  found: Found,
  options: ReadHeightmapOptions & { band?: number },
): Promise<Heightfield> {
  const [bytes, stated] = await Promise.all([
    found.bytes(),
    readSidecars(besideUrl(found.url, found.reach), found.readAs, options.band),
  ]);
  const { name = found.name, nodata = stated.nodata } = options;
  const all = { ...options, name, nodata };
  if (found.readAs !== "tiff") return readPlaced(bytes, all, stated);
  const { readTiff } = await import("./geotiff/read.js");
  return readTiff(bytes, all as ReadGeoTiffOptions, stated);
}
