/** The kinds of typed array that cross into the core. */

/** In the order of `trn_type`. */
export const ARRAY_TYPES = [Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array] as const;

export type ArrayType = (typeof ARRAY_TYPES)[number];
export type CoreArray = Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

/** The `trn_type` of a value, or -1. It goes by name, so arrays from other realms (iframes, Jest) count. */
export function typeOf(value: unknown): number {
  switch (ArrayBuffer.isView(value) && (value as CoreArray)[Symbol.toStringTag]) {
    case "Uint8Array":
      return 0;
    case "Uint16Array":
      return 1;
    case "Uint32Array":
      return 2;
    case "Float32Array":
      return 3;
    case "Float64Array":
      return 4;
    default:
      return -1;
  }
}

/** For a result that is shorter than the storage that was offered for it: the bytes that it may grow back into. */
const rooms = new WeakMap<CoreArray, number>();

/** A view of exactly `length` elements on the storage of `old`, if it has room for them. */
export function reuse(old: CoreArray, type: ArrayType, length: number): CoreArray | undefined {
  if (old.length === length && ARRAY_TYPES[typeOf(old)] === type && length > 0) return old;
  const { buffer, byteOffset, byteLength } = old;
  // The buffer may have been transferred since.
  const room = Math.min(rooms.get(old) ?? byteLength, buffer.byteLength - byteOffset);
  const size = type.BYTES_PER_ELEMENT;
  if (room === 0 || room < length * size || byteOffset % size !== 0) return undefined;
  const view = new type(buffer as ArrayBuffer, byteOffset, length);
  rooms.set(view, room);
  return view;
}

/** Whether two arrays have a byte in common. */
export function overlap(a: CoreArray, b: CoreArray): boolean {
  return (
    a.buffer === b.buffer &&
    a.byteOffset < b.byteOffset + b.byteLength &&
    b.byteOffset < a.byteOffset + a.byteLength
  );
}

export function concatenated(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** False if either is missing. */
export function areEqual(a: ArrayLike<number> | undefined, b: ArrayLike<number> | undefined): boolean {
  if (!a || a.length !== b?.length) return false;
  let i = a === b ? a.length : 0;
  while (i < a.length && a[i] === b[i]) i++;
  return i === a.length;
}
