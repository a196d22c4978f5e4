/**
 * Clouds and water, and the last steps of every shader that draws in daylight. The sea is not a mesh: whatever lies
 * below it is shaded through it. So it reaches the horizon, and its shore is exact and never flickers.
 */
import { ATMOSPHERE } from "./atmosphere.js";
import { NOISE } from "./noise.js";
import { SURVEY } from "./relief-maps.js";

/** Metres after which the ripples repeat. */
export const RIPPLE_PERIOD = 256;

export const OUTDOORS = /* glsl */ `${NOISE}${SURVEY}${ATMOSPHERE}
vec2 inPattern(vec3 offset) {
  return eyeInPattern + offset.xz / grain;
}

// 1 where water is seen from so near that it has ripples and a narrow line of foam, and 0 where it is seen as on a map.
float closeness(float range) {
  return 1.0 - smoothstep(250.0, 1500.0, range / min(grain, 1.0));
}

// Of the ground that the waves have just left.
float wetness(vec3 offset, float y) {
  return hasSea ? closeness(length(offset)) * (1.0 - smoothstep(-0.05, 0.22, y - datum)) : 0.0;
}

vec3 cloudySky(vec3 ray) {
  vec2 place = ray.xz / (max(ray.y, 0.0) + 0.09);
  vec4 banks = noiseAt(place + 7.0, 22.0, 0.0);
  float wisps = noiseAt(TURN * place, 17.0, 0.0).w;
  float cover = smoothstep(-0.02, 0.55, banks.z + 0.4 * wisps) * smoothstep(0.0, 0.09, ray.y);
  vec3 cloud = 0.8 * horizonColor + sunColor * (0.3 - 0.14 * cover);
  return mix(skyColor(ray), cloud, 0.85 * cover);
}

// How far a ray from the water meets land, whose reflection the waves blur to a silhouette.
float landAlong(vec3 offset, vec3 ray) {
  float y = cameraPosition.y + offset.y, cover = 0.0;
  float reach = (heightRange.y - y) / max(ray.y, 0.15);
  for (float share = 0.1; share < 0.9; share += 0.1) {
    vec3 along = ray * reach * share * share;
    float above = surveyed(ivec2(inSurvey(offset + along)), NO_GROUND) - y - along.y;
    cover += smoothstep(-0.8, 0.8, above / (along.y + 0.001 * reach));
  }
  return 0.9 * (1.0 - exp(-cover));
}

// \`depth\` is 1 where the bed is lost from sight, and \`metres\` is the same depth.
vec3 waterColor(vec3 bed, float depth, float metres, vec3 ray, float range) {
  vec3 offset = ray * range;
  vec2 place = inPattern(offset);
  float footprint = range * pixelAngle / grain * inversesqrt(max(-ray.y, 0.01));
  vec4 wind = noiseAt(place, 16384.0, footprint);
  vec4 swell = noiseAt(TURN * place * vec2(1.0, 2.0), 4096.0, 3.0 * footprint);
  vec4 chop = noiseAt(place * vec2(2.0, 1.0), 256.0, 1.5 * footprint);
  vec2 slope = (0.09 * swell.xy + 0.17 * chop.xy) * (1.0 + 1.2 * wind.z);
  float close = closeness(range);
  vec4 ripple = vec4(0.0), lace = vec4(0.0);
  if (close > 0.0) {
    vec2 near = ripples.xy + offset.xz;
    ripple = noiseAt(TURN * near + vec2(1.5, 0.5) * ripples.z, 64.0, 2.0 * footprint * grain);
    lace = noiseAt(near + vec2(0.25, -0.25) * ripples.z + 0.4 * ripple.zw, 8.0, footprint * grain);
    // The water falls short of its level here and there, or the shore would show the ground's triangles.
    metres -= close * 0.2 * clamp(0.5 + 1.2 * noiseAt(near, 128.0, 4.0 * footprint * grain).z, 0.0, 1.0);
    slope = mix(slope, 0.5 * slope + 0.2 * ripple.xy + 0.1 * lace.xy, close);
  }
  vec3 normal = normalize(vec3(slope.x, 1.0, slope.y));

  float sunlight = sunlightAt(offset).x;
  vec3 light = daylight(vec3(0.0, 1.0, 0.0), mix(sunlight, 1.0, 0.4), 1.0);
  vec3 scattered = mix(vec3(0.014, 0.15, 0.16), vec3(0.005, 0.036, 0.07), smoothstep(0.0, 0.8, sqrt(depth)));
  vec3 clear = exp(-depth * vec3(32.0, 10.0, 8.0) - 0.1) * (1.0 - smoothstep(0.5, 0.9, depth));
  // From low down, the way through the water is longer than the water is deep.
  clear = mix(clear, min(clear, exp(-max(metres, 0.0) * vec3(0.9, 0.3, 0.26))), close);
  scattered *= 1.0 + close * vec3(0.6, 0.7, 0.55) * exp(-0.15 * metres);
  vec3 color = mix(scattered * light, bed, clear);

  vec3 mirrored = reflect(ray, normal);
  mirrored.y = abs(mirrored.y);
  float fresnel = 0.02 + 0.6 * pow(1.0 - max(dot(-ray, normal), 0.0), 6.0);
  vec3 reflection = skyColor(normalize(mirrored + vec3(0.0, 0.06, 0.0)));
  color = mix(color, mix(reflection, vec3(0.03, 0.045, 0.03) * light, landAlong(offset, mirrored)), fresnel);
  float toSun = max(dot(mirrored, sunDirection), 0.0);
  color += sunColor * sunlight * (1.2 * pow(toSun, 400.0) + 0.08 * pow(toSun, 40.0));

  float surf = 0.6 + 0.4 * sin(520.0 * depth + 9.0 * swell.w);
  float foam = smoothstep(0.45, 1.0, surf * (1.0 - depth / 0.045) + 0.4 * chop.z) * step(depth, 0.045);
  float shore = metres * (1.0 + 0.9 * swell.w) + 0.05 * ripple.z;
  float wash = 0.8 * (1.0 - smoothstep(0.0, 0.12, shore)) + 0.6 * (1.0 - smoothstep(0.0, 0.12, abs(shore - 0.35)));
  foam = mix(foam, smoothstep(0.25, 0.9, wash * (1.1 - 3.0 * abs(lace.w))), close);
  return mix(mix(color, 0.8 * light, 0.7 * foam), bed, close * (1.0 - smoothstep(0.0, 0.015, metres)));
}

// The pixel of a lit surface, as the eye sees it through the sea and the air.
vec4 finish(vec3 color, vec3 offset, float y) {
  float range = length(offset);
  vec3 ray = offset / range;
  if (hasSea && y < datum && cameraPosition.y > datum) {
    // The lowest ground counts as deep, as many maps have a flat floor in place of soundings.
    float deep = min(datum - heightRange.x, 0.12 * (heightRange.y - heightRange.x));
    range *= (cameraPosition.y - datum) / (cameraPosition.y - y);
    color = waterColor(color, min((datum - y) / max(deep, 1e-6), 1.0), datum - y, ray, range);
  }
  return develop(throughHaze(color, ray, range));
}
`;
