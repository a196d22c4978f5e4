/** Without a bundler or an import map, which workers and pages that forbid inline scripts cannot have. */
import * as terrane from "./node_modules/terrane/dist/index.js";
import { browserJob, show } from "./job.js";

if (!globalThis.document) postMessage(await browserJob(terrane));
else if (location.search !== "?worker") show(await browserJob(terrane));
else new Worker(import.meta.url, { type: "module" }).onmessage = ({ data }) => show(data);
