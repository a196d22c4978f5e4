/** A copy of some of a world's ground, on which the core's tools work as they do on an asset. */
import { surfaceOf } from "../mesh/surface-values.js";
import { concatenated } from "../runtime/arrays.js";
import { call, type Results } from "../runtime/call.js";
import { TerraneError } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import { areaOf, overlapOf } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { addressKey, leavesOver, spacing } from "../world/grid.js";
import { blankMap, blankMaps, copyMaps, groundOf, windowOf } from "../world/maps.js";
import { expectResident } from "../world/resident.js";
import type { WorldMaps, WorldTile } from "../world/types.js";
import type { Prepared } from "./brush.js";
import { blocksBetween, deltaOf, itemsBetween, type Delta } from "./delta.js";
import type { Sweep } from "./draft.js";
import { frameArgs, surveyLeaf } from "./leaves.js";
import { PAINT_MAPS, terrainArgs, type MapName } from "./maps.js";
import type { WorldGround } from "./world-ground.js";

/** What work on a window may change. */
export interface Reach {
  maps: MapName[];
  instances?: boolean;
  /** With those that it adds. */
  biomeNames?: string[];
  /** Whether it looks at the paint, though it may not change it. */
  readsPaint?: boolean;
}

export function reachOf({ tool, needs, readsPaint }: Prepared): Reach {
  if (tool === "scatter" || tool === "erase") return { maps: [], instances: true, readsPaint };
  if (tool === "fill") return { maps: ["heights", "holes"], readsPaint };
  return {
    ...needs,
    readsPaint,
    maps: needs.maps.length > 0 ? needs.maps : [tool === "dry" ? "water" : "heights"],
  };
}

/** The most that a window may have. */
export const MOST_SAMPLES = 2 ** 26;

export function expectWithin(samples: number, most: number, what: string): void {
  if (samples <= most) return;
  throw new TerraneError(
    "limit_exceeded",
    `On a world, ${what} may cover ${most} samples, but this would cover ${samples}.`,
    { advice: "Cover less ground at a time." },
  );
}

export function expectInside({ extent }: WorldGround, rect: Rect): void {
  if (areaOf(overlapOf(rect, extent)) === areaOf(rect)) return;
  const text = ({ x0, z0, x1, z1 }: Rect): string => `x ${x0}..${x1} and z ${z0}..${z1}`;
  throw new TerraneError(
    "out_of_range",
    `The rect must lie within the world's samples, ${text(extent)}, but covers ${text(rect)}.`,
  );
}

/** Refuses a rect that has a leaf which is not in memory. */
export function expectLoaded({ leaves }: WorldGround, rect: Rect): void {
  expectResident(leaves, rect, "The edit");
}

export class Window {
  readonly rect: Rect;
  readonly maps: WorldMaps;
  readonly #ground: WorldGround;
  readonly #reach: Reach;
  readonly #before: Partial<WorldMaps> = {};
  readonly #bounds: Rect;
  readonly #surveys: Uint8Array[] = [];
  /** Each leaf's finer heights, and the samples that they share with the window. */
  readonly #fine: { rect: Rect; heights: Float32Array; part: Rect }[] = [];
  #items: [before: Uint8Array, now: Uint8Array] | undefined;
  #nextOrder = 0;

  /** It is all holes until it takes leaves. */
  constructor(ground: WorldGround, rect: Rect, reach: Reach, bounds = ground.extent) {
    this.rect = rect;
    this.#ground = ground;
    // Any leaf's weights may come with layers.
    const maps = reach.maps.includes("weights") ? [...new Set([...reach.maps, ...PAINT_MAPS])] : reach.maps;
    this.#reach = { ...reach, maps };
    this.#bounds = bounds;
    this.maps = { ...blankMaps(rect), holes: blankMap("holes", rect).fill(1) };
    for (const name of maps) {
      const map = this.maps[name] ?? blankMap(name, rect);
      Reflect.set(this.maps, name, map);
      Reflect.set(this.#before, name, map.slice());
    }
  }

  /** @param refines Whether the leaf is to keep heights between the lattice's for the rest of the step. */
  take(leaf: WorldTile, refines = false): void {
    const { rect, maps } = this;
    const { leaves, fine } = this.#ground;
    const [from, key] = [windowOf(leaves.grid, leaf), addressKey(leaf)];
    const part = overlapOf(groundOf(leaves.grid, leaf), rect);
    copyMaps(from, { rect, maps }, part, [
      ...new Set<MapName>([
        "heights",
        "holes",
        "water",
        "biome",
        ...this.#reach.maps,
        ...(this.#reach.readsPaint ? PAINT_MAPS : []),
      ]),
    ]);
    copyMaps(from, { rect, maps: this.#before }, part, this.#reach.maps);
    if (refines && this.#before.heights && !fine.has(key)) fine.set(key, leaf.heights.slice());
    const heights = fine.get(key);
    if (heights) this.#fine.push({ rect: from.rect, heights, part });
    if (!this.#reach.instances) return;
    const [items, nextOrder] = surveyLeaf(leaves.grid, leaf, rect);
    this.#surveys.push(items);
    this.#nextOrder = Math.max(nextOrder, this.#nextOrder);
  }

  #refine(): this {
    for (const { rect, heights, part } of this.#fine)
      copyMaps({ rect, maps: { heights } }, this, part, ["heights"]);
    return this;
  }

  /** Takes the leaves that are in memory. */
  gather(refines = false): this {
    const { leaves } = this.#ground;
    for (const address of leavesOver(leaves.grid, this.rect)) {
      const leaf = leaves.get(address);
      if (leaf) this.take(leaf, refines);
    }
    return this.#refine();
  }

  /** Takes all of its leaves, with one in memory at a time. */
  *load(refines = false): Sweep {
    const { leaves } = this.#ground;
    for (const address of leavesOver(leaves.grid, this.rect)) {
      const release = leaves.pin(address);
      try {
        if (leaves.has(address) !== false && !leaves.get(address)) yield leaves.load(address);
        const leaf = leaves.get(address);
        if (leaf) this.take(leaf, refines);
      } finally {
        release();
      }
    }
    this.#refine();
  }

  /** As a `trn_edit_target`. */
  args(): Argument[] {
    const [{ rect, maps }, { terrain, leaves, labels }] = [this, this.#ground];
    const [resolution, resolutionZ, steps] = [
      rect.x1 - rect.x0 + 1,
      rect.z1 - rect.z0 + 1,
      spacing(leaves.grid),
    ];
    const { weights, weightLayers, holes, ...rest } = maps;
    const asset = {
      ...{
        ...terrain,
        ...rest,
        resolution,
        resolutionZ,
        holes: holes ?? undefined,
        chunkRes: leaves.grid.chunkRes,
      },
      ...{ size: steps[0] * (resolution - 1), sizeZ: steps[1] * (resolutionZ - 1) },
      biomeNames: this.#reach.biomeNames ?? terrain.biomeNames,
      surface: terrain.surface && surfaceOf(terrain.surface.layers, { weights, weightLayers }),
    };
    if (this.#reach.instances && !this.#items) {
      const all = concatenated(this.#surveys);
      this.#items = [all, all];
    }
    return [
      ...terrainArgs(asset),
      ...labels.flatMap(() => [null, null]),
      Uint32Array.from(labels),
      ...frameArgs(leaves.grid, this.#bounds, rect),
      this.#items?.[1] ?? null,
      this.#nextOrder,
    ];
  }

  /** Reads the target that a call gave back. */
  update(results: Results): void {
    const items = results.array<Uint8Array>();
    if (this.#items) this.#items[1] = items;
    this.#nextOrder = results.number();
  }

  /** Leaves the heights as they are now with the leaves that keep finer ones. */
  keepFine(): void {
    if (!this.#before.heights) return;
    for (const { rect, heights, part } of this.#fine)
      copyMaps(this, { rect, maps: { heights } }, part, ["heights"]);
  }

  /** Puts the heights outside a part of it back as they were. */
  keepOnly(part: Rect): void {
    const heights = this.#before.heights?.slice() as Float32Array;
    copyMaps(this, { rect: this.rect, maps: { heights } }, part, ["heights"]);
    this.maps.heights = heights;
  }

  /** A copy of a map, with its levels on the lattice. */
  rounded(name: MapName): WorldMaps[MapName] {
    const map = this.maps[name];
    if (!map || (name !== "heights" && name !== "water")) return map;
    const levels = map.slice();
    call("lattice_round", [...this.#ground.frame, levels, name === "water"]);
    return levels;
  }

  /** What has changed, on the lattice. */
  delta(): Delta {
    const { basis, frame } = this.#ground;
    const after = Object.fromEntries(this.#reach.maps.map((name) => [name, this.rounded(name)]));
    const contents = {
      blocks: blocksBetween(this.#before, after, this.rect),
      items: this.#items ? itemsBetween(...this.#items) : null,
    };
    return deltaOf(contents, { ...basis, biomeNames: this.#reach.biomeNames ?? basis.biomeNames }, frame);
  }
}
