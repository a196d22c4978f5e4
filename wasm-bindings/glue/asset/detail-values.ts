/** Textures, and a layer's parts, levels and settings, as they cross. exports/bridge/detail_values.c is the other half. */
import { TRN_DRAWING_SETTINGS, TRN_MATERIAL_FACTORS, TRN_TEXTURE_SLOTS } from "../generated/lists.js";
import type { Surface, SurfaceTextures } from "../mesh/surface-types.js";
import type { Results } from "../runtime/call.js";
import { array, finite, flag, integer, list, numbers, record, refuse, text } from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import { protoArgs, readMesh, stated } from "../runtime/values.js";
import { checkCover, type CoverRules } from "./cover-rules.js";
import { isSameImage } from "./images.js";
import type { LayerDetail, PartMaterial, PrototypeLevel, PrototypePart } from "./types.js";

export const DETAIL_KEYS = ["instanced", "parts", "levels", ...TRN_DRAWING_SETTINGS, "cover"] as const;
/** The factors between the colour and `doubleSided`. */
const PLAIN_FACTORS = /* @__PURE__ */ TRN_MATERIAL_FACTORS.slice(3, -1) as (keyof PartMaterial)[];
const PART_SLOTS = ["color", "normal", "roughness"];

export function listArgs<T>(
  items: readonly T[] | undefined,
  name: string,
  itemArgs: (item: T, name: string) => Argument[],
): Argument[] {
  const checked = list(items ?? [], name);
  return [checked.length, ...checked.flatMap((item, i) => itemArgs(item, `${name}[${i}]`))];
}

/** @param images The table of the asset, which gains those that it lacks. */
function textureSetArgs(
  textures: SurfaceTextures | undefined,
  name: string,
  slots: readonly string[],
  images: Uint8Array[],
): number[] {
  const given = record(textures ?? {}, name, slots);
  return TRN_TEXTURE_SLOTS.map((slot) => {
    if (given[slot] == null) return 0;
    const image = array(given[slot], `${name}.${slot}`, Uint8Array);
    return (
      images.indexOf(image) + 1 ||
      images.findIndex((each) => isSameImage(each, image)) + 1 ||
      images.push(image)
    );
  });
}

function materialArgs(material: PartMaterial, at: string, images: Uint8Array[]): Argument[] {
  const keys = ["name", "color", ...PLAIN_FACTORS, "doubleSided", "textures"];
  const { name, color, doubleSided, textures } = record(material, at, keys);
  return [
    text(name ?? "", `${at}.name`),
    ...(color == null ? [NaN, NaN, NaN] : numbers(color, `${at}.color`, 3)),
    ...PLAIN_FACTORS.map((key) => (material[key] == null ? NaN : finite(material[key], `${at}.${key}`))),
    doubleSided == null ? NaN : flag(doubleSided, `${at}.doubleSided`),
    ...textureSetArgs(textures, `${at}.textures`, PART_SLOTS, images),
  ];
}

const partsArgs = (parts: PrototypePart[] | undefined, owner: string, images: Uint8Array[]): Argument[] =>
  listArgs(parts, `${owner}.parts`, (part, at) => {
    const { triangles, material } = record(part, at, ["triangles", "material"]);
    if (integer(triangles, `${at}.triangles`) < 1) refuse(triangles, `${at}.triangles`, "1 or more");
    return [triangles, ...materialArgs(material, `${at}.material`, images)];
  });

function levelArgs(level: PrototypeLevel, at: string, images: Uint8Array[]): Argument[] {
  const { proto, parts, distance } = record(level, at, ["proto", "parts", "distance"]);
  return [
    ...protoArgs(proto, `${at}.proto`),
    ...partsArgs(parts, at, images),
    finite(distance, `${at}.distance`),
  ];
}

/** Without `images`, only what bears on the instances crosses. */
export function detailArgs(layer: LayerDetail, name: string, images: Uint8Array[] | null): Argument[] {
  const { parts, levels, cover } = layer;
  const instanced = flag(layer.instanced ?? cover != null, `${name}.instanced`);
  if (cover != null && !instanced) refuse(instanced, `${name}.instanced`, "true for ground cover");
  if (!images) return [instanced, cover != null, false];
  const lists = [
    ...partsArgs(parts, name, images),
    ...listArgs(levels, `${name}.levels`, (level, at) => levelArgs(level, at, images)),
  ];
  const settings = TRN_DRAWING_SETTINGS.map((key) =>
    layer[key] == null ? NaN : layer[key] === Infinity ? Infinity : finite(layer[key], `${name}.${key}`),
  );
  if (lists.length === 2 && settings.every(Number.isNaN) && cover == null) return [instanced, false, false];
  const rules = cover == null ? null : JSON.stringify(checkCover(cover, `${name}.cover`));
  return [instanced, cover != null, true, ...lists, ...settings, rules];
}

/** The textures of a checked surface, and then the table of all images. It comes after the layers. */
export function texturesArgs(surface: Surface | null | undefined, images: Uint8Array[] | null): Argument[] {
  if (!images) return [0, 0];
  const layers = surface?.layers ?? [];
  const sets = layers.flatMap(({ textures }, i) =>
    textureSetArgs(textures, `surface.layers[${i}].textures`, TRN_TEXTURE_SLOTS, images),
  );
  return [...(sets.some(Boolean) ? [layers.length, ...sets] : [0]), images.length, ...images];
}

export const readImages = (results: Results): Uint8Array[] => results.list(() => results.array<Uint8Array>());

function readTextureSet(results: Results, images: Uint8Array[]): { textures?: SurfaceTextures } {
  const entries = TRN_TEXTURE_SLOTS.map((slot) => [slot, images[results.number() - 1]] as const);
  const given = entries.filter(([, image]) => image);
  return given.length > 0 ? { textures: Object.fromEntries(given) } : {};
}

/** Gives a surface that has just been read its textures. */
export function readSurfaceTextures(results: Results, surface: Surface | null, images: Uint8Array[]): void {
  for (const [i, set] of results.list(() => readTextureSet(results, images)).entries())
    Object.assign(surface?.layers[i] ?? {}, set);
}

function readMaterial(results: Results, images: Uint8Array[]): PartMaterial {
  const [name, color] = [results.text(), results.vector()];
  const factors = Object.fromEntries(PLAIN_FACTORS.map((key) => [key, results.number()]));
  const sided = results.number();
  return {
    ...stated({ name, ...factors }),
    ...(!Number.isNaN(color[0]) && { color }),
    ...(!Number.isNaN(sided) && { doubleSided: sided > 0 }),
    ...readTextureSet(results, images),
  };
}

function readParts(results: Results, images: Uint8Array[]): { parts?: PrototypePart[] } {
  const parts = results.list(() => ({
    triangles: results.number(),
    material: readMaterial(results, images),
  }));
  return parts.length > 0 ? { parts } : {};
}

/** The core only keeps these, so a file's are checked here. */
function parseCover(json: string): CoverRules {
  try {
    return checkCover(JSON.parse(json) as CoverRules, "cover");
  } catch (cause) {
    const reason = `The .terrane file has ground cover whose rules cannot be read: ${(cause as Error).message}`;
    throw new TerraneError("terrane_corrupt", reason, { cause });
  }
}

export function readDetail(results: Results, images: Uint8Array[]): LayerDetail {
  const form = results.flag() ? { instanced: true } : {};
  if (!results.flag()) return form;
  const parts = readParts(results, images);
  const levels = results.list(() => ({
    proto: readMesh(results),
    ...readParts(results, images),
    distance: results.number(),
  }));
  const settings = stated(Object.fromEntries(TRN_DRAWING_SETTINGS.map((key) => [key, results.number()])));
  const cover = results.text();
  return {
    ...form,
    ...parts,
    ...(levels.length > 0 && { levels }),
    ...settings,
    ...(cover && { cover: parseCover(cover) }),
  };
}
