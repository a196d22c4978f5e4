/** A chunk's water. */
import { chunkWaterMesh, type BuiltMesh } from "terrane";
import { BufferGeometry, Mesh, type Box3 } from "three";
import { writeGeometry } from "./geometry.js";
import type { ChunkPlace } from "./place.js";
import { Piece } from "./stage.js";

export class Water extends Piece {
  readonly place: ChunkPlace;
  /** Until it is built, all the room in which there could be water; null if there is none. */
  box: Box3 | null;
  #data: BuiltMesh | null = null;

  constructor(place: ChunkPlace) {
    super();
    this.place = place;
    this.box = place.column();
  }

  invalidate(): void {
    this.box = this.place.column();
    this.stale = true;
  }

  build(): void {
    const { asset, cx, cz } = this.place;
    const data = (this.#data = chunkWaterMesh(asset, cx, cz, { into: this.#data ?? {} }));
    this.box = data && this.place.boxOf(data.bounds);
    if (data) {
      this.mesh ??= Object.assign(new Mesh(new BufferGeometry()), { name: "water" });
      writeGeometry(this.mesh.geometry, data);
    } else {
      this.release();
    }
    this.stale = false;
  }

  protected override free(mesh: Mesh): void {
    super.free(mesh);
    this.#data = null;
  }
}
