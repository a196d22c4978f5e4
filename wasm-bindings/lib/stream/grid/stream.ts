/** A tiled terrain that follows a camera. */
import type { Descriptor } from "../../../glue/descriptor/types.js";
import { tileMapLevel, type GroundMaps } from "../../../glue/mesh/ground-maps.js";
import { viewerOf, type Viewpoint } from "../../../glue/mesh/viewer.js";
import type { SurfaceShare } from "../../../glue/query/shares.js";
import { finite, flag, knownOptions, object, positive } from "../../../glue/runtime/checks.js";
import { Lifetime } from "../../../glue/runtime/handle.js";
import { TileSource } from "../../open/grid/source.js";
import { SOURCE_OPTIONS } from "../../open/supply.js";
import { checkBudget, Stream } from "../stream.js";
import { GridEngine } from "./engine.js";
import type { ResidentTile, StreamEvents, StreamOptions } from "./types.js";

/**
 * Keeps the tiles round a camera in memory, within the descriptor's budgets, and answers queries on them in world
 * metres. `openTerrain` makes one.
 */
export class TerrainStream extends Stream<StreamEvents> {
  /** With its defaults filled in. Changing it has no effect. */
  readonly descriptor: Descriptor;
  /** Of the descriptor, after any redirects. */
  readonly url: string;
  readonly #lifetime: Lifetime<GridEngine>;
  readonly #metersPerUnit: number;

  /** @internal */
  constructor(source: TileSource, engine: GridEngine, signal: AbortSignal | undefined) {
    const lifetime = new Lifetime("TerrainStream", engine);
    super(lifetime, signal);
    this.descriptor = structuredClone(source.descriptor);
    this.#metersPerUnit = source.descriptor.metersPerUnit ?? 1;
    this.url = source.url.href;
    this.#lifetime = lifetime;
  }

  /** Moves the camera. Nothing loads before the first call. Only x and z count. */
  update(camera: { x: number; y?: number; z: number }): void {
    const { x, z } = object(camera, "camera");
    this.#lifetime.resource.look(finite(x, "camera.x"), finite(z, "camera.z"));
  }

  /** The descriptor's layers that are drawn there, heaviest first. It is empty where no tile is in memory. */
  surfaceAt(x: number, z: number): SurfaceShare[] {
    return this.#lifetime.resource.surfaceAt(x, z);
  }

  /** The level of a tile's ground maps for a camera, as a mesher would choose it. `pixelError` is 2 by default. */
  mapLevel(tile: ResidentTile, camera: Viewpoint & { pixelError?: number }): number {
    // It refuses a tile that is not this stream's.
    this.#lifetime.resource.meshOf(tile);
    const { pixelError = 2 } = object(camera, "camera");
    return tileMapLevel(tile.heightfield, viewerOf(camera, positive(pixelError, "camera.pixelError")));
  }

  /**
   * The layers, normals and tint of a resident tile for each pixel, as new maps with a texel on every `2 ** level`-th sample.
   * They read its neighbours, so they are out of date after its next `mesh` event.
   */
  maps(tile: ResidentTile, level: number): GroundMaps {
    return this.#lifetime.resource.mapsOf(object(tile, "tile"), level);
  }

  /** From world metres to the units of the source's projection, by `metersPerUnit`. */
  toProjected(x: number, z: number): [x: number, z: number] {
    this.#lifetime.check();
    return [finite(x, "x") / this.#metersPerUnit, finite(z, "z") / this.#metersPerUnit];
  }

  /** From the units of the source's projection to world metres. */
  fromProjected(x: number, z: number): [x: number, z: number] {
    this.#lifetime.check();
    return [finite(x, "x") * this.#metersPerUnit, finite(z, "z") * this.#metersPerUnit];
  }
}

/**
 * Opens a molen/terrain@2 descriptor for streaming. It calls `init()` if that has not been done.
 * @param urlOrPath In Node, also the path of the descriptor, or of a folder that holds `terrain.json`.
 */
export async function openTerrain(
  urlOrPath: string | URL,
  options: StreamOptions = {},
): Promise<TerrainStream> {
  const {
    reuseMeshes = false,
    loadRadius,
    signal,
  } = knownOptions(options, [...SOURCE_OPTIONS, "loadRadius", "maxResidentBytes", "reuseMeshes"]);
  flag(reuseMeshes, "reuseMeshes");
  if (loadRadius !== undefined) positive(loadRadius, "loadRadius");
  const maxResidentBytes = checkBudget(options.maxResidentBytes);
  const source = await TileSource.open(urlOrPath, options);
  const { streaming } = source.descriptor;
  streaming.loadRadius = loadRadius ?? streaming.loadRadius;
  streaming.unloadRadius = Math.max(streaming.unloadRadius, streaming.loadRadius);
  try {
    return new TerrainStream(source, new GridEngine(source, maxResidentBytes, reuseMeshes), signal);
  } catch (error) {
    source.dispose();
    throw error;
  }
}
