/** The editor: strokes, steps and listeners. */
import { isEmptyRect } from "../field.js";
import { textOf } from "../instances/ids.js";
import type { InstanceFields } from "../instances/types.js";
import { aborted } from "../runtime/abort.js";
import {
  callback,
  finite,
  flag,
  integer,
  knownOptions,
  object,
  optionalArray,
  refuse,
  text,
  toBytes,
} from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import { Events } from "../runtime/events.js";
import { Disposable, Lifetime } from "../runtime/handle.js";
import { EMPTY_RECT, overlapOf, widened } from "../runtime/rects.js";
import { nextTask } from "../runtime/tasks.js";
import type { Bytes } from "../runtime/types.js";
import { rectArgs } from "../runtime/values.js";
import { MAP_SHAPES } from "../world/maps.js";
import { biomeNamesOf, prepare, type Prepared } from "./brush.js";
import { replayed, sum } from "./changes.js";
import type { Draft, Sweep } from "./draft.js";
import { Exchange } from "./exchange.js";
import { layerChanged } from "./fields.js";
import type { Kinship } from "./kinship.js";
import { MAP_NAMES } from "./maps.js";
import { movement, placement, removal, type Placing } from "./placing.js";
import type {
  ApplyAllOptions,
  Brush,
  EditCause,
  EditChange,
  EditListener,
  Editor,
  EditorOptions,
  EditPatch,
  Tool,
} from "./types.js";

const HELD_DABS_A_SECOND = 20;
/** A longer wait, as in a hidden tab, counts as this many seconds. */
const LONGEST_HOLD = 10;

/** The step that is open. */
interface Stroke {
  label: string | undefined;
  change: EditChange | null;
  /** The last tool or method. Work in place is sealed whenever it changes. */
  kind?: string;
  /** How many entries there were when that began. */
  mark: number;
  brush?: () => Prepared;
  /** Dabs that `hold` owes. */
  held: number;
}

type Watching = Pick<ApplyAllOptions, "signal" | "onProgress">;

/** How whatever follows the terrain is told, before listeners are. */
interface Followers {
  /** Of each change. */
  publish?(change: EditChange): void;
  /** That a method has done its work. */
  settle?(): void;
}

/** All that editors of assets and of worlds have in common. */
export abstract class BaseEditor<Own extends Draft> extends Disposable {
  readonly terrainId: string;
  readonly #draft: Lifetime<Own>;
  readonly #exchange: Exchange;
  readonly #followers: Followers;
  readonly #events = new Events<{ change: [EditChange, EditCause] }>(["change"]);
  #stroke: Stroke | undefined;
  /** Takes back the running `applyAll`. */
  #stop: (() => void) | undefined;
  #shape: string;
  /** Counts the patches that were applied. */
  #patches = 0;

  constructor(options: EditorOptions, followers: Followers, start: (terrainId?: string) => [Own, Kinship]) {
    super();
    const { maxHistoryBytes = 256 * 2 ** 20, terrainId } = knownOptions(options, [
      "maxHistoryBytes",
      "terrainId",
    ]);
    if (typeof maxHistoryBytes !== "number" || !(maxHistoryBytes >= 0))
      refuse(maxHistoryBytes, "maxHistoryBytes", "0 or more");
    if (terrainId !== undefined && !/^[0-9a-f]{16}$/.test(text(terrainId, "terrainId")))
      refuse(terrainId, "terrainId", "another editor's terrainId");
    const [draft, kinship] = start(terrainId);
    this.terrainId = kinship.id;
    this.#draft = new Lifetime("editor", draft);
    this.#shape = draft.shape;
    this.#followers = followers;
    this.#exchange = new Exchange(draft, kinship, maxHistoryBytes);
  }

  // These two are for subclasses. They are static, so that an editor has no methods but its documented ones.

  protected static replace<Own extends Draft>(
    editor: BaseEditor<Own>,
    label: string,
    work: (draft: Own) => void,
  ): EditChange | null {
    return editor.#replace(label, work);
  }

  protected static sweep<Own extends Draft>(
    editor: BaseEditor<Own>,
    label: string,
    watching: Watching,
    start: (draft: Own) => Sweep,
  ): Promise<EditChange | null> {
    return editor.#sweep(label, watching, start);
  }

  get canUndo(): boolean {
    return this.undoLabel !== null;
  }

  get canRedo(): boolean {
    return this.redoLabel !== null;
  }

  get undoLabel(): string | null {
    return this.#exchange.history.undo.at(-1)?.label ?? null;
  }

  get redoLabel(): string | null {
    return this.#exchange.history.redo.at(-1)?.label ?? null;
  }

  get historyBytes(): number {
    return this.#exchange.history.bytes;
  }

  get busy(): boolean {
    return this.#stop !== undefined;
  }

  /** The draft, once it is certain that its records fit the asset. */
  #fitting(): Own {
    const draft = this.#draft.resource;
    if (this.#shape === draft.shape) return draft;
    if (this.#stroke?.change ?? (this.busy || this.canUndo || this.canRedo)) {
      throw new TerraneError(
        "editor_stale",
        "The asset's grid, maps or layers were changed outside the editor, so its history no longer fits. " +
          "Call clearHistory(), or make such changes with set().",
      );
    }
    draft.clear();
    this.#exchange.clear(false);
    return draft;
  }

  /** Runs what a method does. Listeners hear of it afterwards, even if it fails. */
  #perform<T>(work: (draft: Own) => T, whileBusy = false): T {
    if (this.busy && !whileBusy)
      throw new TerraneError("editor_busy", "applyAll is still running. Await it, or call cancel().");
    const draft = this.#fitting();
    try {
      return work(draft);
    } finally {
      this.#shape = draft.shape;
      this.#followers.settle?.();
      this.#events.flush();
    }
  }

  #tell(change: EditChange | null, cause: EditCause): EditChange | null {
    if (!change) return null;
    // After a change of grid, the rects of its two sides do not add up.
    if (change.changed.includes("resolution") || change.changed.includes("resolutionZ"))
      change.rect = this.#draft.resource.ground.extent;
    if (cause !== "end") this.#followers.publish?.(change);
    this.#events.queue("change", [change, cause]);
    return sum(change, null);
  }

  /** Reports the open stroke's latest work. */
  #progress(draft: Draft, stroke: Stroke): EditChange | null {
    const news = draft.ground.news();
    stroke.change = sum(stroke.change, news);
    return this.#tell(news, "stroke");
  }

  #open(draft: Draft, label?: string): Stroke {
    draft.lift();
    return { label, change: null, mark: 0, held: 0 };
  }

  #turnTo(draft: Draft, stroke: Stroke, kind: string): void {
    if (kind === stroke.kind) return;
    draft.seal();
    stroke.mark = draft.entries.length;
    stroke.kind = kind;
  }

  /** Makes the stroke a step, and returns a copy of its change. */
  #commit({ label = "", change }: Stroke): EditChange | null {
    const kept = this.#exchange.commit(change && { label, change });
    return sum(kept || !change ? change : { ...change, undoable: false }, null);
  }

  /** One edit: a part of the open stroke, or else a step that is made whole or not at all. */
  #edit(label: string, work: (draft: Own, stroke: Stroke) => void): EditChange | null {
    return this.#perform((draft) => {
      const open = this.#stroke;
      const stroke = open ?? this.#open(draft);
      try {
        work(draft, stroke);
        stroke.label ??= label;
        if (open) return this.#progress(draft, open);
        stroke.change = draft.ground.news();
        return this.#tell(this.#commit(stroke), "edit");
      } catch (error) {
        if (open) {
          this.#progress(draft, open);
        } else {
          draft.revert(0);
          draft.ground.news();
        }
        throw error;
      }
    });
  }

  /** An edit of the terrain's fields. */
  #replace(label: string, work: (draft: Own) => void): EditChange | null {
    return this.#edit(label, (draft, stroke) => {
      work(draft);
      // Its layer or biome may now be another, and the last ramp is sealed.
      stroke.brush = stroke.kind = undefined;
    });
  }

  #end(): EditChange | null {
    const stroke = this.#stroke;
    if (!stroke) return null;
    const change = this.#commit(stroke);
    this.#stroke = undefined;
    return this.#tell(change, "end");
  }

  begin(label?: string): void {
    if (label !== undefined) text(label, "label");
    this.#perform((draft) => {
      this.#end();
      this.#stroke = this.#open(draft, label);
    });
  }

  /** Gives a tool, prepared anew whenever a patch has come. */
  #current(prepared: Prepared): () => Prepared {
    const again = prepared.keep();
    let patches = this.#patches;
    return () => {
      if (patches !== this.#patches) [prepared, patches] = [again(), this.#patches];
      return prepared;
    };
  }

  apply(brush: Brush): EditChange | null {
    return this.#edit(object(brush, "brush").tool, (draft, stroke) => {
      const prepared = prepare(draft.ground, brush, true);
      const kind = brush.tool === "ramp" ? `ramp ${String(brush.from)}` : brush.tool;
      const jump = flag(brush.jump ?? false, "jump") || kind !== stroke.kind;
      const isAlone = stroke !== this.#stroke;
      const move = draft.plan(prepared, jump, isAlone);
      const held = isAlone || brush.tool === "ramp" ? undefined : this.#current(prepared);
      this.#turnTo(draft, stroke, kind);
      if (brush.tool === "ramp") draft.revert(stroke.mark);
      move();
      stroke.brush = held;
    });
  }

  hold(seconds: number): EditChange | null {
    if (finite(seconds, "seconds") < 0) refuse(seconds, "seconds", "0 or more");
    const brush = this.#stroke?.brush;
    if (!brush) return this.#perform(() => null);
    return this.#edit("hold", (draft, stroke) => {
      stroke.held += Math.min(seconds, LONGEST_HOLD) * HELD_DABS_A_SECOND;
      const dabs = Math.floor(stroke.held + 1e-9);
      if (dabs === 0) return;
      stroke.held -= dabs;
      const dab = draft.plan(brush(), true, false);
      for (let i = 0; i < dabs; i++) dab();
    });
  }

  end(): EditChange | null {
    return this.#perform(() => this.#end());
  }

  /** What taking back some work has changed. Since that work, a patch may have given the terrain a smaller grid. */
  #reverted({ ground }: Draft, work: EditChange | null): EditChange | null {
    const change = replayed(sum(work, ground.news()));
    if (change && ground.basis.columns > 0 && !isEmptyRect(change.rect))
      change.rect = overlapOf(change.rect, ground.extent);
    return change;
  }

  cancel(): EditChange | null {
    return this.#perform((draft) => {
      draft.revert(0);
      const change = this.#reverted(draft, this.#stroke?.change ?? null);
      this.#stroke = this.#stop = undefined;
      return this.#tell(change, "cancel");
    }, true);
  }

  #travel(way: "undo" | "redo"): EditChange | null {
    return this.#perform((draft) => {
      this.#end();
      const step = this.#exchange.travel(way);
      const news = draft.ground.news();
      if (!step) return null;
      // Others may have left nothing of the step, but the history has moved.
      return this.#tell(
        this.#exchange.isShared ? (news ?? { rect: EMPTY_RECT, changed: [] }) : replayed(step.change),
        way,
      );
    });
  }

  undo(): EditChange | null {
    return this.#travel("undo");
  }

  redo(): EditChange | null {
    return this.#travel("redo");
  }

  async applyAll(tool: Tool, options: ApplyAllOptions = {}): Promise<EditChange | null> {
    const { rect, passes, ...watching } = knownOptions(options, ["rect", "passes", "signal", "onProgress"]);
    const { ground } = this.#draft.resource;
    const prepared = prepare(ground, tool, false);
    const name = prepared.tool;
    if (passes !== undefined && (integer(passes, "passes") < 1 || (name !== "smooth" && name !== "thermal")))
      refuse(passes, "passes", "at least 1, and given only for smooth and thermal");
    const [x0, z0, x1, z1] = rectArgs(rect ?? ground.extent);
    return this.#sweep(name, watching, (draft) =>
      draft.sweep(this.#current(prepared), { x0, z0, x1, z1 }, passes ?? 0),
    );
  }

  /** Long work, as a part of the open stroke or else as a step. It is made whole or not at all. */
  async #sweep(
    label: string,
    { signal, onProgress }: Watching,
    start: (draft: Own) => Sweep,
  ): Promise<EditChange | null> {
    if (onProgress !== undefined) callback(onProgress, "onProgress");
    if (signal !== undefined && typeof object(signal, "signal").aborted !== "boolean")
      refuse(signal, "signal", "an AbortSignal");
    let own: EditChange | null = null;
    const [stroke, alone, stop, work] = this.#perform((draft) => {
      const within = this.#stroke;
      const open = within ?? this.#open(draft);
      draft.seal();
      open.brush = open.kind = undefined;
      const [kept, before] = [draft.entries.length, open.change];
      this.#stroke = open;
      this.#stop = (): void => {
        draft.revert(kept);
        open.change = before;
        [this.#stroke, this.#stop] = [within, undefined];
        this.#tell(this.#reverted(draft, own), "cancel");
      };
      return [open, !within, this.#stop, start(draft)] as const;
    });
    const checkRunning = (): void => {
      if (signal?.aborted) throw aborted(signal);
      if (this.#stop !== stop) throw new TerraneError("aborted", "The work was cancelled.");
    };
    try {
      for (;;) {
        checkRunning();
        const { done: isOver, value } = this.#perform((draft) => {
          try {
            return work.next();
          } finally {
            own = sum(own, this.#progress(draft, stroke));
          }
        }, true);
        if (isOver) break;
        if (value instanceof Promise) {
          await value;
          continue;
        }
        checkRunning();
        onProgress?.(...value);
        if (value[0] < value[1]) await nextTask();
      }
      checkRunning();
      return this.#perform(() => {
        stroke.label ??= label;
        const change = alone ? this.#end() : own;
        this.#stop = undefined;
        return change;
      }, true);
    } catch (error) {
      if (this.#stop === stop) this.#perform(stop, true);
      throw error;
    } finally {
      work.return();
    }
  }

  write(patch: EditPatch): EditChange | null {
    return this.#edit("write", (draft, stroke) => {
      const { terrain: asset, extent } = draft.ground;
      const { rect = extent, soil } = knownOptions(object(patch, "patch"), ["rect", "soil", ...MAP_NAMES]);
      const values = MAP_NAMES.map((name) => optionalArray(patch[name], name, MAP_SHAPES[name][0]));
      const bytes = optionalArray(soil, "soil", Uint8Array);
      if (patch.weights && !asset.surface)
        refuse(asset.surface, "To write weights, the terrain's surface", "set");
      if (patch.weightLayers && !patch.weights) refuse(patch.weights, "weights", "given with weightLayers");
      const maps = MAP_NAMES.filter((name) => patch[name]);
      const write = draft.planWrite(values, rect, { maps, biomeNames: patch.biome && biomeNamesOf(asset) });
      this.#turnTo(draft, stroke, "write");
      stroke.brush = undefined;
      write();
      if (soil !== undefined) draft.setSoil(bytes);
    });
  }

  addLayer(layer: Parameters<Editor["addLayer"]>[0]): EditChange | null {
    return this.#replace("addLayer", (draft) => {
      draft.addLayer(layer);
    });
  }

  updateLayer(layer: number | string, fields: Parameters<Editor["updateLayer"]>[1]): EditChange | null {
    return this.#replace("updateLayer", (draft) => {
      draft.set(layerChanged(draft.ground.terrain, layer, object(fields, "fields")));
    });
  }

  removeLayer(layer: number | string): EditChange | null {
    return this.#replace("removeLayer", (draft) => {
      draft.set(layerChanged(draft.ground.terrain, layer));
    });
  }

  /** Within a stroke, a move takes the place of the last edit if that moved the same instance. So a drag is kept as one. */
  #place(label: string, make: (draft: Own) => Placing | null): EditChange | null {
    return this.#edit(label, (draft, stroke) => {
      const [placing, { ground }] = [make(draft), draft];
      if (!placing) return;
      const kind = label === "moveInstance" ? `move ${textOf(placing.id)}` : label;
      if (kind === stroke.kind && kind !== label) {
        draft.revert(stroke.mark);
        ground.report({
          rect: overlapOf(widened(placing.delta.rect, 1), ground.extent),
          changed: ["layers"],
        });
      }
      this.#turnTo(draft, stroke, kind);
      stroke.brush = undefined;
      draft.place(placing);
    });
  }

  placeInstance(layer: number | string, fields: Parameters<Editor["placeInstance"]>[1]): string {
    let id = "";
    this.#place("placeInstance", (draft) => {
      const placing = placement(draft, layer, fields);
      id = textOf(placing.id);
      return placing;
    });
    return id;
  }

  moveInstance(id: string, fields: InstanceFields): EditChange | null {
    return this.#place("moveInstance", (draft) => movement(draft, id, fields));
  }

  removeInstance(id: string): EditChange | null {
    return this.#place("removeInstance", (draft) => removal(draft, id));
  }

  takePatch(): Uint8Array<ArrayBuffer> | null {
    return this.#perform((draft) => {
      const patch = this.#exchange.take();
      // Work may have been taken back and made again.
      this.#tell(draft.ground.news(), "patch");
      return patch;
    }, true);
  }

  applyPatch(bytes: Bytes): EditChange | null {
    return this.#perform((draft) => {
      this.#exchange.apply(toBytes(bytes, "bytes"));
      this.#patches++;
      return this.#tell(draft.ground.news(), "patch");
    }, true);
  }

  subscribe(listener: EditListener): () => void {
    this.#draft.check();
    callback(listener, "listener");
    return this.#events.on("change", ([change, cause]) => {
      listener(change, cause);
    });
  }

  clearHistory(): void {
    const draft = this.#draft.resource;
    const fits = this.#shape === draft.shape;
    if (this.#stop && fits) this.#perform(this.#stop, true);
    // An open stroke stays on the terrain, so the next patch must have it.
    if (this.#stroke && fits) this.#commit(this.#stroke);
    draft.clear();
    this.#exchange.clear(fits);
    this.#stroke = this.#stop = undefined;
    this.#shape = draft.shape;
  }

  dispose(): void {
    if (this.#draft.ended) return;
    try {
      if (this.#stop && this.#shape === this.#draft.resource.shape) this.#perform(this.#stop, true);
    } finally {
      this.#exchange.clear(false);
      this.#stroke = this.#stop = undefined;
      this.#draft.dispose();
    }
  }
}
