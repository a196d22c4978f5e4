/** Where a terrain lies in Rapier's space. A collider can only be moved and turned, so scale goes into its shape. */
import { TerraneError, type Bounds, type Heightfield, type Vec3 } from "terrane";
import type { RapierRotation, RapierVector } from "./engine.js";

/** A local point is scaled, then turned, then moved. */
export interface Placement {
  scale: Vec3;
  /** Where the rotation takes +X, +Y and +Z. */
  axes: Axes;
  rotation: RapierRotation;
  translation: Vec3;
}

type Axes = [Vec3, Vec3, Vec3];
type Index = 0 | 1 | 2;

/** Relative: several times what a matrix suffers from being held in float32. */
export const ROUNDING = 1e-6;

/** Metres beyond which consecutive float32 values are over a centimetre apart. */
const CENTIMETRE_REACH = 2 ** 17;

const each = <T>(value: (i: Index) => T): [T, T, T] => [value(0), value(1), value(2)];
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const rowOf = (axes: Axes, row: Index): Vec3 => each((column) => axes[column][row]);
const vectorOf = ([x, y, z]: Vec3): RapierVector => ({ x, y, z });

/** Each candidate is the quaternion times one of its own components, so the longest is the best conditioned. */
function rotationOf([[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]]: Axes): RapierRotation {
  const lengthOf = ({ x, y, z, w }: RapierRotation): number => Math.hypot(x, y, z, w);
  const best = [
    { x: 1 + xx - yy - zz, y: xy + yx, z: xz + zx, w: yz - zy },
    { x: xy + yx, y: 1 - xx + yy - zz, z: yz + zy, w: zx - xz },
    { x: xz + zx, y: yz + zy, z: 1 - xx - yy + zz, w: xy - yx },
    { x: yz - zy, y: zx - xz, z: xy - yx, w: 1 + xx + yy + zz },
  ].reduce((a, b) => (lengthOf(a) > lengthOf(b) ? a : b));
  const length = lengthOf(best);
  return { x: best.x / length, y: best.y / length, z: best.z / length, w: best.w / length };
}

function refuse(message: string): never {
  throw new TerraneError("invalid_matrix", `must ${message}`, { option: "matrix" });
}

/** @param matrix Sixteen finite numbers. */
export function decompose(matrix: ArrayLike<number>, anchor: Vec3): Placement {
  const at = (i: number): number => matrix[i] as number;
  if (Math.hypot(at(3), at(7), at(11)) > 1e-9 || Math.abs(at(15) - 1) > ROUNDING) {
    const found = [3, 7, 11, 15].map(at).join(", ");
    refuse(`be affine and column-major, with 0, 0, 0, 1 at 3, 7, 11 and 15, but has ${found} there.`);
  }
  const scale = each((column) => Math.hypot(...each((row) => at(4 * column + row))));
  if (scale.includes(0)) refuse(`be invertible, but its scale is ${scale.join(", ")}.`);
  const axes = each((column) => each((row) => at(4 * column + row) / scale[column]));
  const [x, y, z] = axes;
  const skew = Math.max(...[dot(x, y), dot(y, z), dot(z, x)].map(Math.abs));
  if (skew > ROUNDING)
    refuse(
      `keep its axes at right angles, as Rapier cannot shear, but two have a cosine of ${skew.toPrecision(3)}.`,
    );
  if (dot(cross(x, y), z) < 0) refuse("not mirror, as Rapier cannot, but its determinant is negative.");
  return { scale, axes, rotation: rotationOf(axes), translation: each((row) => at(12 + row) - anchor[row]) };
}

/** The placement of a terrain that has no matrix. */
export function placeByOrigin(
  { origin, size, sizeZ }: Pick<Heightfield, "origin" | "size" | "sizeZ">,
  anchor: Vec3,
): Placement {
  const [x, z] = origin ? [origin[0] + size / 2, origin[1] + (sizeZ ?? size) / 2] : [0, 0];
  return {
    scale: [1, 1, 1],
    axes: each((column) => each((row) => Number(row === column))),
    rotation: { x: 0, y: 0, z: 0, w: 1 },
    translation: [x - anchor[0], 0 - anchor[1], z - anchor[2]],
  };
}

/** The matrix that does to a terrain's local metres what `matrix` does to the world in which its `origin` places it. */
export function throughOrigin(matrix: number[], terrain: Parameters<typeof placeByOrigin>[0]): number[] {
  const [x, , z] = placeByOrigin(terrain, [0, 0, 0]).translation;
  const at = (i: number): number => matrix[i] as number;
  return [...matrix.slice(0, 12), ...each((row) => at(row) * x + at(8 + row) * z + at(12 + row)), at(15)];
}

/** Refuses ground, all within `radius` of `centre`, of which float32 can hold no point to a centimetre. */
export function checkNearOrigin(centre: Vec3, radius: number): void {
  if (Math.max(...centre.map(Math.abs)) - radius <= CENTIMETRE_REACH) return;
  throw new TerraneError(
    "invalid_argument",
    `The ground is ${Math.round(Math.hypot(...centre) / 1000)} km from Rapier's origin, where its float32 cannot hold a centimetre.`,
    {
      advice: `Pass {anchor}: [${centre.map(Math.round).join(", ")}], and subtract that from the positions of bodies and rays.`,
    },
  );
}

/** A point that is scaled already, in Rapier's space. */
export function placePoint({ axes, translation }: Placement, point: Vec3): RapierVector {
  return vectorOf(each((row) => dot(rowOf(axes, row), point) + translation[row]));
}

/** A point of Rapier's space, in the terrain's own metres. */
export function unplacePoint({ axes, scale, translation }: Placement, { x, y, z }: RapierVector): Vec3 {
  const offset: Vec3 = [x - translation[0], y - translation[1], z - translation[2]];
  return each((column) => dot(axes[column], offset) / scale[column]);
}

/** The centre and half extents of an upright box round bounds that are scaled already, and relative to `origin`. */
export function placeBounds(
  placement: Placement,
  origin: Vec3,
  { min, max }: Bounds,
): [RapierVector, RapierVector] {
  const centre = each((i) => origin[i] + (min[i] + max[i]) / 2);
  const half = each((i) => (max[i] - min[i]) / 2);
  const reach = each((row) =>
    dot(
      each((column) => Math.abs(placement.axes[column][row])),
      half,
    ),
  );
  return [placePoint(placement, centre), vectorOf(reach)];
}
