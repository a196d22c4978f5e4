/** Writes a world as the archive that archive.ts reads. */
import type { MapTile } from "../../glue/pyramid/types.js";
import { aborted } from "../../glue/runtime/abort.js";
import { MANIFEST_TILE, mapTileOf, sharedTile } from "../open/world/archive.js";
import type { WritePiece } from "../open/world/disk.js";
import { asIoError } from "../open/world/shelf.js";
import type { Snapshot } from "../open/world/snapshot.js";
import { writeArchive } from "../tiler/archive.js";
import type { SaveWorldOptions } from "./types.js";

const UNKNOWN_TILE_TYPE = 0;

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
