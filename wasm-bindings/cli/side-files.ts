/** The files that go with an output. The call does not name them, so only what is known to be safe is replaced. */
import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { readTerrain, TerraneError, type WrittenFile } from "terrane";
import { bytesOf, isFile, readFile, type OutputFile } from "./files.js";
import { isSameFile, isUnrealSidecar } from "./guard.js";
import { entryFor, Ledger, ledgerText } from "./ledger.js";

interface SideFile {
  path: string;
  content: Uint8Array | string;
  /** Whether the file that is there now may give way to it. */
  replaces(): boolean;
}

interface Placement {
  outputs: OutputFile[];
  /** Files of an earlier output of this name, which would be taken for parts of the new one. */
  obsolete: string[];
}

/** Those that have to be written: one that is there already is left alone, even if it is an input's too. */
function clearOf(output: string, files: SideFile[], force: boolean): SideFile[] {
  return files.filter((file) => {
    if (!isFile(file.path)) return true;
    if (Buffer.from(readFile(file.path)).equals(bytesOf(file.content))) return false;
    if (force || file.replaces()) return true;
    throw new TerraneError(
      "io_error",
      `${output} needs ${file.path} beside it, but another kind of file has that name, or one that has been changed. Choose another name for OUT, or replace that file with --force.`,
    );
  });
}

/** What `geo.crs` is for a grid that has this .prj file beside it. */
async function systemStatedBy(prj: Uint8Array): Promise<string | undefined> {
  const grid = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 0\n0 0\n";
  const files = [new File([grid], "a.asc"), new File([prj as BlobPart], "a.prj")];
  return readTerrain(files, { size: 1 }).then(
    ({ geo }) => geo?.crs,
    (error: unknown) => (error instanceof TerraneError ? undefined : Promise.reject(error as Error)),
  );
}

/** A .prj file that states the system in other words serves as well as ours, as when dem.bil becomes dem.asc. */
async function orItsEqual(output: string, file: WrittenFile, crs: string | undefined): Promise<WrittenFile> {
  const path = join(dirname(output), file.name);
  if (!file.name.endsWith(".prj") || !isFile(path)) return file;
  const bytes = new Uint8Array(readFile(path));
  return (await systemStatedBy(bytes)) === crs ? { ...file, bytes } : file;
}

/** What describes an earlier raster of this name must not describe the new one. */
function sidecars(output: string, files: readonly WrittenFile[], force: boolean): Placement {
  const isReplacing = existsSync(output);
  const own = files.flatMap(({ name, role, bytes }) => {
    const path = join(dirname(output), name);
    const replaces = (): boolean => (name.endsWith(".json") ? isUnrealSidecar(path) : isReplacing);
    return role === "sidecar" ? [{ path, content: bytes, replaces }] : [];
  });
  const extension = extname(output);
  const blanks = [[`${output}.aux.xml`, "<PAMDataset/>\n"]];
  if (/\.asc/i.test(extension) && own.length === 0)
    blanks.push([`${output.slice(0, -extension.length)}.prj`, 'LOCAL_CS["unnamed",UNIT["metre",1]]']);
  const blanked = blanks.flatMap(([path = "", content = ""]) =>
    existsSync(path) ? [{ path, content, replaces: () => isReplacing }] : [],
  );
  // GDAL's overviews and mask of the old samples, and Unreal's note of their number.
  const layout = `${output.slice(0, -extension.length)}.json`;
  const hasOldLayout = /\.raw/i.test(extension) && own.length === 0 && isUnrealSidecar(layout);
  const outdated = [`${output}.ovr`, `${output}.msk`, ...(hasOldLayout ? [layout] : [])];
  return {
    outputs: clearOf(output, [...own, ...blanked], force),
    obsolete: isReplacing ? outdated.filter(isFile) : [],
  };
}

/** Tiles and maps are listed in a hidden file beside them, so that the next run knows its own. */
function listed(output: string, files: readonly WrittenFile[], force: boolean): Placement {
  if (files.length === 0) return { outputs: [], obsolete: [] };
  const [folder, list] = [dirname(output), `.${basename(output)}.terrane-files`];
  const ledger = new Ledger(folder, list);
  const wanted = files.map(({ name, bytes }) => ({
    path: join(folder, name),
    content: bytes,
    replaces: () => ledger.owns(name),
  }));
  const names = new Set(files.map(({ name }) => name));
  const isLeftOver = (name: string): boolean => {
    const path = join(folder, name);
    if (names.has(name) || !isFile(path) || !ledger.owns(name)) return false;
    // A file system may ignore the letter case in which two names differ.
    return !wanted.some(
      (file) => file.path.toLowerCase() === path.toLowerCase() && isSameFile(file.path, path),
    );
  };
  const content = ledgerText(files.map(({ name, bytes }) => entryFor(name, bytes)));
  return {
    outputs: [{ path: join(folder, list), content }, ...clearOf(output, wanted, force)],
    obsolete: [...ledger.paths].filter(isLeftOver).map((name) => join(folder, name)),
  };
}

/** All that was written but the one that the call names. */
export async function placeSideFiles(
  output: string,
  written: readonly WrittenFile[],
  { crs, force }: { crs: string | undefined; force: boolean },
): Promise<Placement> {
  const files = await Promise.all(written.map((file) => orItsEqual(output, file, crs)));
  if (files[0]?.role === "tile") return listed(output, files, force);
  const maps = files.filter(({ role }) => role === "map");
  const parts = [listed(output, maps, force), sidecars(output, files, force)];
  return {
    outputs: parts.flatMap(({ outputs }) => outputs),
    obsolete: parts.flatMap(({ obsolete }) => obsolete),
  };
}
