/** Ground cover, which is made for a box and never stored. See terrane/cover.h. */
import { checkCover, type CoverRules } from "../asset/cover-rules.js";
import { readPlaced, type PlacedInstances } from "../asset/placed.js";
import type { TerrainAsset, TerrainLayer } from "../asset/types.js";
import type { EditableTerrain, EditableWorld } from "../edit/types.js";
import { TRN_COVER_SETTINGS } from "../generated/lists.js";
import { rolesArg } from "../mesh/surface-rules.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { checkBox, type Box } from "../runtime/boxes.js";
import { finite, indexAmong, knownOptions, list, object, optionalArray, refusal } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { areaOf, hasCells, overlapOf, rowsOf, widened, widthOf } from "../runtime/rects.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs, pairArgs, settingArgs } from "../runtime/values.js";
import { samplesUnder, spacing } from "../world/grid.js";
import { linkOf } from "../world/link.js";
import { blankMap, copyGround, WORLD_MAPS } from "../world/maps.js";
import { missingLeaf, residentLeaves, type ResidentTiles } from "../world/resident.js";
import type { WorldMaps } from "../world/types.js";
import { call } from "./module.js";

/** Options of `coverInstances`. */
export interface CoverOptions {
  /** 0 to 1. Only the instances whose rank is at most this are made, at that share of the cost. Default: 1. */
  share?: number;
  /** An earlier result. Its buffers are reused where they have room, which overwrites it. */
  into?: Partial<PlacedInstances>;
}

type Ground = Heightfield & Partial<Pick<TerrainAsset, "biome" | "water" | "seaLevel" | "surface">>;
type Named = Partial<Pick<TerrainAsset, "layers" | "biomeNames" | "surface">>;

/** As in the core. */
const MOST_SAMPLES = 2 ** 23;

function groundArgs(ground: Ground): Argument[] {
  return [
    ...fieldArgs(ground),
    optionalArray(ground.biome, "biome", Uint8Array),
    optionalArray(ground.water, "water", Float32Array),
    finite(ground.seaLevel ?? -1, "seaLevel"),
    ...surfaceArgs(ground.surface),
  ];
}

function assetArgs(asset: Ground): Argument[] {
  const args = groundArgs(asset);
  const { resolution, resolutionZ = resolution, size, sizeZ = size, origin } = asset;
  const corner = origin ?? [-size / 2, -sizeZ / 2];
  return [...args, ...corner, size / (resolution - 1), sizeZ / (resolutionZ - 1), 0, 0, false];
}

/** A copy of the samples round a box; null if some are not in memory. */
function windowArgs(tiles: ResidentTiles, box: Box): Argument[] | null {
  const { grid, shared, extent } = tiles;
  const under = overlapOf(widened(samplesUnder(grid, box), 1), extent);
  if (areaOf(under) > MOST_SAMPLES)
    throw refusal("limit_exceeded", "box", `may have ${MOST_SAMPLES} samples, but has ${areaOf(under)}.`);
  const isOnWorld = hasCells(under);
  if (isOnWorld && missingLeaf(tiles, under)) return null;
  const rect = isOnWorld ? under : { x0: 0, z0: 0, x1: 1, z1: 1 };
  const maps = { heights: blankMap("heights", rect), holes: blankMap("holes", rect).fill(1) };
  const names = WORLD_MAPS.filter((name) => name !== "colors");
  for (const leaf of isOnWorld ? residentLeaves(tiles, rect) : [])
    copyGround(grid, leaf, { rect, maps }, names);
  const { heights, holes, biome, water, ...paint } = maps as typeof maps & Pick<WorldMaps, "biome" | "water">;
  const [steps, resolution, resolutionZ] = [spacing(grid), widthOf(rect), rowsOf(rect)];
  const window = {
    ...{ resolution, resolutionZ, size: steps[0] * (resolution - 1), sizeZ: steps[1] * (resolutionZ - 1) },
    ...{ base: grid.base, height: grid.height, heights, holes, biome, water, seaLevel: shared.seaLevel },
    surface: shared.surface && { layers: shared.surface.layers, ...paint },
  };
  return [...groundArgs(window), ...grid.origin, ...steps, rect.x0, rect.z0, true];
}

function rulesArgs({ biomeNames = [], surface }: Named, rules: CoverRules, layer: string): Argument[] {
  const { where = {}, scale, color = [NaN, NaN, NaN], seed = 0 } = rules;
  const { biomes, ground = "dry" } = where;
  // The rules outlast the names in them.
  const [layers, names] = [list(surface?.layers ?? [], "surface.layers"), list(biomeNames, "biomeNames")];
  const known = (each: string | number): boolean =>
    layers.some(({ name }, index) => each === name || each === index);
  const isWanted = (_: unknown, index: number): number =>
    Number(biomes?.some((each) => each === index || each === (names[index] ?? (index ? index : "none"))));
  return [
    ...settingArgs(TRN_COVER_SETTINGS, { ...rules, ...where }),
    ...(scale === undefined ? [NaN, NaN] : pairArgs(scale, "scale", finite)),
    ...color,
    ground !== "wet",
    ground !== "dry",
    biomes ? Uint8Array.from({ length: 256 }, isWanted) : null,
    rolesArg(surface, { on: where.on?.filter(known), notOn: where.notOn?.filter(known) }),
    `${seed} ${layer}`,
  ];
}

/**
 * The instances of a cover layer within a box, by rising rank. They depend only on the layer's rules and on the ground under
 * each, so boxes agree where they overlap. Null while a world's leaves under the box are not all in memory.
 * @param layer Its index or its name.
 * @param box Without its east and south edges, in the metres of a query: an asset lies at its `origin`, or else is centred.
 */
export function coverInstances(
  terrain: EditableTerrain,
  layer: number | string,
  box: readonly [x0: number, z0: number, x1: number, z1: number],
  options?: CoverOptions,
): PlacedInstances;
/** The same on a world. */
export function coverInstances(
  terrain: EditableTerrain | EditableWorld,
  layer: number | string,
  box: readonly [x0: number, z0: number, x1: number, z1: number],
  options?: CoverOptions,
): PlacedInstances | null;
export function coverInstances(
  terrain: EditableTerrain | EditableWorld,
  layer: number | string,
  box: Box,
  options: CoverOptions = {},
): PlacedInstances | null {
  const { share = 1, into = {} } = knownOptions(options, ["share", "into"]);
  const tiles = linkOf(object(terrain, "terrain"))?.tiles;
  const named = tiles?.shared ?? (terrain as Named);
  const layers = list(named.layers ?? [], "layers");
  const names = layers.map((each, i) => object(each, `layers[${i}]`).name);
  const index = indexAmong(layer, "layer", names);
  const { name, cover } = layers[index] as TerrainLayer;
  if (!cover) throw refusal("invalid_argument", "layer", `must have cover rules, but "${name}" has none.`);
  const area = checkBox(box, "box");
  const rest = [
    ...area,
    finite(share, "share"),
    optionalArray(object(into, "into").places, "into.places", Float32Array),
    optionalArray(into.attr, "into.attr", Uint8Array),
  ];
  const ground = tiles ? windowArgs(tiles, area) : assetArgs(terrain as Ground);
  if (!ground) return null;
  const rules = rulesArgs(named, checkCover(cover, `layers[${index}].cover`), name);
  return readPlaced(call("cover_make", [...ground, ...rules, ...rest]));
}
