/** Gets programs and source tarballs through the machine's own Debian mirror. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { progress, run, which } from "./shell.js";
import { filesUnder } from "./stamps.js";

const SUITE = "trixie";
const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

/** @returns {string | undefined} the URI of the machine's Debian archive, if it has one */
export function debianMirror() {
  if (!which("apt-get") || !existsSync(KEYRING)) return undefined;
  return filesUnder("/etc/apt/sources.list", "/etc/apt/sources.list.d")
    .flatMap((file) => readFileSync(file, "utf8").split("\n"))
    .filter((line) => /^(deb |URIs:)/.test(line))
    .flatMap((line) => line.split(/\s+/))
    .find((word) => /^[a-z+]+:.*\/debian(\/|\.list)?$/.test(word));
}

export function canInstallWithApt() {
  return process.getuid?.() === 0 && Boolean(debianMirror());
}

/** @param {...string} names */
export function installWithApt(...names) {
  progress(`Installing ${names.join(" and ")} with apt-get`);
  const apt = ["apt-get", "-o", "Acquire::http::Timeout=15", "-o", "DPkg::Lock::Timeout=60"];
  const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, quiet: true };
  run([...apt, "update"], options);
  run([...apt, "install", "--yes", "--no-install-recommends", ...names], options);
}

/**
 * Needs no root, and leaves apt's state alone.
 * @param {string} mirror
 * @param {string[]} names source packages
 * @param {string} folder receives the tarballs, and apt's private state
 */
export function downloadDebianSources(mirror, names, folder) {
  for (const part of ["parts", "lists/partial", "cache"]) mkdirSync(join(folder, part), { recursive: true });
  writeFileSync(
    join(folder, "parts", "terrane.sources"),
    `Types: deb-src\nURIs: ${mirror}\nSuites: ${SUITE}\nComponents: main\nSigned-By: ${KEYRING}\n`,
  );
  const apt = [
    "Dir::Etc::SourceList=/dev/null",
    `Dir::Etc::SourceParts=${join(folder, "parts")}`,
    `Dir::State::Lists=${join(folder, "lists")}`,
    `Dir::Cache=${join(folder, "cache")}`,
  ].flatMap((option) => ["-o", option]);
  run(["apt-get", ...apt, "update"], { quiet: true });
  // Without --tar-only apt also asks for the .dsc files, which mirrors do not always keep.
  run(["apt-get", ...apt, "source", "--download-only", "--tar-only", ...names], { cwd: folder, quiet: true });
}
