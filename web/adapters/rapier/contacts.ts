/** Where a ray or another collider has met a collider of proxies. */
import type { Vec3 } from "terrane";
import { demand } from "./checks.js";
import type { RapierCollider, RapierVector, RapierWorld } from "./engine.js";
import { unplacePoint, type Placement } from "./placement.js";

const isCollider = (met: RapierVector | RapierCollider): met is RapierCollider => "isValid" in met;

export function checkMet(met: RapierVector | RapierCollider): void {
  demand(Object(met) === met, "met", "a point with x, y and z, or a collider", met);
  for (const key of isCollider(met) ? [] : (["x", "y", "z"] as const)) {
    const value = (met as RapierVector)[key];
    demand(Number.isFinite(value), `met.${key}`, "a finite number", value);
  }
}

/**
 * In the terrain's own metres; null for a collider that has no contact with it. From Rapier 0.20 on, a trimesh's manifolds
 * have no solver contacts, so this goes by the deepest of the geometric ones.
 */
export function meetingPoint(
  world: RapierWorld,
  placement: Placement,
  collider: RapierCollider,
  met: RapierVector | RapierCollider,
): Vec3 | null {
  if (!isCollider(met)) return unplacePoint(placement, met);
  if (!world.colliders || !collider.isValid() || !met.isValid()) return null;
  const contacts: { gap: number; point: RapierVector | null }[] = [];
  world.contactPair(collider, met, (manifold, flipped) => {
    for (let i = 0; i < manifold.numContacts(); i++) {
      const point = flipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i);
      contacts.push({ gap: manifold.contactDist(i), point });
    }
  });
  const point = contacts.sort((a, b) => a.gap - b.gap)[0]?.point;
  if (!point) return null;
  // The collider is turned as the terrain is, and its shape is scaled already.
  const [[x, y, z], [scale]] = [unplacePoint(placement, collider.translation()), placement.scale];
  return [x + point.x / scale, y + point.y / scale, z + point.z / scale];
}
