import { readFile } from "node:fs/promises";
import * as terrane from "terrane";
import { mainJob } from "./job.js";

console.log(JSON.stringify(await mainJob(terrane, readFile, "world")));
