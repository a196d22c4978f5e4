/** A local world: its archive, or those files of its folder that have the names of a world's. */
import { realpathSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const MANIFEST = "manifest.bin";
const KEY = /^(manifest|shared_[\da-f]{16}|tiles\/-?\d+_-?\d+\/\d+_-?\d+_-?\d+_[\da-f]{16})\.bin$/;

export class WorldFiles {
  /** Of its archive or its manifest, below the mount. */
  readonly name: string;
  readonly #file: string;
  /** Its folder's name below the mount, and its real path. Undefined for an archive. */
  readonly #folder: [name: string, path: string] | undefined;

  constructor(url: URL) {
    const file = (this.#file = fileURLToPath(url));
    if (basename(file) === MANIFEST) {
      this.#folder = [`${basename(dirname(file)) || "world"}/`, join(realpathSync(dirname(file)), sep)];
      this.name = this.#folder[0] + MANIFEST;
    } else {
      this.name = basename(file).replace(/(\.pmtiles)?$/i, ".pmtiles");
    }
  }

  /** The file at a decoded path below the mount, if it is the world's. */
  find(path: string): string | undefined {
    if (!this.#folder) return path === this.name ? this.#file : undefined;
    const [name, folder] = this.#folder;
    const key = path.slice(name.length);
    if (!path.startsWith(name) || !KEY.test(key)) return undefined;
    try {
      const real = realpathSync(join(folder, key));
      return real.startsWith(folder) ? real : undefined;
    } catch {
      return undefined;
    }
  }
}
