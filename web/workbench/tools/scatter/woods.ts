/** What grows on a generated world. */
import type { WorldScatter } from "terrane";
import { landscapeOf, type LandscapeName } from "terrane/presets";
import type { Recipe } from "../../files/recipe.js";
import { builtInPrototypes } from "./prototypes.js";

/** A prototype, the metres between two of it, and its lowest and highest ground as shares of the range above the sea. */
type Stand = [name: string, spacing: number, lowest: number, highest: number];

const TEMPERATE: Stand[] = [
  ["Oak", 22, 0.012, 0.1],
  ["Pine", 16, 0.07, 0.36],
];
const STANDS: Partial<Record<LandscapeName, Stand[]>> = {
  tropical: [
    ["Palm", 18, 0.004, 0.08],
    ["Oak", 18, 0.05, 0.5],
  ],
  desert: [
    ["Bush", 40, 0, 0.3],
    ["Rock", 45, 0, 1],
  ],
};

export function woodsOf({ landscape, seed, changes }: Recipe): WorldScatter[] {
  const { shape, hasSea, flat } = landscapeOf(landscape);
  const { size, resolution, height } = { ...shape, ...changes };
  // On a coarse grid they are larger and farther apart, so that a tile has no more of them.
  const coarseness = Math.max(size / (resolution - 1) / 2, 1);
  const scale = Math.min(coarseness, 5);
  const shore = hasSea ? 0 : (shape.seaLevel ?? 0) * height;
  const prototypes = builtInPrototypes();
  return (STANDS[landscape] ?? TEMPERATE).flatMap(([name, spacing, lowest, highest], i) =>
    prototypes
      .filter(({ layer }) => layer.name === name)
      .map(({ layer, steepest }) => ({
        ...layer,
        spacing: spacing * coarseness,
        ...(!flat && {
          heightMin: lowest > 0.02 || hasSea ? shore + lowest * height : undefined,
          heightMax: shore + highest * height,
        }),
        slopeMax: 1 - Math.cos((steepest * Math.PI) / 180),
        scale: [0.7 * scale, 1.3 * scale] as const,
        seed: `${seed} ${i}`,
      })),
  );
}
