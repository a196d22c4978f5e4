/** Sunlight, the colours of the sky, and haze. Colours are linear until `develop`. */
import { Color, MathUtils } from "three";
import type { Display } from "./display.js";
import { uniforms } from "./uniforms.js";

export const ATMOSPHERE = /* glsl */ `
vec3 skyColor(vec3 ray) {
  float up = max(ray.y, 0.0), toSun = max(dot(ray, sunDirection), 0.0);
  vec3 color = mix(zenithColor, horizonColor, 0.65 * exp(-20.0 * up) + 0.35 * exp(-5.0 * up));
  return color + sunColor * (0.1 * pow(toSun, 3.0) * exp(-4.0 * up) + 0.12 * pow(toSun, 48.0));
}

vec3 daylight(vec3 normal, float sunlight, float openness) {
  vec3 sky = mix(horizonColor, zenithColor, 0.5 + 0.2 * normal.y) * (0.8 + 0.2 * normal.y);
  vec3 bounced = sunColor * vec3(0.08, 0.075, 0.05) * (1.0 - 0.8 * normal.y);
  return sunColor * sunlight * max(dot(normal, sunDirection), 0.0) + (sky * openness * (0.4 + 0.6 * openness) + bounced);
}

// In the shade of a plant, by the share of the sun that it takes: what its leaves pass on, and what is reflected from round about.
vec3 throughLeaves(vec3 normal, float shade) {
  return sunColor * vec3(0.06, 0.06, 0.035) * shade * (0.7 + 0.6 * dot(normal, sunDirection) + 0.6 * normal.y);
}

// An eye that is down among things sees into the shade that is near.
float adaptation(float range, float sunlight) {
  return 1.0 + (1.0 - sunlight) * 1.3 / (1.0 + range / 35.0);
}

// The haze thins exponentially with height, and is integrated along the ray.
vec3 throughHaze(vec3 color, vec3 ray, float range) {
  float start = max(cameraPosition.y - datum, 0.0) / hazeHeight;
  float end = max(cameraPosition.y + ray.y * range - datum, 0.0) / hazeHeight;
  float density = abs(end - start) < 0.01 ? exp(-start) : (exp(-start) - exp(-end)) / (end - start);
  vec3 clear = exp(-hazeDensity * density * range * vec3(0.7, 0.95, 1.35));
  return mix(skyColor(vec3(ray.x, 0.0, ray.z)), color, clear);
}

// To sRGB, dithered against bands in the sky.
vec4 encode(vec3 color) {
  float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
  return vec4(sRGBTransferOETF(vec4(max(color, 0.0), 1.0)).rgb + dither / 255.0, 1.0);
}

// Narkowicz's fit of the ACES film curve.
vec4 develop(vec3 light) {
  vec3 x = 0.72 * light;
  return encode(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}
`;

/** The optical depths of red, green and blue through the air straight above. */
const OPTICAL_DEPTHS = [0.045, 0.1, 0.2] as const;
const SUN_STRENGTH = 3.3;
const ZENITH = { day: new Color(0.08, 0.24, 0.64), dusk: new Color(0.14, 0.22, 0.48) };
const HORIZON = { day: new Color(0.6, 0.76, 0.98), dusk: new Color(0.92, 0.66, 0.52) };

/** @param span Metres across what is shown, so that a garden and a continent are equally hazy. */
export function setAtmosphere({ sunBearing, sunElevation, haze }: Display, span: number): void {
  const [bearing, elevation] = [sunBearing.value * MathUtils.DEG2RAD, sunElevation.value * MathUtils.DEG2RAD];
  const level = Math.cos(elevation);
  uniforms.sunDirection.value.set(level * Math.sin(bearing), Math.sin(elevation), -level * Math.cos(bearing));
  const airMass = 1 / (Math.sin(elevation) + 0.06);
  uniforms.sunColor.value.fromArray(OPTICAL_DEPTHS.map((depth) => SUN_STRENGTH * Math.exp(-depth * airMass)));
  const day = MathUtils.smoothstep(sunElevation.value, -4, 24);
  uniforms.zenithColor.value.lerpColors(ZENITH.dusk, ZENITH.day, day);
  uniforms.horizonColor.value.lerpColors(HORIZON.dusk, HORIZON.day, day);
  uniforms.hazeDensity.value = (2 * (haze.value / 100) ** 2) / span;
  uniforms.hazeHeight.value = 0.12 * span;
}
