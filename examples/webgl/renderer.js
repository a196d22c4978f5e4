/**
 * Draws a terrain. Positions reach the GPU relative to the eye, subtracted in float64, so a terrain far from the
 * world's origin does not jitter.
 */
import { Chunks } from "./chunks.js";
import { Program, renderDepths } from "./gl.js";
import { GROUND, SHADOW, SKY } from "./shaders.js";
import { axesFrom, subtract } from "./vectors.js";

const SUN = axesFrom(-1.05, 0.42);
const MOST_SHADOW_TEXELS = 2048;
const PIXEL_ERROR = 1;

export class Renderer {
  #gl;
  #ground;
  #sky;
  #shadow;
  /** @type {{ center: import("terrane").Vec3, chunks: Chunks, constants: Record<string, number | number[]>, shadows: WebGLTexture } | undefined} */
  #shown;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#ground = new Program(gl, GROUND);
    this.#sky = new Program(gl, SKY);
    this.#shadow = new Program(gl, SHADOW);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /** Takes a terrain in place of the last. @param {import("./terrain.js").Terrain} terrain */
  show({ mesher, center, radius, min, max, hasSea }) {
    const gl = this.#gl;
    this.#shown?.chunks.dispose();
    gl.deleteTexture(this.#shown?.shadows ?? null);
    const chunks = new Chunks(gl, mesher);
    const constants = {
      sunAxes: [...SUN.right, ...SUN.up, ...SUN.back],
      radius,
      relief: [min, center[1], max],
      hasSea: Number(hasSea),
    };
    // The sun stands still, so its view is drawn once, at the detail that the shadow map's texels can show.
    const texels = Math.min(
      Math.ceil(2 * Math.max(innerWidth, innerHeight, 512) * devicePixelRatio),
      MOST_SHADOW_TEXELS,
    );
    const sun = {
      x: center[0],
      y: center[1],
      z: center[2],
      span: 2 * radius,
      viewHeight: texels,
      pixelError: 1,
    };
    this.#shadow.use(constants);
    const shadows = renderDepths(gl, texels, () => chunks.draw(this.#shadow, sun, center));
    this.#shown = { center, chunks, constants, shadows };
  }

  /** @param {import("./camera.js").View} view @param {import("terrane").RayHit | null} hit the point to mark */
  draw({ eye, axes, lens, fov, viewProjection }, hit) {
    if (!this.#shown) throw new Error("There is no terrain to draw.");
    const { center, chunks, constants, shadows } = this.#shown;
    const gl = this.#gl;
    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.max(Math.round(canvas.clientHeight * devicePixelRatio), 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.bindTexture(gl.TEXTURE_2D, shadows);

    const uniforms = { ...constants, axes, lens, eye: subtract(eye, [center[0], 0, center[2]]) };
    const marker = hit ? [...subtract(hit.point, eye), hit.distance / 50] : [0, 0, 0, 0];
    const [x, y, z] = eye;
    this.#ground.use({ ...uniforms, marker });
    const camera = { x, y, z, fov, viewProjection, viewHeight: height, pixelError: PIXEL_ERROR };
    const drawn = chunks.draw(this.#ground, camera, eye);
    this.#sky.use(uniforms);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return drawn;
  }
}
