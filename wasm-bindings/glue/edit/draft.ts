/** The step that is being made, on an asset or a world: the core's editor, and the entries so far. */
import type { TerrainAsset } from "../asset/types.js";
import type { Stands } from "../instances/stands.js";
import type { CoreArray } from "../runtime/arrays.js";
import { call } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import { EMPTY_RECT } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { readRect } from "../runtime/values.js";
import type { Applied } from "./applied.js";
import type { Needs, Prepared } from "./brush.js";
import { flipAll, type Entry, type Replacement } from "./entries.js";
import { layerAdded } from "./fields.js";
import type { Ground } from "./ground.js";
import { MAP_NAMES } from "./maps.js";
import type { Placing, Setting } from "./placing.js";
import type { EditChange, Editor } from "./types.js";

/** Long work. It yields after each few milliseconds with how far it is, or else with something to wait for. */
export type Sweep = Generator<[done: number, total: number] | Promise<unknown>, void>;

export const SLICE_MILLISECONDS = 8;

export abstract class Draft<Own extends Ground = Ground> implements Setting {
  readonly ground: Own;
  /** Each is done. */
  entries: Entry[] = [];
  protected address = call("editor_create", []).number();

  constructor(ground: Own) {
    this.ground = ground;
  }

  /** What the history relies on. While this stays the same, every entry fits the terrain. */
  abstract get shape(): string;

  /**
   * Checks that a move of the brush can be made, and returns what makes it.
   * @param isAlone Whether the step ends with it.
   */
  abstract plan(brush: Prepared, jump: boolean, isAlone: boolean): () => void;
  /** Likewise for `write`. `values` has each of `MAP_NAMES`, or null. */
  abstract planWrite(values: (CoreArray | null)[], rect: Rect, needs: Needs): () => void;
  /** @param tool Gives the tool as it is to be used now. */
  abstract sweep(tool: () => Prepared, area: Rect, passes: number): Sweep;
  /** Replaces the fields that differ. */
  abstract set(fields: Partial<TerrainAsset>, replaces?: Replacement): void;
  /** Gives the terrain a copy of a soil terrain's bytes, or none. */
  abstract setSoil(bytes: Uint8Array | null): void;
  abstract get stands(): Stands;
  abstract targetAt(x: number, z: number): Argument[];
  /** Places, moves or removes an instance, as one entry. */
  abstract place(placing: Placing): void;
  /** Makes the work so far entries, which no later work joins. */
  abstract seal(): void;
  /** Entries that are done, each in the form that outlasts other editors' work. */
  abstract portable(entries: readonly Entry[]): Applied[];

  addLayer(layer: Parameters<Editor["addLayer"]>[0]): void {
    this.set(layerAdded(this.ground.terrain, layer));
  }

  /** The next dab begins a stroke. */
  lift(): void {
    call("editor_lift", [this.address]);
  }

  /** What the core has changed or clipped since this was last called. */
  protected changes(): EditChange | null {
    const results = call("editor_changes", [this.address]);
    const [rect, bits, [below, above]] = [readRect(results), results.number(), results.pair()];
    const changed = [...MAP_NAMES, "layers"].filter((_, bit) => bits & (1 << bit));
    const change: EditChange = { rect: bits ? rect : EMPTY_RECT, changed };
    if (below || above) change.clipped = { below, above };
    return bits || change.clipped ? change : null;
  }

  protected enter(entry: Entry): void {
    entry.flip(this.ground.terrain);
    this.entries.push(entry);
  }

  /** Takes back all but the first `kept` entries, and any work since. */
  revert(kept: number): void {
    flipAll(this.entries.slice(kept).reverse(), this.ground.terrain);
    this.entries.length = kept;
  }

  /** Gives up the entries, and is empty again. */
  finish(): Entry[] {
    this.seal();
    return this.entries.splice(0);
  }

  /** Forgets all that it has, and leaves the terrain as it is. */
  clear(): void {
    const address = call("editor_create", []).number();
    this.free();
    this.address = address;
  }

  free(): void {
    call("editor_destroy", [this.address]);
    this.entries = [];
    this.ground.news();
  }
}
