/** How patches name an asset's layers. An asset stores no ids, so a layer goes by its name, and failing that by its looks. */
import { labelsOf } from "../instances/ids.js";
import { hashOf } from "../runtime/hashes.js";
import type { EditableTerrain } from "./types.js";

const shapes = new WeakMap<Float32Array, number>();

/** Each layer's label, and a hash of its prototype's positions. */
export function marksOf(
  { layers = [] }: EditableTerrain,
  labels = labelsOf(layers),
): [label: number, shape: number][] {
  return layers.map(({ proto: { positions } }, i) => {
    const { buffer, byteOffset, byteLength } = positions;
    const shape = shapes.get(positions) ?? hashOf(new Uint8Array(buffer, byteOffset, byteLength));
    shapes.set(positions, shape);
    return [labels[i] as number, shape];
  });
}

/**
 * The labels that a delta's author had for the terrain's layers. One that has been renamed since is in the same place,
 * with the same prototype, and neither side knows the other's name for it.
 */
export function labelsKnownTo(
  terrain: EditableTerrain,
  theirs: ReturnType<typeof marksOf> | undefined,
): number[] {
  const own = labelsOf(terrain.layers);
  if (!theirs || theirs.every(([label]) => own.includes(label))) return own;
  return marksOf(terrain, own).map(([label, shape], i) => {
    const [old = label, oldShape] = theirs[i] ?? [];
    return oldShape === shape && !own.includes(old) && !theirs.some(([each]) => each === label) ? old : label;
  });
}
