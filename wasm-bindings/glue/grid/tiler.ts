/** Cutting a terrain into a descriptor and its tiles. */
import { TRN_TILE_FITS } from "../generated/lists.js";
import { fillHoles, type FillOptions } from "../asset/regrid.js";
import type { TerrainAsset } from "../asset/types.js";
import { assetArgs, instancesArgs } from "../asset/values.js";
import { parseDescriptor } from "../descriptor/parse.js";
import type { Descriptor } from "../descriptor/types.js";
import type { Surface } from "../mesh/surface-types.js";
import { call } from "../runtime/call.js";
import { callback, choice, finite, flag, integer, knownOptions, refuse, text } from "../runtime/checks.js";
import type { Heightfield, Note } from "../runtime/types.js";
import { tiledSurface } from "./tiled-surface.js";

/** Options of `tileTerrain`. */
export interface TileOptions extends FillOptions {
  /** Default: `"terrain"`. */
  name?: string;
  /** Samples along a tile's side, 2 to 1025. Default: `chunkRes` or 129, or the grid's longer side if that is less. */
  tileResolution?: number;
  /** Where tiles do not divide the grid: keep the samples and repeat the edge (the default), or take a finer step. */
  fit?: "pad" | "resample";
  /** The descriptor's `collision.enabled`. Default: false. */
  collision?: boolean;
  /** The descriptor's `metersPerUnit`. It scales nothing. Default: left out. */
  metersPerUnit?: number;
}

/** One file of a tile set. */
export interface TileFile {
  /** Relative to the descriptor, with `/` between folders. */
  path: string;
  /** Encodes it, anew at each call, from the terrain's arrays as they then are. */
  bytes(): Uint8Array<ArrayBuffer>;
}

/** Yields the tiles row by row, and then the descriptor as `terrain.json`. It can be iterated again. */
export interface TileSet extends Iterable<TileFile> {
  descriptor: Descriptor;
  /** How many files it yields. */
  count: number;
}

type Terrain = Heightfield & Partial<TerrainAsset>;

const LARGEST_TILE = 1025;
/** How far from the camera tiles are loaded, in samples, if that is from 2 to 12 chunks. */
const REACH = 768;

function defaultResolution({ chunkRes, resolution, resolutionZ }: Heightfield): number {
  const wanted = chunkRes && chunkRes <= LARGEST_TILE ? chunkRes : 129;
  return Math.min(wanted, Math.max(resolution, resolutionZ ?? resolution));
}

function budgets(tileResolution: number, chunkSize: number): Pick<Descriptor, "lod" | "streaming"> {
  const cells = tileResolution - 1;
  const loadRadius = Math.min(Math.max(Math.round(REACH / cells), 2), 12);
  const unloadRadius = loadRadius + 1;
  // A band nearer than one chunk could coarsen the chunk under the camera.
  const distanceBands = [0.25, 0.5, 0.75]
    .map((share) => share * loadRadius)
    .filter((chunks) => chunks >= 1)
    .filter((_, band) => 2 ** (band + 1) <= cells)
    .map((chunks) => Number((chunks * chunkSize).toPrecision(6)));
  // Every chunk whose centre is within the radius lies wholly in this circle.
  const maxResidentTiles = Math.ceil(Math.PI * (unloadRadius + Math.SQRT1_2) ** 2);
  return {
    lod: { levels: distanceBands.length + 1, distanceBands, skirts: true },
    streaming: { loadRadius, unloadRadius, maxConcurrentLoads: 6, maxResidentTiles },
  };
}

function noteLeftOut(terrain: Terrain, onNote: (note: Note) => void): void {
  const parts = Object.entries({
    colours: terrain.colors,
    textures: terrain.surface?.layers.some(({ textures }) => textures),
    biomes: terrain.biome,
    water: terrain.water ?? (terrain.seaLevel ?? -1) >= 0,
    "scattered layers": terrain.layers?.length,
    soil: terrain.soil,
    geo: terrain.geo,
    "extra sections": terrain.extraSections?.length,
  }).flatMap(([name, present]) => (present ? [name] : []));
  if (parts.length === 0) return;
  onNote({
    code: "parts_left_out",
    message: `A tile set cannot hold these, so they were left out: ${parts.join(", ")}.`,
  });
}

/**
 * Plans a `molen/terrain@2` tile set: PNG16 tiles that share their borders, and splat tiles if the surface has weights.
 * Bad input fails here, and no tile is encoded until its bytes are asked for.
 */
export function tileTerrain(terrain: TerrainAsset | Heightfield, options: TileOptions = {}): TileSet {
  const source: Terrain = terrain;
  const asset = assetArgs(source, [Uint8Array], instancesArgs);
  const {
    name = "terrain",
    tileResolution = defaultResolution(source),
    fit = "pad",
    collision = false,
    metersPerUnit,
    fill,
    onNote,
  } = knownOptions(options, [
    "name",
    "tileResolution",
    "fit",
    "collision",
    "metersPerUnit",
    "fill",
    "onNote",
  ]);
  if (text(name, "name") === "") refuse(name, "name", "some text");
  if (metersPerUnit !== undefined && finite(metersPerUnit, "metersPerUnit") <= 0)
    refuse(metersPerUnit, "metersPerUnit", "a number above 0");
  if (onNote !== undefined) callback(onNote, "onNote");
  // A call that fails gives no notes.
  const notes: Note[] = [];
  const keep = { onNote: (note: Note): void => void notes.push(note) };
  const style = [integer(tileResolution, "tileResolution"), choice(fit, "fit", TRN_TILE_FITS)];
  const plan = call("tiling_plan", [...asset, ...style], keep);
  const [[columns, rows], chunkSize, origin, cells] = [plan.pair(), plan.number(), plan.pair(), plan.pair()];

  const min = source.base ?? 0;
  const { layers, weights } = source.surface
    ? tiledSurface(source, source.surface, chunkSize, keep.onNote)
    : ({} as Partial<Surface>);
  const descriptor = parseDescriptor({
    format: "molen/terrain@2",
    name,
    origin,
    chunkSize,
    tileResolution,
    gridSize: [columns, rows],
    metersPerUnit,
    height: { min, max: min + source.height },
    tiles: { heightUrl: "tiles/h_{x}_{z}.png", splatUrl: weights ? "tiles/s_{x}_{z}.png" : undefined },
    layers,
    collision: { enabled: flag(collision, "collision") },
    ...budgets(tileResolution, chunkSize),
  });
  const { heights } = fillHoles(source, { fill, ...keep });
  noteLeftOut(source, keep.onNote);
  for (const note of notes) onNote?.(note);

  const grid = [source.resolution, source.resolutionZ ?? source.resolution, tileResolution, ...cells];
  const tile = (url: string, values: Float32Array | Uint8Array, x: number, z: number): TileFile => ({
    path: url.replace("{x}", String(x)).replace("{z}", String(z)),
    bytes: () => call("tile_write", [values, ...grid, x, z]).array(),
  });
  return {
    descriptor,
    count: columns * rows * (weights ? 2 : 1) + 1,
    *[Symbol.iterator]() {
      const { heightUrl, splatUrl } = descriptor.tiles;
      for (let z = 0; z < rows; z++) {
        for (let x = 0; x < columns; x++) {
          yield tile(heightUrl, heights, x, z);
          if (weights && splatUrl) yield tile(splatUrl, weights, x, z);
        }
      }
      yield {
        path: "terrain.json",
        bytes: () => new TextEncoder().encode(`${JSON.stringify(descriptor, null, 2)}\n`),
      };
    },
  };
}
