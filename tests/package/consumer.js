/** A user's project outside the checkout, and the main job as it is run there. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../wasm-bindings/toolchain/paths.js";
import { which } from "../../wasm-bindings/toolchain/shell.js";
import { near } from "../support/assert.js";
import { pngOfRows } from "../support/png-writer.js";
import { readWithPngjs } from "../support/pngjs.js";

export const TOOLS = join(root, "tests/package/tools");
/** Those with code, but for the worker's script. */
export const ENTRIES = Object.entries(JSON.parse(readFileSync(join(root, "package.json"))).exports)
  .filter(([path, target]) => target.types && path !== "./worker")
  .map(([path]) => `terrane${path.slice(1)}`);

const ROWS = [
  [0, 1, 2],
  [32768, 65535, 32769],
  [3, 4, 5],
];

/** `npm test` tells its children where its own project is, which would lead them back to the checkout. */
const environment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_TEST)/.test(name),
  ),
);

export function run(folder, [program, ...words], variables = {}) {
  const options = { cwd: folder, env: { ...environment, ...variables }, encoding: "utf8" };
  const { status, stdout, stderr, error } = spawnSync(program, words, options);
  assert.equal(status, 0, `${program} failed: ${error ?? stdout + stderr}`);
  return stdout;
}

/** Also gives variables under which Node is the only program to be found. */
export function makeProject(parent) {
  const [project, programs] = [join(parent, "project"), join(parent, "programs")];
  for (const folder of [project, programs]) mkdirSync(folder);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  symlinkSync(process.execPath, join(programs, "node"));
  return { project, onlyNode: { PATH: programs } };
}

export function install(project, source, variables) {
  run(project, [which("npm"), "install", "--no-audit", "--no-fund", "--prefer-offline", source], variables);
}

/** Packs the checkout, and installs that in a new project where Node is the only program. */
export function installTarball(folder) {
  const [{ filename, files }] = JSON.parse(
    run(root, ["npm", "pack", "--json", "--pack-destination", folder]),
  );
  const [tarball, { project, onlyNode }] = [join(folder, filename), makeProject(folder)];
  install(project, tarball, onlyNode);
  return { tarball, paths: files.map(({ path }) => path), project, onlyNode };
}

/** Gives the project the packages that a user would install beside Terrane. */
export function linkPackages(project) {
  const holders = [
    [TOOLS, ["three", "react", "react-dom", "@react-three", "@types"]],
    [root, ["@dimforge", "maplibre-gl"]],
  ];
  for (const [holder, names] of holders)
    for (const name of names)
      symlinkSync(join(holder, "node_modules", name), join(project, "node_modules", name));
}

/** The programs of site/, with a heightmap and its tiles, which the installed command makes. */
export function addSite(project, variables) {
  cpSync(join(root, "tests/package/site"), project, { recursive: true });
  const imports = ENTRIES.map((entry, i) => `import * as entry${i} from "${entry}";\n`).join("");
  writeFileSync(
    join(project, "every-entry.js"),
    `${imports}export const entries = [${ENTRIES.map((_, i) => `entry${i}`)}];`,
  );
  writeFileSync(join(project, "a.png"), pngOfRows(ROWS));
  runCommand(project, "tile a.png world --min 0 --max 28 --size 2", variables);
}

function runCommand(project, line, variables) {
  run(project, [join(project, "node_modules/.bin/terrane"), ...line.split(" ")], variables);
}

/** The middle sample has the highest code, and the mesh has 2 x 2 cells. */
export function assertAnswers(text) {
  assert.match(text, /^{/);
  const { distance, ...exact } = JSON.parse(text);
  assert.deepEqual(exact, { indices: 24, height: 28, streamedHeight: 28, workers: 1 });
  near(distance, 2, 1e-9);
}

export function assertDoesTheMainJob(project, variables) {
  addSite(project, variables);
  assertAnswers(run(project, ["node", "node.js"], variables));
  runCommand(project, "convert a.png b.terrane", variables);
  runCommand(project, "convert b.terrane c.png", variables);
  assert.deepEqual([...readWithPngjs(readFileSync(join(project, "c.png"))).channel(0)], ROWS.flat());
}
