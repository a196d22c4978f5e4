/** Thin wrappers around WebGL2's programs and depth textures. */

export class Program {
  #gl;
  #program;

  /** @param {WebGL2RenderingContext} gl @param {{ vertex: string, fragment: string }} sources */
  constructor(gl, { vertex, fragment }) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, type === gl.VERTEX_SHADER ? vertex : fragment);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        throw new Error(`A shader did not compile: ${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(this.#program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS))
      throw new Error(`A shader did not link: ${gl.getProgramInfoLog(this.#program)}`);
  }

  /** @param {Record<string, number | number[]>} uniforms each a float, a vec3, a vec4 or a mat3 */
  use(uniforms) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const [name, value] of Object.entries(uniforms)) {
      const location = gl.getUniformLocation(this.#program, name);
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else if (value.length === 4) gl.uniform4fv(location, value);
      else gl.uniformMatrix3fv(location, false, value);
    }
  }
}

/**
 * The depths of whatever `draw` draws, as a texture for a `sampler2DShadow`. It is left bound.
 * @param {WebGL2RenderingContext} gl @param {number} side @param {() => void} draw
 */
export function renderDepths(gl, side, draw) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.viewport(0, 0, side, side);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  draw();
  gl.deleteFramebuffer(framebuffer);
  return texture;
}
