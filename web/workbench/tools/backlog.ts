/** What the pointer has asked of a stroke, and the stroke has yet to do: it may be waiting for its turn, or for a worker. */
export class Backlog<Order> {
  readonly #orders: Order[] = [];
  #state: "open" | "ended" | "cancelled" = "open";
  #wake: (() => void) | undefined;

  /** Whether the stroke has done all, and waits for more. */
  get isIdle(): boolean {
    return this.#wake !== undefined;
  }

  get isCancelled(): boolean {
    return this.#state === "cancelled";
  }

  add(order: Order): void {
    this.#orders.push(order);
    this.#wake?.();
  }

  /** There will be no more orders. */
  readonly end = (): void => {
    if (this.#state === "open") this.#state = "ended";
    this.#wake?.();
  };

  readonly cancel = (): void => {
    this.#state = "cancelled";
    this.#wake?.();
  };

  take(): Order[] {
    return this.#orders.splice(0);
  }

  /** Waits for an order, and says whether there is one. */
  async hasMore(): Promise<boolean> {
    if (this.#orders.length === 0 && this.#state === "open")
      await new Promise<void>((resolve) => (this.#wake = resolve));
    this.#wake = undefined;
    return this.#orders.length > 0 && !this.isCancelled;
  }
}
