/** What is used of Rapier. These are structural, so both of its 3D packages fit, and neither has to be installed. */

/** A point or a direction. */
export interface RapierVector {
  x: number;
  y: number;
  z: number;
}

/** A unit quaternion. */
export interface RapierRotation extends RapierVector {
  w: number;
}

/** Rapier's `ColliderDesc`. */
export interface RapierColliderDesc {
  shape: unknown;
  translation: RapierVector;
  rotation: RapierRotation;
}

/** Rapier's `Collider`. */
export interface RapierCollider {
  isValid(): boolean;
  parent(): { wakeUp(): void } | null;
  setShape(shape: unknown): void;
  setTranslation(translation: RapierVector): void;
  translation(): RapierVector;
}

/** Rapier's `TempContactManifold`. */
export interface RapierManifold {
  numContacts(): number;
  contactDist(index: number): number;
  localContactPoint1(index: number): RapierVector | null;
  localContactPoint2(index: number): RapierVector | null;
}

/** Rapier's module. */
export interface RapierModule<Desc extends RapierColliderDesc = RapierColliderDesc> {
  ColliderDesc: {
    heightfield(
      rows: number,
      columns: number,
      heights: Float32Array,
      scale: RapierVector,
      flags?: number,
    ): Desc;
    trimesh(vertices: Float32Array, indices: Uint32Array, flags?: number): Desc;
  };
  HeightFieldFlags: { FIX_INTERNAL_EDGES: number };
  TriMeshFlags: { FIX_INTERNAL_EDGES: number };
}

/** Rapier's `World`. */
export interface RapierWorld<
  Desc extends RapierColliderDesc = RapierColliderDesc,
  Collider extends RapierCollider = RapierCollider,
> {
  /** Undefined once the world is freed. */
  colliders: unknown;
  createCollider(desc: Desc): Collider;
  removeCollider(collider: Collider, wakeUp: boolean): void;
  contactPair(
    first: Collider,
    second: Collider,
    visit: (manifold: RapierManifold, flipped: boolean) => void,
  ): void;
  collidersWithAabbIntersectingAabb(
    centre: RapierVector,
    halfExtents: RapierVector,
    visit: (collider: Collider) => boolean,
  ): void;
}
