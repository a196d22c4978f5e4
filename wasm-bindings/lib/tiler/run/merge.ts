/** Joins the shards of one run, and makes the zooms that lie above their blocks. */
import { VERSION } from "../../../glue/generated/version.js";
import { labelOf } from "../../../glue/pyramid/address.js";
import type { MapTile } from "../../../glue/pyramid/types.js";
import { abortable } from "../../../glue/runtime/abort.js";
import { knownOptions, list, refuse } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { init } from "../../io/loader.js";
import { checkSourceOptions } from "../../open/supply.js";
import { checkPoolOptions, Pool } from "../../workers/pool.js";
import {
  checkStore,
  checkTilingOptions,
  MANIFEST,
  shelfFor,
  TILING_OPTIONS,
  type Manifest,
} from "./build.js";
import { BuiltPyramid } from "./built.js";
import { Layout, type BlockName } from "./layout.js";
import { readSealed, Shelf } from "./records.js";
import { Run } from "./run.js";
import type { MergeShardsOptions, TilingStore } from "./types.js";

const MOST_NAMED = 10;

interface Shard {
  name: string;
  shelf: Shelf;
  records: string[];
}

function fail(reason: string, file?: string): never {
  throw new TerraneError("shard_invalid", reason, { file });
}

async function manifestIn(store: TilingStore, name: string): Promise<Required<Manifest>> {
  const manifest = (await readSealed(store, MANIFEST))?.[0] as Manifest | undefined;
  if (!manifest) {
    const isThere = (await store.read(MANIFEST, 0, 1)) !== undefined;
    fail(isThere ? `Its file ${MANIFEST} is damaged.` : `It is no shard: it has no file ${MANIFEST}.`, name);
  }
  if (manifest.version !== VERSION)
    fail(`Terrane ${manifest.version} made it, but this is ${VERSION}.`, name);
  const { records, shard } = manifest;
  if (!records)
    fail(`Shard ${shard.join("/")} is not finished. Run it again, and it goes on from where it was.`, name);
  return { ...manifest, records };
}

/** What sets a shard apart from those that `known` sums up. It adds the identities of the sheets that it read. */
function differenceOf({ shard, plan, grids, sheets }: Manifest, known: Manifest): string | undefined {
  const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  if (shard[1] !== known.shard[1]) return `it is one of ${shard[1]}, and not of ${known.shard[1]}`;
  if (sheets.length !== known.sheets.length)
    return `it has ${sheets.length} sheets, and not ${known.sheets.length}`;
  for (const [i, [name, bytes, identity]] of sheets.entries()) {
    const other = known.sheets[i] ?? ["", 0];
    if (bytes !== other[1] || (identity !== undefined && identity !== (other[2] ??= identity)))
      return name ? `its sheet ${name} differs` : "its terrain differs";
  }
  // The default name is that of the input, which may be another on each machine.
  const [own, theirs] = [plan, known.plan].map(({ settings: { tileJson, ...rest } }) =>
    Object.entries({ ...rest, ...tileJson, name: undefined }),
  );
  const [ownValues, theirValues] = [new Map(own), new Map(theirs)];
  const key = [...ownValues.keys(), ...theirValues.keys()].find((each) =>
    differ(ownValues.get(each), theirValues.get(each)),
  );
  if (key) return `its ${key} differs`;
  if (plan.recipe !== known.plan.recipe) return "its terrain was read with other options";
  return grids !== known.grids || differ(plan.regions, known.plan.regions)
    ? "its sheets lie elsewhere"
    : undefined;
}

/** The shards in their order, and the plan of the first. */
async function gather(stores: TilingStore[]): Promise<[Shard[], Manifest["plan"]]> {
  const shards = new Map<number, Shard>();
  let [known, plan]: [Manifest?, Manifest["plan"]?] = [];
  for (const [i, store] of stores.entries()) {
    const { name = `shards[${i}]` } = store;
    const manifest = await manifestIn(store, name);
    const difference = differenceOf(manifest, (known ??= manifest));
    if (difference) fail(`It is from another run than the shards before it: ${difference}.`, name);
    const [index, twin] = [manifest.shard[0], shards.get(manifest.shard[0])];
    if (twin) fail(`It is shard ${manifest.shard.join("/")}, and so is ${twin.name}.`, name);
    shards.set(index, { name, shelf: new Shelf(store), records: manifest.records });
    if (index === 1) plan = manifest.plan;
  }
  const all = Array.from({ length: known?.shard[1] ?? 0 }, (_, i) => i + 1);
  const missing = all.filter((index) => !shards.has(index));
  if (missing.length > 0 || !plan) {
    const named = missing.slice(0, MOST_NAMED).join(", ") + (missing.length > MOST_NAMED ? " and more" : "");
    fail(
      `${missing.length > 1 ? "Shards" : "Shard"} ${named} of ${all.length} ${missing.length > 1 ? "are" : "is"} missing.`,
    );
  }
  return [all.flatMap((index) => shards.get(index) ?? []), plan];
}

/** Tiles are checked as they are read. This finds the rest before any work is done. */
async function checkRecords(layout: Layout, shardOf: (root: MapTile) => Shard): Promise<void> {
  const seen = new Map<Shard, number>();
  for (const [{ root }] of layout.drawnBlocks()) {
    const shard = shardOf(root.tile);
    const index = seen.get(shard) ?? 0;
    seen.set(shard, index + 1);
    const [, digest] = (await shard.shelf.find(root.tile)) ?? [];
    if (digest === undefined || digest !== shard.records[index])
      fail(
        `Its block ${labelOf(root.tile)} is missing, damaged or from another run. Run the shard again.`,
        shard.name,
      );
  }
}

/**
 * Joins what `buildShard` made, in any order, into the pyramid that `buildPyramid` would have made, byte for byte. It needs
 * no terrain. Shards that are missing, unfinished or from different runs are refused with `shard_invalid`.
 */
export async function mergeShards(
  shards: readonly TilingStore[],
  options: MergeShardsOptions = {},
): Promise<BuiltPyramid> {
  const stores = list(shards, "shards").map((store, i) => checkStore(store, `shards[${i}]`));
  if (stores.length === 0) refuse(shards, "shards", "a list of one or more stores");
  checkTilingOptions(
    knownOptions(options, [...TILING_OPTIONS, "published", "workers", "createWorker", "onNote"]),
  );
  checkPoolOptions(options);
  const signal = checkSourceOptions(options);
  await abortable(init(), signal);
  const [ordered, plan] = await gather(stores);
  const layout = await Layout.of(plan);
  const ownerOf = layout.deal(ordered.length);
  const shardOf = (root: MapTile): Shard => ordered[ownerOf(root) - 1] as Shard;
  await checkRecords(layout, shardOf);
  const shelf = shelfFor(layout, options);
  const shelfOf = ({ tile, isDrawn }: BlockName): Shelf => (isDrawn ? shardOf(tile).shelf : shelf);
  const pool = await Pool.start(options, signal);
  try {
    const run = new Run({ layout, pool, signals: [signal], shelf, shelfOf, onProgress: options.onProgress });
    await run.make(undefined, layout.upperTiers);
    return await BuiltPyramid.of(layout, shelfOf, run.made);
  } finally {
    pool.dispose();
  }
}
