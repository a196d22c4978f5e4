/**
 * From the sphere to the cube that the lattices cover, which spans -1 to 1. Float32 cannot tell two places a metre
 * apart, so shaders know a place only by its offset from the view's centre, and the rest is done here in float64.
 */
import { Matrix3, Vector3 } from "three";

/** From a direction to the plane of the face across `axis`. The inverse of the lattice's tangents. */
function onFace(direction: Vector3, axis: number): Vector3 {
  const parts = direction.toArray().map((part) => {
    const tangent = part / Math.max(Math.abs(direction.getComponent(axis)), 0.1);
    return tangent * Math.sqrt(8 / (5 + 3 * tangent ** 2));
  });
  return new Vector3().fromArray(parts);
}

export class Cube {
  readonly uniforms = {
    /** The view's centre on the sphere, and on the cube. */
    center: { value: new Vector3() },
    cubeCenter: { value: new Vector3() },
    /** How far each of its coordinates is from being the largest. */
    lags: { value: new Vector3() },
    /** For each axis: where it would be on that axis's face, less where it is. */
    jumps: { value: new Matrix3() },
  };

  centerOn(direction: Vector3): void {
    const { center, cubeCenter, lags, jumps } = this.uniforms;
    const sizes = direction.toArray().map(Math.abs);
    const largest = Math.max(...sizes);
    center.value.copy(direction);
    cubeCenter.value = onFace(direction, sizes.indexOf(largest));
    lags.value.fromArray(sizes).subScalar(largest);
    jumps.value.fromArray(
      [0, 1, 2].flatMap((axis) => onFace(direction, axis).sub(cubeCenter.value).toArray()),
    );
  }
}

export const CUBE = /* glsl */ `
uniform vec3 center, cubeCenter, lags;
uniform mat3 jumps;

vec3 stretch(vec3 tangent) {
  return sqrt(8.0 / (5.0 + 3.0 * tangent * tangent));
}

// From an offset on the sphere to one on the cube, and the outward axis of the face there.
vec3 cubeOffset(vec3 offset, out vec3 face) {
  vec3 place = center + offset;
  bool near = dot(offset, offset) < 1e-4;
  vec3 size = near ? lags + sign(center) * offset : abs(place);
  vec3 axis = size.x >= max(size.y, size.z) ? vec3(1, 0, 0) : size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
  face = axis * sign(place);
  vec3 to = place / dot(place, face);
  if (!near) return to * stretch(to) - cubeCenter;
  // The same difference, rearranged so that nothing cancels.
  vec3 from = center / dot(center, face), change = (offset - from * dot(offset, face)) / dot(place, face);
  vec3 before = stretch(from), after = stretch(to), both = before * after;
  return jumps * axis + change * (after - 0.375 * from * (from + to) * both * both / (before + after));
}`;
