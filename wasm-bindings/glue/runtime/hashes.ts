import { call } from "./call.js";

export const crcOf = (bytes: Uint8Array): number => call("bytes_checksum", [bytes, true]).number();

/** FNV-1a over bytes, or over a text's UTF-8. */
export const hashOf = (value: Uint8Array | string): number => call("bytes_checksum", [value, false]).number();
