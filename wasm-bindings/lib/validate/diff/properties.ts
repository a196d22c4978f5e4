/** The differences between two terrains that have no place. */
import { describeImage } from "../../../glue/asset/images.js";
import type { PrototypeLevel, TerrainLayer } from "../../../glue/asset/types.js";
import type { Terrain } from "../../../glue/check/diff.js";
import { counted } from "../words.js";
import { agree, resolutionOf, sizeOf } from "./align.js";
import { rangeOf, type AnyInput } from "./input.js";
import type { DiffProperty } from "./types.js";

type Bulk = ArrayLike<number> | undefined;

/** Items of one name are paired in their order. */
export function pairedBy<T>(
  nameOf: (item: T) => string,
  ...lists: [readonly T[], readonly T[]]
): [name: string, a: T | undefined, b: T | undefined][] {
  const pairs = new Map<string, [string, T | undefined, T | undefined]>();
  for (const [side, items] of lists.entries()) {
    const seen = new Map<string, number>();
    for (const item of items) {
      const name = nameOf(item);
      const key = `${seen.set(name, (seen.get(name) ?? 0) + 1).get(name) ?? 0} ${name}`;
      const pair = pairs.get(key) ?? [name, undefined, undefined];
      pair[side + 1] = item;
      pairs.set(key, pair);
    }
  }
  return [...pairs.values()];
}

const BIOMES = 256;

/** For each of the other's biomes, the base's of the same name. A terrain without a map of them has the first everywhere. */
export function biomesOf(base: Terrain, other: Terrain): Uint16Array | null {
  if (!base.biome && !other.biome) return null;
  return Uint16Array.from({ length: BIOMES }, (_, index) => {
    const name = other.biomeNames?.[index];
    if (!base.biome || !other.biome || name === base.biomeNames?.[index]) return index;
    const same = base.biomeNames?.findIndex((each) => each === name) ?? -1;
    return same < 0 ? BIOMES : same;
  });
}

const areEqual = (one: Bulk = [], other: Bulk = []): boolean =>
  one.length === other.length && Array.prototype.every.call(one, (value, i) => value === other[i]);

/** With its keys in order. */
const textOf = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, part: unknown) =>
    typeof part === "object" && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );

/** As JSON can hold it, with words for each image. */
function plain(value: unknown): unknown {
  if (value === Infinity) return "Infinity";
  if (ArrayBuffer.isView(value)) return describeImage(value as Uint8Array);
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]));
}

export class Properties {
  readonly list: DiffProperty[] = [];

  #add(name: string, a: unknown, b: unknown, significant = true): void {
    if (textOf(a) !== textOf(b)) this.list.push({ name, a: a ?? null, b: b ?? null, significant });
  }

  #addNumbers(name: string, a: number[] | undefined, b: number[] | undefined, significant = false): void {
    if (!(a && b && agree(a, b))) this.#add(name, a, b, significant);
  }

  /** Bulk data is only said to differ. */
  #addBulk(name: string, unit: string, a: Bulk[] | undefined, b: Bulk[] | undefined, each = 1): void {
    if (a && b && a.every((part, i) => areEqual(part, b[i]))) return;
    const [one, other] = [a, b].map((parts) => parts && counted((parts[0]?.length ?? 0) / each, unit));
    this.#add(name, one, other && other === one ? `${other}, with other values` : other);
  }

  /** @param isStretched Nothing else would then show that the sizes differ. */
  addGrids(a: AnyInput, b: AnyInput, isStretched: boolean): void {
    const [one, other] = [a.terrain, b.terrain];
    const [ours, theirs] = [a, b].map((input) => {
      const { base = 0, height } = rangeOf(input) ?? {};
      return input.hasRange && height !== undefined ? [base, base + height] : undefined;
    });
    this.#add("resolution", resolutionOf(one), resolutionOf(other), false);
    if (a.hasSize && b.hasSize) this.#addNumbers("size", sizeOf(one), sizeOf(other), isStretched);
    if (ours && theirs) this.#addNumbers("range", ours, theirs);
    this.#add("origin", one.origin, other.origin, false);
    this.#add("geo.crs", one.geo?.crs, other.geo?.crs, false);
    if (one.geo?.crs === other.geo?.crs) this.#add("geo.bounds", one.geo?.bounds, other.geo?.bounds, false);
  }

  addSurfaces(a: Terrain, b: Terrain): void {
    const [one, other] = [a.surface?.layers ?? [], b.surface?.layers ?? []];
    this.#add(
      "surface.layers",
      ...([one, other].map((layers) => layers.map(({ name }) => name)) as [string[], string[]]),
    );
    for (const [name, ours, theirs] of pairedBy((layer) => layer.name, one, other))
      if (ours && theirs) this.#add(`surface.layers.${name}`, plain(ours), plain(theirs));
  }

  #addForm(name: string, ...forms: Pick<PrototypeLevel, "proto" | "parts">[]): void {
    const [a, b] = forms.map(({ proto }) => [
      proto.indices,
      proto.positions,
      proto.normals,
      proto.uvs,
      proto.colors,
    ]);
    this.#addBulk(`${name}.proto`, "triangle", a, b, 3);
    this.#add(`${name}.parts`, plain(forms[0]?.parts), plain(forms[1]?.parts));
  }

  #addLayer(name: string, a: TerrainLayer, b: TerrainLayer): void {
    for (const key of [
      "castShadow",
      "doubleSided",
      "collider",
      "fade",
      "instanced",
      "impostorDistance",
      "cullDistance",
      "wind",
      "cover",
    ] as const)
      this.#add(`${name}.${key}`, plain(a[key]), plain(b[key]));
    this.#addForm(name, a, b);
    const [one, other] = [a, b].map(({ levels }) => levels?.map(({ distance }) => distance));
    this.#add(`${name}.levels`, one, other);
    for (const [i, ours] of (a.levels ?? []).entries()) {
      const theirs = b.levels?.[i];
      if (theirs) this.#addForm(`${name}.levels.${i}`, ours, theirs);
    }
  }

  addAssets(a: Terrain, b: Terrain, tolerance: number): void {
    const [one, other] = [a, b].map(({ seaLevel = -1, base = 0, height }) =>
      seaLevel < 0 ? undefined : base + seaLevel * height,
    );
    if (!(Math.abs((one ?? NaN) - (other ?? NaN)) <= tolerance + 1e-7 * (a.height + b.height)))
      this.#add("seaLevel", one, other);
    this.#add("chunkRes", a.chunkRes, b.chunkRes, false);
    this.#add("colors", a.colors != null, b.colors != null);
    this.#add("biome", a.biome != null, b.biome != null);
    this.#add("biomeNames", a.biomeNames, b.biomeNames);
    this.#add(
      "layers",
      a.layers?.map(({ name }) => name),
      b.layers?.map(({ name }) => name),
    );
    for (const [name, ours, theirs] of pairedBy((layer) => layer.name, a.layers ?? [], b.layers ?? []))
      if (ours && theirs) this.#addLayer(`layers.${name}`, ours, theirs);
    this.#addBulk("soil", "byte", a.soil && [a.soil], b.soil && [b.soil]);
    for (const [tag, ours, theirs] of pairedBy(
      (section) => section.tag,
      a.extraSections ?? [],
      b.extraSections ?? [],
    ))
      this.#addBulk(`extraSections.${tag}`, "byte", ours && [ours.bytes], theirs && [theirs.bytes]);
  }
}
