/** What the import form says of a pyramid. */
import type { PyramidOptions, ReadHeightmapOptions } from "terrane";

/** Of the import options, those that a pyramid has a use for. */
export function pyramidOptions(given: ReadHeightmapOptions & PyramidOptions): PyramidOptions {
  const { format, rgbBase, rgbInterval, scheme, min, max, nodata, minZoom, maxZoom, bounds } = given;
  const named = format === "terrain-rgb" || format === "terrarium" || format === "gsi" ? format : undefined;
  const encoding = given.encoding ?? (format === "png" ? "png16" : named);
  return { encoding, rgbBase, rgbInterval, scheme, min, max, nodata, minZoom, maxZoom, bounds };
}

/** The import options, less those that only a pyramid has. */
export function heightmapOptions(given: ReadHeightmapOptions): ReadHeightmapOptions {
  const others = ["encoding", "scheme", "bounds", "minZoom", "maxZoom"];
  return Object.fromEntries(Object.entries(given).filter(([name]) => !others.includes(name)));
}
