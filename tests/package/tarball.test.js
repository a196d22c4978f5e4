import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, buildSync } from "esbuild";
import { root } from "../../wasm-bindings/toolchain/paths.js";
import { temporaryFolder } from "../support/command.js";
import { assertDoesTheMainJob, ENTRIES, installTarball, linkPackages, run, TOOLS } from "./consumer.js";

test("the notices name each C library at the version that is built", () => {
  const notices = readFileSync(join(root, "THIRD_PARTY_NOTICES.md"), "utf8").toLowerCase();
  const cache = readFileSync(join(root, "build/wasm/CMakeCache.txt"), "utf8");
  const libraries = [...cache.matchAll(/^TERRANE_\w+_DIR\b.*\/(\w+)-([\d.]+)$/gm)];
  assert.ok(libraries.length >= 4);
  // libdeflate is built only for the tests.
  for (const [, name, version] of libraries.filter(([, name]) => name !== "libdeflate"))
    assert.ok(notices.includes(`| ${name} ${version} `) && notices.includes(`## ${name}\n`), name);
});

test("the notices name each package that the workbench bundles", () => {
  const notices = readFileSync(join(root, "THIRD_PARTY_NOTICES.md"), "utf8");
  const bundled = readFileSync(join(root, "dist/workbench/licenses.txt"), "utf8").match(/(?<=^== )\S+/gm);
  assert.deepEqual(
    bundled.filter((name) => !notices.includes(name)),
    [],
  );
});

test("terrane.wasm is at most 300 KB gzipped", { skip: process.env.TERRANE_QUICK && "a quick build" }, () => {
  const bytes = gzipSync(readFileSync(join(root, "dist/terrane.wasm")), { level: 9 }).length;
  assert.ok(bytes <= 300_000, `${bytes} bytes`);
});

test("the tarball, installed outside the checkout", async (context) => {
  const { tarball, paths, project, onlyNode } = installTarball(temporaryFolder(context));
  const tool = (name, ...words) => run(project, [join(TOOLS, "node_modules/.bin", name), ...words]);

  await context.test("has no sources or install script", () => {
    for (const path of ["LICENSE", "THIRD_PARTY_NOTICES.md", "dist/index.d.ts", "docs/reference/format.md"])
      assert.ok(paths.includes(path), path);
    assert.deepEqual(
      paths.filter((path) => !/^(dist\/|docs\/|schema\/|[A-Z_]+(\.md)?$|package\.json$)/.test(path)),
      [],
    );
    const { scripts } = JSON.parse(readFileSync(join(project, "node_modules/terrane/package.json")));
    assert.deepEqual(
      Object.keys(scripts).filter((name) => name.endsWith("install")),
      [],
    );
  });

  await context.test("does the main job where there is only Node", () => {
    assertDoesTheMainJob(project, onlyNode);
  });

  await context.test("passes publint and @arethetypeswrong/cli", () => {
    assert.match(tool("publint", "run", tarball, "--strict"), /All good/);
    // A binary file has no types.
    const report = tool(
      "attw",
      tarball,
      "--profile=esm-only",
      "--exclude-entrypoints=terrane.wasm",
      "--format=ascii",
    );
    for (const entry of ENTRIES) assert.ok(report.includes(`"${entry}"`), entry);
  });

  await context.test("bundles no more than a function needs", async () => {
    const { metafile, outputFiles } = await build({
      stdin: { contents: 'export { decodePng16 } from "terrane";', resolveDir: project },
      ...{ bundle: true, minify: true, format: "esm", write: false, metafile: true, outfile: "out.js" },
    });
    const [{ inputs }] = Object.values(metafile.outputs);
    const used = Object.keys(inputs).filter((path) => path !== "<stdin>" && inputs[path].bytesInOutput > 0);
    const needed =
      /terrane\/dist\/(wasm-location\.js|lib\/io\/loader\.js|glue\/(image\/png|generated\/|runtime\/))/;
    assert.deepEqual(
      used.filter((path) => !needed.test(path)),
      [],
    );
    assert.ok(outputFiles[0].text.length < 20_000, `${outputFiles[0].text.length} bytes`);
  });

  linkPackages(project);

  await context.test("can be imported whole on a server, without a trace", () => {
    const program = `
      WebAssembly.Module = WebAssembly.compile = WebAssembly.instantiate = globalThis.fetch = null;
      await import("three");
      const known = new Set(Object.getOwnPropertyNames(globalThis));
      const { entries } = await import("./every-entry.js");
      await import("terrane/worker");
      const added = Object.getOwnPropertyNames(globalThis).filter((name) => !known.has(name));
      console.log(JSON.stringify([entries.length, added]));
    `;
    // Edge runtimes and some frameworks' servers take the browser's files.
    const browserFiles = program.replace("./every-entry.js", "./every-browser-entry.js");
    buildSync({
      entryPoints: [join(project, "every-entry.js")],
      outfile: join(project, "every-browser-entry.js"),
      bundle: true,
      format: "esm",
      external: ["three"],
    });
    for (const text of [program, browserFiles]) {
      const output = run(project, ["node", "--input-type=module", "--eval", text], onlyNode);
      assert.deepEqual(JSON.parse(output), [ENTRIES.length, []]);
    }
  });

  await context.test("satisfies a strict TypeScript project, and tells it of mistakes", () => {
    cpSync(join(project, "every-entry.js"), join(project, "every-entry.ts"));
    const strict = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--noEmit"];
    const tsc = [
      process.execPath,
      join(root, "node_modules/typescript/bin/tsc"),
      ...strict,
      "--target",
      "es2022",
    ];
    // Without skipLibCheck, and without Node's types.
    run(project, [...tsc, "--module", "nodenext", "typed.mts"]);
    run(project, [...tsc, "--module", "preserve", "--skipLibCheck", "every-entry.ts"]);
  });
});
