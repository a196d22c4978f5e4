/** A terrain that has been found, and not yet decoded. */
import { detectFormat, type FileFormat } from "../../glue/image/read.js";
import type { Heightfield } from "../../glue/runtime/types.js";
import { Fetcher } from "../io/fetcher.js";
import type { Download } from "../io/files.js";
import { heldBy, holding } from "../io/held.js";
import { show, type FetchLike } from "../io/request.js";
import { indicesOf, type Placed } from "./tiled/names.js";
import { FORMATS, type Format, type FormatName, type Hints } from "./formats.js";
import { fileNameAt, Neighbours, type Listings } from "./neighbours.js";
import { sidecarFiles } from "./sidecars.js";

/** What `findTerrain` gives. `readTerrain` takes it as a location. */
export interface FoundTerrain {
  /** A descriptor streams with `openTerrain`, a pyramid with `openPyramid`, and a world with `openWorld`. */
  readonly kind: "heightmap" | "asset" | "descriptor" | "pyramid" | "world";
  /** Its path, or its URL without password or query. Bytes have only the name that the options gave. */
  readonly name: string;
  /** For the functions that take a URL. Give them `fetch` too. Undefined for bytes. */
  readonly url: URL | undefined;
  /** The one that was given. With it, the library also reaches files that were given or unzipped. */
  readonly fetch: FetchLike | undefined;
  /** The options of `readTerrain` that it takes, besides those that all formats do. */
  readonly options: readonly string[];
  /** The zip or the gzip file that it is in, if any, and the files of that. */
  readonly zip: { bytes: Uint8Array; files: Map<string, Blob> } | undefined;
  /** Of a tiled build, whose `url`, bytes and format are those of its first tile. Otherwise 0. */
  readonly tileCount: number;
  /** The whole file, read once. A pyramid's folder or template has none, and a world's folder has its manifest. */
  bytes(): Promise<Uint8Array>;
  /** It may decode a colour image to tell. */
  format(): Promise<FileFormat | "pyramid" | "world">;
  /** The files beside it that are read with it, such as its .hdr and its .prj. */
  sidecars(): Promise<File[]>;
  /** The tiles of a tiled build and their sidecars, under names by which `readTerrain` joins them. Otherwise none. */
  tiles(): Promise<File[]>;
}

export interface Reach {
  fetcher: Fetcher;
  signal: AbortSignal;
  /** The caller's, or one like it that holds files. */
  fetch: FetchLike | undefined;
  listings?: Listings;
}

export const reachBy = (fetch: FetchLike | undefined, signal: AbortSignal): Reach => ({
  fetcher: new Fetcher(fetch, 2),
  signal,
  fetch,
});

/** Without a query, since a name's end tells a format and a place. */
export const nameAt = (url: URL | undefined): string =>
  url ? show(Object.assign(new URL(url), { search: "" })) : "";

/** A file that is read no further than it is needed. */
export class LazyFile {
  readonly url: URL | undefined;
  /** Its first bytes, or all of them. */
  readonly start: Uint8Array;
  /** Its URL after any redirects. */
  readonly base: URL | undefined;
  /** In bytes. Infinity if its server does not say. */
  readonly length: number;
  #whole: Uint8Array | undefined;

  constructor(url?: URL, { bytes = new Uint8Array(), partial, url: base, version }: Partial<Download> = {}) {
    this.url = url;
    this.base = base ?? url;
    this.start = bytes;
    this.length = partial ? (version?.size ?? Infinity) : bytes.length;
    if (!partial) this.#whole = bytes;
  }

  get isWhole(): boolean {
    return this.#whole !== undefined;
  }

  async whole({ fetcher, signal }: Reach): Promise<Uint8Array> {
    return (this.#whole ??= (await fetcher.fetch(this.url as URL, signal)).bytes);
  }
}

export interface Build {
  /** Row by row. */
  tiles: Placed<URL>[];
  /** The others are taken to be in its format. */
  first: Found;
  /** Shows the validator the tiles as they were read, and how they meet. */
  onJoin?: (tiles: readonly JoinedTile[], meeting: { overlap: number; isUpward: boolean }) => void;
}

export interface JoinedTile extends Placed<URL> {
  name: string;
  field: Heightfield;
  /** Its heights are shares of a range, floats with no unit, or metres. */
  holds: "codes" | "floats" | "metres";
}

export class Found implements FoundTerrain {
  readonly kind: Format["kind"];
  readonly name: string;
  readonly url: URL | undefined;
  readonly fetch: FetchLike | undefined;
  readonly options: readonly string[];
  zip: FoundTerrain["zip"];
  readonly file: LazyFile;
  readonly readAs: FormatName;
  readonly hints: Partial<Hints>;
  readonly reach: Reach;
  readonly build: Build | undefined;
  readonly tileCount: number;

  constructor(reach: Reach, file: LazyFile, readAs: FormatName, hints: Partial<Hints>, build?: Build) {
    const [{ fetch }, { url }] = [reach, file];
    this.kind = FORMATS[readAs].kind;
    this.options = [...(build?.first.options ?? []), ...FORMATS[readAs].options];
    this.build = build;
    this.tileCount = build?.tiles.length ?? 0;
    // A world's manifest stands for its folder.
    this.name =
      hints.name ?? (readAs === "world" ? nameAt(url).replace(/[/\\]manifest\.bin$/, "") : nameAt(url));
    this.url = url;
    this.fetch = fetch;
    this.file = file;
    this.readAs = readAs;
    this.hints = hints;
    this.reach = reach;
  }

  bytes(): Promise<Uint8Array> {
    return this.file.whole(this.reach);
  }

  async format(): Promise<FileFormat | "pyramid" | "world"> {
    const { readAs, name } = this;
    if (readAs === "build") return (this.build as Build).first.format();
    if (readAs !== "image" && readAs !== "raw" && readAs !== "picture") return readAs;
    const format = this.hints.format ?? detectFormat(await this.bytes(), { name });
    return format === null || format === "json" ? "raw" : format;
  }

  async sidecars(): Promise<File[]> {
    if (this.kind !== "heightmap" || this.build) return [];
    return sidecarFiles(new Neighbours(this.url, this.reach), this.readAs);
  }

  async tiles(): Promise<File[]> {
    const { build, reach } = this;
    const files: File[] = [];
    const names = build?.tiles.map(({ file }) => fileNameAt(file)) ?? [];
    const areNamed = names.every((name) => indicesOf(name)) && new Set(names).size === names.length;
    for (const { x, y, file } of build?.tiles ?? []) {
      const tile = openTile(build as Build, file, reach);
      const stem = fileNameAt(file).replace(/\.\w+$/, "");
      for (const each of [
        new File([(await tile.bytes()) as BlobPart], fileNameAt(file)),
        ...(await tile.sidecars()),
      ])
        files.push(areNamed ? each : new File([each], `tile_x${x}_y${y}${each.name.slice(stem.length)}`));
    }
    return files;
  }
}

export function openTile({ first: { readAs, hints } }: Build, url: URL, reach: Reach): Found {
  return new Found(reach, new LazyFile(url, { partial: true }), readAs, hints);
}

/** The same terrain, of which the rest is read with another signal, and any other `fetch`. */
export function reached(found: Found, { fetch, signal }: Reach): Found {
  const held = heldBy(found.fetch);
  const get = fetch && held ? holding(held, fetch) : (fetch ?? found.fetch);
  const reach = { ...reachBy(get, signal), listings: found.reach.listings };
  return Object.assign(new Found(reach, found.file, found.readAs, found.hints, found.build), {
    zip: found.zip,
  });
}
