/** What an open world's tiles share, and its file. The textures may make that large, so it is packed only to be saved. */
import { standInOf, withImages } from "../../glue/asset/images.js";
import { areEqual } from "../../glue/runtime/arrays.js";
import { encodeShared, type HashedFile } from "../../glue/world/files.js";
import type { WorldManifest, WorldShared } from "../../glue/world/types.js";

/** The hash of the file with a stand-in for each image. */
const outlineOf = (shared: WorldShared): string => encodeShared(withImages(shared, standInOf)).hash;

export class SharedFile {
  #fields: WorldShared;
  #file: HashedFile | undefined;
  #outline: string | undefined;
  /** By their outlines, the hashes of the files that it has had. So an undo leads back to the one that is saved. */
  readonly #hashes = new Map<string, string>();

  constructor(fields: WorldShared, file: HashedFile) {
    [this.#fields, this.#file] = [fields, file];
  }

  get fields(): WorldShared {
    return this.#fields;
  }

  /** What could not be saved is refused now. */
  replace(fields: WorldShared): void {
    const outline = outlineOf(fields);
    if (this.#file) this.#hashes.set(this.#outline ?? outlineOf(this.#fields), this.#file.hash);
    [this.#fields, this.#file, this.#outline] = [fields, undefined, outline];
  }

  /** They are in the manifest, so the file stays as it is. */
  setMoves(instanceMoves: Uint8Array | undefined): void {
    this.#fields = { ...this.#fields, instanceMoves };
  }

  /** Whether a manifest and the file that it names have these fields. */
  isSavedIn({ shared, instanceMoves }: WorldManifest): boolean {
    const hash = this.#file?.hash ?? this.#hashes.get((this.#outline ??= outlineOf(this.#fields)));
    return hash === shared && areEqual(instanceMoves ?? [], this.#fields.instanceMoves ?? []);
  }

  pack(): HashedFile {
    return (this.#file ??= encodeShared(this.#fields));
  }
}
