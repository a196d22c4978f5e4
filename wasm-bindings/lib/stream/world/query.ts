/**
 * Answers a world's queries from the finest tile in memory at each point. Each tile is an asset to a `TerrainQuery`, so the
 * answers are an asset's. The copies that those queries read are made on first use, and the least used are freed.
 */
import {
  layersToHit,
  pointOf,
  rayOf,
  reachOf,
  strike,
  type Ray as Line,
} from "../../../glue/instances/rays.js";
import { Stands } from "../../../glue/instances/stands.js";
import type { RaycastOptions, TerrainHit } from "../../../glue/instances/types.js";
import { markChanged } from "../../../glue/query/grounds.js";
import { checkRay, type RayHit } from "../../../glue/query/hits.js";
import type { QueriedTerrain } from "../../../glue/query/scene.js";
import { sharesOnTile, type SurfaceShare } from "../../../glue/query/shares.js";
import { finite } from "../../../glue/runtime/checks.js";
import type { Rect, Vec3 } from "../../../glue/runtime/types.js";
import { TerrainQuery } from "../../../glue/terrain-query.js";
import { spacing } from "../../../glue/world/grid.js";
import type { TileAddress, WorldTile } from "../../../glue/world/types.js";
import type { WorldTiles } from "../../world/tiles.js";
import { childrenOf, fieldOf, metresOf, samplesOf, type KnownMaps } from "./places.js";

/** A ground's heights, their pyramid of bounds, and its holes. */
const COPY_BYTES_A_SAMPLE = 7.8;
/** Cells by which a point may miss a tile and count as on it, as in the core. */
const EDGE_TOLERANCE = 1e-6;

interface Entry {
  readonly address: TileAddress;
  /** Undefined after a change, until the tile is next read. */
  tile: WorldTile | undefined;
  /** The query reads this object before each answer. */
  terrain?: QueriedTerrain;
  query?: TerrainQuery | undefined;
  lastUse: number;
}

interface Ray extends Line {
  /** The tile that was last tried, and the distance at which the ray left its part. */
  previous?: { entry: Entry; to: number } | undefined;
}

/** Tiles are within 2^25 of the origin. */
const slotOf = (x: number, z: number): number => x * 2 ** 26 + z;

export class WorldQuery {
  /** What one tile's copy takes. */
  readonly copyBytes: number;
  /** How much the copies may take now. One is always allowed. */
  room: () => number = () => Infinity;
  readonly #tiles: WorldTiles;
  readonly #maps: KnownMaps;
  readonly #spacing: [x: number, z: number];
  /** The resident tiles, by level and slot. */
  readonly #levels: (Map<number, Entry> | undefined)[] = [];
  readonly #copied = new Set<Entry>();
  #uses = 0;
  #blank: Uint8Array | undefined;

  constructor(tiles: WorldTiles, maps: KnownMaps) {
    this.#maps = maps;
    this.#tiles = tiles;
    this.#spacing = spacing(tiles.grid);
    this.copyBytes = Math.ceil((tiles.grid.tileCells + 1) ** 2 * COPY_BYTES_A_SAMPLE);
  }

  get bytes(): number {
    return this.#copied.size * this.copyBytes;
  }

  #find({ level, x, z }: TileAddress): Entry | undefined {
    return this.#levels[level]?.get(slotOf(x, z));
  }

  add(address: TileAddress): void {
    const { level, x, z } = address;
    this.remove(address);
    (this.#levels[level] ??= new Map()).set(slotOf(x, z), {
      address: { level, x, z },
      tile: undefined,
      lastUse: 0,
    });
  }

  remove(address: TileAddress): void {
    const entry = this.#find(address);
    if (entry) this.#free(entry);
    this.#levels[address.level]?.delete(slotOf(address.x, address.z));
  }

  /** @param rect The samples whose heights or holes have changed, if any have. */
  change(address: TileAddress, rect?: Rect): void {
    const entry = this.#find(address);
    if (!entry) return;
    entry.tile = undefined;
    if (rect && entry.terrain) markChanged(entry.terrain.heights, entry.terrain.resolution, rect);
  }

  /** For when the shared fields have changed. */
  changeAll(): void {
    for (const level of this.#levels) for (const entry of level?.values() ?? []) entry.tile = undefined;
  }

  #free(entry: Entry): void {
    entry.query?.dispose();
    entry.query = undefined;
    this.#copied.delete(entry);
  }

  /** Frees copies until they fit, with `more` others. */
  trim(more = 0): void {
    const excess = this.#copied.size + more - Math.max(Math.floor(this.room() / this.copyBytes), 1);
    if (excess <= 0) return;
    for (const entry of [...this.#copied].sort((a, b) => a.lastUse - b.lastUse).slice(0, excess))
      this.#free(entry);
  }

  /** Getting a tile brings it up to date with those below it. */
  #tileOf(entry: Entry): WorldTile {
    if (entry.tile) return entry.tile;
    const tile = (entry.tile = this.#tiles.get(entry.address) as WorldTile);
    const { biomeNames, seaLevel } = this.#tiles.shared;
    const biome = tile.biome ?? (this.#maps.has("biome") ? this.#blankBiome() : null);
    const terrain = { ...fieldOf(this.#tiles.grid, tile), biome, biomeNames, water: tile.water, seaLevel };
    entry.terrain = Object.assign(entry.terrain ?? {}, terrain);
    return tile;
  }

  #blankBiome(): Uint8Array {
    return (this.#blank ??= new Uint8Array((this.#tiles.grid.tileCells + 1) ** 2));
  }

  #queryOf(entry: Entry): TerrainQuery {
    this.#tileOf(entry);
    entry.lastUse = ++this.#uses;
    if (entry.query) return entry.query;
    this.trim(1);
    const query = (entry.query = new TerrainQuery(entry.terrain as QueriedTerrain));
    this.#copied.add(entry);
    return query;
  }

  /** On a border it is a tile that has ground there, if either has. */
  #entryAt(x: number, z: number): Entry | undefined {
    const { origin, tileCells } = this.#tiles.grid;
    let across = (finite(x, "x") - origin[0]) / this.#spacing[0] / tileCells;
    let down = (finite(z, "z") - origin[1]) / this.#spacing[1] / tileCells;
    if (!(Math.abs(across) < 2 ** 25 && Math.abs(down) < 2 ** 25)) return undefined;
    const margin = EDGE_TOLERANCE / tileCells;
    for (let level = 0; level < this.#levels.length; level++, across /= 2, down /= 2) {
      const entries = this.#levels[level];
      const west = Math.floor(across - margin);
      const east = Math.floor(across + margin);
      const north = Math.floor(down - margin);
      const south = Math.floor(down + margin);
      let found: Entry | undefined;
      for (let row = south; row >= north; row--) {
        for (let column = east; column >= west; column--) {
          const entry = entries?.get(slotOf(column, row));
          if (!entry) continue;
          if ((west === east && north === south) || this.#queryOf(entry).heightAt(x, z) !== null)
            return entry;
          found = entry;
        }
      }
      if (found) return found;
    }
    return undefined;
  }

  levelAt(x: number, z: number): number | null {
    const entry = this.#entryAt(x, z);
    if (!entry) return null;
    const [across, down] = this.#samplesAt(x, z, 0);
    const covers = ({ x0, z0, x1, z1 }: Rect): boolean =>
      Math.min(across - x0, x1 - across, down - z0, z1 - down) >= -EDGE_TOLERANCE;
    const { address } = entry;
    if (address.level === 0)
      return covers(samplesOf(this.#tiles.grid, address, this.#tileOf(entry).rect)) ? 0 : null;
    const rects = childrenOf(address).flatMap((child) => this.#tiles.summary(child)?.rect ?? []);
    return rects.some(covers) ? address.level : null;
  }

  #samplesAt(x: number, z: number, level: number): [x: number, z: number] {
    const { origin } = this.#tiles.grid;
    return [(x - origin[0]) / this.#spacing[0] / 2 ** level, (z - origin[1]) / this.#spacing[1] / 2 ** level];
  }

  /** The query that answers at a point. */
  at(x: number, z: number): TerrainQuery | undefined {
    const entry = this.#entryAt(x, z);
    return entry && this.#queryOf(entry);
  }

  heightAt(x: number, z: number): number | null {
    return this.at(x, z)?.heightAt(x, z) ?? null;
  }

  normalAt(x: number, z: number): Vec3 | null {
    return this.at(x, z)?.normalAt(x, z) ?? null;
  }

  surfaceAt(x: number, z: number): SurfaceShare[] {
    const entry = this.#entryAt(x, z);
    const { grid, shared } = this.#tiles;
    if (!entry || !shared.surface || this.#queryOf(entry).heightAt(x, z) === null) return [];
    const [{ address }, cells] = [entry, grid.tileCells];
    const { level } = address;
    const [across, down] = this.#samplesAt(x, z, level);
    const steps = [this.#spacing[0] * 2 ** level, this.#spacing[1] * 2 ** level] as const;
    const tileAt = (east: number, south: number): WorldTile | undefined => {
      const own = this.#find({ level, x: address.x + east, z: address.z + south });
      return own && this.#tileOf(own);
    };
    const tiling = { cells, steps, base: grid.base, height: grid.height, layers: shared.surface.layers };
    return sharesOnTile(tiling, tileAt, across - address.x * cells, down - address.z * cells);
  }

  raycast(
    origin: ArrayLike<number>,
    direction: ArrayLike<number>,
    maxDistance: number,
    options: RaycastOptions = {},
  ): TerrainHit | null {
    checkRay(origin, direction, maxDistance);
    const [ray, layers, { roots }] = [rayOf(origin, direction), layersToHit(options), this.#tiles];
    const ground = this.#castAmong(roots, undefined, { ...ray }, maxDistance);
    if (layers === null) return ground;
    const stands = Stands.ofWorld(this.#tiles);
    const indices = stands.indicesOf(layers, "instances");
    const tiles = this.#tilesAlong(roots, ray, ground?.distance ?? maxDistance, reachOf(stands, indices));
    return strike(stands, indices, tiles, ray, maxDistance, ground);
  }

  /** The finest tiles in memory that a ray passes within `margin` metres of. A parent has a sample of its children's instances. */
  #tilesAlong(
    addresses: readonly TileAddress[],
    ray: Ray,
    reach: number,
    margin: number,
    parent?: Entry,
  ): WorldTile[] {
    const tiles = addresses.flatMap((address) => {
      const [[from, to], own] = [this.#crossing(address, ray, reach, margin), this.#find(address)];
      if (from > to || this.#tiles.has(address) === false) return [];
      if (own && address.level > 0) return this.#tilesAlong(childrenOf(address), ray, reach, margin, own);
      return this.#tileOf((own ?? parent) as Entry);
    });
    return [...new Set(tiles)];
  }

  /** The distances between which a ray is over a tile, or within `beyond` metres of it. */
  #crossing(
    address: TileAddress,
    { origin, direction }: Ray,
    reach: number,
    beyond = 0,
  ): [from: number, to: number] {
    const box = metresOf(this.#tiles.grid, samplesOf(this.#tiles.grid, address));
    let [from, to] = [0, reach];
    for (const axis of [0, 1] as const) {
      const margin = beyond + EDGE_TOLERANCE * this.#spacing[axis];
      const [start, way] = [origin[2 * axis] as number, direction[2 * axis] as number];
      const [low, high] = [box[axis] - margin - start, (box[axis + 2] as number) + margin - start];
      if (way === 0 && (low > 0 || high < 0)) return [1, 0];
      if (way === 0) continue;
      from = Math.max(from, Math.min(low / way, high / way));
      to = Math.min(to, Math.max(low / way, high / way));
    }
    return [from, to];
  }

  /** Goes through siblings in the ray's order. Their parent stands in for those that are not in memory. */
  #castAmong(
    addresses: readonly TileAddress[],
    parent: Entry | undefined,
    ray: Ray,
    reach: number,
  ): RayHit | null {
    const crossed = addresses
      .map((address) => ({ address, span: this.#crossing(address, ray, reach) }))
      .filter(({ span }) => span[0] <= span[1])
      .sort((a, b) => a.span[0] - b.span[0]);
    let nearest: RayHit | null = null;
    for (const { address, span } of crossed) {
      // A ray along a border is over two tiles at once.
      if (nearest && nearest.distance < span[0]) break;
      const own = this.#find(address);
      const hit: RayHit | null =
        own && address.level > 0
          ? this.#castAmong(childrenOf(address), own, ray, reach)
          : this.#castOver(address, (own ?? parent) as Entry, ray, ...span);
      if (hit && !(nearest && nearest.distance < hit.distance)) nearest = hit;
    }
    return nearest;
  }

  /** Casts at an entry's triangles, over the part of it that a tile covers. */
  #castOver(address: TileAddress, entry: Entry, ray: Ray, from: number, to: number): RayHit | null {
    const summary = this.#tiles.summary(address);
    const { previous } = ray;
    ray.previous = summary ? { entry, to } : undefined;
    if (!summary) return null;
    const { base, height, steps } = this.#tiles.grid;
    const [low, high] = [summary.min - 1, summary.max + 1].map((code) => base + (code / steps) * height) as [
      number,
      number,
    ];
    const start = pointOf(ray, from);
    const end = ray.direction[1] === 0 ? start[1] : ray.origin[1] + to * ray.direction[1];
    if (Math.min(start[1], end) > high) return null;
    if (previous && previous.entry.address.level !== entry.address.level) {
      const wall = this.#hitWall(previous.entry, entry, ray, (previous.to + from) / 2);
      if (wall) return wall;
    }
    if (Math.max(start[1], end) < low) return null;
    const hit = this.#queryOf(entry).raycast(start, ray.direction, to - from);
    return hit && { ...hit, distance: from + hit.distance };
  }

  /** Where two levels meet, a skirt is drawn between their edges. A ray must not slip through there. */
  #hitWall(before: Entry, after: Entry, ray: Ray, distance: number): RayHit | null {
    const point = pointOf(ray, distance);
    const [x, y, z] = point;
    const [left, met] = [this.#queryOf(before).heightAt(x, z), this.#queryOf(after).heightAt(x, z)];
    if (left === null || met === null || y <= Math.min(left, met) || y >= Math.max(left, met)) return null;
    return { point, normal: this.#queryOf(after).normalAt(x, z) as Vec3, distance };
  }

  free(): void {
    for (const entry of this.#copied) this.#free(entry);
    this.#levels.length = 0;
  }
}
