import type { ChunkIndex, DisposableHandle, Rect, ResidentTile, TerrainInstance } from "terrane";
import type { RapierCollider, RapierColliderDesc, RapierVector } from "./engine.js";

/** What one collider stands for. For the ground, `cx` and `cz` count in pieces of `groundRes`. */
export interface TerrainPart extends ChunkIndex {
  /** A chunk's surface, or all the proxies of the instances on it. */
  kind: "ground" | "proxies";
}

/** Options of `createTerrainColliders`. */
export interface TerrainColliderOptions<Desc = RapierColliderDesc> {
  /**
   * From local to world space, as a column-major 4x4. Without one, the terrain's `origin` places it. It may move, turn
   * and scale, but not shear or mirror; with proxies, its scale must be the same along all three axes.
   */
  matrix?: ArrayLike<number> | null;
  /**
   * The world point that is (0, 0, 0) to Rapier, whose float32 loses millimetres beyond about 8 km. Ground that lies
   * wholly beyond 131 km, where it loses centimetres, is refused without one.
   */
  anchor?: ArrayLike<number>;
  /**
   * The ground of chunks without holes. `"heightfield"`, the default, is about a hundred times quicker to make, and far
   * smaller. But Rapier loses a few of the rays that come into a heightfield through its side, and a sliding box can
   * catch on the border between two. `"trimesh"` has neither fault.
   */
  shape?: "heightfield" | "trimesh";
  /**
   * Samples along the side of one ground collider. Default: 1025, so that there are few borders; or the terrain's
   * `chunkRes` if it has `holes` or the shape is `"trimesh"`. An update costs the whole of each collider that it touches.
   */
  groundRes?: number;
  /** Whether the layers' proxies get colliders. Default: true. */
  proxies?: boolean;
  /** Sets friction, groups, events and the like on each collider before it is created. */
  configure?: (desc: Desc, part: TerrainPart) => unknown;
}

/** A terrain's colliders in one world. */
export interface TerrainColliders<Collider = RapierCollider> extends DisposableHandle {
  /** Those that exist now. A chunk that is all holes has no ground, and one without proxies has no second collider. */
  readonly colliders: Collider[];
  /** What a collider from a ray cast or an event stands for; null if it is not one of these. */
  partOf(collider: Collider): TerrainPart | null;
  /**
   * The instance whose proxy was met; null for any other collider.
   * @param met The point of a hit in Rapier's space, or the other collider of a contact.
   */
  instanceOf(collider: Collider, met: RapierVector | Collider): TerrainInstance | null;
  /**
   * Follows an edit of the terrain within a rect, or of anything if there is none, and wakes the bodies there. Colliders
   * keep their handles and settings. If the terrain is invalid this throws, and changes nothing.
   */
  update(rect?: Rect): void;
  /** Removes the colliders, and wakes the bodies that touched them. Safe to repeat, and after the world is freed. */
  dispose(): void;
}

/** Options of `createStreamColliders`. */
export interface StreamColliderOptions<Desc = RapierColliderDesc, Tile = ResidentTile> extends Pick<
  TerrainColliderOptions,
  "anchor" | "shape" | "proxies"
> {
  /** From the stream's world to Rapier's, before the anchor, as a column-major 4x4. It may move, turn and scale. */
  matrix?: ArrayLike<number> | null;
  /** Whether tiles get colliders. Default: the descriptor's `collision.enabled`, and true for a world. */
  enabled?: boolean;
  /** Sets friction, groups, events and the like on each collider before it is created. */
  configure?: (desc: Desc, tile: Tile, part: TerrainPart) => unknown;
}

/** A stream's colliders in one world. */
export interface StreamColliders<Collider = RapierCollider, Tile = ResidentTile> extends DisposableHandle {
  /** Those of each resident tile, or of each of a world's `leaves`. */
  readonly colliders: Collider[];
  /** The tile that a collider from a ray cast or an event stands for; null if it is not one of these. */
  tileOf(collider: Collider): Tile | null;
  /** Whether it is ground or proxies, and of which chunk of its tile; null if it is not one of these. */
  partOf(collider: Collider): TerrainPart | null;
  /**
   * The instance of a world whose proxy was met; null for any other collider.
   * @param met The point of a hit in Rapier's space, or the other collider of a contact.
   */
  instanceOf(collider: Collider, met: RapierVector | Collider): TerrainInstance | null;
  /** Removes the colliders and stops following the stream. Safe to repeat, and after the world is freed. */
  dispose(): void;
}
