/** Reads files, and replaces them so that a failed run never damages one. */
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { TerraneError } from "terrane";

export function ioError(verb: string, path: string, cause: unknown): TerraneError {
  const { errno = 0, message } = cause as NodeJS.ErrnoException;
  return new TerraneError(
    "io_error",
    `Could not ${verb} ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`,
    { cause },
  );
}

export function readFile(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw ioError("read", path, cause);
  }
}

export function isSameFile(one: string, other: string): boolean {
  return existsSync(one) && existsSync(other) && realpathSync.native(one) === realpathSync.native(other);
}

/** A file that is written beside the one at `path`, and takes its place only on `commit`. */
export class Replacement {
  readonly #target: string;
  readonly #temporary: string;
  readonly #mode: number | undefined;
  readonly #file: number;
  #isOpen = true;

  constructor(path: string) {
    // A link stays a link, and a file keeps its permissions.
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error("it is not a regular file");
    this.#target = old ? realpathSync(path) : path;
    this.#temporary = join(dirname(this.#target), `.terrane-${randomUUID()}.tmp`);
    this.#mode = old?.mode;
    this.#file = openSync(this.#temporary, "wx", this.#mode);
  }

  write(bytes: Uint8Array, offset: number): void {
    for (let done = 0; done < bytes.length;)
      done += writeSync(this.#file, bytes, done, bytes.length - done, offset + done);
  }

  #close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    closeSync(this.#file);
  }

  commit(): void {
    fsyncSync(this.#file);
    this.#close();
    // The umask may have taken some away.
    if (this.#mode !== undefined) chmodSync(this.#temporary, this.#mode);
    renameSync(this.#temporary, this.#target);
  }

  /** After `commit`, there is nothing left to remove. */
  discard(): void {
    this.#close();
    rmSync(this.#temporary, { force: true });
  }
}

export function replaceFile(path: string, content: Uint8Array | string): void {
  let file: Replacement | undefined;
  try {
    file = new Replacement(path);
    file.write(typeof content === "string" ? Buffer.from(content) : content, 0);
    file.commit();
  } catch (cause) {
    file?.discard();
    throw ioError("write", path, cause);
  }
}
