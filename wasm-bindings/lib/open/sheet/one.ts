/** Opens one file: as a sheet, or as the sheets that it holds or lists. */
import { metresOfField } from "../../../glue/codecs/blocks.js";
import { crc32 } from "../../../glue/image/read.js";
import { noteAbout, noteOf, TerraneError } from "../../../glue/runtime/error.js";
import { decodeText } from "../../../glue/runtime/text.js";
import type { Heightfield, Note } from "../../../glue/runtime/types.js";
import { Fetcher } from "../../io/fetcher.js";
import { heldPath, heldUrl, isHeld } from "../../io/files.js";
import { HeldFiles, holding, type FileMap } from "../../io/held.js";
import { Replaced } from "../../io/ranged-file.js";
import { unzip } from "../../io/zip.js";
import { loadSystems } from "../crs/load.js";
import { search, type TerrainLocation } from "../find.js";
import { formatOf, FORMATS, HEADED_NAME, packingOf, type FormatName } from "../formats.js";
import { nameAt, type Found, type Reach } from "../found.js";
import { Neighbours, siblingOf } from "../neighbours.js";
import { optionsFor, readTerrain } from "../read.js";
import { readHeader, readSidecars } from "../sidecars.js";
import type { Cache } from "./cache.js";
import { SheetFile } from "./file.js";
import { sheetsAmong } from "./names.js";
import { about, CachedSheet, oneCell, type Contents } from "./sheet.js";
import type { Sheet, SheetOptions } from "./types.js";
import { checkSource, isVrt, notSimple, readVrt, type Vrt } from "./vrt.js";
import { OPENERS } from "./windowed.js";

/** What the files of one source are opened with. */
export interface Scope {
  reach: Reach;
  cache: Cache;
  options: SheetOptions;
  /** The zips that they are in, the innermost last. */
  zips: { name: string; version: string }[];
  /** What the VRT that lists them says of all its files. */
  listed?: Vrt["stated"];
}

export const REQUESTS_AT_ONCE = 8;
/** Agencies zip the zips of sheets, and a zip can hold itself. */
const DEEPEST_ZIP = 2;

/** Several at a time, with the results in order. It stops at a failure, and gives that of the earliest. */
export async function openEach<T>(
  items: readonly T[],
  open: (item: T) => Promise<Sheet[]>,
  atOnce = REQUESTS_AT_ONCE,
): Promise<Sheet[]> {
  const sheets: Sheet[] = [];
  for (let first = 0; first < items.length; first += atOnce) {
    for (const outcome of await Promise.allSettled(items.slice(first, first + atOnce).map(open))) {
      if (outcome.status === "rejected") throw outcome.reason;
      for (const sheet of outcome.value) sheets.push(sheet);
    }
  }
  return sheets;
}

/** The scope of some files that are held in memory. */
export function among(files: FileMap, scope: Scope): Scope {
  const fetch = holding(new HeldFiles(files), scope.reach.fetch);
  const reach = {
    fetch,
    fetcher: new Fetcher(fetch, REQUESTS_AT_ONCE),
    signal: scope.reach.signal,
    listings: new Map(),
  };
  return { ...scope, reach };
}

/** The sheets among the files of a folder or a zip. */
export function choose(paths: readonly string[], name: string, { onNote }: SheetOptions): string[] {
  const [sheets, [other, ...more]] = sheetsAmong(paths);
  if (other !== undefined) {
    const which = more.length > 0 ? `${other} and ${more.length} more files seem` : `${other} seems`;
    onNote?.(noteOf("files_skipped", `${which} to hold no heights, and will not be read.`, { file: name }));
  }
  return sheets;
}

/** Reads it now for its place, and again whenever the cache has let it go. */
export async function wholeContents(
  location: TerrainLocation,
  { reach, options }: Pick<Scope, "reach" | "options">,
  check?: (signal: AbortSignal) => Promise<void>,
): Promise<[Contents, Found]> {
  const read = async (found: Found, signal: AbortSignal): Promise<Heightfield> => {
    if (["descriptor", "pyramid", "world"].includes(found.kind))
      throw new TerraneError("unknown_format", `Expected a sheet, but found a ${found.kind}.`, {
        advice: "Open it by itself.",
      });
    const own = { ...optionsFor(found, options), name: options.name, onNote: options.onNote };
    return readTerrain(found, { ...own, fetch: found.fetch, signal });
  };
  const found = await search(location, reach, options);
  const field = await read(found, reach.signal);
  const { resolution, resolutionZ } = field;
  const cells = oneCell(field, async ({ signal }) => {
    // A file that has been replaced may be damaged too.
    const again = await search(location, { ...reach, signal }, options)
      .then((anew) => read(anew, signal))
      .finally(() => check?.(signal));
    if (again.resolution !== resolution || again.resolutionZ !== resolutionZ) throw new Replaced("The sheet");
    return metresOfField(again);
  });
  return [{ field, levels: [cells], metres: metresOfField(field) }, found];
}

/** Its files are unpacked whenever one is read, and kept while the cache has room. */
function unpacker(
  file: SheetFile,
  name: string,
  cache: Cache,
): (signal?: AbortSignal) => Promise<Map<string, Blob>> {
  const key = cache.prefix();
  return async (signal = new AbortController().signal) => {
    const unpacked = await cache.get(key, signal, async () => {
      const files = await unzip(await file.whole(signal), name);
      return { files, byteLength: [...files.values()].reduce((sum, { size }) => sum + size, 0) };
    });
    return unpacked.files;
  };
}

const memberOf = (unpack: ReturnType<typeof unpacker>, path: string) => async (): Promise<Blob> =>
  (await unpack()).get(path) as Blob;

async function openZip(file: SheetFile, name: string, scope: Scope): Promise<Sheet[]> {
  if (scope.zips.length === DEEPEST_ZIP)
    throw new TerraneError("limit_exceeded", `Zips may lie ${DEEPEST_ZIP} deep, but this one lies deeper.`, {
      advice: "Unpack the outer one.",
    });
  const unpack = unpacker(file, name, scope.cache);
  const paths = [...(await unpack(scope.reach.signal)).keys()].sort();
  const files = new Map(paths.map((path) => [path, memberOf(unpack, path)]));
  const zips = [...scope.zips, { name, version: file.version }];
  const within = among(files, { ...scope, zips, options: { ...scope.options, name: undefined } });
  const chosen = choose(paths, name, scope.options);
  if (chosen.length === 0)
    throw new TerraneError("not_found", "Expected sheets in the zip, but it has none.");
  return openEach(chosen, (path) => openFile(heldUrl(path), within), 1);
}

async function openVrt(file: SheetFile, url: URL, scope: Scope): Promise<Sheet[]> {
  const { reach, options } = scope;
  if (scope.listed) throw notSimple("is listed by another");
  const { sources, stated } = readVrt(
    decodeText(await file.whole(reach.signal)),
    url,
    reach.fetcher,
    options.band,
  );
  const { crs = stated.crs && (await loadSystems()).nameOfSidecar(stated.crs) } = options;
  return openEach(sources, async (source) => {
    const { nodata = source.nodata } = options;
    const own = { ...options, name: undefined, crs, nodata, band: source.band };
    const sheets = await openFile(source.url, { ...scope, options: own, listed: stated });
    for (const sheet of sheets) checkSource(source, sheet);
    return sheets;
  });
}

async function formatAt(
  start: Uint8Array,
  name: string,
  { format, width }: SheetOptions,
  beside: Neighbours,
): Promise<FormatName> {
  const shown = await formatOf(start, () => Promise.resolve(start), { name, format, width });
  // The samples of a BIL file may begin like anything.
  const mayHaveHeader = (format ?? width) === undefined && (shown === "raw" || HEADED_NAME.test(name));
  return mayHaveHeader && (await readHeader(beside)) ? "bil" : shown;
}

/** One warning of each kind is enough, and a sheet's holes are no news. */
const notesAbout = (name: string, onNote: SheetOptions["onNote"]) => (note: Note) => {
  if (note.code !== "holes_found") onNote?.(noteAbout(name, note));
};

const checkOf = (file: SheetFile) => (signal: AbortSignal) => file.check(signal);

async function openNamed(url: URL, name: string, scope: Scope): Promise<Sheet[]> {
  const { reach, cache, listed, zips } = scope;
  const { signal } = reach;
  const [file, start] = await SheetFile.open(reach.fetcher, url, cache, signal);
  if (!isHeld(url)) scope.options.onOpen?.(url);
  if (isVrt(start)) return openVrt(file, url, scope);
  const packing = packingOf(start, { ...scope.options, name });
  if (packing === "zip") return openZip(file, name, scope);

  const beside = new Neighbours(url, reach);
  const onNote = notesAbout(name, scope.options.onNote);
  const format = packing ? undefined : await formatAt(start, name, scope.options, beside);
  const opener = format && OPENERS[format];
  let contents: Contents | undefined;
  const files = [file];
  const openBeside = async (other: string): Promise<[SheetFile, Uint8Array]> => {
    const opened = await SheetFile.open(reach.fetcher, siblingOf(url, other), cache, signal);
    files.push(opened[0]);
    return opened;
  };
  if (opener) {
    const own = optionsFor(FORMATS[format], scope.options);
    const sidecars = await readSidecars(beside, format, own);
    const { scaling = sidecars.scaling, heightUnit = sidecars.heightUnit } = listed ?? {};
    const { nodata = sidecars.nodata } = own;
    const options = { ...own, name, nodata, onNote };
    contents = await opener({
      file,
      start,
      options,
      stated: { ...sidecars, scaling, heightUnit },
      beside,
      signal,
      openBeside,
      isRemote: !isHeld(url) && !reach.fetcher.filesAt(url).listable,
    });
  }
  let kept = [...beside.kept.values()];
  if (!contents) {
    if (listed?.scaling ?? (listed?.heightUnit ?? 1) !== 1) throw notSimple(`scales ${name}`);
    let found: Found;
    [contents, found] = await wholeContents(
      url,
      { reach, options: { ...scope.options, onNote } },
      checkOf(file),
    );
    kept = await Promise.all(
      (await found.sidecars()).map(async (each) => new Uint8Array(await each.arrayBuffer())),
    );
  }
  const { crs, nodata, band } = scope.options;
  const said = listed ? [new TextEncoder().encode(JSON.stringify([listed, crs, nodata, band]))] : [];
  const version = [
    ...zips.map((zip) => zip.version),
    ...files.map((each) => each.version),
    ...[start, ...kept, ...said].map(crc32),
  ].join(" ");
  return [
    new CachedSheet({ name, version, bytes: file.length === Infinity ? 0 : file.length }, contents, cache),
  ];
}

export function openFile(url: URL, scope: Scope): Promise<Sheet[]> {
  const zip = isHeld(url) ? scope.zips.at(-1) : undefined;
  const name = scope.options.name ?? (zip ? `${zip.name}/${heldPath(url)}` : nameAt(url));
  return openNamed(url, name, scope).catch((error: unknown) => {
    throw about(name, error);
  });
}
