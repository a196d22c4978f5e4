/** A step on a world. Tools work on windows, and what they change there goes to the leaves as a patch would. */
import type { TerrainAsset } from "../asset/types.js";
import { floatsArg, LAYER_KEYS } from "../asset/values.js";
import { Stands } from "../instances/stands.js";
import type { CoreArray } from "../runtime/arrays.js";
import { call } from "../runtime/call.js";
import { knownOptions, object, refusal } from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import {
  areaOf,
  EMPTY_RECT,
  contains,
  hasCells,
  hasSamples,
  overlapOf,
  shifted,
  unionOf,
  widened,
} from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { readRect, rectArgs } from "../runtime/values.js";
import { samplesUnder } from "../world/grid.js";
import { groundOf } from "../world/maps.js";
import { residentLeaves } from "../world/resident.js";
import { Applied, appliedAmong } from "./applied.js";
import type { Needs, Prepared } from "./brush.js";
import { deltaOf, isVoid, joined, type Delta } from "./delta.js";
import { operationsBetween } from "./difference.js";
import { Draft, type Sweep } from "./draft.js";
import type { Entry } from "./entries.js";
import { layerAdded, makeLayer } from "./fields.js";
import { canJoin, isPlain, type Operation } from "./operations.js";
import type { Placing } from "./placing.js";
import type { Editor } from "./types.js";
import {
  expectInside,
  expectLoaded,
  expectWithin,
  MOST_SAMPLES,
  reachOf,
  Window,
  type Reach,
} from "./window.js";
import type { WorldGround } from "./world-ground.js";
import { sweepWorld } from "./world-sweep.js";

/** Dabs share a window up to this many samples, or twice the first one's. */
const DAB_SAMPLES = 2 ** 14;

const offWorld = (): TerraneError =>
  new TerraneError("out_of_range", "The world has no tile at that x and z.");

export class WorldDraft extends Draft<WorldGround> {
  readonly shape = "";
  /** The entries that no later work joins. */
  #sealed = 0;

  /** Enters operations. */
  apply(operations: Operation[]): void {
    if (operations.length > 0) this.enter(new Applied(this.ground, operations));
  }

  /** Gives the leaves what has changed in a window. Returns whether that is anything. */
  commit(window: Window): boolean {
    const [delta, { clipped } = {}] = [window.delta(), this.changes() ?? undefined];
    if (clipped) this.ground.report({ rect: EMPTY_RECT, changed: [], clipped });
    if (!isVoid(delta)) this.apply([delta]);
    window.keepFine();
    return !isVoid(delta);
  }

  /** Keeps only what the last entry changed, and as a part of the one before it if it can be. */
  #tidy(): void {
    const [first, ...rest] = (this.entries.at(-1) as Applied).effects() ?? [];
    if (!first) return;
    let delta = joined([first, ...rest]);
    this.entries.pop();
    const last = this.entries.length > this.#sealed ? (this.entries.at(-1) as Applied) : undefined;
    const earlier = last?.operations[0];
    if (isPlain(earlier) && isPlain(delta) && last?.effects()?.[0] === earlier && canJoin(earlier, delta)) {
      delta = joined([earlier, delta]);
      this.entries.pop();
    }
    this.entries.push(Applied.of(this.ground, [delta]));
  }

  /** A window with no ground, for calls that need none. */
  #bare(reach: Reach, bounds = this.ground.extent): Window {
    const { x0, z0 } = bounds;
    return new Window(this.ground, { x0, z0, x1: x0 + 1, z1: z0 + 1 }, reach, bounds);
  }

  /** One dab, or one part of a sweep. */
  work(window: Window, args: Argument[]): void {
    const results = call("editor_work", [this.address, ...window.args(), ...args]);
    results.number();
    window.update(results);
  }

  plan(brush: Prepared, jump: boolean, isAlone: boolean): () => void {
    const reach = reachOf(brush);
    const rects = call("editor_plan_stroke", [
      this.address,
      ...this.#bare(reach).args(),
      ...brush.args,
      jump,
    ]).array<Float64Array>();
    const groups: { rect: Rect; dabs: number; most: number }[] = [];
    for (let i = 0; i < rects.length; i += 4) {
      const [x0 = 0, z0 = 0, x1 = 0, z1 = 0] = rects.subarray(i, i + 4);
      const [rect, last] = [{ x0, z0, x1, z1 }, groups.at(-1)];
      expectLoaded(this.ground, rect);
      expectWithin(areaOf(rect), MOST_SAMPLES, "a dab");
      if (last && areaOf(unionOf(last.rect, rect)) <= last.most)
        Object.assign(last, { rect: unionOf(last.rect, rect), dabs: last.dabs + 1 });
      else groups.push({ rect, dabs: 1, most: Math.max(2 * areaOf(rect), DAB_SAMPLES) });
    }
    return () => {
      for (const { rect, dabs } of groups) {
        const window = hasSamples(rect)
          ? new Window(this.ground, rect, reach).gather(!isAlone)
          : this.#bare(reach);
        for (let dab = 0; dab < dabs; dab++) this.work(window, [...brush.args, false, jump]);
        if (this.commit(window)) this.#tidy();
      }
    };
  }

  sweep(tool: () => Prepared, area: Rect, passes: number): Sweep {
    return sweepWorld(this, tool, area, passes);
  }

  /** The samples that a part of a sweep reads, and how many parts there are. */
  planPart(tool: Prepared, bounds: Rect, args: Argument[]): [Rect, parts: number] {
    const results = call("editor_plan_sweep", [
      ...this.#bare(reachOf(tool), bounds).args(),
      ...tool.args,
      ...args,
    ]);
    const parts = results.number();
    return [readRect(results), parts];
  }

  planWrite(values: (CoreArray | null)[], rect: Rect, needs: Needs): () => void {
    rectArgs(rect);
    if (!hasSamples(rect) || needs.maps.length === 0) return () => undefined;
    expectInside(this.ground, rect);
    expectLoaded(this.ground, rect);
    expectWithin(areaOf(rect), MOST_SAMPLES, "write");
    return () => {
      const window = new Window(this.ground, rect, needs).gather();
      call("editor_write", [
        this.address,
        ...window.args(),
        ...values,
        ...rectArgs(shifted(rect, -rect.x0, -rect.z0)),
      ]);
      if (this.commit(window)) this.#tidy();
    };
  }

  #operationsFor(fields: Partial<TerrainAsset>): Operation[] {
    const { ground } = this;
    return operationsBetween(
      ground.terrain,
      { ...ground.terrain, ...fields },
      { guarded: false, labelOf: (layer) => ground.labelOf(layer) },
    );
  }

  set(fields: Partial<TerrainAsset>): void {
    // Any tile may have instances of it, which would go undrawn and still be hit.
    for (const { pos, cover } of this.ground.terrain.layers ?? [])
      if (!cover && fields.layers?.some((layer) => layer.pos === pos && layer.cover))
        throw refusal(
          "invalid_argument",
          "cover",
          "cannot be given to a world's layer that stores instances. Remove the layer, and add one with cover.",
        );
    this.apply(this.#operationsFor(fields));
  }

  setSoil(bytes: Uint8Array | null): void {
    this.set({ soil: bytes ?? undefined });
  }

  override addLayer(layer: Parameters<Editor["addLayer"]>[0]): void {
    const { ground } = this;
    const { instances = [], ...header } = knownOptions(object(layer, "layer"), [...LAYER_KEYS, "instances"]);
    const { layers = [] } = layerAdded(ground.terrain, header);
    const operations = this.#operationsFor({ layers });
    const records = Float64Array.from(floatsArg(instances, "instances"));
    if (records.length > 0) {
      // Only the attributes are taken from a terrain that is large enough for any instance.
      const { attr } = makeLayer({ ...ground.terrain, size: 1e12, base: -1e11, height: 2e11 }, layer);
      const label = ground.labelOf(layers.at(-1) as TerrainAsset["layers"][number]);
      const args = [...this.#bare({ maps: [] }).args(), ...ground.center, label, records, attr];
      const delta: Delta = deltaOf(
        { blocks: [], items: call("items_place", args).array() },
        ground.basis,
        ground.frame,
      );
      operations.push(delta);
    }
    this.apply(operations);
  }

  get stands(): Stands {
    return Stands.ofWorld(this.ground.leaves);
  }

  targetAt(x: number, z: number): Argument[] {
    const { ground } = this;
    const rect = overlapOf(widened(samplesUnder(ground.leaves.grid, [x, z, x, z]), 1), ground.extent);
    if (!hasCells(rect)) throw offWorld();
    expectLoaded(ground, rect);
    return new Window(ground, rect, { maps: [], instances: true }).gather().args();
  }

  expectCell(x: number, z: number): void {
    const [{ leaves }, cell] = [this.ground, { x0: x, z0: z, x1: x + 1, z1: z + 1 }];
    if (!residentLeaves(leaves, cell).some((leaf) => contains(groundOf(leaves.grid, leaf), cell)))
      throw offWorld();
  }

  place(placing: Placing): void {
    this.apply([placing]);
  }

  seal(): void {
    this.#sealed = this.entries.length;
  }

  override revert(kept: number): void {
    if (kept < this.entries.length || kept === 0) this.ground.fine.clear();
    super.revert(kept);
    this.#sealed = Math.min(this.#sealed, kept);
    this.changes();
  }

  override finish(): Entry[] {
    this.ground.fine.clear();
    const entries = super.finish();
    this.seal();
    return entries;
  }

  portable(entries: readonly Entry[]): Applied[] {
    return appliedAmong(entries);
  }

  override free(): void {
    super.free();
    this.ground.fine.clear();
    this.seal();
  }
}
