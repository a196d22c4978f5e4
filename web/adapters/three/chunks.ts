/** All the chunks of one asset, for as long as its grid, arrays and layers stay the same ones. */
import {
  chunkCount,
  gridStep,
  createMesher,
  invalidateTerrainRect,
  layerChunkCounts,
  terrainEditsSince,
  type Mesher,
  type MesherCamera,
  type Rect,
  type TerrainAsset,
} from "terrane";
import type { Box3, Material } from "three";
import { MapTextures } from "./ground/map-textures.js";
import type { GroundMaterial } from "./ground/material.js";
import { LevelMesh, type ChunkGroup } from "./level-mesh.js";
import type { Materials } from "./materials.js";
import { Prototype, Scatter } from "./scatter.js";
import { ChunkPlace } from "./place.js";
import { checkAsset, identityOf, resolutionOf } from "./source.js";
import type { Stage } from "./stage.js";
import { Water } from "./water.js";

/** Of a chunk, or of a group that is drawn as one. */
interface Ground extends ChunkGroup {
  levels: Map<number, LevelMesh>;
  maps: MapTextures;
}

function boxesOf(parts: (Water | Scatter)[]): Float64Array {
  const boxes = new Float64Array(6 * parts.length);
  for (const [i, { box }] of parts.entries()) {
    (box as Box3).min.toArray(boxes, 6 * i);
    (box as Box3).max.toArray(boxes, 6 * i + 3);
  }
  return boxes;
}

/** Builds the parts that a view needs, and returns those of them that have something to draw. */
function build<Part extends Water | Scatter>(parts: Part[], mesher: Mesher, view: MesherCamera): Part[] {
  const occupied = parts.filter(({ box }) => box);
  if (occupied.length === 0) return [];
  const shares = mesher.selectBoxes(view, boxesOf(occupied));
  const needed = occupied.filter((_, i) => shares[i]);
  for (const part of needed) if (part.stale) part.build();
  return needed.filter(({ mesh }) => mesh);
}

export class Chunks {
  readonly asset: TerrainAsset;
  readonly #identity: unknown[];
  readonly #columns: number;
  readonly #groundMaterial: GroundMaterial;
  readonly #prototypes: Prototype[];
  /** Each row by row. */
  readonly #places: ChunkPlace[];
  /** For each chunk, those that it has been drawn in. */
  readonly #ground: Ground[][];
  readonly #water: Water[];
  readonly #layers: Scatter[][];
  /** Made for the first draw, because it copies the heights. */
  #mesher: Mesher | undefined;
  #revision: number;

  constructor(asset: TerrainAsset, materials: Materials) {
    checkAsset(asset);
    const cells = asset.chunkRes - 1;
    materials.fitGround(asset.surface?.layers, asset.colors !== null, [
      cells * gridStep(asset, "x"),
      cells * gridStep(asset, "z"),
    ]);
    this.asset = asset;
    this.#groundMaterial = materials.ground;
    this.#identity = identityOf(asset);
    this.#revision = terrainEditsSince(asset).revision;
    const columns = (this.#columns = chunkCount(resolutionOf(asset), asset.chunkRes, "x"));
    const length = columns * chunkCount(resolutionOf(asset), asset.chunkRes, "z");
    const places = Array.from(
      { length },
      (_, i) => new ChunkPlace(asset, i % columns, Math.floor(i / columns)),
    );
    this.#places = places;
    this.#ground = places.map(() => []);
    this.#water = asset.water || asset.seaLevel >= 0 ? places.map((place) => new Water(place)) : [];
    this.#prototypes = asset.layers.map((layer, index) => new Prototype(layer, `layers[${index}]`));
    this.#layers = this.#prototypes.map((prototype) => {
      if (prototype.layer.instanced) return [];
      const counts = layerChunkCounts(asset, prototype.layer);
      return places.map((place, i) => new Scatter(place, prototype, counts[i] !== 0));
    });
  }

  isOf(asset: TerrainAsset): boolean {
    const identity = identityOf(asset);
    return (
      identity.length === this.#identity.length &&
      identity.every((each, i) => Object.is(each, this.#identity[i]))
    );
  }

  invalidate(rect: Rect): void {
    for (const { cx, cz } of invalidateTerrainRect(this.asset, rect)) {
      const index = cz * this.#columns + cx;
      for (const { group, levels, maps } of this.#ground[index] ?? []) {
        for (const level of levels.values()) level.stale = true;
        maps.invalidate(group > 1 ? this.#places[index] : undefined);
      }
      for (const parts of [this.#water, ...this.#layers]) parts[index]?.invalidate();
    }
  }

  draw(
    stage: Stage,
    view: MesherCamera,
    ground: Material,
    water: Material,
    layers: readonly (Material | Material[])[],
  ): void {
    const { revision, rects } = terrainEditsSince(this.asset, this.#revision);
    for (const rect of rects) this.invalidate(rect);
    this.#revision = revision;
    // The stage has the terrain centred.
    const mesher = (this.#mesher ??= createMesher({ ...this.asset, origin: undefined }));
    this.#drawGround(stage, mesher, view, ground);
    for (const part of build(this.#water, mesher, stage.viewFor(view, false)))
      stage.show(part, part.place.origin, water, false);
    for (const [index, material] of layers.entries()) this.#drawLayer(stage, mesher, view, index, material);
  }

  #groundOf(mesher: Mesher, cx: number, cz: number, group: number): Ground {
    const known = this.#ground[cz * this.#columns + cx]?.find((each) => each.group === group);
    if (known) return known;
    const maps = new MapTextures((level, chunk) =>
      chunk ? mesher.maps(chunk.cx, chunk.cz, level) : mesher.maps(cx, cz, level, { group }),
    );
    const ground: Ground = { cx, cz, group, levels: new Map(), maps };
    for (let z = cz; z < cz + group; z++)
      for (let x = cx; x < Math.min(cx + group, this.#columns); x++)
        this.#ground[z * this.#columns + x]?.push(ground);
    return ground;
  }

  #drawGround(stage: Stage, mesher: Mesher, view: MesherCamera, material: Material): void {
    const selected = mesher.select(stage.viewFor(view, true), { groups: true });
    for (const { cx, cz, group = 1, level, morph, mapLevel } of selected) {
      const ground = this.#groundOf(mesher, cx, cz, group);
      const { levels, maps } = ground;
      const piece = levels.get(level) ?? new LevelMesh(ground, level, maps, this.#groundMaterial);
      levels.set(level, piece);
      piece.mapLevel = mapLevel;
      piece.prepare(mesher, morph, material);
      stage.show(piece, piece.origin, material, true);
    }
  }

  #drawLayer(
    stage: Stage,
    mesher: Mesher,
    view: MesherCamera,
    index: number,
    material: Material | Material[],
  ): void {
    const { castShadow, fade } = (this.#prototypes[index] as Prototype).layer;
    const parts = build(this.#layers[index] ?? [], mesher, stage.viewFor(view, castShadow));
    // Building has tightened their boxes, and those give the distances.
    const shares =
      fade > 0 && fade < Infinity
        ? mesher.selectBoxes({ ...view, viewProjection: undefined }, boxesOf(parts), fade)
        : [];
    for (const [i, part] of parts.entries()) {
      part.thin(shares[i] ?? 1);
      stage.show(part, part.place.origin, material, castShadow);
    }
  }

  /** The chunks' own meshes are the stage's to free. */
  dispose(): void {
    for (const { geometry } of this.#prototypes) geometry.dispose();
    this.#mesher?.dispose();
  }
}
