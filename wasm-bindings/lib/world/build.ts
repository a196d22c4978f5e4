/** Makes a world's leaves, and each parent as soon as it has its children, so that few tiles are in memory at a time. */
import { TerraneError } from "../../glue/runtime/error.js";
import { overlapOf, shifted } from "../../glue/runtime/rects.js";
import { makeLeafJob, type MadeTile } from "../../glue/world/assets.js";
import { encodeManifest, encodeShared, encodeTileJob, hashOf, NO_HASH } from "../../glue/world/files.js";
import {
  addressKey,
  ancestorOf,
  childOf,
  homeRect,
  quarterOf,
  topOver,
  wholeTile,
} from "../../glue/world/grid.js";
import { blankTile } from "../../glue/world/maps.js";
import { mend, summarize, wholeChange } from "../../glue/world/parents.js";
import type { Quarters, TileAddress, TileEntry, WorldGrid, WorldTile } from "../../glue/world/types.js";
import { sharedKey, tileKey } from "../open/world/keys.js";
import { Lanes } from "../workers/lanes.js";
import type { Pool } from "../workers/pool.js";
import type { PutFile } from "./commit.js";
import type { Plan } from "./plans.js";
import type { SaveWorldOptions } from "./types.js";

/** Enough to keep one thread busy while files are made durable. */
const TILES_A_THREAD = 8;

/** The most samples in a row of leaves. The parents above one take about 100 MB, and its strips half of a source's cache. */
const LONGEST_ROW = 2 ** 16;

/** A parent whose children are being made. */
interface Brood {
  /** Once it has a child. */
  tile?: WorldTile;
  entries: Quarters<TileEntry>;
  begun: Promise<unknown>[];
}

const tilesAlong = ({ cells, tileCells }: WorldGrid, level: number): number[] =>
  cells.map((count) => Math.ceil(count / (tileCells * 2 ** level)));

export function tileCount(grid: WorldGrid): number {
  let count = 0;
  for (let level = topOver(grid, homeRect(grid)); level >= 0; level--)
    count += tilesAlong(grid, level).reduce((x, z) => x * z);
  return count;
}

function isInHome(grid: WorldGrid, { level, x, z }: TileAddress): boolean {
  const [across = 0, down = 0] = tilesAlong(grid, level);
  return x < across && z < down;
}

const childrenOf = (grid: WorldGrid, parent: TileAddress): TileAddress[] =>
  [0, 1, 2, 3].map((quarter) => childOf(parent, quarter)).filter((child) => isInHome(grid, child));

/** Depth first, but row by row under a tile that is no wider than the source's strips, so that each is decoded once. */
function* leavesUnder(plan: Plan, address: TileAddress): Generator<TileAddress> {
  const { grid, stripWidth = 0 } = plan;
  const side = 2 ** address.level;
  if (side > 1 && (side / 2) * grid.tileCells >= Math.min(stripWidth - 1, LONGEST_ROW)) {
    for (const child of childrenOf(grid, address)) yield* leavesUnder(plan, child);
    return;
  }
  const [across = 0, down = 0] = tilesAlong(grid, 0);
  for (let z = address.z * side; z < Math.min((address.z + 1) * side, down); z++)
    for (let x = address.x * side; x < Math.min((address.x + 1) * side, across); x++)
      yield { level: 0, x, z };
}

/** A source's leaf that has no data is left out. */
async function makeLeaf(
  plan: Plan,
  address: TileAddress,
  pool: Pool,
  signal: AbortSignal,
): Promise<MadeTile | null> {
  const { grid } = plan;
  const leaf = blankTile(
    grid,
    address,
    overlapOf(
      wholeTile(grid),
      shifted(homeRect(grid), -address.x * grid.tileCells, -address.z * grid.tileCells),
    ),
  );
  await plan.fill(leaf, signal);
  const made = await pool.perform(makeLeafJob(grid, leaf, plan), signal);
  return plan.isMetres && made.entry.min > made.entry.max ? null : made;
}

async function makeParent(
  { grid }: Plan,
  brood: Brood,
  pool: Pool,
  signal: AbortSignal,
): Promise<MadeTile | null> {
  await Promise.all(brood.begun);
  const { tile, entries } = brood;
  if (!tile) return null;
  const { bytes, hash } = await pool.perform(encodeTileJob(grid, tile, entries), signal);
  return { tile, bytes, entry: { ...summarize(grid, tile, entries), hash } };
}

/** Puts every file of a new world, and gives its manifest. */
export async function buildWorld(
  plan: Plan,
  pool: Pool,
  put: PutFile,
  { signal, onProgress }: SaveWorldOptions,
): Promise<Uint8Array> {
  const [top, total] = [topOver(plan.grid, homeRect(plan.grid)), tileCount(plan.grid)];
  let shared = encodeShared(plan.shared);
  let done = 0;

  let root = undefined as TileEntry | undefined;
  const broods = new Map<string, Brood>();

  async function begin(
    lanes: Lanes,
    address: TileAddress,
    make: (signal: AbortSignal) => Promise<MadeTile | null>,
  ): Promise<void> {
    const { grid } = plan;
    const parent = ancestorOf(address, address.level + 1);
    const key = addressKey(parent);
    const brood = broods.get(key) ?? { entries: [null, null, null, null], begun: [] };
    const { result } = await lanes.begin(async (own) => {
      const made = await make(own);
      if (made) {
        const { tile, entry, bytes } = made;
        if (address.level === top) root = entry;
        else mend(grid, (brood.tile ??= blankTile(grid, parent)), tile, entry.rect, wholeChange(grid));
        brood.entries[quarterOf(address)] = entry;
        await put(tileKey(address, entry.hash), entry.hash, () => bytes);
      }
      onProgress?.(++done, total);
    });
    if (address.level === top) return;
    broods.set(key, brood);
    if (brood.begun.push(result) < childrenOf(grid, parent).length) return;
    broods.delete(key);
    await begin(lanes, parent, (own) => makeParent(plan, brood, pool, own));
  }

  await Lanes.run(TILES_A_THREAD * (pool.workers + 1), [signal], async (lanes) => {
    for (const leaf of leavesUnder(plan, { level: top, x: 0, z: 0 }))
      await begin(lanes, leaf, (own) => makeLeaf(plan, leaf, pool, own));
  });
  if (!root)
    throw new TerraneError("invalid_argument", "The source has no heights, so there is no world to write.");

  const { grid, seaLevel } = plan.finish?.(root) ?? plan;
  if (seaLevel !== plan.seaLevel) shared = encodeShared({ ...plan.shared, seaLevel });
  await put(sharedKey(shared.hash), shared.hash, () => shared.bytes);
  const roots = [null, null, null, { ...root, min: root.min - grid.bias, max: root.max - grid.bias }];
  const manifest = {
    grid,
    id: NO_HASH,
    maps: plan.maps,
    layerIds: plan.shared.layerIds,
    removedLayers: 0,
    instanceMoves: plan.shared.instanceMoves,
    shared: shared.hash,
    top,
    roots,
  };
  return encodeManifest({ ...manifest, id: hashOf(encodeManifest(manifest)) });
}
