/** A pyramid's files, as they are stored. */
import { TerraneError } from "../error.js";
import { abortable, whenAborted } from "../io/request.js";
import { init } from "../loader.js";
import { knownOptions } from "../runtime/checks.js";
import { Disposable, Lifetime } from "../runtime/handle.js";
import { checkSourceOptions, Supply, type TileSourceOptions } from "../tiles/supply.js";
import { checkTile } from "./address.js";
import { Finder } from "./find.js";
import { findPyramid, PYRAMID_OPTIONS, within, type Pyramid } from "./pyramid.js";
import { DEEPEST_ZOOM } from "./store.js";
import type { PyramidInfo, PyramidLocation, PyramidOptions, MapTile } from "./types.js";

/** Gives a pyramid's metadata and its tiles' bytes. `openPyramidSource` makes one. */
export class PyramidSource extends Disposable {
  /** What it states, or its listing shows. */
  readonly info: PyramidInfo;
  /** Whether `list` works: for local files and for archives. */
  readonly listable: boolean;
  readonly #lifetime: Lifetime<Pyramid & { free(): void }>;

  /** @internal */
  constructor(pyramid: Pyramid, signal: AbortSignal | undefined) {
    super();
    this.info = pyramid.info;
    this.listable = pyramid.store.list !== undefined;
    const { supply } = pyramid;
    const stopListening = whenAborted(signal, supply.dispose.bind(supply));
    whenAborted(supply.life, stopListening);
    this.#lifetime = new Lifetime("PyramidSource", { ...pyramid, free: supply.dispose.bind(supply) });
  }

  /** A tile's file, or null if there is none. Requests that fail are tried again, as a stream's are. */
  async read(tile: MapTile): Promise<Uint8Array | null> {
    const { store, supply } = this.#lifetime.resource;
    // Node warns of more than ten listeners on one signal.
    const signal = AbortSignal.any([supply.life]);
    return abortable(store.read(checkTile(tile, 0, DEEPEST_ZOOM), signal), signal);
  }

  /** A tile's path or URL, for messages. In an archive, that is the archive's with z/x/y after it. */
  nameOf(tile: MapTile): string {
    return this.#lifetime.resource.store.nameOf(checkTile(tile, 0, DEEPEST_ZOOM));
  }

  /** Every tile that is stored, whatever `info` says; or those of one zoom. */
  async *list(zoom?: number): AsyncGenerator<MapTile> {
    const { store, supply } = this.#lifetime.resource;
    if (!store.list) throw new TerraneError("invalid_argument", "The tiles on a server cannot be listed.");
    yield* store.list(supply.life, zoom === undefined ? zoom : within(zoom, "zoom", 0, DEEPEST_ZOOM));
  }

  /** Aborts its requests. Safe to repeat. */
  dispose(): void {
    this.#lifetime.dispose();
  }
}

/** Opens a pyramid without reading a tile. It calls `init()` if that has not been done. */
export async function openPyramidSource(
  location: PyramidLocation,
  options: Omit<PyramidOptions, "workers" | "createWorker"> = {},
): Promise<PyramidSource> {
  const known = PYRAMID_OPTIONS.filter((name) => name !== "workers" && name !== "createWorker");
  return new PyramidSource(
    await findPyramid(location, knownOptions<PyramidOptions>(options, known)),
    options.signal,
  );
}

/**
 * Whether a URL or a path is that of a pyramid, and not of a descriptor, an asset or a heightmap. It reads a file's start
 * where the name leaves a doubt. What cannot be read is no pyramid.
 */
export async function isPyramid(
  urlOrPath: string | URL,
  options: Pick<TileSourceOptions, "fetch" | "signal"> = {},
): Promise<boolean> {
  const signal = checkSourceOptions(knownOptions(options, ["fetch", "signal"]));
  const supply = new Supply(options, 1);
  try {
    await init();
    return await abortable(new Finder(supply).recognises(urlOrPath), signal);
  } catch (error) {
    if (["not_found", "io_error", "limit_exceeded"].includes((error as TerraneError).code)) return false;
    throw error;
  } finally {
    supply.dispose();
  }
}
