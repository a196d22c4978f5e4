/** Instances' ids as text. See `trn_instance_id` in terrane/instances.h. */
import type { Results } from "../runtime/call.js";
import { refuse, text } from "../runtime/checks.js";
import { hashOf } from "../runtime/hashes.js";

/** As it crosses. The last two are the words of the first attributes. */
export type InstanceId = [layer: number, generation: number, x: number, z: number, low: number, high: number];

/** The label that a layer has after `earlier`: by its name, and by how many of those have that too. */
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

export const readId = (results: Results): InstanceId => [
  ...results.pair(),
  ...results.pair(),
  ...results.pair(),
];

const hex = (word: number): string => word.toString(16).padStart(8, "0");

export function textOf([layer, generation, x, z, low, high]: InstanceId): string {
  return `${hex(layer)}${hex(low)}${hex(high)}_${x}_${z}${generation > 0 ? `_${generation}` : ""}`;
}

const FORM = /^([0-9a-f]{8})([0-9a-f]{8})([0-9a-f]{8})_([-+.e\d]{1,25})_([-+.e\d]{1,25})(?:_(\d{1,9}))?$/;

export function parseId(given: string): InstanceId {
  const [, layer = "", low = "", high = "", x, z, generation = 0] = FORM.exec(text(given, "id")) ?? [];
  const id: InstanceId = [
    parseInt(layer, 16),
    Number(generation),
    Number(x),
    Number(z),
    parseInt(low, 16),
    parseInt(high, 16),
  ];
  return textOf(id) === given ? id : refuse(given, "id", "the id of an instance");
}
