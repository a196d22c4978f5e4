/** Stores an asset's arrays in pieces, of which a save writes those that have changed. */
import type { TerrainAsset } from "terrane";
import type { Edit } from "../../tools/editing.js";
import type { Origin } from "../opener.js";
import {
  bytesOf,
  PIECE_BYTES,
  pieceCount,
  takeApart,
  versionFor,
  type Arrays,
  type AssetRecord,
} from "./record.js";
import { Saver, type Claimed } from "./saver.js";
import { answerOf, piecesOf, transact, type Stores } from "./store.js";
import { UnsavedPieces, type Piece } from "./unsaved.js";

/** Written in one task of the page, so that strokes and frames get their turns in between. */
const BYTES_A_TASK = 4 * PIECE_BYTES;

export class AssetSaver extends Saver {
  readonly content: TerrainAsset;
  #unsaved: UnsavedPieces;

  constructor(asset: TerrainAsset, name: string, origin: Origin | undefined, claimed?: Claimed) {
    super(name, origin, claimed);
    const { pieceBytes } = (claimed?.record ?? {}) as Partial<AssetRecord>;
    this.content = asset;
    this.#unsaved = new UnsavedPieces(asset, pieceBytes === PIECE_BYTES);
  }

  protected override note(edit: Edit): void {
    this.#unsaved.touch(edit);
  }

  protected override startAfresh(): void {
    this.#unsaved = new UnsavedPieces(this.content, false);
  }

  protected async write(): Promise<void> {
    const taken: Piece[] = [];
    try {
      await transact("readwrite", (stores) => this.#write(stores, taken));
    } catch (error) {
      for (const piece of taken) this.#unsaved.add(piece);
      throw error;
    }
  }

  /** A piece that is edited meanwhile is written again, so what is committed is the asset as it was at one moment. */
  async #write(stores: Stores, taken: Piece[]): Promise<void> {
    const { id } = this;
    await this.checkRecord(stores);
    for (let pieces; (pieces = this.#unsaved.take(BYTES_A_TASK)).length > 0;) {
      taken.push(...pieces);
      const requests = pieces.map(({ path, index, array }) => {
        const { buffer } = bytesOf(array).slice(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
        return answerOf(stores.pieces.put(buffer, [id, path, index]));
      });
      await Promise.all(requests);
    }
    const { stubbed, arrays } = takeApart(this.content);
    this.takeEdits();
    stores.works.put({
      ...this.head,
      version: versionFor(this.content),
      bytes: [...arrays.values()].reduce((sum, { byteLength }) => sum + byteLength, 0),
      isSeaStated: true,
      pieceBytes: PIECE_BYTES,
      asset: stubbed,
    } satisfies AssetRecord);
    await dropLeftovers(stores.pieces, id, arrays);
  }
}

/** Deletes the pieces of arrays that have shrunk or gone. */
async function dropLeftovers(pieces: IDBObjectStore, id: string, arrays: Arrays): Promise<void> {
  for (const key of await answerOf(pieces.getAllKeys(piecesOf(id)))) {
    const [, path, index] = key as [string, string, number];
    const array = arrays.get(path);
    if (!array || index >= pieceCount(array)) pieces.delete(key);
  }
}
