/** One part of one level, or a layer's impostors: one draw call for the view, and one for each shadow. */
import type { RepeatedMesh } from "terrane";
import {
  Box3,
  InstancedBufferGeometry,
  Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  RGBADepthPacking,
  Sphere,
  Vector4,
  type Camera,
  type Material,
  type MeshStandardMaterial,
  type Texture,
} from "three";
import { writeGeometry } from "../geometry.js";
import type { TerrainRenderer } from "../preparation.js";
import type { Batch } from "./batch.js";
import { shadePlant, type PlantKind } from "./glsl.js";

/** What is the same in every pass. */
export class PartUniforms {
  /** The vertices of one copy, the copies in the mesh, the flutter, and the share that is foliage. */
  readonly plantPart = { value: new Vector4() };
  /** The height of the prototype's top, how far that sways, and 1 for cover. */
  readonly plantLayer = { value: new Vector4() };
  /** An impostor's `radius`, `middle`, `halfHeight` and `sphere`. */
  readonly plantShape = { value: new Vector4() };
  readonly plantColors: { value: Texture | null } = { value: null };
  readonly plantNormals: { value: Texture | null } = { value: null };
}

export interface Passes {
  /** For the view, and for shadows. */
  readonly seen: Batch;
  readonly cast: Batch;
  /** Fills `cast` for a light. */
  castFor(shadowCamera: Camera): void;
  /** Returns whether the renderer can draw plants yet. */
  see(renderer: TerrainRenderer, camera: Camera): boolean;
}

/**
 * The instances are in textures, and each instance of the draw call is as many of them as the mesh has copies. In a shadow's
 * pass it draws another batch, and `batch` is then that one.
 */
export class PlantMesh extends Mesh<InstancedBufferGeometry, MeshStandardMaterial> {
  readonly part: PartUniforms;
  batch: Batch;
  readonly #passes: Passes;
  readonly #copies: number;
  readonly #indicesACopy: number;

  constructor(
    { mesh, copies }: RepeatedMesh,
    material: MeshStandardMaterial,
    kind: PlantKind,
    part: PartUniforms,
    passes: Passes,
  ) {
    super(new InstancedBufferGeometry(), material);
    // The copies' own bounds say nothing of where instances are.
    Object.assign(writeGeometry(this.geometry, mesh), {
      boundingBox: new Box3(),
      boundingSphere: new Sphere(),
    });
    this.part = part;
    this.batch = passes.seen;
    this.#passes = passes;
    this.#copies = copies;
    this.#indicesACopy = mesh.indices.length / copies;
    part.plantPart.value.setX(mesh.positions.length / 3 / copies).setY(copies);
    this.frustumCulled = this.matrixAutoUpdate = false;
    this.#draw(0);
    shadePlant(material, kind, part, passes.seen.uniforms);
    this.customDepthMaterial = new MeshDepthMaterial({ depthPacking: RGBADepthPacking });
    this.customDistanceMaterial = new MeshDistanceMaterial();
    for (const caster of [this.customDepthMaterial, this.customDistanceMaterial])
      shadePlant(caster, kind, part, passes.cast.uniforms);
  }

  #draw(count: number): void {
    // The shader drops the copies that the last instance has to spare.
    const instances = Math.ceil(count / this.#copies);
    this.geometry.instanceCount = instances;
    this.geometry.setDrawRange(0, this.#indicesACopy * Math.min(count, this.#copies));
  }

  /** Draws what the view's batch now holds. */
  renew(): void {
    this.batch = this.#passes.seen;
    this.#draw(this.batch.count);
  }

  /** WebGLRenderer would draw a scene's `overrideMaterial` on the bare copies. */
  override onBeforeRender(
    renderer: TerrainRenderer,
    _scene: unknown,
    camera: Camera,
    _geometry: unknown,
    material: Material,
  ): void {
    const canDraw = this.#passes.see(renderer, camera) && material === this.material;
    if (canDraw) this.batch.upload(renderer);
    this.#draw(canDraw ? this.batch.count : 0);
  }

  override onBeforeShadow(
    renderer: TerrainRenderer,
    _scene: unknown,
    _camera: Camera,
    shadowCamera: Camera,
  ): void {
    if (this.castShadow) this.#passes.castFor(shadowCamera);
    this.batch = this.#passes.cast;
    if (this.castShadow) this.batch.upload(renderer);
    this.#draw(this.castShadow ? this.batch.count : 0);
  }

  override onAfterShadow(): void {
    this.renew();
  }

  /** The owner answers for what it draws. */
  override raycast(): void {
    return;
  }

  free(): void {
    this.removeFromParent();
    for (const each of [this.geometry, this.material, this.customDepthMaterial, this.customDistanceMaterial])
      each?.dispose();
  }
}
