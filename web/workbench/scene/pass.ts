/** A fragment shader that is run over the whole of a target. */
import {
  BufferAttribute,
  BufferGeometry,
  Mesh,
  OrthographicCamera,
  type Box2,
  type ShaderMaterial,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from "three";
import { sharedMaterial } from "./uniforms.js";

const triangle = new BufferGeometry().setAttribute(
  "position",
  new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3),
);
const anyCamera = new OrthographicCamera();

/** It lies on the far plane. `vOffset` is the direction of the view through the fragment. */
export class Pass extends Mesh<BufferGeometry, ShaderMaterial> {
  constructor(fragmentShader: string) {
    const vertexShader = /* glsl */ `
      varying vec3 vOffset;
      void main() {
        vOffset = vec3(position.xy / vec2(projectionMatrix[0].x, projectionMatrix[1].y), -1.0) * mat3(viewMatrix);
        gl_Position = vec4(position.xy, 1.0, 1.0);
      }`;
    super(triangle, sharedMaterial({ vertexShader, fragmentShader, depthWrite: false }));
    this.frustumCulled = false;
  }

  /** @param part Of the target's texels, both ends included. Default: all. */
  bake(renderer: WebGLRenderer, target: WebGLRenderTarget, part?: Box2): void {
    target.scissorTest = part !== undefined;
    if (part)
      target.scissor.set(part.min.x, part.min.y, part.max.x - part.min.x + 1, part.max.y - part.min.y + 1);
    renderer.setRenderTarget(target);
    renderer.render(this, anyCamera);
    renderer.setRenderTarget(null);
  }
}
