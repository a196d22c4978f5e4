/**
 * Where a world's files are kept. A key is a relative path such as `manifest.bin`. Any method may be synchronous. Bytes must not be
 * changed once they have been given or taken.
 */
export interface WorldStore {
  /** Gives nothing if there is no such key. */
  read(
    key: string,
    signal?: AbortSignal,
  ): Promise<Uint8Array | null | undefined> | Uint8Array | null | undefined;
  /** Whatever happens, the key must afterwards have all of its old bytes or all of the new. */
  write(key: string, bytes: Uint8Array): unknown;
  /** A key that is not there is no error. */
  remove(key: string): unknown;
  /** Every key. With it, the next save removes the files that a killed one left. */
  list?(): Promise<Iterable<string>> | Iterable<string>;
  /** Makes all earlier writes durable, if they are not yet. It is called before and after the manifest is written. */
  flush?(): unknown;
  /** Runs a save while no other program saves there. Without it, two that end at the same moment may miss each other. */
  exclusive?<T>(save: () => Promise<T>): Promise<T>;
  /** For messages. Stores with the same name are taken to be the same place. */
  readonly name?: string;
}
