/** The promises of the loads that are under way. */
import { whenAborted } from "../../../glue/runtime/abort.js";
import type { TerraneError } from "../../../glue/runtime/error.js";
import type { TileAddress } from "../../../glue/world/types.js";
import type { Load } from "./detail.js";

interface Waiter {
  /** Its tiles that may not have come yet. */
  missing: [key: string, address: TileAddress][];
  settle(error?: TerraneError): void;
}

/** Whether a tile is in memory, or is known not to exist. */
type HasCome = (key: string, address: TileAddress) => boolean;

export class Waiters {
  readonly #hasCome: HasCome;
  readonly #byLoad = new Map<Load, Waiter>();

  constructor(hasCome: HasCome) {
    this.#hasCome = hasCome;
  }

  get loads(): Load[] {
    return [...this.#byLoad.keys()];
  }

  wait(load: Load, signal: AbortSignal, onAbort: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const stopListening = whenAborted(signal, onAbort);
      const settle = (error?: TerraneError): void => {
        stopListening();
        load.isDone = true;
        if (error) reject(error);
        else resolve();
      };
      this.#byLoad.set(load, { missing: [...load.tiles], settle });
    });
  }

  /** Does nothing to a load that has ended. */
  end(load: Load, error?: TerraneError): void {
    this.#byLoad.get(load)?.settle(error);
    this.#byLoad.delete(load);
  }

  /** Ends those whose tiles have all come. */
  endArrived(): void {
    for (const [load, { missing }] of this.#byLoad) {
      for (let last; (last = missing.at(-1)) && this.#hasCome(...last);) missing.pop();
      if (missing.length === 0) this.end(load);
    }
  }
}
