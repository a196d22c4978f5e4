/** A zoom's maps on the GPU, and the shader that blends them as `blendedHeightAt` does. */
import type { ZoomLayer, ZoomMap } from "terrane/planet";
import {
  DataArrayTexture,
  DataTexture,
  FloatType,
  LinearFilter,
  RedFormat,
  RGBAFormat,
  Vector3,
  type PixelFormat,
  type WebGLRenderer,
} from "three";
import { CIRCUMFERENCE } from "../viewpoint.js";
import { Cube, CUBE } from "./cube.js";

/** Enough for the sixteen octaves that are ever in sight, were each changing maps. */
export const MAX_MAPS = 32;
const SIDE = 256;
/** Metres. Level 0 has 248 cells round the equator. */
export const ROOT_CELL = CIRCUMFERENCE / 248;
/** Texels in a map's row of the table. The last column has instead the finest map for each octave of distance. */
const COLUMNS = 6;
/** Cells after which the grain repeats. */
const GRAIN_PERIOD = 4096;

/** Half floats are enough, because a map's heights are relative to its base. */
class Layers extends DataArrayTexture {
  constructor(format: PixelFormat) {
    super(null, SIDE, SIDE, MAX_MAPS);
    const internalFormat = format === RedFormat ? "R16F" : "RGBA16F";
    Object.assign(this, {
      format,
      internalFormat,
      type: FloatType,
      magFilter: LinearFilter,
      minFilter: LinearFilter,
    });
    this.source.dataReady = false;
    this.needsUpdate = true;
  }

  write(renderer: WebGLRenderer, layer: number, samples: Float32Array): void {
    const source = new DataTexture(samples, SIDE, SIDE, this.format as PixelFormat, FloatType);
    renderer.copyTextureToTexture(source, this, null, new Vector3(0, 0, layer));
  }
}

/** Coarse maps have slopes too gentle to see, so they are lit as if steeper. */
const exaggeration = ({ edge }: ZoomLayer): number => 1 + (edge / 2.5e5) ** 0.72;

export class Stack {
  readonly #cube = new Cube();
  readonly #table = new Float32Array(4 * COLUMNS * MAX_MAPS);
  /** The id of the map in each layer. */
  #ids: (number | undefined)[] = [];
  readonly uniforms = {
    ...this.#cube.uniforms,
    heights: { value: new Layers(RedFormat) },
    slopes: { value: new Layers(RGBAFormat) },
    table: { value: new DataTexture(this.#table, COLUMNS, MAX_MAPS, RGBAFormat, FloatType) },
  };

  /** Drops the maps that were uploaded. Call it for a new zoom map, or when the GPU has lost its textures. */
  forget(): void {
    this.#ids = [];
  }

  #layerOf(renderer: WebGLRenderer, zoom: ZoomMap, map: ZoomLayer): number {
    if (this.#ids.includes(map.id)) return this.#ids.indexOf(map.id);
    let layer = 0;
    while (zoom.maps.some(({ id }) => id === this.#ids[layer])) layer++;
    this.uniforms.heights.value.write(renderer, layer, map.heights);
    this.uniforms.slopes.value.write(renderer, layer, zoom.slopes(map));
    this.#ids[layer] = map.id;
    return layer;
  }

  /** Shaders then give heights above `datum`, at offsets from the unit vector `center`. */
  show(renderer: WebGLRenderer, zoom: ZoomMap, center: Vector3, datum: number): void {
    this.#cube.centerOn(center);
    const onCube = this.uniforms.cubeCenter.value;
    const ranges = zoom.maps.map((map, row) => {
      const { x, z, halfFace, axes } = map.frame;
      const [across = 0, down = 0, out = 0] = axes.map((axis) => halfFace * onCube.dot(new Vector3(...axis)));
      const [offset, reach] = [new Vector3(...map.frame.center).sub(center), Math.min(map.frame.reach, 10)];
      const texels = [
        [...offset, reach],
        [...axes[0], across - x],
        [...axes[1], down - z],
        [halfFace - out, halfFace, map.weight, map.base - datum],
        [x % GRAIN_PERIOD, z % GRAIN_PERIOD, this.#layerOf(renderer, zoom, map), exaggeration(map)],
      ];
      this.#table.set(texels.flat(), 4 * COLUMNS * row);
      return offset.length() + reach;
    });
    for (let octave = 0; octave < MAX_MAPS; octave++) {
      const finest = ranges.reduce((found, range, row) => (range > 2 ** -octave ? row : found), 0);
      this.#table[4 * COLUMNS * (octave + 1) - 4] = finest;
    }
    this.uniforms.table.value.needsUpdate = true;
  }
}

/**
 * Calls the including shader's `addMap` for each map that shows at a place, from the finest, with its share. Returns
 * the sum of the shares, which is 1 unless the coarsest maps were dropped. A map fades into its parent from
 * `fadeFrom` of its reach, which is 0.75 in `blendedHeightAt`.
 */
export const STACK = /* glsl */ `
${CUBE}
uniform highp sampler2DArray heights, slopes;
uniform highp sampler2D table;

struct Map {
  vec3 texel, across, down;
  vec2 cell; // on the level's lattice, give or take the grain's period
  float base, exaggeration, cellSize;
};
void addMap(Map map, float share);

float blendMaps(vec3 offset, float fadeFrom) {
  vec3 face, onCube = cubeOffset(offset, face);
  int octave = int(clamp(ceil(-log2(length(offset) + 1e-12)), 0.0, ${MAX_MAPS - 1}.0));
  float total = 0.0, left = 1.0, level = 0.0;
  for (int row = int(texelFetch(table, ivec2(${COLUMNS - 1}, octave), 0).x); row >= 0 && total < 0.9999; row--) {
    vec4 circle = texelFetch(table, ivec2(0, row), 0);
    float fade = 1.0 - smoothstep(fadeFrom, 1.0, distance(offset, circle.xyz) / circle.w);
    if (fade == 0.0) continue;
    vec4 across = texelFetch(table, ivec2(1, row), 0), down = texelFetch(table, ivec2(2, row), 0);
    vec4 scale = texelFetch(table, ivec2(3, row), 0), rest = texelFetch(table, ivec2(4, row), 0);
    mat3 axes = mat3(across.xyz, down.xyz, cross(down.xyz, across.xyz));
    vec3 cells = onCube * axes * scale.y, side = face * axes;
    // Another face is unfolded about its edge. Only level 0 reaches the far one.
    vec2 at = vec2(across.w, down.w) + cells.xy + side.xy * (scale.x - cells.z);
    if (side.z < 0.0) {
      vec2 far = at + rest.xy;
      at += (abs(far.x) > abs(far.y) ? vec2(1, 0) : vec2(0, 1)) * (4.0 * scale.y * (2.0 * step(0.0, far) - 1.0) - 2.0 * far);
    }
    if (scale.y != level) left = 1.0 - total;
    level = scale.y;
    float share = left * scale.z * fade, size = ${CIRCUMFERENCE / 8}.0 / scale.y;
    addMap(Map(vec3((at + 0.5) / ${SIDE}.0, rest.z), across.xyz, down.xyz, at + rest.xy, scale.w, rest.w, size), share);
    total += share;
  }
  return total;
}`;
