/** How worlds are written to disk. Only Node's entry sets it, which keeps its built-ins out of browser bundles. */
import type { WorldStore } from "./types.js";

export type WritePiece = (bytes: Uint8Array<ArrayBuffer>, offset: number) => unknown;

export interface WorldDisk {
  folderStore(path: string): WorldStore;
  /** Replaces a file all or nothing. `spare` is an empty store beside it, which is removed afterwards. */
  replaceFile(path: string, fill: (write: WritePiece, spare: WorldStore) => Promise<void>): Promise<void>;
}

export let loadDisk: (() => Promise<WorldDisk>) | undefined;

export function useWorldDisk(load: () => Promise<WorldDisk>): void {
  loadDisk = load;
}
