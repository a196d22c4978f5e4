/** Keeps a Rapier world's colliders in step with a stream's tiles, or a Terrane world's leaves. */
import {
  instanceTouching,
  type Heightfield,
  type LeafChange,
  type ResidentTile,
  type TerrainStream,
  type Vec3,
  type World,
  type WorldLeaf,
} from "terrane";
import { disposable } from "../disposable.js";
import { checkEngine, checkStream } from "./checks.js";
import { collidersOf } from "./colliders.js";
import { checkMet, meetingPoint } from "./contacts.js";
import type { RapierCollider, RapierColliderDesc, RapierModule, RapierWorld } from "./engine.js";
import { checkNearOrigin, decompose, placeByOrigin, throughOrigin } from "./placement.js";
import type { StreamColliderOptions, StreamColliders, TerrainPart } from "./types.js";

type Tile = ResidentTile | WorldLeaf;

function footprintOf(
  stream: TerrainStream | World,
): Required<Pick<Heightfield, "origin" | "size" | "sizeZ">> {
  if ("descriptor" in stream) {
    const { origin, chunkSize, gridSize } = stream.descriptor;
    return { origin, size: chunkSize * gridSize[0], sizeZ: chunkSize * gridSize[1] };
  }
  const [west, north, east, south] = stream.info.bounds;
  return { origin: [west, north], size: east - west, sizeZ: south - north };
}

/** It is judged as a whole and at once, so that no tile is refused as it arrives. */
function checkWhole(stream: TerrainStream | World, matrix: number[] | null | undefined): void {
  const whole = footprintOf(stream);
  const { translation, scale } = matrix
    ? decompose(throughOrigin(matrix, whole), [0, 0, 0])
    : placeByOrigin(whole, [0, 0, 0]);
  checkNearOrigin(translation, Math.hypot(whole.size * scale[0], whole.sizeZ * scale[2]) / 2);
}

/**
 * Gives each resident tile of a stream a fixed collider at full resolution, from now on, if the descriptor's
 * `collision.enabled` says so. Bodies over a tile that is not resident fall.
 */
export function createStreamColliders<Desc extends RapierColliderDesc, Collider extends RapierCollider>(
  rapier: RapierModule<Desc>,
  world: RapierWorld<Desc, Collider>,
  stream: TerrainStream,
  options?: StreamColliderOptions<Desc>,
): StreamColliders<Collider>;
/**
 * Gives fixed colliders to the ground and the instances of a world's `leaves`: those round each viewer, and those that were
 * loaded. They follow every edit. Bodies elsewhere fall.
 */
export function createStreamColliders<Desc extends RapierColliderDesc, Collider extends RapierCollider>(
  rapier: RapierModule<Desc>,
  world: RapierWorld<Desc, Collider>,
  stream: World,
  options?: StreamColliderOptions<Desc, WorldLeaf>,
): StreamColliders<Collider, WorldLeaf>;
export function createStreamColliders<Desc extends RapierColliderDesc, Collider extends RapierCollider>(
  rapier: RapierModule<Desc>,
  world: RapierWorld<Desc, Collider>,
  stream: TerrainStream | World,
  options: StreamColliderOptions<Desc, never> = {},
): StreamColliders<Collider, Tile> {
  checkEngine(rapier, world);
  checkStream(stream, options);
  const isGrid = "descriptor" in stream;
  const { enabled = !isGrid || stream.descriptor.collision.enabled, configure, shape, proxies } = options;
  const matrix = options.matrix && Array.from(options.matrix);
  const anchor = Array.from(options.anchor ?? [0, 0, 0]) as Vec3;
  if (enabled && !options.anchor) checkWhole(stream, matrix);
  const byTile = new Map<Tile, ReturnType<typeof collidersOf<Desc, Collider>>>();
  const tiles = new WeakMap<Collider, Tile>();

  function add(tile: Tile): void {
    // A listener before this one may have freed the world, or made these colliders.
    if (!world.colliders || byTile.has(tile)) return;
    const made = collidersOf(
      rapier,
      world,
      tile.heightfield,
      {
        shape,
        anchor,
        proxies,
        matrix: matrix && throughOrigin(matrix, tile.heightfield),
        configure: (desc, part) => configure?.(desc, tile as never, part),
      },
      {
        proxiesOf: "colliderMesh" in tile ? (cx, cz) => tile.colliderMesh(cx, cz) : undefined,
        onCreate: (collider) => tiles.set(collider, tile),
      },
    );
    byTile.set(tile, made);
  }

  function remove(tile: Tile): void {
    byTile.get(tile)?.dispose();
    byTile.delete(tile);
  }

  function change({ leaf, rect, ground, instances }: LeafChange): void {
    if (world.colliders) byTile.get(leaf)?.update(rect, { ground, proxies: instances });
  }

  const follow = (): (() => void)[] =>
    isGrid
      ? [stream.on("load", add), stream.on("evict", remove)]
      : [stream.on("leafLoad", add), stream.on("leafEvict", remove), stream.on("leafChange", change)];
  const subscriptions = enabled ? follow() : [];

  function dispose(): void {
    for (const unsubscribe of subscriptions) unsubscribe();
    for (const tile of byTile.keys()) remove(tile);
  }

  const partOf = (collider: Collider): TerrainPart | null =>
    byTile.get(tiles.get(collider) as Tile)?.partOf(collider) ?? null;

  try {
    if (enabled) for (const tile of isGrid ? stream.resident : stream.leaves) add(tile);
  } catch (error) {
    dispose();
    throw error;
  }
  return {
    get colliders() {
      return [...byTile.values()].flatMap(({ colliders }) => colliders);
    },
    tileOf: (collider) => tiles.get(collider) ?? null,
    partOf,
    instanceOf(collider, met) {
      checkMet(met);
      if (isGrid || partOf(collider)?.kind !== "proxies") return null;
      const placement = matrix ? decompose(matrix, anchor) : placeByOrigin({ size: 1 }, anchor);
      const point = meetingPoint(world, placement, collider, met);
      return point && instanceTouching(stream, point);
    },
    ...disposable(dispose),
  };
}
