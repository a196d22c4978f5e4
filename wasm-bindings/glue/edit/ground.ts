/** What operations are applied to: an asset or a world. What they do depends only on them and on the ground's state. */
import type { TerrainAsset, TerrainLayer } from "../asset/types.js";
import { surfaceOf } from "../mesh/surface-values.js";
import { labelAfter } from "../instances/ids.js";
import { unpackTerrain } from "../pack/container.js";
import { call } from "../runtime/call.js";
import { TerraneError } from "../runtime/error.js";
import { hashOf } from "../runtime/hashes.js";
import type { Argument } from "../runtime/host.js";
import { EMPTY_RECT } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { delivered, deliveredLayer } from "./carriers.js";
import { sum } from "./changes.js";
import type { Basis, Delta } from "./delta.js";
import { soilHash, soilOperation } from "./difference.js";
import { checkTerrain } from "./fields.js";
import { applyPlacing } from "./moves.js";
import {
  fieldOperation,
  headerOf,
  noInstances,
  operationBytes,
  packField,
  packHeader,
  unpackField,
  type Done,
  type Operation,
  type OperationOf,
} from "./operations.js";
import type { EditableTerrain, EditChange } from "./types.js";

const MOST_BIOMES = 256;

/** The fields that bear on no chunk. */
const UNSEEN = ["soil", "instanceMoves", "extraSections", "geo", "biomeNames"];

/** One run of operations. */
export interface Run {
  done: Done[];
  /** Whose they are: a step's of this editor, a patch's of this editor, or another editor's. Only a step has an inverse. */
  role: "step" | "echo" | "foreign";
}

export const corrupt = (fault: string): TerraneError =>
  new TerraneError("patch_corrupt", `The patch ${fault}.`);

/** Whether `work` finds that its fields are valid together. Other work may have made them not. */
export function fits(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof TerraneError && error.code !== "out_of_memory" && error.code !== "mesh_lent")
      return false;
    throw error;
  }
}

export abstract class Ground {
  #news: EditChange | null = null;

  /** The asset; or a world's shared fields, on a grid of 2 x 2. */
  abstract get terrain(): EditableTerrain;
  /** The position of the terrain's centre, in the metres that brushes are given in. */
  abstract get center(): readonly [number, number];
  abstract get extent(): Rect;
  abstract get basis(): Basis;
  /** That of a delta which has items. */
  abstract get itemsBasis(): Basis;
  /** As arguments. */
  abstract get frame(): Argument[];
  /** Each layer's. */
  abstract get labels(): readonly number[];
  /** The samples round a delta within which it matters whether another comes before it or after. */
  abstract reachOf(delta: Delta): Rect;
  /** What stands for a delta that is in effect, and that changed all that it holds. */
  abstract doneOf(effect: Delta): Done;

  /** Gives the terrain other `instanceMoves`, and reports nothing. */
  abstract setMoves(moves: Uint8Array | undefined): void;

  /** Replaces fields, and returns what restores them. */
  protected abstract replace(fields: Partial<TerrainAsset>, labels?: readonly number[]): () => void;
  /** @param biomes The ground's index for each of the delta's. */
  protected abstract applyDelta(delta: Delta, biomes: Uint8Array | null, run: Run): void;
  protected abstract applyOther(
    operation: OperationOf<"map" | "range" | "whole" | "grow" | "shrink">,
    run: Run,
  ): void;
  /** Readies a layer for its removal, and returns whether that may go ahead. */
  protected abstract vacate(index: number, guarded: boolean, run: Run): boolean;

  /** Returns whether others have since relied on something that is added now. */
  protected watch?(what: string): () => boolean;

  report(change: EditChange | null): void {
    this.#news = sum(this.#news, change);
  }

  announce(changed: string[]): void {
    this.report({ rect: changed.every((key) => UNSEEN.includes(key)) ? EMPTY_RECT : this.extent, changed });
  }

  /** What has changed since this was last called. */
  news(): EditChange | null {
    const news = this.#news;
    this.#news = null;
    return news;
  }

  /** Replaces fields as a part of a run. `inverse` is asked for at once, and only of a step. */
  protected change(
    fields: Partial<TerrainAsset>,
    run: Run,
    inverse: () => Operation[],
    labels?: readonly number[],
    watched?: string,
  ): void {
    const [restore, changed] = [this.replace(fields, labels), Object.keys(fields)];
    const isReliedOn = watched === undefined ? undefined : this.watch?.(watched);
    let operations: Operation[] = [];
    const done = {
      bytes: 0,
      inverse: () => (isReliedOn?.() ? [] : operations),
      takeBack: () => {
        restore();
        this.announce(changed);
      },
    };
    run.done.push(done);
    this.announce(changed);
    if (run.role === "step") operations = inverse();
    done.bytes = operations.reduce((total, operation) => total + operationBytes(operation), 0);
  }

  apply(operation: Operation, run: Run): void {
    switch (operation.kind) {
      case "delta":
        this.applyDelta(operation, this.biomesOf(operation, run), run);
        return;
      case "names":
        this.#addNames(operation.names, run);
        return;
      case "field":
        this.#setField(operation, run);
        return;
      case "layer":
        this.#setLayer(operation, run);
        return;
      case "instance":
        this.place(operation, run);
        return;
      case "soil":
        this.#setSoil(operation, run);
        return;
      default:
        this.applyOther(operation, run);
    }
  }

  /** Returns what flips the instance's listing among the moves, if that has changed. */
  protected place(operation: OperationOf<"instance">, run: Run): (() => void) | undefined {
    return applyPlacing(this, operation, run.done, (delta, done) => {
      this.applyDelta(delta, null, { ...run, done });
    });
  }

  #addNames(names: readonly string[], run: Run): void {
    const old = this.terrain.biomeNames ?? [];
    const biomeNames = [...old, ...new Set(names.filter((name) => !old.includes(name)))].slice(
      0,
      MOST_BIOMES,
    );
    if (biomeNames.length > old.length) this.#changeField("biomeNames", { biomeNames }, run);
  }

  /** Two editors may each have given a new name the same index, so biomes go by their names. */
  protected biomesOf({ maps, basis }: Delta, run: Run): Uint8Array | null {
    if (!maps.includes("biome")) return null;
    this.#addNames(basis.biomeNames, run);
    const [names, table] = [this.terrain.biomeNames ?? [], new Uint8Array(MOST_BIOMES)];
    for (const [i, name] of basis.biomeNames.entries())
      table[i] = names[i] === name ? i : Math.max(names.indexOf(name), 0);
    return table;
  }

  #changeField(key: OperationOf<"field">["key"], fields: Partial<TerrainAsset>, run: Run): void {
    const before = { ...this.terrain };
    const grows = (fields.biomeNames?.length ?? 0) > (before.biomeNames?.length ?? 0);
    const inverse = (): Operation[] => [
      { ...fieldOperation(this.terrain, before, key), expected: hashOf(packField(this.terrain, key)) },
    ];
    this.change(fields, run, inverse, undefined, grows ? "biome" : undefined);
  }

  #setField({ key, value, images, expected }: OperationOf<"field">, run: Run): void {
    const { terrain } = this;
    const [fields, now] = [
      delivered(unpackField(value, key), terrain, images),
      hashOf(packField(terrain, key)),
    ];
    if (!fields || now !== (expected ?? now) || now === hashOf(value)) return;
    if (key === "surface" && terrain.surface?.weights) {
      if (fields.surface) fields.surface = surfaceOf(fields.surface.layers, terrain.surface);
      else if (expected !== undefined) return;
      else this.applyOther({ kind: "map", name: "weights", present: false, guarded: false }, run);
    }
    // Only names bear on the biome's samples, and nothing here on the water's.
    const next = { ...terrain, ...fields, water: null, biome: key === "biomeNames" ? terrain.biome : null };
    if (
      fits(() => {
        checkTerrain(next);
      })
    )
      this.#changeField(key, fields, run);
  }

  #setLayer({ label, header, images, index, expected }: OperationOf<"layer">, run: Run): void {
    const carried = header && unpackTerrain(header).layers[0];
    if (carried === undefined) throw corrupt("has a layer's header with no layer");
    const found = this.labels.indexOf(label);
    const old = this.terrain.layers?.[found];
    const made = carried && deliveredLayer(carried, old, this.terrain, images);
    if (made === undefined) return;
    if (!old && (index === undefined || !made)) return;
    const was = old ? packHeader(old) : null;
    if (was && (hashOf(was) !== (expected ?? hashOf(was)) || (header && hashOf(was) === hashOf(header))))
      return;
    if (!made && !this.vacate(found, expected !== undefined, run)) return;
    const [layers, labels] = [[...(this.terrain.layers ?? [])], [...this.labels]];
    const at = old ? found : Math.min(index ?? 0, layers.length);
    const { count, pos, attr } = old ?? noInstances();
    const fresh: TerrainLayer[] = made ? [{ ...made, count, pos, attr }] : [];
    layers.splice(at, old ? 1 : 0, ...fresh);
    labels.splice(at, old ? 1 : 0, ...fresh.map(() => label));
    if (
      !fits(() => {
        checkTerrain({ ...this.terrain, layers, water: null, biome: null });
      })
    )
      return;
    const inverse = (): Operation[] => [
      header
        ? {
            kind: "layer",
            label: this.labels[at] as number,
            ...headerOf(fresh[0], old),
            expected: hashOf(packHeader(fresh[0] as TerrainLayer)),
          }
        : // An asset's next layer of the same name has taken over the label.
          {
            kind: "layer",
            label: this.labels.includes(label) ? labelAfter(layers, old?.name ?? "") : label,
            ...headerOf(undefined, old),
            index: at,
          },
    ];
    this.change({ layers }, run, inverse, labels, old ? undefined : `layer ${label}`);
  }

  #setSoil({ delta, expected }: OperationOf<"soil">, run: Run): void {
    const old = this.terrain.soil;
    if (soilHash(old) !== expected) return;
    const soil = delta ? call("bytes_apply", [old ?? null, delta]).array<Uint8Array>() : undefined;
    this.change({ soil }, run, () => [soilOperation(soil, old)]);
  }
}
