/** What each tool has the soil do. Places are in world metres. */
import type { Vec3 } from "terrane";
import type { SlumpResult, Terrain, TunnelResult } from "terrane/soil";
import type { Load } from "../books.js";
import type { Place } from "../site.js";
import { Swath } from "./swath.js";

const EXCAVATOR = { power: Infinity, reach: Infinity };

export type Order =
  | { kind: "dig"; at: Place; radius: number; depth: number }
  | { kind: "dump"; at: Place; volume: number; /** Default: the spoil. */ soil?: string }
  | { kind: "level"; at: Place; radius: number; height: number; soil: string }
  | { kind: "crater"; at: Place; radius: number; depth: number }
  | { kind: "tunnel"; from: Vec3; to: Vec3; radius: number; lined: boolean }
  | { kind: "wet"; at: Place; radius: number; moisture: number };

/** What one stroke has done, in m³. */
export interface Tally {
  cut: number;
  fill: number;
  swell: number;
  slid: number;
  tunnel?: TunnelResult;
}

/** The orders of one stroke. */
export class Shift {
  spoil: Load[];
  readonly #ground: Terrain;
  /** The columns' heights when the stroke began, in metres. */
  readonly #before: Float64Array;
  /** Its `slid` is the sum of the slumps, each of which counts afresh the soil that an earlier one left on its way. */
  readonly #sums: Tally = { cut: 0, fill: 0, swell: 0, slid: 0 };
  /** m³ of the fill that was tipped. It runs down as a heap, which is no slide. */
  #tipped = 0;
  #swath: Swath | undefined;
  /** Whether the latest slump stopped before the slide did. */
  #isCutShort = false;

  constructor(ground: Terrain, spoil: Load[]) {
    this.#ground = ground;
    this.#before = ground.surface().heights;
    this.spoil = spoil;
  }

  /** No more can have slid than the columns have lost, together with what was built on them. */
  get tally(): Tally {
    const { fill, slid } = this.#sums;
    return { ...this.#sums, slid: slid && Math.min(slid, this.#lost() + (fill - this.#tipped)) };
  }

  /** m³ by which the columns that have sunk lie below where they began. */
  #lost(): number {
    const { heights } = this.#ground.surface();
    const depths = this.#before.reduce((sum, y, i) => sum + Math.max(y - (heights[i] as number), 0), 0);
    return depths * this.#ground.cell ** 2;
  }

  carryOut(order: Order): void {
    const ground = this.#ground;
    switch (order.kind) {
      case "dig":
        for (const footprint of (this.#swath ??= new Swath(ground)).sweep(order.at, order.radius)) {
          const { removed, spoil, slump } = ground.dig({
            footprint,
            depth: order.depth,
            tool: EXCAVATOR,
            dt: 1,
          });
          this.#enter(removed, 0, slump, spoil);
        }
        break;
      case "dump": {
        const { at, volume, soil } = order;
        if (!ground.inside(...ground.col(...at))) break;
        const loads = soil === undefined ? this.#takeSpoil(volume) : [{ soil, loose: volume }];
        const tipped = loads.reduce((sum, { loose }) => sum + loose, 0);
        this.#enter(0, tipped, ground.dump(at, loads));
        this.#tipped += tipped;
        break;
      }
      case "level": {
        const { at: centre, radius, height, soil } = order;
        const { cut, filled, spoil, slump } = ground.level({ footprint: { centre, radius }, height, soil });
        this.#enter(cut, filled, slump, spoil);
        break;
      }
      case "crater": {
        const { at: centre, radius, depth } = order;
        const { removed, thrown, fallback, slump } = ground.excavate({ centre, radius, depth });
        this.#enter(removed, thrown + fallback, slump);
        break;
      }
      case "tunnel": {
        const { from, to, radius, lined } = order;
        const result = (this.#sums.tunnel = ground.tunnel({ from, to, radius, lined }));
        this.#sums.swell += Math.max(result.volumeChange - result.bankChange, 0);
        this.#enter(0 - result.bankChange, 0, ground.slump(), result.spoil);
        break;
      }
      case "wet":
        ground.wet({ centre: order.at, radius: order.radius }, order.moisture);
        this.#enter(0, 0, ground.slump());
    }
  }

  get isSettled(): boolean {
    return this.#ground.settled && !this.#isCutShort;
  }

  /** Carries on with a slide that is not over. */
  settle(passes: number): void {
    if (!this.isSettled) this.#enter(0, 0, this.#ground.slump(passes));
  }

  #enter(cut: number, fill: number, { moved, converged }: SlumpResult, spoil: Load[] = []): void {
    this.#isCutShort = !converged;
    this.#sums.cut += cut;
    this.#sums.fill += fill;
    this.#sums.slid += moved;
    for (const { soil, loose } of spoil) {
      const heap = this.spoil.find((load) => load.soil === soil);
      if (heap) heap.loose += loose;
      else this.spoil.push({ soil, loose });
    }
  }

  #takeSpoil(volume: number): Load[] {
    const taken = this.spoil.map((heap) => {
      const loose = Math.min(heap.loose, volume);
      heap.loose -= loose;
      volume -= loose;
      return { soil: heap.soil, loose };
    });
    this.spoil = this.spoil.filter(({ loose }) => loose > 0);
    return taken.filter(({ loose }) => loose > 0);
  }
}
