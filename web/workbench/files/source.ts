/** Where a terrain comes from. */
import {
  findTerrain,
  redactUrl,
  TerraneError,
  type FetchLike,
  type FileMap,
  type FindTerrainOptions,
  type FoundTerrain,
} from "terrane";

/** What the user has asked for. */
export interface Wanted {
  name: string;
  /** An absolute URL, or local files. */
  location: string | FileMap;
  /** As the user gave it, if it can be opened again by that. */
  address?: string;
}

/** Where the library reads it from. */
export interface Source {
  name: string;
  url: URL;
  fetch: FetchLike | undefined;
  /** The files of a tiled build. */
  tiles?: () => Promise<File[]>;
}

export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const isTemplate = ({ pathname, search }: URL): boolean =>
  [/\{(x|quadkey)\}/, /\{(-?y|quadkey)\}/].every((placeholder) =>
    placeholder.test(unescaped(pathname + search)),
  );

/** A template or a folder is named for the folder that holds its tiles. */
const nameAt = (url: URL): string =>
  unescaped(url.pathname.replace(isTemplate(url) ? /\/([^/]*%7B.*)?$/i : /\/$/, "").replace(/.*\//, ""));

/** A host with a port, or with a path after it. A name such as "alps.png" by itself is a file beside the page. */
const BARE_HOST =
  /^(localhost|\[[\da-f:]+\]|[\p{L}\d-]+(?:\.[\p{L}\d-]+)+|[\p{L}\d-]{2,}(?=:\d))(:\d+(?=[/?]|$)|(?=\/))/iu;

/** Gives a scheme to an address that was typed without one, as a browser's own field does. */
export function withScheme(typed: string): string {
  const [, host, port] = BARE_HOST.exec(typed) ?? [];
  if (host === undefined) return typed;
  const isNearby = Boolean(port) || /^(localhost|[\d.]+|\[.*)$/i.test(host);
  return `${isNearby ? location.protocol : "https:"}//${typed}`;
}

export function wantedAddress(address: string): Wanted {
  const url = URL.canParse(address, location.href) ? new URL(address, location.href) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(
      `Expected an http or https address, but found "${redactUrl(address)}". Drop a local file on the page instead.`,
    );
  // Braces in a file's own name are no placeholder to the library once the letter in them is escaped too.
  if (!isTemplate(url))
    url.pathname = url.pathname.replace(
      /(?<=%7B-?)[xyz](?=%7D)/gi,
      (letter) => `%${letter.charCodeAt(0).toString(16)}`,
    );
  return { name: nameAt(url) || url.host, location: url.href, address };
}

export function sourceOf(found: FoundTerrain, wanted: Wanted): Source {
  const { url, fetch, tileCount } = found;
  const name = nameAt(
    found.kind === "world"
      ? new URL((url as URL).href.replace(/\/manifest\.bin(?=$|[?#])/, "/"))
      : (url as URL),
  );
  // A tiled build has the URL of its first tile.
  return {
    name: (tileCount > 0 ? name.replace(/[_ -]?[xy]-?\d+[_ -]?[xy]-?\d+/i, "") : name) || wanted.name,
    url: url as URL,
    fetch,
    tiles: tileCount > 0 ? () => found.tiles() : undefined,
  };
}

/** A page is not told that a request failed for want of the other site's permission. */
export function find(wanted: Wanted["location"], options: FindTerrainOptions = {}): Promise<FoundTerrain> {
  return findTerrain(wanted, options).catch((cause: unknown) => {
    const isForeign = typeof wanted === "string" && new URL(wanted).origin !== location.origin;
    if (!isForeign || !(cause instanceof TerraneError) || cause.code !== "network_error") throw cause;
    const advice = "Another site must allow this page to read it, with Access-Control-Allow-Origin.";
    throw new TerraneError(cause.code, cause.message, { advice, cause });
  });
}

/** Of the file, of a build's tiles, or of the zip that it came in. Only its length, on a page that is not served securely and so has no digests. */
export async function fingerprintOf(found: FoundTerrain): Promise<string> {
  const isLoose = found.tileCount > 0 && !found.zip;
  const bytes = isLoose
    ? await new Blob(await found.tiles()).arrayBuffer()
    : (found.zip?.bytes ?? (await found.bytes()));
  if (!isSecureContext) return String(bytes.byteLength);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as BufferSource));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** For a worker, since unzipping would freeze the page. Undefined if the file is no zip after all. */
export async function unzip({
  zip,
  options,
}: {
  zip: string | File;
  options: FindTerrainOptions;
}): Promise<{ files: FileMap; fingerprint: string } | undefined> {
  const found = await find(typeof zip === "string" ? zip : new Map([[zip.name, zip]]), options);
  return found.zip && { files: found.zip.files, fingerprint: await fingerprintOf(found) };
}
