/** A tile pyramid that follows a camera. */
import { viewerOf } from "../../../glue/mesh/viewer.js";
import { LocalMercator } from "../../../glue/pyramid/local-mercator.js";
import { checkLonLat, type Pair } from "../../../glue/pyramid/geography.js";
import type { LonLat } from "../../../glue/pyramid/types.js";
import { finite, knownOptions, positive } from "../../../glue/runtime/checks.js";
import { Lifetime } from "../../../glue/runtime/handle.js";
import { ofOneVersion } from "../../io/ranged-file.js";
import { openCache } from "../../open/pyramid/lookup.js";
import { CONCURRENT_LOADS, PYRAMID_OPTIONS, within } from "../../open/pyramid/pyramid.js";
import type { PyramidEncoding, PyramidInfo, PyramidLocation } from "../../open/pyramid/types.js";
import { checkBudget, Stream } from "../stream.js";
import { elevationInMemory, elevations, lineOfSight, profile } from "./elevations.js";
import { PyramidEngine } from "./engine.js";
import type {
  ElevationOptions,
  ElevationProfile,
  ProfileOptions,
  PyramidCamera,
  PyramidEvents,
  PyramidStreamOptions,
  Sight,
  SightOptions,
} from "./types.js";

const MOST_RESIDENT_TILES = 4096;

function checkPoint(lon: number, lat: number): Pair {
  return checkLonLat([finite(lon, "lon"), finite(lat, "lat")], "The point");
}

/**
 * Keeps the patches of a pyramid that a camera needs, and answers questions about its heights. `openPyramid` makes one.
 * Its world is Web Mercator, in metres that are true at `center`.
 */
export class PyramidStream extends Stream<PyramidEvents> {
  /** With what its first tile showed. Changing it has no effect. */
  readonly info: PyramidInfo & { encoding: PyramidEncoding; tileSize: number };
  /** Where world (0, 0) lies. */
  readonly center: LonLat;
  /** Pixels by which the drawn ground may stray from the true one, from the next `update` on. */
  pixelError = 2;
  readonly #lifetime: Lifetime<PyramidEngine>;
  readonly #world: LocalMercator;

  /** @internal */
  constructor(engine: PyramidEngine, world: LocalMercator, center: LonLat, signal: AbortSignal | undefined) {
    const lifetime = new Lifetime("PyramidStream", engine);
    super(lifetime, signal);
    this.info = structuredClone(engine.opened.cache.pyramid.info) as PyramidStream["info"];
    this.center = center;
    this.#lifetime = lifetime;
    this.#world = world;
  }

  /** Moves the camera. Nothing is drawn before the first call. */
  update(camera: PyramidCamera): void {
    this.#lifetime.resource.look([viewerOf(camera, positive(this.pixelError, "pixelError"))]);
  }

  /** The world metres of a point in degrees. */
  fromLonLat(lon: number, lat: number): [x: number, z: number] {
    this.#lifetime.check();
    return this.#world.fromLonLat(...checkPoint(lon, lat));
  }

  /** The degrees of a point in world metres. */
  toLonLat(x: number, z: number): [lon: number, lat: number] {
    this.#lifetime.check();
    return this.#world.toLonLat(finite(x, "x"), finite(z, "z"));
  }

  /** Metres, from the deepest tile that is in memory. Null where there is none, or a hole. */
  elevationAt(lon: number, lat: number): number | null {
    return elevationInMemory(this.#lifetime.resource.opened, checkPoint(lon, lat));
  }

  /** Metres at each point, or NaN. It loads the tiles that it needs, wherever the camera is. */
  async elevations(points: readonly LonLat[], options: ElevationOptions = {}): Promise<Float64Array> {
    return elevations(this.#lifetime.resource.opened, points, options);
  }

  /** The ground along the great circles from point to point. Each point is among its samples. */
  async profile(line: readonly LonLat[], options: ProfileOptions = {}): Promise<ElevationProfile> {
    return profile(this.#lifetime.resource.opened, line, options);
  }

  /** Over the curve of the Earth. Null if there is no ground at either end. A hole hides nothing. */
  async lineOfSight(observer: LonLat, target: LonLat, options: SightOptions = {}): Promise<Sight | null> {
    return lineOfSight(this.#lifetime.resource.opened, observer, target, options);
  }
}

/** Opens a pyramid for streaming, and reads one tile. It calls `init()` if that has not been done. */
export async function openPyramid(
  location: PyramidLocation,
  options: PyramidStreamOptions = {},
): Promise<PyramidStream> {
  const known = [...PYRAMID_OPTIONS, "maxResidentBytes", "maxResidentTiles", "pixelError", "center"] as const;
  const {
    maxResidentTiles = 256,
    pixelError = 2,
    maxConcurrentLoads = CONCURRENT_LOADS,
  } = knownOptions(options, known);
  const budget = {
    bytes: checkBudget(options.maxResidentBytes),
    tiles: within(maxResidentTiles, "maxResidentTiles", 4, MOST_RESIDENT_TILES),
  };
  positive(pixelError, "pixelError");
  const given = options.center === undefined ? undefined : checkLonLat(options.center, "center");
  const opened = await ofOneVersion((isRepeat) => openCache(location, options, isRepeat));
  try {
    const center: Pair = given ?? [...opened.cache.pyramid.info.center];
    const world = new LocalMercator(opened.cache.rect, center);
    const engine = new PyramidEngine(opened, world, budget, maxConcurrentLoads);
    return Object.assign(new PyramidStream(engine, world, center, options.signal), { pixelError });
  } catch (error) {
    opened.cache.dispose();
    throw error;
  }
}
