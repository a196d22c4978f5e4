/** Where a chunk lies. */
import { chunkOrigin, gridToLocal, growRect, type Bounds, type ChunkIndex, type TerrainAsset } from "terrane";
import { Box3, Vector3 } from "three";
import { toBox } from "./geometry.js";
import { resolutionOf } from "./source.js";

export class ChunkPlace implements ChunkIndex {
  readonly asset: TerrainAsset;
  readonly cx: number;
  readonly cz: number;
  /** What the chunk's meshes are relative to, in local metres. */
  readonly origin: Vector3;
  readonly #column: Box3;

  constructor(asset: TerrainAsset, cx: number, cz: number) {
    this.asset = asset;
    this.cx = cx;
    this.cz = cz;
    const cells = asset.chunkRes - 1;
    const whole = { x0: cx * cells, z0: cz * cells, x1: (cx + 1) * cells, z1: (cz + 1) * cells };
    const { x0, z0, x1, z1 } = growRect(whole, resolutionOf(asset), 0);
    const [x, z] = chunkOrigin(asset, cx, cz, asset.chunkRes);
    this.origin = new Vector3(x, 0, z);
    const [[west, north], [east, south]] = [gridToLocal(asset, x0, z0), gridToLocal(asset, x1, z1)];
    const base = asset.base ?? 0;
    this.#column = new Box3(
      new Vector3(west, base, north),
      new Vector3(east, base + asset.height * Math.max(asset.seaLevel, 1), south),
    );
  }

  /** The footprint, over the asset's whole range of heights and up to its sea. */
  column(): Box3 {
    return this.#column.clone();
  }

  /** The bounds of one of the chunk's meshes, in local metres. */
  boxOf(bounds: Bounds): Box3 {
    return toBox(bounds).translate(this.origin);
  }
}
