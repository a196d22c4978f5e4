/** Rays that may hit instances. */
import type { RayHit } from "../query/hits.js";
import { call } from "../runtime/call.js";
import { knownOptions, refuse } from "../runtime/checks.js";
import type { Vec3 } from "../runtime/types.js";
import type { WorldTile } from "../world/types.js";
import { GREATEST_SCALE, type Stands } from "./stands.js";
import type { RaycastOptions, TerrainHit } from "./types.js";

export interface Ray {
  origin: Vec3;
  /** Of unit length. */
  direction: Vec3;
}

/** For an origin and a direction that have been checked. */
export function rayOf(origin: ArrayLike<number>, direction: ArrayLike<number>): Ray {
  const way = Array.from(direction);
  // Scaled first, so that its length neither overflows nor vanishes.
  const scaled = way.map((part) => part / Math.max(...way.map(Math.abs)));
  const unit = scaled.map((part) => part / Math.hypot(...scaled)) as Vec3;
  return { origin: Array.from(origin) as Vec3, direction: unit };
}

export const pointOf = ({ origin, direction }: Ray, distance: number): Vec3 => [
  origin[0] + distance * direction[0],
  origin[1] + distance * direction[1],
  origin[2] + distance * direction[2],
];

/** The layers that a ray may hit: undefined for all, and null for none. */
export function layersToHit(options: RaycastOptions): readonly (number | string)[] | undefined | null {
  const { instances = false } = knownOptions(options, ["instances"]);
  if (typeof instances === "boolean") return instances ? undefined : null;
  return Array.isArray(instances)
    ? (instances as (number | string)[])
    : refuse(instances, "instances", "true, false or an array");
}

/** The farthest that an instance of some of a world's layers can reach from its foot, in metres. */
export function reachOf({ layers }: Stands, indices: readonly number[]): number {
  const reaches = indices.map((index) => {
    const { min = [], max = [] } = layers[index]?.proto.bounds ?? {};
    return Math.hypot(...min.map((low, i) => Math.max(-low, max[i] as number)));
  });
  return GREATEST_SCALE * Math.max(0, ...reaches);
}

/**
 * The nearest hit on an instance, or else the hit that was found before.
 * @param where A world's tiles; or the address of a query, and the asset's place in it.
 */
export function strike(
  stands: Stands,
  indices: readonly number[],
  where: readonly WorldTile[] | { query: number; entry: number },
  ray: Ray,
  reach: number,
  before: RayHit | null,
): TerrainHit | null {
  const placed = "query" in where ? where : undefined;
  const search = stands.search(indices, placed ? [] : (where as WorldTile[]), true);
  const results = call("stands_raycast", [
    ...search.args,
    ...ray.origin,
    ...ray.direction,
    before?.distance ?? reach,
    placed?.query ?? 0,
    placed?.entry ?? 0,
  ]);
  if (!results.flag()) return before;
  const [instance, normal, [distance, triangle]] = [search.read(results), results.vector(), results.pair()];
  const hit = { point: pointOf(ray, distance), normal, distance, instance, triangle };
  return placed ? { ...hit, entry: placed.entry } : hit;
}
