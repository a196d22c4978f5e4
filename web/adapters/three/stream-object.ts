/** A stream's tiles in a scene. */
import type {
  BuiltMesh,
  PyramidCamera,
  PyramidPatch,
  PyramidStream,
  ResidentTile,
  TerrainLayer,
  TerrainStream,
  World,
  WorldInfo,
  WorldPatch,
  WorldViewer,
} from "terrane";
import {
  Matrix4,
  Mesh,
  Object3D,
  Vector3,
  type Camera,
  type Intersection,
  type Material,
  type MeshStandardMaterial,
  type Raycaster,
} from "three";
import { knownOptions, refuse } from "../checks.js";
import { instance } from "./checks.js";
import { hasIndices, SharingGeometry, writeGeometry } from "./geometry.js";
import { checkLayerTexture, type LayerTextureFactory } from "./ground/layer-images.js";
import { MapTextures } from "./ground/map-textures.js";
import { Materials, type LayerMaterialFactory } from "./materials.js";
import { PatchContents } from "./patch-contents.js";
import { checkPlantSettings, copyPlantSettings, Plants } from "./plants/plants.js";
import { Preparation, type TerrainEventMap, type TerrainRenderer } from "./preparation.js";
import { castThrough, checkRaycast } from "./raycast.js";
import { isInShadowPass, lensOf } from "./view.js";
import { Viewports } from "./viewports.js";

type Tile = ResidentTile | PyramidPatch | WorldPatch;

/** What every kind of stream has. */
interface Tiles {
  on(type: "load" | "mesh" | "evict", listener: (tile: Tile) => void): () => void;
  borrowMesh(tile: Tile): BuiltMesh;
}

/** Options of a `StreamObject`. */
export interface StreamObjectOptions {
  /** Stays the caller's. Set its `vertexColors` to show the layers' colours. Default: a matt `MeshStandardMaterial`. */
  material?: Material;
  /** Textures for the layers of a descriptor or of a world's surface, which the default `material` blends. */
  layerTexture?: LayerTextureFactory;
  /** The camera that the stream follows, where several draw the scene. Default: whichever is drawing. */
  camera?: Camera;
  /** For a world: other cameras and players, for which it is kept loaded too. */
  viewers?: (Camera | WorldViewer)[];
  /** For a world. Default: a translucent blue `MeshStandardMaterial`. */
  waterMaterial?: Material;
  /** For a world's instances, as for a `TerrainObject`. */
  layerMaterial?: LayerMaterialFactory;
  /** Is given each default material before it is first drawn, to adjust it or to chain its `onBeforeCompile`. */
  onMaterial?: (material: MeshStandardMaterial) => void;
}

const OPTIONS = [
  "material",
  "layerTexture",
  "camera",
  "viewers",
  "waterMaterial",
  "layerMaterial",
  "onMaterial",
] as const;

/**
 * Draws a stream's resident tiles or patches, each as a child `Mesh` whose `userData.tile` is the tile, and has the stream follow
 * the camera. Its own space is the stream's world. The stream stays the caller's to dispose of. A world's water and instances
 * are further children, with the same `userData.tile`.
 *
 * `castShadow`, `receiveShadow`, `frustumCulled`, `layers` and `renderOrder` apply to all that it draws.
 */
export class StreamObject<
  Stream extends TerrainStream | PyramidStream | World = TerrainStream,
> extends Object3D<TerrainEventMap> {
  /** Makes three.js call `update` for each camera that it renders with. */
  readonly isLOD = true;
  /** Set it to false to move the stream yourself. The tiles are still drawn. */
  autoUpdate = true;
  /** Whose tiles it draws. */
  readonly stream: Stream;
  /** Of every tile. */
  material: Material;
  /** The camera that the stream follows, if not whichever is drawing. */
  camera: Camera | undefined;
  /** For a world: other cameras and players, for which it is kept loaded too. They are read at each `update`. */
  viewers: (Camera | WorldViewer)[];
  /** Of a world's sea and all its other water. */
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
  /** Only a world has these. */
  readonly #world: World | undefined;
  readonly #contents: PatchContents | undefined;
  /** What the default material was last fitted to. */
  #info: WorldInfo | undefined;
  readonly #drawn = new Map<Tile, Mesh>();
  /** The meshes that tiles were given since the last frame. */
  readonly #fresh = new Map<Tile, BuiltMesh>();
  readonly #maps = new Map<Tile, MapTextures>();
  /** Of the cameras that have drawn a grid's tiles in this frame. */
  readonly #views = new Map<Camera, PyramidCamera>();
  readonly #viewports = new Viewports();
  readonly #plants: Plants;
  #subscriptions: (() => void)[] = [];
  /** Whether it follows the stream, and has every tile as a child. */
  #isPlaced = false;
  /** The world matrix and the settings that the tiles were last given. */
  readonly #placedAt = new Matrix4();
  #settings: unknown[] = [];

  /** @param stream What `openTerrain`, `openPyramid` or `openWorld` resolves to. */
  constructor(stream: Stream, options: StreamObjectOptions = {}) {
    super();
    const {
      material,
      layerTexture,
      camera,
      viewers = [],
      waterMaterial,
      layerMaterial,
      onMaterial,
    } = knownOptions(options, OPTIONS);
    checkLayerTexture(layerTexture, material);
    if (!Array.isArray(viewers)) refuse(viewers, "viewers", "an array");
    if (typeof (stream as Partial<TerrainStream> | undefined)?.on !== "function")
      refuse(stream, "stream", "what openTerrain, openPyramid or openWorld resolves to");
    this.stream = stream;
    this.#world = "leaves" in stream ? stream : undefined;
    if (!this.#world && viewers.length > 0)
      refuse(viewers, "viewers", "left out, as only a world follows several");
    this.#materials = new Materials({ layerMaterial, layerTexture, onMaterial }, this.#preparation);
    this.#plants = new Plants(this, this.#materials, this.#viewports);
    this.#contents = this.#world && new PatchContents(this.#world, this.#materials);
    if ("descriptor" in stream) {
      const { layers, chunkSize } = stream.descriptor;
      this.#materials.fitGround(layers, false, [chunkSize, chunkSize]);
    } else if (this.#world) this.#fit(this.#world);
    else if (layerTexture) refuse(layerTexture, "layerTexture", "left out, as a pyramid has no layers");
    this.material = instance(material ?? this.#materials.ground.material, "material", "Material");
    this.waterMaterial = instance(waterMaterial ?? this.#materials.water, "waterMaterial", "Material");
    this.camera = camera && instance(camera, "camera", "Camera");
    this.viewers = viewers;
  }

  #fit(world: World): void {
    if (world.disposed || world.info === this.#info) return;
    const { surface, hasColors, spacing, chunkRes } = (this.#info = world.info);
    this.#materials.fitGround(surface?.layers, hasColors, [
      spacing[0] * (chunkRes - 1),
      spacing[1] * (chunkRes - 1),
    ]);
  }

  /**
   * Resolves when all that it needs to be drawn in full is ready: its shaders' code for that renderer, its textures and its
   * impostors. Without this call they appear as they come, each with a "change" event.
   */
  async prepare(renderer: TerrainRenderer): Promise<void> {
    if (this.#world) this.#fit(this.#world);
    for (const [index, layer] of this.#followLayers().entries())
      if (layer.parts) this.#materials.layer(layer, index);
    await this.#preparation.prepare(renderer);
  }

  #followLayers(): readonly TerrainLayer[] {
    if (!this.#world) return [];
    const layers = this.#world.disposed ? [] : this.#world.info.layers;
    this.#plants.follow(this.#world, layers);
    this.#materials.parts.keepOnly(layers);
    return layers;
  }

  /** Moves the stream to a camera. The renderer calls this unless `autoUpdate` is false. */
  update(camera: Camera): void {
    const followed = instance(this.camera ?? camera, "camera", "Camera");
    if (isInShadowPass(this)) return;
    checkPlantSettings(this);
    this.updateWorldMatrix(true, false);
    if (!this.stream.disposed && this.matrixWorld.determinant() !== 0) {
      const view = this.#describe(followed);
      const others = this.viewers.map((each) =>
        "isCamera" in Object(each) ? this.#describe(each as Camera) : (each as WorldViewer),
      );
      if (this.#world) this.#world.update([view, ...others]);
      else this.stream.update(view);
      this.#contents?.thin(followed === camera ? view : this.#describe(instance(camera, "camera", "Camera")));
    }
    this.#followLayers();
    this.#plants.update(camera);
    // A renderer has just done this, so usually there is nothing to do.
    const isCurrent = this.#isPlaced && this.#fresh.size === 0 && this.#placedAt.equals(this.matrixWorld);
    if (!isCurrent || !this.#hasSettings()) this.updateMatrixWorld();
  }

  #describe(camera: Camera): PyramidCamera {
    // WebXR sets its camera's world matrix itself.
    if (camera.matrixWorldAutoUpdate && !("isArrayCamera" in camera)) camera.updateWorldMatrix(true, false);
    const { x, y, z } = this.worldToLocal(new Vector3().setFromMatrixPosition(camera.matrixWorld));
    const lens = lensOf(camera);
    if ("span" in lens) lens.span /= this.matrixWorld.getMaxScaleOnAxis();
    return { x, y, z, viewHeight: this.#viewports.heightOf(camera), ...lens };
  }

  /** The renderer calls this before each frame, so it begins to follow the stream here. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.#subscriptions.length === 0 && !this.stream.disposed) this.#follow();
    if (this.#world?.disposed === false && this.material === this.#materials.ground.material)
      this.#world.keepsMaps = true;
    this.#views.clear();
    // Plants need a camera even where the user moves the stream.
    this.#plants.autoUpdate = !this.autoUpdate;
    if (!this.autoUpdate) this.#followLayers();
    // A listener after this object's own may have read a tile's `mesh`, and changed it.
    for (const [tile, mesh] of this.#fresh)
      if (!this.stream.disposed && (this.stream as Tiles).borrowMesh(tile) !== mesh) this.#show(tile);
    this.#fresh.clear();
    if (!this.#isPlaced || !this.#hasSettings())
      for (const [tile, object] of this.#drawn) this.#adoptAll(tile, object);
    this.#settings = this.#currentSettings();
    this.#isPlaced = true;

    // three.js would work out the matrix of every tile again in each frame, and there may be thousands.
    if (force) this.matrixWorldNeedsUpdate = true;
    this.updateWorldMatrix(false, false);
    const hasMoved = !this.#placedAt.equals(this.matrixWorld);
    this.#placedAt.copy(this.matrixWorld);
    this.matrixWorldNeedsUpdate = false;
    for (const child of this.children) {
      // Only a tile shares this object's layers.
      const isStill = !hasMoved && child.layers === this.layers && child.children.length === 0;
      if (!isStill || child.matrixWorldNeedsUpdate || child.matrixAutoUpdate) child.updateMatrixWorld(true);
    }
  }

  #currentSettings(): unknown[] {
    return [
      this.material,
      this.waterMaterial,
      this.castShadow,
      this.receiveShadow,
      this.frustumCulled,
      this.renderOrder,
    ];
  }

  #hasSettings(): boolean {
    return this.#currentSettings().every((each, i) => each === this.#settings[i]);
  }

  #adoptAll(tile: Tile, ground: Mesh): void {
    this.#adopt(ground, this.material, true);
    for (const { mesh, material, castsShadow } of this.#contents?.of(tile as WorldPatch) ?? [])
      this.#adopt(mesh, material ?? this.waterMaterial, castsShadow);
  }

  #adopt(object: Mesh, material: Material | Material[], castsShadow: boolean): void {
    object.material = material;
    object.castShadow = castsShadow && this.castShadow;
    object.receiveShadow = this.receiveShadow;
    object.frustumCulled = this.frustumCulled;
    object.renderOrder = this.renderOrder;
    if (object.parent === this) return;
    this.add(object);
    object.updateMatrixWorld(true);
    // This object's own matrix may be out of date.
    object.matrixWorldNeedsUpdate = true;
  }

  #follow(): void {
    const tiles: Tiles = this.stream;
    const [show, remove] = [this.#show.bind(this), this.#remove.bind(this)];
    this.#subscriptions = [tiles.on("load", show), tiles.on("mesh", show), tiles.on("evict", remove)];
    if (this.#world)
      this.#subscriptions.push(this.#world.on("maps", (patch) => this.#maps.get(patch)?.invalidate()));
    for (const tile of this.stream.resident) show(tile);
  }

  /** The stream takes back the old mesh's arrays after this event, so the geometry cannot wait for the next frame. */
  #show(tile: Tile): void {
    if (this.stream.disposed) return;
    const object = this.#drawn.get(tile) ?? this.#create(tile);
    this.#drawn.set(tile, object);
    if (this.#world) this.#fit(this.#world);
    const mesh = (this.stream as Tiles).borrowMesh(tile);
    // Some releases of WebGPURenderer draw nothing of a geometry that has been disposed of and filled again.
    if (object.geometry.index && !hasIndices(object.geometry, mesh.indices)) {
      object.geometry.dispose();
      object.geometry = new SharingGeometry();
    }
    writeGeometry(object.geometry, mesh);
    if (!this.#world?.keepsMaps) this.#maps.get(tile)?.invalidate();
    this.#fresh.set(tile, mesh);
    for (const content of this.#contents?.show(tile as WorldPatch) ?? []) this.#place(content.mesh, tile);
    this.#adoptAll(tile, object);
  }

  /** A world chooses the levels of its own maps. */
  #mapLevelOf(tile: Tile, drawing: Camera): number {
    if (!("descriptor" in this.stream) || this.matrixWorld.determinant() === 0) return 0;
    const camera = this.camera ?? drawing;
    const view = this.#views.get(camera) ?? this.#describe(camera);
    this.#views.set(camera, view);
    return this.stream.mapLevel(tile as ResidentTile, view);
  }

  /** A pyramid's patches have no maps. */
  #create(tile: Tile): Mesh {
    const [world, stream] = [this.#world, this.stream as TerrainStream];
    if (world) this.#maps.set(tile, new MapTextures(() => world.maps(tile as WorldPatch)));
    else if ("descriptor" in this.stream)
      this.#maps.set(tile, new MapTextures((level) => stream.maps(tile as ResidentTile, level)));
    const mesh = new Mesh(new SharingGeometry(), this.material);
    return this.#place(
      Object.assign(mesh, { name: "ground", onAfterRender: this.#materials.ground.unbind }),
      tile,
    );
  }

  #place(object: Mesh, tile: Tile): Mesh {
    object.userData.tile = tile;
    object.position.set(tile.origin[0], 0, tile.origin[1]);
    object.matrixAutoUpdate = false;
    object.updateMatrix();
    object.layers = this.layers;
    // The owner answers for the ground, on the full-resolution triangles and without skirts.
    object.raycast = () => undefined;
    object.onBeforeRender = (renderer, scene, camera, _geometry, material) => {
      this.#viewports.observe(renderer, camera);
      this.#preparation.see(renderer);
      const maps = this.stream.disposed ? undefined : this.#maps.get(tile);
      if (maps)
        this.#materials.ground.bind(renderer, scene, material, () =>
          maps.at(this.#mapLevelOf(tile, camera), renderer),
        );
    };
    // `clear()` takes the tiles away with the other children.
    object.addEventListener("removed", () => (this.#isPlaced &&= !this.#holds(tile, object)));
    return object;
  }

  #holds(tile: Tile, object: Mesh): boolean {
    return (
      this.#drawn.get(tile) === object ||
      !!this.#contents?.of(tile as WorldPatch).some(({ mesh }) => mesh === object)
    );
  }

  #remove(tile: Tile): void {
    const object = this.#drawn.get(tile);
    this.#drawn.delete(tile);
    this.#fresh.delete(tile);
    this.#maps.get(tile)?.release();
    this.#maps.delete(tile);
    this.#contents?.remove(tile as WorldPatch);
    object?.removeFromParent().geometry.dispose();
  }

  /** For three.js's `Raycaster`: the nearest hit that the stream's `raycast` finds, from above or below. */
  override raycast(raycaster: Raycaster, intersections: Intersection[]): void {
    checkRaycast(raycaster, intersections);
    const found = this.stream.disposed ? undefined : castThrough(this, this.stream, raycaster);
    if (found) intersections.push(found.intersection);
  }

  /** Frees what it holds on the GPU, and lets go of the stream's events. If it is drawn again, it starts again. */
  override dispose(): void {
    for (const unsubscribe of this.#subscriptions.splice(0)) unsubscribe();
    for (const tile of this.#drawn.keys()) this.#remove(tile);
    this.#isPlaced = false;
    this.#contents?.dispose();
    this.#plants.free();
    this.#materials.dispose();
    this.dispatchEvent({ type: "dispose" });
  }

  /** Another object on the same stream and given material. */
  override clone(recursive?: boolean): this {
    const Own = this.constructor as new (stream: Stream, options: StreamObjectOptions) => this;
    return new Own(this.stream, this.#materials.hooks).copy(this, recursive);
  }

  /** Takes on the settings of another object, but not its stream. */
  override copy(source: this, recursive = true): this {
    if (!((source as unknown) instanceof StreamObject)) refuse(source, "source", "a StreamObject");
    super.copy(source, false);
    this.autoUpdate = source.autoUpdate;
    this.camera = source.camera;
    copyPlantSettings(this, source);
    this.viewers = [...source.viewers];
    const [own, theirs] = [this.#materials, source.#materials];
    this.material =
      source.material === theirs.ground.material ? own.ground.copy(theirs.ground) : source.material;
    this.waterMaterial =
      source.waterMaterial === theirs.water ? own.water.copy(theirs.water) : source.waterMaterial;
    for (const child of recursive ? source.children : [])
      if (child !== source.#plants && !source.#drawn.has(child.userData.tile as Tile))
        this.add(child.clone());
    return this;
  }
}
