/**
 * The shadows of scattered instances. Each is pressed onto the ground's plane along the sun's rays, and drawn from the eye
 * into a texture of distances, which the ground compares with its own. So they are as sharp near by as far off.
 */
import {
  DoubleSide,
  HalfFloatType,
  InstancedMesh,
  RedFormat,
  WebGLRenderTarget,
  type Camera,
  type Material,
  type Object3D,
  type WebGLRenderer,
} from "three";
import { sharedMaterial, uniforms } from "./uniforms.js";

const DISTANCE = /* glsl */ `
float shadowCode(vec3 offset) {
  return 1.0 + log2(1.0 + length(offset));
}`;

/** For the ground's shader: the share of the sun that instances let through. */
export const INSTANCE_SHADOWS = /* glsl */ `${DISTANCE}
float pastInstances(vec3 offset) {
  if (!hasShadows) return 1.0;
  float here = shadowCode(offset), shade = 0.0;
  for (int i = 0; i < 4; i++) {
    ivec2 at = min(ivec2(gl_FragCoord.xy) + ivec2(i & 1, i >> 1), textureSize(shadowMap, 0) - 1);
    shade += 1.0 - smoothstep(0.15, 0.3, abs(texelFetch(shadowMap, at, 0).r - here));
  }
  return 1.0 - 0.22 * shade;
}`;

const caster = sharedMaterial({
  side: DoubleSide,
  vertexShader: /* glsl */ `
    uniform vec3 sunDirection;
    uniform vec2 eyeInSurvey, surveyStep;
    uniform sampler2D reliefMap;
    varying vec3 vOffset;
    void main() {
      vec3 foot = (modelViewMatrix * instanceMatrix[3]).xyz * mat3(viewMatrix);
      vec2 uv = ((eyeInSurvey + foot.xz) / surveyStep + 0.5) / vec2(textureSize(reliefMap, 0));
      vec2 slope = textureLod(reliefMap, uv, 0.0).xy;
      vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y)), point = mat3(instanceMatrix) * position;
      vOffset = foot + point - sunDirection * max(dot(point, normal), 0.0) / max(dot(sunDirection, normal), 0.25);
      gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * vOffset, 1.0);
    }`,
  fragmentShader: /* glsl */ `${DISTANCE}
    varying vec3 vOffset;
    void main() {
      gl_FragColor = vec4(shadowCode(vOffset));
    }`,
});

const target = new WebGLRenderTarget(1, 1, { type: HalfFloatType, format: RedFormat });

/** Of the instances under `object` whose materials have `userData.castsShadow`. */
export function castInstanceShadows(renderer: WebGLRenderer, object: Object3D, camera: Camera): void {
  const casting = new Map<InstancedMesh, Material>();
  object.traverseVisible((each) => {
    if (!(each instanceof InstancedMesh)) return;
    const material = each.material as Material;
    if (material.visible && material.userData.castsShadow) casting.set(each as InstancedMesh, material);
  });
  uniforms.hasShadows.value = casting.size > 0;
  if (casting.size === 0) return;
  target.setSize(renderer.domElement.width, renderer.domElement.height);
  renderer.setRenderTarget(target);
  renderer.clear();
  for (const [mesh, own] of casting) {
    mesh.material = caster;
    renderer.render(mesh, camera);
    mesh.material = own;
  }
  renderer.setRenderTarget(null);
  uniforms.shadowMap.value = target.texture;
}
