/** The shaders of the ground, the sea and the air between them and the eye. */
import { RADIUS } from "../look.js";
import { STACK } from "./stack.js";

/** Colours of each ramp of the palette. */
export const STOPS = 11;

export const VERTEX = /* glsl */ `
${STACK}
uniform vec3 east, north;
uniform float firstRing, datum;
varying vec3 vOffset, vPlace;
float height = 0.0;

void addMap(Map map, float share) {
  height += share * (map.base + textureLod(heights, map.texel, 0.0).x);
}

void main() {
  float chord = min(position.z * firstRing, 1.7), sink = 0.5 * chord * chord;
  vOffset = (east * position.x + north * position.y) * chord * sqrt(1.0 - 0.5 * sink) - center * sink;
  float total = blendMaps(vOffset), rise = max(height / total, -datum) / ${RADIUS};
  vPlace = vOffset * (1.0 + datum / ${RADIUS} + rise) + center * rise;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(vPlace, 1.0);
}`;

export const FRAGMENT = /* glsl */ `
${STACK}
uniform sampler2D noiseMap;
uniform vec3 sun, air, eye, land[${STOPS}], sea[${STOPS}];
uniform float datum, relief, shine, pixelAngle;
varying vec3 vOffset, vPlace;

// What the maps give, and a grain finer than their cells: its slope, and two values.
float height = 0.0, rugged = 0.0, cell = 0.0, footprint;
vec3 slope = vec3(0), lightSlope = vec3(0), grainSlope = vec3(0);
vec2 grain = vec2(0);

void addMap(Map map, float share) {
  vec4 ground = textureLod(slopes, map.texel, 0.0);
  height += share * (map.base + textureLod(heights, map.texel, 0.0).x);
  rugged += share * ground.w;
  slope += share * ground.xyz;
  lightSlope += share * map.exaggeration * ground.xyz;
  float blur = log2(footprint / map.cellSize);
  vec4 coarse = 2.0 * textureLod(noiseMap, map.cell / 32.0, blur + 3.0) - 1.0;
  const mat2 TURN = mat2(3, 1, -1, 3);
  vec4 fine = 2.0 * textureLod(noiseMap, TURN * map.cell / 64.0, blur + 3.66) - 1.0;
  vec2 tilt = coarse.xy + 0.3 * fine.xy * TURN;
  grainSlope += share * (tilt.x * map.across + tilt.y * map.down);
  grain += share * (coarse.zw + fine.zw);
  cell += share * map.cellSize;
}

#define RAMP(colors, place) mix(colors[int(place)], colors[min(int(place) + 1, ${STOPS - 1})], fract(place))

vec3 cover(vec3 up, float above) {
  float steep = length(slope), level = max(above, 0.0) / relief;
  // Ruggedness varies at every scale, and in this form as much on plains as in mountains.
  float odds = log(max(rugged, 1e-3) / max(1.0 - rugged, 1e-3));
  float place = clamp(1.0 + 11.0 * pow(level, 0.8) + 0.45 * (odds + 1.5) + 0.7 * grain.x, 1.0, 7.0);
  vec3 color = RAMP(land, place) * (1.0 + 0.25 * grain.y);
  color = mix(color, vec3(dot(color, vec3(0.35, 0.5, 0.15))) * vec3(1.1, 1.0, 0.7), 0.35);
  float bare = smoothstep(0.62, 0.85, steep + 0.9 * level * rugged + 0.18 * grain.y);
  color = mix(color, mix(land[8], land[9], 0.55 + 0.6 * grain.x) * (0.85 + 0.3 * grain.y), bare);
  color = mix(land[0] * (0.9 + 0.12 * grain.y), color, smoothstep(1.5, 4.0, above + 1.5 * grain.x + 0.3 * odds));
  float cold = level + 0.72 * pow(abs(up.y), 7.0) + 0.03 * grain.x + 0.012 * odds;
  float snow = smoothstep(0.5, 0.53, cold) * (1.0 - smoothstep(0.6, 0.75, steep + 0.2 * grain.y));
  return mix(color, 0.85 * land[10], snow);
}

void main() {
  vec3 toEye = eye - vPlace, up = normalize(center + vOffset);
  float away = length(toEye) * ${RADIUS};
  toEye = normalize(toEye);
  footprint = away * pixelAngle / sqrt(max(dot(up, toEye), 0.05));
  float total = blendMaps(vOffset);
  float above = datum + height / total + 0.35 * cell * length(slope) * grain.x;
  grainSlope -= up * dot(grainSlope, up);

  float blur = fwidth(above) + 1e-5, wet = 1.0 - smoothstep(-blur, blur, above);
  float depth = max(-above, 0.0), shallow = ${STOPS - 1}.0 * exp(-pow(depth / (0.04 * relief), 0.45));
  vec3 water = mix(RAMP(sea, shallow), 0.6 * land[0], 0.8 * exp(-depth / 1.5));
  vec3 color = mix(cover(up, above), water, wet);

  vec3 bumps = lightSlope + grainSlope * (0.05 + 0.6 * min(length(lightSlope), 0.8) + 0.5 * exp(-cell / 0.15));
  vec3 normal = normalize(up - mix(bumps, grainSlope * 0.35 * exp(-cell / 3.0), wet));
  float day = smoothstep(-0.25, 0.25, dot(up, sun)), direct = max(dot(normal, sun), 0.0) * day;
  vec3 light = vec3(1.3, 1.2, 1.05) * direct + vec3(0.13, 0.17, 0.25) * (0.3 + 0.7 * day) * dot(normal, up);
  float glint = 0.12 * pow(max(dot(normal, normalize(sun + toEye)), 0.0), 90.0);
  color = color * light + wet * (glint + 0.8 * air * pow(1.0 - max(dot(normal, toEye), 0.0), 4.0) * day);

  // The air is a layer, which a ray from outside crosses by a path that grows towards the limb.
  float path = 1.0 / (1.0 / away + (max(dot(up, toEye), 0.0) + 0.02) / 6000.0);
  color = mix(mix(air, vec3(0.6), 0.25) * 0.7 * day, color, exp(-path / 1.8e5));
  gl_FragColor = vec4(color * (1.0 + 0.5 * shine), 1.0);
  #include <colorspace_fragment>
}`;
