/** One way to draw the world. Lengths in a scene are in planet radii. */
import type { Heightfield } from "terrane";
import type { PerspectiveCamera, Ray, WebGLRenderer } from "three";

/** Metres. Every world is as large as the Earth. */
export const CIRCUMFERENCE = 4e7;
export const RADIUS = CIRCUMFERENCE / (2 * Math.PI);

/** What the view is centred on, in degrees, and the metres that its height spans there. */
export interface Place {
  lon: number;
  lat: number;
  edge: number;
}

export interface Look {
  readonly name: string;
  /** The closest that the view may come: a `Place`'s edge. */
  readonly leastEdge: number;
  /** How far the ground is from the planet's centre. The camera aims there. It is asked before each `draw`. */
  groundRadius(place: Place): number;
  /** Over the stars and the halo. */
  draw(renderer: WebGLRenderer, camera: PerspectiveCamera): void;
  /** The tile that a ray meets, in a look that shows tiles. Those can be dug. */
  tileAlong?(ray: Ray): number | null;
  /** The ground in view, in a look that shows ground. */
  heightfieldOf?(place: Place): Heightfield;
}
