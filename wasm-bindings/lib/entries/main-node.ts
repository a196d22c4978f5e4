/** The main entry as Node sees it: the same, with files, threads, and terrane.wasm read from disk on first use. */
import { loadOnFirstUse } from "../../glue/runtime/core.js";
import { loadSync } from "../io/loader.js";
import { nodeSystem } from "../io/node-system.js";
import { useSystem } from "../io/system.js";
import { useWorldDisk } from "../open/world/disk.js";

useSystem(nodeSystem);
useWorldDisk(async () => (await import("../world/node-disk.js")).nodeWorldDisk);
loadOnFirstUse(() => loadSync((file) => nodeSystem.readSync(file)));

export * from "./main.js";
