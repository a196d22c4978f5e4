/** A MapLibre protocol that makes a terrain's tiles as the map asks for them. */
import {
  createMapTiler,
  TerraneError,
  type DemTileJson,
  type EditableTerrain,
  type Editor,
  type Heightfield,
  type MapTile,
  type MapTiler,
  type Rect,
  type TerrainLocation,
} from "terrane";
import { object, refuse } from "../checks.js";
import { disposable } from "../disposable.js";
import { Follower } from "./follower.js";
import { keyOf, PixelCache } from "./pixels.js";
import type { DemSource, DemSourceOptions, DemSpecification, MapLibreMap, MapLibreModule } from "./types.js";

type Edited = Pick<Editor<EditableTerrain>, "asset" | "subscribe">;

/** Of an edit's `changed`, those that move no ground. */
const COSMETIC = [
  "colors",
  "weights",
  "weightLayers",
  "surface",
  "layers",
  "biome",
  "biomeNames",
  "water",
  "seaLevel",
];
const MOST_REMEMBERED = 4096;

const protocols = new Set<string>();
let made = 0;

/** With a `fill`, the map asks for tiles everywhere, so that there is no step where the last one ends. */
function specificationOf({ tileJson }: MapTiler, protocol: string, isBounded: boolean): DemSpecification {
  const { encoding, tileSize, minzoom, maxzoom, bounds, attribution } = tileJson;
  return {
    type: "raster-dem",
    tiles: [`${protocol}://{z}/{x}/{y}`],
    ...{ encoding, tileSize, minzoom, maxzoom },
    ...(isBounded && { bounds: [...bounds] }),
    ...(attribution !== undefined && { attribution }),
  };
}

class ServedTerrain implements Pick<DemSource, keyof DemSource & string> {
  readonly specification: DemSpecification;
  readonly tiler: MapTiler;
  readonly #protocol: string;
  readonly #cache: PixelCache;
  /** The tiles that maps were last given, oldest first. */
  readonly #served = new Map<string, MapTile>();
  readonly #followers = new Set<Follower>();
  /** What `dispose` has still to do. */
  readonly #endings: (() => void)[] = [];

  constructor(
    maplibre: MapLibreModule,
    tiler: MapTiler,
    protocol: string,
    options: DemSourceOptions,
    editor: Edited | undefined,
  ) {
    this.specification = specificationOf(tiler, protocol, options.fill === undefined);
    this.tiler = tiler;
    this.#protocol = protocol;
    this.#cache = new PixelCache(tiler);
    const dispose = (): void => {
      this.dispose();
    };
    if (editor) this.#follow(editor);
    maplibre.addProtocol(protocol, ({ url }, { signal }) => this.#load(url, signal));
    options.signal?.addEventListener("abort", dispose);
    this.#endings.push(() => {
      options.signal?.removeEventListener("abort", dispose);
      maplibre.removeProtocol(protocol);
      protocols.delete(protocol);
      tiler.dispose();
    });
  }

  async #load(url: string, signal: AbortSignal): Promise<{ data: ImageBitmap }> {
    const [z = -1, x = 0, y = 0] = /:\/\/(\d+)\/(\d+)\/(\d+)(?:$|[.?])/.exec(url)?.slice(1).map(Number) ?? [];
    if (z < 0) refuse(url, "A tile's URL", `${this.#protocol}://{z}/{x}/{y}`);
    const { minzoom, maxzoom, tileSize } = this.tiler.tileJson;
    if (z < minzoom || z > maxzoom || Math.max(x, y) >= 2 ** z) {
      // By this status MapLibre falls back on the parent, and reports no error.
      throw Object.assign(new TerraneError("not_found", `There is no tile at ${url}.`), { status: 404 });
    }
    const tile = { z, x, y };
    this.#served.delete(keyOf(tile));
    this.#served.set(keyOf(tile), tile);
    for (const key of this.#served.keys()) {
      if (this.#served.size <= MOST_REMEMBERED) break;
      this.#served.delete(key);
    }
    const pixels = await this.#cache.get(tile, signal);
    const image = new ImageData(
      new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length),
      tileSize,
    );
    return {
      data: await createImageBitmap(image, { colorSpaceConversion: "none", premultiplyAlpha: "none" }),
    };
  }

  #follow(editor: Edited): void {
    this.#endings.push(
      editor.subscribe(({ rect, changed }, cause) => {
        if (cause !== "end" && changed.some((key) => !COSMETIC.includes(key))) this.refresh(rect);
      }),
    );
  }

  attach(map: MapLibreMap): () => void {
    if (this.#endings.length === 0)
      throw new TerraneError("disposed", "This DemSource was disposed of. Create a new one.");
    if (typeof (map as Partial<MapLibreMap> | undefined)?.refreshTiles !== "function")
      refuse(map, "map", "a MapLibre Map that has refreshTiles");
    const follower = new Follower(map, `${this.#protocol}://`);
    this.#followers.add(follower);
    return () => {
      follower.stop();
      this.#followers.delete(follower);
    };
  }

  refresh(rect?: Rect): void {
    const isStale = this.tiler.refresh(rect);
    this.#cache.forget(isStale);
    const stale = [...this.#served.values()].filter(isStale);
    for (const follower of this.#followers) follower.changed(stale);
  }

  dispose(): void {
    for (const follower of this.#followers) follower.stop();
    this.#followers.clear();
    this.#cache.forget(() => true);
    for (const end of this.#endings.splice(0)) end();
  }
}

/**
 * Before 6.7, MapLibre looks a height up at the zoom that tiles of 512 pixels would have. It loads that zoom for tiles of
 * 256 too, but with smaller ones it answers from a far coarser tile, by hundreds of metres.
 */
function checkTileSize(maplibre: MapLibreModule, { tileSize }: DemTileJson): void {
  const version = typeof maplibre.getVersion === "function" ? maplibre.getVersion() : "";
  if (tileSize >= 256 || !/^(5|6\.[0-6])\./.test(version)) return;
  const expected = `at least 256 with MapLibre ${version}, which reports wrong heights from smaller tiles until 6.7`;
  refuse(tileSize, "tileSize", expected);
}

function isEditor(terrain: unknown): terrain is Edited {
  return typeof (terrain as Partial<Edited> | undefined)?.subscribe === "function";
}

/**
 * Serves a terrain to MapLibre GL JS, through a protocol of its own.
 * @param maplibre The module, as from `import * as maplibre from "maplibre-gl"`.
 * @param terrain Whatever `createMapTiler` takes; or an editor, whose changes then reach the maps that are attached.
 */
export async function createDemSource(
  maplibre: MapLibreModule,
  terrain: Heightfield | Edited | TerrainLocation,
  options: DemSourceOptions = {},
): Promise<DemSource> {
  const { addProtocol, removeProtocol } = Object(maplibre) as Record<string, unknown>;
  if (typeof addProtocol !== "function" || typeof removeProtocol !== "function")
    refuse(maplibre, "maplibre", 'the module "maplibre-gl", which has addProtocol and removeProtocol');
  const { protocol = `terrane-${++made}`, encoding = "terrarium", ...rest } = object(options, "options");
  if (typeof protocol !== "string" || !/^(?!https?$)[a-z][a-z\d+.-]*$/.test(protocol))
    refuse(protocol, "protocol", 'a scheme of its own in lower case, such as "island"');
  if (protocols.has(protocol))
    throw new TerraneError(
      "invalid_argument",
      `The protocol "${protocol}" is in use. Dispose of its source first.`,
    );
  protocols.add(protocol);
  const editor = isEditor(terrain) ? terrain : undefined;
  let tiler: MapTiler | undefined;
  try {
    tiler = await createMapTiler(isEditor(terrain) ? terrain.asset : terrain, { ...rest, encoding });
    checkTileSize(maplibre, tiler.tileJson);
    const source = new ServedTerrain(maplibre, tiler, protocol, options, editor);
    return Object.assign(source, disposable(source.dispose.bind(source)));
  } catch (error) {
    tiler?.dispose();
    protocols.delete(protocol);
    throw error;
  }
}
