/** The default materials of layers that have parts but are not `instanced`. */
import { plantParts, type PlantMaterial, type PrototypePart, type TerrainLayer } from "terrane";
import type { MeshStandardMaterial } from "three";
import type { Preparation } from "../preparation.js";
import { keepFrontNormals } from "./glsl.js";
import { frontNormalNode } from "./nodes.js";
import { whenReady } from "./ready.js";
import { loadTextures, plainMaterialOf, setTextures } from "./textures.js";

export class PartMaterials {
  readonly #preparation: Preparation;
  readonly #announce: (material: MeshStandardMaterial) => void;
  /** By the parts, and then by what else of a layer they depend on. */
  readonly #made = new Map<PrototypePart[], Map<string, MeshStandardMaterial[]>>();

  constructor(preparation: Preparation, announce: (material: MeshStandardMaterial) => void) {
    this.#preparation = preparation;
    this.#announce = announce;
  }

  /** One for each part. */
  of({ name, proto, doubleSided }: TerrainLayer, parts: PrototypePart[]): MeshStandardMaterial[] {
    const key = [doubleSided, Boolean(proto.colors)].join();
    const variants = this.#made.get(parts) ?? new Map<string, MeshStandardMaterial[]>();
    const materials =
      variants.get(key) ??
      plantParts({ proto, parts, doubleSided })
        .flat()
        .map(({ material }) => this.#make(name, material, Boolean(proto.colors)));
    this.#made.set(parts, variants.set(key, materials));
    return materials;
  }

  #make(name: string, part: PlantMaterial, vertexColors: boolean): MeshStandardMaterial {
    const [material, preparation] = [plainMaterialOf(part, vertexColors), this.#preparation];
    if (part.isFoliage) {
      keepFrontNormals(material);
      preparation.withNodes((tsl) => {
        preparation.useNodes(material, { normalNode: frontNormalNode(tsl) });
      }, material);
    }
    // Leaves would be whole cards.
    material.visible = false;
    whenReady(preparation, { name }, loadTextures(part), (textures) => {
      setTextures(material, textures);
      material.visible = true;
    });
    this.#announce(material);
    return material;
  }

  /** Frees those that none of some layers uses. */
  keepOnly(layers: readonly TerrainLayer[]): void {
    for (const [parts, variants] of this.#made) {
      if (layers.some((layer) => layer.parts === parts)) continue;
      for (const material of [...variants.values()].flat()) material.dispose();
      this.#made.delete(parts);
    }
  }
}
