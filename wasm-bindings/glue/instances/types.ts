/** Single instances. docs/guides/instances.md is the manual. Positions are an asset's local metres, or a world's metres. */
import type { RayHit } from "../query/hits.js";

/** One stored instance, as it was when it was read. */
export interface TerrainInstance {
  /** Names it for good: through edits, saves, patches and its own moves. Treat it as opaque. */
  id: string;
  /** The name of its layer. */
  layer: string;
  /** Of its layer, in `layers`. */
  layerIndex: number;
  /** Where its foot is. */
  x: number;
  y: number;
  z: number;
  scale: number;
  /** Radians, counter-clockwise from above, from 0 to under a whole turn. */
  yaw: number;
  /** Linear multipliers. */
  color: [red: number, green: number, blue: number];
  /** The x and z of the unit vector that its up is tilted onto. */
  tilt: [x: number, z: number];
}

/** What `moveInstance` may change. What is left out stays as it is; a new instance stands upright on the ground. */
export interface InstanceFields {
  x?: number;
  z?: number;
  /** The height of its foot. It is needed over a hole. */
  y?: number;
  /** In place of `y`: metres above the ground. Without either, it keeps its height above the ground. */
  offset?: number;
  /** Up to 7.97, in 32nds. Default: 1. */
  scale?: number;
  /** Radians, in 256ths of a turn. Default: 0. */
  yaw?: number;
  /** Linear multipliers from 0 to 2. Default: `[1, 1, 1]`. */
  color?: readonly [red: number, green: number, blue: number];
  /** The x and z of the unit vector that its up is tilted onto. */
  tilt?: readonly [x: number, z: number];
  /** In place of `tilt`: from 0, upright, to 1, along the ground's normal. */
  align?: number;
}

/** A box of x0, z0, x1 and z1, or a circle. Its edge is a part of it. */
export type InstanceArea =
  readonly [x0: number, z0: number, x1: number, z1: number] | { x: number; z: number; radius: number };

/** Options of `findInstances`. */
export interface FindInstancesOptions {
  /** Indices or names of the layers to look in. Default: all. */
  layers?: readonly (number | string)[];
}

/** Options of `raycast`. */
export interface RaycastOptions {
  /** Whether instances can be hit: those of all layers, or of the layers with these indices or names. Default: false. */
  instances?: boolean | readonly (number | string)[];
}

/** Where a ray meets the ground or an instance. The further fields are there only for an instance. */
export interface TerrainHit extends RayHit {
  /** The one that was hit. The hit's `normal` then faces the ray. */
  instance?: TerrainInstance;
  /** Which triangle of its layer's `proto`. */
  triangle?: number;
  /** Of a `TerrainQuery`: the index of the entry whose asset has it. */
  entry?: number;
}
