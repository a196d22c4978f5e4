/** Reads files, and replaces them so that a failed run never damages one. */
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { redactUrl, TerraneError } from "terrane";
import type { Guard } from "./guard.js";
import { cleaningUp, pause } from "./signals.js";

export function ioError(verb: string, path: string, cause: unknown): TerraneError {
  const { errno = 0, message } = cause as NodeJS.ErrnoException;
  return new TerraneError(
    "io_error",
    `Could not ${verb} ${redactUrl(path)}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`,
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

/** A file of any length. Each piece lasts until the next is asked for. */
export function* piecesOf(path: string): Generator<Uint8Array> {
  const piece = Buffer.allocUnsafe(2 ** 18);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    for (let length; (length = readSync(file, piece)) > 0;) yield piece.subarray(0, length);
  } catch (cause) {
    throw ioError("read", path, cause);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The first bytes of a regular file, and none of any other. */
export function readStart(path: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  let file: number | undefined;
  try {
    return start.subarray(0, statSync(path).isFile() ? readSync((file = openSync(path, "r")), start) : 0);
  } catch (cause) {
    throw ioError("read", path, cause);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function bytesOf(content: Uint8Array | string): Uint8Array {
  return typeof content === "string" ? Buffer.from(content) : content;
}

/** A file that is written beside the one at `path`, and takes its place only on `commit`. */
class Replacement {
  readonly #target: string;
  readonly #temporary: string;
  readonly #mode: number | undefined;
  readonly #file: number;
  #isOpen = true;

  constructor(path: string, folder?: string) {
    // A link stays a link, and a file keeps its permissions.
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error("it is not a regular file");
    this.#target = old ? realpathSync(path) : path;
    this.#temporary = join(folder ?? dirname(this.#target), `.terrane-${randomUUID()}.tmp`);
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

  /** Nothing more can be written after it. */
  finish(): void {
    if (this.#isOpen) fsyncSync(this.#file);
    this.#close();
  }

  commit(): void {
    this.finish();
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

/** For a caller that has asked the guard, and is within `cleaningUp`. */
export function replaceFile(path: string, content: Uint8Array | string): void {
  let file: Replacement | undefined;
  try {
    file = new Replacement(path);
    file.write(bytesOf(content), 0);
    file.commit();
  } catch (cause) {
    file?.discard();
    throw ioError("write", path, cause);
  }
}

export type Write = (bytes: Uint8Array, offset: number) => Promise<void>;

export interface OutputFile {
  path: string;
  /** A function is for a file that is made in pieces. */
  content: Uint8Array | string | ((write: Write) => Promise<void>);
  /** Where it lies until it is whole, on the same file system. Default: beside it. */
  temporaryFolder?: string;
}

/**
 * Writes a command's files. None takes its place before all are whole, and an interrupted run leaves nothing behind.
 * @param obsolete Files to remove once they all have.
 */
export async function writeFiles(
  guard: Guard,
  outputs: readonly OutputFile[],
  obsolete: readonly string[] = [],
): Promise<void> {
  guard.check([...outputs.map(({ path }) => path), ...obsolete]);
  const files = new Map<string, Replacement>();
  let current = "";
  async function writeAll(): Promise<void> {
    for (const { path, content, temporaryFolder } of outputs) {
      const file = new Replacement((current = path), temporaryFolder);
      files.set(path, file);
      const write: Write = (bytes, offset) => {
        file.write(bytes, offset);
        return pause();
      };
      await (typeof content === "function" ? content(write) : write(bytesOf(content), 0));
      // There may be more tiles than a process may have open files.
      file.finish();
    }
    for (const [path, file] of files) {
      current = path;
      file.commit();
    }
    for (const path of obsolete) rmSync((current = path), { force: true });
  }
  try {
    await cleaningUp(writeAll, () => {
      for (const file of files.values()) file.discard();
    });
  } catch (cause) {
    throw cause instanceof TerraneError ? cause : ioError("write", current, cause);
  }
}
