/**
 * Which tiles are held in full detail: those round the viewers, and those that `load` has asked for, with the tiles above them.
 *
 * A load is firm while it is under way, while it is the latest, or if it is to be kept. Firm loads come first, and are refused
 * if they would take the viewers' tiles. The viewers come next, and the other loads have what is left, the newest first.
 */
import { contains } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { addressKey, spacing } from "../../../glue/world/grid.js";
import type { TileAddress } from "../../../glue/world/types.js";
import type { WorldTiles } from "../../world/tiles.js";
import { childrenOf, overlap, samplesOf } from "./places.js";
import type { WorldRect } from "./types.js";

/** By their keys. A tile comes after the one above it. */
export type Addresses = Map<string, TileAddress>;

export interface Load {
  readonly rect: WorldRect;
  readonly tiles: Addresses;
  readonly keep: boolean;
  isDone: boolean;
}

export interface Player {
  x: number;
  z: number;
  radius: number;
}

/** Samples round a load. A brush reads up to so many beyond what it changes. */
const LOAD_MARGIN = 32;
/** A leaf stays until a viewer is this many radii from it, so that one who paces along a border rebuilds no collider. */
const RELEASE_RADII = 1.5;

const asRect = ([x0, z0, x1, z1]: WorldRect): Rect => ({ x0, z0, x1, z1 });

function joined(...groups: Addresses[]): Addresses {
  const all: Addresses = new Map();
  for (const group of groups) for (const [key, address] of group) all.set(key, address);
  return all;
}

export class Detail {
  held: Addresses = new Map();
  /** Whether some of the viewers' leaves were left out for want of room. */
  isShort = false;
  readonly #tiles: WorldTiles;
  readonly #isResident: (key: string) => boolean;
  /** The oldest first. */
  #loads: Load[] = [];
  /** For each viewer, a rect of leaves and the one that it stands on. */
  #ranges: { leaves: Rect; x: number; z: number }[] = [];
  #players: Addresses = new Map();

  constructor(tiles: WorldTiles, isResident: (key: string) => boolean) {
    this.#isResident = isResident;
    this.#tiles = tiles;
  }

  /** Those that have any sample within a margin of samples round a rect. */
  #leavesOver([x0, z0, x1, z1]: WorldRect, margin: number): Rect {
    const { grid } = this.#tiles;
    const steps = spacing(grid);
    const at = (axis: 0 | 1, metres: number, by: number): number =>
      ((metres - grid.origin[axis]) / steps[axis] + by) / grid.tileCells;
    const [west, north] = [Math.ceil(at(0, x0, -margin)) - 1, Math.ceil(at(1, z0, -margin)) - 1];
    return { x0: west, z0: north, x1: Math.floor(at(0, x1, margin)), z1: Math.floor(at(1, z1, margin)) };
  }

  /**
   * Adds the tiles over a rect of leaves that may exist, nearest to a leaf first. Returns false if it stopped because there
   * would be more than `most`.
   */
  #gather(into: Addresses, leaves: Rect, most: number, [x, z] = [leaves.x0, leaves.z0]): boolean {
    const tiles = this.#tiles;
    const cells = tiles.grid.tileCells;
    const wanted = {
      x0: leaves.x0 * cells,
      z0: leaves.z0 * cells,
      x1: (leaves.x1 + 1) * cells,
      z1: (leaves.z1 + 1) * cells,
    };
    const distance = (own: TileAddress): number =>
      Math.hypot((own.x + 0.5) * 2 ** own.level - x - 0.5, (own.z + 0.5) * 2 ** own.level - z - 0.5);
    const visit = (addresses: readonly TileAddress[], within: Rect): boolean =>
      [...addresses]
        .sort((a, b) => distance(a) - distance(b))
        .every((address) => {
          const own = samplesOf(tiles.grid, address);
          if (!overlap(own, within) || !overlap(own, wanted)) return true;
          // A tile in memory may have been edited, which makes its summary dear. Its children say as much.
          const summary = this.#isResident(addressKey(address)) ? undefined : tiles.summary(address);
          if (summary === null || (summary && !overlap(summary.rect, wanted))) return true;
          const key = addressKey(address);
          if (!into.has(key) && into.size >= most) return false;
          into.set(key, address);
          return address.level === 0 || visit(childrenOf(address), summary?.rect ?? within);
        });
    return visit(tiles.roots, tiles.extent);
  }

  /** Returns whether their leaves have changed. */
  look(players: readonly Player[]): boolean {
    const before = this.#ranges;
    this.#ranges = players.map(({ x, z, radius }, i) => {
      const within = (reach: number): Rect =>
        this.#leavesOver([x - reach, z - reach, x + reach, z + reach], 0);
      const [needed, had, { x1, z1 }] = [within(radius), before[i], within(0)];
      const stays =
        had && contains(had.leaves, needed) && contains(within(RELEASE_RADII * radius), had.leaves);
      return stays && !(this.isShort && (had.x !== x1 || had.z !== z1))
        ? had
        : { leaves: needed, x: x1, z: z1 };
    });
    return before.length !== players.length || this.#ranges.some((range, i) => range !== before[i]);
  }

  #roots(): Addresses {
    return new Map(this.#tiles.roots.map((address) => [addressKey(address), address]));
  }

  /** Undefined, with nothing changed, if it would take more than `room` tiles with those that cannot be let go. */
  add(rect: WorldRect, keep: boolean, room: number): Load | undefined {
    const tiles: Addresses = new Map();
    if (!this.#gather(tiles, this.#leavesOver(rect, LOAD_MARGIN), room)) return undefined;
    const firm = this.#loads.filter((load) => load.keep || !load.isDone).map((load) => load.tiles);
    if (joined(this.#roots(), ...firm, this.#players, tiles).size > room) return undefined;
    const isRepeated = (old: Load): boolean =>
      old.keep
        ? keep && old.rect.every((edge, i) => edge === rect[i])
        : !keep && old.tiles.size === tiles.size && [...tiles.keys()].every((key) => old.tiles.has(key));
    const load = { rect, tiles, keep, isDone: false };
    this.#loads = [...this.#loads.filter((old) => !old.isDone || !isRepeated(old)), load];
    return load;
  }

  remove(load: Load): void {
    this.#loads = this.#loads.filter((each) => each !== load);
  }

  /** The loads that lie within a rect, or all. */
  within(rect?: WorldRect): Load[] {
    return this.#loads.filter((load) => !rect || contains(asRect(rect), asRect(load.rect)));
  }

  /** For when tiles have been added to the world or taken from it. */
  regather(): void {
    for (const { rect, tiles } of this.#loads) {
      tiles.clear();
      this.#gather(tiles, this.#leavesOver(rect, LOAD_MARGIN), Infinity);
    }
  }

  /** Works out `held`, of at most `room` tiles. Earlier loads are let go to keep it within `roomWithEarlier`. */
  choose(room: number, roomWithEarlier: number): void {
    const latest = this.#loads.at(-1);
    const isFirm = (load: Load): boolean => load.keep || !load.isDone || load === latest;
    const held = joined(this.#roots(), ...this.#loads.filter(isFirm).map(({ tiles }) => tiles));
    this.#players = new Map();
    this.isShort = false;
    // Everyone gets the ground underfoot before anyone gets more.
    const underfoot = this.#ranges.map(({ x, z }) => ({ leaves: { x0: x, z0: z, x1: x, z1: z }, x, z }));
    for (const { leaves, x, z } of [...underfoot, ...this.#ranges]) {
      const own: Addresses = new Map();
      if (!this.#gather(own, leaves, room, [x, z])) this.isShort = true;
      for (const [key, address] of own) {
        if (!held.has(key) && held.size >= room) {
          this.isShort = true;
          break;
        }
        held.set(key, address);
        this.#players.set(key, address);
      }
    }
    const kept = [...this.#loads].reverse().filter((load) => {
      if (isFirm(load)) return true;
      const more = [...load.tiles].filter(([key]) => !held.has(key));
      if (more.length > 0 && held.size + more.length > roomWithEarlier) return false;
      for (const [key, address] of more) held.set(key, address);
      return true;
    });
    this.#loads = kept.reverse();
    this.held = held;
  }
}
