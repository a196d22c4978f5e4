/** The row of describing a world. */
import { memoryStore, writeWorld } from "terrane";
import { field } from "./inputs.js";

const written = memoryStore();
await writeWorld(field(), written, { tileCells: 64 });
const fetch = async (url) => new Response(written.files.get(new URL(url).pathname.replace("/a.world/", "")));

export const DESCRIBE_WORLD = { args: () => ["https://tiles.invalid/a.world", { fetch }] };
