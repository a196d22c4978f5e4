/** The form in which work is stored. Every later release must read it; docs/workbench/saving.md is its specification. */
import type { ReliefImage, TerrainAsset } from "terrane";
import type { WorldPlace } from "../../files/world/held-world.js";
import type { Origin } from "../opener.js";

/** Of an asset's record, and of a world's. */
export const [RECORD_VERSION, WORLD_VERSION] = [1, 2];
/** An array is stored in pieces of this many bytes, so that an edit rewrites only those that it touched. */
export const PIECE_BYTES = 1 << 18;

const ARRAY_TYPES = { Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array };

/** What every version of a record begins with, so that any release can list it. */
interface RecordHead {
  id: string;
  version: number;
  name: string;
  /** Milliseconds since 1970. */
  savedAt: number;
  /** The size of all the asset's arrays, or of the world's files that are in this browser. */
  bytes: number;
  /** Counts the saves. */
  revision: number;
  origin?: Origin;
  /** A small map of it, which is drawn when it is first listed after a save. */
  picture?: ReliefImage;
  /** When it was deleted, if it has been. It can be restored for a while. */
  deletedAt?: number;
}

export interface AssetRecord extends RecordHead {
  /** Without it, an asset that has no sea is given one as a heightmap is, since that is how its author saw it. */
  isSeaStated?: true;
  pieceBytes: number;
  /** The asset, with an `ArrayStub` in place of each typed array. */
  asset: unknown;
}

export interface WorldRecord extends RecordHead {
  world: WorldPlace;
}

export type WorkRecord = AssetRecord | WorldRecord;

export function checkVersion({ version }: WorkRecord): void {
  if (version <= WORLD_VERSION) return;
  throw new Error(
    `It was saved in version ${version} of the format, and this workbench reads up to ${WORLD_VERSION}. Open it with a later release.`,
  );
}

interface ArrayStub {
  arrayType: keyof typeof ARRAY_TYPES;
  length: number;
}

/** An asset's typed arrays by their paths, such as "layers.0.pos". */
export type Arrays = Map<string, ArrayBufferView>;

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function pieceCount({ byteLength }: ArrayBufferView, pieceBytes = PIECE_BYTES): number {
  return Math.ceil(byteLength / pieceBytes);
}

/** A deep copy, with what `replace` gives in place of the objects for which it gives something. */
function mapped(value: unknown, replace: (value: object, path: string) => unknown, path = ""): unknown {
  if (typeof value !== "object" || value === null) return value;
  const inner = (each: unknown, key: string | number): unknown =>
    mapped(each, replace, path ? `${path}.${key}` : String(key));
  return (
    replace(value, path) ??
    (Array.isArray(value)
      ? value.map(inner)
      : Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inner(each, key)])))
  );
}

/** The arrays are the asset's own. */
export function takeApart(asset: TerrainAsset): { stubbed: unknown; arrays: Arrays } {
  const arrays: Arrays = new Map();
  const stubbed = mapped(asset, (value, path) => {
    if (!ArrayBuffer.isView(value)) return undefined;
    arrays.set(path, value);
    const array = value as Uint8Array;
    return { arrayType: array[Symbol.toStringTag], length: array.length } satisfies ArrayStub;
  });
  return { stubbed, arrays };
}

/** The record's asset, with arrays of zeros for its pieces to be read into. */
export function putTogether(record: AssetRecord): { asset: TerrainAsset; arrays: Arrays } {
  const arrays: Arrays = new Map();
  const asset = mapped(record.asset, (value, path) => {
    if (!("arrayType" in value)) return undefined;
    const { arrayType, length } = value as ArrayStub;
    arrays.set(path, new ARRAY_TYPES[arrayType](length));
    return arrays.get(path);
  });
  return { asset: asset as TerrainAsset, arrays };
}
