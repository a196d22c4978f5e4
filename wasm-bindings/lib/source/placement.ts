/** Where a terrain's samples lie on the Web Mercator square. */
import { EQUATOR, toDegrees, toMap, type Pair } from "../../glue/pyramid/geography.js";
import { describe, numbers, object, refusal, text } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { Geo, Rect } from "../../glue/runtime/types.js";
import { projectionOf, type Projection } from "./projection.js";
import { Ruler } from "./ruler.js";

/** On the square. Across the antimeridian, `left` is below 0 or `right` above 1. */
export type Box = [left: number, top: number, right: number, bottom: number];

/** Where a terrain is put, in place of where it says that it lies. */
export interface Placing {
  bounds?: Readonly<Geo["bounds"]>;
  crs?: string;
  center?: Readonly<Pair>;
}

/** What placing a terrain needs to know of it. */
export interface TerrainExtent {
  /** Cells along x and z. */
  readonly cells: Pair;
  /** Metres along x and z. */
  readonly size: Pair;
  readonly geo?: Geo;
}

/** A small part of a terrain, or all of it by its middle. */
export type Spot = Pick<Placement, "middle" | "density">;

/** Steps along a rect's edges, which may bend, and across its inside, in case the edges have no place on Earth. */
const [EDGE_STEPS, INNER_STEPS] = [128, 8];
/** A box that is no wider than this, about 20 km, bends by no more than metres between its corners and their midpoints. */
const NARROW = 5e-4;
const LAST_LATITUDE = 85.05;

function wrong(option: string, reason: string): never {
  throw refusal("invalid_argument", option, reason);
}

function centered([lon, lat]: Readonly<Pair>, [width, depth]: Pair): Geo {
  if (Math.abs(lon) > 180 || Math.abs(lat) > LAST_LATITUDE)
    wrong("center", `must be a longitude within ±180 and a latitude within ±85, but is ${lon}, ${lat}.`);
  const [u, v] = toMap(lon, lat);
  const [east, north] = [(u - 0.5) * EQUATOR, (0.5 - v) * EQUATOR];
  // The square is 360 degrees wide and as high, but for the cosine.
  const half = 360e-6 / (toDegrees(u, v - 1e-6)[1] - toDegrees(u, v + 1e-6)[1]);
  const bounds = [east - width * half, north - depth * half, east + width * half, north + depth * half];
  return { crs: "EPSG:3857", bounds: bounds as Geo["bounds"] };
}

export function checkPlacing({ bounds, crs, center }: Placing): void {
  if (crs !== undefined) text(crs, "crs");
  if (center !== undefined) numbers(center, "center", 2);
  if (bounds !== undefined) numbers(bounds, "bounds", 4);
}

export function geoOf({ geo, size }: TerrainExtent, { bounds, crs, center }: Placing): Geo {
  checkPlacing({ bounds, crs, center });
  if (center !== undefined) {
    if (bounds !== undefined || crs !== undefined) {
      throw new TerraneError("invalid_argument", "must stand alone.", {
        option: "center",
        advice: "Leave out {bounds} and {crs}.",
      });
    }
    return centered(center, size);
  }
  if (bounds !== undefined) return { crs: crs ?? "EPSG:4326", bounds: [...bounds] };
  if (geo) return { crs: crs ?? object(geo, "geo").crs, bounds: [...geo.bounds] };
  throw new TerraneError("invalid_argument", "The terrain does not say where it lies on Earth.", {
    advice: "Set {bounds} or {center} to place it.",
  });
}

function takeIn(box: Box, [u, v]: Pair): void {
  if (Number.isNaN(u + v)) return;
  const [left, top, right, bottom] = box;
  const y = Math.min(Math.max(v, 0), 1);
  box.splice(0, 4, Math.min(left, u), Math.min(top, y), Math.max(right, u), Math.max(bottom, y));
}

export class Placement {
  readonly box: Box;
  /** The terrain's middle, on the square. */
  readonly middle: Pair;
  readonly #projection: Projection;
  readonly #bounds: Geo["bounds"];
  readonly #source: TerrainExtent;
  #ruled: { cells: Pair; rulers: [Ruler, Ruler] } | undefined;

  private constructor(projection: Projection, bounds: Geo["bounds"], source: TerrainExtent) {
    const { cells } = source;
    this.#projection = projection;
    this.#bounds = bounds;
    this.#source = source;
    this.middle = [0.5, 0.5];
    this.middle = this.toMap(cells[0] / 2, cells[1] / 2);
    this.box = this.boxOf({ x0: 0, z0: 0, x1: cells[0], z1: cells[1] });
  }

  static async of(source: TerrainExtent, options: Placing): Promise<Placement> {
    const { crs, bounds } = geoOf(source, options);
    const name = options.center ? "center" : options.bounds ? "bounds" : "geo.bounds";
    const refuse = (expected: string, advice?: string): never => {
      const reason = `must ${expected}, but the terrain spans ${bounds.join(", ")} in ${describe(crs)}.`;
      throw new TerraneError("invalid_argument", reason, { option: name, advice });
    };
    const [west, south, east, north] = bounds;
    // Across the antimeridian, the middle of the numbers is on the other side of the Earth.
    const projection = await projectionOf(crs, [west < east ? (west + east) / 2 : west, (south + north) / 2]);
    const { turn } = projection;
    if (turn) {
      if (Math.max(-south, north) > turn / 4 + 0.5 || Math.max(Math.abs(west), Math.abs(east)) > turn + 0.5)
        refuse("be degrees", "Set {crs} if they are in another system.");
      // As in GeoJSON, this crosses the antimeridian.
      if (west > 0 && east < 0) bounds[2] += turn;
    }
    if (!(west < bounds[2] && south < north)) refuse("run from west to east and from south to north");
    const placement = new Placement(projection, bounds, source);
    const [left, top, right, bottom] = placement.box;
    if (!(left < right && top < bottom))
      refuse("put it on the map, which ends at 85 degrees north and south");
    if (right - left > 1.01) refuse("not take it more than once round the Earth");
    return placement;
  }

  /** An editor may resample the terrain within its bounds. */
  get #cells(): Pair {
    return this.#source.cells;
  }

  /** The same meridian, as near to the terrain as it gets. */
  near(u: number): number {
    return u - Math.round(u - this.middle[0]);
  }

  toSamples(u: number, v: number): Pair {
    const [west, south, east, north] = this.#bounds;
    const [x, y] = this.#projection.fromMap(u, v);
    return [((x - west) / (east - west)) * this.#cells[0], ((north - y) / (north - south)) * this.#cells[1]];
  }

  toMap(x: number, z: number): Pair {
    const [west, south, east, north] = this.#bounds;
    const [u, v] = this.#projection.toMap(
      west + (x / this.#cells[0]) * (east - west),
      north - (z / this.#cells[1]) * (north - south),
    );
    return [this.#projection.isEndless ? u : this.near(u), v];
  }

  /** Along x and z. */
  get rulers(): [Ruler, Ruler] {
    const [[west, south, east, north], cells] = [this.#bounds, this.#cells];
    if (this.#ruled?.cells[0] !== cells[0] || this.#ruled.cells[1] !== cells[1])
      this.#ruled = { cells, rulers: [new Ruler(west, east, cells[0]), new Ruler(north, south, cells[1])] };
    return this.#ruled.rulers;
  }

  /** All that `locate` and `pointAt` depend on, besides the system and whole samples. */
  get ruling(): unknown {
    return [this.rulers.map(({ cell, phase }) => [cell, phase]), this.#projection.shift];
  }

  /** `toSamples` by the rulers, for drawing. */
  locate(u: number, v: number): Pair {
    const [[across, down], [east, north]] = [this.rulers, this.#projection.fromMap(u, v)];
    return [across.toSamples(east), down.toSamples(north)];
  }

  /** `toMap` by the rulers, in whichever turn round the Earth the projection gives. */
  pointAt(x: number, z: number): Pair {
    const [across, down] = this.rulers;
    return this.#projection.toMap(across.toCoordinate(x), down.toCoordinate(z));
  }

  /** The longitudes over which `toSamples` has no jump. */
  get continuous(): Pair {
    const reach = this.#projection.isEndless ? Infinity : 0.5;
    return [this.middle[0] - reach, this.middle[0] + reach];
  }

  /** Whether longitudes run on past the antimeridian, so that one place may be met in two turns. */
  get isEndless(): boolean {
    return this.#projection.isEndless;
  }

  /** As `boxOf`, but quicker for a small rect, and then up to some metres off. */
  roughBoxOf(rect: Rect): Box {
    const box = this.#outline(rect, this.isEndless ? 1 : 2);
    return this.isEndless || (box[0] < box[2] && box[2] - box[0] < NARROW && box[3] - box[1] < NARROW)
      ? box
      : this.boxOf(rect);
  }

  #outline({ x0, z0, x1, z1 }: Rect, steps: number): Box {
    const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
    const stride = EDGE_STEPS / INNER_STEPS;
    for (let row = 0; row <= steps; row++) {
      for (let column = 0; column <= steps; column++) {
        if (row % steps === 0 || column % steps === 0 || (row % stride === 0 && column % stride === 0))
          takeIn(box, this.toMap(x0 + ((x1 - x0) * column) / steps, z0 + ((z1 - z0) * row) / steps));
      }
    }
    return box;
  }

  boxOf(rect: Rect): Box {
    const { x0, z0, x1, z1 } = rect;
    const box = this.#outline(rect, this.isEndless ? 1 : EDGE_STEPS);
    if (this.isEndless) return box;
    // A rect round a pole, or one with the whole Earth inside it, reaches the square's edges where its own do not.
    for (let i = 0; i < 18; i++) {
      const point: Pair = [this.middle[0] + (Math.floor(i / 3) / 5 - 0.5) * (1 - 2e-9), (i % 3) / 2];
      const [x, z] = this.toSamples(...point);
      // Far from where it is meant for, a projection may give any place.
      if (x >= x0 && x <= x1 && z >= z0 && z <= z1 && Math.abs(this.toMap(x, z)[1] - point[1]) < 1e-3)
        takeIn(box, point);
    }
    return box;
  }

  /** Over the half cell to the east and to the south of a point. */
  #densityAt(x: number, z: number): Pair {
    const [u, v] = this.toMap(x, z);
    const along = ([u1, v1]: Pair): number => 0.5 / Math.hypot(u1 - u, v1 - v);
    return [along(this.toMap(x + 0.5, z)), along(this.toMap(x, z + 0.5))];
  }

  /** How many samples the square would have along its side, if all were as dense as the middle: along x and z. */
  get density(): Pair {
    const [[across, down], [, v]] = [this.#cells, this.middle];
    const [left, top, right, bottom] = this.box;
    // At a pole there is no middle to measure.
    if (!(v > 0 && v < 1)) return [across / (right - left), down / (bottom - top)];
    return this.#densityAt(across / 2, down / 2);
  }

  /** Its corners and the middles of its edges, as far as they are on the map. */
  get rim(): Spot[] {
    return [0, 1, 2, 3, 5, 6, 7, 8].flatMap((i) => {
      const [x, z] = [
        ((i % 3) / 2) * (this.#cells[0] - 0.5),
        (Math.floor(i / 3) / 2) * (this.#cells[1] - 0.5),
      ];
      const middle = this.toMap(x + 0.25, z + 0.25);
      return middle[1] > 0 && middle[1] < 1 ? [{ middle, density: this.#densityAt(x, z) }] : [];
    });
  }
}
