/** For bundlers. every-entry.js is written by the test, from the package's exports. */
import * as terrane from "terrane";
import { validate } from "terrane/validate";
import { entries } from "./every-entry.js";
import { browserJob, show } from "./job.js";

const answers = await browserJob(terrane);
// The validator is another entry on the same module, which must not have been bundled twice.
const { valid } = await validate(new URL("world/terrain.json", location.href));
show(valid && entries.every((entry) => Object.keys(entry).length > 0) ? answers : "An entry does not work.");
