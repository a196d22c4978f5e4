/** Holds the meshes that exist, shows those that an update asks for, and frees those that have not been for a while. */
import type { MesherCamera } from "terrane";
import { Object3D, type Material, type Mesh, type Scene, type Vector3 } from "three";
import type { Preparation, TerrainRenderer } from "./preparation.js";
import { Viewports } from "./viewports.js";

/** Long enough that looking round, or several cameras taking turns, builds nothing twice. */
const UPDATES_KEPT = 120;

/** One mesh that is built when it is needed. */
export abstract class Piece<Drawn extends Mesh = Mesh> {
  mesh: Drawn | undefined;
  /** Whether the mesh, or its absence, is out of date. */
  stale = true;

  release(): void {
    if (!this.mesh) return;
    this.free(this.mesh.removeFromParent());
    this.mesh = undefined;
    this.stale = true;
  }

  /** Is called before its mesh is drawn. */
  beforeRender?(renderer: TerrainRenderer, scene: Scene, material: Material): void;

  protected free(mesh: Drawn): void {
    mesh.geometry.dispose();
  }
}

export class Stage extends Object3D {
  readonly viewports = new Viewports();
  readonly #owner: Object3D;
  readonly #preparation: Preparation;
  /** The update in which each piece was last shown. */
  readonly #shown = new Map<Piece, number>();
  #update = 0;

  /** @param owner Its shadow flags, layers, render order and culling are passed on to the meshes. */
  constructor(owner: Object3D, preparation: Preparation) {
    super();
    this.#owner = owner;
    this.#preparation = preparation;
  }

  /** What casts a shadow may be needed outside the view; three.js then culls it for each camera and light. */
  viewFor(view: MesherCamera, castsShadow: boolean): MesherCamera {
    const owner = this.#owner;
    const needsAll = !owner.frustumCulled || (castsShadow && owner.castShadow);
    return needsAll ? { ...view, viewProjection: undefined } : view;
  }

  show(piece: Piece, position: Vector3, material: Material | Material[], castsShadow: boolean): void {
    const { mesh } = piece;
    if (!mesh) return;
    if (!mesh.parent) this.#adopt(piece, mesh, position);
    const owner = this.#owner;
    mesh.material = material;
    mesh.castShadow = castsShadow && owner.castShadow;
    mesh.receiveShadow = owner.receiveShadow;
    mesh.frustumCulled = owner.frustumCulled;
    mesh.renderOrder = owner.renderOrder;

    this.#shown.set(piece, this.#update);
  }

  #adopt(piece: Piece, mesh: Mesh, position: Vector3): void {
    mesh.position.copy(position);
    // Shared, because a camera that does not see the owner causes no update.
    mesh.layers = this.#owner.layers;
    mesh.matrixAutoUpdate = false;
    mesh.updateMatrix();
    // The owner answers for the ground, on the full-resolution triangles and without skirts.
    mesh.raycast = () => undefined;
    mesh.onBeforeRender = (renderer, scene, camera, _geometry, material) => {
      this.viewports.observe(renderer, camera);
      this.#preparation.see(renderer);
      piece.beforeRender?.(renderer, scene, material);
    };
    this.add(mesh);
    // The renderer has updated the scene's matrices already.
    mesh.updateMatrixWorld(true);
  }

  /** Ends an update: hides whatever it did not show. */
  settle(): void {
    for (const [piece, update] of this.#shown) {
      if (piece.mesh) piece.mesh.visible = update === this.#update;
      if (this.#update - update < UPDATES_KEPT) continue;
      piece.release();
      this.#shown.delete(piece);
    }
    this.#update++;
  }

  releaseAll(): void {
    for (const piece of this.#shown.keys()) piece.release();
    this.#shown.clear();
  }
}
