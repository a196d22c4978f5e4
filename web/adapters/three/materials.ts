/** The materials that are used where the user gives none, and the one of each layer. */
import type { Surface, TerrainAsset, TerrainLayer } from "terrane";
import { DoubleSide, FrontSide, MeshStandardMaterial, type Material } from "three";
import { refuse } from "../checks.js";
import { instance } from "./checks.js";
import { LayerBlend, type LayerTextureFactory } from "./layer-blend.js";
import type { Preparation } from "./preparation.js";
import { resolutionOf } from "./source.js";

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
  readonly ground = new MeshStandardMaterial({ roughness: 1 });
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
  readonly #blend: LayerBlend | undefined;
  readonly #given = new WeakMap<TerrainLayer, Material | undefined>();
  /** The layers' defaults, which differ only in their side and in reading vertex colours. */
  readonly #defaults = new Map<string, Material>();

  /** @param onTiles Whether the ground is a stream's, whose geometries have been through `placeTile`. */
  constructor(hooks: MaterialHooks, preparation: Preparation, onTiles = false) {
    for (const [name, hook] of Object.entries(hooks))
      if (hook !== undefined && typeof hook !== "function") refuse(hook, name, "a function");
    this.hooks = hooks;
    this.preparation = preparation;
    this.#blend = hooks.layerTexture && new LayerBlend(this.ground, hooks.layerTexture, onTiles);
    this.announce(this.ground);
    this.announce(this.water);
  }

  /** Shows the user a default material, once it is complete and before it is first drawn. */
  announce(material: MeshStandardMaterial): MeshStandardMaterial {
    this.hooks.onMaterial?.(material);
    return material;
  }

  /** Fits the ground's material to an asset, and returns the asset that the meshes for it are to be made from. */
  fitGround(asset: TerrainAsset): TerrainAsset {
    const { surface, colors, chunkRes } = asset;
    const [columns, rows] = resolutionOf(asset);
    this.setGroundColored(Boolean(colors ?? surface));
    const chunks: [number, number] = [(columns - 1) / (chunkRes - 1), (rows - 1) / (chunkRes - 1)];
    const layers = this.#blend?.setLayers(surface?.layers ?? [], chunks, colors !== null);
    return surface && layers ? { ...asset, surface: { ...surface, layers } } : asset;
  }

  /** Fits the ground's material to a stream. Its meshes have colours if it has layers, even none, or is tinted. */
  fitTiles(layers: Surface["layers"] | undefined, tinted: boolean): void {
    this.setGroundColored(layers !== undefined || tinted);
    this.#blend?.setLayers(layers ?? [], [1, 1], tinted);
  }

  /** A material that reads vertex colours draws a geometry without them black. */
  setGroundColored(colored: boolean): void {
    setVertexColors(this.ground, colored);
  }

  layer(layer: TerrainLayer, index: number): Material {
    if (!this.#given.has(layer)) {
      const given = this.hooks.layerMaterial?.(layer, index);
      this.#given.set(
        layer,
        given === undefined ? given : instance(given, "What layerMaterial returns", "Material"),
      );
    }
    return this.#given.get(layer) ?? this.#default(layer.doubleSided, Boolean(layer.proto.colors));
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
    for (const material of [this.ground, this.water, ...this.#defaults.values()]) material.dispose();
  }
}
