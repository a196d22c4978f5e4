/** Bodies for tests, and slow, plain ways to know what they should hold. */
import { createBody } from "terrane/planet";
import { unit } from "./vectors.js";

export const EARTHLIKE = { name: "Terra", noiseOctaves: 5, continentAmount: 0.7, liquidCoverage: 0.6 };

/** Lasts as long as the test. */
export function bodyFor(context, options) {
  const body = createBody(options);
  context.after(() => body.dispose());
  return body;
}

export const tilesOf = (body) => Array.from({ length: body.tileCount }, (_, tile) => tile);
export const triple = (values, index) => [values[3 * index], values[3 * index + 1], values[3 * index + 2]];

/** Evenly spread over the sphere. */
export function randomDirection(random) {
  const [y, turn] = [random.between(-1, 1), random.between(0, 2 * Math.PI)];
  return [Math.sqrt(1 - y * y) * Math.sin(turn), y, Math.sqrt(1 - y * y) * Math.cos(turn)];
}

/** The distance from a direction to each tile's centre. */
export function distancesFrom({ centers, tileCount }, direction) {
  const [x, y, z] = unit(direction);
  return Float64Array.from({ length: tileCount }, (_, tile) =>
    Math.sqrt(
      (centers[3 * tile] - x) ** 2 + (centers[3 * tile + 1] - y) ** 2 + (centers[3 * tile + 2] - z) ** 2,
    ),
  );
}
