/** Joins tiles into one heightfield. The library fails at a damaged tile, so each that it names is hidden from its next try. */
import {
  loadHeightfield,
  loadPyramid,
  openPyramidSource,
  TerraneError,
  type FetchLike,
  type Heightfield,
  type Note,
  type PyramidOptions,
  type Rect,
} from "terrane";
import { tileWorkers } from "../jobs/tile-workers.js";
import { withFiles, type Source } from "./source.js";

const NAMED_TILES = 5;
/** Stands for a pyramid's tiles wherever they are, since one in an archive is no file that could be hidden. */
const TILES = "https://tiles.invalid/";

export interface Stitched {
  field: Heightfield;
  notes: Note[];
}

/** @param fate What becomes of the ground of a tile that is missing or damaged. */
async function roundDamage(
  fate: string,
  load: (damaged: ReadonlySet<string>, onNote: (note: Note) => void) => Promise<Heightfield>,
  nameOf = (file: string): string => file,
): Promise<Stitched> {
  const damaged = new Set<string>();
  for (;;) {
    const notes: Note[] = [];
    try {
      const field = await load(damaged, (note) => notes.push(note));
      if (damaged.size === 0) return { field, notes };
      const names =
        [...damaged].slice(0, NAMED_TILES).join(", ") + (damaged.size > NAMED_TILES ? " and more" : "");
      const message = `These tiles are damaged: ${names}. Where a tile is damaged or missing, ${fate}.`;
      return {
        field,
        notes: [{ code: "tile_damaged", message }, ...notes.filter(({ code }) => code !== "tile_missing")],
      };
    } catch (error) {
      const isDamage = error instanceof TerraneError && !["network_error", "not_found"].includes(error.code);
      if (!isDamage || !error.file || damaged.has(nameOf(error.file))) throw error;
      damaged.add(nameOf(error.file));
    }
  }
}

export function stitchGrid(source: Source, region: Rect, signal: AbortSignal): Promise<Stitched> {
  return roundDamage("the copy has a hole", async (damaged, onNote) => {
    const { url, fetch } = await withFiles(source, new Map([...damaged].map((name) => [name, undefined])));
    return loadHeightfield(url, { fetch, signal, region, onNote, ...tileWorkers() });
  });
}

export async function stitchPyramid(
  source: Source,
  given: PyramidOptions,
  signal: AbortSignal,
): Promise<Stitched> {
  const options = { ...given, fetch: source.fetch, signal };
  const tiles = await openPyramidSource(source.url, options);
  const tileAt = (url: string): { z: number; x: number; y: number } => {
    const [z = 0, x = 0, y = 0] = url.slice(TILES.length).split("/").map(Number);
    return { z, x, y };
  };
  const nameOf = (file: string): string => (file.startsWith(TILES) ? tiles.nameOf(tileAt(file)) : file);
  const load: Parameters<typeof roundDamage>[1] = (damaged, onNote) => {
    if (damaged.size === 0) return loadPyramid(source.url, { ...options, onNote, ...tileWorkers() });
    const fetch: FetchLike = async (url) => {
      const bytes = damaged.has(nameOf(url)) ? null : await tiles.read(tileAt(url));
      return new Response(bytes as BodyInit | null, { status: bytes ? 200 : 404 });
    };
    const { encoding, min, max, minZoom, maxZoom } = tiles.info;
    const stated = { encoding, min, max, minZoom, maxZoom, scheme: "xyz" } as const;
    return loadPyramid(`${TILES}{z}/{x}/{y}`, { ...options, ...stated, fetch, onNote, ...tileWorkers() });
  };
  return roundDamage("a lower zoom stands in for it, or else the copy has a hole", load, nameOf).finally(
    () => {
      tiles.dispose();
    },
  );
}
