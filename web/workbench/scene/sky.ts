/** What lies behind the terrain: the sky and the open sea, or a plain backdrop for the views that measure. */
import { OUTDOORS } from "./outdoors.js";
import { Pass } from "./pass.js";

const SKY = /* glsl */ `${OUTDOORS}
varying vec3 vOffset;
void main() {
  vec3 ray = normalize(vOffset);
  float altitude = max(cameraPosition.y - datum, 0.0);
  vec3 color;
  if (ray.y >= 0.0) {
    color = cloudySky(ray) + 20.0 * sunColor * smoothstep(0.99988, 0.99994, dot(ray, sunDirection));
  } else {
    float range = altitude / max(-ray.y, 1e-4);
    vec3 plain = vec3(0.035, 0.045, 0.06) * daylight(vec3(0.0, 1.0, 0.0), 1.0, 1.0);
    color = throughHaze(hasSea ? waterColor(vec3(0.0), 1.0, 1e3, ray, range) : plain, ray, range);
    color = mix(skyColor(ray), color, smoothstep(0.0, 0.004, -ray.y));
  }
  gl_FragColor = develop(color);
}`;

const BACKDROP = /* glsl */ `${OUTDOORS}
varying vec3 vOffset;
void main() {
  float height = smoothstep(-0.9, 0.2, normalize(vOffset).y);
  gl_FragColor = encode(mix(vec3(0.008, 0.011, 0.016), vec3(0.03, 0.04, 0.056), height));
}`;

/** Drawn last, so that only the pixels that the terrain leaves are shaded. */
const behind = (shader: string): Pass => Object.assign(new Pass(shader), { renderOrder: 1 });

export const sky = behind(SKY);
export const backdrop = behind(BACKDROP);
