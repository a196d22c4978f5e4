/** Lets a long write clean up after itself when it is interrupted. */
import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `body`, which a signal stops at its next `pause`. The signal ends the process once `body` has cleaned up. */
export async function deferringSignals<T>(body: (pause: () => Promise<void>) => Promise<T>): Promise<T> {
  let caught: NodeJS.Signals | undefined;
  const listener = (signal: NodeJS.Signals): void => void (caught = signal);
  for (const signal of SIGNALS) process.on(signal, listener);
  try {
    return await body(async () => {
      await setImmediate();
      if (caught) throw new Error("the run was interrupted");
    });
  } finally {
    for (const signal of SIGNALS) process.off(signal, listener);
    if (caught) process.kill(process.pid, caught);
  }
}
