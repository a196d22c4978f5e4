/** Real Firefox. Playwright drives only its own build of it, so the page answers through the standard output. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { findFirefox, HOW_TO_GET_FIREFOX } from "../../wasm-bindings/toolchain/firefox.js";
import { serveTests } from "./browser.js";

const executable = findFirefox();
export const needsFirefox = {
  skip: executable ? false : `No Firefox. ${HOW_TO_GET_FIREFOX}`,
  timeout: 180_000,
};

const PREFERENCES = {
  "browser.dom.window.dump.enabled": true,
  // It would call its makers. The page's server has no name to look up.
  "network.dns.disabled": true,
};

/** Opens a page that calls `dump` with a line of "answer" and JSON, and gives that value. */
export async function answerFromFirefox(test, path, site) {
  const server = await serveTests(test, site);
  const profile = mkdtempSync(join(tmpdir(), "terrane-firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const firefox = spawn(
    executable,
    ["--headless", "--no-remote", "--profile", profile, new URL(path, server.url).href],
    {
      env: { ...process.env, HOME: profile },
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  const ended = once(firefox, "exit");
  test.after(async () => {
    firefox.kill();
    await ended;
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  });
  for await (const line of createInterface(firefox.stdout))
    if (line.startsWith("answer ")) return JSON.parse(line.slice("answer ".length));
  throw new Error("Firefox ended without an answer.");
}
