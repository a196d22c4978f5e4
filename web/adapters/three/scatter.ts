/** A layer's instances in one chunk. */
import { layerChunkInstances, type ChunkInstances, type TerrainLayer } from "terrane";
import { BufferGeometry, InstancedBufferAttribute, InstancedMesh, Sphere, type Box3 } from "three";
import { checkMesh, toBox, writeGeometry } from "./geometry.js";
import type { ChunkPlace } from "./place.js";
import { Piece } from "./stage.js";

/** Above the greatest scale that an instance's byte can hold. */
const SCALE_LIMIT = 8;

/** What the chunks of a layer share. */
export class Prototype {
  readonly layer: TerrainLayer;
  readonly geometry: BufferGeometry;
  /** Metres from an instance's position that none of it can exceed. */
  readonly reach: number;

  constructor(layer: TerrainLayer, name: string) {
    checkMesh(layer.proto, `${name}.proto`);
    this.layer = layer;
    // Its bounds may be older than its positions.
    this.geometry = writeGeometry(new BufferGeometry(), { ...layer.proto, bounds: undefined });
    let first = 0;
    for (const [i, { triangles }] of (layer.parts ?? []).entries()) {
      this.geometry.addGroup(3 * first, 3 * triangles, i);
      first += triangles;
    }
    this.geometry.computeBoundingSphere();
    const { center, radius } = this.geometry.boundingSphere as Sphere;
    this.reach = SCALE_LIMIT * (center.length() + radius);
  }
}

/** @param reused A mesh that is on the instances' arrays already. */
export function writeInstances(
  reused: InstancedMesh | undefined,
  { geometry, layer }: Prototype,
  { matrices, colors, bounds }: ChunkInstances,
): InstancedMesh {
  const mesh =
    reused ??
    Object.assign(new InstancedMesh(geometry, undefined, 0), {
      name: layer.name,
      instanceMatrix: new InstancedBufferAttribute(matrices, 16),
      instanceColor: new InstancedBufferAttribute(colors, 3),
    });
  mesh.instanceMatrix.needsUpdate = true;
  (mesh.instanceColor as InstancedBufferAttribute).needsUpdate = true;
  mesh.boundingBox = toBox(bounds);
  mesh.boundingSphere = mesh.boundingBox.getBoundingSphere(new Sphere());
  return mesh;
}

export class Scatter extends Piece<InstancedMesh> {
  readonly place: ChunkPlace;
  readonly #prototype: Prototype;
  /** Until it is built, all the room that instances could take; null if there are none. */
  box: Box3 | null = null;
  #count = 0;

  constructor(place: ChunkPlace, prototype: Prototype, occupied: boolean) {
    super();
    this.place = place;
    this.#prototype = prototype;
    if (occupied) this.invalidate();
  }

  invalidate(): void {
    this.box = this.place.column().expandByScalar(this.#prototype.reach);
    this.stale = true;
  }

  /** Instances are in an order in which any first few are spread evenly. */
  thin(share: number): void {
    if (this.mesh) this.mesh.count = Math.ceil(this.#count * share);
  }

  build(): void {
    const { asset, cx, cz } = this.place;
    const into = {
      matrices: this.mesh?.instanceMatrix.array as Float32Array | undefined,
      colors: this.mesh?.instanceColor?.array as Float32Array | undefined,
    };
    const instances = layerChunkInstances(asset, this.#prototype.layer, cx, cz, { into });
    // three.js cannot resize a buffer, so the mesh lasts as long as its instances fit.
    if (instances?.matrices.buffer !== into.matrices?.buffer) this.release();
    if (instances) this.mesh = writeInstances(this.mesh, this.#prototype, instances);
    this.#count = instances?.count ?? 0;
    this.box = instances && this.place.boxOf(instances.bounds);
    this.stale = false;
  }

  /** The geometry is the prototype's. */
  protected override free(mesh: InstancedMesh): void {
    mesh.dispose();
  }
}
