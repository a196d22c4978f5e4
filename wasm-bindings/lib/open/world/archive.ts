/**
 * A world as one PMTiles archive. The manifest is the tile of zoom 0, so the four roots are those of zoom 1, and so on down to
 * the leaves. What the tiles share is the first tile of the zoom below those.
 */
import { archiveKind } from "../../../glue/image/read.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { decodeManifest } from "../../../glue/world/files.js";
import type { TileAddress } from "../../../glue/world/types.js";
import { Replaced, type RangeReader } from "../../io/ranged-file.js";
import { Archive, ARCHIVE_START } from "../pyramid/archive.js";
import { addressIn, MANIFEST_KEY } from "./keys.js";
import type { ReadOnlyStore } from "./shelf.js";

export const MANIFEST_TILE: MapTile = { z: 0, x: 0, y: 0 };

export const sharedTile = (top: number): MapTile => ({ z: top + 2, x: 0, y: 0 });

export function mapTileOf(top: number, { level, x, z }: TileAddress): MapTile {
  const half = 2 ** (top - level);
  return { z: top + 1 - level, x: x + half, y: z + half };
}

export async function archivedStore(
  read: RangeReader,
  name: string,
  life: AbortSignal,
): Promise<ReadOnlyStore> {
  const notWorld = (found: string): TerraneError =>
    new TerraneError("unknown_format", `Expected a world's folder or archive, but ${name} ${found}.`);
  if (archiveKind(await read(ARCHIVE_START, life)) !== "pmtiles") throw notWorld("is neither");
  const archive = new Archive(await import("pmtiles"), read, name, life);
  const tileAt = (tile: MapTile, signal = life): Promise<Uint8Array | null> =>
    archive.read(tile, signal).catch((cause: unknown) => {
      const { code, message } = cause as TerraneError;
      if (cause instanceof Replaced) throw new TerraneError("world_changed", message, { cause });
      throw code === "pyramid_invalid" ? new TerraneError("world_corrupt", message, { cause }) : cause;
    });
  const manifest = await tileAt(MANIFEST_TILE);
  let top: number;
  try {
    ({ top } = decodeManifest(manifest ?? new Uint8Array(16)));
  } catch (error) {
    throw (error as TerraneError).code === "unknown_format" ? notWorld("holds map tiles") : error;
  }
  return {
    name,
    read(key, signal) {
      if (key === MANIFEST_KEY) return manifest;
      const address = addressIn(key);
      if (address) return address.level <= top ? tileAt(mapTileOf(top, address), signal) : null;
      return key.startsWith("shared_") ? tileAt(sharedTile(top), signal) : null;
    },
  };
}
