/** Writes the file of an export. It runs in a worker. */
import { zipSync } from "fflate";
import {
  packTerrain,
  tileTerrain,
  toGlb,
  writeHeightmap,
  type Note,
  type Surface,
  type TerrainAsset,
} from "terrane";
import { ENGINES, fitEngine, type EngineName } from "terrane/presets";

export type Encoding =
  | { format: "terrane" }
  | { format: "png" | "r16"; engine?: EngineName; fill?: number }
  | {
      format: "glb";
      maxError: number;
      layers: "baked" | "instanced";
      /** In place of the asset's. */
      surface?: Surface;
    }
  | { format: "tiles"; tileResolution?: number; fit: "pad" | "resample"; fill?: number };

export interface ExportRequest {
  asset: TerrainAsset;
  name: string;
  encoding: Encoding;
}

export interface Exported {
  file: Uint8Array<ArrayBuffer>;
  /** An extension to use in place of the format's own, where an engine takes only another. */
  extension?: string;
  notes: Note[];
  /** What to type into an engine's importer. */
  importer?: { title: string; settings: string[][] };
}

export function encode({ asset, name, encoding }: ExportRequest): Exported {
  const notes: Note[] = [];
  const onNote = (note: Note): void => void notes.push(note);
  switch (encoding.format) {
    case "terrane":
      return { file: packTerrain(asset), notes };
    case "glb": {
      const { maxError, layers, surface = asset.surface } = encoding;
      const mesh = maxError === 0 ? {} : ({ maxError, method: "fewest" } as const);
      return { file: toGlb({ ...asset, surface }, { ...mesh, layers, onNote }), notes };
    }
    case "tiles": {
      const { tileResolution, fit, fill } = encoding;
      const tiles = tileTerrain(asset, { name, tileResolution, fit, fill, onNote });
      const files = Object.fromEntries(Array.from(tiles, (tile) => [tile.path, tile.bytes()]));
      // PNG is compressed already.
      return { file: zipSync(files, { level: 0 }), notes };
    }
    default: {
      const fit = encoding.engine && fitEngine(asset, encoding.engine, { onNote });
      const file = writeHeightmap(fit?.asset ?? asset, {
        format: encoding.format,
        fill: encoding.fill,
        onNote,
      });
      const taken = encoding.engine && ENGINES[encoding.engine].extensions;
      const extension = taken?.includes(`.${encoding.format}`) ? undefined : taken?.[0];
      return { file, extension, notes, importer: fit && { title: fit.importer, settings: fit.settings } };
    }
  }
}
