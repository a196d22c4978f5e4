/** The ground that a dig passes over. Each column is given once, so a trench has one depth however the drag wanders. */
import type { Footprint, Terrain } from "terrane/soil";
import type { Place } from "../site.js";

export class Swath {
  readonly #ground: Terrain;
  readonly #swept = new Set<number>();

  constructor(ground: Terrain) {
    this.#ground = ground;
  }

  /** The columns of a disc that are new: all of it, or else their runs along the rows. */
  sweep(centre: Place, radius: number): Footprint[] {
    const [ground, [x, z], isFirst] = [this.#ground, centre, this.#swept.size === 0];
    const [[i0, j0], [i1, j1]] = [ground.col(x - radius, z - radius), ground.col(x + radius, z + radius)];
    const [runs, margin]: [Footprint[], number] = [[], ground.cell / 4];
    for (let j = Math.max(j0, 0); j <= Math.min(j1, ground.nz - 1); j++) {
      let box: Footprint["box"];
      for (let i = Math.max(i0, 0); i <= Math.min(i1, ground.nx - 1); i++) {
        const [east, south, key] = [ground.x(i), ground.z(j), j * ground.nx + i];
        if (this.#swept.has(key) || (east - x) ** 2 + (south - z) ** 2 > radius ** 2) {
          box = undefined;
          continue;
        }
        this.#swept.add(key);
        if (!box) runs.push({ box: (box = [east - margin, south - margin, east, south + margin]) });
        box[2] = east + margin;
      }
    }
    return isFirst ? [{ centre, radius }] : runs;
  }
}
