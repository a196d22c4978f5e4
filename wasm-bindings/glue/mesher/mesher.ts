/** Chunk meshes without copies, and the choice of their levels. */
import { DEFAULT_CHUNK_RES } from "../mesh/chunks.js";
import { groundMaps, type GroundMaps } from "../mesh/ground-maps.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { call } from "../runtime/call.js";
import {
  array,
  callback,
  choice,
  finite,
  flag,
  integer,
  knownOptions,
  object,
  optionalArray,
} from "../runtime/checks.js";
import { Disposable, Lifetime } from "../runtime/handle.js";
import type { Argument } from "../runtime/host.js";
import { cameraArgs } from "./camera.js";
import { lend, readViews, type Views } from "./lending.js";
import { readShape, ResidentChunks, type Group, type Shape } from "./resident.js";
import type {
  ChunkGroupOptions,
  CompactMesh,
  LentChunk,
  LentMesh,
  LentMeshOptions,
  MeshedTerrain,
  MesherCamera,
  MesherSelectOptions,
  SelectedChunk,
} from "./types.js";

const OPTIONS = ["compact", "skirts", "uvs", "colors", "targets"] as const;

function styleOf(options: LentMeshOptions): Record<(typeof OPTIONS)[number] | "alpha", boolean> {
  const {
    compact = false,
    skirts = true,
    uvs = false,
    colors,
    targets = false,
  } = knownOptions(options, [...OPTIONS, "group"]);
  return {
    compact: flag(compact, "compact"),
    skirts: flag(skirts, "skirts"),
    uvs: flag(uvs, "uvs"),
    colors: colors !== undefined,
    alpha: colors !== undefined && choice(colors, "colors", ["rgb", "rgba"]) === 1,
    targets: flag(targets, "targets"),
  };
}

function groupOf(cx: number, cz: number, { group = 1 }: ChunkGroupOptions): Group {
  return [integer(cx, "cx"), integer(cz, "cz"), integer(group, "group")];
}

/** The part of a mesher that holds memory. A mesh that is lent out of it keeps it until the callback ends. */
class Holding {
  chunks: ResidentChunks;
  isLent = false;
  #isOwned = true;

  constructor(chunks: ResidentChunks) {
    this.chunks = chunks;
  }

  endLoan(): void {
    this.isLent = false;
    if (!this.#isOwned) this.free();
  }

  free(): void {
    this.#isOwned = false;
    if (!this.isLent) this.chunks.free();
  }
}

/**
 * Meshes a terrain's chunks for any renderer, and chooses their levels of detail. `createMesher` makes one.
 *
 * It reads the copy of the heights and holes that queries share. Edits made through this library, changed scalars and
 * replaced arrays reach it by themselves; after writing to those arrays directly, call `refresh()`.
 */
export class Mesher extends Disposable {
  readonly #terrain: MeshedTerrain;
  readonly #lifetime: Lifetime<Holding>;

  /** @internal */
  constructor(terrain: MeshedTerrain) {
    super();
    this.#terrain = object(terrain, "terrain");
    this.#lifetime = new Lifetime("Mesher", new Holding(new ResidentChunks(terrain, true, 0)));
  }

  #renew(recopy: boolean): void {
    const holding = this.#lifetime.resource;
    const old = holding.chunks;
    holding.chunks = new ResidentChunks(this.#terrain, recopy, old.revision);
    old.free();
  }

  #chunks(): ResidentChunks {
    const holding = this.#lifetime.resource;
    if (holding.chunks.isOf(this.#terrain)) holding.chunks.catchUp(this.#terrain);
    else this.#renew(false);
    return holding.chunks;
  }

  /** Samples along a chunk's side: the terrain's `chunkRes`, or else `DEFAULT_CHUNK_RES`. */
  get chunkRes(): number {
    this.#lifetime.check();
    return this.#terrain.chunkRes ?? DEFAULT_CHUNK_RES;
  }

  /** How many levels `select` chooses from. The coarsest has about 4 x 4 cells. */
  get levels(): number {
    return this.#chunks().levels;
  }

  /**
   * Builds a chunk's mesh in WebAssembly memory, and lends it to `use`, which uploads or copies it. Until that returns, a
   * call that needs such memory is refused with `mesh_lent`.
   */
  withMesh(
    cx: number,
    cz: number,
    level: number,
    options: LentMeshOptions & { compact: true },
    use: (mesh: CompactMesh) => void,
  ): void;
  withMesh(
    cx: number,
    cz: number,
    level: number,
    options: (LentMeshOptions & { compact?: false }) | undefined,
    use: (mesh: LentMesh) => void,
  ): void;
  withMesh(
    cx: number,
    cz: number,
    level: number,
    options: LentMeshOptions,
    use: (mesh: LentMesh | CompactMesh) => void,
  ): void;
  withMesh(
    cx: number,
    cz: number,
    level: number,
    options: LentMeshOptions | undefined = {},
    use: (mesh: never) => void,
  ): void {
    const style = styleOf(options);
    const { compact, skirts, uvs, colors, alpha, targets } = style;
    callback(use, "use");
    const paint: Pick<MeshedTerrain, "colors" | "surface"> = colors ? this.#terrain : {};
    const chunks = this.#chunks();
    const group = groupOf(cx, cz, options);
    const args: Argument[] = [chunks.pointer, ...group, integer(level, "level")];
    args.push(skirts, compact, uvs, targets, alpha);
    args.push(optionalArray(paint.colors, "colors", Uint8Array, Float32Array), ...surfaceArgs(paint.surface));
    const results = call("mesher_build", args);
    const shape = readShape(results);
    const count = results.number();
    const mesh: LentChunk & Views & { targets?: Views } = {
      // It may allocate, and so comes before the views.
      indices: chunks.indices(group, level, skirts, shape),
      origin: results.pair(),
      step: results.pair(),
      bounds: { min: results.vector(), max: results.vector() },
      columns: shape.columns,
      rows: shape.rows,
    };
    readViews(results, count, style, mesh);
    if (targets) mesh.targets = readViews(results, count, style, {});
    const holding = this.#lifetime.resource;
    holding.isLent = true;
    try {
      lend(mesh, use as (lent: typeof mesh) => void);
    } finally {
      holding.endLoan();
    }
  }

  #shape({ pointer }: ResidentChunks, group: Group, level: number): Shape {
    return readShape(call("mesher_shape", [pointer, ...group, integer(level, "level")]));
  }

  /**
   * The triangles of a chunk's mesh. All chunks of one shape get the same array, so it can name one buffer on the GPU; do
   * not change it. A chunk with holes has its own, until they change.
   */
  indices(cx: number, cz: number, level: number, options: LentMeshOptions = {}): Uint16Array | Uint32Array {
    const { skirts } = styleOf(options);
    const [chunks, group] = [this.#chunks(), groupOf(cx, cz, options)];
    return chunks.indices(group, level, skirts, this.#shape(chunks, group, level));
  }

  /** The layers, normals and tint of a chunk for each pixel, as new maps with a texel on every `2 ** level`-th sample. */
  maps(cx: number, cz: number, level: number, options: ChunkGroupOptions = {}): GroundMaps {
    // It refuses a group that there is not.
    this.revision(cx, cz, options);
    const { group = 1 } = options;
    const [terrain, cells] = [this.#terrain, this.chunkRes - 1];
    const { resolution, resolutionZ = resolution, heights, holes, colors, surface } = terrain;
    const { weights, weightLayers } = surface ?? {};
    const piece = {
      at: [0, 0],
      resolution,
      resolutionZ,
      heights,
      holes,
      colors,
      weights,
      weightLayers,
    } as const;
    const [x1, z1] = [
      Math.min((cx + group) * cells, resolution - 1),
      Math.min((cz + group) * cells, resolutionZ - 1),
    ];
    const source = { grid: terrain, layers: surface?.layers, pieces: [piece], level: 0, start: piece.at };
    return groundMaps(source, { x0: cx * cells, z0: cz * cells, x1, z1 }, level);
  }

  /** A number that grows whenever the chunk's meshes may have changed. */
  revision(cx: number, cz: number, options: ChunkGroupOptions = {}): number {
    return this.#shape(this.#chunks(), groupOf(cx, cz, knownOptions(options, ["group"])), 0).revision;
  }

  /** The chunks that have ground in view, row by row, each at the coarsest level that keeps within `pixelError`. */
  select(camera: MesherCamera, options: MesherSelectOptions = {}): SelectedChunk[] {
    const { groups = false } = knownOptions(options, ["groups"]);
    const args = [...cameraArgs(camera), flag(groups, "groups")];
    return call("mesher_select", [this.#chunks().pointer, ...args]).list((results) => {
      const [cx, cz, chosen] = results.vector();
      const [mapLevel, group] = results.pair();
      const chunk = { cx, cz, level: Math.floor(chosen), morph: chosen % 1, mapLevel };
      return groups ? Object.assign(chunk, { group }) : chunk;
    });
  }

  /**
   * Culls what stands on the ground, such as water and scattered layers. For each box it gives the share of its contents
   * to draw: 0 out of view, and otherwise 1.
   * @param boxes Six numbers each: the least x, y and z, and then the greatest.
   * @param fade A layer's. The share then falls smoothly to a quarter at that distance, and to a sixteenth at twice that.
   */
  selectBoxes(camera: MesherCamera, boxes: Float64Array, fade = 0): Float64Array {
    this.#lifetime.check();
    const args = [...cameraArgs(camera), array(boxes, "boxes", Float64Array), finite(fade, "fade")];
    return call("camera_shares", args).array();
  }

  /** Copies the heights and holes again, and gives every chunk a new revision. */
  refresh(): void {
    this.#renew(true);
  }

  /** Frees the mesher's WebAssembly memory. Safe to repeat. */
  dispose(): void {
    this.#lifetime.dispose();
  }
}

/** A mesher for a heightfield or an asset, which it keeps and follows. Call `dispose()` to free its memory. */
export function createMesher(terrain: MeshedTerrain): Mesher {
  return new Mesher(terrain);
}
