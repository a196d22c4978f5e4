/** Brushes as they cross. exports/terrane/edit.c is the other half. */
import { TRN_BLENDS, TRN_BRUSH_NUMBERS, TRN_TOOLS, TRN_WETNESSES } from "../generated/lists.js";
import { rolesArg, SURFACE_RULES } from "../mesh/surface-rules.js";
import {
  choice,
  finite,
  indexAmong,
  integer,
  list,
  numbers,
  object,
  knownOptions,
  refuse,
  seedText,
} from "../runtime/checks.js";
import { locating } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import { fieldArgs, pairArgs } from "../runtime/values.js";
import type { MapName } from "./maps.js";
import type { BrushImage, EditableTerrain, EditRules, Tool, ToolName } from "./types.js";

/** Each tool's own settings, and the map that it paints. */
const TOOLS: Record<(typeof TRN_TOOLS)[number], [settings: string[], map?: MapName]> = {
  raise: [[]],
  lower: [[]],
  noise: [["size", "octaves"]],
  stamp: [["mode", "level"]],
  flatten: [["mode", "level"]],
  ramp: [["mode", "level", "from", "fromLevel"]],
  terrace: [["step", "sharpness"]],
  smooth: [["reach"]],
  thermal: [["talusDegrees"]],
  erode: [["droplets"]],
  color: [["color"], "colors"],
  weights: [["layer"], "weights"],
  biome: [["biome"], "biome"],
  water: [["level"], "water"],
  dry: [[]],
  hole: [[], "holes"],
  fill: [[]],
  scatter: [["layer", "gap", "scale", "yaw", "color", "variation", "align", "offset"]],
  erase: [["layer"]],
};

const COMMON = ["tool", "strength", "where", "image", "seed"];
const SHAPE = ["x", "z", "radius", "falloff", "pressure", "spacing", "shape", "rotation", "jump"];
const BRUSH_OPTIONS = /* @__PURE__ */ Array.from(/* @__PURE__ */ new Set(TRN_BRUSH_NUMBERS));
const BOUNDS = ["heightMin", "heightMax", "slopeMin", "slopeMax"] as const;
/** What every tool but the stamp calls the first three of `TRN_BLENDS`. */
const MODES = ["both", "raise", "lower"];

/** The layers that can be painted without `weightLayers`. */
const SLOTS = 4;

export function namesOf(layers: readonly { name: string }[] | undefined): string[] {
  return (layers ?? []).map((layer) => layer.name);
}

/** Unpainted ground has index 0, so that must have a name. */
export function biomeNamesOf(asset: EditableTerrain): string[] {
  return asset.biomeNames?.length ? [...asset.biomeNames] : ["none"];
}

function indexArg(
  asset: EditableTerrain,
  { tool, layer, biome }: Record<string, unknown>,
  needs: Needs,
): number {
  if (tool === "biome") {
    const names = (needs.biomeNames = biomeNamesOf(asset));
    if (typeof biome === "string" && !names.includes(biome)) names.push(biome);
    return indexAmong(biome, "biome", names);
  }
  if (tool === "weights") {
    const names = namesOf(asset.surface?.layers);
    if (names.length === 0)
      refuse(asset.surface, "To paint weights, the terrain's surface", "one with layers");
    const index = layer === null ? -1 : indexAmong(layer, "layer", names);
    // The soft edge of any paint keeps what the base and the bands showed there.
    const later = asset.surface?.layers.slice(SLOTS) ?? [];
    if (index >= SLOTS || later.some(({ paintOnly }) => !paintOnly)) needs.maps.push("weightLayers");
    return index;
  }
  if (tool === "erase" && layer === undefined) return -1;
  return tool === "erase" || tool === "scatter" ? indexAmong(layer, "layer", namesOf(asset.layers)) : 0;
}

function biomesArg(asset: EditableTerrain, biomes: EditRules["biomes"]): Uint8Array | null {
  if (biomes === undefined) return null;
  const [wanted, names] = [new Uint8Array(256), biomeNamesOf(asset)];
  for (const biome of list(biomes, "where.biomes")) wanted[indexAmong(biome, "where.biomes", names)] = 1;
  return wanted;
}

function imageArgs(image: BrushImage | undefined, required: boolean): Argument[] {
  if (image === undefined && !required) return [false];
  const { resolution, resolutionZ, heights, holes } = object(image as BrushImage, "image");
  return locating(
    () => [true, ...fieldArgs({ resolution, resolutionZ, heights, holes, size: 1, height: 1 })],
    ({ option }) => ({ option: option && `image.${option}` }),
  );
}

/** What work needs the terrain to have first. */
export interface Needs {
  maps: MapName[];
  biomeNames?: string[];
}

/** A checked tool, which later changes to the caller's object do not reach. */
export interface Prepared {
  tool: ToolName;
  args: Argument[];
  needs: Needs;
  hasImage: boolean;
  /** Whether its rules name surface layers. */
  readsPaint: boolean;
  /** To be called at once. What it returns prepares the tool anew, after a patch may have moved its layer or biome. */
  keep(): () => Prepared;
}

/** The settings with names for their layer and their biomes, unless a name is not the only one of its kind. */
function byName(asset: EditableTerrain, settings: Record<string, unknown>, rules: EditRules): Tool {
  const name = (value: unknown, names: string[]): unknown => {
    const own = names[value as number];
    return typeof value === "number" && names.filter((each) => each === own).length === 1 ? own : value;
  };
  const copy = Object.entries(settings).map(([key, value]) => {
    if (key === "layer")
      return [key, name(value, namesOf(settings.tool === "weights" ? asset.surface?.layers : asset.layers))];
    if (key === "biome") return [key, name(value, biomeNamesOf(asset))];
    return [key, Array.isArray(value) ? [...(value as unknown[])] : value];
  });
  const biomes = rules.biomes?.map((biome) => name(biome, biomeNamesOf(asset)));
  const [on, notOn] = SURFACE_RULES.map((key) =>
    rules[key]?.map((layer) => name(layer, namesOf(asset.surface?.layers))),
  );
  return { ...Object.fromEntries(copy), where: { ...rules, biomes, on, notOn } } as Tool;
}

/** @param ground Has the terrain, and the position of its centre in the metres that the brush is given in. */
export function prepare(
  ground: { readonly terrain: EditableTerrain; readonly center: readonly [number, number] },
  given: Tool,
  shaped: boolean,
): Prepared {
  const { terrain: asset, center } = ground;
  const { tool, where = {}, image, seed = 0 } = object(given, shaped ? "brush" : "tool");
  const kind = choice(tool, "tool", TRN_TOOLS);
  const [own, map] = TOOLS[tool];
  const settings = knownOptions(given as unknown as Record<string, unknown>, [
    ...COMMON,
    ...own,
    ...(shaped ? SHAPE : []),
  ]);
  const rules = knownOptions(object(where, "where"), [...BOUNDS, ...SURFACE_RULES, "biomes", "ground"]);
  const required = [
    ...(shaped ? ["x", "z", "radius"] : []),
    tool === "scatter" ? "gap" : tool === "color" ? tool : "",
  ];
  /** The core takes NaN for a default. */
  const read = (
    key: string,
    length: number,
    check: (value: unknown, key: string) => number | number[],
  ): number[] =>
    settings[key] === undefined && !required.includes(key)
      ? Array<number>(length).fill(NaN)
      : [check(settings[key], key)].flat();
  /** An option that has several numbers is in the core's list once for each. */
  const numbersOf = (key: (typeof BRUSH_OPTIONS)[number]): number[] => {
    switch (key) {
      case "heightMin":
      case "heightMax":
      case "slopeMin":
      case "slopeMax":
        return [rules[key] === undefined ? NaN : finite(rules[key], `where.${key}`)];
      case "x":
      case "z":
        return read(key, 1, (value) => finite(value, key) - center[key === "x" ? 0 : 1]);
      case "from":
        return read(key, 2, (value) =>
          numbers(value, key, 2).map((metres, axis) => metres - (center[axis] as number)),
        );
      case "color":
        return read(key, 3, (value) => numbers(value, key, 3));
      case "scale":
      case "yaw":
        return read(key, 2, (value) => pairArgs(value, key, finite));
      default:
        return read(key, 1, key === "octaves" || key === "droplets" ? integer : finite);
    }
  };
  const needs: Needs = { maps: map ? [map] : [] };
  const roles = rolesArg(asset.surface, rules);
  const args = [
    kind,
    ...BRUSH_OPTIONS.flatMap(numbersOf),
    ...read("mode", 1, (value, key) => choice(value, key, tool === "stamp" ? TRN_BLENDS : MODES)),
    rules.ground === undefined ? NaN : choice(rules.ground, "where.ground", TRN_WETNESSES),
    ...read("shape", 1, (value, key) => choice(value, key, ["round", "square"])),
    indexArg(asset, settings, needs),
    biomesArg(asset, rules.biomes),
    roles,
    seedText(seed),
    ...imageArgs(image, tool === "stamp"),
  ];
  const keep = (): (() => Prepared) => {
    const named = byName(asset, settings, rules);
    return () => prepare(ground, named, shaped);
  };
  return { tool, args, needs, hasImage: image !== undefined, readsPaint: roles !== null, keep };
}
