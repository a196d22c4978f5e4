/** The sea of a terrain whose format cannot state one. */
import { makeTerrainAsset, type Heightfield, type TerrainAsset } from "terrane";

/** Metres: 0, if the heights reach both below and above that. */
export function guessSea(min: number | null, max: number | null): number | undefined {
  return (min ?? 0) < 0 && (max ?? 0) > 0 ? 0 : undefined;
}

/** @param sea Metres. One that is below all the ground is left out. */
export function assetWithSea(field: Heightfield, sea: number | undefined): TerrainAsset {
  const { base = 0, height } = field;
  return makeTerrainAsset({
    ...field,
    seaLevel: sea === undefined || sea < base ? -1 : (sea - base) / height,
  });
}
