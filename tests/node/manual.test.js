import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import * as terrane from "terrane";
import * as planet from "terrane/planet";
import * as soil from "terrane/soil";

const root = new URL("../../", import.meta.url);
const names = [
  "README.md",
  ...readdirSync(new URL("docs", root))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const pages = names.map((name) => ({ name, text: readFileSync(new URL(name, root), "utf8") }));

for (const { name, text } of pages) {
  // A block that imports anything else, or nothing, is part of a page that the browser tests cover.
  const programs = [...text.matchAll(/^```js\n(.*?)^```/gms)]
    .map(([, code]) => code)
    .filter(
      (code) =>
        code.includes("console.log") &&
        !/from "(?!terrane(\/soil|\/planet)?")/.test(code) &&
        code.startsWith("import"),
    );
  for (const [index, code] of programs.entries()) {
    test(`program ${index + 1} of ${name} runs`, async () => {
      const { stdout } = await promisify(execFile)(
        process.execPath,
        ["--input-type=module", "--eval", code],
        { cwd: fileURLToPath(root) },
      );
      assert.match(stdout, /\d/);
      assert.doesNotMatch(stdout, /NaN|undefined|false/);
    });
  }
}

test("every link between pages leads somewhere", () => {
  for (const { name, text } of pages) {
    for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = new URL(path, new URL(name, root));
      assert.ok(existsSync(target), `${name} links to ${path}`);
      if (!anchor) continue;
      const headings = [...readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm)];
      const anchors = headings.map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
      assert.ok(anchors.includes(anchor), `${name} links to ${path}#${anchor}`);
    }
  }
});

test("the manual names every export, and the README every page", () => {
  const manual = pages.map(({ text }) => text).join("\n");
  assert.deepEqual(
    Object.keys({ ...terrane, ...soil, ...planet }).filter(
      (name) => !new RegExp(`\\b${name}\\b`).test(manual),
    ),
    [],
  );
  assert.deepEqual(
    names.slice(1).filter((name) => !pages[0].text.includes(`(${name})`)),
    [],
  );
});
