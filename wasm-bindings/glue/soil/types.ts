/** The plain data of `terrane/soil`. Lengths are metres, volumes m³ and angles degrees. */
import type { NoteOptions, Vec3 } from "../runtime/types.js";
import type { SoilLibrary } from "./library.js";

/** One layer of a column. */
export interface Stratum {
  soil: string;
  thickness: number;
  /** Heap, such as spoil, and not ground in place. */
  loose?: boolean;
}

/** The height of the water table at a point, or -Infinity where there is none. */
export type WaterTable = (x: number, z: number) => number;

/** Options of `new Terrain`. */
export interface TerrainOptions {
  /** Columns along x. */
  nx: number;
  /** Columns along z. */
  nz: number;
  /** The distance between columns. Each stands for cell² of ground. */
  cell: number;
  /** The world x and z of column (0, 0). Default: [0, 0]. */
  origin?: [number, number];
  /** The y of the bottom of every column. Default: 0. */
  base?: number;
  soils: SoilLibrary;
  /** What every column starts with, from the bottom up. */
  strata: readonly Stratum[];
  /** Cells along the side of a tile, the unit in which meshes are rebuilt. Default: 32. */
  tile?: number;
  waterTable?: number | WaterTable | null;
  /** The columns within which the foot of a face is looked for, up to 64. Default: 8. */
  reach?: number;
}

/** The options that the two importers share. */
export interface GroundOptions extends Pick<TerrainOptions, "soils" | "tile" | "waterTable" | "reach"> {
  /** What lies under the soil. Default: "rock". */
  bedrock?: string;
  /** How far the base is below the lowest point. Default: 10, or the soil's thickness if that is more. */
  depth?: number;
}

/** Options of `Terrain.fromHeightfield`. */
export interface HeightfieldSoilOptions extends GroundOptions, NoteOptions {
  /** What lies over the bedrock, from the bottom up. It follows the surface. */
  strata: readonly Stratum[];
  /** Default: the finer of the heightfield's two steps. */
  cell?: number;
}

/** Options of `Terrain.fromLandscape`. */
export interface LandscapeOptions extends GroundOptions {
  /** The soil for each of the landscape's layers. */
  map: Record<string, string>;
  /** The soil where there is no layer, or one that `map` does not name. */
  fallback: string;
  /** The thickness of that soil. Default: 2. */
  top?: number;
}

/** The heights of an Unreal landscape, in centimetres with Z up. Rows run along x. */
export interface LandscapeGrid {
  /** The x and y of the first sample. */
  origin: ArrayLike<number>;
  step: number;
  nx: number;
  ny: number;
  heights: ArrayLike<number>;
  layers?: readonly string[];
  /** For each sample, the index of its dominant layer, or -1. */
  layerAt?: ArrayLike<number>;
}

/** The columns within a box or a disc, the boundary included. */
export interface Footprint {
  /** World x0, z0, x1, z1. */
  box?: [number, number, number, number];
  centre?: [number, number];
  radius?: number;
}

/** A digging tool. */
export interface Tool {
  /** W */
  power: number;
  /** The hardest soil, in J/m³, that it can break at all. */
  reach: number;
}

/** An amount of one soil that has been dug. */
export interface Spoil {
  soil: string;
  /** Its volume as ground in place. */
  inPlace: number;
  /** Its volume as heap. */
  loose: number;
}

/** What a slump did. */
export interface SlumpResult {
  /** The net loss of the columns that lost soil. */
  moved: number;
  /** The number of passes that moved or broke soil. */
  passes: number;
  /** The number of columns whose height changed. */
  columns: number;
  /** False if it ran out of passes, or of the work that one call may do. The next slump carries on. */
  converged: boolean;
}

/** What a dig did. */
export interface DigResult {
  /** The volume taken out. */
  removed: number;
  spoil: Spoil[];
  /** J spent. */
  energy: number;
  /** Whether the tool met a soil that it cannot break. */
  blocked: boolean;
  /** The water that the pit holds, once it has slumped, up to the water table. */
  flooded: number;
  slump: SlumpResult;
}

/** What a crater did. */
export interface CraterResult {
  removed: number;
  /** The heap that it made, all of which has come down again. */
  spoil: Spoil[];
  /** The heap that landed outside the rim. */
  thrown: number;
  /** The heap that fell back in. */
  fallback: number;
  slump: SlumpResult;
}

/** A round bore from a to b, with flat ends. */
export interface Tunnel {
  id: number;
  a: Vec3;
  b: Vec3;
  radius: number;
  lined: boolean;
}

/** What boring a tunnel did. The last four are 0 or empty if it stands. */
export interface TunnelResult {
  id: number;
  stable: boolean;
  /** γ(H + R)/c where it is greatest: Infinity without cohesion, and 0 if the bore is nowhere covered. */
  stability: number;
  /** The cover H there. */
  roof: number;
  limit: number;
  /** The volume by which the surface sank. */
  subsided: number;
  /** The change in `volume()`. */
  volumeChange: number;
  /** The change in `bankVolume()`. */
  bankChange: number;
  /** What was bored out, which is that change soil by soil. */
  spoil: Spoil[];
}

/** Triangles, counter-clockwise from the open side. */
export interface SoilMesh<Positions extends Float32Array | Float64Array = Float32Array> {
  /** Float64 only without an anchor, and where float32 cannot hold them to a hundredth of a cell. */
  positions: Positions;
  indices: Uint32Array;
}

/** One value for each column of a rect, row by row. */
export interface SoilSurface {
  heights: Float64Array;
  /** The top soil, as an index into the library's `names()`. */
  soils: Uint8Array;
  /** 1 where that is heap. */
  loose: Uint8Array;
  moisture: Float32Array;
}

/** What one call changed. */
export interface TerrainChange {
  /** The keys of the tiles that have a changed column. */
  tiles: string[];
  /** If any soil slumped: that, and the world x and z of its centre. */
  slump?: SlumpResult & { at: [number, number] };
  /** If a dig went below the water table: its `flooded`. */
  flooded?: number;
  /** If a new bore stands. */
  tunnel?: Tunnel;
}
