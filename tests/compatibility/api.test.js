/** api.txt is the public API. After a deliberate change, `TERRANE_ACCEPT_API=1 npm test -- compatibility` rewrites it. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { MAIN } from "../support/command.js";
import { publicDeclarations } from "./declarations.js";

const REPORT = new URL("api.txt", import.meta.url);
const { exported, reached } = publicDeclarations();

/** The first column of a help text's indented lines. */
function listed(...words) {
  const help = execFileSync(process.execPath, [MAIN, ...words, "--help"], { encoding: "utf8" });
  return Array.from(help.matchAll(/^ {2}(\S.*?) {2}/gm), ([, usage]) => usage);
}

test("the public API is as api.txt has it", () => {
  const sections = [
    ...[...exported, ["Named by those, but not exported", reached]].map(([title, declarations]) => [
      title,
      declarations.map(({ text }) => text),
    ]),
    ...listed().map((usage) => [`terrane ${usage}`, listed(usage.split(" ")[0]).sort()]),
  ];
  const report = sections.map(([title, lines]) => `# ${title}\n\n${lines.join("\n")}\n`).join("\n");
  if (process.env.TERRANE_ACCEPT_API) writeFileSync(REPORT, report);
  assert.deepEqual(report.split("\n"), readFileSync(REPORT, "utf8").split("\n"));
});

test("every export has a comment in its declaration", () => {
  const bare = exported.flatMap(([entry, declarations]) =>
    declarations.filter(({ isDocumented }) => !isDocumented).map(({ name }) => `${entry}: ${name}`),
  );
  assert.deepEqual(bare, []);
});

test("each entry's code exports what it declares, and no more", async () => {
  for (const [entry, declarations] of exported) {
    const values = declarations.filter(({ isValue }) => isValue).map(({ name }) => name);
    assert.deepEqual(Object.keys(await import(entry)), values, entry);
  }
});
