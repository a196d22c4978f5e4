/** Reads a terrain into placed collider descriptions. It changes nothing in a world. */
import {
  chunkColliderMesh,
  chunkOrigin,
  DEFAULT_CHUNK_RES,
  invalidateTerrainRect,
  rectToChunks,
  type BuiltMesh,
  type ChunkIndex,
  type Heightfield,
  type Rect,
  type TerrainAsset,
  type Vec3,
} from "terrane";
import type { RapierColliderDesc, RapierModule, RapierVector } from "./engine.js";
import { checkNearOrigin, decompose, placeBounds, placeByOrigin, placePoint } from "./placement.js";
import { groundShape, proxiesShape, scaledGround, type Shape } from "./shapes.js";
import type { TerrainColliderOptions, TerrainPart } from "./types.js";

export interface Described<Desc> {
  part: TerrainPart;
  /** Null if the chunk has nothing of that kind. */
  placed: { desc: Desc; box: [centre: RapierVector, halfExtents: RapierVector] } | null;
}

/** Rapier mishandles the sides of a heightfield, so there are as few as an update can afford. */
const WIDE_GROUND_RES = 1025;

export interface Reading<Desc> {
  /** Whether these are all the parts that the terrain has. */
  whole: boolean;
  parts: Described<Desc>[];
}

/** Which kinds of part an edit has changed. */
export type Kinds = Record<TerrainPart["kind"], boolean>;

/** Gives a chunk's proxies, for a terrain that does not hold its own instances. */
export type ProxySource = (cx: number, cz: number) => BuiltMesh | null;

/** Returns the function that describes the parts that an edit within a rect, or anywhere, can change. */
export function partReader<Desc extends RapierColliderDesc>(
  rapier: RapierModule<Desc>,
  terrain: Heightfield & Partial<Pick<TerrainAsset, "layers">>,
  { matrix, anchor, shape, groundRes, proxies = true }: TerrainColliderOptions<Desc>,
  proxiesOf?: ProxySource,
): (rect?: Rect, kinds?: Kinds) => Reading<Desc> {
  const zero = Array.from(anchor ?? [0, 0, 0]) as Vec3;
  const fixed = matrix && decompose(matrix, zero);
  let lastRes: number | undefined;
  return (rect, kinds = { ground: true, proxies: true }) => {
    const {
      resolution,
      resolutionZ = resolution,
      chunkRes = DEFAULT_CHUNK_RES,
      layers = [],
      holes,
    } = terrain;
    const asset = { ...terrain, chunkRes, layers } as TerrainAsset;
    // The core names what is wrong with the grid, before any arithmetic here can hide it.
    chunkOrigin(asset, 0, 0, chunkRes);
    const res = groundRes ?? (holes || shape === "trimesh" ? chunkRes : WIDE_GROUND_RES);
    const all = { x0: 0, z0: 0, x1: resolution - 1, z1: resolutionZ - 1 };
    const chunks = invalidateTerrainRect(asset, rect === undefined ? all : rect);
    const whole = rect === undefined || res !== lastRes;
    const placement = fixed ?? placeByOrigin(asset, zero);
    const ground = { ...scaledGround(asset, placement.scale), chunkRes: res };

    const describe = (
      kind: TerrainPart["kind"],
      chunk: ChunkIndex,
      made: Shape<Desc> | null,
    ): Described<Desc> => {
      const part = Object.freeze({ kind, ...chunk });
      if (!made) return { part, placed: null };
      const [x, z] = chunkOrigin(ground, chunk.cx, chunk.cz, kind === "ground" ? res : chunkRes);
      made.desc.translation = placePoint(placement, [x, 0, z]);
      made.desc.rotation = { ...placement.rotation };
      return { part, placed: { desc: made.desc, box: placeBounds(placement, [x, 0, z], made.bounds) } };
    };
    const within = (area: Rect, side: number): ChunkIndex[] =>
      rectToChunks(area, [resolution, resolutionZ], side);
    const grounds = (whole ? within(all, res) : kinds.ground ? within(rect, res) : []).map((chunk) =>
      describe("ground", chunk, groundShape(rapier, ground, chunk, shape === "trimesh")),
    );
    const meshOf = proxiesOf ?? ((cx, cz) => chunkColliderMesh(asset, cx, cz));
    const solids = (whole ? within(all, chunkRes) : kinds.proxies ? chunks : []).map((chunk) =>
      describe(
        "proxies",
        chunk,
        proxies ? proxiesShape(rapier, meshOf(chunk.cx, chunk.cz), placement.scale) : null,
      ),
    );
    if (!anchor) checkNearOrigin(placement.translation, Math.hypot(ground.size, ground.sizeZ ?? 0) / 2);
    lastRes = res;
    return { whole, parts: [...grounds, ...solids] };
  };
}
