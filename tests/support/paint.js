/** The rules of docs/guides/layers.md, a sample at a time in float64. */
import { normalOf, pointOf } from "./fields.js";

const BY_NAME = new Map([
  ["grass", "#4a7a3a"],
  ["rock", "#6a6a66"],
  ["snow", "#e8ecf2"],
  ["dirt", "#6b4f33"],
  ["sand", "#c8b88a"],
  ["water", "#2a4a6a"],
]);

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function linearOf(hex) {
  return [1, 3, 5]
    .map((at) => parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
}

function smoothstep(from, to, value) {
  const t = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}

function coverOf({ heightMin, heightMax, slopeMin, slopeMax }, y, slope) {
  const fade = (bound) => 0.1 * Math.abs(bound) + 1;
  let cover = 1;
  if (heightMin !== undefined) cover *= smoothstep(heightMin - fade(heightMin), heightMin, y);
  if (heightMax !== undefined) cover *= 1 - smoothstep(heightMax, heightMax + fade(heightMax), y);
  if (slopeMin !== undefined) cover *= smoothstep(slopeMin - 0.1, slopeMin, slope);
  if (slopeMax !== undefined) cover *= 1 - smoothstep(slopeMax, slopeMax + 0.1, slope);
  return cover;
}

/** The weight that a sample's paint gives each layer. */
export function weightsAt({ layers, weights, weightLayers }, sample) {
  const painted = layers.map(() => 0);
  for (let slot = 0; weights && slot < 4; slot++) {
    const layer = weightLayers?.[4 * sample + slot] ?? slot;
    if (layer < layers.length) painted[layer] += weights[4 * sample + slot];
  }
  return painted;
}

/** Every layer's share of a sample. */
export function sharesOf(field, surface, x, z) {
  const { layers } = surface;
  const painted = weightsAt(surface, z * field.resolution + x);
  if (sum(painted) > 0) return painted.map((part) => part / sum(painted));
  const [y, slope] = [pointOf(field, x, z)[1], 1 - normalOf(field, x, z)[1]];
  const first = Math.max(
    layers.findIndex(({ paintOnly }) => !paintOnly),
    0,
  );
  const base = [
    layers.map(({ auto, paintOnly }) => (auto || paintOnly ? 0 : 1)),
    layers.map((_, i) => (i === first ? 1 : 0)),
  ].find((parts) => sum(parts) > 0);
  let shares = base.map((part) => part / sum(base));
  layers.forEach(({ auto }, index) => {
    const cover = auto ? coverOf(auto, y, slope) : 0;
    shares = shares.map((share, i) => share * (1 - cover) + (i === index ? cover : 0));
  });
  return shares;
}

/** The two arrays for paint that is given as each sample's `[layer, weight]` pairs, in the form that the guide defines. */
export function paintArrays(samples, paintOfSample) {
  const [weights, weightLayers] = [new Uint8Array(4 * samples), new Uint8Array(4 * samples)];
  for (let i = 0; i < samples; i++) {
    const pairs = paintOfSample(i)
      .filter(([, weight]) => weight > 0)
      .sort(([a], [b]) => a - b);
    const slots = [0, 1, 2, 3].map((slot) => pairs.find(([layer]) => layer % 4 === slot));
    for (const pair of pairs) if (!slots.includes(pair)) slots[slots.indexOf(undefined)] = pair;
    slots.forEach((pair, slot) => ([weightLayers[4 * i + slot], weights[4 * i + slot]] = pair ?? [slot, 0]));
  }
  return { weights, weightLayers };
}

/** The linear colour and the four weights of a sample. */
export function paintOf(field, surface, x, z) {
  const shares = sharesOf(field, surface, x, z);
  const colors = surface.layers.map(({ name, color }) => linearOf(color ?? BY_NAME.get(name) ?? "#808080"));
  return {
    color: [0, 1, 2].map((k) => sum(shares.map((share, i) => share * colors[i][k]))),
    weights: [0, 1, 2, 3].map((i) => shares[i] ?? 0),
  };
}

/** Layers with every kind of band, for a field from `roughField`, and half the time splats with many zeros. */
export function randomSurface(random, field, count = random.integer(1, 7)) {
  const sometimes = (members) => Object.fromEntries(Object.entries(members).filter(() => random() < 0.5));
  const ordered = (low, high) => [random.between(low, high), random.between(low, high)].sort((a, b) => a - b);
  const layers = Array.from({ length: count }, () => {
    const [heightMin, heightMax] = ordered(field.base, field.base + field.height);
    const [slopeMin, slopeMax] = ordered(0, 1);
    return {
      name: random.pick([...BY_NAME.keys(), "moss", "constructor", "__proto__", "<script>", "Schnee ❄"]),
      tiling: random.between(0.1, 20),
      ...sometimes({
        materialRef: `materials/${random.integer(0, 99)}`,
        color: `#${random.integer(0, 0xffffff).toString(16).padStart(6, "0")}`,
        auto: sometimes({ heightMin, heightMax, slopeMin, slopeMax }),
      }),
    };
  });
  const splat = () => (random() < 0.5 ? 0 : random.integer(1, 255));
  return { layers, ...sometimes({ weights: Uint8Array.from({ length: 4 * field.heights.length }, splat) }) };
}

/** Grass, rock on steep ground, snow from 64 m, and then layers that are only for paint, named by their indices. */
export const manyLayers = (count = 32) => [
  { name: "grass" },
  ...[1, 2].map((i) => ({ name: `paint ${i}`, paintOnly: true })),
  { name: "rock", auto: { slopeMin: 0.55 } },
  { name: "snow", auto: { heightMin: 64 } },
  ...Array.from({ length: count - 5 }, (_, i) => ({ name: `paint ${i + 5}`, paintOnly: true })),
];

/** As `randomSurface`, with layers that are only for paint, and with paint of any layers: in any order, twice, or of none that exists. */
export function randomWideSurface(random, field, count = random.pick([2, 5, 9, 32, 256])) {
  const layers = randomSurface(random, field, count).layers.map(({ auto, ...layer }) =>
    random() < 0.4
      ? { ...layer, paintOnly: true, size: random.between(0.5, 9) }
      : { ...layer, ...(auto && { auto }) },
  );
  const [weights, weightLayers] = [0, 1].map(() => new Uint8Array(4 * field.heights.length));
  for (let i = 0; i < field.heights.length; i++) {
    const [isPainted, isNamed] = [random() < 0.6, random() < 0.8];
    for (let slot = 0; slot < 4; slot++) {
      weights[4 * i + slot] = isPainted && random() < 0.6 ? random.integer(1, 255) : 0;
      weightLayers[4 * i + slot] = isNamed ? random.integer(0, Math.min(count, 255)) : slot;
    }
  }
  return { layers, weights, weightLayers };
}
