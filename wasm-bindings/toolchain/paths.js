/** Where the checkout, its build products and the shared download cache are. */
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const buildDir = join(root, "build");
export const distDir = join(root, "dist");

/** The WebAssembly modules that an entry carries in its JavaScript. CMakeLists.txt builds them beside "terrane". */
export const EMBEDDED_MODULES = [
  "soil",
  "planet",
  "nature",
  "validate",
  "codecs",
  "openexr",
  "blocks",
  "world",
  "quadtree",
  "model",
  "scenery",
  "adaptive",
];
export const builtModule = (/** @type {string} */ name) => join(buildDir, "wasm", `${name}.wasm`);

/** The compiler and the C sources are large, so all of a user's checkouts share them. */
export const cacheDir = resolve(
  process.env.TERRANE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "terrane"),
);
