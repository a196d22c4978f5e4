/** GLSL. Colours are linear until `develop`. Patterns and haze scale with the terrain, so any size looks right. */

const COMMON = `#version 300 es
precision highp float;
uniform vec3 eye;      // x and z from the terrain's centre; y as in the world
uniform mat3 axes;     // right, up, back
uniform vec4 lens;     // tangents of half the view's width and height; near; far
uniform mat3 sunAxes;  // the third points at the sun
uniform float radius;
uniform vec3 relief;   // the lowest, middle and highest y
uniform float hasSea;

// A position from the terrain's centre, within -1..1 as the sun sees it.
vec3 fromSun(vec3 position) { return position * sunAxes / radius * vec3(1, 1, -1); }
`;

const AIR_AND_WATER = `
const vec3 SUNLIGHT = vec3(2.9, 2.45, 1.85), SKYLIGHT = vec3(0.34, 0.47, 0.68), DEEP = vec3(0.003, 0.05, 0.135);

float hash(ivec2 cell) {
  uint bits = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u;
  return float((bits ^ bits >> 15) * 0x735A2D97u >> 8) / 8388608.0 - 1.0;
}

// Noise within -1..1. It fades to 0 where a pixel covers a cell, so that it never shimmers.
float noise(vec2 at) {
  ivec2 cell = ivec2(floor(at));
  vec2 t = smoothstep(0.0, 1.0, fract(at));
  float value = mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x), mix(hash(cell + ivec2(0, 1)), hash(cell + 1), t.x), t.y);
  return value * (1.0 - smoothstep(0.4, 1.6, length(fwidth(at))));
}

const mat2 FINER = mat2(2.2, 1.4, -1.4, 2.2);
float mottle(vec2 at) { return 0.55 * noise(at) + 0.35 * noise(FINER * at) + 0.25 * noise(FINER * FINER * at); }

vec3 sky(vec3 ray) {
  float glow = max(dot(ray, sunAxes[2]), 0.0);
  vec3 colour = mix(vec3(0.06, 0.22, 0.66), vec3(0.62, 0.82, 1.12), exp(-14.0 * abs(ray.y)));
  return colour + SUNLIGHT * (0.13 * pow(glow, 8.0) + 0.4 * pow(glow, 300.0));
}

vec3 haze(vec3 colour, vec3 ray, float range) {
  float depth = range / (radius * 22.0 + 6.0 * abs(eye.y - relief.y));
  return mix(sky(normalize(vec3(ray.x, 1e-4, ray.z))), colour, exp(-pow(depth, 1.4)));
}

// The sea's surface where a falling ray meets it, over the colour that comes up from below.
vec3 sea(vec3 below, vec3 ray) {
  float range = eye.y / max(-ray.y, 1e-5);
  vec2 at = (eye.xz + ray.xz * min(range, radius * 1e3)) / radius * vec2(110, 230);
  vec3 normal = normalize(vec3(mottle(at), 15.0, mottle(at + 41.5)));
  vec3 mirrored = reflect(ray, normal);
  float fresnel = 0.02 + 0.45 * pow(1.0 - clamp(dot(-ray, normal), 0.0, 1.0), 6.0);
  vec3 glint = SUNLIGHT * 0.6 * pow(max(dot(mirrored, sunAxes[2]), 0.0), 250.0);
  return haze(mix(below, sky(mirrored), fresnel) + glint, ray, range);
}

vec4 develop(vec3 colour) {
  return vec4(pow(1.0 - exp(-1.35 * colour), vec3(1.0 / 2.2)) + hash(ivec2(gl_FragCoord.xy)) / 510.0, 1);
}
`;

/** A mesher's compact vertex, blended towards its target on the next level. */
const VERTEX = `
layout(location = 0) in float height;
layout(location = 1) in float targetHeight;
layout(location = 2) in vec2 packedNormal;
layout(location = 3) in vec2 targetNormal;
uniform vec4 lattice;  // columns, rows, and the step along x and z
uniform vec4 extent;   // the least x and z, and the greatest
uniform float morph;

// The rows come first, and then the feet of the north, south, west and east skirts.
ivec2 placeOf(int vertex, int columns, int rows) {
  int foot = vertex - columns * rows, side = foot - 2 * columns;
  if (foot < 0) return ivec2(vertex % columns, vertex / columns);
  if (side < 0) return ivec2(foot % columns, foot / columns * (rows - 1));
  return ivec2(side / rows * (columns - 1), side % rows);
}

vec3 vertexPosition() {
  vec2 place = vec2(placeOf(gl_VertexID, int(lattice.x), int(lattice.y)));
  vec2 across = min(extent.xy + place * lattice.zw, extent.zw);
  return vec3(across.x, mix(height, targetHeight, morph), across.y);
}

vec3 unpack(vec2 n) { return normalize(vec3(n.x + n.y, 2.0 - 2.0 * max(abs(n.x), abs(n.y)), n.x - n.y)); }
vec3 vertexNormal() { return mix(unpack(packedNormal), unpack(targetNormal), morph); }
`;

export const SHADOW = {
  vertex: `${COMMON}${VERTEX}
uniform vec3 offset;  // from the terrain's centre to the chunk's origin
void main() { gl_Position = vec4(fromSun(vertexPosition() + offset), 1); }`,
  fragment: `${COMMON} void main() {}`,
};

/** One triangle behind everything: the sky, and the open sea out to the horizon. */
export const SKY = {
  vertex: `${COMMON}
out vec3 direction;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  direction = axes * vec3(corner * lens.xy, -1);
  gl_Position = vec4(corner, 1, 1);
}`,
  fragment: `${COMMON}${AIR_AND_WATER}
in vec3 direction;
out vec4 pixel;
void main() {
  vec3 ray = normalize(direction);
  vec3 below = hasSea > 0.0 ? sea(DEEP, ray) : haze(vec3(0.07, 0.1, 0.14), ray, radius / max(-ray.y, 1e-5));
  float cloud = smoothstep(0.0, 0.9, mottle(ray.xz / (abs(ray.y) + 0.06) * 0.9)) * smoothstep(0.0, 0.08, ray.y);
  vec3 above = mix(sky(ray), vec3(1.5, 1.42, 1.35), 0.6 * cloud) + SUNLIGHT * smoothstep(0.9997, 0.9999, dot(ray, sunAxes[2]));
  pixel = develop(ray.y < 0.0 ? below : above);
}`,
};

/** Ground below y = 0 is shaded as seen through water, so the sea needs no mesh and the shore cannot flicker. */
export const GROUND = {
  vertex: `${COMMON}${VERTEX}
uniform vec3 offset;  // from the eye to the chunk's origin
out vec3 fromEye, smoothNormal;
void main() {
  fromEye = vertexPosition() + offset;
  smoothNormal = vertexNormal();
  vec3 seen = fromEye * axes;
  float near = lens.z, far = lens.w;
  gl_Position = vec4(seen.xy / lens.xy, (seen.z * (far + near) + 2.0 * far * near) / (near - far), -seen.z);
}`,
  fragment: `${COMMON}${AIR_AND_WATER}
uniform highp sampler2DShadow shadows;
uniform vec4 marker;  // the pointer's marker: xyz from the eye, and w its radius, or 0 for none
in vec3 fromEye, smoothNormal;
out vec4 pixel;

// altitude is 0 at the shore, or at the lowest point, and 1 at the highest.
vec3 cover(float altitude, float steepness, float broad, float fine) {
  vec3 meadow = mix(vec3(0.105, 0.185, 0.035), vec3(0.2, 0.2, 0.06), smoothstep(0.15, 0.6, altitude + 0.15 * broad));
  vec3 forest = vec3(0.022, 0.072, 0.022) * (1.0 + 0.9 * fine);
  float wooded = smoothstep(0.0, 0.22, 0.5 * broad + 0.3 * fine + 0.42 - 2.0 * abs(altitude - 0.2));
  vec3 colour = mix(meadow * (1.0 + 0.25 * fine), forest, wooded);
  vec3 rock = vec3(0.165, 0.15, 0.14) * (1.0 + 0.35 * fine + 0.2 * broad);
  colour = mix(colour, rock, smoothstep(0.4, 0.54, steepness + 0.5 * altitude + 0.08 * fine));
  colour = mix(colour, vec3(0.85), smoothstep(0.74, 0.79, altitude - 0.45 * steepness + 0.06 * broad + 0.04 * fine));
  return mix(colour, vec3(0.56, 0.47, 0.3), hasSea * (1.0 - smoothstep(0.004, 0.009, altitude + 0.003 * fine)));
}

float sunshine(vec3 position, vec3 normal) {
  float texel = 1.0 / float(textureSize(shadows, 0).x), sum = 0.0;
  vec3 at = 0.5 + 0.5 * fromSun(position - vec3(0, relief.y, 0) + normal * radius * 5.0 * texel);
  for (int i = 0; i < 4; i++) sum += texture(shadows, at + vec3(vec2(i & 1, i >> 1) - 0.5, -1) * texel);
  return sum / 4.0;
}

void main() {
  vec3 position = eye + fromEye, ray = normalize(fromEye), normal = normalize(smoothNormal);
  float lowest = hasSea > 0.0 ? 0.0 : relief.x;
  float altitude = (position.y - lowest) / max(relief.z - lowest, 1e-6);
  float broad = mottle(position.xz / radius * 17.0), fine = mottle(position.xz / radius * 210.0);
  // Invented patterns suit an island, but would hide the relief of a map.
  broad *= mix(0.15, 1.0, hasSea);
  fine *= mix(0.4, 1.0, hasSea);
  vec2 grain = (position.xz + position.y) / radius * 330.0;
  vec3 bumpy = normalize(normal + 0.22 * (1.15 - normal.y) * vec3(mottle(grain), 0, mottle(grain + 17.5)));
  vec3 light = SUNLIGHT * sunshine(position, normal) * max(dot(bumpy, sunAxes[2]), 0.0);
  light += SKYLIGHT * (0.35 + 0.65 * normal.y * normal.y);
  vec3 colour = cover(altitude, 1.0 - normal.y, broad, fine) * light;

  float depth = max(position.y / min(relief.x, -1e-6), 0.0);
  vec3 shallows = mix(DEEP, colour, exp(-depth * vec3(32, 7.5, 6)) * (1.0 - smoothstep(0.3, 0.75, depth)));
  float surf = 0.45 * (1.0 - smoothstep(0.0, 0.014, depth + 0.01 * fine));
  vec3 water = sea(mix(shallows, 0.8 * light, surf), ray);
  // Maps without sea depths store their sea as level ground at 0.
  if (relief.x == 0.0 && position.y < relief.z * 4e-4) colour = 1.5 * DEEP;
  pixel = develop(hasSea > 0.0 && position.y < 0.0 ? water : haze(colour, ray, length(fromEye)));

  // The dot is round on screen; the ring lies on the ground.
  float away = distance(fromEye, marker.xyz) / max(marker.w, 1e-9);
  float aside = length(cross(ray, marker.xyz)) / max(marker.w, 1e-9);
  float ring = 1.0 - smoothstep(0.05, 0.06 + min(fwidth(away), 0.3), abs(away - 1.0));
  float spot = (1.0 - smoothstep(0.2, 0.26, aside)) * step(away, 4.0);
  pixel.rgb = mix(pixel.rgb, vec3(1, 0.25, 0.1), marker.w > 0.0 ? max(ring, spot) : 0.0);
}`,
};
