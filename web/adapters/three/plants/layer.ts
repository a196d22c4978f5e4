/** All that draws one instanced layer. */
import {
  plantParts,
  type PlantPart,
  type RepeatedMesh,
  type Vegetation,
  type VegetationCamera,
  type VegetationSelection,
} from "terrane";
import { DoubleSide, MeshStandardMaterial, Object3D, type Camera, type Vector4 } from "three";
import type { Materials } from "../materials.js";
import { Batch, inShader, PassUniforms } from "./batch.js";
import type { PlantKind } from "./glsl.js";
import { impostorOf, type BakedImpostor } from "./impostors.js";
import { PartUniforms, PlantMesh, type Passes } from "./mesh.js";
import { plantNodes } from "./nodes.js";
import { whenReady } from "./ready.js";
import { holdFor, loadTextures, plainMaterialOf, setTextures } from "./textures.js";

/** Blending three views thins what is sparse in each, so they are cut a little below their own half. */
const IMPOSTOR_CUTOFF = 0.45;
/** In radii. An impostor that stood at its trunk would cut into slopes, and lie half in its own shadow. */
const IMPOSTOR_PULL = 0.7;

/** A camera that draws, in the terrain's space. */
export interface PlantView {
  /** The viewer's place and lens, with this camera's `viewProjection`. */
  camera: VegetationCamera;
  /** As `plantCamera`. */
  facing: Vector4;
}

/** What a layer needs of the object that holds it. */
export interface PlantHost extends Pick<Passes, "see"> {
  readonly materials: Materials;
  /** As the first three of `plantWind`. */
  readonly wind: Vector4;
  /** The same object for as long as the light and the viewer stay as they are; undefined if it shows nothing. */
  shadowView(shadowCamera: Camera): PlantView | undefined;
}

/** The batches of the view, or of a shadow. */
class Pass {
  readonly batches: Batch[];
  readonly #uniforms = new PassUniforms();
  #selection: VegetationSelection | undefined;

  constructor(levels: number) {
    this.batches = Array.from({ length: levels }, () => new Batch(this.#uniforms));
  }

  /** Returns the origin that the meshes must have. Every pass of one viewer has the same. */
  select(
    vegetation: Vegetation,
    { camera, facing }: PlantView,
    wind: Vector4,
    pull: number,
  ): [number, number] {
    const selection = (this.#selection = vegetation.select(camera, { into: this.#selection }));
    const { batches, fixedDistance, thinFrom, widenFrom, widenPower } = selection;
    const { plantEye, plantCamera, plantThinning, plantWind } = this.#uniforms;
    const origin = batches[0]?.origin ?? [0, 0];
    const [west, north] = origin;
    plantEye.value.set(camera.x - west, camera.y, camera.z - north, fixedDistance);
    plantCamera.value.set(facing.x - west * facing.w, facing.y, facing.z - north * facing.w, facing.w);
    plantThinning.value.set(
      inShader(thinFrom),
      inShader(widenFrom),
      widenPower,
      inShader(vegetation.cullDistance),
    );
    plantWind.value.copy(wind).setW(pull);
    for (const [i, batch] of batches.entries()) this.batches[i]?.show(batch, origin);
    return origin;
  }

  clear(): void {
    for (const batch of this.batches) batch.count = 0;
  }
}

export class PlantLayer extends Object3D {
  readonly #vegetation: Vegetation;
  readonly #host: PlantHost;
  readonly #seen: Pass;
  readonly #cast: Pass;
  readonly #meshes: PlantMesh[] = [];
  /** What `#cast` holds. */
  #shadow: PlantView | undefined;
  #isFreed = false;

  /** @param vegetation It becomes this object's to dispose of. */
  constructor(vegetation: Vegetation, host: PlantHost) {
    super();
    const { layer, impostorDistance, cullDistance } = vegetation;
    const levels = plantParts(layer);
    const hasImpostor = impostorDistance < cullDistance;
    this.name = layer.name;
    this.matrixAutoUpdate = false;
    this.#vegetation = vegetation;
    this.#host = host;
    this.#seen = new Pass(levels.length + Number(hasImpostor));
    this.#cast = new Pass(levels.length + Number(hasImpostor));
    for (const [level, parts] of levels.entries())
      for (const part of parts) if (part.mesh.indices.length > 0) this.#addPart(level, part);
    if (!hasImpostor) return;
    this.#whenReady([impostorOf(layer)], ([impostor]) => {
      this.#addImpostor(levels.length, impostor as BakedImpostor);
    });
  }

  #whenReady<T>(work: (Promise<T> | undefined)[], use: (results: (T | undefined)[]) => void): void {
    whenReady(this.#host.materials.preparation, this.#vegetation.layer, work, (results) => {
      if (!this.#isFreed) use(results);
    });
  }

  /** A part is not drawn without its textures, as leaves would be whole cards. */
  #addPart(level: number, part: PlantPart): void {
    const { isFoliage, flutter } = part.material;
    this.#whenReady(loadTextures(part.material), (textures) => {
      const [material, uniforms] = [plainMaterialOf(part.material, !!part.mesh.colors), new PartUniforms()];
      setTextures(material, textures);
      uniforms.plantPart.value.setZ(flutter).setW(Number(isFoliage));
      this.#addMesh(level, part, material, isFoliage ? "foliage" : "solid", uniforms);
    });
  }

  #addImpostor(level: number, impostor: BakedImpostor): void {
    const material = new MeshStandardMaterial({
      name: "impostor",
      alphaTest: IMPOSTOR_CUTOFF,
      side: DoubleSide,
    });
    const uniforms = new PartUniforms();
    uniforms.plantPart.value.setW(impostor.foliage);
    uniforms.plantShape.value.set(impostor.radius, impostor.middle, impostor.halfHeight, impostor.sphere);
    uniforms.plantColors.value = holdFor(material, impostor.colors);
    uniforms.plantNormals.value = holdFor(material, impostor.normals);
    this.#addMesh(level, impostor, material, "impostor", uniforms);
  }

  #addMesh(
    level: number,
    shape: RepeatedMesh,
    material: MeshStandardMaterial,
    kind: PlantKind,
    uniforms: PartUniforms,
  ): void {
    const [host, { layer, top }] = [this.#host, this.#vegetation];
    uniforms.plantLayer.value.set(Math.max(top, 1e-3), layer.wind ?? 0, Number(Boolean(layer.cover)), 0);
    const mesh = new PlantMesh(shape, material, kind, uniforms, {
      seen: this.#seen.batches[level] as Batch,
      cast: this.#cast.batches[level] as Batch,
      castFor: this.#castFor.bind(this),
      see: host.see.bind(host),
    });
    mesh.name = layer.name;
    mesh.userData.level = level;
    mesh.visible = false;
    const { preparation } = host.materials;
    preparation.withNodes((tsl) => {
      preparation.useNodes(material, plantNodes(tsl, kind));
      // They differ only in their uniforms, so one shader serves them all.
      Object.assign(material, { nodesKey: kind });
    }, material);
    host.materials.announce(material);
    this.#meshes.push(mesh);
    this.add(mesh);
  }

  #castFor(shadowCamera: Camera): void {
    const view = this.#host.shadowView(shadowCamera);
    if (view === this.#shadow) return;
    this.#shadow = view;
    if (view) this.#cast.select(this.#vegetation, view, this.#host.wind, 0);
    else this.#cast.clear();
  }

  /** @param owner Its shadow flags, layers and render order are passed on to the meshes. */
  show(view: PlantView | undefined, owner: Object3D): void {
    if (view) {
      const [x, z] = this.#seen.select(this.#vegetation, view, this.#host.wind, IMPOSTOR_PULL);
      this.position.set(x, 0, z);
      this.updateMatrix();
    } else this.#seen.clear();
    const casts = owner.castShadow && this.#vegetation.layer.castShadow;
    for (const mesh of this.#meshes) {
      mesh.renew();
      mesh.visible = casts || mesh.batch.count > 0;
      mesh.castShadow = casts;
      mesh.receiveShadow = owner.receiveShadow;
      mesh.renderOrder = owner.renderOrder;
      mesh.layers = owner.layers;
    }
  }

  invalidate(...rect: Parameters<Vegetation["invalidate"]>): void {
    this.#vegetation.invalidate(...rect);
  }

  free(): void {
    this.#isFreed = true;
    this.removeFromParent();
    for (const mesh of this.#meshes.splice(0)) mesh.free();
    for (const batch of [...this.#seen.batches, ...this.#cast.batches]) batch.dispose();
    this.#vegetation.dispose();
  }
}
