/** A world as the ground of operations. What is meant for a leaf that is not in memory waits on it. */
import type { TerrainAsset, TerrainLayer } from "../asset/types.js";
import { call } from "../runtime/call.js";
import { hashOf } from "../runtime/hashes.js";
import type { Argument } from "../runtime/host.js";
import { hasCells, overlapOf, shifted, widened } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { addressKey, leavesOver, tileRect, wholeTile, WORLD_REACH } from "../world/grid.js";
import type { WorldLink } from "../world/link.js";
import { blankTile, copyMaps, WORLD_MAPS } from "../world/maps.js";
import type { TileAddress, WorldShared, WorldTile } from "../world/types.js";
import {
  deltaBytes,
  deltaOf,
  headOf,
  isVoid,
  ITEM_BYTES,
  ITEM_LABEL,
  joined,
  packed,
  reversed,
  unpacked,
  type Basis,
  type Contents,
  type Delta,
} from "./delta.js";
import { corrupt, Ground, type Run } from "./ground.js";
import { applyToLeaf, frameArgs, type Leaves } from "./leaves.js";
import { noInstances, type Done, type Operation, type OperationOf } from "./operations.js";
import type { EditableTerrain } from "./types.js";

/** A delta's share for one leaf, and what that changed: undefined until the leaf is in memory. */
interface Share {
  address: TileAddress;
  delta: Delta;
  effect?: Delta | null;
}

const isWhole = ({ x0, z0, x1, z1 }: Rect, cells: number): boolean =>
  x0 === 0 && z0 === 0 && x1 === cells && z1 === cells;

const cloned = (leaf: WorldTile): WorldTile => ({
  ...leaf,
  ...Object.fromEntries(WORLD_MAPS.map((name) => [name, leaf[name]?.slice() ?? null])),
  layers: [...leaf.layers],
});

export class WorldGround extends Ground {
  /** By leaf: heights as the open step has them, between the lattice's. The leaves themselves never leave it. */
  readonly fine = new Map<string, Float32Array>();
  readonly #link: WorldLink;
  #view: { shared: WorldShared; terrain: EditableTerrain } | undefined;
  /** By the `pos` of a layer of `terrain`. */
  readonly #ids = new WeakMap<Uint16Array, number>();
  /** How often other editors have used each leaf, layer and the biomes. */
  readonly #uses = new Map<string, number>();

  constructor(link: WorldLink) {
    super();
    this.#link = link;
  }

  get leaves(): Leaves {
    return this.#link.tiles as Leaves;
  }

  get terrain(): EditableTerrain {
    const { shared, grid } = this.leaves;
    if (this.#view?.shared === shared) return this.#view.terrain;
    const { biomeNames, seaLevel, surface, soil, instanceMoves, extraSections, layerIds } = shared;
    const layers = shared.layers.map((layer) => ({ ...layer, ...noInstances() }));
    for (const [i, { pos }] of layers.entries()) this.#ids.set(pos, layerIds[i] as number);
    const field = {
      resolution: 2,
      size: 1,
      base: grid.base,
      height: grid.height,
      heights: new Float32Array(4),
    };
    this.#view = {
      shared,
      terrain: { ...field, biomeNames, seaLevel, surface, soil, instanceMoves, extraSections, layers },
    };
    return this.#view.terrain;
  }

  get center(): [number, number] {
    const { origin, size } = this.leaves.grid;
    return [origin[0] + size[0] / 2, origin[1] + size[1] / 2];
  }

  get extent(): Rect {
    return { ...this.leaves.extent };
  }

  get basis(): Basis {
    const { grid, shared } = this.leaves;
    return { columns: 0, rows: 0, base: grid.base, height: grid.height, biomeNames: shared.biomeNames };
  }

  get itemsBasis(): Basis {
    return this.basis;
  }

  setMoves(moves: Uint8Array | undefined): void {
    this.leaves.setMoves(moves);
  }

  get frame(): Argument[] {
    const { grid } = this.leaves;
    return frameArgs(grid, wholeTile(grid));
  }

  get labels(): readonly number[] {
    return this.leaves.shared.layerIds;
  }

  /** That of a layer of `terrain`, or the one that a new layer is to have. A removed layer's instances stay in the leaves. */
  labelOf({ pos, name }: TerrainLayer): number {
    let label = hashOf(`${this.leaves.shared.removedLayers} ${name}`);
    while (this.labels.includes(label)) label = (label + 1) >>> 0;
    return this.#ids.get(pos) ?? label;
  }

  reachOf({ rect }: Delta): Rect {
    return widened(rect, 1);
  }

  doneOf(effect: Delta): Done {
    return {
      bytes: deltaBytes(effect),
      effects: () => [effect],
      inverse: () => [reversed(effect)],
      takeBack: () => {
        for (const share of this.#sharesOf({ ...effect, backward: true })) this.#deliver(share, null);
      },
    };
  }

  protected override watch(what: string): () => boolean {
    const uses = this.#uses.get(what);
    return () => uses !== this.#uses.get(what);
  }

  #use(what: string): void {
    this.#uses.set(what, (this.#uses.get(what) ?? 0) + 1);
  }

  protected replace(fields: Partial<TerrainAsset>, labels = this.labels): () => void {
    const { leaves } = this;
    const old = leaves.shared;
    const removedLayers = old.removedLayers + Number(labels.length < old.layerIds.length);
    leaves.setShared({ ...fields, layerIds: [...labels], removedLayers });
    return () => {
      leaves.setShared({
        surface: undefined,
        soil: undefined,
        instanceMoves: undefined,
        extraSections: undefined,
        ...old,
      });
    };
  }

  protected vacate(): boolean {
    return true;
  }

  #sharesOf(delta: Delta): Share[] {
    const { grid } = this.leaves;
    if (delta.packed) return leavesOver(grid, delta.rect).map((address) => ({ address, delta }));
    const shares = new Map<string, { address: TileAddress; contents: Contents }>();
    const contentsAt = (address: TileAddress): Contents => {
      const key = addressKey(address);
      const share = shares.get(key) ?? { address, contents: { blocks: [], items: null } };
      return (shares.set(key, share), share.contents);
    };
    for (const block of delta.blocks)
      for (const address of leavesOver(grid, headOf(block).rect)) contentsAt(address).blocks.push(block);
    const results = delta.items && call("items_deal", [...this.frame, grid.tileCells, delta.items]);
    for (const list of results?.list(() => results.array<Uint8Array>()) ?? []) {
      const [x = 0, z = 0] = new Float64Array(list.buffer, 0, 2);
      contentsAt({ level: 0, x: x + 0, z: z + 0 }).items = list.subarray(16);
    }
    return Array.from(shares.values(), ({ address, contents }) => ({
      address,
      delta: { ...delta, ...contents },
    }));
  }

  /** Applies a delta to a leaf in memory. Returns what that changed, and whether any instance did. */
  #write(
    leaf: WorldTile,
    delta: Delta,
    biomes: Uint8Array | null,
    labels: readonly number[],
    basis: Basis,
  ): [Delta | null, boolean] {
    const { leaves, frame } = this;
    const { grid } = leaves;
    const [contents, instances] = applyToLeaf(grid, leaf, unpacked(delta, frame), biomes, labels);
    if (isVoid(contents)) return [null, false];
    const [effect, square] = [deltaOf(contents, basis, frame), tileRect(grid, leaf)];
    const rect = shifted(widened(effect.rect, Number(instances)), -square.x0, -square.z0);
    leaves.change(leaf, { rect, maps: effect.maps, instances });
    const heights = this.fine.get(addressKey(leaf));
    if (heights && effect.maps.includes("heights")) {
      const blocks = effect.blocks.filter((block) => headOf(block).map === "heights");
      applyToLeaf(
        grid,
        { ...leaf, heights, layers: [] },
        { ...effect, blocks, items: null, maps: [] },
        null,
        [],
      );
    }
    return [delta.packed ? packed(effect, frame) : effect, instances];
  }

  /** @param source Gives the delta when its time comes, if that is not the share's own. */
  #deliver(
    share: Share,
    biomes: Uint8Array | null,
    source = (): Delta | null | undefined => share.delta,
  ): void {
    const { leaves, labels, basis } = this;
    let moved = true;
    leaves.queue(share.address, (leaf) => {
      const delta = source();
      [share.effect, moved] = leaf && delta ? this.#write(leaf, delta, biomes, labels, basis) : [null, false];
    });
    // Of a leaf that is not in memory, the report is what may change.
    const { effect = share.delta } = share;
    if (!effect) return;
    const rect = overlapOf(widened(effect.rect, Number(moved)), tileRect(leaves.grid, share.address));
    const mayMove = share.effect ? moved : labels.length > 0;
    this.report({
      rect: overlapOf(rect, leaves.extent),
      changed: mayMove ? [...effect.maps, "layers"] : effect.maps,
    });
  }

  #noteUses({ maps, items }: Delta, shares: Share[]): void {
    if (maps.includes("biome")) this.#use("biome");
    for (const { address } of shares) this.#use(addressKey(address));
    const words = items ? new Uint32Array(items.buffer, items.byteOffset, items.length / 4) : [];
    for (let at = ITEM_LABEL, last = -1; at < words.length; last = words[at] as number, at += ITEM_BYTES / 4)
      if (words[at] !== last) this.#use(`layer ${words[at]}`);
  }

  protected applyDelta(delta: Delta, biomes: Uint8Array | null, run: Run): void {
    const shares: Share[] = [];
    const effects = (): Delta[] | undefined =>
      shares.some(({ effect }) => effect === undefined)
        ? undefined
        : shares.flatMap(({ effect }) => effect ?? []);
    run.done.push({
      // Its effects are about as large, once they are known.
      bytes: deltaBytes(delta),
      effects,
      inverse() {
        const known = effects() ?? [delta];
        const [first, ...rest] = known;
        return (first && !delta.packed ? [joined([first, ...rest])] : known).map(reversed);
      },
      takeBack: () => {
        for (const share of shares) {
          if (share.effect === null) continue;
          const back = (): Delta | null | undefined => share.effect && { ...share.effect, backward: true };
          this.#deliver({ address: share.address, delta: share.delta }, null, back);
        }
      },
    });
    for (const share of this.#sharesOf(delta)) {
      this.#deliver(share, biomes);
      shares.push(share);
    }
    if (run.role === "foreign") this.#noteUses(delta, shares);
  }

  /** Replaces a leaf with what `make` gives for it, if that is another. Returns the leaf as it was, once that is known. */
  #exchange(
    address: TileAddress,
    make: (leaf: WorldTile | null) => WorldTile | null,
  ): { old?: WorldTile | null; restore(): void } {
    const { leaves } = this;
    let isReplaced = false;
    const place = (leaf: WorldTile | null): void => {
      if (leaf) leaves.put(leaf);
      else leaves.remove(address);
      this.fine.delete(addressKey(address));
    };
    const announce = (): void => {
      this.report({ rect: tileRect(leaves.grid, address), changed: ["heights", "holes"] });
    };
    const exchange: { old?: WorldTile | null; restore(): void } = {
      restore() {
        leaves.queue(address, () => {
          if (isReplaced) place(exchange.old ? cloned(exchange.old) : null);
        });
        announce();
      },
    };
    leaves.queue(address, (leaf) => {
      const fresh = make(leaf);
      isReplaced = fresh !== leaf;
      if (isReplaced) place(fresh);
      exchange.old = leaf;
    });
    announce();
    return exchange;
  }

  #grow(operation: OperationOf<"grow">, address: TileAddress, run: Run): void {
    const { grid } = this.leaves;
    const exchange = this.#exchange(address, (leaf) => {
      if (!leaf) return blankTile(grid, address);
      return isWhole(leaf.rect, grid.tileCells) ? leaf : { ...cloned(leaf), rect: wholeTile(grid) };
    });
    const inner: Run = { ...run, done: [] };
    const isReliedOn = this.watch(addressKey(address));
    run.done.push({
      bytes: deltaBytes(operation.delta),
      takeBack() {
        for (const done of [...inner.done].reverse()) done.takeBack();
        exchange.restore();
      },
      inverse(): Operation[] | null {
        const rect = exchange.old === undefined ? (operation.was ?? null) : (exchange.old?.rect ?? null);
        // Ground that others have built on stays, and so does the rest of its step.
        if (isReliedOn()) return null;
        return rect && isWhole(rect, grid.tileCells)
          ? []
          : [{ kind: "shrink", ...address, rect, again: operation }];
      },
    });
    this.apply(operation.delta, inner);
  }

  #shrink({ rect, again }: OperationOf<"shrink">, address: TileAddress, run: Run): void {
    const { grid } = this.leaves;
    if (rect && !(hasCells(rect) && Math.max(rect.x1, rect.z1) <= grid.tileCells))
      throw corrupt("cuts a tile to a rect that is not a part of one");
    const exchange = this.#exchange(address, (leaf) => {
      if (!leaf || !rect) return null;
      if (!isWhole(leaf.rect, grid.tileCells)) return leaf;
      const part = { ...blankTile(grid, address, rect), layers: [...leaf.layers] };
      copyMaps({ rect: wholeTile(grid), maps: leaf }, { rect: wholeTile(grid), maps: part }, rect);
      return part;
    });
    const bytes = 4 * (grid.tileCells + 1) ** 2;
    run.done.push({
      bytes,
      takeBack: () => {
        exchange.restore();
      },
      inverse: () => (again ? [again] : []),
    });
  }

  protected applyOther(
    operation: OperationOf<"map" | "range" | "whole" | "grow" | "shrink">,
    run: Run,
  ): void {
    if (operation.kind !== "grow" && operation.kind !== "shrink")
      throw corrupt("changes a grid, a range or a map, which a world's cannot");
    const address = { level: 0, x: operation.x, z: operation.z };
    if (
      Object.values(tileRect(this.leaves.grid, address)).some(
        (sample) => Math.abs(sample as number) > WORLD_REACH,
      )
    )
      throw corrupt("has a tile beyond the reach of any world");
    if (operation.kind === "grow") this.#grow(operation, address, run);
    else this.#shrink(operation, address, run);
  }
}
