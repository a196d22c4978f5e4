/** A mesher's chunks as Babylon.js meshes, with its culling, levels of detail and morphing. */
import { Material } from "@babylonjs/core/Materials/material.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";

export class Ground {
  #mesher;
  #material;
  #scene;
  /** @type {Map<string, { mesh: Mesh, target: MorphTarget, level: number, revision: number }>} */
  #chunks = new Map();
  /**
   * All chunks of one shape have the same array of indices, and so one buffer.
   * @type {Map<object, import("@babylonjs/core/Buffers/dataBuffer.js").DataBuffer>}
   */
  #indexBuffers = new Map();

  /**
   * The material's scene must be right-handed, as Terrane is.
   * @param {import("terrane").Mesher} mesher
   * @param {Material} material
   */
  constructor(mesher, material) {
    this.#mesher = mesher;
    this.#material = material;
    this.#scene = material.getScene();
  }

  /** Each geometry gives up one reference to its buffer when it is disposed of. @param {Uint16Array | Uint32Array} indices */
  #indexBuffer(indices) {
    const buffer = this.#indexBuffers.get(indices) ?? this.#scene.getEngine().createIndexBuffer(indices);
    this.#indexBuffers.set(indices, buffer);
    buffer.references++;
    return buffer;
  }

  /** @param {number} cx @param {number} cz @param {number} level */
  #build(cx, cz, level) {
    const mesh = new Mesh(`chunk ${cx} ${cz}`, this.#scene);
    const geometry = new Geometry(mesh.name, this.#scene, undefined, false, mesh);
    const target = new MorphTarget("next level", 0, this.#scene);
    // Babylon.js keeps the arrays that it is given, so it gets copies of those that are lent.
    this.#mesher.withMesh(cx, cz, level, { colors: "rgba", targets: true }, (lent) => {
      const { positions, normals, colors, indices, origin, targets = lent } = lent;
      geometry.setVerticesData("position", positions.slice());
      geometry.setVerticesData("normal", normals.slice());
      if (colors) geometry.setVerticesData("color", colors.slice());
      geometry.setIndexBuffer(this.#indexBuffer(indices), positions.length / 3, indices.length);
      target.setPositions(targets.positions.slice());
      target.setNormals(targets.normals.slice());
      if (targets.colors) target.setColors(targets.colors.slice());
      mesh.position.set(origin[0], 0, origin[1]);
    });
    const morphing = new MorphTargetManager(this.#scene);
    // Otherwise it takes another shader whenever the influence comes to 0.
    Object.assign(morphing, { numMaxInfluencers: 1, optimizeInfluencers: false }).addTarget(target);
    Object.assign(mesh, { morphTargetManager: morphing, material: this.#material, isPickable: false });
    mesh.sideOrientation = Material.CounterClockWiseSideOrientation;
    return { mesh, target };
  }

  /** Shows what a camera needs, and returns how many chunks that is at each level. @param {import("@babylonjs/core/Cameras/camera.js").Camera} camera */
  update(camera) {
    const viewProjection = camera.getViewMatrix().multiply(camera.getProjectionMatrix()).asArray();
    const { x, y, z } = camera.globalPosition;
    const viewHeight = Math.max(this.#scene.getEngine().getRenderHeight(), 1);
    const selected = this.#mesher.select({
      x,
      y,
      z,
      fov: (camera.fov * 180) / Math.PI,
      viewHeight,
      viewProjection,
    });
    const counts = Array(this.#mesher.levels).fill(0);
    for (const { mesh } of this.#chunks.values()) mesh.isVisible = false;
    for (const { cx, cz, level, morph } of selected) {
      const [key, revision] = [`${cx} ${cz}`, this.#mesher.revision(cx, cz)];
      let chunk = this.#chunks.get(key);
      if (chunk?.level !== level || chunk.revision !== revision) {
        chunk?.mesh.morphTargetManager?.dispose();
        chunk?.mesh.dispose();
        this.#chunks.set(key, (chunk = { ...this.#build(cx, cz, level), level, revision }));
      }
      chunk.mesh.isVisible = true;
      chunk.target.influence = morph;
      counts[level]++;
    }
    return counts;
  }
}
