/** What the shader reads of a surface's layers: two arrays of their textures, and a table with a column for each. */
import { packGroundTexture, type GroundImages, type GroundTexture } from "terrane";
import {
  DataArrayTexture,
  DataTexture,
  FloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  NoColorSpace,
  RepeatWrapping,
  RGBAFormat,
  SRGBColorSpace,
  type ColorSpace,
} from "three";
import { inLayer } from "../images.js";
import type { Preparation } from "../preparation.js";
import { MOST_SIDE, powerOfTwoFrom } from "./copy.js";
import { DEFAULT_TILING, KINDS, LayerImages, type Layer, type LayerTextureFactory } from "./layer-images.js";
import { HAS_RELIEF, SHUFFLED, SOLID, TEXTURED } from "./tuning.js";

const MOST_LAYERS = 256;
/** In each array. That is 32 layers of 1024 x 1024, or 256 MB for the two without their mipmaps. */
const MOST_TEXELS = 2 ** 25;
const ANISOTROPY = 8;
/** WebGPU's compatibility mode takes an array of one slice for a plain texture. */
const LEAST_SLICES = 2;

function mostSideOf(slices: number): number {
  let side = MOST_SIDE;
  while (side * side * slices > MOST_TEXELS) side /= 2;
  return side;
}

function arrayOf(side: number, slices: number, colorSpace: ColorSpace): DataArrayTexture {
  const depth = Math.max(slices, LEAST_SLICES);
  return Object.assign(new DataArrayTexture(new Uint8Array(4 * side * side * depth), side, side, depth), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: ANISOTROPY,
    colorSpace,
    needsUpdate: true,
  });
}

/** Gives an array with one of these in each slice, and makes their bytes views of it. It is the same array if that has the room. */
function fill(
  array: DataArrayTexture,
  side: number,
  slices: GroundTexture[],
  key: "color" | "relief",
): DataArrayTexture {
  const { data, width, depth } = array.image;
  const length = 4 * side * side;
  const isHeld = (bytes: Uint8Array): boolean => bytes.buffer === data?.buffer;
  const hasMoved = slices.some((each, i) => isHeld(each[key]) && each[key].byteOffset !== i * length);
  const fits = width === side && depth === Math.max(slices.length, LEAST_SLICES) && !hasMoved;
  const filled = fits ? array : arrayOf(side, slices.length, array.colorSpace as ColorSpace);
  if (!fits) array.dispose();
  for (const [i, slice] of slices.entries()) {
    if (fits && isHeld(slice[key])) continue;
    const bytes = (filled.image.data as Uint8Array).subarray(i * length, (i + 1) * length);
    bytes.set(slice[key]);
    slice[key] = bytes;
    filled.needsUpdate = true;
  }
  return filled;
}

const sidesOf = (images: GroundImages): number[] =>
  KINDS.flatMap((kind) => (images[kind] ? Math.max(images[kind].width, images[kind].height) : []));

interface Slot {
  layer: Layer;
  readonly source: LayerImages;
  /** What `packed` was made from. Its bytes are views of the arrays. */
  images?: GroundImages | undefined;
  packed?: GroundTexture | undefined;
}

export class LayerArrays {
  readonly table = new DataTexture(new Float32Array(8 * MOST_LAYERS), MOST_LAYERS, 2, RGBAFormat, FloatType);
  colors = arrayOf(1, 0, SRGBColorSpace);
  reliefs = arrayOf(1, 0, NoColorSpace);
  /** Whether any layer has a texture. */
  isTextured = false;
  readonly #preparation: Preparation;
  readonly #factory: LayerTextureFactory | undefined;
  #slots: Slot[] = [];
  #chunkSize: readonly [x: number, z: number] = [1, 1];
  #isStale = true;

  constructor(preparation: Preparation, factory: LayerTextureFactory | undefined) {
    this.#preparation = preparation;
    this.#factory = factory;
  }

  get count(): number {
    return this.#slots.length;
  }

  /** @param chunkSize The metres in which a layer without a `size` repeats `tiling` times. */
  setLayers(layers: readonly Layer[], chunkSize: readonly [x: number, z: number]): void {
    this.#chunkSize = chunkSize;
    this.#isStale = true;
    const side = mostSideOf(layers.filter(({ textures }) => textures).length);
    this.#slots = layers.map((layer, index) => {
      const slot: Slot = Object.assign(this.#slots[index] ?? { source: new LayerImages(this.#preparation) }, {
        layer,
      });
      slot.source.follow(layer, index, this.#factory, side);
      // Without a colour image, the layer's own colour is packed.
      if (!slot.source.images.color) slot.images = undefined;
      return slot;
    });
  }

  /** Takes in the images that have come or changed. Returns whether the textures have. */
  update(): boolean {
    for (const { source, images } of this.#slots) {
      source.poll();
      this.#isStale ||= source.images !== images;
    }
    if (!this.#isStale) return false;
    this.#isStale = false;
    this.#writeTable(this.#pack());
    return true;
  }

  /** An image that cannot be used is reported, and its layer shows its colour. */
  #packSlot(slot: Slot, resolution: number): void {
    const { layer, source } = slot;
    slot.images = source.images;
    try {
      slot.packed = packGroundTexture(layer, source.images, { resolution });
    } catch (error) {
      this.#preparation.add(Promise.reject(inLayer(error, layer, "images") as Error));
      slot.images = source.images = {};
      slot.packed = packGroundTexture(layer, {}, { resolution });
    }
  }

  /** Returns the slots that have a slice, in its order. */
  #pack(): Slot[] {
    const textured = this.#slots.filter(({ source }) => sidesOf(source.images).length > 0);
    const longest = Math.max(
      1,
      ...textured.flatMap(({ source }) => sidesOf(source.images).filter((side) => side > 0)),
    );
    const side = Math.min(powerOfTwoFrom(longest), mostSideOf(textured.length));
    for (const slot of this.#slots) {
      const resolution = textured.includes(slot) ? side : 1;
      if (slot.images !== slot.source.images || slot.packed?.resolution !== resolution)
        this.#packSlot(slot, resolution);
    }
    const packed = textured.map((slot) => slot.packed as GroundTexture);
    this.colors = fill(this.colors, side, packed, "color");
    this.reliefs = fill(this.reliefs, side, packed, "relief");
    this.isTextured = textured.length > 0;
    return textured;
  }

  /** The first row has the mean colour and roughness, and the second the repeats a metre along x and z, the slice and the style. */
  #writeTable(textured: Slot[]): void {
    const table = this.table.image.data as Float32Array;
    for (const [index, slot] of this.#slots.entries()) {
      const { layer, source, packed } = slot;
      const { meanColor, meanRoughness } = packed as GroundTexture;
      const { size, tiling = DEFAULT_TILING } = layer;
      // A lone texture without a size may be a map of the ground, so it lies exactly where `tiling` puts it.
      const isSolid = !source.isLone || size !== undefined;
      const rates = this.#chunkSize.map(
        (metres) => (size ? 1 / size : tiling / (isSolid ? this.#chunkSize[0] : metres)) / source.repeats,
      );
      const relief = (source.images.normal ?? source.images.roughness) ? HAS_RELIEF : 0;
      const style = TEXTURED | relief | (isSolid ? SOLID : 0) | (isSolid && !source.isRegular ? SHUFFLED : 0);
      const slice = textured.indexOf(slot);
      table.set([...meanColor, meanRoughness], 4 * index);
      table.set([...rates, slice, slice < 0 ? 0 : style], 4 * (MOST_LAYERS + index));
    }
    this.table.needsUpdate = true;
  }

  /** They keep their bytes, which three.js uploads again if they are drawn again. */
  dispose(): void {
    for (const texture of [this.table, this.colors, this.reliefs]) texture.dispose();
  }
}
