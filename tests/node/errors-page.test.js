import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { errorCodes } from "../../wasm-bindings/toolchain/generate.js";
import { filesUnder } from "../../wasm-bindings/toolchain/stamps.js";

function tableUnder(heading) {
  const page = readFileSync(new URL("../../docs/reference/errors.md", import.meta.url), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  return [...section.matchAll(/^\| `(\w+)` +\| (.*?) +\|$/gm)].map(([, code, meaning]) => ({
    code,
    meaning,
  }));
}

test("docs/reference/errors.md gives every error code with the meaning that the core gives it", () => {
  assert.deepEqual(tableUnder("Errors"), errorCodes());
});

test("docs/reference/errors.md lists exactly the notes that the core and the command make", () => {
  const sources = filesUnder("src", "wasm-bindings/glue", "wasm-bindings/lib", "wasm-bindings/cli").map(
    (file) => readFileSync(file, "utf8"),
  );
  const made = [
    ...sources
      .join("\n")
      .matchAll(
        /(?:trn_note\([^,]+,|note(?:Of|Missing|Lack)\(|(?:[nN]ote(?:\?\.)?\(|return )\{\s*code:)\s*"(\w+)"/g,
      ),
  ];
  assert.deepEqual(
    new Set(tableUnder("Notes").map(({ code }) => code)),
    new Set(made.map(([, code]) => code)),
  );
});
