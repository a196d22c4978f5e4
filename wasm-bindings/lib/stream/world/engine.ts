/** What the quadtree's engine needs to stream a world: the tiles for its views and its full detail, and its edits. */
import type { Viewer } from "../../../glue/mesh/viewer.js";
import { labelOf } from "../../../glue/pyramid/address.js";
import type { LocalJob } from "../../../glue/pyramid/module.js";
import type { KnownTile, PlannedPatch, QuadtreePlan } from "../../../glue/pyramid/planner.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { aborted } from "../../../glue/runtime/abort.js";
import { noteOf, TerraneError } from "../../../glue/runtime/error.js";
import { addressKey } from "../../../glue/world/grid.js";
import { WORLD_MAPS } from "../../../glue/world/maps.js";
import { WorldPlanner, type TilePart } from "../../../glue/world/planner.js";
import type { TileAddress, WorldMapName, WorldTile } from "../../../glue/world/types.js";
import type { Supply } from "../../open/supply.js";
import type { Pool, Task } from "../../workers/pool.js";
import type { WorldTileEvents, WorldTiles } from "../../world/tiles.js";
import type { StreamStats } from "../grid/types.js";
import { Meshes } from "../meshes.js";
import { QuadtreeEngine, type PatchRecipe } from "../quadtree.js";
import { Budget } from "./budget.js";
import { Detail, type Addresses, type Load, type Player } from "./detail.js";
import { PatchMaps } from "./ground-maps.js";
import { Leaves } from "./leaves.js";
import { belowOf, recipeOf } from "./patches.js";
import { infoOf, metresOf, samplesOf } from "./places.js";
import { WorldQuery } from "./query.js";
import { Redraws } from "./redraws.js";
import { failureOf, Requests } from "./requests.js";
import type { WorldEvents, WorldFailure, WorldInfo, WorldPatch, WorldRect } from "./types.js";
import { Waiters } from "./waiters.js";

const EVENTS = ["load", "evict", "mesh", "maps", "leafLoad", "leafEvict", "leafChange", "error"] as const;
/** North, south, west and east. */
const NEIGHBORS = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
] as const;

export class WorldEngine extends QuadtreeEngine<WorldEvents, WorldQuery> {
  readonly tiles: WorldTiles;
  readonly leaves: Leaves;
  readonly groundMaps: PatchMaps;
  protected readonly planner: WorldPlanner;
  protected readonly pool: Pool;
  readonly #supply: Supply;
  readonly #budget: Budget;
  readonly #detail: Detail;
  readonly #requests: Requests;
  readonly #maps: Set<WorldMapName>;
  readonly #resident = new Set<string>();
  readonly #waiters = new Waiters(
    (key, address) => this.#resident.has(key) || this.tiles.has(address) === false,
  );
  readonly #redraws: Redraws;
  readonly #subscriptions: (() => void)[];
  /** By the latest plan. */
  #wanted: Addresses = new Map();
  /** What `Detail` last chose by. */
  #room = 0;
  /** Whether unsaved tiles took some of the latest plan's room. */
  #hadUnsaved = false;
  #hasHorizon = false;
  #isCatchingUp = false;
  #hasNotedBudget = false;
  /** Whether there are changes that `settle` has yet to act on, and whether they include tiles that came or went. */
  #isSettling = false;
  #hasNewTree = false;
  /** Until what it tells has changed. */
  #info: WorldInfo | undefined;

  constructor(tiles: WorldTiles, supply: Supply, maxBytes: number) {
    const maps = new Set(tiles.maps);
    const query = new WorldQuery(tiles, maps);
    const budget = new Budget(tiles, maps, maxBytes, query.copyBytes);
    const planner = new WorldPlanner(tiles.grid, tiles.top);
    super(supply, query, new Meshes(maxBytes, false), EVENTS);
    this.tiles = tiles;
    this.planner = planner;
    this.pool = supply.pool;
    this.leaves = new Leaves(tiles, this.events);
    this.groundMaps = new PatchMaps(tiles, planner, (patch) => {
      this.events.queue("maps", patch);
      this.events.flush();
    });
    this.#supply = supply;
    this.#budget = budget;
    const isResident = (key: string): boolean => this.#resident.has(key);
    this.#detail = new Detail(tiles, isResident);
    this.#requests = new Requests(tiles, isResident, this.#onRequestEnd.bind(this));
    this.#maps = maps;
    this.#redraws = new Redraws(tiles, planner);
    query.room = () => budget.copyBytes;
    for (const address of tiles.resident) this.#onLoad(address);
    this.#subscriptions = [
      tiles.on("load", this.#onLoad.bind(this)),
      tiles.on("evict", this.#onEvict.bind(this)),
      tiles.on("change", this.#onChange.bind(this)),
      tiles.on("tree", this.#onTree.bind(this)),
      tiles.on("shared", this.#onShared.bind(this)),
      tiles.on("save", this.#onSave.bind(this)),
    ];
    tiles.maxBytes = budget.tilesBytes;
    this.startPlanning();
  }

  get info(): WorldInfo {
    return (this.#info ??= infoOf(this.tiles, this.#maps));
  }

  placed(leaves: TileAddress[]): { x: number; z: number; bounds: WorldRect }[] {
    const { grid } = this.tiles;
    return leaves.map((leaf) => ({ x: leaf.x, z: leaf.z, bounds: metresOf(grid, samplesOf(grid, leaf)) }));
  }

  protected compare(a: WorldPatch, b: WorldPatch): number {
    return b.level - a.level || a.z - b.z || a.x - b.x;
  }

  get failed(): WorldFailure[] {
    return [...this.#requests.failures.values(), ...this.patchFailures];
  }

  protected get usage(): Pick<StreamStats, "loading" | "bytes"> {
    return { loading: this.#requests.loading, bytes: this.#budget.used + this.store.bytes };
  }

  protected override get isSettled(): boolean {
    return super.isSettled && !this.#isSettling && !this.#isCatchingUp && this.groundMaps.isSettled;
  }

  // ---- Viewers and loads ----

  update(players: readonly Player[], viewers: readonly Viewer[]): void {
    const draws = viewers.length > 0;
    const isNew = this.#detail.look(players) || draws !== this.#budget.draws;
    this.#budget.draws = draws;
    if (isNew) this.#choose();
    if (isNew) this.#catchUp();
    this.look(viewers);
    if (isNew) this.replan();
  }

  keepGroundMaps(keeps: boolean): void {
    if (keeps === this.groundMaps.isKeeping) return;
    this.groundMaps.isKeeping = this.#budget.hasGroundMaps = keeps;
    this.replan();
  }

  async load(rect: WorldRect, keep: boolean, signal: AbortSignal): Promise<void> {
    if (signal.aborted) throw aborted(signal);
    const load = this.#detail.add(rect, keep, this.#budget.detailTiles);
    if (!load) throw this.#budget.noRoomForLoad();
    const done = this.#waiters.wait(load, signal, () => {
      this.#giveUp(load, aborted(signal));
    });
    this.#choose();
    this.#requests.retry(load.tiles.keys());
    this.#waiters.endArrived();
    this.replan();
    return done;
  }

  unload(rect?: WorldRect): void {
    for (const load of this.#detail.within(rect)) {
      this.#detail.remove(load);
      this.#waiters.end(load, new TerraneError("aborted", "The rect was unloaded before it had loaded."));
    }
    this.#choose();
    this.replan();
  }

  #giveUp(load: Load, error: TerraneError): void {
    this.#detail.remove(load);
    this.#waiters.end(load, error);
    this.#choose();
    this.replan();
  }

  #choose(): void {
    const [budget, detail] = [this.#budget, this.#detail];
    this.#room = budget.detailTiles;
    detail.choose(this.#room, budget.detailTilesWithEarlier);
    this.#requests.need(new Map([...detail.held, ...this.#wanted]));
    this.leaves.follow(detail.held);
    if (!detail.isShort || this.#hasNotedBudget) return;
    this.#hasNotedBudget = true;
    const reason = `${budget.total} bytes cannot hold full detail throughout the viewers' radius, so the nearest leaves are held.`;
    const advice = "Raise {maxResidentBytes}, lower the radius, or save the world if it has many changes.";
    queueMicrotask(() => this.#supply.onNote?.(noteOf("detail_limited", reason, { advice })));
  }

  #onRequestEnd(key: string, failure?: WorldFailure): void {
    if (failure) {
      this.events.queue("error", failure);
      for (const load of this.#waiters.loads) if (load.tiles.has(key)) this.#giveUp(load, failure.error);
    }
    this.#waiters.endArrived();
    // A plan that has failed asks for no tiles.
    if (this.patchFailures.length > 0) this.#requests.start();
    if (this.#wanted.has(key) || this.#room !== this.#budget.detailTiles) this.replan();
    else this.plan();
  }

  // ---- What happens to the tiles. These may come in the middle of an edit, so they call none of the user's code. ----

  #onLoad(address: TileAddress): void {
    const key = addressKey(address);
    const tile = this.tiles.get(address);
    if (!tile) return;
    this.#resident.add(key);
    this.store.add(address);
    this.store.trim();
    this.#noteTile(tile);
    this.groundMaps.touch(address);
    if (this.#detail.held.has(key)) this.leaves.add(key, address);
  }

  #noteTile(tile: WorldTile | undefined): void {
    this.#budget.noteTile(tile);
    for (const name of WORLD_MAPS) {
      if (!tile?.[name] || this.#maps.has(name)) continue;
      this.#maps.add(name);
      this.#info = undefined;
      this.store.changeAll();
      // Meshes that had no colours now need them.
      if (name === "colors" && !this.tiles.shared.surface) this.planner.touchAll(true);
      this.#settleSoon();
    }
  }

  #onEvict(address: TileAddress): void {
    const key = addressKey(address);
    this.#resident.delete(key);
    this.store.remove(address);
    this.leaves.remove(key);
  }

  #onChange(change: WorldTileEvents["change"]): void {
    const { address, rect, maps, instances } = change;
    const isGround = maps.includes("heights") || maps.includes("holes");
    this.store.change(address, isGround ? rect : undefined);
    if (address.level === 0 && (isGround || instances))
      this.leaves.change(address, rect, isGround, instances);
    this.#redraws.note(change);
    if (isGround || maps.includes("colors") || maps.includes("weights")) this.groundMaps.touch(address, rect);
    if (address.level === 0) this.#noteTile(this.tiles.get(address));
    this.#settleSoon();
  }

  /** A save matters only for the room that it frees. */
  #onSave(): void {
    if (this.#hadUnsaved || this.#room !== this.#budget.detailTiles) this.#settleSoon();
  }

  #onShared(): void {
    this.#info = undefined;
    this.store.changeAll();
    this.leaves.changeAll();
    this.groundMaps.touchAll();
    this.planner.touchAll(true);
    this.#settleSoon();
  }

  #onTree(): void {
    this.#info = undefined;
    this.#hasNewTree = true;
    for (const address of this.tiles.resident)
      if (!this.#resident.has(addressKey(address))) this.#onLoad(address);
    this.#settleSoon();
  }

  #settleSoon(): void {
    if (this.#isSettling) return;
    this.#isSettling = true;
    queueMicrotask(() => {
      this.settle();
    });
  }

  /** Acts on the changes so far, and sends their events. */
  settle(): void {
    this.#catchUp();
    if (!this.#isSettling) return;
    this.#isSettling = false;
    if (this.#hasNewTree) this.#followTree();
    this.leaves.announce();
    this.replan();
  }

  /** A patch or an undo waits on a leaf that is not in memory. It must be loaded for the levels above it to show that. */
  #catchUp(): void {
    if (!this.#budget.draws || this.#isCatchingUp || !this.tiles.hasChanges) return;
    this.#isCatchingUp = true;
    // Whatever fails stays queued, and is reported to whoever next needs that leaf.
    const end = (): void => {
      this.#isCatchingUp = false;
      this.plan();
    };
    this.tiles.flush().then(end, end);
  }

  #followTree(): void {
    this.#hasNewTree = false;
    this.#detail.regather();
    this.#choose();
    this.planner.touchAll(false);
    this.groundMaps.touchAll();
    if (this.planner.setTop(this.tiles.top)) this.startAgain();
  }

  // ---- Plans and patches ----

  /** Maps come first. They change nothing that a patch is made from. */
  protected override nextTask(): Task | undefined {
    return this.groundMaps.nextTask() ?? super.nextTask();
  }

  protected planJob(): LocalJob<QuadtreePlan> {
    if (this.#hasNewTree) this.#followTree();
    this.#redraws.beforePlan(this.#budget.draws);
    const [budget, { planner, tiles }] = [this.#budget, this];
    this.#hadUnsaved = tiles.unsavedBytes > 0;
    budget.noteResident(this.#resident.size);
    if (this.#room !== budget.detailTiles) this.#choose();
    const { held } = this.#detail;
    planner.allow(tiles.roots, budget.viewBytes(held.size), budget.tileBytes, budget.eachPatchBytes, {
      areKept: budget.hasGroundMaps,
      // Instanced layers are drawn from the finest tiles in memory, and gain from finer ones as paint does.
      showPaint:
        this.#maps.has("weights") ||
        this.#maps.has("colors") ||
        tiles.shared.layers.some(({ instanced, cover }) => instanced && !cover),
    });
    const known: KnownTile[] = [];
    for (const [key, address] of budget.draws ? new Map([...held, ...this.#wanted]) : []) {
      const isLoaded = this.#resident.has(key);
      const isAwaited = !isLoaded && !this.#requests.failures.has(key);
      known.push({ address: planner.tileOf(address), isLoaded, isAwaited, isHeld: held.has(key) });
    }
    return planner.planJob(known);
  }

  protected follow(plan: QuadtreePlan): number {
    const addresses = plan.wanted.map((tile) => this.planner.addressOf(tile));
    const before = this.#wanted;
    this.#wanted = new Map(addresses.map((address) => [addressKey(address), address]));
    const fresh = [...this.#wanted.keys()].filter((key) => !before.has(key));
    if (fresh.length > 0 || before.size !== this.#wanted.size)
      this.#requests.need(new Map([...this.#detail.held, ...this.#wanted]));
    // The planner was not told of those that are in memory only because they were used before.
    if (fresh.some((key) => this.#resident.has(key) && !this.#detail.held.has(key))) this.needPlan();
    this.groundMaps.follow();
    this.#budget.patchBytes = plan.patchBytes;
    this.tiles.maxBytes = this.#budget.tilesBytes;
    this.tiles.trim();
    this.store.trim();
    this.#hasHorizon ||= this.#budget.draws && plan.due.length === 0;
    return this.request();
  }

  /** Nothing is fetched until the roots are drawn, which are always in memory. */
  protected request(): number {
    if (this.#hasHorizon || !this.#budget.draws) this.#requests.start();
    this.#waiters.endArrived();
    return this.#requests.loading;
  }

  #partOf({ square, tile }: PlannedPatch): TilePart | undefined {
    const own = this.tiles.get(this.planner.addressOf(tile));
    return own && { tile: own, rect: this.planner.rectOf(square, tile) };
  }

  protected sampleJob(patch: PlannedPatch): LocalJob<boolean> | undefined {
    const part = this.#partOf(patch);
    if (!part) return undefined;
    const { level, x, z } = part.tile;
    const neighbors = NEIGHBORS.map(([east, south]) => this.tiles.get({ level, x: x + east, z: z + south }));
    return this.planner.sampleJob(patch.square, part, neighbors, belowOf(this.tiles, part));
  }

  protected recipeOf(patch: PlannedPatch): PatchRecipe<WorldPatch> | undefined {
    const part = this.#partOf(patch);
    return (
      part &&
      recipeOf(this.tiles, this.#maps, part, this.planner.windowOf(patch.square, this.meshes.spareWindow()))
    );
  }

  protected place(square: MapTile, fields: Omit<WorldPatch, "mesh">): void {
    this.#hasHorizon = true;
    this.groundMaps.add(square, fields);
    if (this.#budget.noteWater(labelOf(square), fields.water)) this.needPlan();
  }

  protected displace(square: MapTile): void {
    this.groundMaps.remove(square);
    this.#budget.noteWater(labelOf(square), null);
  }

  protected failureOf(tile: MapTile, error: TerraneError): WorldFailure {
    this.#hasHorizon = true;
    this.#requests.start();
    return failureOf(this.planner.addressOf(tile), error);
  }

  override retry(): void {
    this.#requests.retry();
    super.retry();
  }

  /** A save that was asked for goes on, and needs the supply until it ends. */
  protected override endSupply(supply: Supply): void {
    supply.pool.supply = supply.pool.onRest = supply.fetcher.onRoom = supply.onNote = undefined;
    void this.tiles.settled().then(() => {
      supply.dispose();
    });
  }

  protected release(): (AbortController | undefined)[] {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#isSettling = false;
    this.releasePatches();
    this.leaves.follow(new Map());
    for (const load of this.#waiters.loads)
      this.#waiters.end(
        load,
        new TerraneError("disposed", "The World was disposed of while it was loading."),
      );
    const requests = this.#requests.clear();
    this.tiles.dispose();
    return requests;
  }
}
