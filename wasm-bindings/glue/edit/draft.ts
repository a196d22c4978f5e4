/** The step that is being made: the core's editor, and the entries so far. */
import { keepRuns, runsArgs } from "../asset/runs.js";
import type { PackedInstances, TerrainAsset } from "../asset/types.js";
import { readInstances } from "../asset/values.js";
import { EMPTY_RECT } from "../field.js";
import { call, type Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import { readRect } from "../runtime/values.js";
import { replayed, sum } from "./changes.js";
import {
  blankEntry,
  fieldsEntry,
  flipAll,
  recordEntry,
  soilEntry,
  spliceEntry,
  type Entry,
} from "./entries.js";
import { holderOf, MAP_NAMES, terrainArgs, wholeRect, type MapName } from "./maps.js";
import type { EditableTerrain, EditChange } from "./types.js";

/** What work needs the asset to have first. */
export interface Needs {
  maps: MapName[];
  biomeNames?: string[];
}

/** The fields that bear on no chunk. */
const UNSEEN = ["soil", "extraSections", "geo", "biomeNames"];

export class Draft {
  readonly #asset: EditableTerrain;
  #address = call("editor_create", []).number();
  #entries: Entry[] = [];
  /** Each layer's instances at the last seal, if they were replaced since; and those that it has gained or lost. */
  readonly #replaced = new Map<number, { before: PackedInstances; splice: Uint8Array }>();
  /** Whether the core may have copies of tiles. */
  #dirty = false;
  /** What has changed since `news`, and since the last seal. */
  #news: EditChange | null = null;
  #unsealed: EditChange | null = null;

  constructor(asset: EditableTerrain) {
    this.#asset = asset;
  }

  get length(): number {
    return this.#entries.length;
  }

  /** Whether a layer has gained or lost instances since the last seal. */
  get spliced(): boolean {
    return this.#replaced.size > 0;
  }

  /** The next dab begins a stroke. */
  lift(): void {
    call("editor_lift", [this.#address]);
  }

  #targetArgs(): Argument[] {
    const asset = this.#asset;
    const args = [this.#address, ...terrainArgs(asset)];
    for (const [i, layer] of (asset.layers ?? []).entries())
      args.push(
        runsArgs(asset, layer, `layers[${i}]`).pop() as Argument,
        this.#replaced.get(i)?.splice ?? null,
      );
    this.#dirty = true;
    return args;
  }

  /** One dab, or one part of a sweep. Returns the first number that the core gave. */
  work(args: Argument[]): number {
    const results = call("editor_work", [...this.#targetArgs(), ...args]);
    const answer = results.number();
    this.#takeLayers(results);
    return answer;
  }

  write(args: Argument[]): void {
    this.#takeLayers(call("editor_write", [...this.#targetArgs(), ...args]));
  }

  #takeLayers(results: Results): void {
    for (const [i, layer] of (this.#asset.layers ?? []).entries()) {
      const { count, pos, attr } = layer;
      const [instances, runs, splice] = [
        readInstances(results),
        results.array<Uint32Array>(),
        results.array<Uint8Array>(),
      ];
      if (instances.count === count) continue;
      this.#replaced.set(i, { before: this.#replaced.get(i)?.before ?? { count, pos, attr }, splice });
      keepRuns(this.#asset, Object.assign(layer, instances), runs);
    }
  }

  /** The asset as the core's copies of tiles know it: with the instances that the layers had at the last seal. */
  #sealedArgs(): Argument[] {
    const layers = this.#asset.layers?.map((layer, i) => ({ ...layer, ...this.#replaced.get(i)?.before }));
    return [this.#address, ...terrainArgs({ ...this.#asset, layers })];
  }

  /** Takes in what the core has changed, and returns whether that is anything. */
  #collect(): boolean {
    const results = call("editor_changes", [this.#address]);
    const [rect, bits, [below, above]] = [readRect(results), results.number(), results.pair()];
    const changed = [...MAP_NAMES, "layers"].filter((_, bit) => bits & (1 << bit));
    const change: EditChange = { rect: bits ? rect : EMPTY_RECT, changed };
    if (below || above) change.clipped = { below, above };
    else if (!bits) return false;
    this.#unsealed = sum(this.#unsealed, change);
    this.#news = sum(this.#news, change);
    return bits !== 0;
  }

  #enter(entry: Entry): void {
    entry.flip(this.#asset);
    this.#entries.push(entry);
  }

  /** Runs work in place. What it needs is added to the asset, and stays only if the work changes something. */
  provide({ maps, biomeNames }: Needs, work: () => void): void {
    const asset = this.#asset;
    const mark = this.length;
    const added: string[] = [];
    try {
      if (biomeNames && biomeNames.length > (asset.biomeNames?.length ?? 0)) {
        this.#enter(fieldsEntry(asset, { biomeNames }));
        added.push("biomeNames");
      }
      for (const name of maps.filter((each) => !holderOf(asset, each)?.[each])) {
        this.#enter(blankEntry(name));
        added.push(name);
      }
      work();
    } finally {
      if (!this.#collect()) flipAll(this.#entries.splice(mark).reverse(), asset);
      else if (added.length > 0) this.#announce(added);
    }
  }

  #announce(changed: string[]): void {
    const rect = changed.every((key) => UNSEEN.includes(key)) ? EMPTY_RECT : wholeRect(this.#asset);
    this.#news = sum(this.#news, { rect, changed });
  }

  /** Replaces the fields that differ. */
  set(fields: Partial<TerrainAsset>): void {
    const differing = Object.entries(fields).filter(
      ([key, value]) => value !== Reflect.get(this.#asset, key),
    );
    if (differing.length === 0) return;
    this.seal();
    this.#enter(fieldsEntry(this.#asset, Object.fromEntries(differing)));
    this.#announce(differing.map(([key]) => key));
  }

  /** Gives the asset a copy of a soil terrain's bytes, or none. */
  setSoil(bytes: Uint8Array | null): void {
    const { soil } = this.#asset;
    if (soil && bytes) {
      this.#enter(soilEntry(soil, bytes));
      this.#announce(["soil"]);
    } else if (soil ?? bytes) {
      this.set({ soil: bytes ? new Uint8Array(bytes) : undefined });
    }
  }

  /** Turns the work in place into entries. Between two seals a layer may move instances, and then either gain or lose some. */
  seal(): void {
    if (this.#dirty) {
      const record = call("editor_seal", this.#sealedArgs()).array<Uint8Array | null>();
      if (record) this.#entries.push(recordEntry(record));
    }
    this.#dirty = false;
    for (const [i, { before, splice }] of this.#replaced) {
      this.#entries.push(
        spliceEntry(i, splice, (this.#asset.layers?.[i] as PackedInstances).count > before.count),
      );
      this.#replaced.delete(i);
    }
    this.#unsealed = null;
  }

  /** Takes back the work since the last seal, and all entries but the first `kept`. */
  revert(kept = this.length): void {
    const asset = this.#asset;
    if (this.#dirty) call("editor_revert", this.#sealedArgs());
    this.#dirty = false;
    for (const [i, { before }] of this.#replaced) Object.assign(asset.layers?.[i] as PackedInstances, before);
    this.#replaced.clear();
    this.#news = sum(this.#news, replayed(this.#unsealed));
    this.#unsealed = null;
    flipAll(this.#entries.slice(kept).reverse(), asset);
    this.#entries.length = kept;
  }

  /** What has changed since this was last called. */
  news(): EditChange | null {
    const news = this.#news;
    this.#news = null;
    return news;
  }

  /** Gives up the entries, and is empty again. */
  finish(): Entry[] {
    this.seal();
    return this.#entries.splice(0);
  }

  /** Forgets all that it has, and leaves the asset as it is. */
  clear(): void {
    const address = call("editor_create", []).number();
    this.free();
    this.#address = address;
  }

  free(): void {
    call("editor_destroy", [this.#address]);
    this.#entries = [];
    this.#replaced.clear();
    this.#dirty = false;
    this.#news = this.#unsealed = null;
  }
}
