/** Where `tile` and `merge` put a pyramid: a PMTiles archive, or a folder with an index. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { PMTiles } from "pmtiles";
import { TerraneError, writePmtiles, type BuiltPyramid, type TilingOptions } from "terrane";
import { UsageError, type Arguments } from "./command.js";
import { ioError, writeFiles, type Write } from "./files.js";
import type { Guard } from "./guard.js";
import { formatBytes, printLines } from "./output.js";
import { startProgress, type Progress } from "./progress.js";
import { isArchive } from "./tile-flags.js";
import { checkTileFolder, writeTileFolder } from "./tile-folder.js";
import { inWorkFolder, readRange, workFolderOf } from "./tile-store.js";

/** Formats of single files. Whoever gives DIR such a name expects that format, and not a folder. */
const FILE_NAME =
  /\.(mbtiles|gpkg|sqlite3?|db|comt|versatiles|tpkx?|3tz|zip|tar|t?gz|7z|g?tiff?|geotiff|cog|vrt|img|bil|flt|bt|nc|hgt|asc|xyz|dt[012]|raw|r8|r16|r32|png|webp|jpe?g|exr|bmp|tga|pgm|terrane|(geo|tile)?json|glb|gltf|obj|stl|fbx|ply|la[sz])$/i;

/** So many tiles are copied in a moment. */
const MANY_TILES = 5000;
/** A rerun goes along four zooms at once. An archive's directories grow with its tiles, so few more are kept. */
const KEPT_DIRECTORIES = 12;

export function checkFolderName(folder: string): void {
  const [extension] = FILE_NAME.exec(folder) ?? [];
  if (extension === undefined || (existsSync(folder) && statSync(folder).isDirectory())) return;
  throw new UsageError(
    `terrane tile writes a folder or a .pmtiles archive, and no ${extension} file. For a folder of that name, end it with a slash.`,
  );
}

/** With a slash at its end. */
function baseUrlOf(output: string, args: Arguments): string {
  const text = args.text("base-url");
  if (text === undefined) return "";
  if (isArchive(output))
    throw new UsageError("--base-url is for a folder's TileJSON. An archive holds no URL.");
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  // The TileJSON is published, so it may hold no secret.
  if (url && url.href === url.origin + url.pathname && !/[{}]/.test(text))
    return url.href.replace(/\/?$/, "/");
  throw new UsageError(
    "--base-url must be the folder's own http or https URL, such as https://example.com/dem/, with no placeholder, password or query.",
  );
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function keptLines({ count, made }: { count: number; made: number }): string[] {
  return made < count ? [`Made ${counted(made, "tile")}, and kept ${count - made} from an earlier run.`] : [];
}

/** A rerun reads millions of tiles and checks each against its digest, so it needs none of `openPyramidSource`'s care. */
async function openArchive(path: string): Promise<PMTiles> {
  const getBytes = (offset: number, length: number): Promise<{ data: ArrayBuffer }> =>
    Promise.resolve({ data: readRange(path, offset, length).slice().buffer });
  const { PMTiles, SharedPromiseCache } = await import("pmtiles");
  return new PMTiles({ getKey: () => path, getBytes }, new SharedPromiseCache(KEPT_DIRECTORIES));
}

export class TileOutput {
  readonly #path: string;
  readonly #baseUrl: string;
  readonly #care: { guard: Guard; force: boolean };
  /** The archive that is to be replaced. */
  #old: Promise<PMTiles> | undefined;

  constructor(path: string, args: Arguments, guard: Guard) {
    this.#path = path;
    this.#baseUrl = baseUrlOf(path, args);
    this.#care = { guard, force: args.has("force") };
  }

  /** Refuses now what would be refused when the work is done. */
  check(tileFormat: string): void {
    const path = this.#path;
    const isMesh = tileFormat === "quantized-mesh";
    if (!isArchive(path)) {
      checkTileFolder(path, isMesh ? "layer.json" : "tiles.json", this.#care);
      return;
    }
    if (isMesh)
      throw new UsageError("Cesium reads quantized meshes from a folder, and not from a .pmtiles archive.");
    try {
      statSync(dirname(path));
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
        throw new Error("it is not a regular file");
    } catch (cause) {
      throw ioError("write", path, cause);
    }
  }

  /** A tile that cannot be read is made again. */
  readonly #published: NonNullable<TilingOptions["published"]> = async (tile, path) => {
    try {
      if (!isArchive(this.#path)) return readFileSync(join(this.#path, path));
      const found = await (await (this.#old ??= openArchive(this.#path))).getZxy(tile.z, tile.x, tile.y);
      return found && new Uint8Array(found.data);
    } catch {
      return undefined;
    }
  };

  /**
   * Makes a pyramid and publishes it.
   * @param work What becomes of the work folder: none is made, or it lasts until the run succeeds, or its records are kept.
   */
  async write(
    make: (options: TilingOptions) => Promise<BuiltPyramid>,
    work: "none" | "temporary" | "kept",
  ): Promise<BuiltPyramid> {
    const run = async (options: TilingOptions, temporaryFolder?: string): Promise<BuiltPyramid> => {
      const pyramid = await make(options);
      if (pyramid.count === 0)
        throw new TerraneError(
          "invalid_argument",
          "The terrain has no heights, so there are no tiles to write.",
        );
      const progress =
        pyramid.count >= MANY_TILES ? startProgress("Writing", pyramid.count, "tiles") : undefined;
      const bytes = await this.#publish(pyramid, progress, temporaryFolder).finally(progress?.end);
      this.#report(pyramid, bytes);
      return pyramid;
    };
    const folder = workFolderOf(this.#path);
    if (work === "none" && !existsSync(folder)) return run({});
    return inWorkFolder(folder, work === "kept", (store, isBeside) =>
      run({ store, published: this.#published }, isBeside ? folder : undefined),
    );
  }

  async #publish(
    pyramid: BuiltPyramid,
    progress: Progress | undefined,
    temporaryFolder?: string,
  ): Promise<number> {
    const path = this.#path;
    if (!isArchive(path)) {
      // Staged tiles are named relatively, because a reader of the folder passes over an absolute template.
      const index = (prefix: string): Promise<object> => pyramid.index(prefix || this.#baseUrl);
      const set = { tiles: () => pyramid.tiles(), indexName: pyramid.indexName, index };
      return writeTileFolder(path, set, { ...this.#care, onFile: progress?.advance });
    }
    let length = 0;
    const content = async (write: Write): Promise<void> => {
      length = await writePmtiles(pyramid, write, { onProgress: progress?.advance });
    };
    await writeFiles(this.#care.guard, [{ path, content, temporaryFolder }]);
    return length;
  }

  #report({ tileJson, tileFormat, indexName, count }: BuiltPyramid, bytes: number): void {
    const { tileSize, minzoom, maxzoom, encoding } = tileJson;
    const colors = `${encoding === "mapbox" ? "Terrain-RGB" : "Terrarium"}${tileFormat === "webp" ? " WebP" : ""}`;
    const tiles =
      indexName === "layer.json"
        ? counted(count, "quantized-mesh tile")
        : `${counted(count, `${colors} tile`)} of ${tileSize} pixels`;
    const file = isArchive(this.#path) ? this.#path : join(this.#path, indexName);
    printLines([`Wrote ${file}: ${tiles} at zooms ${minzoom} to ${maxzoom}, ${formatBytes(bytes)}`]);
  }
}
