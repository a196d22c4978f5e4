import type { ReadHeightmapOptions } from "../../import/options.js";
import type { TileSourceOptions } from "../../tiles/supply.js";

/** A tile of a Web Mercator pyramid. `y` counts from the north. */
export interface MapTile {
  z: number;
  x: number;
  y: number;
}

/** Options of `createMapTiler`. */
export interface MapTilerOptions extends TileSourceOptions {
  /** Where the outermost samples lie, in degrees or in the units of `crs`. Default: the terrain's `geo`. */
  bounds?: readonly [west: number, south: number, east: number, north: number];
  /** An EPSG code, a proj4 string or WKT: the system of `bounds`, or else in place of `geo.crs`. */
  crs?: string;
  /** In place of `bounds`: puts the terrain's middle there, at its true size and with north up. */
  center?: readonly [longitude: number, latitude: number];
  /** Default: `"terrain-rgb"`, in steps of 0.1 m. Terrarium's are 1/256 m. */
  encoding?: "terrain-rgb" | "terrarium";
  /** Pixels along a tile's side: a power of two from 64 to 1024. Default: 512. */
  tileSize?: number;
  /** Default: 0; for a descriptor, the first zoom at which a tile keeps to `maxChunks`. */
  minZoom?: number;
  /** Up to 24. Default: the first zoom at which a pixel is no larger than a cell. */
  maxZoom?: number;
  /** Metres in holes and outside the terrain. Default: holes are filled from their neighbours, and the outside is 0. */
  fill?: number;
  /** About the most chunks of a descriptor that one map tile may need. Default: 256. */
  maxChunks?: number;
  /** For the TileJSON. */
  name?: string;
  /** For the TileJSON. Maps show it as HTML. */
  attribution?: string;
  /** What a heightmap at a URL does not state, as for `readHeightmap`. */
  heightmap?: Omit<ReadHeightmapOptions, "onNote">;
}

/** TileJSON 3.0.0, with the two keys that MapLibre reads besides. */
export interface DemTileJson {
  tilejson: "3.0.0";
  name?: string;
  attribution?: string;
  tiles: string[];
  scheme: "xyz";
  /** `"mapbox"` is Terrain-RGB. */
  encoding: "mapbox" | "terrarium";
  tileSize: number;
  minzoom: number;
  maxzoom: number;
  /** Degrees. A terrain that crosses the antimeridian has all longitudes. */
  bounds: [west: number, south: number, east: number, north: number];
  center: [longitude: number, latitude: number, zoom: number];
}
