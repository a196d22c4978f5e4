/** Finds a clang that has libFuzzer, installs one where that can be done, and builds the targets. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { configure } from "./cmake.js";
import { canInstallWithApt, installWithApt } from "./debian.js";
import { progress, SetupError, which } from "./shell.js";

export const HOW_TO_GET_LIBFUZZER =
  "Install clang with its runtime (on Debian: `sudo apt-get install clang libclang-rt-dev`; on macOS: " +
  "`brew install llvm`), and put it on PATH.";

/** @param {string} clang */
function hasLibFuzzer(clang) {
  const { stderr } = spawnSync(clang, ["-###", "-fsanitize=fuzzer", "-xc", "/dev/null"], {
    encoding: "utf8",
  });
  return existsSync(/"([^"]*libclang_rt\.fuzzer[^"]*)"/.exec(stderr)?.[1] ?? "");
}

/** @returns {string | undefined} */
export function findFuzzingCompiler() {
  return ["clang", "clang-14"].flatMap((name) => which(name) ?? []).find(hasLibFuzzer);
}

/** @returns {Promise<boolean>} false if there is no compiler to be had */
export async function buildFuzzers() {
  try {
    if (!findFuzzingCompiler() && canInstallWithApt()) installWithApt("clang", "libclang-rt-dev");
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    progress(error.message);
  }
  const clang = findFuzzingCompiler();
  if (!clang) return false;
  progress("Compiling the fuzz targets");
  const definitions = [`-DCMAKE_C_COMPILER=${clang}`, "-DTERRANE_SANITIZE=ON", "-DTERRANE_FUZZ=ON"];
  (await configure("fuzz", definitions)).build();
  return true;
}
