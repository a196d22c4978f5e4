/** World-space questions about terrains. */
import { layersToHit, rayOf, strike } from "./instances/rays.js";
import { Stands } from "./instances/stands.js";
import type { RaycastOptions, TerrainHit } from "./instances/types.js";
import { call } from "./runtime/call.js";
import {
  array,
  callback,
  choice,
  finite,
  object,
  optionalArray,
  knownOptions,
  refuse,
  text,
} from "./runtime/checks.js";
import { core } from "./runtime/core.js";
import { TerraneError } from "./runtime/error.js";
import { Disposable, Lifetime } from "./runtime/handle.js";
import type { Vec3 } from "./runtime/types.js";
import { AT, castRay, hitNumber, hitVector, NORMAL, SAMPLE, TERRAIN, type RayHit } from "./query/hits.js";
import { Scene, type QueriedTerrain, type TerrainEntry } from "./query/scene.js";
import { sharesAt, type SurfaceShare } from "./query/shares.js";

/** What a script needs to know about the ground at a world position. Each answer is null where there is no ground. */
export interface TerrainQueryLike {
  /** The world y of the surface. */
  heightAt(x: number, z: number): number | null;
  /** The unit normal of the surface. */
  normalAt(x: number, z: number): Vec3 | null;
  /** The name of the nearest sample's biome; null if the terrain has no biomes. */
  biomeAt(x: number, z: number): string | null;
  /** The world y of the water's surface: the higher of the nearest sample's own level and the sea. Null on dry ground. */
  waterAt(x: number, z: number): number | null;
}

export type { RayHit, SurfaceShare };

/** The terrains of a query: a function that lists them, a list, or one heightfield. */
export type TerrainSource = (() => readonly TerrainEntry[]) | readonly TerrainEntry[] | QueriedTerrain;

/** Options of a `TerrainQuery`. */
export interface QueryOptions {
  /** `"triangles"`, the default, is the surface that is drawn. `"bilinear"` is that of `sampleHeight` and `sampleNormal`. */
  interpolation?: "triangles" | "bilinear";
}

/**
 * Answers in world space, on the triangles that are drawn. The first terrain that has ground at a point answers.
 *
 * It reads a copy of the heights and holes. Edits made through this library, changed scalars and replaced arrays reach
 * it by themselves; after writing to those arrays directly, call `refresh()`. Call `dispose()` to free the copy.
 */
export class TerrainQuery extends Disposable implements TerrainQueryLike {
  readonly #lifetime: Lifetime<Scene>;
  readonly #entries: () => readonly TerrainEntry[];
  readonly #version: (() => unknown) | undefined;
  readonly #bilinear: boolean;
  #resolvedVersion: unknown;
  #stale = true;

  /**
   * @param source A function is first called when an answer is needed.
   * @param version Called before every answer. When its result changes, the entries and their matrices are read again.
   */
  constructor(source: TerrainSource, version?: (() => unknown) | null, options: QueryOptions = {}) {
    super();
    const { interpolation = "triangles" } = knownOptions(options, ["interpolation"]);
    this.#bilinear = choice(interpolation, "interpolation", ["triangles", "bilinear"]) === 1;
    this.#version = version == null ? undefined : callback(version, "version");
    this.#lifetime = new Lifetime("TerrainQuery", new Scene());
    if (typeof source === "function") {
      this.#entries = source;
    } else {
      if ("asset" in object(source, "source"))
        refuse(source, "source", "a heightfield, or entries in an array");
      const entries = Array.isArray(source)
        ? (source as readonly TerrainEntry[])
        : [{ asset: object(source, "source") as QueriedTerrain }];
      this.#entries = () => entries;
      this.#scene();
    }
  }

  #scene(): Scene {
    // The owner's functions may no longer work once it has disposed of the query.
    this.#lifetime.check();
    const version = this.#version?.();
    if (this.#stale || !Object.is(version, this.#resolvedVersion)) {
      const entries = this.#entries();
      this.#lifetime.resource.resolve(entries, this.#bilinear, this.#stale);
      this.#resolvedVersion = version;
      this.#stale = false;
    }
    const scene = this.#lifetime.resource;
    scene.catchUp();
    return scene;
  }

  heightAt(x: number, z: number): number | null {
    const y = core().exports.query_height(this.#scene().address, finite(x, "x"), finite(z, "z"));
    return Number.isNaN(y) ? null : y;
  }

  /**
   * `heightAt` for each pair of x and z, with NaN where there is no ground.
   * @param into Its storage is reused if it has room. The result is of its kind.
   */
  heightsAt(xz: Float32Array | Float64Array): Float64Array;
  heightsAt<T extends Float32Array | Float64Array>(xz: Float32Array | Float64Array, into: T): T;
  heightsAt(
    xz: Float32Array | Float64Array,
    into?: Float32Array | Float64Array,
  ): Float32Array | Float64Array {
    const points = array(xz, "xz", Float32Array, Float64Array);
    const reused = optionalArray(into, "into", Float32Array, Float64Array);
    return call("query_heights", [this.#scene().address, points, reused]).array();
  }

  #surface(x: number, z: number): number {
    return core().exports.query_surface(this.#scene().address, finite(x, "x"), finite(z, "z"));
  }

  normalAt(x: number, z: number): Vec3 | null {
    const hit = this.#surface(x, z);
    return hit ? hitVector(hit, NORMAL) : null;
  }

  #assetOf(hit: number): QueriedTerrain {
    return this.#lifetime.resource.terrains[hitNumber(hit, TERRAIN)]?.asset as QueriedTerrain;
  }

  biomeAt(x: number, z: number): string | null {
    const hit = this.#surface(x, z);
    if (!hit) return null;
    const asset = this.#assetOf(hit);
    const index = sampleOf(asset, "biome", Uint8Array, hitNumber(hit, SAMPLE));
    if (index === undefined) return null;
    const names: unknown = asset.biomeNames ?? [];
    if (!Array.isArray(names)) refuse(names, "biomeNames", "an array");
    if (index < names.length) return text(names[index], "Each of biomeNames");
    throw new TerraneError("out_of_range", `must index the ${names.length} biomeNames, but holds ${index}.`, {
      option: "biome",
    });
  }

  waterAt(x: number, z: number): number | null {
    const hit = this.#surface(x, z);
    if (!hit) return null;
    const asset = this.#assetOf(hit);
    const own = finite(sampleOf(asset, "water", Float32Array, hitNumber(hit, SAMPLE)) ?? -1, "water");
    const y = core().exports.query_water(
      this.#lifetime.resource.address,
      own,
      finite(asset.seaLevel ?? -1, "seaLevel"),
    );
    return Number.isNaN(y) ? null : y;
  }

  /**
   * The layers of the terrain's `surface` that are drawn there, painted or by their bands, heaviest first. It is empty where
   * there is no ground, or no surface.
   */
  surfaceAt(x: number, z: number): SurfaceShare[] {
    const hit = this.#surface(x, z);
    if (!hit) return [];
    const asset = this.#assetOf(hit);
    return asset.surface ? sharesAt(asset, asset.surface, hitNumber(hit, AT), hitNumber(hit, AT + 1)) : [];
  }

  /**
   * The nearest point at which a ray meets any terrain, from above or below, or an instance if `options` allow that. The
   * direction may have any length.
   */
  raycast(
    origin: ArrayLike<number>,
    direction: ArrayLike<number>,
    maxDistance = Infinity,
    options?: RaycastOptions,
  ): TerrainHit | null {
    const { address, terrains } = this.#scene();
    let hit = castRay(core().exports.query_raycast, address, origin, direction, maxDistance);
    const layers = options === undefined ? null : layersToHit(options);
    if (layers === null) return hit;
    for (const [entry, { asset }] of terrains.entries()) {
      const stands = Stands.ofAsset(asset);
      // Each of several terrains may have only some of the layers.
      const indices = stands.indicesOf(layers, "instances", terrains.length > 1);
      hit = strike(stands, indices, { query: address, entry }, rayOf(origin, direction), maxDistance, hit);
    }
    return hit;
  }

  /** Reads the entries again, and copies their heights and holes again. */
  refresh(): void {
    this.#stale = true;
    this.#scene();
  }

  /** Frees the query's WebAssembly memory. Safe to repeat. */
  dispose(): void {
    this.#lifetime.dispose();
  }
}

function sampleOf(
  asset: QueriedTerrain,
  key: "biome" | "water",
  type: typeof Uint8Array | typeof Float32Array,
  sample: number,
): number | undefined {
  const values = optionalArray(asset[key], key, type);
  if (!values || values.length === asset.heights.length) return values?.[sample];
  throw new TerraneError(
    "length_mismatch",
    `must have ${asset.heights.length} values (one a sample), but has ${values.length}.`,
    { option: key },
  );
}
