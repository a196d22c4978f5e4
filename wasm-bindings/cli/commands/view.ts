import { describeWorld, findTerrain, TerraneError, type FoundTerrain } from "terrane";
import { UsageError, type Arguments, type Command } from "../command.js";
import { IMPORT_FLAGS, importOptions } from "../import-flags.js";
import { explained, findInputs, isRemote, locationOf, nameOf } from "../load.js";
import { printLines, warn } from "../output.js";
import { pyramidOptions } from "../pyramid-flags.js";
import { openInBrowser } from "../view/browser.js";
import { PyramidFiles } from "../view/pyramid-files.js";
import { serveWorkbench, type Site } from "../view/server.js";
import { SourceFile } from "../view/source-file.js";
import { TERRAIN_MOUNT, TerrainFiles } from "../view/terrain-files.js";
import { WorldFiles } from "../view/world-files.js";
import { openWindowed } from "../windowed.js";
import { inputFlag } from "../wording.js";
import { refuseImportFlags } from "../world-input.js";

const DEFAULT_PORT = 8128;

function readPort(args: Arguments): number | undefined {
  const text = args.text("port");
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new UsageError(`--port must be from 0 to 65535, but is "${text}".`);
}

async function localFiles(paths: readonly string[], args: Arguments): Promise<Site["terrain"]> {
  const { format, width } = importOptions(args);
  const [path = ""] = paths;
  const location = paths.length > 1 ? paths.map(locationOf) : locationOf(path);
  try {
    const find = (): Promise<FoundTerrain> => findTerrain(location, { format, width });
    const found = await find();
    if (found.kind === "pyramid" && !found.zip)
      return await PyramidFiles.open(found.url as URL, pyramidOptions(args));
    if (found.kind === "world") {
      refuseImportFlags(args);
      // One that is damaged is refused here, and not by the page.
      await describeWorld(found);
      if (!found.zip) return new WorldFiles(found.url as URL);
    }
    return await TerrainFiles.open(found, new URL(locationOf(path)), find);
  } catch (error) {
    throw explained(error, { path }, args);
  }
}

async function readSite(args: Arguments): Promise<Site> {
  const options = Object.entries(importOptions(args));
  const path = args.operand(0);
  if (path === "" && options[0])
    throw new UsageError(`--${String(inputFlag(options[0][0]))} is for a heightmap, but none is given.`);
  if (path === "") return { query: new URLSearchParams() };
  // The page may reach an address that the command cannot, and says so itself where it does not.
  const inputs = await findInputs(args.operands, args).catch((error: unknown) => {
    if (!isRemote(path)) throw error;
  });
  const source = inputs && (await openWindowed(inputs, args));
  if (source) {
    const terrain = await SourceFile.of(source, nameOf(path));
    return { terrain, query: new URLSearchParams({ url: TERRAIN_MOUNT + encodeURIComponent(terrain.name) }) };
  }
  if (args.has("crop"))
    throw new UsageError("--crop is only for sheets, and for files too large to open whole.");
  const tiles = pyramidOptions(args);
  const terrain = isRemote(path) ? undefined : await localFiles(args.operands, args);
  const query = new URLSearchParams({
    url: terrain
      ? TERRAIN_MOUNT + terrain.name.split("/").map(encodeURIComponent).join("/")
      : path.replace(/^pmtiles:\/\//i, ""),
  });
  for (const [name, value] of options)
    query.set(name, [value ?? "none"].flat().join(name === "size" ? "x" : ","));
  if (terrain instanceof TerrainFiles && tiles.scheme) query.set("scheme", tiles.scheme);
  // Only the page finds out what an address holds. It takes the encoding from the format.
  for (const [name, value] of isRemote(path)
    ? Object.entries<string | number | readonly number[] | undefined>(tiles)
    : [])
    if (value !== undefined && name !== "encoding") query.set(name, String(value));
  return { terrain, query };
}

async function listen(site: Site, port: number | undefined): Promise<string> {
  try {
    return await serveWorkbench(site, port ?? DEFAULT_PORT);
  } catch (cause) {
    if (port === undefined) return listen(site, 0);
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === "EADDRINUSE" ? "it is in use" : message;
    const remedy = "Choose another, or leave out --port.";
    throw new TerraneError("io_error", `Could not listen on port ${port}: ${reason}. ${remedy}`, { cause });
  }
}

export const view: Command = {
  summary:
    "Show a world, a descriptor, a pyramid, an asset, a heightmap or sheets in the workbench; without PATH, an island",
  operands: ["[PATH]..."],
  flags: {
    port: { value: "N", help: `the port on 127.0.0.1; default: ${DEFAULT_PORT}, or else any free one` },
    "no-open": { help: "only print the address" },
    crop: { value: "WxH+X+Z", help: "sheets: show only W x H samples, from sample (X, Z) on" },
    ...IMPORT_FLAGS,
  },
  async run(args) {
    const port = readPort(args);
    const url = await listen(await readSite(args), port);
    printLines([url]);
    warn("The workbench is at that address. Ctrl+C stops the server.");
    if (!args.has("no-open")) openInBrowser(url);
  },
};
