/** Storage that a stream has taken back, to build other meshes in. */
import type { CoreArray } from "../../glue/runtime/arrays.js";

export class Spares {
  /** By their length in bytes. The length that was given longest ago comes first. */
  readonly #buffers = new Map<number, ArrayBuffer[]>();
  readonly #mostBytes: number;
  #bytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  give(array: CoreArray | undefined): void {
    const bytes = array?.byteLength;
    // The user may have transferred it.
    if (!bytes) return;
    const alike = this.#buffers.get(bytes) ?? [];
    this.#buffers.delete(bytes);
    this.#buffers.set(bytes, alike);
    alike.push(array.buffer as ArrayBuffer);
    this.#bytes += bytes;
    if (this.#bytes <= this.#mostBytes) return;
    for (const length of this.#buffers.keys()) while (this.#bytes > this.#mostBytes && this.#take(length));
  }

  #take(bytes: number): ArrayBuffer | undefined {
    const alike = this.#buffers.get(bytes);
    const buffer = alike?.pop();
    if (alike?.length === 0) this.#buffers.delete(bytes);
    if (buffer) this.#bytes -= bytes;
    return buffer?.byteLength === bytes ? buffer : undefined;
  }

  /** Its contents are whatever it last held. */
  floats(length: number): Float32Array | undefined {
    const buffer = this.#take(length * Float32Array.BYTES_PER_ELEMENT);
    return buffer && new Float32Array(buffer);
  }

  copyOf<T extends CoreArray>(array: T): T {
    const buffer = this.#take(array.byteLength);
    if (!buffer) return array.slice() as T;
    const copy = new (array.constructor as new (buffer: ArrayBuffer) => T)(buffer);
    copy.set(array);
    return copy;
  }

  clear(): void {
    this.#buffers.clear();
    this.#bytes = 0;
  }
}
