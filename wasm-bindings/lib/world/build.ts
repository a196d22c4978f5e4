/** Makes a world's tiles depth first, so that only a few of each level are in memory at a time. */
import { TerraneError } from "../../glue/runtime/error.js";
import { overlapOf, shifted } from "../../glue/runtime/rects.js";
import { makeLeafJob, type MadeTile } from "../../glue/world/assets.js";
import { encodeManifest, encodeShared, encodeTileJob, hashOf, NO_HASH } from "../../glue/world/files.js";
import { childOf, homeRect, topOver, wholeTile } from "../../glue/world/grid.js";
import { blankTile } from "../../glue/world/maps.js";
import { mend, summarize, wholeChange } from "../../glue/world/parents.js";
import type { Quarters, TileAddress, TileEntry, WorldGrid } from "../../glue/world/types.js";
import { sharedKey, tileKey } from "../open/world/keys.js";
import { Lanes, type Begun } from "../workers/lanes.js";
import type { Pool } from "../workers/pool.js";
import type { PutFile } from "./commit.js";
import type { Plan } from "./plans.js";
import type { SaveWorldOptions } from "./types.js";

/** Enough to keep one thread busy while files are made durable. */
const TILES_A_THREAD = 8;

const tilesAlong = ({ cells, tileCells }: WorldGrid, level: number): number[] =>
  cells.map((count) => Math.ceil(count / (tileCells * 2 ** level)));

export function tileCount(grid: WorldGrid): number {
  let count = 0;
  for (let level = topOver(grid, homeRect(grid)); level >= 0; level--)
    count += tilesAlong(grid, level).reduce((x, z) => x * z);
  return count;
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
  address: TileAddress,
  children: Quarters<MadeTile>,
  pool: Pool,
  signal: AbortSignal,
): Promise<MadeTile | null> {
  if (!children.some(Boolean)) return null;
  const tile = blankTile(grid, address);
  for (const child of children) if (child) mend(grid, tile, child.tile, child.entry.rect, wholeChange(grid));
  const entries = children.map((child) => child?.entry ?? null);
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

  async function begin(lanes: Lanes, address: TileAddress): Promise<Begun<MadeTile | null>> {
    const [across = 0, down = 0] = tilesAlong(plan.grid, address.level);
    if (address.x >= across || address.z >= down) return { result: Promise.resolve(null) };
    const children: Promise<MadeTile | null>[] = [];
    for (let i = 0; i < 4 && address.level > 0; i++)
      children.push((await begin(lanes, childOf(address, i))).result);
    return lanes.begin(async (own) => {
      const made = await (address.level > 0
        ? makeParent(plan, address, await Promise.all(children), pool, own)
        : makeLeaf(plan, address, pool, own));
      if (made) await put(tileKey(address, made.entry.hash), made.entry.hash, () => made.bytes);
      onProgress?.(++done, total);
      return made;
    });
  }

  let root: TileEntry | undefined;
  await Lanes.run(TILES_A_THREAD * (pool.workers + 1), [signal], async (lanes) => {
    root = (await (await begin(lanes, { level: top, x: 0, z: 0 })).result)?.entry;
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
    shared: shared.hash,
    top,
    roots,
  };
  return encodeManifest({ ...manifest, id: hashOf(encodeManifest(manifest)) });
}
