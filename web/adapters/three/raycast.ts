/** three.js's ray casts, answered by a query. */
import type { Heightfield, RaycastOptions, TerrainHit, TerrainInstance, TerrainQuery } from "terrane";
import { Vector2, Vector3, type Intersection, type Object3D, type Raycaster } from "three";
import { refuse } from "../checks.js";
import { cornerOf, resolutionOf, sizeOf } from "./source.js";

declare module "three" {
  interface RaycasterParameters {
    /** What Terrane's objects let this raycaster hit besides their ground. */
    Terrane?: RaycastOptions;
  }
}

/** What a `Raycaster` finds on a `TerrainObject` or a `StreamObject`. */
export interface TerrainIntersection extends Intersection {
  /** The instance that was hit, if the ground was not. `faceIndex` is then a triangle of its layer's `proto`. */
  instance?: TerrainInstance;
}

/** The samples of the triangle at a position 0..1 across the terrain, counter-clockwise from above. */
function triangleAt(terrain: Heightfield, uv: Vector2): Record<"a" | "b" | "c", number> {
  const [columns, rows] = resolutionOf(terrain);
  const [x, z] = [uv.x * (columns - 1), uv.y * (rows - 1)];
  const [column, row] = [Math.min(Math.floor(x), columns - 2), Math.min(Math.floor(z), rows - 2)];
  const north = row * columns + column;
  const south = north + columns;
  return x - column + (z - row) <= 1
    ? { a: north, b: south, c: north + 1 }
    : { a: north + 1, b: south, c: south + 1 };
}

export function checkRaycast(raycaster: Partial<Raycaster> | undefined, intersections: unknown): void {
  if (typeof raycaster?.ray?.recast !== "function") refuse(raycaster, "raycaster", "a three.js Raycaster");
  if (!Array.isArray(intersections)) refuse(intersections, "intersections", "an array");
}

/** @param ground Answers in the object's own space. */
export function castThrough(
  object: Object3D,
  ground: Pick<TerrainQuery, "raycast">,
  { ray, near, far, params }: Raycaster,
): { hit: TerrainHit; intersection: TerrainIntersection } | undefined {
  const { matrixWorld } = object;
  if (matrixWorld.determinant() === 0 || ray.direction.lengthSq() === 0) return undefined;
  const local = ray.clone().recast(Math.max(near, 0)).applyMatrix4(matrixWorld.clone().invert());
  const hit = ground.raycast(local.origin.toArray(), local.direction.toArray(), Infinity, params.Terrane);
  if (!hit) return undefined;
  const point = new Vector3(...hit.point).applyMatrix4(matrixWorld);
  const distance = point.distanceTo(ray.origin);
  if (distance > far) return undefined;
  // As for a mesh, the normal is in the object's space, and faces the ray.
  const normal = new Vector3(...hit.normal);
  if (normal.dot(local.direction) > 0) normal.negate();
  const struck = hit.instance && { instance: hit.instance, faceIndex: hit.triangle as number };
  return { hit, intersection: { distance, point, object, normal, ...struck } };
}

/** @param query Of the terrain alone. */
export function intersect(
  object: Object3D,
  terrain: Heightfield,
  query: TerrainQuery,
  raycaster: Raycaster,
): Intersection | undefined {
  const found = castThrough(object, query, raycaster);
  if (!found || found.hit.instance) return found?.intersection;
  const { point, normal } = found.hit;
  const [[west, north], [width, depth]] = [cornerOf(terrain), sizeOf(terrain)];
  const uv = new Vector2((point[0] - west) / width, (point[2] - north) / depth).clampScalar(0, 1);
  const face = { ...triangleAt(terrain, uv), normal: new Vector3(...normal), materialIndex: 0 };
  return { ...found.intersection, face, uv };
}
