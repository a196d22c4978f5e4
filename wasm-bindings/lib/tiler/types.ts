import type { GeoBounds, LonLat } from "../../glue/pyramid/types.js";
import type { OpenSourceOptions } from "../source/types.js";

/** Options of `createMapTiler`. */
export interface MapTilerOptions extends OpenSourceOptions {
  /** Where the outermost samples lie, in degrees or in the units of `crs`. Default: the terrain's `geo`. */
  bounds?: Readonly<GeoBounds>;
  /** An EPSG code, a proj4 string or WKT: the system of `bounds`, or else in place of `geo.crs`. */
  crs?: string;
  /** In place of `bounds`: puts the terrain's middle there, at its true size and with north up. */
  center?: LonLat;
  /** Default: `"terrain-rgb"`, in steps of 0.1 m. Terrarium's are 1/256 m. */
  encoding?: "terrain-rgb" | "terrarium";
  /** Of the tiles' files. WebP is lossless, smaller and slower to make. Quantized meshes are for Cesium. Default: `"png"`. */
  tileFormat?: "png" | "webp" | "quantized-mesh";
  /** For quantized meshes: metres that are added to every height, such as the geoid's above the ellipsoid. Default: 0. */
  heightOffset?: number;
  /** For quantized meshes: metres that the deepest zoom may be from its samples. Default: a sixteenth of a cell. */
  maxError?: number;
  /**
   * Rounds heights to steps of at most this many metres, which makes tiles much smaller. `"auto"` takes 1 m where a pixel
   * is 38 m wide at the equator or wider, and half as much at each deeper zoom. Default: the encoding's own step.
   */
  precision?: number | "auto";
  /** Pixels along a tile's side: a power of two from 64 to 1024. Default: 512, or a pyramid's own; 128 for quantized meshes. */
  tileSize?: number;
  /** Default: 0; for a descriptor or a pyramid, the first zoom at which a tile keeps to `maxChunks`. */
  minZoom?: number;
  /** Up to 24. Default: the first zoom at which a pixel is no larger than a cell, anywhere in the terrain. */
  maxZoom?: number;
  /**
   * Whether sheets that are coarser than the finest end at the zoom that keeps their own detail, or go to `maxZoom`.
   * Default: `"deep"`, which every map can show; `"shallow"` for quantized meshes.
   */
  coarseSheets?: "shallow" | "deep";
  /** Metres in holes and outside the terrain. Default: enclosed voids are filled from their neighbours, and the rest is 0. */
  fill?: number;
  /** About the most chunks of a descriptor, or tiles of a pyramid, that one map tile may need. Default: 256. */
  maxChunks?: number;
  /** For the TileJSON. Default: a pyramid's own. */
  name?: string;
  /** For the TileJSON. Maps show it as HTML. Default: a pyramid's own. */
  attribution?: string;
}

/** TileJSON 3.0.0, with the two keys that MapLibre reads besides, and one for the validator. */
export interface DemTileJson {
  /** The version of the format. */
  tilejson: "3.0.0";
  /** A title. */
  name?: string;
  /** The credit, which maps show as HTML. */
  attribution?: string;
  /** One URL template, relative to the TileJSON. */
  tiles: string[];
  /** Rows count from the north. */
  scheme: "xyz";
  /** `"mapbox"` is Terrain-RGB. */
  encoding: "mapbox" | "terrarium";
  /** Pixels along a tile's side. */
  tileSize: number;
  /** The metres to which heights are rounded, for each zoom from 0. Absent unless the option `precision` or a pyramid as the terrain gives them. */
  precision?: number[];
  /** The lowest zoom that has tiles. */
  minzoom: number;
  /** The deepest. */
  maxzoom: number;
  /** A terrain that crosses the date line has all longitudes. */
  bounds: GeoBounds;
  /** The terrain's middle, and a zoom at which it is about one tile wide. */
  center: [lon: number, lat: number, zoom: number];
}
