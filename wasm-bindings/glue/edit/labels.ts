/** How patches name an asset's layers. An asset stores no ids, so a layer goes by its name, and failing that by its looks. */
import { hashOf } from "./delta.js";
import type { EditableTerrain } from "./types.js";

/** The label that a layer of an asset has after `earlier`: by its name, and by how many of those have that too. */
export function labelAfter(earlier: readonly { name: string }[], name: string): number {
  return hashOf(`${earlier.filter((layer) => layer.name === name).length} ${name}`);
}

export function labelsOf(layers: readonly { name: string }[] = []): number[] {
  const seen = new Map<string, number>();
  return layers.map(({ name }) => {
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    return hashOf(`${earlier} ${name}`);
  });
}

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
