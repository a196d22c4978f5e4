/**
 * `npm run lint`: the formatters, the linters and the type checker. `--fix` only formats. Other arguments limit
 * clang-tidy, which is the slowest, to the files whose paths contain one of them.
 */
import { relative } from "node:path";
import { condaEnvironment } from "../conda.js";
import { buildPackage } from "../dist.js";
import { moduleOrderFaults } from "../module-order.js";
import { installPackages } from "../packages.js";
import { root } from "../paths.js";
import { main, packageTool, progress, run, SetupError, start, which } from "../shell.js";
import { filesUnder } from "../stamps.js";
import { tidy } from "../tidy.js";

/**
 * Each release of these tools formats and warns a little differently, so all checkouts use the same one.
 * @param {string} name
 */
function clangTool(name) {
  const installed = which(`${name}-14`);
  if (installed) return installed;
  const fetched = condaEnvironment("clang-tools=14");
  if (fetched) return `${fetched.prefix}/bin/${name}`;
  throw new SetupError(
    `Linting needs ${name}-14. Install it, or install micromamba so that it can be fetched.`,
  );
}

await main(async () => {
  const fix = process.argv.includes("--fix");
  const cFiles = filesUnder("src", "wasm-bindings", "tests").filter((file) => /\.[ch]$/.test(file));
  const faults = fix ? [] : moduleOrderFaults();
  if (faults.length > 0) throw new SetupError(faults.join("\n"));
  await installPackages();
  progress("clang-format");
  run([clangTool("clang-format"), ...(fix ? ["-i"] : ["--dry-run", "--Werror"]), ...cFiles]);
  progress("Prettier");
  const prettier = start(packageTool("prettier", fix ? "--write" : "--check", "--log-level=warn", "."));
  if (fix) return prettier();

  // The CLI and the examples import the built package. Building it also type-checks all TypeScript but
  // the workbench, which is only bundled.
  await buildPackage();
  await prettier();
  progress("ESLint");
  const eslint = start(packageTool("eslint", "--max-warnings=0", "."));
  progress("tsc");
  for (const project of [".", "web/workbench"]) run(packageTool("tsc", "--project", project));
  progress("clang-tidy");
  const parts = process.argv.slice(2);
  const chosen = (/** @type {string} */ file) =>
    parts.length === 0 || parts.some((part) => relative(root, file).includes(part));
  await tidy(
    clangTool("clang-tidy"),
    cFiles.filter((file) => file.endsWith(".c") && chosen(file)),
  );
  await eslint();
});
