import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { wasmUrl } from "../../support/terrane.js";
import { atMost, kilobytes } from "../harness/report.js";

export const title = "each module as a page downloads it, gzipped at level 9, over its guard";

/** The guards are against accidents. An embedded module is downloaded as base64, in JavaScript. */
const MODULES = [
  { label: "terrane.wasm", url: wasmUrl, guard: 300_000 },
  { label: "terrane/soil", url: new URL("glue/generated/soil.js", wasmUrl), guard: 100_000 },
  { label: "terrane/planet", url: new URL("glue/generated/planet.js", wasmUrl), guard: 100_000 },
  { label: "terrane/presets", url: new URL("glue/generated/nature.js", wasmUrl), guard: 80_000 },
  { label: "terrane/validate", url: new URL("glue/generated/validate.js", wasmUrl), guard: 250_000 },
  { label: "codecs", url: new URL("glue/generated/codecs.js", wasmUrl), guard: 400_000 },
  { label: "blocks", url: new URL("glue/generated/blocks.js", wasmUrl), guard: 250_000 },
  { label: "the quadtree", url: new URL("glue/generated/quadtree.js", wasmUrl), guard: 60_000 },
  { label: "worlds", url: new URL("glue/generated/world.js", wasmUrl), guard: 150_000 },
  { label: "scenery", url: new URL("glue/generated/scenery.js", wasmUrl), guard: 80_000 },
  { label: "adaptive meshes", url: new URL("glue/generated/adaptive.js", wasmUrl), guard: 80_000 },
  { label: "models", url: new URL("glue/generated/model.js", wasmUrl), guard: 150_000 },
  { label: "OpenEXR", url: new URL("glue/generated/openexr.js", wasmUrl), guard: 1_000_000 },
];

export function* rows() {
  for (const { label, url, guard } of MODULES) {
    const file = readFileSync(url);
    const gzipped = gzipSync(file, { level: 9 }).length;
    yield {
      label,
      cells: { plain: kilobytes(file.length), gzipped: kilobytes(gzipped), guard: kilobytes(guard) },
      ratio: gzipped / guard,
      must: atMost(1),
    };
  }
}
