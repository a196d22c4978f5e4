/** The open asset, as tools change it and as panels hear of that. */
import { createEditor, type Editor, type Rect, type TerrainAsset } from "terrane";
import { Signal, type ReadonlySignal } from "../ui/signal.js";
import { AssetTerrain } from "../scene/terrain/asset-terrain.js";
import type { Terrain } from "../scene/terrain/terrain.js";

export interface Edit {
  rect: Rect;
  /** The names of the asset's parts. */
  changed: readonly string[];
}

/** The parts that say where the samples are. */
export const LAYOUT = ["resolution", "resolutionZ", "size", "sizeZ", "origin", "base", "height"];

export function touches({ changed }: Edit, parts: readonly string[]): boolean {
  return changed.some((part) => parts.includes(part));
}

export class Editing {
  /** Finished edits since the terrain was opened: strokes, undos, redos and work on the whole. Never in mid-stroke. */
  readonly revision = new Signal(0);
  /** The latest change, in mid-stroke too. */
  readonly edit = new Signal<Edit | undefined>(undefined);
  /** The asset, after it is opened and after each finished edit. */
  readonly settled = new Signal<{ asset: TerrainAsset; isNew: boolean } | undefined>(undefined);
  /** Whether a step has been too large for the history, since the user last dismissed that. */
  readonly irreversible = new Signal(false);
  #terrain: AssetTerrain | undefined;
  #editor: Editor | undefined;

  constructor(opened: ReadonlySignal<{ terrain: Terrain } | undefined>) {
    opened.watch((now) => {
      this.#editor?.dispose();
      this.#terrain = now?.terrain instanceof AssetTerrain ? now.terrain : undefined;
      this.#editor = this.edit.value = undefined;
      this.irreversible.value = false;
      this.revision.value = 0;
      this.settled.value = this.asset && { asset: this.asset, isNew: true };
    });
  }

  /** Undefined while a stream is open. */
  get terrain(): AssetTerrain | undefined {
    return this.#terrain;
  }

  /** The open asset, which is edited in place. */
  get asset(): TerrainAsset | undefined {
    return this.#terrain?.asset;
  }

  /** What it changes is drawn, lit and saved without more ado. It is made on first use. */
  get editor(): Editor | undefined {
    if (this.#editor || !this.asset) return this.#editor;
    this.#editor = createEditor(this.asset);
    this.#editor.subscribe((change, cause) => {
      if (cause !== "end") this.edit.value = { ...change };
      if (cause === "stroke") return;
      if (change.undoable === false) this.irreversible.value = true;
      this.#terrain?.measure();
      this.revision.value++;
      this.settled.value = this.asset && { asset: this.asset, isNew: false };
    });
    return this.#editor;
  }

  /** The editor, if it has been used. */
  get history(): Editor | undefined {
    return this.#editor;
  }

  /** All of the work, or none of it. Says whether that changed anything. */
  step(label: string, work: (editor: Editor) => void): boolean {
    const { editor } = this;
    if (!editor) return false;
    editor.begin(label);
    try {
      work(editor);
      return editor.end() !== null;
    } catch (error) {
      editor.cancel();
      throw error;
    }
  }
}
