/** Keeps a world's colliders in step with a terrain. */
import {
  instanceTouching,
  TerraneError,
  type Heightfield,
  type Rect,
  type TerrainAsset,
  type Vec3,
} from "terrane";
import { disposable } from "../disposable.js";
import { checkEngine, checkOptions, checkTerrain } from "./checks.js";
import { checkMet, meetingPoint } from "./contacts.js";
import type {
  RapierCollider,
  RapierColliderDesc,
  RapierModule,
  RapierVector,
  RapierWorld,
} from "./engine.js";
import { partReader, type Described, type Kinds, type ProxySource } from "./parts.js";
import { decompose, placeByOrigin } from "./placement.js";
import type { TerrainColliderOptions, TerrainColliders, TerrainPart } from "./types.js";

const keyOf = ({ kind, cx, cz }: TerrainPart): string => `${kind} ${cx} ${cz}`;

/** Rapier wakes what touched the old shape by itself, but not what only the new one reaches. */
function wakeWithin(world: RapierWorld, box: [RapierVector, RapierVector]): void {
  const found: RapierCollider[] = [];
  // The world cannot be changed from inside one of its queries.
  world.collidersWithAabbIntersectingAabb(...box, (collider) => found.push(collider) > 0);
  // Until the next step, a query can name a collider that has been removed, as null.
  for (const collider of found.filter(Boolean)) collider.parent()?.wakeUp();
}

/**
 * Adds fixed colliders for a terrain to a world: the ground in pieces of `groundRes`, on the triangles of level 0, and
 * one for each chunk's proxies. As with any collider, the world's ray casts see them after its next step.
 * @param rapier The module of `@dimforge/rapier3d`, or of `@dimforge/rapier3d-compat` after its `init()`.
 */
export function createTerrainColliders<Desc extends RapierColliderDesc, Collider extends RapierCollider>(
  rapier: RapierModule<Desc>,
  world: RapierWorld<Desc, Collider>,
  terrain: Heightfield | TerrainAsset,
  options: TerrainColliderOptions<Desc> = {},
): TerrainColliders<Collider> {
  checkEngine(rapier, world);
  checkTerrain(terrain);
  checkOptions(options);
  const made = collidersOf(rapier, world, terrain, options);
  const update = made.update.bind(made);
  const anchor = Array.from(options.anchor ?? [0, 0, 0]) as Vec3;
  const fixed = options.matrix && decompose(options.matrix, anchor);
  return Object.assign(made, {
    // A second argument, as from `forEach`, must not be taken for the kinds.
    update: (rect?: Rect) => {
      update(rect);
    },
    instanceOf(collider: Collider, met: RapierVector | Collider) {
      checkMet(met);
      if (made.partOf(collider)?.kind !== "proxies") return null;
      const point = meetingPoint(world, fixed ?? placeByOrigin(terrain, anchor), collider, met);
      return point && instanceTouching(terrain, point);
    },
  });
}

/** The same without the checks, and with what a world's leaves need. `onCreate` hears of each new collider. */
export function collidersOf<Desc extends RapierColliderDesc, Collider extends RapierCollider>(
  rapier: RapierModule<Desc>,
  world: RapierWorld<Desc, Collider>,
  terrain: Heightfield | TerrainAsset,
  options: TerrainColliderOptions<Desc>,
  {
    proxiesOf,
    onCreate,
  }: { proxiesOf?: ProxySource | undefined; onCreate?: (collider: Collider) => void } = {},
): Omit<TerrainColliders<Collider>, "instanceOf"> & { update(rect?: Rect, kinds?: Kinds): void } {
  const { configure } = options;
  const read = partReader(rapier, terrain, options, proxiesOf);
  const byKey = new Map<string, Collider>();
  const parts = new WeakMap<Collider, TerrainPart>();
  let disposed = false;

  function remove(key: string): void {
    const collider = byKey.get(key);
    byKey.delete(key);
    if (world.colliders && collider?.isValid()) world.removeCollider(collider, true);
  }

  function apply({ part, placed }: Described<Desc>): void {
    if (!placed) {
      remove(keyOf(part));
      return;
    }
    const { desc, box } = placed;
    const old = byKey.get(keyOf(part));
    if (old?.isValid()) {
      old.setShape(desc.shape);
      old.setTranslation(desc.translation);
    } else {
      configure?.(desc, part);
      const collider = world.createCollider(desc);
      byKey.set(keyOf(part), collider);
      parts.set(collider, part);
      onCreate?.(collider);
    }
    wakeWithin(world, box);
  }

  function update(rect?: Rect, kinds?: Kinds): void {
    if (disposed) throw new TerraneError("disposed", "These colliders were disposed of. Create new ones.");
    if (!world.colliders) throw new TerraneError("disposed", "The Rapier world was freed. Create a new one.");
    const { whole, parts: described } = read(rect, kinds);
    if (whole) {
      // The terrain may have fewer chunks now.
      const kept = new Set(described.map(({ part }) => keyOf(part)));
      for (const key of byKey.keys()) if (!kept.has(key)) remove(key);
    }
    described.forEach(apply);
  }

  function dispose(): void {
    disposed = true;
    for (const key of byKey.keys()) remove(key);
  }

  try {
    update();
  } catch (error) {
    dispose();
    throw error;
  }
  return {
    get colliders() {
      return [...byKey.values()];
    },
    partOf: (collider) => parts.get(collider) ?? null,
    update,
    ...disposable(dispose),
  };
}
