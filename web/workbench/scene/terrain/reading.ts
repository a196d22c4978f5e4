/** Something that is read again whenever it is outdated, one read at a time. */
export class Reading<T> {
  readonly #read: () => Promise<T>;
  readonly #take: (value: T) => unknown;
  #last: Promise<unknown> = Promise.resolve();
  /** The read that has yet to begin, which serves all who ask meanwhile. */
  #next: Promise<unknown> | undefined;

  constructor(read: () => Promise<T>, take: (value: T) => unknown) {
    this.#read = read;
    this.#take = take;
  }

  /** Resolves once a read that began after this call has been taken. */
  ask(): Promise<unknown> {
    const begin = async (): Promise<unknown> => {
      this.#next = undefined;
      return this.#take(await this.#read());
    };
    return (this.#last = this.#next ??= this.#last.then(begin, begin));
  }
}
