/** A sheet's file, read in ranges. It keeps nothing of the file but in the cache. */
import { nextTask } from "../../../glue/runtime/tasks.js";
import type { Fetcher } from "../../io/fetcher.js";
import type { ByteRange, Download } from "../../io/files.js";
import { joined } from "../../io/joined.js";
import { fetchRange, RangedFile } from "../../io/ranged-file.js";
import type { RasterFile } from "../cells.js";
import type { Cache } from "./cache.js";

/** Headers and tables are read in pages. The first holds those of most cloud-optimised GeoTIFFs. */
const PAGE_BYTES = 16384;
/** What is kept of a file's start, to tell it from another where its server gives no validator. */
const SIGNATURE_BYTES = 64;
/** Ranges that lie closer than this share a request, up to a length. */
const WIDEST_GAP = 16384;
const LONGEST_REQUEST = 8 << 20;

interface Wanted extends ByteRange {
  settle: (bytes: Promise<Uint8Array>) => void;
}

export class SheetFile implements RasterFile {
  readonly length: number;
  /** Changes when the file does. */
  readonly version: string;
  readonly #fetcher: Fetcher;
  readonly #cache: Cache;
  readonly #key: string;
  /** A URL object takes several times the memory. */
  readonly #href: string;
  readonly #signature: Omit<Download, "url">;
  #wanted: Map<AbortSignal, Wanted[]> | undefined;

  /** @returns The file, and its first bytes. */
  static async open(
    fetcher: Fetcher,
    url: URL,
    cache: Cache,
    signal: AbortSignal,
  ): Promise<[SheetFile, Uint8Array]> {
    const start = await fetchRange(fetcher, url, { offset: 0, length: PAGE_BYTES }, signal);
    return [new SheetFile(fetcher, url, cache, start), start.bytes.subarray(0, PAGE_BYTES)];
  }

  constructor(fetcher: Fetcher, url: URL, cache: Cache, start: Download) {
    const { bytes, partial, version } = start;
    [this.#fetcher, this.#href, this.#cache, this.#key] = [fetcher, url.href, cache, cache.prefix()];
    this.length = partial && bytes.length >= PAGE_BYTES ? (version?.size ?? Infinity) : bytes.length;
    this.version = `${this.length} ${version?.tag ?? version?.hint ?? ""}`;
    this.#signature = {
      version,
      partial: true,
      bytes: new Uint8Array(bytes.subarray(0, SIGNATURE_BYTES)),
    };
    if (partial) cache.keep(`${this.#key}0`, bytes, bytes.buffer.byteLength);
    else cache.keep(`${this.#key}whole`, new RangedFile(fetcher, url, start), bytes.length);
  }

  /** Rejects with `Replaced`. */
  async #fetch({ offset, length }: ByteRange, signal: AbortSignal): Promise<Uint8Array> {
    const [key, url] = [`${this.#key}whole`, new URL(this.#href)];
    const file =
      (this.#cache.find(key) as RangedFile | undefined) ??
      new RangedFile(this.#fetcher, url, { ...this.#signature, url });
    file.onWhole = () => {
      this.#cache.keep(key, file, this.length);
    };
    length = Math.max(Math.min(length, this.length - offset), 0);
    if (length === 0) return new Uint8Array();
    if (offset > 0) return file.read({ offset, length }, signal);
    // Asked for its start, it would give the signature alone.
    const rest = await file.read({ offset: 1, length: length - 1 }, signal);
    const bytes = new Uint8Array(rest.length + 1);
    bytes.set(this.#signature.bytes.subarray(0, 1));
    bytes.set(rest, 1);
    return bytes;
  }

  /** Rejects with `Replaced` unless it is still the file that was opened. */
  async check(signal: AbortSignal): Promise<void> {
    await this.#fetch({ offset: SIGNATURE_BYTES, length: 1 }, signal);
  }

  async whole(signal: AbortSignal): Promise<Uint8Array> {
    const { bytes } = await this.#fetcher.fetch(new URL(this.#href), signal);
    await this.check(signal);
    return bytes;
  }

  read(range: ByteRange, signal: AbortSignal): Promise<Uint8Array> {
    if (!this.#wanted) {
      void nextTask().then(() => {
        for (const [own, wanted] of this.#wanted ?? []) this.#request(wanted, own);
        this.#wanted = undefined;
      });
    }
    const all = (this.#wanted ??= new Map<AbortSignal, Wanted[]>());
    const wanted = all.get(signal) ?? [];
    all.set(signal, wanted);
    return new Promise((settle) => wanted.push({ ...range, settle }));
  }

  #request(wanted: Wanted[], signal: AbortSignal): void {
    const runs: { start: number; end: number; parts: Wanted[] }[] = [];
    for (const part of wanted.sort((a, b) => a.offset - b.offset)) {
      const [run, end] = [runs.at(-1), part.offset + part.length];
      if (run && part.offset - run.end <= WIDEST_GAP && end - run.start <= LONGEST_REQUEST) {
        run.end = Math.max(run.end, end);
        run.parts.push(part);
      } else {
        runs.push({ start: part.offset, end, parts: [part] });
      }
    }
    for (const { start, end, parts } of runs) {
      const fetching = this.#fetch({ offset: start, length: end - start }, signal);
      for (const { offset, length, settle } of parts)
        settle(fetching.then((bytes) => bytes.subarray(offset - start, offset - start + length)));
    }
  }

  async peek({ offset, length }: ByteRange, signal: AbortSignal): Promise<Uint8Array> {
    const first = Math.floor(offset / PAGE_BYTES);
    const skipped = offset - first * PAGE_BYTES;
    const pages = await Promise.all(
      Array.from({ length: Math.ceil((skipped + length) / PAGE_BYTES) || 1 }, (_, i) =>
        this.#cache.get(`${this.#key}${first + i}`, signal, async () => {
          // A copy, as the cache would otherwise hold on to all that came with it.
          return new Uint8Array(
            await this.read({ offset: (first + i) * PAGE_BYTES, length: PAGE_BYTES }, signal),
          );
        }),
      ),
    );
    return joined(pages).subarray(skipped, skipped + length);
  }
}
