/** The materials that are used where the user gives none, and the one of each layer. */
import type { Surface, TerrainLayer } from "terrane";
import { DoubleSide, FrontSide, MeshStandardMaterial, type Material } from "three";
import { refuse } from "../checks.js";
import { instance } from "./checks.js";
import type { LayerTextureFactory } from "./ground/layer-images.js";
import { GroundMaterial } from "./ground/material.js";
import { PartMaterials } from "./plants/part-materials.js";
import type { Preparation } from "./preparation.js";

/** Gives the material of a layer, or undefined for the default. It is asked once for each layer. */
export type LayerMaterialFactory = (layer: TerrainLayer, index: number) => Material | undefined;

/** The user's functions, which a clone takes over. */
export interface MaterialHooks {
  layerMaterial?: LayerMaterialFactory | undefined;
  layerTexture?: LayerTextureFactory | undefined;
  onMaterial?: ((material: MeshStandardMaterial) => void) | undefined;
}

function setVertexColors(material: Material, wanted: boolean): void {
  if (material.vertexColors === wanted) return;
  material.vertexColors = wanted;
  material.needsUpdate = true;
}

export class Materials {
  readonly ground: GroundMaterial;
  /** Seen from below too. Its faces seldom overlap, so one pass serves both sides. */
  readonly water = new MeshStandardMaterial({
    color: 0x1f6f8f,
    roughness: 0.2,
    transparent: true,
    opacity: 0.7,
    side: DoubleSide,
    forceSinglePass: true,
  });
  readonly hooks: MaterialHooks;
  readonly preparation: Preparation;
  readonly parts: PartMaterials;
  readonly #given = new WeakMap<TerrainLayer, Material | undefined>();
  /** The layers' defaults, which differ only in their side and in reading vertex colours. */
  readonly #defaults = new Map<string, Material>();

  constructor(hooks: MaterialHooks, preparation: Preparation) {
    for (const [name, hook] of Object.entries(hooks))
      if (hook !== undefined && typeof hook !== "function") refuse(hook, name, "a function");
    this.hooks = hooks;
    this.preparation = preparation;
    this.parts = new PartMaterials(preparation, this.announce.bind(this));
    this.ground = new GroundMaterial(preparation, hooks.layerTexture);
    this.announce(this.ground.material);
    this.announce(this.water);
  }

  /** Shows the user a default material, once it is complete and before it is first drawn. */
  announce(material: MeshStandardMaterial): MeshStandardMaterial {
    this.hooks.onMaterial?.(material);
    return material;
  }

  /**
   * Fits the ground's material to a terrain. Its meshes have colours if it has layers, even none, or is tinted, and a material that
   * reads vertex colours would draw them black without.
   * @param chunkSize Metres along x and z.
   */
  fitGround(layers: Surface["layers"] | undefined, tinted: boolean, chunkSize: [x: number, z: number]): void {
    setVertexColors(this.ground.material, layers !== undefined || tinted);
    this.ground.setLayers(layers ?? [], chunkSize);
  }

  /** One for each of its parts, if it has those. An instanced layer has none here. */
  layer(layer: TerrainLayer, index: number): Material | Material[] {
    if (layer.instanced) return [];
    if (!this.#given.has(layer)) {
      const given = this.hooks.layerMaterial?.(layer, index);
      this.#given.set(
        layer,
        given === undefined ? given : instance(given, "What layerMaterial returns", "Material"),
      );
    }
    return (
      this.#given.get(layer) ??
      (layer.parts && this.parts.of(layer, layer.parts)) ??
      this.#default(layer.doubleSided, Boolean(layer.proto.colors))
    );
  }

  #default(doubleSided: boolean, vertexColors: boolean): Material {
    const key = [doubleSided, vertexColors].join();
    const material =
      this.#defaults.get(key) ??
      this.announce(
        new MeshStandardMaterial({ roughness: 1, vertexColors, side: doubleSided ? DoubleSide : FrontSide }),
      );
    this.#defaults.set(key, material);
    return material;
  }

  /** Frees the shader programs of the defaults, which three.js compiles again if they are drawn again. */
  dispose(): void {
    this.parts.keepOnly([]);
    this.ground.dispose();
    for (const material of [this.water, ...this.#defaults.values()]) material.dispose();
  }
}
