/** The open asset, as tools change it and as panels hear of that. */
import type { Rect, TerrainAsset } from "terrane";
import type { Opened } from "../open/opener.js";
import { Signal } from "../signal.js";
import { AssetTerrain } from "../terrain/asset-terrain.js";

export interface Edit {
  rect: Rect;
  /** The names of the asset's parts. */
  changed: readonly string[];
}

export class Editing {
  /** Finished edits since the terrain was opened: strokes, undos, redos and work on the whole. Never in mid-stroke. */
  readonly revision = new Signal(0);
  /** The latest change, in mid-stroke too. */
  readonly edit = new Signal<Edit | undefined>(undefined);
  /** Whether the asset holds half a stroke, which may yet be cancelled. */
  stroking = false;
  #terrain: AssetTerrain | undefined;

  constructor(opened: Signal<Opened | undefined>) {
    opened.watch((now) => {
      this.#terrain = now?.terrain instanceof AssetTerrain ? now.terrain : undefined;
      this.edit.value = undefined;
      this.revision.value = 0;
    });
  }

  /** Undefined while a stream is open. */
  get terrain(): AssetTerrain | undefined {
    return this.#terrain;
  }

  /** It is edited in place. */
  get asset(): TerrainAsset | undefined {
    return this.#terrain?.asset;
  }

  /** Has a rect that was written to drawn and lit again. */
  changed(edit: Edit): void {
    this.#terrain?.object.invalidate(edit.rect);
    this.edit.value = { ...edit };
  }

  /** Ends a run of changes. */
  commit(): void {
    this.#terrain?.measure();
    this.revision.value++;
  }
}
