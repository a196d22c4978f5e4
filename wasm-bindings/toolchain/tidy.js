/** Runs clang-tidy, on the files that it has not passed before exactly as they are. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { configureNative } from "./cmake.js";
import { cacheDir, root } from "./paths.js";
import { SetupError } from "./shell.js";

/** The rules, the compiler's flags and the libraries' versions. */
const SETTINGS = [
  ".clang-tidy",
  "CMakeLists.txt",
  "tests/native/CMakeLists.txt",
  "wasm-bindings/toolchain/sources.js",
];
const INCLUDE_FOLDERS = ["src", "src/include", "tests/native", "tests/fuzz"];

/**
 * A source and the project's headers that it reaches.
 * @param {string} source
 */
function withHeaders(source) {
  const files = new Set([source]);
  for (const file of files) {
    for (const [, name = ""] of readFileSync(file, "utf8").matchAll(/^#\s*include "(.+)"/gm)) {
      const places = [dirname(file), ...INCLUDE_FOLDERS.map((folder) => join(root, folder))];
      for (const path of places.map((place) => join(place, name))) if (existsSync(path)) files.add(path);
    }
  }
  return [...files];
}

/** @param {string} program @param {string} source */
function recordOf(program, source) {
  const hash = createHash("sha256").update(program);
  for (const file of [...SETTINGS.map((path) => join(root, path)), ...withHeaders(source)])
    hash.update(`\0${relative(root, file)}\0`).update(readFileSync(file));
  return join(cacheDir, "tidy", hash.digest("hex"));
}

/** @param {string} program @param {string[]} sources */
export async function tidy(program, sources) {
  const { folder } = await configureNative();
  /** @type {string[]} */
  const findings = [];
  const waiting = [...sources];
  mkdirSync(join(cacheDir, "tidy"), { recursive: true });
  const worker = async () => {
    for (let file; (file = waiting.pop());) {
      const record = recordOf(program, file);
      if (existsSync(record)) continue;
      await promisify(execFile)(program, ["--quiet", "-p", folder, file]).then(
        () => writeFileSync(record, ""),
        (error) => findings.push(error.stdout || error.message),
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  if (findings.length > 0) throw new SetupError(findings.join("\n"));
}
