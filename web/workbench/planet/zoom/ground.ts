/** The shaders of the ground, the sea and the air between them and the eye. */
import { RADIUS } from "../viewpoint.js";
import { ROOT_CELL, STACK } from "./stack.js";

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
  float total = blendMaps(vOffset, 0.75), rise = max(height / total, -datum) / ${RADIUS};
  vPlace = vOffset * (1.0 + datum / ${RADIUS} + rise) + center * rise;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(vPlace, 1.0);
}`;

export const FRAGMENT = /* glsl */ `
${STACK}
// The shading of a map fades over more of its reach than its heights do, so that its rim does not show.
const float SHADING_FADE = 0.3;
uniform sampler2D noiseMap;
uniform vec3 sun, air, eye, land[${STOPS}], sea[${STOPS}];
uniform float datum, relief, shine, pixelAngle;
varying vec3 vOffset, vPlace;

// What the maps give, and a grain finer than their cells: its slope, and two values.
float height = 0.0, rugged = 0.0, footprint;
// The octaves of detail between a pixel and the maps' cells, which the grain stands in for.
float lacking = 0.0;
vec3 slope = vec3(0), lightSlope = vec3(0), grainSlope = vec3(0);
vec2 grain = vec2(0);

// Each lattice halves the last, so every map of a face gives the same grain, and their borders do not show in it.
void addGrain(Map map, float octave, float share) {
  float texel = min(exp2(octave) * ${ROOT_CELL}, 4.0 * map.cellSize);
  mat2 turn = mod(octave, 2.0) == 0.0 ? mat2(1) : mat2(0.75, 1, -1, 0.75);
  vec4 noise = 2.0 * textureLod(noiseMap, turn * map.cell * (map.cellSize / texel / 256.0), log2(footprint / texel)) - 1.0;
  vec2 tilt = noise.xy * turn;
  grainSlope += share * (tilt.x * map.across + tilt.y * map.down);
  grain += share * noise.zw;
}

void addMap(Map map, float share) {
  vec4 ground = textureLod(slopes, map.texel, 0.0);
  height += share * (map.base + textureLod(heights, map.texel, 0.0).x);
  rugged += share * ground.w;
  lacking += share * clamp(log2(map.cellSize / footprint) + 1.0, 0.0, 3.0);
  slope += share * ground.xyz;
  lightSlope += share * map.exaggeration * ground.xyz;
  // The two octaves whose texels are nearest to a pixel, mixed so that the contrast stays the same.
  float octave = log2(0.8 * footprint / ${ROOT_CELL}), angle = 1.5708 * fract(octave);
  addGrain(map, floor(octave), share * cos(angle));
  addGrain(map, floor(octave) + 1.0, share * sin(angle));
}

#define RAMP(colors, place) mix(colors[int(place)], colors[min(int(place) + 1, ${STOPS - 1})], fract(place))

// Two values with features from \`period\` / 6 metres down. Seen along its diagonal, no face of the cube is edge-on.
vec2 patches(vec3 up, float period) {
  vec3 onCube = up * ${RADIUS} / max(abs(up.x), max(abs(up.y), abs(up.z)));
  vec2 place = vec2(onCube.x - onCube.y, 0.58 * (onCube.x + onCube.y) - 1.15 * onCube.z);
  // They fade before the eye can see them repeat.
  float blur = 256.0 * footprint / period;
  return (2.0 * textureLod(noiseMap, place / period, log2(blur)).zw - 1.0) * (1.0 - smoothstep(1.0, 6.0, blur));
}

vec3 cover(vec3 up, float above) {
  float steep = length(slope), level = max(above, 0.0) / relief;
  // Ruggedness varies at every scale, and in this form as much on plains as in mountains.
  float odds = log(max(rugged, 1e-3) / max(1.0 - rugged, 1e-3));
  float place = clamp(1.3 + 9.0 * pow(level, 0.9) + 0.5 * odds + 0.5 * grain.x, 1.0, 6.6);
  vec3 color = RAMP(land, place) * (0.85 + 0.14 * grain.y);
  color = mix(color, vec3(dot(color, vec3(0.35, 0.5, 0.15))) * vec3(1.1, 1.0, 0.6), 0.3);
  // Woods and meadows, wherever the palette is green. Woods have edges only once those are wider than a pixel.
  vec2 plot = patches(up, 3.7e6) + patches(up.yzx, 3.3e5) + 0.7 * (patches(up.zxy, 4.3e4) + patches(up, 2.6e4) + patches(up.yzx, 2.9e3));
  float green = smoothstep(0.0, 0.08, color.g - max(color.r, color.b)), blur = 0.05 + min(footprint / 4000.0, 0.5);
  float woods = smoothstep(-blur, blur, plot.x + blur * (sin(1.2 * odds) + grain.x));
  vec3 meadow = mix(vec3(0.95, 0.9, 0.8), vec3(1.6, 1.0, 1.1), smoothstep(-0.9, 1.1, plot.y + 0.4 * sin(1.2 * odds)));
  color *= mix(vec3(1), mix(meadow, vec3(0.5, 0.55, 0.58) * (1.0 + 0.2 * grain.y + 0.9 * dot(grainSlope, sun)), woods), green);
  // Close up, stones show through on the bumps.
  float stones = exp(-footprint / 0.2) * (0.25 + 0.12 * odds + 0.25 * grain.x);
  float bare = smoothstep(0.66, 0.82, steep + 0.7 * level * rugged + stones + 0.08 * grain.y);
  color = mix(color, mix(land[8], land[9], 0.6 + 0.4 * grain.x) * (0.8 + 0.12 * grain.y), bare);
  color = mix(land[0] * (0.8 + 0.08 * grain.y), color, smoothstep(1.5, 4.0, above + 1.5 * grain.x + 0.3 * odds));
  float cold = level + 0.72 * pow(abs(up.y), 7.0) + 0.012 * grain.x + 0.012 * odds - 0.12 * steep;
  float snow = smoothstep(0.48, 0.51, cold) * (1.0 - smoothstep(0.6, 0.75, steep + 0.1 * grain.y));
  return mix(color, 0.62 * land[10], snow);
}

void main() {
  vec3 toEye = eye - vPlace, up = normalize(center + vOffset);
  float away = length(toEye) * ${RADIUS};
  toEye = normalize(toEye);
  footprint = away * pixelAngle / sqrt(max(dot(up, toEye), 0.05));
  float total = blendMaps(vOffset, SHADING_FADE);
  float above = datum + height / total + 0.7 * footprint * length(slope) * grain.x;
  grainSlope -= up * dot(grainSlope, up);

  float blur = fwidth(above) + 1e-5, wet = 1.0 - smoothstep(-blur, blur, above);
  float depth = max(-above, 0.0), shallow = ${STOPS - 1}.0 * exp(-pow(depth / (0.04 * relief), 0.45));
  vec3 water = mix(RAMP(sea, shallow), 0.6 * land[0], 0.8 * exp(-depth / 1.5));
  vec3 color = mix(cover(up, above), water, wet);

  // Plains are lit as if steeper, and cliffs as if gentler, so that both show their form.
  vec3 bumps = lightSlope * sqrt(0.8 / (length(lightSlope) + 0.015));
  bumps += grainSlope * (0.06 + (0.6 + 0.45 * lacking) * min(length(bumps), 0.8) + 0.35 * exp(-footprint / 0.1));
  vec3 normal = normalize(up - mix(bumps, grainSlope * 0.35 * exp(-footprint / 3.0), wet));
  float day = smoothstep(-0.25, 0.25, dot(up, sun)), direct = max(dot(normal, sun), 0.0) * day;
  // The sky is brightest on the sun's side, which gives form to the shade.
  float sky = (0.3 + 0.7 * day) * (0.45 + 1.1 * smoothstep(-0.7, 0.1, dot(normal, sun)));
  vec3 light = vec3(1.0, 0.88, 0.7) * direct / (0.25 + 0.75 * dot(center, sun)) + vec3(0.17, 0.2, 0.27) * sky;
  vec3 glint = vec3(0.06, 0.08, 0.1) * pow(max(dot(normal, normalize(sun + toEye)), 0.0), 90.0);
  color = color * light + wet * (glint + 0.8 * air * pow(1.0 - max(dot(normal, toEye), 0.0), 4.0) * day);

  // The air is a layer, which a ray from outside crosses by a path that grows towards the limb.
  float path = 1.0 / (1.0 / away + (max(dot(up, toEye), 0.0) + 0.02) / 6000.0);
  color = mix(mix(air, vec3(0.6), 0.25) * 0.7 * day, color, exp(-path / 1.8e5));
  gl_FragColor = vec4(color * (1.0 + 0.5 * shine), 1.0);
  #include <colorspace_fragment>
}`;
