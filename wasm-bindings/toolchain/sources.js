/** Fetches the C libraries that the core links, checks them, and unpacks them into the cache. */
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { debianMirror, downloadDebianSources } from "./debian.js";
import { cacheDir } from "./paths.js";
import { progress, run, SetupError } from "./shell.js";

/**
 * @typedef {object} Library
 * @property {string} name also its Debian source package
 * @property {string} version
 * @property {string} upstream the makers' release
 * @property {string[]} folders those whose C and C++ files and headers the build can read
 * @property {string} digest of those files. It holds for Debian's repacked tarball and for the makers' alike.
 */

/** @type {Library[]} */
const LIBRARIES = [
  {
    name: "zlib",
    version: "1.3.1",
    upstream: "https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz",
    folders: ["."],
    digest: "9905a51a2b6c46854d545193cc311897f6267883cf3272c1aff5e4b26e9c7aab",
  },
  {
    name: "libspng",
    version: "0.7.4",
    upstream: "https://github.com/randy408/libspng/archive/refs/tags/v0.7.4.tar.gz",
    folders: ["spng"],
    digest: "326f812757016cd9803ade6c40fb7e1cdaa5150ea7c79d3bd60a70178521385f",
  },
  {
    name: "cjson",
    version: "1.7.18",
    upstream: "https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz",
    folders: ["."],
    digest: "c1d69535a3f2ca697d7f25ac7471ffefd3c27a64ef83e9e121856927333c5083",
  },
  {
    name: "libdeflate",
    version: "1.23",
    upstream: "https://github.com/ebiggers/libdeflate/archive/refs/tags/v1.23.tar.gz",
    folders: [".", "lib", "lib/arm", "lib/riscv", "lib/x86"],
    digest: "8e310053a8532a04b34b8d4caecf30046c90e26556e195727963b643948f5ac8",
  },
  {
    name: "libwebp",
    version: "1.5.0",
    upstream: "https://github.com/webmproject/libwebp/archive/refs/tags/v1.5.0.tar.gz",
    folders: ["sharpyuv", "src/dec", "src/dsp", "src/enc", "src/utils", "src/webp"],
    digest: "d4169ad459f4f45c54c3bb6af3dc5aa38ab3e017e79a581437706a7e6599bc0f",
  },
  {
    name: "openexr",
    version: "3.1.13",
    upstream: "https://github.com/AcademySoftwareFoundation/openexr/archive/refs/tags/v3.1.13.tar.gz",
    folders: ["src/lib/OpenEXRCore", "src/lib/OpenEXR"],
    digest: "9e4f37dca9d359155267dc84795fc703cd8dfe81d881723a6c38dc4b7f7435ef",
  },
  {
    name: "libjpeg-turbo",
    version: "2.1.5",
    upstream: "https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/2.1.5.tar.gz",
    folders: ["."],
    digest: "e8f296866f2e9e9789d7bf8900446d282aabb4f4d9ac2d4a029428abc38c20cb",
  },
  {
    name: "libstb",
    version: "5c20573",
    upstream: "https://github.com/nothings/stb/archive/5c20573.tar.gz",
    folders: ["."],
    digest: "df79d489c40f18ea512090e732c84b2bfd5ce351027250a1f9ee089d44c3685f",
  },
  {
    name: "libzstd",
    version: "1.5.7",
    upstream: "https://github.com/facebook/zstd/archive/refs/tags/v1.5.7.tar.gz",
    folders: ["lib", "lib/common", "lib/decompress"],
    digest: "853ef5ff2e8ba0abdda9ab501ab7c875d7cf7f9bd02fd919683275cad0bc9cd7",
  },
  {
    name: "lerc",
    version: "4.0.0",
    upstream: "https://github.com/Esri/lerc/archive/refs/tags/v4.0.0.tar.gz",
    folders: ["src/LercLib", "src/LercLib/Lerc1Decode", "src/LercLib/include"],
    digest: "c88bd75864629d901b71b18c113ff5488a104ff65294a8fda15bf5fa83951784",
  },
  {
    // It brings cgltf, which Debian has no package of.
    name: "meshoptimizer",
    version: "0.22",
    upstream: "https://github.com/zeux/meshoptimizer/archive/refs/tags/v0.22.tar.gz",
    folders: ["extern", "src"],
    digest: "eb1199c36f33acaca8e3ca1ef027061cf5418bb162552437b84cce329339df5c",
  },
];

const sourcesDir = join(cacheDir, "sources");

/** @param {Library} library */
const folderOf = ({ name, version }) => join(sourcesDir, `${name}-${version}`);

/** @returns {Promise<string[]>} the CMake definitions that say where each library is */
export async function fetchSources() {
  const missing = LIBRARIES.filter((library) => !existsSync(folderOf(library)));
  if (missing.length > 0) {
    const names = missing.map(({ name }) => name);
    progress(`Fetching the C sources of ${names.join(", ")} into ${sourcesDir} (once)`);
    mkdirSync(sourcesDir, { recursive: true });
    const scratch = mkdtempSync(join(sourcesDir, "download-"));
    try {
      tryDebian(names, scratch);
      for (const library of missing) {
        unpack(library, debianTarball(library, scratch) ?? (await download(library, scratch)), scratch);
      }
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  return LIBRARIES.map(
    (library) => `-DTERRANE_${library.name.toUpperCase().replace("-", "_")}_DIR=${folderOf(library)}`,
  );
}

/**
 * @param {string[]} names
 * @param {string} scratch
 */
function tryDebian(names, scratch) {
  const mirror = debianMirror();
  if (!mirror) return;
  try {
    downloadDebianSources(mirror, names, scratch);
  } catch (error) {
    progress(`Debian's archive did not serve them, so trying the makers' releases. ${String(error)}`);
  }
}

/**
 * @param {Library} library
 * @param {string} scratch
 */
function debianTarball({ name, version }, scratch) {
  const file = readdirSync(scratch).find(
    (n) => n.startsWith(`${name}_`) && n.includes(version) && /\.orig\.tar\.\w+$/.test(n),
  );
  return file && join(scratch, file);
}

/**
 * @param {Library} library
 * @param {string} scratch
 */
async function download({ name, upstream }, scratch) {
  const file = join(scratch, `${name}.tar.gz`);
  try {
    const response = await fetch(upstream);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    writeFileSync(file, new Uint8Array(await response.arrayBuffer()));
  } catch (error) {
    throw new SetupError(`Could not download ${upstream}: ${String(error)}`);
  }
  return file;
}

/**
 * @param {Library} library
 * @param {string} tarball
 * @param {string} scratch
 */
function unpack(library, tarball, scratch) {
  const tree = join(scratch, library.name);
  mkdirSync(tree);
  run(["tar", "-xf", tarball, "-C", tree, "--strip-components=1", "--no-same-owner"], { quiet: true });
  const hash = createHash("sha256");
  for (const folder of library.folders) {
    const files = readdirSync(join(tree, folder)).filter((file) => /\.[ch](pp)?$/.test(file));
    for (const file of files.sort())
      hash.update(`${folder}/${file}\0`).update(readFileSync(join(tree, folder, file)));
  }
  const digest = hash.digest("hex");
  if (digest !== library.digest) {
    throw new SetupError(
      `The sources of ${library.name} should have the digest ${library.digest}, not ${digest}.`,
    );
  }
  // Another checkout may have got there first.
  if (!existsSync(folderOf(library))) renameSync(tree, folderOf(library));
}
