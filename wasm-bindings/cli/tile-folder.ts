/**
 * Puts a tile set in a folder. However the run ends, the folder's index names a whole set, the old or the new:
 * the new tiles are staged in a hidden folder, and the index points there while they take the old ones' names.
 */
import { randomBytes } from "node:crypto";
import {
  closeSync,
  copyFileSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { TerraneError } from "terrane";
import { UsageError } from "./command.js";
import { ioError, isFile, readFile, replaceFile } from "./files.js";
import { isSameFile, type Guard } from "./guard.js";
import { entryFor, Ledger, LEDGER, ledgerText } from "./ledger.js";
import { cleaningUp, isRunning, pause } from "./signals.js";

export const DESCRIPTOR = "terrain.json";
const TILEJSON = "tiles.json";
/** The kinds of set, by the names of their indexes. */
const KINDS = {
  [DESCRIPTOR]: "a descriptor's tiles",
  [TILEJSON]: "a web map's pyramid",
  "layer.json": "Cesium's terrain",
};

/** Its path has `/` between folders. */
interface TileFile {
  path: string;
  read(): Uint8Array | Promise<Uint8Array>;
}

export type IndexName = keyof typeof KINDS;

export interface TileFiles {
  /** It is called twice, so that no list of them need be held. */
  tiles(): Iterable<TileFile> | AsyncIterable<TileFile>;
  /** The file that names the tiles: a descriptor, a TileJSON or Cesium's layer.json. */
  indexName: IndexName;
  /** Its content, if `prefix` stands before each path. */
  index(prefix: string): object | Promise<object>;
}

interface Care {
  guard: Guard;
  force: boolean;
}

/** It holds the id of the process that made it. */
const STAGE = /^\.terrane-stage-(\d+)-\w{6}$/;

/** Checking a tile's place is quick, so signals need not be let in after each. */
const TILES_A_PAUSE = 1000;

function checkKind(folder: string, indexName: IndexName, ledger: Ledger): void {
  const others = (Object.keys(KINDS) as IndexName[]).filter((name) => name !== indexName);
  let [listed, hasOldTiles]: [IndexName?, boolean?] = [];
  for (const path of ledger.paths) {
    listed ??= others.find((name) => name === path);
    hasOldTiles ||= isFile(join(folder, path));
  }
  const other = others.find((name) => isFile(join(folder, name))) ?? (hasOldTiles ? listed : undefined);
  if (other === undefined) return;
  throw new TerraneError(
    "io_error",
    `${folder} holds ${KINDS[other]} (${other}), but this call writes ${KINDS[indexName]}. Choose another folder, or replace that set with --force.`,
  );
}

function checkWayIsClear(folder: string, path: string, ledger: Ledger, { guard, force }: Care): void {
  const target = join(folder, path);
  if (!lstatSync(target, { throwIfNoEntry: false })) return;
  guard.checkEach(target);
  if (!isFile(target)) throw ioError("write", target, new Error("it is not a regular file"));
  if (force || ledger.owns(path)) return;
  throw new TerraneError(
    "io_error",
    `${target} is in the way: terrane tile did not write it, or it has changed since. Choose another folder, or replace such files with --force.`,
  );
}

function checkOldSet(folder: string, indexName: IndexName, ledger: Ledger, care: Care): void {
  care.guard.check([join(folder, indexName), join(folder, LEDGER)]);
  for (const path of ledger.paths) care.guard.checkEach(join(folder, path));
  if (!care.force) checkKind(folder, indexName, ledger);
}

function explained(cause: unknown, folder: string): unknown {
  return cause instanceof TerraneError || cause instanceof UsageError
    ? cause
    : ioError("write tiles to", folder, cause);
}

/** Refuses, before a long run, a folder that `writeTileFolder` would refuse after it for what it holds. */
export function checkTileFolder(folder: string, indexName: IndexName, care: Care): void {
  const ledger = new Ledger(folder);
  try {
    if (!statSync(folder, { throwIfNoEntry: false })) return;
    abandonedStages(folder);
    checkOldSet(folder, indexName, ledger, care);
    checkWayIsClear(folder, indexName, ledger, care);
  } catch (cause) {
    throw explained(cause, folder);
  } finally {
    ledger.close();
  }
}

function* filesUnder(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    yield* entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)];
}

/** The stages of runs that were killed. One of them may hold the tiles that the index names. */
function abandonedStages(folder: string): string[] {
  return readdirSync(folder).filter((name) => {
    const id = Number(STAGE.exec(name)?.[1]);
    if (id && isRunning(id))
      throw new Error(`process ${id} is writing tiles there. If it is no terrane tile, delete ${name}`);
    return id;
  });
}

function place(from: string, to: string): void {
  if (isSameFile(from, to)) return;
  mkdirSync(dirname(to), { recursive: true });
  rmSync(to, { force: true });
  try {
    linkSync(from, to);
  } catch {
    // Not every file system has hard links.
    copyFileSync(from, to);
  }
}

const encoded = (index: object): Uint8Array =>
  new TextEncoder().encode(`${JSON.stringify(index, null, 2)}\n`);

/** A tile that has not changed stays the same file, with its time, so that a sync to a server passes over it. */
function stageTile(bytes: Uint8Array, staged: string, target: string): void {
  const old = lstatSync(target, { throwIfNoEntry: false });
  if (old?.isFile() && old.size === bytes.length && Buffer.compare(readFile(target), bytes) === 0) {
    place(target, staged);
  } else {
    mkdirSync(dirname(staged), { recursive: true });
    writeFileSync(staged, bytes);
  }
}

function removeOldTiles(folder: string, isNew: (path: string) => boolean, ledger: Ledger): void {
  for (const path of ledger.paths) {
    if (isNew(path) || !isFile(join(folder, path)) || !ledger.owns(path)) continue;
    rmSync(join(folder, path));
    // An empty folder would stand for a zoom that is there no more.
    const [top = "", ...below] = path.split("/");
    if (below.length > 0) removeEmptyFolders(dirname(join(folder, path)), join(folder, top));
  }
}

/** From the innermost up to `first`, while they are empty. */
export function removeEmptyFolders(folder: string, first: string): void {
  for (let at = resolve(folder); at.length >= resolve(first).length; at = dirname(at)) {
    if (readdirSync(at).length > 0) return;
    rmdirSync(at);
  }
}

/** Returns the bytes written. */
export async function writeTileFolder(
  folder: string,
  set: TileFiles,
  { onFile, ...care }: Care & { onFile?: () => void },
): Promise<number> {
  const { indexName } = set;
  const ledger = new Ledger(folder);
  let made: string | undefined;
  let unused: string[] = [];
  let list: number | undefined;

  async function write(): Promise<number> {
    made = mkdirSync(folder, { recursive: true });
    const abandoned = abandonedStages(folder).map((name) => join(folder, name));
    const stage = join(folder, `.terrane-stage-${process.pid}-${randomBytes(3).toString("hex")}`);
    mkdirSync(stage);
    unused = [stage];
    for (const old of abandoned) for (const file of filesUnder(old)) care.guard.checkEach(file);
    checkOldSet(folder, indexName, ledger, care);
    let checked = 0;
    for await (const { path } of set.tiles()) {
      checkWayIsClear(folder, path, ledger, care);
      if (++checked % TILES_A_PAUSE === 0) await pause();
    }

    checkWayIsClear(folder, indexName, ledger, care);

    let total = 0;
    list = openSync(join(stage, LEDGER), "wx");
    for await (const tile of set.tiles()) {
      const bytes = await tile.read();
      stageTile(bytes, join(stage, tile.path), join(folder, tile.path));
      writeFileSync(list, ledgerText([entryFor(tile.path, bytes)]));
      total += bytes.length;
      onFile?.();
      await pause();
    }

    const [interim, index] = [encoded(await set.index(`${basename(stage)}/`)), encoded(await set.index(""))];
    writeFileSync(list, ledgerText([entryFor(indexName, index)]));
    fsyncSync(list);
    const staged = new Ledger(stage);
    ledger.add(staged, [entryFor(indexName, interim)]);
    replaceFile(join(folder, indexName), interim);
    unused = [];
    for (const path of staged.paths) if (path !== indexName) place(join(stage, path), join(folder, path));
    replaceFile(join(folder, indexName), index);
    onFile?.();
    unused = [stage, ...abandoned];
    removeOldTiles(folder, (path) => path === indexName || isFile(join(stage, path)), ledger);
    renameSync(join(stage, LEDGER), join(folder, LEDGER));
    return total + index.length;
  }

  try {
    return await cleaningUp(write, () => {
      ledger.close();
      if (list !== undefined) closeSync(list);
      for (const stage of unused) rmSync(stage, { recursive: true, force: true });
      if (made) removeEmptyFolders(folder, made);
    });
  } catch (cause) {
    throw explained(cause, folder);
  }
}
