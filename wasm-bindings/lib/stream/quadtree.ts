/**
 * Carries out the quadtree planner's plans, for a pyramid or a world: samples and meshes patches, and swaps what is drawn.
 *
 * A view may have thousands of patches. So whatever visits them all is a task of the pool, which gives the thread back between
 * tasks, and an event only notes what has become necessary.
 */
import type { TileWindow } from "../../glue/grid/tiles.js";
import type { Surface } from "../../glue/mesh/surface-types.js";
import type { Viewer } from "../../glue/mesh/viewer.js";
import { labelOf } from "../../glue/pyramid/address.js";
import type { LocalJob } from "../../glue/pyramid/module.js";
import {
  PatchList,
  type PlannedPatch,
  type QuadtreePlan,
  type QuadtreePlanner,
} from "../../glue/pyramid/planner.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { taskOf, type Pool, type Task } from "../workers/pool.js";
import { Engine, type Payloads, type Store } from "./engine.js";
import type { TileMesh } from "./meshes.js";

/** A patch's mesh is made from the window and the surface. The fields are all else that the user sees of it. */
export interface PatchRecipe<Patch> {
  window: TileWindow;
  surface?: Surface | undefined;
  fields: Omit<Patch, "mesh">;
}

interface DrawnPatch<Patch> {
  /** By the planner's version and its square. */
  name: string;
  square: MapTile;
  patch: Patch;
  revision: number;
  /** The latest listing of the patches to draw that it was in. */
  listing: number;
}

interface MeshedPatch<Patch> extends PlannedPatch {
  name: string;
  fields: Omit<Patch, "mesh">;
  mesh: TileMesh;
}

/**
 * A change of the patches that are drawn. It takes effect all at once, when the last mesh has come, so the ground is never
 * covered twice and has no gaps.
 */
interface Swap<Patch> {
  /** Those that go, or get a new mesh. */
  old: Map<string, DrawnPatch<Patch>>;
  /** Those whose mesh jobs have not started. */
  waiting: PlannedPatch[];
  meshed: MeshedPatch<Patch>[];
  /** How many mesh jobs have not ended. */
  unfinished: number;
  hasFailed: boolean;
}

/** A swap takes effect in one task, so only this many patches are sampled for each. */
const SAMPLES_A_SWAP = 12;
const ROOT = { z: 0, x: 0, y: 0 };

/** One object is the payload of all three events. */
type PatchOf<Sent extends Payloads> = Sent["load"] & Sent["evict"] & Sent["mesh"];

export abstract class QuadtreeEngine<Sent extends Payloads, Own extends Store> extends Engine<Sent, Own> {
  protected abstract readonly planner: QuadtreePlanner;
  protected abstract readonly pool: Pool;
  /** By revision. */
  readonly #drawn = new Map<number, DrawnPatch<PatchOf<Sent>>>();
  /** Failures to make a patch or a plan, which only a lack of memory or a worker's end can cause. */
  readonly #failures = new Map<string, Sent["error"]>();
  /** Undefined before the first `look`, and once it is freed. */
  #plan: QuadtreePlan | undefined;
  /** How many of its patches that are due have been taken. */
  #taken = 0;
  #needsPlan = false;
  /** Whether other patches may have to be drawn than were last listed. */
  #needsListing = false;
  #listings = 0;
  /** Patches that were sampled since the last listing, and may show. */
  #sampled = 0;
  #swap: Swap<PatchOf<Sent>> | undefined;
  /** Wanted tiles that have neither come nor failed. */
  #awaited = 0;
  /** Counts the times that the planner has begun again. */
  #version = 0;
  /** Whether what is drawn is of an earlier version. */
  #isOutdated = false;

  protected abstract planJob(): LocalJob<QuadtreePlan>;
  /** Keeps the tiles that a new plan wants, and lets go of others. Then it does as `request`. */
  protected abstract follow(plan: QuadtreePlan): number;
  /** Asks for as many of the wanted tiles as there is room for. Returns how many have neither come nor failed. */
  protected abstract request(plan: QuadtreePlan): number;
  /** Undefined if its tile has gone. The job gives whether what is drawn may change. */
  protected abstract sampleJob(patch: PlannedPatch): LocalJob<boolean> | undefined;
  /** Undefined if its tile has gone. */
  protected abstract recipeOf(patch: PlannedPatch): PatchRecipe<PatchOf<Sent>> | undefined;
  /** Hear of each patch as it comes to be drawn, which may still fail, and as it goes. */
  protected abstract place(square: MapTile, fields: Omit<PatchOf<Sent>, "mesh">): void;
  protected abstract displace(square: MapTile): void;
  protected abstract failureOf(tile: MapTile, error: TerraneError): Sent["error"];

  protected get latestPlan(): QuadtreePlan | undefined {
    return this.#plan;
  }

  protected get patchFailures(): Sent["error"][] {
    return [...this.#failures.values()];
  }

  /** For when the planner has forgotten every patch. What is drawn stays until the new ones can take its place. */
  protected startAgain(): void {
    this.#failures.clear();
    this.#version++;
    this.#isOutdated = true;
    this.#swap = undefined;
    this.#forgetDue();
    this.replan();
  }

  get #due(): number {
    return (this.#plan?.due.length ?? 0) - this.#taken;
  }

  #forgetDue(): void {
    this.#plan &&= { ...this.#plan, due: new PatchList() };
    this.#taken = this.#sampled = 0;
  }

  protected get isSettled(): boolean {
    return this.#awaited + this.#due === 0 && !this.#needsPlan && !this.#needsListing && !this.#swap;
  }

  look(viewers: readonly Viewer[]): void {
    if (this.planner.look(viewers)) this.startPlanning();
  }

  protected startPlanning(): void {
    this.#plan ??= { wanted: [], due: new PatchList(), patchBytes: 0 };
    this.replan();
  }

  /** As `replan`, from within a task: the pool asks for the next by itself. */
  protected needPlan(): void {
    this.#needsPlan = true;
  }

  protected replan(): void {
    if (!this.#plan) return;
    this.#needsPlan = true;
    this.plan();
  }

  plan(): void {
    if (!this.#plan) return;
    if (!this.#needsPlan && !this.#failures.has("plan")) this.#awaited = this.request(this.#plan);
    if (!this.isSettled) this.pool.wake();
    this.events.flush();
    this.checkIdle();
  }

  /** A swap's windows come first, because a plan or a sample may take away the patches that they are made from. */
  protected nextTask(): Task | undefined {
    const task = this.#swap && this.#meshTask(this.#swap);
    if (task || !this.#plan) return task;
    const isBatchDone = this.#sampled >= SAMPLES_A_SWAP || this.#due === 0;
    // Before the next plan, or a camera that never rests could keep anything from being drawn.
    if (this.#needsListing && isBatchDone && !this.#swap) return this.#listingTask();
    if (this.#needsPlan && (this.#sampled === 0 || isBatchDone)) return this.#planTask();
    return isBatchDone ? undefined : this.#sampleTask(this.#plan);
  }

  #planTask(): Task {
    return taskOf(this.planJob(), (plan) => {
      this.#needsPlan = false;
      if (plan instanceof TerraneError) {
        this.#giveUp(plan);
        return;
      }
      this.#failures.delete("plan");
      this.#plan = plan;
      this.#taken = 0;
      this.#needsListing = true;
      this.#awaited = this.follow(plan);
      this.events.flush();
    });
  }

  /** If there is no memory for a new plan, what is drawn stays, and nothing more is begun. */
  #giveUp(error: TerraneError): void {
    this.#forgetDue();
    this.#awaited = 0;
    this.#needsListing = false;
    if (!this.#failures.has("plan")) this.#report("plan", ROOT, error);
    this.events.flush();
  }

  #sampleTask({ due }: QuadtreePlan): Task | undefined {
    const patch = due.at(this.#taken++);
    const job = this.sampleJob(patch);
    // A patch's error decides whether it is split.
    this.#needsPlan ||= this.#due === 0;
    if (!job) return this.#planTask();
    return taskOf(job, (result) => {
      // Most of what an edit touches lies under finer patches.
      if (result === false) return;
      this.#sampled++;
      this.#needsListing = true;
      if (result instanceof TerraneError) this.#fail(patch, result);
      this.events.flush();
    });
  }

  #listingTask(): Task {
    return taskOf(this.planner.drawnJob(), (patches) => {
      this.#needsListing = false;
      this.#sampled = 0;
      if (patches instanceof TerraneError) {
        this.#giveUp(patches);
        return;
      }
      // The old version stays whole until the new one can take its place, so the ground is never a mix and never gone.
      this.#isOutdated &&= patches.length < this.#drawn.size && !this.isSettled;
      if (!this.#isOutdated) this.#beginSwap(patches);
    });
  }

  #beginSwap(patches: PatchList): void {
    const listing = ++this.#listings;
    const waiting: PlannedPatch[] = [];
    for (let i = 0; i < patches.length; i++) {
      const drawn = this.#drawn.get(patches.revisionAt(i));
      if (drawn) drawn.listing = listing;
      else waiting.push(patches.at(i));
    }
    const old = new Map<string, DrawnPatch<PatchOf<Sent>>>();
    if (patches.length - waiting.length < this.#drawn.size)
      for (const drawn of this.#drawn.values()) if (drawn.listing !== listing) old.set(drawn.name, drawn);
    this.#swap = { old, waiting, meshed: [], unfinished: waiting.length, hasFailed: false };
    if (waiting.length === 0) this.#endSwap(this.#swap);
  }

  #meshTask(swap: Swap<PatchOf<Sent>>): Task | undefined {
    const planned = swap.waiting.pop();
    if (!planned) return undefined;
    const settle = (result: Pick<MeshedPatch<PatchOf<Sent>>, "fields" | "mesh"> | TerraneError): void => {
      // The stream has been disposed of, or has begun again.
      if (this.#swap !== swap) return;
      if (result instanceof TerraneError) {
        this.#fail(planned, result);
        swap.hasFailed = true;
      } else {
        swap.meshed.push({ name: `${this.#version}:${labelOf(planned.square)}`, ...planned, ...result });
      }
      if (--swap.unfinished === 0) this.#endSwap(swap);
    };
    try {
      const recipe = this.recipeOf(planned);
      if (!recipe) {
        this.#swap = undefined;
        this.#needsPlan = true;
        return undefined;
      }
      const { window, surface, fields } = recipe;
      return this.meshes.task(window, surface, (mesh) => {
        settle(mesh instanceof TerraneError ? mesh : { fields, mesh });
      });
    } catch (error) {
      swap.unfinished -= swap.waiting.splice(0).length;
      settle(error as TerraneError);
      return undefined;
    }
  }

  #endSwap(swap: Swap<PatchOf<Sent>>): void {
    this.#swap = undefined;
    if (!swap.hasFailed) this.#commit(swap);
    this.plan();
  }

  #commit({ old, meshed }: Swap<PatchOf<Sent>>): void {
    const names = new Set(meshed.map(({ name }) => name));
    for (const drawn of old.values()) if (!names.has(drawn.name)) this.#remove(drawn);
    for (const { name, square, tile, revision, fields, mesh } of meshed) {
      try {
        this.place(square, fields);
      } catch (error) {
        this.#fail({ square, tile }, error as TerraneError);
        continue;
      }
      const before = old.get(name);
      if (before) this.#drawn.delete(before.revision);
      const patch = this.draw(before?.patch, fields, mesh);
      this.#drawn.set(revision, { name, square, patch, revision, listing: 0 });
    }
  }

  #remove({ square, patch, revision }: DrawnPatch<PatchOf<Sent>>): void {
    this.#drawn.delete(revision);
    this.displace(square);
    this.evict(patch);
  }

  /** The square's parent is drawn in its place. */
  #fail({ square, tile }: Pick<PlannedPatch, "square" | "tile">, error: TerraneError): void {
    this.planner.fail(square);
    this.#needsPlan = true;
    this.#report(labelOf(square), tile, error);
  }

  #report(name: string, tile: MapTile, error: TerraneError): void {
    const failure = this.failureOf(tile, error);
    this.#failures.set(name, failure);
    this.events.queue("error", failure);
  }

  retry(): void {
    this.planner.retry();
    this.#failures.clear();
    this.replan();
  }

  /** Evicts every patch, and frees the planner. */
  protected releasePatches(): void {
    this.#plan = this.#swap = undefined;
    for (const drawn of this.#drawn.values()) this.#remove(drawn);
    this.planner.free();
  }
}
