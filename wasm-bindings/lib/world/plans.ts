/** What a new world is made from: its grid, what its tiles share, and the way to each leaf. */
import type { TerrainAsset, TerrainLayer } from "../../glue/asset/types.js";
import { LAYER_KEYS } from "../../glue/asset/values.js";
import { defaultChunkRes } from "../../glue/mesh/chunks.js";
import { surfaceArgs } from "../../glue/mesh/surface-values.js";
import { generateJob, type GenerateOptions } from "../../glue/noise.js";
import {
  callback,
  finite,
  integer,
  knownOptions,
  list,
  object,
  positive,
  refusal,
  refuse,
} from "../../glue/runtime/checks.js";
import { locating, within } from "../../glue/runtime/error.js";
import { widened, overlapOf } from "../../glue/runtime/rects.js";
import type { Heightfield, Rect } from "../../glue/runtime/types.js";
import {
  checkAsset,
  checkWorldGrid,
  cutLayer,
  PLANTING_OPTIONS,
  plantingOf,
  type LeafRules,
} from "../../glue/world/assets.js";
import { sharedOf } from "../../glue/world/files.js";
import { homeRect } from "../../glue/world/grid.js";
import { blankMap, copyMaps, groundOf, windowOf, WORLD_MAPS } from "../../glue/world/maps.js";
import type { TileSummary, WorldGrid, WorldMapName, WorldShared, WorldTile } from "../../glue/world/types.js";
import { TerrainSource } from "../source/source.js";
import type { Pool } from "../workers/pool.js";
import type { WorldRecipe, WriteWorldOptions } from "./types.js";
import { growOnLeaf } from "./vegetation.js";

export interface Plan extends LeafRules {
  grid: WorldGrid;
  maps: WorldMapName[];
  shared: WorldShared;
  /** The samples along the widest strip of a source, if it has strips. */
  stripWidth?: number;
  /** Fills a blank leaf. */
  fill(leaf: WorldTile, signal: AbortSignal): Promise<void> | void;
  /** For heights whose range is known only once all have been seen: the final grid and sea level. */
  finish?(all: TileSummary): { grid: WorldGrid; seaLevel: number };
}

const TOP_CODE = 65535;
/** Every world has all 24 bits, since headroom that is not used costs nothing. */
const CODES = 2 ** 23;
/** Leaves one whole range of headroom above. */
const MOST_PARTS = 64;
const DEFAULT_RESOLUTION = 513;
const DEFAULT_CHUNK_RES = 129;
/** Metres between two positions of an instance, at most, unless cells are over 16 km wide. */
const POSITION_STEP = 0.001;

type Shape = Omit<Heightfield, "heights">;

function gridOf(shape: Shape, steps: number, { tileCells = 256 }: WriteWorldOptions): WorldGrid {
  if (![64, 128, 256].includes(integer(tileCells, "tileCells")))
    refuse(tileCells, "tileCells", "64, 128 or 256");
  const { resolution, resolutionZ, size, sizeZ, base, height, origin, geo, chunkRes } = shape;
  const cells: [number, number] = [resolution - 1, (resolutionZ ?? resolution) - 1];
  const sizes: [number, number] = [size, sizeZ ?? size];
  const fineness = (axis: 0 | 1): number => {
    const wanted = Math.max(sizes[axis] / POSITION_STEP, 64 * cells[axis]) / TOP_CODE;
    return Math.min(Math.ceil(wanted), 256 * cells[axis], 2 ** 30);
  };
  const grid: WorldGrid = {
    tileCells,
    cells,
    size: sizes,
    origin: origin ? [...origin] : [-sizes[0] / 2, -sizes[1] / 2],
    hasOrigin: Boolean(origin),
    chunkRes: chunkRes ?? DEFAULT_CHUNK_RES,
    ...(geo && { geo }),
    base: base ?? 0,
    height,
    steps,
    lowest: -CODES,
    highest: CODES - 1,
    bias: 0,
    fineness: [fineness(0), fineness(1)],
  };
  checkWorldGrid(grid);
  return grid;
}

/** A whole fraction of an asset's own step, so that its codes stay on the lattice. */
function stepsOver(height: number, { precision }: WriteWorldOptions): number {
  const parts = precision === undefined ? 1 : Math.ceil(height / TOP_CODE / positive(precision, "precision"));
  if (parts <= MOST_PARTS) return TOP_CODE * parts;
  const finest = (height / TOP_CODE / MOST_PARTS).toPrecision(3);
  throw refusal(
    "out_of_range",
    "precision",
    `must be above ${finest} m for a range of ${height} m, but is ${precision}.`,
  );
}

const PLAIN_LAYER = { castShadow: true, doubleSided: false, collider: null, fade: 0 };

/** The terrain's shared fields with those of the options, and the rules for its leaves. */
function dressed(
  own: Partial<TerrainAsset>,
  { base, height, lowest, steps }: WorldGrid,
  options: WriteWorldOptions,
  isMetres = false,
): Pick<Plan, "shared" | keyof LeafRules> {
  const { sea, scatter = [], surface } = options;
  const layers = [...(own.layers ?? [])];
  // In an asset any negative level means no sea, and in a world only -1 does.
  const { seaLevel: ownSea = -1 } = own;
  let seaLevel = sea === undefined && ownSea >= 0 ? ownSea : -1;
  if (sea != null && finite(sea, "sea") === sea && !isMetres) {
    seaLevel = (sea - base) / height;
    const bottom = base + (lowest / steps) * height;
    if (sea < bottom || seaLevel > 1)
      throw refusal("out_of_range", "sea", `must be from ${bottom} to ${base + height} m, but is ${sea}.`);
    if (seaLevel === -1) seaLevel += Number.EPSILON;
  }
  if (surface !== undefined) surfaceArgs(knownOptions(object(surface, "surface"), ["layers"]));
  const plantings = list(scatter, "scatter").flatMap((rules, i) =>
    locating(
      () => {
        const { heightMin = sea, cover } = knownOptions(object(rules, "The layer"), [
          ...LAYER_KEYS,
          ...PLANTING_OPTIONS,
        ]);
        const stated = LAYER_KEYS.filter((key) => rules[key] !== undefined).map((key) => [key, rules[key]]);
        const id = layers.push({ ...PLAIN_LAYER, ...Object.fromEntries(stated) } as TerrainLayer) - 1;
        if (cover != null) {
          const stray = PLANTING_OPTIONS.find((key) => rules[key] !== undefined);
          return stray
            ? refuse(rules[stray], stray, "left out for ground cover, which has rules of its own")
            : [];
        }
        // Heights in metres have no normalised sea yet.
        return plantingOf(
          id,
          isMetres && sea != null
            ? { ...rules, heightMin: Math.max(sea, finite(heightMin, "heightMin")) }
            : rules,
          surface ?? own.surface,
        );
      },
      within(`In scatter[${i}]`),
    ),
  );
  const fields = {
    ...own,
    biomeNames: own.biomeNames ?? [],
    layers,
    seaLevel,
    surface: surface ?? own.surface,
  };
  return {
    shared: sharedOf(fields, { layerIds: [...layers.keys()], removedLayers: 0 }),
    isMetres,
    seaLevel,
    plantings,
  };
}

export function assetPlan(asset: Heightfield & Partial<TerrainAsset>, options: WriteWorldOptions): Plan {
  checkAsset(asset);
  const chunkRes =
    asset.chunkRes ?? defaultChunkRes([asset.resolution, asset.resolutionZ ?? asset.resolution]);
  const grid = gridOf({ ...asset, chunkRes }, stepsOver(asset.height, options), options);
  const { weights, weightLayers } = asset.surface ?? {};
  const whole = { rect: homeRect(grid), maps: { ...asset, weights, weightLayers } };
  const layers = (asset.layers ?? []).map((layer, id) => cutLayer(grid, id, layer));
  return {
    grid,
    maps: WORLD_MAPS.filter((name) => whole.maps[name]),
    ...dressed(asset, grid, options),
    fill(leaf) {
      copyMaps(whole, windowOf(grid, leaf), groundOf(grid, leaf));
      leaf.layers = layers.map((on) => on(leaf.x, leaf.z));
    },
  };
}

function fillHeights(grid: WorldGrid, leaf: WorldTile, rect: Rect, heights: Float32Array): void {
  copyMaps({ rect, maps: { heights } }, windowOf(grid, leaf), rect, ["heights"]);
}

export async function recipePlan(
  recipe: WorldRecipe,
  options: WriteWorldOptions,
  pool: Pool,
  signal: AbortSignal,
): Promise<Plan> {
  const landscape = "shape" in recipe ? recipe : undefined;
  const settings: GenerateOptions = landscape
    ? { base: landscape.hasSea ? undefined : 0, ...object(landscape.shape, "shape") }
    : (recipe as GenerateOptions);
  // A corner of it has the generator's defaults for all that was not stated.
  const corner = await pool.perform(
    { ...generateJob(settings, { x0: 0, z0: 0, x1: 1, z1: 1 }), here: true },
    signal,
  );
  const { resolution: stated = DEFAULT_RESOLUTION } = settings;
  const [resolution, resolutionZ] = typeof stated === "number" ? [stated, stated] : stated;
  const grid = gridOf({ ...corner, resolution, resolutionZ }, stepsOver(corner.height, options), options);
  const { seaLevel } = corner;
  const layers = landscape?.layers((share) =>
    Number((grid.base + (seaLevel + share) * grid.height).toFixed(2)),
  );
  const vegetation =
    landscape?.vegetation === undefined ? undefined : object(landscape.vegetation, "vegetation");
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is only checked here
  if (vegetation) callback(vegetation.grow, "vegetation.grow");
  const plan: Plan = {
    grid,
    maps: vegetation ? ["heights", "weights", "weightLayers"] : ["heights"],
    ...dressed(
      {
        seaLevel: landscape?.hasSea === false ? -1 : seaLevel,
        ...(layers && { surface: { layers } }),
        layers: list(vegetation?.layers ?? [], "vegetation.layers").map(
          (layer) => ({ ...PLAIN_LAYER, ...layer }) as TerrainLayer,
        ),
      },
      grid,
      options,
    ),
    async fill(leaf, own) {
      const ground = groundOf(grid, leaf);
      const rect = vegetation ? overlapOf(widened(ground, 1), homeRect(grid)) : ground;
      const heights = landscape?.flat
        ? blankMap("heights", rect).fill(seaLevel)
        : (await pool.perform(generateJob(settings, rect), own)).heights;
      if (landscape?.flat) leaf.heights.fill(seaLevel);
      else copyMaps({ rect, maps: { heights } }, windowOf(grid, leaf), ground, ["heights"]);
      if (vegetation) growOnLeaf(vegetation, plan, leaf, rect, { heights, seaLevel });
    },
  };
  return plan;
}

/** A power of two, so that whole metres lie on the lattice. By default, a slope over one cell is right to a 128th. */
function sourceStep({ resolution, size }: TerrainSource["info"], { precision }: WriteWorldOptions): number {
  const usual = Math.min(Math.max(size / (resolution - 1) / 128, 2 ** -9), 2 ** -6);
  const wanted = precision === undefined ? usual : positive(precision, "precision");
  let step = 2 ** 20;
  while (step > wanted) step /= 2;
  return step;
}

/** The source is read once. Codes count from 0 m in the files, and the manifest then says where the home range starts. */
export function sourcePlan(source: TerrainSource, options: WriteWorldOptions): Plan {
  const step = sourceStep(source.info, options);
  const grid = gridOf({ ...source.info, height: 2 ** 16 * step }, 2 ** 16, options);
  const { sea } = options;
  return {
    grid,
    maps: ["heights"],
    ...dressed({}, grid, options, true),
    stripWidth: source.lentSheets.list.reduce((most, { stripWidth = 0 }) => Math.max(most, stripWidth), 0),
    async fill(leaf, signal) {
      const rect = groundOf(grid, leaf);
      fillHeights(grid, leaf, rect, await TerrainSource.metresOf(source, rect, signal));
    },
    finish({ min, max }) {
      const bias = Math.min(min, Math.floor((sea ?? Infinity) / step));
      const steps = Math.max(
        max - bias,
        Math.ceil((sea ?? -Infinity) / step) - bias,
        Math.ceil(Math.min(1 / step, TOP_CODE)),
      );
      if (steps >= CODES || bias <= -CODES)
        throw refusal(
          "out_of_range",
          "precision",
          `must be coarser than ${step} m for heights from ${bias * step} to ${(bias + steps) * step} m.`,
        );
      const [base, height] = [bias * step, steps * step];
      return {
        grid: { ...grid, base, height, steps, bias },
        seaLevel: sea == null ? -1 : (sea - base) / height,
      };
    },
  };
}
