/** A surface layer's images as the slices of two texture arrays. See terrane/ground_textures.h. */
import { call } from "../runtime/call.js";
import { choice, integer, knownOptions, object } from "../runtime/checks.js";
import type { RgbaImage, Vec3 } from "../runtime/types.js";
import { rgbaArgs } from "../runtime/values.js";
import type { SurfaceLayer } from "./surface-types.js";
import { surfaceArgs } from "./surface-values.js";

const KINDS = ["color", "normal", "roughness", "height"] as const;

/** The images of a layer, each of any size. They follow glTF: a normal's green points up the image, and roughness is in green. */
export type GroundImages<Image = RgbaImage> = Partial<Record<(typeof KINDS)[number], Image>>;

/** Options of `packGroundTexture`. */
export interface GroundTextureOptions {
  /** Texels along a side, up to 4096. Default: the longest side of the images, and 1 if there are none. */
  resolution?: number;
  /** Of the colour image. Default: "srgb". */
  colorSpace?: "srgb" | "linear";
}

/** One layer's slice of each texture array. Both have four bytes a texel, from the top row down. */
export interface GroundTexture {
  resolution: number;
  /** The colour in sRGB, and the height in alpha. */
  color: Uint8Array;
  /** The normal, and the roughness in alpha. */
  relief: Uint8Array;
  /** In linear light. Without a colour image, it is the layer's own colour. */
  meanColor: Vec3;
  /** From 0 to 1. */
  meanRoughness: number;
}

const MOST_RESOLUTION = 4096;

/**
 * Brings a layer's images to one size, and packs them as the ground's shader reads them. Whichever is missing is made up: the
 * layer's own colour, a flat normal, full roughness, and heights from the colours.
 */
export function packGroundTexture(
  layer: Pick<SurfaceLayer, "name" | "color">,
  images: GroundImages = {},
  options: GroundTextureOptions = {},
): GroundTexture {
  const { name, color } = object(layer, "layer");
  const given = KINDS.map((kind) => {
    const image = object(images, "images")[kind];
    return image === undefined ? ([0, 0, null] as const) : rgbaArgs(image, `images.${kind}`);
  });
  const longest = Math.max(1, ...given.flatMap(([width, height]) => [width, height]));
  const { resolution = Math.min(longest, MOST_RESOLUTION), colorSpace = "srgb" } = knownOptions(options, [
    "resolution",
    "colorSpace",
  ]);
  const results = call("ground_texture", [
    ...surfaceArgs({ layers: [{ name, color }] }),
    ...given.flat(),
    choice(colorSpace, "colorSpace", ["srgb", "linear"]),
    integer(resolution, "resolution"),
  ]);
  return {
    resolution,
    color: results.array(),
    relief: results.array(),
    meanColor: results.vector(),
    meanRoughness: results.number(),
  };
}
