/** Keeps a command from writing over, or deleting, a file that one of its inputs is made of. */
import { readdirSync, readFileSync, statSync, type BigIntStats } from "node:fs";
import { basename, dirname, extname, join, parse, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import picomatch from "picomatch";
import { decodeText, matchTemplate, redactUrl } from "terrane";
import { UsageError } from "./command.js";
import { KeySet } from "./key-set.js";

/** What follows a raster's name, or that name without its extension, in the files that describe it. */
const SIDECAR = /^\.(prj|hdr|stx|wld|[a-z]{2,4}w|aux|aux\.xml|ovr|msk)$/;
/** Heightmaps whose extensions look like a world file's. */
const NO_SIDECAR = ".raw";
/** What follows the name of a header in the file that holds its samples. */
const HEADED = /^(\.(bil|flt|bip|bsq|dem|dat|img|bin|raw))?$/;
const TILE_OF_BUILD = /[xy]-?\d+[_ -]?[xy]-?\d+/i;
const INDEXES = ["terrain.json", "tiles.json", "tilejson.json", "metadata.json", "tilemapresource.xml"];
const MANIFEST = "manifest.bin";
/** A longer file is neither a descriptor nor TileJSON. */
const LONGEST_INDEX = 4 * 2 ** 20;

/** An input that cannot be read is for its reader to explain. */
function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

const statsOf = (path: string): BigIntStats | undefined =>
  attempt(() => statSync(path, { bigint: true, throwIfNoEntry: false }));
const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** The same for every name, link and spelling of a file; undefined if there is no such file. */
function identityOf(path: string): string | undefined {
  const stats = statsOf(path);
  return stats && `${stats.dev}:${stats.ino}`;
}

export function isSameFile(one: string, other: string): boolean {
  const identity = identityOf(one);
  return identity !== undefined && identity === identityOf(other);
}

/** Whether a name fits one part of a template or a glob. What the command cannot tell apart fits. */
function matcherOf(part: string): (name: string) => boolean {
  const template = part.replaceAll("{ratio}", "");
  if (/\{(z|x|-?y)\}/.test(part) && !/\{(quadkey|prefix)\}/.test(part))
    return (name) => matchTemplate(template, name, { loose: true }).length > 0;
  return picomatch(part.replace(/\{(\w+|-y)\}/g, "*").replace(/[()|]/g, "\\$&"), {
    nonegate: true,
    noextglob: true,
  });
}

/** A grid may have 2^106 tiles, so the folders are listed and no name is tried. */
function* filesMatching(folder: string, [part, ...rest]: string[]): Generator<string> {
  if (part === undefined) yield folder;
  else if (!/[{*?[]/.test(part)) yield* filesMatching(join(folder, part), rest);
  else if (part === "**") {
    const inner = new Set([folder, ...Array.from(allIn(folder), (file) => dirname(file))]);
    for (const each of inner) yield* filesMatching(each, rest.length > 0 ? rest : ["*"]);
  } else {
    const fits = matcherOf(part);
    for (const name of namesIn(folder))
      if (name === part || fits(name)) yield* filesMatching(join(folder, name), rest);
  }
}

function filesOfTemplate(path: string): Generator<string> {
  const { root } = parse(path);
  return filesMatching(root, path.slice(root.length).split(sep));
}

/** A descriptor and TileJSON both hold their URL templates in "tiles". Neither need be valid. */
function* tilesNamedBy(index: string): Generator<string> {
  const stats = statsOf(index);
  if (!stats?.isFile() || stats.size > LONGEST_INDEX) return;
  const templates = attempt(() => {
    const text = decodeText(readFileSync(index));
    return Object.values<unknown>((JSON.parse(text) as { tiles: Record<string, unknown> }).tiles);
  });
  for (const template of templates ?? []) {
    const path =
      typeof template === "string" && attempt(() => fileURLToPath(new URL(template, pathToFileURL(index))));
    if (path) yield* filesOfTemplate(path);
  }
}

/** Unreal takes a RAW file's size from the JSON file of the same name. Any other JSON of that name is not its own. */
export function isUnrealSidecar(path: string): boolean {
  const text = Number(statsOf(path)?.size) < 1024 ? attempt(() => decodeText(readFileSync(path))) : undefined;
  return /^\s*\{(\s*"(width|height|bbp)"\s*:\s*\d+\s*,?){3}\s*\}\s*$/.test(text ?? "");
}

/** The names in each folder, by what stands before their first dot. Thousands of inputs may share a folder. */
type Listings = Map<string, Map<string, string[]>>;

function namesLike(path: string, listings: Listings): string[] {
  const startOf = (name: string): string => name.toLowerCase().replace(/\..*/s, "");
  let listing = listings.get(dirname(path));
  if (!listing) {
    listings.set(dirname(path), (listing = new Map<string, string[]>()));
    for (const name of namesIn(dirname(path)))
      if (!listing.get(startOf(name))?.push(name)) listing.set(startOf(name), [name]);
  }
  return listing.get(startOf(basename(path))) ?? [];
}

function* sidecarsOf(path: string, listings: Listings): Generator<string> {
  const own = basename(path).replace(/\.gz$/i, "");
  const stems = [own, basename(own, extname(own))].map((stem) => stem.toLowerCase());
  for (const name of namesLike(path, listings)) {
    const endings = stems
      .filter((stem) => name.toLowerCase().startsWith(stem))
      .map((stem) => name.toLowerCase().slice(stem.length));
    const file = join(dirname(path), name);
    if (endings.some((ending) => SIDECAR.test(ending) && ending !== NO_SIDECAR)) yield file;
    else if (endings.includes(".json") && /\.(raw|r8|r16)$/i.test(own) && isUnrealSidecar(file)) yield file;
    else if (/\.hdr$/i.test(own) && endings.some((ending) => HEADED.test(ending))) yield file;
  }
}

/** Of a world's folder, which may also be named by its manifest. */
function* filesOfWorld(path: string): Generator<string> {
  const folder = basename(path) === MANIFEST ? dirname(path) : path;
  if (!statsOf(join(folder, MANIFEST))) return;
  for (const name of namesIn(folder)) if (name.endsWith(".bin")) yield join(folder, name);
  yield* allIn(join(folder, "tiles"));
}

function* partsOf(path: string, listings: Listings): Generator<string> {
  yield* filesOfTemplate(path);
  yield* filesOfWorld(path);
  if (!statsOf(path)?.isDirectory()) {
    yield* sidecarsOf(path, listings);
    yield* tilesNamedBy(path);
    return;
  }
  for (const name of namesIn(path)) if (TILE_OF_BUILD.test(name)) yield join(path, name);
  for (const index of INDEXES.map((name) => join(path, name))) {
    yield index;
    yield* tilesNamedBy(index);
  }
  for (const column of filesMatching(path, ["{z}", "{x}"]))
    for (const name of namesIn(column)) if (/^\d/.test(name)) yield join(column, name);
}

/** As the validator searches it: without hidden names, node_modules or links to other folders. */
function* allIn(folder: string): Generator<string> {
  for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const path = join(folder, entry.name);
    yield* entry.isDirectory() ? allIn(path) : [path];
    if (/\.json$/i.test(path)) yield* tilesNamedBy(path);
  }
}

/** An input may also be a `file:` URL, and an archive may have "pmtiles://" before it. */
function pathOf(input: string): string {
  const name = input.replace(/^pmtiles:\/\//i, "");
  return attempt(() => fileURLToPath(name)) ?? resolve(name);
}

/** Everything that writes takes one. */
export class Guard {
  readonly #inputs: readonly string[];
  readonly #takesWholeFolders: boolean;
  readonly #opened: readonly string[];
  #identities: KeySet | undefined;

  /** @param wholeFolders A folder is made of all its files, and not only of the tile set at its top. */
  constructor(inputs: readonly string[], { wholeFolders = false, opened = [] as readonly string[] } = {}) {
    this.#opened = opened;
    this.#inputs = inputs;
    this.#takesWholeFolders = wholeFolders;
  }

  /** With more files that its inputs have turned out to be made of, such as the sheets that a VRT lists. */
  including(files: readonly string[]): Guard {
    return new Guard(this.#inputs, { wholeFolders: this.#takesWholeFolders, opened: files });
  }

  /** Refuses the call if an input is made of one of these files or folders, or if one is a URL. */
  check(outputs: readonly string[]): void {
    // It would be taken for a path, and a folder would be made with its password in the name.
    const url = outputs.find((output) => /^[a-z][a-z\d+.-]+:\/\//i.test(output));
    if (url !== undefined) throw new UsageError(`An output must be a path, but ${redactUrl(url)} is a URL.`);
    const existing = new Map(outputs.map((output) => [identityOf(output), output]));
    existing.delete(undefined);
    if (existing.size === 0) return;
    for (const [file, input] of this.files()) {
      const output = existing.get(identityOf(file));
      if (output === undefined) continue;
      throw new UsageError(
        `${output} is ${isSameFile(output, pathOf(input)) ? "" : "part of "}the input ${redactUrl(input)}, which the output would damage. Write to another place.`,
      );
    }
  }

  /** The same check, for more outputs than a list could hold. */
  checkEach(output: string): void {
    const identity = identityOf(output);
    if (identity === undefined) return;
    if (!this.#identities) {
      this.#identities = new KeySet();
      for (const [file] of this.files()) this.#identities.add(identityOf(file) ?? "");
    }
    if (this.#identities.has(identity)) this.check([output]);
  }

  /** The files and folders that each input may be made of. Some may not exist. */
  *files(): Generator<[file: string, input: string]> {
    const listings: Listings = new Map();
    for (const input of this.#inputs) {
      const path = pathOf(input);
      for (const files of [partsOf(path, listings), this.#takesWholeFolders ? allIn(path) : []])
        for (const file of files) yield [file, input];
    }
    const name = this.#inputs.join(" or ");
    for (const opened of this.#opened)
      for (const file of partsOf(pathOf(opened), listings)) yield [file, name];
  }
}
