/** Writes the file of an export. It runs in a worker. */
import { zipSync } from "fflate";
import {
  writeTerrain,
  type Note,
  type TerrainAsset,
  type WriteTerrainOptions,
  type WrittenTerrain,
} from "terrane";

export interface ExportRequest {
  asset: TerrainAsset;
  /** With the extension that chooses the format. */
  name: string;
  options: WriteTerrainOptions;
}

export interface Exported extends Pick<WrittenTerrain, "importer"> {
  name: string;
  file: Blob;
  /** The names of the files that were zipped, if there were several. */
  zipped: string[];
  notes: Note[];
}

export async function encode({ asset, name, options }: ExportRequest): Promise<Exported> {
  const notes: Note[] = [];
  const { files, importer } = await writeTerrain(asset, name, {
    ...options,
    onNote: (note) => notes.push(note),
  });
  const [first] = files;
  if (first && files.length === 1)
    return { name, file: new Blob([first.bytes]), zipped: [], notes, importer };
  // A browser asks before it saves a second file. Most of these are compressed already.
  const entries = files.map((file) => [file.name.replace(/[/\\]/g, "_"), file.bytes] as const);
  const file = new Blob([zipSync(Object.fromEntries(entries), { level: 0 })]);
  return {
    name: name.replace(/\.\w+$/, ".zip"),
    file,
    zipped: entries.map(([each]) => each),
    notes,
    importer,
  };
}
