/** A terrain that has been found, and not yet decoded. */
import { detectFormat, type FileFormat } from "../../glue/image/read.js";
import { Fetcher } from "../io/fetcher.js";
import { unescaped, type Download } from "../io/files.js";
import { heldBy, holding } from "../io/held.js";
import { show, type FetchLike } from "../io/request.js";
import { FORMATS, type Format, type FormatName, type Hints } from "./formats.js";
import { besideUrl, readSidecars, type Beside } from "./sidecars.js";

/** What `findTerrain` gives. `readTerrain` takes it as a location. */
export interface FoundTerrain {
  /** A descriptor streams with `openTerrain`, and a pyramid with `openPyramid`. */
  readonly kind: "heightmap" | "asset" | "descriptor" | "pyramid";
  /** Its path, or its URL without password or query. Bytes have only the name that the options gave. */
  readonly name: string;
  /** For the functions that take a URL. Give them `fetch` too. Undefined for bytes. */
  readonly url: URL | undefined;
  /** The one that was given. With it, the library also reaches files that were given or unzipped. */
  readonly fetch: FetchLike | undefined;
  /** The options of `readTerrain` that it takes, besides those that all formats do. */
  readonly options: readonly string[];
  /** The zip that it is in, if any, and the files of that. */
  readonly zip: { bytes: Uint8Array; files: Map<string, Blob> } | undefined;
  /** The whole file, read once. A folder or a template has none. */
  bytes(): Promise<Uint8Array>;
  /** It may decode a colour image to tell. */
  format(): Promise<FileFormat | "pyramid">;
  /** The .prj and .aux.xml files that are read with it. */
  sidecars(): Promise<File[]>;
}

export interface Reach {
  fetcher: Fetcher;
  signal: AbortSignal;
  /** The caller's, or one like it that holds files. */
  fetch: FetchLike | undefined;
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
  #whole: Uint8Array | undefined;

  constructor(url?: URL, { bytes = new Uint8Array(), partial, url: base }: Partial<Download> = {}) {
    this.url = url;
    this.base = base ?? url;
    this.start = bytes;
    if (!partial) this.#whole = bytes;
  }

  async whole({ fetcher, signal }: Reach): Promise<Uint8Array> {
    return (this.#whole ??= (await fetcher.fetch(this.url as URL, signal)).bytes);
  }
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

  constructor(reach: Reach, file: LazyFile, readAs: FormatName, hints: Partial<Hints>) {
    const [{ fetch }, { url }] = [reach, file];
    ({ kind: this.kind, options: this.options } = FORMATS[readAs]);
    this.name = hints.name ?? nameAt(url);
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

  async format(): Promise<FileFormat | "pyramid"> {
    const { readAs, name } = this;
    if (readAs !== "image" && readAs !== "raw") return readAs;
    const format = this.hints.format ?? detectFormat(await this.bytes(), { name });
    return format === null || format === "json" ? "raw" : format;
  }

  async sidecars(): Promise<File[]> {
    const files: File[] = [];
    const keeping: Beside = async (rename) => {
      const bytes = await besideUrl(this.url, this.reach)(rename);
      const name = unescaped(this.url?.pathname ?? "").replace(/.*\//, "");
      if (bytes) files.push(new File([bytes as BlobPart], rename(name)));
      return bytes;
    };
    await readSidecars(keeping, this.readAs);
    return files;
  }
}

/** The same terrain, of which the rest is read with another signal, and any other `fetch`. */
export function reached(found: Found, { fetch, signal }: Reach): Found {
  const held = heldBy(found.fetch);
  const reach = reachBy(fetch && held ? holding(held, fetch) : (fetch ?? found.fetch), signal);
  return Object.assign(new Found(reach, found.file, found.readAs, found.hints), { zip: found.zip });
}
