/** Skips a set-up step when nothing that it reads has changed. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { root } from "./paths.js";

/**
 * Every file at or below the given paths of the checkout, in a fixed order. Installed packages are left out.
 * @param {...string} paths
 * @returns {string[]}
 */
export function filesUnder(...paths) {
  return paths.flatMap((path) => {
    const full = resolve(root, path);
    if (!existsSync(full)) return [];
    if (!statSync(full).isDirectory()) return [full];
    const names = readdirSync(full).filter((name) => name !== "node_modules");
    return filesUnder(...names.sort().map((name) => join(full, name)));
  });
}

/**
 * @param {{ stamp: string, inputs: string[], outputs?: string[], settings?: string }} step
 * @param {() => Promise<void> | void} work
 */
export async function whenChanged({ stamp, inputs, outputs = [], settings = "" }, work) {
  const hash = createHash("sha256").update(settings);
  for (const file of filesUnder(...inputs))
    hash.update(`${relative(root, file)}\0`).update(readFileSync(file));
  const digest = hash.digest("hex");
  if ([stamp, ...outputs].every((path) => existsSync(path)) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}
