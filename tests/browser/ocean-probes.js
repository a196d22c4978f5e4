/** Runs in the page: reads a body's ocean mask as a shader does. */
import { createBody } from "terrane/planet";
import * as three from "three";

const SIDE = 128;
const renderer = new three.WebGLRenderer();

/** One pixel for each tile. */
const VERTEX = `
varying vec3 direction;
void main() {
  direction = position;
  gl_PointSize = 1.0;
  gl_Position = vec4((vec2(gl_VertexID % ${SIDE}, gl_VertexID / ${SIDE}) + 0.5) / ${SIDE / 2}.0 - 1.0, 0.0, 1.0);
}`;
const FRAGMENT = `
uniform samplerCube mask;
varying vec3 direction;
void main() {
  gl_FragColor = vec4(float(texture(mask, direction).r > 0.5), 1.0, 0.0, 1.0);
}`;

/** The share of the tiles at whose centres the filtered texture agrees with `submerged`. */
export function agreement(options, maskSize) {
  const body = createBody(options);
  const { size, faces } = body.oceanMask(maskSize);
  body.dispose();
  const mask = new three.CubeTexture(
    faces.map((face) => new three.DataTexture(face, size, size, three.RedFormat)),
  );
  Object.assign(mask, {
    format: three.RedFormat,
    minFilter: three.LinearFilter,
    generateMipmaps: false,
    unpackAlignment: 1,
    needsUpdate: true,
  });
  const points = new three.Points(
    new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(body.centers, 3)),
    new three.ShaderMaterial({
      uniforms: { mask: { value: mask } },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
    }),
  );
  const [target, pixels] = [new three.WebGLRenderTarget(SIDE, SIDE), new Uint8Array(4 * SIDE * SIDE)];
  renderer.setRenderTarget(target);
  renderer.render(Object.assign(points, { frustumCulled: false }), new three.Camera());
  renderer.readRenderTargetPixels(target, 0, 0, SIDE, SIDE, pixels);
  const agrees = (wet, tile) => pixels[4 * tile + 1] === 255 && pixels[4 * tile] === 255 * wet;
  return Array.from(body.submerged).filter(agrees).length / body.tileCount;
}
