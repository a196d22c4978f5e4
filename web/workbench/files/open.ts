/** Finds the terrain that is wanted, and decodes it unless it streams. */
import {
  describeWorld,
  type FetchLike,
  type FileMap,
  type FindTerrainOptions,
  type FoundTerrain,
  type ReadHeightmapOptions,
} from "terrane";
import type { Made } from "./decode.js";
import { runJob } from "./jobs.js";
import { find, fingerprintOf, sourceOf, unescaped, type Source, type Wanted } from "./source.js";

/** Lets go of the stream. */
async function startsAsZip(stream: ReadableStream<Uint8Array> | null): Promise<boolean> {
  const reader = stream?.getReader();
  const start = (await reader?.read())?.value ?? [];
  reader?.cancel().catch(() => undefined);
  return start[0] === 0x50 && start[1] === 0x4b;
}

/**
 * Searches as far as the first file that begins as a zip does, and gives that, since unzipping it would freeze the page.
 * Whether it is one is for the library to say.
 */
async function findUntilZip(
  location: Wanted["location"],
  options: FindTerrainOptions & { signal: AbortSignal },
): Promise<{ found: FoundTerrain } | { zip: string | File }> {
  const stop = new AbortController();
  let zip: string | File | undefined;
  let isSearching = true;
  const watch = async (
    file: string | File,
    start: () => ReadableStream<Uint8Array> | null,
  ): Promise<void> => {
    if (!isSearching || !(await startsAsZip(start()))) return;
    zip = file;
    stop.abort();
    stop.signal.throwIfAborted();
  };
  const fetch: FetchLike = async (url, init) => {
    const response = await globalThis.fetch(url, init);
    await watch(location as string, () => response.clone().body);
    return response;
  };
  const watched = (files: FileMap): FileMap =>
    new Map(
      Array.from(files, ([path, held]) => [
        path,
        async () => {
          const file = typeof held === "function" ? await held() : held;
          await watch(new File([file], path.replace(/.*\//, "")), () => file.slice(0, 2).stream());
          return file;
        },
      ]),
    );
  const signal = AbortSignal.any([options.signal, stop.signal]);
  try {
    const isAddress = typeof location === "string";
    return {
      found: await find(isAddress ? location : watched(location), {
        ...options,
        signal,
        ...(isAddress && { fetch }),
      }),
    };
  } catch (error) {
    if (zip === undefined) throw error;
    return { zip };
  } finally {
    isSearching = false;
  }
}

/** With the fingerprint of a file or a world that has an address. */
export async function findWanted(
  wanted: Wanted,
  { format, width }: ReadHeightmapOptions,
  signal: AbortSignal,
): Promise<{ found: FoundTerrain; source: Source; fingerprint?: string }> {
  const options = { format, width };
  const first = await findUntilZip(wanted.location, { ...options, signal });
  const unzipped =
    "zip" in first ? await runJob({ kind: "unzip", zip: first.zip, options }, signal) : undefined;
  const location = unzipped?.files ?? wanted.location;
  const found = "found" in first ? first.found : await find(location, { ...options, signal });
  const source = sourceOf(found, wanted);
  if (wanted.address === undefined || found.kind === "pyramid" || found.kind === "descriptor")
    return { found, source };
  if (found.kind === "world")
    return { found, source, fingerprint: (await describeWorld(found, { signal })).id };
  return { found, source, fingerprint: unzipped?.fingerprint ?? (await fingerprintOf(found)) };
}

/** Its bytes are given away. */
export async function decodeFound(
  found: FoundTerrain,
  given: ReadHeightmapOptions,
  signal: AbortSignal,
): Promise<Made> {
  const [{ buffer }, sidecars, tiles] = await Promise.all([found.bytes(), found.sidecars(), found.tiles()]);
  // The folders count: they are the z and x of a map tile.
  const name = unescaped(found.url?.pathname ?? "");
  const options = found.kind === "heightmap" ? given : {};
  return runJob({ kind: "decode", name, bytes: buffer as ArrayBuffer, sidecars, tiles, options }, signal);
}
