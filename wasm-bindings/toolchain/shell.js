/** Runs other programs and reports progress on stderr. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "./paths.js";

/** A failure whose message is all that the user needs: it is printed without a stack. */
export class SetupError extends Error {}

/** @param {string} message */
export function progress(message) {
  process.stderr.write(`▸ ${message}\n`);
}

/**
 * The first of `names` that is an executable on PATH.
 * @param {...string} names
 * @returns {string | undefined}
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Runs a command to its end. Its output goes to stderr, which leaves stdout to `npm pack --json` and the like.
 * @param {string[]} command
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, quiet?: boolean }} [options] `quiet` shows output only on failure.
 */
export function run(command, { cwd = root, env = {}, quiet = false } = {}) {
  const [program = "", ...args] = command;
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: quiet ? "pipe" : ["ignore", 2, 2],
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (result.status === 0) return;
  const detail = result.error?.message ?? (quiet ? result.stdout + result.stderr : "");
  throw new SetupError(`This command failed: ${command.join(" ").slice(0, 400)}\n${detail}`.trim());
}

/**
 * Starts a command that runs beside whatever comes next.
 * @param {string[]} command
 * @returns {() => Promise<void>} waits for its end, and fails if it failed
 */
export function start(command) {
  const [program = "", ...args] = command;
  const ended = once(spawn(program, args, { cwd: root, stdio: ["ignore", 2, 2] }), "exit");
  return async () => {
    const [status] = await ended;
    if (status !== 0) throw new SetupError(`This command failed: ${command.join(" ")}`);
  };
}

/**
 * The command line of a tool from the project's own node_modules.
 * @param {string} name
 * @param {...string} args
 */
export function packageTool(name, ...args) {
  return [process.execPath, join(root, "node_modules", ".bin", name), ...args];
}

/**
 * The body of a script that npm runs.
 * @param {() => Promise<void> | void} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    process.stderr.write(`\n${error.message}\n`);
    process.exitCode = 1;
  }
}
