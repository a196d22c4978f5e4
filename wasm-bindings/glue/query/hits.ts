/** Reads the hits that the core leaves in its memory. exports/terrane/hit.h is the other half. */
import { numbers, refuse } from "../runtime/checks.js";
import { core } from "../runtime/core.js";
import type { Vec3 } from "../runtime/types.js";

/** Where a ray meets the ground. */
export interface RayHit {
  point: Vec3;
  /** Of unit length, on the terrain's upper side. */
  normal: Vec3;
  /** Metres from the ray's origin. */
  distance: number;
}

/** Where each part of a hit lies, in float64s. */
export const POINT = 0,
  NORMAL = 3,
  DISTANCE = 6,
  TERRAIN = 7,
  SAMPLE = 8,
  AT = 9;

export function hitNumber(hit: number, part: number): number {
  return core().host.doubles[(hit >>> 3) + part] as number;
}

export function hitVector(hit: number, part: number): Vec3 {
  return [hitNumber(hit, part), hitNumber(hit, part + 1), hitNumber(hit, part + 2)];
}

/** Unlike `numbers`, it makes no copy, which would take a tenth of a ray's time. */
function checkVector(value: unknown, name: string): asserts value is Vec3 {
  const given = value as Partial<Vec3> | null | undefined;
  const isSound =
    given?.length === 3 &&
    Number.isFinite(given[0]) &&
    Number.isFinite(given[1]) &&
    Number.isFinite(given[2]);
  if (!isSound) numbers(value, name, 3);
}

export function checkRay(origin: ArrayLike<number>, direction: ArrayLike<number>, maxDistance: number): void {
  checkVector(origin, "origin");
  checkVector(direction, "direction");
  if (direction[0] === 0 && direction[1] === 0 && direction[2] === 0)
    refuse(0, "The length of direction", "above 0");
  if (typeof maxDistance !== "number" || !(maxDistance >= 0)) refuse(maxDistance, "maxDistance", "0 or more");
}

/** @param cast A shim that takes `address`, the origin, the direction and the reach. */
export function castRay(
  cast: (...values: [number, ...Vec3, ...Vec3, number]) => number,
  address: number,
  origin: ArrayLike<number>,
  direction: ArrayLike<number>,
  maxDistance: number,
): RayHit | null {
  checkRay(origin, direction, maxDistance);
  const { 0: x, 1: y, 2: z } = origin as Vec3;
  const { 0: dx, 1: dy, 2: dz } = direction as Vec3;
  const hit = cast(address, x, y, z, dx, dy, dz, maxDistance);
  if (!hit) return null;
  return { point: hitVector(hit, POINT), normal: hitVector(hit, NORMAL), distance: hitNumber(hit, DISTANCE) };
}
