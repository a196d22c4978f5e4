#!/usr/bin/env node
/** The `terrane` command. Exit status: 0 fine, 1 the input is bad, 2 the call is wrong. */
import { createRequire } from "node:module";
import { redactUrl, TerraneError } from "terrane";
import { Arguments, UsageError, type Command } from "./command.js";
import { ioError } from "./files.js";
import { printLines, table, warn } from "./output.js";
import { worded, wordFor } from "./wording.js";

/** Each is loaded only when it is needed, since together they take a while. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["info", async () => (await import("./commands/info.js")).info],
  ["convert", async () => (await import("./commands/convert.js")).convert],
  ["tile", async () => (await import("./commands/tile.js")).tile],
  ["merge", async () => (await import("./commands/merge.js")).merge],
  ["validate", async () => (await import("./commands/validate.js")).validate],
  ["diff", async () => (await import("./commands/diff.js")).diff],
  ["preview", async () => (await import("./commands/preview.js")).preview],
  ["generate", async () => (await import("./commands/generate.js")).generate],
  ["view", async () => (await import("./commands/view.js")).view],
]);

async function overview(): Promise<string[]> {
  const rows = [];
  for (const [name, load] of COMMANDS) {
    const { operands, summary } = await load();
    rows.push([[name, ...operands].join(" "), summary]);
  }
  return [
    "Usage: terrane COMMAND [options]",
    "",
    ...table(rows, "  "),
    "",
    "`terrane COMMAND --help` lists a command's options.",
  ];
}

function help(name: string, { summary, operands, flags }: Command): string[] {
  const rows = Object.entries(flags).map(([flag, { value = "", help }]) => [`--${flag} ${value}`, help]);
  return [
    `Usage: terrane ${name} ${operands.join(" ")} [options]`,
    "",
    `${summary}.`,
    "",
    ...table(rows, "  "),
  ];
}

async function run([name, ...words]: string[]): Promise<void> {
  const command = await COMMANDS.get(name ?? "")?.();
  if (name === "--version") {
    printLines([(createRequire(import.meta.url)("terrane/package.json") as { version: string }).version]);
  } else if (name === "--help" || name === "-h" || name === "help") {
    const [topic = ""] = words;
    const about = await COMMANDS.get(topic)?.();
    printLines(about ? help(topic, about) : await overview());
  } else if (name === undefined || !command) {
    throw new UsageError(
      `Expected one of the commands ${[...COMMANDS.keys()].join(", ")}, but found ${name === undefined ? "none" : `"${redactUrl(name)}"`}.`,
    );
  } else {
    wordFor(command);
    const args = new Arguments(command, words);
    if (args.help) printLines(help(name, command));
    else await command.run(args);
  }
}

const words = process.argv.slice(2);

function fail(error: unknown): void {
  if (error instanceof UsageError) {
    warn(`terrane: ${error.message}`);
    warn(`See \`terrane ${COMMANDS.has(words[0] ?? "") ? `${String(words[0])} ` : ""}--help\`.`);
    process.exitCode = 2;
  } else if (error instanceof TerraneError) {
    for (const { message, code } of error.issues ?? []) warn(`${message} [${code}]`);
    warn(`terrane: ${worded(error)} [${error.code}]`);
    process.exitCode = 1;
  } else {
    throw error;
  }
}

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(ioError("write to", "stdout", error));
});
// The work matters more than its notes and progress, and there is nowhere else to say that they were lost.
process.stderr.on("error", () => undefined);

await run(words).catch(fail);
