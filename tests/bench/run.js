/** Runs the suites that the arguments name, or all. Outputs that disagree fail the run; a missed target is only reported. */
import { cpus } from "node:os";
import { source } from "./harness/maps.js";
import { printSummary, printTable } from "./harness/report.js";

/**
 * Each is a file in suites/ that exports a `title` and `rows()`, a generator of what `printTable` takes.
 *
 * Once any WebAssembly memory has grown, V8 checks every typed array for detachment, which slows JavaScript loops by a
 * tenth or more. So the suites that can do without growth come first.
 */
const SUITES = [
  "mesh",
  "heights",
  "rays",
  "bake",
  "rebuild",
  "dab",
  "scatter",
  "cover",
  "placing",
  "erosion",
  "decode",
  "encode",
  "geotiff",
  "tiff-read",
  "webp",
  "xyz",
  "tiles",
  "flight",
  "terrain-rgb",
  "canvas",
  "adaptive",
  "packed-size",
  "paint",
  "unpack",
  "scaling",
  "instances",
  "plants",
  "forest",
  "fill",
  "soil",
  "solid-noise",
  "body",
  "zoom",
  "validate",
  "pyramid",
  "country",
  "world-files",
  "world-edit",
  "world-stream",
  "ground",
  "memory",
  "wasm-size",
];

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !SUITES.includes(name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". Choose from: ${SUITES.join(", ")}.`);
  process.exit(2);
}

console.log(
  `${cpus()[0]?.model ?? "Unknown CPU"}, ${cpus().length} cores, ${process.platform} ${process.arch}`,
);
console.log(`Node ${process.versions.node}, V8 ${process.versions.v8}`);
console.log(`${source} Times are medians.`);

const results = [];
for (const name of SUITES.filter((name) => chosen.length === 0 || chosen.includes(name))) {
  const suite = await import(`./suites/${name}.js`);
  console.log(`\n${name}: ${suite.title}`);
  const rows = [];
  for await (const row of suite.rows()) rows.push(row);
  printTable(rows);
  results.push({ name, rows });
}
printSummary(results);
