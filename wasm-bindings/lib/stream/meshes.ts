/**
 * The meshes of a stream's tiles, and who may hold their arrays.
 *
 * As it is built, a mesh shares its uvs and indices with all others of its shape, and its other arrays are reused once it
 * has been replaced or evicted. That is how a renderer borrows it. Reading a tile's `mesh` makes it the user's: it then
 * shares nothing, and is reused only with `reuseMeshes`.
 */
import { meshTile, meshTileJob, reshadeTileJob, type TileWindow } from "../../glue/grid/tiles.js";
import type { Surface } from "../../glue/mesh/surface-types.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { BuiltMesh, MeshData } from "../../glue/runtime/types.js";
import { taskOf, type Task } from "../workers/pool.js";
import { Spares } from "./spares.js";

const VERTEX_ARRAYS = ["positions", "normals", "colors", "weights"] as const;
/**
 * Cells along a side of the largest mesh that is built on this thread even if there are workers. That takes about as long
 * as posting the job and its result, and a browser counts every array that a message brings towards its next full collection.
 */
const MOST_CELLS_HERE = 128;
const MOST_SPARE_BYTES = 16 << 20;

/** The most spare storage that a stream with this budget keeps. */
export const spareBytesOf = (maxBytes: number): number => Math.min(MOST_SPARE_BYTES, maxBytes / 8);

/** What the meshes of one level, with skirts on the same edges, have in common. */
interface Shape {
  uvs: Float32Array;
  /** Of those without holes. */
  indices?: MeshData["indices"];
  lengths: [key: (typeof VERTEX_ARRAYS)[number], length: number][];
}

export class TileMesh {
  readonly triangles: number;
  readonly #spares: Spares;
  /** Until its arrays are reused. */
  #built: BuiltMesh | undefined;
  /** Once the user has read it. */
  #taken: BuiltMesh | undefined;
  /** What `#taken` has of its own. The user may put other arrays in their places, which are not the stream's to reuse. */
  #copies: (Float32Array | MeshData["indices"])[] = [];
  /** Until then: what to build it again from, for a user who first reads it after its tile was evicted. */
  #source: [TileWindow, Surface | undefined] | undefined;

  constructor(built: BuiltMesh, source: [TileWindow, Surface | undefined], spares: Spares) {
    this.triangles = built.indices.length / 3;
    this.#built = built;
    this.#source = source;
    this.#spares = spares;
  }

  borrow(): BuiltMesh {
    return this.#taken ?? this.#built ?? this.take();
  }

  take(): BuiltMesh {
    if (this.#taken) return this.#taken;
    if (this.#built) {
      const indices = this.#spares.copyOf(this.#built.indices);
      const uvs = this.#spares.copyOf(this.#built.uvs as Float32Array);
      this.#copies = [indices, uvs];
      this.#taken = { ...this.#built, indices, uvs };
    } else {
      this.#taken = meshTile(...(this.#source as [TileWindow, Surface | undefined]));
    }
    this.dropSource();
    return this.#taken;
  }

  /**
   * For the pool: gives it a window whose heights differ only in the ring, as when a neighbour has come or gone. Undefined if it
   * needs a whole new mesh, because its shape would change or it is the user's.
   */
  reshadeTask(window: TileWindow, settle: (mesh: TileMesh | TerraneError) => void): Task | undefined {
    const [built, [old, surface] = []] = [this.#built, this.#source];
    if (!built || old?.level !== window.level || old.skirts.some((depth, i) => depth !== window.skirts[i]))
      return undefined;
    return taskOf({ ...reshadeTileJob(window, surface, built), here: true }, (failure) => {
      if (!failure) {
        this.dropSource();
        [this.#built, this.#source] = [{ ...built }, [window, surface]];
      }
      settle(failure ?? this);
    });
  }

  /** For when nothing can ask for it to be built again. */
  dropSource(): void {
    this.#spares.give(this.#source?.[0].heights);
    this.#source = undefined;
  }

  recycle(evenIfTaken: boolean): void {
    if (this.#taken && !evenIfTaken) return;
    for (const key of VERTEX_ARRAYS) this.#spares.give(this.#built?.[key]);
    for (const copy of this.#copies.splice(0)) this.#spares.give(copy);
    this.#built = undefined;
  }
}

export class Meshes {
  readonly #spares: Spares;
  readonly #reusesTaken: boolean;
  readonly #shapes = new Map<number, Shape>();
  /** Those that were replaced or evicted since the last `reclaim`. Listeners may not have heard of it yet. */
  readonly #retired: TileMesh[] = [];
  #windowLength = 0;

  /** @param maxBytes The stream's budget. The spare storage comes on top of it, and so is a small share of it. */
  constructor(maxBytes: number, reusesTaken: boolean) {
    this.#spares = new Spares(spareBytesOf(maxBytes));
    this.#reusesTaken = reusesTaken;
  }

  /** Storage for the heights of the next window. */
  spareWindow(): Float32Array | null {
    return this.#spares.floats(this.#windowLength) ?? null;
  }

  /** For the pool. The mesh keeps the window. */
  task(
    window: TileWindow,
    surface: Surface | undefined,
    settle: (mesh: TileMesh | TerraneError) => void,
  ): Task {
    this.#windowLength = window.heights.length;
    const key = window.skirts.reduce(
      (bits, depth) => 2 * bits + Number(Math.fround(depth) > 0),
      window.level,
    );
    const shape = this.#shapes.get(key);
    const into: Partial<MeshData> = {};
    for (const [name, length] of shape?.lengths ?? []) into[name] = this.#spares.floats(length);
    const indices = window.mayHaveHoles ? undefined : shape?.indices;
    const common = shape && { uvs: shape.uvs, ...(indices && { indices }) };
    const job = meshTileJob(window, surface, into, common);
    const here = (window.grid.resolution - 1) / 2 ** window.level <= MOST_CELLS_HERE;
    return taskOf(Object.assign(job, { here }), (mesh) => {
      if (mesh instanceof TerraneError) settle(mesh);
      else settle(new TileMesh(this.#share(key, window, mesh), [window, surface], this.#spares));
    });
  }

  /** The first mesh of a shape to be finished gives the arrays that the others share. */
  #share(key: number, { mayHaveHoles }: TileWindow, mesh: BuiltMesh): BuiltMesh {
    const shape = this.#shapes.get(key) ?? {
      uvs: mesh.uvs as Float32Array,
      lengths: VERTEX_ARRAYS.flatMap((name): Shape["lengths"] =>
        mesh[name] ? [[name, mesh[name].length]] : [],
      ),
    };
    this.#shapes.set(key, shape);
    mesh.uvs = shape.uvs;
    if (!mayHaveHoles) mesh.indices = shape.indices ??= mesh.indices;
    return mesh;
  }

  retire(mesh: TileMesh): void {
    this.#retired.push(mesh);
  }

  /** Takes back the storage of the retired meshes. Their events must have been sent. */
  reclaim(): void {
    for (const mesh of this.#retired.splice(0)) mesh.recycle(this.#reusesTaken);
  }

  free(): void {
    this.#retired.length = 0;
    this.#shapes.clear();
    this.#spares.clear();
  }
}
