/** Finds what there is to check in a folder. */
import { MOST_DESCRIPTOR_BYTES } from "../../glue/descriptor/limits.js";
import { JSON_END, sniffJson } from "../../glue/descriptor/sniff.js";
import { decodeText } from "../../glue/runtime/text.js";
import type { Download } from "../io/files.js";
import { METADATA_FILES } from "../open/pyramid/folder.js";
import { buildsAmong } from "../open/tiled/names.js";
import { isWorldArchive, isWorldFolder } from "../open/world/signature.js";
import { columnOf, entriesOf, follow, logUnreadable, paths } from "./local.js";
import type { Log } from "./log.js";
import { isGlobeFolder, isPyramidFolder, mayHoldHeights } from "./pyramid/find.js";
import type { Run } from "./run.js";

const isZoom = (name: string): boolean => /^\d\d?$/.test(name);

/** Links are followed only to files, and never out of the folder. A pyramid's or a world's folder stands for its files, with no name. */
async function* filesIn(
  run: Run,
  log: Log,
  root: string,
  folder: string,
  way: string,
): AsyncGenerator<[path: string, within?: string]> {
  let entries = await entriesOf(log, folder);
  const names = entries.map(({ name }) => name);
  if (await isWorldFolder(paths().urlOf(folder), names, run.fetcher, run.signal)) {
    yield [folder];
    entries = entries.filter(({ name }) => name !== "tiles" && !name.endsWith(".bin"));
  } else if (names.includes("layer.json") && (await isGlobeFolder(folder))) {
    // Its index tells the user who named it what it is. In a search, it is passed over like a pyramid of photographs.
    if (way === "") yield [paths().join(folder, "layer.json")];
    entries = entries.filter(({ name }) => !isZoom(name) && name !== "layer.json");
  } else if (entries.some(({ name }) => isZoom(name)) && (await isPyramidFolder(folder, way === ""))) {
    yield [folder];
    entries = entries.filter(({ name }) => !isZoom(name) && !METADATA_FILES.includes(name));
  }
  for (const { name, kind } of entries) {
    const [path, within] = [paths().join(folder, name), way + name];
    if (name.startsWith(".") || name === "node_modules" || run.excludes(within, path)) continue;
    const target = kind === "link" ? follow(path) : undefined;
    const isFile =
      target?.kind === "file" && (run.options.allowOutside === true || paths().namesTo(root, target.path));
    if (kind === "folder") yield* filesIn(run, log, root, path, `${within}/`);
    else if (kind === "file" || isFile) yield [path, within];
  }
}

/** By its content; or by its name, if the content is past telling. */
async function isTerrain({ fetcher, signal }: Run, path: string): Promise<boolean> {
  const read = (offset: number, length: number): Promise<Download> =>
    fetcher.fetch(paths().urlOf(path), signal, undefined, { range: { offset, length } });
  const { bytes, version: { size = 0 } = {} } = await read(0, JSON_END);
  const start = decodeText(bytes);
  if (start.startsWith("TRN", 1) || /\.terrane$/i.test(path)) return true;
  // It may stand for a descriptor or an asset, and passing over it would pass a check that never ran.
  if (/\.json$/i.test(path) && start.startsWith("version https://git-lfs")) return true;
  const isNamed = /[/\\.]terra(in|ne)\.json$/i.test(path);
  if (!isNamed && !/\.json$/i.test(path) && !/^\s*\{/.test(start)) return false;
  // Of a long file, the two ends are enough. They are no JSON together, so it counts as broken unless it names a format.
  const rest =
    size > MOST_DESCRIPTOR_BYTES
      ? await read(size - JSON_END, JSON_END)
      : await read(bytes.length, size - bytes.length);
  const kind = sniffJson(new Uint8Array(await new Blob([bytes, rest.bytes] as BlobPart[]).arrayBuffer()));
  return kind === "broken" ? isNamed : kind === "asset" || kind === "descriptor" || kind === "heights";
}

const mayHoldTerrain = async ({ fetcher, signal }: Run, archive: string): Promise<boolean> =>
  (await isWorldArchive(paths().urlOf(archive), fetcher, signal)) || mayHoldHeights(archive);

/** Images come last, when the caller has seen those that are tiles, so that they need not be opened here. */
export async function* terrainsIn(run: Run, log: Log, folder: string): AsyncGenerator<string> {
  const later: [string, string][] = [];
  async function* ifTerrain(path: string): AsyncGenerator<string> {
    const isOne = await isTerrain(run, path).catch((error: unknown) => {
      logUnreadable(log, path, error);
    });
    if (isOne) yield path;
  }
  for await (const [path, within] of filesIn(run, log, follow(folder)?.path ?? folder, folder, "")) {
    if (within === undefined) yield path;
    else if (/\.(pm|mb)tiles$/i.test(path))
      yield* run.includes(within, path) || (await mayHoldTerrain(run, path)) ? [path] : [];
    else if (/\.png$/i.test(path) || (run.includes(within, path) && !/\.json$/i.test(path)))
      later.push([path, within]);
    else yield* ifTerrain(path);
  }
  const unseen = later.filter(([path]) => !run.seen.has(path) && !run.seen.has(columnOf(path)));
  // Weights and colours come in builds too, so only the caller can say that one holds heights.
  const included = unseen.filter(([path, within]) => run.includes(within, path)).map(([path]) => path);
  for (const { template, tiles } of buildsAmong(included)) {
    for (const { file } of tiles) run.seen.add(file);
    yield template;
  }
  for (const [path, within] of unseen) {
    if (run.seen.has(path)) continue;
    if (run.includes(within, path)) yield path;
    else yield* ifTerrain(path);
  }
}

/** Whether a folder itself holds the tiles of a tiled build. */
export async function holdsBuild(log: Log, folder: string): Promise<boolean> {
  return buildsAmong((await entriesOf(log, folder)).map(({ name }) => name)).length > 0;
}
