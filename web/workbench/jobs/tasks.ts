/** Work on the terrain takes turns. What is asked for while something else is at work waits, so no press or key is lost. */
import { Signal } from "../ui/signal.js";

export type Progress = (share: number) => void;

/** The least step of progress that is told. */
const PROGRESS_STEP = 0.01;
/** Milliseconds. A shorter wait is not shown. */
const BRIEF = 300;

/** Makes the library's `onProgress` of one that is dear to call. */
export function inSteps(progress: Progress): (done: number, total: number) => void {
  let told = 0;
  return (done, total) => {
    const share = done / total;
    if (share >= told + PROGRESS_STEP) progress((told = share));
  };
}

export class Tasks {
  /** The long work whose progress is shown. `share` is from 0 to 1, once the work has told it. */
  readonly current = new Signal<{ title: string; share?: number } | undefined>(undefined);
  /** Whether anything has its turn. */
  readonly busy = new Signal(false);
  readonly #report: (title: string, error: unknown) => void;
  readonly #waiting: [title: string, work: () => unknown][] = [];
  #attempt: AbortController | undefined;

  constructor(report: (title: string, error: unknown) => void) {
    this.#report = report;
  }

  /**
   * Does the work at once, or else after all that came before it. Its turn lasts as long as any promise that it returns.
   * @param title Names it if it fails.
   */
  queue(title: string, work: () => unknown): void {
    this.#waiting.push([title, work]);
    if (!this.busy.value) void this.#takeTurns();
  }

  async #takeTurns(): Promise<void> {
    this.busy.value = true;
    for (let next; (next = this.#waiting.shift());) {
      const [title, work] = next;
      try {
        await work();
      } catch (error) {
        this.#report(`${title} failed`, error);
      }
    }
    this.busy.value = false;
  }

  /** Queues long work, which has a progress bar and can be cancelled. */
  run(title: string, work: (signal: AbortSignal, progress: Progress) => Promise<void>): void {
    this.queue(title, async () => {
      const { signal } = (this.#attempt = new AbortController());
      this.current.value = { title };
      try {
        await work(signal, (share) => {
          if (!signal.aborted) this.current.value = { title, share };
        });
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        this.current.value = this.#attempt = undefined;
      }
    });
  }

  /** For work that has its turn, and must wait for something: that is shown if it lasts. Says whether it was not cancelled. */
  async wait(title: string, work: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const { signal } = (this.#attempt = new AbortController());
    const timer = setTimeout(() => (this.current.value = { title }), BRIEF);
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      this.current.value = this.#attempt = undefined;
    }
    return !signal.aborted;
  }

  /** Stops the long work. What waits for it goes on. */
  cancel(): void {
    this.#attempt?.abort();
    this.current.value = undefined;
  }

  /** Forgets what waits, which was meant for a terrain that is gone. */
  clear(): void {
    this.#waiting.length = 0;
  }

  /** Resolves once all that has been queued so far is done. */
  done(): Promise<void> {
    return new Promise((resolve) => {
      this.queue("Waiting", resolve);
    });
  }
}
