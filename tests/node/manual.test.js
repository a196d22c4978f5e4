import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { commandFolder } from "../support/command.js";
import { COMMANDS, PAGES, PROGRAMS, ROOT } from "../support/manual.js";
import { writeTiff } from "../support/tiff-writer.js";

const STAGE = new URL("../support/manual-stage.js", import.meta.url).href;
const ALPS = "--bounds 11.3,47.2,11.5,47.35 --encoding terrarium --tile-size 64 --max-zoom 10";

test("the manual's code", async (context) => {
  const place = { pixelScale: [30, 30, 0], tiepoint: [0, 0, 0, 680000, 5240000, 0] };
  const folder = commandFolder(context, {
    "N47E011.hgt": Buffer.alloc(2 * 1201 ** 2, 2),
    "survey.tif": writeTiff(new Float32Array(64).fill(600), {
      width: 8,
      ...place,
      keys: { model: 1, projected: 32632 },
    }),
  });
  for (const line of [
    "generate island.terrane --resolution 65",
    "tile island.terrane world --tile-resolution 33",
    "tile island.terrane assets --tile-resolution 33",
    "generate map.png --resolution 33",
    `tile island.terrane dem ${ALPS}`,
    `tile island.terrane tiles ${ALPS}`,
    `tile island.terrane dem.pmtiles ${ALPS.replace(/10$/, "12")}`,
    `tile island.terrane alps.pmtiles ${ALPS}`,
  ])
    assert.equal(folder.run(...line.split(" ")).status, 0, line);
  // Within the package, where "terrane" names it.
  const file = new URL("build/manual/program.js", ROOT);
  mkdirSync(new URL(".", file), { recursive: true });

  for (const { title, code } of PROGRAMS.filter(({ needsBrowser }) => !needsBrowser)) {
    await context.test(`${title} runs`, async () => {
      // One that prints stands alone.
      const isWhole = code.startsWith("import") && code.includes("console.log");
      writeFileSync(file, code);
      const { stdout, stderr } = await promisify(execFile)(
        process.execPath,
        [...(isWhole ? [] : ["--import", STAGE]), fileURLToPath(file)],
        { cwd: folder.path("."), env: { ...process.env, PROGRAM: code } },
      );
      assert.match(stdout, isWhole ? /\d/ : /^$/);
      assert.doesNotMatch(stdout + stderr, /NaN|undefined|false|Error/);
    });
  }

  assert.ok(COMMANDS.length > 20);
  for (const words of COMMANDS) {
    await context.test(`terrane ${words.join(" ")} succeeds`, () => {
      const { status, stdout, stderr } = folder.run(...words);
      assert.equal(status, 0, stdout + stderr);
    });
  }
});

test("every link between pages leads somewhere", () => {
  for (const { name, text } of PAGES) {
    for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = new URL(path, new URL(name, ROOT));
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

test("the README lists every page", () => {
  const [readme, ...docs] = PAGES;
  assert.deepEqual(
    docs.map(({ name }) => name).filter((name) => !readme.text.includes(`(${name})`)),
    [],
  );
});
