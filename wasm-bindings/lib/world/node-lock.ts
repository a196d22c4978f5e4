/** A lock between processes, as a file. One whose holder was killed is taken over at once. */
import { open, readFile, rm, stat, utimes, type FileHandle } from "node:fs/promises";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const HEARTBEAT_MS = 2000;
/** For a holder on another machine, or whose process number has been used again. */
const SILENCE_MS = 30_000;
/** For one that was killed between making the file and writing its name there. */
const NAMELESS_MS = 1000;
const POLL_MS = 20;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function isRunning(pid: number): boolean {
  try {
    // Signal 0 is not sent. It only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

async function removeIfAbandoned(path: string): Promise<void> {
  const [holder, { mtimeMs }] = await Promise.all([readFile(path, "utf8"), stat(path)]);
  const [, pid, host] = /^(\d+) (.*)$/.exec(holder) ?? [];
  const isDead = host === hostname() && !isRunning(Number(pid));
  if (!isDead && Date.now() - mtimeMs < (pid ? SILENCE_MS : NAMELESS_MS)) await sleep(POLL_MS);
  else if ((await stat(path)).mtimeMs === mtimeMs) await rm(path, { force: true });
}

export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  let file: FileHandle | undefined;
  while (!file) {
    file = await open(path, "wx").catch(async (error: unknown) => {
      if (codeOf(error) !== "EEXIST") throw error;
      await removeIfAbandoned(path).catch((gone: unknown) => {
        if (codeOf(gone) !== "ENOENT") throw gone;
      });
      return undefined;
    });
  }
  const heartbeat = setInterval(
    () => void utimes(path, new Date(), new Date()).catch(() => undefined),
    HEARTBEAT_MS,
  ).unref();
  try {
    await file.write(`${process.pid} ${hostname()}`).finally(() => file.close());
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(path, { force: true });
  }
}
