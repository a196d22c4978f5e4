/** A heightfield in the world, with the mesher that draws it and the query that picks it. */
import { createMesher, measureHeightfield, TerrainQuery } from "terrane";

export class Terrain {
  /** @param {import("terrane").Heightfield} field */
  constructor(field) {
    const { min, max } = measureHeightfield(field);
    if (min === null || max === null) throw new Error("This terrain has no ground: every sample is a hole.");
    this.min = min;
    this.max = max;
    /** Whether y = 0 is drawn as the surface of a sea. */
    this.hasSea = min < 0 && max > 0;
    /** @type {[x: number, z: number]} */
    this.size = [field.size, field.sizeZ ?? field.size];
    const [west, north] = field.origin ?? [-this.size[0] / 2, -this.size[1] / 2];
    /** @type {import("terrane").Vec3} */
    this.center = [west + this.size[0] / 2, (min + max) / 2, north + this.size[1] / 2];
    /** The radius of a sphere around `center` that holds the whole terrain. */
    this.radius = Math.hypot(...this.size, max - min) / 2;
    // The two share one copy of the heights.
    this.query = new TerrainQuery(field);
    this.mesher = createMesher(field);
  }

  dispose() {
    this.mesher.dispose();
    this.query.dispose();
  }
}
