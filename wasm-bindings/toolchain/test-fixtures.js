/** Makes the things that test files share. tests/support/shared.js is the other half. */
import { execFileSync } from "node:child_process";
import { copyFile, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { distDir, root } from "./paths.js";

/** @type {{ dependencies: object, exports: Record<string, { default?: string }> }} */
const MANIFEST = JSON.parse(await readFile(join(root, "package.json"), "utf8"));

/**
 * Joins built modules into a few files, since loading hundreds of them takes longer than most tests. No code is dropped.
 * @param {import("esbuild").BuildOptions} options
 */
async function joinModules(options) {
  const { build } = await import("esbuild");
  // The checkout's tsconfig.json would lead imports to the TypeScript sources.
  await build({
    format: "esm",
    bundle: true,
    splitting: true,
    treeShaking: false,
    ignoreAnnotations: true,
    tsconfigRaw: {},
    ...options,
  });
}

/**
 * The built command, in which each module still finds its neighbours in dist/.
 * @param {string} folder within the checkout, so that packages are found from it
 * @returns {Promise<string>} the file to run
 */
export async function joinCommand(folder) {
  /** @type {(file: import("esbuild").OnLoadArgs) => Promise<import("esbuild").OnLoadResult>} */
  const keepLocation = async ({ path }) => ({
    contents: (await readFile(path, "utf8")).replaceAll(
      "import.meta.url",
      JSON.stringify(pathToFileURL(path)),
    ),
  });
  await joinModules({
    entryPoints: [join(distDir, "cli/main.js")],
    outdir: folder,
    platform: "node",
    external: Object.keys(MANIFEST.dependencies),
    plugins: [{ name: "location", setup: (plugin) => plugin.onLoad({ filter: /\.js$/ }, keepLocation) }],
  });
  return join(folder, "main.js");
}

/**
 * What a page needs of dist/, with the entries at their usual paths.
 * @param {string} folder
 * @returns {Promise<string>} the folder to serve as /dist/
 */
export async function joinLibrary(folder) {
  const [outdir, located] = [join(folder, "dist"), ["wasm-location.js", "worker-location.js"]];
  /** @type {(file: import("esbuild").OnResolveArgs) => import("esbuild").OnResolveResult} */
  const leaveAtTop = ({ path }) => ({ path: `/dist/${basename(path)}`, external: true });
  await joinModules({
    entryPoints: [
      join(distDir, "worker.js"),
      ...Object.values(MANIFEST.exports).flatMap((entry) => (entry.default ? join(root, entry.default) : [])),
    ],
    outdir,
    outbase: distDir,
    packages: "external",
    plugins: [
      { name: "location", setup: (plugin) => plugin.onResolve({ filter: /-location\.js$/ }, leaveAtTop) },
    ],
  });
  for (const name of ["terrane.wasm", ...located]) await copyFile(join(distDir, name), join(outdir, name));
  return outdir;
}

/**
 * Packs the checkout as it would be published.
 * @param {string} folder
 * @returns {{ tarball: string, paths: string[] }}
 */
export function pack(folder) {
  /** @type {[{ filename: string, files: { path: string }[] }]} */
  const [{ filename, files }] = JSON.parse(
    execFileSync("npm", ["pack", "--json", "--pack-destination", folder], {
      cwd: root,
      encoding: "utf8",
      stdio: "pipe",
    }),
  );
  return { tarball: join(folder, filename), paths: files.map(({ path }) => path) };
}
