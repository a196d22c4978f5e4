/** Serves the workbench and one terrain to this machine alone. */
import { once } from "node:events";
import { createReadStream, readdirSync } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { unescape } from "node:querystring";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import type { PyramidFiles } from "./pyramid-files.js";
import type { SourceFile } from "./source-file.js";
import { TERRAIN_MOUNT, type TerrainFiles } from "./terrain-files.js";
import type { WorldFiles } from "./world-files.js";

const WORKBENCH = fileURLToPath(new URL("../../workbench/", import.meta.url));
const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".txt", "text/plain; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
]);
/** Whatever a terrain's file is called, a browser must not run it or show it as a page. */
const DATA = "application/octet-stream";

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self'",
    "img-src 'self'",
    // The user may open a terrain from any address.
    "connect-src 'self' http: https:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

export interface Site {
  terrain?: TerrainFiles | PyramidFiles | SourceFile | WorldFiles;
  /** The page's parameters, where the bare address is asked for. */
  query: URLSearchParams;
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "content-type": "text/plain" }).end(reason);
}

/** One range with a start, which is all that the library asks for. A server may answer any other with the whole file. */
function rangeOf({ headers }: IncomingMessage, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? "") ?? [];
  const [start, end] = [Number(first), last ? Number(last) : Infinity];
  return start <= end && !headers["if-range"] ? { start, end: Math.min(end, size - 1) } : undefined;
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  { terrain, query }: Site,
): Promise<void> {
  // A web page can point a name of its own at 127.0.0.1, but its requests then carry that name. A tunnel changes the port.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(request.headers.host ?? "")) {
    refuse(response, 403, "Unknown host");
    return;
  }
  if (request.method !== "GET" && request.method !== "HEAD") {
    refuse(response.setHeader("allow", "GET, HEAD"), 405, "Only GET and HEAD");
    return;
  }
  if (request.url === "/" && query.size > 0) {
    response.writeHead(302, { location: `/?${query.toString()}` }).end();
    return;
  }
  const path = unescape((request.url ?? "").replace(/\?.*/s, "")).replace(/^\/$/, "/index.html");
  const isOwn = readdirSync(WORKBENCH).some((name) => path === `/${name}`);
  const isTerrain = path.startsWith(TERRAIN_MOUNT);
  const file = isOwn
    ? join(WORKBENCH, path)
    : isTerrain && (await terrain?.find(path.slice(TERRAIN_MOUNT.length)));
  if (file instanceof Uint8Array) {
    response.writeHead(200, { "content-type": DATA, "content-length": file.length }).end(file);
    return;
  }
  const stats = file && (await stat(file).catch(() => undefined));
  if (!file || !stats || !stats.isFile()) {
    refuse(response, 404, "Not found");
    return;
  }
  const range = rangeOf(request, stats.size);
  if (range && range.start >= stats.size) {
    refuse(
      response.setHeader("content-range", `bytes */${stats.size}`),
      416,
      "The file is shorter than that",
    );
    return;
  }
  const content = createReadStream(file, range);
  await once(content, "ready");
  const type = isOwn ? TYPES.get(extname(path)) : DATA;
  response.writeHead(range ? 206 : 200, {
    "content-type": type ?? DATA,
    "content-length": range ? range.end - range.start + 1 : stats.size,
    ...(range && { "content-range": `bytes ${range.start}-${range.end}/${stats.size}` }),
    "accept-ranges": "bytes",
    // By this a page tells that an archive was replaced between two ranges.
    etag: `"${stats.ino}-${stats.size}-${stats.mtimeMs}"`,
  });
  await pipeline(content, response);
}

/** Listens until the process ends, and gives the address. Port 0 is any free one. */
export async function serveWorkbench(site: Site, port: number): Promise<string> {
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    answer(request, response, site).catch(() => {
      if (response.headersSent) response.destroy();
      else refuse(response, 500, "The file could not be read");
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
