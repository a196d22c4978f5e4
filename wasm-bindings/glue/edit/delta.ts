/** Deltas of samples and instances. See terrane/delta.h. */
import { concatenated, type CoreArray } from "../runtime/arrays.js";
import { call, type Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import { EMPTY_RECT, unionOf } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { readRect, rectArgs } from "../runtime/values.js";
import { holderOf, isPaint, MAP_NAMES, mapsIn, PAINT_MAPS, type MapName } from "./maps.js";
import type { EditableTerrain } from "./types.js";

/** What the values of a delta are relative to. */
export interface Basis {
  /** An asset's samples along x and z; zeros for a world. */
  columns: number;
  rows: number;
  base: number;
  height: number;
  biomeNames: readonly string[];
  /** Of an asset's delta that has items: the layers that its author had. */
  layers?: [label: number, shape: number][];
}

export interface Contents {
  blocks: Uint8Array[];
  items: Uint8Array | null;
}

/** It never changes, so the history and the patches share it. */
export interface Delta extends Contents {
  kind: "delta";
  basis: Basis;
  backward: boolean;
  guarded: boolean;
  /** Holds all of its samples and instances. */
  rect: Rect;
  maps: MapName[];
  /** Both sides of its blocks and items as bytes, in their stead. A world's sweeps are kept so. */
  packed?: Uint8Array;
  /** Whether `packed` has only the new side, as it came in a patch. */
  isOneSided?: boolean;
}

export type Maps = Partial<Record<MapName, CoreArray | null>>;

/** The bytes of a `trn_item`, and the index of its layer's label among their words. */
export const [ITEM_BYTES, ITEM_LABEL] = [64, 6];

export function mapsOf(terrain: EditableTerrain): Maps {
  return Object.fromEntries(MAP_NAMES.map((name) => [name, holderOf(terrain, name)?.[name]]));
}

export function headOf(block: Uint8Array): { map: MapName; rect: Rect } {
  const [map = 0, x0 = 0, z0 = 0, x1 = 0, z1 = 0] = new Int32Array(block.buffer, block.byteOffset, 5);
  return { map: MAP_NAMES[map] as MapName, rect: { x0, z0, x1, z1 } };
}

/** A frame in which the items of an asset's delta can be placed, if it has no frame of a world's. */
function placingFrame({ columns, rows }: Basis, frame: Argument[]): Argument[] {
  return columns > 0 ? [1, 0, 0, columns - 1, rows - 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0] : frame;
}

/** @param frame A world's, as arguments. */
export function deltaOf({ blocks, items }: Contents, basis: Basis, frame: Argument[] = []): Delta {
  let rect = items ? readRect(call("items_rect", [...placingFrame(basis, frame), items])) : EMPTY_RECT;
  const maps = new Set<MapName>();
  for (const block of blocks) {
    const head = headOf(block);
    rect = unionOf(rect, head.rect);
    for (const name of mapsIn(head.map)) maps.add(name);
  }
  const sorted = MAP_NAMES.filter((name) => maps.has(name));
  return { kind: "delta", blocks, items, basis, backward: false, guarded: false, rect, maps: sorted };
}

export const isVoid = ({ blocks, items }: Contents): boolean => blocks.length === 0 && !items;

/** The delta that takes this one back wherever that still stands. */
export const reversed = (delta: Delta): Delta => ({ ...delta, backward: !delta.backward, guarded: true });

export function deltaBytes({ blocks, items, packed }: Delta): number {
  // An array's objects cost about as much as this.
  return blocks.reduce((total, block) => total + block.length + 100, (items ?? packed)?.length ?? 0);
}

const readBlocks = (results: Results): Uint8Array[] => results.list(() => results.array<Uint8Array>());

export const readContents = (results: Results): Contents => ({
  blocks: readBlocks(results),
  items: results.array(),
});

export function deltaArgs({ blocks, items, backward, guarded, basis }: Delta): Argument[] {
  return [blocks.length, ...blocks, items, backward, guarded, basis.base, basis.height];
}

/** The samples that differ between two sets of maps over a rect; or all of them, if `forced`. */
export function blocksBetween(from: Maps, to: Maps, rect: Rect, forced = false): Uint8Array[] {
  const isSame = (name: MapName): boolean =>
    (isPaint(name) ? PAINT_MAPS : [name]).every((each) => from[each] === to[each]);
  const side = (maps: Maps): Argument[] =>
    MAP_NAMES.map((name) => (isSame(name) && !forced ? null : (maps[name] ?? null)));
  return readBlocks(call("blocks_between", [...side(from), ...side(to), ...rectArgs(rect), forced]));
}

export function itemsBetween(from: Uint8Array | null, to: Uint8Array | null): Uint8Array | null {
  return from === to ? null : call("items_between", [from, to]).array();
}

/** What the items of several deltas come to, in turn; null if they cancel out. */
export function netItems(deltas: readonly Delta[]): Uint8Array | null {
  return call("items_join", [concatenated(deltas.flatMap(({ items }) => items ?? []))]).array();
}

/** Deltas of one basis and direction as one. No instance may be in two of them. */
export function joined(deltas: readonly [Delta, ...Delta[]]): Delta {
  if (deltas.length === 1) return deltas[0];
  const blocks = new Map<string, Uint8Array>();
  for (const block of deltas.flatMap((delta) => delta.blocks)) {
    const { map, rect } = headOf(block);
    const key = `${mapsIn(map)[0]} ${rect.x0 >> 5} ${rect.z0 >> 5}`;
    const earlier = blocks.get(key);
    blocks.set(key, earlier ? call("blocks_join", [earlier, block]).array() : block);
  }
  const items = deltas.flatMap((delta) => delta.items ?? []);
  return {
    ...deltas[0],
    blocks: [...blocks.values()],
    items: items.length > 0 ? concatenated(items) : null,
    rect: deltas.map(({ rect }) => rect).reduce(unionOf),
    maps: MAP_NAMES.filter((name) => deltas.some(({ maps }) => maps.includes(name))),
  };
}

export function encoded(delta: Delta, frame: Argument[]): Uint8Array {
  return call("delta_encode", [...frame, ...deltaArgs(unpacked(delta, frame))]).array();
}

export function decoded(bytes: Uint8Array, guarded: boolean, frame: Argument[]): Contents {
  return readContents(call("delta_decode", [...frame, guarded, bytes]));
}

export function packed(delta: Delta, frame: Argument[]): Delta {
  const bytes = encoded({ ...delta, backward: false, guarded: true }, frame);
  return { ...delta, blocks: [], items: null, packed: bytes, isOneSided: false };
}

export function unpacked(delta: Delta, frame: Argument[]): Delta {
  return delta.packed
    ? { ...delta, ...decoded(delta.packed, !delta.isOneSided, frame), packed: undefined }
    : delta;
}
