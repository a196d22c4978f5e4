/** The form in which work is stored. Every later release must read it; docs/workbench/saving.md is its specification. */
import type { ReliefImage, TerrainAsset } from "terrane";
import type { WorldPlace } from "../../files/world/held-world.js";
import type { Origin } from "../opener.js";

/** Of the record of an asset that release 0.1.0 understands, of a world, and of any other asset. */
export const [PLAIN_VERSION, WORLD_VERSION, LATEST_VERSION] = [1, 2, 3];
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
  if (version <= LATEST_VERSION) return;
  throw new Error(
    `It was saved in version ${version} of the format, and this workbench reads up to ${LATEST_VERSION}. Open it with a later release.`,
  );
}

/** A release that would drop or misread a part of the asset must refuse its record. */
export function versionFor({ surface, layers, instanceMoves }: TerrainAsset): number {
  const additions = [
    instanceMoves,
    surface?.weightLayers,
    ...(surface?.layers ?? []).flatMap(({ paintOnly, size, textures }) => [paintOnly, size, textures]),
    ...layers.flatMap(({ instanced, parts, levels, cover }) => [instanced, parts, levels, cover]),
  ];
  return additions.some(Boolean) ? LATEST_VERSION : PLAIN_VERSION;
}

interface ArrayStub {
  /** Of an image that is used more than once: the path under which it is stored. */
  sameAs?: string;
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
  const images = new Map<object, string>();
  const stubbed = mapped(asset, (value, path) => {
    if (!ArrayBuffer.isView(value)) return undefined;
    const [array, sameAs] = [value as Uint8Array, images.get(value)];
    const stub: ArrayStub = { arrayType: array[Symbol.toStringTag], length: array.length };
    if (sameAs) return { ...stub, sameAs };
    if (path.includes(".textures.")) images.set(value, path);
    arrays.set(path, value);
    return stub;
  });
  return { stubbed, arrays };
}

/** The record's asset, with arrays of zeros for its pieces to be read into. */
export function putTogether(record: AssetRecord): { asset: TerrainAsset; arrays: Arrays } {
  const arrays: Arrays = new Map();
  const asset = mapped(record.asset, (value, path) => {
    if (!("arrayType" in value)) return undefined;
    const { arrayType, length, sameAs = path } = value as ArrayStub;
    if (!arrays.has(sameAs)) arrays.set(sameAs, new ARRAY_TYPES[arrayType](length));
    return arrays.get(sameAs);
  });
  return { asset: asset as TerrainAsset, arrays };
}
