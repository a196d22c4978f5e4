/** A static server for the examples, with the relay that one of them needs. Only this machine can reach it. */
import { once } from "node:events";
import { readFile, realpath } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const HOME = "/examples/webgl/";
const RELAY = "/examples/together/relay";
const MOUNTS = {
  "/examples/": fileURLToPath(new URL(".", import.meta.url)),
  "/dist/": fileURLToPath(new URL(".", import.meta.resolve("terrane/terrane.wasm"))),
  "/node_modules/three/": fileURLToPath(new URL("../node_modules/three/", import.meta.url)),
  "/node_modules/@babylonjs/core/": fileURLToPath(
    new URL("../node_modules/@babylonjs/core/", import.meta.url),
  ),
  "/node_modules/pmtiles/": fileURLToPath(new URL("../node_modules/pmtiles/", import.meta.url)),
  "/node_modules/fflate/": fileURLToPath(new URL("../node_modules/fflate/", import.meta.url)),
  "/node_modules/maplibre-gl/": fileURLToPath(new URL("../node_modules/maplibre-gl/", import.meta.url)),
  "/node_modules/@dimforge/rapier3d-compat/": fileURLToPath(
    new URL("../node_modules/@dimforge/rapier3d-compat/", import.meta.url),
  ),
};
const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".mjs", "text/javascript; charset=utf-8"],
  [".json", "application/json"],
  [".wasm", "application/wasm"],
  [".png", "image/png"],
]);

/**
 * @typedef {object} Site
 * @property {{ name: string, bytes: Uint8Array }} [terrain] Offered at /terrain.
 * @property {Record<string, string>} [mounts] More folders, by URL prefixes such as "/data/".
 */
/** @typedef {{ status: number, headers?: Record<string, string>, body?: Uint8Array | string }} Answer */

/** @type {(status: number, body: string) => Answer} */
const refusal = (status, body) => ({ status, body, headers: { "content-type": "text/plain" } });
/** @type {(location: string) => Answer} */
const redirect = (location) => ({ status: 302, headers: { location } });
/** @type {(name: string, body: Uint8Array) => Answer} */
const file = (name, body) => ({
  status: 200,
  body,
  headers: { "content-type": TYPES.get(extname(name)) ?? "application/octet-stream" },
});

/**
 * Guards against DNS rebinding: a site can point its own name at 127.0.0.1, but Host then carries that name.
 * @param {import("node:http").IncomingMessage} request
 */
const isLocal = ({ headers }) => /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "");

/**
 * Refuses hidden files, and whatever lies outside the folder once links are followed.
 * @param {string} folder @param {string} path
 */
async function readInside(folder, path) {
  if (/(^|[/\\])\./.test(path)) return undefined;
  const real = await realpath(join(folder, path));
  return real.startsWith(join(await realpath(folder), sep)) ? readFile(real) : undefined;
}

/**
 * @param {import("node:http").IncomingMessage} request @param {Site} site
 * @returns {Promise<Answer>}
 */
async function answer(request, { terrain, mounts }) {
  if (!isLocal(request)) return refusal(403, "Unknown host");
  if (request.method !== "GET" && request.method !== "HEAD") return refusal(405, "Only GET and HEAD");
  const url = new URL(request.url ?? "/", "http://localhost");
  const path = decodeURIComponent(url.pathname);
  if (path === "/") return redirect(HOME + url.search);
  if (terrain && path === "/terrain") return redirect(`/terrain/${encodeURIComponent(terrain.name)}`);
  if (terrain && path === `/terrain/${terrain.name}`) return file(path, terrain.bytes);

  const name = path.endsWith("/") ? `${path}index.html` : path;
  const mount = Object.entries({ ...MOUNTS, ...mounts }).find(([prefix]) => name.startsWith(prefix));
  const body = mount && (await readInside(mount[1], name.slice(mount[0].length)).catch(() => undefined));
  return body ? file(name, body) : refusal(404, "Not found");
}

/**
 * Serves examples/ and the built package. Port 0, the default, is any free one.
 * @param {Site & { port?: number }} [options]
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve({ port = 0, ...site } = {}) {
  const server = createServer(async (request, response) => {
    const { status, headers, body } = await answer(request, site).catch(() => refusal(400, "Malformed URL"));
    response.writeHead(status, {
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      ...headers,
    });
    response.end(body);
  });
  /** @type {ReturnType<typeof import("./together/relay.js").createRelay> | undefined} */
  let relay;
  server.on("upgrade", async (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    // Any site may open a WebSocket to this machine, but its browser says which site that is.
    const isOwnPage = isLocal(request) && request.headers.origin === `http://${request.headers.host}`;
    if (!isOwnPage || request.url !== RELAY) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    relay ??= import("./together/relay.js").then(({ createRelay }) => createRelay());
    (await relay).accept(request, socket, head);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}/`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all([once(server, "close"), relay?.then(({ close }) => close())]);
    },
  };
}
