/** A world that follows its viewers. */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import type { RaycastOptions, TerrainHit } from "../../../glue/instances/types.js";
import type { GroundMaps } from "../../../glue/mesh/ground-maps.js";
import { viewerOf, type Viewer } from "../../../glue/mesh/viewer.js";
import type { SurfaceShare } from "../../../glue/query/shares.js";
import { checkBox } from "../../../glue/runtime/boxes.js";
import { finite, flag, knownOptions, object, positive, refuse } from "../../../glue/runtime/checks.js";
import { Lifetime } from "../../../glue/runtime/handle.js";
import { linkWorld } from "../../../glue/world/link.js";
import { checkSignal, checkSourceOptions, SOURCE_OPTIONS } from "../../open/supply.js";
import type { WorldLocation } from "../../open/world/locations.js";
import type { ReadWorldOptions } from "../../open/world/read.js";
import type { SaveWorldOptions, WorldDestination } from "../../world/types.js";
import { checkBudget, Stream } from "../stream.js";
import type { Player } from "./detail.js";
import type { WorldEngine } from "./engine.js";
import type {
  WorldEvents,
  WorldInfo,
  WorldLeaf,
  WorldLoadOptions,
  WorldOptions,
  WorldPatch,
  WorldRect,
  WorldStats,
  WorldViewer,
} from "./types.js";

/**
 * A patch's error is that of its worst sample, which is often ten times the typical one, and a world is drawn all round to its
 * horizon. At an asset's 2 pixels, mountains take half as many triangles again.
 */
const PIXEL_ERROR = 3;

const RADIUS_SAMPLES = 128;

/**
 * Terrain of any size, with all that is on it. `openWorld` makes one. Every position is in world metres.
 *
 * Queries answer from the finest tile that is in memory at a point, and `levelAt` says which that is.
 */
export class World extends Stream<WorldEvents> {
  /** Pixels by which the drawn ground may stray from the true one, from the next `update` on. */
  pixelError = PIXEL_ERROR;
  readonly #lifetime: Lifetime<WorldEngine>;

  /** @internal */
  constructor(engine: WorldEngine, signal: AbortSignal | undefined) {
    const lifetime = new Lifetime("World", engine);
    super(lifetime, signal);
    this.#lifetime = lifetime;
    linkWorld(this, {
      get tiles() {
        return lifetime.resource.tiles;
      },
      settle() {
        if (!lifetime.ended) lifetime.resource.settle();
      },
    });
  }

  /** Its extent, grid, layers and surface. It is a new object when any of them has changed. Do not write to it. */
  get info(): WorldInfo {
    return this.#lifetime.resource.info;
  }

  override get stats(): WorldStats {
    const { stats, leaves, tiles } = this.#lifetime.resource;
    return {
      ...stats,
      leaves: leaves.count,
      unsavedBytes: tiles.unsavedBytes,
      fetchedBytes: tiles.fetchedBytes,
    };
  }

  /** Those that are held in full detail, by z and then x. */
  get leaves(): WorldLeaf[] {
    return this.#lifetime.resource.leaves.all;
  }

  /** The leaves that have been changed, added or removed since the world was last saved, and where each lies. */
  get changed(): { x: number; z: number; bounds: WorldRect }[] {
    const engine = this.#lifetime.resource;
    return engine.placed(engine.tiles.changed);
  }

  /**
   * Of a world with a `store` on top: the leaves that differ from those of the world beneath, saved or not, by z and then x. An edit
   * that has been undone leaves none. Without a `store`, they are the `changed`.
   */
  async changedFromBase(options: Pick<ReadWorldOptions, "signal"> = {}): Promise<World["changed"]> {
    const engine = this.#lifetime.resource;
    return engine.placed(await engine.tiles.changedFromBase(options));
  }

  /** Whether `save()` has anything to write. */
  get hasChanges(): boolean {
    return this.#lifetime.resource.tiles.hasChanges;
  }

  /** Whether `save()` has anywhere to write. */
  get isWritable(): boolean {
    return this.#lifetime.resource.tiles.isWritable;
  }

  /**
   * Whether it keeps ground maps for its patches, as fine as the screen needs. It then loads finer tiles for them, within its
   * budget, and sends the `maps` event. Default: false. A `StreamObject` with the default material sets it.
   */
  get keepsMaps(): boolean {
    return this.#lifetime.resource.groundMaps.isKeeping;
  }

  set keepsMaps(keeps: boolean) {
    this.#lifetime.resource.keepGroundMaps(flag(keeps, "keepsMaps"));
  }

  /**
   * The layers, normals and tint of a resident patch for each pixel. Do not change them. Without `keepsMaps` they are made at
   * each call, and are no finer than the patch's mesh.
   */
  maps(patch: WorldPatch): GroundMaps {
    return this.#lifetime.resource.groundMaps.of(patch);
  }

  /** Says where all the viewers are now. Nothing is drawn before the first call, nor while none of them `draws`. */
  update(viewers: WorldViewer | readonly WorldViewer[]): void {
    const engine = this.#lifetime.resource;
    const pixelError = positive(this.pixelError, "pixelError");
    const usual = RADIUS_SAMPLES * Math.max(...engine.info.spacing);
    const [players, views]: [Player[], Viewer[]] = [[], []];
    const isList = Array.isArray(viewers);
    for (const [i, viewer] of (isList ? (viewers as WorldViewer[]) : [viewers as WorldViewer]).entries()) {
      const name = isList ? `viewers[${i}]` : "viewer";
      const { x, y, z, fov, span, viewHeight, radius = usual, draws = true } = object(viewer, name);
      const view = viewerOf({ x, y: y ?? 0, z, fov, span, viewHeight }, pixelError, name);
      if (finite(radius, `${name}.radius`) < 0) refuse(radius, `${name}.radius`, "0 or more");
      players.push({ x, z, radius });
      if (flag(draws, `${name}.draws`)) views.push(y === undefined ? { ...view, y: NaN } : view);
    }
    engine.update(players, views);
  }

  /**
   * Brings a rect into memory in full detail, for queries, edits and colliders. The latest load always stays. Earlier ones stay
   * until their room is needed, or with `keep` until `unload`. One that does not fit is refused at once, with `limit_exceeded`.
   */
  async load(rect: WorldRect, options: WorldLoadOptions = {}): Promise<void> {
    const { keep = false, signal } = knownOptions(options, ["keep", "signal"]);
    await this.#lifetime.resource.load(checkBox(rect, "rect"), flag(keep, "keep"), checkSignal(signal));
  }

  /** Lets go of the loads that lie within a rect, or of all. Their changes are not lost. */
  unload(rect?: WorldRect): void {
    this.#lifetime.resource.unload(rect === undefined ? undefined : checkBox(rect, "rect"));
  }

  /** The level that queries answer from at a point: 0 is full detail. Null outside the world. */
  levelAt(x: number, z: number): number | null {
    return this.#lifetime.resource.store.levelAt(x, z);
  }

  /** The name of the nearest sample's biome; null where there is no ground, or if the world has no biomes. */
  biomeAt(x: number, z: number): string | null {
    return this.#lifetime.resource.store.at(x, z)?.biomeAt(x, z) ?? null;
  }

  /** The world y of the water's surface: the higher of the nearest sample's own level and the sea. Null on dry ground. */
  waterAt(x: number, z: number): number | null {
    return this.#lifetime.resource.store.at(x, z)?.waterAt(x, z) ?? null;
  }

  /** The surface's layers that are drawn there, heaviest first. It is empty where there is no ground, or no surface. */
  surfaceAt(x: number, z: number): SurfaceShare[] {
    return this.#lifetime.resource.store.surfaceAt(x, z);
  }

  /** The nearest point at which a ray meets the ground, from above or below, or an instance if `options` allow that. */
  override raycast(
    origin: ArrayLike<number>,
    direction: ArrayLike<number>,
    maxDistance = Infinity,
    options?: RaycastOptions,
  ): TerrainHit | null {
    return this.#lifetime.resource.store.raycast(origin, direction, maxDistance, options);
  }

  /** The world, or a rect of it, as an asset, with its unsaved changes. It need not be loaded. */
  async read(options: ReadWorldOptions = {}): Promise<TerrainAsset> {
    return this.#lifetime.resource.tiles.read(options);
  }

  /** Writes the changed tiles and those above them. With a destination it writes a whole copy there instead. */
  async save(destination?: WorldDestination, options: SaveWorldOptions = {}): Promise<void> {
    await this.#lifetime.resource.tiles.save(destination, options);
  }
}

/**
 * Opens a world, and reads the tiles of its top level, from which the whole horizon can be drawn. It calls `init()` if that has
 * not been done.
 * @param location The URL of a world's folder or archive, in Node also its path, or a store.
 */
export async function openWorld(location: WorldLocation, options: WorldOptions = {}): Promise<World> {
  const { pixelError = PIXEL_ERROR } = knownOptions(options, [
    ...SOURCE_OPTIONS,
    "maxResidentBytes",
    "pixelError",
    "store",
  ]);
  positive(pixelError, "pixelError");
  const [maxBytes, signal] = [checkBudget(options.maxResidentBytes), checkSourceOptions(options)];
  const { openEngine } = await import("./open.js");
  return Object.assign(new World(await openEngine(location, options, maxBytes, signal), options.signal), {
    pixelError,
  });
}
