/** A camera that circles a point on the ground. */
import { add, axesFrom, dot, subtract } from "./vectors.js";

/** @typedef {import("terrane").Vec3} Vec3 */
/** @typedef {ReturnType<OrbitCamera["view"]>} View */

/** The tangent of half the field of view across the window's shorter side. */
const SPREAD = 0.42;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class OrbitCamera {
  #bearing = 0.35;
  #elevation;
  #distance;
  /** @type {Vec3} */
  #target;
  #terrain;

  /** @param {import("./terrain.js").Terrain} terrain */
  constructor(terrain) {
    this.#terrain = terrain;
    // An island is seen against the horizon; other terrains whole, from higher up.
    this.#elevation = terrain.hasSea ? 0.34 : 0.55;
    this.#target = [terrain.center[0], terrain.min, terrain.center[2]];
    this.#distance = terrain.radius * (terrain.hasSea ? 1.2 : 1.7);
  }

  /** Movements are in window heights. @param {number} right @param {number} down */
  orbit(right, down) {
    this.#bearing -= right * 3;
    this.#elevation = clamp(this.#elevation + down * 2, 0.02, Math.PI / 2);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    const { center, size } = this.#terrain;
    const level = axesFrom(this.#bearing, 0);
    const metres = 2 * SPREAD * this.#distance;
    const foreshortening = Math.max(Math.sin(this.#elevation), 0.3);
    const [x, y, z] = add(
      add(this.#target, level.right, -right * metres),
      level.back,
      (-down * metres) / foreshortening,
    );
    this.#target = [
      clamp(x, center[0] - size[0] / 2, center[0] + size[0] / 2),
      y,
      clamp(z, center[2] - size[1] / 2, center[2] + size[1] / 2),
    ];
  }

  /** @param {number} factor below 1 moves closer */
  zoom(factor) {
    const { radius, query } = this.#terrain;
    this.#distance = clamp(this.#distance * factor, radius / 500, radius * 12);
    // The target settles on the ground as the camera closes in.
    const [x, y, z] = this.#target;
    this.#target = [x, y + ((query.heightAt(x, z) ?? y) - y) * Math.max(1 - factor, 0), z];
  }

  /** @param {number} aspect width over height */
  view(aspect) {
    const { right, up, back } = axesFrom(this.#bearing, this.#elevation);
    const { query, min, radius } = this.#terrain;
    const eye = add(this.#target, back, this.#distance);
    const near = this.#distance / 100;
    const floor = Math.max(query.heightAt(eye[0], eye[2]) ?? min, this.#terrain.hasSea ? 0 : min);
    eye[1] = Math.max(eye[1], floor + 4 * near);
    const spreadX = SPREAD * Math.max(aspect, 1);
    const spreadY = spreadX / aspect;
    const far = this.#distance + 3 * radius;
    /** Clip space, as the ground's vertex shader works it out. @param {Vec3} offset @param {number} w 0 for a direction */
    const project = (offset, w) => [
      dot(offset, right) / spreadX,
      dot(offset, up) / spreadY,
      (dot(offset, back) * (far + near) + 2 * far * near * w) / (near - far),
      -dot(offset, back),
    ];
    return {
      eye,
      /** Degrees from the bottom of the view to its top. */
      fov: (Math.atan(spreadY) * 360) / Math.PI,
      /** A column-major 4x4, from the world to clip space. */
      viewProjection: [
        ...project([1, 0, 0], 0),
        ...project([0, 1, 0], 0),
        ...project([0, 0, 1], 0),
        ...project(subtract([0, 0, 0], eye), 1),
      ],
      /** A column-major 3x3, from the camera's space to the world's. */
      axes: [...right, ...up, ...back],
      lens: [spreadX, spreadY, near, far],
      /**
       * The direction through a point of the window, whose x and y run from -1 to 1, rightwards and upwards.
       * @param {number} x @param {number} y
       */
      rayThrough: (x, y) => add(add(add([0, 0, 0], back, -1), right, x * spreadX), up, y * spreadY),
    };
  }
}
