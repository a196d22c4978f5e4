/** Checks the types of arguments. Their ranges are for the core to check. */
import type { ErrorCode } from "../generated/codes.js";
import { ARRAY_TYPES, typeOf, type ArrayType, type CoreArray } from "./arrays.js";
import { TerraneError } from "./error.js";
import type { Bytes } from "./types.js";

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** A value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "bigint") return `the BigInt ${value}`;
  if (value === null || !["object", "function"].includes(typeof value)) return String(value);
  if (Array.isArray(value)) return `an Array of ${value.length}`;
  return withArticle(kindOf(value)) + (typeOf(value) < 0 ? "" : ` of ${(value as CoreArray).length}`);
}

function withArticle(kind: string): string {
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** @param name That of an option, or words such as "The terrain" for an argument that has none. */
export function refusal(code: ErrorCode, name: string, reason: string, cause?: unknown): TerraneError {
  const options = cause === undefined ? {} : { cause };
  return name.includes(" ")
    ? new TerraneError(code, `${name} ${reason}`, options)
    : new TerraneError(code, reason, { ...options, option: name });
}

export function refuse(value: unknown, name: string, expected: string): never {
  throw refusal("invalid_argument", name, `must be ${expected}, but is ${describe(value)}.`);
}

export function finite(value: unknown, name: string): number {
  return Number.isFinite(value) ? (value as number) : refuse(value, name, "a finite number");
}

/** A whole number that fits the core's int32. */
export function positive(value: unknown, name: string): number {
  return finite(value, name) > 0 ? (value as number) : refuse(value, name, "above 0");
}

export function integer(value: unknown, name: string): number {
  if (!Number.isInteger(value)) refuse(value, name, "a whole number");
  if (Math.abs(value as number) <= 0x7fffffff) return value as number;
  throw refusal("limit_exceeded", name, `must be within ±2147483647, but is ${describe(value)}.`);
}

export function flag(value: unknown, name: string): boolean {
  return typeof value === "boolean" ? value : refuse(value, name, "true or false");
}

export function text(value: unknown, name: string): string {
  return typeof value === "string" ? value : refuse(value, name, "a string");
}

/** Any finite number or any text, as the text that seeds a generator. */
export function seedText(value: unknown): string {
  const valid = typeof value === "string" || Number.isFinite(value);
  return valid ? String(value) : refuse(value, "seed", "a finite number or a string");
}

export function object<T>(value: T, name: string): T & object {
  return typeof value === "object" && value !== null ? value : refuse(value, name, "an object");
}

export function callback<T>(value: T, name: string): T {
  return typeof value === "function" ? value : refuse(value, name, "a function");
}

export function list<T>(value: readonly T[], name: string): T[] {
  if (!Array.isArray(value)) refuse(value, name, "an array");
  // Before it is copied, since an array with gaps may have billions of them.
  for (let i = 0; i < value.length; i++) if (!(i in value)) refuse(undefined, `${name}[${i}]`, "given");
  return [...(value as T[])];
}

/** The items of anything that can be iterated over. */
export function iterable<T>(value: Iterable<T>, name: string): T[] {
  const iterator = (value as Partial<Iterable<T>> | null | undefined)?.[Symbol.iterator];
  return typeof iterator === "function" ? [...value] : refuse(value, name, "iterable");
}

/** The index of the value among those allowed. A null in the list holds a place, and cannot be chosen. */
export function choice(value: unknown, name: string, allowed: readonly (string | null)[]): number {
  const index = value === null ? -1 : allowed.indexOf(value as string);
  if (index >= 0) return index;
  return refuse(value, name, allowed.flatMap((each) => (each === null ? [] : `"${each}"`)).join(" or "));
}

/** The index of one of `names`, given itself or the name. */
export function indexAmong(value: unknown, name: string, names: readonly string[]): number {
  if (typeof value !== "string" && !Number.isInteger(value)) refuse(value, name, "an index or a name");
  const index = typeof value === "string" ? names.indexOf(value) : (value as number);
  if (index >= 0 && index < names.length) return index;
  if (names.length === 0)
    throw refusal("out_of_range", name, `is ${describe(value)}, but the terrain has none yet.`);
  const known = names.slice(0, 16).map(describe).join(", ");
  throw refusal(
    "out_of_range",
    name,
    `must be one of the terrain's ${names.length} (${known}), but is ${describe(value)}.`,
  );
}

/** Exactly `length` finite numbers, from an array or a typed array. */
export function numbers(value: unknown, name: string, length: number): number[] {
  const values = value as ArrayLike<unknown> | null | undefined;
  if (typeof values !== "object" || values?.length !== length)
    refuse(value, name, `an array of ${length} numbers`);
  const checked: number[] = [];
  for (let i = 0; i < length; i++) {
    checked.push(Number.isFinite(values[i]) ? (values[i] as number) : finite(values[i], `${name}[${i}]`));
  }
  return checked;
}

type Instance<T> = T extends { prototype: infer P } ? P : never;

export function array<T extends ArrayType[]>(value: unknown, name: string, ...types: T): Instance<T[number]> {
  if (types.includes(ARRAY_TYPES[typeOf(value)] as ArrayType)) return value as Instance<T[number]>;
  return refuse(value, name, types.map((type) => withArticle(type.name)).join(" or "));
}

export function optionalArray<T extends ArrayType[]>(
  value: unknown,
  name: string,
  ...types: T
): Instance<T[number]> | null {
  return value === undefined || value === null ? null : array(value, name, ...types);
}

export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || /^(Shared)?ArrayBuffer$/.test(kindOf(value));
}

export function toBytes(value: unknown, name: string): Uint8Array {
  if (!isBytes(value)) refuse(value, name, "a Uint8Array or an ArrayBuffer");
  try {
    return ArrayBuffer.isView(value)
      ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
      : new Uint8Array(value);
  } catch (cause) {
    throw refusal("invalid_argument", name, "must hold bytes, but its buffer was transferred.", cause);
  }
}

/** Options, none of which may be misspelt: a silently ignored option is a wrong result. */
export function knownOptions<T extends object>(value: T, known: readonly (keyof T & string)[]): T {
  for (const key in object(value, "options")) {
    if (!known.includes(key)) {
      throw new TerraneError(
        "invalid_argument",
        `There is no option ${describe(key)}. The options are ${known.join(", ")}.`,
      );
    }
  }
  return value;
}

/** An object within an argument. As in a descriptor, a misspelt key is an error. */
export function record<T extends object>(value: T, name: string, keys: readonly string[]): T {
  if (Array.isArray(value)) refuse(value, name, `an object with ${keys.join(", ")}`);
  for (const key of Object.keys(object(value, name))) {
    if (keys.includes(key)) continue;
    throw new TerraneError(
      "invalid_argument",
      `${name} has no key ${describe(key)}. Its keys are ${keys.join(", ")}.`,
    );
  }
  return value;
}
