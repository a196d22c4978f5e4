/** Checks the tiles that a plan names, and their borders. */
import {
  checkSpread,
  isSettled,
  type CheckedTile,
  type Spread,
  type TileRules,
} from "../../glue/check/tiles.js";
import type { Gauge } from "../../glue/check/verdicts.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { compareTile } from "./against.js";
import { checkInBatches, type Batch } from "./batches.js";
import { Borders } from "./borders.js";
import { Overview } from "./overview.js";
import { Patience } from "./remote-tiles.js";
import { logAbsent, logMissing, nameOf, placeOf, type Plan, type Tile, type TileSet } from "./tile-set.js";
import { word } from "./wording.js";
import { indices } from "./words.js";

async function logTile(
  set: TileSet,
  gauge: Gauge,
  tile: Tile,
  result: CheckedTile | TerraneError,
): Promise<void> {
  const { log, descriptor } = set;
  if (!(result instanceof TerraneError)) {
    log.terrain.tiles++;
    for (const verdict of [...result.verdicts, ...(await compareTile(set, tile, result))]) {
      const place = { file: nameOf(tile), ...placeOf(set, tile, verdict.sample, result.size) };
      log.add(verdict.code, word(verdict, { gauge, descriptor }), place);
    }
  } else if (result.code !== "not_found") {
    log.refusal(result, "file_unreadable", { file: nameOf(tile), ...placeOf(set, tile) });
  } else if (!set.run.options.allowMissing) {
    logMissing(set, log, tile, nameOf(tile));
  }
}

function outcomeOf(result: CheckedTile | TerraneError): Parameters<Patience["note"]>[0] {
  if (result instanceof TerraneError) return result.code === "network_error" ? "unreachable" : "unusable";
  return result.verdicts.some(({ code }) => /_(corrupt|size|type|pointer)$/.test(code))
    ? "unusable"
    : "sound";
}

/** What the tiles have shown of the whole set. */
class Totals {
  spread: Spread = [65535, 0, 1];
  sound = 0;
  /** Why no more should be asked for. */
  gaveUp: string | undefined;
  readonly #patience: Patience;

  constructor(set: TileSet) {
    this.#patience = new Patience(set);
  }

  /** Returns the batch's tiles, up to the one at which it gave up. */
  add({ tiles, spread }: Batch): Batch["tiles"] {
    const [low, high, allPlanes] = this.spread;
    this.spread = [Math.min(low, spread[0]), Math.max(high, spread[1]), allPlanes && spread[2]];
    for (const [at, [tile, result]] of tiles.entries()) {
      const outcome = outcomeOf(result);
      if (outcome === "sound") this.sound++;
      const reason = typeof tile.source === "string" ? undefined : this.#patience.note(outcome);
      this.gaveUp = reason && `${reason}, so none after ${indices(tile)} was checked. Validate a local copy.`;
      if (this.gaveUp) return tiles.slice(0, at + 1);
    }
    return tiles;
  }
}

/**
 * What is said of a whole set is disproved by one tile. So the shard that says it reads the others' tiles only for as long as it may
 * still be true, which in a sound set is seldom at all.
 */
async function settle(set: TileSet, rules: TileRules, plan: Plan, totals: Totals): Promise<void> {
  const isOpen = (): boolean =>
    !totals.gaveUp && (rules.isSplat ? totals.spread[0] > 0 : !isSettled(rules.gauge, totals.spread));
  if (!isOpen()) return;
  const quietly = { ...rules, thumbnail: 0, keepsHeights: false };
  for await (const batch of checkInBatches(set, quietly, { ...plan, tiles: plan.others() })) {
    totals.add(batch);
    if (!isOpen()) return;
  }
}

/**
 * @param judgesWhole Whether anything is to be said of the whole set.
 * @returns Whether they are splat tiles that are known to weigh every sample.
 */
export async function checkTiles(
  set: TileSet,
  plan: Plan,
  terrainGauge: Gauge,
  judgesWhole: boolean,
): Promise<boolean> {
  const { run, log, descriptor, kind, isWhole, pointer } = set;
  const gauge = isWhole
    ? { ...terrainGauge, step: descriptor.chunkSize * descriptor.gridSize[0] }
    : terrainGauge;
  const overview = run.options.overview && kind === "height" ? new Overview(set, plan.bounds) : undefined;
  const [resolution, thumbnail] = [isWhole ? 0 : descriptor.tileResolution, overview?.side ?? 0];
  const rules = {
    gauge,
    isSplat: kind === "splat",
    resolution,
    thumbnail,
    keepsHeights: run.source !== undefined,
  };
  const borders = new Borders(set, rules);
  const totals = new Totals(set);
  let absent = 0;

  for await (const batch of checkInBatches(set, rules, plan)) {
    for (const [tile, result] of totals.add(batch)) {
      if (tile.isOwn) await logTile(set, gauge, tile, result);
      if (result instanceof TerraneError) {
        if (tile.isOwn && result.code === "not_found") absent++;
      } else if (result.size[0] > 0) {
        borders.add({ ...tile, rim: result.rim });
        overview?.add(tile, result.thumbnail);
        if (overview) log.terrain.overview = overview.field;
      }
    }
    borders.compare();
    if (totals.gaveUp) break;
  }

  borders.explain();
  const isAlone = run.shard[1] === 1;
  if (totals.gaveUp) log.add("tiles_unchecked", totals.gaveUp, { pointer });
  if (run.options.allowMissing)
    logAbsent(set, log, absent, isAlone && !totals.gaveUp && absent === plan.count);
  if (judgesWhole && !isAlone) await settle(set, rules, plan, totals);
  if (!judgesWhole || totals.gaveUp) return false;
  const [low, high] = totals.spread;
  if (kind === "splat") return low > 0 && totals.sound === set.extent[0] * set.extent[1];
  for (const verdict of low > high ? [] : checkSpread(gauge, totals.spread))
    log.add(verdict.code, word(verdict, { gauge }), { pointer: "/height" });
  return false;
}
