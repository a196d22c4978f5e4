/** The surface layers of a terrain, or those that would suit it. */
import type { Surface } from "terrane";
import { landscapeOf } from "terrane/presets";
import type { Terrain } from "../../scene/terrain/terrain.js";

/** Its own, or else an island's, by height and slope. */
export function coverOf({
  layers: own,
  bounds: { min, max },
  seaLevel,
}: Pick<Terrain, "layers" | "bounds" | "seaLevel">): Surface["layers"] {
  if (own.length > 0) return own;
  const shore = seaLevel ?? min.y;
  // Level ground is to be neither all sand nor all snow.
  const relief = Math.max(max.y - shore, (max.x - min.x) / 100);
  const layers = landscapeOf("island").layers((share) => Number((shore + 1.4 * share * relief).toFixed(2)));
  return layers.map((layer) =>
    layer.name === "sand" && seaLevel === null ? { ...layer, auto: undefined, paintOnly: true } : layer,
  );
}
