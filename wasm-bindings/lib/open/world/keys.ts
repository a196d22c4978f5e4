/** The names of a world's files. */
import { addressKey } from "../../../glue/world/grid.js";
import type { TileAddress } from "../../../glue/world/types.js";

export const MANIFEST_KEY = "manifest.bin";
/** There from the start of a save until its litter is gone. */
export const SAVING_KEY = "saving.bin";
/** In a store on top of a read-only world: that world's manifest. */
export const BASE_KEY = "base.bin";

/** Along a folder's side. A leaf and its nearest ancestors share one, so a save has few folders to make durable. */
const FOLDER_LEAVES = 64;

export const isManifestPath = (path: string): boolean => `/${path}`.endsWith(`/${MANIFEST_KEY}`);

export const sharedKey = (hash: string): string => `shared_${hash}.bin`;

export function tileKey(address: TileAddress, hash: string): string {
  const [x, z] = [address.x, address.z].map((each) =>
    Math.floor((each * 2 ** address.level) / FOLDER_LEAVES),
  );
  return `tiles/${x}_${z}/${addressKey(address)}_${hash}.bin`;
}

export function addressIn(key: string): TileAddress | undefined {
  const [, level, x, z] = /^tiles\/-?\d+_-?\d+\/(\d+)_(-?\d+)_(-?\d+)_[\da-f]{16}\.bin$/.exec(key) ?? [];
  return level === undefined ? undefined : { level: Number(level), x: Number(x), z: Number(z) };
}

/** Only such files are ever removed for not being part of the world. */
export const isHashedKey = (key: string): boolean =>
  /^shared_[\da-f]{16}\.bin$/.test(key) || addressIn(key) !== undefined;
