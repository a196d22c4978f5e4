/** What the scene, the cameras and the panels know of the open terrain, whether it is in memory or streamed. */
import type {
  Editor,
  Heightfield,
  Note,
  PyramidStream,
  RaycastOptions,
  Surface,
  TerrainAsset,
  TerrainInstance,
  TerrainStream,
  Vec3,
  World,
  WorldEditor,
} from "terrane";
import { groundMaterialOf } from "terrane/presets";
import type { StreamObject, TerrainObject } from "terrane/three";
import type { Box3, PerspectiveCamera, Vector3 } from "three";
import type { Source } from "../../files/source.js";

/** World space. Null where there is no ground. */
export interface GroundQuery {
  heightAt(x: number, z: number): number | null;
  raycast(
    origin: Vec3,
    direction: Vec3,
    maxDistance?: number,
    options?: RaycastOptions,
  ): { point: Vec3; normal: Vec3; distance: number; instance?: TerrainInstance } | null;
}

/** Where a point lies on Earth, or on the terrain's map. */
export interface Place {
  lonLat?: readonly [lon: number, lat: number];
  /** In the terrain's own coordinate system, with the decimals that tell a tenth of a metre. */
  map?: { east: number; north: number; decimals: number };
}

export interface DrawRequest {
  camera: PerspectiveCamera;
  /** What the user is looking at, or from: tiles are loaded round it. */
  focus: Vector3;
  /** The height of the drawing buffer, in pixels. */
  height: number;
  pixelError: number;
}

export interface Residency {
  /** Tiles or chunks in memory, and those on their way. */
  resident: number;
  loading: number;
  /** Whether all the meshes are as they will stay until the camera moves. */
  settled: boolean;
  failed: readonly { name: string; error: Error }[];
  /** The memory of the heights, and of whatever else is not a mesh. */
  bytes: number;
}

/** "heights" outdates what was derived from `fields`, as well as the picture. "edit" is meshes that must be drawn at once. "settled" ends a run of changes. */
export type Change = "heights" | "meshes" | "edit" | "settled";

export interface Terrain {
  readonly name: string;
  /** Undefined for what was generated. */
  readonly source: Source | undefined;
  readonly notes: readonly Note[];
  readonly facts: readonly (readonly [label: string, value: string])[];
  /** The scene may put a clone in its place. */
  object: TerrainObject | StreamObject<TerrainStream | PyramidStream | World>;
  readonly ground: GroundQuery;
  /** The box that holds all the ground. */
  readonly bounds: Box3;
  /** What the first view shows. Haze and the grain of the landscape are scaled to it. */
  readonly home: Box3;
  readonly streamed: boolean;
  /** Whether its `fields` are of many spacings, and only those round the focus. */
  readonly mixedSpacing?: boolean;
  /** Whether its `fields` are a coarse copy, which follows edits late. */
  readonly isOverviewed?: boolean;
  readonly levels: number;
  readonly layers: Surface["layers"];
  /** Whether its meshes have colours of the terrain's own. */
  readonly colored: boolean;
  /** Metres, if it states one. */
  readonly seaLevel: number | null;
  /** What the view must say of the ground that it leaves out. */
  readonly caveat?: string;
  /** Its painted biomes: a map of all of it, and perhaps a finer one round the focus. Each has its `origin`. */
  biomeMaps?(): TerrainAsset[];
  /** Set by whoever draws it. */
  onChange: ((change: Change) => void) | undefined;
  /** All the heights in memory, each with its `origin`. */
  fields(): Heightfield[];
  placeOf?(x: number, z: number): Place;
  /** Metres on the ground in one of the world's, where that is not 1. */
  scaleAt?(x: number, z: number): number;
  residency(): Residency;
  prepare(request: DrawRequest): void;
  /** Asks again for the tiles that failed. */
  retry?(): void;
  dispose(): void;
}

export type TerrainEditor = Editor | WorldEditor<World>;

/** What tools know of a terrain, whatever its size. A world's layers have no instances here, and its surface no weights. */
export interface Outline extends Pick<TerrainAsset, "height" | "layers" | "biomeNames" | "surface"> {
  base: number;
  /** Samples along x and z. */
  resolution: readonly [x: number, z: number];
  /** Metres between samples. */
  spacing: readonly [x: number, z: number];
}

/** An asset or a world. */
export interface EditableTerrain extends Terrain {
  readonly outline: Outline;
  /** For the library's functions that take either. */
  readonly content: TerrainAsset | World;
  createEditor(): TerrainEditor;
  /** A place in the world, as its editor takes it. */
  toLocal(place: { x: number; z: number }): { x: number; z: number };
  /** Catches up with a finished step. */
  measure(): void;
  /** The ground as if it had no holes; undefined if it is known to have none. */
  unbrokenGround(): (GroundQuery & { dispose(): void }) | undefined;
}

/** Whether any of its surface's layers has a built-in material, or textures of its own. */
export const isTextured = ({ layers }: Terrain): boolean =>
  layers.some((layer) => layer.textures ?? groundMaterialOf(layer));

export const isEditable = (terrain: Terrain | undefined): terrain is EditableTerrain =>
  terrain !== undefined && "createEditor" in terrain;
