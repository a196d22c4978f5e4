/** A world, which streams round the camera and is edited as it does. */
import {
  createEditor,
  measureHeightfield,
  TerrainQuery,
  type Heightfield,
  type Note,
  type TerrainAsset,
  type World,
  type WorldEditor,
  type WorldRect,
} from "terrane";
import { StreamObject } from "terrane/three";
import { Box3, Vector3 } from "three";
import type { Source } from "../../files/source.js";
import { levelFor, type HeldWorld } from "../../files/world/held-world.js";
import { count, length, metres } from "../../ui/format.js";
import { Signal } from "../../ui/signal.js";
import { terrainMaterials } from "../materials.js";
import type { AssetDetails } from "./asset-terrain.js";
import { Geography } from "./geography.js";
import { Reading } from "./reading.js";
import type { DrawRequest, EditableTerrain, Outline, Place, Residency, Terrain } from "./terrain.js";

/** Cells along a side of the coarse copy of all of it, and of the finer one round the focus. */
const MOST_CELLS = 1024;

/** The whole world at one moment. */
export interface Overview {
  /** A coarse copy, with its `origin`. */
  asset: TerrainAsset;
  /** The tiles that differ from the world as it was opened or made. */
  changed: World["changed"];
}

/** As in the view, the level above stands in for a tile that fails. */
async function readCoarsely(world: World, rect: WorldRect): Promise<TerrainAsset> {
  for (let level = levelFor(world, rect, MOST_CELLS); ; level++) {
    try {
      const asset = await world.read({ rect, level });
      return { origin: [-asset.size / 2, -(asset.sizeZ ?? asset.size) / 2], ...asset };
    } catch (error) {
      if (level >= levelFor(world, rect, 1)) throw error;
    }
  }
}

async function overviewOf(world: World): Promise<Overview> {
  const asset = await readCoarsely(world, world.info.bounds);
  return { asset, changed: await world.changedFromBase() };
}

export class WorldTerrain implements EditableTerrain {
  readonly held: HeldWorld;
  readonly name: string;
  readonly source: Source | undefined;
  object: StreamObject<World>;
  readonly ground: World;
  readonly bounds = new Box3();
  readonly home = this.bounds;
  readonly streamed = true;
  readonly isOverviewed = true;
  /** Shadows, the range of heights and the map come from it. It is read again after each step. */
  readonly overview: Signal<Overview>;
  onChange: Terrain["onChange"];
  readonly #notes: readonly Note[];
  readonly #ends: (() => void)[];
  readonly #overviews: Reading<Overview>;
  readonly #closeUps: Reading<TerrainAsset>;
  /** What is round the focus, and what was last read of that. Only the view of biomes asks for it. */
  #nearby: { rect: WorldRect; asked?: string; asset?: TerrainAsset };
  /** With the overview that it was made of, since growth changes the bounds of later ones. */
  #geography: { geography: Geography; of: TerrainAsset } | undefined;
  #view = "";
  /** Moves and edits that the world has yet to catch up with. */
  #unsettled = 0;
  #edits = 0;

  private constructor(held: HeldWorld, overview: Overview, details: AssetDetails) {
    const { world } = (this.held = held);
    ({ name: this.name, source: this.source, notes: this.#notes } = details);
    this.ground = world;
    this.object = new StreamObject(world, terrainMaterials);
    this.object.autoUpdate = false;
    this.overview = new Signal(overview);
    this.overview.watch(({ asset }) => {
      const [[x0, z0, x1, z1], { min, max }] = [world.info.bounds, measureHeightfield(asset)];
      this.bounds.setFromArray([x0, min ?? world.info.base, z0, x1, max ?? world.info.base + 1, z1]);
      this.onChange?.("heights");
    });
    this.#nearby = { rect: world.info.bounds };
    this.#overviews = new Reading(
      () => overviewOf(world),
      (latest) => (this.overview.value = latest),
    );
    this.#closeUps = new Reading(
      () => readCoarsely(world, this.#nearby.rect),
      (asset) => {
        this.#nearby.asset = asset;
        this.onChange?.("edit");
      },
    );
    this.#ends = [
      ...(["load", "evict", "maps", "error"] as const).map((type) =>
        world.on(type, () => this.onChange?.("meshes")),
      ),
      world.on("mesh", () => this.onChange?.(this.#edits > 0 ? "edit" : "meshes")),
      held.hold(),
    ];
  }

  static async open(held: HeldWorld, details: AssetDetails): Promise<WorldTerrain> {
    const release = held.hold();
    try {
      const overview = await overviewOf(held.world);
      const { geo } = overview.asset;
      const geography = geo && (await Geography.of(geo));
      const terrain = new WorldTerrain(held, overview, details);
      terrain.#geography = geography && { geography, of: overview.asset };
      return terrain;
    } finally {
      release();
    }
  }

  get content(): World {
    return this.ground;
  }

  get notes(): readonly Note[] {
    return [...this.#notes, ...this.held.notes];
  }

  get levels(): number {
    return this.ground.info.levels;
  }

  get layers(): Terrain["layers"] {
    return this.ground.info.surface?.layers ?? [];
  }

  get colored(): boolean {
    return this.ground.info.hasColors || this.ground.info.surface !== undefined;
  }

  get seaLevel(): number | null {
    const { seaLevel, base, height } = this.ground.info;
    return seaLevel === -1 ? null : base + seaLevel * height;
  }

  get outline(): Outline {
    const { base, height, layers, biomeNames, surface, spacing, bounds } = this.ground.info;
    const samples = (axis: 0 | 1): number =>
      Math.round(((bounds[axis + 2] as number) - bounds[axis]) / spacing[axis]) + 1;
    return { base, height, layers, biomeNames, surface, spacing, resolution: [samples(0), samples(1)] };
  }

  get facts(): Terrain["facts"] {
    const { bounds, spacing, tileCells } = this.ground.info;
    const [x0, z0, x1, z1] = bounds;
    const round = (y: number): string => metres(y, 0);
    return [
      ["Samples", this.outline.resolution.map(count).join(" × ")],
      ["Size", [x1 - x0, z1 - z0].map(length).join(" × ")],
      ["Spacing", [...new Set(spacing.map(length))].join(" × ")],
      ["Tiles", [...new Set(spacing.map((step) => length(step * tileCells)))].join(" × ")],
      ["Heights", `about ${round(this.bounds.min.y)} to ${round(this.bounds.max.y)}`],
    ];
  }

  createEditor(): WorldEditor<World> {
    const editor = createEditor(this.ground);
    editor.subscribe(({ changed }) => {
      if (changed.includes("biome") || changed.includes("biomeNames")) this.#nearby.asked = undefined;
      this.#edits++;
      this.#await(this.ground.idle().finally(() => this.#edits--));
    });
    return editor;
  }

  toLocal({ x, z }: { x: number; z: number }): { x: number; z: number } {
    return { x, z };
  }

  measure(): void {
    this.#await(this.#overviews.ask());
  }

  /** The overview stands in where the world's own ray finds a hole. */
  unbrokenGround(): ReturnType<EditableTerrain["unbrokenGround"]> {
    const [{ ground }, { asset }] = [this, this.overview.value];
    // It may be too coarse or too old to have the hole itself.
    const coarse = new TerrainQuery({ ...asset, heights: asset.heights.slice(), holes: undefined });
    return {
      heightAt: (x, z) => ground.heightAt(x, z) ?? coarse.heightAt(x, z),
      raycast(origin, direction) {
        const rough = coarse.raycast(origin, direction);
        const isOpen = rough && ground.heightAt(rough.point[0], rough.point[2]) === null;
        return isOpen ? rough : (ground.raycast(origin, direction) ?? rough);
      },
      dispose: coarse.dispose.bind(coarse),
    };
  }

  biomeMaps(): TerrainAsset[] {
    const nearby = this.#nearby;
    if (nearby.asked !== String(nearby.rect) && this.ground.info.biomeNames.length > 0) {
      nearby.asked = String(nearby.rect);
      this.#await(this.#closeUps.ask());
    }
    return [this.overview.value.asset, ...(nearby.asset ? [nearby.asset] : [])];
  }

  placeOf(x: number, z: number): Place {
    return this.#geography?.geography.placeOn(this.#geography.of, x, z) ?? {};
  }

  fields(): Heightfield[] {
    return [this.overview.value.asset];
  }

  residency(): Residency {
    const { stats, failed } = this.ground;
    return {
      resident: stats.resident,
      loading: stats.loading,
      settled: this.#unsettled === 0,
      failed: failed.map(({ level, x, z, error }) => ({ name: `${x}, ${z} of level ${level}`, error })),
      bytes: stats.bytes,
    };
  }

  prepare({ camera, focus, height, pixelError }: DrawRequest): void {
    this.ground.pixelError = pixelError;
    this.object.update(camera);
    const view = [...camera.position, ...focus, height, pixelError].join();
    if (view === this.#view) return;
    this.#view = view;
    this.#nearby.rect = this.rectRound(focus, camera.position.distanceTo(focus) / 2);
    this.#await(this.ground.idle());
  }

  /** Whole tiles round a place, at least `reach` metres each way, and within the world. */
  rectRound(place: Vector3, reach: number): WorldRect {
    const { origin, spacing, tileCells, bounds } = this.ground.info;
    const { x, z } = this.bounds.clampPoint(place, new Vector3());
    const span = (at: number, axis: 0 | 1): [number, number] => {
      const side = spacing[axis] * tileCells;
      const edge = (metres: number, round: (tiles: number) => number): number =>
        origin[axis] + side * round((metres - origin[axis]) / side);
      return [
        Math.max(edge(at - reach, Math.floor), bounds[axis]),
        Math.min(edge(at + reach, Math.ceil), bounds[axis + 2] as number),
      ];
    };
    const [[x0, x1], [z0, z1]] = [span(x, 0), span(z, 1)];
    return [x0, z0, x1, z1];
  }

  retry(): void {
    this.ground.retry();
    this.measure();
    this.#await(this.ground.idle());
    this.onChange?.("meshes");
  }

  /** Tiles that fail are listed by the world, and the last overview that could be read stays. */
  #await(work: Promise<unknown>): void {
    const end = (): void => {
      if (--this.#unsettled === 0) this.onChange?.("settled");
    };
    this.#unsettled++;
    work.then(end, end);
  }

  dispose(): void {
    this.onChange = undefined;
    this.object.dispose();
    this.#geography?.geography.dispose();
    // It stays open while it has edits to save.
    if (!this.ground.disposed) {
      this.ground.update([]);
      this.ground.unload();
    }
    for (const end of this.#ends) end();
  }
}
