/** A web map's tiles, refined round the camera. */
import {
  measureHeightfield,
  openPyramid,
  type Heightfield,
  type Note,
  type PyramidOptions,
  type PyramidPatch,
  type PyramidStream,
} from "terrane";
import { StreamObject } from "terrane/three";
import { Box3, MathUtils, Vector3 } from "three";
import type { Source } from "../../files/source.js";
import { tileWorkers } from "../../jobs/tile-workers.js";
import { count, length } from "../../ui/format.js";
import type { DrawRequest, Place, Residency, Terrain } from "./terrain.js";

const ENCODINGS = {
  "terrain-rgb": "Terrain-RGB",
  terrarium: "Terrarium",
  gsi: "GSI",
  custom: "custom RGB",
  png16: "16-bit grey",
};
const PATCH_CELLS = 64;
/** The radius of Web Mercator's sphere, in metres. */
const EARTH_RADIUS = 6378137;
/** Milliseconds that the first view waits for more tiles once it has one. */
const FIRST_VIEW_WAIT = 1500;
/** Milliseconds for which the camera must rest before the light is baked again. */
const REST = 150;
/** How far round the focus shadows are baked, in distances of the camera from it. */
const SURVEY_REACH = 2;

function boxOf(stream: PyramidStream, patch: PyramidPatch): Box3 {
  const [
    {
      origin: [x, z],
      heightfield,
    },
    { min, max },
  ] = [patch, stream.borrowMesh(patch).bounds];
  // The mesh's bottom is that of its skirts, and the field's `base` may be that of a slope carried on past the last tile.
  const bottom = measureHeightfield(heightfield).min ?? min[1];
  return new Box3(new Vector3(x + min[0], bottom, z + min[2]), new Vector3(x + max[0], max[1], z + max[2]));
}

export class PyramidTerrain implements Terrain {
  readonly name: string;
  readonly source: Source;
  /** The options with which the pyramid was opened. */
  readonly options: PyramidOptions;
  readonly notes: readonly Note[];
  object: StreamObject<PyramidStream>;
  readonly ground: PyramidStream;
  readonly bounds: Box3;
  readonly home = new Box3();
  readonly streamed = true;
  readonly mixedSpacing = true;
  readonly levels = 8;
  readonly layers = [];
  readonly colored = false;
  readonly seaLevel = null;
  onChange: Terrain["onChange"];
  readonly #focus = new Vector3();
  #reach = Infinity;
  #view = "";
  /** The level whose cells are the deepest tiles' pixels, as far as is known. */
  #finest = 0;
  /** Moves of the camera that the stream has yet to catch up with. */
  #unsettled = 0;

  private constructor(
    stream: PyramidStream,
    source: Source,
    options: PyramidOptions,
    notes: readonly Note[],
  ) {
    const { name = source.name, bounds, tileSize, minZoom, maxZoom } = stream.info;
    this.name = name;
    this.source = source;
    this.options = options;
    this.notes = notes;
    this.ground = stream;
    this.object = new StreamObject(stream);
    this.object.autoUpdate = false;
    const [[west, north], [east, south]] = [
      stream.fromLonLat(bounds[0], bounds[3]),
      stream.fromLonLat(bounds[2], bounds[1]),
    ];
    this.bounds = new Box3(new Vector3(west, Infinity, north), new Vector3(east, -Infinity, south));
    stream.on("load", (patch) => {
      const { min, max } = boxOf(this.ground, patch);
      this.bounds.min.y = Math.min(this.bounds.min.y, min.y);
      this.bounds.max.y = Math.max(this.bounds.max.y, max.y);
      const zoom = maxZoom ?? Math.max(patch.tile.z, minZoom);
      this.#finest = Math.max(this.#finest, zoom + Math.round(Math.log2(tileSize / PATCH_CELLS)));
    });
    for (const type of ["load", "evict", "mesh", "error"] as const)
      stream.on(type, () => this.onChange?.("meshes"));
  }

  /** Resolves once there is something to show, or nothing more to wait for. */
  static async open(source: Source, options: PyramidOptions, signal: AbortSignal): Promise<PyramidTerrain> {
    const notes: Note[] = [];
    const onNote = (note: Note): void => void notes.push(note);
    const stream = await openPyramid(source.url, {
      ...options,
      fetch: source.fetch,
      signal,
      onNote,
      ...tileWorkers(),
    });
    const terrain = new PyramidTerrain(stream, source, options, notes);
    await terrain.#findHome();
    return terrain;
  }

  /** A pyramid states no range of heights. */
  async #findHome(): Promise<void> {
    const { ground, bounds } = this;
    const span = Math.max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z, 1);
    ground.update({ x: 0, y: 0, z: 0, span });
    await Promise.race([ground.idle(), new Promise((resolve) => setTimeout(resolve, FIRST_VIEW_WAIT))]);
    if (bounds.isEmpty()) [bounds.min.y, bounds.max.y] = [0, 1];
    const drawn = ground.resident.reduce((all, patch) => all.union(boxOf(this.ground, patch)), new Box3());
    // The tiles of a low zoom may reach far beyond the bounds.
    this.home.copy(drawn.intersect(bounds).isEmpty() ? bounds : drawn);
  }

  get facts(): Terrain["facts"] {
    const { encoding, tileSize, minZoom, maxZoom, bounds } = this.ground.info;
    const { x, z } = this.bounds.getSize(new Vector3());
    return [
      ["Tiles", `${ENCODINGS[encoding]}, ${count(tileSize)}²`],
      ["Zooms", maxZoom === undefined ? `from ${minZoom}` : [...new Set([minZoom, maxZoom])].join(" to ")],
      ["Size", [x, z].map(length).join(" × ")],
      ["Bounds", bounds.map((degrees) => Number(degrees.toFixed(3))).join(", ")],
    ];
  }

  placeOf(x: number, z: number): Place {
    return { lonLat: this.ground.toLonLat(x, z) };
  }

  /** Its world is true only at its centre. */
  scaleAt(x: number, z: number): number {
    const parallel = ([, lat]: readonly [number, number]): number => Math.cos(lat * MathUtils.DEG2RAD);
    return parallel(this.ground.toLonLat(x, z)) / parallel(this.ground.center);
  }

  /** The world's x and z for a position as the validator gives it, which is EPSG:3857's x and -y. */
  fromMercator([x, z]: readonly [number, number]): [x: number, z: number] {
    const [lon, lat] = [x / EARTH_RADIUS, Math.atan(Math.sinh(-z / EARTH_RADIUS))];
    return this.ground.fromLonLat(lon * MathUtils.RAD2DEG, lat * MathUtils.RAD2DEG);
  }

  /** The world's metres across a tile. */
  tileWidth(zoom: number): number {
    return (2 * Math.PI * EARTH_RADIUS * Math.cos(this.ground.center[1] * MathUtils.DEG2RAD)) / 2 ** zoom;
  }

  /** The height, and the slope in radians, from the deepest tiles. What is drawn may be far coarser. NaN without ground. */
  async measure(x: number, z: number, signal: AbortSignal): Promise<{ height: number; slope: number }> {
    const step = this.tileWidth(this.#finest) / PATCH_CELLS / 2;
    const points = [
      [0, 0],
      [-step, 0],
      [step, 0],
      [0, -step],
      [0, step],
    ].map(([east = 0, south = 0]) => this.ground.toLonLat(x + east, z + south));
    const [height = NaN, west = NaN, east = NaN, north = NaN, south = NaN] = await this.ground.elevations(
      points,
      { signal },
    );
    return {
      height,
      slope: Math.atan2(Math.hypot(east - west, south - north), 2 * step * this.scaleAt(x, z)),
    };
  }

  /** The heightfields round the focus, the finest first. */
  fields(): Heightfield[] {
    return this.ground.resident
      .filter((patch) => {
        const box = boxOf(this.ground, patch);
        return box.distanceToPoint(this.#focus) <= this.#reach && patch.heightfield.size <= 2 * this.#reach;
      })
      .map(({ heightfield }) => heightfield)
      .reverse();
  }

  residency(): Residency {
    const { stats, failed, resident, info } = this.ground;
    const tiles = new Set(resident.map(({ tile: { z, x, y } }) => `${z}/${x}/${y}`)).size;
    return {
      resident: tiles,
      loading: stats.loading,
      settled: this.#unsettled === 0,
      // Most pyramids are sparse.
      failed: failed
        .filter(({ status }) => status !== "missing")
        .map(({ tile: { z, x, y }, error }) => ({ name: `${z}/${x}/${y}`, error })),
      bytes: tiles * info.tileSize ** 2 * Float32Array.BYTES_PER_ELEMENT,
    };
  }

  prepare({ camera, focus, height, pixelError }: DrawRequest): void {
    const { position, fov } = camera;
    const view = [...position, ...focus, height, pixelError].join();
    if (view !== this.#view) {
      this.#view = view;
      this.#focus.copy(focus);
      const altitude = position.y - (this.ground.heightAt(position.x, position.z) ?? this.bounds.min.y);
      this.#reach = SURVEY_REACH * Math.max(position.distanceTo(focus), 4 * altitude, 1000);
      this.ground.pixelError = pixelError;
      this.ground.update({ x: position.x, y: position.y, z: position.z, fov, viewHeight: height });
      void this.#settle();
    }
    this.object.updateMatrixWorld();
    for (const { userData } of this.object.children)
      userData.level = Math.max(this.#finest - (userData.tile as PyramidPatch).square.z, 0);
  }

  retry(): void {
    this.ground.retry();
    void this.#settle();
    this.onChange?.("meshes");
  }

  async #settle(): Promise<void> {
    this.#unsettled++;
    await this.ground.idle();
    await new Promise((resolve) => setTimeout(resolve, REST));
    if (--this.#unsettled > 0) return;
    this.onChange?.("heights");
    this.onChange?.("settled");
  }

  dispose(): void {
    this.onChange = undefined;
    this.object.dispose();
    this.ground.dispose();
  }
}
