/** Ground that can be dug. */
import { TerraneError } from "../runtime/error.js";
import { markChanged } from "../query/grounds.js";
import type { Results } from "../runtime/call.js";
import {
  finite,
  flag,
  integer,
  list,
  numbers,
  object,
  knownOptions,
  refuse,
  text,
} from "../runtime/checks.js";
import { Events } from "../runtime/events.js";
import { Disposable, Lifetime } from "../runtime/handle.js";
import type { Argument } from "../runtime/host.js";
import { fieldArgs, readField, readRect, rectArgs } from "../runtime/values.js";
import type { Bytes, Heightfield, Rect, Vec3 } from "../runtime/types.js";
import { amount } from "./checks.js";
import { createLand, landFromBytes, landFromHeightfield, landFromLandscape, strataArgs } from "./create.js";
import { askTable, checkTable, Land } from "./land.js";
import { soilIndex, type SoilLibrary } from "./library.js";
import { call, core, type CallName } from "./module.js";
import type { Soil } from "./soil.js";
import type * as types from "./types.js";
import {
  anchorArgs,
  footprintArgs,
  readEarthwork,
  readSlump,
  readSoilMesh,
  readSpoil,
  type Earthwork,
} from "./values.js";

const SLUMP_PASSES = 512;

interface Announcements {
  change: types.TerrainChange;
  slump: NonNullable<types.TerrainChange["slump"]>;
}

/** For the capability, which has a shim of its own. */
export let callOn: (terrain: Terrain, name: CallName, args: readonly Argument[]) => Results;

/**
 * A grid of columns, each a stack of strata. A call that fails leaves it as it was. It lives in WebAssembly memory:
 * call `dispose()`.
 *
 * The edits that return a slump have relaxed the ground. After the others it stands as it is until `slump()`.
 */
export class Terrain extends Disposable {
  declare readonly nx: number;
  declare readonly nz: number;
  declare readonly cell: number;
  declare readonly origin: [number, number];
  declare readonly base: number;
  declare readonly tile: number;
  declare readonly reach: number;
  readonly soils: SoilLibrary;
  /** Called after each slump that moved soil, with the world x and z of its centre. */
  onSlump: ((r: types.SlumpResult & { at: [number, number] }) => void) | null = null;

  readonly #lifetime: Lifetime<Land>;
  readonly #checkIdle: () => void;
  readonly #dirty = new Set<string>();
  readonly #events = new Events<Announcements>(["change", "slump"]);
  #tunnels: types.Tunnel[] = [];
  #table: types.WaterTable | null = null;

  static {
    callOn = (terrain, name, args) => terrain.#call(name, args);
  }

  constructor(o: types.TerrainOptions) {
    super();
    const land = o instanceof Land ? o : createLand(o);
    this.#lifetime = new Lifetime("Terrain", land);
    this.#checkIdle = land.checkIdle.bind(land);
    Object.assign(this, land.grid);
    this.soils = land.soils;
    this.#events.on("slump", (slump) => this.onSlump?.(slump));
    this.#readTunnels();
    if (!(o instanceof Land)) this.waterTable = o.waterTable ?? null;
  }

  static #adopt(land: Land, table?: types.TerrainOptions["waterTable"]): Terrain {
    const terrain = new Terrain(land as unknown as types.TerrainOptions);
    if (table != null) terrain.waterTable = table;
    return terrain;
  }

  /** Soil over bedrock under an Unreal landscape: its x, y and z in cm become x, z and height in metres. */
  static fromLandscape(grid: types.LandscapeGrid, o: types.LandscapeOptions): Terrain {
    return Terrain.#adopt(landFromLandscape(grid, o), o.waterTable);
  }

  /** Strata over bedrock under a heightfield. Unequal steps are resampled and holes filled, each with a note. */
  static fromHeightfield(hf: Heightfield, o: types.HeightfieldSoilOptions): Terrain {
    return Terrain.#adopt(landFromHeightfield(hf, o), o.waterTable);
  }

  /** Reads what `toBytes` wrote, with a library of its own. */
  static fromBytes(bytes: Bytes): Terrain {
    const [land, isFlat] = landFromBytes(bytes);
    const terrain = Terrain.#adopt(land);
    const level = core().exports.soil_table_at(land.address, 0, 0);
    if (isFlat) {
      terrain.waterTable = level > -Infinity ? level : null;
    } else {
      const saved: types.WaterTable = (x, z) => {
        if (terrain.#table === saved)
          return core().exports.soil_table_at(terrain.#address, finite(x, "x"), finite(z, "z"));
        throw new TerraneError(
          "disposed",
          "A saved water table lasts only until its terrain is given another.",
        );
      };
      terrain.#table = saved;
    }
    return terrain;
  }

  get #address(): number {
    return this.#lifetime.resource.address;
  }

  get #names(): string[] {
    return this.#lifetime.resource.names;
  }

  #call(name: CallName, args: readonly Argument[] = []): Results {
    return this.#lifetime.resource.call(name, args, this.#table);
  }

  #readTunnels(): void {
    const point = (from: Results): Vec3 => Object.freeze(from.vector()) as Vec3;
    const tunnels = this.#call("soil_bores").list((from) =>
      Object.freeze({
        id: from.number(),
        a: point(from),
        b: point(from),
        radius: from.number(),
        lined: from.flag(),
      }),
    );
    this.#tunnels = Object.freeze(tunnels) as types.Tunnel[];
  }

  /** Tells everyone what the last call changed. */
  #announce({ slump, at, flooded = 0 }: Partial<Earthwork> = {}, tunnel?: types.Tunnel): void {
    const change: types.TerrainChange = { tiles: this.#lifetime.resource.takeTiles() };
    for (const key of change.tiles) this.#dirty.add(key);
    if (slump && at && slump.moved > 0) change.slump = { ...slump, at };
    if (flooded > 0) change.flooded = flooded;
    if (tunnel) change.tunnel = tunnel;
    if (change.tiles.length === 0 && !change.flooded && !tunnel) return;
    this.#events.queue("change", change);
    if (change.slump) this.#events.queue("slump", change.slump);
    this.#events.flush();
  }

  #earthwork(name: CallName, args: readonly Argument[]): Earthwork {
    const done = readEarthwork(this.#call(name, args), this.#names);
    this.#announce(done);
    return done;
  }

  /** It is asked as the need arises, so it may change with time. Changing it disturbs no column. */
  get waterTable(): types.WaterTable | null {
    return this.#table;
  }

  set waterTable(table: number | types.WaterTable | null) {
    if (table === this.#table && table !== null) return;
    checkTable(table);
    this.#call("soil_set_table", [
      typeof table === "number" ? table : -Infinity,
      typeof table === "function",
    ]);
    this.#table = typeof table === "number" ? () => table : (table ?? null);
  }

  /** The bores that stand. */
  get tunnels(): types.Tunnel[] {
    return this.#tunnels;
  }

  /** False while there are changed columns that a slump has yet to finish with. */
  get settled(): boolean {
    return core().exports.soil_is_settled(this.#address) !== 0;
  }

  /** Whether there is a column (i, j). */
  inside(i: number, j: number): boolean {
    this.#lifetime.check();
    return Number.isInteger(i) && Number.isInteger(j) && i >= 0 && j >= 0 && i < this.nx && j < this.nz;
  }

  /** The world x of the columns i. */
  x(i: number): number {
    this.#lifetime.check();
    return this.origin[0] + finite(i, "i") * this.cell;
  }

  /** The world z of the columns j. */
  z(j: number): number {
    this.#lifetime.check();
    return this.origin[1] + finite(j, "j") * this.cell;
  }

  /** The nearest (i, j) to a point. Off the terrain it is not `inside`. */
  col(x: number, z: number): [number, number] {
    this.#lifetime.check();
    const nearest = (metres: number): number => Math.floor(metres / this.cell + 0.5);
    return [nearest(finite(x, "x") - this.origin[0]), nearest(finite(z, "z") - this.origin[1])];
  }

  /** The y of a column's top. */
  height(i: number, j: number): number {
    const height = core().exports.soil_height(this.#address, integer(i, "i"), integer(j, "j"));
    // Any call that can fail has the message.
    if (Number.isNaN(height)) this.#call("soil_top", [i, j]);
    return height;
  }

  /** Bilinear between columns, and held level beyond the edge. */
  heightAt(x: number, z: number): number {
    return core().exports.soil_height_at(this.#address, finite(x, "x"), finite(z, "z"));
  }

  /** A copy of a column's strata, from the bottom up. */
  layers(i: number, j: number): readonly types.Stratum[] {
    return this.#call("soil_layers", [integer(i, "i"), integer(j, "j")]).list((from) => ({
      soil: this.#names[from.number()] as string,
      thickness: from.number(),
      ...(from.flag() && { loose: true }),
    }));
  }

  /** The soil at a column's surface. One that was dug down to the base keeps the soil that it had last. */
  topSoil(i: number, j: number): { name: string; soil: Soil } {
    const index = this.#call("soil_top", [integer(i, "i"), integer(j, "j")]).number();
    const name = this.#names[index] as string;
    return { name, soil: this.soils.get(name) };
  }

  /** `topSoil` of the nearest column that there is. */
  soilAt(x: number, z: number): { name: string; soil: Soil } {
    const [i, j] = this.col(x, z);
    return this.topSoil(Math.min(Math.max(i, 0), this.nx - 1), Math.min(Math.max(j, 0), this.nz - 1));
  }

  /** The height of the water table; -Infinity without one. */
  tableAt(x: number, z: number): number {
    this.#lifetime.check();
    return askTable(this.#table ?? (() => -Infinity), finite(x, "x"), finite(z, "z"));
  }

  /** What `wet` set, or 1 if the column's surface is under the water table. */
  moistureAt(i: number, j: number): number {
    return this.#call("soil_moisture", [integer(i, "i"), integer(j, "j")]).number();
  }

  /** Whether a point is below the surface and outside every bore. */
  solidAt(x: number, y: number, z: number): boolean {
    return core().exports.soil_is_solid(this.#address, finite(x, "x"), finite(y, "y"), finite(z, "z")) !== 0;
  }

  /** The top of every column in a rect, or in all of the terrain. */
  surface(rect: Rect = { x0: 0, z0: 0, x1: this.nx - 1, z1: this.nz - 1 }): types.SoilSurface {
    const from = this.#call("soil_surface", rectArgs(rect));
    return { heights: from.array(), soils: from.array(), loose: from.array(), moisture: from.array() };
  }

  #measure(soil: string | undefined): Vec3 {
    return this.#call("soil_measure", [soil === undefined ? -1 : soilIndex(this.soils, soil)]).vector();
  }

  /** Ground in place plus heap, of one soil or of all. */
  volume(soil?: string): number {
    return this.#measure(soil)[0];
  }

  /** Heap alone. */
  heapVolume(soil?: string): number {
    return this.#measure(soil)[1];
  }

  /** With heap at its size in place. A dig and a dump of its spoil, a slump and a compaction all keep it. */
  bankVolume(soil?: string): number {
    return this.#measure(soil)[2];
  }

  #stack(i: number, j: number, strata: readonly types.Stratum[], onTop: boolean): void {
    this.#call("soil_set_column", [
      integer(i, "i"),
      integer(j, "j"),
      ...strataArgs(this.soils, strata),
      onTop,
    ]);
    this.#announce();
  }

  /** Replaces a column's strata, given from the bottom up. */
  setColumn(i: number, j: number, strata: readonly types.Stratum[]): void {
    this.#stack(i, j, strata, false);
  }

  /** Adds a layer on top of a column. */
  addLayer(i: number, j: number, soil: string, thickness: number, loose = false): void {
    this.#stack(i, j, [{ soil, thickness, loose }], true);
  }

  /**
   * Takes `depth` off every column of a footprint, down to any soil beyond the tool's reach. Short of energy (power x
   * dt), it takes the same lesser depth off each.
   */
  dig(o: { footprint: types.Footprint; depth: number; tool: types.Tool; dt: number }): types.DigResult {
    const { footprint, depth, tool, dt } = knownOptions(o, ["footprint", "depth", "tool", "dt"]);
    const { removed, spoil, energy, blocked, flooded, slump } = this.#earthwork("soil_dig", [
      ...footprintArgs(footprint),
      finite(depth, "depth"),
      amount(object(tool, "tool").power, "tool.power"),
      amount(tool.reach, "tool.reach"),
      finite(dt, "dt"),
    ]);
    return { removed, spoil, energy, blocked, flooded, slump };
  }

  /** Pours each `loose` volume in turn on the nearest column, from where it runs down to its slope. */
  dump(
    at: [number, number],
    spoil: readonly (Omit<types.Spoil, "inPlace"> & Partial<types.Spoil>)[],
  ): types.SlumpResult {
    const loads = list(spoil, "spoil").map((load, i) => [
      soilIndex(this.soils, object(load, `spoil[${i}]`).soil),
      finite(load.loose, `spoil[${i}].loose`),
    ]);
    return this.#earthwork("soil_dump", [...numbers(at, "at", 2), loads.length, ...loads.flat()]).slump;
  }

  /** Fills what is below a height: in place, or with `loose` as heap. */
  fill(o: { footprint: types.Footprint; soil: string; height: number; loose?: boolean }): {
    added: number;
    slump: types.SlumpResult;
  } {
    const {
      footprint,
      soil,
      height,
      loose = false,
    } = knownOptions(o, ["footprint", "soil", "height", "loose"]);
    const args = [finite(height, "height"), soilIndex(this.soils, soil), flag(loose, "loose"), false];
    const { added, slump } = this.#earthwork("soil_grade", [...footprintArgs(footprint), ...args]);
    return { added, slump };
  }

  /** Cuts what is above a height, and fills what is below it in place: with `soil`, or each column's top soil. */
  level(o: { footprint: types.Footprint; height: number; soil?: string }): {
    cut: number;
    filled: number;
    spoil: types.Spoil[];
    slump: types.SlumpResult;
  } {
    const { footprint, height, soil } = knownOptions(o, ["footprint", "height", "soil"]);
    const args = [
      finite(height, "height"),
      soil === undefined ? -1 : soilIndex(this.soils, soil),
      false,
      true,
    ];
    const { removed, added, spoil, slump } = this.#earthwork("soil_grade", [
      ...footprintArgs(footprint),
      ...args,
    ]);
    return { cut: removed, filled: added, spoil, slump };
  }

  /** Packs heap into ground in place. Returns the volume that vanished. */
  compact(footprint: types.Footprint): number {
    const vanished = this.#call("soil_compact", footprintArgs(footprint)).number();
    this.#announce();
    return vanished;
  }

  /** Sets the moisture, from 0 (dry) to 1 (saturated). */
  wet(footprint: types.Footprint, moisture: number): void {
    this.#call("soil_wet", [...footprintArgs(footprint), finite(moisture, "moisture")]);
    this.#announce();
  }

  /**
   * Takes out a paraboloid. Of its heap, the share `throw` (0.7) lands from the rim out to `reachOuter` (2.5) radii,
   * falling off as r⁻³, and the rest falls back in.
   */
  excavate(o: {
    centre: [number, number];
    radius: number;
    depth: number;
    throw?: number;
    reachOuter?: number;
  }): types.CraterResult {
    knownOptions(o, ["centre", "radius", "depth", "throw", "reachOuter"]);
    const { removed, spoil, thrown, fallback, slump } = this.#earthwork("soil_excavate", [
      ...[...numbers(o.centre, "centre", 2), finite(o.radius, "radius"), finite(o.depth, "depth")],
      ...[finite(o.throw ?? 0.7, "throw"), finite(o.reachOuter ?? 2.5, "reachOuter")],
    ]);
    return { removed, spoil, thrown, fallback, slump };
  }

  /** Bores a tunnel. It stands if it is lined, or while γ(H + R)/c is below `limit` all along; otherwise it caves in. */
  tunnel(o: { from: Vec3; to: Vec3; radius: number; lined?: boolean; limit?: number }): types.TunnelResult {
    const {
      from,
      to,
      radius,
      lined = false,
      limit = 6,
    } = knownOptions(o, ["from", "to", "radius", "lined", "limit"]);
    const results = this.#call("soil_tunnel", [
      ...[...numbers(from, "from", 3), ...numbers(to, "to", 3), finite(radius, "radius")],
      ...[flag(lined, "lined"), amount(limit, "limit")],
    ]);
    const [id, stable, stability, roof] = [results.number(), results.flag(), ...results.pair()];
    const [subsided, bankLost] = results.pair();
    const spoil = readSpoil(results, this.#names);
    if (stable) this.#readTunnels();
    this.#announce({}, stable ? this.#tunnels.at(-1) : undefined);
    return {
      id,
      stable,
      stability,
      roof,
      limit,
      subsided,
      volumeChange: 0 - subsided,
      bankChange: 0 - bankLost,
      spoil,
    };
  }

  /** Relaxes the columns that have changed, and what they disturb, until every step stands or its work is used up. `Infinity` has no bound. */
  slump(maxPasses: number = SLUMP_PASSES): types.SlumpResult {
    const passes = maxPasses === Infinity ? 0x7fffffff : integer(maxPasses, "maxPasses");
    const done = readSlump(this.#call("soil_slump", [passes]));
    this.#announce(done);
    return done.slump;
  }

  /** The keys "i,j" of the tiles that have had a column changed since the last call. */
  takeDirtyTiles(): string[] {
    this.#lifetime.check();
    const keys = [...this.#dirty];
    this.#dirty.clear();
    return keys;
  }

  /**
   * Calls a listener after each call that changed something. Returns a function that stops that. What a listener throws
   * surfaces as an uncaught error, once the call has returned its result and the other listeners have run.
   */
  subscribe(listener: (change: types.TerrainChange) => void): () => void {
    this.#lifetime.check();
    return this.#events.on("change", listener);
  }

  /** The keys of all tiles. */
  tiles(): string[] {
    this.#lifetime.check();
    const [across, down] = [this.nx, this.nz].map((count) => Math.ceil((count - 1) / this.tile)) as [
      number,
      number,
    ];
    return Array.from({ length: across * down }, (_, i) => `${i % across},${Math.floor(i / across)}`);
  }

  /** A tile's columns. The last along each axis are also the first of the next tile. */
  tileRect(ti: number, tj: number): Rect {
    return readRect(this.#call("soil_tile_rect", [integer(ti, "ti"), integer(tj, "tj")]));
  }

  /**
   * A tile's surface, with a vertex for each column of its rect. Positions are world coordinates, in a Float64Array if
   * float32 cannot hold them to a hundredth of a cell. With an `anchor` near the terrain they are float32 offsets from it.
   */
  tileMesh(ti: number, tj: number, anchor: ArrayLike<number>): types.SoilMesh;
  tileMesh(ti: number, tj: number, anchor?: ArrayLike<number>): types.SoilMesh<Float32Array | Float64Array>;
  tileMesh(ti: number, tj: number, anchor?: ArrayLike<number>): types.SoilMesh<Float32Array | Float64Array> {
    const args = [integer(ti, "ti"), integer(tj, "tj"), ...anchorArgs(anchor)];
    return readSoilMesh(this.#call("soil_tile_mesh", args));
  }

  /**
   * The inside of a bore: an open tube, with a ring of `sides` vertices every `step` metres and at its end. Positions
   * are as in `tileMesh`.
   */
  tunnelMesh(
    t: types.Tunnel,
    sides: number | undefined,
    step: number | undefined,
    anchor: ArrayLike<number>,
  ): types.SoilMesh;
  tunnelMesh(
    t: types.Tunnel,
    sides?: number,
    step?: number,
    anchor?: ArrayLike<number>,
  ): types.SoilMesh<Float32Array | Float64Array>;
  tunnelMesh(
    t: types.Tunnel,
    sides = 16,
    step = 1,
    anchor?: ArrayLike<number>,
  ): types.SoilMesh<Float32Array | Float64Array> {
    this.#lifetime.check();
    const { a, b, radius } = object(t, "The tunnel");
    const bore = [...numbers(a, "a", 3), ...numbers(b, "b", 3), finite(radius, "radius")];
    const style = [integer(sides, "sides"), finite(step, "step"), this.cell, ...anchorArgs(anchor)];
    return readSoilMesh(call("soil_bore_mesh", [...bore, ...style]));
  }

  /** The surface. By default its range starts at the terrain's base, and leaves a fifth free above the highest column. */
  toHeightfield(range: { base?: number; height?: number } = {}): Heightfield {
    knownOptions(range, ["base", "height"]);
    const args = (["base", "height"] as const).map((key) =>
      range[key] === undefined ? NaN : finite(range[key], key),
    );
    return readField(this.#call("soil_to_field", args));
  }

  /**
   * Writes tiles into a heightfield that has a sample for each column, and returns their rects. Queries over it see the
   * change. Heights may leave 0..1, which only saving minds.
   * @param tiles Default: `takeDirtyTiles()`.
   */
  updateHeightfield(hf: Heightfield, tiles?: readonly string[]): Rect[] {
    const field = fieldArgs(hf);
    const rects = list(tiles ?? [...this.#dirty], "tiles").map((key) => {
      const [, ti, tj] =
        /^(\d+),(\d+)$/.exec(text(key, "Each of tiles")) ??
        refuse(key, "Each of tiles", 'a key such as "0,1"');
      return this.tileRect(Number(ti), Number(tj));
    });
    for (const rect of rects) {
      this.#call("soil_update_field", [...field, ...rectArgs(rect)]);
      markChanged(hf.heights, this.nx, rect);
    }
    if (!tiles) this.#dirty.clear();
    return rects;
  }

  /**
   * Takes its surface from a heightfield that has a sample for each column, as after sculpting that. The bottom stratum
   * stretches, and those above it ride up or down. Nothing slumps for it, and a column under a hole stays as it is.
   */
  followHeightfield(hf: Heightfield): void {
    this.#call("soil_follow_field", fieldArgs(hf));
    this.#announce();
  }

  /** All of the state, for `fromBytes` or an asset's `soil`. A water table that is a function is sampled at each column. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const names = this.soils.names();
    return this.#call("soil_save", [names.length, ...names]).array();
  }

  /** Frees the terrain's WebAssembly memory. Safe to repeat. */
  dispose(): void {
    this.#checkIdle();
    this.#lifetime.dispose();
    this.#events.clear();
  }
}
