/** Finds Firefox for the golden hashes, and installs it where that can be done. */
import { canInstallWithApt, installWithApt } from "./debian.js";
import { isExecutable, progress, SetupError, which } from "./shell.js";

export const HOW_TO_GET_FIREFOX = "Install it (on Debian: `sudo apt-get install firefox-esr`).";

/** @returns {string | undefined} its executable */
export function findFirefox() {
  return (
    which("firefox-esr", "firefox") ?? ["/Applications/Firefox.app/Contents/MacOS/firefox"].find(isExecutable)
  );
}

/** Without Firefox it says how to get one, and the test then reports itself as skipped. */
export function provideFirefox() {
  try {
    if (!findFirefox() && canInstallWithApt()) installWithApt("firefox-esr");
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    progress(error.message);
  }
  if (!findFirefox()) progress(`The test in Firefox will be skipped. ${HOW_TO_GET_FIREFOX}`);
}
