/** The open asset or world, as tools change it and as panels hear of that. */
import type { Rect, TerrainAsset, World } from "terrane";
import { Signal, type ReadonlySignal } from "../ui/signal.js";
import { AssetTerrain } from "../scene/terrain/asset-terrain.js";
import {
  isEditable,
  type EditableTerrain,
  type Outline,
  type Terrain,
  type TerrainEditor,
} from "../scene/terrain/terrain.js";
import { WorldTerrain } from "../scene/terrain/world-terrain.js";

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
  /** The terrain, after it is opened and after each finished edit. */
  readonly settled = new Signal<{ outline: Outline; isNew: boolean } | undefined>(undefined);
  /** Whether a step has been too large for the history, since the user last dismissed that. */
  readonly irreversible = new Signal(false);
  #terrain: EditableTerrain | undefined;
  #editor: TerrainEditor | undefined;

  constructor(opened: ReadonlySignal<{ terrain: Terrain } | undefined>) {
    opened.watch((now) => {
      // A stroke that was waiting for its ground must not be saved as it is.
      if (this.world) this.#editor?.cancel();
      this.#editor?.dispose();
      this.#terrain = isEditable(now?.terrain) ? now.terrain : undefined;
      this.#editor = this.edit.value = undefined;
      this.irreversible.value = false;
      this.revision.value = 0;
      this.settled.value = this.outline && { outline: this.outline, isNew: true };
    });
  }

  /** Undefined while a tile set or a pyramid is open. */
  get terrain(): EditableTerrain | undefined {
    return this.#terrain;
  }

  /** The open asset, which is edited in place. */
  get asset(): TerrainAsset | undefined {
    return this.#terrain instanceof AssetTerrain ? this.#terrain.asset : undefined;
  }

  get world(): World | undefined {
    return this.#terrain instanceof WorldTerrain ? this.#terrain.ground : undefined;
  }

  get outline(): Outline | undefined {
    return this.#terrain?.outline;
  }

  /** What it changes is drawn, lit and saved without more ado. It is made on first use. */
  get editor(): TerrainEditor | undefined {
    if (this.#editor || !this.#terrain) return this.#editor;
    this.#editor = this.#terrain.createEditor();
    this.#editor.subscribe((change, cause) => {
      if (cause !== "end") this.edit.value = { ...change };
      if (cause === "stroke") return;
      if (change.undoable === false) this.irreversible.value = true;
      this.#terrain?.measure();
      this.revision.value++;
      this.settled.value = this.outline && { outline: this.outline, isNew: false };
    });
    return this.#editor;
  }

  /** The editor, if it has been used. */
  get history(): TerrainEditor | undefined {
    return this.#editor;
  }

  /** Runs work on the whole terrain. No save of a world overlaps it. */
  sweep<T>(work: () => Promise<T>): Promise<T> {
    return this.#terrain instanceof WorldTerrain ? this.#terrain.held.inTurn(work) : work();
  }

  /** All of the work, or none of it. Says whether that changed anything. */
  step(label: string, work: (editor: TerrainEditor) => void): boolean {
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
