/** Boxes of metres, seen from above. */
import { numbers, refusal } from "./checks.js";

export type Box = readonly [x0: number, z0: number, x1: number, z1: number];

export function checkBox(box: Box, name: string): Box {
  const [x0, z0, x1, z1] = numbers(box, name, 4) as unknown as Box;
  if (x0 <= x1 && z0 <= z1) return [x0, z0, x1, z1];
  throw refusal(
    "invalid_argument",
    name,
    `must be x0, z0, x1 and z1, the least first, but is ${[x0, z0, x1, z1].join(", ")}.`,
  );
}
