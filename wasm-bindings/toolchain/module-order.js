/** Checks the order of docs/internals/architecture.md: what may include and import what. */
import { readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { root } from "./paths.js";
import { filesUnder } from "./stamps.js";

/** The core's modules in order, each with its public headers. */
const MODULES = Object.entries({
  base: "status lists context",
  field: "field fill",
  query: "ground",
  picture: "picture",
  image: "image export preview rgba",
  formats: "formats",
  geotiff: "geotiff",
  blocks: "blocks",
  mesh: "mesh columns morph adaptive surface metres camera mesher ground_maps ground_textures",
  noise: "noise",
  splat: "splat",
  asset: "asset prototype bake query instances regrid water overview scenery",
  pack: "pack",
  gltf: "glb",
  model: "model",
  descriptor: "descriptor",
  grid: "store stream tile tiler",
  pyramid: "map_pixels mercator pyramid quadtree route samples warp",
  globe: "globe",
  world: "world world_view",
  scenery: "cover vegetation mipmaps impostor",
  edit: "edit delta placing",
  soil: "soil soil_texels",
  check: "check check_map diff",
  planet: "planet body zoom",
  nature: "nature woods",
});

/** The parts of each folder of TypeScript in order. A part is a folder or a file, and imports only those before it. */
const PARTS = {
  "wasm-bindings/glue":
    "generated runtime mesh query field noise asset descriptor crs image pack gltf model grid pyramid world instances terrain-query edit mesher scenery check codecs soil planet nature",
  "wasm-bindings/lib":
    "io workers open source tiler world stream scenery validate presets masks write entries",
  "web/workbench": "ui jobs files scene tools earthworks planet app",
};

/** These call into a module or handle its values, which only the glue may. The pool carries the glue's jobs to its workers. */
const RAW = /glue\/runtime\/(call|host|values|core)\.ts$|glue\/generated\/exports/;
const CARRIERS = /lib\/(workers\/|io\/loader|entries\/)/;

/** Each may import its own files, and otherwise only packages, Terrane among them. */
const USERS = ["wasm-bindings/cli", "web/adapters", "web/workbench", "examples"];

/**
 * The place in MODULES of a path under src/ or src/include/; -1 if it has none.
 * @param {string} path
 */
function rank(path) {
  const [folder] = path.split("/");
  return MODULES.findIndex(([name, headers]) =>
    folder === "terrane" ? headers.split(" ").includes(basename(path, ".h")) : folder === name,
  );
}

/**
 * What a file names, by the first group of `pattern`.
 * @param {string} file @param {RegExp} pattern
 */
const named = (file, pattern) =>
  Array.from(readFileSync(file, "utf8").matchAll(pattern), ([, name = ""]) => name);

const INCLUDES = /^#include ["<](.+)[">]/gm;

function* coreFaults() {
  for (const file of filesUnder("src")) {
    const path = relative(root, file);
    const own = rank(path.replace(/^src\/(include\/)?/, ""));
    if (own < 0) yield `${path} belongs to no module of module-order.js.`;
    for (const header of named(file, INCLUDES)) {
      if (own >= 0 && rank(header) > own) yield `${path} includes ${header}, of a later module.`;
      if (header.includes("emscripten")) yield `${path} includes ${header}, and so does not build natively.`;
    }
  }
  for (const file of filesUnder("src/include", "wasm-bindings/exports"))
    for (const header of named(file, INCLUDES))
      if (rank(header) >= 0 && !header.startsWith("terrane/"))
        yield `${relative(root, file)} includes ${header}, which is not public.`;
}

/** The project's own files that each source file imports, all as paths from the root. @param {string} folder */
function importsIn(folder) {
  const files = filesUnder(folder).filter((name) => /\.[jt]sx?$/.test(name));
  const targetOf = (/** @type {string} */ file, /** @type {string} */ path) =>
    relative(root, join(dirname(file), file.endsWith(".ts") ? path.replace(/\.js$/, ".ts") : path));
  return new Map(
    files.map((file) => [
      relative(root, file),
      named(file, /(?:from|import) ?\(?"(\.[^"]+)"/g).map((path) => targetOf(file, path)),
    ]),
  );
}

function* userFaults() {
  for (const folder of USERS)
    for (const [file, targets] of importsIn(folder))
      for (const target of targets)
        if (!target.startsWith(`${folder}/`)) yield `${file} imports ${target}, which is not the public API.`;
}

function* partFaults() {
  for (const [folder, parts] of Object.entries(PARTS)) {
    const place = (/** @type {string} */ path) =>
      parts.split(" ").indexOf(/^[^/.]*/.exec(relative(folder, path))?.[0] ?? "");
    for (const [file, targets] of importsIn(folder)) {
      if (place(file) < 0) yield `${file} belongs to no part in module-order.js.`;
      for (const target of targets) {
        const isOutside = !target.startsWith(`${folder}/`);
        if (isOutside ? folder.endsWith("glue") : place(target) > place(file))
          yield `${file} imports ${target}, which comes later.`;
        if (isOutside && RAW.test(target) && !CARRIERS.test(file))
          yield `${file} imports ${target}, which is only for the glue.`;
      }
    }
  }
}

/** Files that import each other in a circle are one file. @param {Map<string, string[]>} imports */
function* circles(imports) {
  const done = new Set();
  /** @param {string[]} way @returns {Generator<string>} */
  function* visit(way) {
    const file = way.at(-1) ?? "";
    if (way.indexOf(file) < way.length - 1) yield `${way.slice(way.indexOf(file)).join(" imports ")}.`;
    if (done.has(file)) return;
    done.add(file);
    for (const target of imports.get(file) ?? []) yield* visit([...way, target]);
  }
  for (const file of imports.keys()) yield* visit([file]);
}

/** @returns {string[]} a sentence for each */
export function moduleOrderFaults() {
  const folders = new Set([...Object.keys(PARTS), ...USERS]);
  return [
    ...[...coreFaults(), ...userFaults(), ...partFaults()],
    ...[...folders].flatMap((folder) => [...circles(importsIn(folder))]),
  ];
}
