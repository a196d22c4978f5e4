import type { MapTile, MapTiler, MapTilerOptions, Rect } from "terrane";

/** The part of the `maplibre-gl` module that is used. The adapter imports nothing from it. */
export interface MapLibreModule {
  addProtocol(
    name: string,
    load: (request: { url: string }, controller: AbortController) => Promise<{ data: ImageBitmap }>,
  ): void;
  removeProtocol(name: string): void;
}

/** The part of a MapLibre `Map` that is used. */
export interface MapLibreMap {
  getStyle(): { sources: Record<string, object> } | undefined;
  isSourceLoaded(id: string): boolean;
  refreshTiles(id: string, tiles?: MapTile[]): void;
}

/** Options of `createDemSource`. Here the default `encoding` is `"terrarium"`, whose steps are finer. */
export interface DemSourceOptions extends MapTilerOptions {
  /** The scheme of its URLs, for a style that names `NAME://{z}/{x}/{y}` itself. Default: one that is not in use. */
  protocol?: string;
}

/** A MapLibre source specification. */
export interface DemSpecification {
  type: "raster-dem";
  tiles: string[];
  encoding: "mapbox" | "terrarium";
  tileSize: number;
  minzoom: number;
  maxzoom: number;
  bounds?: [number, number, number, number];
  attribution?: string;
}

/** A terrain that is being served to MapLibre. */
export interface DemSource {
  /** For `map.addSource` or a style's `sources`, as often as wanted. */
  readonly specification: DemSpecification;
  /** What makes its tiles. It has the `tileJson`, and converts between the map's degrees and the terrain's metres. */
  readonly tiler: MapTiler;
  /** Has a map follow changes to the terrain, in all its sources that use this one. Returns what stops that. */
  attach(map: MapLibreMap): () => void;
  /** Call it after changing heights or holes, in `rect` or anywhere. An editor's changes need no call. */
  refresh(rect?: Rect): void;
  /** Removes the protocol, and stops all work. Remove the map's sources first. It is safe to repeat. */
  dispose(): void;
}
