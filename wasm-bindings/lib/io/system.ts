/** What Node has and browsers lack. Only Node's entry sets it, which keeps its built-ins out of browser bundles. */
import type { Files } from "./files.js";

/** A worker of either platform. */
export interface Thread<Sent, Received> {
  post(message: Sent, transfer: Transferable[]): void;
  listen(onMessage: (message: Received) => void, onError: (cause: unknown) => void): void;
  /** An idle worker must not keep a program from ending. */
  setBusy?(busy: boolean): void;
  stop(): void;
}

/** How the system spells absolute paths. None of this touches the disk. */
export interface Paths {
  /** Undefined for a URL that names no local file. */
  pathOf(url: URL): string | undefined;
  /** A URL as it is, and a path as a `file:` URL. */
  locate(urlOrPath: string): URL;
  urlOf(path: string): URL;
  /** Without a separator at its end. */
  normal(path: string): string;
  join(folder: string, name: string): string;
  parent(path: string): string;
  /** The names that lead from a folder to a path; undefined if that is not inside it. */
  namesTo(folder: string, path: string): string[] | undefined;
  /** From the working directory, with `/` between folders. */
  show(path: string): string;
}

export interface System {
  disk: Files;
  paths: Paths;
  /** The files that fit an absolute glob. */
  glob(pattern: string): Promise<URL[]>;
  /** For the module, and for workers that read their own tiles. */
  readSync(file: URL | string): Uint8Array;
  /** These three work on the calling thread. The web's own go to another and back, which costs more than a tile's work. */
  sha256(content: Uint8Array | string): Uint8Array;
  gzip(bytes: Uint8Array): Uint8Array<ArrayBuffer>;
  gunzip(bytes: Uint8Array): Uint8Array<ArrayBuffer>;
  startThread<Sent, Received>(): Thread<Sent, Received>;
}

export let system: System | undefined;

export function useSystem(given: System): void {
  system = given;
}
