/** A terrain that is in memory as a whole. */
import {
  chunkCount,
  createEditor,
  gridStep,
  terrainAssetBytes,
  TerrainQuery,
  type Editor,
  type Heightfield,
  type Note,
  type TerrainAsset,
} from "terrane";
import { TerrainObject } from "terrane/three";
import { Box3 } from "three";
import type { Source } from "../../files/source.js";
import { count, length, metres } from "../../ui/format.js";
import { terrainMaterials } from "../materials.js";
import { Geography } from "./geography.js";
import type { DrawRequest, EditableTerrain, Outline, Place, Residency, Terrain } from "./terrain.js";

export interface AssetDetails {
  name: string;
  source?: Source;
  notes: readonly Note[];
}

export class AssetTerrain implements EditableTerrain {
  readonly asset: TerrainAsset;
  readonly name: string;
  readonly source: Source | undefined;
  readonly notes: readonly Note[];
  object: TerrainObject;
  readonly ground: TerrainQuery;
  readonly bounds = new Box3();
  readonly home = this.bounds;
  readonly streamed = false;
  onChange: Terrain["onChange"];
  #geography: Geography | undefined;

  private constructor(asset: TerrainAsset, { name, source, notes }: AssetDetails) {
    this.asset = asset;
    this.name = name;
    this.source = source;
    this.notes = notes;
    // The scene draws the sea itself, out to the horizon. All else must be seen live, as edits replace parts.
    const get = (_: TerrainAsset, key: keyof TerrainAsset): unknown => (key === "seaLevel" ? -1 : asset[key]);
    this.object = new TerrainObject(new Proxy<TerrainAsset>(asset, { get }), terrainMaterials);
    this.object.autoUpdate = false;
    this.ground = new TerrainQuery(asset);
    this.measure();
  }

  static async open(asset: TerrainAsset, details: AssetDetails): Promise<AssetTerrain> {
    const terrain = new AssetTerrain(asset, details);
    terrain.#geography = asset.geo && (await Geography.of(asset.geo));
    return terrain;
  }

  get content(): TerrainAsset {
    return this.asset;
  }

  get #resolution(): [x: number, z: number] {
    return [this.asset.resolution, this.asset.resolutionZ ?? this.asset.resolution];
  }

  get #size(): [x: number, z: number] {
    return [this.asset.size, this.asset.sizeZ ?? this.asset.size];
  }

  get #corner(): [x: number, z: number] {
    return this.asset.origin ?? [-this.#size[0] / 2, -this.#size[1] / 2];
  }

  get levels(): number {
    const cells = Math.min(this.asset.chunkRes, Math.max(...this.#resolution)) - 1;
    return Math.max(Math.floor(Math.log2(cells)) - 1, 1);
  }

  get layers(): Terrain["layers"] {
    return this.asset.surface?.layers ?? [];
  }

  get colored(): boolean {
    return Boolean(this.asset.colors ?? this.asset.surface);
  }

  get seaLevel(): number | null {
    const { seaLevel, base = 0, height } = this.asset;
    return seaLevel < 0 ? null : base + seaLevel * height;
  }

  get outline(): Outline {
    const { base = 0, height, layers, biomeNames, surface } = this.asset;
    const spacing = [gridStep(this.asset, "x"), gridStep(this.asset, "z")] as const;
    return { base, height, layers, biomeNames, surface, resolution: this.#resolution, spacing };
  }

  createEditor(): Editor {
    return createEditor(this.asset);
  }

  unbrokenGround(): TerrainQuery | undefined {
    const { asset } = this;
    // On its own copy of the heights, as queries of one array share their holes.
    return asset.holes
      ? new TerrainQuery({ ...asset, heights: asset.heights.slice(), holes: undefined })
      : undefined;
  }

  biomeMaps(): TerrainAsset[] {
    return [{ ...this.asset, origin: this.#corner }];
  }

  /** Brings `bounds` up to date. */
  measure(): void {
    if (!this.object.getBounds(this.bounds).isEmpty()) return;
    const [[west, north], [width, depth], { base = 0, height }] = [this.#corner, this.#size, this.asset];
    this.bounds.setFromArray([west, base, north, west + width, base + height, north + depth]);
  }

  /** A place in the world as the asset's local metres. */
  toLocal({ x, z }: { x: number; z: number }): { x: number; z: number } {
    const [[west, north], [width, depth]] = [this.#corner, this.#size];
    return { x: x - west - width / 2, z: z - north - depth / 2 };
  }

  placeOf(x: number, z: number): Place {
    return this.#geography?.placeOn(this.asset, x, z) ?? {};
  }

  get facts(): Terrain["facts"] {
    const steps = new Set([length(gridStep(this.asset, "x")), length(gridStep(this.asset, "z"))]);
    // A code such as EPSG:2056, or the name with which WKT begins.
    const [system] = /^\w+:\w+$|(?<=^\w+\[")[^"]+/.exec(this.asset.geo?.crs ?? "") ?? [];
    const instances = this.asset.layers.reduce((sum, layer) => sum + layer.count, 0);
    return [
      ["Samples", this.#resolution.map(count).join(" × ")],
      ["Size", this.#size.map(length).join(" × ")],
      ["Spacing", [...steps].join(" × ")],
      ["Heights", `${metres(this.bounds.min.y, 0)} to ${metres(this.bounds.max.y, 0)}`],
      ...(system ? [["System", system] as const] : []),
      ...(instances > 0 ? [["Instances", count(instances)] as const] : []),
    ];
  }

  fields(): Heightfield[] {
    return [{ ...this.asset, origin: this.#corner }];
  }

  residency(): Residency {
    const along = (axis: "x" | "z"): number => chunkCount(this.#resolution, this.asset.chunkRes, axis);
    return {
      resident: along("x") * along("z"),
      loading: 0,
      settled: true,
      failed: [],
      bytes: terrainAssetBytes(this.asset),
    };
  }

  prepare({ camera, height, pixelError }: DrawRequest): void {
    this.object.pixelError = pixelError;
    this.object.update(camera, height);
  }

  dispose(): void {
    this.object.dispose();
    this.ground.dispose();
    this.#geography?.dispose();
  }
}
