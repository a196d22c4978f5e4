/** Configures and builds CMakeLists.txt. */
import { availableParallelism } from "node:os";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { condaEnvironment } from "./conda.js";
import { buildDir, cacheDir, root } from "./paths.js";
import { run, SetupError, which } from "./shell.js";
import { fetchSources } from "./sources.js";
import { whenChanged } from "./stamps.js";

function findCMake() {
  const installed = which("cmake");
  if (installed) return installed;
  const fetched = condaEnvironment("cmake");
  if (fetched) return join(fetched.prefix, "bin", "cmake");
  throw new SetupError(
    "Building Terrane needs CMake 3.18 or later. Install it, or install micromamba so that it can be fetched.",
  );
}

/** Lets all checkouts share compiled files. Without it a build is only slower, so it is never demanded. */
function findCcache() {
  try {
    const fetched = which("ccache") ? undefined : condaEnvironment("ccache");
    return fetched ? join(fetched.prefix, "bin", "ccache") : which("ccache");
  } catch {
    return undefined;
  }
}

/**
 * ccache goes in front of emcc, since starting that takes far longer than a hit.
 * @returns {string[]} definitions for CMake
 */
function useCcache() {
  const ccache = findCcache();
  if (!ccache) return [];
  Object.assign(process.env, {
    CCACHE_DIR: join(cacheDir, "objects"),
    CCACHE_MAXSIZE: "1G",
    CCACHE_BASEDIR: root,
    CCACHE_NOHASHDIR: "1",
    CCACHE_DEPEND: "1",
  });
  return [`-DCMAKE_C_COMPILER_LAUNCHER=${ccache}`];
}

/**
 * @param {string} name the folder under build/
 * @param {string[]} definitions
 * @param {import("./emscripten.js").Emscripten} [emscripten] without it, the build is native
 * @returns {Promise<{ folder: string, build: () => void }>}
 */
export async function configure(name, definitions, emscripten) {
  const folder = join(buildDir, name);
  const cmake = findCMake();
  const launcher = emscripten?.launcher ?? [];
  const command = [
    ...(emscripten ? [...launcher, emscripten.emcmake] : []),
    ...[cmake, "-S", root, "-B", folder, ...(which("ninja") ? ["-G", "Ninja"] : [])],
    ...definitions,
    ...useCcache(),
    ...(await fetchSources()),
  ];
  // CMake never changes the compiler of a folder that it has configured.
  const settings = JSON.stringify([command, process.env.CC]);
  await whenChanged({ stamp: join(folder, "configured.stamp"), inputs: [], settings }, () => {
    rmSync(folder, { recursive: true, force: true });
    run(command, { quiet: true });
  });
  return {
    folder,
    build() {
      run([...launcher, cmake, "--build", folder, "--parallel", String(availableParallelism())]);
    },
  };
}

/** The native build, with the sanitizers. */
export function configureNative() {
  return configure("native", ["-DTERRANE_SANITIZE=ON"]);
}
