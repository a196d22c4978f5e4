/** Keeps a bounded amount of work under way, and stops all of it at the first failure. */
import { aborted, whenAborted } from "../../glue/runtime/abort.js";

/** Work that has begun. It is boxed so that beginning it can be awaited apart from its end. */
export interface Begun<T> {
  result: Promise<T>;
}

export class Lanes {
  readonly #width: number;
  /** Each has a signal of its own: one that lived as long as the run would gather a listener for every tile. */
  readonly #running = new Set<AbortController>();
  #failure: { error: unknown } | undefined;
  #onEnd: (() => void) | undefined;

  private constructor(width: number) {
    this.#width = width;
  }

  /** Resolves once `feed` and all that it began have. It rejects with the first failure, when nothing is under way any more. */
  static async run(
    width: number,
    signals: (AbortSignal | undefined)[],
    feed: (lanes: Lanes) => Promise<void>,
  ): Promise<void> {
    const lanes = new Lanes(width);
    const listeners = signals.map((signal) =>
      whenAborted(signal, () => {
        if (signal) lanes.#fail(aborted(signal));
      }),
    );
    await feed(lanes).catch((error: unknown) => {
      lanes.#fail(error);
    });
    await lanes.#untilBelow(1);
    for (const stopListening of listeners) stopListening();
    lanes.check();
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    for (const each of this.#running) each.abort();
  }

  async #untilBelow(count: number): Promise<void> {
    while (this.#running.size >= count) await new Promise<void>((resolve) => (this.#onEnd = resolve));
  }

  /** Throws the failure, if there has been one. */
  check(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** Waits for a free lane. The work may await whatever was begun before it. */
  async begin<T>(work: (signal: AbortSignal) => Promise<T>): Promise<Begun<T>> {
    await this.#untilBelow(this.#width);
    this.check();
    const controller = new AbortController();
    this.#running.add(controller);
    const result = work(controller.signal);
    void result
      .catch((error: unknown) => {
        this.#fail(error);
      })
      .then(() => {
        this.#running.delete(controller);
        this.#onEnd?.();
      });
    return { result };
  }
}
