/** What an open world's tiles share, and its file. The textures may make that large, so it is packed only to be saved. */
import { standInOf, withImages } from "../../glue/asset/images.js";
import { encodeShared, type HashedFile } from "../../glue/world/files.js";
import type { WorldShared } from "../../glue/world/types.js";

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

  /** @param isChecked Whether to refuse now what could not be saved. */
  replace(fields: WorldShared, isChecked: boolean): void {
    const outline = isChecked ? outlineOf(fields) : undefined;
    if (this.#file) this.#hashes.set(this.#outline ?? outlineOf(this.#fields), this.#file.hash);
    [this.#fields, this.#file, this.#outline] = [fields, undefined, outline];
  }

  /** Undefined for fields that have never been in a file. */
  get hash(): string | undefined {
    return this.#file?.hash ?? this.#hashes.get((this.#outline ??= outlineOf(this.#fields)));
  }

  pack(): HashedFile {
    return (this.#file ??= encodeShared(this.#fields));
  }
}
