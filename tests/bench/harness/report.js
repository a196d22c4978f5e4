/** Prints results beside their targets. */
import { median } from "./measure.js";

export const atLeast = (bound) => ({ text: `≥ ${bound}`, holds: (ratio) => ratio >= bound });
export const atMost = (bound) => ({ text: `≤ ${digits(bound, 3)}`, holds: (ratio) => ratio <= bound });

const digits = (value, count) => Number(value.toPrecision(count));

export function duration(milliseconds) {
  const [unit, scale] = [
    ["s", 1e3],
    ["ms", 1],
    ["µs", 1e-3],
  ].find(([, scale]) => milliseconds >= scale) ?? ["ns", 1e-6];
  return `${digits(milliseconds / scale, 3)} ${unit}`;
}

export const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;
export const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** The row that sums up the ratios of several inputs. */
export function medianRow(label, ratios, targets) {
  const range = [Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2)).join(" to ");
  return { label: `${label}, median (${range})`, ratio: median(ratios), ...targets };
}

function verdict(target, ratio) {
  return target && `${target.text} ${target.holds(ratio) ? "holds" : "MISSED"}`;
}

/** A row is `{ label, cells?, ratio?, must?, aim? }`, where `cells` holds text by column heading. */
export function printTable(rows) {
  const records = rows.map(({ label, cells, ratio, must, aim }) => ({
    "": label,
    ...cells,
    ratio: ratio?.toFixed(ratio < 1 ? 3 : 2),
    must: verdict(must, ratio),
    aim: verdict(aim, ratio),
  }));
  const headings = [
    ...new Set(["", ...rows.flatMap(({ cells = {} }) => Object.keys(cells)), "ratio", "must", "aim"]),
  ].filter((heading) => records.some((record) => record[heading]));
  const lines = [headings, ...records.map((record) => headings.map((heading) => record[heading] ?? ""))];
  const widths = headings.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  for (const line of lines) {
    const padded = line.map((text, column) =>
      column === 0 ? text.padEnd(widths[0]) : text.padStart(widths[column]),
    );
    console.log(`  ${padded.join("  ")}`.trimEnd());
  }
}

export function printSummary(results) {
  const rows = results.flatMap(({ name, rows }) =>
    rows.map((row) => ({ ...row, label: `${name}: ${row.label}` })),
  );
  const missed = (kind) => rows.filter((row) => row[kind] && !row[kind].holds(row.ratio));
  const score = (kind) => {
    const count = rows.filter((row) => row[kind]).length;
    return `${count - missed(kind).length} of ${count} ${kind}s`;
  };
  console.log(`\nAll outputs agree. ${score("must")} and ${score("aim")} hold.`);
  for (const { label } of missed("must")) console.log(`  Missed must: ${label}`);
}
