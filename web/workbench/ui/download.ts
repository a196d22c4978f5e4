import { element } from "./dom.js";

/** Milliseconds for which a download may still be reading its file. */
const DOWNLOAD_TIME = 600_000;

export function download(name: string, file: Blob | Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, DOWNLOAD_TIME);
}
