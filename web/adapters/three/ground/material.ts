/** The ground's default material: three.js's standard one, which reads each mesh's ground maps and the layers' textures. */
import { MeshStandardMaterial, Vector4, type Material, type Mesh, type Scene, type Texture } from "three";
import type { Preparation, TerrainRenderer } from "../preparation.js";
import { patchShader } from "./glsl.js";
import { LayerArrays } from "./layer-arrays.js";
import type { Layer, LayerTextureFactory } from "./layer-images.js";
import { wordTexture, type MapTexture } from "./map-textures.js";
import { groundNodes, morphedPosition } from "./nodes.js";
import type { GroundInputs, GroundVariant } from "./inputs.js";

export class GroundMaterial {
  readonly material = new MeshStandardMaterial({ roughness: 1 });
  readonly #preparation: Preparation;
  readonly #arrays: LayerArrays;
  readonly #noMaps = wordTexture(new Uint32Array(4), 1, 1);
  readonly #uniforms: GroundInputs;
  /** The nodes that stand for the textures, if there are any. */
  #nodes: Partial<Record<keyof GroundInputs, { value: unknown }>> = {};
  #variant: GroundVariant | undefined;
  /** The maps of the mesh that is being drawn, and of one whose drawing began another pass, such as a reflection's. */
  #bound: MapTexture | undefined;
  #outer: MapTexture | undefined;

  constructor(preparation: Preparation, factory: LayerTextureFactory | undefined) {
    this.#preparation = preparation;
    const { table, colors, reliefs } = (this.#arrays = new LayerArrays(preparation, factory));
    this.#uniforms = {
      groundMaps: { value: this.#noMaps },
      groundLayers: { value: table },
      groundColors: { value: colors },
      groundReliefs: { value: reliefs },
      groundPlace: { value: new Vector4(0, 0, 1, 1) },
      groundGrid: { value: new Vector4(0, 0, 1, 1) },
      groundStart: { value: new Vector4() },
    };
    this.material.onBeforeCompile = (shader) => {
      // Even if they go unused: three.js keeps the uniforms of a material's latest program for all of them.
      Object.assign(shader.uniforms, this.#uniforms);
      if (this.#variant) patchShader(shader);
    };
    preparation.starters.add(() => {
      this.#update();
    });
  }

  /** Until this is called, as for a pyramid, it is a plain material. */
  setLayers(layers: readonly Layer[], chunkSize: readonly [x: number, z: number]): void {
    this.#arrays.setLayers(layers, chunkSize);
    if (!this.#variant) this.#setVariant("tint");
  }

  #set(name: "groundMaps" | "groundColors" | "groundReliefs", texture: Texture): void {
    this.#uniforms[name].value = texture;
    const node = this.#nodes[name];
    if (node) node.value = texture;
  }

  #update(): void {
    const arrays = this.#arrays;
    if (!this.#variant || !arrays.update()) return;
    this.#set("groundColors", arrays.colors);
    this.#set("groundReliefs", arrays.reliefs);
    const variant = arrays.isTextured ? "textures" : arrays.count > 0 ? "colors" : "tint";
    if (variant !== this.#variant) this.#setVariant(variant);
  }

  #setVariant(variant: GroundVariant): void {
    const { material } = this;
    const defines = Object.entries(material.defines ?? {}).filter(([name]) => !name.startsWith("GROUND_"));
    const own = ["GROUND_MAPS", "GROUND_LAYERS", "GROUND_TEXTURES"];
    const count = ["tint", "colors", "textures"].indexOf(variant) + 1;
    material.defines = Object.fromEntries([
      ...defines,
      ...own.slice(0, count).map((name) => [name, ""] as const),
    ]);
    material.needsUpdate = true;
    this.#variant = variant;
    this.#preparation.withNodes((tsl) => {
      if (this.#variant !== variant) return;
      const { properties, textures } = groundNodes(tsl, this.#uniforms, variant);
      this.#nodes = textures;
      const { positionNode } = material as { positionNode?: object };
      this.#preparation.useNodes(material, {
        ...properties,
        positionNode: positionNode ?? morphedPosition(tsl),
      });
    });
  }

  /** Takes on the settings of another object's, but for those that follow the terrain. */
  copy(source: GroundMaterial): Material {
    const { vertexColors } = this.material;
    Object.assign(this.material.copy(source.material), { vertexColors, needsUpdate: true });
    if (this.#variant) this.#setVariant(this.#variant);
    return this.material;
  }

  /** Whether a mesh with this material is to morph by `TARGET_ATTRIBUTE`. */
  morphsByAttribute(material: Material): boolean {
    return material === this.material && this.#nodes.groundMaps !== undefined;
  }

  /** A shadow pass has a material of its own. */
  #readsMaps(scene: Scene, material: Material): boolean {
    return material === this.material && !scene.overrideMaterial && !this.#preparation.awaitsNodes;
  }

  /** For a mesh's `onBeforeRender`. It asks for the maps only if they will be read. */
  bind(renderer: TerrainRenderer, scene: Scene, material: Material, mapsOf: () => MapTexture): void {
    if (!this.#readsMaps(scene, material)) return;
    this.#update();
    this.#outer = this.#bound;
    this.#show(renderer, mapsOf());
  }

  /** Its `onAfterRender`, so that any other mesh with this material is drawn by its vertices. */
  readonly unbind: Mesh["onAfterRender"] = (renderer, scene, _camera, _geometry, material) => {
    if (!this.#readsMaps(scene, material)) return;
    this.#show(renderer, this.#outer);
    this.#outer = undefined;
  };

  #show(renderer: TerrainRenderer, bound: MapTexture | undefined): void {
    const { groundPlace, groundGrid, groundStart } = this.#uniforms;
    this.#bound = bound;
    this.#set("groundMaps", bound?.texture ?? this.#noMaps);
    groundGrid.value.x = 0;
    // WebGLRenderer uploads a built-in material's uniforms only if the material or the program differs from the last mesh's.
    if (!("isWebGPURenderer" in renderer)) renderer.state.useProgram(null as unknown as WebGLProgram);
    if (!bound) return;
    const { columns, rows, level, sample, corner, step } = bound.maps;
    groundPlace.value.set(corner[0], corner[1], step[0], step[1]);
    groundGrid.value.set(columns, rows, step[0] / 2 ** level, step[1] / 2 ** level);
    // The halves of the 32-bit words that they wrap to, each of which a float holds exactly.
    groundStart.value.set(sample[0] & 0xffff, sample[1] & 0xffff, sample[0] >>> 16, sample[1] >>> 16);
  }

  dispose(): void {
    this.material.dispose();
    this.#arrays.dispose();
    this.#noMaps.dispose();
  }
}
