/** The sea of a terrain whose format cannot state one. */
import { measureHeightfield, type Heightfield, type Note, type TerrainAsset } from "terrane";

/** Metres: 0, if the heights reach both below and above that. */
export function guessSea(min: number | null, max: number | null): number | undefined {
  return (min ?? 0) < 0 && (max ?? 0) > 0 ? 0 : undefined;
}

/**
 * An asset's `seaLevel`.
 * @param sea Metres. One that is below all the ground is left out.
 */
export function seaLevelOf({ base = 0, height }: Heightfield, sea: number | undefined): number {
  return sea === undefined || sea < base ? -1 : (sea - base) / height;
}

/** Gives an asset that has no sea the one that is guessed, if any, and returns the notes that say so. */
export function addGuessedSea(asset: TerrainAsset): Note[] {
  if (asset.seaLevel >= 0) return [];
  const { min, max } = measureHeightfield(asset);
  asset.seaLevel = seaLevelOf(asset, guessSea(min, max));
  const message = 'It reaches below 0 m, so it has a sea there. Empty "Sea, m" to have none.';
  return asset.seaLevel < 0 ? [] : [{ code: "sea_guessed", message }];
}
