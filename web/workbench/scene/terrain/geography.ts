/** From an asset's coordinate system to degrees. */
import { createMapTiler, type Geo, type Heightfield, type MapTiler } from "terrane";
import type { Place } from "./terrain.js";

/** Degrees by which map coordinates may differ from those of WGS 84, as on another datum, and still say nothing more. */
const ALIKE = 0.1;

export class Geography {
  readonly #bounds: Geo["bounds"];
  /** Of a terrain that is one metre square, and has those bounds. */
  readonly #tiler: MapTiler | undefined;

  private constructor(bounds: Geo["bounds"], tiler: MapTiler | undefined) {
    this.#bounds = bounds;
    this.#tiler = tiler;
  }

  /** A system that has no place on Earth, such as a local one or another planet's, gives only map coordinates. */
  static async of(geo: Geo): Promise<Geography> {
    const square = { resolution: 2, size: 1, height: 1, heights: new Float32Array(4), geo };
    const tiler = await createMapTiler({ ...square, origin: [0, 0] }, { workers: 0 }).catch(() => undefined);
    return new Geography([...geo.bounds], tiler);
  }

  /** Of a place in the world, on a field of this system. */
  placeOn(field: Heightfield, x: number, z: number): Place {
    const { size: width, sizeZ: depth = width, origin: [left, top] = [-width / 2, -depth / 2] } = field;
    const [west = 0, south = 0, east = 0, north = 0] = field.geo?.bounds ?? [];
    const [across, down] = [(x - left) / width, (z - top) / depth];
    return this.#placeOf(
      west + across * (east - west),
      north - down * (north - south),
      depth / (north - south),
    );
  }

  /** @param unit Metres in one unit of the system. */
  #placeOf(east: number, north: number, unit: number): Place {
    const [left, bottom, right, top] = this.#bounds;
    const map = { east, north, decimals: Math.max(Math.round(Math.log10(unit)) + 1, 0) };
    const lonLat = this.#tiler?.toLonLat((east - left) / (right - left), (top - north) / (top - bottom));
    if (!lonLat || Number.isNaN(lonLat[0])) return { map };
    return Math.hypot(lonLat[0] - east, lonLat[1] - north) < ALIKE ? { lonLat } : { lonLat, map };
  }

  dispose(): void {
    this.#tiler?.dispose();
  }
}
