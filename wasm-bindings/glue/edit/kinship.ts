/** Whether a patch is for this terrain. A world has an id. An asset is plain data, and is known by its ground. */
import { hashOf } from "../runtime/hashes.js";
import type { EditableTerrain } from "./types.js";

export const PROBES = 32;
/** States of an asset that are remembered, besides its first. */
const REMEMBERED = 256;

/** An asset at one time. */
export interface Likeness {
  /** A hash of its samples' number and places. */
  shape: number;
  base: number;
  height: number;
  /** The codes of a few heights that are spread over it. */
  probes: Uint16Array;
}

/** Whom a patch is from. */
export interface Lineage {
  /** A world's id; or a hash of what an asset was like when its session began. 16 hexadecimal digits. */
  id: string;
  /** Of an asset: before the patch, and after it if that is much unlike. */
  likenesses: Likeness[];
}

export interface Kinship {
  /** That of its lineage. */
  readonly id: string;
  /** Takes note of a state that other copies have too, or will have. */
  note(): void;
  /** For a patch that ends in the present state. */
  lineage(): Lineage;
  accepts(lineage: Lineage): boolean;
}

export function worldKinship(id: string): Kinship {
  return {
    id,
    note: () => undefined,
    lineage: () => ({ id, likenesses: [] }),
    accepts: (other) => other.id === id,
  };
}

function likenessOf({
  resolution,
  resolutionZ = resolution,
  size,
  sizeZ = size,
  base = 0,
  height,
  heights,
  origin,
}: EditableTerrain): Likeness {
  const probes = Uint16Array.from({ length: PROBES }, (_, i) => {
    const [x, z] = [(i + 0.5) / PROBES, (((i * 13) % PROBES) + 0.5) / PROBES];
    const value = heights[Math.floor(z * resolutionZ) * resolution + Math.floor(x * resolution)] as number;
    return Math.min(Math.max(value * 65535 + 0.5, 0), 65535);
  });
  const shape = hashOf([resolution, resolutionZ, size, sizeZ, origin].join());
  return { shape, base: Math.fround(base), height: Math.fround(height), probes };
}

/** The indices of the probes that are at the same height in both. */
function agreeing(own: Likeness, other: Likeness): number[] {
  const metres = ({ base, height, probes }: Likeness, i: number): number =>
    base + ((probes[i] as number) / 65535) * height;
  const isSameRange = own.base === other.base && own.height === other.height;
  const slack = isSameRange ? 0 : (own.height + other.height) / 65535 + 1e-6 * Math.abs(own.base);
  return [...own.probes.keys()].filter(
    (i) => own.shape === other.shape && Math.abs(metres(own, i) - metres(other, i)) <= slack,
  );
}

function spread(values: number[]): number {
  const mean = values.reduce((a, b) => a + b) / values.length;
  return values.reduce((total, value) => total + (value - mean) ** 2, 0);
}

function areAlike(own: Likeness, other: Likeness): boolean {
  if (own.shape !== other.shape) return false;
  const codes = [...other.probes];
  // Level ground, such as the sea's floor round two islands, says little.
  const telling = [...codes.keys()].filter(
    (i) => codes.indexOf(codes[i] as number) === codes.lastIndexOf(codes[i] as number),
  );
  const same = agreeing(own, other);
  const found = same.filter((i) => telling.includes(i)).length;
  if (found >= 3 || same.length >= PROBES - found - (telling.length < 4 ? PROBES / 2 : 0)) return true;
  // A tool may have gone over all of the ground since, and left its shape.
  const differences = codes.map((code, i) => code - (own.probes[i] as number));
  return own.base === other.base && own.height === other.height && spread(differences) < spread(codes) / 25;
}

/** @param inherited The id of the editor that the asset is a snapshot from. */
export function assetKinship(asset: EditableTerrain, inherited?: string): Kinship {
  const seen = [likenessOf(asset)];
  const textOf = ({ shape, base, height, probes }: Likeness): string => [shape, base, height, probes].join();
  const first = ["", "+"]
    .map((salt) =>
      hashOf(salt + textOf(seen[0] as Likeness))
        .toString(16)
        .padStart(8, "0"),
    )
    .join("");
  const id = inherited ?? first;
  const known = new Set([id, first]);
  return {
    id,
    note() {
      const now = likenessOf(asset);
      if (textOf(now) !== textOf(seen.at(-1) as Likeness) && seen.push(now) > REMEMBERED) seen.splice(1, 1);
    },
    lineage() {
      const [before, after] = [seen.at(-1) as Likeness, likenessOf(asset)];
      return { id, likenesses: agreeing(before, after).length > PROBES - 4 ? [before] : [before, after] };
    },
    accepts(other) {
      const isLike = (own: Likeness): boolean => other.likenesses.some((likeness) => areAlike(own, likeness));
      if (!known.has(other.id) && !isLike(likenessOf(asset)) && !seen.some(isLike)) return false;
      known.add(other.id);
      return true;
    },
  };
}
