/** The water and the instances on a world's patches. */
import {
  createMesher,
  type Mesher,
  type MesherCamera,
  type TerrainLayer,
  type World,
  type WorldPatch,
} from "terrane";
import { BufferGeometry, Mesh, type Box3, type InstancedMesh, type Material } from "three";
import { writeGeometry } from "./geometry.js";
import type { Materials } from "./materials.js";
import { Prototype, writeInstances } from "./scatter.js";

/** One mesh on a patch. */
export interface Content {
  mesh: Mesh;
  /** Undefined for water, whose material is the owner's. */
  material?: Material | Material[];
  castsShadow: boolean;
}

interface Scattered extends Content {
  mesh: InstancedMesh;
  layer: TerrainLayer;
  count: number;
}

interface Drawn {
  prototype: Prototype;
  parts: Set<Scattered>;
  /** Of the parts, in their order, until those change. */
  boxes?: Float64Array | undefined;
}

function boxesOf(parts: Set<Scattered>): Float64Array {
  const boxes = new Float64Array(6 * parts.size);
  for (const [i, { mesh }] of [...parts].entries()) {
    const { min, max } = (mesh.boundingBox as Box3).clone().translate(mesh.position);
    min.toArray(boxes, 6 * i);
    max.toArray(boxes, 6 * i + 3);
  }
  return boxes;
}

export class PatchContents {
  readonly #world: World;
  readonly #materials: Materials;
  readonly #byPatch = new Map<WorldPatch, (Content | Scattered)[]>();
  readonly #byLayer = new Map<TerrainLayer, Drawn>();
  /** Of no terrain: only its `selectBoxes` is used. */
  #mesher: Mesher | undefined;

  constructor(world: World, materials: Materials) {
    this.#world = world;
    this.#materials = materials;
  }

  of(patch: WorldPatch): readonly Content[] {
    return this.#byPatch.get(patch) ?? [];
  }

  /** Makes new meshes for a patch, which the owner places. */
  show(patch: WorldPatch): readonly Content[] {
    this.remove(patch);
    const contents: (Content | Scattered)[] = [];
    this.#byPatch.set(patch, contents);
    if (patch.water) {
      const mesh = new Mesh(writeGeometry(new BufferGeometry(), patch.water));
      contents.push({ mesh: Object.assign(mesh, { name: "water" }), castsShadow: false });
    }
    for (const instances of patch.instances) {
      const { layer, index, count } = instances;
      const material = this.#materials.layer(layer, index);
      const drawn = this.#byLayer.get(layer) ?? {
        prototype: new Prototype(layer, `layers[${index}]`),
        parts: new Set(),
      };
      const mesh = Object.assign(writeInstances(undefined, drawn.prototype, instances), { count });
      const part = { mesh, material, castsShadow: layer.castShadow, layer, count };
      this.#byLayer.set(layer, Object.assign(drawn, { boxes: undefined }));
      drawn.parts.add(part);
      contents.push(part);
    }
    return contents;
  }

  remove(patch: WorldPatch): void {
    const contents = this.#byPatch.get(patch) ?? [];
    this.#byPatch.delete(patch);
    for (const content of contents) {
      content.mesh.removeFromParent();
      if ("layer" in content) this.#removeScattered(content);
      else content.mesh.geometry.dispose();
    }
  }

  #removeScattered(part: Scattered): void {
    const drawn = this.#byLayer.get(part.layer) as Drawn;
    part.mesh.dispose();
    drawn.parts.delete(part);
    drawn.boxes = undefined;
    this.#freeIfGone(part.layer, drawn);
  }

  #freeIfGone(layer: TerrainLayer, { parts, prototype }: Drawn): void {
    if (parts.size > 0 || (!this.#world.disposed && this.#world.info.layers.includes(layer))) return;
    prototype.geometry.dispose();
    this.#byLayer.delete(layer);
  }

  /** Draws fewer of the instances that are beyond their layer's `fade`. */
  thin(view: MesherCamera): void {
    for (const [layer, drawn] of this.#byLayer) {
      const { fade } = layer;
      // A layer may be removed while no patch shows it.
      this.#freeIfGone(layer, drawn);
      if (!(fade > 0 && fade < Infinity) || drawn.parts.size === 0) continue;
      this.#mesher ??= createMesher({ resolution: 2, size: 1, height: 1, heights: new Float32Array(4) });
      const shares = this.#mesher.selectBoxes(view, (drawn.boxes ??= boxesOf(drawn.parts)), fade);
      let i = 0;
      for (const { mesh, count } of drawn.parts) mesh.count = Math.ceil(count * (shares[i++] ?? 1));
    }
  }

  /** The patches must have been removed. */
  dispose(): void {
    for (const { prototype } of this.#byLayer.values()) prototype.geometry.dispose();
    this.#byLayer.clear();
    this.#mesher?.dispose();
    this.#mesher = undefined;
  }
}
