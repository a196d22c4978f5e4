/** The one way in: tells what is at a location. */
import { importArgs, type ReadHeightmapOptions } from "../../glue/image/options.js";
import { abortable } from "../../glue/runtime/abort.js";
import { describe, isBytes, knownOptions, list, refuse, text, toBytes } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { Bytes } from "../../glue/runtime/types.js";
import { asFolder, heldUrl, type Download } from "../io/files.js";
import { HeldFiles, holding, type FileMap } from "../io/held.js";
import { init } from "../io/loader.js";
import { fetchRange } from "../io/ranged-file.js";
import { show } from "../io/request.js";
import { system } from "../io/system.js";
import { gunzip, unzip } from "../io/zip.js";
import { formatOf, FORMATS, HEADED_NAME, packingOf, type FormatName, type Hints } from "./formats.js";
import { Found, LazyFile, nameAt, reachBy, type FoundTerrain, type Reach } from "./found.js";
import { likeliest, mainFile, terrainsAmong, type Choice } from "./main-file.js";
import { fileNameAt, isAbsent, Neighbours, siblingOf } from "./neighbours.js";
import { ARCHIVE_START } from "./pyramid/archive.js";
import { namesTemplate, urlOf } from "./pyramid/find.js";
import { METADATA_FILES, tileSuffix } from "./pyramid/folder.js";
import { HEADED_EXTENSIONS, readHeader, sidecarFiles } from "./sidecars.js";
import { checkSourceOptions, type TileSourceOptions } from "./supply.js";
import { inOrder, isBuildTemplate, tilesOfTemplate, type Placed } from "./tiled/names.js";
import {
  archiveHoldsWorld,
  isWorldArchive,
  isWorldFolder,
  manifestIn,
  peeking,
  WORLD_NAME,
} from "./world/signature.js";

/**
 * A URL or a URL template; in Node, the path of a file or a folder, or a glob; a file's bytes or a `File`; or files that belong
 * together, as an array of `File`s, an array of URLs and paths, or a map by path. Any one file may be gzip, or a zip of such files.
 */
export type TerrainLocation =
  string | URL | Bytes | Blob | readonly File[] | readonly (string | URL)[] | FileMap;

/** Options of `findTerrain`. `name`, `format` and `width` help to tell a file's format, as they do in `readHeightmap`. */
export type FindTerrainOptions = Pick<TileSourceOptions, "fetch" | "signal"> &
  Pick<ReadHeightmapOptions, "name" | "format" | "width">;

export function fileMapOf(location: Blob | readonly File[]): FileMap {
  const files = list([location].flat() as File[], "The location");
  const stray = files.findIndex((file) => !(file instanceof Blob));
  if (stray >= 0) refuse(files[stray], `The location[${stray}]`, "a File");
  // Node's File has no path, and a Blob has no name.
  return new Map(
    files.map((file) => [(file as Partial<File>).webkitRelativePath || file.name || "file", file]),
  );
}

export function checkedMap(files: FileMap): FileMap {
  const entries = Array.from(files, ([path, file]) => {
    const isFile = file instanceof Blob || typeof file === "function";
    if (!isFile)
      refuse(
        file,
        `The file ${describe(text(path, "A file's path"))}`,
        "a Blob or a function that gives one",
      );
    return [text(path, "A file's path").replace(/^\.?\//, ""), file] as const;
  });
  return new Map(entries);
}

export class Search {
  readonly #reach: Reach;
  readonly #hints: Partial<Hints>;
  /** What has been opened on the way here. None is opened within itself, as one can hold itself. */
  readonly #packings: readonly string[];
  /** Whether only the start of a file on a server is read, as of one on disk. */
  readonly #peeks: boolean;

  constructor(reach: Reach, hints: Partial<Hints> = {}, packings: readonly string[] = [], peeks = false) {
    this.#peeks = peeks;
    this.#packings = packings;
    this.#reach = reach;
    this.#hints = hints;
  }

  async find(location: TerrainLocation): Promise<Found> {
    if (isBytes(location))
      return this.#file(new LazyFile(undefined, { bytes: toBytes(location, "The location") }));
    if (location instanceof Map) return this.#held(checkedMap(location as FileMap));
    if (Array.isArray(location) && location.some((each) => typeof each === "string" || each instanceof URL))
      return this.#listed(list(location as (string | URL)[], "The location").map(urlOf));
    if (location instanceof Blob || Array.isArray(location)) return this.#held(fileMapOf(location));
    return this.#at(urlOf(location as string | URL));
  }

  /** Looks at no more than a file's start. */
  async isPyramid(url: URL): Promise<boolean> {
    if (this.#isNamedPyramid(url)) {
      // To ask a server would cost every pyramid a request.
      const isLocal = this.#reach.fetcher.filesAt(url).listable;
      return !(isLocal ? await this.#isWorldArchive(url) : WORLD_NAME.test(url.pathname));
    }
    if (namesTemplate(url, this.#reach.fetcher)) return false;
    if (this.#reach.fetcher.isFolder(url)) return (await this.#folder(url)).kind === "pyramid";
    if (this.#isReadWhole(url) && !/\.json$/i.test(url.pathname)) return false;
    const { bytes } = await this.#start(url);
    return (
      (await formatOf(bytes.subarray(0, ARCHIVE_START.length), () => Promise.resolve(bytes), {
        name: "",
      })) === "pyramid"
    );
  }

  /** An archive may be larger than memory, and a template is no file. */
  #isNamedPyramid(url: URL): boolean {
    return (
      /\.(pmtiles|mbtiles)$/i.test(url.pathname) ||
      (namesTemplate(url, this.#reach.fetcher) && !isBuildTemplate(url))
    );
  }

  async #isWorldArchive(url: URL): Promise<boolean> {
    const { fetcher, signal } = this.#reach;
    const isArchive = /\.pmtiles$/i.test(url.pathname) && !namesTemplate(url, fetcher);
    return isArchive && isWorldArchive(url, fetcher, signal);
  }

  /** A file on a server would be fetched twice, so only one that may be an archive has its start read first. */
  #isReadWhole(url: URL): boolean {
    return !this.#peeks && !this.#reach.fetcher.filesAt(url).listable && !/\/[^./]+$/.test(url.pathname);
  }

  async #start(url: URL): Promise<Download> {
    const start = await fetchRange(this.#reach.fetcher, url, ARCHIVE_START, this.#reach.signal);
    return { ...start, partial: start.partial === true && start.bytes.length >= ARCHIVE_START.length };
  }

  async #open(url: URL): Promise<LazyFile> {
    const { fetcher, signal } = this.#reach;
    return new LazyFile(url, await (this.#isReadWhole(url) ? fetcher.fetch(url, signal) : this.#start(url)));
  }

  #pyramid(url: URL): Found {
    return new Found(this.#reach, new LazyFile(url), "pyramid", this.#hints);
  }

  /** Its manifest or its archive. */
  #world(url: URL): Found {
    return new Found(this.#reach, new LazyFile(url, { partial: true }), "world", this.#hints);
  }

  async #at(url: URL): Promise<Found> {
    const { fetcher } = this.#reach;
    if (await this.#isWorldArchive(url)) {
      // Only so that one that is not there is an error now.
      if (fetcher.filesAt(url).listable) await this.#start(url);
      return this.#world(url);
    }
    if (this.#isNamedPyramid(url)) return this.#pyramid(url);
    if (namesTemplate(url, fetcher))
      return this.#build(nameAt(url), await tilesOfTemplate(url, fetcher, this.#reach.signal));
    if (fetcher.isFolder(url)) return this.#folder(url);
    const path = system?.paths.pathOf(url);
    if (path !== undefined && /[*?[{]/.test(path) && !fetcher.filesAt(url).follow(url)) {
      const matches = (await system?.glob(path)) ?? [];
      if (matches.length > 0) return this.#listed(matches);
    }
    if (/\.hdr$/i.test(url.pathname)) {
      const beside = new Neighbours(url, this.#reach);
      const [samples] =
        (await beside.among(
          [...HEADED_EXTENSIONS.map((each) => `.${each}`), ".raw", ""].map((each) => beside.renamed(each)),
        )) ?? [];
      if (samples !== undefined) return this.#file(await this.#open(siblingOf(url, samples)));
    }
    const isOnServer = !fetcher.filesAt(url).listable;
    if (isOnServer && /\.world\/?$/i.test(url.pathname)) return this.#file(await this.#open(manifestIn(url)));
    if (isOnServer && url.pathname.endsWith("/")) return this.#webFolder(url);
    const found = await this.#file(await this.#open(url));
    // A server redirects a folder's name to its listing.
    const { base = url } = found.file;
    const isListing = found.readAs === "raw" && !this.#hints.format && base.pathname.endsWith("/");
    return isListing ? this.#webFolder(Object.assign(new URL(base), { search: url.search })) : found;
  }

  async #folder(url: URL): Promise<Found> {
    const folder = asFolder(url);
    const files = this.#reach.fetcher.filesAt(folder);
    const names = (await files.list(folder)).map(({ name }) => name);
    if (await isWorldFolder(folder, names, this.#reach.fetcher, this.#reach.signal))
      return this.#world(manifestIn(folder));
    if (names.includes("terrain.json")) return this.#file(await this.#open(new URL("terrain.json", folder)));
    if (
      METADATA_FILES.some((name) => names.includes(name)) ||
      (await tileSuffix(files, folder)) !== undefined
    )
      return this.#pyramid(folder);
    const builds = terrainsAmong(names).filter((choice) => typeof choice !== "string");
    if (builds.length > 0) return this.#chosen(likeliest(builds), (name) => siblingOf(folder, name));
    // Its reader says how to convert an Arc/Info grid.
    if (names.includes("hdr.adf")) return this.#at(siblingOf(folder, "hdr.adf"));
    const expected =
      "terrain.json, tiles.json, map tiles such as 12/2178/1434.png or a build's such as h_x0_y0.png";
    throw new TerraneError("not_found", `Expected ${expected} in the folder, but it has none.`, {
      file: show(url),
    });
  }

  /** A server may answer with a terrain there, with a page, or not at all. */
  async #webFolder(folder: URL): Promise<Found> {
    for (const url of [folder, new URL(`terrain.json${folder.search}`, folder), manifestIn(folder)]) {
      const file = await this.#open(url).catch((error: unknown) => {
        if (!isAbsent(error)) throw error;
      });
      const found = file && (await this.#file(file));
      if (found && (found.readAs !== "raw" || this.#hints.format)) return found;
    }
    return this.#pyramid(folder);
  }

  async #build(name: string, given: readonly Placed<URL>[]): Promise<Found> {
    const tiles = inOrder(given, name);
    const ofTiles = new Search(
      this.#reach,
      { ...this.#hints, name: undefined },
      ["zip", "gzip"],
      this.#peeks,
    );
    const first = await ofTiles.#file(await this.#open((tiles[0] as Placed<URL>).file));
    if (first.kind === "heightmap")
      return new Found(
        this.#reach,
        first.file,
        "build",
        { ...this.#hints, name: this.#hints.name ?? name },
        { tiles, first },
      );
    throw new TerraneError(
      "unknown_format",
      `The tiles of a build must be heightmaps, but ${first.name} is none.`,
    );
  }

  #chosen(choice: Choice, urlAt: (path: string) => URL): Promise<Found> {
    if (typeof choice === "string") return this.#at(urlAt(choice));
    const tiles = choice.tiles.map(({ x, y, file }) => ({ x, y, file: urlAt(file) }));
    const name = nameAt(tiles[0]?.file).replace(/[^/\\]*$/, () => choice.template.replace(/.*\//, ""));
    return this.#build(name, tiles);
  }

  async #among(paths: string[], urlAt: (path: string) => URL): Promise<Found> {
    return this.#chosen(await mainFile(paths, async (path) => (await this.#start(urlAt(path))).bytes), urlAt);
  }

  /** The caller has named each, so their folders do not rank them. */
  #listed(urls: readonly URL[]): Promise<Found> {
    const byName = new Map<string, URL>();
    for (const url of urls) {
      const other = byName.get(fileNameAt(url)) ?? url;
      if (other.href !== url.href)
        throw new TerraneError(
          "invalid_argument",
          `The files of one terrain have different names, but ${show(other)} and ${show(url)} do not.`,
        );
      byName.set(fileNameAt(url), url);
    }
    return this.#among([...byName.keys()], (name) => byName.get(name) as URL);
  }

  /** The name of a zip says nothing of the files in it. */
  #held(files: FileMap, packing?: string): Promise<Found> {
    const reach = reachBy(holding(new HeldFiles(files), this.#reach.fetch), this.#reach.signal);
    const among = packing
      ? new Search(reach, { ...this.#hints, name: undefined }, [...this.#packings, packing])
      : new Search(reach, this.#hints, this.#packings);
    return among.#among([...files.keys()], heldUrl);
  }

  /** What a gzip file holds, with the sidecars that lie beside it under that one's name. */
  async #gunzipped(file: LazyFile, name: string): Promise<Map<string, Blob>> {
    const inner = name.replace(/.*[/\\]/, "").replace(/\.gz$/i, "") || "file";
    const content = await gunzip(await file.whole(this.#reach), name);
    const beside = new Neighbours(file.url && siblingOf(file.url, inner), this.#reach);
    const start = new Uint8Array(await content.slice(0, ARCHIVE_START.length).arrayBuffer());
    const readAs = await this.#formatOf(start, () => Promise.resolve(start), inner, beside);
    const sidecars = FORMATS[readAs].kind === "heightmap" ? await sidecarFiles(beside, readAs) : [];
    return new Map([[inner, content], ...sidecars.map((each) => [each.name, each] as const)]);
  }

  async #formatOf(
    start: Uint8Array,
    whole: () => Promise<Uint8Array>,
    name: string,
    beside: Neighbours,
  ): Promise<FormatName> {
    const { format, width } = this.#hints;
    const shown = await formatOf(start, whole, { ...this.#hints, name });
    // The samples of a BIL file may begin like anything.
    const mayHaveHeader = (format ?? width) === undefined && (shown === "raw" || HEADED_NAME.test(name));
    return mayHaveHeader && (await readHeader(beside)) ? "bil" : shown;
  }

  #rangesOf({ url, start, isWhole }: LazyFile): ReturnType<typeof peeking> {
    if (url && !isWhole) return peeking(url, this.#reach.fetcher, this.#reach.signal);
    return ({ offset, length }) => Promise.resolve(start.subarray(offset, offset + length));
  }

  async #file(file: LazyFile): Promise<Found> {
    const { name = nameAt(file.url) } = this.#hints;
    const start = file.start.subarray(0, ARCHIVE_START.length);
    const packing = packingOf(start, { ...this.#hints, name });
    if (!packing || this.#packings.includes(packing)) {
      const readAs = await this.#formatOf(
        start,
        () => file.whole(this.#reach),
        name,
        new Neighbours(file.url, this.#reach),
      );
      const isWorld = readAs === "pyramid" && (await archiveHoldsWorld(start, this.#rangesOf(file)));
      return new Found(this.#reach, file, isWorld ? "world" : readAs, this.#hints);
    }
    const bytes = await file.whole(this.#reach);
    const files = await (packing === "zip" ? unzip(bytes, name) : this.#gunzipped(file, name));
    return Object.assign(await this.#held(files, packing), { zip: { bytes, files } });
  }
}

export function checkHints({ name, format, width }: FindTerrainOptions): void {
  importArgs({ name, format, width, ...(format === "custom" && { rgbBase: 0 }) });
}

/** Checks the options that say how files are reached. */
export function reachOf({ fetch, signal, onNote }: TileSourceOptions): Reach {
  return reachBy(fetch, checkSourceOptions({ fetch, signal, onNote }));
}

export function search(
  location: TerrainLocation,
  reach: Reach,
  { name, format, width }: FindTerrainOptions,
  { peeks = false } = {},
): Promise<Found> {
  checkHints({ name, format, width });
  return abortable(
    init().then(() => new Search(reach, { name, format, width }, [], peeks).find(location)),
    reach.signal,
  );
}

/**
 * Tells what terrain is at a location, without decoding it. Of a local file, it reads only the start. It calls `init()` if that
 * has not been done.
 */
export async function findTerrain(
  location: TerrainLocation,
  options: FindTerrainOptions = {},
): Promise<FoundTerrain> {
  knownOptions(options, ["fetch", "signal", "name", "format", "width"]);
  return search(location, reachOf(options), options);
}

/**
 * Whether a URL or a path is that of a pyramid, and not of a world, a descriptor, an asset or a heightmap. It reads a file's start
 * where the name leaves a doubt. What cannot be read is no pyramid.
 */
export async function isPyramid(
  urlOrPath: string | URL,
  options: Pick<TileSourceOptions, "fetch" | "signal"> = {},
): Promise<boolean> {
  const reach = reachOf(knownOptions(options, ["fetch", "signal"]));
  try {
    await init();
    return await abortable(new Search(reach).isPyramid(urlOf(urlOrPath)), reach.signal);
  } catch (error) {
    if (["not_found", "io_error", "limit_exceeded"].includes((error as TerraneError).code)) return false;
    throw error;
  }
}
