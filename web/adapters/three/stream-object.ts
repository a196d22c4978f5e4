/** A stream's tiles in a scene. */
import type {
  BuiltMesh,
  PyramidCamera,
  PyramidPatch,
  PyramidStream,
  ResidentTile,
  TerrainStream,
} from "terrane";
import {
  BufferGeometry,
  Mesh,
  Object3D,
  Vector3,
  type Camera,
  type Intersection,
  type Material,
  type MeshStandardMaterial,
  type Raycaster,
  type WebGLRenderer,
} from "three";
import { knownOptions, refuse } from "../checks.js";
import { instance } from "./checks.js";
import { writeGeometry } from "./geometry.js";
import { checkLayerTexture, placeTile, tileMaterial, type LayerTextureFactory } from "./layer-blend.js";
import { castThrough, checkRaycast } from "./raycast.js";
import { isArrayCamera } from "./view.js";
import { Viewports } from "./viewports.js";

type Tile = ResidentTile | PyramidPatch;

/** Options of a `StreamObject`. */
export interface StreamObjectOptions {
  /** Stays the caller's. Set its `vertexColors` to show the layers' colours. Default: a matt `MeshStandardMaterial`. */
  material?: Material;
  /** Textures for the descriptor's layers, which the default `material` blends. They are set to repeat. */
  layerTexture?: LayerTextureFactory;
  /** The camera that the stream follows, where several draw the scene. Default: whichever is drawing. */
  camera?: Camera;
}

/**
 * Draws a stream's resident tiles or patches, each as a child `Mesh` whose `userData.tile` is the tile, and has the stream follow
 * the camera. Its own space is the stream's world. The stream stays the caller's to dispose of.
 *
 * `castShadow`, `receiveShadow`, `frustumCulled`, `layers` and `renderOrder` apply to all that it draws.
 */
export class StreamObject<Stream extends TerrainStream | PyramidStream = TerrainStream> extends Object3D {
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

  readonly #default: MeshStandardMaterial;
  readonly #layerTexture: LayerTextureFactory | undefined;
  readonly #drawn = new Map<Tile, { object: Mesh; data?: BuiltMesh }>();
  readonly #layers: TerrainStream["descriptor"]["layers"];
  readonly #viewports = new Viewports();
  #subscriptions: (() => void)[] = [];
  #stale = true;

  /** @param stream What `openTerrain` or `openPyramid` resolves to. */
  constructor(stream: Stream, options: StreamObjectOptions = {}) {
    super();
    const { material, layerTexture, camera } = knownOptions(options, ["material", "layerTexture", "camera"]);
    checkLayerTexture(layerTexture, material);
    if (typeof (stream as Partial<TerrainStream> | undefined)?.on !== "function")
      refuse(stream, "stream", "what openTerrain or openPyramid resolves to");
    this.stream = stream;
    this.#layerTexture = layerTexture;
    const isGrid = "descriptor" in stream;
    if (layerTexture && !isGrid) refuse(layerTexture, "layerTexture", "left out, as a pyramid has no layers");
    this.#layers = isGrid ? stream.descriptor.layers : [];
    this.#default = tileMaterial(this.#layers, layerTexture);
    this.#default.vertexColors = isGrid;
    this.material = instance(material ?? this.#default, "material", "Material");
    this.camera = camera && instance(camera, "camera", "Camera");
  }

  /** Moves the stream to a camera. The renderer calls this unless `autoUpdate` is false. */
  update(camera: Camera): void {
    const followed = instance(this.camera ?? camera, "camera", "Camera");
    this.updateWorldMatrix(true, false);
    if (!this.stream.disposed && this.matrixWorld.determinant() !== 0) {
      // WebXR sets its camera's world matrix itself.
      if (followed.matrixWorldAutoUpdate && !("isArrayCamera" in followed))
        followed.updateWorldMatrix(true, false);
      this.stream.update(this.#describe(followed));
    }
    this.updateMatrixWorld();
  }

  #describe(camera: Camera): PyramidCamera {
    const { x, y, z } = this.worldToLocal(new Vector3().setFromMatrixPosition(camera.matrixWorld));
    const { elements } = ((isArrayCamera(camera) && camera.cameras[0]) || camera).projectionMatrix;
    const span = 2 / Math.abs(elements[5]);
    const lens =
      elements[11] === 0
        ? { span: span / this.matrixWorld.getMaxScaleOnAxis() }
        : { fov: (Math.atan(span / 2) * 360) / Math.PI };
    return { x, y, z, viewHeight: this.#viewports.heightOf(camera), ...lens };
  }

  /** The renderer calls this before each frame, so the children catch up with the stream here. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.#stale) this.#catchUp();
    for (const { object } of this.#drawn.values()) {
      // `clear()` takes the tiles away with the other children.
      if (object.parent !== this) this.add(object);
      object.material = this.material;
      object.castShadow = this.castShadow;
      object.receiveShadow = this.receiveShadow;
      object.frustumCulled = this.frustumCulled;
      object.renderOrder = this.renderOrder;
    }
    super.updateMatrixWorld(force);
  }

  #catchUp(): void {
    const { stream } = this;
    this.#stale = false;
    if (stream.disposed) return;
    if (this.#subscriptions.length === 0) {
      const markStale = (): void => void (this.#stale = true);
      const remove = this.#remove.bind(this);
      const sender: { on(type: "load" | "mesh" | "evict", listener: (tile: Tile) => void): () => void } =
        stream;
      this.#subscriptions = [
        sender.on("load", markStale),
        sender.on("mesh", markStale),
        sender.on("evict", remove),
      ];
    }
    for (const tile of stream.resident) {
      const drawn = this.#drawn.get(tile) ?? { object: this.#create(tile) };
      this.#drawn.set(tile, drawn);
      if (drawn.data !== tile.mesh) writeGeometry(drawn.object.geometry, (drawn.data = tile.mesh));
    }
  }

  #create(tile: Tile): Mesh {
    const object = new Mesh(new BufferGeometry(), this.material);
    if (this.#layerTexture && "x" in tile) placeTile(object.geometry, this.#layers, tile.x, tile.z);
    object.name = "ground";
    object.userData.tile = tile;
    object.position.set(tile.origin[0], 0, tile.origin[1]);
    object.matrixAutoUpdate = false;
    object.updateMatrix();
    object.layers = this.layers;
    // The owner answers for the ground, on the full-resolution triangles and without skirts.
    object.raycast = () => undefined;
    object.onBeforeRender = (renderer: WebGLRenderer, _scene: unknown, camera: Camera) => {
      this.#viewports.observe(renderer, camera);
    };
    return object;
  }

  #remove(tile: Tile): void {
    this.#drawn.get(tile)?.object.removeFromParent().geometry.dispose();
    this.#drawn.delete(tile);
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
    this.#stale = true;
    this.#default.dispose();
    this.dispatchEvent({ type: "dispose" });
  }

  /** Another object on the same stream and given material. */
  override clone(recursive?: boolean): this {
    const Own = this.constructor as new (stream: Stream, options: StreamObjectOptions) => this;
    return new Own(this.stream, { layerTexture: this.#layerTexture }).copy(this, recursive);
  }

  /** Takes on the settings of another object, but not its stream. */
  override copy(source: this, recursive = true): this {
    if (!((source as unknown) instanceof StreamObject)) refuse(source, "source", "a StreamObject");
    super.copy(source, false);
    this.autoUpdate = source.autoUpdate;
    this.camera = source.camera;
    this.material =
      source.material === source.#default ? this.#default.copy(source.#default) : source.material;
    for (const child of recursive ? source.children : [])
      if (!source.#drawn.has(child.userData.tile as Tile)) this.add(child.clone());
    return this;
  }
}
