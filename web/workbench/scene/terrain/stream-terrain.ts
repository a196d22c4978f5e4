/** A descriptor's terrain, of which only the tiles near the focus are in memory. */
import {
  measureHeightfield,
  openTerrain,
  type Descriptor,
  type Heightfield,
  type Note,
  type TerrainStream,
} from "terrane";
import { StreamObject } from "terrane/three";
import { Box3, Vector3 } from "three";
import type { Source } from "../../files/source.js";
import { tileWorkers } from "../../jobs/tile-workers.js";
import { count, length } from "../../ui/format.js";
import { terrainMaterials } from "../materials.js";
import type { DrawRequest, Residency, Terrain } from "./terrain.js";

/** A grid of more chunks across is taken for a sparse world, whose tiles start at its corner. */
const WIDEST_CENTERED = 1024;
/** Milliseconds that the first view waits for more tiles once it has one. */
const FIRST_VIEW_WAIT = 700;
/** Every tile may bring a note of its own. */
const MOST_NOTES = 200;

/** Whether every tile is within reach from everywhere on the grid. */
const reachesAll = ({ gridSize, streaming }: Descriptor): boolean =>
  streaming.loadRadius >= Math.hypot(...gridSize);

/** A set whose budget holds all its tiles is given a radius that takes them all in, so that none vanishes in plain sight. */
async function radiusFor({ url, fetch }: Source, signal: AbortSignal): Promise<number | undefined> {
  const probe = await openTerrain(url, { fetch, signal, workers: 0 });
  const { gridSize, streaming } = probe.descriptor;
  probe.dispose();
  const fits = gridSize[0] * gridSize[1] <= streaming.maxResidentTiles;
  return fits ? Math.max(Math.ceil(Math.hypot(...gridSize)), streaming.loadRadius) : undefined;
}

export class StreamTerrain implements Terrain {
  readonly name: string;
  readonly source: Source;
  readonly notes: readonly Note[];
  object: StreamObject;
  readonly ground: TerrainStream;
  readonly bounds: Box3;
  readonly home: Box3;
  readonly streamed = true;
  readonly levels: number;
  readonly layers: Terrain["layers"];
  readonly colored: boolean;
  readonly seaLevel = null;
  onChange: Terrain["onChange"];
  readonly #focus = new Vector3(NaN);
  /** Moves of the focus that the stream has yet to catch up with. */
  #unsettled = 0;

  private constructor(stream: TerrainStream, source: Source, notes: readonly Note[]) {
    const { name, origin, chunkSize, gridSize, height, layers, lod, streaming } = stream.descriptor;
    this.name = name;
    this.source = source;
    this.notes = notes;
    this.ground = stream;
    this.object = new StreamObject(stream, terrainMaterials);
    this.object.autoUpdate = false;
    this.levels = lod.levels;
    this.layers = layers;
    this.colored = layers.length > 0;

    const corner = new Vector3(origin[0], height.min, origin[1]);
    const size = new Vector3(gridSize[0] * chunkSize, height.max - height.min, gridSize[1] * chunkSize);
    this.bounds = new Box3(corner, size.clone().add(corner));
    const reach =
      chunkSize *
      Math.max(Math.min(streaming.loadRadius, Math.sqrt(streaming.maxResidentTiles / Math.PI)), 1);
    const center = Math.max(...gridSize) > WIDEST_CENTERED ? corner : this.bounds.getCenter(new Vector3());
    this.home = new Box3(center.clone(), center.clone())
      .expandByVector(new Vector3(reach, size.y, reach))
      .intersect(this.bounds);

    for (const type of ["load", "evict"] as const) stream.on(type, () => this.onChange?.("heights"));
    for (const type of ["mesh", "error"] as const) stream.on(type, () => this.onChange?.("meshes"));
  }

  /** Resolves once there is something to show, or nothing more to wait for. */
  static async open(source: Source, signal: AbortSignal): Promise<StreamTerrain> {
    const notes: Note[] = [];
    const onNote = (note: Note): void => {
      if (notes.length < MOST_NOTES && !notes.some((each) => each.message === note.message)) notes.push(note);
    };
    const [{ url, fetch }, loadRadius] = [source, await radiusFor(source, signal)];
    const stream = await openTerrain(url, {
      fetch,
      signal,
      loadRadius,
      ...tileWorkers(),
      onNote,
    });
    const terrain = new StreamTerrain(stream, source, notes);
    await terrain.#findHome();
    return terrain;
  }

  /** The range that a descriptor declares may be far wider than its ground. */
  async #findHome(): Promise<void> {
    const { ground, home } = this;
    ground.update(home.getCenter(new Vector3()));
    const first = new Promise((resolve) => {
      const stopListening = ground.on("load", () => {
        stopListening();
        setTimeout(resolve, FIRST_VIEW_WAIT);
      });
    });
    await Promise.race([ground.idle(), first]);
    const heights = this.fields()
      .map(measureHeightfield)
      .flatMap(({ min, max }) => [min ?? [], max ?? []].flat());
    if (heights.length > 0) [home.min.y, home.max.y] = [Math.min(...heights), Math.max(...heights)];
  }

  get facts(): Terrain["facts"] {
    const { gridSize, chunkSize, tileResolution, height } = this.ground.descriptor;
    return [
      ["Grid", `${gridSize.map(count).join(" × ")} tiles of ${count(tileResolution)}²`],
      ["Size", gridSize.map((chunks) => length(chunks * chunkSize)).join(" × ")],
      ["Spacing", length(chunkSize / (tileResolution - 1))],
      ["Range", `${length(height.min)} to ${length(height.max)}`],
    ];
  }

  get caveat(): string | undefined {
    const { descriptor } = this.ground;
    if (reachesAll(descriptor)) return undefined;
    const tiles = count(descriptor.gridSize[0] * descriptor.gridSize[1]);
    return `Of its ${tiles} tiles, only those nearby are loaded. The others come as you move.`;
  }

  fields(): Heightfield[] {
    return this.ground.resident.map(({ heightfield }) => heightfield);
  }

  residency(): Residency {
    const { stats, failed, descriptor } = this.ground;
    return {
      resident: stats.resident,
      loading: stats.loading,
      settled: this.#unsettled === 0,
      failed: failed.map(({ x, z, error }) => ({ name: `${x}, ${z}`, error })),
      bytes: stats.resident * descriptor.tileResolution ** 2 * Float32Array.BYTES_PER_ELEMENT,
    };
  }

  prepare({ focus }: DrawRequest): void {
    // From beside the grid, its nearest edge is shown.
    const place = this.bounds.clampPoint(focus, new Vector3()).setY(0);
    if (place.equals(this.#focus)) return;
    this.ground.update(this.#focus.copy(place));
    this.#awaitIdle();
  }

  retry(): void {
    this.ground.retry();
    this.#awaitIdle();
    this.onChange?.("meshes");
  }

  #awaitIdle(): void {
    this.#unsettled++;
    void this.ground.idle().then(() => {
      if (--this.#unsettled === 0) this.onChange?.("settled");
    });
  }

  dispose(): void {
    this.onChange = undefined;
    this.object.dispose();
    this.ground.dispose();
  }
}
