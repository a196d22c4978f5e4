/** A tiled terrain as one heightfield. */
import type { Descriptor } from "../../../glue/descriptor/types.js";
import { Mosaic } from "../../../glue/grid/tiles.js";
import type { SurfaceLayer } from "../../../glue/mesh/surface-types.js";
import { abortable } from "../../../glue/runtime/abort.js";
import { callback, flag, object, knownOptions, refuse } from "../../../glue/runtime/checks.js";
import { noteOf, TerraneError } from "../../../glue/runtime/error.js";
import type { Heightfield, Note, Rect } from "../../../glue/runtime/types.js";
import { SOURCE_OPTIONS, statusOf, type TileSourceOptions } from "../supply.js";
import { noteMissing, TileSource, type TileSamples } from "./source.js";

/** Options of `loadHeightfield`. */
export interface StitchOptions extends TileSourceOptions {
  /** The chunks to take, both ends included. Default: all. */
  region?: Rect;
  /** Takes a tile that cannot be decoded as missing, with the note `tile_damaged`, and not as an error. */
  skipDamaged?: boolean;
  /** Called after each tile. */
  onProgress?: (done: number, total: number) => void;
}

/** With the descriptor's layers and splat tiles, if it has layers. */
export type StitchedTerrain = Heightfield & { surface?: { layers: SurfaceLayer[]; weights?: Uint8Array } };

function checkRegion(region: Rect | undefined, { gridSize: [columns, rows] }: Descriptor): Rect {
  if (region === undefined) return { x0: 0, z0: 0, x1: columns - 1, z1: rows - 1 };
  const { x0, z0, x1, z1 } = object(region, "region");
  for (const [key, value] of Object.entries({ x0, z0, x1, z1 }))
    if (!Number.isSafeInteger(value)) refuse(value, `region.${key}`, "a whole number");
  if (x0 >= 0 && z0 >= 0 && x0 <= x1 && z0 <= z1 && x1 < columns && z1 < rows) return { x0, z0, x1, z1 };
  throw new TerraneError(
    "out_of_range",
    `must hold chunks within x 0..${columns - 1} and z 0..${rows - 1}, but covers x ${x0}..${x1} and z ${z0}..${z1}.`,
    { option: "region" },
  );
}

/** Keeps the first note of each code, and counts the rest. */
class FoldedNotes {
  readonly #byCode = new Map<string, { first: Note; count: number }>();

  readonly add = (note: Note): void => {
    const folded = this.#byCode.get(note.code) ?? { first: note, count: 0 };
    folded.count++;
    this.#byCode.set(note.code, folded);
  };

  get notes(): Note[] {
    return [...this.#byCode.values()].map(({ first, count }) => {
      const { code, message, reason = message } = first;
      return count > 1 ? noteOf(code, `${reason} The same goes for ${count - 1} more.`, first) : first;
    });
  }
}

/** Row by row, whatever order they arrive in, so that the result does not depend on the network. */
async function* tilesOf(
  source: TileSource,
  { x0, z0, x1, z1 }: Rect,
  signal: AbortSignal,
): AsyncGenerator<[x: number, z: number, TileSamples | TerraneError]> {
  const columns = x1 - x0 + 1;
  const total = columns * (z1 - z0 + 1);
  const ahead = 2 * source.descriptor.streaming.maxConcurrentLoads + 4 * source.pool.workers;
  const running = new Set<AbortController>();
  const start = async (i: number): Promise<[number, number, TileSamples | TerraneError]> => {
    const [x, z, request] = [x0 + (i % columns), z0 + Math.floor(i / columns), new AbortController()];
    running.add(request);
    try {
      return [x, z, await source.load(x, z, request.signal)];
    } catch (error) {
      request.abort();
      return [x, z, error as TerraneError];
    } finally {
      running.delete(request);
    }
  };
  const pending = Array.from({ length: Math.min(ahead, total) }, (_, i) => start(i));
  try {
    for (let next = pending.length, first; (first = pending.shift()); next++) {
      yield await abortable(first, signal);
      if (next < total) pending.push(start(next));
    }
  } finally {
    for (const request of running) request.abort();
  }
}

async function stitch(
  source: TileSource,
  options: StitchOptions,
  onNote: (note: Note) => void,
): Promise<StitchedTerrain> {
  const { descriptor, grid, hasSplats } = source;
  const { signal = new AbortController().signal, onProgress } = options;
  const region = checkRegion(options.region, descriptor);
  source.expect(region);
  const [columns, rows] = [region.x1 - region.x0 + 1, region.z1 - region.z0 + 1];
  const mosaic = new Mosaic(grid, columns, rows, hasSplats);
  const field: StitchedTerrain = mosaic.field;
  const noteLack = (code: Note["code"], error: TerraneError, outcome: string): void => {
    const isSkipped = options.skipDamaged && statusOf(error) === "invalid";
    onNote(
      isSkipped
        ? noteOf("tile_damaged", `${error.reason ?? error.message} ${outcome}`, { file: error.file })
        : noteMissing(code, error, outcome),
    );
  };
  let [done, found] = [0, 0];
  for await (const [x, z, tile] of tilesOf(source, region, signal)) {
    if (tile instanceof TerraneError) {
      noteLack("tile_missing", tile, "Its chunk is a hole.");
    } else {
      const splat = tile.splat instanceof TerraneError ? null : tile.splat;
      if (tile.splat instanceof TerraneError) noteLack("splat_missing", tile.splat, "Its weights are 0.");
      const step = mosaic.add(x - region.x0, z - region.z0, tile.heights, splat);
      if (step > 0) {
        const message = `Tile (${x}, ${z}) differs from a neighbour by up to ${Number(step.toPrecision(3))} m on their border, where its own heights were kept.`;
        onNote({ code: "borders_differ", message });
      }
      found++;
    }
    done++;
    onProgress?.(done, columns * rows);
  }
  if (found === 0) {
    const first = source.nameOf("height", region.x0, region.z0);
    throw new TerraneError(
      "not_found",
      `None of the terrain's ${done} tiles ${options.skipDamaged ? "can be read" : "is there"}. The first is ${first}.`,
    );
  }
  if (found === done) delete field.holes;
  const { origin, layers } = descriptor;
  field.origin = [origin[0] + region.x0 * grid.size, origin[1] + region.z0 * grid.size];
  const { weights } = mosaic;
  if (layers.length > 0) field.surface = weights ? { layers, weights } : { layers };
  return field;
}

/**
 * Reads a molen/terrain@2 terrain into one heightfield, which answers as its stream does. A tile that is not there
 * becomes a hole, with a note; any other failure is an error. It calls `init()` if that has not been done.
 * @param urlOrPath In Node, also the path of the descriptor, or of a folder that holds `terrain.json`.
 */
export async function loadHeightfield(
  urlOrPath: string | URL,
  options: StitchOptions = {},
): Promise<StitchedTerrain> {
  const {
    onNote,
    onProgress,
    skipDamaged = false,
  } = knownOptions(options, [...SOURCE_OPTIONS, "region", "skipDamaged", "onProgress"]);
  flag(skipDamaged, "skipDamaged");
  if (onProgress !== undefined) callback(onProgress, "onProgress");
  const source = await TileSource.open(urlOrPath, options);
  const notes = new FoldedNotes();
  source.onNote = notes.add;
  try {
    const field = await stitch(source, options, notes.add);
    for (const note of notes.notes) onNote?.(note);
    return field;
  } finally {
    source.dispose();
  }
}
