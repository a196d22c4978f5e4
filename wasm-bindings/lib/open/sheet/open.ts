/** Opens the sheets at a location: files, folders, globs, zips and VRTs, or any list of those. */
import { importArgs } from "../../../glue/image/options.js";
import { abortable } from "../../../glue/runtime/abort.js";
import { integer, isBytes, list, refuse, toBytes } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Note } from "../../../glue/runtime/types.js";
import { Fetcher } from "../../io/fetcher.js";
import { asFolder, heldUrl } from "../../io/files.js";
import type { FileMap } from "../../io/held.js";
import { init } from "../../io/loader.js";
import { system } from "../../io/system.js";
import { buildsAmong, isBuildTemplate } from "../tiled/names.js";
import { checkedMap, fileMapOf, reachOf, search, type TerrainLocation } from "../find.js";
import { nameAt } from "../found.js";
import { fileNameAt } from "../neighbours.js";
import { namesTemplate, urlOf } from "../pyramid/find.js";
import { Cache } from "./cache.js";
import { isAside, pathsUnder } from "./names.js";
import { among, choose, openEach, openFile, REQUESTS_AT_ONCE, wholeContents, type Scope } from "./one.js";
import { CachedSheet } from "./sheet.js";
import type { Sheet, SheetOptions } from "./types.js";

const DEFAULT_CACHE_BYTES = 128 << 20;

/** The files that one path or URL stands for. */
export async function filesAt(
  url: URL,
  { reach: { fetcher }, options }: Pick<Scope, "reach" | "options">,
): Promise<URL[]> {
  if (fetcher.isFolder(url)) {
    const folder = asFolder(url);
    const paths = choose(await pathsUnder(fetcher, folder), nameAt(url), options);
    if (paths.length === 0)
      throw new TerraneError(
        "not_found",
        "Expected sheets in the folder, such as .tif, .asc or .hgt files, but it has none.",
        { file: nameAt(url) },
      );
    return paths.map((path) => new URL(path.split("/").map(encodeURIComponent).join("/"), folder));
  }
  const path = system?.paths.pathOf(url);
  const isGlob = path !== undefined && /[*?[{]/.test(path) && !fetcher.filesAt(url).follow(url);
  const matches = isGlob ? ((await system?.glob(path)) ?? []) : [];
  return matches.length > 0 ? matches : [url];
}

function heldFilesOf(location: TerrainLocation, { name = "file" }: SheetOptions): FileMap | undefined {
  if (isBytes(location))
    return new Map([
      [
        name.replace(/.*[/\\]|\p{Surrogate}/gu, "") || "file",
        new Blob([toBytes(location, "The location") as BlobPart]),
      ],
    ]);
  if (location instanceof Map) return checkedMap(location as FileMap);
  const isListed =
    Array.isArray(location) && location.some((each) => typeof each === "string" || each instanceof URL);
  return location instanceof Blob || (Array.isArray(location) && !isListed) ? fileMapOf(location) : undefined;
}

/** What only `readTerrain` can put together, such as a tiled build. */
async function openJoined(
  location: TerrainLocation,
  scope: Scope,
  parts: readonly Sheet[] = [],
): Promise<Sheet[]> {
  const [contents, { name, file }] = await wholeContents(location, scope);
  const version = parts.length > 0 ? parts.map((part) => part.version).join(" ") : String(Date.now());
  const bytes = parts.reduce((sum, part) => sum + part.bytes, 0) || file.start.length;
  return [new CachedSheet({ name, version, bytes }, contents, scope.cache)];
}

async function open(location: TerrainLocation, outer: Scope): Promise<Sheet[]> {
  await init();
  const held = heldFilesOf(location, outer.options);
  const scope = held ? among(held, outer) : outer;
  const urls = new Map<string, URL>();
  if (held) {
    const paths = [...held.keys()];
    for (const path of paths.length > 1 ? choose(paths.sort(), "The files", scope.options) : paths)
      urls.set(path, heldUrl(path));
  } else {
    const named = list([location].flat() as (string | URL)[], "The location").map(urlOf);
    const [first] = named;
    // Their readers find the rest of these.
    if (
      first &&
      named.length === 1 &&
      (/\.hdr$/i.test(first.pathname) ||
        (namesTemplate(first, scope.reach.fetcher) && isBuildTemplate(first)))
    ) {
      const found = await search(first, scope.reach, scope.options);
      return found.build ? openJoined(first, scope) : openFile(found.url as URL, scope);
    }
    for (const each of named) for (const url of await filesAt(each, scope)) urls.set(url.href, url);
  }
  const files = [...urls.values()].filter((url) => urls.size === 1 || !isAside(fileNameAt(url)));
  if (files.length === 0)
    throw new TerraneError("not_found", "Expected sheets, such as .tif, .asc or .hgt files, but found none.");
  const options = files.length > 1 ? { ...scope.options, name: undefined } : scope.options;
  // What is guessed of one tile is not so of the build that it may turn out to be part of.
  const notes: Note[] = [];
  let onNote = (note: Note): void => {
    if (!notes.some(({ code }) => code === note.code)) notes.push(note);
  };
  const heard = {
    ...options,
    onNote: (note: Note) => {
      onNote(note);
    },
  };
  const sheets = await openEach(files, (url) => openFile(url, { ...scope, options: heard }));
  const isUnplaced = sheets.length > 1 && sheets.every(({ geo, origin }) => !geo && !origin);
  if (isUnplaced && buildsAmong(sheets.map(({ name }) => name)).length > 0)
    return openJoined(location, outer, sheets);
  onNote = options.onNote ?? (() => undefined);
  notes.forEach(onNote);
  return sheets;
}

/**
 * In the order in which they win where they overlap: that of a list, of their names in a folder, a glob or a zip, and from
 * the last in a VRT. Of the notes with one code, only the first is given.
 */
export async function openSheets(location: TerrainLocation, options: SheetOptions = {}): Promise<Sheet[]> {
  const { band, cacheBytes = DEFAULT_CACHE_BYTES } = options;
  const { fetch, signal } = reachOf(options);
  importArgs(options);
  if (band !== undefined && integer(band, "band") < 1) refuse(band, "band", "from 1 up");
  if (!(cacheBytes >= 0)) refuse(cacheBytes, "cacheBytes", "0 or more");
  const told = new Set<string>();
  const onNote = (note: Note): void => {
    if (told.size < told.add(note.code).size) options.onNote?.(note);
  };
  const reach = { fetch, signal, fetcher: new Fetcher(fetch, REQUESTS_AT_ONCE), listings: new Map() };
  const scope = { reach, cache: new Cache(cacheBytes), options: { ...options, onNote }, zips: [] };
  return abortable(open(location, scope), signal);
}
