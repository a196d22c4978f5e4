/** The parts of a patch. Each is a result that any copy can apply, in any state. docs/reference/patch-format.md defines them. */
import type { PackedInstances, TerrainAsset, TerrainLayer } from "../asset/types.js";
import type { InstanceId } from "../instances/ids.js";
import { unpackTerrain } from "../pack/container.js";
import type { Rect } from "../runtime/types.js";
import { carrier, namedImages, newImages } from "./carriers.js";
import { deltaBytes, joined, type Basis, type Delta } from "./delta.js";
import { emptied } from "./fields.js";
import type { MapName } from "./maps.js";
import type { EditableTerrain } from "./types.js";

export const FIELD_KEYS = [
  "size",
  "base",
  "height",
  "origin",
  "geo",
  "seaLevel",
  "biomeNames",
  "surface",
  "extraSections",
  "instanceMoves",
] as const;
export type FieldKey = (typeof FIELD_KEYS)[number];

/**
 * `expected` is the hash of what is to be replaced. With it, an operation does nothing to anything else. `images` are those
 * that a carrier names, and what it replaces lacks.
 */
export type Operation =
  | Delta
  | { kind: "field"; key: FieldKey; value: Uint8Array; images?: Uint8Array[]; expected?: number }
  /** Adds the biome names that are missing. */
  | { kind: "names"; names: readonly string[] }
  /** If it is guarded, it removes a map only if that is blank. */
  | { kind: "map"; name: MapName; present: boolean; guarded: boolean }
  /** With an `index` it adds a layer, with no `header` it removes one, and otherwise it changes one. */
  | {
      kind: "layer";
      label: number;
      header: Uint8Array | null;
      images?: Uint8Array[];
      index?: number;
      expected?: number;
    }
  | { kind: "soil"; delta: Uint8Array | null; expected: number }
  /** Takes an instance from wherever it is, and puts it where the delta does, if anywhere. See terrane/placing.h. */
  | { kind: "instance"; id: InstanceId; forgets: boolean; delta: Delta; expected?: number }
  | { kind: "range"; base: number; height: number; expected?: number }
  | { kind: "whole"; snapshot: Uint8Array; expected?: number }
  /** Makes a tile of a world whole, and writes all of its new samples. `was` stays with the editor that made it. */
  | { kind: "grow"; x: number; z: number; delta: Delta; was?: Rect | null }
  /** Takes that back, to a part of the tile or to none. So does `again`. */
  | { kind: "shrink"; x: number; z: number; rect: Rect | null; again?: Operation };

export type OperationOf<Kind> = Extract<Operation, { kind: Kind }>;

/** What applying an operation did. */
export interface Done {
  /** Restores every bit, once all that was done since is taken back or lies elsewhere. */
  takeBack(): void;
  /** What undoes it on any copy, and leaves what others have done since. Null if nothing of its step may be undone. */
  inverse(): Operation[] | null;
  readonly bytes: number;
  /** Of a delta or an instance: what it changed, if that is known yet. Anything else bears on the whole terrain. */
  effects?(): Delta[] | undefined;
}

export function operationBytes(operation: Operation): number {
  if (operation.kind === "delta") return deltaBytes(operation);
  if (operation.kind === "grow" || operation.kind === "instance") return deltaBytes(operation.delta);
  return Object.values(operation)
    .flat()
    .reduce<number>((total, part) => total + (part instanceof Uint8Array ? part.length : 0), 0);
}

export function basisOf({ resolution, resolutionZ, base, height, biomeNames }: EditableTerrain): Basis {
  return {
    columns: resolution,
    rows: resolutionZ ?? resolution,
    base: base ?? 0,
    height,
    biomeNames: biomeNames ?? [],
  };
}

export const isPlain = (operation: Operation | undefined): operation is Delta =>
  operation?.kind === "delta" &&
  !operation.backward &&
  !operation.guarded &&
  !operation.items &&
  !operation.packed;

export function canJoin(earlier: Delta, later: Delta): boolean {
  const [a, b] = [earlier.basis, later.basis];
  // A hole that is cut and filled takes instances with it, which their sum would not.
  if (earlier.maps.includes("holes") !== later.maps.includes("holes")) return false;
  return (
    a.columns === b.columns &&
    a.rows === b.rows &&
    a.base === b.base &&
    a.height === b.height &&
    JSON.stringify(a.biomeNames) === JSON.stringify(b.biomeNames)
  );
}

/** The same results in fewer operations: each sample once for a run of deltas, and nothing before a whole terrain. */
export function condensed(operations: readonly Operation[]): Operation[] {
  const runs: [Operation, ...Operation[]][] = [];
  for (const operation of operations) {
    const last = runs.at(-1);
    if (operation.kind === "whole" && operation.expected === undefined) runs.length = 0;
    if (isPlain(operation) && last && isPlain(last[0]) && canJoin(last[0], operation)) last.push(operation);
    else if (
      operation.kind === "field" &&
      operation.expected === undefined &&
      last?.[0].kind === "field" &&
      last[0].key === operation.key
    )
      last[0] = {
        ...operation,
        images: namedImages(operation.value, [...(last[0].images ?? []), ...(operation.images ?? [])]),
      };
    else runs.push([operation]);
  }
  return runs.map((run) => (run.length > 1 ? joined(run as [Delta, ...Delta[]]) : run[0]));
}

function fieldOf(terrain: EditableTerrain, key: FieldKey): Partial<TerrainAsset> {
  if (key === "size") return { size: terrain.size, sizeZ: terrain.sizeZ };
  if (key === "surface") return { surface: terrain.surface ? { layers: terrain.surface.layers } : undefined };
  return { [key]: terrain[key] ?? emptied(key) };
}

export const packField = (terrain: EditableTerrain, key: FieldKey): Uint8Array =>
  carrier(fieldOf(terrain, key));

/** What gives a field its value in `fresh`, on a copy where it is as in `old`. */
export const fieldOperation = (
  old: EditableTerrain,
  fresh: EditableTerrain,
  key: FieldKey,
): OperationOf<"field"> => ({
  kind: "field",
  key,
  value: packField(fresh, key),
  images: newImages(fieldOf(fresh, key), fieldOf(old, key)),
});

export const unpackField = (bytes: Uint8Array, key: FieldKey): Partial<TerrainAsset> =>
  fieldOf(unpackTerrain(bytes), key);

export const noInstances = (): PackedInstances => ({
  count: 0,
  pos: new Uint16Array(0),
  attr: new Uint8Array(0),
});

export const packHeader = (layer: TerrainLayer): Uint8Array =>
  carrier({ layers: [{ ...layer, ...noInstances() }] });

/** The members of a layer's operation that put `fresh` in the place of `old`. Either may be missing. */
export function headerOf(
  old: TerrainLayer | undefined,
  fresh: TerrainLayer | undefined,
): Pick<OperationOf<"layer">, "header" | "images"> {
  if (!fresh) return { header: null };
  return { header: packHeader(fresh), images: newImages({ layers: [fresh] }, old && { layers: [old] }) };
}
