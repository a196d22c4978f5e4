/** A million oaks on 8 km of hills, for Node and for a page. */
import { seeded } from "../../support/random.js";

export const SIDE = 8000;
export const LENS = { fov: 60, width: 1920, height: 1080 };

export function forestOf({ generateHeightfield, makeTerrainAsset, TerrainQuery }, { makePlant }) {
  const { heights, resolution, height } = generateHeightfield({
    resolution: 2049,
    size: SIDE,
    height: 400,
    seed: 1,
  });
  const field = { resolution, size: SIDE, height, heights };
  const [random, query, instances] = [seeded(1), new TerrainQuery(field), new Float32Array(1e7)];
  for (let i = 0; i < 1e6; i++) {
    const [x, z] = [i % 1000, Math.floor(i / 1000)].map(
      (cell) => 8 * (cell + random.between(0.01, 0.99)) - SIDE / 2,
    );
    instances.set(
      [x, query.heightAt(x, z), z, random.between(0.8, 1.2), random.between(0, 6), 1, 1, 1],
      10 * i,
    );
  }
  return { asset: makeTerrainAsset({ ...field, layers: [{ ...makePlant("oak"), instances }] }), query };
}
