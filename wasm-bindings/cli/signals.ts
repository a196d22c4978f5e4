/** Lets a write clean up after itself when it is interrupted. */
import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Lets a signal that has come be handled. The event loop may be past its poll, so that takes two turns. */
export async function pause(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/**
 * Runs `body` and then `cleanUp`, however that ends. A signal is handled only while `body` awaits something, so its
 * synchronous stretches are never cut short. The signal then has `cleanUp` run, and ends the process.
 */
export async function cleaningUp<T>(body: () => Promise<T>, cleanUp: () => void): Promise<T> {
  const stopListening = (): void => {
    for (const signal of SIGNALS) process.off(signal, listener);
  };
  let isClean = false;
  function cleanUpOnce(): void {
    if (isClean) return;
    isClean = true;
    cleanUp();
  }
  function listener(signal: NodeJS.Signals): void {
    try {
      cleanUpOnce();
    } finally {
      stopListening();
      process.kill(process.pid, signal);
    }
  }
  for (const signal of SIGNALS) process.on(signal, listener);
  try {
    return await body();
  } finally {
    try {
      cleanUpOnce();
      // A signal that came during the last stretch would be lost.
      await pause();
    } finally {
      stopListening();
    }
  }
}

/** For work that cleans up after itself when it is aborted. A signal aborts it, and ends the process once it has. A second one does not wait. */
export async function abortingOnSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stopListening = (): void => {
    for (const signal of SIGNALS) process.off(signal, listener);
  };
  function listener(signal: NodeJS.Signals): void {
    received = signal;
    stopListening();
    controller.abort();
  }
  for (const signal of SIGNALS) process.on(signal, listener);
  try {
    return await work(controller.signal);
  } finally {
    await pause();
    stopListening();
    if (received) process.kill(process.pid, received);
  }
}

/** Whether another process has this id. */
export function isRunning(id: number): boolean {
  try {
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
