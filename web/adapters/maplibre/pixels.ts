/** Hillshade and 3D terrain are two sources that ask for the same tiles, and a reload asks for them all again. */
import type { MapTile, MapTiler } from "terrane";

const KEPT_BYTES = 64 * 2 ** 20;

interface Entry {
  tile: MapTile;
  pixels: Promise<Uint8Array<ArrayBuffer>>;
  work: AbortController;
  waiting: number;
  isDone: boolean;
}

export const keyOf = ({ z, x, y }: MapTile): string => `${z}/${x}/${y}`;

export class PixelCache {
  readonly #tiler: MapTiler;
  /** The least recently used come first. */
  readonly #entries = new Map<string, Entry>();

  constructor(tiler: MapTiler) {
    this.#tiler = tiler;
  }

  #start(tile: MapTile): Entry {
    const work = new AbortController();
    return {
      tile,
      pixels: this.#tiler.pixels(tile, { signal: work.signal }),
      work,
      waiting: 0,
      isDone: false,
    };
  }

  /** Rejects with the signal's own reason, by which MapLibre knows an abort. The work ends when nobody waits for it. */
  async get(tile: MapTile, signal: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
    signal.throwIfAborted();
    const key = keyOf(tile);
    const entry = this.#entries.get(key) ?? this.#start(tile);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    const listening = new AbortController();
    entry.waiting++;
    try {
      const pixels = await new Promise<Uint8Array<ArrayBuffer>>((resolve, reject) => {
        const stop = (): void => {
          reject(signal.reason as Error);
        };
        signal.addEventListener("abort", stop, { signal: listening.signal });
        entry.pixels.then(resolve, reject);
      });
      entry.isDone = true;
      for (const old of this.#entries.keys())
        if (this.#entries.size * pixels.length > KEPT_BYTES) this.#entries.delete(old);
      return pixels;
    } finally {
      listening.abort();
      if (--entry.waiting === 0 && !entry.isDone) {
        entry.work.abort();
        if (this.#entries.get(key) === entry) this.#entries.delete(key);
      }
    }
  }

  forget(isStale: (tile: MapTile) => boolean): void {
    for (const [key, { tile }] of this.#entries) if (isStale(tile)) this.#entries.delete(key);
  }
}
