/** @typedef {import("terrane").Vec3} Vec3 */

/**
 * a + b * scale
 * @param {Vec3} a @param {Vec3} b
 * @returns {Vec3}
 */
export function add(a, b, scale = 1) {
  return [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
}

/** @param {Vec3} a @param {Vec3} b */
export function subtract(a, b) {
  return add(a, b, -1);
}

/** @param {Vec3} a @param {Vec3} b */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * The axes of something that looks at the origin from a bearing and an elevation, in radians. Bearing 0 is from the south.
 * @param {number} bearing @param {number} elevation
 * @returns {{ right: Vec3, up: Vec3, back: Vec3 }}
 */
export function axesFrom(bearing, elevation) {
  const [east, south] = [Math.sin(bearing), Math.cos(bearing)];
  const [rise, run] = [Math.sin(elevation), Math.cos(elevation)];
  return {
    right: [south, 0, -east],
    up: [-east * rise, run, -south * rise],
    back: [east * run, rise, south * run],
  };
}
