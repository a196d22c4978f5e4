/** The files on servers. Each read is one try. */
import { whenAborted } from "../../glue/runtime/abort.js";
import { describe, refuse } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { redactReference } from "../../glue/runtime/secrets.js";
import { splitCredentials, withCredentials } from "./access.js";
import type { Download, Files, RequestOptions } from "./files.js";
import { redactCause, redactUrl } from "./redact.js";
import { contentRange, isFromCache, StatusError, versionOf } from "./response.js";
import { system } from "./system.js";
import { joined } from "./joined.js";

/**
 * The part of `fetch` that the library uses. There are `headers` for a range of an archive and for a URL's password, and
 * `cache` is set where a stored answer will not do.
 */
export type FetchLike = (
  url: string,
  init: { signal: AbortSignal; headers?: Record<string, string>; cache?: "reload" },
) => Promise<Response>;

/** The longest that a server may send nothing for. */
const SILENCE_MS = 20_000;
/** The core takes no longer file. */
const MOST_FILE_BYTES = 2 ** 31 - 1;
/** No Content, Not Found and Gone. */
const ABSENT = [204, 404, 410];

export const show: (url: URL) => string = redactUrl;

/** A URL or, in Node, a path; in a browser it may be relative to the page. */
export function locate(urlOrPath: string | URL): URL {
  if (urlOrPath instanceof URL) return urlOrPath;
  if (typeof urlOrPath !== "string" || urlOrPath === "") refuse(urlOrPath, "The location", "a URL or a path");
  try {
    const page = globalThis as Partial<typeof globalThis>;
    return (
      system?.paths.locate(urlOrPath) ?? new URL(urlOrPath, page.document?.baseURI ?? page.location?.href)
    );
  } catch {
    // The engine's own error holds the whole URL.
    throw new TerraneError("invalid_argument", `${describe(redactReference(urlOrPath))} is not a valid URL.`);
  }
}

export function tooLong(name: string, mostBytes: number): TerraneError {
  return new TerraneError("limit_exceeded", `${name} may have at most ${mostBytes} bytes, but has more.`);
}

/** @param onData Called whenever some of it has come. */
export async function readBody(
  response: Response,
  name: string,
  mostBytes: number,
  onData?: () => void,
): Promise<Uint8Array> {
  // The body that node-fetch gives is no web stream.
  const reader = (response.body as Partial<ReadableStream<Uint8Array>> | null)?.getReader?.();
  if (!reader) return new Uint8Array(await response.arrayBuffer());
  const pieces: Uint8Array[] = [];
  for (let length = 0; length <= mostBytes;) {
    const { done, value } = await reader.read();
    if (done) return joined(pieces, { copies: true });
    onData?.();
    pieces.push(value);
    length += value.length;
  }
  throw tooLong(name, mostBytes);
}

async function download(
  url: URL,
  get: FetchLike,
  signal: AbortSignal,
  { mostBytes = MOST_FILE_BYTES, range, reload }: RequestOptions,
  onData: () => void,
): Promise<Download> {
  const [href, authorization] = splitCredentials(url);
  const sent = {
    ...(range && { range: `bytes=${range.offset}-${range.offset + range.length - 1}` }),
    ...(authorization && { authorization }),
  };
  const response = await get(href, {
    signal,
    ...((range ?? authorization) && { headers: sent }),
    ...(reload && { cache: "reload" }),
  });
  onData();
  const { status, headers } = response;
  const name = show(url);
  const { offset, size } = contentRange(headers);
  // Range Not Satisfiable: the file ends before it.
  if (range && status === 416) {
    await readBody(response, name, mostBytes, onData);
    return { bytes: new Uint8Array(), url, partial: true, version: versionOf(headers, size) };
  }
  if (ABSENT.includes(status))
    throw new TerraneError("not_found", `There is no file at ${name} (status ${status}).`);
  if (!response.ok) throw new StatusError(name, response);
  if (Number(headers.get("content-length")) > mostBytes) throw tooLong(name, mostBytes);
  const bytes = await readBody(response, name, mostBytes, onData);
  const found = {
    bytes,
    url: response.redirected ? withCredentials(new URL(response.url), url) : url,
    cached: isFromCache(headers),
  };
  if (!range) return found;
  // Some CDNs send just the range, but with status 200.
  const partial = status === 206 || bytes.length === range.length || offset === range.offset;
  if (partial && offset !== undefined && offset !== range.offset)
    throw new Error(`the server sent the bytes from ${offset} on, and not those from ${range.offset}`);
  return { ...found, partial, version: versionOf(headers, partial ? size : bytes.length) };
}

/** Node hides the reason, such as a refused connection, behind "fetch failed". */
function reasonOf(error: Error): string {
  return error.cause instanceof Error && error.cause.message ? reasonOf(error.cause) : error.message;
}

/**
 * Rejects with `not_found`, `limit_exceeded` or `network_error`. It settles only once the request has ended or has been
 * silent for too long, so a `fetch` that ignores its signal still counts against the limit on requests.
 */
async function request(
  url: URL,
  get: FetchLike,
  signal: AbortSignal,
  options: RequestOptions,
): Promise<Download> {
  const own = new AbortController();
  const stopListening = whenAborted(signal, () => {
    own.abort();
  });
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const restartTimer = (): void => {
        clearTimeout(timer);
        timer = setTimeout(reject, SILENCE_MS, `the server sent nothing for ${SILENCE_MS / 1000} s`);
      };
      restartTimer();
      download(url, get, own.signal, options, () => {
        if (!own.signal.aborted) restartTimer();
      }).then(resolve, reject);
    });
  } catch (caught) {
    // Frees the connection of a body that was not read.
    own.abort();
    if (caught instanceof TerraneError) throw caught;
    const cause = redactCause(caught);
    throw new TerraneError("network_error", `Could not fetch ${show(url)}: ${reasonOf(cause)}.`, { cause });
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}

export function webFiles(get: FetchLike = (url, init) => fetch(url, init)): Files {
  return {
    listable: false,
    read: (url, signal, options) => request(url, get, signal, options),
    list: () => Promise.resolve([]),
    follow: () => undefined,
  };
}
