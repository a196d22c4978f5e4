/** The text of `terrane diff`. */
import type { DiffChanges, DiffRegion, TerrainDiff } from "terrane/validate";
import { table } from "../output.js";
import { counted } from "./report.js";

type Kind = keyof TerrainDiff["changes"];

const LISTED_REGIONS = 5;
const LONGEST_VALUE = 120;
const TITLES: Record<Kind, string> = {
  heights: "Heights",
  holes: "Holes",
  water: "Water",
  colors: "Colours",
  weights: "Weights",
  biome: "Biomes",
  instances: "Instances",
};
const ALIGNMENTS = {
  geo: "by their coordinates",
  world: "by their world metres",
  samples: "corner to corner",
};

/** To three digits, but never coarser than a hundredth. */
function figure(value: number): string {
  const digits =
    Math.abs(value) < 10
      ? { maximumSignificantDigits: 3 }
      : { maximumFractionDigits: Math.abs(value) < 1e4 ? 2 : 0 };
  return value.toLocaleString("en", digits);
}

const signed = (metres: number): string => `${metres > 0 ? "+" : ""}${figure(metres)} m`;
const listed = (parts: (string | false)[]): string => parts.filter(Boolean).join(", ");

function amountOf(kind: Kind, { count, added, removed, least, most }: DiffRegion): string {
  const rest = count - added - removed;
  const moves = [
    least < 0 && `down by up to ${figure(-least)} m`,
    most > 0 && `up by up to ${figure(most)} m`,
  ]
    .filter(Boolean)
    .join(" and ");
  const [noun, gained, lost] =
    kind === "instances"
      ? ["instance", "added", "removed"]
      : kind === "water"
        ? ["sample", "flooded", "dried"]
        : ["sample", "opened", "filled"];
  return listed([
    added > 0 && `${counted(added, noun)} ${gained}`,
    removed > 0 && `${counted(removed, noun)} ${lost}`,
    rest > 0 && `${counted(rest, noun)} ${moves || "changed"}`,
  ]);
}

function placeOf({
  rect: { x0, z0, x1, z1 },
  sample,
  position,
  coordinates,
  least,
  most,
}: DiffRegion): string {
  const point = coordinates
    ? coordinates.map((value) => Number(value.toPrecision(9))).join(", ")
    : `x ${Number(position[0].toFixed(2))} m, z ${Number(position[1].toFixed(2))} m`;
  if (x0 === x1 && z0 === z1) return `at sample (${sample.join(", ")}): ${point}`;
  return `in samples (${x0}, ${z0}) to (${x1}, ${z1}), ${least < most ? "most" : "as"} at ${point}`;
}

function rowsOf(kind: Kind, changes: DiffChanges): string[][] {
  const { regionCount, regions } = changes;
  if (regionCount === 1)
    return [
      [TITLES[kind], amountOf(kind, changes)],
      ["", `  ${placeOf(changes)}`],
    ];
  return [
    [TITLES[kind], `${amountOf(kind, changes)}, in ${counted(regionCount, "region")}`],
    ...regions
      .slice(0, LISTED_REGIONS)
      .map((region) => ["", `  ${amountOf(kind, region)} ${placeOf(region)}`]),
    ...(regionCount > LISTED_REGIONS
      ? [["", `  and ${counted(regionCount - LISTED_REGIONS, "smaller region")}`]]
      : []),
  ];
}

function shown(value: unknown): string {
  if (value === null) return "none";
  return typeof value === "string"
    ? value
    : JSON.stringify(value, (_, part: unknown) =>
        typeof part === "number" ? Number(part.toPrecision(10)) : part,
      );
}

/** Long values are cut to the stretch where they first differ. */
function changeOf(a: unknown, b: unknown): string {
  const [one, other] = [shown(a), shown(b)];
  let alike = 0;
  while (alike < one.length && one[alike] === other[alike]) alike++;
  const isLong = Math.max(one.length, other.length) > LONGEST_VALUE;
  const start = isLong ? Math.max(alike - LONGEST_VALUE / 2, 0) : 0;
  const end = start + LONGEST_VALUE;
  return [one, other]
    .map((text) => `${start > 0 ? "..." : ""}${text.slice(start, end)}${text.length > end ? "..." : ""}`)
    .join(" -> ");
}

export function diffLines({
  same,
  tolerance,
  alignment,
  grid,
  samples,
  heights,
  changes,
  layers,
  properties,
}: TerrainDiff): string[] {
  const { least, most, mean, rms, cut, fill } = heights;
  const rows = [
    [
      "Compared",
      `${counted(samples.compared, "sample")} of ${grid.toUpperCase()}, with the two laid ${ALIGNMENTS[alignment]}`,
    ],
    rms > 0 && [
      "B less A",
      `${signed(least)} to ${signed(most)}, mean ${signed(mean)}, RMS ${figure(rms)} m; cut ${figure(cut)} m³, fill ${figure(fill)} m³`,
    ],
    samples.onlyA > 0 && ["Only in A", `${counted(samples.onlyA, "sample")} beyond the edge of B`],
    samples.onlyB > 0 && ["Only in B", `${counted(samples.onlyB, "sample")} beyond the edge of A`],
    ...Object.entries(changes).flatMap(([kind, each]) => rowsOf(kind as Kind, each)),
    ...layers.map(({ name, added, removed, changed }) => [
      "",
      `  layer "${name}": ${listed([added > 0 && `${added} added`, removed > 0 && `${removed} removed`, changed > 0 && `${changed} changed`])}`,
    ]),
    ...properties.map(({ name, a, b, significant }) => [
      significant ? "Property" : "Stored as",
      `${name}: ${changeOf(a, b)}`,
    ]),
  ];
  const within = tolerance > 0 ? ` ${same ? "to within" : "beyond"} ${figure(tolerance)} m` : "";
  return [
    ...table(rows.filter((row) => row !== false)),
    "",
    `The terrains ${same ? "are the same" : "differ"}${within}.`,
  ];
}

/** What the picture's colours stand for, of those that it has. */
export function legendOf({
  changes: { heights, holes, water, colors, weights, biome, instances },
  samples,
}: TerrainDiff): string {
  const { least = 0, most = 0 } = heights ?? {};
  const inks = [
    most > 0 && "red is higher",
    least < 0 && `blue is lower`,
    heights !== undefined && `darkest at ${figure(Math.max(most, -least))} m`,
    holes !== undefined && "magenta is holes",
    water !== undefined && "teal is water",
    (colors ?? weights ?? biome) !== undefined && "yellow is paint",
    instances !== undefined && "green is instances",
    samples.onlyA + samples.onlyB > 0 && "any hatching is ground that only one has",
  ];
  return listed(inks) || "nothing is marked";
}
