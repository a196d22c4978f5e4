/** The values that cross in both directions. exports/bridge/bridge.c is the other half. */
import type { Results } from "./call.js";
import {
  array,
  choice,
  finite,
  integer,
  numbers,
  object,
  optionalArray,
  refuse,
  text,
  toBytes,
} from "./checks.js";
import type { Argument } from "./host.js";
import type { BuiltMesh, Grid, Heightfield, MeshData, Rect, Resolution, RgbaImage } from "./types.js";

/** A list of settings from generated/lists.ts: by each option, in the shim's order, whether it is a whole number. */
export type Settings<Name extends string> = Readonly<Record<Name, "whole" | "real">>;

export const optionsOf = <Name extends string>(settings: Settings<Name>): Name[] =>
  Object.keys(settings) as Name[];

/** For `TAKE_SETTING`, which takes NaN for an option that is not given. */
export function settingArgs<Name extends string>(
  settings: Settings<Name>,
  options: Partial<Record<NoInfer<Name>, unknown>>,
): number[] {
  return optionsOf(settings).map((name) =>
    options[name] === undefined ? NaN : (settings[name] === "whole" ? integer : finite)(options[name], name),
  );
}

/** One number for both axes, or one for each. */
export function pairArgs(
  value: unknown,
  name: string,
  check: (value: unknown, name: string) => number,
): [number, number] {
  const pair = typeof value === "object" && value !== null ? numbers(value, name, 2) : [value, value];
  return [check(pair[0], name), check(pair[1], name)];
}

export function resolutionArgs(resolution: Resolution): [number, number] {
  return pairArgs(resolution, "resolution", integer);
}

export function axisArg(axis: unknown): number {
  return choice(axis, "axis", ["x", "z"]);
}

export function rectArgs(rect: Rect): [number, number, number, number] {
  const { x0, z0, x1, z1 } = object(rect, "rect");
  return [integer(x0, "rect.x0"), integer(z0, "rect.z0"), integer(x1, "rect.x1"), integer(z1, "rect.z1")];
}

export function gridArgs(grid: Grid): Argument[] {
  const { resolution, resolutionZ, size, sizeZ, base, height } = object(grid, "The heightfield");
  if (Array.isArray(resolution))
    refuse(resolution, "resolution", "one number, with resolutionZ for the other axis");
  return [
    integer(resolution, "resolution"),
    integer(resolutionZ ?? resolution, "resolutionZ"),
    finite(size, "size"),
    finite(sizeZ ?? size, "sizeZ"),
    finite(base ?? 0, "base"),
    finite(height, "height"),
  ];
}

export function placeArgs({ origin, geo }: Pick<Heightfield, "origin" | "geo">): Argument[] {
  const args: Argument[] = origin == null ? [false] : [true, ...numbers(origin, "origin", 2)];
  if (geo == null) args.push(false);
  else args.push(true, ...numbers(object(geo, "geo").bounds, "geo.bounds", 4), text(geo.crs, "geo.crs"));
  return args;
}

export function fieldArgs(field: Heightfield): Argument[] {
  const args = gridArgs(field);
  // The core takes 0 for "not stated".
  if (field.chunkRes === 0) refuse(0, "chunkRes", "at least 2");
  args.push(
    array(field.heights, "heights", Float32Array),
    optionalArray(field.holes, "holes", Uint8Array),
    integer(field.chunkRes ?? 0, "chunkRes"),
    ...placeArgs(field),
  );
  return args;
}

/** Arrays that are missing are passed as null. */
export function meshArgs(mesh: Partial<MeshData>, name: string): Argument[] {
  const { positions, normals, indices, uvs, colors, morph, weights } = object(mesh, name);
  const floats = (value: unknown, key: string): Argument =>
    value == null ? null : array(value, `${name}.${key}`, Float32Array);
  return [
    floats(positions, "positions"),
    floats(normals, "normals"),
    optionalArray(indices, `${name}.indices`, Uint16Array, Uint32Array),
    floats(uvs, "uvs"),
    floats(colors, "colors"),
    floats(morph, "morph"),
    floats(weights, "weights"),
  ];
}

export function protoArgs(proto: MeshData, name: string): Argument[] {
  array(object(proto, name).positions, `${name}.positions`, Float32Array);
  array(proto.normals, `${name}.normals`, Float32Array);
  array(proto.indices, `${name}.indices`, Uint16Array, Uint32Array);
  return meshArgs(proto, name);
}

/** The core gives NaN, or no text, for what is not stated. */
export function stated<T extends object>(values: T): T {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== "" && !Number.isNaN(value)),
  ) as T;
}

export function readRect(results: Results): Rect {
  return { x0: results.number(), z0: results.number(), x1: results.number(), z1: results.number() };
}

export function readField(results: Results): Heightfield {
  const [resolution, resolutionZ] = results.pair();
  const [size, sizeZ] = results.pair();
  const [base, height] = results.pair();
  const square = resolution === resolutionZ && size === sizeZ;
  const heights = results.array<Float32Array>();
  const field: Heightfield = square
    ? { resolution, size, base, height, heights }
    : { resolution, resolutionZ, size, sizeZ, base, height, heights };
  const holes = results.array<Uint8Array | null>();
  if (holes) field.holes = holes;
  const chunkRes = results.number();
  if (chunkRes) field.chunkRes = chunkRes;
  if (results.flag()) field.origin = results.pair();
  if (results.flag()) field.geo = { bounds: [...results.pair(), ...results.pair()], crs: results.text() };
  return field;
}

export function readMesh(results: Results): BuiltMesh {
  const mesh: MeshData = { positions: results.array(), normals: results.array(), indices: results.array() };
  for (const key of ["uvs", "colors", "morph", "weights"] as const) {
    const values = results.array<Float32Array | null>();
    if (values) mesh[key] = values;
  }
  mesh.bounds = { min: results.vector(), max: results.vector() };
  return mesh as BuiltMesh;
}

/** As an `ImageData` has them, the bytes may be clamped. */
export function rgbaArgs(
  image: Omit<RgbaImage, "data"> & { data: Uint8Array | Uint8ClampedArray },
  name: string,
): [width: number, height: number, data: Argument] {
  const { width, height, data } = object(image, name);
  const bytes =
    data instanceof Uint8ClampedArray
      ? toBytes(data, `${name}.data`)
      : array(data, `${name}.data`, Uint8Array);
  return [integer(width, `${name}.width`), integer(height, `${name}.height`), bytes];
}

export const readRgba = (results: Results): RgbaImage => ({
  width: results.number(),
  height: results.number(),
  data: results.array(),
});
