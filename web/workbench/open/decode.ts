/** Reads a file of any format as an asset. */
import {
  detectFormat,
  makeTerrainAsset,
  readHeightmap,
  terrainFromJson,
  unpackTerrain,
  type Note,
  type ReadHeightmapOptions,
  type TerrainAsset,
} from "terrane";
import type { ReadGeoTiffOptions } from "terrane/geotiff";

export interface Encoded {
  name: string;
  bytes: ArrayBuffer;
  options: ReadHeightmapOptions;
}

export interface Made {
  asset: TerrainAsset;
  notes: Note[];
  /** Whether import options apply to the file. */
  isHeightmap: boolean;
}

async function read({ name, bytes, options }: Encoded): Promise<Made> {
  const notes: Note[] = [];
  // A damaged file is best explained by the reader that its name points to.
  const format = detectFormat(bytes, { name }) ?? /\.(terrane|json)$/i.exec(name)?.[1]?.toLowerCase();
  if (format === "terrane" || format === "json")
    return { asset: (format === "json" ? terrainFromJson : unpackTerrain)(bytes), notes, isHeightmap: false };
  const settings = { ...options, name, onNote: (note: Note) => notes.push(note) };
  const field =
    format === "tiff"
      ? await (await import("terrane/geotiff")).readGeoTiff(bytes, settings as ReadGeoTiffOptions)
      : readHeightmap(bytes, settings);
  return { asset: makeTerrainAsset(field), notes, isHeightmap: true };
}

export function decode(file: Encoded): Promise<Made> {
  return read(file).catch((error: unknown) => {
    // The title over the message names the file.
    if (error instanceof Error) error.message = error.message.replace(`${file.name}: `, "");
    throw error;
  });
}
