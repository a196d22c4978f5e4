/** Requests with a limit on how many are in flight, and with retries. */
import { aborted, whenAborted } from "../../glue/runtime/abort.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { nextTask } from "../../glue/runtime/tasks.js";
import { isHeld, type Download, type Files, type RequestOptions } from "./files.js";
import { heldBy } from "./held.js";
import { webFiles, type FetchLike } from "./request.js";
import { StatusError } from "./response.js";
import { system } from "./system.js";

const RETRY_DELAYS_MS = [400, 800, 1600];
/** A server that asks for a longer pause is not asked again. */
const LONGEST_PAUSE_MS = 60_000;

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

function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return untilAborted(signal, (done) => {
    const timer = setTimeout(done, milliseconds);
    return () => {
      clearTimeout(timer);
    };
  });
}

function isWorthRetrying(error: unknown): boolean {
  if (error instanceof StatusError) return error.isPassing && (error.wait ?? 0) <= LONGEST_PAUSE_MS;
  return error instanceof TerraneError && error.code === "network_error";
}

export class Fetcher {
  /** Called when a request could start at once. */
  onRoom: (() => void) | undefined;
  readonly #held: Files | undefined;
  readonly #web: Files;
  readonly #limit: number;
  readonly #waiting = new Set<() => void>();
  #inFlight = 0;
  #reloads = false;

  constructor(get: FetchLike | undefined, limit: number) {
    this.#web = webFiles(get);
    this.#held = heldBy(get);
    this.#limit = limit;
  }

  filesAt(url: URL): Files {
    return (isHeld(url) ? this.#held : url.protocol === "file:" ? system?.disk : undefined) ?? this.#web;
  }

  isFolder(url: URL): boolean {
    return this.filesAt(url).follow(url)?.kind === "folder";
  }

  /** How many more requests would start at once. */
  get room(): number {
    return this.#limit - this.#inFlight;
  }

  /** From now on. A cache may hold parts of a file that has since been replaced. */
  bypassCaches(): void {
    this.#reloads = true;
  }

  /** Others are served while this one waits for its next try, unless the server has asked for a pause. */
  async fetch(
    url: URL,
    signal: AbortSignal,
    mostBytes?: number,
    { range, reload }: Omit<RequestOptions, "mostBytes"> = {},
  ): Promise<Download> {
    for (let tries = 0; ; tries++) {
      let delay = RETRY_DELAYS_MS[tries];
      if (this.room > 0) this.#inFlight++;
      else await this.#turn(signal);
      try {
        // Starting a request can take a page a millisecond, and the frame that asks may start several.
        if ("document" in globalThis) await nextTask();
        if (signal.aborted) throw aborted(signal);
        return await this.filesAt(url).read(url, signal, {
          mostBytes,
          range,
          reload: this.#reloads || reload,
        });
      } catch (error) {
        if (signal.aborted) throw aborted(signal);
        if (delay === undefined || !isWorthRetrying(error)) throw error;
        if (error instanceof StatusError && error.wait) {
          // It keeps its place meanwhile, or the next in line would ask in its stead.
          await sleep(error.wait, signal);
          delay -= error.wait;
        }
      } finally {
        this.#leave();
      }
      if (delay > 0) await sleep(delay, signal);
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
