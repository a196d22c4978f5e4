/**
 * Blends textures by a surface's weights. It patches only where a built-in material reads its vertex colour, so light,
 * shadows and fog stay three.js's own. That colour holds every layer's share already: the shader takes out the share of
 * each layer that has a texture, and puts in the texture's.
 */
import { chunkMesh, type Surface, type SurfaceLayer } from "terrane";
import {
  ClampToEdgeWrapping,
  InstancedBufferAttribute,
  RepeatWrapping,
  Vector2,
  Vector3,
  type BufferAttribute,
  type BufferGeometry,
  type Material,
  type Texture,
} from "three";
import { refuse } from "../checks.js";
import { instance } from "./checks.js";

/** Gives the texture of one of a surface's first four layers, or undefined for its colour. It is asked once for each. */
export type LayerTextureFactory = (
  layer: SurfaceLayer,
  index: number,
) => Texture | undefined | PromiseLike<Texture | undefined>;

type Layers = Surface["layers"];

const WEIGHED = [0, 1, 2, 3];
const DEFAULT_TILING = 8;

const VERTEX_HEAD = /* glsl */ `
attribute vec4 weights, morphWeights, layerStartsU, layerStartsV;
attribute float layerSpan;
uniform vec4 layerTilings;
uniform vec2 layerChunks;
varying vec4 vLayerWeights, vLayerU, vLayerV;
`;

/** v runs north, so that an image is upright on a map. */
const VERTEX_BODY = /* glsl */ `
vLayerWeights = weights;
#ifdef USE_MORPHTARGETS
  vLayerWeights = mix(weights, morphWeights, morphTargetInfluences[0]);
#endif
vLayerU = uv.x * layerChunks.x * layerTilings;
vLayerV = -uv.y * layerChunks.y * layerTilings;
#ifdef LAYERS_ON_TILES
  vLayerU = vLayerU * layerSpan + layerStartsU;
  vLayerV = vLayerV * layerSpan - layerStartsV;
#endif
`;

const FRAGMENT_HEAD = /* glsl */ `
uniform sampler2D ${WEIGHED.map((i) => `layerMap${i}`).join(", ")};
uniform vec3 layerColors[5];
uniform vec4 layersTextured;
uniform bool layersTinted;
varying vec4 vLayerWeights, vLayerU, vLayerV;
`;

const layerBody = (i: number): string => /* glsl */ `
layerPaint += vLayerWeights[${i}] * layerColors[${i}];
if (layersTextured[${i}] > 0.0)
  layerChange += vLayerWeights[${i}] * (texture2D(layerMap${i}, vec2(vLayerU[${i}], vLayerV[${i}])).rgb - layerColors[${i}]);
`;

/** The tint is what the vertex colour has beyond the layers' paint. */
const FRAGMENT_BODY = /* glsl */ `
vec3 layerPaint = max(1.0 - dot(vLayerWeights, vec4(1.0)), 0.0) * layerColors[4], layerChange = vec3(0.0);
${WEIGHED.map(layerBody).join("")}
if (layersTinted) layerChange *= (vColor.rgb + 1e-6) / (layerPaint + 1e-6);
diffuseColor.rgb *= max(vColor.rgb + layerChange, 0.0);
`;

/** The mean of the layers' linear colours, as the library paints them. */
function meanColor(layers: Layers): Vector3 {
  if (layers.length === 0) return new Vector3();
  const cell = { resolution: 2, size: 1, height: 1, heights: new Float32Array(4) };
  const surface = { layers: layers.map(({ name, color }) => ({ name, color })) };
  return new Vector3().fromArray(chunkMesh(cell, 0, 0, 2, 0, 0, null, { surface }).colors as Float32Array);
}

/** A tint cannot be told from a channel that it left at 0, so such a channel becomes the next code up. */
function withoutZeros(layer: Layers[number]): Layers[number] {
  return { ...layer, color: layer.color?.replace(/\w\w/g, (code) => (code === "00" ? "01" : code)) };
}

function repeating(given: Texture | undefined): Texture | null {
  if (given === undefined) return null;
  const texture = instance(given, "What layerTexture gives", "Texture");
  for (const axis of ["wrapS", "wrapT"] as const) {
    if (texture[axis] !== ClampToEdgeWrapping) continue;
    texture[axis] = RepeatWrapping;
    if (texture.version > 0) texture.needsUpdate = true;
  }
  return texture;
}

/** One that `TextureLoader.load` has yet to fill would draw black. */
function hasImage(texture: Texture | null): boolean {
  return texture !== null && (texture.version > 0 || texture.isRenderTargetTexture);
}

export function checkLayerTexture(layerTexture: unknown, material: Material | undefined): void {
  if (layerTexture !== undefined && typeof layerTexture !== "function")
    refuse(layerTexture, "layerTexture", "a function");
  if (layerTexture && material)
    refuse(material, "material", "left out with layerTexture, whose textures only the default one blends");
}

/** One layer's texture, as a uniform. */
class LayerMap {
  value: Texture | null = null;
  /** What the factory was last asked about. */
  #asked: unknown[] = [];

  follow(layer: Layers[number] | undefined, index: number, factory: LayerTextureFactory): void {
    const asked = [layer, layer?.name, layer?.materialRef];
    if (asked.every((each, i) => each === this.#asked[i])) return;
    const given = layer && factory({ ...layer, tiling: layer.tiling ?? DEFAULT_TILING }, index);
    const promised = given != null && typeof given === "object" && "then" in given;
    this.value = promised ? null : repeating(given);
    this.#asked = asked;
    if (!promised) return;
    // A rejection is left unhandled, so that it is reported as any other is.
    void given.then((texture) => {
      if (this.#asked === asked) this.value = repeating(texture);
    });
  }
}

export class LayerBlend {
  readonly #material: Material;
  readonly #factory: LayerTextureFactory;
  readonly #maps = WEIGHED.map(() => new LayerMap());
  readonly #uniforms = {
    layerTilings: { value: [0, 0, 0, 0] },
    layerChunks: { value: new Vector2(1, 1) },
    layerColors: { value: [...WEIGHED, 4].map(() => new Vector3()) },
    layersTinted: { value: false },
  };
  #hasLayers = false;

  /** @param onTiles Whether each geometry is one chunk, which has been through `placeTile`. */
  constructor(material: Material, factory: LayerTextureFactory, onTiles = false) {
    this.#material = material;
    this.#factory = factory;
    const maps = this.#maps;
    const patches = (): boolean => this.#hasLayers && material.vertexColors;
    material.customProgramCacheKey = () => `terrane layers ${String([patches(), onTiles])}`;
    material.onBeforeCompile = (shader) => {
      // Even if they go unused: three.js keeps the uniforms of a material's latest program for all of them.
      Object.assign(shader.uniforms, this.#uniforms, ...maps.map((map, i) => ({ [`layerMap${i}`]: map })), {
        layersTextured: {
          get value() {
            return maps.map((map) => Number(hasImage(map.value)));
          },
        },
      });
      if (!patches()) return;
      shader.vertexShader =
        (onTiles ? "#define LAYERS_ON_TILES" : "") +
        VERTEX_HEAD +
        shader.vertexShader.replace("#include <color_vertex>", `$&${VERTEX_BODY}`);
      shader.fragmentShader =
        FRAGMENT_HEAD + shader.fragmentShader.replace("#include <color_fragment>", FRAGMENT_BODY);
    };
  }

  /**
   * Returns the layers that the meshes are to be painted with.
   * @param chunks How many a uv of 1 spans.
   * @param tinted Whether the meshes' colours are multiplied by others.
   */
  setLayers(layers: Layers, chunks: [x: number, z: number], tinted: boolean): Layers {
    const painted = tinted ? layers.map(withoutZeros) : layers;
    const { layerTilings, layerChunks, layerColors, layersTinted } = this.#uniforms;
    layerTilings.value = WEIGHED.map((i) => layers[i]?.tiling ?? DEFAULT_TILING);
    layerChunks.value.set(...chunks);
    layerColors.value = [...WEIGHED.map((i) => painted.slice(i, i + 1)), painted.slice(4)].map(meanColor);
    layersTinted.value = tinted;
    this.#maps.forEach((map, i) => {
      map.follow(layers[i], i, this.#factory);
    });
    this.#hasLayers = layers.length > 0;
    this.#material.needsUpdate = true;
    return painted;
  }
}

/**
 * Makes the textures of chunk (x, z) go on from its neighbours', where a tiling is not whole. Whole repeats are taken
 * off here, in float64, and in twos for the sake of mirrored textures.
 * @param span How many chunks the geometry's uv of 1 spans. A world's patch may be a part of one, or many.
 */
export function placeTile(geometry: BufferGeometry, layers: Layers, x: number, z: number, span = 1): void {
  const startsOf = (index: number): number[] =>
    WEIGHED.map((i) => {
      const [tiling, whole] = [layers[i]?.tiling ?? DEFAULT_TILING, Math.floor(index)];
      return (whole * (tiling % 2) + (index - whole) * tiling) % 2;
    });
  for (const [name, values] of Object.entries({
    layerStartsU: startsOf(x),
    layerStartsV: startsOf(z),
    layerSpan: [span],
  })) {
    const had = geometry.getAttribute(name) as BufferAttribute | undefined;
    // An attribute of the first instance is one value for the whole geometry, so tiles can share a material.
    if (had) had.set(values).needsUpdate = true;
    else geometry.setAttribute(name, new InstancedBufferAttribute(Float32Array.from(values), values.length));
  }
}
