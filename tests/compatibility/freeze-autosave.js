/**
 * `node tests/compatibility/freeze-autosave.js` adds autosaves/VERSION.json: what the workbench stores for an edited
 * terrain with every part, and what that terrain exported. Run it for each new version of the record. A file that is
 * there is never changed. tests/browser/workbench-saving.test.js opens them all.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { unpackTerrain } from "terrane";
import { storedWork } from "../support/stored-work.js";
import { launchWorkbench } from "../support/workbench.js";
import { contentsOf } from "./contents.js";

const files = { "whole.terrane": readFileSync(new URL("frozen/0.1.0/whole.terrane", import.meta.url)) };
const bench = await launchWorkbench({ files, words: ["whole.terrane"] });
try {
  await bench.choose("Grid");
  // A new range leaves the heights between the 16-bit codes.
  await bench.page.getByLabel("Top, m").fill("9999");
  await bench.page.getByRole("button", { name: "Set range" }).click();
  await bench.saved();
  const exported = contentsOf(unpackTerrain(await bench.bytes()));
  const stored = await storedWork(bench.page);
  const file = new URL(`autosaves/${stored.works[0].version}.json`, import.meta.url);
  writeFileSync(file, `${JSON.stringify({ ...stored, exported })}\n`, { flag: "wx" });
} finally {
  await bench.close();
}
