/** A step on an asset. The core works on it in place, and keeps what it overwrites. */
import type { PackedInstances, TerrainAsset } from "../asset/types.js";
import { Stands } from "../instances/stands.js";
import type { CoreArray } from "../runtime/arrays.js";
import { call, type Results } from "../runtime/call.js";
import { TerraneError } from "../runtime/error.js";
import type { Argument } from "../runtime/host.js";
import { EMPTY_RECT } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { gridArgs, rectArgs } from "../runtime/values.js";
import { Applied, appliedAmong } from "./applied.js";
import type { AssetGround } from "./asset-ground.js";
import type { Needs, Prepared } from "./brush.js";
import { replayed, sum } from "./changes.js";
import { Draft, SLICE_MILLISECONDS, type Sweep } from "./draft.js";
import {
  blankEntry,
  fieldsEntry,
  flipAll,
  flipBack,
  inPlaceEntry,
  soilEntry,
  spliceEntry,
  type Entry,
  type Replacement,
} from "./entries.js";
import { holderOf, MAP_NAMES, shapeOf, terrainArgs } from "./maps.js";
import type { Placing } from "./placing.js";
import { takeLayers, targetArgs } from "./target.js";
import type { EditableTerrain, EditChange } from "./types.js";

/**
 * Taking work back and making it again may leave an asset with equal copies of its arrays, which renderers would take for a
 * change. This returns what gives it the same arrays again.
 */
function keptArrays(asset: EditableTerrain): () => void {
  const places = (): [holder: object | undefined, key: string][] => [
    ...MAP_NAMES.map((name): [object | undefined, string] => [holderOf(asset, name), name]),
    ...(asset.layers ?? []).flatMap((layer): [object, string][] => [
      [layer, "pos"],
      [layer, "attr"],
    ]),
  ];
  const arrayAt = ([holder, key]: [object | undefined, string]): CoreArray | undefined =>
    (holder && Reflect.get(holder, key)) as CoreArray | undefined;
  const arrays = places().map(arrayAt);
  return () => {
    for (const [i, place] of places().entries()) {
      const [old, copy] = [arrays[i], arrayAt(place)];
      if (!old || !copy || old === copy) continue;
      old.set(copy);
      Reflect.set(place[0] as object, place[1], old);
    }
  };
}

export class AssetDraft extends Draft<AssetGround> {
  /** Each layer's instances at the last seal, if they were replaced since; and those that it has gained or lost. */
  readonly #replaced = new Map<number, { before: PackedInstances; splice: Uint8Array }>();
  /** Whether the core may have copies of tiles. */
  #dirty = false;
  /** What has changed since the last seal. */
  #unsealed: EditChange | null = null;

  get shape(): string {
    return shapeOf(this.ground.terrain);
  }

  #call(name: "editor_work" | "editor_write", args: Argument[]): Results {
    const target = targetArgs(this.ground.terrain, null, (i) => this.#replaced.get(i)?.splice);
    this.#dirty = true;
    return call(name, [this.address, ...target, ...args]);
  }

  #takeLayers(results: Results): void {
    takeLayers(this.ground.terrain, results, (i, before, splice) => {
      this.#replaced.set(i, { before: this.#replaced.get(i)?.before ?? before, splice });
    });
  }

  /** One dab, or one part of a sweep. Returns the first number that the core gave. */
  #work(args: Argument[]): number {
    const results = this.#call("editor_work", args);
    const answer = results.number();
    this.#takeLayers(results);
    return answer;
  }

  /** Runs work in place. What it needs is added to the asset, and stays only if the work changes something. */
  #provide({ maps, biomeNames }: Needs, work: () => void): void {
    const asset = this.ground.terrain;
    // The core keeps paint in another form once it has its layers.
    if (maps.includes("weightLayers") && !asset.surface?.weightLayers) this.seal();
    const mark = this.entries.length;
    const added: string[] = [];
    try {
      if (biomeNames && biomeNames.length > (asset.biomeNames?.length ?? 0)) {
        this.enter(fieldsEntry(asset, { biomeNames }));
        added.push("biomeNames");
      }
      for (const name of maps.filter((each) => !holderOf(asset, each)?.[each])) {
        this.enter(blankEntry(name));
        added.push(name);
      }
      work();
    } finally {
      const change = this.changes();
      this.#unsealed = sum(this.#unsealed, change);
      this.ground.report(change);
      if (!change?.changed.length) flipAll(this.entries.splice(mark).reverse(), asset);
      else if (added.length > 0) this.ground.announce(added);
    }
  }

  plan({ args, needs }: Prepared, jump: boolean): () => void {
    return () => {
      this.#provide(needs, () => {
        while (this.#work([...args, false, jump]));
      });
    };
  }

  *sweep(tool: () => Prepared, area: Rect, passes: number): Sweep {
    const grid = gridArgs(this.ground.terrain).join();
    for (let done = 0, parts = 1; done < parts; yield [done, Math.max(done, parts)]) {
      if (grid !== gridArgs(this.ground.terrain).join())
        throw new TerraneError(
          "aborted",
          "applyAll was stopped by a patch that changed the terrain's grid or range.",
        );
      const [{ args, needs }, until] = [tool(), performance.now() + SLICE_MILLISECONDS];
      this.#provide(needs, () => {
        do parts = this.#work([...args, true, ...rectArgs(area), passes, done++]);
        while (done < parts && performance.now() < until);
      });
    }
  }

  planWrite(values: (CoreArray | null)[], rect: Rect, needs: Needs): () => void {
    return () => {
      // An earlier write's holes removed instances, and this one's heights may move the rest. A map or a name that this
      // one adds must come after what the earlier ones did.
      const asset = this.ground.terrain;
      if (this.#replaced.size > 0 || needs.maps.some((name) => !holderOf(asset, name)?.[name])) this.seal();
      this.#provide(needs, () => {
        this.#takeLayers(this.#call("editor_write", [...values, ...rectArgs(rect)]));
      });
    };
  }

  set(fields: Partial<TerrainAsset>, replaces?: Replacement): void {
    const asset = this.ground.terrain;
    const differing = Object.entries(fields).filter(([key, value]) => value !== Reflect.get(asset, key));
    if (differing.length === 0) return;
    this.seal();
    this.enter(fieldsEntry(asset, Object.fromEntries(differing), replaces));
    this.ground.announce(differing.map(([key]) => key));
  }

  setSoil(bytes: Uint8Array | null): void {
    const { soil } = this.ground.terrain;
    if (soil && bytes) {
      this.enter(soilEntry(soil, bytes));
      this.ground.announce(["soil"]);
    } else if (soil ?? bytes) {
      this.set({ soil: bytes ? new Uint8Array(bytes) : undefined });
    }
  }

  get stands(): Stands {
    return Stands.ofAsset(this.ground.terrain);
  }

  targetAt(): Argument[] {
    return targetArgs(this.ground.terrain, this.ground.labels);
  }

  place(placing: Placing): void {
    this.seal();
    this.entries.push(this.ground.placed(placing));
  }

  /** The asset as the core's copies of tiles know it: with the instances that the layers had at the last seal. */
  #sealedArgs(): Argument[] {
    const asset = this.ground.terrain;
    const layers = asset.layers?.map((layer, i) => ({ ...layer, ...this.#replaced.get(i)?.before }));
    return [this.address, ...terrainArgs({ ...asset, layers })];
  }

  /** Between two seals a layer may move instances, and then either gain or lose some. */
  seal(): void {
    const record = this.#dirty ? call("editor_seal", this.#sealedArgs()).array<Uint8Array | null>() : null;
    const splices = Array.from(this.#replaced, ([i, { before, splice }]) =>
      spliceEntry(i, splice, (this.ground.terrain.layers?.[i] as PackedInstances).count > before.count),
    );
    if (record ?? splices.length > 0)
      this.entries.push(inPlaceEntry(this.#unsealed?.rect ?? EMPTY_RECT, record, splices));
    this.#forget();
  }

  #forget(): void {
    this.#replaced.clear();
    this.#dirty = false;
    this.#unsealed = null;
  }

  override revert(kept: number): void {
    const asset = this.ground.terrain;
    if (this.#dirty) call("editor_revert", this.#sealedArgs());
    for (const [i, { before }] of this.#replaced) Object.assign(asset.layers?.[i] as PackedInstances, before);
    this.ground.report(replayed(this.#unsealed));
    this.#forget();
    super.revert(kept);
  }

  portable(entries: readonly Entry[]): Applied[] {
    const own = entries.filter((entry) => !(entry instanceof Applied));
    const made: Applied[] = [];
    const restore = own.length > 0 ? keptArrays(this.ground.terrain) : undefined;
    try {
      for (const entry of [...own].reverse()) {
        const { operations, done } = this.ground.portray(entry);
        made.push(new Applied(this.ground, operations, { done }));
      }
    } finally {
      flipBack(own.slice(own.length - made.length), this.ground.terrain);
      restore?.();
    }
    // Those that were portable already come first.
    return [...appliedAmong(entries), ...made.reverse()];
  }

  override free(): void {
    super.free();
    this.#forget();
  }
}
