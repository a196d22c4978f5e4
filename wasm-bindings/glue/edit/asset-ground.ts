/** An asset as the ground of operations. */
import type { TerrainAsset } from "../asset/types.js";
import { surfaceOf } from "../mesh/surface-values.js";
import { labelsOf } from "../instances/ids.js";
import { unpackTerrain } from "../pack/container.js";
import { call } from "../runtime/call.js";
import { hashOf } from "../runtime/hashes.js";
import { overlapOf, widened } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import {
  blocksBetween,
  deltaArgs,
  deltaBytes,
  deltaOf,
  headOf,
  isVoid,
  itemsBetween,
  mapsOf,
  readContents,
  reversed,
  type Basis,
  type Contents,
  type Delta,
} from "./delta.js";
import { held, operationsBetween, rangeHash, snapshotOf } from "./difference.js";
import { fieldsEntry, joinedEntry, OVERHEAD, spliceEntry, type Entry } from "./entries.js";
import { emptied, fieldsOf, isEmpty, KEYS, rangeFields } from "./fields.js";
import { corrupt, fits, Ground, type Run } from "./ground.js";
import { labelsKnownTo, marksOf } from "./labels.js";
import { blankMapOf, holderOf, isPaint, PAINT_MAPS, terrainArgs, wholeRect, type MapName } from "./maps.js";
import { basisOf, operationBytes, type Done, type Operation, type OperationOf } from "./operations.js";
import { NO_FRAME, siteArgs, surveyOf, takeLayers } from "./target.js";
import type { EditableTerrain } from "./types.js";

const DEFAULT_CHUNK_RES = 129;

export class AssetGround extends Ground {
  readonly terrain: EditableTerrain;
  readonly center = [0, 0] as const;
  readonly frame = NO_FRAME;
  /** The fields that it came without. They go again when they are emptied, so that undo leaves no trace. */
  readonly #lacked: string[];
  /** While `placed` runs: what takes back each change of a layer's arrays. */
  #splices: Entry[] | undefined;

  constructor(asset: EditableTerrain) {
    super();
    this.terrain = asset;
    this.#lacked = KEYS.filter((key) => asset[key] === undefined);
  }

  get extent(): Rect {
    return wholeRect(this.terrain);
  }

  get basis(): Basis {
    return basisOf(this.terrain);
  }

  get itemsBasis(): Basis {
    return { ...this.basis, layers: marksOf(this.terrain) };
  }

  setMoves(moves: Uint8Array | undefined): void {
    if (moves) this.terrain.instanceMoves = moves;
    else delete this.terrain.instanceMoves;
  }

  get labels(): number[] {
    return labelsOf(this.terrain.layers);
  }

  /** Instances that come or go change the places of the others in their chunks. */
  reachOf({ rect, items, maps }: Delta): Rect {
    return widened(
      rect,
      (items ?? maps.includes("holes")) ? (this.terrain.chunkRes ?? DEFAULT_CHUNK_RES) + 1 : 1,
    );
  }

  #deltaOf(contents: Contents, labels: number[]): Delta {
    return deltaOf(contents, {
      ...this.basis,
      layers: contents.items ? marksOf(this.terrain, labels) : undefined,
    });
  }

  doneOf(effect: Delta): Done {
    return {
      bytes: deltaBytes(effect),
      effects: () => [effect],
      inverse: () => [reversed(effect)],
      takeBack: () => void this.#write({ ...effect, backward: true }, null),
    };
  }

  /** Applies an operation on one instance, as an entry that goes by indices, as those of work in place do. */
  placed(operation: OperationOf<"instance">): Entry {
    const [run, splices]: [Run, Entry[]] = [{ done: [], role: "step" }, []];
    this.#splices = splices;
    try {
      const flip = this.place(operation, run);
      const entry = joinedEntry(flip ? [{ bytes: OVERHEAD, flip }, ...splices] : splices);
      const bytes = run.done.reduce((total, done) => total + done.bytes, entry.bytes);
      return { ...entry, bytes, portrait: { operations: [operation], done: run.done } };
    } catch (error) {
      for (const done of run.done) done.takeBack();
      throw error;
    } finally {
      this.#splices = undefined;
    }
  }

  /** Takes back an entry that is done, and gives it in the form that outlasts other editors' work. */
  portray(entry: Entry): { operations: Operation[]; done: Done[] } {
    const asset = this.terrain;
    if (entry.portrait) {
      entry.flip(asset);
      return entry.portrait;
    }
    if (entry.inPlace) {
      const [{ record }, rect, { labels }] = [entry.inPlace, widened(entry.inPlace.rect, 1), this];
      const results = record && call("record_blocks", [...terrainArgs(asset), record]);
      const blocks = results?.list(() => results.array<Uint8Array>()) ?? [];
      const after = surveyOf(asset, labels, rect);
      return this.#undoing(entry, () => {
        const contents = { blocks, items: itemsBetween(surveyOf(asset, labels, rect), after) };
        const deltas = isVoid(contents) ? [] : [this.#deltaOf(contents, labels)];
        return { operations: deltas, done: deltas.map((delta) => this.doneOf(delta)) };
      });
    }
    const [after, { replaces }] = [held(asset), entry];
    return this.#undoing(entry, () => {
      const before = held(asset);
      const inverse = operationsBetween(after, before, { guarded: true, replaces });
      const takeBack = (): void => {
        const [old, maps] = [{ ...asset }, mapsOf(asset)];
        entry.flip(asset);
        const changed: string[] = KEYS.filter((key) => old[key] !== asset[key]);
        this.announce([...changed, ...PAINT_MAPS.filter((name) => maps[name] !== asset.surface?.[name])]);
      };
      const bytes = inverse.reduce((total, operation) => total + operationBytes(operation), entry.bytes);
      return {
        operations: operationsBetween(before, after, { guarded: false, replaces }),
        done: [{ bytes, takeBack, inverse: () => inverse }],
      };
    });
  }

  #undoing<T>(entry: Entry, work: () => T): T {
    entry.flip(this.terrain);
    try {
      return work();
    } catch (error) {
      entry.flip(this.terrain);
      throw error;
    }
  }

  protected replace(fields: Partial<TerrainAsset>): () => void {
    const isAbsent = (key: string, value: unknown): boolean =>
      this.#lacked.includes(key) &&
      (key === "base" ? value === 0 : key === "chunkRes" ? value === DEFAULT_CHUNK_RES : isEmpty(value));
    const own = Object.entries(fields).map(([key, value]) => [key, isAbsent(key, value) ? undefined : value]);
    const entry = fieldsEntry(this.terrain, Object.fromEntries(own) as Partial<TerrainAsset>);
    entry.flip(this.terrain);
    return () => {
      entry.flip(this.terrain);
    };
  }

  #write(delta: Delta, biomes: Uint8Array | null): Delta {
    const labels = labelsKnownTo(this.terrain, delta.basis.layers);
    const results = call("delta_apply", [...siteArgs(this.terrain, labels), ...deltaArgs(delta), biomes]);
    const [contents, moved] = [readContents(results), results.flag()];
    takeLayers(this.terrain, results, (index, before, splice, after) =>
      this.#splices?.push(spliceEntry(index, splice, after.count > before.count)),
    );
    const effect = this.#deltaOf(contents, labels);
    const changed = moved ? [...effect.maps, "layers"] : effect.maps;
    if (changed.length > 0)
      this.report({ rect: overlapOf(widened(effect.rect, Number(moved)), this.extent), changed });
    return effect;
  }

  override apply(operation: Operation, run: Run): void {
    const { columns, rows } = this.basis;
    // Another editor has regridded the terrain meanwhile, and these samples are no more.
    const { basis } =
      operation.kind === "instance" ? operation.delta : operation.kind === "delta" ? operation : this;
    if (basis.columns !== columns || basis.rows !== rows) return;
    super.apply(operation, run);
  }

  protected applyDelta(delta: Delta, biomes: Uint8Array | null, run: Run): void {
    // A guarded delta adds no map: if the map is gone, so is what the delta would take back.
    // But paint that is there may go back to layers that it no longer has.
    for (const name of delta.maps)
      if (!delta.guarded || (isPaint(name) && this.terrain.surface?.weights))
        this.#setMap(name, true, false, run);
    const maps = mapsOf(this.terrain);
    const blocks = delta.blocks.filter((block) => maps[headOf(block).map]);
    const effect = this.#write({ ...delta, blocks }, biomes);
    if (!isVoid(effect)) run.done.push(this.doneOf(effect));
  }

  protected vacate(index: number, guarded: boolean, run: Run): boolean {
    const layer = this.terrain.layers?.[index];
    if (!layer?.count) return true;
    if (guarded) return false;
    const all = surveyOf(
      { ...this.terrain, layers: [layer] },
      this.labels.slice(index, index + 1),
      this.extent,
    );
    this.applyDelta(deltaOf({ blocks: [], items: itemsBetween(all, null) }, this.basis), null, run);
    return true;
  }

  #setMap(name: MapName, present: boolean, guarded: boolean, run: Run): void {
    const asset = this.terrain;
    const holder = holderOf(asset, name);
    if (!holder || !holder[name] !== present || name === "heights") return;
    if (present && name === "biome" && !asset.biomeNames?.length)
      this.apply({ kind: "names", names: ["none"] }, run);
    if (present && name === "weightLayers") this.#setMap("weights", true, guarded, run);
    const { weights, weightLayers } = asset.surface ?? {};
    const from = isPaint(name) ? { weights, weightLayers } : { [name]: holder[name] };
    const blocks = present
      ? []
      : blocksBetween(from, name === "weightLayers" ? { weights } : {}, this.extent);
    if (blocks.length > 0) {
      // Without their layers, weights would be for others.
      if (guarded || name === "weightLayers") return;
      this.applyDelta(deltaOf({ blocks, items: null }, this.basis), null, run);
      // A hole stays over a height that is no number.
      if (name === "holes" && blocksBetween({ holes: asset.holes }, {}, this.extent).length > 0) return;
    }
    if (!present && name === "weights") this.#setMap("weightLayers", false, guarded, run);
    const value = present ? blankMapOf(asset, name) : emptied(name);
    const fields = isPaint(name)
      ? { surface: surfaceOf(asset.surface?.layers ?? [], { ...asset.surface, [name]: value }) }
      : { [name]: value };
    this.change(fields, run, () => [{ kind: "map", name, present: !present, guarded: true }]);
    if (isPaint(name)) this.announce([name]);
  }

  protected applyOther(
    operation: OperationOf<"map" | "range" | "whole" | "grow" | "shrink">,
    run: Run,
  ): void {
    const asset = this.terrain;
    if (operation.kind === "map") {
      this.#setMap(operation.name, operation.present, operation.guarded, run);
      return;
    }
    if (operation.kind === "grow" || operation.kind === "shrink")
      throw corrupt("has tiles, but is for an asset");
    const { kind, expected } = operation;
    if (
      expected !== undefined &&
      expected !== (kind === "range" ? rangeHash(asset) : hashOf(snapshotOf(asset)))
    )
      return;
    let fields: Partial<TerrainAsset> = {};
    if (kind === "whole") fields = fieldsOf(asset, unpackTerrain(operation.snapshot));
    else fits(() => (fields = rangeFields(asset, { base: operation.base, height: operation.height })));
    if (Object.keys(fields).length === 0) return;
    const before = held(asset);
    this.change(fields, run, () =>
      operationsBetween(asset, before, { guarded: true, replaces: kind === "range" ? kind : "grid" }),
    );
  }
}
