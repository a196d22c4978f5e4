/** A whole world as one file. The pieces are blobs, which a browser may keep on its disk. */
import { Zip, ZipPassThrough } from "fflate";
import { writeWorld, type TerrainAsset, type World, type WorldStore, type WriteWorldOptions } from "terrane";
import { inSteps, type Progress } from "../../jobs/tasks.js";
import type { Exported } from "../encode.js";

/** What a zip without the 64-bit extensions can hold. */
const [ZIP_FILES, ZIP_BYTES] = [0xffff, 0xffffffff];

export interface PackRequest {
  terrain: World | TerrainAsset;
  stem: string;
  container: "archive" | "zip";
}

async function archiveOf(terrain: PackRequest["terrain"], options: WriteWorldOptions): Promise<Blob> {
  const pieces: [offset: number, piece: Blob][] = [];
  await writeWorld(terrain, (bytes, offset) => pieces.push([offset, new Blob([bytes])]), options);
  return new Blob(pieces.sort(([one], [other]) => one - other).map(([, piece]) => piece));
}

async function zipOf(
  terrain: PackRequest["terrain"],
  folder: string,
  options: WriteWorldOptions,
): Promise<Blob> {
  const pieces: Blob[] = [];
  let [files, size] = [0, 0];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    pieces.push(new Blob([bytes]));
    size += bytes.length;
  });
  const store: WorldStore = {
    name: "the zip",
    read: () => undefined,
    remove: () => undefined,
    write(key, bytes) {
      if (++files > ZIP_FILES || size + bytes.length > ZIP_BYTES)
        throw new Error("a zip holds up to 65,535 files and 4 GB. Export a world archive instead");
      // Tiles are compressed already.
      const entry = new ZipPassThrough(`${folder}/${key}`);
      zip.add(entry);
      entry.push(bytes, true);
    },
  };
  await writeWorld(terrain, store, options);
  zip.end();
  return new Blob(pieces);
}

/** An open world's files are only copied, so that needs no worker. */
export async function packWorld(
  { terrain, stem, container }: PackRequest,
  progress: Progress,
  signal?: AbortSignal,
): Promise<Exported> {
  const [folder, options] = [
    `${stem.replace(/[/\\]/g, "_")}.world`,
    { signal, onProgress: inSteps(progress) },
  ];
  const file = await (container === "zip" ? zipOf(terrain, folder, options) : archiveOf(terrain, options));
  return { name: `${folder}.${container === "zip" ? "zip" : "pmtiles"}`, file, zipped: [], notes: [] };
}
