/**
 * A world as one PMTiles archive. The manifest is the tile of zoom 0, so the four roots are those of zoom 1, and so on down to
 * the leaves. What the tiles share is the first tile of the zoom below those.
 */
import { archiveKind } from "../../glue/image/read.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import { aborted } from "../../glue/runtime/abort.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { decodeManifest } from "../../glue/world/files.js";
import type { TileAddress } from "../../glue/world/types.js";
import { Replaced, type RangeReader } from "../io/ranged-file.js";
import { Archive, ARCHIVE_START } from "../open/pyramid/archive.js";
import { writeArchive } from "../tiler/archive.js";
import type { WritePiece } from "./disk.js";
import { addressIn, MANIFEST_KEY } from "./keys.js";
import { asIoError, type ReadOnlyStore } from "./shelf.js";
import type { Snapshot } from "./snapshot.js";
import type { SaveWorldOptions } from "./types.js";

const MANIFEST_TILE: MapTile = { z: 0, x: 0, y: 0 };
const UNKNOWN_TILE_TYPE = 0;

const sharedTile = (top: number): MapTile => ({ z: top + 2, x: 0, y: 0 });

function mapTileOf(top: number, { level, x, z }: TileAddress): MapTile {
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

export async function writeWorldArchive(
  snapshot: Snapshot,
  write: WritePiece,
  { signal, onProgress }: SaveWorldOptions,
): Promise<void> {
  const { zxyToTileId } = await import("pmtiles");
  const { top } = snapshot.manifest;
  const idOf = ({ z, x, y }: MapTile): number => zxyToTileId(z, x, y);
  const parts = [
    { id: idOf(MANIFEST_TILE), read: () => Promise.resolve(snapshot.bytes) },
    ...(await snapshot.tiles(signal)).map((tile) => ({
      id: idOf(mapTileOf(top, tile)),
      read: () => snapshot.tileFile(tile, signal),
    })),
    { id: idOf(sharedTile(top)), read: () => snapshot.sharedFile(signal) },
  ].sort((a, b) => a.id - b.id);
  const items: { id: number; length: number; digest: number }[] = [];
  async function* files(): AsyncGenerator<(typeof items)[number] & { read(): Uint8Array<ArrayBuffer> }> {
    const AHEAD = 8;
    for (let first = 0; first < parts.length; first += AHEAD) {
      if (signal?.aborted) throw aborted(signal);
      const some = parts.slice(first, first + AHEAD);
      for (const [id, bytes] of await Promise.all(
        some.map(async (part) => [part.id, await part.read()] as const),
      )) {
        // A tile states its address, so no two are equal.
        const item = { id, length: bytes.length, digest: id };
        items.push(item);
        yield { ...item, read: () => new Uint8Array(bytes) };
      }
    }
  }
  await writeArchive(
    { count: parts.length, files: files(), again: () => items },
    (bytes, offset) => asIoError("write the archive", () => write(bytes, offset)),
    {
      header: { minzoom: 0, maxzoom: top + 2, bounds: [-180, -85, 180, 85], center: [0, 0, 0] },
      type: UNKNOWN_TILE_TYPE,
      metadata: { format: "terrane-world" },
      onProgress,
    },
  );
}
