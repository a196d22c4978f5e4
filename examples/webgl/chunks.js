/** A mesher's chunks on the GPU, as compact vertices. Each is built in the frame that needs it. */
import { subtract } from "./vectors.js";

/**
 * @typedef {object} Upload
 * @property {WebGLVertexArrayObject} vertexArray
 * @property {WebGLBuffer} buffer
 * @property {number} level
 * @property {number} revision
 * @property {Pick<import("terrane").CompactMesh, "indices" | "origin" | "bounds" | "columns" | "rows" | "step">} shape
 */

export class Chunks {
  #gl;
  #mesher;
  /** @type {Map<string, Upload>} */
  #uploads = new Map();
  /** All chunks of one shape have the same array of indices, and so one buffer. @type {Map<object, WebGLBuffer>} */
  #indexBuffers = new Map();

  /** @param {WebGL2RenderingContext} gl @param {import("terrane").Mesher} mesher */
  constructor(gl, mesher) {
    this.#gl = gl;
    this.#mesher = mesher;
  }

  /** @param {Uint16Array | Uint32Array} indices */
  #bindIndices(indices) {
    const gl = this.#gl;
    const known = this.#indexBuffers.get(indices);
    const buffer = known ?? gl.createBuffer();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    if (!known) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    this.#indexBuffers.set(indices, buffer);
  }

  /**
   * The arrays go straight from WebAssembly memory into the bound buffer, one after another, as attributes 0 to 3.
   * @param {import("terrane").CompactMesh} mesh
   */
  #writeVertices(mesh) {
    const gl = this.#gl;
    const targets = mesh.targets ?? mesh;
    gl.bufferData(gl.ARRAY_BUFFER, 2 * (mesh.heights.byteLength + mesh.normals.byteLength), gl.STATIC_DRAW);
    let offset = 0;
    for (const [attribute, values] of [
      mesh.heights,
      targets.heights,
      mesh.normals,
      targets.normals,
    ].entries()) {
      gl.bufferSubData(gl.ARRAY_BUFFER, offset, values);
      gl.enableVertexAttribArray(attribute);
      if (values instanceof Float32Array) gl.vertexAttribPointer(attribute, 1, gl.FLOAT, false, 0, offset);
      else gl.vertexAttribPointer(attribute, 2, gl.BYTE, true, 0, offset);
      offset += values.byteLength;
    }
  }

  /** Binds a chunk, and builds it first if its level or its ground has changed. @param {import("terrane").SelectedChunk} chunk */
  #bind({ cx, cz, level }) {
    const gl = this.#gl;
    const [key, revision] = [`${cx} ${cz}`, this.#mesher.revision(cx, cz)];
    const old = this.#uploads.get(key);
    const { vertexArray, buffer } = old ?? { vertexArray: gl.createVertexArray(), buffer: gl.createBuffer() };
    gl.bindVertexArray(vertexArray);
    if (old?.level !== level || old.revision !== revision) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      this.#bindIndices(this.#mesher.indices(cx, cz, level));
      this.#mesher.withMesh(cx, cz, level, { compact: true, targets: true }, (mesh) => {
        this.#writeVertices(mesh);
        const { indices, origin, bounds, columns, rows, step } = mesh;
        const shape = { indices, origin, bounds, columns, rows, step };
        this.#uploads.set(key, { vertexArray, buffer, level, revision, shape });
      });
    }
    return /** @type {Upload} */ (this.#uploads.get(key)).shape;
  }

  /**
   * Draws what a camera sees. Positions reach the GPU relative to `from`, subtracted in float64.
   * @param {import("./gl.js").Program} program
   * @param {import("terrane").MesherCamera} camera
   * @param {import("terrane").Vec3} from
   */
  draw(program, camera, from) {
    const gl = this.#gl;
    const drawn = { chunksByLevel: Array(this.#mesher.levels).fill(0), triangles: 0 };
    for (const chunk of this.#mesher.select(camera)) {
      const { indices, origin, bounds, columns, rows, step } = this.#bind(chunk);
      program.use({
        offset: subtract([origin[0], 0, origin[1]], from),
        lattice: [columns, rows, ...step],
        extent: [bounds.min[0], bounds.min[2], bounds.max[0], bounds.max[2]],
        morph: chunk.morph,
      });
      const type = indices instanceof Uint16Array ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
      gl.drawElements(gl.TRIANGLES, indices.length, type, 0);
      drawn.chunksByLevel[chunk.level]++;
      drawn.triangles += indices.length / 3;
    }
    gl.bindVertexArray(null);
    return drawn;
  }

  dispose() {
    for (const { vertexArray, buffer } of this.#uploads.values()) {
      this.#gl.deleteVertexArray(vertexArray);
      this.#gl.deleteBuffer(buffer);
    }
    for (const buffer of this.#indexBuffers.values()) this.#gl.deleteBuffer(buffer);
  }
}
