import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { commandFolder } from "../support/command.js";
import { BLOCKS, COMMANDS, PAGES, ROOT } from "../support/manual.js";
import { readCode, wrongResults } from "../support/manual-results.js";
import { treeGlb } from "../support/models.js";
import { writeSurvey } from "../support/survey.js";
import { writeTiff } from "../support/tiff-writer.js";

const STAGE = new URL("../support/manual-stage.js", import.meta.url).href;
const ALPS = "--bounds 11.3,47.2,11.5,47.35 --encoding terrarium --tile-size 64 --max-zoom 10";

/** Within the package, where "terrane" names it. */
const PROGRAM = new URL(`build/manual/program-${process.pid}.js`, ROOT);
mkdirSync(new URL(".", PROGRAM), { recursive: true });
after(() => rmSync(PROGRAM, { force: true }));

async function faultsOf({ code, logs, faults }, cwd) {
  if (faults.length > 0) return faults;
  writeFileSync(PROGRAM, code);
  const words = ["--import", STAGE, fileURLToPath(PROGRAM)];
  const { stdout } = await promisify(execFile)(process.execPath, words, { cwd });
  const lines = stdout.split("\n").filter((line) => line.startsWith('{"line":'));
  return wrongResults(
    logs,
    lines.map((line) => JSON.parse(line)),
  );
}

test("a program fails if a result is wrong or not stated, or if an import is missing", async () => {
  const faultsIn = (body) => {
    const code = `import "node:os";\n${body}\n`;
    return faultsOf({ code, ...readCode(code) });
  };
  const results = [
    "console.log(Math.PI, [1,  2], 'a long text'); // 3.14… [ 1, 2 ] a l…",
    "for (const n of [1, 2]) console.log(n); // 1 2",
    "console.log(1.5, 7); // 1…",
    "console.log(12); // 1",
    "if (false) console.log(3); // 3",
  ];
  assert.deepEqual(await faultsIn(results.join("\n")), [
    'line 4 states "1…", but prints "1.5 7"',
    'line 5 states "1", but prints "12"',
    'line 6 states "3", but prints ""',
  ]);
  for (const [body, fault] of [
    ["console.log(1);", /must be followed by a comment/],
    ["console.log(1); // …", /must be followed by a comment/],
    ["Math.random();", /at least one result/],
    ["console.log(1, () => chunkMesh()); // 1 [Function…", /'chunkMesh' is not defined/],
    ["console.log(1; // 1", /Parsing error/],
  ])
    assert.match(String(await faultsIn(body)), fault);
});

test("the manual's code", async (context) => {
  const place = { pixelScale: [30, 30, 0], tiepoint: [0, 0, 0, 680000, 5240000, 0] };
  const folder = commandFolder(context, {
    "oak.glb": treeGlb({ leaves: 80, rings: 6 }),
    "N47E011.hgt": Buffer.alloc(2 * 1201 ** 2, 2),
    "survey.tif": writeTiff(new Float32Array(64).fill(600), {
      width: 8,
      ...place,
      keys: { model: 1, projected: 32632 },
    }),
  });
  writeSurvey(folder.path("sheets"), [
    [0, 0],
    [1, 0],
  ]);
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

  assert.ok(BLOCKS.filter(({ isProgram }) => isProgram).length > 20);
  for (const block of BLOCKS) {
    const runs = block.isProgram && !block.needsBrowser;
    await context.test(
      `${block.title} ${runs ? "prints what it states" : "is sound JavaScript"}`,
      async () => {
        assert.deepEqual(runs ? await faultsOf(block, folder.path(".")) : block.faults, []);
      },
    );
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
