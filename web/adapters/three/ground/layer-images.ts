/** Gets one surface layer's images, from `layerTexture` or from its own files, and follows them as they come and change. */
import { type GroundImages, type RgbaImage, type Surface, type SurfaceLayer } from "terrane";
import { MirroredRepeatWrapping, type Material, type Texture } from "three";
import { refuse } from "../../checks.js";
import { decodeLevels, inLayer } from "../images.js";
import type { Preparation } from "../preparation.js";
import { copyTexture, hasImage } from "./copy.js";

/** The textures of a surface's layer. Any may be left out, and they need not have one size. */
export interface LayerTextures extends GroundImages<Texture | RgbaImage> {
  /** For paving and the like: they repeat exactly, where otherwise their repeats are hidden. Default: false. */
  regular?: boolean;
}

type Given = Texture | LayerTextures | undefined;

/** Gives the colour texture of a surface's layer, or all of its textures; or undefined for its own `textures` or its colour. */
export type LayerTextureFactory = (layer: SurfaceLayer, index: number) => Given | PromiseLike<Given>;

export type Layer = Surface["layers"][number];

export const KINDS = ["color", "normal", "roughness", "height"] as const;
export const DEFAULT_TILING = 8;

type Kind = (typeof KINDS)[number];

const isTexture = (value: unknown): value is Texture =>
  (value as Partial<Texture> | null)?.isTexture === true;
const isPromise = <T>(value: T | PromiseLike<T>): value is PromiseLike<T> =>
  typeof (value as Partial<PromiseLike<T>> | null | undefined)?.then === "function";

export function checkLayerTexture(layerTexture: unknown, material: Material | undefined): void {
  if (layerTexture && material)
    refuse(material, "material", "left out with layerTexture, whose textures only the default one blends");
}

function checked(given: Given): Given {
  if (given === undefined || isTexture(given)) return given;
  const kinds = KINDS.filter((kind) => (given as LayerTextures | null)?.[kind] !== undefined);
  if (kinds.length === 0)
    refuse(
      given,
      "What layerTexture gives",
      `a three.js Texture, or an object with any of ${KINDS.join(", ")}`,
    );
  for (const kind of kinds) {
    const image = given[kind] as Partial<RgbaImage> | null;
    if (isTexture(image) || ArrayBuffer.isView(image?.data)) continue;
    refuse(image, `The ${kind} that layerTexture gives`, "a three.js Texture or an RgbaImage");
  }
  return given;
}

/** By file, and then by kind. Layers are replaced with each edit of a surface, but their files stay the same arrays. */
const decoded = new WeakMap<Uint8Array, Partial<Record<"color" | "data", Decoded>>>();

interface Decoded {
  side: number;
  image: RgbaImage | Promise<RgbaImage>;
}

/** @param side The most that the arrays can use. An image of twice that or more is halved. */
function decode(file: Uint8Array, kind: Kind, side: number): RgbaImage | Promise<RgbaImage> {
  const [uses, use] = [decoded.get(file) ?? {}, kind === "color" ? kind : "data"] as const;
  const known = uses[use];
  if (known?.side === side) return known.image;
  const own: Decoded = {
    side,
    image: decodeLevels(file, { mostSide: 2 * side - 1, isColor: use === "color" }).then(
      ([image]) => (own.image = image as RgbaImage),
    ),
  };
  decoded.set(file, { ...uses, [use]: own });
  return own.image;
}

function decodeAll(layer: Layer, side: number): Given | PromiseLike<Given> {
  const kinds = KINDS.filter((kind) => layer.textures?.[kind]);
  const images = kinds.map((kind) => decode(layer.textures?.[kind] as Uint8Array, kind, side));
  const setOf = (all: unknown[]): Given => Object.fromEntries(kinds.map((kind, i) => [kind, all[i]]));
  if (!images.some(isPromise)) return kinds.length > 0 ? setOf(images) : undefined;
  const named = kinds.map((kind, i) =>
    Promise.resolve(images[i]).catch((error: unknown) => {
      throw inLayer(error, layer, `${kind} texture`);
    }),
  );
  return Promise.all(named).then(setOf);
}

export class LayerImages {
  /** Those that have come. It is a new object whenever any has changed. */
  images: GroundImages = {};
  /** Whether they came as a lone colour texture. */
  isLone = false;
  isRegular = false;
  /** How many repeats the images show along each side: two of a texture that is mirrored. */
  repeats = 1;
  readonly #preparation: Preparation;
  /** What they were last asked for with. */
  #asked: unknown[] = [];
  #textures: { kind: Kind; texture: Texture; version?: number; isReading?: boolean }[] = [];

  constructor(preparation: Preparation) {
    this.#preparation = preparation;
  }

  /** @param side The most pixels along a side that are worth keeping of its files. */
  follow(layer: Layer, index: number, factory: LayerTextureFactory | undefined, side: number): void {
    const files = KINDS.map((kind) => layer.textures?.[kind]);
    const asked = [layer.name, layer.materialRef, layer, layer.color, layer.textures && side, ...files];
    const changed = asked.findIndex((each, i) => each !== this.#asked[i]);
    if (changed < 0) return;
    const answer = factory?.({ ...layer, tiling: layer.tiling ?? DEFAULT_TILING }, index);
    const take = (given: Given): void => {
      if (this.#asked === asked) this.#take(given);
    };
    const receive = (given: Given): PromiseLike<void> | undefined => {
      const own = given === undefined ? decodeAll(layer, side) : checked(given);
      if (isPromise(own)) return own.then(take);
      take(own);
      return undefined;
    };
    // One that is refused is asked for again.
    if (!isPromise(answer)) checked(answer);
    this.#asked = asked;
    const coming = isPromise(answer) ? answer.then(receive) : receive(answer);
    if (!coming) return;
    // The same kind of ground keeps its images until the new ones come, so that an edit does not make it flash.
    if (changed < 2) take(undefined);
    this.#preparation.add(
      coming.then(undefined, (error: unknown) => {
        take(undefined);
        throw error;
      }),
    );
  }

  #take(given: Given): void {
    const all: LayerTextures = isTexture(given) ? { color: given } : (given ?? {});
    const [images, before] = [{} as GroundImages, this.#textures];
    this.#textures = [];
    for (const kind of KINDS) {
      const image = all[kind];
      const known = before.find((each) => each.kind === kind && each.texture === image);
      if (isTexture(image)) this.#textures.push(known ?? { kind, texture: image });
      images[kind] = isTexture(image) ? known && this.images[kind] : image;
    }
    if (KINDS.some((kind) => images[kind] !== this.images[kind])) this.images = images;
    this.isLone = isTexture(given);
    this.isRegular = all.regular === true;
    const wraps = this.#textures.flatMap(({ texture }) => [texture.wrapS, texture.wrapT]);
    this.repeats = wraps.includes(MirroredRepeatWrapping) ? 2 : 1;
  }

  /** Copies the textures that have a new image. */
  poll(): void {
    const { renderer } = this.#preparation;
    for (const own of this.#textures) {
      const { kind, texture } = own;
      if (!renderer || own.isReading || own.version === texture.version || !hasImage(texture)) continue;
      const take = (image: RgbaImage): void => {
        own.isReading = false;
        if (this.#textures.includes(own)) this.images = { ...this.images, [kind]: image };
      };
      own.isReading = true;
      const image = copyTexture(renderer, texture, kind === "color", this.repeats);
      own.version = texture.version;
      if (isPromise(image)) this.#preparation.add(image.then(take));
      else take(image);
    }
  }
}
