/** The object that goes into a scene. */
import {
  invalidateTerrainRect,
  measureHeightfield,
  TerrainQuery,
  type EditableTerrain,
  type Rect,
  type TerrainAsset,
} from "terrane";
import {
  Box3,
  Matrix4,
  Object3D,
  Vector3,
  type Camera,
  type Intersection,
  type Material,
  type MeshStandardMaterial,
  type Raycaster,
} from "three";
import { knownOptions, refuse } from "../checks.js";
import { instance, positive } from "./checks.js";
import { Chunks } from "./chunks.js";
import { checkLayerTexture, type LayerTextureFactory } from "./ground/layer-images.js";
import { Materials, type LayerMaterialFactory } from "./materials.js";
import { checkPlantSettings, copyPlantSettings, Plants } from "./plants/plants.js";
import { Preparation, type TerrainEventMap, type TerrainRenderer } from "./preparation.js";
import { checkRaycast, intersect } from "./raycast.js";
import { asAsset, cornerOf, sizeOf, wholeRect } from "./source.js";
import { Stage } from "./stage.js";
import { isArrayCamera, isInShadowPass, viewOf } from "./view.js";

/** Options of a `TerrainObject`. The materials that are given stay the caller's: they are neither changed nor disposed of. */
export interface TerrainObjectOptions {
  /** The greatest error of the ground on screen, in pixels of the drawing buffer. Default: 2. */
  pixelError?: number;
  /** Of the ground. Set its `vertexColors` to show the asset's colours and surface. Default: a matt `MeshStandardMaterial`. */
  material?: Material;
  /** Default: a translucent blue `MeshStandardMaterial`. */
  waterMaterial?: Material;
  /** Not for `instanced` layers. Set `vertexColors` to show the prototype's colours, and `side` from `doubleSided`. Tints need nothing. */
  layerMaterial?: LayerMaterialFactory;
  /** Textures for the asset's `surface`, which the default `material` blends, in place of the layers' own `textures`. */
  layerTexture?: LayerTextureFactory;
  /** Is given each default material before it is first drawn, to adjust it or to chain its `onBeforeCompile`. */
  onMaterial?: (material: MeshStandardMaterial) => void;
}

/**
 * Draws a terrain: its ground, water and scattered layers. It keeps the terrain itself, not a copy, and builds meshes as
 * cameras come to need them. In the object's own space the terrain lies at its `origin`, or else is centred.
 *
 * `castShadow`, `receiveShadow`, `frustumCulled`, `layers` and `renderOrder` apply to all that it draws.
 */
export class TerrainObject extends Object3D<TerrainEventMap> {
  /** Makes three.js call `update` for each camera that it renders with. */
  readonly isLOD = true;
  /** Set it to false to call `update` yourself. */
  autoUpdate = true;
  /** What is drawn. An editor's work, changed scalars and replaced maps are noticed; other edits need `invalidate`. */
  readonly asset: EditableTerrain;
  /** The greatest error of the ground on screen, in pixels of the drawing buffer. */
  pixelError: number;
  /** Of the ground. */
  material: Material;
  /** Of the sea and all other water. */
  waterMaterial: Material;
  /** The wind's direction in the object's own space. At a length of 1, layers sway by their `wind`. Its y is ignored. */
  readonly wind = new Vector3(0.8, 0, 0.6);
  /** Seconds, which the wind follows. Default: the page's clock. */
  time: number | undefined = undefined;
  /** Multiplies the distances at which instanced layers change level and thin out, from 0.01 to 100. Default: 1. */
  plantDetail = 1;

  readonly #preparation = new Preparation(() => {
    this.dispatchEvent({ type: "change" });
  });
  readonly #materials: Materials;
  readonly #stage = new Stage(this, this.#preparation);
  readonly #plants: Plants;
  #chunks: Chunks | undefined;
  #query: TerrainQuery | undefined;

  constructor(asset: EditableTerrain, options: TerrainObjectOptions = {}) {
    super();
    const { pixelError, material, waterMaterial, layerMaterial, layerTexture, onMaterial } = knownOptions(
      options,
      ["pixelError", "material", "waterMaterial", "layerMaterial", "layerTexture", "onMaterial"],
    );
    checkLayerTexture(layerTexture, material);
    this.asset = asset;
    this.#materials = new Materials({ layerMaterial, layerTexture, onMaterial }, this.#preparation);
    this.#plants = new Plants(this, this.#materials, this.#stage.viewports);
    this.pixelError = pixelError ?? 2;
    this.material = material ?? this.#materials.ground.material;
    this.waterMaterial = waterMaterial ?? this.#materials.water;
    this.#checkSettings();
    this.#currentChunks();
  }

  #checkSettings(): void {
    positive(this.pixelError, "pixelError");
    checkPlantSettings(this);
    instance(this.material, "material", "Material");
    instance(this.waterMaterial, "waterMaterial", "Material");
  }

  #currentChunks(): Chunks {
    // `clear()` takes the stage away with the other children.
    if (this.#stage.parent !== this) this.add(this.#stage);
    const asset = asAsset(this.asset);
    if (!this.#chunks?.isOf(asset)) this.#renewChunks(asset);
    this.#plants.follow(this.asset, asset.layers);
    return this.#chunks as Chunks;
  }

  #renewChunks(asset: TerrainAsset): void {
    this.#dropChunks();
    this.#chunks = new Chunks(asset, this.#materials);
    const [[west, north], [width, depth]] = [cornerOf(asset), sizeOf(asset)];
    this.#stage.position.set(west + width / 2, 0, north + depth / 2);
    this.#materials.parts.keepOnly(asset.layers);
    this.#plants.invalidate();
  }

  #dropChunks(): void {
    this.#stage.releaseAll();
    this.#chunks?.dispose();
    this.#chunks = undefined;
  }

  /**
   * Resolves when all that it needs to be drawn in full is ready: its shaders' code for that renderer, its textures and its
   * impostors. Without this call they appear as they come, each with a "change" event.
   */
  async prepare(renderer: TerrainRenderer): Promise<void> {
    for (const [index, layer] of this.#currentChunks().asset.layers.entries())
      if (layer.parts) this.#materials.layer(layer, index);
    await this.#preparation.prepare(renderer);
  }

  /**
   * Chooses and builds what a camera needs. The renderer calls this unless `autoUpdate` is false.
   * @param viewportHeight In pixels of the drawing buffer. Default: as when the object was last drawn; at first 1080.
   */
  update(camera: Camera, viewportHeight?: number): void {
    const stage = this.#stage;
    instance(camera, "camera", "Camera");
    if (isInShadowPass(this)) return;
    this.#checkSettings();
    if (viewportHeight !== undefined) stage.viewports.set(camera, positive(viewportHeight, "viewportHeight"));
    const chunks = this.#currentChunks();
    // WebXR sets its camera's world matrix itself.
    if (camera.matrixWorldAutoUpdate && !isArrayCamera(camera)) camera.updateWorldMatrix(true, false);
    stage.updateWorldMatrix(true, false);
    const seen = viewOf(camera, stage.matrixWorld);
    if (seen) {
      const view = { ...seen, pixelError: this.pixelError, viewHeight: stage.viewports.heightOf(camera) };
      const layers = chunks.asset.layers.map((layer, index) => this.#materials.layer(layer, index));
      chunks.draw(stage, view, this.material, this.waterMaterial, layers);
    }
    this.#plants.update(camera);
    stage.settle();
    stage.updateMatrixWorld(true);
  }

  /**
   * Tells the object, and every query, that the heights, holes, colours, weights, water or instances within a rect of samples
   * were edited. The chunks there are built again when they are next drawn, so many calls in a frame cost one.
   */
  invalidate(rect: Rect): void {
    this.#currentChunks().invalidate(rect);
    this.#plants.invalidate(rect);
  }

  /** Reads the whole asset again, and has every query do so. */
  refresh(): void {
    const asset = asAsset(this.asset);
    invalidateTerrainRect(asset, wholeRect(asset));
    this.#plants.free();
    this.#dropChunks();
  }

  /**
   * From the asset's local metres to world space, `origin` included: the `matrix` that puts a `TerrainQuery` or Rapier's
   * colliders where this object draws.
   */
  getAssetMatrix(target = new Matrix4()): Matrix4 {
    this.#currentChunks();
    this.#stage.updateWorldMatrix(true, false);
    return instance(target, "target", "Matrix4").copy(this.#stage.matrixWorld);
  }

  /** The ground's box in world space. `Box3.setFromObject` sees only the meshes that cameras have needed so far. */
  getBounds(target = new Box3()): Box3 {
    const matrix = this.getAssetMatrix();
    const [{ min, max }, [width, depth]] = [measureHeightfield(this.asset), sizeOf(this.asset)];
    if (min === null || max === null) return instance(target, "target", "Box3").makeEmpty();
    return instance(target, "target", "Box3")
      .setFromArray([-width / 2, min, -depth / 2, width / 2, max, depth / 2])
      .applyMatrix4(matrix);
  }

  /** For three.js's `Raycaster`: the nearest hit on the ground at full resolution, from above or below. */
  override raycast(raycaster: Raycaster, intersections: Intersection[]): void {
    checkRaycast(raycaster, intersections);
    this.#query ??= new TerrainQuery(this.asset);
    const hit = intersect(this, this.asset, this.#query, raycaster);
    if (hit) intersections.push(hit);
  }

  /** Frees what it holds on the GPU and in WebAssembly memory. If it is used again, it builds that again. */
  override dispose(): void {
    this.#dropChunks();
    this.#plants.free();
    this.#materials.dispose();
    this.#query?.dispose();
    this.#query = undefined;
    this.dispatchEvent({ type: "dispose" });
  }

  /** Another object on the same asset and given materials. Each must be told of edits. */
  override clone(recursive?: boolean): this {
    const Own = this.constructor as new (asset: EditableTerrain, options: TerrainObjectOptions) => this;
    return new Own(this.asset, this.#materials.hooks).copy(this, recursive);
  }

  /** Takes on the settings of another object, but not its asset. */
  override copy(source: this, recursive = true): this {
    if (!((source as unknown) instanceof TerrainObject)) refuse(source, "source", "a TerrainObject");
    super.copy(source, false);
    this.autoUpdate = source.autoUpdate;
    this.pixelError = source.pixelError;
    copyPlantSettings(this, source);
    // A default follows its own object's asset, and is disposed of with it.
    const [own, theirs] = [this.#materials, source.#materials];
    this.material =
      source.material === theirs.ground.material ? own.ground.copy(theirs.ground) : source.material;
    this.waterMaterial =
      source.waterMaterial === theirs.water ? own.water.copy(theirs.water) : source.waterMaterial;
    own.water.needsUpdate = true;
    for (const child of recursive ? source.children : [])
      if (child !== source.#stage && child !== source.#plants) this.add(child.clone());
    return this;
  }
}
