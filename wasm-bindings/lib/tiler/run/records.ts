/** What a finished block leaves in a store: a record, its tiles' files one after another, and its root's part. */
import { labelOf } from "../../../glue/pyramid/address.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { toBytes } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { system } from "../../io/system.js";
import type { TilingOptions, TilingStore } from "./types.js";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface StoredTile extends MapTile {
  /** A digest of all that its file was made from. */
  fingerprint: string;
  offset: number;
  length: number;
  digest: string;
}

export interface BlockRecord {
  root: MapTile;
  /** A digest of all that the block was made from. */
  fingerprint: string;
  /** Which of two files holds its tiles. A block that is made again copies some of them from the other. */
  turn: number;
  /** The digest of its root's part, if a lower zoom needs one and there is ground. */
  part?: string;
  /** In the order of an archive. */
  tiles: StoredTile[];
}

const DIGEST_BYTES = 18;
const DIGEST_LENGTH = (DIGEST_BYTES * 4) / 3;

export async function digestOf(content: Uint8Array | string): Promise<string> {
  const encoded = (): Bytes =>
    typeof content === "string" ? new TextEncoder().encode(content) : (content as Bytes);
  const digest = system?.sha256(content) ?? new Uint8Array(await crypto.subtle.digest("SHA-256", encoded()));
  return btoa(String.fromCharCode(...digest.subarray(0, DIGEST_BYTES)));
}

export const fingerprintOf = (...values: unknown[]): Promise<string> => digestOf(JSON.stringify(values));

const bytesOrNone = (given: unknown, name: string): Uint8Array | undefined =>
  given == null ? undefined : toBytes(given, name);

async function readFrom(
  store: TilingStore,
  name: string,
  offset?: number,
  length?: number,
): Promise<Uint8Array | undefined> {
  return bytesOrNone(await store.read(name, offset, length), "What a store's read gives");
}

/** Writes JSON after a line with its digest, which it returns. */
export async function writeSealed(store: TilingStore, name: string, value: object): Promise<string> {
  const json = JSON.stringify(value);
  const digest = await digestOf(json);
  await store.remove(name);
  await store.append(name, new TextEncoder().encode(`${digest}\n${json}`));
  return digest;
}

/** Undefined if the file is missing or damaged. */
export async function readSealed(store: TilingStore, name: string): Promise<[unknown, string] | undefined> {
  const text = new TextDecoder().decode(await readFrom(store, name));
  const [digest, json] = [text.slice(0, DIGEST_LENGTH), text.slice(DIGEST_LENGTH + 1)];
  return digest === (await digestOf(json)) ? [JSON.parse(json), digest] : undefined;
}

export function memoryStore(): TilingStore {
  const files = new Map<string, Uint8Array[]>();
  return {
    async read(name, offset = 0, length = Infinity) {
      let at = 0;
      const pieces = files.get(name)?.flatMap((piece) => {
        at += piece.length;
        const start = offset - (at - piece.length);
        const wanted = piece.subarray(Math.max(start, 0), Math.max(start + length, 0));
        return wanted.length > 0 ? [wanted as Bytes] : [];
      });
      return pieces?.length === 1
        ? pieces[0]
        : pieces && new Uint8Array(await new Blob(pieces).arrayBuffer());
    },
    append: (name, bytes) => files.set(name, [...(files.get(name) ?? []), bytes]),
    remove: (name) => files.delete(name),
  };
}

async function through(bytes: Bytes, stream: CompressionStream | DecompressionStream): Promise<Bytes> {
  return new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer());
}

const gzipped = async (bytes: Bytes): Promise<Bytes> =>
  system?.gzip(bytes) ?? through(bytes, new CompressionStream("gzip"));
const gunzipped = async (bytes: Bytes): Promise<Bytes> =>
  system?.gunzip(bytes) ?? through(bytes, new DecompressionStream("gzip"));

const nameOf = (root: MapTile, ending: string): string => `${root.z}/${root.x}/${root.y}.${ending}`;

/** The blocks in one store. */
export class Shelf {
  readonly store: TilingStore;
  readonly #published: ((tile: MapTile) => ReturnType<NonNullable<TilingOptions["published"]>>) | undefined;
  readonly #packs: boolean;

  /** @param given Undefined for a run that keeps nothing. */
  constructor(
    given: TilingStore | undefined,
    published?: (tile: MapTile) => ReturnType<NonNullable<TilingOptions["published"]>>,
  ) {
    this.store = given ?? memoryStore();
    this.#packs = given !== undefined;
    this.#published = published;
  }

  /** With the digest of its file. */
  async find(root: MapTile): Promise<[BlockRecord, string] | undefined> {
    return (await readSealed(this.store, nameOf(root, "block"))) as [BlockRecord, string] | undefined;
  }

  async record(root: MapTile): Promise<BlockRecord> {
    return (await this.find(root))?.[0] ?? this.lost(`The record of block ${labelOf(root)}`);
  }

  lost(what: string): never {
    throw new TerraneError("io_error", `${what} is missing or damaged.`, { file: this.store.name });
  }

  /** Undefined unless it is still as it was made, here or where it was published. */
  async file({ root, turn }: BlockRecord, stored: StoredTile): Promise<Bytes | undefined> {
    const { z, x, y, offset, length, digest } = stored;
    const own = await readFrom(this.store, nameOf(root, `${turn}.tiles`), offset, length);
    if (own && (await digestOf(own)) === digest) return own as Bytes;
    const published = bytesOrNone(await this.#published?.({ z, x, y }), "What published gives");
    return published && (await digestOf(published)) === digest ? (published as Bytes) : undefined;
  }

  async #storedPart({ root, part }: BlockRecord): Promise<Bytes | undefined> {
    const bytes = await readFrom(this.store, nameOf(root, "part"));
    return bytes && (await digestOf(bytes)) === part ? (bytes as Bytes) : undefined;
  }

  /** A copy of its own. */
  async part(record: BlockRecord): Promise<Bytes> {
    const bytes = (await this.#storedPart(record)) ?? this.lost(`A file of block ${labelOf(record.root)}`);
    return this.#packs ? gunzipped(bytes) : bytes.slice();
  }

  /** Whether all that the record names can still be had. */
  async isWhole(record: BlockRecord): Promise<boolean> {
    for (const tile of record.tiles) if (!(await this.file(record, tile))) return false;
    return record.part === undefined || (await this.#storedPart(record)) !== undefined;
  }

  /** Tiles go to the store as they are made. Until `close`, the old record still stands. */
  open(root: MapTile, old: BlockRecord | undefined): OpenBlock {
    const { store } = this;
    const turn = old?.turn === 0 ? 1 : 0;
    const tiles: StoredTile[] = [];
    let end = 0;
    let written: Promise<unknown> | undefined;
    return {
      async add(tile, fingerprint, file) {
        const [name, digest] = [nameOf(root, `${turn}.tiles`), await digestOf(file)];
        tiles.push({ ...tile, fingerprint, offset: end, length: file.length, digest });
        end += file.length;
        written ??= Promise.resolve(store.remove(name));
        await (written = written.then(() => store.append(name, file)));
      },
      close: async (fingerprint, part, rankOf) => {
        const packed = part && this.#packs ? await gzipped(part) : part;
        await store.remove(nameOf(root, "part"));
        if (packed) await store.append(nameOf(root, "part"), packed);
        tiles.sort((a, b) => rankOf(a) - rankOf(b));
        const record = { root, fingerprint, turn, part: packed && (await digestOf(packed)), tiles };
        await writeSealed(store, nameOf(root, "block"), record);
        await store.remove(nameOf(root, `${1 - turn}.tiles`));
        return record;
      },
    };
  }
}

export interface OpenBlock {
  add(tile: MapTile, fingerprint: string, file: Bytes): Promise<void>;
  close(
    fingerprint: string,
    part: Bytes | undefined,
    rankOf: (tile: MapTile) => number,
  ): Promise<BlockRecord>;
}
