/** Requests with a limit on how many are in flight, and with retries. */
import { TerraneError } from "../error.js";
import { nextTask } from "../runtime/tasks.js";
import { aborted, request, whenAborted, type ByteRange, type Download, type FetchLike } from "./request.js";

const RETRY_DELAYS_MS = [400, 800, 1600];

/** Settles when `start` calls back, or rejects on abort, after `start`'s result has undone what it began. */
function untilAborted(signal: AbortSignal, start: (done: () => void) => () => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = start(() => {
      stopListening();
      resolve();
    });
    const stopListening = whenAborted(signal, () => {
      cancel();
      reject(aborted(signal));
    });
  });
}

export class Fetcher {
  /** Called when a request could start at once. */
  onRoom: (() => void) | undefined;
  readonly #get: FetchLike;
  readonly #limit: number;
  readonly #waiting = new Set<() => void>();
  #inFlight = 0;

  constructor(get: FetchLike | undefined, limit: number) {
    this.#get = get ?? ((url, init) => fetch(url, init));
    this.#limit = limit;
  }

  /** How many more requests would start at once. */
  get room(): number {
    return this.#limit - this.#inFlight;
  }

  /** Others are served while this one waits for its next try. */
  async fetch(url: URL, signal: AbortSignal, mostBytes = Infinity, range?: ByteRange): Promise<Download> {
    for (let tries = 0; ; tries++) {
      if (this.room > 0) this.#inFlight++;
      else await this.#turn(signal);
      try {
        // Starting a request can take a page a millisecond, and the frame that asks may start several.
        if ("document" in globalThis) await nextTask();
        if (signal.aborted) throw aborted(signal);
        return await request(url, this.#get, signal, mostBytes, range);
      } catch (error) {
        if (signal.aborted) throw aborted(signal);
        const passing = error instanceof TerraneError && error.code === "network_error";
        if (!passing || tries === RETRY_DELAYS_MS.length) throw error;
      } finally {
        this.#leave();
      }
      await untilAborted(signal, (done) => {
        const timer = setTimeout(done, RETRY_DELAYS_MS[tries]);
        return () => {
          clearTimeout(timer);
        };
      });
    }
  }

  #turn(signal: AbortSignal): Promise<void> {
    return untilAborted(signal, (done) => {
      this.#waiting.add(done);
      return () => this.#waiting.delete(done);
    });
  }

  /** The place goes straight to the next in line, so that nothing can take it in between. */
  #leave(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else {
      this.#inFlight--;
      this.onRoom?.();
    }
  }
}
