/** The built-in ground materials, and the surface layers that name them. */
import type { Surface, SurfaceLayer } from "../../glue/mesh/surface-types.js";
import {
  drawGroundMaterial,
  type GroundMaterialImages,
  type GroundMaterialName,
} from "../../glue/nature/nature.js";
import { choice, integer, knownOptions, object, refuse, text } from "../../glue/runtime/checks.js";
import { nextTask } from "../../glue/runtime/tasks.js";

/** What is known of a ground material without drawing it. */
export interface GroundMaterial {
  title: string;
  /** Its mean colour: sRGB, as `"#rrggbb"`. */
  color: string;
  /** The metres that one repeat spans. */
  size: number;
}

/** Each built-in ground material, by its name. */
export const GROUND_MATERIALS: Readonly<Record<GroundMaterialName, Readonly<GroundMaterial>>> = {
  grass: { title: "Grass", color: "#5b6f2d", size: 2 },
  "dry-grass": { title: "Dry grass", color: "#8c8252", size: 2 },
  "forest-floor": { title: "Forest floor", color: "#5e5630", size: 2.5 },
  needles: { title: "Needles", color: "#5e522e", size: 2 },
  moss: { title: "Moss", color: "#4e5e26", size: 1.5 },
  dirt: { title: "Dirt", color: "#705c44", size: 2.5 },
  mud: { title: "Mud", color: "#504232", size: 3 },
  "cracked-earth": { title: "Cracked earth", color: "#b0906c", size: 2.5 },
  sand: { title: "Sand", color: "#cdbb98", size: 3 },
  gravel: { title: "Gravel", color: "#7e786e", size: 1.5 },
  pebbles: { title: "Pebbles", color: "#827c72", size: 2 },
  scree: { title: "Scree", color: "#7c776e", size: 4 },
  rock: { title: "Rock", color: "#77726a", size: 5 },
  cliff: { title: "Cliff", color: "#746e66", size: 12 },
  snow: { title: "Snow", color: "#e8ecf2", size: 4 },
  road: { title: "Road", color: "#94856c", size: 2.5 },
  cobbles: { title: "Cobbles", color: "#726d65", size: 2 },
  asphalt: { title: "Asphalt", color: "#4a4a4b", size: 2 },
};

/** Options of `groundMaterial`. */
export interface GroundMaterialOptions {
  /** Pixels along a side: a power of two from 16 to 2,048. Default: 512. */
  resolution?: number;
  /** Tints it to this mean colour: sRGB, as `"#rrggbb"`. Default: the material's own. */
  color?: string;
}

/** It keeps a `materialRef` apart from the user's own. */
const PREFIX = "terrane:";
const names = (): GroundMaterialName[] => Object.keys(GROUND_MATERIALS) as GroundMaterialName[];

/** Draws a built-in ground material. */
export function groundMaterial(
  name: GroundMaterialName,
  options: GroundMaterialOptions = {},
): GroundMaterialImages {
  choice(name, "name", names());
  const own = GROUND_MATERIALS[name];
  const { resolution = 512, color = own.color } = knownOptions(options, ["resolution", "color"]);
  if (!/^#[\da-f]{6}$/i.test(text(color, "color"))) refuse(color, "color", 'of the form "#rrggbb"');
  const images = drawGroundMaterial(
    name,
    own.size,
    parseInt(color.slice(1), 16),
    integer(resolution, "resolution"),
  );
  return name === "cobbles" ? { ...images, regular: true } : images;
}

/** A surface layer that names a built-in material, and has its colour and size. */
export function groundLayer(name: GroundMaterialName): Surface["layers"][number] {
  choice(name, "name", names());
  const { title, color, size } = GROUND_MATERIALS[name];
  return { name: title.toLowerCase(), materialRef: PREFIX + name, color, size };
}

/** The built-in material that a surface layer names, if any. */
export function groundMaterialOf(layer: Pick<SurfaceLayer, "materialRef">): GroundMaterialName | undefined {
  const materialRef = text(object(layer, "layer").materialRef ?? "", "layer.materialRef");
  return names().find((name) => materialRef === PREFIX + name);
}

/** Of 4 MB each: enough for the layers of a landscape. */
const MOST_KEPT = 16;
/** From the least recently asked for. */
const kept = new Map<string, GroundMaterialImages>();
let lastTurn = Promise.resolve();

/**
 * A `layerTexture` for `terrane/three`: the built-in material that a layer names, in the layer's colour, unless the
 * layer has `textures` of its own. Each is drawn in a
 * task of its own, and is shared by all who ask for it.
 */
export async function presetTextures(
  layer: Pick<SurfaceLayer, "materialRef" | "color" | "textures">,
): Promise<GroundMaterialImages | undefined> {
  const name = groundMaterialOf(layer);
  if (name === undefined || layer.textures) return undefined;
  const color = text(layer.color ?? GROUND_MATERIALS[name].color, "layer.color");
  const key = name + color;
  if (!kept.has(key)) await (lastTurn = lastTurn.then(nextTask));
  const images = kept.get(key) ?? groundMaterial(name, { color });
  kept.delete(key);
  kept.set(key, images);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return images;
}
